"""A run's next step, as a problem."""

from dataclasses import replace
from typing import Any

from explorer.core.errors import InputError
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import Scene
from explorer.labs.shared.worked.dbscan import Expansion, Neighborhoods
from explorer.labs.shared.worked.em import EStep, MStep
from explorer.labs.shared.worked.gain import Gains
from explorer.labs.shared.worked.kmeans import Assignment, Update
from explorer.labs.shared.worked.linkage import Merge
from explorer.model.calculation import MOST_POINTS, Calculation
from explorer.teaching.practice.dbscan import expansion_turn, neighbors_turn
from explorer.teaching.practice.em import e_turn, m_turn
from explorer.teaching.practice.gain import gains_turn
from explorer.teaching.practice.kmeans import assignment_turn, update_turn
from explorer.teaching.practice.linkage import merge_turn
from explorer.teaching.practice.problem import Problem


def _problem_of(step: Calculation | None) -> Problem | None:
    match step:
        case Assignment():
            return assignment_turn(step)
        case Update():
            return update_turn(step)
        case EStep():
            return e_turn(step)
        case MStep():
            return m_turn(step)
        case Merge():
            return merge_turn(step)
        case Neighborhoods():
            return neighbors_turn(step)
        case Expansion():
            return expansion_turn(step)
        case Gains() if len(step.target.codes) > MOST_POINTS:
            rows = len(step.target.codes)
            raise InputError(f"Your turn is for up to {MOST_POINTS} rows, and this table has {rows:,}.")
        case Gains():
            return gains_turn(step)
    return None


def next_turn(lab: Lab[Any, Any], scene: Scene[Any, Any]) -> tuple[int, Problem] | None:
    """The first step after this scene's in which there is something to work out, and that as a problem."""
    for step in range(scene.step + 1, scene.trace.length):
        if problem := _problem_of(lab.calculation(replace(scene, step=step))):
            return step, problem
    return None

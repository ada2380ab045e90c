"""What each step of PAM did, and why a point is where it is."""

import numpy as np

from explorer.core.kmedoids.pam import Candidate
from explorer.labs.kmedoids.run import MedoidScene, assignment, distances_from, now
from explorer.labs.shared.centers.pictures import ranking
from explorer.model.frame import Page
from explorer.model.prose import Block, Cell, Formula, Row, Sheet, Sub, Text, Var, why_heading
from explorer.model.words import change, counted, listed, number, point_called, shortened, told_apart

_MOST_RANKED = 5


def called(scene: MedoidScene, row: int) -> str:
    return point_called(shortened(scene.data.name_of(int(row))))


def replaced_by(scene: MedoidScene, candidate: Candidate) -> int:
    """The row of the medoid that a swap of this step would take out."""
    return int(scene.record.steps[scene.step - 1].medoids[candidate.cluster])


def _swaps_tried(scene: MedoidScene) -> str:
    k = len(now(scene).medoids)
    if shortlisted := scene.record.shortlisted:
        return counted(k * (shortlisted - k), "likeliest swap")
    return counted(k * (len(scene.data) - k), "possible swap")


def _ending(scene: MedoidScene) -> str:
    step = now(scene)
    heading = f"Converged after {counted(sum(step.kind == 'swap' for step in scene.record.steps), 'swap')}"
    if not step.candidates:
        return f"{heading} · Every point is a medoid, so the cost is 0."
    doubt = " That is a local minimum." if len(step.medoids) > 1 and not scene.record.shortlisted else ""
    return f"{heading} · None of the {_swaps_tried(scene)} lowers the cost of {number(step.cost)}.{doubt}"


def caption(scene: MedoidScene) -> str:
    step, steps, k = now(scene), scene.record.steps, len(scene.record.steps[-1].medoids)
    if step.kind == "end":
        return _ending(scene)
    if step.kind == "given":
        names = listed([called(scene, row) for row in step.medoids], 4)
        return f"Initial medoids · Chosen by hand: {names}. The cost (total distance) is {number(step.cost)}."
    chosen = called(scene, step.candidates[0].row)
    if not scene.step:
        least = f"the least total distance to the others (the cost): {number(step.cost)}"
        return f"BUILD 1 of {k} · A medoid is a center that is one of the points. The first is {chosen}, with {least}."
    fall = change("cost", steps[scene.step - 1].cost, step.cost)
    if step.kind == "build":
        return f"BUILD {len(step.medoids)} of {k} · Adding {chosen} as a medoid lowers the cost most. {fall}."
    count = sum(earlier.kind == "swap" for earlier in steps[: scene.step + 1])
    out = called(scene, replaced_by(scene, step.candidates[0]))
    return f"SWAP {count} · The best of {_swaps_tried(scene)} replaces {out} with {chosen}. {fall}."


def next_step(scene: MedoidScene) -> str:
    return "Add a medoid" if len(now(scene).medoids) < len(scene.record.steps[-1].medoids) else "Try every swap"


def candidates_page(scene: MedoidScene) -> Page:
    """The choice that the step made, over the runners-up."""
    step = now(scene)
    adds = step.kind == "build"
    heading = "Best points to add" if adds else "Best swaps" if step.kind == "swap" else "Best swaps, none better"
    rows: list[Row] = [[heading, "Cost"]]
    for rank, candidate in enumerate(step.candidates):
        points = [candidate.row] if adds else [replaced_by(scene, candidate), candidate.row]
        text = " → ".join(shortened(scene.data.name_of(row), 14) for row in points)
        taken = not rank and step.kind != "end"
        cost = Cell(told_apart(candidate.cost, step.cost)[0], bold=taken)
        rows.append([Cell(text, bold=taken, swatch=candidate.cluster, rows=points), cost])
    return Page([Sheet(rows)] if step.candidates else [])


def why(scene: MedoidScene) -> Page:
    row, step, assigned = scene.selection[-1], now(scene), assignment(scene)
    cluster, k = int(assigned.labels[row]), len(step.medoids)
    (distances,) = distances_from(scene.data, scene.settings.metric, np.array([row]))
    name = scene.data.name_of(row)
    if row in step.medoids:
        members = assigned.labels == cluster
        total = Formula(
            [("∑ ", Var("d"), "(", Var("x"), ", ", Var("m"), ")"), f" = {number(distances[members].sum())}"]
        )
        over = Text(f"Summed over the {counted(int(members.sum()), 'point')} of its cluster.", "muted")
        return Page([why_heading(name, f"It is medoid {cluster + 1}."), total, over])
    to_medoids = distances[step.medoids]
    ranked = [cluster, *(other for other in np.argsort(to_medoids).tolist() if other != cluster)][:_MOST_RANKED]
    term = Var("d"), "(", Var("x"), ", ", Var("m"), Sub(Var("j")), ")"
    blocks: list[Block] = [
        why_heading(name, f"Medoid {cluster + 1} is nearest."),
        Formula([("min", Sub(Var("j")), " ", term), f" = {number(to_medoids[cluster])}"]),
        *ranking("Medoid", "Distance", ranked, [number(to_medoids[other]) for other in ranked]),
    ]
    costs = assigned.costs_with(distances, k)
    swapped, present = told_apart(float(costs.min()), step.cost)
    blocks.append(Text(f"Swapped for medoid {costs.argmin() + 1}, it would take the cost from {present} to {swapped}."))
    return Page(blocks)

"""The DBSCAN lab: find the core points, then grow each cluster a wave at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.dbscan.growth import Growth, dbscan
from explorer.core.dbscan.neighbors import MOST_MIN_POINTS, Neighbors, Sites
from explorer.core.dbscan.reach import USUAL_MIN_POINTS, automatic_reach, automatic_settings, knee_reach
from explorer.core.rounding import rounded
from explorer.labs.base.kinds import Choice, Real, Whole
from explorer.labs.base.lab import Lab
from explorer.labs.base.scene import Scene
from explorer.labs.base.settings import setting
from explorer.labs.dbscan.method import Phase, dbscan_method
from explorer.labs.dbscan.worked import calculation_of
from explorer.labs.shared.neighborhoods import (
    density_legend,
    has_circles,
    k_distance_plot,
    noise_marks,
    rim_label,
    tally,
)
from explorer.labs.shared.plots import data_bounds, data_plot, data_points, remark
from explorer.labs.shared.stopping import LONGEST
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Frame, Gesture, LegendEntry, Page, Plot
from explorer.model.geometry import ellipse
from explorer.model.marks import Ink, Lines, Mark, Markers, Path, Rule
from explorer.model.method import Method
from explorer.model.prose import Formula, Text, Var, why_heading
from explorer.model.trace import Trace
from explorer.model.words import counted, number

_MOST_CIRCLES = 60
_MOST_OUTLINED = 6
_MOST_LINKS = 2_000
# The k-distance plot of up to this many numbers is measured while a frame is built, so that it follows a drag.
_AT_ONCE = 4_000
# The start and the core points come before the first wave.
_FIRST_WAVE = 2
_ACTIONS = {"core": "Find core points", "new": "Start a cluster", "expand": "Expand cluster", "noise": "Mark the noise"}


def _reach_span(data: Dataset) -> tuple[float, float]:
    bounds = data_bounds(data)
    extent = bounds.width if data.projection.is_line else max(bounds.width, bounds.height)
    return extent / 300, extent / 2


@dataclass(frozen=True)
class Settings:
    reach: float | None = setting(
        None,
        Real(1 / LONGEST, LONGEST, span=_reach_span, log=True),
        "Radius ε",
        "Points within ε of each other are neighbors. Left empty, it is the radius that best shows the groups that "
        "clear gaps set apart",
        lost_with=("source",),
        pins=("min_points",),
    )
    min_points: int | None = setting(
        None,
        Whole(1, MOST_MIN_POINTS),
        "minPts",
        f"The fewest points within ε that make a core point, itself included. Left empty it is {USUAL_MIN_POINTS}, or "
        "what an automatic ε needs",
    )
    reach_from: str = setting(
        "gaps",
        Choice({"gaps": "Gaps between groups", "knee": "Knee of the chart"}),
        "Automatic ε",
        "Where an empty ε comes from. The textbook's rule takes the knee of the k-distance plot, here times 1.5",
        place="more",
        lost_with=("source",),
    )


@dataclass(frozen=True, eq=False)
class DbscanRun:
    """neighbors: if choosing ε needed them. Otherwise only the chart does."""

    sites: Sites
    reach: float
    min_points: int
    neighbors: Neighbors | None
    growth: Growth


DbscanScene = Scene[Settings, DbscanRun]


def _core_distances(scene: DbscanScene) -> Floats | None:
    """(n,) the ε at which each point becomes a core point, once that is known."""
    run, key = scene.record, ("DBSCAN's core distances", scene.record.min_points)

    def measure() -> Floats:
        neighbors = run.neighbors or Neighbors.of(run.sites, run.min_points, listed=1)
        return neighbors.core_distance[run.sites.of_row]

    if run.neighbors or scene.data.points.size <= _AT_ONCE:
        return scene.data.memo(key, measure)
    return scene.later(key, measure)


def _labels(scene: DbscanScene) -> Ints:
    growth = scene.record.growth
    return np.where(growth.wave <= scene.step - _FIRST_WAVE, growth.labels, -1)


def _joining(scene: DbscanScene) -> Ints:
    growth = scene.record.growth
    return np.flatnonzero((growth.wave == scene.step - _FIRST_WAVE) & (growth.labels >= 0))


def _phase(scene: DbscanScene, step: int) -> Phase:
    growth = scene.record.growth
    if step < _FIRST_WAVE:
        return "core" if step else "start"
    if step - _FIRST_WAVE >= growth.waves:
        return "noise"
    first = int(np.argmax((growth.wave == step - _FIRST_WAVE) & (growth.labels >= 0)))
    return "new" if growth.parent[first] == first else "expand"


def _caption(scene: DbscanScene) -> str:
    growth, reach, least = scene.record.growth, number(scene.record.reach), scene.record.min_points
    if scene.step == 0:
        rule = f"A core point has at least minPts = {least:,} points within the radius ε = {reach}, itself included."
        return f"Density-based clustering · {rule}"
    if scene.step == 1:
        found = counted(int(growth.core.sum()), "core point")
        return f"{found} of {len(scene.data):,}, shown ringed. A cluster expands only from core points."
    if scene.at_end:
        clusters, noise = counted(int(growth.labels.max()) + 1, "cluster"), int((growth.labels < 0).sum())
        rest = f"{counted(noise, 'point')} within ε of no core point {'is' if noise == 1 else 'are'} noise."
        return f"Finished · {clusters}. {rest if noise else 'No point is left as noise.'}"
    joining = _joining(scene)
    heading = f"Cluster {growth.labels[joining[0]] + 1}"
    if _phase(scene, scene.step) == "new":
        first = scene.data.name_of(int(joining[0]))
        return f"{heading} starts from core point {first}, which is in no cluster yet."
    cores = int(growth.core[joining].sum())
    joined = f"{counted(len(joining), 'point')} within ε of its core points joined it (density-reachable)."
    if not cores:
        return f"{heading} · {joined} No core point is among them, so the cluster is complete."
    return f"{heading} · {joined} Next it expands from the {counted(cores, 'core point')} among them."


def _circles(scene: DbscanScene, rows: Ints, ink: Ink) -> list[Mark]:
    if not has_circles(scene.data) or not 0 < len(rows) <= _MOST_CIRCLES:
        return []
    circle = ellipse(np.zeros(2), scene.record.reach * np.eye(2), 48)
    # Many outlines would hide the points, so they give way to a wash.
    width, fill = (1.2, 0.1) if len(rows) <= _MOST_OUTLINED else (0, max(0.012, 0.5 / len(rows)))
    return [Path(scene.data.plane[row] + circle, ink, width, fill, name=f"ε {scene.step} {row}") for row in rows]


def _examples(scene: DbscanScene) -> list[Mark]:
    """The neighborhoods of a typical point and of the most isolated one, each with its count."""
    if not has_circles(scene.data) or (needed := _core_distances(scene)) is None:
        return []
    run, marks = scene.record, []
    for row in dict.fromkeys(needed.argsort()[[len(needed) // 2, -1]].tolist()):
        count, spot = run.sites.count_within(row, run.reach), scene.data.plane[[row]]
        ink: Ink = "accent" if run.growth.core[row] else "warn"
        text = f"{count:,} within ε: {'core' if run.growth.core[row] else 'not core'}"
        marks += [*_circles(scene, np.array([row]), ink), Markers(spot, ink, radius=5)]
        marks.append(rim_label(scene.data, row, run.reach, text, ink))
    return marks


def _stage(scene: DbscanScene) -> Plot:
    data, growth, labels, joining = scene.data, scene.record.growth, _labels(scene), _joining(scene)
    marks: list[Mark] = []
    if len(data) <= _MOST_LINKS:
        for rows, grows in ((np.setdiff1d(np.flatnonzero(labels >= 0), joining), False), (joining, True)):
            ends = np.stack([data.plane[growth.parent[rows]], data.plane[rows]], axis=1)
            marks.append(Lines(ends, labels[rows], grows=grows, opacity=0.5, name="new links" if grows else ""))
    if len(joining):
        marks += _circles(scene, joining[growth.core[joining]], int(labels[joining[0]]))
    marks += _circles(scene, np.array(scene.selection[-1:], dtype=np.intp), -1)
    points = data_points(data, lambda rows: labels[rows], growth.core.__getitem__ if scene.step == 1 else None)
    # While clusters grow, the points at which they will stop stay marked.
    is_growing = scene.step > 1 and not scene.at_end
    hollow = ~growth.core & (is_growing | (labels >= 0))
    marks.append(replace(points, hollow=hollow.__getitem__))
    if not (scene.step or scene.selection):
        marks += _examples(scene)
    if scene.at_end:
        marks += noise_marks(data, labels)
    legend = density_legend(labels, with_noise=scene.at_end)
    if count := int(hollow.sum()):
        after_noise = sum(entry.ink == -1 for entry in legend)
        legend.insert(
            after_noise, LegendEntry(f"{'not core' if is_growing else 'border'}: {count:,}", "muted", "hollow")
        )
    return data_plot(data, marks, legend)


def _chart(scene: DbscanScene) -> Plot | Page:
    run, needed = scene.record, _core_distances(scene)
    if needed is None:
        return remark("Measuring the k-distances…")
    rule = Rule("y", run.reach, f"ε = {number(run.reach, 3)}", key=("reach",), name="reach")
    return k_distance_plot(np.sort(needed), run.min_points, "ε needed to be a core point", rule)


def _why(scene: DbscanScene) -> Page:
    row, growth, least = scene.selection[-1], scene.record.growth, scene.record.min_points
    count = scene.record.sites.count_within(row, scene.record.reach)
    cluster, parent = growth.labels[row] + 1, int(growth.parent[row])
    if growth.core[row]:
        verdict = f"It is a core point of cluster {cluster}."
    elif cluster:
        verdict = f"It is a border point of cluster {cluster}: within ε of core point {scene.data.name_of(parent)}."
    else:
        verdict = "It is noise: no core point is within ε of it."
    near = (Var("d"), "(", Var("x"), ", ", Var("y"), f") ≤ {number(scene.record.reach)}")
    test = Formula([("|{", Var("y"), " : ", near, "}|"), f" = {count:,}", f" {'≥' if count >= least else '<'} {least}"])
    return Page([why_heading(scene.data.name_of(row)), test, Text(verdict)])


def _resolved(data: Dataset, sites: Sites, settings: Settings) -> tuple[float, int, Neighbors | None]:
    """The ε and minPts to run with, and the neighbors if choosing them needed any."""
    min_points = settings.min_points or USUAL_MIN_POINTS
    if settings.reach:
        return settings.reach, min_points, None
    if settings.min_points is None and settings.reach_from == "gaps":
        proposal = data.memo("automatic DBSCAN", lambda: automatic_settings(sites))
        return proposal.reach, proposal.neighbors.min_points, proposal.neighbors
    neighbors = Neighbors.of(sites, min_points)
    reach = knee_reach(neighbors) if settings.reach_from == "knee" else automatic_reach(neighbors).reach
    return reach, min_points, neighbors


class DbscanLab(Lab[Settings, DbscanRun]):
    settings_class = Settings
    about = "Density-based clustering: expand clusters from core points, which have minPts neighbors within ε"

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[DbscanRun]]:
        return self.run_again(data, settings, seed, None)

    def run_again(
        self, data: Dataset, settings: Settings, seed: int, earlier: DbscanRun | None
    ) -> Iterator[Trace[DbscanRun]]:
        """The sites and their neighbors do not depend on ε, so they serve a whole drag of it."""
        sites = earlier.sites if earlier else Sites.of(data.points)
        reach, min_points, neighbors = _resolved(data, sites, settings)
        if neighbors is None and earlier and earlier.min_points == min_points:
            neighbors = earlier.neighbors
        growth = dbscan(sites, reach, min_points, neighbors)
        yield Trace(DbscanRun(sites, reach, min_points, neighbors, growth), _FIRST_WAVE + growth.waves + 1)

    def searched_values(self, scene: DbscanScene) -> dict[str, Any]:
        return {} if scene.settings.reach else {"reach": scene.record.reach, "min_points": scene.record.min_points}

    def frame(self, scene: DbscanScene) -> Frame:
        run, why = scene.record, _why(scene) if scene.selection else None
        values = {"reach": run.reach, "min_points": run.min_points}
        hint = "Drag the chart's dashed line to change ε." if scene.step == 0 or scene.at_end else ""
        next_step = _ACTIONS[_phase(scene, scene.step + 1)]
        return Frame(_stage(scene), _caption(scene), next_step, _chart(scene), why, values=values, hint=hint)

    def calculation(self, scene: DbscanScene) -> Calculation | None:
        before = _labels(replace(scene, step=scene.step - 1))
        run = scene.record
        return calculation_of(scene.data, run.sites, run.reach, run.min_points, scene.step, before)

    def method(self, scene: DbscanScene) -> Method:
        return dbscan_method(_phase(scene, scene.step))

    def react(self, scene: DbscanScene, gesture: Gesture) -> Edit | None:
        if gesture.kind == "drag" and gesture.key == ("reach",):
            run = scene.record
            reach = rounded(max(gesture.at[1], run.reach / 100))
            return Edit("Change ε", {"reach": reach, "min_points": run.min_points})
        return None

    def stride(self, scene: DbscanScene) -> int:
        return 1 if scene.step < _FIRST_WAVE else 1 + scene.trace.length // 60

    def labels(self, scene: DbscanScene) -> Ints:
        return _labels(scene)

    def report(self, scene: DbscanScene) -> dict[str, Any]:
        growth = scene.record.growth
        return {
            "labels": growth.labels,
            "core": growth.core,
            **tally(growth.labels),
            "reach": scene.record.reach,
            "min_points": scene.record.min_points,
        }


LAB = DbscanLab()

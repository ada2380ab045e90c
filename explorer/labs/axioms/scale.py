"""Scale-invariance: multiply every distance, as from miles to kilometers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.geometry import Embedding
from explorer.core.axioms.partitions import cluster_count
from explorer.core.axioms.trials import Trial, breaking_factor, try_scale
from explorer.core.errors import Cure, InputError
from explorer.core.rounding import rounded
from explorer.labs.axioms import stage
from explorer.labs.axioms.claims import called, exactness, is_secret, ruling, statement
from explorer.labs.axioms.objects import Subject, subject_of
from explorer.labs.axioms.settings import FACTORS, Settings
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.model.dataset import Dataset
from explorer.model.document import END, Edit
from explorer.model.frame import Axis, Button, Figure, Frame, Gesture, Page, Plot, Split
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Labels, Lines, Mark, Markers, Path, Rule
from explorer.model.trace import Trace
from explorer.model.words import counted, number

_NEXT_STEPS = "Multiply distances", "Cluster again", "Give the verdict", "Done"
_MULTIPLIED, _CLUSTERED, _JUDGED = 1, 2, 3
_STRIP = np.log2(np.geomspace(FACTORS[0], FACTORS[1], 161))


@dataclass(frozen=True, eq=False)
class Scaled:
    """counts: the number of clusters at each factor along the strip."""

    subject: Subject
    layout: Embedding
    trial: Trial
    counts: Ints


ScaleScene = Scene[Settings, Scaled]


def _spread(plane: Floats, factor: float) -> Floats:
    middle = (plane.min(axis=0) + plane.max(axis=0)) / 2
    spread: Floats = middle + factor * (plane - middle)
    return spread


def _ruler(subject: Subject, layout: Embedding) -> list[Mark]:
    """The longest merge allowed, along the plot's longer side."""
    function = subject.function
    if function.rule == "k":
        return []
    length = function.threshold(float(layout.distances.max()))
    text = f"{'r' if function.rule == 'distance' else 'α × largest'} = {number(length, 3)}"

    def build(window: Window) -> list[Mark]:
        along = np.array([0, 1] if window.pixel[1] > 2 * window.pixel[0] else [1, 0])
        start = np.array([window.bounds.left, window.bounds.bottom]) + 14 * window.pixel
        end, tick = start + length * along, 5 * window.pixel * along[::-1]
        ends = np.array([[start, end], [start - tick, start + tick], [end - tick, end + tick]])
        label = Labels(start[None] + window.pixel * (2, 15), [text], "accent", "right", bold=True, backed=True)
        return [Lines(ends, "accent", 2.5, name="ruler"), label]

    return [Adaptive(build)]


def _stage(scene: ScaleScene) -> Figure:
    subject, trial, factor = scene.record.subject, scene.record.trial, scene.settings.factor
    objects, before = subject.objects, stage.before_side(subject)
    after = stage.Side(f"What if distances were × {number(factor)}?", before.layout, before.colors)
    if scene.step >= _CLUSTERED:
        after = stage.after_side(objects, scene.record.layout, trial.after.labels, before.colors)
    elif scene.step == _MULTIPLIED:
        after = stage.Side(f"Every distance × {number(factor)}", scene.record.layout, before.colors)
    # Up to a factor of 2 the view stays put, so that it is the points that are seen to move.
    room = max(2.0, factor)
    bounds = Bounds.around(_spread(objects.layout.plane, room))
    sides = [replace(side, over=_ruler(subject, side.layout)) for side in (before, after)]
    plots = [stage.points_plot(scene.data, objects, side, bounds, ("scale", room)) for side in sides]
    below = stage.in_a_row(stage.matrices(objects, before, after))
    return stage.stage(stage.remarks(scene.data, objects), plots, below, below_leads=not objects.layout.exact)


def _strip(scene: ScaleScene) -> Plot:
    counts, at = scene.record.counts, float(np.clip(np.log2(scene.settings.factor), _STRIP[0], _STRIP[-1]))
    steps = np.column_stack([np.repeat(_STRIP, 2)[1:], np.repeat(counts, 2)[:-1]])
    ticks = [(float(power), f"×{number(2.0**power)}") for power in range(round(_STRIP[0]), round(_STRIP[-1]) + 1)]
    marks: list[Mark] = [
        Path(np.vstack([[_STRIP[0], 0], steps, [_STRIP[-1], 0]]), width=0, fill=0.12),
        Path(steps),
        Rule("x", at, ink="text", key=("factor",)),
    ]
    if FACTORS[0] <= scene.settings.factor <= FACTORS[1]:
        marks.append(Markers(np.array([[at, cluster_count(scene.record.trial.after.labels)]]), radius=5))
    bounds = Bounds(_STRIP[0] - 0.25, 0, _STRIP[-1] + 0.25, 1.12 * counts.max() + 1)
    title = "Clusters at each factor"
    return Plot(marks, bounds, Axis(ticks=ticks), Axis(whole=True), title, key=("factor",), takes_drags=True)


def _verdict(scene: ScaleScene) -> str:
    subject, trial, factor = scene.record.subject, scene.record.trial, number(scene.settings.factor)
    function = subject.function
    if trial.verdict == "violated":
        change = stage.what_changed(subject.objects, subject.before.labels, trial.after.labels)
        return f"Violated · Every distance × {factor}, and {change}: the ruler r = {number(function.value)} stayed put."
    held = f"Every distance × {factor}, and no point changed cluster."
    if is_secret(scene.settings, function, "scale"):
        return f"Held this time · {held} Would it at every factor?"
    if trial.verdict == "proved":
        kind = "a linkage that stops" if function.method == "kmeans" else "stopping"
        return f"Proved · {held} No factor could move one. Now try {kind} at a distance r."
    return f"Not found · {held} That proves nothing: try another factor, or Find a counterexample."


def _caption(scene: ScaleScene) -> str:
    subject, trial, factor = scene.record.subject, scene.record.trial, scene.settings.factor
    function, largest = subject.function, subject.objects.largest
    if scene.step == _JUDGED:
        return _verdict(scene)
    if scene.step == _CLUSTERED:
        found = counted(cluster_count(trial.after.labels), "cluster")
        return f"Cluster again · On the new distances, the same function finds {found}. Any point that moved is ringed."
    if scene.step == _MULTIPLIED:
        ruler = {"k": "", "distance": " The ruler r stays put.", "fraction": " The ruler, α of that, goes with it."}
        return (
            f"Multiply · The largest distance went from {number(largest)} to {number(factor * largest)}."
            + (ruler[function.rule])
        )
    found = counted(cluster_count(subject.before.labels), "cluster")
    return f"{called(function)} finds {found}. Should a change of units, say miles to kilometers, change them?"


class Scale(Activity[Settings, Scaled]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Scaled]]:
        subject = subject_of(data, settings, seed)
        function, before, start = subject.function, subject.before, subject.objects.layout
        if not 1e-150 < settings.factor * subject.objects.largest < 1e150:
            cure = Cure("Multiply by 2", {"factor": 2})
            raise InputError(f"A factor of {number(settings.factor)} takes these distances out of range.", cure)
        trial = try_scale(function, before, settings.factor)
        layout = Embedding(trial.after.distances, _spread(start.plane, settings.factor), start.exact)
        counts = function.clusters_when_scaled(before, 2**_STRIP)
        yield Trace(Scaled(subject, layout, trial, counts), len(_NEXT_STEPS))

    def frame(self, scene: ScaleScene) -> Frame:
        subject, verdict = scene.record.subject, scene.record.trial.verdict
        secret = is_secret(scene.settings, subject.function, "scale")
        words = ruling("scale", subject.function, verdict, secret) if scene.step == _JUDGED else statement("scale")
        page = Page([*words, *exactness(subject.function, len(subject.objects))])
        chart = Split("column", [page, _strip(scene)], [0, 1])
        buttons = (Button("Find a counterexample", ("search",), "Look for a factor that changes the clusters"),)
        breakable = subject.function.rule == "distance" and not secret
        return Frame(_stage(scene), _caption(scene), _NEXT_STEPS[scene.step], chart, buttons=buttons * breakable)

    def react(self, scene: ScaleScene, gesture: Gesture) -> Edit | None:
        subject = scene.record.subject
        if gesture.key == ("factor",):
            factor = 2 ** np.clip(gesture.at[0], _STRIP[0], _STRIP[-1])
            return Edit("Change Factor", {"factor": rounded(factor)}, place=END)
        if gesture.key == ("search",) and (found := breaking_factor(subject.function, subject.before)):
            return Edit("Find a Counterexample", {"factor": found}, place=0, play=True)
        return None

    def labels(self, scene: ScaleScene) -> Ints:
        subject = scene.record.subject
        return (scene.record.trial.after if scene.step >= _CLUSTERED else subject.before).labels[subject.objects.of_row]

    def report(self, scene: ScaleScene) -> dict[str, Any]:
        trial = scene.record.trial
        return scene.record.subject.report(trial.verdict, trial.after, witness=trial.verdict == "violated")

    def facts(self, scene: ScaleScene) -> dict[str, Any]:
        return scene.record.subject.facts(scene.record.trial.after)

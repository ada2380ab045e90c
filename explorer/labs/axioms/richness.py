"""Richness: paint any partition, and ask for distances that make the function give it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log10
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.axioms.functions import Clustering, Function
from explorer.core.axioms.geometry import Embedding, sketched
from explorer.core.axioms.partitions import canonical, cluster_count, partition_counts
from explorer.core.axioms.richness import (
    distances_for,
    missed_size,
    most_pairs_across,
    needs_long_pair,
    reachable_count,
    two_distances,
)
from explorer.core.axioms.trials import Verdict
from explorer.core.errors import Cure, InputError
from explorer.labs.axioms import stage
from explorer.labs.axioms.claims import called, is_secret, ruling, spelled, statement, verdict_headline
from explorer.labs.axioms.gallery import MOST_IN_GALLERY, Reach, reach_of
from explorer.labs.axioms.methods import axiom_test
from explorer.labs.axioms.objects import Objects, Subject, subject_of
from explorer.labs.axioms.settings import Settings
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.model.dataset import Dataset
from explorer.model.document import END, Edit
from explorer.model.frame import Button, Figure, Frame, Gesture, Split
from explorer.model.geometry import Window
from explorer.model.method import Method
from explorer.model.prose import Block, Cell, Sheet, Text
from explorer.model.trace import Trace
from explorer.model.words import counted, number, power_of_ten

_NEXT_STEPS = "Build distances", "Cluster them", "Give the verdict", "Done"
_BUILT, _CLUSTERED, _JUDGED = 1, 2, 3
_BRUSH_PIXELS = 20
_BRUSHES = 6
_GALLERY_SAMPLE = 5


@dataclass(frozen=True, eq=False)
class Attempt:
    """paint: the target in the colors that it was painted in. result: what the function makes of `layout`."""

    subject: Subject
    paint: Ints
    layout: Embedding
    result: Clustering

    @property
    def reached(self) -> bool:
        return np.array_equal(self.result.labels, canonical(self.paint))

    @property
    def missed(self) -> int | None:
        return missed_size(self.subject.function, len(self.paint))

    @property
    def verdict(self) -> Verdict:
        return "proved" if self.missed is None else "violated"

    @property
    def counts(self) -> dict[str, int]:
        count = len(self.paint)
        reachable = reachable_count(self.subject.function, count)
        return {"reachable_count": reachable, "partition_count": sum(partition_counts(count))}


RichnessScene = Scene[Settings, Attempt]


def _paint(subject: Subject, target: tuple[int, ...] | None) -> Ints:
    objects = subject.objects
    if target is None:
        # Stripes that ignore the data, to start from something that no function would choose by itself.
        stripes = int(subject.function.value) if subject.function.rule == "k" else min(3, len(objects))
        plane = objects.layout.plane
        return np.argsort(np.lexsort((plane[:, 0], plane[:, 1]))) * stripes // len(objects)
    labels, cure = np.array(target), Cure("Drop the target", {"target": None})
    if len(labels) != len(objects.of_row):
        given, wanted = counted(len(labels), "label"), counted(len(objects.of_row), "point")
        raise InputError(f"The target has {given}, and the data has {wanted}.", cure)
    # Small numbers are kept, since they are the brushes' colors.
    return objects.of_each(
        labels if 0 <= labels.min() <= labels.max() < 1000 else canonical(labels), "the target", cure
    )


def _many(count: int) -> str:
    """Counts of partitions outgrow a float."""
    if count < 10**7:
        return f"{count:,}"
    power = int(log10(count))
    return f"{count / 10**power:.1f}×{power_of_ten(power)}"


def _reachable(attempt: Attempt) -> str:
    counts = attempt.counts
    return f"{_many(counts['reachable_count'])} of the {_many(counts['partition_count'])} partitions"


def _why_not(function: Function, count: int, clusters: int) -> str:
    if function.rule == "k":
        return f"It always gives {counted(int(function.value), 'cluster')}, never {clusters}."
    if function.value == 1:
        return "With α = 1 every merge is made, so there is always one cluster."
    if function.method == "average" and count > 2:
        pairs = f"{most_pairs_across(count):,}"
        return f"The largest distance is averaged over at most {pairs} pairs, so one cluster needs α > 1/{pairs}."
    return "One cluster needs the last merge, which is at the largest distance: more than α × that distance."


def _verdict(scene: RichnessScene) -> str:
    attempt, function = scene.record, scene.record.subject.function
    count, missed = len(attempt.paint), attempt.missed
    if not attempt.reached:
        return f"Violated · No distances give this target. {_why_not(function, count, cluster_count(attempt.paint))}"
    if is_secret(scene.settings, function, "richness"):
        return "Reached · These distances give exactly this target. Is there a target that no distances give?"
    if missed is None:
        every = _many(attempt.counts["partition_count"])
        return f"Proved · These distances give exactly the target, and all {every} partitions can be reached this way."
    return f"Reached, but not rich · These distances give this target. None give {counted(missed, 'cluster')}."


def _caption(scene: RichnessScene) -> str:
    attempt, function = scene.record, scene.record.subject.function
    names = attempt.subject.objects.names
    if scene.step == _JUDGED:
        return _verdict(scene)
    if scene.step == _CLUSTERED:
        outcome = "exactly the target" if attempt.reached else "which is not the target"
        return f"Cluster them · {called(function)} gives {spelled(names, attempt.result.labels)}, {outcome}."
    if scene.step == _BUILT:
        if needs_long_pair(function, attempt.paint):
            return "Build distances · All are short but one, which lifts α × the largest distance above the rest."
        within, across = map(number, two_distances(function))
        return f"Build distances · Set them to {within} within the target's clusters, and {across} between."
    return f"{called(function)} · Are there distances for which it gives the target on the left?"


def palette(brush: int) -> Sheet:
    brushes = sorted({*range(1, _BRUSHES), max(brush, _BRUSHES)})
    cells = [
        Cell(str(b), bold=b == brush, tint=b - 1 if b == brush else None, swatch=b - 1, key=("brush", b))
        for b in brushes
    ]
    return Sheet([[Cell("Target color", "muted"), *cells]], "l")


def _reach(scene: RichnessScene) -> Reach | None:
    objects, function = scene.record.subject.objects, scene.record.subject.function
    if len(objects) > MOST_IN_GALLERY or is_secret(scene.settings, function, "richness"):
        return None
    return scene.later(("gallery", function), lambda: reach_of(objects, function))


def _sides(scene: RichnessScene) -> tuple[stage.Side, stage.Side]:
    attempt, objects = scene.record, scene.record.subject.objects
    target = stage.Side(
        f"Target: {spelled(objects.names, attempt.paint)}", objects.layout, attempt.paint, editable=True
    )
    if not scene.step:
        now = attempt.subject.before.labels
        return target, stage.Side(f"It now gives {spelled(objects.names, now)}", objects.layout, now)
    if scene.step == _BUILT:
        return target, stage.Side("New distances", attempt.layout, attempt.paint)
    after = stage.after_side(objects, attempt.layout, attempt.result.labels, attempt.paint)
    if scene.step == _CLUSTERED:
        return target, after
    violated = verdict_headline("richness", "violated")
    return target, replace(after, verdict=("Target reached", "accent") if attempt.reached else violated)


def _figures(scene: RichnessScene) -> tuple[Figure, Figure]:
    attempt, objects, function = scene.record, scene.record.subject.objects, scene.record.subject.function
    sides = _sides(scene)
    left, right = stage.before_and_after(scene.data, objects, sides, stage.views(scene.data, scene.settings))
    canvas = replace(left, key=("paint",), takes_drags=True)
    figure = stage.stage(scene.settings, palette(scene.settings.brush), [canvas, right])
    if scene.settings.show_matrices:
        figure = stage.with_matrices(figure, stage.matrices(objects, *sides, one_scale=False))

    secret = is_secret(scene.settings, function, "richness")
    words: list[Block] = statement("richness")
    if scene.step == _JUDGED and attempt.reached and attempt.missed and not secret:
        words = [Text("This target: reached", size="title", bold=True), Text("But richness asks for every one.")]
    elif scene.step == _JUDGED:
        words = ruling("richness", function, attempt.verdict, secret and attempt.reached)
    if not secret:
        words.append(Text(f"It can reach {_reachable(attempt)} of {len(objects)} points.", bold=True))
    page = stage.side_page(scene.data, attempt.subject, words)
    reach = _reach(scene)
    return figure, Split("column", [page, reach.gallery(canonical(attempt.paint))], [0, 1]) if reach else page


def _brushed(objects: Objects, path: Floats, window: Window) -> Ints:
    """The objects within the brush's reach of a stroke, however fast the pointer moved."""
    spots, starts = (objects.layout.plane - path[0]) / window.pixel, (path - path[0]) / window.pixel
    strides = np.diff(starts, axis=0, append=starts[-1:])
    offsets = spots[:, None] - starts
    along = ((offsets * strides).sum(axis=2) / (strides**2).sum(axis=1).clip(1e-9)).clip(0, 1)
    return np.flatnonzero((((offsets - along[..., None] * strides) ** 2).sum(axis=2) <= _BRUSH_PIXELS**2).any(axis=1))


def aim(name: str, objects: Objects, paint: Ints) -> Edit:
    return Edit(name, {"target": paint[objects.of_row].tolist()}, place=END, selection=())


class Richness(Activity[Settings, Attempt]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Attempt]]:
        subject = subject_of(data, settings, seed)
        paint = _paint(subject, settings.target)
        target = canonical(paint)
        distances = distances_for(subject.function, target)
        layout = sketched(distances, target, subject.objects.layout.plane)
        yield Trace(Attempt(subject, paint, layout, subject.function(distances, target)), len(_NEXT_STEPS))

    def frame(self, scene: RichnessScene) -> Frame:
        buttons = [Button("Paint all", ("fill",), "Paint every point with the brush")]
        if len(scene.record.paint) > MOST_IN_GALLERY:
            tip = f"Take a sample of {_GALLERY_SAMPLE} points, which is few enough to show every partition"
            buttons.append(Button("Show every partition", ("gallery",), tip))
        figure, chart = _figures(scene)
        hint = "Drag across the points on the left to paint a target."
        return Frame(figure, _caption(scene), _NEXT_STEPS[scene.step], chart, buttons=tuple(buttons), hint=hint)

    def method(self, scene: RichnessScene) -> Method:
        subject = scene.record.subject
        return axiom_test("richness", subject.function, len(subject.objects), (scene.step,))

    def react(self, scene: RichnessScene, gesture: Gesture) -> Edit | None:
        objects, paint, color = scene.record.subject.objects, scene.record.paint.copy(), scene.settings.brush - 1
        match gesture.key:
            case ("paint",) if gesture.path is not None and gesture.window:
                paint[touched := _brushed(objects, gesture.path, gesture.window)] = color
                return aim("Paint Target", objects, paint) if len(touched) else None
            case ("fill",):
                return aim("Fill Target", objects, np.full(len(paint), color))
            case ("target", *labels):
                return aim("Choose Target", objects, np.array(labels))
            case ("brush", brush):
                return Edit("Change Brush", {"brush": brush})
            case ("gallery",):
                return Edit("Take a Sample", sample=_GALLERY_SAMPLE)
        return None

    def labels(self, scene: RichnessScene) -> Ints:
        attempt = scene.record
        return (attempt.result.labels if scene.step >= _CLUSTERED else attempt.paint)[attempt.subject.objects.of_row]

    def summary(self, scene: RichnessScene) -> str:
        if scene.settings.target is not None:
            return _verdict(scene)
        function = called(scene.record.subject.function)
        return f"{scene.record.verdict.capitalize()} · {function} can reach {_reachable(scene.record)}."

    def report(self, scene: RichnessScene) -> dict[str, Any]:
        attempt, aimed = scene.record, scene.settings.target is not None
        report = attempt.subject.report(attempt.verdict, attempt.result if aimed and attempt.reached else None)
        return report | attempt.counts | ({"reachable": attempt.reached} if aimed else {})

    def facts(self, scene: RichnessScene) -> dict[str, Any]:
        return scene.record.subject.facts(scene.record.result) | {"reachable": scene.record.reached}

"""Richness on four of the points, whose partitions can be counted: a rule that misses some, and one that gives all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.axioms.functions import Function
from explorer.core.axioms.geometry import seated
from explorer.core.axioms.partitions import all_partitions, together
from explorer.core.axioms.richness import reached_by, two_distances
from explorer.core.axioms.rivals import distance_rule_like
from explorer.core.axioms.trials import Verdict
from explorer.labs.axioms import stage
from explorer.labs.axioms.claims import INKS, OWN_FUNCTION, comparison, spelled, statement, stopping
from explorer.labs.axioms.methods import axiom_test
from explorer.labs.axioms.objects import Objects, subject_of
from explorer.labs.axioms.richness import aim
from explorer.labs.axioms.settings import Settings, choosing
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.labs.shared.plots import bar_edges
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Axis, Figure, Frame, Gesture, Page, Plot, Split
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Ink, Labels, Lines, Mark, Markers
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted, number

_COUNT = 4
_NEXT_STEPS = "Try to reach each", "Try another rule", "Cluster each", "Done"
_BROKEN, _BUILT, _KEPT = 1, 2, 3
_LIT = (0,), (1, 2, 3), (1,), (2, 3)


@dataclass(frozen=True, eq=False)
class Tally:
    """reached: for each partition, whether the function gave it on the distances built for it."""

    function: Function
    reached: Bools

    @property
    def verdict(self) -> Verdict:
        return "proved" if self.reached.all() else "violated"


@dataclass(frozen=True, eq=False)
class Census:
    """chosen: the few objects whose partitions are listed."""

    objects: Objects
    chosen: Ints
    breaker: Tally
    keeper: Tally

    @property
    def partitions(self) -> Ints:
        return all_partitions(len(self.chosen))

    @property
    def letters(self) -> list[str]:
        """Their own names only if no other points are on show, since a long name does not fit in a dot."""
        own = [self.objects.names[index] for index in self.chosen]
        return own if len(own) == len(self.objects) and max(map(len, own)) == 1 else list("abcd"[: len(own)])


CensusScene = Scene[Settings, Census]


def _far_apart(distances: Floats) -> Ints:
    chosen = [int(distances.max(axis=1).argmax())]
    while len(chosen) < min(_COUNT, len(distances)):
        chosen.append(int(distances[chosen].min(axis=0).argmax()))
    return np.sort(chosen)


def _on_show(scene: CensusScene) -> Tally:
    return scene.record.keeper if scene.step >= _BUILT else scene.record.breaker


def _is_judged(scene: CensusScene) -> bool:
    return scene.step in (_BROKEN, _KEPT)


def _drawn_together(seats: Floats, labels: Ints, reach: float, radius: float) -> Floats:
    """A sketch of the distances built for a partition, in pixels: each cluster's dots touch, far from the rest."""
    places = np.zeros_like(seats)
    firsts = np.unique(labels, return_index=True)[1]
    homes = seated(seats[firsts]) if len(firsts) > 1 else np.zeros((1, 2))
    for cluster, home in enumerate(homes):
        own = seats[labels == cluster]
        ring = 1.1 * radius / np.sin(np.pi / len(own)) if len(own) > 1 else 0
        places[labels == cluster] = (reach - ring) * home + ring * seated(own - own.mean(axis=0))
    return places


def _tile(scene: CensusScene, index: int, box: Floats, window: Window) -> list[Mark]:
    census, labels = scene.record, scene.record.partitions[index]
    reached, judged = _on_show(scene).reached[index], _is_judged(scene)
    size = (box[2:] - box[:2]) / window.pixel
    plane = census.objects.layout.plane[census.chosen]
    seats = seated(plane - plane.mean(axis=0))
    radius = float(np.clip(size.min() / 13, 3.5, 13))
    reach = size.min() / 2 - radius - 6
    places = _drawn_together(seats, labels, reach, radius) if scene.step >= _BUILT else 0.8 * reach * seats
    xy = (box[:2] + box[2:]) / 2 + places * window.pixel
    pairs = np.argwhere(np.triu(together(labels), 1))
    opacity = 0.3 if judged and not reached else 1.0
    ink: Ink = INKS["proved" if reached else "violated"] if judged else "faint"
    tip = f"{spelled(census.letters, labels)}: click to try it on all the points"
    marks: list[Mark] = [
        Boxes(box[None], ink, 0.07 if judged else 0, 1, tips=[tip], keys=[("partition", index)]),
        Lines(xy[pairs], labels[pairs[:, 0]], 0.7 * radius, opacity=0.6 * opacity, name=f"links {index}"),
        Markers(
            xy,
            labels,
            radius=radius,
            texts=census.letters if radius >= 7 else (),
            opacity=opacity,
            name=f"dots {index}",
        ),
    ]
    if judged:
        corner = box[[0, 3]] + window.pixel * (0, -10)
        marks.append(Labels(corner[None], ["✓" if reached else "✗"], ink, "right", 4, bold=True))
    return marks


def _gallery(scene: CensusScene) -> Plot:
    count, tally = len(scene.record.partitions), _on_show(scene)

    def build(window: Window) -> list[Mark]:
        shapes = [(columns, count // columns) for columns in range(1, count + 1) if not count % columns]
        columns, rows = max(shapes, key=lambda shape: min(window.width / shape[0], window.height / shape[1]))
        down, across = np.divmod(np.arange(count), columns)
        corners = np.column_stack([across / columns, 1 - (down + 1) / rows])
        boxes = np.hstack([corners + 2 * window.pixel, corners + 1 / np.array([columns, rows]) - 2 * window.pixel])
        return [mark for index, box in enumerate(boxes) for mark in _tile(scene, index, box, window)]

    title = "Distances built for each partition" if scene.step else f"All {count} partitions"
    if _is_judged(scene):
        verdict = "✓ Rich" if tally.reached.all() else "✗ Not rich"
        title = f"{verdict}: it can give {tally.reached.sum()} of the {count} partitions"
    return Plot([Adaptive(build)], Bounds(0, 0, 1, 1), title=title)


def _stage(scene: CensusScene) -> Figure:
    census, objects = scene.record, scene.record.objects
    dots = Markers(objects.layout.plane[census.chosen], "accent", radius=10, texts=census.letters)
    title = f"{len(census.chosen)} of the {len(objects)} points" if len(objects) > _COUNT else "The points"
    side = stage.Side(title, objects.layout, np.full(len(objects), -1), over=[dots], editable=True, named=False)
    points = stage.points_plot(scene.data, objects, side, stage.views(scene.data, scene.settings)[0])
    return stage.stage(scene.settings, stage.heading(_on_show(scene).function), [points, _gallery(scene)])


def _chart(scene: CensusScene) -> Plot:
    sizes = scene.record.partitions.max(axis=1) + 1
    every = np.bincount(sizes)[1:]
    places = np.arange(1, len(every) + 1)
    reached = np.bincount(sizes, _on_show(scene).reached)[1:] if _is_judged(scene) else np.zeros(len(every))
    texts = [f"{got:g} of {of}" if _is_judged(scene) else str(of) for got, of in zip(reached, every, strict=True)]
    marks = [
        Boxes(bar_edges(places, every, 0.7), "faint", 0.4),
        Boxes(bar_edges(places, reached, 0.7), "good", 0.8, name="reached"),
        Labels(np.column_stack([places, every]), texts, side="above", gap=3),
    ]
    bounds = Bounds(0.4, 0, len(every) + 0.6, 1.3 * every.max())
    return Plot(marks, bounds, Axis("clusters in the partition", whole=True), title="Partitions that it can give")


def _caption(scene: CensusScene) -> str:
    census, tally = scene.record, _on_show(scene)
    every, reached, k = len(census.partitions), tally.reached.sum(), int(census.breaker.function.value)
    within, between = map(number, two_distances(census.keeper.function))
    return (
        f"{len(census.chosen)} points have {every} partitions (ways to group them). A function is rich if it gives "
        "each one for some distances. Is this function rich?",
        f"Richness is violated · Whatever the distances, this rule gives exactly {counted(k, 'cluster')}. That leaves "
        f"{every - reached} of the {every} partitions out of reach.",
        f"Another rule · Stop at {stopping(tally.function)}, the longest merge allowed. For each partition, build "
        f"distances: r/2 = {within} within its clusters, and 2r = {between} between them.",
        f"Richness holds · On those distances the function gives {reached} of the {every} partitions. The same "
        "construction works for any number of points.",
    )[scene.step]


class RichnessDemonstration(Activity[Settings, Census]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Census]]:
        subject = subject_of(data, settings, seed)
        chosen = _far_apart(subject.before.distances)
        functions = replace(subject.function, value=min(settings.k, len(chosen))), distance_rule_like(subject.before)
        breaker, keeper = (Tally(function, reached_by(function, len(chosen))) for function in functions)
        yield Trace(Census(subject.objects, chosen, breaker, keeper), len(_NEXT_STEPS))

    def frame(self, scene: CensusScene) -> Frame:
        breaker, keeper = scene.record.breaker, scene.record.keeper
        verdicts = comparison(
            scene.step, (breaker.function, breaker.verdict, _BROKEN), (keeper.function, keeper.verdict, _KEPT)
        )
        page = Page([*statement("richness"), verdicts, *stage.remarks(scene.data, scene.record.objects)])
        chart = Split("column", [page, _chart(scene)], [0, 1])
        return Frame(_stage(scene), _caption(scene), _NEXT_STEPS[scene.step], chart, buttons=(OWN_FUNCTION,))

    def method(self, scene: CensusScene) -> Method:
        return axiom_test("richness", _on_show(scene).function, len(scene.record.chosen), _LIT[scene.step])

    def react(self, scene: CensusScene, gesture: Gesture) -> Edit | None:
        if gesture.key[:1] != ("partition",):
            return None
        census = scene.record
        nearest = census.objects.layout.distances[census.chosen].argmin(axis=0)
        edit = aim("Choose Target", census.objects, census.partitions[gesture.key[1]][nearest])
        return replace(edit, settings={**edit.settings, **choosing(_on_show(scene).function)})

    def facts(self, scene: CensusScene) -> dict[str, Any]:
        tally = _on_show(scene)
        counts = {"reachable_count": int(tally.reached.sum()), "partition_count": len(tally.reached)}
        return counts | {"verdict": tally.verdict, "distance": scene.record.keeper.function.value}

"""Scale-invariance and consistency in four steps: one change, a rule that it breaks, and one that holds."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.axioms.geometry import Embedding
from explorer.core.axioms.partitions import cluster_count, recolored
from explorer.core.axioms.rivals import distance_rule_like, fraction_rule_like, one_cluster_moved_away
from explorer.core.axioms.trials import Trial, try_change, try_scale
from explorer.labs.axioms import overlays, stage
from explorer.labs.axioms.claims import (
    AXIOMS,
    OWN_FUNCTION,
    VERDICTS,
    comparison,
    rule_meaning,
    statement,
    stopping,
    verdict_headline,
)
from explorer.labs.axioms.methods import axiom_test
from explorer.labs.axioms.objects import Subject, clustered, subject_of
from explorer.labs.axioms.pair_chart import PairChart
from explorer.labs.axioms.scale import factor_chart, factor_edit, scaled_layout
from explorer.labs.axioms.settings import Settings
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Figure, Frame, Gesture, Plot, Split
from explorer.model.marks import Lines, Mark
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted, number

_CHANGED, _BROKEN, _KEPT = 1, 2, 3


@dataclass(frozen=True, eq=False)
class Outcome:
    subject: Subject
    trial: Trial

    @property
    def counts(self) -> tuple[int, int]:
        return cluster_count(self.subject.before.labels), cluster_count(self.trial.after.labels)


@dataclass(frozen=True, eq=False)
class Contrast:
    """layout: the points after the change. edges: those of single linkage on it."""

    breaker: Outcome
    keeper: Outcome
    layout: Embedding
    edges: Ints


ContrastScene = Scene[Settings, Contrast]


def _on_show(scene: ContrastScene) -> Outcome:
    return scene.record.keeper if scene.step == _KEPT else scene.record.breaker


def _labels(scene: ContrastScene) -> Ints:
    outcome = _on_show(scene)
    return (outcome.trial.after if scene.step >= _BROKEN else outcome.subject.before).labels


class Demonstration(Activity[Settings, Contrast]):
    """lit: the lines of the axiom's test that each step carries out."""

    axiom: ClassVar[str]
    first_step: ClassVar[str]
    lit: ClassVar[tuple[tuple[int, ...], ...]]

    @abstractmethod
    def contrast(self, data: Dataset, keeper: Subject, settings: Settings) -> Contrast: ...

    @abstractmethod
    def change(self, scene: ContrastScene) -> str:
        """In a few words, for a title."""

    @abstractmethod
    def captions(self, scene: ContrastScene) -> tuple[str, str, str, str]: ...

    @abstractmethod
    def evidence(self, scene: ContrastScene, layout: Embedding) -> list[Mark]:
        """The distances that decide the result, on the points before or after the change."""

    @abstractmethod
    def chart(self, scene: ContrastScene) -> Plot: ...

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Contrast]]:
        yield Trace(self.contrast(data, subject_of(data, settings, seed), settings), _KEPT + 1)

    def _side(self, scene: ContrastScene, title: str, layout: Embedding, labels: Ints) -> stage.Side:
        subject = _on_show(scene).subject
        colors = recolored(labels, subject.before.labels)
        under = [overlays.links(layout.plane, scene.record.edges, colors), *self.evidence(scene, layout)]
        ruler = overlays.ruler(subject.function, layout)
        return stage.Side(title, layout, colors, under=under, over=ruler, named=False)

    def _after(self, scene: ContrastScene) -> stage.Side:
        outcome, changed = _on_show(scene), scene.record.layout
        start, labels = outcome.subject.objects.layout, _labels(scene)
        if not scene.step:
            side = self._side(scene, f"Next: {self.change(scene)}", start, labels)
            return replace(side, under=[side.under[0], *overlays.trails(start.plane, changed.plane, changed.plane)])
        if scene.step == _CHANGED:
            return self._side(scene, self.change(scene).capitalize(), changed, labels)
        title = f"After: {counted(outcome.counts[1], 'cluster')}  {VERDICTS[outcome.trial.verdict]}"
        side = self._side(scene, title, changed, labels)
        return replace(side, verdict=verdict_headline(self.axiom, outcome.trial.verdict))

    def _stage(self, scene: ContrastScene) -> Figure:
        outcome = _on_show(scene)
        subject, title = outcome.subject, f"Before: {counted(outcome.counts[0], 'cluster')}"
        before = replace(self._side(scene, title, subject.objects.layout, subject.before.labels), editable=True)
        views = stage.views(scene.data, scene.settings, scene.record.layout.plane)
        plots = stage.before_and_after(scene.data, subject.objects, (before, self._after(scene)), views)
        return stage.stage(scene.settings, stage.heading(subject.function), plots)

    def frame(self, scene: ContrastScene) -> Frame:
        breaker, keeper = scene.record.breaker, scene.record.keeper
        verdicts = comparison(
            scene.step,
            (breaker.subject.function, breaker.trial.verdict, _BROKEN),
            (keeper.subject.function, keeper.trial.verdict, _KEPT),
        )
        page = stage.side_page(scene.data, keeper.subject, [*statement(self.axiom), verdicts])
        return Frame(
            self._stage(scene),
            self.captions(scene)[scene.step],
            (self.first_step, "Cluster again", "Try another rule", "Done")[scene.step],
            Split("column", [page, self.chart(scene)], [0, 1]),
            buttons=(OWN_FUNCTION,),
        )

    def method(self, scene: ContrastScene) -> Method:
        subject = _on_show(scene).subject
        return axiom_test(self.axiom, subject.function, len(subject.objects), self.lit[scene.step])

    def labels(self, scene: ContrastScene) -> Ints:
        return _labels(scene)[scene.record.keeper.subject.objects.of_row]

    def facts(self, scene: ContrastScene) -> dict[str, Any]:
        outcome, rival = _on_show(scene), scene.record.breaker.subject.function
        return outcome.subject.facts(outcome.trial.after) | {"verdict": outcome.trial.verdict, rival.rule: rival.value}

    def _opening(self, scene: ContrastScene, question: str) -> str:
        breaker = scene.record.breaker
        return (
            f"{rule_meaning(breaker.subject.function)} That gives {counted(breaker.counts[0], 'cluster')}. {question}"
        )

    def _ending(self, scene: ContrastScene, reason: str) -> str:
        stop = stopping(scene.record.keeper.subject.function)
        return f"{AXIOMS[self.axiom]} holds · Stop at {stop} instead, and no point changes cluster. {reason}"


class ScaleDemonstration(Demonstration):
    axiom = "scale"
    first_step = "Multiply distances"
    lit = (0,), (1,), (2, 3), (2, 3)

    def contrast(self, data: Dataset, keeper: Subject, settings: Settings) -> Contrast:
        layout, function = scaled_layout(keeper.objects, settings.factor), distance_rule_like(keeper.before)
        breaker = Subject(keeper.objects, function, clustered(data, function))
        broken, kept = (Outcome(s, try_scale(s.function, s.before, settings.factor)) for s in (breaker, keeper))
        edges = data.memo("axioms edges", lambda: overlays.spanning_edges(keeper.before.distances))
        return Contrast(broken, kept, layout, edges)

    def change(self, scene: ContrastScene) -> str:
        return f"every distance × {number(scene.settings.factor)}"

    def _outgrown(self, scene: ContrastScene) -> Ints:
        """The links that were within r and no longer are."""
        breaker, edges = scene.record.breaker, scene.record.edges
        old, new = (np.equal(*each.labels[edges.T]) for each in (breaker.subject.before, breaker.trial.after))
        outgrown: Ints = edges[old & ~new]
        return outgrown

    def evidence(self, scene: ContrastScene, layout: Embedding) -> list[Mark]:
        outgrown = self._outgrown(scene)
        if scene.step in (0, _KEPT) or not len(outgrown):
            return []
        longest = outgrown[layout.distances[*outgrown.T].argmax()]
        length = number(layout.distances[*longest], 3)
        if layout is not scene.record.layout:
            return [overlays.measured(layout.plane, longest, f"{length} ≤ r", "text", "longest")]
        red = [Lines(layout.plane[outgrown], "bad", 3.5, name="outgrown")] if scene.step == _CHANGED else []
        return [*red, overlays.measured(layout.plane, longest, f"{length} > r", "bad", "longest")]

    def captions(self, scene: ContrastScene) -> tuple[str, str, str, str]:
        breaker, factor = scene.record.breaker, number(scene.settings.factor)
        r, (old, new) = number(breaker.subject.function.value), breaker.counts
        outgrown = len(self._outgrown(scene))
        red = f" Now longer than r: {counted(outgrown, 'link')}, in red." if outgrown else ""
        result = f"Not found · With r = {r}, this factor changes no cluster. That proves nothing: a larger one will."
        if breaker.trial.verdict == "violated":
            result = (
                f"Scale-invariance is violated · The same function, with the same r = {r}, now finds "
                f"{counted(new, 'cluster')} instead of {old}. Only the units changed."
            )
        return (
            self._opening(scene, "Will a change of units change them?"),
            f"Multiply · Every distance is × {factor}, as in a change of units. The ruler stays at r = {r}.{red}",
            result,
            self._ending(scene, "This rule uses only the order of the distances, which no factor changes."),
        )

    def chart(self, scene: ContrastScene) -> Plot:
        breaker, keeper = scene.record.breaker.subject, scene.record.keeper.subject
        return factor_chart([breaker, keeper] if scene.step == _KEPT else [breaker], scene.settings.factor)

    def react(self, scene: ContrastScene, gesture: Gesture) -> Edit | None:
        return factor_edit(gesture, max(scene.step, _BROKEN))


class ConsistencyDemonstration(Demonstration):
    axiom = "consistency"
    first_step = "Move a cluster away"
    lit = (0,), (1, 2), (3, 4), (3, 4)

    def contrast(self, data: Dataset, keeper: Subject, settings: Settings) -> Contrast:
        function = fraction_rule_like(keeper.before)
        breaker = Subject(keeper.objects, function, clustered(data, function))
        layout = one_cluster_moved_away(keeper.objects.layout, keeper.before, breaker.before, function.value)
        broken, kept = (Outcome(s, try_change(s.function, s.before, layout.distances)) for s in (breaker, keeper))
        return Contrast(broken, kept, layout, overlays.spanning_edges(layout.distances))

    def change(self, scene: ContrastScene) -> str:
        moved = (scene.record.layout.plane != scene.record.keeper.subject.objects.layout.plane).any(axis=1)
        count = cluster_count(_on_show(scene).subject.before.labels[moved])
        return "one cluster moves away" if count == 1 else f"{count} clusters move away"

    def _gap(self, scene: ContrastScene) -> tuple[Ints, float]:
        """The closest pair of points in different clusters after the change, which is as far apart as before."""
        record = scene.record
        across = record.edges[np.not_equal(*record.breaker.subject.before.labels[record.edges.T])]
        lengths = record.layout.distances[*across.T]
        return across[lengths.argmin()], float(lengths.min())

    def evidence(self, scene: ContrastScene, layout: Embedding) -> list[Mark]:
        start = scene.record.keeper.subject.objects.layout.plane
        marks = overlays.trails(start, layout.plane, start)
        if scene.step == _KEPT:
            return marks
        pair, gap = self._gap(scene)
        farthest = np.array(divmod(layout.distances.argmax(), len(start)))
        largest = f"largest {number(layout.distances.max(), 3)}"
        return [
            *marks,
            overlays.measured(layout.plane, farthest, largest, "accent", "largest"),
            overlays.measured(layout.plane, pair, f"gap {number(gap, 3)}", "text", "gap"),
        ]

    def captions(self, scene: ContrastScene) -> tuple[str, str, str, str]:
        breaker = scene.record.breaker
        function, (old, new) = breaker.subject.function, breaker.counts
        largest = breaker.subject.objects.largest, float(scene.record.layout.distances.max())
        was, now = (number(function.threshold(each), 3) for each in largest)
        return (
            self._opening(scene, "Will moving one away change the others?"),
            "A legal change · No distance grows within a cluster, and none shrinks between. But the largest distance "
            f"grows, and the ruler with it: from {was} to {now}.",
            f"Consistency is violated · The ruler, now {now}, spans the gap of {number(self._gap(scene)[1], 3)}, so "
            f"{old} clusters become {new}. Yet the change only made them more distinct.",
            self._ending(scene, "A legal change only shortens its links and widens its gaps."),
        )

    def chart(self, scene: ContrastScene) -> Plot:
        subject = _on_show(scene).subject
        layout = scene.record.layout if scene.step else subject.objects.layout
        return PairChart(subject.before, layout.distances, subject.objects.names).plot()

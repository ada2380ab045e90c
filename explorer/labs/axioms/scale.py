"""Scale-invariance: multiply every distance, as from miles to kilometers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.axioms.geometry import Embedding, spread_out
from explorer.core.axioms.partitions import cluster_count
from explorer.core.axioms.trials import Trial, breaking_factor, try_scale
from explorer.core.errors import Cure, InputError
from explorer.core.rounding import rounded
from explorer.labs.axioms import overlays, stage
from explorer.labs.axioms.claims import is_secret, rule_meaning, ruling, statement, stopping, verdict_headline
from explorer.labs.axioms.methods import axiom_test
from explorer.labs.axioms.objects import Objects, Subject, subject_of
from explorer.labs.axioms.settings import CLUSTERED, FACTORS, Settings
from explorer.labs.base.activity import Activity
from explorer.labs.base.scene import Scene
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Axis, Button, Figure, Frame, Gesture, LegendEntry, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Ink, Mark, Path, Rule
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted, number

_NEXT_STEPS = "Multiply distances", "Cluster again", "Give the verdict", "Done"
_MULTIPLIED, _JUDGED = 1, 3
_POWERS = np.log2(np.geomspace(FACTORS[0], FACTORS[1], 161))


@dataclass(frozen=True, eq=False)
class Scaled:
    subject: Subject
    layout: Embedding
    trial: Trial


ScaleScene = Scene[Settings, Scaled]


def scaled_layout(objects: Objects, factor: float) -> Embedding:
    if not 1e-150 < factor * objects.largest < 1e150:
        cure = Cure("Multiply by 2", {"factor": 2})
        raise InputError(f"A factor of {number(factor)} takes these distances out of range.", cure)
    start = objects.layout
    return Embedding(factor * start.distances, spread_out(start.plane, factor), start.exact)


def _stage(scene: ScaleScene) -> Figure:
    subject, trial, layout = scene.record.subject, scene.record.trial, scene.record.layout
    objects, before, factor = subject.objects, stage.before_side(subject), number(scene.settings.factor)
    trails = overlays.trails(before.layout.plane, layout.plane, layout.plane)
    after = stage.Side(f"Next: every distance × {factor}", before.layout, before.colors, under=trails)
    if scene.step >= CLUSTERED:
        verdict = verdict_headline("scale", trial.verdict, is_secret(scene.settings, subject.function, "scale"))
        after = replace(stage.after_side(objects, layout, trial.after.labels, before.colors), verdict=verdict)
    elif scene.step == _MULTIPLIED:
        after = stage.Side(f"Every distance × {factor}", layout, before.colors)
    sides = [replace(s, over=overlays.ruler(subject.function, s.layout)) for s in (before, after)]
    plots = stage.before_and_after(scene.data, objects, sides, stage.views(scene.data, scene.settings))
    figure = stage.stage(scene.settings, stage.heading(subject.function), plots)
    return stage.with_matrices(figure, stage.matrices(objects, *sides)) if scene.settings.show_matrices else figure


def factor_chart(subjects: Sequence[Subject], factor: float) -> Plot:
    """How many clusters each function finds at each factor. A flat line is scale-invariance."""
    marks: list[Mark] = []
    legend, most = [], 1
    inks: tuple[Ink, ...] = "accent", "good"
    for subject, ink in zip(subjects, inks, strict=False):
        counts = subject.function.clusters_when_scaled(subject.before, 2**_POWERS)
        marks.append(Path(np.column_stack([np.repeat(_POWERS, 2)[1:], np.repeat(counts, 2)[:-1]]), ink))
        legend.append(LegendEntry(stopping(subject.function), ink, "line"))
        most = max(most, counts.max())
    marks.append(Rule("x", float(np.clip(np.log2(factor), _POWERS[0], _POWERS[-1])), ink="text", key=("factor",)))
    ticks = [(float(power), f"×{number(2.0**power)}") for power in range(round(_POWERS[0]), round(_POWERS[-1]) + 1)]
    bounds = Bounds(_POWERS[0] - 0.25, 0, _POWERS[-1] + 0.25, 1.12 * most + 1)
    title = "Clusters at each factor"
    return Plot(marks, bounds, Axis(ticks=ticks), Axis(whole=True), title, legend, key=("factor",), takes_drags=True)


def factor_edit(gesture: Gesture, place: int) -> Edit | None:
    if gesture.key != ("factor",):
        return None
    factor = 2 ** np.clip(gesture.at[0], _POWERS[0], _POWERS[-1])
    return Edit("Change Factor", {"factor": rounded(factor)}, place=place)


def _verdict(scene: ScaleScene) -> str:
    subject, trial, factor = scene.record.subject, scene.record.trial, number(scene.settings.factor)
    function = subject.function
    if trial.verdict == "violated":
        change = stage.what_changed(subject.objects, subject.before.labels, trial.after.labels)
        return f"Violated · Every distance × {factor}, and {change}, while r stayed at {number(function.value)}."
    held = f"Every distance × {factor}, and no point changed cluster."
    if is_secret(scene.settings, function, "scale"):
        return f"Held this time · {held} Would it at every factor?"
    if trial.verdict == "proved":
        return f"Proved · {held} No factor could move one."
    return f"Not found · {held} That proves nothing: another factor might."


def _caption(scene: ScaleScene) -> str:
    subject, trial, factor = scene.record.subject, scene.record.trial, scene.settings.factor
    function, largest = subject.function, subject.objects.largest
    if scene.step == _JUDGED:
        return _verdict(scene)
    if scene.step == CLUSTERED:
        found = counted(cluster_count(trial.after.labels), "cluster")
        return f"Cluster again · On the new distances, the same function finds {found}. Points that changed are ringed."
    if scene.step == _MULTIPLIED:
        ruler = {"k": "", "distance": " The ruler r stays the same.", "fraction": " The ruler scales with it."}
        change = f"from {number(largest)} to {number(factor * largest)}"
        return f"Multiply · The largest distance went {change}.{ruler[function.rule]}"
    found = counted(cluster_count(subject.before.labels), "cluster")
    return f"{rule_meaning(function)} That gives {found}. Will a change of units change them?"


class Scale(Activity[Settings, Scaled]):
    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Scaled]]:
        subject = subject_of(data, settings, seed)
        layout = scaled_layout(subject.objects, settings.factor)
        yield Trace(Scaled(subject, layout, try_scale(subject.function, subject.before, settings.factor)), _JUDGED + 1)

    def frame(self, scene: ScaleScene) -> Frame:
        subject, verdict = scene.record.subject, scene.record.trial.verdict
        secret = is_secret(scene.settings, subject.function, "scale")
        words = ruling("scale", subject.function, verdict, secret) if scene.step >= CLUSTERED else statement("scale")
        page = stage.side_page(scene.data, subject, words)
        chart = Split("column", [page, factor_chart([subject], scene.settings.factor)], [0, 1])
        search = Button("Find a counterexample", ("search",), "Look for a factor that changes the clusters")
        buttons = (search,) if subject.function.rule == "distance" and not secret else ()
        return Frame(_stage(scene), _caption(scene), _NEXT_STEPS[scene.step], chart, buttons=buttons)

    def method(self, scene: ScaleScene) -> Method:
        subject = scene.record.subject
        return axiom_test("scale", subject.function, len(subject.objects), (scene.step,))

    def react(self, scene: ScaleScene, gesture: Gesture) -> Edit | None:
        subject = scene.record.subject
        if gesture.key == ("search",) and (found := breaking_factor(subject.function, subject.before)):
            return Edit("Find a Counterexample", {"factor": found}, place=0, play=True)
        return factor_edit(gesture, _JUDGED)

    def labels(self, scene: ScaleScene) -> Ints:
        subject = scene.record.subject
        return (scene.record.trial.after if scene.step >= CLUSTERED else subject.before).labels[subject.objects.of_row]

    def report(self, scene: ScaleScene) -> dict[str, Any]:
        trial = scene.record.trial
        return scene.record.subject.report(trial.verdict, trial.after, witness=trial.verdict == "violated")

    def facts(self, scene: ScaleScene) -> dict[str, Any]:
        return scene.record.subject.facts(scene.record.trial.after)

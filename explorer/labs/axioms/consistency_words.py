"""What the consistency experiment says at each step."""

from explorer.core.axioms.trials import Audit, Trial
from explorer.labs.axioms.changes import SAMPLE_SHRINK, Change, Experiment, chosen_cluster
from explorer.labs.axioms.claims import is_secret, rule_meaning, spelled
from explorer.labs.axioms.settings import Settings
from explorer.labs.axioms.stage import what_changed
from explorer.labs.base.scene import Scene
from explorer.model.prose import Cell, Row, Sheet
from explorer.model.words import counted, listed, number, told_apart

NEXT_STEPS = "Change distances", "Check every pair", "Cluster again", "Give the verdict", "Done"
CHANGED, CHECKED, CLUSTERED, JUDGED = 1, 2, 3, 4

ConsistencyScene = Scene[Settings, Experiment]


def _pair(scene: ConsistencyScene, change: Change, first: int, second: int) -> str:
    subject = scene.record.subject
    old, new = subject.before.distances[first, second], change.final.distances[first, second]
    was, now = told_apart(old, new) if number(old, 3) == number(new, 3) else (number(old, 3), number(new, 3))
    names = subject.objects.names
    return f"{names[first]} to {names[second]} {'shrank' if new < old else 'grew'} from {was} to {now}"


def _slid(scene: ConsistencyScene, change: Change) -> str:
    settings = scene.settings
    shrink, stretch = SAMPLE_SHRINK if scene.record.search else settings.shrink or 1, settings.stretch or 1
    only = chosen_cluster(settings, scene.record.subject.before.labels)
    within = f"Distances within {'clusters' if only is None else f'cluster {only + 1}'} × {number(shrink)}"
    if change.spread is None:
        return f"{within}, between × {number(stretch)}"
    return within if change.spread == 1 else f"{within}, centers {number(change.spread, 3)} times as far apart"


def _what_was_done(scene: ConsistencyScene, change: Change, audit: Audit) -> str:
    if scene.settings.against:
        return f"The second matrix changes {counted(audit.changed, 'distance')}"
    if len(change.pairs) == 1 or (len(change.pairs) and not scene.record.search):
        return f"The distance from {_pair(scene, change, *change.pairs[-1])}"
    if len(change.pairs):
        return f"The search changed {counted(len(change.pairs), 'distance')}"
    if len(change.dragged):
        names = [scene.record.subject.objects.names[index] for index in change.dragged]
        return f"{'Point' if len(names) == 1 else 'Points'} {listed(names, 4)} moved"
    return _slid(scene, change)


def _offense(scene: ConsistencyScene, change: Change, audit: Audit) -> str:
    first, second = audit.offenders[0]
    labels, count = scene.record.subject.before.labels, len(audit.offenders)
    where = "within a cluster" if labels[first] == labels[second] else "between clusters"
    breaking = f"{counted(count, 'red pair')} {'breaks' if count == 1 else 'break'} the rule"
    return f"{breaking}: {_pair(scene, change, first, second)}, {where}."


def _is_boxed_in(scene: ConsistencyScene, change: Change) -> bool:
    untouched = change.slid is scene.record.subject.objects.layout and len(change.dragged) == 1
    return untouched and not len(change.pairs) and not scene.record.freedom[change.dragged[0]]


def _verdict(scene: ConsistencyScene, change: Change, trial: Trial, audit: Audit) -> str:
    subject, search = scene.record.subject, scene.record.search
    if not audit.legal:
        advice = " This point has no room to move until its cluster shrinks." if _is_boxed_in(scene, change) else ""
        return f"Not a legal change, so no verdict · {_offense(scene, change, audit)}{advice}"
    done = _what_was_done(scene, change, audit)
    if trial.verdict == "violated":
        outcome = what_changed(subject.objects, subject.before.labels, trial.after.labels)
        return f"Violated · {done}. The change is legal, and yet {outcome}."
    if trial.fluke:
        return "Not found · The restarts found clusters that were better before the change too, so it is not the cause."
    if not audit.changed:
        return "No distance has changed yet."
    held = (
        f"None of the {counted(search.tried, 'legal change')} tried moved a point"
        if search
        else f"{done}: no point changed cluster"
    )
    if is_secret(scene.settings, subject.function, "consistency"):
        return f"Held this time · {held}."
    if trial.verdict == "proved":
        return f"Proved · {held}, and no legal change could."
    return f"Not found · {held}. That proves nothing."


def caption(scene: ConsistencyScene) -> str:
    subject, change, trial = scene.record.subject, scene.record.change, scene.record.trial
    names = subject.objects.names
    if not (scene.step and change and trial and trial.audit):
        return (
            f"{rule_meaning(subject.function)} That gives {spelled(names, subject.before.labels)}. "
            "Can tighter or more distant clusters change that?"
        )
    audit = trial.audit
    if scene.step == CHANGED:
        sliders = not (len(change.pairs) or len(change.dragged) or scene.settings.against)
        forced = sliders and change.spread is not None and change.spread > (scene.settings.stretch or 1)
        note = " Shrinking alone would bring points of different clusters closer." if forced else ""
        opening = (
            "The search found nothing, so here is one legal change" if scene.record.search and sliders else "Change"
        )
        return f"{opening} · {_what_was_done(scene, change, audit)}.{note}"
    if scene.step == CHECKED:
        if not audit.legal:
            return f"Check every pair · {_offense(scene, change, audit)}"
        pairs = counted(int(audit.tally.sum()), "pair")
        return (
            f"Check every pair · Of {pairs}, none grew within a cluster and none shrank between. The change is legal."
        )
    if scene.step == CLUSTERED:
        return f"Cluster again · On the new distances, the same function finds {spelled(names, trial.after.labels)}."
    return _verdict(scene, change, trial, audit)


def tally_sheet(audit: Audit) -> Sheet:
    """The two counts that must be zero are tinted."""

    def row(title: str, counts: list[int], forbidden: int) -> Row:
        cells = [Cell(f"{count:,}") for count in counts]
        faults = counts[forbidden]
        cells[forbidden] = Cell(f"{faults:,}", "bad" if faults else "good", bold=True, tint="bad" if faults else "good")
        return [title, *cells]

    within, across = audit.tally.tolist()
    return Sheet([["Pairs", "shrank", "same", "grew"], row("within", within, 2), row("between", across, 0)])

"""Each verdict of relevance in words, for a population and for a sample."""

from explorer.core.selection.problem import Subset
from explorer.core.selection.relevance import Grade, RelevanceVerdict
from explorer.core.selection.sample_relevance import SampleVerdict
from explorer.core.selection.searches import without
from explorer.core.selection.significance import Evidence
from explorer.labs.features.activity import relevance_measure, spelled
from explorer.labs.features.findings import Finding, may_be_luck
from explorer.labs.features.task import Task
from explorer.model.marks import Ink
from explorer.model.words import counted, number, percent, shortened

INKS: dict[Grade, Ink] = {"strong": "good", "weak": "warn", "irrelevant": "muted", "undecided": "accent"}
NAMES: dict[Grade, str] = {
    "strong": "strongly relevant",
    "weak": "weakly relevant",
    "irrelevant": "irrelevant",
    "undecided": "undecided",
}

_SMALLEST_P = 1e-4


def gist(task: Task, finding: Finding) -> str:
    match finding.verdict.grade:
        case "strong":
            return "No other feature can replace it."
        case "weak":
            return f"Redundant: {spelled(task, finding.twins[:1]) if finding.twins else 'the others'} can replace it."
        case "irrelevant":
            return "It helps no subset predict the class."
    return "The rows are too few to tell."


def usefulness(task: Task, feature: int, finding: Finding) -> str:
    use = "Useful" if finding.is_useful else "Not useful"
    if may_be_luck(task, finding):
        use = "Not clearly useful"
    others = without(finding.core, feature)
    company = f"beside {spelled(task, others, 12)}" if others else "alone"
    return f"{use} to this learner {company}: accuracy {percent(finding.before)} → {percent(finding.after)}."


def opening(task: Task) -> str:
    if task.is_population:
        return (
            f"Start · A feature is strongly relevant if {relevance_measure(task)} falls without it, "
            "and weakly relevant if it helps only when some others are missing."
        )
    return (
        "Start · A feature is strongly relevant if it tells something about the class that the others do not, "
        "weakly relevant if they can replace it, and irrelevant if it tells nothing."
    )


def caption(task: Task, feature: int, finding: Finding) -> str:
    name, verdict = shortened(task.names((feature,))[0]), finding.verdict
    verb = "is" if task.is_exact or verdict.grade == "undecided" else "seems"
    heading = f"{name} {verb} {NAMES[verdict.grade]}"
    reason = (
        _in_population(task, verdict)
        if isinstance(verdict, RelevanceVerdict)
        else _in_sample(task, feature, verdict, finding.twins)
    )
    if verdict.grade == "irrelevant" and finding.is_useful:
        reason += f" Yet it lifts this learner from {percent(finding.before)} to {percent(finding.after)}."
    return f"{heading} · {reason}"


def _company(task: Task, verdict: RelevanceVerdict | SampleVerdict) -> str:
    return f"beside {spelled(task, verdict.beside, 36)}" if verdict.beside else "alone"


def _in_population(task: Task, verdict: RelevanceVerdict) -> str:
    before, after, measure = percent(verdict.before), percent(verdict.after), relevance_measure(task)
    if verdict.grade == "strong":
        return f"Without it, {measure} falls from {after} to {before}, whatever the others do."
    if verdict.grade == "weak":
        return (
            f"The others can do without it, but {_company(task, verdict)} it raises {measure} from {before} to {after}."
        )
    return f"Added to any subset, it leaves {measure} as it was."


def _in_sample(task: Task, feature: int, verdict: SampleVerdict, twins: Subset) -> str:
    rows, rivals = counted(len(task.problem), "row"), spelled(task, twins[:1] or verdict.rivals, 36)
    company = _company(task, verdict)
    tells = f"{company[0].upper()}{company[1:]} it gives {bits(verdict.evidence)} bits of information"
    match verdict.reason:
        case "needed":
            return f"{tells} about the class, which beats chance, and the others cannot replace it."
        case "replaced":
            return f"{tells} about the class, but {rivals} can replace it."
        case "strong or weak":
            return f"{tells}, so it is relevant. But {rows} are too few to tell whether the others can replace it."
        case "only odds":
            return "It changes the odds of the classes, but never the best prediction."
        case "faint sign":
            return (
                f"{tells}, but among many columns noise does as well now and then. It takes more than {rows} to tell."
            )
        case "few rows":
            return f"It does not beat chance, but in {rows} a relevant feature could be missed too."
    if not task.source.ranges[feature] > 0:
        return "It never varies, so it tells nothing about the class."
    return "Alone, or beside a few others, it tells no more about the class than chance would."


def bits(evidence: Evidence) -> str:
    return number(round(max(0.0, evidence.bits), 4), 2)


def p_value(evidence: Evidence) -> str:
    return f"< {number(_SMALLEST_P)}" if evidence.p < _SMALLEST_P else number(evidence.p, 2)

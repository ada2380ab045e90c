"""Problems on strong and weak relevance, in a truth table."""

from itertools import product

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.selection.bayes import BestPossible
from explorer.core.selection.problem import Feature
from explorer.core.selection.problem import Problem as Selection
from explorer.core.selection.relevance import RelevanceVerdict, verdicts
from explorer.labs.shared.worked.gain import Variable, rows_sheet
from explorer.model.prose import Cell, Row, Sheet, Text
from explorer.model.words import listed
from explorer.teaching.practice.points import letters
from explorer.teaching.practice.problem import Choice, Number, Problem, Question, Slip, Statement, Task, task_of

_GRADES = ("strong", "weak", "irrelevant")
_STRONG, _WEAK, _IRRELEVANT = range(3)
# For each size: the independent features, and how many of all the features have each grade.
_SHAPES = ((3, (1, 2, 1)), (3, (1, 3, 1)), (4, (2, 3, 1)))
_RULES = (
    "The table is the whole population, and Y is the class. The best classifier on some features groups the rows that "
    "agree on them, and guesses each group's commonest class. A feature is strongly relevant if leaving it out of all "
    "the features lowers that classifier's accuracy. It is weakly relevant if it is not strong, but adding it to some "
    "set of features raises the accuracy. Otherwise it is irrelevant."
)


def _right(best: BestPossible, subset: tuple[int, ...]) -> int:
    return round(best(subset) * len(best.problem))


def _accuracy_question(names: tuple[str, ...]) -> Question:
    return Question(
        "Leave one out",
        "How many rows does the best classifier get right on all the features but one?",
        (Number("rows right", 0),),
        (
            "Cover that column. Look for rows that now agree on every feature but differ in Y.",
            "In each group of rows that agree, count those of the commonest class. Add up over the groups.",
        ),
        tuple(f"without {name}" for name in names),
    )


def _accuracy_task(best: BestPossible) -> Task:
    selection, everything = best.problem, range(best.problem.width)
    names = letters(selection.width)
    rests = [tuple(other for other in everything if other != feature) for feature in everything]
    right = [_right(best, rest) for rest in rests]
    rows: list[Row] = [["without", "groups with both classes, by row", "rows right"]]
    for name, rest, count in zip(names, rests, right, strict=True):
        groups = best.groups(rest)
        members = (np.flatnonzero(groups == group) for group in np.unique(groups))
        mixed = sorted((own + 1).tolist() for own in members if np.ptp(selection.classes[own]))
        text = " ".join(f"{{{', '.join(map(str, own))}}}" for own in mixed) or "none"
        rows.append([Cell(name, bold=True), text, Cell(f"{count} of {len(selection)}", bold=True)])
    slips = [
        Slip("You used that feature alone. Use all the others.", [_right(best, (each,)) for each in everything]),
        Slip("You counted the rows that it gets wrong.", [len(selection) - count for count in right]),
    ]
    rule = Text("In a group with both classes, the rows of the rarer class are guessed wrong.")
    return task_of(_accuracy_question(names), right, [rule, Sheet(rows, "llr")], slips)


def _grades_question(names: tuple[str, ...]) -> Question:
    hints = (
        "A feature is strong if the accuracy falls without it.",
        "For each of the others, look for a smaller set of features that it would help. Is it a copy of another?",
    )
    ask = "Is each feature strongly relevant, weakly relevant or irrelevant?"
    return Question("Relevance", ask, (Choice("relevance", _GRADES),), hints, names)


def _grades_task(best: BestPossible, found: list[RelevanceVerdict]) -> Task:
    names, count = letters(len(found)), len(best.problem)
    grades = [_GRADES.index(verdict.grade) for verdict in found]
    rows: list[Row] = [["feature", "rows right", "relevance"]]
    for name, verdict in zip(names, found, strict=True):
        company = listed([names[feature] for feature in verdict.beside]) or "no features"
        reason = f"{round(verdict.before * count)} on {company}, and {round(verdict.after * count)} with {name}"
        if verdict.grade == "irrelevant":
            reason = f"the same with and without {name}, on every set"
        rows.append([Cell(name, bold=True), reason, Cell(verdict.grade, bold=True)])
    none_weak = [_IRRELEVANT if grade == _WEAK else grade for grade in grades]
    weak_as_strong = [_STRONG if grade == _WEAK else grade for grade in grades]
    alone = [_IRRELEVANT if best((feature,)) <= best(()) else grade for feature, grade in enumerate(grades)]
    slips = [
        Slip("A feature that the others can stand in for may still help a smaller set.", none_weak),
        Slip("A feature is not strong if the others can stand in for it.", weak_as_strong),
        Slip("You judged each feature alone. One may matter only together with others.", alone),
    ]
    return task_of(_grades_question(names), grades, [Sheet(rows, "llr")], slips)


def _candidate(rng: np.random.Generator, bits: int, width: int) -> Selection:
    """The class follows from all the independent features but the last. The rest are a copy and a combination."""
    table = rng.permutation(np.array(list(product((0, 1), repeat=bits))))
    classes = rng.integers(2, size=2 ** (bits - 1))[table[:, :-1] @ 2 ** np.arange(bits - 1)]
    first, second = (table[:, :2] ^ rng.integers(2, size=2)).T
    columns: list[Ints] = [*table.T, first, first & second][:width]
    pairs = zip(letters(width), rng.permutation(width), strict=True)
    features = tuple(Feature(name, columns[index].astype(float)) for name, index in pairs)
    return Selection(features, np.arange(len(table)), classes, 2)


def _suits(selection: Selection, grades: tuple[int, ...]) -> bool:
    """No feature is the class in disguise."""
    best = BestPossible(selection)
    if any(best((feature,)) == 1 for feature in range(selection.width)):
        return False
    found: list[str] = [verdict.grade for verdict in verdicts(selection)]
    return tuple(map(found.count, _GRADES)) == grades


def relevance_problem(rng: np.random.Generator, size: int) -> Problem:
    bits, grades = _SHAPES[size]
    while not _suits(selection := _candidate(rng, bits, sum(grades)), grades):
        pass
    variables = [Variable(feature.name, feature.values.astype(np.intp), "01") for feature in selection.features]
    table, best = rows_sheet([*variables, Variable("Y", selection.classes, "01")]), BestPossible(selection)
    tasks = [_accuracy_task(best), _grades_task(best, list(verdicts(selection)))]
    return Problem(Statement("Relevance", [Text(_RULES), table]), tasks)

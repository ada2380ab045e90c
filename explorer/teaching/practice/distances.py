"""Problems on measures of distance."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.distances import METRIC_TITLES, between
from explorer.labs.shared.worked.notation import added, marked, name_cell, operand, points_sheet
from explorer.model.dataset import Dataset
from explorer.model.prose import Cell, Row, Sheet, Text
from explorer.model.words import number
from explorer.teaching.practice.points import lettered, letters
from explorer.teaching.practice.problem import (
    Choice,
    Number,
    Problem,
    Question,
    Slip,
    Statement,
    Task,
    row_by_row,
    task_of,
)
from explorer.teaching.sketch import Sketch

_FIRST, *_OTHERS = letters(4)
_HINTS = {
    "manhattan": "Add the absolute differences of the coordinates.",
    "euclidean": "Square the differences of the coordinates, add them, and take the root.",
    "chebyshev": "Take the greatest absolute difference of the coordinates.",
    "cosine": "Divide the dot product by the product of the two lengths, and subtract that from 1.",
}
# The nearest point leads the next by at least this.
_LEAD = 0.05


def _from_first(points: Floats, metric: str) -> Floats:
    distances: Floats = between(points[:1], points[1:], metric)[0]
    return distances


def _expression(metric: str, first: Floats, second: Floats) -> str:
    differences = [f"{number(a)} − {operand(number(b))}" for a, b in zip(first, second, strict=True)]
    match metric:
        case "manhattan":
            return added(f"|{text}|" for text in differences)
        case "euclidean":
            return f"√({added(f'({text})²' for text in differences)}) = √{number(np.sum((first - second) ** 2))}"
        case "chebyshev":
            return f"max({', '.join(f'|{text}|' for text in differences)})"
    products = " + ".join(f"{operand(number(a))} × {operand(number(b))}" for a, b in zip(first, second, strict=True))
    return f"1 − ({products}) ÷ (√{number(np.sum(first**2))} × √{number(np.sum(second**2))})"


def _slips(points: Floats, metric: str) -> dict[str, Floats]:
    if metric == "cosine":
        return {"That is the cosine similarity. The distance is 1 minus that.": 1 - _from_first(points, metric)}
    slips = {
        f"That is the {METRIC_TITLES[other]} distance. {_HINTS[metric]}": _from_first(points, other)
        for other in ("manhattan", "euclidean", "chebyshev")
        if other != metric
    }
    if metric == "euclidean":
        return {"That is the squared distance. Take its root.": _from_first(points, "sqeuclidean")} | slips
    differences = points[0] - points[1:]
    signed = np.abs(differences.sum(axis=1)) if metric == "manhattan" else differences.max(axis=1)
    return slips | {"Take each difference without its sign.": signed}


def _distance_question(metric: str) -> Question:
    title = METRIC_TITLES[metric]
    ask = f"Find the {title.lower() if metric == 'cosine' else title} distance from {_FIRST} to each other point."
    field = Number("distance", 0.01 if metric in ("euclidean", "cosine") else 0)
    return Question(f"{title} distance", ask, (field,), (_HINTS[metric],), tuple(_OTHERS))


def _distance_task(data: Dataset, metric: str) -> Task:
    points, distances = data.points, _from_first(data.points, metric)
    rows: list[Row] = [["to", f"from {_FIRST}", "distance"]]
    for row, distance in enumerate(distances, 1):
        expression = Cell(_expression(metric, points[0], points[row]), rows=[0, row])
        rows.append([name_cell(data, row), expression, Cell(number(distance), bold=True, rows=[0, row])])
    slips = [Slip(advice, row_by_row(values)) for advice, values in _slips(points, metric).items()]
    return task_of(_distance_question(metric), row_by_row(distances), [Text(_HINTS[metric]), Sheet(rows, "llr")], slips)


_NEAREST_QUESTION = Question(
    "The nearest point",
    f"Which point is nearest to {_FIRST} by each measure?",
    (Choice("nearest", tuple(_OTHERS)),),
    ("Compare the distances that you found. The measures need not agree.",),
    tuple(METRIC_TITLES[metric] for metric in _HINTS),
)


def _nearest_task(table: Floats) -> Task:
    rows: list[Row] = [["measure", *_OTHERS]]
    for title, distances in zip(_NEAREST_QUESTION.rows, table, strict=True):
        rows.append([title, *(marked(number(d)) if d == distances.min() else number(d) for d in distances)])
    nearest = row_by_row(table.argmin(axis=1))
    slip = Slip("By cosine distance too, the least is the nearest.", [*nearest[:-1], int(table[-1].argmax())])
    return task_of(_NEAREST_QUESTION, nearest, [Sheet(rows)], [slip])


def _table(points: Floats) -> Floats:
    return np.array([_from_first(points, metric) for metric in _HINTS])


def _suits(points: Floats) -> bool:
    """No coordinate or difference is 0, no point ties for the nearest, and the norms disagree on which that is."""
    if not (points.all() and (points[1:] - points[0]).all()):
        return False
    table = _table(points)
    ordered = np.sort(table)
    is_clear = (ordered[:, 1] - ordered[:, 0]).min() >= _LEAD and table.min() >= _LEAD
    return bool(is_clear and len(set(table[:-1].argmin(axis=1).tolist())) == 2)


def distances_problem(rng: np.random.Generator, size: int) -> Problem:
    while not _suits(points := rng.integers(-4, 9, (4, 2 + size)).astype(float)):
        pass
    data = lettered(points)
    text = Text(f"Measure from {_FIRST} to the other points. The cosine distance is 1 minus the cosine similarity.")
    statement = Statement("Distances", [text, points_sheet(data)], data, Sketch(data).if_true_to_scale())
    return Problem(statement, [*(_distance_task(data, metric) for metric in _HINTS), _nearest_task(_table(points))])

"""Problems on k-means."""

from collections.abc import Sequence

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.kmeans.plain import assign_plainly, move_plainly
from explorer.labs.shared.worked.kmeans import Assignment, Update, centroids_sheet, sse_formula
from explorer.labs.shared.worked.notation import point_rows, points_sheet
from explorer.model.prose import Block, Cell, Row, Sheet, Text
from explorer.model.words import listed
from explorer.teaching.practice.points import (
    column_units,
    grid_points,
    length_unit,
    lettered,
    names_in,
    product_unit,
)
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

# For each size: the points, the centroids, and how many points change cluster in the second iteration.
_SHAPES = ((6, 2, 1), (8, 3, 1), (10, 3, 2))


def _assignment_question(title: str, names: tuple[str, ...], ids: Sequence[int], unit: float) -> Question:
    return Question(
        title,
        "Assign each point to its nearest centroid, and give its squared distance to that centroid.",
        (Choice("centroid", tuple(str(cluster + 1) for cluster in ids)), Number("squared distance", unit)),
        (
            "Use the centroids as they stand now, after any update.",
            "Subtract a centroid's coordinates from the point's, square each difference, and add. Take no root.",
        ),
        names,
        by_point=True,
    )


def assignment_task(step: Assignment) -> Task:
    data, points, unit = step.data, step.data.points, length_unit(step.data)
    question = _assignment_question(step.title, names_in(data), step.ids.tolist(), product_unit(unit, unit))

    def slip(advice: str, distances: Floats) -> Slip:
        return Slip(advice, row_by_row(distances.argmin(axis=1), distances.min(axis=1)))

    manhattan = np.abs(points[:, None] - step.centers).sum(axis=2)
    slips = [
        slip("That is the plain distance. k-means adds up squared distances, so take no root.", np.sqrt(step.squared)),
        slip("That is the Manhattan distance. Square each difference before you add.", manhattan),
        slip("You added the differences and then squared. Square each one first.", manhattan**2),
    ]
    highest = len(step.centers) - 1 - step.squared[:, ::-1].argmin(axis=1)
    if (highest != step.labels).any():
        slips.append(Slip("In a tie, the lowest-numbered centroid gets the point.", row_by_row(highest, step.least)))
    for center, squared in enumerate(step.squared.T):
        values = row_by_row(np.where(squared > step.least, center, step.labels), squared)
        slips.append(Slip("That is the squared distance to that centroid, but another is nearer.", values))
    if step.earlier is not None:
        stale = ((points[:, None] - step.earlier) ** 2).sum(axis=2)
        slips.insert(0, slip("You measured to the old centroids. They have moved since.", stale))
    sketch = Sketch(data, step.centers, step.ids.tolist(), labels=step.ids[step.labels])
    return task_of(question, row_by_row(step.labels, step.least), step.working(), slips, sketch.if_true_to_scale())


_SSE_QUESTION = Question(
    "SSE",
    "What is the sum of squared errors (SSE) after this assignment step, before the centroids move?",
    (Number("SSE"),),
    ("Add up each point's squared distance to its own centroid.",),
)


def _sse_task(step: Assignment, update: Update) -> Task:
    slips = [
        Slip("You added plain distances. The SSE adds squared distances.", [np.sqrt(step.least).sum()]),
        Slip("That is the mean. The SSE is the sum.", [step.least.mean()]),
        Slip("Count only each point's own centroid.", [step.squared.sum()]),
        Slip("You moved the centroids first. Measure to them where they stand.", [update.squared.sum()]),
    ]
    return task_of(_SSE_QUESTION, [float(step.least.sum())], [sse_formula(step.least)], slips)


def _update_question(title: str, ids: Sequence[int], columns: Sequence[str], units: Sequence[float]) -> Question:
    return Question(
        title,
        "Where does each centroid move?",
        tuple(map(Number, columns, units)),
        (
            "A centroid moves to the mean of the points that are assigned to it. One with no points stays.",
            "Add one coordinate of the cluster's points, and divide by their number. Then do the next coordinate.",
        ),
        tuple(f"centroid {cluster + 1}" for cluster in ids),
    )


def update_task(step: Update) -> Task:
    data, old = step.data, step.centers
    question = _update_question(step.title, step.ids.tolist(), data.coordinates, column_units(data))
    sizes = np.bincount(step.labels, minlength=len(old))[:, None]
    sums = step.means * sizes
    slips = {
        "Those are the old centroids. Each moves to the mean of its points.": old,
        "You counted the old centroid as one more point. Average the points only.": (sums + old) / (sizes + 1),
        "Those are the sums. Divide each by the number of points in its cluster.": sums,
        "You divided by the number of all the points. Divide by the size of the cluster.": sums / len(data),
    }
    return task_of(
        question,
        row_by_row(*step.means.T),
        step.working(),
        [Slip(advice, row_by_row(*centers.T)) for advice, centers in slips.items()],
        # In their old colors, the points would suggest the next assignment.
        Sketch(data, step.means, step.ids.tolist()).if_true_to_scale(),
    )


def assignment_turn(step: Assignment) -> Problem:
    data = step.data
    rule = Text("A point that is equally near to several centroids goes to the lowest-numbered.")
    blocks: list[Block] = [centroids_sheet(data, step.centers, step.ids), points_sheet(data), rule]
    sketch = Sketch(data, step.centers, step.ids.tolist()).if_true_to_scale()
    return Problem(Statement("k-means", blocks, data, sketch), [assignment_task(step)])


def update_turn(step: Update) -> Problem:
    """It gives no old centroid of a cluster with points, since one that does not move would be the answer."""
    data, clusters = step.data, step.ids[step.labels]
    column: Row = ["cluster", *(Cell(str(cluster + 1), cluster, bold=True) for cluster in clusters.tolist())]
    table = Sheet([[*row, cell] for row, cell in zip(point_rows(data), column, strict=True)])
    blocks: list[Block] = [table]
    if (is_empty := ~np.isin(step.ids, clusters)).any():
        blocks.append(centroids_sheet(data, step.centers[is_empty], step.ids[is_empty]))
    sketch = Sketch(data, labels=clusters).if_true_to_scale()
    return Problem(Statement("k-means", blocks, data, sketch), [update_task(step)])


def _has_tie(points: Floats, centers: Floats) -> bool:
    squared = np.sort(((points[:, None] - centers) ** 2).sum(axis=2))
    return bool((squared[:, 1] - squared[:, 0] < 0.2).any())


def _suits(points: Floats, k: int, changes: int) -> bool:
    """No ties, clusters of two or more, first means at whole or half numbers, and convergence after two iterations."""
    centers = points[:k]
    labels: list[Ints] = []
    for iteration in range(3):
        labels.append(assign_plainly(points, centers))
        if np.bincount(labels[-1], minlength=k).min() < 2 or _has_tie(points, centers):
            return False
        centers = move_plainly(points, centers, labels[-1])
        # A centroid that lands on a point would be printed on the sheet.
        if (iteration == 0 and (centers * 2 % 1).any()) or (points[:, None] == centers).all(axis=2).any():
            return False
    return bool((labels[0] != labels[1]).sum() == changes and (labels[1] == labels[2]).all())


def kmeans_problem(rng: np.random.Generator, size: int) -> Problem:
    count, k, changes = _SHAPES[size]
    points = grid_points(rng, count)
    while np.ptp(points, axis=0).min() < 5 or not _suits(points, k, changes):
        points = grid_points(rng, count)
    start, ids, order = points[:k], np.arange(k), rng.permutation(count)
    data = lettered(points[order])
    first = Assignment(data, start, ids)
    moved = Update(data, start, ids, first.labels)
    second = Assignment(data, moved.means, ids, 2, start)
    tasks = [assignment_task(first), _sse_task(first, moved), update_task(moved), assignment_task(second)]
    tasks.append(update_task(Update(data, moved.means, ids, second.labels, 2)))
    starts = listed([f"centroid {index + 1} at {data.name_of(row)}" for index, row in enumerate(order.argsort()[:k])])
    text = Text(f"Do two iterations of k-means with k = {k} and Euclidean distance. Start with {starts}.")
    return Problem(Statement("k-means", [text, points_sheet(data)], data, Sketch(data, start, range(k))), tasks)

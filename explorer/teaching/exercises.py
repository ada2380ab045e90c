"""Small seeded problems to do by hand. Each is a lesson, so it can be played or printed with its solution."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.nearest import squared_distances
from explorer.labs.registry import lab_named
from explorer.model.dataset import Dataset
from explorer.model.document import Document
from explorer.model.table import Table
from explorer.model.words import listed, number, position
from explorer.teaching.authoring import written_form
from explorer.teaching.script import Script

_POINTS = 6


def _candidates(seed: int) -> Iterator[Dataset]:
    """Distinct points with whole coordinates from 0 to 9."""
    rng = np.random.default_rng(seed)
    for _ in count():
        cells = np.sort(rng.choice(100, _POINTS, replace=False))
        if np.ptp(points := np.column_stack(np.divmod(cells, 10)).astype(float), axis=0).min() >= 5:
            yield Dataset.of(Table.of_points(points, title=f"Exercise {seed}"))


def _points(data: Dataset) -> str:
    return listed([f"{data.name_of(row)} {position(point)}" for row, point in enumerate(data.points)])


def _script(name: str, title: str, data: Dataset, steps: list[dict[str, Any]]) -> Script:
    steps[0] |= {"data": "points"}
    return Script(name, title, tuple(steps), f"The points are {_points(data)}.", data={"points": written_form(data)})


def _kmeans_rounds(data: Dataset, start: Floats) -> list[tuple[Floats, Floats]] | None:
    """Before each assignment, the centers and the (n, k) squared distances; None if they would be awkward by hand."""
    lab, rounds, centers = lab_named("kmeans"), [], start
    for iterations in range(1, 4):
        squared = np.column_stack([squared_distances(data.points, center) for center in centers])
        if (centers * 2 % 1).any() or (squared[:, 0] == squared[:, 1]).any():
            return None
        rounds.append((centers, squared))
        settings = {"k": 2, "centers": tuple(map(tuple, start)), "stop": "iterations", "max_iter": iterations}
        centers = np.asarray(lab.report(lab.scene(Document(data, "kmeans", {"kmeans": settings})))["centers"])
    labels = [squared.argmin(axis=1) for _, squared in rounds]
    return rounds if (labels[0] != labels[1]).any() and (labels[1] == labels[2]).all() else None


def kmeans_exercise(seed: int) -> Script:
    """Two iterations and a check, with no ties and centers at whole or half numbers."""
    data, rounds = next((d, rounds) for d in _candidates(seed) if (rounds := _kmeans_rounds(d, d.points[:2])))
    steps: list[dict[str, Any]] = []
    for index, (centers, squared) in enumerate(rounds):
        workings = "; ".join(
            f"{data.name_of(row)} {number(first, 6)} and {number(second, 6)}"
            for row, (first, second) in enumerate(squared)
        )
        ending = " No label changed, so k-means stops." if index == 2 else ""
        steps.append({
            "title": f"Iteration {index + 1}: assign",
            "text": f"The centers are at {position(centers[0])} and {position(centers[1])}.",
            "question": {"ask": "Find each point's squared distance to both centers. Which points join which center?"},
            "reveal": {"text": f"Squared distances: {workings}. The clusters are {{groups}}.{ending}"},
        })  # fmt: skip
        if index < 2:
            labels, moved = squared.argmin(axis=1), rounds[index + 1][0]
            means = [
                f"Center {j + 1} moves to {position(data.points[labels == j].sum(axis=0))} ÷ {(labels == j).sum()} "
                f"= {position(moved[j])}."
                for j in range(2)
            ]
            steps.append({
                "title": f"Iteration {index + 1}: move",
                "text": "The clusters are {groups}.",
                "question": {"ask": "Move each center to the mean of its points. Where do they go?"},
                "reveal": {"text": " ".join(means)},
            })  # fmt: skip
    steps[0] |= {"lab": "kmeans", "settings": {"centers": data.points[:2].tolist()}}
    steps[0]["text"] = f"The points are {_points(data)}. {steps[0]['text']}"
    return _script("exercise-kmeans", f"k-means by hand, exercise {seed}", data, steps)


def linkage_exercise(seed: int) -> Script:
    """Manhattan distances, which are whole numbers, with one closest pair at every merge."""
    lab, method = lab_named("linkage"), ("single", "complete")[seed % 2]
    settings = {"method": method, "metric": "manhattan", "k": 1}

    def untied(data: Dataset) -> bool:
        distances = np.abs(data.points[:, None] - data.points).sum(axis=2)
        heights = lab.report(lab.scene(Document(data, "linkage", {"linkage": settings})))["heights"]
        return all((distances == height).sum() == 2 for height in heights)

    data = next(filter(untied, _candidates(seed)))
    steps: list[dict[str, Any]] = [
        {
            "title": f"Merge {index + 1}",
            "question": {"ask": "Which two clusters merge next, and at what distance?", "pair": True},
            "reveal": {"text": f"They merge at distance {{heights.{index}}}, which leaves {{groups}}."},
        }
        for index in range(_POINTS - 1)
    ]
    pair = "closest" if method == "single" else "farthest"
    steps[0] |= {
        "lab": "linkage",
        "settings": settings | {"chart": "table"},
        "text": f"The points are {_points(data)}. Use Manhattan distance, |Δx| + |Δy|, and {method} linkage: "
        f"two clusters are as far apart as their {pair} pair.",
    }
    return _script("exercise-linkage", f"{method.title()} linkage by hand, exercise {seed}", data, steps)


EXERCISES: dict[str, Callable[[int], Script]] = {
    "exercise-kmeans": kmeans_exercise,
    "exercise-linkage": linkage_exercise,
}

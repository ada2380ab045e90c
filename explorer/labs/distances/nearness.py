"""What "near" means under each measure: balls, nearest-center regions and nearest neighbors."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints, blocks
from explorer.core.distances import ALL_METRIC_TITLES, ANGULAR, METRIC_TITLES
from explorer.core.progress import checkpoint
from explorer.labs.distances.measures import origin_marks
from explorer.labs.distances.probes import Group, distances_from, pair_of, placed, share_of, undefined_at
from explorer.labs.distances.stage import field, stage_plot
from explorer.labs.distances.state import INKS, DistancesScene, beside
from explorer.labs.shared.centers.pictures import coordinates
from explorer.labs.shared.plots import data_bounds, data_points
from explorer.model.dataset import Dataset
from explorer.model.frame import Axis, Frame, Gallery, LegendEntry, Page, Plot, Split, Tile
from explorer.model.geometry import Bounds, ellipse
from explorer.model.marks import Mark, Markers, Path
from explorer.model.prose import Cell, Row, Sheet, Text
from explorer.model.words import number, percent

T = TypeVar("T")

_SHAPES = {"euclidean": "circle", "manhattan": "diamond", "chebyshev": "square", "cosine": "wedge"}
_NORMS = {"chebyshev": np.inf, "euclidean": 2, "manhattan": 1}
# A multiple of 8 corners, so that those of the diamond and the square are among them.
_DIRECTIONS = ellipse(np.zeros(2), np.eye(2), 360)
_ROUNDING = 1e-12
# Counting in more values than this would hold up a drag.
_COUNTED_AT_ONCE = 200_000
_VALUES_AT_ONCE = 16_384
SLICE = "The picture is a 2-D slice."


def _ranking(metric: str) -> str:
    """Squaring keeps the order of distances, and so every ball, region and neighbor."""
    return "euclidean" if metric == "sqeuclidean" else metric


def unit_ball(basis: Floats, norm: str) -> Floats:
    """The outline of all points within 1 of the origin, in the plane that the (d, 2) `basis` spans."""
    parts = blocks(len(_DIRECTIONS), 1 + _VALUES_AT_ONCE // len(basis))
    lengths = [np.linalg.norm(_DIRECTIONS[some] @ basis.T, _NORMS[norm], axis=1) for some in parts]
    outline: Floats = _DIRECTIONS / np.concatenate(lengths)[:, None]
    return outline


def _inside(pair: Group, metric: str, points: Floats) -> Bools:
    return distances_from(pair.points[0], points, metric) <= pair.under(metric) * (1 + _ROUNDING)


def _ball_marks(data: Dataset, pair: Group, chosen: str) -> list[Mark]:
    marks: list[Mark] = origin_marks(data) if chosen == "cosine" else []
    if chosen in ANGULAR or data.projection.is_line:
        marks.append(
            field(data, lambda xy: _inside(pair, chosen, xy).astype(float), pair.points[0], INKS[chosen], 0.14)
        )
    if not data.projection.is_line:
        units = data.memo("unit balls", lambda: {norm: unit_ball(data.projection.basis, norm) for norm in _NORMS})
        outlines = {norm: pair.plane[0] + pair.under(norm) * unit for norm, unit in units.items()}
        marks += [Path(outlines[norm], INKS[norm], 1.2, dashed=True) for norm in _NORMS if norm != chosen]
        marks += [Path(outlines[chosen], INKS[chosen], 2.5, 0.1, name="ball")] if chosen in outlines else []
    return marks


def _unit_balls(chosen: str) -> Plot:
    marks = [
        Path(unit_ball(np.eye(2), norm), INKS[norm], 3 if norm == chosen else 1.5, 0.14 if norm == chosen else 0)
        for norm in _NORMS
    ]
    axis = Axis(whole=True)
    return Plot(marks, Bounds(-1.2, -1.2, 1.2, 1.2), axis, axis, "Unit balls: within 1 of the center", equal=True)


def _counted(scene: DistancesScene, count: Callable[[DistancesScene], T], handles: Floats) -> T | None:
    """On large data it is None until it has been counted in the background."""
    key = count, scene.seed, scene.settings.metric, handles.tobytes()
    return scene.now_or_later(key, partial(count, scene), is_quick=scene.record.counted.size <= _COUNTED_AT_ONCE)


def ball_counts(scene: DistancesScene) -> dict[str, int]:
    pair = pair_of(scene)
    return {
        metric: int(_inside(pair, metric, scene.record.counted).sum())
        for metric in beside(_SHAPES, scene.settings.metric)
    }


def balls(scene: DistancesScene) -> Frame:
    data, pair, chosen = scene.data, pair_of(scene), _ranking(scene.settings.metric)
    counts = _counted(scene, ball_counts, pair.points)
    points = data_points(data, lambda rows: np.where(_inside(pair, chosen, data.points[rows]), INKS[chosen], -1))
    rows = [
        [
            Cell(text, INKS[metric], metric == chosen, key=("measure", metric))
            for text in (
                ALL_METRIC_TITLES[metric],
                number(pair.under(metric)),
                percent(counts[metric] / len(scene.record.counted), 2) if counts else "…",
            )
        ]
        for metric in beside(_SHAPES, scene.settings.metric)
    ]
    first, second = pair.names
    shape = {1: "stretch of the line", 2: _SHAPES.get(chosen, "half-plane")}.get(len(data.coordinates), "ball")
    holds = f" It holds {share_of(scene, counts[chosen])}." if counts else ""
    caption = (
        f"The ball around {first} (every place no farther from it than {second} is) is a {shape} under "
        f"{ALL_METRIC_TITLES[scene.settings.metric]} distance.{holds}"
        if np.isfinite(pair.under(chosen))
        else f"{undefined_at(chosen)}, so there is no ball to draw."
    )
    legend = [
        LegendEntry(ALL_METRIC_TITLES[metric], INKS[metric], "line" if metric == chosen else "dashed")
        for metric in beside(_SHAPES, chosen)
        if metric == chosen or (metric in _NORMS and not data.projection.is_line)
    ]
    sheet = Page([Sheet([[f"Ball around {first}", "radius", "points"], *rows])])
    plot = stage_plot(scene, [*_ball_marks(data, pair, chosen), points, *pair.marks()], legend, SLICE)
    return Frame(plot, f"Balls · {caption}", chart=Split("column", [_unit_balls(chosen), sheet], [1, 0]))


def nearest_center(centers: Floats, metric: str, points: Floats) -> Ints:
    """The lowest-numbered on a tie; -1 where cosine is undefined."""
    labels, least = np.full(len(points), -1), np.full(len(points), np.inf)
    for index, center in enumerate(centers):
        distances = distances_from(center, points, metric)
        # Manhattan and Chebyshev tie over whole areas, which rounding would speckle.
        nearer = distances < least * (1 - _ROUNDING)
        np.putmask(labels, nearer, index)
        np.putmask(least, nearer, distances)
    return labels


def _rival(metric: str) -> str:
    return "manhattan" if _ranking(metric) == "euclidean" else "euclidean"


def _switching(scene: DistancesScene, points: Floats) -> Bools:
    """Which points have another nearest center under the measure that the chosen one is compared with."""
    centers, metric = placed(scene, "centers"), _ranking(scene.settings.metric)
    differs: Bools = nearest_center(centers, metric, points) != nearest_center(centers, _rival(metric), points)
    return differs


def switching_count(scene: DistancesScene) -> int:
    return int(_switching(scene, scene.record.counted).sum())


def regions(scene: DistancesScene) -> Frame:
    data, centers, chosen = scene.data, placed(scene, "centers"), _ranking(scene.settings.metric)
    spots, clusters = data.projection.to_plane(centers), np.arange(len(centers))

    def areas(metric: str, opacity: float) -> Mark:
        return field(data, partial(nearest_center, centers, metric), None, "accent", opacity)

    points = data_points(
        data,
        lambda rows: nearest_center(centers, chosen, data.points[rows]),
        lambda rows: _switching(scene, data.points[rows]),
    )
    texts, keys = [str(j + 1) for j in clusters], [("centers", j) for j in clusters.tolist()]
    tips = [f"Center {j + 1} at {coordinates(data, center)}. Drag to move it." for j, center in enumerate(centers)]
    handles = Markers(spots, clusters, "center", 12, texts=texts, tips=tips, keys=keys, draggable=True)
    plot = stage_plot(scene, [areas(chosen, 0.16), points, handles], flat=SLICE)
    tiles = [
        Tile(
            [areas(metric, 0.4), Markers(spots, clusters, "cluster")],
            data_bounds(data),
            ALL_METRIC_TITLES[metric],
            ("measure", metric),
            border="accent" if metric == chosen else None,
            equal=plot.equal,
        )
        for metric in beside(_SHAPES, chosen)
    ]
    title = ALL_METRIC_TITLES[scene.settings.metric]
    caption = f"Voronoi regions · Each place has the color of its nearest center by {title} distance."
    if (moved := _counted(scene, switching_count, centers)) is not None:
        who = f"{share_of(scene, moved)} (ringed)" if moved else "no point"
        caption += f" By {METRIC_TITLES[_rival(chosen)]} distance, {who} would change center."
    return Frame(plot, caption, chart=Gallery(tiles), hint="Drag a center.")


def nearest_neighbors(points: Floats, row: int) -> dict[str, tuple[int, float]]:
    """Under each measure that is defined there, the nearest other row (the lowest on a tie) and its distance."""
    neighbors = {}
    for metric in _SHAPES:
        checkpoint()
        distances = distances_from(points[row], points, metric)
        distances[row] = np.nan
        if not np.isnan(distances).all():
            nearest = int(np.nanargmin(distances))
            neighbors[metric] = nearest, float(distances[nearest])
    return neighbors


def why_neighbors(scene: DistancesScene) -> Page:
    data, row = scene.data, scene.selection[-1]
    search = partial(nearest_neighbors, data.points, row)
    neighbors = scene.now_or_later(("neighbors", row), search, is_quick=data.points.size <= 20_000)
    rows: list[Row] = [
        [
            Cell(ALL_METRIC_TITLES[metric], INKS[metric], rows=[other]),
            Cell(data.name_of(other), rows=[other]),
            number(d),
        ]
        for metric, (other, d) in (neighbors or {}).items()
    ]
    waiting = Text("Searching…" if neighbors is None else "There is no other point.", "muted")
    title = Text(f"Which point is nearest to {data.name_of(row)}?", bold=True)
    return Page([title, Sheet([["", "nearest", "distance"], *rows]) if rows else waiting])

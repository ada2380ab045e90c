"""The spectral lab's stage and chart."""

from dataclasses import replace
from typing import get_args

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.labs.shared.neighborhoods import neighborhood
from explorer.labs.shared.plots import cluster_legend, data_bounds, data_plot, data_points, has_equal_axes
from explorer.labs.spectral.state import SpectralScene, phase_of
from explorer.model.frame import Axis, LegendEntry, Plot, Units
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Labels, Lines, Mark, Markers, Points, Ramp, Rule
from explorer.model.words import counted, number

GAP, EIGENVALUE = ("gap",), "eigenvalue"
_MOST_EDGES = 12_000
_MOST_COUNTED = 12
_RAMP = get_args(Ramp)
# The share of the plot that the eigenvector coordinates fill.
_FILLED = 0.72


def _edges(scene: SpectralScene, xy: Floats) -> list[Mark]:
    """Those between two clusters stand out, once there are clusters. Too many edges would only hide the points."""
    fit = scene.record.fit
    if len(fit.graph.edges) > _MOST_EDGES:
        return []
    rows = fit.graph.neighbors.sites.first_row[fit.graph.edges]
    marks: list[Mark] = [Lines(xy[rows], "muted", opacity=0.45, name="edges")]
    if phase_of(scene) in ("matrix", "back"):
        marks.append(Lines(xy[rows[np.diff(fit.labels[rows])[:, 0] != 0]], "warn", 2, name="cut"))
    return marks


def _neighbors(scene: SpectralScene, row: int, tip: str = "") -> list[Mark]:
    graph = scene.record.fit.graph
    neighbors, site = graph.neighbors, graph.neighbors.sites.of_row[row]
    nearest = neighbors.sites.first_row[neighbors.nearest[site, 1 : graph.count + 1]]
    return neighborhood(scene.data, row, nearest, float(graph.radii[site]), "accent", tip)


def _by_eigenvector(scene: SpectralScene, points: Points) -> tuple[Points, list[LegendEntry]]:
    fit, across = scene.record.fit, scene.record.shown[0]
    values = fit.vectors[fit.graph.neighbors.sites.of_row, across]
    low, high = values.min(), values.max()
    shades = np.rint((len(_RAMP) - 1) * (values - low) / max(high - low, 1e-6)).astype(np.intp)
    legend = [LegendEntry(f"eigenvector {across + 1}: {number(low, 2)}", _RAMP[0], "box")]
    legend += [LegendEntry(number(high, 2), _RAMP[-1], "box")] if shades.any() else []
    return replace(points, recolor=shades.__getitem__, inks=_RAMP), legend


def _units(scene: SpectralScene) -> tuple[Floats, Floats]:
    """The offsets and factors that put the eigenvector coordinates in the data's part of the plane."""
    shown, bounds = scene.record.fit.places[:, scene.record.shown], data_bounds(scene.data)
    spans = np.ptp(shown, axis=0)
    factors = np.where(spans > 1e-6, spans, 2) / (_FILLED * np.array([bounds.width, bounds.height]))
    if has_equal_axes(scene.data):
        factors[:] = factors[spans > 1e-6].max(initial=factors.min())
    return shown.min(axis=0) + spans / 2 - factors * bounds.corners().mean(axis=0), factors


def _piles(xy: Floats, points: Points, labels: Ints) -> Adaptive:
    """For each cluster, a disc whose area follows its points, in the color of one of them."""
    sizes, first_rows = np.bincount(labels), np.unique(labels, return_index=True)[1]
    spots = np.column_stack([np.bincount(labels, column) for column in xy.T]) / sizes[:, None]
    inks = [points.inks[shade] for shade in points.recolor(first_rows)] if points.recolor else range(len(sizes))

    def build(window: Window) -> list[Mark]:
        radii = 0.19 * min(window.width, window.height) * np.sqrt(sizes / len(labels))
        marks: list[Mark] = []
        for cluster, (spot, ink, radius, size) in enumerate(zip(spots, inks, radii, sizes.tolist(), strict=True)):
            marks.append(Markers(spot[None], ink, radius=radius, opacity=0.45, name=f"pile {cluster}"))
            if len(sizes) <= _MOST_COUNTED:
                text = counted(size, "point")
                marks.append(Labels(spot[None], [text], "text", "right", radius + 4, name=f"count {cluster}"))
        return marks

    return Adaptive(build)


def _with_titles_above(plot: Plot, x: Axis, y: Axis) -> Plot:
    """Points glide only between plots whose axes have the same titles, so these go over the plot."""
    names = [f"{way}: {axis.title}" for way, axis in (("Across", x), ("Up", y)) if axis.title]
    return replace(plot, x=replace(x, title=""), y=replace(y, title=""), title=" · ".join(names))


def stage(scene: SpectralScene) -> Plot:
    data, run, phase = scene.data, scene.record, phase_of(scene)
    labels, points, legend = run.fit.labels, data_points(data), list[LegendEntry]()
    if phase in ("eigenvalues", "embed"):
        points, legend = _by_eigenvector(scene, points)
    elif phase in ("kmeans", "back"):
        points, legend = replace(points, paint=labels.__getitem__), cluster_legend(np.bincount(labels))
    if phase not in ("embed", "kmeans"):
        marks = [*_edges(scene, data.plane), points]
        if phase == "graph":
            marks += _neighbors(scene, (run.example, *scene.selection)[-1], "Drag to change the number of neighbors")
        elif scene.selection:
            marks += _neighbors(scene, scene.selection[-1])
        plot = data_plot(data, marks, legend)
        return _with_titles_above(plot, plot.x, plot.y)

    offsets, factors = _units(scene)
    xy = (run.places[:, run.shown] - offsets) / factors
    piles = [_piles(xy, points, labels)] if run.is_piled else []
    marks = [*_edges(scene, xy), *piles, replace(points, xy=xy)]
    if phase == "kmeans":
        centers = (run.fit.centers[:, run.shown] - offsets) / factors
        marks.append(Markers(centers, np.arange(run.k), radius=13, hollow=True, name="centers"))
    x, y = (
        Axis(f"eigenvector {index + 1}", units=Units(offset, factor))
        for index, offset, factor in zip(run.shown, offsets.tolist(), factors.tolist(), strict=True)
    )
    return _with_titles_above(replace(data_plot(data, marks, legend), editable=False), x, y)


def _eigenvalues(scene: SpectralScene) -> Plot:
    values, k = scene.record.fit.eigenvalues, scene.record.k
    places = np.arange(1, len(values) + 1)
    spots = np.column_stack([places, values])
    marks = [
        Lines(np.stack([spots * (1, 0), spots], axis=1), "muted"),
        Rule("x", k + 0.5, f"k = {k}", key=GAP, name="k"),
        Markers(
            spots,
            ["accent" if place <= k else "muted" for place in places],
            radius=5 if len(values) <= 20 else 2.5,
            tips=[f"Eigenvalue {place}: {number(value)}" for place, value in zip(places, values, strict=True)],
            keys=[(EIGENVALUE, place) for place in places.tolist()],
        ),
    ]
    top = values[-1] or 1
    bounds = Bounds(0.4, -0.06 * top, len(values) + 0.9, 1.2 * top)
    return Plot(marks, bounds, Axis("smallest first", whole=True), Axis("eigenvalue"), "Eigenvalues of the Laplacian")


def chart(scene: SpectralScene) -> Plot:
    match phase_of(scene):
        case "graph":
            return scene.record.shuffled.plot("Weight matrix W, in random order")
        case "matrix":
            return scene.record.ordered.plot("Weight matrix W, in blocks")
    return _eigenvalues(scene)

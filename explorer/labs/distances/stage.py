"""The plot that every step of the lab draws on."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.labs.distances.state import DistancesScene
from explorer.labs.shared.matrix_plot import MatrixPicture
from explorer.labs.shared.plots import data_plot
from explorer.model.dataset import Dataset
from explorer.model.frame import LegendEntry, Notice, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Ink, Mark, Raster

# A field's cells times the data's columns: a few milliseconds of work.
_MOST_VALUES = 130_000


def origin_of(data: Dataset) -> Floats:
    return data.projection.to_plane(np.zeros(len(data.coordinates)))


def stage_plot(
    scene: DistancesScene, marks: Sequence[Mark], legend: Sequence[LegendEntry] = (), flat: str = ""
) -> Plot:
    """flat: what the picture is, to be said when the points have more than two columns."""
    data = scene.data
    if data.matrix:
        values = data.matrix.values
        exact = data.matrix.layout[1] and data.memo("mirrored", lambda: np.array_equal(values, np.abs(values.T)))
        notices = [] if exact else [Notice("No 2-D map has exactly these distances. The numbers are exact.")]
        return data_plot(data, marks, legend, notices)
    notices = [Notice(f"{flat} The numbers use every column.")] if len(data.coordinates) > 2 and flat else []
    plot = data_plot(data, marks, legend, notices)
    if scene.settings.metric == "cosine":
        wider = Bounds.around(np.vstack([plot.bounds.corners(), origin_of(data)]), 0.04)
        # Angles are seen from the origin, which is worth showing unless that leaves the points a speck.
        if wider.width < 6 * plot.bounds.width and wider.height < 6 * plot.bounds.height:
            bounds = wider._replace(bottom=plot.bounds.bottom, top=plot.bounds.top) if plot.zooms == "x" else wider
            return replace(plot, bounds=bounds, view=(plot.view, "with the origin"))
    return plot


def field(
    data: Dataset, value_at: Callable[[Floats], Floats | Ints], through: Floats | None, ink: Ink, opacity: float
) -> Mark:
    """A value painted all over the plot. With hidden columns, that is a slice `through` a point."""

    def build(window: Window) -> list[Mark]:
        grid = window.grid(max(1.5, np.sqrt(window.width * window.height * len(data.coordinates) / _MOST_VALUES)))
        # Built from the grid's two edges, which is ten times as quick as lifting every cell.
        x, y, base = grid[0, :, 0], grid[:, :1, 1], data.projection.lift(np.zeros(2), through)
        across, up = data.projection.basis.T[:, :, None, None]
        points = (base[:, None, None] + x * across + y * up).reshape(len(base), -1).T
        return [Raster(value_at(points).reshape(grid.shape[:2]), window.bounds, ink, opacity=opacity)]

    return Adaptive(build)


def whole_matrix(scene: DistancesScene, values: Floats, outlined: Sequence[tuple[int, int, Ink]] = ()) -> MatrixPicture:
    rows = np.arange(len(values))
    return MatrixPicture(values, [scene.data.name_of(row) for row in rows.tolist()], rows, outlined=outlined)

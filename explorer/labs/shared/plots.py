"""Pictures that several labs share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.model.dataset import Dataset
from explorer.model.default_columns import NEEDLESS_COLUMNS
from explorer.model.frame import (
    NO_AXIS,
    Axis,
    Figure,
    LegendEntry,
    Notice,
    Page,
    Plot,
    Units,
    with_plots_changed,
)
from explorer.model.geometry import Bounds
from explorer.model.marks import Key, Mark, Points
from explorer.model.preparation_words import point_in_words, preparation_steps
from explorer.model.projection import Separating
from explorer.model.prose import Text, note
from explorer.model.suggestions import dominant_coordinate, suggested_choices, wants_logarithm
from explorer.model.words import counted, listed, shortened

CHOOSE_DATA = "choose data"
AS_NUMBERS = "as numbers"
ALL_ROWS: Key = ("all rows",)
ALL_COLUMNS: Key = ("all columns",)

# A frame must be quick, so only the data panel suggests how to prepare a larger table.
_MOST_COLUMNS_LOOKED_AT, _MOST_ROWS_LOOKED_AT = 60, 100_000


def choice_key(name: str, **choices: Any) -> Key:
    """For a link that makes these choices of `Dataset.choose`, as an edit of that name."""
    return CHOOSE_DATA, name, tuple(choices.items())


STANDARDIZE = choice_key("Standardize", standardize=True)


def data_points(
    data: Dataset,
    paint: Callable[[Ints], Ints | Floats] | None = None,
    ringed: Callable[[Ints], Bools] | None = None,
) -> Points:
    return Points(data.plane, paint, ringed, data.name_of, tip=partial(point_in_words, data))


def data_bounds(data: Dataset) -> Bounds:
    """On a line the points lie at height 0, and 0…1 above them is free for a histogram or curves."""
    bounds = data.memo("bounds", lambda: Bounds.around(data.plane))
    return bounds._replace(bottom=-0.12, top=1.08) if data.projection.is_line else bounds


def _columns_notice(data: Dataset) -> Notice | None:
    """None if every column that could be clustered is."""
    clustered = set(data.columns)
    left_out = tuple(name for name in data.all_columns if name not in clustered)
    if data.is_matrix or not left_out or (left_out == NEEDLESS_COLUMNS and data.table.origin is None):
        return None
    total = len(data.columns) + len(left_out)
    return Notice(f"Using {len(data.columns):,} of {total:,} columns.", "Use all", ALL_COLUMNS)


def _spoiled_notice(data: Dataset) -> Notice | None:
    """Whoever clusters every column would not miss one that a slip has made a category."""
    table = data.table
    if table.origin is None or data.is_matrix:
        return None
    unused = set(table.names("category")) - {*data.columns, data.truth, data.names}
    spoiled = [name for name in table.origin.spoiled if name in unused and name not in table.origin.asked.kinds]
    if not spoiled:
        return None
    text = f"Left out for a few words among the numbers: {shortened(listed(spoiled, 3), 40)}."
    return Notice(text, "Count them as missing", (AS_NUMBERS, *spoiled))


def _dominance_notice(data: Dataset) -> Notice | None:
    if data.table.origin is None or data.standardize or data.is_matrix or data.table.picture:
        return None
    name = dominant_coordinate(data)
    return Notice(f"{shortened(name, 30)} outweighs the other columns.", "Standardize", STANDARDIZE) if name else None


def _skipped_notice(data: Dataset) -> Notice:
    is_typed = data.table.origin is None and data.skipped == 1
    if is_typed and len(data.table) - 1 not in data.complete_rows[-1:]:
        return Notice("The last row is not filled in yet")
    skipped = f"{counted(data.skipped, 'row')} with missing values skipped."
    return Notice(skipped, "" if data.fill else "Fill gaps", choice_key("Fill Gaps", fill="median"))


def data_notices(data: Dataset) -> list[Notice]:
    """Whatever a viewer must know to read the picture truthfully."""
    picture = data.table.picture
    notices = [Notice(picture.scaling_note)] if picture and picture.scaling_note else []
    if columns := data.memo("columns notice", lambda: _columns_notice(data) or _spoiled_notice(data)):
        notices.append(columns)
    is_separating = isinstance(data.axes, Separating)
    if data.projection.note:
        link = "Back to PCA" if is_separating else ""
        notices.append(Notice(data.projection.note, link, choice_key("Choose Axes", axes=None)))
    if data.projection.stretched:
        link = "" if data.standardize or is_separating else "Standardize"
        notices.append(Notice("The axes have different scales.", link, STANDARDIZE))
    elif dominance := data.memo("dominance notice", lambda: _dominance_notice(data)):
        notices.append(dominance)
    if data.sample is not None:
        notices.append(
            Notice(f"A sample of {len(data):,} from {len(data.complete_rows):,}.", "Use every row", ALL_ROWS)
        )
    if data.skipped:
        notices.append(_skipped_notice(data))
    return notices


def data_notes(data: Dataset) -> list[Text]:
    """The notices and the preparation, for the page beside plots that have no room for them."""
    return [*(note(notice.text, "warn") for notice in data_notices(data)), *map(note, preparation_steps(data))]


def _axis(data: Dataset, title: str) -> Axis:
    if title not in data.coordinates:
        return Axis(title) if title else NO_AXIS
    is_logged, index = title in data.log, data.coordinates.index(title)
    is_level = not data.preparation.is_number[index]
    if data.own_units and (is_logged or data.standardize):
        offset, factor = (float(values[index]) for values in data.scaling)
        return Axis(f"{title} (log scale)" if is_logged else title, None, is_level, Units(offset, factor, is_logged))
    title = f"ln {title}" if is_logged else title
    return Axis(f"{title} (standardized)") if data.standardize else Axis(title, whole=is_level)


def _skew_notice(data: Dataset) -> list[Notice]:
    """Only for a table from a file, or it would come and go while points are drawn."""
    table = data.table
    if table.origin is None or table.picture or data.is_matrix or len(data.columns) > _MOST_COLUMNS_LOOKED_AT:
        return []
    skewed = tuple(name for name in data.columns if wants_logarithm(table[name]))
    if not skewed:
        return []
    text = f"{listed(skewed, 3)} {'is' if len(skewed) == 1 else 'are'} skewed."
    if len(table.columns) > _MOST_COLUMNS_LOOKED_AT or len(table) > _MOST_ROWS_LOOKED_AT:
        return [Notice(text, "Take logarithms", choice_key("Take Logarithms", log=skewed))]
    return [Notice(text, "Prepare the columns", choice_key("Prepare Columns", **suggested_choices(data)))]


def _footnotes(data: Dataset) -> list[Notice]:
    """What was done to the columns or, if nothing was, what might be."""
    notices = [Notice(f"{step}.") for step in preparation_steps(data, 3)]
    shown = [title for title in data.projection.titles if title in data.coordinates]
    if any(data.standardize or title in data.log for title in shown):
        link = "Clustered units" if data.own_units else "Table's units"
        key = choice_key("Change the Axes' Units", own_units=not data.own_units)
        notices[-1] = replace(notices[-1], link=link, key=key)
    return notices or _skew_notice(data)


def has_equal_axes(data: Dataset) -> bool:
    return not (data.projection.stretched or data.projection.is_line)


def data_plot(
    data: Dataset, marks: Sequence[Mark], legend: Sequence[LegendEntry] = (), notices: Sequence[Notice] = ()
) -> Plot:
    """The main plot, with the lab's notices after the data's. Its view is shared by all labs."""
    projection = data.projection
    x, y = data.memo("axes", lambda: [_axis(data, title) for title in projection.titles])
    return Plot(
        marks,
        data_bounds(data),
        x,
        y,
        legend=legend,
        notices=[*data_notices(data), *notices],
        view=(data.space, data.axes),
        zooms="x" if projection.is_line else "xy",
        holds_still=True,
        equal=has_equal_axes(data),
        editable=bool(data.columns) and not data.is_matrix,
        footnotes=data.memo("footnotes", lambda: _footnotes(data)),
    )


def cluster_legend(sizes: Ints, ids: Ints | None = None) -> list[LegendEntry]:
    """ids: each cluster's number, if some are left out. On screen they count from 1."""
    clusters = range(len(sizes)) if ids is None else ids.tolist()
    return [
        LegendEntry(f"{cluster + 1}: {counted(size, 'point') if size else 'empty'}", cluster)
        for cluster, size in zip(clusters, sizes.tolist(), strict=True)
    ]


def bar_edges(middles: Floats | Ints, heights: Floats | Ints, width: float) -> Floats:
    """For Boxes that stand on 0."""
    return np.column_stack([middles - width / 2, np.zeros(len(middles)), middles + width / 2, heights])


def painted_clusters(paint: Ints | Floats) -> Ints:
    """The strongest color of each point, from what `Points.paint` gives."""
    return paint.astype(np.intp) if paint.ndim == 1 else paint.argmax(axis=1)


def with_current_points(figure: Figure, before: Dataset, data: Dataset) -> Figure:
    """An outdated figure with its points where they now are, to show while its run catches up with a drag."""
    survivors = data.rows_in(before) if len(data) < len(before) else None

    def carried_over(lookup: Callable[[Ints], Any] | None, blank: int) -> Callable[[Ints], Any] | None:
        """blank: what a new point gets. It has no share in any cluster."""
        if lookup is None:
            return None

        def look_up(rows: Ints) -> Any:
            rows = rows if survivors is None else survivors[rows]
            values, is_old = lookup(np.minimum(rows, len(before) - 1)), rows < len(before)
            if values.ndim == 2:
                return values * is_old[:, None]
            return np.where(is_old, values, blank) if blank else values * is_old

        return look_up

    def caught_up(mark: Points) -> Points:
        if len(mark.xy) != len(before) or (len(data) < len(before) and survivors is None):
            return data_points(data)
        points = data_points(data, carried_over(mark.paint, -1), carried_over(mark.ringed, 0))
        recolor = carried_over(mark.recolor, 0) if len(data) <= len(before) else None
        return replace(points, hollow=carried_over(mark.hollow, 0), recolor=recolor, inks=mark.inks)

    def change(plot: Plot) -> Plot:
        if not plot.editable:
            return plot
        return replace(plot, marks=[caught_up(m) if isinstance(m, Points) and m.linked else m for m in plot.marks])

    return with_plots_changed(figure, change)


def remark(text: str) -> Page:
    """A quiet line where a chart will be, or cannot be."""
    return Page([Text(text, "muted")])

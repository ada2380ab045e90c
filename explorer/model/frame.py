"""What one step shows and says. The window, the presenter and every export draw the same Frame."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from explorer.core.arrays import Floats, Ints
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Ink, Key, Mark
from explorer.model.prose import Block


@dataclass(frozen=True)
class Units:
    """A position stands for offset + factor · position or, with `log`, for e to that power."""

    offset: float
    factor: float
    log: bool = False


@dataclass(frozen=True)
class Axis:
    """ticks: (value, text) pairs in place of round numbers; () for none. whole: only whole numbers.

    units: those in which it is numbered, if they are not the plot's.
    """

    title: str = ""
    ticks: Sequence[tuple[float, str]] | None = None
    whole: bool = False
    units: Units | None = None


NO_AXIS = Axis(ticks=())


@dataclass(frozen=True)
class LegendEntry:
    """shape: the cluster whose symbol it shows, if that is not `ink`."""

    text: str
    ink: Ink
    symbol: Literal["cluster", "hollow", "line", "dashed", "box"] = "cluster"
    shape: int | None = None


@dataclass(frozen=True)
class Notice:
    """A remark above a plot, with an optional link that the lab's `react` hears as `key`."""

    text: str
    link: str = ""
    key: Key | None = None


@dataclass(frozen=True, eq=False)
class Plot:
    """Marks on two axes: the points, a curve, bars, a dendrogram or a matrix.

    view: plots with the same view pan and zoom together. None for a plot that does neither.
    top_for: (left, right) → the top that suits them, for a plot that zooms only sideways.
    holds_still: keep the first `bounds` seen for this view until the user fits it again.
    grows: while it holds still, widen the view for new `bounds`, unless the user has zoomed in.
    equal: both axes have the same scale.
    editable: the drawing tools work here, on the dataset.
    key: the lab hears clicks and double clicks that hit no handle, and drags too with `takes_drags`.
    legend: () keeps the legend's row free, so that the plot does not move when one appears.
    rows_at: (position, window) → the dataset's rows that it stands for, to light them elsewhere.
    footnotes: quiet remarks under the plot.
    least: the height in pixels under which its marks cannot be read. The figure scrolls rather than give it less.
    light: rows → marks that show them here when they are hovered or selected elsewhere.
    """

    marks: Sequence[Mark]
    bounds: Bounds
    x: Axis = NO_AXIS
    y: Axis = NO_AXIS
    title: str = ""
    legend: Sequence[LegendEntry] | None = None
    notices: Sequence[Notice] = ()
    view: Hashable = None
    zooms: Literal["xy", "x"] = "xy"
    top_for: Callable[[float, float], float] | None = None
    holds_still: bool = False
    grows: bool = False
    equal: bool = False
    editable: bool = False
    key: Key | None = None
    takes_drags: bool = False
    border: Ink | None = None
    least: float = 110.0
    footnotes: Sequence[Notice] = ()
    rows_at: Callable[[Floats, Window], Ints] | None = None
    light: Callable[[Ints], Sequence[Mark]] | None = None


@dataclass(frozen=True, eq=False)
class Page:
    """Blocks from top to bottom. They shrink a little to fit, and then scroll."""

    blocks: Sequence[Block]


@dataclass(frozen=True, eq=False)
class Tile:
    marks: Sequence[Mark]
    bounds: Bounds
    text: str = ""
    key: Key | None = None
    tip: str = ""
    border: Ink | None = None
    dimmed: bool = False
    equal: bool = True


@dataclass(frozen=True, eq=False)
class Gallery:
    """Thumbnails, as large as fit. They scroll once they would be narrower than `smallest` pixels."""

    tiles: Sequence[Tile]
    smallest: float = 96.0


@dataclass(frozen=True, eq=False)
class Split:
    """Figures side by side or stacked, sized by `weights`. Weight 0 gives a stacked Page the height it needs.

    optional: how many of the last parts are left out where their share would be too small to read.
    optional_top: the first part of a column is left out where the column would otherwise have to scroll.
    """

    direction: Literal["row", "column"]
    parts: Sequence["Figure"]
    weights: Sequence[float] = ()
    optional: int = 0
    optional_top: bool = False


Figure: TypeAlias = Plot | Page | Gallery | Split


@dataclass(frozen=True)
class Button:
    """A command under the lab's settings. With `menu` it offers other buttons instead."""

    text: str
    key: Key = ()
    tip: str = ""
    enabled: bool = True
    menu: tuple["Button", ...] = ()


@dataclass(frozen=True, eq=False)
class Frame:
    """stage: the large picture. chart: the one beside it. why: about the selected points, under the chart.

    next_step: what the big button does, such as "Move centers".
    sequel: what it does once the run is at its end, if anything follows.
    values: what settings left on automatic came to, for the form to show.
    overruled: settings that a hand edit has overruled, with what the form should show for them.
    hidden: settings that mean nothing for this data, for the form to leave out.
    hint: what to click or drag. Only the window shows it, so that no export gives such advice.
    """

    stage: Figure
    caption: str
    next_step: str = "Next step"
    chart: Figure | None = None
    why: Page | None = None
    buttons: tuple[Button, ...] = ()
    values: Mapping[str, Any] = field(default_factory=dict)
    hidden: tuple[str, ...] = ()
    overruled: Mapping[str, Any] = field(default_factory=dict)
    hint: str = ""
    sequel: Button | None = None


@dataclass(frozen=True, eq=False)
class Gesture:
    """What the user did to a handle or a button.

    path: (m, 2) every position since the press. A drag is always reported against the scene in which it began.
    window: the view of the plot in which it happened, if it did.
    """

    kind: Literal["click", "double", "drag"]
    key: Key
    path: Floats | None = None
    window: Window | None = None

    @property
    def at(self) -> Floats:
        assert self.path is not None, "only gestures inside a plot have a position"
        position: Floats = self.path[-1]
        return position


def stage_of(frame: Frame) -> Figure:
    return frame.stage


def with_plots_changed(figure: Figure, change: Callable[[Plot], Plot]) -> Figure:
    if isinstance(figure, Split):
        return replace(figure, parts=[with_plots_changed(part, change) for part in figure.parts])
    return change(figure) if isinstance(figure, Plot) else figure


def plots_in(figure: Figure | None) -> Iterator[Plot]:
    if isinstance(figure, Plot):
        yield figure
    elif isinstance(figure, Split):
        for part in figure.parts:
            yield from plots_in(part)


def plot_of(frame: Frame) -> Figure:
    """The one plot of the stage to keep where there is room for no more."""
    plots = list(plots_in(frame.stage))
    return next((plot for plot in plots if plot.editable), plots[0] if plots else frame.stage)


def side_of(frame: Frame) -> Figure | None:
    """The chart, with the page about the selected points under it."""
    if frame.chart and frame.why:
        return Split("column", [frame.chart, frame.why], [1, 0])
    return frame.chart or frame.why

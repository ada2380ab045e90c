"""What may be shown of a frame while a question about it is open."""

from dataclasses import replace

from explorer.model.frame import Frame, Plot, with_plots_changed
from explorer.model.marks import Adaptive, Mark, Path, Raster

HIDDEN_CHART = "The chart is hidden until the answer."


def _is_shading(mark: Mark) -> bool:
    return isinstance(mark, Raster) or (isinstance(mark, Path) and mark.fill > 0)


def _unshaded(mark: Mark) -> Mark:
    if not isinstance(mark, Adaptive):
        return mark
    return replace(mark, build=lambda window: [_unshaded(m) for m in mark.build(window) if not _is_shading(m)])


def _bare(plot: Plot) -> Plot:
    """Without the shaded areas among the points, which tell where each point will go."""
    if not plot.editable:
        return plot
    return replace(plot, marks=[_unshaded(mark) for mark in plot.marks if not isinstance(mark, Raster)])


def concealed(frame: Frame) -> Frame:
    """Only the bare stage is kept, since a chart or a caption may speak of steps to come."""
    return replace(frame, stage=with_plots_changed(frame.stage, _bare), caption="", hint="", chart=None, why=None)

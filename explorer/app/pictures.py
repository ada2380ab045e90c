"""The plot and the views beside it, and which of them has the stage."""

from collections.abc import Hashable

from PySide6.QtWidgets import QWidget

from explorer.app.actions import Action
from explorer.controller.controller import Controller
from explorer.model.frame import Figure, Frame, Split, plot_of, side_of, stage_of
from explorer.model.geometry import Bounds
from explorer.model.method import Method
from explorer.views.appearance import Appearance
from explorer.views.panels.side_panel import SidePanel
from explorer.views.panels.side_views import SideView, SideViews
from explorer.views.panels.stage_area import StageArea
from explorer.views.panels.status import Banner
from explorer.views.plot.canvas import Canvas
from explorer.views.plot.scrolling_canvas import ScrollingCanvas
from explorer.views.theme import Style


class Pictures:
    """area: the large part of the window. side: the panel beside it. further: a row of choices over the stage."""

    def __init__(self, controller: Controller, appearance: Appearance, further: QWidget, banner: Banner) -> None:
        self._controller, self._style = controller, Style(appearance.theme)
        # Both canvases keep their zooms in one place, by `Plot.view`.
        self.zooms: dict[Hashable, Bounds] = {}
        self.stage = Canvas(controller, stage_of, self._style, "Plot", self.zooms)
        self.chart = Canvas(controller, side_of, self._style, "Chart", self.zooms)
        self._plot = ScrollingCanvas(self.stage)
        self.side = SidePanel(controller, appearance)
        self._chart = ScrollingCanvas(self.chart)
        self._explained = controller.selection
        self.views = SideViews(controller, self._chart)
        self.area = StageArea([further, self.side.modes], banner, self._header_height)
        self.views.add(self.side.form_view)
        tip = "Pseudocode with this step's line lit, the objective and the cost"
        self.views.add(SideView("Algorithm", tip, self._algorithm_canvas, lambda: self._method() is not None))
        self.side.became_short_or_tall.connect(controller.announce)
        controller.on_motion += [self.stage.redraw, self.chart.redraw]
        self._place()

    def actions(self) -> list[Action]:
        views = self.views
        return [
            Action("enlarge", "Chart on the Stage", "View", views.toggle_enlarged, ("Ctrl+K",),
                   lambda: "shrink" if views.enlarged else "enlarge", checked=lambda: views.enlarged),
        ]  # fmt: skip

    def _header_height(self) -> float:
        panes = [] if self.views.enlarged else self.stage.panes
        plot = panes[0].content.plot if panes else None
        return panes[0].viewport.rect.top() if plot and (plot.title or plot.legend or plot.notices) else 0

    def _method(self) -> Method | None:
        scene = self._controller.run.scene
        return self._controller.lab.method(scene) if scene else None

    def _algorithm_figure(self, frame: Frame) -> Figure | None:
        if (method := self._method()) is None:
            return None
        return Split("column", [method.page(), frame.why], [1, 0]) if frame.why else method.page()

    def _algorithm_canvas(self) -> ScrollingCanvas:
        return ScrollingCanvas(Canvas(self._controller, self._algorithm_figure, self._style, "Pseudocode"))

    def fit(self) -> None:
        self.stage.fit()
        self.chart.fit()

    def restyle(self, style: Style) -> None:
        self._style = style
        self._plot.restyle(style)
        self.views.restyle(style)

    def _place(self) -> None:
        """A view on the stage changes places with the plot, which stays in sight if the panel has room."""
        enlarged = self.views.enlarged
        plot_is_shown = not (enlarged and self.side.is_short)
        self.stage.show_part(plot_of if enlarged else stage_of)
        self.area.hold(self.views if enlarged else self._plot)
        self.side.hold((self._plot if plot_is_shown else None) if enlarged else self.views)
        self._plot.setVisible(plot_is_shown)

    def refresh(self) -> None:
        self.views.follow_lab()
        self._place()
        self._plot.refresh()
        self.views.refresh()
        self.area.place_banner()
        selection, frame = self._controller.selection, self._controller.frame
        explains = frame.why and self.views.current is None and not self.views.enlarged
        self.side.refresh(self.chart.minimumHeight() + self.views.tabs_height if explains else 0)
        if selection is not self._explained and (frame.why or not selection):
            # The answer to a click on a point is under the chart, where it may be out of sight.
            self._explained = selection
            self._chart.stay_at_end(bool(selection))

"""The full-screen window of presenter mode: only the plot, its chart and the caption, drawn large."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from explorer.controller.controller import Controller
from explorer.model.frame import Figure, Frame, Split, side_of, stage_of
from explorer.model.geometry import Bounds
from explorer.teaching.script import SIDE_VIEWS
from explorer.teaching.slide_figures import side_figure
from explorer.views.panels.lesson_bar import LessonBar, LessonUnderWay
from explorer.views.panels.projector_bar import ProjectorBar, ProjectorCommands
from explorer.views.panels.side_views import SideViews
from explorer.views.plot.canvas import Canvas
from explorer.views.stylesheet import stylesheet
from explorer.views.theme import THEMES, TYPE_SIZES, Style, Theme
from explorer.views.widgets.annotations import Annotations
from explorer.views.widgets.controls import column_in, label

# At this height the scale is 1, so the smallest type is 24 pixels on a screen 1,080 high.
_BASE_HEIGHT = 540
_BASE_WIDTH = 720

_Part = Callable[[Frame], Figure | None]


def for_projection(theme: Theme) -> Theme:
    """A projector washes out grays and thin lines, so the quiet colors move toward the text's."""
    quiet = THEMES["contrast"] if theme.color("paper").lightnessF() > 0.5 else replace(theme, muted=theme.text)
    return replace(theme, muted=quiet.muted, faint=quiet.faint, grid=quiet.grid, weight=max(theme.weight, 1.15))


class Projector(QWidget):
    """zooms, side_views: the main window's, so that both show the same part of the plot and the same view beside it."""

    def __init__(
        self,
        controller: Controller,
        lesson: LessonUnderWay,
        zooms: dict[Hashable, Bounds],
        side_views: SideViews,
        commands: ProjectorCommands,
    ) -> None:
        super().__init__()
        self._controller, self._lesson, self._side_views, self._on_close = (
            controller,
            lesson,
            side_views,
            commands.leave,
        )
        self._theme = THEMES["light"]
        self._style = Style(self._theme)
        self._side_parts: dict[str, _Part] = {
            title: partial(self._side_figure, show) for show, title in SIDE_VIEWS.items()
        }
        self._description: Figure | None = None
        self._description_part: _Part = side_of
        self.lesson = LessonBar(lesson, projected=True)
        self.stage = Canvas(controller, stage_of, self._style, "Plot", zooms)
        self.chart = Canvas(controller, side_of, self._style, "Chart", zooms)
        self.caption = label(look="projected", wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = self._column = column_in(self)
        layout.addWidget(self.lesson, 1)
        self._pictures = QWidget()
        self._panes = QHBoxLayout(self._pictures)
        self._panes.setContentsMargins(0, 0, 0, 0)
        self._panes.setSpacing(0)
        self._panes.addWidget(self.stage)
        self._panes.addWidget(self.chart, 100)
        layout.addWidget(self._pictures, 1)
        layout.addWidget(self.caption)
        self.annotations = Annotations(self, self._style)
        self.bar = ProjectorBar(self, controller, lesson, self.annotations, commands)
        self._panes.addWidget(self.bar.settings)
        self.setWindowTitle("Cluster Explorer: Presenting")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _side_figure(self, show: str, frame: Frame) -> Figure | None:
        scene = self._controller.run.scene
        return side_figure(show, self._controller.lab, scene, frame) if scene else side_of(frame)

    def refresh(self, theme: Theme, description: Figure | None) -> None:
        """description: the figure of the Clusters view, if the window shows that."""
        self._theme = theme
        if description is not self._description:
            self._description, self._description_part = description, lambda _: description
        self._restyle()
        self.lesson.refresh()
        self.bar.refresh()
        self._column.setContentsMargins(0, 0, 0, self.bar.room_taken)
        controller, player, view = self._controller, self._lesson.player, self._side_views.current
        side_part = self._description_part if description else self._side_parts.get(view.title if view else "", side_of)
        has_side = side_part is not side_of or side_of(controller.frame) is not None
        chart_alone = has_side and self._side_views.enlarged
        plot_alone = player is not None and player.on_script and player.slide.show == "plot"
        words_alone = self.lesson.fills and not self.bar.shows_settings
        self.chart.show_part(side_part)
        self.stage.refresh()
        self.chart.refresh()
        self._pictures.setVisible(not words_alone)
        self.stage.setVisible(not chart_alone)
        # A chart that came with the first points would narrow the plot in mid-stroke.
        needs_room = has_side or controller.run.scene is None
        # The form takes the chart's place, so that it covers nothing.
        self.chart.setVisible(chart_alone or (needs_room and not plot_alone and not self.bar.shows_settings))
        self.caption.setVisible(not (plot_alone or words_alone or (description and chart_alone)))
        self._panes.setStretch(0, self._stage_share(controller.frame, beside_text=side_part is not side_of))
        problem = controller.lab_problem
        self.caption.setText(problem.message if problem else controller.frame.caption)

    @staticmethod
    def _stage_share(frame: Frame, *, beside_text: bool) -> int:
        """To the chart's 100."""
        if beside_text:
            return 110
        return 215 if isinstance(frame.stage, Split) else 165

    def fit(self) -> None:
        self.stage.fit()
        self.chart.fit()

    def animate(self) -> None:
        self.stage.redraw()
        self.chart.redraw()

    def _restyle(self) -> None:
        scale = max(1.0, min(self.height() / _BASE_HEIGHT, self.width() / _BASE_WIDTH))
        style = Style(for_projection(self._theme), scale, scrolls=False)
        if style == self._style:
            return
        self._style = self.annotations.look = style
        size = round((TYPE_SIZES["body"] + 0.5) * scale)
        look = f"font-size: {size}px; padding: 0 {size}px; background: {style.theme.paper};"
        self.setStyleSheet(stylesheet(style.theme) + f'QLabel[look="projected"] {{ {look} }}')
        # Room for the longest caption, so that the plot above never moves.
        self.caption.setFixedHeight(round(size * (3.3 if self.width() / scale > 850 else 4.2)))
        self.lesson.restyle(style)
        self.bar.restyle(style)
        self.stage.restyle(style)
        self.chart.restyle(style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.annotations.setGeometry(self.rect())
        self.refresh(self._theme, self._description)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._on_close()

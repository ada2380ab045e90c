"""The full-screen window of presenter mode: only the plot, its chart and the caption, drawn large."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from explorer.controller.controller import Controller
from explorer.model.frame import Split, side_of, stage_of
from explorer.model.geometry import Bounds
from explorer.views.panels.lesson_bar import LessonBar
from explorer.views.plot.canvas import Canvas
from explorer.views.stylesheet import stylesheet
from explorer.views.theme import THEMES, TYPE_SIZES, Style, Theme
from explorer.views.widgets.annotations import Annotations
from explorer.views.widgets.controls import label

# At this height the scale is 1, so the smallest type is 24 pixels on a screen 1,080 high.
_BASE_HEIGHT = 540
_BASE_WIDTH = 720


def for_projection(theme: Theme) -> Theme:
    """A projector washes out grays and thin lines, so the quiet colors move toward the text's."""
    quiet = THEMES["contrast"] if theme.color("paper").lightnessF() > 0.5 else replace(theme, muted=theme.text)
    return replace(theme, muted=quiet.muted, faint=quiet.faint, grid=quiet.grid, weight=max(theme.weight, 1.15))


class Projector(QWidget):
    """views: shared with the main window's plot, so that both show the same zoom."""

    def __init__(
        self, controller: Controller, lesson: LessonBar, views: dict[Hashable, Bounds], on_close: Callable[[], None]
    ) -> None:
        super().__init__()
        self._controller, self.lesson, self._on_close = controller, lesson, on_close
        self._theme = THEMES["light"]
        self._style = Style(self._theme)
        self.stage = Canvas(controller, stage_of, self._style, "Plot", views)
        self.chart = Canvas(controller, side_of, self._style, "Chart")
        self.caption = label(look="projected", wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(lesson.widget)
        self._panes = QHBoxLayout()
        self._panes.addWidget(self.stage)
        self._panes.addWidget(self.chart, 100)
        layout.addLayout(self._panes, 1)
        layout.addWidget(self.caption)
        self.annotations = Annotations(self, self._style)
        self.setWindowTitle("Cluster Explorer: Presenting")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def refresh(self, theme: Theme) -> None:
        self._theme = theme
        self._restyle()
        controller = self._controller
        self.stage.refresh()
        self.chart.refresh()
        self.chart.setVisible(side_of(controller.frame) is not None and not self.lesson.wants_plot_alone)
        self.caption.setVisible(not self.lesson.wants_plot_alone)
        self._panes.setStretch(0, 215 if isinstance(controller.frame.stage, Split) else 165)
        self.lesson.refresh()
        problem = controller.lab_problem
        self.caption.setText(problem.message if problem else controller.frame.caption)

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
        self.caption.setFixedHeight(round(size * (3 if self.width() / scale > 850 else 4)))
        self.lesson.restyle(style)
        self.stage.restyle(style)
        self.chart.restyle(style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.annotations.setGeometry(self.rect())
        self._restyle()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._on_close()

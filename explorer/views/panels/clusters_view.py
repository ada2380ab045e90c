"""The Clusters view: a row of topics over the figure of the chosen one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from explorer.controller.controller import Controller
from explorer.controller.describing import Describing
from explorer.description.topics import TOPICS
from explorer.model.frame import Figure
from explorer.model.table import Table
from explorer.views.panels.name_editor import NameEditor
from explorer.views.plot.canvas import Canvas
from explorer.views.plot.scrolling_canvas import ScrollingCanvas
from explorer.views.theme import Style
from explorer.views.widgets.controls import Dropdown, Growing, box, button, column_in, flow, label

# From this width on, a figure's parts stand side by side.
_WIDE = 680
# In a lower view, coloring is left to the View menu.
_TALL = 280


class _ColumnPicker(Dropdown):
    """Its first item stands for no column."""

    def __init__(self, name: str, tip: str, nothing: str, on_pick: Callable[[str | None], None]) -> None:
        super().__init__(name, tip)
        self._nothing = nothing
        self._table: Table | None = None
        self._names: tuple[str, ...] = ()
        self.setMinimumContentsLength(8)
        self.activated.connect(lambda index: on_pick(self._names[index - 1] if index else None))

    def show_choice(self, table: Table, chosen: str | None) -> None:
        if table is not self._table:
            self._table, names = table, table.names("category") + table.names("number")
            if names != self._names or not self.count():
                self._names = names
                self.clear()
                self.addItems([self._nothing, *names])
        self.setCurrentIndex(self._names.index(chosen) + 1 if chosen in self._names else 0)


class ClustersView(QWidget):
    def __init__(
        self, controller: Controller, style: Style, color_by: Callable[[str | None], None], report: Callable[[], None]
    ) -> None:
        super().__init__()
        self._controller = controller
        self.describing = describing = Describing(controller)
        self._figure: Figure | None = None
        self.canvas = Canvas(controller, lambda _: self._figure, style, "Description")
        self._scroller = ScrollingCanvas(self.canvas)
        self.editor = NameEditor(self.canvas, describing)
        self._topics = {
            topic: button(topic, partial(describing.choose, topic=topic, column=None), tip, "chip")
            for topic, tip in TOPICS.items()
        }
        tip = "Color the points by a column. The clusters keep their shapes"
        self._color = _ColumnPicker("Color by", tip, "cluster", color_by)
        tip = "The column to compare the clusters with"
        self._against = _ColumnPicker("Against", tip, "Choose…", lambda name: describing.choose(against=name))
        self._against_row = box(label("Against", "muted"), self._against, margins=(4, 0), gap=5)
        self._color_row = box(label("Color by", "muted"), self._color, margins=(4, 0), gap=5)
        write = button("Report…", report, "Write a report of these clusters as HTML or PDF, or their profile as CSV")
        bar = flow(*self._topics.values(), self._against_row, self._color_row, write, gap=4)
        layout = column_in(self)
        layout.addWidget(box(Growing(bar), look="canvas", margins=(10, 3)))
        layout.addWidget(self._scroller, 1)
        controller.on_motion.append(self.canvas.redraw)

    def refresh(self) -> None:
        describing, document = self.describing, self._controller.document
        choice, topics, data = describing.choice, describing.topics, document.dataset
        for topic, chip in self._topics.items():
            chip.setVisible(topic in topics)
            chip.setChecked(topic == choice.topic)
        self._against_row.setVisible(choice.topic == "Confusion")
        self._color.show_choice(data.table, document.annotations.color_by)
        self._show_figure()

    def _show_figure(self) -> None:
        is_matrix = self._controller.document.dataset.is_matrix
        self._color_row.setVisible(self.height() >= _TALL and not is_matrix)
        self.describing.wide = self.width() >= _WIDE * self.canvas.state.style.scale
        figure = self.describing.figure()
        if figure is not self._figure:
            self._figure = figure
            self.canvas.show_part(lambda _: figure)
        if self.describing.choice.topic == "Confusion":
            self._against.show_choice(self._controller.document.dataset.table, self.describing.against)
        self._scroller.refresh()
        self.editor.refresh()

    def restyle(self, style: Style) -> None:
        self._scroller.restyle(style)

    def _follow_room(self) -> None:
        if self.isVisible() and not self._controller.closed:
            self._show_figure()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow_room()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_room()

    def hideEvent(self, event: QHideEvent) -> None:
        self.describing.rest()

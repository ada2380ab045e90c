"""The gallery: every example as a card with a thumbnail, what it teaches, and its credit."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from explorer.controller.controller import Controller
from explorer.core.arrays import Floats
from explorer.io.examples import Example, example_groups
from explorer.model.frame import Page, Tile
from explorer.model.geometry import Bounds
from explorer.model.marks import Points, Raster
from explorer.model.prose import Text
from explorer.views.plot.gallery import paint_tile
from explorer.views.prose.page_layout import lay_page
from explorer.views.theme import GAP, Style, Theme
from explorer.views.widgets.controls import Spacer, box, button, check_only, column_in, flow, label, named, scroller

_CARD_WIDTH, _PICTURE, _PAD = 304, 104, 8
_ALL = "All"


def _heat(values: Floats) -> Tile:
    whole = Bounds(0, 0, 1, 1)
    return Tile([Raster(0.08 + 0.8 * values[::-1], whole, smooth=False)], Bounds(-0.08, -0.08, 1.08, 1.08), equal=False)


def thumbnail(example: Example) -> Tile:
    """The points in their known classes. A matrix or a truth table is shown as the table that it is."""
    data = example.dataset()
    if data.matrix:
        return _heat(data.matrix.values / data.matrix.values.max())
    if not data.columns or (example.lab == "features" and len(np.unique(data.plane)) <= 4):
        codes = np.column_stack([column.codes() for column in data.table.columns])[:: 1 + len(data.table) // 17]
        return _heat(codes / codes.max(axis=0).clip(1))
    classes = np.zeros(len(data), dtype=np.intp) if data.classes is None else data.classes
    points = Points(data.plane, lambda rows: classes[rows])
    return Tile([points], Bounds.around(data.plane, 0.1), equal=not data.projection.stretched)


class _Card(QPushButton):
    def __init__(self, example: Example, style: Style) -> None:
        super().__init__()
        named(self, example.title)
        self.setAccessibleDescription(f"{example.teaches} {example.credit}")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.tile, self._style = Tile([], Bounds(0, 0, 1, 1)), style
        texts = [Text(example.title, bold=True), Text(example.teaches, size="small")]
        self._words = lay_page(Page(texts), _CARD_WIDTH - _PICTURE - 3 * _PAD, np.inf, style)
        self._credit = lay_page(Page([Text(example.credit, "muted", "small")]), _CARD_WIDTH - 2 * _PAD, np.inf, style)
        self._credit_top = max(_PICTURE, self._words.height + _PAD) + 2 * _PAD
        self.needed_height = round(self._credit_top + (self._credit.height + _PAD if example.credit else 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_tile(painter, QRectF(_PAD, _PAD, _PICTURE, _PICTURE), self.tile, self._style)
            self._words.draw(painter, _PICTURE + 2 * _PAD, 2 * _PAD)
            self._credit.draw(painter, _PAD, self._credit_top)


class ExampleGallery(QDialog):
    """It opens at once, and the thumbnails follow when a worker has read the data."""

    def __init__(self, parent: QWidget, controller: Controller, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Examples")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller = controller
        self._cards: dict[str, _Card] = {}
        groups = example_groups()
        self._sections = {heading: self._section(heading, members, Style(theme)) for heading, members in groups.items()}
        self._tabs = {
            heading: button(heading, partial(self._narrow, heading), look="tab") for heading in (_ALL, *groups)
        }
        cards = scroller(box(*self._sections.values(), Spacer(), upright=True, margins=(12, 8), gap=2 * GAP))
        cards.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        layout = column_in(self)
        layout.addWidget(box(*self._tabs.values(), Spacer(), look="header", margins=(8, 5), gap=2))
        layout.addWidget(cards)
        self._narrow(_ALL)
        cards.setFocus()
        across = max(2, min(4, (parent.width() - 60) // (_CARD_WIDTH + GAP)))
        self.resize(across * (_CARD_WIDTH + GAP) + 30, parent.height() - 70)
        everything = [example for members in groups.values() for example in members]
        controller.task("thumbnails", "", lambda: {e.name: thumbnail(e) for e in everything}, self._illustrate)
        self.finished.connect(lambda: controller.runner.cancel("thumbnails"))

    def _section(self, heading: str, members: Sequence[Example], style: Style) -> QWidget:
        cards = {example.name: _Card(example, style) for example in members}
        for name, card in cards.items():
            card.setStyleSheet(f"min-height: {max(c.needed_height for c in cards.values())}px; padding: 0")
            card.setFixedWidth(_CARD_WIDTH)
            card.clicked.connect(partial(self._open, name))
        self._cards |= cards
        return box(label(heading, "heading"), flow(*cards.values(), gap=GAP), upright=True)

    def _illustrate(self, tiles: Mapping[str, Tile]) -> None:
        for name, card in self._cards.items():
            card.tile = tiles[name]
            card.update()

    def _narrow(self, chosen: str) -> None:
        check_only(self._tabs, chosen)
        for heading, section in self._sections.items():
            section.setVisible(chosen in (_ALL, heading))

    def _open(self, name: str, _checked: bool = False) -> None:
        self.accept()
        self._controller.open(f"example:{name}")

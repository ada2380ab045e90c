"""Small widgets made the house way. None takes the focus on a click, so the arrow keys stay with the timeline."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QPoint, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QLayoutItem,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QSpinBox,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from explorer.views.theme import GAP, Theme
from explorer.views.widgets.icons import icon

W = TypeVar("W", bound=QWidget)
K = TypeVar("K")

_CHECKABLE_LOOKS = "tab", "small tab", "mode", "chip"


def named(widget: W, name: str, tip: str = "", look: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    # A click on anything else must leave the arrow keys with the timeline.
    takes_typing = isinstance(widget, QLineEdit | QPlainTextEdit | QSpinBox)
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus if takes_typing else Qt.FocusPolicy.TabFocus)
    if look:
        widget.setProperty("look", look)
    return widget


def label(text: str = "", look: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("look", look)
    return made


def literal(text: str) -> str:
    """For buttons and menus, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def _on_click(made: QAbstractButton, act: Callable[[], object]) -> None:
    # A button that is hidden between press and release, as when the lab changes, still reports a click.
    made.clicked.connect(lambda: made.isVisible() and act())


def button(text: str, on_click: Callable[[], object] | None = None, tip: str = "", look: str = "") -> QPushButton:
    made = named(QPushButton(literal(text)), text, tip, look)
    made.setCheckable(look in _CHECKABLE_LOOKS)
    if on_click:
        _on_click(made, on_click)
    return made


def check_only(buttons: Mapping[K, QPushButton], chosen: K) -> None:
    for key, made in buttons.items():
        made.setChecked(key == chosen)


def icon_button(picture: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    """Its icon is drawn by `ink_icons`."""
    made = named(QToolButton(), name, name)
    made.setProperty("picture", picture)
    made.setIconSize(QSize(18, 18))
    made.setFixedSize(25, 25)
    _on_click(made, on_click)
    return made


def action_button(action: QAction) -> QToolButton:
    made = named(QToolButton(), action.text().replace("&", ""))
    made.setDefaultAction(action)
    made.setIconSize(QSize(20, 20))
    made.setFixedSize(32, 32)
    return made


def ink_icons(parent: QWidget, theme: Theme) -> None:
    for made in parent.findChildren(QToolButton):
        if picture := made.property("picture"):
            made.setIcon(icon(picture, theme.text))


class Spacer:
    """Empty room in a box, which takes up what the widgets leave."""


@dataclass(frozen=True)
class Growing:
    """A widget that takes up what the others in its box leave."""

    widget: QWidget


def box(
    *parts: QWidget | Growing | Spacer,
    upright: bool = False,
    look: str = "",
    margins: tuple[int, int] = (0, 0),
    gap: int = GAP,
) -> QFrame:
    """A row or column."""
    frame = QFrame()
    frame.setProperty("look", look)
    layout = QBoxLayout(QBoxLayout.Direction.TopToBottom if upright else QBoxLayout.Direction.LeftToRight, frame)
    layout.setContentsMargins(*margins, *margins)
    layout.setSpacing(gap)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif isinstance(part, Growing):
            layout.addWidget(part.widget, stretch=1)
        else:
            layout.addStretch(1)
    return frame


def column_in(parent: QWidget) -> QVBoxLayout:
    """With no margins and no gaps."""
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    return layout


def scroller(content: QWidget) -> QScrollArea:
    """It scrolls up and down only."""
    made = QScrollArea(widgetResizable=True)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setWidget(content)
    return made


def dialog_form(fields: Mapping[str, QWidget], note: QWidget) -> tuple[QWidget, QFormLayout]:
    """Fields by their titles, over a note."""
    form = QWidget()
    rows = QFormLayout(form)
    rows.setContentsMargins(0, 0, 0, 0)
    rows.setSpacing(10)
    for title, field in fields.items():
        rows.addRow(title, field)
    rows.addRow(note)
    return form, rows


class Dropdown(QComboBox):
    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__()
        named(self, name, tip)
        # On Linux, Qt gives a screen reader the chosen text in place of the name.
        self.setAccessibleDescription(f"{name}. {tip}".strip())
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(16)
        # The usual delegate ignores the stylesheet.
        self.setItemDelegate(QStyledItemDelegate(self))
        self._clicked = False

    def offer(self, options: Mapping[Any, str]) -> None:
        """Each value, and its words. `currentData` gives the one chosen."""
        self.clear()
        for value, text in options.items():
            self.addItem(text, value)

    def select(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._clicked = True
        super().mousePressEvent(event)

    def hidePopup(self) -> None:
        super().hidePopup()
        if self._clicked:
            self._clicked = False
            self.clearFocus()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling the form past it must not change it.
        event.ignore()


def dropdown(name: str, options: Mapping[Any, str], chosen: object) -> Dropdown:
    made = Dropdown(name)
    made.offer(options)
    made.select(chosen)
    return made


class Slider(QSlider):
    """A click anywhere on the track takes the handle there and holds it."""

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, name, tip)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - 8) / max(1, self.width() - 16)
            self.setValue(self.minimum() + round(max(0, min(share, 1)) * (self.maximum() - self.minimum())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def show_value(self, value: int, high: int) -> None:
        with QSignalBlocker(self):
            self.setRange(0, high)
            if not self.isSliderDown():
                self.setValue(value)


class Flow(QLayout):
    """Widgets in a row that wraps."""

    def __init__(self, parent: QWidget, gap: int) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self._gap = gap
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(120, self.heightForWidth(10_000))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        shown = [item for item in self._items if not item.isEmpty()]
        height = max((item.sizeHint().height() for item in shown), default=0)
        places, corner = [], QPoint()
        for item in shown:
            size = QSize(item.sizeHint().width(), height)
            if corner.x() and corner.x() + size.width() > width:
                corner = QPoint(0, corner.y() + height + self._gap)
            places.append((item, QRect(corner, size)))
            corner = corner + QPoint(size.width() + self._gap, 0)
        return places


def flow(*widgets: QWidget, gap: int = 6) -> QWidget:
    holder = QWidget()
    layout = Flow(holder, gap)
    for widget in widgets:
        layout.addWidget(widget)
    return holder


class ButtonRow:
    """Buttons that come and go. They are reused, so that one reached with Tab keeps the focus when its text changes.

    press: hears the index of the one that was clicked.
    """

    def __init__(self, holder: QWidget, press: Callable[[int], None], look: str = "") -> None:
        self._holder, self._press, self._look = holder, press, look
        self.buttons: list[QPushButton] = []

    def show(self, count: int) -> list[QPushButton]:
        layout = self._holder.layout()
        assert layout
        while len(self.buttons) < count:
            self.buttons.append(button("", partial(self._press, len(self.buttons)), look=self._look))
            layout.addWidget(self.buttons[-1])
        for index, made in enumerate(self.buttons):
            made.setVisible(index < count)
        return self.buttons[:count]

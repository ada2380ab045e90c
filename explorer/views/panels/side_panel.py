"""The panel beside the plot: the lab's form above its chart."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from explorer.controller.controller import Controller
from explorer.labs.registry import lab_named
from explorer.model.document import Edit
from explorer.views.panels.lab_form import LabForm
from explorer.views.plot.canvas import Canvas
from explorer.views.widgets.controls import ink_icons

# The chart keeps the rest, however long the form.
_MOST_OF_HEIGHT = 0.58
# Any wider, and a stepper's two buttons are a journey apart.
_WIDEST_FORM = 440


def _column(parent: QWidget) -> QVBoxLayout:
    layout = QVBoxLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    return layout


class SidePanel(QWidget):
    """A lab's form is built when it is first needed."""

    def __init__(self, controller: Controller, chart: Canvas) -> None:
        super().__init__()
        self._controller, self._chart = controller, chart
        self._forms: dict[tuple[str, bool], LabForm] = {}
        self.modes = QWidget()
        self._mode_rows = _column(self.modes)
        self._holder = QWidget()
        self._holder.setMaximumWidth(_WIDEST_FORM)
        self._stack = _column(self._holder)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self._holder)
        self._layout = _column(self)
        self._layout.addWidget(self._scroller)
        self._layout.addWidget(chart, 1)
        self.setMinimumWidth(290)

    def refresh(self) -> None:
        controller = self._controller
        document, frame = controller.document, controller.frame
        main = self._form(document.lab, controller.edit, nested=False)
        main.refresh(document, frame)
        inner = None
        if nested := controller.lab.nested(document):
            inner = self._form(nested.lab, controller.edit_nested, nested=True)
            inner.refresh(nested, None)
        for form in self._forms.values():
            form.setVisible(form in (main, inner))
            form.tabs.setVisible(form is main)
            form.modes.setVisible(form is main)
        self._size_forms()

    def _form(self, lab: str, edit: Callable[[Edit], None], *, nested: bool) -> LabForm:
        if (lab, nested) not in self._forms:
            form = self._forms[lab, nested] = LabForm(self._controller, lab_named(lab), edit, nested)
            self._stack.insertWidget(-1 if nested else 0, form)
            self._layout.insertWidget(1, form.tabs)
            self._mode_rows.addWidget(form.modes)
            ink_icons(form, self._chart.state.style.theme)
        return self._forms[lab, nested]

    def _size_forms(self) -> None:
        shown = [form for form in self._forms.values() if not form.isHidden()]
        width = min(self.width(), _WIDEST_FORM)
        needed = sum(f.heightForWidth(width) if f.hasHeightForWidth() else f.sizeHint().height() for f in shown)
        self._scroller.setFixedHeight(min(needed, round(_MOST_OF_HEIGHT * self.height())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_forms()

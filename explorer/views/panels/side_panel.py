"""The panel beside the plot: the lab's form above its chart."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.controller.controller import Controller
from explorer.labs.registry import lab_named
from explorer.model.document import Edit
from explorer.model.frame import Frame
from explorer.views.appearance import Appearance
from explorer.views.panels.lab_form import LabForm
from explorer.views.panels.side_views import SideView
from explorer.views.theme import Style
from explorer.views.widgets.controls import column_in, ink_icons, scroller

# However long the form, what is under it keeps this much.
_CHART_HEIGHT = 300
# With less left for the form, it and the chart take turns.
_LEAST_FORM_HEIGHT = 130
# Any wider, and a stepper's two buttons are a journey apart.
_WIDEST_FORM = 440
_BAR = Qt.ScrollBarPolicy


class _FormTab(QWidget):
    """Holds the form in a short window. The panel refreshes the form itself."""

    def refresh(self) -> None: ...

    def restyle(self, style: Style) -> None: ...


class SidePanel(QWidget):
    """A lab's form is built when it is first needed.

    form_view: for the row of tabs, which shows the form where the panel is too short for it and a chart.
    """

    became_short_or_tall = Signal()

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller, self._appearance = controller, appearance
        self._forms: dict[tuple[str, bool], LabForm] = {}
        self.modes = QWidget()
        self._mode_rows = column_in(self.modes)
        self._holder = QWidget()
        self._holder.setMaximumWidth(_WIDEST_FORM)
        self._stack = column_in(self._holder)
        self._stack.addStretch(1)
        self._holder.installEventFilter(self)
        self._scroller = scroller(self._holder)
        self._layout = column_in(self)
        self._layout.addWidget(self._scroller, 1)
        self._below: QWidget | None = None
        self._form_tab = _FormTab(self)
        self._form_tab.hide()
        self._in_tab = column_in(self._form_tab)
        self._wanted_below = 0
        self.is_short = False
        self.form_view = SideView("Settings", "", lambda: self._form_tab, lambda: self._form_is_a_tab, leads=True)
        self.setMinimumWidth(290)

    @property
    def _form_is_a_tab(self) -> bool:
        return self.is_short and self._below is not None

    def hold(self, widget: QWidget | None) -> None:
        """What goes under the form. With None the form has the whole panel."""
        self._below = widget
        if widget and widget.parent() is not self:
            self._layout.addWidget(widget, 1)
        if self._form_is_a_tab and self._scroller.parent() is self:
            self._in_tab.addWidget(self._scroller)
        elif not self._form_is_a_tab and self._scroller.parent() is not self:
            self._layout.insertWidget(0, self._scroller, 1)

    def refresh(self, wanted_below: float) -> None:
        """wanted_below: a height for which the form should give way, as far as it can."""
        controller, self._wanted_below = self._controller, round(wanted_below)
        document, frame = controller.document, controller.frame
        main = self._form(document.lab, controller.edit, nested=False)
        main.refresh(document, frame)
        inner = None
        if nested := controller.lab.nested(document):
            inner = self._form(nested.lab, controller.edit_nested, nested=True)
            inner.refresh(nested, Frame(frame.stage, "", values=frame.values))
        for form in self._forms.values():
            form.setVisible(form in (main, inner))
            form.modes.setVisible(form is main)
        self._size_forms()

    def _form(self, lab: str, edit: Callable[[Edit], None], *, nested: bool) -> LabForm:
        if (lab, nested) not in self._forms:
            form = self._forms[lab, nested] = LabForm(self._controller, lab_named(lab), edit, nested)
            self._stack.insertWidget(self._stack.count() - 1 if nested else 0, form)
            self._mode_rows.addWidget(form.modes)
            ink_icons(form, self._appearance.theme)
        return self._forms[lab, nested]

    def _size_forms(self) -> None:
        if self.is_short:
            self._scroller.setMaximumHeight(self.maximumHeight())
            self._scroller.setMinimumHeight(0)
            self._scroller.setVerticalScrollBarPolicy(_BAR.ScrollBarAsNeeded)
            return
        shown = [form for form in self._forms.values() if not form.isHidden()]
        width = min(self.width(), _WIDEST_FORM)
        needed = sum(f.heightForWidth(width) if f.hasHeightForWidth() else f.sizeHint().height() for f in shown)
        left_over = self.height() - max(_CHART_HEIGHT, self._wanted_below)
        self._scroller.setFixedHeight(min(needed, max(left_over, _LEAST_FORM_HEIGHT)))
        # A scrollbar narrows the form, whose buttons then wrap and make it seem to need one.
        fits = needed <= self._scroller.height()
        self._scroller.setVerticalScrollBarPolicy(_BAR.ScrollBarAlwaysOff if fits else _BAR.ScrollBarAsNeeded)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A form's height is known only once its rows of buttons have been laid out.
        if event.type() == QEvent.Type.LayoutRequest:
            self._size_forms()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        was_short, self.is_short = self.is_short, self.height() < _CHART_HEIGHT + _LEAST_FORM_HEIGHT
        self._size_forms()
        if self.is_short != was_short:
            self.became_short_or_tall.emit()

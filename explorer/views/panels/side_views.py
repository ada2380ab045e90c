"""The lab's charts, and whatever else can be shown in their place, under one row of tabs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, cast

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedLayout, QWidget

from explorer.controller.controller import Controller
from explorer.labs.base.kinds import Choice
from explorer.labs.base.settings import Setting
from explorer.model.document import Edit
from explorer.views.plot.scrolling_canvas import ScrollingCanvas
from explorer.views.theme import Style
from explorer.views.widgets.controls import ButtonRow, Growing, action_button, box, column_in, flow, literal


class ViewWidget(Protocol):
    """A QWidget with these methods, such as a ScrollingCanvas. Only the one on show is refreshed."""

    def refresh(self) -> None: ...

    def restyle(self, style: Style) -> None: ...


@dataclass(frozen=True, eq=False)
class SideView:
    """make: builds its widget, when it is first shown. available: whether it has a tab now, which must be quick.

    leads: its tab comes before the charts'.
    """

    title: str
    tip: str
    make: Callable[[], ViewWidget]
    available: Callable[[], bool]
    leads: bool = False


@dataclass(frozen=True)
class _Tab:
    title: str
    tip: str
    checked: bool
    choose: Callable[[], None]


class SideViews(QWidget):
    """enlarged: it is wanted on the stage, where the window puts it."""

    def __init__(self, controller: Controller, chart: ScrollingCanvas) -> None:
        super().__init__()
        self._controller, self._chart, self._style = controller, chart, chart.canvas.state.style
        self._views: list[SideView] = []
        self._widgets: dict[SideView, ViewWidget] = {}
        self._chosen: str | None = None
        self._subject = self._present_subject()
        self.enlarged = False
        self._tabs: list[_Tab] = []
        self._row = flow(gap=0)
        self._buttons = ButtonRow(self._row, lambda index: self._tabs[index].choose(), "small tab")
        self._bar = box(Growing(self._row), look="paper", margins=(2, 3), gap=0)
        self._stack = QStackedLayout()
        self._stack.addWidget(chart)
        layout = column_in(self)
        layout.addWidget(self._bar)
        layout.addLayout(self._stack, 1)

    def add(self, view: SideView) -> None:
        self._views.append(view)

    def add_enlarge_button(self, action: QAction) -> None:
        made = action_button(action)
        made.setFixedSize(24, 26)
        layout = self._bar.layout()
        assert layout
        layout.addWidget(made)

    @property
    def tabs_height(self) -> int:
        return self._bar.height()

    @property
    def available(self) -> list[SideView]:
        return [view for view in self._views if view.available()]

    @property
    def current(self) -> SideView | None:
        """None for the lab's chart."""
        return next((view for view in self._views if view.title == self._chosen and view.available()), None)

    def choose(self, title: str | None, *, enlarged: bool = False) -> None:
        """The view of that title, or with None the lab's chart."""
        self._chosen, self.enlarged, self._subject = title, enlarged, self._present_subject()
        self._controller.announce()

    def toggle_enlarged(self) -> None:
        self.choose(self._chosen, enlarged=not self.enlarged)

    def restyle(self, style: Style) -> None:
        self._style = style
        for widget in (self._chart, *self._widgets.values()):
            widget.restyle(style)

    def _present_subject(self) -> tuple[str, int]:
        document = self._controller.document
        return document.lab, document.dataset.table.lineage

    def follow_lab(self) -> None:
        """Another lab, or other data, must show its own plot first."""
        if self._subject != (subject := self._present_subject()):
            self._subject, self.enlarged = subject, False

    def refresh(self) -> None:
        current = self.current
        widget = self._widget_of(current) if current else self._chart
        self._stack.setCurrentWidget(cast(QWidget, widget))
        widget.refresh()
        others = self.available
        self._show_tabs(
            [
                *(self._view_tab(view, current) for view in others if view.leads),
                *self._chart_tabs(on_show=current is None),
                *(self._view_tab(view, current) for view in others if not view.leads),
            ]
        )

    def _widget_of(self, view: SideView) -> ViewWidget:
        if view not in self._widgets:
            widget = self._widgets[view] = view.make()
            widget.restyle(self._style)
            self._stack.addWidget(cast(QWidget, widget))
        return self._widgets[view]

    def _view_tab(self, view: SideView, current: SideView | None) -> _Tab:
        choose = partial(self.choose, view.title, enlarged=self.enlarged)
        return _Tab(view.title, view.tip, view is current, choose)

    def _chart_tabs(self, *, on_show: bool) -> list[_Tab]:
        controller = self._controller
        settings = controller.lab.settings(controller.document)
        tabs = []
        for setting in controller.lab.declared.values():
            if setting.place == "tabs" and setting.is_shown(settings) and setting.name not in controller.frame.hidden:
                assert isinstance(setting.kind, Choice)
                value = getattr(settings, setting.name) or controller.frame.values.get(setting.name)
                for option, title in setting.kind.options.items():
                    choose = partial(self._choose_chart, setting, option)
                    tabs.append(_Tab(title, "", on_show and option == value, choose))
        return tabs or [_Tab("Chart", "", on_show, partial(self.choose, None, enlarged=self.enlarged))]

    def _choose_chart(self, setting: Setting, option: Any) -> None:
        with self._controller.one_announcement():
            self._chosen = None
            self._controller.edit(Edit(f"Change {setting.label}", {setting.name: option}, place=setting.goes_to))

    def _show_tabs(self, tabs: list[_Tab]) -> None:
        titles_change = [tab.title for tab in tabs] != [tab.title for tab in self._tabs]
        self._tabs = tabs
        for made, tab in zip(self._buttons.show(len(tabs)), tabs, strict=True):
            made.setChecked(tab.checked)
            if made.accessibleName() != tab.title:
                made.setText(literal(tab.title))
                made.setAccessibleName(tab.title)
                made.setToolTip(tab.tip)
        if titles_change:
            # The row's height depends on them, and would otherwise follow only a few events later.
            self._row.updateGeometry()
            self._bar.updateGeometry()

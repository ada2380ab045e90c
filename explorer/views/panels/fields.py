"""One editor for each kind of setting."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.controller.controller import Controller
from explorer.core.errors import InputError
from explorer.core.rounding import rounded
from explorer.labs.base.kinds import Choice, ColumnName, Flag, Real, TypedList, Whole
from explorer.labs.base.settings import Setting
from explorer.views.widgets.controls import Dropdown, Growing, Slider, box, button, check_only, flow, icon_button, named

_NOTCHES = 1_000
_LONG_DECIMAL = re.compile(r"(\d+)\.\d{10,}(?:e[-+]\d+)?")


@dataclass(frozen=True)
class Field:
    widget: QWidget
    show: Callable[[Any], None]


def field_for(setting: Setting, controller: Controller, change: Callable[[Any], None]) -> Field:
    if setting.clearable:
        return _clearable(setting, change)
    match setting.kind:
        case Flag():
            return _chip(setting, change)
        case Choice(options) if setting.place == "modes":
            return _modes(dict(options), change)
        case Choice(options):
            return _dropdown(setting, lambda: dict(options), change)
        case ColumnName():
            return _dropdown(setting, lambda: {n: n for n in controller.document.dataset.table.names()}, change)
        case TypedList() as kind:
            return _list(setting, kind, controller, change)
        case Whole(span=None) as kind:
            return _stepper(setting, kind, controller, change)
        case Whole() | Real() as kind if kind.span:
            return _slider(setting, kind, controller, change)
    return _typed(setting, controller, change)


def _clearable(setting: Setting, change: Callable[[Any], None]) -> Field:
    text = named(QLineEdit(), setting.label, setting.help)
    text.setReadOnly(True)
    text.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show(value: Any) -> None:
        text.setText(setting.kind.words(value))
        text.setCursorPosition(0)

    clear = icon_button("close", f"Clear {setting.label.lower()}", lambda: change(setting.default))
    return Field(box(Growing(text), clear, gap=2), show)


def _chip(setting: Setting, change: Callable[[Any], None]) -> Field:
    chip = button(setting.label, lambda: change(chip.isChecked()), setting.help, "chip")
    return Field(chip, chip.setChecked)


def _modes(options: dict[str, str], change: Callable[[Any], None]) -> Field:
    tabs = {name: button(text, partial(change, name), look="mode") for name, text in options.items()}
    return Field(flow(*tabs.values(), gap=2), partial(check_only, tabs))


def _dropdown(setting: Setting, options: Callable[[], dict[str, str]], change: Callable[[Any], None]) -> Field:
    dropdown = Dropdown(setting.label, setting.help)
    dropdown.setPlaceholderText("Automatic" if isinstance(setting.kind, Choice) else "Choose…")
    dropdown.activated.connect(lambda index: change(dropdown.itemData(index)))
    listed: dict[str, str] = {}

    def show(value: str | None) -> None:
        nonlocal listed
        if (current := options()) != listed:
            listed = current
            dropdown.offer(listed)
        dropdown.select(value)

    return Field(dropdown, show)


def _short(value: float) -> str:
    if isinstance(value, int) or 1_000 <= value < 10**6:
        return str(round(value))
    return re.sub(r"e\+?(-?)0?", r"e\1", f"{value:.4g}")


def _line_edit(setting: Setting, controller: Controller, change: Callable[[Any], None]) -> QLineEdit:
    """A list that is refused stays, to be corrected."""
    edit = named(QLineEdit(), setting.label, setting.help)

    def commit() -> None:
        if not edit.isModified():
            return
        text = edit.text().strip()
        try:
            value = setting.typed(text, controller.document.data, edit.accessibleName()) if text else setting.default
        except InputError as error:
            edit.setModified(isinstance(setting.kind, TypedList))
            controller.report(error)
            return
        edit.setModified(False)
        change(value)

    edit.editingFinished.connect(commit)
    edit.returnPressed.connect(edit.clearFocus)
    return edit


def _show_text(edit: QLineEdit, text: str) -> None:
    if not edit.isModified() and edit.text() != text:
        # A field reached with Tab is about to be typed over, even if a run ends in between.
        is_typed_over = edit.hasFocus() and edit.selectedText() == edit.text()
        edit.setText(text)
        edit.setCursorPosition(0)
        if is_typed_over:
            edit.selectAll()


def _typed(setting: Setting, controller: Controller, change: Callable[[Any], None]) -> Field:
    edit = _line_edit(setting, controller, change)
    edit.setAlignment(Qt.AlignmentFlag.AlignCenter)
    edit.setPlaceholderText("Auto" if setting.default is None else "")
    return Field(edit, lambda value: _show_text(edit, "" if value is None else _short(value)))


def _list(setting: Setting, kind: TypedList, controller: Controller, change: Callable[[Any], None]) -> Field:
    edit, shown = _line_edit(setting, controller, change), None

    def show(value: Any) -> None:
        nonlocal shown
        if value != shown:
            # Text that was refused gives way to a value from elsewhere, such as a click or an undo.
            edit.setModified(edit.isModified() and edit.hasFocus())
            shown = value
        edit.setPlaceholderText(kind.example(controller.document.data))
        _show_text(edit, "" if value is None else _LONG_DECIMAL.sub(_shortened_decimal, kind.words(value)))

    return Field(edit, show)


def _shortened_decimal(found: re.Match[str]) -> str:
    """A third as 1/3, and any other long number to a few digits."""
    from fractions import Fraction

    value = float(found[0])
    fraction = Fraction(value).limit_denominator(100)
    return str(fraction) if float(fraction) == value else f"{value:.{max(4, len(found[1]) + 2)}g}"


def _stepper(setting: Setting, kind: Whole, controller: Controller, change: Callable[[Any], None]) -> Field:
    typed, current = _typed(setting, controller, change), kind.low
    less = icon_button("minus", f"Lower {setting.label}", lambda: change(max(kind.low, current - 1)))
    more = icon_button("plus", f"Raise {setting.label}", lambda: change(min(kind.high, current + 1)))

    def show(value: int | None) -> None:
        nonlocal current
        current = kind.low if value is None else value
        typed.show(value)

    return Field(box(less, Growing(typed.widget), more, look="stepper", gap=0), show)


def _slider(setting: Setting, kind: Whole | Real, controller: Controller, change: Callable[[Any], None]) -> Field:
    typed, slider = _typed(setting, controller, change), Slider(f"{setting.label} slider", setting.help)
    typed.widget.setFixedWidth(62)
    warp, unwarp = (math.log, math.exp) if isinstance(kind, Real) and kind.log else (float, float)
    low, high, notches = 0.0, 1.0, _NOTCHES

    def slide(notch: int) -> None:
        value = unwarp(low + (high - low) * notch / notches)
        change(round(value) if isinstance(kind, Whole) else min(max(rounded(value), kind.low), kind.high))

    def show(value: float | None) -> None:
        nonlocal low, high, notches
        assert kind.span
        if not slider.isSliderDown():
            low, high = map(warp, kind.span(controller.document.data))
            notches = max(1, round(high - low)) if isinstance(kind, Whole) else _NOTCHES
        share = (warp(value) - low) / (high - low or 1) if value else 0
        slider.setSingleStep(max(1, notches // 50))
        slider.show_value(round(notches * max(0, min(share, 1))), notches)
        typed.show(value)

    slider.sliderPressed.connect(controller.begin_drag)
    slider.sliderReleased.connect(controller.end_drag)
    slider.valueChanged.connect(slide)
    return Field(box(Growing(slider), typed.widget, gap=6), show)

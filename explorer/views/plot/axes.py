"""The room that axes take, and their round ticks. The window's AxisItems and the exports both follow this."""

import math
from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QRectF

from explorer.model.frame import Axis, Plot
from explorer.model.geometry import Bounds
from explorer.model.words import number
from explorer.views.pens import elided
from explorer.views.plot.viewport import Viewport
from explorer.views.theme import Style, text_width

# Between the numbers of the y axis and the plot.
LABEL_GAP = 6

Ticks = list[tuple[float, str]]


def _round_ticks(low: float, high: float, most: float, *, whole: bool = False) -> Ticks:
    if high <= low:
        return []
    rough = (high - low) / max(most, 2.5)
    power = 10.0 ** math.floor(math.log10(rough))
    steps = [max(power * multiple, 1 if whole else 0) for multiple in (0.5, 1, 2, 5, 10)]
    index = next(index for index, step in enumerate(steps) if step >= rough)
    # One number alone gives no scale.
    has_two = math.floor(high / steps[index]) > math.ceil(low / steps[index])
    step = steps[index if has_two else max(0, index - 1)]
    whole_digits = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    digits = whole_digits - math.floor(math.log10(step)) + 1
    if digits > 5 and whole_digits <= 15:
        # Timestamps and map coordinates differ only in their last digits, so a power of ten saves no room.
        digits = max(digits, whole_digits)
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [(index * step, number(index * step, digits)) for index in multiples]


def height_of_x_axis(plot: Plot, style: Style) -> float:
    rows = (plot.x.ticks != ()) + bool(plot.x.title)
    return rows * style.line_height + 2 * style.scale


def _logarithmic_ticks(low: float, high: float, most: float) -> Ticks:
    """Round numbers, placed at their natural logarithms."""
    least, greatest = (math.exp(min(max(end, -600), 600)) for end in (low, high))
    if greatest < 6 * least:
        return [(math.log(value), text) for value, text in _round_ticks(least, greatest, most)]
    decades_apart = (high - low) / math.log(10) / max(most, 2.5)
    multiples = (1, 2, 5) if decades_apart < 0.4 else (1, 3) if decades_apart < 0.6 else (1,)
    powers = range(math.floor(math.log10(least)), math.ceil(math.log10(greatest)) + 1)
    values = (m * 10.0**power for power in powers if power % math.ceil(decades_apart) == 0 for m in multiples)
    return [(math.log(value), number(value)) for value in values if least <= value <= greatest]


def ticks(axis: Axis, low: float, high: float, most: float) -> Ticks:
    if axis.ticks is not None:
        return [(value, text) for value, text in axis.ticks if low <= value <= high]
    if (units := axis.units) is None:
        return _round_ticks(low, high, most, whole=axis.whole)
    ends = units.offset + units.factor * low, units.offset + units.factor * high
    found = _logarithmic_ticks(*ends, most) if units.log else _round_ticks(*ends, most, whole=axis.whole)
    return [((value - units.offset) / units.factor, text) for value, text in found]


def _all_y_ticks(plot: Plot, viewport: Viewport, style: Style) -> Ticks:
    spacing = (64 if plot.equal else 40) * style.scale
    return ticks(plot.y, viewport.bounds.bottom, viewport.bounds.top, viewport.rect.height() / spacing)


@dataclass(frozen=True)
class AxesLayout:
    """outer: the plot with its axes. viewport: the part that is left for the marks."""

    plot: Plot
    outer: QRectF
    viewport: Viewport
    style: Style

    @classmethod
    def of(cls, plot: Plot, outer: QRectF, bounds: Bounds, style: Style) -> Self:
        unit, line = style.scale, style.line_height
        rect = outer.adjusted(line if plot.y.title else 0, 0, 0, -height_of_x_axis(plot, style))
        if texts := [text for _, text in _all_y_ticks(plot, Viewport.fit(rect, bounds, plot.equal), style)]:
            widest = max(text_width(text, style.font()) for text in texts) + 8 * unit
            # In coarse steps, so that the plot does not twitch as the numbers change.
            rect.setLeft(rect.left() + min(math.ceil(widest / (16 * unit)) * 16 * unit, 0.45 * rect.width()))
        return cls(plot, outer, Viewport.fit(QRectF(rect.toRect()), bounds, plot.equal), style)

    def x_of(self, value: float) -> float:
        rect, bounds = self.viewport.rect, self.viewport.bounds
        return rect.left() + (value - bounds.left) / bounds.width * rect.width()

    def y_of(self, value: float) -> float:
        rect, bounds = self.viewport.rect, self.viewport.bounds
        return rect.top() + (bounds.top - value) / bounds.height * rect.height()

    def x_ticks(self) -> Ticks:
        """One whose text would overlap the one before, or run off the edge, has none."""
        style, bounds, covered, kept = self.style, self.viewport.bounds, -math.inf, []
        width = self.viewport.rect.width()
        found = ticks(self.plot.x, bounds.left, bounds.right, width / (64 * style.scale))
        widest = max((text_width(text, style.font()) for _, text in found), default=0)
        if widest + 12 * style.scale > width / max(1, len(found)):
            # Long numbers need wider steps, or only some would be written, at uneven intervals.
            found = ticks(
                self.plot.x, bounds.left, bounds.right, width / max(64 * style.scale, widest + 16 * style.scale)
            )
        for value, text in found:
            x, half = self.x_of(value), text_width(text, style.font()) / 2
            fits = x - half > covered and x + half < self.outer.right() + 8 * style.scale
            kept.append((value, text if fits else ""))
            covered = x + half + 7 * style.scale if fits else covered
        return kept

    def y_ticks(self) -> Ticks:
        """One whose text would overlap the one before has none. A name may be cut short, but never a number."""
        style, font, last, kept = self.style, self.style.font(), math.inf, []
        title = style.line_height if self.plot.y.title else 0
        room = self.viewport.rect.left() - self.outer.left() - title - LABEL_GAP * style.scale
        for value, text in _all_y_ticks(self.plot, self.viewport, style):
            if abs(self.y_of(value) - last) >= font.pixelSize():
                kept.append((value, elided(text, font, room) if self.plot.y.ticks else text))
                last = self.y_of(value)
            else:
                kept.append((value, ""))
        return kept

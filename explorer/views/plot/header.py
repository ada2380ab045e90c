"""The lines above a plot: its title, its legend and its notices. Its footnotes are laid out in the same way."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from explorer.model.frame import LegendEntry, Notice, Plot
from explorer.model.marks import Key
from explorer.views.pens import draw_symbol, pen, write
from explorer.views.prose.laid_out import LaidOut
from explorer.views.targets import Target
from explorer.views.theme import Style, text_width

WHOLE_LEGEND: Key = ("whole legend",)
# Even a whole legend must leave room for its plot.
_MOST_LEGEND_ROWS = 8
# Notices that take no more of the width stand at the right of the legend's row.
_NOTICES_BESIDE_LEGEND = 0.42


def _draw_swatch(painter: QPainter, box: QRectF, entry: LegendEntry, style: Style) -> None:
    unit, color = style.scale, style.theme.color(entry.ink)
    x, y = box.left(), box.center().y()
    if entry.symbol in ("cluster", "box"):
        painter.setPen(pen(color, 0))
        painter.setBrush(color)
        shape = entry.ink if entry.shape is None else entry.shape
        draw_symbol(painter, x + 5 * unit, y, shape if entry.symbol == "cluster" else 1, 4.2 * unit)
    elif entry.symbol == "hollow":
        painter.setPen(pen(color, style.stroke(1.4)))
        painter.setBrush(style.theme.color("paper"))
        draw_symbol(painter, x + 5 * unit, y, 0, 3.6 * unit)
    else:
        painter.setPen(pen(color, style.stroke(1.8), entry.symbol == "dashed"))
        painter.drawLine(QLineF(x + unit, y, box.right() - 5 * unit, y))


class _HeaderRows:
    """Fills the header from the top. top: that of the row being filled."""

    def __init__(self, width: float, style: Style) -> None:
        self._width, self._style = width, style
        self.top = 0.0
        self.drawings: list[Callable[[QPainter], None]] = []
        self.targets: list[Target] = []
        self._written: list[tuple[QRectF, str]] = []

    def _box(self, left: float, width: float | None = None) -> QRectF:
        return QRectF(left, self.top, self._width - left if width is None else width, self._style.line_height)

    def _write(self, box: QRectF, text: str, font: QFont, color: QColor | str) -> None:
        self.drawings.append(partial(write, rect=box, text=text, font=font, color=color))
        self._written.append((box, text))

    def _next_row(self) -> None:
        self.top += self._style.line_height

    def add_title(self, title: str) -> None:
        """On two lines if it needs them."""
        font = self._style.font("body", bold=True)
        words = title.split(" ")
        count = len(words)
        while count > 1 and text_width(" ".join(words[:count]), font) > self._width + 1:
            count -= 1
        for line in filter(None, (" ".join(words[:count]), " ".join(words[count:]))):
            self._write(self._box(0), line, font, self._style.theme.text)
            self._next_row()
        self.top += 2 * self._style.scale

    def _add_link(self, left: float, text: str, key: Key | None, tip: str = "") -> None:
        font = self._style.font(bold=True)
        box = self._box(left, text_width(text, font))
        self._write(box, text, font, self._style.theme.accent)
        self.targets.append(Target(box, key, tip, name=text, role="link"))

    def add_legend(self, entries: Sequence[LegendEntry], rows: int, right: float, *, whole: bool) -> None:
        """right: where the first row must end. Entries past the last row give way to a link that shows them."""
        style, unit, font, x, row = self._style, self._style.scale, self._style.font(), 0.0, 1
        for index, entry in enumerate(entries):
            swatch = (22 if entry.symbol in ("line", "dashed") else 14) * unit
            width = swatch + text_width(entry.text, font)
            is_last = index == len(entries) - 1
            needs_link = (row == rows and not is_last) or (whole and is_last and row > 1)
            if x and x + width + (64 * unit if needs_link else 0) > right:
                if row == rows:
                    self._add_rest(x, entries[index:])
                    break
                x, row, right = 0, row + 1, self._width
                self._next_row()
            self.drawings.append(partial(_draw_swatch, box=self._box(x, swatch), entry=entry, style=style))
            self._write(self._box(x + swatch, right - x - swatch), entry.text, font, style.theme.muted)
            x += width + 14 * unit
        else:
            if whole and row > 1 and style.live:
                self._add_link(x, "Fewer", WHOLE_LEGEND)
        self._next_row()

    def _add_rest(self, left: float, entries: Sequence[LegendEntry]) -> None:
        text, style = f"{len(entries)} more", self._style
        if style.live:
            self._add_link(left, text, WHOLE_LEGEND, " · ".join(entry.text for entry in entries[:40]))
        else:
            self._write(self._box(left), text, style.font(), style.theme.muted)

    def _link_width(self, notice: Notice) -> float:
        style = self._style
        return text_width(notice.link, style.font(bold=True)) + 5 * style.scale if notice.link and style.live else 0

    def width_of(self, notices: Sequence[Notice]) -> float:
        font, gaps = self._style.font(), 16 * self._style.scale * max(0, len(notices) - 1)
        return sum(text_width(notice.text, font) + self._link_width(notice) for notice in notices) + gaps

    def add_notices(self, notices: Sequence[Notice], x: float = 0.0, *, quiet: bool = False) -> None:
        """On as many rows as they need, of which the last is left unfinished."""
        style, font = self._style, self._style.font()
        for notice in notices:
            link_width = self._link_width(notice)
            width = min(text_width(notice.text, font), self._width - link_width)
            if x and x + width + link_width > self._width + 1:
                x = 0
                self._next_row()
            self._write(self._box(x, width), notice.text, font, style.theme.muted if quiet else style.theme.warn)
            if width < text_width(notice.text, font):
                self.targets.append(Target(self._box(x, width), tip=notice.text))
            if link_width:
                self._add_link(x + width + 5 * style.scale, notice.link, notice.key)
            x += width + link_width + 16 * style.scale

    def laid_out(self, height: float) -> LaidOut:
        def draw(painter: QPainter, x: float, y: float) -> None:
            painter.translate(x, y)
            for drawing in self.drawings:
                drawing(painter)
            painter.translate(-x, -y)

        def outline() -> list[Target]:
            entries = []
            for box, text in sorted(self._written, key=lambda each: (each[0].top(), each[0].left())):
                link = next((target for target in self.targets if target.key and target.rect == box), None)
                entries.append(link or Target(box, name=text, role="text"))
            return entries

        return LaidOut(self._width, height, draw, lambda: self.targets, outline)


def lay_header(plot: Plot, width: float, style: Style, whole_legend: bool) -> LaidOut:
    """A plot that holds still has one row for its legend, however many entries come, unless all are asked for."""
    rows, notices = _HeaderRows(width, style), plot.notices
    if plot.title:
        rows.add_title(plot.title)
    if plot.legend is not None:
        right = width
        if notices and (needed := rows.width_of(notices)) <= _NOTICES_BESIDE_LEGEND * width:
            rows.add_notices(notices, width - needed)
            notices, right = (), width - needed - 16 * style.scale
        usual_rows = 1 if plot.holds_still else 3
        rows.add_legend(plot.legend, _MOST_LEGEND_ROWS if whole_legend else usual_rows, right, whole=whole_legend)
    if notices:
        rows.add_notices(notices)
        rows.top += style.line_height
    return rows.laid_out(rows.top + 6 * style.scale if rows.top else 0)


def lay_footer(plot: Plot, width: float, style: Style) -> LaidOut:
    rows = _HeaderRows(width, style)
    rows.add_notices(plot.footnotes, quiet=True)
    return rows.laid_out(rows.top + style.line_height if plot.footnotes else 0)

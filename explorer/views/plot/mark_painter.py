"""Drawing each kind of mark, other than the data points."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from pyqtgraph.functions import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from explorer.core.arrays import Floats
from explorer.model.marks import Boxes, Ink, Inks, Key, Labels, Lines, Mark, Markers, Path, Raster, Rule, Side
from explorer.views.pens import CENTER, draw_symbol, pen, write
from explorer.views.plot.point_images import faded, packed, to_image
from explorer.views.plot.viewport import Viewport
from explorer.views.targets import Target
from explorer.views.theme import Style, sized_font, text_width

# Qt's rasterizer overflows on coordinates much beyond this.
_FARTHEST = 1e7
_SIDES = {"center": (0, 0), "left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}


def _each(inks: Inks, count: int) -> Sequence[Ink]:
    if isinstance(inks, np.ndarray):
        listed: list[Ink] = inks.tolist()
        return listed
    return [inks] * count if isinstance(inks, str | int | np.integer) else inks


@dataclass
class MarkPainter:
    """held: a handle being dragged and where the hand is, to draw it there while its run catches up."""

    painter: QPainter
    viewport: Viewport
    style: Style
    targets: list[Target]
    held: tuple[Key, Floats] | None = None
    _labelled: list[QRectF] = field(default_factory=list)

    def draw(self, mark: Mark) -> None:
        self.painter.setOpacity(mark.opacity)
        match mark:
            case Lines():
                self._lines(mark)
            case Path():
                self._path(mark)
            case Markers():
                self._markers(mark)
            case Boxes():
                self._boxes(mark)
            case Labels():
                self._labels(mark)
            case Rule():
                self._rule(mark)
            case Raster():
                self._raster(mark)
        self.painter.setOpacity(1)

    def _pixels(self, xy: Floats) -> Floats:
        return self.viewport.to_pixels(xy).clip(-_FARTHEST, _FARTHEST)

    def _offer(self, rect: QRectF, index: int, keys: Sequence[Key], tips: Sequence[str], draggable: bool) -> None:
        if keys or tips:
            key, tip = keys[index] if keys else None, tips[index] if tips else ""
            self.targets.append(Target(rect & self.viewport.rect, key, tip, draggable))

    def _lines(self, mark: Lines) -> None:
        ends = self._pixels(np.reshape(mark.ends, (-1, 2, 2))).reshape(-1, 4)
        groups: list[tuple[Ink, Floats]]
        if isinstance(mark.ink, np.ndarray):
            slots = np.where(mark.ink < 0, -1, self.style.theme.slots(mark.ink))
            groups = [(slot, ends[slots == slot]) for slot in np.unique(slots).tolist()]
        elif isinstance(mark.ink, str | int | np.integer):
            groups = [(mark.ink, ends)]
        else:
            groups = [(ink, ends[[own == ink for own in mark.ink]]) for ink in dict.fromkeys(mark.ink)]
        for ink, members in groups:
            if len(members):
                lines = PrimitiveArray(QLineF, 4)
                lines.resize(len(members))
                lines.ndarray()[:] = members
                stroke = pen(self.style.theme.color(ink), self.style.stroke(mark.width), mark.dashed)
                if len(members) > 300:
                    # Wide antialiased lines take ten times as long.
                    stroke = QPen(stroke)
                    stroke.setCapStyle(Qt.PenCapStyle.FlatCap)
                    if len(ends) > 2_000 and not self.style.vector:
                        stroke.setWidth(0)
                self.painter.setPen(stroke)
                self.painter.drawLines(*lines.drawargs())

    def _path(self, mark: Path) -> None:
        if len(mark.xy) < 2:
            return
        x, y = self._pixels(mark.xy).T
        path, theme = arrayToQPath(x, y, connect="finite"), self.style.theme
        if mark.fill:
            self.painter.fillPath(path, theme.color(mark.ink, mark.fill))
        if mark.width:
            self.painter.strokePath(path, pen(theme.color(mark.ink), self.style.stroke(mark.width), mark.dashed))

    def _markers(self, mark: Markers) -> None:
        painter, style, theme = self.painter, self.style, self.style.theme
        radius = mark.radius * style.scale
        spots = self._pixels(np.reshape(mark.xy, (-1, 2)))
        if self.held and self.held[0] in mark.keys:
            spots[mark.keys.index(self.held[0])] = self._pixels(self.held[1])
        outlined, loaded = mark.hollow or mark.symbol == "grip", None
        for index, ((x, y), ink) in enumerate(zip(spots.tolist(), _each(mark.ink, len(spots)), strict=True)):
            shape = ink if mark.symbol == "cluster" else mark.symbol
            if mark.symbol == "center":
                painter.setPen(pen(theme.color("text", 0.75), style.stroke(1)))
                painter.setBrush(theme.color("paper"))
                draw_symbol(painter, x, y, shape, radius + 2.5 * style.scale)
            # Changing the pen and brush costs more than drawing a small symbol.
            if ink != loaded or mark.symbol == "center" or mark.texts:
                loaded, color = ink, theme.color(ink)
                painter.setPen(pen(color, style.stroke(1.8) * outlined))
                painter.setBrush(theme.color("paper", mark.symbol == "grip") if outlined else color)
            draw_symbol(painter, x, y, shape, radius)
            if mark.texts:
                font = sized_font(round(min(1.15, 2.6 / max(1, len(mark.texts[index]))) * radius), bold=True)
                letters = theme.readable(ink) if mark.hollow else theme.on(color)
                box = QRectF(x - 2 * radius, y - radius, 4 * radius, 2 * radius)
                write(painter, box, mark.texts[index], font, letters, CENTER)
            if mark.keys or mark.tips:
                reach = max(radius + 2 * style.scale, 9 * style.scale)
                box = QRectF(x - reach, y - reach, 2 * reach, 2 * reach)
                self._offer(box, index, mark.keys, mark.tips, mark.draggable)

    def _boxes(self, mark: Boxes) -> None:
        theme = self.style.theme
        corners = self._pixels(np.reshape(mark.edges, (-1, 2, 2))).reshape(-1, 4).tolist()
        for index, ((x0, y0, x1, y1), ink) in enumerate(zip(corners, _each(mark.ink, len(corners)), strict=True)):
            box = QRectF(QPointF(x0, y0), QPointF(x1, y1)).normalized()
            self.painter.setPen(pen(theme.color(ink), self.style.stroke(mark.width)))
            self.painter.setBrush(theme.color(ink, mark.fill))
            self.painter.drawRect(box)
            self._offer(box, index, mark.keys, mark.tips, draggable=False)

    def _labels(self, mark: Labels) -> None:
        style, area = self.style, self.viewport.rect
        font, (across, down) = style.font(bold=mark.bold), _SIDES[mark.side]
        spots, gap = self._pixels(np.reshape(mark.xy, (-1, 2))).tolist(), mark.gap * style.scale
        for (x, y), text, ink in zip(spots, mark.texts, _each(mark.ink, len(spots)), strict=True):
            if not area.adjusted(-1, -1, 1, 1).contains(x, y):
                continue
            width, height = min(text_width(text, font), area.width()), font.pixelSize() * 1.15
            left = x - width / 2 + across * (gap + width / 2)
            top = y - height / 2 + down * (gap + height / 2)
            if down < 0 and top < area.top():
                # Pushed down from the edge, it would cover the mark that it names.
                top = y + gap
            left, top = min(left, area.right() - width), min(top, area.bottom() - height)
            box = QRectF(max(left, area.left()), max(top, area.top()), width, height)
            if any(box.intersects(other) for other in self._labelled):
                continue
            self._labelled.append(box.adjusted(-3 * style.scale, 0, 3 * style.scale, 0))
            if mark.backed:
                pad = 3 * style.scale
                self.painter.setPen(Qt.PenStyle.NoPen)
                self.painter.setBrush(style.theme.color("paper", 0.88))
                self.painter.drawRoundedRect(box.adjusted(-pad, -pad / 2, pad, pad / 2), pad, pad)
            write(self.painter, box, text, font, style.theme.readable(ink), CENTER)

    def _rule(self, mark: Rule) -> None:
        bounds, upright = self.viewport.bounds, mark.axis == "x"
        value = self.held[1][int(not upright)] if self.held and self.held[0] == mark.key else mark.value
        edges = [value, bounds.bottom, value, bounds.top] if upright else [bounds.left, value, bounds.right, value]
        ends = np.reshape(edges, (2, 2))
        self._lines(Lines(ends, mark.ink, 1.5, dashed=True))
        if mark.text:
            side: Side = "right" if upright else "above"
            self._labels(Labels(ends[1:], [mark.text], mark.ink, side, 4, bold=True, backed=True))
        if mark.key:
            self._markers(Markers(np.array([0.95, 0.05]) @ ends, mark.ink, "grip", 5))
            slack = 6 * self.style.scale
            band = self.viewport.to_rect(ends).adjusted(-slack, -slack, slack, slack)
            self._offer(band, 0, [mark.key], (), draggable=True)

    def _raster(self, mark: Raster) -> None:
        theme, values = self.style.theme, mark.values[::-1]
        if values.dtype.kind == "f":
            strength = (np.nan_to_num(values).clip(0, 1) * 256).astype(np.uint32)
            pixels = faded(np.array([theme.color(mark.ink).rgb()], dtype=np.uint32), strength)
        else:
            colors = packed(theme.palette)
            colors[-1] = 0
            pixels = colors[theme.slots(values.astype(np.intp))]
        if self.style.vector and not mark.smooth:
            # Many SVG and PDF viewers smooth every image, which would blur a few large cells into each other.
            times = max(1, 800 // max(pixels.shape))
            pixels = pixels.repeat(times, axis=0).repeat(times, axis=1)
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
        self.painter.drawImage(self.viewport.to_rect(mark.bounds), to_image(pixels))
        self.painter.restore()

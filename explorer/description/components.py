"""Pictures of the principal components: how much each holds, and what the columns contribute to two of them."""

import numpy as np

from explorer.core.arrays import Floats
from explorer.core.components import Components
from explorer.labs.shared.plots import bar_edges, choice_key
from explorer.model.dataset import Dataset
from explorer.model.frame import Axis, Plot, Units
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Labels, Lines, Mark, Markers, Side
from explorer.model.projection import Separating
from explorer.model.words import number, percent, shortened

_FEW_ARROWS, _MOST_ARROWS = 6, 12
_PIXELS_FOR_MOST_ARROWS = 220
_HEAD_PIXELS, _LETTER_PIXELS, _LINE_PIXELS, _NAME_GAP = 7, 7.5, 16, 3
_DIRECTIONS: dict[Side, tuple[int, int]] = {"right": (1, 0), "left": (-1, 0), "above": (0, 1), "below": (0, -1)}


def shown_components(data: Dataset) -> tuple[int, ...]:
    """Those on the plot's axes, if any are."""
    match data.axes or (0, 1):
        case (int(across), int(up)):
            return across, up
    return ()


def scree_plot(data: Dataset, components: Components) -> Plot:
    shares, shown = components.shares, shown_components(data)
    places, totals = np.arange(1.0, len(shares) + 1), shares.cumsum()
    across = shown[0] if shown else 0
    pairs = [(across, index) if index != across else (shown or (0, 1))[::-1] for index in range(len(shares))]
    tips = [
        f"Component {index + 1}: {percent(share)} of the variance, and {percent(total)} with those before it"
        for index, (share, total) in enumerate(zip(shares, totals, strict=True))
    ]
    keys = [choice_key("Choose Axes", axes=None if pair == (0, 1) else pair) for pair in pairs]
    top = 1.3 * float(shares[0])
    marks = [
        Boxes(
            bar_edges(places, shares, 0.8),
            ["accent" if index in shown else "faint" for index in range(len(shares))],
        ),
        Labels(np.column_stack([places, shares]), [percent(share, 2) for share in shares], side="above", gap=2),
        # The whole height takes the click, since a bar may be too low to hit.
        Boxes(np.array([(place - 0.5, 0, place + 0.5, top) for place in places]), fill=0, tips=tips, keys=keys),
    ]
    width = len(data.coordinates)
    x = Axis("principal component" + (f", of {width:,}" if width > len(shares) else ""), whole=True)
    y = Axis("%", units=Units(0, 100))
    return Plot(marks, Bounds(0.4, 0, len(shares) + 0.6, top), x, y, "Scree plot: share of the variance", least=70)


def _sides(tips: Floats, names: list[str], window: Window) -> list[Side]:
    """For each arrow's name, the side most nearly ahead of it on which no earlier name lies."""
    sides: list[Side] = []
    boxes: list[tuple[Floats, Floats]] = []
    for tip, name in zip(tips, names, strict=True):
        half = np.array([_LETTER_PIXELS * len(name), _LINE_PIXELS]) / 2
        ahead = sorted(_DIRECTIONS, key=lambda side: -float(tip @ _DIRECTIONS[side]))
        middles = {side: tip / window.pixel + (half + _NAME_GAP) * _DIRECTIONS[side] for side in ahead[:3]}
        free = (s for s, at in middles.items() if all((abs(at - other) > half + size).any() for other, size in boxes))
        sides.append(next(free, ahead[0]))
        boxes.append((middles[sides[-1]], half))
    return sides


def _arrows(tips: Floats, names: list[str], window: Window) -> list[Mark]:
    if window.height < _PIXELS_FOR_MOST_ARROWS:
        tips, names = tips[:_FEW_ARROWS], names[:_FEW_ARROWS]
    lengths = np.linalg.norm(tips, axis=1, keepdims=True)
    backs = -tips / lengths * np.minimum(_HEAD_PIXELS * window.pixel[0], lengths)
    turned = backs[:, ::-1] * (0.45, -0.45)
    ends = [np.stack([start, tips], axis=1) for start in (0 * tips, tips + backs + turned, tips + backs - turned)]
    accounts = [f"{name}: {number(x, 2)} across, {number(y, 2)} up" for name, (x, y) in zip(names, tips, strict=True)]
    short = [shortened(name) for name in names]
    placed = zip(tips, short, _sides(tips, short, window), strict=True)
    labels = [Labels(tip[None], [name], side=side, gap=_NAME_GAP) for tip, name, side in placed]
    return [Lines(np.concatenate(ends), "accent", 1.5), Markers(tips, radius=0, tips=accounts), *labels]


def loadings_plot(data: Dataset, components: Components) -> Plot:
    """For the plot's axes or, while those are two columns, for the first two components."""
    basis, titles = components.basis[:, :2], ("principal component 1", "principal component 2")
    if shown_components(data) or isinstance(data.axes, Separating):
        basis, titles = data.projection.basis, data.projection.titles
    lengths = np.linalg.norm(basis, axis=1)
    longest = np.argsort(-lengths, kind="stable")[:_MOST_ARROWS]
    longest = longest[lengths[longest] > 0]
    tips, names = basis[longest], [data.coordinates[index] for index in longest]
    bounds = Bounds.around(np.vstack([tips, np.zeros(2)]), 0.25)
    title = f"Loadings: the largest of {len(basis):,}" if len(basis) > _FEW_ARROWS else "Loadings of the columns"
    arrows = Adaptive(lambda window: _arrows(tips, names, window))
    x, y = (Axis(name.removeprefix("principal ")) for name in titles)
    return Plot([arrows], bounds, x, y, title, equal=True, least=110)

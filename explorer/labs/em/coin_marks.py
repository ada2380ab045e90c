"""A mixture of binomials on the plot. In one column: how often each count occurs, and each coin would give it."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats, Ints, evenly_spaced
from explorer.core.em.binomial import Binomials
from explorer.labs.em.algorithm import trials_of
from explorer.labs.em.coin_words import chance_in_words
from explorer.labs.em.settings import EMScene
from explorer.labs.shared.centers.pictures import trail_marks
from explorer.labs.shared.centers.run import now
from explorer.model.dataset import Dataset
from explorer.model.frame import Axis, LegendEntry, Plot
from explorer.model.marks import Boxes, Mark, Markers, Path
from explorer.model.words import counted, number, percent

_TALLEST_BAR = 0.8
_MOST_BARS = 60
_MOST_TICKED = 20
_MOST_ON_A_CURVE = 400
_MOST_DOTTED = 6


@dataclass(frozen=True, eq=False)
class CountBars:
    """values, rows: each count that occurs, and in how many rows. low, high: the counts in view. width: of a bar."""

    trials: int
    values: Floats
    rows: Ints
    low: int
    high: int
    width: int

    @classmethod
    def of(cls, data: Dataset, trials: int) -> "CountBars":
        def count() -> CountBars:
            values, rows = np.unique(data.points[:, 0], return_counts=True)
            margin = trials if trials <= _MOST_BARS else int(0.1 * np.ptp(values)) + 3
            low, high = max(0, int(values[0]) - margin), min(trials, int(values[-1]) + margin)
            return cls(trials, values, rows, low, high, (high - low) // (_MOST_BARS + 1) + 1)

        return data.memo(f"bars out of {trials}", count)

    @property
    def _bar_of(self) -> Ints:
        return ((self.values - self.low) // self.width).astype(np.intp)

    @property
    def _row_height(self) -> float:
        return float(_TALLEST_BAR / np.bincount(self._bar_of, self.rows).max())

    @property
    def _scale(self) -> float:
        """The height on the plot of a count that every row has."""
        return float(self._row_height * self.rows.sum() * self.width)

    def bars(self, shares: Floats | None, ids: Ints) -> Boxes:
        """Each is divided among the coins by `shares`, the (values, k) responsibilities, or is gray without them."""
        parts = np.ones((len(self.values), 1)) if shares is None else shares
        heights = np.array([np.bincount(self._bar_of, self.rows * part) for part in parts.T]) * self._row_height
        coins, bars = np.nonzero(heights > 1e-4)
        left, top = self.low - 0.5 + self.width * (bars + 0.18), heights.cumsum(axis=0)[coins, bars]
        edges = np.column_stack([left, top - heights[coins, bars], left + 0.64 * self.width, top])
        return Boxes(edges, "faint" if shares is None else ids[coins], fill=0.35, width=0.8)

    def curves(self, mixture: Binomials, ids: Ints, *, total: bool) -> list[Mark]:
        """Each coin's probability of each count, times its weight. total: also their sum."""
        counts = self.low + evenly_spaced(self.high - self.low + 1, _MOST_ON_A_CURVE).astype(float)
        chances = np.exp(mixture.log_joint(counts[:, None]))
        marks: list[Mark] = []
        if total:
            whole = np.column_stack([counts, chances.sum(axis=0) * self._scale])
            marks.append(Path(whole, "text", 1.5, dashed=True, name="mixture"))
        for coin, own in zip(ids.tolist(), chances, strict=True):
            xy = np.column_stack([counts, own * self._scale])
            marks.append(Path(xy, coin, 1.5, name=f"coin {coin}"))
            if self.width == 1 and len(ids) <= _MOST_DOTTED:
                tips = [
                    f"Coin {coin + 1} and a count of {x:.0f}: {percent(p)}" for x, p in zip(counts, own, strict=True)
                ]
                marks.append(Markers(xy, coin, radius=3.2, tips=tips, name=f"counts of coin {coin}"))
        return marks

    def framed(self, plot: Plot) -> Plot:
        """With every possible count along the bottom, and the share of the rows up the side."""
        room = 0.7 * self.width
        bounds = plot.bounds._replace(left=self.low - room, right=self.high + room)
        ticks = [(count, str(count)) for count in range(self.trials + 1)] if self.trials <= _MOST_TICKED else None
        x = Axis(f"{plot.x.title}, out of {counted(self.trials, 'trial')}", ticks, whole=True)
        widest = 0.5 / self._scale
        power = 10 ** np.floor(np.log10(widest))
        gap = max(step * power for step in (1, 2, 5) if step * power <= widest)
        y = Axis("probability", [(level * self._scale, number(level)) for level in gap * np.arange(6) if level <= 1])
        return replace(plot, bounds=bounds, x=x, y=y, view=(plot.view, self.trials))


def coin_marks(scene: EMScene, mixture: Binomials) -> list[Mark]:
    if scene.data.projection.is_line:
        return CountBars.of(scene.data, mixture.trials).curves(mixture, now(scene).ids, total=scene.settings.density)
    return trail_marks(scene) if scene.settings.trails else []


def coin_legend(scene: EMScene, mixture: Binomials) -> list[LegendEntry]:
    entries = []
    for coin, chances, weight in zip(now(scene).ids.tolist(), mixture.probabilities, mixture.weights, strict=True):
        chance = f"{chance_in_words(chances)}, " if len(chances) == 1 else ""
        entries.append(LegendEntry(f"{coin + 1}: {chance}weight {weight:.2f}", coin))
    return entries


def for_counts(scene: EMScene, plot: Plot) -> Plot:
    """The plot of any center lab, with a bar for each count in place of its histogram."""
    data, state = scene.data, now(scene)
    # A point that was dragged or drawn would be no count.
    plot = replace(plot, editable=False)
    if not data.projection.is_line:
        return plot
    counts = CountBars.of(data, trials_of(data, scene.settings))
    shares = state.done.responsibilities(counts.values[:, None]) if state.done else None
    _histogram, *marks = plot.marks
    return counts.framed(replace(plot, marks=[counts.bars(shares, state.ids), *marks]))

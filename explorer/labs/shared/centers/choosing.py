"""The Choose k chart: a few curves over k, and how to read them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from explorer.core.arrays import Floats
from explorer.model.frame import Axis, LegendEntry, Page, Plot, Split
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Mark, Markers, Path
from explorer.model.prose import note
from explorer.model.words import number


@dataclass(frozen=True)
class Series:
    """values: one for each k tried. best: the k that it favors, which gets a star. ratios: on a log scale.

    bounded: it cannot run far off, so the chart always has room for it.
    """

    name: str
    values: Sequence[float | None]
    ink: Ink = "accent"
    best: int | None = None
    ratios: bool = False
    bounded: bool = False

    @property
    def heights(self) -> Floats:
        """Where the values are drawn; NaN for those that are not."""
        values = np.array(self.values, dtype=float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.ratios else values


@dataclass(frozen=True, eq=False)
class KChart:
    """panels: the curves of each chart, from the top. facts: for lessons. best: the k that the lab recommends."""

    ks: Sequence[int]
    panels: Sequence[Sequence[Series]]
    advice: str
    facts: dict[str, object]
    best: int | None

    def figure(self, current: int, sampled: int | None, *, growing: bool) -> Split:
        sentences = ["Trying more values of k…" if growing else self.advice]
        if sampled:
            sentences.append(f"Fitted to a sample of {sampled:,}.")
        text = " ".join(sentences).replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        plots = [self._plot(panel, current) for panel in self.panels]
        return Split("column", [Page([note(text)]), *plots], [0, *(1 for _ in plots)])

    def _plot(self, panel: Sequence[Series], current: int) -> Plot:
        ks = self.ks
        curves = [np.column_stack([ks, series.heights]) for series in panel]
        low, high = _range_of(panel)
        columns = np.array([[k - 0.5, low, k + 0.5, high] for k in ks])
        tips = [
            f"k = {k}: " + ", ".join(f"{s.name} {number(v)}" for s in panel if (v := s.values[index]) is not None)
            for index, k in enumerate(ks)
        ]
        untried = np.flatnonzero(np.diff(ks) > 1) + 1
        marks: list[Mark] = [Boxes(columns[np.equal(ks, current)], fill=0.12, name="current k")]
        for series, curve in zip(panel, curves, strict=True):
            curve[:, 1] = curve[:, 1].clip(low - 5 * (high - low), high + 5 * (high - low))
            marks.append(Path(np.insert(curve, untried, np.nan, axis=0), series.ink, 1.8))
            marks.append(Markers(curve[np.isfinite(curve[:, 1])], series.ink, radius=2.8 if len(ks) <= 30 else 1.5))
            marks.append(Markers(curve[curve[:, 0] == series.best], series.ink, "star", 7))
        marks.append(Boxes(columns, fill=0, tips=tips, keys=[("k", k) for k in ks]))
        y = _ratio_axis(low, high) if panel[0].ratios else Axis()
        legend = [LegendEntry(series.name, series.ink, "line") for series in panel]
        return Plot(marks, Bounds(ks[0] - 0.5, low, ks[-1] + 0.5, high), Axis(whole=True), y, legend=legend)


def _range_of(panel: Sequence[Series]) -> tuple[float, float]:
    """Room for the first curve, and for the others where they come near it: overfitting can be astronomically bad."""
    curves = [series.heights for series in panel]
    first, known = (values[np.isfinite(values)] for values in (curves[0], np.concatenate(curves)))
    if len(first) > 1 and not all(series.bounded for series in panel[1:]):
        known = known[np.abs(known - np.median(first)) <= 2.5 * np.ptp(first)]
    _, low, _, high = Bounds.around(np.column_stack([known, known]), 0.12)
    return low, high


def _ratio_axis(low: float, high: float) -> Axis:
    """Round values between two powers of ten, at most about four."""
    leading = (1, 2, 5) if high - low < 1.4 else (1, 3) if high - low < 2.2 else (1,)
    values = [digit * 10.0**power for power in range(floor(low), ceil(high) + 1) for digit in leading]
    ticks = [(log10(value), number(value)) for value in values if low <= log10(value) <= high]
    return Axis(ticks=ticks[:: len(ticks) // 5 + 1] or [((low + high) / 2, number(10 ** ((low + high) / 2), 3))])

"""The clusters' means and commonest levels as a heat map with numbers, and one column's distribution by cluster."""

import math

import numpy as np

from explorer.core.arrays import seeded_rows
from explorer.description.figures.subject import Subject
from explorer.description.keys import DISTRIBUTION
from explorer.description.lab_clustering import Group
from explorer.description.profile import CategoryProfile, NumberProfile
from explorer.model.frame import Axis, Notice, Plot
from explorer.model.geometry import Bounds
from explorer.model.marks import Boxes, Ink, Lines, Mark
from explorer.model.prose import Block, Cell, Row, note
from explorer.model.words import number, percent, shortened

_MOST_COLUMNS = 30
_MOST_BINS = 40
_EXPLAINED = "η²: the share of the column's variance that lies between the clusters"
_MOST_WRITTEN_OUT = 1e12


def _strength(score: float) -> float:
    """Of a tint, for a difference of so many standard deviations. The number on it stays readable."""
    return min(0.5, 0.28 * abs(score))


def _mean_text(column: NumberProfile, mean: float) -> str:
    """With more digits where the values differ only in their last ones, as timestamps do."""
    statistics = column.statistics
    if not statistics.spread:
        return number(mean, 6)
    decimals = max(0, 2 - math.floor(math.log10(statistics.spread)))
    alike = abs(statistics.mean) / statistics.spread
    digits = min(15, 3 + int(math.log10(max(1, alike / 3))))
    # Or one row would mix 1,128,898 with 1.1×10⁷.
    is_written_out = not decimals and abs(mean) < _MOST_WRITTEN_OUT
    return number(round(float(mean), decimals), 15 if is_written_out else digits)


def _level_text(level: str, share: float) -> str:
    return f"{shortened(level, 14)}: {percent(share, 2)}"


def _cell(column: NumberProfile | CategoryProfile, group: Group) -> Cell:
    key, index = (*DISTRIBUTION, column.name), group.index
    if isinstance(column, CategoryProfile):
        level = column.commonest(index)
        share = column.statistics.shares[index, level]
        if np.isnan(share):
            return Cell("–", "muted", key=key)
        tip = f"{column.levels[level]}: {percent(share)} here, {percent(column.statistics.overall[level])} of all"
        strength = _strength(max(0, column.contrast(index)))
        return Cell(_level_text(column.levels[level], share), tint="bad", key=key, tip=tip, strength=strength)
    mean, score = column.statistics.means[index], column.statistics.scores[index]
    if np.isnan(mean):
        return Cell("–", "muted", key=key)
    tip = f"{abs(score):.1f} standard deviations {'above' if score > 0 else 'below'} the mean of all"
    tint: Ink = "bad" if score > 0 else "accent"
    return Cell(_mean_text(column, mean), tint=tint, key=key, tip=tip, strength=_strength(score))


def _overall(column: NumberProfile | CategoryProfile) -> str:
    if isinstance(column, NumberProfile):
        return _mean_text(column, column.statistics.mean)
    level = int(column.statistics.overall.argmax())
    return _level_text(column.levels[level], column.statistics.overall[level])


def profile_table(subject: Subject) -> list[Block]:
    clustering, groups = subject.clustering, subject.groups
    profile, clustered = clustering.profile, set(clustering.data.columns)
    shown = profile.ranked[:_MOST_COLUMNS]
    headings = map(subject.heading, groups)
    sizes = (Cell(f"{len(group.rows):,}", rows=group.rows) for group in groups)
    rows: list[Row] = [
        ["", *headings, "All", Cell("η²", "muted", tip=_EXPLAINED)],
        [Cell("Points", "muted"), *sizes, Cell(f"{len(clustering.data):,}", "muted"), ""],
    ]
    for column in shown:
        name = shortened(column.name, 30) + ("" if column.name in clustered else "*")
        overall = Cell(_overall(column), "muted"), Cell(f"{column.statistics.explained:.2f}", "muted", tip=_EXPLAINED)
        title = Cell(name, key=(*DISTRIBUTION, column.name), tip=column.name)
        rows.append([title, *(_cell(column, group) for group in groups), *overall])
    sentences = [f"Means in the table's units: red is high and blue is low. Ranked by {_EXPLAINED.replace(':', ',')}."]
    if any(column.name not in clustered for column in shown):
        sentences.append("* Not clustered.")
    if len(shown) < len(profile.columns):
        sentences.append(f"These are the first {len(shown)} of {len(profile.columns):,} columns.")
    if subject.live:
        sentences.append("Click a cell for its column's distribution.")
    notes = [" ".join(sentences), *profile.left_out[:3]]
    return [*subject.sheets(rows, "l"), *subject.coverage(), *map(note, notes)]


def distribution(subject: Subject, column: NumberProfile) -> Plot:
    """A histogram for each cluster, on one axis and each at its own height, with a line at its mean."""
    data, groups = subject.clustering.data, subject.groups
    values = data.table[column.name].values[data.rows]
    present = values[~np.isnan(values)]
    low, high = float(present.min()), float(present.max())
    if high - low < _MOST_BINS and not (present[seeded_rows(len(present), 5_000)] % 1).any() and abs(high) < 1e15:
        edges = np.arange(low - 0.5, high + 1)
    else:
        room = 0.0 if high > low else abs(low) / 100
        edges = np.linspace(low - room, high + room, int(np.clip(1.5 * np.sqrt(len(present)), 8, _MOST_BINS)) + 1)
    marks: list[Mark] = []
    for place, group in enumerate(groups):
        own = values[group.rows]
        counts = np.histogram(own[~np.isnan(own)], edges)[0]
        filled, floor = np.flatnonzero(counts), np.full(len(counts), -place - 1.0)
        bars = np.column_stack([edges[:-1], floor, edges[1:], floor + 0.85 * counts / max(1, counts.max())])
        tips = [f"{counts[bar]:,} from {number(edges[bar])} to {number(edges[bar + 1])}" for bar in filled]
        marks.append(Boxes(bars[filled], group.ink, fill=0.8, tips=tips))
        marks.append(Lines(np.array([[[edges[0], -place - 1], [edges[-1], -place - 1]]]), "faint"))
        if len(filled):
            mean = column.statistics.means[group.index]
            marks.append(Lines(np.array([[[mean, -place - 1], [mean, -place - 0.1]]]), "text", 1.6))
    margin = 0.02 * (edges[-1] - edges[0])
    return Plot(
        marks,
        Bounds(edges[0] - margin, -len(groups) - 0.05, edges[-1] + margin, 0),
        Axis(column.name),
        Axis(ticks=[(-place - 0.6, shortened(group.title, 22)) for place, group in enumerate(groups)]),
        f"{shortened(column.name, 40)} by cluster",
        notices=[Notice("A line marks each mean.", "Back to the profile", (*DISTRIBUTION, None))],
        least=max(110, 18 * len(groups)),
    )

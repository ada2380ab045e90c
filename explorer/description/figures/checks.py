"""How far the clusters can be trusted: silhouettes, stability, a comparison with uniform data, and a tree's fit."""

from collections.abc import Iterator

import numpy as np

from explorer.core.arrays import Floats, Ints, evenly_spaced, thinned
from explorer.core.errors import InputError
from explorer.core.silhouette import MOST_EXACT
from explorer.description.figures.subject import Subject
from explorer.description.lab_clustering import MOST_FOR_COPHENETIC, Group, LabClustering
from explorer.description.reruns import Stability
from explorer.model.frame import Axis, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Ink, Lines, Mark, Markers, Path, Rule
from explorer.model.prose import Block, Cell, Row, Sheet, Text, note
from explorer.model.words import percent, shortened

# From this mean overlap down, with its word and color.
_STABILITIES: tuple[tuple[float, str, Ink], ...] = (
    (0.85, "stable", "good"),
    (0.6, "doubtful", "warn"),
    (0, "unstable", "bad"),
)
_MOST_BARS = 150


def _score(value: float) -> str:
    return "–" if np.isnan(value) else f"{round(value, 2) + 0:.2f}".replace("-", "−")


def _against_uniform(clustering: LabClustering) -> list[Text]:
    """The mean silhouette beside that of uniform data. This runs the lab again."""
    score = clustering.silhouette
    if score is None:
        return []
    if isinstance(baseline := clustering.baseline, InputError):
        return [note(str(baseline))]
    uniform = "uniform random points of the same extent"
    if 2 * len(baseline.scores) < baseline.runs:
        without = f"{baseline.runs - len(baseline.scores)} of {baseline.runs} runs"
        return [Text(f"On {uniform}, these settings find one cluster or none in {without}.")]
    sampled = f" of {baseline.rows:,} points" if baseline.rows < len(clustering.data) else ""
    low, high = _score(baseline.scores.min()), _score(baseline.scores.max())
    comparison = (
        f"The same settings score {_score(baseline.scores.mean())} on {uniform} "
        f"({low} to {high} in {len(baseline.scores)} runs{sampled})."
    )
    if baseline.is_clearly_beaten_by(score):
        return [Text("More structure than uniform data has.", "good", bold=True), Text(comparison)]
    if baseline.shows_gaps:
        gaps = (
            f"Of a point's nearest neighbors, {percent(baseline.own_crossing, 2)} lie outside its cluster, against at "
            f"least {percent(baseline.crossing, 2)} on uniform data."
        )
        caveat = f"The silhouette misses this, since it favors round clusters. {comparison}"
        return [Text("Separated by gaps that uniform data does not have.", "good", bold=True), Text(gaps), note(caveat)]
    if baseline.is_beaten_by(score):
        return [Text("A little better than uniform data, which could be chance.", "warn", bold=True), Text(comparison)]
    caveat = "That goes by the silhouette and by gaps between the clusters, so it misses odd shapes that touch."
    return [Text("No better than data with no structure.", "bad", bold=True), Text(comparison), note(caveat)]


def _mean_silhouette(clustering: LabClustering) -> Text:
    if (score := clustering.silhouette) is None:
        return Text(
            "The silhouette needs two clusters or more."
            if clustering.count < 2
            else "There are too many clusters for a silhouette."
        )
    estimated = f", estimated on a sample of {MOST_EXACT:,}" if clustering.is_estimated else ""
    loose = ", without the points in no cluster" if clustering.sizes.sum() < len(clustering.data) else ""
    return Text(f"Mean silhouette {_score(score)}{estimated}{loose}", bold=True)


def _cophenetic(clustering: LabClustering) -> Iterator[Text]:
    if (correlation := clustering.cophenetic) is not None:
        sampled = f", on a sample of {MOST_FOR_COPHENETIC:,}" if len(clustering.data) > MOST_FOR_COPHENETIC else ""
        meaning = "how well the heights at which points join follow their distances"
        yield Text(f"Cophenetic correlation {_score(correlation)}{sampled}: {meaning}.")


def _stability_cell(overlap: float) -> Cell:
    if np.isnan(overlap):
        return Cell("–", "muted")
    _, word, ink = next(grade for grade in _STABILITIES if round(overlap, 2) >= grade[0])
    return Cell(f"{_score(overlap)} {word}", ink)


def _stability_note(stability: Stability, total: int) -> str:
    sampled = f" from a sample of {stability.rows:,} rows" if stability.rows < total else ""
    return (
        f"Stability: the mean Jaccard overlap with the best match in {stability.runs} runs on rows redrawn at "
        f"random{sampled}. A stable cluster need not be real, but an unstable one is not."
    )


def _scored(subject: Subject, group: Group) -> Ints:
    """Its members that have a silhouette, from the highest."""
    values = subject.clustering.silhouettes
    rows = group.rows[~np.isnan(values[group.rows])]
    return rows[np.argsort(-values[rows], kind="stable")]


def verdict(clustering: LabClustering, *, with_reruns: bool) -> list[Block]:
    """About the clusters as a whole."""
    against_uniform = _against_uniform(clustering) if with_reruns else []
    return [_mean_silhouette(clustering), *against_uniform, *_cophenetic(clustering)]


def scores(subject: Subject, *, with_reruns: bool) -> list[Block]:
    """Of each cluster."""
    clustering = subject.clustering
    rows: list[Row] = [["Cluster", "Silhouette"]]
    for group in subject.clusters:
        values = clustering.silhouettes[_scored(subject, group)]
        rows.append([subject.heading(group), _score(values.mean() if len(values) else np.nan)])
    notes = ["A silhouette is near 1 for a point deep in its cluster, and below 0 for one nearer to another."]
    if with_reruns and isinstance(stability := clustering.stability, Stability):
        cells: Row = ["Stability", *map(_stability_cell, stability.overlaps)]
        rows = [[*row, cell] for row, cell in zip(rows, cells, strict=True)]
        notes.append(_stability_note(stability, len(clustering.data)))
    elif with_reruns:
        notes.append(str(clustering.stability))
    return [Sheet(rows, "l"), *subject.coverage(), note(" ".join(notes))]


def _bars(values: Floats, top: float, ink: int) -> Path:
    """One bar of height 1 for each value, down from `top`, as one outline."""
    edges = evenly_spaced(len(values) + 1, _MOST_BARS + 1)
    lengths = np.add.reduceat(values, edges[:-1]) / np.diff(edges)
    return Path(np.column_stack([np.pad(lengths.repeat(2), 1), top - edges.repeat(2)]), ink, 0, fill=0.9)


def silhouette_plot(subject: Subject) -> Plot | None:
    """A bar for each point, sorted within its cluster (Rousseeuw 1987)."""
    values, mean = subject.clustering.silhouettes, subject.clustering.silhouette
    if mean is None:
        return None
    members = [_scored(subject, group) for group in subject.clusters]
    gap = 0.02 * sum(map(len, members))
    tops = -np.cumsum([0, *(len(rows) + gap for rows in members)])
    marks: list[Mark] = []
    ticks, heights = [], np.full(len(values), np.nan)
    for group, rows, top in zip(subject.clusters, members, tops, strict=False):
        heights[rows] = top - np.arange(len(rows)) - 0.5
        marks.append(_bars(values[rows], top, group.ink))
        ticks.append((top - len(rows) / 2, shortened(group.title, 22)))
    marks += [Lines(np.array([[[0, gap], [0, tops[-1]]]]), "muted"), Rule("x", mean, f"mean {_score(mean)}", "text")]
    drawn = np.concatenate(members)

    def rows_at(xy: Floats, window: Window) -> Ints:
        near: Ints = drawn[np.abs(heights[drawn] - xy[1]) <= max(0.5, window.pixel[1] / 2)]
        return near

    def light(rows: Ints) -> list[Mark]:
        rows = rows[rows < len(values)]
        rows = rows[~np.isnan(heights[rows])]
        rows = thinned(rows, 200)
        return [Markers(np.column_stack([values[rows], heights[rows]]), "text", radius=3.5 if len(rows) < 9 else 1.5)]

    bounds = Bounds(min(-0.1, values[drawn].min() - 0.05), tops[-1], 1.02, gap)
    least = max(150, 18 * len(members))
    return Plot(
        marks, bounds, Axis("silhouette of each point"), Axis(ticks=ticks), rows_at=rows_at, light=light, least=least
    )

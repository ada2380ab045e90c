"""What is drawn under and over the points: the clusters' halos, the ruler, measured lengths and the verdict."""

import numpy as np

from explorer.core.arrays import Bools, Floats, Ints
from explorer.core.axioms.functions import Function
from explorer.core.axioms.geometry import Embedding
from explorer.core.axioms.partitions import together
from explorer.core.distances import pairwise
from explorer.core.linkage.matrix import join_matrix
from explorer.model.geometry import Window
from explorer.model.marks import Adaptive, Ink, Labels, Lines, Mark, Markers, Path
from explorer.model.words import counted, number

# Among more points than this, halos and trails would hide the points themselves.
MOST_FOLLOWED = 30
# In pixels.
_INSET, _LETTER = 12, 7.2


def spanning_edges(distances: Floats) -> Ints:
    """(n − 1, 2) the minimum spanning tree, in an order that does not depend on the lengths."""
    return np.unique(join_matrix(distances, "single")[0], axis=0)


def _halves(plane: Floats, edges: Ints, joined: Bools) -> Floats:
    """(2m, 2, 2) each edge as two halves, which meet if it is joined and otherwise draw back into their points."""
    starts, others = plane[edges.ravel()], plane[edges[:, ::-1].ravel()]
    return np.stack([starts, starts + (others - starts) / 2 * joined.repeat(2)[:, None]], axis=1)


def halos(plane: Floats, colors: Ints) -> list[Mark]:
    """A wash of color that holds each cluster in one piece. It tears or fuses as the clusters change."""
    if not 1 < len(plane) <= MOST_FOLLOWED:
        return []
    distances = pairwise(plane)
    edges = spanning_edges(distances + distances.max() * ~together(colors))
    halves, owners = _halves(plane, edges, np.equal(*colors[edges.T])), colors[edges.ravel()]

    def build(window: Window) -> list[Mark]:
        width = float(np.clip(0.22 * np.sqrt(window.width * window.height / len(plane)), 14, 56))
        # A stroke of no length is not drawn.
        nudged = halves + np.array([[0, 0], 0.1 * window.pixel])
        pieces = np.pad(nudged, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        return [
            Path(
                np.where((owners == color)[:, None, None], pieces, np.nan).reshape(-1, 2),
                color,
                width,
                opacity=0.2,
                name=f"halo {color} along {edges.tolist()}",
            )
            for color in np.unique(colors).tolist()
        ]

    return [Adaptive(build)]


def links(plane: Floats, edges: Ints, colors: Ints) -> Lines:
    """The edges of single linkage that lie within a cluster."""
    halves = _halves(plane, edges, np.equal(*colors[edges.T]))
    return Lines(halves, colors[edges.ravel()], 2 if len(plane) <= MOST_FOLLOWED else 1, name="links")


def trails(start: Floats, end: Floats, rings: Floats) -> list[Mark]:
    """The way that each point goes, with a ring at the end of it where the point is not."""
    moves = (start != end).any(axis=1)
    if moves.sum() > MOST_FOLLOWED:
        return []
    ways = np.stack([start[moves], end[moves]], axis=1)
    return [Lines(ways, "muted", dashed=True, opacity=0.7), Markers(rings[moves], "muted", hollow=True, opacity=0.7)]


def ruler(function: Function, layout: Embedding) -> list[Mark]:
    """The longest merge allowed, along the plot's longer side. Stopping at k clusters needs none."""
    if function.rule == "k":
        return []
    largest = float(layout.distances.max())
    length = function.threshold(largest)
    text = f"ruler: r = {number(length, 3)}"
    if function.rule == "fraction":
        text = f"ruler: α × {number(largest, 3)} = {number(length, 3)}"

    def build(window: Window) -> list[Mark]:
        along = np.array([0, 1] if window.pixel[1] > 2 * window.pixel[0] else [1, 0])
        start = np.array([window.bounds.left, window.bounds.bottom]) + _INSET * window.pixel
        end, tick = start + length * along, 5 * window.pixel * along[::-1]
        ends = np.array([[start, end], [start - tick, start + tick], [end - tick, end + tick]])
        fits_beside = along[0] and length / window.pixel[0] + _LETTER * len(text) + 2 * _INSET < window.width
        place = end if fits_beside else start + window.pixel * (-6, 15)
        label = Labels(place[None], [text], "accent", "right", bold=True, name="ruler text")
        return [Lines(ends, "accent", 3, name="ruler"), label]

    return [Adaptive(build)]


def measured(plane: Floats, pair: Ints, text: str, ink: Ink, name: str) -> Adaptive:
    """A dashed line between two points, with its text wherever along it the points leave the most room."""

    def build(window: Window) -> list[Mark]:
        spots = (plane - plane[0]) / window.pixel
        start, end = spots[pair]
        half = np.array([_LETTER * len(text) / 2, 8])
        along = start + np.array([0.5, 0.4, 0.6, 0.3, 0.7])[:, None] * (end - start)
        shifts = np.array([[0, 0], [0, 1], [0, -1], [1, 0], [-1, 0], [0, 2], [0, -2]]) * (half + 8)
        places = (shifts[:, None] + along).reshape(-1, 2)
        clearance = (np.abs(places[:, None] - spots) - half).max(axis=2).min(axis=1)
        remoteness = np.hypot(*(places - (start + end) / 2).T)
        place = plane[0] + places[(np.minimum(clearance, 9) - remoteness / 20).argmax()] * window.pixel
        line = Lines(plane[pair][None], ink, 1.5, dashed=True, name=name)
        return [line, Labels(place[None], [text], ink, backed=True, name=f"{name} text")]

    return Adaptive(build)


def headline(text: str, ink: Ink, line: int = 0, least_height: float = 0) -> Adaptive:
    """At the top of the plot, wherever that is panned to. least_height: of a plot in which it covers no point."""

    def build(window: Window) -> list[Mark]:
        bounds = window.bounds
        top = np.array([[(bounds.left + bounds.right) / 2, bounds.top - _INSET * (1 + 1.3 * line) * window.pixel[1]]])
        return [Labels(top, [text], ink, bold=True, backed=True, name=text)] if window.height >= least_height else []

    return Adaptive(build)


def out_of_view(plane: Floats) -> Adaptive:
    """The view holds still while people draw, so a change can carry their points out of it."""

    def build(window: Window) -> list[Mark]:
        low, high = np.reshape(window.bounds, (2, 2))
        hidden = int(((plane < low) | (plane > high)).any(axis=1).sum())
        corner = np.array([[high[0], low[1] + _INSET * window.pixel[1]]])
        text = f"{counted(hidden, 'point')} out of view (F fits)"
        return [Labels(corner, [text], "warn", "left", backed=True)] if hidden else []

    return Adaptive(build)

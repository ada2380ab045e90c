"""The tree as a chart: it grows with the timeline, lights with the plot, and carries the cut."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from explorer.core.arrays import Floats, Ints, evenly_spaced, thinned
from explorer.core.distances import ALL_METRIC_TITLES
from explorer.core.rounding import rounded
from explorer.labs.linkage.links import link_strokes
from explorer.labs.linkage.state import LinkageScene, LinkageState
from explorer.model.document import END, Edit
from explorer.model.frame import NO_AXIS, Axis, Gesture, Notice, Plot
from explorer.model.geometry import Bounds, Window
from explorer.model.marks import Adaptive, Boxes, Ink, Key, Labels, Lines, Mark, Markers, Rule
from explorer.model.words import counted, shortened

CUT: Key = ("cut",)

_MOST_SIDEWAYS = 30
_HEADROOM = 1.1
_REACH_PIXELS = 6
_MOST_ON_A_WAY = 140
# What each transform is called in a sentence, and on the axis of heights.
_TRANSFORMS = {
    "square": ("Squaring", "distance²"),
    "root": ("The square root", "√distance"),
    "log": ("The logarithm", "log (1 + distance)"),
    "rank": ("Ranking", "rank of the distance"),
}


def transform_verdict(state: LinkageState) -> str:
    if (effect := state.scene.record.effect) is None:
        return ""
    subject = _TRANSFORMS[state.scene.settings.transform][0]
    if len(effect.new):
        return f"{subject} changed the tree: {counted(len(effect.new), 'new cluster')}."
    return f"{subject} changed only the merge order." if effect.reordered else f"{subject} left the tree as it was."


def _height_title(scene: LinkageScene) -> str:
    """Names a measure or transform that is not the usual one, since the form may have it folded away."""
    metric, transform = scene.settings.metric, scene.settings.transform
    if metric == "euclidean" or scene.data.is_matrix:
        return "merge distance" if transform == "none" else _TRANSFORMS[transform][1]
    return ALL_METRIC_TITLES[metric] + (" distance" if transform == "none" else f": {_TRANSFORMS[transform][1]}")


def cut_height(state: LinkageState) -> float:
    """Under the k rule, halfway between the highest merge that is made and the first that is not."""
    settings, heights = state.scene.settings, state.tree.heights
    if settings.rule != "k":
        return settings.threshold(state.scene.record.largest)
    below = float(heights[: state.kept].max(initial=0))
    return 1.04 * below if state.kept == len(heights) else max(below, (below + heights[state.kept]) / 2)


@dataclass(frozen=True, eq=False)
class Dendrogram:
    state: LinkageState

    @cached_property
    def _names(self) -> list[str]:
        tree = self.state.tree
        return [shortened(self.state.name(row), 14) for row in tree.order] if len(tree) <= _MOST_SIDEWAYS else []

    @cached_property
    def _sideways(self) -> bool:
        """Long names read best in a column, with the tree growing to their right."""
        return any(len(name) > 3 for name in self._names)

    def _turned(self, xy: Floats) -> Floats:
        """From (place, height) to the plot."""
        return xy[..., ::-1] * (1, -1) if self._sideways else xy

    def _unturned(self, xy: Floats) -> Floats:
        return xy[..., ::-1] * (-1, 1) if self._sideways else xy

    def _span(self, window: Window) -> tuple[float, float, Floats]:
        """The places at the two edges of the view, and the (place, height) size of a pixel."""
        places = self._unturned(window.bounds.corners())[:, 0]
        return places.min(), places.max(), np.abs(self._unturned(window.pixel))

    def _strokes(self, merges: range, window: Window) -> tuple[Floats, Ints]:
        left, right, pixel = self._span(window)
        return self.state.scene.record.links.strokes(merges, left, right, pixel[0])

    def _width(self, window: Window) -> float:
        return float(np.interp(1 / self._span(window)[2][0], (2, 4, 16), (1, 1.2, 2)))

    def _links(self, window: Window) -> list[Mark]:
        state, tree, width = self.state, self.state.tree, self._width(window)
        made = state.clusters.made
        strokes, merges = self._strokes(range(made if state.merge is None else state.merge), window)
        marks: list[Mark] = [Lines(self._turned(strokes), state.colors(len(tree) + merges), width)]
        if state.at_cut:
            marks.insert(0, Lines(self._turned(self._strokes(range(made, state.grown), window)[0]), "faint", width))
        if effect := state.scene.record.effect:
            new = len(tree) + effect.new[effect.new < state.grown][-200:]
            tops = self._turned(np.column_stack([tree.x[new], tree.height[new]]))
            tips = ["This cluster does not form without the transform"] * len(new)
            marks.append(Markers(tops, "warn", radius=1.5 + 1.5 * width, tips=tips))
        if state.merge is not None:
            newest = self._turned(link_strokes(tree, np.array([state.merge]))[0])
            marks.append(Lines(newest, "text", width + 0.8, grows=True, name="newest"))
        return marks

    def _leaves(self, window: Window) -> list[Mark]:
        state = self.state
        left, right, pixel = self._span(window)
        first, last = max(0, int(np.ceil(left))), min(len(state.tree) - 1, int(right))
        # With no room for each leaf, one in each pixel makes a band of the clusters' colors.
        places = np.arange(first, last + 1, max(1, pixel[0])).astype(np.intp)
        rows, feet = state.tree.order[places], np.outer(places, [1, 0]).astype(np.float64)
        if pixel[0] > 1 / 7:
            band = np.stack([feet - (0, 2 * pixel[1]), feet - (0, 7 * pixel[1])], axis=1)
            return [Lines(self._turned(band), state.colors(rows), max(1.2, 0.8 / pixel[0]))]
        marks: list[Mark] = [Markers(self._turned(feet), state.colors(rows), "cluster", min(4, 0.35 / pixel[0]))]
        if not self._names:
            marks.append(Labels(feet, [state.name(row) for row in rows], "muted", "below"))
        return marks

    def rows_at(self, xy: Floats, window: Window) -> Ints:
        """The points under the link or leaf at a position."""
        tree, at, pixel = self.state.tree, self._unturned(xy), self._span(window)[2]
        if at[1] < _REACH_PIXELS * pixel[1] and 0 <= round(at[0]) < len(tree):
            return tree.rows(tree.order[round(at[0])])
        strokes, merges = self._strokes(range(self.state.grown), window)
        misses = np.hypot(*((at.clip(strokes.min(axis=1), strokes.max(axis=1)) - at) / pixel).T)
        if misses.min(initial=np.inf) > _REACH_PIXELS:
            return tree.order[:0]
        return tree.rows(len(tree) + merges[misses.argmin()])

    def light(self, rows: Ints) -> list[Mark]:
        """A whole cluster gets a box. A point or two get their paths up the tree, and scattered points get dots."""
        state, tree = self.state, self.state.tree
        rows = rows[rows < len(tree)]
        if not len(rows):
            return []
        ink: Ink = "accent"
        joined = tree.joining(rows) if len(rows) > 1 else state.grown - 1
        if len(rows) > 1 and joined < state.grown and tree.size[node := len(tree) + joined] == len(rows):
            corners = np.array([[tree.start[node] - 0.4, 0], [tree.start[node] + len(rows) - 0.6, tree.height[node]]])
            return [Boxes(self._turned(corners).reshape(1, 4), ink, fill=0.14, width=1)]
        shown = thinned(rows, 300)
        feet = self._turned(np.column_stack([tree.start[shown], np.zeros(len(shown))]))
        if len(rows) > 2:
            return [Markers(feet, ink, radius=3)]
        last = min(joined, state.grown - 1)
        return [Markers(feet, ink, radius=6, hollow=True), *(Lines(self._way_up(row, last), ink, 2.5) for row in rows)]

    def _way_up(self, row: int, last: int) -> Floats:
        """The strokes from a leaf through its merges, up to the one numbered `last`."""
        tree = self.state.tree
        merges = tree.merges_of(row)
        nodes = np.append(row, len(tree) + merges[merges <= last])
        nodes = nodes[evenly_spaced(len(nodes), _MOST_ON_A_WAY)]
        corners = np.column_stack([tree.x[nodes].repeat(2)[:-1], tree.height[nodes].repeat(2)[1:]])
        return self._turned(np.stack([corners[:-1], corners[1:]], axis=1))

    def _cut(self, height: float, window: Window) -> list[Mark]:
        state = self.state
        text = counted(len(state.tree) - state.kept, "cluster")
        ink: Ink = "accent" if state.at_cut else "muted"
        if self._sideways:
            return [Rule("x", height, text, ink, CUT, name="cut")]
        # The last and highest merges are on the right, so the words keep to the left.
        corner = np.array([[window.bounds.left, height]])
        words = Labels(corner, [text], ink, "above", 8, bold=True, backed=True, name="cut words")
        return [Rule("y", height, "", ink, CUT, name="cut"), words] if height < window.bounds.top else []

    def plot(self) -> Plot:
        scene, count = self.state.scene, len(self.state.tree)
        top = _HEADROOM * float(self.state.tree.height.max()) or 1.0
        margin, foot = 0.6 + 0.03 * count, (0.04 if self._names else 0.08) * top
        corners = self._turned(np.array([[-margin, -foot], [count - 1 + margin, top]]))
        names = Axis(ticks=[(-place if self._sideways else place, name) for place, name in enumerate(self._names)])
        leaves, heights = names if self._names else NO_AXIS, Axis(_height_title(scene))
        verdict, links = transform_verdict(self.state), scene.record.links
        return Plot(
            [
                Adaptive(self._links),
                Adaptive(self._leaves),
                Adaptive(partial(self._cut, min(cut_height(self.state), 0.98 * top))),
            ],
            Bounds(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()),
            *((heights, leaves) if self._sideways else (leaves, heights)),
            notices=[Notice(verdict)] if verdict else [],
            view=None if self._sideways else ("dendrogram", scene.data.space, count),
            zooms="x",
            top_for=lru_cache(1)(lambda left, right: _HEADROOM * links.top_for(left, right) or 1.0),
            rows_at=self.rows_at,
            light=self.light,
        )

    def dragged(self, gesture: Gesture) -> Edit:
        """The cut follows the pointer as a distance, or as a fraction if that is the rule."""
        assert gesture.window
        scene, pixel = self.state.scene, self._span(gesture.window)[2][1]
        height, largest = max(0.0, float(self._unturned(gesture.at)[1])), scene.record.largest
        digits = 2 + int(np.log10(1 + height / pixel))
        if scene.settings.rule == "fraction" and 0 < height <= largest:
            return Edit("Move Cut", {"fraction": rounded(height / largest, digits)}, place=END)
        return Edit("Move Cut", {"distance": rounded(height, digits)}, place=END)

"""The Linkage lab: merge the two closest clusters until one is left, and cut the tree."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.core.arrays import Ints
from explorer.core.linkage.plain import plain_looks, prim_looks
from explorer.core.linkage.tree import MergeTree
from explorer.labs.base.lab import Lab
from explorer.labs.linkage.captions import caption
from explorer.labs.linkage.cost import cost_chart
from explorer.labs.linkage.dendrogram import CUT, Dendrogram
from explorer.labs.linkage.evidence import deciding_pair
from explorer.labs.linkage.method import agglomerative_method
from explorer.labs.linkage.record import Record, record_of
from explorer.labs.linkage.settings import Settings
from explorer.labs.linkage.stage import stage
from explorer.labs.linkage.state import LinkageScene, LinkageState
from explorer.labs.linkage.table import MERGE, table_page
from explorer.labs.linkage.why import GO_TO, why
from explorer.labs.linkage.worked import calculation_of
from explorer.labs.shared.mds_map import layout_errors
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Button, Figure, Frame, Gesture, Split
from explorer.model.method import Method
from explorer.model.trace import Trace
from explorer.model.words import counted

# Playing shows every merge of up to this many points, and of more points, those among the last clusters.
_FEW_POINTS = 30
_LAST_CLUSTERS = 10
_MOST_WITH_TABLE_AND_TREE = 7


def _chart(state: LinkageState) -> Figure:
    chart = state.scene.settings.chart
    if chart == "cost":
        return cost_chart(state)
    if chart == "tree":
        return Dendrogram(state).plot()
    if len(state.tree) > _MOST_WITH_TABLE_AND_TREE or state.scene.selection:
        return table_page(state)
    return Split("column", [table_page(state), Dendrogram(state).plot()], [1, 1])


class LinkageLab(Lab[Settings, Record]):
    settings_class = Settings
    about = "Agglomerative hierarchical clustering: merge the two closest clusters, then cut the dendrogram"
    takes_matrix = True

    def run(self, data: Dataset, settings: Settings, seed: int) -> Iterator[Trace[Record]]:
        yield Trace(record_of(data, settings), len(data) + 1)

    def prepare_to_draw(self, record: Record) -> None:
        _ = record.links, record.all_apart, record.colors, record.sums, record.largest

    def frame(self, scene: LinkageScene) -> Frame:
        state = LinkageState(scene)
        pair = None if state.merge is None else deciding_pair(state, state.merge)
        left = counted(len(state.tree) - state.kept, "cluster")
        tip = "Go to the last merge that the stopping rule makes"
        return Frame(
            stage(state, pair),
            caption(state, pair),
            "Merge closest" if scene.step < len(state.tree) - 1 else "Cut the tree",
            _chart(state),
            why(state),
            (Button(f"Jump to {left} left", (GO_TO, state.kept), tip, enabled=scene.step != state.kept),),
            {"distance": scene.settings.threshold(scene.record.largest)},
            hidden=("metric",) if scene.data.is_matrix else (),
            hint="Drag the dashed line to cut elsewhere." if state.at_cut and scene.settings.chart == "tree" else "",
        )

    def calculation(self, scene: LinkageScene) -> Calculation | None:
        return calculation_of(scene)

    def method(self, scene: LinkageScene) -> Method:
        return agglomerative_method(LinkageState(scene))

    def react(self, scene: LinkageScene, gesture: Gesture) -> Edit | None:
        if gesture.kind == "drag" and gesture.key == CUT:
            return Dendrogram(LinkageState(scene)).dragged(gesture)
        if gesture.key[0] == GO_TO:
            return Edit("Go to Merge", place=gesture.key[1])
        return Edit("Merge", place=scene.step + 1) if gesture.key[0] == MERGE else None

    def labels(self, scene: LinkageScene) -> Ints:
        return LinkageState(scene).clusters.labels()

    def tree(self, scene: LinkageScene) -> MergeTree:
        return scene.record.tree

    def stride(self, scene: LinkageScene) -> int:
        left = len(scene.data) - scene.step
        if len(scene.data) <= _FEW_POINTS or left <= _LAST_CLUSTERS:
            return 1
        return min(left - _LAST_CLUSTERS, left // (2 if left > 500 else 4))

    def report(self, scene: LinkageScene) -> dict[str, Any]:
        clusters, record = LinkageState(scene).clusters, scene.record
        merges = record.tree.merges
        report = {"labels": clusters.labels(), "clusters": len(clusters), "merges": merges, "heights": merges[:, 2]}
        return report | ({"new_clusters": len(record.effect.new)} if record.effect else {})

    def summary(self, scene: LinkageScene) -> str:
        return caption(LinkageState(scene), None)

    def facts(self, scene: LinkageScene) -> dict[str, Any]:
        state, count = LinkageState(scene), len(scene.data)
        facts = {
            "left": len(state.clusters),
            "sizes": np.sort(state.clusters.sizes)[::-1].tolist(),
            "largest_distance": scene.record.largest,
            "plain_comparisons": plain_looks(count, state.grown),
            "tree_comparisons": prim_looks(count, state.grown),
        }
        for prefix, merge in (("", state.merge), ("next_", state.clusters.made)):
            if merge is not None and merge < count - 1:
                facts[f"{prefix}height"] = float(state.tree.heights[merge])
                facts[f"{prefix}joined"] = state.called_parts(merge)
        if scene.data.matrix:
            facts["layout_error"] = layout_errors(scene.data.matrix.values, scene.data.plane)[0]
        return facts


LAB = LinkageLab()

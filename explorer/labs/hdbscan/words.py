"""What the HDBSCAN lab says about each step and about a point."""

import numpy as np

from explorer.labs.hdbscan.state import HdbscanScene, labels_of, phase_of, reach_of
from explorer.labs.shared.neighborhoods import has_circles, tally
from explorer.model.frame import Page
from explorer.model.prose import Formula, Text, Var, why_heading
from explorer.model.words import counted, number

_ACTIONS = {"tree": "Build the tree", "sweep": "Lower ε", "stability": "Find stabilities", "select": "Select clusters"}


def next_step(scene: HdbscanScene) -> str:
    phases = scene.record.phases
    return _ACTIONS[phases[min(scene.step + 1, len(phases) - 1)]]


def _tally(scene: HdbscanScene) -> str:
    counts = tally(labels_of(scene))
    return f"{counted(counts['clusters'], 'cluster')} and {counted(counts['noise'], 'noise point')}"


def _stability(scene: HdbscanScene) -> str:
    """With the closest contest between a branch and its parts."""
    fit = scene.record.fit
    meaning = "Stability is a branch's area: how long its points stay in it."
    contested = np.flatnonzero(fit.below[1:]) + 1
    if not len(contested):
        return f"{meaning} Apart from the root, which is never selected, no branch splits."
    own, parts = fit.stability[contested], fit.below[contested]
    closest = np.minimum(own, parts).argmax()
    verdict = "it beats them" if own[closest] >= parts[closest] else "they beat it"
    return (
        f"{meaning} One branch has {number(own[closest], 3)} and its parts {number(parts[closest], 3)}, so {verdict}."
    )


def caption(scene: HdbscanScene) -> str:
    fit = scene.record.fit
    match phase_of(scene):
        case "core":
            ball = "circle" if has_circles(scene.data) else "ball"
            rule = f"the radius of the {ball} that holds minPts = {scene.record.neighbors.min_points:,} points"
            return f"Hierarchical DBSCAN · A point's core distance is {rule}, itself included."
        case "tree":
            return (
                "Minimum spanning tree · An edge's length is the mutual reachability distance: the largest of the "
                "distance and the two core distances."
            )
        case "sweep":
            return (
                f"DBSCAN at ε = {number(reach_of(scene), 3)} · Cutting the longer edges leaves {_tally(scene)}. "
                f"Border points and groups under {fit.min_cluster_size:,} are noise."
            )
        case "stability":
            return _stability(scene)
    if not len(fit.clusters):
        return (
            f"Finished · No clusters: the points never split into two groups of {fit.min_cluster_size:,} or more, and "
            "HDBSCAN never selects the root."
        )
    return f"Finished · {_tally(scene)}. The most stable branches are selected, each at its own ε."


def why(scene: HdbscanScene) -> Page:
    fit, row = scene.record.fit, scene.selection[-1]
    site, label = fit.tree.neighbors.sites.of_row[row], int(fit.labels[row])
    leaves = float(fit.condensed.leaves_at[site])
    falls = f"It falls out of the tree at ε = {number(leaves, 3)}"
    if label >= 0:
        start = number(fit.condensed.top[fit.clusters[label]], 3)
        verdict = f"{falls}, after cluster {label + 1} splits off with it at ε = {start}. So it is in that cluster."
    else:
        verdict = f"{falls}, from a branch that is not selected. So it is noise."
    core = Formula([("core(", Var("x"), ")"), f" = {number(fit.tree.neighbors.core_distance[site], 3)}"])
    return Page([why_heading(scene.data.name_of(row)), core, Text(verdict)])

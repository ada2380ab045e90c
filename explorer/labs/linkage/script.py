"""Linkage in an exported script."""

from itertools import chain

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.distances import pairwise
from explorer.core.linkage.cuts import labels_after
from explorer.core.linkage.matrix import join_matrix
from explorer.core.linkage.merges import numbered
from explorer.core.linkage.points import METHOD_TITLES, link
from explorer.labs.linkage.state import LinkageScene, LinkageState
from explorer.labs.shared.code import Code, Raw, assignment, call, distance_matrix

# The written-out merges take cubic time.
_MOST_WRITTEN_OUT = 3_000
_SHAKES = 10
# Well above the rounding that makes a tie.
_SHAKE = 1e-9

_TRANSFORMS = {
    "square": "D = D**2",
    "root": "D = np.sqrt(D)",
    "log": "D = np.log1p(D)",
    "rank": """
        pairs = np.sort(D[np.triu(D > 0)])
        D = np.where(D > 0, np.searchsorted(pairs, D * (1 - 1e-12)) + 1.0, 0)
    """,
}
_CLOSEST = """\
labels = np.arange(len(D))
gaps = D + np.diag(np.full(len(D), np.inf))
for _ in range(len(D) - {clusters}):
    a, b = divmod(np.argmax(gaps <= gaps.min() * (1 + 1e-12)), len(D))
"""
_JOIN_POINTS = """\
    merged = np.isin(labels, labels[[a, b]])
    labels[merged] = labels[a]
    gaps[np.ix_(merged, merged)] = np.inf
"""
_JOIN_CLUSTERS = """\
    labels[labels == b] = a
    ours = labels == a
    gaps[b] = gaps[:, b] = np.inf
    for other in np.unique(labels[~ours]):
        theirs = labels == other
        gaps[a, other] = gaps[other, a] = {gap}
"""
_BETWEEN_MEANS = "np.linalg.norm((X[ours] - X[a]).mean(0) - (X[theirs] - X[a]).mean(0))"
_GAPS = {
    "complete": "D[np.ix_(ours, theirs)].max()",
    "average": "D[np.ix_(ours, theirs)].mean()",
    "median": "np.quantile(D[np.ix_(ours, theirs)], 0.5, method='lower')",
    "centroid": _BETWEEN_MEANS,
    "ward": f"{_BETWEEN_MEANS} * np.sqrt(\n            2 / (1 / ours.sum() + 1 / theirs.sum())\n        )",
}


def _library_merges(scene: LinkageScene) -> Floats:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    matrix = scene.record.space.matrix
    distances = pairwise(scene.data.points, scene.settings.metric) if matrix is None else matrix
    return linkage(squareform(distances, checks=False), scene.settings.method)  # type: ignore[arg-type]


def _shaken_merges(scene: LinkageScene, rng: np.random.Generator) -> Floats:
    matrix, points, settings = scene.record.space.matrix, scene.data.points, scene.settings
    if matrix is None:
        shaken = points + _SHAKE * np.ptp(points, axis=0).max() * rng.normal(size=points.shape)
        return link(shaken, settings.method, settings.metric)
    shakes = np.triu(_SHAKE * matrix.max() * rng.random(matrix.shape), 1)
    return numbered(*join_matrix(matrix + shakes + shakes.T, settings.method))


def _ties_matter(scene: LinkageScene, made: int) -> bool:
    """Whether breaking the ties in some other way, as a library may, gives other clusters."""
    rng, labels = np.random.default_rng(0), labels_after(scene.record.tree.merges, made)
    is_small = len(labels) <= _MOST_WRITTEN_OUT
    shaken = (_shaken_merges(scene, rng) for _ in range(_SHAKES if is_small else 1))
    trees = chain([_library_merges(scene)], shaken) if is_small else shaken
    return any((labels_after(merges, made) != labels).any() for merges in trees)


def _numbering(labels: Ints) -> Code:
    firsts = np.sort(np.unique(labels, return_index=True)[1])
    return Code.of(
        "# Number the clusters as the app does. These are their numbers, in the order of their first rows.",
        f"labels = {call('np.array', labels[firsts])}[pd.factorize(labels)[0]]",
    )


def _distances(scene: LinkageScene) -> Code:
    distances = distance_matrix(None if scene.data.is_matrix else scene.settings.metric)
    return distances + Code.of(_TRANSFORMS.get(scene.settings.transform, ""))


def _written_out(scene: LinkageScene, clusters: int) -> Code:
    method = scene.settings.method
    join = _JOIN_POINTS if method == "single" else _JOIN_CLUSTERS.format(gap=_GAPS[method])
    reason = "scikit-learn has no such method" if method == "median" else "Ties decide the result here"
    comment = f"# {reason}, so the merges are written out. The lowest rows win a tie."
    return _distances(scene) + Code.of(comment, _CLOSEST.format(clusters=clusters) + join)


def _with_library(scene: LinkageScene, clusters: int) -> Code:
    method, metric = scene.settings.method, scene.settings.metric
    if method == "centroid":
        return Code.of(
            "merges = linkage(X, 'centroid')",
            "# A later merge can be lower than an earlier one, so the cut goes by their order.",
            f"labels = fcluster(merges, {clusters}, 'maxclust_monocrit', monocrit=np.arange(len(merges), dtype=float))",
            imports=["from scipy.cluster.hierarchy import fcluster, linkage"],
        )
    is_table = scene.record.space.matrix is not None
    model = call("AgglomerativeClustering", clusters, linkage=method, metric="precomputed" if is_table else metric)
    return (_distances(scene) if is_table else Code()) + Code.of(
        assignment("model", model),
        assignment("labels", call("model.fit_predict", Raw("D" if is_table else "X"))),
        imports=["from sklearn.cluster import AgglomerativeClustering"],
    )


def script(scene: LinkageScene) -> Code:
    state, settings, count = LinkageState(scene), scene.settings, len(scene.data)
    clusters, rule = len(state.clusters), settings.in_words(scene.record.largest)
    code = Code.of(f"# {METHOD_TITLES[settings.method]} linkage, stopped at {rule}.")
    if settings.method == "median" or count == 1:
        code += _written_out(scene, clusters)
    elif not _ties_matter(scene, count - clusters):
        code += _with_library(scene, clusters)
    elif count <= _MOST_WRITTEN_OUT:
        code += _written_out(scene, clusters)
    else:
        code += Code.of("# Some distances are tied, and the library breaks ties otherwise, so its clusters may differ.")
        code += _with_library(scene, clusters)
    return code + _numbering(state.clusters.labels())

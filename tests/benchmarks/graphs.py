"""HDBSCAN and spectral clustering beside scikit-learn's, with the same settings, at two sizes."""

import warnings
from functools import partial

from tests.benchmarks.columns import LEAST_PEER_SECONDS, K
from tests.benchmarks.inputs import overlapping_clusters
from tests.benchmarks.timing import best_of

COLUMNS = (2, 3, 10, 64)
NEIGHBORS, MIN_POINTS, SIZE = 10, 5, 50
# Each name, its lab and settings, and the larger size in each number of columns. The smaller is a fifth of it.
CASES = (
    ("HDBSCAN", "hdbscan", {"min_cluster_size": SIZE, "min_points": MIN_POINTS}, (50_000, 50_000, 20_000, 10_000)),
    ("Spectral clustering", "spectral", {"k": K, "neighbors": NEIGHBORS}, (100_000, 20_000, 10_000, 10_000)),
)  # fmt: skip


def _ours(lab, settings, points):
    from explorer.labs.registry import lab_named
    from tests.documents import document_of

    return partial(lab_named(lab).scene, document_of(points, lab, **settings))


def _peer(lab, settings, points):
    from sklearn.cluster import HDBSCAN, SpectralClustering

    if lab == "hdbscan":
        return partial(HDBSCAN(SIZE, MIN_POINTS, copy=True).fit, points)
    return partial(SpectralClustering(K, affinity="nearest_neighbors", n_neighbors=NEIGHBORS + 1).fit, points)


def _seconds(run):
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return best_of(run)[0]


def _cell(lab, settings, points):
    ours, peer = (_seconds(side(lab, settings, points)) for side in (_ours, _peer))
    return f"{peer / ours:.1f}" if peer >= LEAST_PEER_SECONDS else f"({1e3 * ours:.0f} ms)"


def report(only, most):
    """Print a table. The tests compare the answers, which ties and random starts keep from being identical here."""
    print(f"| Times scikit-learn's speed | {' | '.join(f'{d} columns' for d in COLUMNS)} |")
    print("|---" * (len(COLUMNS) + 1) + "|")
    for name, lab, settings, sizes in (case for case in CASES if only in case[0]):
        cells = [
            " / ".join(_cell(lab, settings, overlapping_clusters(n, columns)) for n in (size // 5, size) if n <= most)
            for columns, size in zip(COLUMNS, sizes, strict=True)
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

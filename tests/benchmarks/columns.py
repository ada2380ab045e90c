"""Every algorithm beside its fastest peer, from 2 to 784 columns and at two sizes ten times apart."""

import multiprocessing
import warnings
from functools import partial

import numpy as np

from tests.benchmarks.algorithms import peak_megabytes
from tests.benchmarks.inputs import overlapping_clusters
from tests.benchmarks.timing import best_of_fresh

COLUMNS = (2, 3, 10, 64, 784)
EM_ITERATIONS, K, MIN_POINTS = 10, 8, 10
# A peer that is quicker than this sets no target: our result is then there within a frame or two.
LEAST_PEER_SECONDS = 0.05
SCIPY_NAMES = {"manhattan": "cityblock"}

# Each name, its lab and settings, and the larger size in each number of columns.
MANY, SOME, PAIRS = (500_000,) * 3 + (100_000, 20_000), (100_000,) * 3 + (30_000, 5_000), (10_000,) * 4 + (4_000,)
CASES = (
    ("k-means", "kmeans", {}, MANY),
    ("EM, full", "em", {"covariance": "full"}, (*SOME[:3], 20_000, 0)),
    ("EM, diagonal", "em", {"covariance": "diagonal"}, SOME),
    ("EM, spherical", "em", {"covariance": "spherical"}, SOME),
    *(
        (f"{method.title()} linkage{f', {metric}' if metric != 'euclidean' else ''}", "linkage",
         {"method": method, "metric": metric}, PAIRS)
        for method, metrics in {
            "single": ("euclidean", "manhattan", "cosine"),
            "average": ("euclidean", "manhattan", "cosine"),
            "complete": ("euclidean",),
            "ward": ("euclidean",),
            "centroid": ("euclidean",),
        }.items()
        for metric in metrics
    ),
    ("DBSCAN", "dbscan", {}, (100_000, 100_000, 20_000, 20_000, 10_000)),
    ("Silhouette", "silhouette", {}, PAIRS),
)  # fmt: skip


def _reach(points):
    """One at which most points are core points."""
    from scipy.spatial.distance import cdist

    return 1.000001 * float(np.quantile(np.sort(cdist(points[:100], points))[:, MIN_POINTS], 0.8))


def _ours(lab, settings, points):
    """What makes a function to time, afresh, so that nothing is remembered; and what reads the answer."""
    from explorer.core.silhouette import silhouette
    from explorer.labs.registry import lab_named
    from tests.documents import document_of

    if lab == "silhouette":
        return lambda: partial(silhouette, points, np.arange(len(points)) % K), float
    if lab in ("kmeans", "em"):
        settings = settings | {"centers": points[:K].tolist()}
    if lab == "em":
        settings |= {"stop": "iterations", "max_iter": EM_ITERATIONS}
    if lab == "dbscan":
        settings = {"reach": _reach(points), "min_points": MIN_POINTS}

    def prepare():
        document = document_of(points, lab, **settings)
        assert len(document.data.points)
        return partial(lab_named(lab).scene, document)

    key = {"kmeans": "centers", "em": "centers", "linkage": "heights", "dbscan": "labels"}[lab]
    return prepare, lambda scene: lab_named(lab).report(scene)[key]


def _mixture(model, points):
    from sklearn.metrics import pairwise_distances_argmin
    from sklearn.mixture import GaussianMixture

    offsets = points - points[pairwise_distances_argmin(points, points[:K])]
    variances = np.square(offsets).mean(axis=0)
    if model == "full":
        precision = np.linalg.inv(offsets.T @ offsets / len(points))
    else:
        precision = 1 / (variances if model == "diagonal" else variances.mean())
    return GaussianMixture(
        K, covariance_type=model.replace("diagonal", "diag"), tol=0, reg_covar=1e-12, max_iter=EM_ITERATIONS,
        init_params="random_from_data", means_init=points[:K], weights_init=np.full(K, 1 / K),
        precisions_init=np.array([precision] * K),
    )  # fmt: skip


def _peer(lab, settings, points, by_table=False):
    import fastcluster
    from sklearn.cluster import DBSCAN, KMeans
    from sklearn.metrics import silhouette_score

    if lab == "linkage":
        link = fastcluster.linkage if by_table else fastcluster.linkage_vector
        metric = SCIPY_NAMES.get(settings["metric"], settings["metric"])
        run, answer = partial(link, points, settings["method"], metric), lambda merges: merges[:, 2]
    elif lab == "kmeans":
        run, answer = partial(KMeans(K, init=points[:K], n_init=1, tol=0).fit, points), lambda fit: fit.cluster_centers_
    elif lab == "em":
        run, answer = partial(_mixture(settings["covariance"], points).fit, points), lambda fit: fit.means_
    elif lab == "dbscan":
        run, answer = partial(DBSCAN(_reach(points), min_samples=MIN_POINTS).fit, points), lambda fit: fit.labels_
    else:
        run, answer = partial(silhouette_score, points, np.arange(len(points)) % K), float
    return lambda: run, answer


def _peers(lab, settings, columns):
    """fastcluster can work from the points or from a table of distances, which wins in many columns."""
    by_table = partial(_peer, by_table=True)
    if lab != "linkage":
        return [_peer]
    if settings["method"] not in ("single", "ward", "centroid"):
        return [by_table]
    return [_peer, by_table] if columns >= 64 or settings["metric"] == "cosine" else [_peer]


def _measure(side, lab, settings, columns, counts):
    """In a process of its own, so that the peak memory is that of its largest run."""
    from threadpoolctl import threadpool_limits

    warnings.simplefilter("ignore")
    side(lab, settings, overlapping_clusters(1_200, min(columns, 12)))[0]()()
    results = []
    for count in counts:
        prepare, answer = side(lab, settings, overlapping_clusters(count, columns))
        with threadpool_limits(1):
            seconds, result = best_of_fresh(prepare)
        results.append((seconds, peak_megabytes(), np.asarray(answer(result))))
    return results


def _cell(ours, peer):
    if not np.allclose(ours[2], peer[2], rtol=1e-5, atol=1e-6):
        return "DIFFERS"
    return f"{peer[0] / ours[0]:.1f}" if peer[0] >= LEAST_PEER_SECONDS else f"({1e3 * ours[0]:.0f} ms)"


def report(only, most):
    """Print a table, and return whether all answers agreed."""
    print(f"| Times the peer's speed | {' | '.join(f'{d} columns' for d in COLUMNS)} | Geometric mean | Memory |")
    print("|---" * (len(COLUMNS) + 3) + "|")
    agreed = True
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, lab, settings, sizes in (case for case in CASES if only in case[0]):
            cells, ratios, memory = [], [], 0
            for columns, larger in zip(COLUMNS, sizes, strict=True):
                if not 0 < larger <= most:
                    cells.append("")
                    continue
                case = lab, settings, columns, (larger // 10, larger)
                ours, *peers = (pool.apply(_measure, (side, *case)) for side in (_ours, *_peers(*case[:3])))
                pairs = [(own, min(others, key=lambda run: run[0])) for own, *others in zip(ours, *peers, strict=True)]
                cells.append(" / ".join(_cell(*pair) for pair in pairs))
                ratios += [peer[0] / own[0] for own, peer in pairs if peer[0] >= LEAST_PEER_SECONDS]
                memory = max(memory, pairs[-1][0][1] / pairs[-1][1][1])
            agreed &= not any("DIFFERS" in cell for cell in cells)
            print(
                f"| {name} | {' | '.join(cells)} | {np.exp(np.mean(np.log(ratios))):.1f} | {memory:.1f} |", flush=True
            )
    return agreed

"""Our labs, with every step recorded, beside the best peer on the same input and from the same start."""

import multiprocessing
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.inputs import SHAPES, points
from tests.benchmarks.timing import best_of

EM_ITERATIONS = 20

# Each name, its lab and settings, the sizes, and the target ratio where there is one.
CASES = (
    ("k-means, k = 8", "kmeans", {"k": 8}, {100: None, 10_000: None, 100_000: 2, 1_000_000: 2}),
    ("k-means, k = 50", "kmeans", {"k": 50}, {100_000: 1, 1_000_000: 2}),
    ("EM, k = 8", "em", {"k": 8}, {100: None, 10_000: None, 100_000: 6}),
    ("single linkage", "linkage", {"method": "single"}, {100: None, 5_000: None, 50_000: 10}),
    ("Ward", "linkage", {"method": "ward"}, {100: None, 5_000: None, 50_000: 5}),
    ("complete linkage", "linkage", {"method": "complete"}, {100: None, 1_000: None, 10_000: 3}),
    ("average linkage", "linkage", {"method": "average"}, {100: None, 1_000: None, 10_000: 3}),
)


def _start(xy, k):
    return xy[np.sort(np.unique(xy[:2_000], axis=0, return_index=True)[1])[:k]]


def _ours(lab, settings, xy):
    """A function to time, and one that reads the answer from its result."""
    from explorer.labs.registry import lab_named
    from tests.documents import scene_of

    if lab != "linkage":
        settings = {"centers": _start(xy, settings["k"]).tolist()}
    if lab == "em":
        settings |= {"stop": "iterations", "max_iter": EM_ITERATIONS}
    key = {"kmeans": "centers", "em": "centers", "linkage": "heights"}[lab]
    return partial(scene_of, xy, lab, **settings), lambda scene: lab_named(lab).report(scene)[key]


def _peer(lab, settings, xy):
    if lab == "linkage":
        import fastcluster

        link = fastcluster.linkage_vector if settings["method"] in ("single", "ward") else fastcluster.linkage
        return partial(link, xy, settings["method"]), lambda merges: merges[:, 2]
    from sklearn.cluster import KMeans
    from sklearn.metrics import pairwise_distances_argmin
    from sklearn.mixture import GaussianMixture

    start, k = _start(xy, settings["k"]), settings["k"]
    if lab == "kmeans":
        return partial(KMeans(k, init=start, n_init=1, tol=0).fit, xy), lambda fit: fit.cluster_centers_
    offsets = xy - start[pairwise_distances_argmin(xy, start)]
    mixture = GaussianMixture(
        k, tol=0, reg_covar=1e-9, max_iter=EM_ITERATIONS, init_params="random_from_data", means_init=start,
        weights_init=np.full(k, 1 / k), precisions_init=[np.linalg.inv(offsets.T @ offsets / len(xy))] * k,
    )  # fmt: skip
    return partial(mixture.fit, xy), lambda fit: fit.means_


def peak_megabytes():
    """This process's peak memory. Only Linux forgets the parent's peak, so elsewhere it is not known."""
    status = Path("/proc/self/status")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1e3 if status.exists() else float("nan")


def _measure(side, threads, lab, settings, shape, count):
    """In a process of its own, so that the peak memory is this run's."""
    from threadpoolctl import threadpool_limits

    warnings.simplefilter("ignore")
    side(lab, settings, points("blobs", 3_000))[0]()
    run, answer = side(lab, settings, points(shape, count))
    with threadpool_limits(threads):
        seconds, result = best_of(run)
    return seconds, peak_megabytes(), np.asarray(answer(result))


def report(only, most):
    """Print a table, and return whether all answers agreed."""
    print("| Run | Points | Shape | Ours, s | Peer, s | Ratio | Target | On all cores | MB, ours / peer | Same |")
    print("|---" * 10 + "|")
    agreed = True
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, lab, settings, sizes in CASES:
            for count, target in sizes.items():
                for shape in SHAPES if target else SHAPES[:1]:
                    if count > most or only not in f"{name} {shape}":
                        continue
                    case = lab, settings, shape, count
                    ours, peer = (pool.apply(_measure, (side, 1, *case)) for side in (_ours, _peer))
                    # fastcluster has one thread only.
                    wide = peer if lab == "linkage" else pool.apply(_measure, (_peer, None, *case))
                    same = np.allclose(ours[2], peer[2], rtol=1e-5, atol=1e-6)
                    agreed &= same
                    print(
                        f"| {name} | {count:,} | {shape} | {ours[0]:.3g} | {peer[0]:.3g} | {peer[0] / ours[0]:.2f} "
                        f"| {target or ''} | {wide[0] / ours[0]:.2f} | {ours[1]:.0f} / {peer[1]:.0f} "
                        f"| {'yes' if same else 'NO'} |"
                    )
                    sys.stdout.flush()
    return agreed

"""k-medoids, with every step recorded, beside the `kmedoids` package's PAM: `python -m tests.benchmarks.medoids`.

That package is under the GPL, so no extra installs it. Both sides compute their own distances.
"""

from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from tests.benchmarks.inputs import SHAPES, points
from tests.benchmarks.timing import best_of
from tests.documents import scene_of

# The number of points, k, and the target ratio where there is one.
CASES = ((100, 3, None), (1_000, 8, None), (5_000, 3, 2), (5_000, 8, 2), (2_000, 50, 2))


def _ours(xy, k):
    return scene_of(xy, "kmedoids", k=k).record.steps[-1].cost


def _peer(xy, k):
    import kmedoids

    return kmedoids.pam(cdist(xy, xy), k, max_iter=10_000, init="build").loss


def report(only="", most=5_000):
    """Print a table, and return whether all costs agreed."""
    if not find_spec("kmedoids"):
        print("k-medoids is left out: its peer, the package kmedoids, is not installed.")
        return True
    print("| Run | Points | Shape | Ours, s | Peer, s | Ratio | Target | Same |\n" + "|---" * 8 + "|")
    agreed = True
    for count, k, target in CASES:
        for shape in SHAPES if target else SHAPES[:1]:
            if count > most or only not in f"k-medoids, k = {k} {shape}":
                continue
            with threadpool_limits(1):
                ours, peer = (best_of(partial(side, points(shape, count), k)) for side in (_ours, _peer))
            same = bool(np.isclose(ours[1], peer[1], rtol=1e-9))
            agreed &= same
            print(
                f"| k-medoids, k = {k} | {count:,} | {shape} | {ours[0]:.3g} | {peer[0]:.3g} | {peer[0] / ours[0]:.2f} "
                f"| {target or ''} | {'yes' if same else 'NO'} |",
                flush=True,
            )
    return agreed


if __name__ == "__main__":
    raise SystemExit(0 if report() else 1)

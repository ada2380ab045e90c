"""DBSCAN in an exported script."""

from explorer.labs.dbscan.lab import DbscanScene
from explorer.labs.shared.code import Code, Raw, assignment, call


def script(scene: DbscanScene) -> Code:
    reach, min_points = scene.record.reach, scene.record.min_points
    slack = scene.record.sites.with_rounding(reach) - reach
    # The brute search that it picks for many columns loses the digits that decide a point at exactly ε.
    model = call("DBSCAN", eps=Raw(f"{reach!r} + {slack:.1e}"), min_samples=min_points, algorithm="kd_tree")
    return Code.of(
        "# DBSCAN. Noise is -1. The small addition keeps rounding from losing a point at exactly eps.",
        assignment("model", model),
        "labels = model.fit_predict(X)",
        imports=["from sklearn.cluster import DBSCAN"],
    )

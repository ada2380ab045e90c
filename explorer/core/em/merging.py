"""From many small clusters to k, by always making the merge that costs round Gaussians the least likelihood."""

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.nearest import squared_distances
from explorer.core.progress import checkpoint


def merged_to(k: int, points: Floats, labels: Ints) -> Ints:
    """Labels 0 … k − 1. Unlike k-means, this would rather rejoin a large cluster than join two small ones."""
    labels, width = np.unique(labels, return_inverse=True)[1], points.shape[1]
    sizes = np.bincount(labels).astype(float)
    means = np.column_stack([np.bincount(labels, column) / sizes for column in points.T])
    errors = np.bincount(labels, ((points - means[labels]) ** 2).sum(axis=1)).astype(float)
    # Each cluster gets one more point at the usual distance, so that a single point has a width too.
    usual = max(errors.sum() / len(points), np.finfo(float).tiny ** 0.5)

    def cost(size: Floats, error: Floats) -> Floats:
        costs: Floats = size * (width / 2 * np.log((error + usual) / (size + 1)) - np.log(size))
        return costs

    while len(sizes) > k:
        checkpoint()
        pair_sizes, own = sizes + sizes[:, None], cost(sizes, errors)
        pair_errors = errors + errors[:, None] + squared_distances(means, means) * np.outer(sizes, sizes) / pair_sizes
        rises = cost(pair_sizes, pair_errors) - own - own[:, None]
        rises[np.tril_indices(len(sizes))] = np.inf
        kept, gone = divmod(int(rises.argmin()), len(sizes))
        means[kept] += (means[gone] - means[kept]) * sizes[gone] / pair_sizes[kept, gone]
        sizes[kept], errors[kept] = pair_sizes[kept, gone], pair_errors[kept, gone]
        sizes, means, errors = (np.delete(values, gone, axis=0) for values in (sizes, means, errors))
        labels = np.where(labels == gone, kept, labels - (labels > gone))
    return labels

"""Clusters grow outward, a wave at a time, from the points that have enough neighbors within reach."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import Bools, Ints, frozen
from explorer.core.dbscan.neighbors import Neighbors, Sites
from explorer.core.dbscan.pairs import pairs_within
from explorer.core.dbscan.spreading import spreader_for
from explorer.core.progress import checkpoint


@dataclass(frozen=True, eq=False)
class Growth:
    """All (n,). Clusters grow one at a time, each from the lowest core row that is left.

    labels: -1 for noise.
    wave: when the point joined, counting every cluster's waves in turn from 0; `waves` for noise.
    parent: the core point that reached it; itself for a cluster's first point and for noise.
    """

    core: Bools
    labels: Ints
    wave: Ints
    parent: Ints
    waves: int

    @property
    def border(self) -> Bools:
        return (self.labels >= 0) & ~self.core


class _Spread(NamedTuple):
    """As in `Growth`, but for each site, and with its wave counted from its own cluster's first."""

    core: Bools
    labels: Ints
    depth: Ints
    parent: Ints


def _depths(parent: Ints) -> Ints:
    """How many steps lead from each node to its root."""
    depth: Ints = (parent != np.arange(len(parent))).astype(np.intp)
    while (further := depth[parent]).any():
        depth, parent = depth + further, parent[parent]
    return depth


def _through_core_points(first: NDArray[np.int32], second: NDArray[np.int32], core: Bools) -> tuple[Ints, Ints]:
    """The labels and parents of the core sites, which these pairs link, by one breadth-first search."""
    from scipy.sparse import coo_array, csr_array
    from scipy.sparse.csgraph import breadth_first_order, connected_components

    count = len(core)
    ends = np.concatenate([first, second]), np.concatenate([second, first])
    cells = coo_array((np.ones(2 * len(first), dtype=bool), ends), shape=(count, count))
    # No pair comes twice, so the rows need no sorting.
    cells.has_canonical_format = True
    rows = cells.tocsr()
    links = csr_array((np.broadcast_to(1.0, rows.nnz), rows.indices, rows.indptr), shape=(count, count))
    checkpoint()
    pieces = connected_components(links, connection="strong")[1]
    lowest = np.full(count, count)
    np.minimum.at(lowest, pieces, np.arange(count))
    is_seed = core & (lowest[pieces] == np.arange(count))
    # One more node, linked to every cluster's first site, starts them all.
    targets = np.concatenate([links.indices, np.flatnonzero(is_seed)], dtype=np.int32)
    starts = np.append(links.indptr, len(targets)).astype(np.int32)
    started = csr_array((np.broadcast_to(1.0, len(targets)), targets, starts), shape=(count + 1, count + 1))
    checkpoint()
    reached_from = breadth_first_order(started, count)[1][:count]
    labels = np.where(core, (is_seed.cumsum() - 1)[lowest[pieces]], -1)
    return labels, np.where(core & ~is_seed, reached_from, np.arange(count))


def _along_pairs(sites: Sites, first: Ints, second: Ints, min_points: int) -> _Spread:
    """All the waves at once."""
    count, copies = len(sites), sites.copies
    if count == sites.rows:
        core = 1 + np.bincount(first, minlength=count) + np.bincount(second, minlength=count) >= min_points
    else:
        core = (
            copies + np.bincount(first, copies[second], count) + np.bincount(second, copies[first], count) >= min_points
        )
    is_first_core, is_second_core = core.take(first), core.take(second)
    both, one = is_first_core & is_second_core, np.flatnonzero(is_first_core != is_second_core)
    labels, parent = _through_core_points(first.astype(np.int32)[both], second.astype(np.int32)[both], core)
    depth = _depths(parent)
    inner, outer = np.where(is_first_core[one], [first[one], second[one]], [second[one], first[one]])
    order = np.lexsort((inner, depth[inner], labels[inner]))
    border, earliest = np.unique(outer[order], return_index=True)
    parent[border] = sources = inner[order[earliest]]
    labels[border], depth[border] = labels[sources], depth[sources] + 1
    return _Spread(core, labels, depth, parent)


def _wave_by_wave(neighbors: Neighbors, reach: float) -> _Spread:
    """Each wave searches for the sites that it reaches, so that no list of pairs is needed."""
    count = len(neighbors.sites)
    core = (neighbors.core_distance <= reach) & (neighbors.sites.rows >= neighbors.min_points)
    spreader, free = spreader_for(neighbors, reach), np.ones(count, dtype=bool)
    labels, depth, parent = np.full(count, -1), np.zeros(count, dtype=np.intp), np.arange(count)
    cluster = 0
    for seed in np.flatnonzero(core).tolist():
        if not free[seed]:
            continue
        joined, wave = np.array([seed]), 0
        while len(joined):
            checkpoint()
            labels[joined], depth[joined], free[joined] = cluster, wave, False
            wave += 1
            joined, sources = spreader(joined[core[joined]], free)
            parent[joined] = sources
        cluster += 1
    return _Spread(core, labels, depth, parent)


def _by_rows(sites: Sites, spread: _Spread) -> Growth:
    site, rows = sites.of_row, np.arange(sites.rows)
    labels = spread.labels[site]
    parents = np.where(labels < 0, rows, sites.first_row[spread.parent[site]])
    # A cluster starts from one row, and that row's repeats join in the next wave.
    depth = np.maximum(spread.depth[site], parents != rows)
    # The extra last place is where noise looks.
    lengths = np.zeros(labels.max() + 2, dtype=np.intp)
    np.maximum.at(lengths, labels, depth + 1)
    starts = lengths.cumsum() - lengths
    wave = starts[labels] + depth
    return Growth(frozen(spread.core[site]), frozen(labels), frozen(wave), frozen(parents), int(starts[-1]))


def dbscan(sites: Sites, reach: float, min_points: int, neighbors: Neighbors | None = None) -> Growth:
    """A border point within reach of two clusters stays in the first that reaches it.

    neighbors: for this minPts, if they are already known.
    """
    reach = sites.with_rounding(reach)
    if pairs := pairs_within(sites.points, reach):
        return _by_rows(sites, _along_pairs(sites, *pairs, min_points))
    return _by_rows(sites, _wave_by_wave(neighbors or Neighbors.of(sites, min_points), reach))

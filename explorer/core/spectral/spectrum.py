"""The least eigenvalues of the normalized Laplacian, L = I − D^(−½) W D^(−½), and their eigenvectors.

Each piece of the graph gives an eigenvalue 0 whose eigenvector is known, so only the others are searched for.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial
from typing import Any

import numpy as np

from explorer.core.arrays import Floats, Ints
from explorer.core.progress import checkpoint
from explorer.core.spectral.graph import Graph

_MOST_DENSE = 200
# Past this many nodes, one factorization may take too long to wait for when the run is cancelled.
_MOST_UNINTERRUPTED = 10_000
# It makes L invertible, and is far below any eigenvalue but 0.
_SHIFT = 1e-10
_TOLERANCE = 1e-7
_THIN = 12
_DEGREE = 7
_SMOOTHING = 12


def zero_vectors(graph: Graph, group_of: Ints) -> Floats:
    """(m, groups) eigenvectors for the eigenvalue 0, each constant on every group of pieces, and the first on all.

    Any basis would do. In this one, the second and third put the groups around an ellipse, where none hides another.
    """
    volumes = np.bincount(group_of, graph.degrees)
    places = np.arange(len(volumes))
    angles = 2 * np.pi * np.outer(places, (places + 1) // 2) / len(places)
    waves = np.cos(angles)
    waves[:, 2::2] = np.sin(angles[:, 2::2])
    basis = np.linalg.qr(np.sqrt(volumes)[:, None] * waves)[0] / np.sqrt(volumes)[:, None]
    vectors: Floats = basis[group_of]
    return vectors


def _is_thin(weights: Any) -> bool:
    """Whether few nodes cut the graph, as on a curve or a surface. Its factors then stay sparse."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    place = reverse_cuthill_mckee(weights, symmetric_mode=True).argsort()
    bands = place - np.minimum.reduceat(place[weights.indices], weights.indptr[:-1])
    return bool(np.mean(np.square(bands, dtype=float)) < _THIN**2 * len(place) / 4)


def _greatest(apply: Callable[[Floats], Floats], graph: Graph, count: int) -> Floats:
    """The leading eigenvectors of an operator, apart from the pieces' own, by Lanczos's method."""
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import LinearOperator, eigsh

    nodes, piece = len(graph), graph.piece_of
    lengths = np.sqrt(graph.degrees / np.bincount(piece, graph.degrees)[piece])
    known: Any = csr_array((lengths, (piece, np.arange(nodes))))
    if graph.pieces == 1:
        known = known.toarray()

    def without_known(vector: Floats) -> Floats:
        rest: Floats = vector - (known @ vector) @ known
        return rest

    def product(vector: Floats) -> Floats:
        checkpoint()
        return without_known(apply(without_known(vector)))

    start = without_known(np.random.default_rng(0).normal(size=nodes))
    operator = LinearOperator((nodes, nodes), product, dtype=float)
    return np.asarray(eigsh(operator, count, which="LA", v0=start, tol=_TOLERANCE)[1], dtype=float)


def _by_factors(laplacian: Any, graph: Graph, count: int) -> Floats:
    """A thin graph's least eigenvalues lie too close together for Lanczos's method, but their inverses do not."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    shifted = (laplacian + _SHIFT * eye_array(len(graph))).tocsc()
    factors = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    return _greatest(factors.solve, graph, count)


def _upper_bound(laplacian: Any, place: int) -> float:
    """The eigenvalue at this place, counted from 1, is no greater: so many smoothed vectors have none above it."""
    vectors = np.random.default_rng(0).normal(size=(laplacian.shape[0], place))
    for _ in range(_SMOOTHING):
        checkpoint()
        vectors -= laplacian @ vectors / 1.5
    basis = np.linalg.qr(vectors).Q
    return float(np.linalg.eigvalsh(basis.T @ (laplacian @ basis))[-1])


def _by_polynomial(laplacian: Any, graph: Graph, count: int) -> Floats:
    """A Chebyshev polynomial of L has the same eigenvectors, with the wanted eigenvalues much farther apart."""
    from scipy.sparse import eye_array

    # All the unwanted eigenvalues, from `low` to 2, go to where the polynomial stays between −1 and 1.
    low = min(1.05 * _upper_bound(laplacian, graph.pieces + count), 1.99)
    doubled = (((2 + low) * eye_array(len(graph)) - 2 * laplacian) * (2 / (2 - low))).tocsr()
    # A high degree would spread the wanted ones over more digits than there are.
    degree = _DEGREE if low < 0.6 else 1

    def polynomial(vector: Floats) -> Floats:
        before, now = vector, doubled @ vector / 2
        for _ in range(degree - 1):
            before, now = now, doubled @ now - before
        return np.asarray(now)

    return _greatest(polynomial, graph, count)


def _on_own_thread(search: Callable[[], Floats]) -> Floats:
    """A factorization cannot be interrupted, so a cancelled search is left behind, to end at its next checkpoint."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(copy_context().run, search)
    pool.shutdown(wait=False)
    while wait([future], 0.05).not_done:
        checkpoint()
    return future.result()


def positive_spectrum(graph: Graph, count: int) -> tuple[Floats, Floats]:
    """The least `count` eigenvalues above 0, and (m, count) their eigenvectors times D^(−½)."""
    from scipy.linalg import eigh
    from scipy.sparse import diags_array, eye_array

    if count <= 0:
        return np.zeros(0), np.zeros((len(graph), 0))
    checkpoint()
    scale = diags_array(graph.degrees**-0.5)
    laplacian = (eye_array(len(graph)) - scale @ graph.weights @ scale).tocsr()
    checkpoint()
    if len(graph) <= max(_MOST_DENSE, 4 * (graph.pieces + count)):
        vectors = eigh(laplacian.toarray(), subset_by_index=(graph.pieces, graph.pieces + count - 1))[1]
    elif _is_thin(graph.weights):
        search = partial(_by_factors, laplacian, graph, count)
        vectors = search() if len(graph) <= _MOST_UNINTERRUPTED else _on_own_thread(search)
    else:
        vectors = _by_polynomial(laplacian, graph, count)
    values = np.einsum("ij,ij->j", vectors, laplacian @ vectors)
    return np.sort(values), scale @ vectors[:, values.argsort()]

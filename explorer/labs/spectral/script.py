"""Spectral clustering in an exported script."""

from explorer.core.spectral.graph import LEAST_WEIGHT, LOCAL_SHARE
from explorer.labs.shared.code import Code, assignment, call
from explorer.labs.spectral.state import SpectralScene

_IMPORTS = (
    "import warnings",
    "from sklearn.cluster import KMeans",
    "from sklearn.manifold import spectral_embedding",
    "from sklearn.preprocessing import normalize",
)


def _graph(count: int) -> Code:
    return Code.of(
        f"""
        # The neighbor graph. Copies of a point share one node.
        node = pd.DataFrame(X).groupby(list(range(X.shape[1])), sort=False).ngroup().to_numpy()
        W = kneighbors_graph(X[np.unique(node, return_index=True)[1]], {count}, mode="distance").tocoo()
        radius, copies = W.max(axis=1).toarray().ravel(), np.bincount(node)
        local = np.exp(-2 * W.data**2 / (radius[W.row] * radius[W.col])).clip({LEAST_WEIGHT})
        closeness = np.maximum(np.exp(-2 * (W.data / np.median(radius)) ** 2), {LOCAL_SHARE} * local)
        W.data = closeness * copies[W.row] * copies[W.col]
        W = (W + W.T) / 2
        """,
        imports=["from sklearn.neighbors import kneighbors_graph"],
    )


def script(scene: SpectralScene) -> Code:
    fit, graph, k = scene.record.fit, scene.record.fit.graph, scene.record.k
    if k == 1:
        return Code.of("labels = np.zeros(len(X), dtype=int)  # One cluster.")
    if graph.pieces < k:
        return _graph(graph.count) + Code.of(
            "# Spectral clustering. Its k-means draws its own starts, and may end elsewhere on unclear clusters.",
            'warnings.filterwarnings("ignore", "Graph is not fully connected")  # It has fewer components than k.',
            f"rows = normalize(spectral_embedding(W, n_components={k}, drop_first=False, random_state=0))",
            assignment("model", call("KMeans", k, n_init=10, random_state=0)),
            "labels = pd.factorize(model.fit_predict(rows[node]))[0]  # In the order of their first rows.",
            imports=_IMPORTS,
        )
    cluster_of = dict(zip(graph.piece_of[graph.neighbors.sites.of_row].tolist(), fit.labels.tolist(), strict=True))
    return _graph(graph.count) + Code.of(
        "# With k or more connected components, each cluster of spectral clustering is made of whole components.",
        assignment("cluster_of", list(cluster_of.values())),
        "labels = np.array(cluster_of)[pd.factorize(connected_components(W)[1][node])[0]]",
        imports=["from scipy.sparse.csgraph import connected_components"],
    )

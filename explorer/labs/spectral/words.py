"""What the spectral lab says about each step and about a point."""

import numpy as np

from explorer.labs.spectral.state import SpectralRun, SpectralScene, phase_of
from explorer.model.frame import Page
from explorer.model.prose import Cell, Row, Sheet, Text, why_heading
from explorer.model.words import counted, number, position

NEXT_STEPS = ("Order the matrix", "Find eigenvalues", "Embed the points", "Run k-means", "Map back", "Map back")
_MOST_CENTERS_LISTED = 3


def _too_many_pieces(run: SpectralRun) -> str:
    return f"The graph has {run.fit.graph.pieces:,} connected components, more than k = {run.k}"


def _eigenvalues(run: SpectralRun) -> str:
    values, pieces, k = run.fit.eigenvalues, run.fit.graph.pieces, run.k
    if pieces > k:
        return (
            f"{_too_many_pieces(run)}, and each gives an eigenvalue 0. There is no gap at k: raise k or the neighbors."
        )
    zeros = f"The Laplacian has {counted(pieces, 'eigenvalue')} of 0, as many as the graph has connected components."
    if k == len(values):
        return zeros
    return f"{zeros} The eigengap at k = {k} is from {number(values[k - 1], 2)} to {number(values[k], 2)}."


def caption(scene: SpectralScene) -> str:
    run, graph = scene.record, scene.record.fit.graph
    k, cut = run.k, f"{run.cut:,} of {counted(len(graph.edges), 'edge')}"
    match phase_of(scene):
        case "graph":
            linked = f"Each point is linked to its {counted(graph.count, 'nearest neighbor')}."
            return f"Spectral clustering · {linked} The graph has {counted(graph.pieces, 'connected component')}."
        case "matrix":
            blocks = f"the weight matrix has {counted(k, 'block')}, with {cut} outside"
            return f"In the right order, {blocks}. Eigenvectors find that order."
        case "eigenvalues":
            return _eigenvalues(run)
        case "embed":
            vectors = f"the first {k} eigenvectors" if k > 1 else "the first eigenvector"
            piled = " Each linked group lands on one spot, with a disc for its size." if run.is_piled else ""
            return f"Spectral embedding · Each point moves to its row in {vectors}, scaled to length 1.{piled}"
        case "kmeans":
            unseen = f" The plot shows 2 of the {k}." if k > 3 else ""
            return f"k-means finds {counted(k, 'cluster')} in the eigenvector coordinates.{unseen}"
    if graph.pieces > k:
        return f"Finished · {_too_many_pieces(run)}. Any grouping of them cuts no edge, so the nearest were joined."
    return f"Finished · The points return to their places in {counted(k, 'cluster')}, which cuts {cut}."


def why(scene: SpectralScene) -> Page:
    fit, row = scene.record.fit, scene.selection[-1]
    neighbors, label = fit.graph.neighbors, int(fit.labels[row])
    site = int(neighbors.sites.of_row[row])
    linked = fit.labels[neighbors.sites.first_row[fit.graph.linked_to(site)]]
    distances = np.linalg.norm(fit.centers - fit.places[site], axis=1).round(6)
    rows: list[Row] = [
        [Cell(str(cluster + 1), swatch=cluster), number(distances[cluster], 3), f"{np.sum(linked == cluster):,}"]
        for cluster in distances.argsort()[:_MOST_CENTERS_LISTED].tolist()
    ]
    place = position(fit.places[site].round(6), 2, 4)
    verdict = Text(f"Its eigenvector coordinates, {place}, are nearest to the center of cluster {label + 1}.")
    return Page([why_heading(scene.data.name_of(row)), verdict, Sheet([["Cluster", "Distance", "Edges to it"], *rows])])

"""The DBSCAN lab's step, as it is worked by hand."""

from explorer.core.arrays import Ints
from explorer.core.dbscan.neighbors import Sites
from explorer.core.distances import pairwise
from explorer.labs.shared.worked.dbscan import Expansion, Neighborhoods
from explorer.labs.shared.worked.notation import Start, is_small, points_sheet
from explorer.model.calculation import Calculation
from explorer.model.dataset import Dataset
from explorer.model.prose import Text


def calculation_of(
    data: Dataset, sites: Sites, reach: float, min_points: int, step: int, labels: Ints
) -> Calculation | None:
    """labels: the clusters before this step."""
    if not is_small(data):
        return None
    distances = pairwise(data.points)
    within = distances <= sites.with_rounding(reach)
    neighborhoods = Neighborhoods(data, reach, min_points, distances, within)
    if step == 0:
        return Start([points_sheet(data), Text(neighborhoods.rule)])
    return neighborhoods if step == 1 else Expansion(neighborhoods, labels)

"""The measures that compare angles cannot compare every point."""

from explorer.core.distances import require_directions
from explorer.model.dataset import Dataset


def check_directions(data: Dataset, metric: str) -> None:
    require_directions(data.points, lambda row: f"{data.name_of(row)} (row {data.rows[row] + 1})", metric)

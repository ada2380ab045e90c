"""The k-means lab."""

from explorer.labs.kmeans.lab import LAB

__all__ = ["LAB"]

"""The k-means lab."""

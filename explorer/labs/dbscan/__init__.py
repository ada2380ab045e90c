"""The DBSCAN lab."""

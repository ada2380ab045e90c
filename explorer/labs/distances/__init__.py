"""The Distances lab."""

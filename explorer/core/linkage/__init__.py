"""Agglomerative clustering. `plain` is the definition; the other modules reach the same tree sooner."""

"""The labs, in the order of their tabs."""

# Each lab's name, which is also its folder's; its title; and whether it is an algorithm that Compare can offer.
_LABS = (
    ("kmeans", "k-means", True),
    ("linkage", "Linkage", True),
    ("em", "EM", True),
    ("dbscan", "DBSCAN", True),
    ("distances", "Distances", False),
    ("axioms", "Kleinberg", False),
    ("features", "Features", False),
    ("compare", "Compare", False),
)

LAB_TITLES = {name: title for name, title, _ in _LABS}
ALGORITHMS = {name: title for name, title, clusters in _LABS if clusters}

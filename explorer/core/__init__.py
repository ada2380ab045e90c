"""The algorithms, on numpy arrays. SciPy is imported inside functions, to keep start-up short."""

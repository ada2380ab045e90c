"""Plots: on pyqtgraph in the window, and painted by the same marks for exports and thumbnails."""

"""Plots that take and return matplotlib axes.

The command needs these names at every start, so they are kept apart from the code that draws.
"""

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
PLOT_KINDS = (
    *("map", "map3d", "profiles", "memberships", "weights", "objective", "indices"),
    *("dendrogram", "matrix", "functions", "triangle"),
)

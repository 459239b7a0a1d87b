"""Plots that take and return matplotlib axes. Matplotlib is loaded by the first of them."""

from ifsclust.report.plots.bars import plot_memberships, plot_weights
from ifsclust.report.plots.diagnostics import plot_dendrogram, plot_indices, plot_objective
from ifsclust.report.plots.heatmap import plot_matrix
from ifsclust.report.plots.map import plot_map
from ifsclust.report.plots.membership import plot_functions, plot_triangle
from ifsclust.report.plots.profiles import plot_profiles
from ifsclust.report.plots.save import PLOT_SUFFIXES, PLOTS, check_plot, save_plot, write_plot
from ifsclust.report.plots.style import group_color

__all__ = [
    "PLOTS",
    "PLOT_SUFFIXES",
    "check_plot",
    "group_color",
    "plot_dendrogram",
    "plot_functions",
    "plot_indices",
    "plot_map",
    "plot_matrix",
    "plot_memberships",
    "plot_objective",
    "plot_profiles",
    "plot_triangle",
    "plot_weights",
    "save_plot",
    "write_plot",
]

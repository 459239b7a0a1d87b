"""Plots that take and return matplotlib axes. Matplotlib is loaded by the first of them."""

from ifsclust.report.plots.colors import group_color
from ifsclust.report.plots.files import PLOT_SUFFIXES, PLOTS, check_plot, save_plot, write_plot
from ifsclust.report.plots.grades import plot_functions, plot_triangle
from ifsclust.report.plots.map import plot_map
from ifsclust.report.plots.matrix import plot_matrix
from ifsclust.report.plots.profiles import plot_profiles
from ifsclust.report.plots.runs import plot_dendrogram, plot_indices, plot_objective
from ifsclust.report.plots.shares import plot_memberships, plot_weights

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

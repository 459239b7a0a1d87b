"""Plots of how a result was reached: the objective, the choice of c, and the tree of merges."""

from typing import TYPE_CHECKING

import numpy as np

from ifsclust.clustering.pairwise.tree import Tree
from ifsclust.clustering.validation.choose_count import CountChoice
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import InputError
from ifsclust.report.findings.grouping import INDEX_NAMES
from ifsclust.report.plots.data import Result, Scene, partition_of
from ifsclust.report.plots.style import (
    FAINT,
    INK,
    MUTED,
    SMALL,
    UNGROUPED,
    caption,
    footnote,
    group_color,
    group_marker,
    height_for,
    name_rows,
    styled,
)
from ifsclust.values import Ints

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NO_TREE = "Only a tree method has a dendrogram. Use --method hierarchical or equivalence."
NO_OBJECTIVE = "A tree method does not iterate, so it has no objective curve. Plot its dendrogram."
NO_CHOICE = "The indices are plotted only when c is chosen. Give --c auto, or a range such as 2..8."

MOST_LEAVES = 40
_ROUND_COUNTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
_INDEX_STYLES = ((INK, "-", "o"), (MUTED, "--", "s"), (UNGROUPED, ":", "^"))


def plot_objective(result: Result, *, ax: "Axes | None" = None) -> "Axes":
    """J after each iteration of the run that won."""
    partition = partition_of(result)
    if partition.tree is not None:
        raise InputError(NO_OBJECTIVE)
    ax, history = styled(ax, 3.4), partition.history
    marker = "o" if len(history) <= 40 else ""
    ax.plot(np.arange(1, len(history) + 1), history, color=INK, marker=marker, markersize=3.5)
    # If J hardly changes, widen the axis, so that its last digits do not look like a steep fall.
    if 0 < np.ptp(history) < (least := 1e-4 * abs(history[-1])):
        ax.set_ylim(history[-1] - least, history[-1] + 2 * least)
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    ax.locator_params(axis="y", nbins=5)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.grid(axis="y", color=FAINT, linewidth=0.5)
    caption(ax, "iteration", "objective J")
    return ax


def plot_indices(result: Grouping | CountChoice, *, ax: "Axes | None" = None) -> "Axes":
    """The indices that chose c, against c. Up is better for each, and a ring marks its best.

    A value of c that was ruled out for giving too small groups is left off.
    """
    choice = result.choice if isinstance(result, Grouping) else result
    if not isinstance(choice, CountChoice):
        raise InputError(NO_CHOICE)
    ax, frame = styled(ax, 3.6), choice.to_frame().drop_nulls("votes")
    counts, lines = frame["c"].to_numpy(), []
    ax.axvline(choice.c, color=FAINT, linewidth=8, zorder=0)
    for (index, sign), (color, dashes, marker) in zip(
        choice.voters.items(), _INDEX_STYLES, strict=False
    ):
        if index not in choice.votes:
            continue
        values, on = frame[index].to_numpy(), ax
        if sign < 0:
            on = styled(ax.twinx())
            # Limit the axis, since one bad c can score thousands of times worse than the rest.
            known = values[values > 0]
            on.set_ylim(1.1 * min(known.max(), 4 * np.median(known)) if len(known) else 1, 0)
            caption(on, y=f"{INDEX_NAMES[index]} (reversed)")
        elif index == "icl_gain":
            on = styled(ax.twinx())
            caption(on, y="likelihood (gain in ICL per item)")
        style = {"color": color, "marker": marker, "markersize": 4}
        lines += on.plot(counts, values, linestyle=dashes, **style)  # type: ignore[arg-type]
        best = counts == choice.votes[index]
        on.plot(counts[best], values[best], "o", ms=11, mfc="none", mec=color, clip_on=False)
    if len(counts) > 12 and counts[-1] > 5 * counts[0]:
        ax.set_xscale("log")
        ticks = [c for c in _ROUND_COUNTS if counts[0] <= c <= counts[-1]]
        ax.set_xticks(ticks, map(str, ticks))
        ax.minorticks_off()
    else:
        ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    caption(
        ax,
        f"number of groups (chosen: {choice.c})",
        "coefficient, silhouette" if choice.gains is None else "silhouette",
    )
    ax.legend(
        lines,
        [INDEX_NAMES[index] for index in choice.voters if index in choice.votes],
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=3,
        frameon=False,
        fontsize=SMALL - 1,
        columnspacing=0.9,
        handletextpad=0.4,
    )
    return ax


def plot_dendrogram(result: Result, *, ax: "Axes | None" = None) -> "Axes":
    """The merges of a tree method, and the cut. Over 40 items, only the last 40 branches."""
    from scipy.cluster.hierarchy import leaves_list

    partition = partition_of(result)
    if (tree := partition.tree) is None:
        raise InputError(NO_TREE)
    n, scene = len(tree.leaves), Scene(partition, None, tree.leaves)
    first = max(n - MOST_LEAVES, 0)
    pairs, heights = tree.linkage[first:, :2].astype(np.intp), tree.linkage[:, 2]
    leaf_of = _leaf_under(tree)
    tips = pairs[pairs < n + first] if n > 1 else np.zeros(1, np.intp)
    if n > 1:
        tips = tips[np.argsort(np.argsort(leaves_list(tree.linkage.copy()))[leaf_of[tips]])]
    groups = partition.labels[tree.leaves[leaf_of]]
    sizes = np.concatenate([np.ones(n), tree.linkage[:, 3]])
    uncut = 2 * n - partition.c

    ax = styled(ax, height_for(len(tips)))
    spots = {int(tip): (0.0, float(row)) for row, tip in enumerate(tips)}
    for node, pair in enumerate(pairs.tolist(), start=n + first):
        (x0, y0), (x1, y1), x = spots[pair[0]], spots[pair[1]], heights[node - n]
        color = group_color(groups[node] if node < uncut else -1)
        ax.plot([x0, x, x, x1], [y0, y0, y1, y1], color=color, linewidth=1.5)
        spots[node] = (x, (y0 + y1) / 2)
    names = scene.names(tree.leaves[leaf_of[tips]])
    for row, tip in enumerate(tips):
        k = groups[tip] if tip < uncut else -1
        ax.plot(0, row, group_marker(k), color=group_color(k), markersize=5.5, clip_on=False)
        if sizes[tip] > 1:
            names[row] = f"{sizes[tip]:,.0f} items"
        names[row] += f" · {scene.groups[k]}" if k >= 0 else ""
    if 1 < partition.c < n:
        cut = heights[n - partition.c - 1 : n - partition.c + 1].mean()
        ax.axvline(cut, color=MUTED, linestyle="--", linewidth=1)
    name_rows(ax, names)
    ax.tick_params(axis="y", pad=7)
    ax.set_xlim(left=0)
    ax.spines["left"].set_visible(False)
    caption(ax, tree.measure)
    footnote(ax, f"The last {len(tips)} branches of {n:,} items" if first else "")
    return ax


def _leaf_under(tree: Tree) -> Ints:
    """(2n - 1,) one leaf of each cluster of the linkage."""
    below = np.concatenate([np.arange(len(tree.leaves)), tree.linkage[:, 0].astype(np.intp)])
    while not np.array_equal(deeper := below[below], below):
        below = deeper
    return below

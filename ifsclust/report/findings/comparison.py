"""Several methods of grouping or of ranking, side by side."""

import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import TYPE_CHECKING

import numpy as np

from ifsclust.errors import counted, listed
from ifsclust.ranking.comparison import RankingComparison
from ifsclust.report.finding import Finding, Table, heading, tabled
from ifsclust.report.findings.scores import BEST_SHOWN, IN_FULL
from ifsclust.report.findings.table import of_table
from ifsclust.report.formulas import shares
from ifsclust.values import Floats

if TYPE_CHECKING:
    from ifsclust.decision.comparison import Comparison, Outcome

# Up to this many items, each split is spelled out by name.
_SHORT_TABLE = 20
_SIZES_SHOWN = 5
_SEPARATION = "Separation is near 1 if the groups lie far apart, and near 0 if they blend."
_INDICES = (
    "Higher is better: MPC (modified partition coefficient), silhouette.",
    "Lower is better: XB (Xie-Beni), DB (Davies-Bouldin).",
    "Iterations are those of the last run, which starts where any search ended.",
)


def of_groupings(comparison: "Comparison", explain: bool) -> Iterator[Finding]:
    """Methods that give the same groups share a letter, and the letters are compared."""
    outcomes = comparison.outcomes
    first_alike = (comparison.agreement == 1).argmax(axis=1).tolist()
    letters = dict(zip(sorted(set(first_alike)), ascii_uppercase, strict=False))
    title = f"{counted(len(comparison.items), 'item')} in {counted(comparison.c, 'group')}"
    if comparison.choice:
        title += f" (their number chosen by {comparison.chosen_by})"
    found = f"give {len(letters)} different splits"
    if len(letters) == 1:
        found = "all give the same split"
    yield heading(f"{title}: {len(outcomes)} methods {found}" if len(outcomes) > 1 else title)
    rows = [_row(x, letters[k], explain) for x, k in zip(outcomes, first_alike, strict=True)]
    table = Table.of_rows(list(rows[0]), (list(row.values()) for row in rows), "lllr", keys=1)
    yield tabled(table, *(_INDICES if explain else [_SEPARATION]))
    if len(comparison.items) <= _SHORT_TABLE:
        yield Finding("result", "", [f"{x}: {_members(comparison, k)}" for k, x in letters.items()])
    if len(letters) > 1:
        index = "ARI: " if explain else ""
        yield heading(f"How far the splits agree ({index}1 is the same, 0 is chance)")
        yield _square(list(letters.values()), comparison.agreement[np.ix_([*letters], [*letters])])
    warned: dict[str, list[str]] = {}
    for outcome in outcomes:
        for warning in outcome.warnings:
            warned.setdefault(warning, []).append(outcome.method)
    lines = [f"{listed(methods, len(methods))}: {said}" for said, methods in warned.items()]
    yield Finding("warning", "Warning", lines)
    lines = [f"{x}: {re.sub(f'^{x} ', 'it ', why)}" for x, why in comparison.skipped.items()]
    yield Finding("warning", "Skipped", lines)


def _row(outcome: "Outcome", letter: str, explain: bool) -> dict[str, str]:
    """One method's cells, by their headers."""
    indices, sizes = outcome.validity, sorted(outcome.sizes.tolist(), reverse=True)
    row = {"Method": outcome.method, "Split": letter, "Sizes": "/".join(map(str, sizes))}
    if len(sizes) > _SIZES_SHOWN:
        row["Sizes"] = f"{len(sizes)} of {sizes[-1]} to {sizes[0]}"
    if explain:
        row |= {
            "m": f"{outcome.m:.3g}",
            "Iterations": str(outcome.iterations or "-"),
            # A hard partition's coefficient is always 1, which would look like a win.
            "MPC": _index(indices.modified_partition_coefficient if outcome.m > 1 else None),
            "XB": _index(indices.xie_beni),
            "DB": _index(indices.davies_bouldin),
        }
    row["Silhouette" if explain else "Separation"] = _index(indices.silhouette)
    if (truth := outcome.truth) is not None:
        row |= {"Accuracy": f"{truth.accuracy:.1%}", "ARI": _index(truth.ari)}
    return row


def _index(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if abs(value) < 100 else f"{value:.0e}"


def _members(comparison: "Comparison", k: int) -> str:
    labels = comparison.outcomes[k].labels
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0]))
    return " ".join(f"{{{', '.join(comparison.items.gather(rows))}}}" for rows in groups)


def of_rankings(comparison: RankingComparison) -> Iterator[Finding]:
    """The items that some method ranks high, with their rank under each."""
    rankings, first = comparison.rankings, comparison.rankings[0]
    wins = np.sum([each.first for each in rankings], axis=0)
    winner, count = first.table.names[int(wins.argmax())], counted(len(rankings), "method")
    agreed = f"{winner} is first under {wins.max()} of {count}"
    if np.isin(wins, (0, len(rankings))).all():
        agreed = f"{count} agree on the winner"
    yield heading(f"{counted(len(first.order), 'item')}: {agreed}")
    best = np.min([each.ranks[first.order] for each in rankings], axis=0)
    shown = first.order if len(best) <= IN_FULL else first.order[best <= BEST_SHOWN][:IN_FULL]
    ranks = [[each.method, *(f"{rank:,}" for rank in each.ranks[shown])] for each in rankings]
    yield tabled(Table([["Item", *first.table.names.gather(shown)], *ranks], "lr", keys=1))
    yield heading("How far the orders agree (rank correlation: 1 is the same, -1 the reverse)")
    yield _square([each.method for each in rankings], comparison.correlations())
    yield Finding("basis", "Weights", [shares(first.table.criteria, first.weights.values)])
    yield from of_table(first.table, first.warnings)


def _square(names: list[str], values: Floats) -> Finding:
    """A table that compares each of the names with each."""
    rows = (
        [x, *(f"{v:.2f}".replace("nan", "-") for v in row)]
        for x, row in zip(names, values, strict=True)
    )
    return tabled(Table.of_rows(["", *names], rows, "lr", keys=1))

"""Methods side by side, on one screen of a terminal."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np
from rich.console import Group, RenderableType

from ifsclust.decision.comparison import Comparison, Outcome
from ifsclust.errors import counted, listed
from ifsclust.report.text.terminal import plain, table

# Up to this many items, each split is spelled out by name.
_SHORT_TABLE = 20
_SIZES_SHOWN = 5


def comparison_text(comparison: Comparison) -> RenderableType:
    """Methods that give the same groups share a letter, and the letters are compared."""
    outcomes = comparison.outcomes
    first_alike = (comparison.agreement == 1).argmax(axis=1).tolist()
    letters = dict(zip(sorted(set(first_alike)), ascii_uppercase, strict=False))
    headers = ["Method", "Split", "Sizes", "m", "Iterations", "MPC", "XB", "DB", "Silhouette"]
    headers += ["Accuracy", "ARI"] if outcomes[0].truth else []
    rows = [_row(o, letters[first]) for o, first in zip(outcomes, first_alike, strict=True)]
    parts: list[RenderableType] = [
        plain(_headline(comparison, len(letters)), "bold"),
        "",
        table(headers, rows, "lll" + "r" * (len(headers) - 3)),
        "",
        plain("Higher is better: MPC (modified partition coefficient), silhouette.", "dim"),
        plain("Lower is better: XB (Xie-Beni), DB (Davies-Bouldin).", "dim"),
        plain("Iterations are those of the last run, which starts where any search ended.", "dim"),
    ]
    if len(comparison.items) <= _SHORT_TABLE:
        splits = [f"{letter}: {_members(comparison, k)}" for k, letter in letters.items()]
        parts += ["", *map(plain, splits)]
    if len(letters) > 1:
        scores = [
            [letter, *(f"{comparison.agreement[i, j]:.2f}" for j in letters)]
            for i, letter in letters.items()
        ]
        parts += [
            "",
            plain("How far the splits agree (ARI: 1 is the same, 0 is chance)", "bold"),
            table(["", *letters.values()], scores, "l" + "r" * len(letters)),
        ]
    if remarks := list(_remarks(comparison)):
        parts += ["", *map(plain, remarks)]
    return Group(*parts)


def _headline(comparison: Comparison, splits: int) -> str:
    job = f"{counted(len(comparison.items), 'item')} in {counted(comparison.c, 'group')}"
    job += f" (c chosen by {comparison.chosen_by})" if comparison.choice else ""
    if (methods := len(comparison.outcomes)) == 1:
        return job
    found = "all give the same split" if splits == 1 else f"give {splits} different splits"
    return f"{job}: {methods} methods {found}"


def _row(outcome: Outcome, letter: str) -> list[str]:
    indices, sizes = outcome.validity, sorted(outcome.sizes.tolist(), reverse=True)
    spelled = "/".join(map(str, sizes))
    if len(sizes) > _SIZES_SHOWN:
        spelled = f"{len(sizes)} of {sizes[-1]} to {sizes[0]}"
    # A hard partition's coefficient is always 1, which would look like a win.
    crispness = indices.modified_partition_coefficient if outcome.m > 1 else None
    scores = (crispness, indices.xie_beni, indices.davies_bouldin, indices.silhouette)
    truth = outcome.truth
    return [
        outcome.method,
        letter,
        spelled,
        f"{outcome.m:.3g}",
        str(outcome.iterations or "-"),
        *map(_index, scores),
        *([] if truth is None else [f"{truth.accuracy:.1%}", _index(truth.ari)]),
    ]


def _index(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if abs(value) < 100 else f"{value:.0e}"


def _members(comparison: Comparison, k: int) -> str:
    labels = comparison.outcomes[k].labels
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels[labels >= 0]))
    return " ".join(f"{{{', '.join(comparison.items.gather(rows))}}}" for rows in groups)


def _remarks(comparison: Comparison) -> Iterator[str]:
    warned: dict[str, list[str]] = {}
    for outcome in comparison.outcomes:
        for warning in outcome.warnings:
            warned.setdefault(warning, []).append(outcome.method)
    for warning, methods in warned.items():
        yield f"Warning from {listed(methods, most=len(methods))}: {warning}"
    for method, reason in comparison.skipped.items():
        yield f"Skipped {method}: {re.sub(f'^{method} ', 'it ', reason)}"

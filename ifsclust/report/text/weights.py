"""The weight and entropy of each criterion, as text and as JSON values."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import Group, RenderableType

from ifsclust.algebra import Weights
from ifsclust.criteria.criterion import Code, Reason
from ifsclust.criteria.kinds import KINDS, kind_of
from ifsclust.errors import counted, listed
from ifsclust.ranking.weighting import constant_warning
from ifsclust.report import ranking_sentences
from ifsclust.report.text import terminal
from ifsclust.report.text.terminal import plain
from ifsclust.table import DecisionTable

_AUTO = (
    "Ratings weigh 1 - entropy, and any other criterion as much as the mean rating: half of that "
    "if it has two values, and less if it is mostly blank."
)


def weights_text(table: DecisionTable, weights: Weights, weighting: str) -> RenderableType:
    """`weights` is what `weigh` gave for the table, and `weighting` says how."""
    rows = (
        [
            entry["name"],
            entry["kind"],
            # Under auto, only a rating's entropy has a say.
            f"{entry['entropy']:.4f}" * (weighting != "auto" or KINDS[entry["kind"]].rated),
            f"{entry['weight']:.4f}",
        ]
        for entry in _criteria(table, weights)
    )
    title = plain(
        f"{'CRITIC' if weighting == 'critic' else weighting.capitalize()} weights", "bold"
    )
    lines = [_AUTO] * (weighting == "auto" and not all(kind_of(c).rated for c in table.criteria))
    body = terminal.table(["Criterion", "Kind", "Entropy", "Weight"], rows, "llrr")
    return Group(title, body, *closing(table, constant_warning(table, weights), lines))


def weights_record(table: DecisionTable, weights: Weights, weighting: str) -> dict[str, Any]:
    """What `weights --json` prints."""
    return {
        "weighting": weighting,
        "criteria": _criteria(table, weights),
        "ignored": [column.to_dict() for column in table.ignored],
        "warnings": constant_warning(table, weights),
        "notes": list(table.notes),
    }


def closing(
    table: DecisionTable, warnings: Sequence[str], lines: Sequence[str] = ()
) -> Iterator[RenderableType]:
    """What stands under a table: some lines, the columns left out, and the warnings."""
    unused: dict[Reason, list[str]] = {}
    for column in table.ignored:
        unused.setdefault(column.why, []).append(column.name)
    said = [*lines, *(f"Left out: {listed(names, 12)} ({why})." for why, names in unused.items())]
    if excluded := ranking_sentences.excluded(table):
        said += [
            f"Excluded, {counted(len(table.excluded), 'item')}:",
            *(f"  {x}" for x in excluded),
        ]
    said += ["For rating words of your own, give --terms FILE."] * (Reason(Code.TEXT) in unused)
    said += [f"Warning: {warning}" for warning in warnings]
    if said:
        yield from map(plain, ["", *said])


def _criteria(table: DecisionTable, weights: Weights) -> list[dict[str, Any]]:
    rows = weights.to_frame().drop("criterion").to_dicts()
    return [
        {"name": criterion.name, "kind": criterion.kind, **row}
        for criterion, row in zip(table.criteria, rows, strict=True)
    ]

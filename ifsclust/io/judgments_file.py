"""Pairwise comparisons as the CSV text that `read_judgments` reads."""

from collections.abc import Iterable

import polars as pl

from ifsclust.errors import InputError
from ifsclust.io.writers import escape_formulas
from ifsclust.judgments.pairwise import Pairwise


def judgments_to_csv(parts: Iterable[Pairwise]) -> str:
    """The comparisons as CSV text, with one matrix for each part.

    Only ratios of 1 or more are written, since a spreadsheet would turn 1/3 into a date.
    """
    rows: list[list[str | None]] = []
    for part in parts:
        if part.partly_known:
            raise InputError("Only ratios can be saved, and these comparisons are IF numbers.")
        rows += [[f"Member: {part.member}"]] if part.member else []
        rows.append([part.under or None, *part.names])
        for name, ratios in zip(part.names, part.ratios, strict=True):
            rows.append([name, *(f"{x:.10g}" if x >= 1 else None for x in ratios)])
        rows.append([])
    width = max(map(len, rows))
    full = [row + [None] * (width - len(row)) for row in rows]
    frame = pl.DataFrame(full, dict.fromkeys(map(str, range(width)), pl.String), orient="row")
    return escape_formulas(frame).write_csv(include_header=False)

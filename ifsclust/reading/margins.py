"""What people type around and between a table's items: directions, remarks, and other tables."""

import re

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import SPACES
from ifsclust.errors import listed
from ifsclust.labels import fold
from ifsclust.reading.column_pairs import DIRECTIONS
from ifsclust.reading.delimited import Grid
from ifsclust.reading.header import NUMBER, TEXT, Top
from ifsclust.reading.identifiers import EXPERT
from ifsclust.reading.sheet import named_rows
from ifsclust.values import Bools

_EDGE_ROWS = 3
_FOOT_ROWS = 20
_REMARK = r"(?is)((data )?sources?|notes?|legend|key|注|备注|(数据)?来源) ?[:：].*"
_UNITS = ("unit", "units", "单位")
# Under such a label, signs and comparisons give directions too.
_DIRECTION_LABEL = (
    r"((criteri(on|a) )?(type|direction|goal|impact|sense)s?|objective|better( if| is| when)?"
    "|类型|方向):?"
)
_LABELLED_DIRECTIONS = {
    **DIRECTIONS,
    **dict.fromkeys(("-", "-1", "↓", "low", "lower", "less", "minimize", "minimise"), "cost"),
    **dict.fromkeys(("c", "nb", "non beneficial"), "cost"),
    **dict.fromkeys(("b", "beneficial"), "benefit"),
    **dict.fromkeys(
        ("+", "1", "+1", "↑", "high", "higher", "more", "maximize", "maximise"), "benefit"
    ),
}


def with_directions(
    grid: Grid, body: Grid, names: list[str], top: Top, notes: list[str]
) -> tuple[Grid, list[str]]:
    """Move a row such as "Type, max, min" into the header, and drop one of units or dashes."""
    start, stop = int(grid.rows.searchsorted(body.rows[0])), len(grid.rows)
    near = {*range(max(start - 1, 1), start + _EDGE_ROWS), *range(stop - _EDGE_ROWS, stop)}
    keep = np.ones(len(body.rows), dtype=bool)
    for row in sorted(near & set(range(max(start - 1, 1), stop))):
        cells = _filled(grid, row)
        said = {
            index: fold(cell).removesuffix(" is better")
            for index, cell in cells.items()
            if top.valued[index]
        }
        labelled = re.fullmatch(_DIRECTION_LABEL, fold(cells.get(0, "")))
        words = _LABELLED_DIRECTIONS if labelled else DIRECTIONS
        if len(said) > 1 and set(said.values()) <= set(words):
            ends = (fold(names[index]).endswith(word) for index, word in said.items())
            if any(ends) and not labelled:
                continue  # The header's own second row, as in "size" over "min" and "max".
            names = [
                f"{name} ({words[said[index]]})" if index in said and name else name
                for index, name in enumerate(names)
            ]
            notes.append(f"Took the directions from row {grid.rows[row]}.")
        elif row == start and _gives_units(cells, top):
            notes.append(f"Passed over row {grid.rows[row]}, which gives units.")
        elif not all(re.fullmatch("[-=:+ ]{3,}", cell) for cell in cells.values()):
            continue
        keep &= body.rows != grid.rows[row]
    return body.keep(keep), names


def without_side_table(
    body: Grid, names: list[str], gaps: Bools, top: Top, notes: list[str]
) -> tuple[Grid, list[str]]:
    """Blank out a smaller table on the right: past an empty column, with its own labels and end.

    `gaps` says which columns follow an empty one.
    """
    for edge in np.flatnonzero(gaps)[-3:].tolist():
        columns = body.cells.get_columns()
        left, right = (~body.empty_in(part) for part in (slice(edge), slice(edge, None)))
        length = int(right.sum())
        labelled = top.codes[:, edge].max() == TEXT and edge + 1 < len(columns)
        if names[edge] and labelled and right[:length].all() and 0 < length < left.sum() - 1:
            beside = listed([repr(name) for name in names[edge:] if name])
            notes.append(f"Passed over {beside}: another table, beside this one.")
            blanks = (cells.clear(len(cells)) for cells in columns[edge:])
            body = attrs.evolve(body, cells=pl.DataFrame([*columns[:edge], *blanks]))
            return body, [*names[:edge], *[""] * len(columns[edge:])]
    return body, names


def without_remarks(body: Grid, notes: list[str]) -> Grid:
    """Drop what follows the last item and fills too few cells to be one."""
    stop, width = len(body.rows), body.cells.width
    # Two cells are little only in a wide table, as where a rate or a weight is listed below it.
    most = min(2, width // 2)
    sparse = stop
    while sparse > max(1, stop - _FOOT_ROWS) and len(_filled(body, sparse - 1)) <= most:
        sparse -= 1
    for row in range(sparse, stop):
        first, *others = _filled(body, row).values()
        gaps = np.diff(body.rows[: row + 1]) > 1
        set_off = gaps[-1] and (not others or (row + 1 < stop and 2 * gaps.sum() < len(gaps)))
        bare = body.widths[row] == 1 < width - 1 and not any(
            body.widths[later] == width and _has_number(_filled(body, later))
            for later in range(row + 1, stop)
        )
        if set_off or bare or re.fullmatch(_REMARK, first):
            notes.append(f"Passed over {named_rows(body.rows[row:])}, below the table.")
            return body.keep(np.arange(stop) < row)
    return body


def with_sections(
    grid: Grid, body: Grid, headers: Bools, names: list[str], notes: list[str]
) -> tuple[Grid, list[str]]:
    """Where each copy of the header has a title over it, move the titles to a last column.

    `headers` marks the grid's rows that hold the header. The titles are often experts' names.
    """
    above = np.flatnonzero(headers) - 1
    if not 1 < len(above) <= 1_000:
        return body, names
    cells = [[*_filled(grid, row).values()] if row >= 0 else ["untitled"] for row in above.tolist()]
    if any(len(filled) != 1 for filled in cells):
        return body, names
    titles = [filled[0] for filled in cells]
    starts = grid.rows[above.clip(0)]
    body = body.keep(~np.isin(body.rows, starts))
    column = pl.Series("section", titles).gather(starts.searchsorted(body.rows) - 1)
    experts = all(re.match(rf"{EXPERT}(\b|[0-9])", fold(title)) for title in titles)
    if not experts:
        notes.append(f"Joined {len(titles)} tables that have the same header: {listed(titles)}.")
    body = attrs.evolve(body, cells=body.cells.with_columns(column))
    return body, [*names, "expert" if experts else "section"]


def with_expert_rows(body: Grid, names: list[str]) -> tuple[Grid, list[str]]:
    """Where rows such as "Expert 1" head blocks under one header, move them to a last column."""
    title = rf"(?i)^\s*{EXPERT} ?[0-9a-z]?[0-9]?:?\s*$"
    labels = body.cells.to_series(0)
    if not labels[:1].str.contains(title).any():
        return body, names
    titles = labels.str.contains(title).fill_null(False).to_numpy() & body.empty_in(slice(1, None))
    if not titles[0] or titles.all():
        return body, names
    column = labels.filter(titles).str.strip_chars(SPACES + ":").gather(titles.cumsum() - 1)
    body = attrs.evolve(body, cells=body.cells.with_columns(column.alias("section")))
    return body.keep(~titles), [*names, "expert"]


def with_corner_row(body: Grid, names: list[str]) -> tuple[Grid, list[str]]:
    """Under a header of two rows, pandas gives the header over the names a row of its own."""
    cells = _filled(body, 0)
    if names[0] or list(cells) != [0] or len(body.rows) < 2:
        return body, names
    return body.below(1), [cells[0], *names[1:]]


def _gives_units(cells: dict[int, str], top: Top) -> bool:
    """Whether a row is labelled so, or has no label and only words over columns of numbers."""
    if 0 in cells or top.kinds[0] != TEXT:
        return fold(cells.get(0, "")) in _UNITS and not _has_number(cells)
    return all(top.kinds[i] == NUMBER and not re.search("[0-9]", c) for i, c in cells.items())


def _has_number(cells: dict[int, str]) -> bool:
    """Whether a row has a plain number other than 1, which may also be a unit, past its label."""
    return any(index and re.fullmatch(r"(?!1$)-?[0-9][0-9.,]*", c) for index, c in cells.items())


def _filled(grid: Grid, row: int) -> dict[int, str]:
    cells = ((index, (cell or "").strip(SPACES)) for index, cell in enumerate(grid.cells.row(row)))
    return {index: cell for index, cell in cells if cell}

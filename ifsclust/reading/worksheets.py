"""Which worksheet holds the table, and stacking those that each hold one expert's ratings."""

import re
from collections.abc import Callable, Iterator

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds import KINDS
from ifsclust.errors import InputError, listed
from ifsclust.labels import distinct, find_column, fold, folded
from ifsclust.reading.column_types import classify
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.grid import column_letters
from ifsclust.reading.identifiers import shown_experts
from ifsclust.reading.keywords import EXPERT, is_expert_header, words
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import Sheet, named_rows, sheet_of

# In a workbook that ifsclust wrote, the sheets before `items` are for people.
_EXPORTED = {"answer", "items", "settings"}
_SAMPLE_ROWS = 500


class Workbook:
    """A book's grids as the row rules take them."""

    def __init__(self, book: Book, area: str | None) -> None:
        self._book, self._area, self.source, self.names = book, area, book.name, book.titles

    def shown(self) -> list[str]:
        return self._book.shown

    def table(self, name: str, find_table: Callable[[Sheet], Sheet]) -> Sheet:
        grid = self._book.grid(name)
        sheet = sheet_of(grid, self._area)
        if len(sheet.rows) > 2 and sheet.rows[-1] - sheet.rows[-2] > 100:
            far = [f"{c.name}{sheet.rows[-1]}" for c in sheet.cells if c[-1]]
            sheet = sheet.keep(sheet.rows < sheet.rows[-1])
            sheet = sheet.noted(f"Passed over {listed(far)}, far from the table.")
        found = find_table(sheet)
        cells = sheet.cells
        for top, left, bottom, _ in grid.merges:
            letters = column_letters(left)
            if bottom > top >= found.rows.min() and letters in cells and top in sheet.rows:
                at = np.flatnonzero((top <= sheet.rows) & (sheet.rows <= bottom))
                cells = cells.with_columns(cells[letters].scatter(at, cells[int(at[0]), letters]))
        if cells is not sheet.cells:
            found = find_table(attrs.evolve(sheet, cells=cells))
        if len(rows := np.intersect1d(found.rows, grid.hidden_rows).astype(np.int64)):
            found = found.noted(
                f"Read the hidden or filtered {named_rows(rows)} too. Delete a row to leave it out."
            )
        for letters in map(column_letters, grid.hidden_columns):
            above = grid.cells[letters].filter(grid.rows < found.rows[0]).drop_nulls()
            which = repr(above[-1]) if len(above) else letters
            found = found.noted(f"Read the hidden column {which} too. Leave it out with --ignore.")
        return found


def read_workbook(
    book: Workbook, options: ReadOptions, find_table: Callable[[Sheet], Sheet]
) -> Sheet:
    """The table that `find_table` finds in the worksheet that is named, or else in the best."""
    stack = None if options.expert is None else fold(str(options.expert)) == "sheets"
    if options.sheet is None and not stack and _EXPORTED.issubset(book.names):
        found = book.table("items", find_table)
    elif options.sheet is None:
        found = _choose(book, find_table, stack)
    elif stack:
        raise InputError("--expert sheets reads every sheet. Leave out --sheet.")
    else:
        found = book.table(book.names[find_column(options.sheet, book.names, "sheet")], find_table)
    return found


def _choose(book: Workbook, find_table: Callable[[Sheet], Sheet], stack: bool | None) -> Sheet:
    """The first sheet that holds a table, or those of the experts; `stack` is None to guess."""
    sheets, faults, find_table = {}, [], _remembering(find_table)
    for title in book.shown():
        try:
            sheets[title] = book.table(title, find_table)
        except InputError as error:
            faults.append(error)
    if not sheets:
        raise faults[0] if faults else InputError(f"{book.source} has no visible sheet.")
    kinds = _kinds(sheets)
    tables = [t for t in sheets if len(kinds[t]) > 1 and KINDS.keys() & {*kinds[t]}]
    # A cover or a legend is small beside the table that it belongs to.
    sizes = {title: sheets[title].cells.height * sheets[title].cells.width for title in sheets}
    tables = tables or list(sheets)
    first = next(t for t in tables if 4 * sizes[t] > max(sizes[other] for other in tables))
    rated = {t: sheets[t] for t in tables if not re.fullmatch(words("summary sheet"), fold(t))}
    alike = {title: rated[title] for title in _alike(rated, sheets[first])}
    if stack is None:
        stack = _are_experts(alike, kinds)
    elif stack and not alike:
        alike = {first: sheets[first]}
    chosen = _stacked(alike, book.source) if stack else sheets[first]
    others = [repr(title) for title in book.names if title not in (alike if stack else [first])]
    if stack:
        note = "Read each sheet as one expert's ratings. For a single sheet, pass --sheet."
        note += f" Passed over {listed(others)}: no ratings like theirs." if others else ""
    elif others:
        note = f"Read the sheet {first!r}, not {listed(others)}. Choose another with --sheet."
        note += " If each is one expert's, pass --expert sheets." if len(alike) > 1 else ""
    else:
        return chosen
    return attrs.evolve(chosen, notes=(note, *chosen.notes))


def _remembering(find_table: Callable[[Sheet], Sheet]) -> Callable[[Sheet], Sheet]:
    """`find_table`, spared where a sheet is headed and labelled as one that needed no rule."""
    plain: dict[tuple[object, ...], Sheet] = {}

    def find(grid: Sheet) -> Sheet:
        if not 1 < grid.cells.height <= _SAMPLE_ROWS:
            return find_table(grid)
        rows, body = grid.cells.rows(), grid.cells[1:]
        blanks = any(None in row for row in rows[1:])
        key = (rows[0], *(row[0] for row in rows))
        if not blanks and (twin := plain.get(key)):
            body.columns = twin.cells.columns
            return attrs.evolve(twin, cells=body, source=grid.source, separator=grid.separator)
        found = find_table(grid)
        if not found.notes and found.cells.rows() == rows[1:]:
            plain[key] = found
        return found

    return find


def _kinds(sheets: dict[str, Sheet]) -> dict[str, list[str]]:
    """The kinds of each sheet's columns, from one vote over them all."""
    heads = [sheet.cells[:: 1 + len(sheet.rows) // _SAMPLE_ROWS] for sheet in sheets.values()]
    columns = (cells.alias(f"{at} {cells.name}") for at, head in enumerate(heads) for cells in head)
    tallest = max(map(len, heads))
    padded = (
        c if len(c) == tallest else c.extend_constant(None, tallest - len(c)) for c in columns
    )
    found = iter(classify(pl.DataFrame(list(padded)), next(iter(sheets.values())).vocabulary))
    return {title: [next(found).kind for _ in s.cells.columns] for title, s in sheets.items()}


def _are_experts(sheets: dict[str, Sheet], kinds: dict[str, list[str]]) -> bool:
    """Whether like sheets are titled as experts', or hold ratings of the same items."""
    if len(sheets) < 2 or any(
        re.search(rf"\b{words('version')}\b", fold(title)) for title in sheets
    ):
        return False
    first = next(iter(sheets.values()))
    if any(map(is_expert_header, first.cells.columns)):
        return False
    titled = all(re.fullmatch(rf"({EXPERT}|e) ?[0-9a-z]?[0-9]?", fold(t)) for t in sheets)
    return titled or all("if" in kinds[t] and _share_items(first, sheets[t]) for t in sheets)


def _alike(sheets: dict[str, Sheet], first: Sheet) -> Iterator[str]:
    """The sheets that share most of their headers with the first."""
    wanted = set(map(fold, first.cells.columns))
    for title, sheet in sheets.items():
        headers = set(map(fold, sheet.cells.columns))
        if 2 * len(headers & wanted) > min(len(headers), len(wanted)):
            yield title


def _share_items(one: Sheet, other: Sheet) -> bool:
    """Whether most of another sheet's rows bear a label from the first column of this one."""
    labels = folded(one.cells.to_series(0)).drop_nulls().implode()
    return any(2 * folded(cells).is_in(labels).sum() > len(cells) for cells in other.cells)


def _with_corner(sheet: Sheet, name: str) -> Sheet:
    old, *others = sheet.cells.columns
    return attrs.evolve(sheet, cells=sheet.cells.rename({old: distinct([*others, name])[-1]}))


def _stacked(sheets: dict[str, Sheet], source: str) -> Sheet:
    """One sheet of all their rows, with a last column of their titles."""
    titles = shown_experts(pl.Series(list(sheets)), next(iter(sheets.values())).options)
    sheets = dict(zip(distinct(titles), sheets.values(), strict=True))
    corners = [sheet.cells.columns[0] for sheet in sheets.values()]
    if len(set(map(fold, corners))) > 1 and all(
        sum(name in s.cells for s in sheets.values()) == 1 for name in corners
    ):
        # Each corner names its expert, and not the items below it.
        sheets = {title: _with_corner(sheet, "item") for title, sheet in sheets.items()}
    first = next(iter(sheets.values()))
    spelled = {fold(name): name for name in reversed(first.cells.columns)}
    frames, origins, weights = [], [], {}
    for title, sheet in sheets.items():
        own = sheet.cells.columns
        names = [n if n in first.cells else spelled.setdefault(fold(n), n) for n in own]
        renamed = dict(zip(own, distinct(names), strict=True))
        frames.append(sheet.cells.rename(renamed))
        if sheet.origins is not None:
            origins.append(sheet.origins.rename(renamed, strict=False))
        if sheet.weights is not None:
            weights[title] = sheet.weights.rename(renamed, strict=False)
    cells = pl.concat(frames, how="diagonal", rechunk=True)
    notes = [f"{title}: {note}" for title, sheet in sheets.items() for note in sheet.notes]
    if rare := [repr(name) for name in cells.columns if not all(name in f for f in frames)]:
        notes.append(f"Only some sheets have {listed(rare)}. Check the headers' spelling.")
    tabs = pl.Series(list(sheets)).gather(np.repeat(range(len(frames)), list(map(len, frames))))
    expert = distinct([*cells.columns, "expert"])[-1]
    cells = cells.with_columns(tabs.alias(expert))
    weighing = [rows.with_columns(pl.lit(title).alias(expert)) for title, rows in weights.items()]
    return Sheet(
        cells,
        np.concatenate([sheet.rows for sheet in sheets.values()]),
        source,
        first.separator,
        first.unnamed,
        tabs,
        notes=tuple(notes),
        found={key: value for key, value in first.found.items() if key != "expert"},
        categories=first.categories,
        maxima=first.maxima,
        weights=pl.concat([cells.clear(), *weighing], how="diagonal_relaxed") if weights else None,
        origins=pl.concat(origins, how="diagonal") if len(origins) == len(frames) else None,
    )

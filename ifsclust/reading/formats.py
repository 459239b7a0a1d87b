"""Any table file to a sheet: text, Parquet, one worksheet, or one worksheet for each expert."""

import hashlib
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import Vocabulary, folded
from ifsclust.errors import InputError, listed
from ifsclust.labels import Col, distinct, find_column, fold
from ifsclust.reading.body import to_sheet
from ifsclust.reading.column_types import classify
from ifsclust.reading.delimited import Grid, text_grid
from ifsclust.reading.identifiers import EXPERT, is_expert_header
from ifsclust.reading.non_items import without_non_items
from ifsclust.reading.parquet import parquet_sheet
from ifsclust.reading.sheet import Sheet
from ifsclust.reading.source import Source, read_stored, unpacked
from ifsclust.reading.workbook import SIGNATURES, Workbook

_NO_EXPERT = (
    r"summary|totals?|average|mean|overall|merged|results?|template|example|汇总|平均"
    r"|(aggregate|normali[sz]|weighted|collective|combined).*"
)
# Sheets titled so are one table at several times.
_VERSION = (
    r".*\b((19|20)[0-9]{2}|q[1-4]|v ?[0-9]+|version|draft|final|old|new|copy|backup|original"
    r"|revised|before|after|scenario)\b.*"
)


def read_sheet(
    source: Source,
    vocabulary: Vocabulary,
    sheet: Col | None = None,
    encoding: str | None = None,
    header: int | None = None,
    stack: bool | None = False,
    of_items: bool = True,
) -> Sheet:
    """The header and body of a file, whose format is told by its content.

    `stack` says whether a workbook has one sheet for each expert, or is None to find out.
    Stacked sheets gain a last column, which holds their names. Only a table `of_items` may hold
    totals.
    """
    if header is not None and not (isinstance(header, int) and header >= 0):
        raise InputError(f"header must be a row number, or 0 for none; got {header!r}.")
    stored, name = read_stored(source)
    with ThreadPoolExecutor(1) as beside:  # hashlib lets the parser run meanwhile.
        digest = beside.submit(hashlib.sha256, stored)
        raw = unpacked(stored, name)
        found = _parse(raw, name, vocabulary, sheet, encoding, header, stack, of_items)
    return attrs.evolve(found, fingerprint=(len(stored), digest.result().hexdigest()))


def _parse(
    raw: bytes,
    name: str,
    vocabulary: Vocabulary,
    sheet: Col | None,
    encoding: str | None,
    header: int | None,
    stack: bool | None,
    of_items: bool,
) -> Sheet:
    def trimmed(found: Sheet) -> Sheet:
        return without_non_items(found, vocabulary) if of_items else found

    def lay_out(grid: Grid) -> Sheet:
        return trimmed(to_sheet(grid, vocabulary, header))

    if raw.startswith(SIGNATURES):
        book = Workbook(raw, name)
        if sheet is None:
            found = _choose(book, lay_out, vocabulary, stack)
        elif stack:
            raise InputError("--expert sheets reads every sheet. Leave out --sheet.")
        else:
            found = book.table(book.names[find_column(sheet, book.names, "sheet")], lay_out)
        return attrs.evolve(found, notes=(*found.notes, *book.notes))
    if sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if raw.startswith(b"PAR1") and b"\0" in raw:
        return trimmed(parquet_sheet(raw, name))
    return lay_out(text_grid(raw, name, encoding))


def _choose(
    book: Workbook, lay_out: Callable[[Grid], Sheet], vocabulary: Vocabulary, stack: bool | None
) -> Sheet:
    """The first sheet that holds a table, or all those that experts filled in alike."""
    sheets, faults = {}, []
    for title in book.shown():
        try:
            sheets[title] = book.table(title, lay_out)
        except InputError as error:
            faults.append(error)
    if not sheets:
        raise faults[0] if faults else InputError(f"{book.source} has no visible sheet.")
    kinds = {t: [c.kind for c in classify(s.cells, vocabulary)] for t, s in sheets.items()}
    tables = [t for t in sheets if len(kinds[t]) > 1 and {"number", "if", "yes/no"} & {*kinds[t]}]
    # A cover or a legend is small beside the table that it belongs to.
    sizes = {title: sheets[title].cells.height * sheets[title].cells.width for title in sheets}
    tables = tables or list(sheets)
    first = next(t for t in tables if 4 * sizes[t] > max(sizes[other] for other in tables))
    rated = {t: sheets[t] for t in tables if not re.fullmatch(_NO_EXPERT, fold(t))}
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


def _are_experts(sheets: dict[str, Sheet], kinds: dict[str, list[str]]) -> bool:
    """Whether like sheets are titled as experts', or hold ratings of the same items."""
    if len(sheets) < 2 or any(re.fullmatch(_VERSION, fold(title)) for title in sheets):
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


def _stacked(sheets: dict[str, Sheet], source: str) -> Sheet:
    first = next(iter(sheets.values()))
    spelled = {fold(name): name for name in reversed(first.cells.columns)}
    frames, weights = [], {}
    for title, sheet in sheets.items():
        own = sheet.cells.columns
        names = [n if n in first.cells else spelled.setdefault(fold(n), n) for n in own]
        renamed = dict(zip(own, distinct(names), strict=True))
        frames.append(sheet.cells.rename(renamed))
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
    return attrs.evolve(
        first,
        cells=cells,
        weights=pl.concat([cells.clear(), *weighing], how="diagonal_relaxed") if weights else None,
        rows=np.concatenate([sheet.rows for sheet in sheets.values()]),
        source=source,
        tabs=tabs,
        notes=tuple(notes),
    )

"""The sheets of a workbook as grids of text."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from xml.etree.ElementTree import ParseError

import attrs
import numpy as np
import polars as pl

from ifsclust.errors import InputError, listed
from ifsclust.reading.dtypes import MAYBE_THOUSANDS, clock_text
from ifsclust.reading.sheet import WORKBOOK, Sheet, check_width, cropped, named_rows
from ifsclust.reading.xlsx import Markup, Merge, survey

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Dates and durations are both stored as days from 1900, so so early a date is a duration.
_LONGEST = timedelta(days=1_000)


class Workbook:
    """An open .xlsx, .xls or .ods file, whose sheets are read when they are asked for."""

    def __init__(self, raw: bytes, source: str, area: str | None = None) -> None:
        import fastexcel

        self.source, self._area = source, area
        self._markup: dict[str, Markup] = {}
        self.notes: tuple[str, ...] = ()
        with self._reading():
            if raw.startswith(SIGNATURES[0]):
                raw, self._markup, self.notes = survey(raw, source)
            self._reader = fastexcel.read_excel(raw)
        self.names: list[str] = self._reader.sheet_names

    def shown(self) -> list[str]:
        """The names of the sheets that are not hidden."""
        with self._reading():
            return [name for name in self.names if self._is_shown(name)]

    def _is_shown(self, name: str) -> bool:
        if name in self._markup:
            return self._markup[name].shown
        return self._reader.load_sheet(name, n_rows=0).visible == "visible"

    def visible(self) -> Iterator[tuple[str, Sheet]]:
        """The name and cells of each sheet that is not hidden."""
        return ((name, self._load(name)[0]) for name in self.shown())

    def table(self, name: str, find_table: Callable[[Sheet], Sheet]) -> Sheet:
        """What `find_table` finds in a sheet. A merged cell counts in each of its rows."""
        (grid, columns), markup = self._load(name), self._markup.get(name, Markup())
        found = find_table(grid)
        # A merged header is still one header.
        top = found.rows.min() if markup.merges else 0
        if merges := [m for m in markup.merges if m.top >= top and m.column in columns]:
            found = find_table(_filled_down(grid, columns, merges))
        return attrs.evolve(found, notes=(*found.notes, *_hidden(grid, columns, markup, found)))

    def _load(self, name: str) -> tuple[Sheet, list[int]]:
        """The cells of one sheet, and the place of each column in it, from 0."""
        source = self.source if len(self.names) == 1 else f"{self.source}, sheet {name!r}"
        load = partial(self._reader.load_sheet, name, header_row=None, skip_rows=0)
        markup, separator = self._markup.get(name, Markup()), WORKBOOK
        with self._reading():
            sheet = load(dtypes="string")
            check_width(sheet.width, source)
            columns = sheet.to_polars().get_columns()
            places = [column.absolute_index for column in sheet.selected_columns]
            if markup.long_decimals:
                columns = list(map(_unrounded, columns, load(dtypes="float").to_polars()))
            if markup.marked_text or markup.currencies:
                # Only a cell that is stored as a number has a truth value.
                stored = load(dtypes="boolean").to_polars().select(pl.all().is_not_null())
            if columns and pl.concat(columns).str.contains("^$|^[-0-9]{10} ").any():
                if any(c.str.contains("^(1899|190[0-6])-").any() for c in columns):
                    days = load(dtypes="duration").to_polars()
                    columns = list(map(_with_durations, columns, days))
                midnight = "^([-0-9]{10}) 00:00:00$"
                columns = [c.str.replace(midnight, "${1}").replace("", None) for c in columns]
        if markup.marked_text and any(
            c.filter(~s).str.contains("[0-9][.,][0-9]{3}").any()
            for c, s in zip(columns, stored, strict=True)
        ):
            # Text such as 1.200 needs the rules of text files, which read 1.2340 in only one way.
            separator = ""
            padded = (c.str.replace(MAYBE_THOUSANDS, "${0}0") for c in columns)
            columns = list(map(pl.Series.zip_with, padded, stored, columns))
        for (place, sign), at in markup.currencies.items():
            if place in places:
                j = places.index(place)
                columns[j] = _with_currency(columns[j], stored[:, j], sign, at)
        cells = pl.DataFrame(columns)
        grid = Sheet(cells, np.arange(1, cells.height + 1), source, separator)
        return cropped(grid, places, self._area)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        from fastexcel import FastExcelError

        try:
            yield
        except BaseException as error:
            damage = (
                FastExcelError,
                zipfile.BadZipFile,
                zlib.error,
                ParseError,
                KeyError,
                EOFError,
                RuntimeError,
                OSError,
            )
            # A panic in the Rust reader has no class that can be imported.
            if not (isinstance(error, damage) or type(error).__name__ == "PanicException"):
                raise
            raise InputError(
                f"{self.source} is damaged, locked with a password, or not a workbook. "
                "Open it and save it again, as .xlsx or CSV."
            ) from None


def _unrounded(text: pl.Series, number: pl.Series) -> pl.Series:
    """The reader's text rounds to nine decimals, so take those cells from its floats."""
    shown = text.cast(pl.Float64, strict=False)
    rounded = ((shown != number) & shown.is_finite()).fill_null(False)
    return number.cast(pl.String).zip_with(rounded, text)


def _with_currency(text: pl.Series, stored: pl.Series, sign: str, rows: Sequence[int]) -> pl.Series:
    """The numbers in these rows, from 1, with the sign that their format shows."""
    shown = stored & pl.int_range(1, len(text) + 1, eager=True).is_in(rows)
    return (
        (sign + text.str.replace(MAYBE_THOUSANDS, "${0}0")).zip_with(shown, text).alias(text.name)
    )


def _with_durations(text: pl.Series, days: pl.Series) -> pl.Series:
    """The reader's text gives 30 hours as a day in 1900, so take those cells from its durations."""
    if not days.count() or (days.abs() > _LONGEST).any():
        return text
    return text.zip_with(days.is_null(), clock_text(days))


def _filled_down(grid: Sheet, columns: list[int], merges: Sequence[Merge]) -> Sheet:
    """Rows that hold nothing else stay empty: they only make the row above them taller."""
    rows, start = np.arange(len(grid.rows)), int(grid.rows[0]) - 1
    origins = {column: rows.copy() for column in {merge.column for merge in merges}}
    for column, top, bottom in merges:
        origins[column][top - start : bottom - start] = top - start - 1
    empty = grid.empty_in(slice(None))
    filled = (
        grid.cells.to_series(columns.index(column)).gather(np.where(empty, rows, origin))
        for column, origin in origins.items()
    )
    return attrs.evolve(grid, cells=grid.cells.with_columns(filled))


def _hidden(grid: Sheet, columns: list[int], markup: Markup, found: Sheet) -> Iterator[str]:
    """Notes on the parts of the table that its user cannot see."""
    if not (markup.hidden_rows or markup.hidden_columns):
        return
    if len(rows := np.intersect1d(found.rows, markup.hidden_rows).astype(np.int64)):
        yield f"Read the hidden or filtered {named_rows(rows)} too. Delete a row to leave it out."
    headers, body = [], np.isin(grid.rows, found.rows)
    for cells, place in zip(grid.cells, columns, strict=True):
        if any(place in span for span in markup.hidden_columns) and cells.filter(body).count():
            above = cells.filter(grid.rows < found.rows[0]).drop_nulls()
            headers.append(repr(above[-1]) if len(above) else f"number {place + 1}")
    if headers:
        which = f"column{'s' * (len(headers) > 1)} {listed(headers)}"
        yield f"Read the hidden {which} too. Leave a column out with --ignore."

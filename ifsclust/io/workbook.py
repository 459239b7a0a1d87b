"""The sheets of a workbook as grids of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import polars as pl

from ifsclust.clustering.engine.memory import require_memory
from ifsclust.decision.sheet import WORKBOOK, check_width
from ifsclust.errors import InputError, counted
from ifsclust.io.grid import CELL_BYTES, Grid

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MOST_BYTES = 2**30
MOST_CELLS = 50_000_000
# A formula as scripts write it. One that gives "" is typed as text.
_UNSOLVED = rb'(?<!t="str")><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'


class Workbook:
    """An open .xlsx, .xls or .ods file, whose sheets are read when they are asked for."""

    def __init__(self, raw: bytes, source: str) -> None:
        import fastexcel

        self.source = source
        with self._reading():
            self.notes = tuple(_survey(raw, source)) if raw.startswith(SIGNATURES[0]) else ()
            self._reader = fastexcel.read_excel(raw)
        self.names: list[str] = self._reader.sheet_names

    def visible(self) -> Iterator[tuple[str, Grid]]:
        """The name and cells of each sheet that is not hidden."""
        for name in self.names:
            with self._reading():
                shown = self._reader.load_sheet(name, n_rows=0).visible == "visible"
            if shown:
                yield name, self.grid(name)

    def grid(self, name: str) -> Grid:
        """The cells of one sheet."""
        source = self.source if len(self.names) == 1 else f"{self.source}, sheet {name!r}"
        load = partial(self._reader.load_sheet, name, header_row=None, skip_rows=0)
        with self._reading():
            sheet = load(dtypes="string")
            check_width(sheet.width, source)
            texts, floats = sheet.to_polars(), load(dtypes="float").to_polars()
            # Only a cell that is stored as a number has a truth value.
            stored = load(dtypes="boolean").to_polars().select(pl.all().is_not_null())
        columns = list(map(_unrounded, texts, floats, stored))
        separator = WORKBOOK
        if any(
            c.filter(~s).str.contains("[0-9][.,][0-9]{3}").any()
            for c, s in zip(columns, stored, strict=True)
        ):
            # Text such as 1.200 needs the rules of text files, which read 1.2340 in only one way.
            separator = ""
            padded = (c.str.replace(r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})$", "${1}0") for c in columns)
            columns = list(map(pl.Series.zip_with, padded, stored, columns))
        cells = pl.DataFrame(columns)
        rows = np.arange(1, cells.height + 1)
        return Grid(cells, rows, np.full(cells.height, cells.width), source, separator)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        from fastexcel import FastExcelError

        try:
            yield
        except BaseException as error:
            damage = FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError
            # A panic in the Rust reader has no class that can be imported.
            if not (isinstance(error, damage) or type(error).__name__ == "PanicException"):
                raise
            raise InputError(
                f"{self.source} is damaged, locked with a password, or not a workbook. "
                "Open it and save it again, as .xlsx or CSV."
            ) from None


def _unrounded(text: pl.Series, number: pl.Series, stored: pl.Series) -> pl.Series:
    """The reader's text rounds to nine decimals, so take those cells from its floats."""
    shown = text.cast(pl.Float64, strict=False)
    rounded = (shown != number) | text.str.contains(r"\.[0-9]{9}$")
    return (
        number.cast(pl.String)
        .zip_with(stored & (shown.is_not_null() & rounded).fill_null(False), text)
        .replace("", None)
    )


def _survey(raw: bytes, source: str) -> Iterator[str]:
    """Refuse a workbook that is too large, and tell of the formulas that its reader hides."""
    errors = unsolved = 0
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MOST_BYTES:
            raise InputError(
                f"{source} unpacks to {size / MOST_BYTES:.1f} GB, and the limit for a workbook is "
                "1 GB. Save the table as CSV or Parquet."
            )
        for member in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]*\.xml", member):
                xml = archive.read(member)
                _check_extent(xml, source)
                errors += xml.count(b' t="e"') - xml.count(b"<v>#N/A</v>")
                unsolved += len(re.findall(_UNSOLVED, xml)) if b"</f>" in xml else 0
    if errors > 0:
        yield f"{source} has {counted(errors, 'formula error')} such as #DIV/0!, read as blank."
    if unsolved:
        yield (
            f"{source} has {counted(unsolved, 'formula')} with no stored value, read as blank. "
            "Open it in a spreadsheet program and save it."
        )


def _check_extent(xml: bytes, source: str) -> None:
    """A sheet is loaded as one rectangle, so a lone cell far out would exhaust the memory."""
    text = pl.Series([xml.decode(errors="ignore")])
    filled = text.str.extract_all(r'<c r="[A-Z]{1,3}[0-9]{1,9}"(?:[^>]*[^/>])?>').explode()
    parts = filled.str.extract_groups("([A-Z]+)([0-9]+)").struct.unnest().drop_nulls()
    if parts.is_empty():
        return
    letters = max(parts.to_series(0).unique(), key=lambda name: (len(name), name))
    width = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))
    height = int(parts.to_series(1).cast(pl.Int64).to_numpy().max())
    if width * height > MOST_CELLS:
        raise InputError(
            f"{source} has a sheet that reaches to column {letters} and row {height:,}, and the "
            f"limit is {MOST_CELLS:,} cells. Delete stray cells far from the table."
        )
    # The sheet is loaded three times over.
    require_memory(3 * CELL_BYTES * width * height, f"Reading {source}")

"""A file or a frame as sheets of cells. Nothing here looks for a header or a table."""

import hashlib
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from ifsclust.reading.formats.arff import arff_grid, is_arff
from ifsclust.reading.formats.delimited import text_grid
from ifsclust.reading.formats.frames import any_frame_grid
from ifsclust.reading.formats.grid import Grid
from ifsclust.reading.formats.parquet import is_parquet, parquet_grid
from ifsclust.reading.formats.source import Source, read_stored, unpacked
from ifsclust.reading.formats.workbook import is_workbook, open_workbook


class Book:
    """The sheets of a file or a frame.

    Attributes:
        name: What messages call it.
        titles: The names of all its sheets. A file without sheets has the one title "".
        shown: Those of the titles that are not hidden.
        looked_at: What the guesser made of each sheet, kept for when it tries another answer.
    """

    def __init__(
        self,
        name: str,
        loaders: Mapping[str, Callable[[], Grid]],
        shown: list[str],
        fingerprint: Future[tuple[int, str]] | None = None,
    ) -> None:
        self.name, self.titles, self.shown = name, list(loaders), shown
        self._sheets: dict[str, Grid | Callable[[], Grid]] = dict(loaders)
        self._fingerprint = fingerprint
        self.looked_at: dict[Any, Any] = {}

    @property
    def fingerprint(self) -> tuple[int, str] | None:
        """The size in bytes and the SHA-256 of the file as it was read, still zipped."""
        return None if self._fingerprint is None else self._fingerprint.result()

    def with_sheets(self, loaders: Mapping[str, Callable[[], Grid]], shown: list[str]) -> "Book":
        """A book with the same name and fingerprint, but with these sheets."""
        return Book(self.name, loaders, shown, self._fingerprint)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the loaded sheets in place of the open file. A table in doubt holds its book."""
        return _loaded, (self.name, {title: self.grid(title) for title in self.titles}, self.shown)

    def grid(self, title: str) -> Grid:
        """A sheet's cells, which are read when they are first asked for."""
        sheet = self._sheets[title]
        if not isinstance(sheet, Grid):
            sheet = self._sheets[title] = sheet()
        return sheet


def _loaded(name: str, grids: dict[str, Grid], shown: list[str]) -> Book:
    return Book(name, {title: partial(grids.__getitem__, title) for title in grids}, shown)


def open_book(source: Source, encoding: str | None = None) -> Book:
    """Open a path, an open file, or "-" for standard input. The content shows the format."""
    stored, name = read_stored(source)
    raw = unpacked(stored, name)
    # hashlib releases the interpreter's lock, so the cells are parsed meanwhile.
    beside = ThreadPoolExecutor(1)
    fingerprint = beside.submit(lambda: (len(stored), hashlib.sha256(stored).hexdigest()))
    beside.shutdown(wait=False)
    if is_workbook(raw):
        return Book(name, *open_workbook(raw, name), fingerprint)
    if is_parquet(raw):
        load = partial(parquet_grid, raw, name)
    else:
        load = partial(arff_grid if is_arff(raw) else text_grid, raw, name, encoding)
    return Book(name, {"": load}, [""], fingerprint)


def frame_book(frame: Any) -> Book:
    """A polars, pandas or Dask frame."""
    grid = any_frame_grid(frame)
    return Book(grid.source, {"": lambda: grid}, [""])

"""Choosing the reader for a workbook, and one message for any damage in it."""

import io
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol

from ifsclust.errors import InputError
from ifsclust.reading.formats.grid import Grid
from ifsclust.reading.formats.worksheet import Worksheet, check_memory

_MOST_BYTES = 2**30
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Workbook(Protocol):
    """An open file. `shown` tells for each sheet's title whether the sheet is visible."""

    shown: dict[str, bool]

    def sheet(self, title: str) -> Worksheet: ...


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((_ZIP, _COMPOUND_FILE))


def open_workbook(raw: bytes, name: str) -> tuple[dict[str, Callable[[], Grid]], list[str]]:
    """A function that loads each sheet, by its title, and the titles that are not hidden."""
    with _reading(name):
        book = _open(raw, name)
        if not book.shown:
            raise ValueError("A workbook has at least one sheet.")

    def load(title: str) -> Grid:
        source = name if len(book.shown) == 1 else f"{name}, sheet {title!r}"
        with _reading(name):
            return book.sheet(title).grid(source, title)

    loaders: dict[str, Callable[[], Grid]] = {title: partial(load, title) for title in book.shown}
    return loaders, [title for title, shown in book.shown.items() if shown]


def _open(raw: bytes, name: str) -> Workbook:
    from ifsclust.reading.formats import ods, xls, xlsx
    from ifsclust.reading.formats.calamine import Calamine

    if raw.startswith(_COMPOUND_FILE):
        return Calamine(raw, with_merges=True) if xls.is_large_and_plain(raw) else xls.Xls(raw)
    archive = _archive(raw, name)
    if "content.xml" in archive.namelist():
        return Calamine(raw) if ods.is_plain(archive) else ods.Ods(archive)
    if "xl/workbook.bin" in archive.namelist():
        _check_binary_sheets(archive, name)
        return Calamine(raw, with_merges=True)
    return xlsx.Xlsx(archive)


def _check_binary_sheets(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse an .xlsb file whose used ranges, empty cells included, do not fit in memory."""
    for member in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]*\.bin", member):
            with archive.open(member) as stream:
                # The record BrtWsDim gives the first and last row, and the first and last column.
                record = re.search(rb"(?s)\x94\x01\x10(.{16})", stream.read(1024))
            top, bottom, left, right = struct.unpack("<4I", record[1]) if record else (0, 0, 0, 0)
            check_memory((bottom - top + 1) * (right - left + 1), name)


def _archive(raw: bytes, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    size = sum(member.file_size for member in archive.infolist())
    if size > _MOST_BYTES:
        raise InputError(
            f"{name} unpacks to {size / _MOST_BYTES:.1f} GB, and the limit for a workbook is "
            "1 GB. Save the table as CSV or Parquet."
        )
    return archive


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        # The parsers raise errors of a dozen classes, and calamine's panic is not an Exception.
        if not (isinstance(error, Exception) or type(error).__name__ == "PanicException"):
            raise
        raise InputError(
            f"{name} is damaged, locked with a password, or not a workbook. "
            "Open it and save it again, as .xlsx or CSV."
        ) from error

"""Telling the workbook formats apart, and one message for any damage in them."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from ifsclust.errors import InputError
from ifsclust.reading.formats.grid import Grid

_MOST_BYTES = 2**30
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((_ZIP, _COMPOUND_FILE))


def open_workbook(raw: bytes, name: str) -> tuple[dict[str, Callable[[], Grid]], list[str]]:
    """A function that loads each sheet, by its title, and the titles that are not hidden."""
    from ifsclust.reading.formats.ods import Ods
    from ifsclust.reading.formats.xls import Xls
    from ifsclust.reading.formats.xlsx import Xlsx

    book: Ods | Xls | Xlsx
    with _reading(name):
        if raw.startswith(_COMPOUND_FILE):
            book = Xls(raw)
        else:
            archive = _archive(raw, name)
            book = Ods(archive) if "content.xml" in archive.namelist() else Xlsx(archive)
        if not book.shown:
            raise ValueError("A workbook has at least one sheet.")

    def load(title: str) -> Grid:
        source = name if len(book.shown) == 1 else f"{name}, sheet {title!r}"
        with _reading(name):
            return book.sheet(title).grid(source, title)

    loaders: dict[str, Callable[[], Grid]] = {title: partial(load, title) for title in book.shown}
    return loaders, [title for title, shown in book.shown.items() if shown]


def _archive(raw: bytes, name: str) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    size = sum(member.file_size for member in archive.infolist())
    if size > _MOST_BYTES:
        raise InputError(
            f"{name} unpacks to {size / _MOST_BYTES:.1f} GB, and the limit for a workbook is "
            "1 GB. Save the table as CSV or Parquet."
        )
    if "xl/workbook.bin" in archive.namelist():
        raise InputError(f"{name} is a binary workbook (.xlsb). Save it as .xlsx or CSV.")
    return archive


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The zip, XML and .xls parsers raise errors of a dozen classes.
        raise InputError(
            f"{name} is damaged, locked with a password, or not a workbook. "
            "Open it and save it again, as .xlsx or CSV."
        ) from error

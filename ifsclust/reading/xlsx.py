"""What only the XML of an .xlsx file tells: its size, failed formulas, merged and hidden cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree

import attrs
import polars as pl

from ifsclust.errors import InputError, counted
from ifsclust.memory import require_memory
from ifsclust.reading.delimited import CELL_BYTES

MOST_BYTES = 2**30
MOST_CELLS = 50_000_000
_FORMULA_END = rb"(</f>|<f [^>]*/>)"
# A formula as scripts write it. One that gives "" is typed as text.
_UNSOLVED = rb'(?<!t="str")><f(?: [^>]*)?>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
_ERROR = rb'( t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>)[^<]*'
_HIDDEN = rb' hidden="(?:1|true)"'


class Merge(NamedTuple):
    """Cells merged down a column, which counts from 0, over rows as the user numbers them."""

    column: int
    top: int
    bottom: int


@attrs.frozen
class Markup:
    """What a worksheet holds besides its values."""

    merges: tuple[Merge, ...] = ()
    hidden_rows: tuple[int, ...] = ()
    hidden_columns: tuple[range, ...] = ()


def survey(raw: bytes, source: str) -> tuple[bytes, dict[str, Markup], tuple[str, ...]]:
    """The workbook with its failed formulas made blank, each sheet's markup, and notes."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MOST_BYTES:
            raise InputError(
                f"{source} unpacks to {size / MOST_BYTES:.1f} GB, and the limit for a workbook is "
                "1 GB. Save the table as CSV or Parquet."
            )
        members = archive.namelist()
        sheets = {
            m: archive.read(m) for m in members if re.fullmatch(r"xl/worksheets/[^/]*\.xml", m)
        }
        if not sheets:
            return raw, {}, ()
        for xml in sheets.values():
            _check_extent(xml, source)
        book = archive.read("xl/workbook.xml")
        # XlsxWriter stores 0 for a formula, and asks whoever opens the file to calculate it.
        # A writer that knew the values shows that by storing some other value.
        uncalculated = re.search(rb'fullCalcOnLoad="(1|true)"', book) and not any(
            re.search(_FORMULA_END + rb"<v>(?!0?</v>)", xml)
            for xml in sheets.values()
            if b"<f" in xml
        )
        errors, unsolved, mended = 0, 0, {}
        for member, stored in sheets.items():
            xml = stored
            if b"</f>" in xml:
                xml = re.sub(_FORMULA_END + rb"<v>0</v>", rb"\1", xml) if uncalculated else xml
                unsolved += len(re.findall(_UNSOLVED, xml))
            if failed := xml.count(b' t="e"') - xml.count(b"<v>#N/A</v>"):
                errors += failed
                # The reader gives up at an error that it does not know, such as #SPILL!.
                xml = re.sub(_ERROR, rb"\1#N/A", xml)
            if xml != stored:
                mended[member] = xml
        titles = _titles(book, archive.read("xl/_rels/workbook.xml.rels"))
        markup = {titles.get(PurePosixPath(m).name, m): _markup(xml) for m, xml in sheets.items()}
        raw = _replaced(archive, mended) if mended else raw
    return raw, markup, tuple(_notes(source, errors, unsolved))


def _notes(source: str, errors: int, unsolved: int) -> Iterator[str]:
    if errors > 0:
        yield f"{source} has {counted(errors, 'formula error')} such as #DIV/0!, read as blank."
    if unsolved:
        yield (
            f"{source} has {counted(unsolved, 'formula')} with no stored value, read as blank. "
            "Open it in a spreadsheet program and save it."
        )


def _replaced(archive: zipfile.ZipFile, members: dict[str, bytes]) -> bytes:
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, members.get(name) or archive.read(name))
    return raw.getvalue()


def _titles(book: bytes, relations: bytes) -> dict[str, str]:
    """Each sheet's title, by the name of its XML file."""
    files = {
        link.get("Id"): PurePosixPath(link.get("Target", "")).name
        for link in ElementTree.fromstring(relations)
    }
    return {
        files.get(value, ""): sheet.get("name", "")
        for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _markup(xml: bytes) -> Markup:
    def number(tag: bytes, attribute: bytes) -> int:
        found = re.search(rb' %b="([0-9]{1,9})"' % attribute, tag)
        return int(found[1]) if found else 0

    def hidden(element: bytes) -> list[bytes]:
        return re.findall(rb"<%b\b[^>]*%b[^>]*" % (element, _HIDDEN), xml)

    spans = re.findall(rb'<mergeCell ref="([A-Z]{1,3})([0-9]{1,9}):[A-Z]+([0-9]{1,9})"', xml)
    merges = (Merge(_column_number(c.decode()) - 1, int(top), int(end)) for c, top, end in spans)
    return Markup(
        tuple(merge for merge in merges if merge.bottom > merge.top),
        tuple(number(tag, b"r") for tag in hidden(b"row")),
        tuple(range(number(tag, b"min") - 1, number(tag, b"max")) for tag in hidden(b"col")),
    )


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _check_extent(xml: bytes, source: str) -> None:
    """A sheet is loaded as one rectangle, so a lone cell far out would exhaust the memory."""
    text = pl.Series([xml.decode(errors="ignore")])
    filled = text.str.extract_all(r'<c r="[A-Z]{1,3}[0-9]{1,9}"(?:[^>]*[^/>])?>').explode()
    parts = filled.str.extract_groups("([A-Z]+)([0-9]+)").struct.unnest().drop_nulls()
    if parts.is_empty():
        return
    letters = max(parts.to_series(0).unique(), key=lambda name: (len(name), name))
    width = _column_number(letters)
    height = int(parts.to_series(1).cast(pl.Int64).to_numpy().max())
    if width * height > MOST_CELLS:
        raise InputError(
            f"{source} has a sheet that reaches to column {letters} and row {height:,}, and the "
            f"limit is {MOST_CELLS:,} cells. Delete stray cells far from the table."
        )
    # The sheet is loaded three times over.
    require_memory(3 * CELL_BYTES * width * height, f"Reading {source}")

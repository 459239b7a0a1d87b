"""What only the XML of an .xlsx file tells: its size, failed formulas, merged and hidden cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds.number import CURRENCY
from ifsclust.errors import InputError, counted, listed
from ifsclust.memory import require_memory
from ifsclust.reading.delimited import CELL_BYTES
from ifsclust.reading.sheet import column_number

MOST_BYTES = 2**30
MOST_CELLS = 50_000_000
_SPARSE_CELLS, _MOST_STRAYS, _FAR = 200_000, 50, 100
_DIMENSION = r'<dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,9})"'
_FORMULA_END = rb"(</f>|<f [^>]*/>)"
# A formula as scripts write it. One that gives "" is typed as text.
_UNSOLVED = rb'(?<!t="str")><f(?: [^>]*)?>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
_ERROR = rb'( t="e"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>)[^<]*'
_MARKED = r'[<:]t(?: [^>]*)?>[^<]*[.,][0-9]{3}|"str"'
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
    currencies: dict[tuple[int, str], list[int]] = attrs.Factory(dict)  # Rows, by column and sign.
    shown: bool = True
    # Loading a sheet as text loses these two, and each takes another load to get back.
    long_decimals: bool = True
    marked_text: bool = True  # Whether some text, as opposed to a number, may read as 1.200.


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
        texts = {member: _searchable(xml) for member, xml in sheets.items()}
        trimmed = {
            member: _within_extent(xml, texts[member], source) for member, xml in sheets.items()
        }
        strays = [cell for _, cells in trimmed.values() for cell in cells]
        signs = (
            _currency_styles(archive.read("xl/styles.xml")) if "xl/styles.xml" in members else {}
        )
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
            xml = trimmed[member][0]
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
        strings = (_searchable(archive.read(m)) for m in members if "sharedStrings" in m)
        shared = any(text.str.contains(_MARKED)[0] for text in strings)
        markup = {}
        for member, xml in sheets.items():
            title, shown = titles.get(PurePosixPath(member).name, (member, True))
            markup[title] = attrs.evolve(_markup(xml, texts[member], signs, shared), shown=shown)
        raw = _replaced(archive, mended) if mended else raw
    return raw, markup, tuple(_notes(source, errors, unsolved, strays))


def _notes(source: str, errors: int, unsolved: int, strays: list[str]) -> Iterator[str]:
    if strays:
        yield f"Passed over {listed(strays)}, far from the table."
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


def _titles(book: bytes, relations: bytes) -> dict[str, tuple[str, bool]]:
    """Each sheet's title and whether it is shown, by the name of its XML file."""
    files = {
        link.get("Id"): PurePosixPath(link.get("Target", "")).name
        for link in ElementTree.fromstring(relations)
    }
    return {
        files.get(value, ""): (sheet.get("name", ""), sheet.get("state", "visible") == "visible")
        for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _currency_styles(styles: bytes) -> dict[bytes, str]:
    """The currency that each cell style shows, if the workbook has more than one."""
    root = ElementTree.fromstring(styles)
    # The built-in currency formats show the sign of whoever opens the file.
    signs = dict.fromkeys(("5", "6", "7", "8", "42", "44"), "$")
    for form in root.iterfind("{*}numFmts/{*}numFmt"):
        code = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r" \1 ", form.get("formatCode", ""))
        if sign := pl.Series([code]).str.extract(f"({CURRENCY})")[0]:
            signs[form.get("numFmtId", "")] = sign
    used = (signs.get(style.get("numFmtId", "")) for style in root.iterfind("{*}cellXfs/{*}xf"))
    found = {b"%d" % index: sign for index, sign in enumerate(used) if sign}
    return found if len(set(found.values())) > 1 else {}


def _markup(xml: bytes, text: pl.Series, signs: dict[bytes, str], marked_shared: bool) -> Markup:
    def number(tag: bytes, attribute: bytes) -> int:
        found = re.search(rb' %b="([0-9]{1,9})"' % attribute, tag)
        return int(found[1]) if found else 0

    def hidden(element: bytes) -> list[bytes]:
        return re.findall(rb"<%b\b[^>]*%b[^>]*" % (element, _HIDDEN), xml) if hides else []

    hides = b" hidden=" in xml

    spans = re.findall(rb'<mergeCell ref="([A-Z]{1,3})([0-9]{1,9}):[A-Z]+([0-9]{1,9})"', xml)
    merges = (Merge(column_number(c.decode()) - 1, int(top), int(end)) for c, top, end in spans)
    currencies: dict[tuple[int, str], list[int]] = {}
    styled = rb'<c r="([A-Z]{1,3})([0-9]{1,9})"[^>]* s="(%b)"' % b"|".join(signs)
    for letters, row, style in re.findall(styled, xml) if signs else ():
        place = column_number(letters.decode()) - 1
        currencies.setdefault((place, signs[style]), []).append(int(row))
    return Markup(
        tuple(merge for merge in merges if merge.bottom > merge.top),
        tuple(number(tag, b"r") for tag in hidden(b"row")),
        tuple(range(number(tag, b"min") - 1, number(tag, b"max")) for tag in hidden(b"col")),
        currencies,
        long_decimals=_has_long_decimals(text),
        marked_text=marked_shared or text.str.contains(_MARKED)[0],
    )


def _searchable(xml: bytes) -> pl.Series:
    """For polars' patterns, which take a fraction of the time of `re`'s on a long sheet."""
    return pl.Series([xml.decode(errors="ignore")])


def _has_long_decimals(text: pl.Series) -> bool:
    """Whether nine decimals fail to give some number. Excel stores 0.07 with eighteen."""
    if not text.str.contains(r"\.[0-9]{10}|[0-9][eE]-[0-9]")[0]:
        return False
    long = text.str.extract_all(r"v>-?[0-9]*(?:\.[0-9]{10}|[.0-9]*[eE]-)[-+0-9eE]*").explode()
    values = long.str.slice(2).cast(pl.Float64, strict=False)
    return bool((values.round(9) != values).any())


def _declared_cells(text: pl.Series) -> int | None:
    """At most how many cells the sheet spans, if it declares its last and has none far beyond."""
    if not (last := re.search(_DIMENSION, text.str.head(2_000)[0])):
        return None
    letters, digits = last.groups()
    # Only the first letter and the first digit are compared.
    right = f"[A-Z]{{{len(letters) + 1}}}|[[A-Z]--[A-{letters[0]}]][A-Z]{{{len(letters) - 1}}}"
    below = f"[0-9]{{{len(digits) + 1}}}|[[0-9]--[0-{digits[0]}]][0-9]{{{len(digits) - 1}}}"
    if text.str.contains(f'<c r="(?:{right}|[A-Z]+(?:{below}))')[0]:
        return None
    width = column_number(letters[0].ljust(len(letters), "Z"))
    return width * int(digits[0].ljust(len(digits), "9"))


def _within_extent(xml: bytes, text: pl.Series, source: str) -> tuple[bytes, list[str]]:
    """A sheet without its few far cells, and their names. It is loaded as one rectangle."""
    most = _declared_cells(text)
    if most and most <= max(_SPARSE_CELLS, min(2 * xml.count(b"</c>"), MOST_CELLS)):
        if most > _SPARSE_CELLS:
            require_memory(3 * CELL_BYTES * most, f"Reading {source}")
        return xml, []
    filled = text.str.extract_all(r'<c r="[A-Z]{1,3}[0-9]{1,9}"(?:[^>]*[^/>])?>').explode()
    parts = filled.str.extract_groups("([A-Z]+)([0-9]+)").struct.unnest().drop_nulls()
    if parts.is_empty():
        return xml, []
    letters, rows = parts.to_series(0), parts.to_series(1).cast(pl.Int64).to_numpy()
    columns = letters.replace_strict({x: column_number(x) for x in letters.unique()}).to_numpy()
    far, strays = np.zeros(len(rows), dtype=bool), []
    if int(rows.max()) * int(columns.max()) > max(_SPARSE_CELLS, 20 * len(rows)):
        for places in rows, columns:
            last = np.sort(places)[-min(_MOST_STRAYS, len(rows) // 2) - 1 :]
            if len(gaps := np.flatnonzero(np.diff(last) > _FAR)):
                far |= places > last[gaps[0]]
        strays = (letters + parts.to_series(1)).filter(far).to_list()
    if strays:
        xml = re.sub(rb'(?s)<c r="(?:%b)".*?</c>' % "|".join(strays).encode(), b"", xml)
    width, height = int(columns[~far].max(initial=1)), int(rows[~far].max(initial=1))
    if width * height > MOST_CELLS:
        raise InputError(
            f"{source} has a sheet that reaches to column {letters[int(columns.argmax())]} and row "
            f"{height:,}, and the limit is {MOST_CELLS:,} cells. Delete stray cells far from the "
            "table."
        )
    # The sheet may be loaded three times over.
    require_memory(3 * CELL_BYTES * width * height, f"Reading {source}")
    return xml, strays

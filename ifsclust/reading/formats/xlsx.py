"""Excel's .xlsx files (ECMA-376), read as a list of filled cells.

Two libraries were measured for this. calamine gives no number formats or formulas, and holds every
empty cell up to the farthest filled one. With a pass that makes up for that, a large sheet takes
three times as long as polars.read_excel. openpyxl takes fifteen times as long.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from xml.etree.ElementTree import Element, XMLPullParser, fromstring

import polars as pl

from ifsclust.reading.formats.grid import column_letters, column_number
from ifsclust.reading.formats.number_formats import PLAIN, iso_date, style_forms
from ifsclust.reading.formats.worksheet import Worksheet
from ifsclust.reading.formats.xlsx_bulk import has_bulk, take_cells, take_strings

# Sizes of XML. A cell takes about 40 bytes.
_MOST_BYTES_WITH_FORMULAS, _FEED_BYTES = 3_000_000, 2**16
# By its key, the text of each shared formula and the address of the cell that holds it.
Shared = dict[str, tuple[str, str]]


class Xlsx:
    """An open file. `shown` tells for each sheet's title whether the sheet is visible."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        main = next((p for _, kind, p in self._links("") if kind == "officeDocument"), None)
        main = main or "xl/workbook.xml"
        book, links = fromstring(self._read(main)), list(self._links(main))
        paths = {key: path for key, _, path in links}
        self._parts = {kind: path for _, kind, path in links if path in self._members}
        self.shown: dict[str, bool] = {}
        self._paths: dict[str, str] = {}
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            title = _unescaped(sheet.attrib["name"])
            key = next(value for name, value in sheet.items() if name.endswith("}id"))
            self.shown[title] = sheet.get("state", "visible") == "visible"
            self._paths[title] = paths.get(key, "")
        self._recalculates = _is_set(book.find("{*}calcPr"), "fullCalcOnLoad")
        self._forms = self._read_forms(_is_set(book.find("{*}workbookPr"), "date1904"))
        self._strings = _shared_strings(self._part("sharedStrings"))

    def sheet(self, title: str) -> Worksheet:
        sheet = Worksheet()
        if not self._paths[title]:  # A module of macros is listed as a sheet with no file.
            return sheet
        member = self._archive.getinfo(self._members[self._paths[title]])
        large = member.file_size > _MOST_BYTES_WITH_FORMULAS
        rest = []
        with self._archive.open(member) as stream:
            for cells, xml in take_cells(
                stream, self._strings, self._forms, lambda: large and not self._is_uncalculated
            ):
                rest.append(xml)
                if cells is not None:
                    sheet.blocks.append(cells)
        shared: Shared = {}
        row = 0
        for tag, element in _elements(rest):
            if tag == "row":
                row = int(element.get("r", row + 1))
                if _is_set(element, "hidden"):
                    sheet.hidden_rows.append(range(row, row + 1))
                row = self._read_row(element, row, sheet, None if large else shared)
                element.clear()
            elif tag == "col" and _is_set(element, "hidden"):
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                sheet.hidden_columns.append(range(first, last + 1))
            elif tag == "mergeCell":
                corners = element.attrib["ref"].split(":")
                sheet.merges.append((*_address(corners[0]), *_address(corners[-1])))
        return sheet

    def _read_row(
        self,
        cells: Element,
        row: int,
        sheet: Worksheet,
        shared: Shared | None,
    ) -> int:
        """Add a row's cells, with their formulas unless `shared` is None.

        Returns the row's number, which its cells' addresses may correct.
        """
        space, column = cells.tag.removesuffix("row"), 0
        for cell in cells.findall(f"{space}c"):
            row, column = _address(name) if (name := cell.get("r")) else (row, column + 1)
            kind, value = cell.get("t", "n"), cell.findtext(f"{space}v")
            if (formula := cell.find(f"{space}f")) is not None:
                if shared is not None:
                    address = f"{column_letters(column)}{row}"
                    sheet.formulas[row, column] = _formula(formula, address, shared)
                # An empty value is a real result only if the formula gives text.
                absent = not value and kind not in ("str", "inlineStr")
                if absent or (value == "0" and self._is_uncalculated):
                    sheet.unsolved += 1
                    continue
            if (inline := cell.find(f"{space}is")) is not None:
                sheet.add(row, column, _rich_text(inline))
            elif not value:
                continue
            elif kind == "n":
                sheet.add(row, column, value.strip(), self._forms.get(cell.get("s", "0"), PLAIN))
            elif kind == "s":
                sheet.add(row, column, self._strings[int(value)])
            elif kind == "e":
                sheet.add_error(value)
            elif kind == "b":
                sheet.add(row, column, "true" if value in ("1", "true") else "false")
            elif kind == "d":
                sheet.add(row, column, iso_date(value))
            else:
                sheet.add(row, column, _unescaped(value))
        return row

    @cached_property
    def _is_uncalculated(self) -> bool:
        """Whether the zeros that are stored for formulas are only placeholders.

        XlsxWriter stores 0 for each formula, and asks whoever opens the file to calculate it. If
        any formula has another value, the writer knew the results, and its zeros are real.
        """
        if not self._recalculates:
            return False
        x = r"(?:[\w.-]+:)?"
        other_value = rf"(?:</{x}f>|<{x}f [^>]*/>)\s*<{x}v>(?:[^0<]|0[^<])"
        sheets = (self._read(path).decode(errors="ignore") for path in self._paths.values() if path)
        return not any(pl.Series([xml]).str.contains(other_value)[0] for xml in sheets)

    def _read_forms(self, from_1904: bool) -> dict[str, str]:
        """The form of each cell style that shows more than a plain number."""
        root = fromstring(self._part("styles"))
        codes = {
            int(code.attrib["numFmtId"]): code.get("formatCode", "")
            for code in root.iterfind("{*}numFmts/{*}numFmt")
        }
        styles = [int(style.get("numFmtId", 0)) for style in root.iterfind("{*}cellXfs/{*}xf")]
        forms = enumerate(style_forms(styles, codes, from_1904))
        return {str(style): form for style, form in forms if form != PLAIN}

    def _links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The key, kind and path of each file that a part refers to."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        for link in fromstring(self._read(listing)) if listing in self._members else ():
            path = posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"]))
            yield link.attrib["Id"], posixpath.basename(link.get("Type", "")), path[1:].lower()

    def _part(self, kind: str) -> bytes:
        path = self._parts.get(kind, f"xl/{kind.lower()}.xml")
        return self._read(path) if path in self._members else b"<absent/>"

    def _read(self, path: str) -> bytes:
        return self._archive.read(self._members[path])


def _shared_strings(xml: bytes) -> pl.Series:
    """The text that cells refer to by number."""
    if has_bulk(xml):
        strings, rest = take_strings(xml)
        # The counts differ if some string opens in another way, such as <si/>.
        if len(parsed := _parsed_strings([rest])) == strings.null_count():
            return strings.scatter(strings.is_null().arg_true(), parsed)
    return _parsed_strings([xml])


def _parsed_strings(xml: Iterable[bytes]) -> pl.Series:
    strings = []
    for tag, element in _elements(xml):
        if tag == "si":
            strings.append(_rich_text(element))
            element.clear()
    return pl.Series(strings, dtype=pl.String)


def _elements(blocks: Iterable[bytes]) -> Iterator[tuple[str, Element]]:
    """Each element as it ends, with its tag less the namespace."""
    parser: XMLPullParser[Element] = XMLPullParser()
    for block in blocks:
        for start in range(0, len(block), _FEED_BYTES):
            parser.feed(block[start : start + _FEED_BYTES])
            for *_, element in parser.read_events():
                assert isinstance(element, Element)
                yield element.tag.rpartition("}")[2], element
    parser.close()


def _rich_text(element: Element) -> str:
    """The text of all its runs, without the pronunciation that Japanese Excel adds."""
    parts = (*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t"))
    return _unescaped("".join(part.text or "" for part in parts))


def _unescaped(text: str) -> str:
    """Excel writes a control character as _x000D_."""
    return re.sub("_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text)


def _formula(element: Element, address: str, shared: Shared) -> str:
    """A formula that was filled over a range is stored once, in the range's first cell."""
    key = element.get("si", "")
    if element.text or key not in shared:
        if element.get("t") == "shared":
            shared[key] = f"={(element.text or '').removeprefix('=')}", address
        return (element.text or "").removeprefix("=")
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        return str(Translator(*shared[key]).translate_formula(address)[1:])
    except (TokenizerError, TranslatorError):
        return ""  # A formula is only evidence of what a line is, and the cell's value stands.


@lru_cache(maxsize=2**12)  # The sheets of a workbook mostly use the same addresses.
def _address(name: str) -> tuple[int, int]:
    """The row and column of a cell such as B3."""
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]), column_number(letters.replace("$", "").upper())


def _is_set(element: Element | None, attribute: str) -> bool:
    return element is not None and element.get(attribute) in ("1", "true")

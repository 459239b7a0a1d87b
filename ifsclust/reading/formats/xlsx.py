"""Excel's .xlsx files (ECMA-376), read as a list of filled cells.

The libraries for this format either hold every empty cell up to the farthest filled one, or
take twenty times as long. So an XML parser reads the sheet, after polars has lifted out of a
long one the cells that are spelled in the commonest way. Any other spelling is only slower.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from xml.etree.ElementTree import Element, XMLPullParser, fromstring

import polars as pl

from ifsclust.labels import SPACES
from ifsclust.reading.formats.grid import column_letters, column_number
from ifsclust.reading.formats.number_formats import PLAIN, iso_date, style_forms
from ifsclust.reading.formats.worksheet import Worksheet

# Sizes of XML in bytes. A cell takes about 40.
_SHORT, _MOST_WITH_FORMULAS, _BLOCK, _FEED = 50_000, 3_000_000, 2**23, 2**16
_LETTERS, _DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
# Quoted text and sheet names, or else a cell, a whole column or a whole row.
_REFERENCE = re.compile(
    r""""[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\w.$])"""
    r"(?:\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\w.(!])"
)
_column = cache(column_number)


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
        xml = self._read(self._paths[title])
        large = len(xml) > _MOST_WITH_FORMULAS
        rest = self._lift(xml, sheet, large) if _is_liftable(xml) else [xml]
        shared: dict[str, tuple[str, int, int]] = {}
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
        shared: dict[str, tuple[str, int, int]] | None,
    ) -> int:
        """Add a row's cells, with their formulas unless `shared` is None. Return the last's row."""
        space, column = cells.tag.removesuffix("row"), 0
        for cell in cells.findall(f"{space}c"):
            row, column = _address(name) if (name := cell.get("r")) else (row, column + 1)
            kind, value = cell.get("t", "n"), cell.findtext(f"{space}v")
            if (formula := cell.find(f"{space}f")) is not None:
                if shared is not None:
                    sheet.formulas[row, column] = _formula(formula, row, column, shared)
                # A formula that gives "" is typed as text.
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

    def _lift(self, xml: bytes, sheet: Worksheet, large: bool) -> Iterator[bytes]:
        """Move the simply spelled cells to `sheet`, and yield the XML that is left."""
        x = _prefix(xml)
        opening, text = f'<{x}c r="', r"[^<>&\r]*"
        formula = ""
        if large and f"</{x}f>".encode() in xml and not self._is_uncalculated:
            formula = rf"(?:<{x}f(?: [^>]*)?(?:/>|>[^<]*</{x}f>))?"
        simple = (
            r'^[A-Z]{1,3}[0-9]{1,7}"(?: s="[0-9]+"| t="(?:s|n|str|inlineStr)")*'
            rf"(?: ?/>|>(?:{formula}<{x}v>[^<>&\r]+</{x}v>|<{x}is><{x}t>{text}</{x}t></{x}is>)?"
            rf"</{x}c>)(?:</{x}row><{x}row [^>]*[^/>]>)?$"
        )
        for head, pieces in _pieces(xml, opening):
            lifted = pieces.str.contains(simple) & ~pieces.str.contains('_x0|hidden="[1t]')
            sheet.blocks.append(self._simple_cells(pieces.filter(lifted), x))
            yield (head + "".join(opening + pieces.filter(~lifted))).encode()

    def _simple_cells(self, pieces: pl.Series, x: str) -> pl.DataFrame:
        """Cells such as `B2" s="1" t="s"><v>7</v></c>`, whose spelling has been checked."""
        piece, name, text = pl.col("piece"), pl.col("name"), pl.col("text")
        start = piece.str.find(f"<{x}[vt]>") + len(x) + 3
        form = pl.lit(PLAIN)
        if self._forms:
            style = piece.str.extract('^[^>]* s="([0-9]+)').fill_null("0")
            form = style.replace_strict(self._forms, default=PLAIN)
        cells = (
            pieces.to_frame("piece")
            .lazy()
            .with_columns(name=_before(piece, '"'), text=_before(_from(piece, start), "<"))
            .filter(text.is_not_null())
            .select(
                row=name.str.strip_chars_start(_LETTERS).cast(pl.Int32),
                column=name.str.strip_chars_end(_DIGITS),
                text=text,
                form=pl.when(~piece.str.contains(' t="(?:s|str|inlineStr)"[ >]')).then(form),
                shared=piece.str.contains(' t="s"', literal=True),
            )
            .collect()
        )
        shared = cells["shared"].arg_true()
        strings = self._strings.gather(cells["text"].gather(shared).cast(pl.UInt32))
        numbers = {letters: _column(letters) for letters in cells["column"].unique()}
        cells = cells.drop("shared").with_columns(
            cells["text"].scatter(shared, strings),
            cells["column"].replace_strict(numbers, return_dtype=pl.Int32).cast(pl.Int32),
        )
        return cells.filter(text.str.strip_chars_start(SPACES) != "")

    @cached_property
    def _is_uncalculated(self) -> bool:
        """XlsxWriter stores 0 for a formula, and asks whoever opens the file to calculate it.

        A writer that knew the values shows that by storing some other value.
        """
        other_value = rb"(?:</(?:[\w.-]+:)?f>|<(?:[\w.-]+:)?f [^>]*/>)\s*<(?:[\w.-]+:)?v>(?!0?<)"
        sheets = (self._read(path) for path in self._paths.values() if path)
        return self._recalculates and not any(re.search(other_value, xml) for xml in sheets)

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
    if not _is_liftable(xml):
        return _parsed_strings([xml])
    x = _prefix(xml)
    opening, ending = f"<{x}si>", f"</{x}t></{x}si>"
    heads, blocks = zip(*_pieces(xml, opening), strict=True)
    pieces = pl.concat(blocks)
    # The last piece closes the document, so it is always left for the parser.
    simple = pieces.str.contains(rf"^<{x}t>[^<&\r]*{ending}$") & ~pieces.str.contains("_x0")
    parsed = _parsed_strings([(heads[0] + "".join(opening + pieces.filter(~simple))).encode()])
    if len(parsed) != (~simple).sum():  # Some string opens in another way, such as <si/>.
        return _parsed_strings([xml])
    strings = pieces.str.strip_prefix(f"<{x}t>").str.strip_suffix(ending)
    return strings.scatter((~simple).arg_true(), parsed)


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
        for start in range(0, len(block), _FEED):
            parser.feed(block[start : start + _FEED])
            for *_, element in parser.read_events():
                assert isinstance(element, Element)
                yield element.tag.rpartition("}")[2], element
    parser.close()


def _is_liftable(xml: bytes) -> bool:
    """Whether XML is long, in UTF-8, and has no comment or CDATA, where a < opens no element."""
    encoded = re.search(rb"""(?i)\0|encoding=["'](?!utf-8)""", xml[:100])
    return len(xml) > _SHORT and not encoded and not (b"!" in xml and b"<!" in xml)


def _prefix(xml: bytes) -> str:
    """The namespace prefix of the root element, such as "x:", which its children share."""
    root = re.search(rb"<(\w+:)?\w", xml)
    return (root[1] or b"").decode() if root else ""


def _pieces(xml: bytes, opening: str) -> Iterator[tuple[str, pl.Series]]:
    """A block at a time: the XML before the first `opening`, and what follows each of them."""
    start = 0
    while start < len(xml):
        stop = xml.find(opening.encode(), start + _BLOCK)
        stop = len(xml) if stop < 0 else stop
        pieces = pl.Series([xml[start:stop]]).cast(pl.String).str.split(opening).explode()
        yield pieces[0], pieces[1:]
        start = stop


def _before(text: pl.Expr, mark: str) -> pl.Expr:
    return text.str.splitn(mark, 2).struct[0]


def _from(text: pl.Expr, start: pl.Expr) -> pl.Expr:
    return text.cast(pl.Binary).bin.slice(start).cast(pl.String)


def _rich_text(element: Element) -> str:
    """The text of all its runs, without the pronunciation that Japanese Excel adds."""
    parts = (*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t"))
    return _unescaped("".join(part.text or "" for part in parts))


def _unescaped(text: str) -> str:
    """Excel writes a control character as _x000D_."""
    return re.sub("_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text)


def _formula(
    element: Element, row: int, column: int, shared: dict[str, tuple[str, int, int]]
) -> str:
    """A formula that was filled over a range is stored once, in the range's first cell."""
    key = element.get("si", "")
    if element.text or key not in shared:
        if element.get("t") == "shared":
            shared[key] = (element.text or "", row, column)
        return (element.text or "").removeprefix("=")
    text, top, left = shared[key]

    def move(part: re.Match[str]) -> str:
        if part[0].isdigit():
            return str(int(part[0]) + row - top)
        if part[0].isalpha():
            return column_letters(max(1, _column(part[0]) + column - left))
        return part[0]  # A dollar sign fixes it.

    def moved(found: re.Match[str]) -> str:
        return found[0] if found[0][0] in "\"'[" else re.sub(r"\$?(?:[A-Z]+|\d+)", move, found[0])

    return _REFERENCE.sub(moved, text)


def _address(name: str) -> tuple[int, int]:
    """The row and column of a cell such as B3."""
    letters = name.rstrip(_DIGITS)
    return int(name[len(letters) :]), _column(letters.replace("$", "").upper())


def _is_set(element: Element | None, attribute: str) -> bool:
    return element is not None and element.get(attribute) in ("1", "true")

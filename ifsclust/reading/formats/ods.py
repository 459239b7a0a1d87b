"""OpenDocument spreadsheets that hold more than plain values, which calamine would miss.

The format stores a run of equal rows or cells once, with a count.
"""

import re
import zipfile
from collections import Counter
from xml.etree.ElementTree import Element, iterparse

import polars as pl

from ifsclust.errors import InputError
from ifsclust.reading.formats.number_formats import DURATION, PERCENT, PLAIN, currency_in, iso_date
from ifsclust.reading.formats.worksheet import Worksheet, check_memory
from ifsclust.text.labels import SPACES

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_SPACING = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_MOST_REPEATED, _MOST_SPACES = 5_000_000, 100
_MOST_BYTES_WITH_FORMULAS, _BLOCK_BYTES = 12_000_000, 2**21
# What calamine would miss or misread, as patterns in the XML.
_BEYOND_VALUES = (
    '"percentage"',
    "time-value=",
    r'-spanned="(?:[2-9]|1\d)',
    r'table:visibility="[cf]',
    # A formula that failed, or that has no stored value.
    "<text:p>#[A-Z]",
    "<text:p>Err:",
    r'table:formula="[^"]*"(?:\s*table:[^=]*="[^"]*")*\s*/?>',
    # A value in or after a run of a hundred columns or rows.
    r'columns-repeated="\d{3}(?:[^>]*>\s*<table:table-cell)*[^>]*value-type',
    r'rows-repeated="\d{3}(?:[^>]*>\s*</?table:table-)*[^>]*value-type',
)


def is_plain(archive: zipfile.ZipFile) -> bool:
    """Whether a file holds only values that lie close together, so that calamine can read it.

    The formulas of a large file do not count, since they are not kept in any format.
    """
    formulas = ["table:formula="] if _keeps_formulas(archive) else []
    beyond_values = "|".join([*_BEYOND_VALUES, *formulas])
    with archive.open("content.xml") as content:
        xml = content.read(_BLOCK_BYTES)
        styles, first_row, _ = xml.partition(b"<table:table-row")
        if not first_row:  # Calamine knows only the usual namespace prefixes.
            return False
        while xml:
            more = content.read(_BLOCK_BYTES)
            # No pattern reaches past the end of a paragraph, so a block may be cut there.
            block, end, rest = xml.rpartition(b"</text:p>") if more else (xml, b"", b"")
            if (more and not end) or pl.Series([block.decode()]).str.contains(beyond_values)[0]:
                return False
            xml = rest + more
    if "styles.xml" in archive.namelist():
        styles += archive.read("styles.xml")
    # Signs matter only if there are several. Their attributes tell Swedish "kr" from Danish.
    texts = re.findall(r"<number:(?:currency-symbol|text)([^>]*)>([^<]+)<", styles.decode())
    return len({(sign, country) for country, text in texts if (sign := currency_in(text))}) < 2


def _keeps_formulas(archive: zipfile.ZipFile) -> bool:
    return archive.getinfo("content.xml").file_size <= _MOST_BYTES_WITH_FORMULAS


class Ods:
    """An open file. `shown` tells for each sheet's title whether the sheet is visible."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.shown: dict[str, bool] = {}
        self._tables: dict[str, _Table] = {}
        hidden_styles, table = set(), _Table()
        with_formulas = _keeps_formulas(archive)
        # All sheets are in one file, so they are parsed together.
        with archive.open("content.xml") as content:
            for _, element in iterparse(content):
                if element.tag == f"{_TABLE}table-row":
                    table.add_rows(element, with_formulas)
                    element.clear()
                elif element.tag == f"{_TABLE}table-column":
                    table.add_columns(element)
                elif element.tag == f"{_STYLE}style":
                    if any(part.get(f"{_TABLE}display") == "false" for part in element):
                        hidden_styles.add(element.get(f"{_STYLE}name"))
                elif element.tag == f"{_TABLE}table":
                    # The cached copy of a linked range is a table without a name.
                    if title := element.get(f"{_TABLE}name"):
                        self.shown[title] = element.get(f"{_TABLE}style-name") not in hidden_styles
                        self._tables[title] = table
                    table = _Table()
                    element.clear()
        self._signs = _signs({form for table in self._tables.values() for form in table.forms})

    def sheet(self, title: str) -> Worksheet:
        table = self._tables[title]
        count = sum(len(rows) * len(columns) for rows, columns, *_ in table.runs)
        if count > _MOST_REPEATED:
            raise InputError(
                f"The sheet {title!r} repeats values over {count:,} cells, and the limit is "
                f"{_MOST_REPEATED:,}. Clear the cells that are no part of the table."
            )
        check_memory(count, f"the sheet {title!r}")
        sheet = table.sheet
        for rows, columns, text, form in table.runs:
            for row in rows:
                for column in columns:
                    sheet.add(row, column, text, form)
        table.runs.clear()
        sheet.pack()
        if self._signs:
            signs = pl.col("form").replace(self._signs)
            sheet.blocks = [block.with_columns(signs) for block in sheet.blocks]
        return sheet


class _Table:
    """A sheet as far as it has been parsed. Each of its `runs` is a cell that is repeated."""

    def __init__(self) -> None:
        self.sheet = Worksheet()
        self.runs: list[tuple[range, range, str, str | None]] = []
        self.forms: set[str] = set()
        self._rows = self._columns = range(1, 1)

    def add_columns(self, element: Element) -> None:
        self._columns = _following(self._columns, element, "columns")
        if element.get(f"{_TABLE}visibility", "visible") != "visible":
            self.sheet.hidden_columns.append(self._columns)

    def add_rows(self, element: Element, with_formulas: bool) -> None:
        sheet, columns = self.sheet, range(1, 1)
        self._rows = rows = _following(self._rows, element, "rows")
        if element.get(f"{_TABLE}visibility", "visible") != "visible":
            sheet.hidden_rows.append(rows)
        for cell in element:
            columns = _following(columns, cell, "columns")
            row, column = rows.start, columns.start
            down = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
            across = int(cell.get(f"{_TABLE}number-columns-spanned", 1))
            if down * across > 1:
                sheet.merges.append((row, column, row + down - 1, column + across - 1))
            formula = cell.get(f"{_TABLE}formula")
            if formula and with_formulas:
                sheet.formulas[row, column] = _in_a1(formula)
            text, form = _value(cell)
            if cell.get(_CALC_TYPE) == "error" or (formula and _is_error(text)):
                sheet.add_error(_shown(cell))
            elif formula and not (len(cell) or cell.get(f"{_OFFICE}value-type")):
                sheet.unsolved += 1
            elif text.strip(SPACES):
                self.forms.add(form or PLAIN)
                if len(rows) * len(columns) == 1:
                    sheet.add(row, column, text, form)
                else:
                    self.runs.append((rows, columns, text, form))


def _signs(forms: set[str]) -> dict[str, str]:
    """What to call each form of money: its sign, or its code if the sign stands for several."""
    money = {form: form.split("|") for form in forms if "|" in form}
    codes = Counter(sign for sign, code in money.values() if code)
    names = {
        form: code if code and codes[sign] > 1 else sign for form, (sign, code) in money.items()
    }
    return dict.fromkeys(names, PLAIN) if len(set(names.values())) == 1 else names


def _following(last: range, element: Element, lines: str) -> range:
    """The numbers of the rows or columns that an element stands for, after the `last` ones."""
    return range(last.stop, last.stop + int(element.get(f"{_TABLE}number-{lines}-repeated", 1)))


def _value(cell: Element) -> tuple[str, str | None]:
    """A cell's text and form. That of money is its sign and any code, as in "kr|SEK"."""
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage", "currency"):
        number, shown = cell.attrib[f"{_OFFICE}value"], _shown(cell)
        if _is_error(shown):  # OpenOffice stores a failed formula as the number 0.
            return shown, None
        if kind == "percentage":
            return number, PERCENT
        sign = re.sub(r"[-0-9.,%\s]+", " ", shown).strip()
        sign, code = currency_in(sign) if sign else PLAIN, cell.get(f"{_OFFICE}currency", "")
        return number, f"{sign or code}|{code}" if sign or code else PLAIN
    if kind == "date":
        return iso_date(cell.attrib[f"{_OFFICE}date-value"]), None
    if kind == "time":
        stored = cell.attrib[f"{_OFFICE}time-value"]
        per_day = {"D": 1, "H": 24, "M": 1_440, "S": 86_400}
        days = sum(float(n) / per_day[unit] for n, unit in re.findall("([0-9.]+)([DHMS])", stored))
        return repr(-days if stored.startswith("-") else days), DURATION
    if kind == "boolean":
        return cell.attrib[f"{_OFFICE}boolean-value"].lower(), None
    return cell.get(f"{_OFFICE}string-value") or _shown(cell), None


def _shown(cell: Element) -> str:
    """The text that a cell shows, without its comment, whose paragraphs are nested deeper."""
    return "\n".join(map(_text, cell.findall(f"{_TEXT}p")))


def _text(element: Element) -> str:
    if element.tag in _SPACING:
        return _SPACING[element.tag] * min(int(element.get(f"{_TEXT}c", 1)), _MOST_SPACES)
    return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)


def _is_error(text: str) -> bool:
    return bool(re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|Err:\d+", text))


def _in_a1(formula: str) -> str:
    """`of:=SUM([.B2:.B4];[$Rates.A1])` as Excel spells it: `SUM(B2:B4,Rates!A1)`."""

    def respelled(found: re.Match[str]) -> str:
        if found[1] is None:
            return "," if found[0] == ";" else found[0]
        corners = re.findall(r"\$?('(?:[^']|'')*'|[^.:]*)\.([^:]*)", found[1])
        cells = ":".join(cell for _, cell in corners) or found[1]
        return f"{corners[0][0]}!{cells}" if corners and corners[0][0] else cells

    return re.sub(r'"[^"]*"|\[([^\]]*)\]|;', respelled, formula.partition("=")[2])

"""Bytes to grids of cells. LibreOffice saved the .ods and .xls files from synthetic books."""

import datetime
import io
import re
import struct
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import ifsclust as ic
from ifsclust.reading.formats import frame_book, ods, open_book, xls, xlsx, xlsx_bulk
from ifsclust.reading.formats.calamine import Calamine

CASES = Path(__file__).parents[2] / "cases"


def grid_of(source):
    book = open_book(io.BytesIO(source) if isinstance(source, bytes) else CASES / source)
    return book.grid(book.titles[0])


def written(fill, **options):
    raw = io.BytesIO()
    with xlsxwriter.Workbook(raw, options) as book:
        fill(book, book.add_worksheet())
    return raw.getvalue()


def rewritten(raw, edit, members="xl/(worksheets/sheet|sharedStrings)"):
    made, copy = zipfile.ZipFile(io.BytesIO(raw)), io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for name in made.namelist():
            content = made.read(name)
            archive.writestr(name, edit(content.decode()) if re.match(members, name) else content)
    return copy.getvalue()


def with_rows(rows):
    """A workbook whose one sheet has this XML for its rows."""
    empty = written(lambda book, sheet: None)
    return rewritten(empty, lambda x: x.replace("<sheetData/>", f"<sheetData>{rows}</sheetData>"))


def opendocument(rows):
    spaces = " ".join(
        f'xmlns:{name[:2]}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f'<ta:table {spaces} ta:name="S">{rows}</ta:table>')
    return raw.getvalue()


def repeated(rows, columns):
    cell = f'ta:number-columns-repeated="{columns}" of:value-type="float" of:value="7"'
    row = f'<ta:table-row ta:number-rows-repeated="{rows}"><ta:table-cell {cell}/></ta:table-row>'
    return opendocument(row)


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_every_workbook_format_gives_the_same_sheet(suffix):
    book = open_book(CASES / f"formats/features.{suffix}")
    assert (book.titles, book.shown) == (["Bids", "Old rates", "Empty"], ["Bids", "Empty"])
    grid = book.grid("Bids")
    assert grid.cells.select("B", "D", "E", "F").rows() == [
        ("name", "share", "day", "took"),
        ("Gerät  A", "40%", "2024-05-01", "30:00:00"),
        ("B & Co", "0.07", "2024-05-01 13:30:00", "7:30:00"),
        ("007", None, None, None),
    ]
    crowns = "9000 kr" if suffix == "ods" else "9000 SEK"
    assert grid.cells["C"].to_list() == ["price", "€1200", crowns, "0.25"]
    assert (grid.rows.tolist(), grid.columns.tolist()) == ([2, 3, 4, 5], [2, 3, 4, 5, 6, 7, 8])
    assert (grid.merges, grid.hidden_rows, grid.hidden_columns) == (((5, 6, 6, 7),), (4,), (4,))
    assert "sheet 'Bids' has 1 formula error" in grid.notes[0]
    if suffix != "xls":
        formulas = {(3, 8): "C3*$D$3", (4, 8): "SUM(C3:D4,'Old rates'!A1)", (5, 4): "1/0"}
        assert formulas.items() <= grid.formulas.items()
    assert book.grid("Empty").cells.shape == (0, 0)
    assert book.grid("Bids") is grid


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_dollars_and_kronor_are_not_one_currency(suffix):
    with pytest.raises(ic.InputError, match=r"9000 (SEK|kr)"):
        ic.read_table(CASES / f"formats/dollars_kronor.{suffix}")


@pytest.mark.parametrize(
    ("codes", "shown"),
    [
        (["0 [$kr-41D]", "[$kr-414] 0", "[$kr.-406] 0"], ["5 SEK", "5 NOK", "5 DKK"]),
        (['0 "kr"', "0\\ \\z\\ł", '"$"0', "0%"], ["5 kr", "5 zł", "$5", "500%"]),
        (["$0", "[$$-409]0.00", "[Red]0", '0 "days"', "0.0E+00"], ["5"] * 5),
    ],
)
def test_a_currency_is_shown_where_a_workbook_has_several(codes, shown):
    def fill(book, sheet):
        for row, code in enumerate(codes):
            sheet.write(row, 0, 5, book.add_format({"num_format": code}))

    assert grid_of(written(fill)).cells["A"].to_list() == shown


def test_dates_may_count_from_1904():
    def fill(book, sheet):
        sheet.write(0, 0, datetime.date(2024, 5, 1), book.add_format({"num_format": 14}))
        sheet.write(1, 0, 1e15, book.add_format({"num_format": 14}))

    cells = grid_of(written(fill, date_1904=True)).cells["A"]
    assert (cells[0], float(cells[1])) == ("2024-05-01", 1e15)


def test_a_shared_formula_moves_with_its_cell():
    formula = "LOG10(A1)*$A1+A$1+SUM(A:A,1:1)&amp;\"A1\"&amp;'Q1 A1'!B2+Q1!$B$2"
    first = f'<c r="B1"><f t="shared" ref="B1:C2" si="0">{formula}</f><v>1</v></c>'
    copy = '<c r="C2"><f t="shared" si="0"/></c>'
    grid = grid_of(with_rows(f'<row r="1">{first}</row><row r="2">{copy}</row>'))
    assert grid.formulas[2, 3] == "LOG10(B2)*$A2+B$1+SUM(B:B,2:2)&\"A1\"&'Q1 A1'!C3+Q1!$B$2"
    assert "1 formula with no stored value" in grid.notes[0]


def prefixed(xml):
    return re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")


CELL = '<c r="A1"><v>1</v></c>'
SPELLINGS = {
    "as written": lambda xml: xml,
    "with a prefix": prefixed,
    "on several lines": lambda xml: xml.replace("</c>", "</c>\n"),
    "in single quotes": lambda xml: re.sub(r' r="(\w+7)"', r" r='\1'", xml),
    "with some addresses left out": lambda xml: re.sub(r'<c r="[AB]\d*3"', "<c", xml),
    "with a comment": lambda xml: xml.replace('<row r="30"', f'<!--{CELL * 300}--><row r="30"'),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(("inline", "large"), [(False, False), (True, True)])
def test_a_long_sheet_reads_as_openpyxl_reads_it(spelling, inline, large, monkeypatch):
    monkeypatch.setattr(xlsx_bulk, "_LEAST_BYTES", 0)
    monkeypatch.setattr(xlsx_bulk, "_BLOCK_BYTES", 3_000)
    monkeypatch.setattr(xlsx, "_MOST_BYTES_WITH_FORMULAS", 0 if large else 10**9)
    day = datetime.datetime(2024, 5, 1, 8)
    values = ["Gerät", "R&D <1>", ' t="s"', "a > b", " x ", 3, -0.07, 1e-12, True, False, day]
    picks = np.random.default_rng(0).integers(len(values), size=(40, 3))

    def fill(book, sheet):
        for row, picked in enumerate(picks):
            sheet.set_row(row, options={"hidden": row % 9 == 8})
            sheet.write_row(row, 0, [values[at] for at in picked])
            sheet.write(row, 3, " ")
            sheet.write_formula(row, 702, "=A1", None, [row + 1, "text"][row % 2])

    def shown(value):
        return str(value).lower() if isinstance(value, bool) else str(value)

    raw = written(fill, constant_memory=inline, default_date_format="yyyy-mm-dd")
    rows = openpyxl.load_workbook(io.BytesIO(raw), data_only=True).active.values
    grid = grid_of(rewritten(raw, SPELLINGS[spelling]))
    assert grid.cells.rows() == [tuple(map(shown, (*row[:3], row[-1]))) for row in rows]
    assert (grid.columns.tolist(), grid.hidden_rows) == ([1, 2, 3, 703], (9, 18, 27, 36))
    assert len(grid.formulas) == (0 if large else 40)


def test_merged_cells_are_found_under_a_namespace_prefix():
    raw = written(lambda book, sheet: sheet.merge_range("B2:C4", "a"))
    grid = grid_of(rewritten(raw, prefixed))
    assert (grid.merges, grid.cells.rows()) == (((2, 2, 4, 3),), [("a",)])
    assert grid_of("formats/merged_prefixed.xlsx").merges


@pytest.mark.parametrize(
    ("name", "shape"), [("formats/stray_cell.ods", (6, 4)), ("tables/stray_far_cell.xlsx", (10, 3))]
)
def test_a_far_cell_costs_one_row_and_one_column(name, shape):
    assert grid_of(name).cells.shape == shape


def test_a_long_diagonal_of_cells_is_refused():
    def diagonal(length):
        return written(lambda book, sheet: [sheet.write(9 * k, k, k) for k in range(length)])

    assert grid_of(diagonal(100)).cells.shape == (100, 100)
    with pytest.raises(ic.InputError, match="3,000 values over 3,000 rows and 3,000 columns"):
        grid_of(diagonal(3_000))


def test_repeated_cells_are_counted_before_they_are_made():
    assert grid_of(repeated(2, 3)).cells.rows() == [("7",) * 3] * 2
    with pytest.raises(ic.InputError, match="over 1,000,000,000 cells"):
        grid_of(repeated(1_000_000, 1_000))


def usual_opendocument(*rows):
    """A file with the namespace prefixes that calamine knows."""
    body = "".join(f"<ta:table-row>{row}</ta:table-row>" for row in rows)
    names = {"ta": "table", "of": "office", "te": "text"}

    def renamed(xml):
        return re.sub(r"(?<=[<\s/:])(ta|of|te)(?=[:=])", lambda found: names[found[1]], xml)

    made = rewritten(opendocument(body), renamed, "content")
    with zipfile.ZipFile(raw := io.BytesIO(made), "a") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
    return raw.getvalue()


SEVEN = '<ta:table-cell of:value-type="float" of:value="7"/>'
WORD = '<ta:table-cell of:value-type="string"><te:p>a<te:s te:c="2"/>b</te:p></ta:table-cell>'


@pytest.mark.parametrize(
    ("cell", "shown", "plain"),
    [
        (WORD, "a  b", True),
        ('<ta:table-cell of:value-type="date" of:date-value="2024-05-01"/>', "2024-05-01", True),
        ('<ta:table-cell of:value-type="boolean" of:boolean-value="true"/>', "true", True),
        (
            '<ta:table-cell of:value-type="float" of:value="0.1234567890123"/>',
            "0.1234567890123",
            True,
        ),
        ('<ta:table-cell of:value-type="percentage" of:value="0.4"/>', "40%", False),
        ('<ta:table-cell of:value-type="time" of:time-value="PT30H00M00S"/>', "30:00:00", False),
        (SEVEN.replace("of:value=", 'ta:formula="of:=3+4" of:value='), "7", False),
        (SEVEN.replace("of:value=", 'ta:number-rows-spanned="2" of:value='), "7", False),
        (f'<ta:table-cell ta:number-columns-repeated="9000"/>{SEVEN}', "7", False),
    ],
)
def test_only_an_opendocument_file_of_plain_values_goes_to_calamine(cell, shown, plain):
    raw = usual_opendocument(SEVEN + cell + '<ta:table-cell ta:number-columns-repeated="999"/>')
    assert ods.is_plain(zipfile.ZipFile(io.BytesIO(raw))) == plain
    assert grid_of(raw).cells.rows() == [("7", shown)]


@pytest.mark.parametrize("size", range(400, 560, 20))
def test_a_far_cell_in_opendocument_is_noticed_wherever_a_block_ends(size, monkeypatch):
    monkeypatch.setattr(ods, "_BLOCK_BYTES", size)
    far = f'<ta:table-cell ta:number-columns-repeated="9000"/>{WORD}'
    for last, plain in (WORD, True), (far, False):
        raw = usual_opendocument(*[WORD] * 9, last, WORD)
        assert ods.is_plain(zipfile.ZipFile(io.BytesIO(raw))) == plain


@pytest.mark.parametrize("name", ["stray_cell", "dollars_kronor", "formula_error", "features"])
def test_opendocument_files_with_more_than_values_are_kept_from_calamine(name):
    assert not ods.is_plain(zipfile.ZipFile(CASES / f"formats/{name}.ods"))


def test_a_large_xls_file_goes_to_calamine_unless_its_formats_matter(monkeypatch):
    monkeypatch.setattr(xls, "_LARGE_BYTES", 0)
    assert xls.is_large_and_plain((CASES / "formats/plain.xls").read_bytes())
    assert grid_of("formats/plain.xls").cells.rows() == [("name", "x"), ("007", "1.5"), ("b", "2")]
    for name in "features", "dollars_kronor":
        assert not xls.is_large_and_plain((CASES / f"formats/{name}.xls").read_bytes())


def test_calamine_gives_dates_durations_errors_and_merges():
    book = Calamine((CASES / "formats/features.xls").read_bytes(), with_merges=True)
    grid = book.sheet("Bids").grid("it", "Bids")
    assert book.shown == {"Bids": True, "Old rates": False, "Empty": True}
    assert grid.cells.select("E", "F", "G").rows()[1:3] == [
        ("2024-05-01", "30:00:00", "true"),
        ("2024-05-01 13:30:00", "7:30:00", "false"),
    ]
    assert (grid.merges, grid.rows.tolist()) == (((5, 6, 6, 7),), [2, 3, 4, 5])
    assert "1 formula error" in grid.notes[0]


def binary_workbook(rows, last_row):
    """An .xlsb file with one sheet, from the fewest records of [MS-XLSB] that make one."""

    def record(kind, data=b""):
        head = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*head, len(data)]) + data

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def cell(column, value):
        kind, data = (6, text(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
        return record(kind, struct.pack("<II", column, 0) + data)

    cells = b"".join(
        record(0, struct.pack("<I21x", at)) + b"".join(map(cell, range(9), row))
        for at, row in enumerate(rows)
    )
    used = record(148, struct.pack("<4I", 0, last_row, 0, last_row % 16_384))
    listed = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Bids"))
    members = {
        "[Content_Types].xml": "<Types/>",
        "xl/workbook.bin": record(131) + record(143) + listed + record(144) + record(132),
        "xl/_rels/workbook.bin.rels": (
            '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/>'
            "</Relationships>"
        ),
        "xl/worksheets/sheet1.bin": (
            record(129) + used + record(145) + cells + record(146) + record(130)
        ),
    }
    with zipfile.ZipFile(raw := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return io.BytesIO(raw.getvalue())


def test_a_binary_workbook_is_read_unless_its_range_is_too_large_for_memory():
    rows = [["name", "x"], ["a", 1.5], ["b", 4]]
    table = ic.read_table(binary_workbook(rows, 2))
    assert (table.items, table.columns[0].tolist()) == (("a", "b"), [1.5, 4])
    with pytest.raises(ic.InputError, match="memory"):
        ic.read_table(binary_workbook(rows, 2**20 - 1))


def test_a_failed_formula_in_opendocument_is_a_blank():
    grid = grid_of("formats/formula_error.ods")
    assert "1 formula error" in grid.notes[0]
    assert sum(grid.cells.null_count().row(0)) == 1


@pytest.mark.parametrize("copies", [1, 9_000])
def test_text_loses_its_empty_rows_and_columns_but_keeps_their_numbers(copies):
    grid = grid_of(('a,,b\n ,"",\xa0\n1, , 2\n' * copies).encode())
    assert grid.cells.rows()[:2] == [("a", "b"), ("1", " 2")]
    assert (grid.rows[:2].tolist(), grid.columns.tolist(), grid.widths) == ([1, 3], [1, 3], None)
    assert grid.cells.height == len(grid.rows) == 2 * copies


def test_ragged_text_keeps_its_widths():
    assert grid_of(b"a,,b\n\n1,,2,3\n4,,5\n").widths.tolist() == [3, 4, 3]
    assert grid_of(b",,\n,,\n").cells.shape == (0, 0)


@pytest.mark.parametrize("mark", [",", " , ", "\t", ",\t"])
def test_arff_values_are_separated_by_commas_or_tabs(mark):
    head = "@relation r\n@attribute 'the name' string\n@attribute x real\n@attribute k {1,2}\n@data"
    rows = [["'a, \\'b\\''", "1.5", "1"], ['"c\td"', "?", "2"]]
    grid = grid_of("\n".join([head, *map(mark.join, rows)]).encode())
    assert grid.cells.rows() == [("a, 'b'", "1.5", "1"), ("c\td", "?", "2")]
    assert (grid.headers, grid.nominal, grid.rows.tolist()) == (("the name", "x", "k"), {2}, [6, 7])


def test_a_frame_keeps_its_types_and_its_index():
    book = frame_book(pd.DataFrame({"x": [1.5, None]}, index=["a", "b"]))
    grid = book.grid("")
    assert (book.titles, book.fingerprint, grid.headers, grid.index) == ([""], None, ("", "x"), {0})
    assert grid.cells.rows() == [("a", 1.5), ("b", None)]

import datetime
import io
import zipfile

import openpyxl
import polars as pl
import pytest
import xlsxwriter

import ifsclust as ic
from tests.tables import answered, cells, read, workbook

TABLE = [["name", "x", "y"], ["a", 1, 2], ["b", 3, 4]]


def rated(first, second, header="quality"):
    return [["name", header, "size"], ["a", first, 1], ["b", second, 2]]


def test_stored_values_keep_their_meaning():
    day = datetime.date(2024, 5, 1)
    rows = [["007", 1.234, 1.5e-12, True, day], ["008", 2.345, 0.1234567890123, False, day]]
    table = read(workbook({"S": [["id", "x", "tiny", "ok", "when"], *rows]}))
    assert table.items == ("007", "008")
    assert [column.tolist() for column in table.columns] == [
        [1.234, 2.345],
        [1.5e-12, 0.1234567890123],
        [1, 0],
    ]
    assert table.ignored[0].reason == "it holds dates"


def test_an_error_gives_the_row_that_the_spreadsheet_shows():
    rows = [[], [], *([None, *row] for row in [*TABLE, ["c", "oops", 5]])]
    with pytest.raises(ic.InputError, match="row 6 has 'oops'"):
        read(workbook({"S": rows}))


def test_a_failed_formula_is_a_blank_with_a_note():
    raw = io.BytesIO()
    with xlsxwriter.Workbook(raw) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate(TABLE):
            sheet.write_row(index, 0, row)
        sheet.write_formula("B2", "=1/0", None, "#DIV/0!")
    table = read(raw.getvalue())
    assert cells(table)["x"] == [None, 3]
    assert "1 formula error" in table.notes[0]


def test_the_first_visible_table_is_read_and_named():
    other = [["name", "z"], ["c", 5], ["d", 6]]
    raw = workbook({"About": [["Read me"], ["first"]], "Old": other, "Data": TABLE}, hidden=["Old"])
    table = read(raw)
    assert table.items == ("a", "b")
    assert "Read Data!A1:C3" in table.notes[0]
    assert read(raw, sheet="old").items == read(raw, sheet=2).items == ("c", "d")


def test_like_sheets_of_ratings_are_experts_but_for_a_template_and_a_summary():
    sheets = {
        "Template": rated(None, None),
        "Sales": rated("good", "bad"),
        "Tech": rated("fair", None),
    }
    table = read(workbook(sheets | {"Summary": rated("good", "bad")}))
    assert table.panel.experts == ("Sales", "Tech")
    assert cells(table) == {"quality": [(0.6, 0.3), (0.25, 0.6)], "size": [1, 2]}


def test_sheets_of_years_or_of_numbers_are_experts_only_on_request():
    for sheets in (
        {"2023": rated("good", "bad"), "2024": rated("bad", "bad")},
        {"Sales": TABLE, "Tech": TABLE},
    ):
        assert answered(workbook(sheets), "with 2 items").panel is None
        assert read(workbook(sheets), expert="sheets").panel.experts == tuple(sheets)


def test_sheets_whose_headers_differ_are_asked_about():
    sheets = {"Sales": rated("good", "bad"), "Tech": rated("fair", "bad", "qualty")}
    assert list(cells(answered(workbook(sheets), "'qualty'"))) == ["qualty", "size"]


def test_an_error_names_the_expert_s_sheet():
    with pytest.raises(ic.InputError, match="row 3 in column B of sheet 'Tech' has 'god'"):
        read(
            workbook({"Sales": rated("good", "bad"), "Tech": rated("fair", "god")}), expert="sheets"
        )


def test_versions_of_a_table_are_not_experts():
    book = workbook({"Draft": rated("good", "bad"), "Final": rated("fair", "bad")})
    table = answered(book, "Final!A1:C3, with")
    assert (table.panel, cells(table)["quality"][0]) == (None, (0.5, 0.4))


@pytest.mark.parametrize(("value", "told"), [("", True), (7, False)])
def test_a_formula_with_no_stored_value_is_told_of(value, told):
    raw = io.BytesIO()
    with xlsxwriter.Workbook(raw, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([["name", "x"], ["a", 1], ["b", 2], ["c"]]):
            sheet.write_row(index, 0, row)
        sheet.write_formula(3, 1, "=B2+6", None, value)
    assert ("1 formula with no stored value" in " ".join(read(raw.getvalue()).notes)) == told


def test_sheets_of_workings_are_not_experts():
    titles = "DM1", "DM2", "Aggregated", "Normalized matrix"
    table = read(workbook({title: rated("good", "bad") for title in titles}))
    assert table.panel.experts == ("DM1", "DM2")


def edited(rows, edit):
    raw = io.BytesIO()
    with xlsxwriter.Workbook(raw, {"in_memory": True}) as book:
        book.add_worksheet("Empty").hide()
        sheet = book.add_worksheet("R&D")
        sheet.activate()
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
        edit(sheet)
    return raw.getvalue()


def test_a_formula_that_nothing_has_calculated_is_not_zero():
    table = read(edited([*TABLE, ["c", "=B2+6", 0]], lambda sheet: None))
    assert cells(table) == {"x": [1, 3, None], "y": [2, 4, 0]}
    assert "1 formula with no stored value" in " ".join(table.notes)


def test_a_formula_stored_with_its_value_may_be_zero():
    def solve(sheet):
        sheet.write_formula("B2", "=2-2", None, 0)
        sheet.write_formula("B3", "=4-2", None, 2)

    assert cells(read(edited(TABLE, solve)))["x"] == [0, 2]


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!"])
def test_a_newer_formula_error_is_a_blank(error):
    book = openpyxl.load_workbook(io.BytesIO(workbook({"S": TABLE})))
    book.active["B2"] = error
    book.active["B2"].data_type = "e"
    book.save(raw := io.BytesIO())
    table = read(raw.getvalue())
    assert cells(table)["x"] == [None, 3]
    assert "1 formula error" in table.notes[0]


def test_a_cell_merged_down_counts_in_each_row_but_a_header_once():
    def merge(sheet):
        sheet.merge_range("B1:B2", "name")
        sheet.merge_range("C1:C2", "size")
        sheet.merge_range("D1:E1", "look")
        sheet.merge_range("C3:C5", 7)
        sheet.merge_range("B6:B7", "d")

    items = [[None, name, None, 0.5, 0.25] for name in "abc"]
    rows = [[], [None, None, None, "mu", "nu"], *items, [None, None, 2, 0.1, 0.2]]
    table = read(edited(rows, merge))
    assert (table.items, list(cells(table))) == (tuple("abcd"), ["size", "look"])
    assert cells(table)["size"] == [7, 7, 7, 2]


def test_hidden_rows_and_columns_are_told_of():
    def hide(sheet):
        sheet.set_row(2, options={"hidden": True})
        sheet.set_row(8, options={"hidden": True})
        sheet.set_column("D:F", options={"hidden": True})

    notes = " ".join(read(edited([[None, *row] for row in TABLE], hide)).notes)
    assert "hidden or filtered row 3 too" in notes
    assert "hidden column 'y' too" in notes


def test_dates_and_durations_come_back_as_such(tmp_path):
    day, hour = datetime.datetime(2024, 5, 1), datetime.timedelta(hours=1)
    rows = [("a", 1, day, day, 30 * hour), ("b", 9, None, day + hour, hour / 8)]
    book = openpyxl.Workbook()
    for row in [("name", "x", "day", "moment", "took"), *rows]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    table = ic.read_table(tmp_path / "in.xlsx")
    assert list(cells(table)) == ["x"]
    for suffix in ("xlsx", "parquet", "csv"):
        ic.write_table(ic.cluster(table, 2), tmp_path / f"out.{suffix}")
    back = openpyxl.load_workbook(tmp_path / "out.xlsx")["items"]
    assert list(back.iter_rows(min_row=2, max_col=5, values_only=True)) == rows
    assert pl.read_parquet(tmp_path / "out.parquet").row(0)[2:5] == (day.date(), day, 30 * hour)
    assert "a,1,2024-05-01,2024-05-01,30:00:00," in (tmp_path / "out.csv").read_text()


def test_sheets_of_one_shape_are_each_read_for_what_they_hold():
    def sheet(*rows):
        return [["item", "x", "y"], *([name, *row] for name, row in zip("abc", rows, strict=True))]

    sheets = {
        "E1": sheet((1, 2), (3, 4), (5, 6)),
        "E2": sheet((3, 4), (5, 6), (7, 8)),
        "E3": sheet(*[("Too slow", "Ask again")] * 3),
        "E4": sheet((2, None), (4, 5), (9, 7)),
    }
    table = read(workbook(sheets))
    assert table.panel.experts == ("E1", "E2", "E4")
    assert cells(table) == {"x": [2, 4, 7], "y": [3, 5, 7]}


@pytest.mark.parametrize("far", ["B999001", "XFD9000"])
def test_a_far_cell_is_found_whatever_size_the_sheet_declares(far):
    made, raw = zipfile.ZipFile(io.BytesIO(workbook({"S": [["x"], [1], [2], [3]]}))), io.BytesIO()
    row = f'<row r="{far.lstrip("BDFX")}"><c r="{far}"><v>9</v></c></row></sheetData>'
    with zipfile.ZipFile(raw, "w") as copy:
        for name in made.namelist():
            copy.writestr(name, made.read(name).replace(b"</sheetData>", row.encode()))
    table = read(raw.getvalue())
    assert cells(table) == {"x": [1, 2, 3]}
    assert far in table.notes[0]


@pytest.mark.parametrize("value", [1e-12, 1 / 3, 0.07, 123456.0000000001, 1e22])
def test_a_number_keeps_every_digit(value):
    stored = float(f"{value:.16G}")
    assert read(workbook({"S": [["x"], [value], [2]]})).columns[0].tolist() == [stored, 2]


def test_experts_sheets_with_the_items_in_another_order_or_place_are_read_by_their_own_labels():
    sheets = {
        "E1": [["item", "x", "y"], ["a", 1, 2], ["b", 3, 4]],
        "E2": [["item", "x", "y"], ["a", 3, 4], ["b", 5, 6]],
        "E3": [["item", "x", "y"], ["b", 7, 8], ["a", 5, 6]],
        "E4": [["item", "y", "x"], ["b", 10, 9], ["a", 8, 7]],
    }
    assert cells(read(workbook(sheets), expert="sheets")) == {"x": [4, 6], "y": [5, 7]}


def test_a_numbered_heading_names_its_category_by_its_words():
    raw = b"Ref,Criterion,Weight,A,B\n"
    raw += b"1,Technical,60%,,\n1.1,Features,50%,5,4\n1.2,Security,50%,3,4\n"
    raw += b"2,Commercial,40%,,\n2.1,Value,75%,2,4\n2.2,Terms,25%,4,2\n"
    categories = [criterion.category for criterion in read(raw).criteria]
    assert categories == ["Technical", "Technical", "Commercial", "Commercial"]

import datetime
import io

import pytest
import xlsxwriter

import ifsclust as ic
from tests.io.typed import cells, read, workbook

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
    assert "Read the sheet 'Data'" in table.notes[0]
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
        assert read(workbook(sheets)).panel is None
        assert read(workbook(sheets), expert="sheets").panel.experts == tuple(sheets)


def test_a_header_that_only_some_experts_have_is_named():
    table = read(workbook({"Sales": rated("good", "bad"), "Tech": rated("fair", "bad", "qualty")}))
    assert "Only some sheets have 'quality', 'qualty'" in " ".join(table.notes)


def test_an_error_names_the_expert_s_sheet():
    with pytest.raises(ic.InputError, match="row 3 of sheet 'Tech' has 'god'"):
        read(
            workbook({"Sales": rated("good", "bad"), "Tech": rated("fair", "god")}), expert="sheets"
        )


def test_versions_of_a_table_are_not_experts():
    table = read(workbook({"Draft": rated("good", "bad"), "Final": rated("fair", "bad")}))
    assert table.panel is None
    assert "--sheet" in table.notes[0]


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

"""The sheets for people, read by openpyxl and recalculated and printed by LibreOffice."""

import subprocess

import numpy as np
import openpyxl
import polars as pl
import pytest

import ifsclust as ic


@pytest.fixture
def book(tmp_path):
    def write(result, formulas=False, title=None):
        ic.write_table(result, tmp_path / "book.xlsx", title)
        return openpyxl.load_workbook(tmp_path / "book.xlsx", data_only=not formulas)

    return write


@pytest.fixture(scope="module")
def convert(program, tmp_path_factory):
    """Have LibreOffice open workbooks, and save each in another form."""
    folder = tmp_path_factory.mktemp("office")
    office = [program("localc", "soffice"), f"-env:UserInstallation={folder.as_uri()}/profile"]

    def run(form, *paths):
        command = [*office, "--headless", "--convert-to", form, "--outdir", folder, *paths]
        subprocess.run(command, check=True, capture_output=True, timeout=120)
        return [folder / f"{path.stem}.{form}" for path in paths]

    return run


def columns(sheet):
    """The filtered table, by heading."""
    cells = zip(*sheet[sheet.auto_filter.ref], strict=True)
    return {head.value: [cell.value for cell in rest] for head, *rest in cells}


def text(sheet):
    return " ".join(str(cell) for row in sheet.values for cell in row if cell is not None)


def test_the_first_sheet_is_the_answer_by_group_and_rank(book, suppliers):
    sheet = book(suppliers, title="Award").worksheets[0]
    table = columns(sheet)
    assert sheet["A1"].value == "Award: Cedar ranks first"
    assert list(table)[:4] == ["Group", "Rank", "Item", "Score"]
    places = list(zip(table["Group"], table["Rank"], strict=True))
    assert places == sorted(places, key=lambda at: (["G3", "G1", "G2"].index(at[0]), at[1]))
    assert len(places) == 18
    assert set(table["Group label"]) == {group.label for group in suppliers.groups}
    birch = table["Item"].index("Birch")
    assert (table["quality"][birch], table["price"][birch]) == ("fair", 63)
    assert sheet.freeze_panes == f"D{sheet[sheet.auto_filter.ref][1][0].row}"


def test_the_scorecard_stores_its_results_and_adds_up_by_category(book, scorecard):
    sheet = book(scorecard)["scorecard"]
    table = columns(sheet)
    assert sheet["A1"].value == "First under these weights: a"
    assert (table["Item"], table["Rank"]) == (["a", "b", "c"], [1, 2, 3])
    # Each cell is worth a fifth of itself, and x, y and z weigh 0.5, 0.2 and 0.3.
    assert table["Score"] == pytest.approx([76, 64, 52])
    assert table["Fit points"] == pytest.approx([68, 44, 36])
    assert table["Terms points"] == pytest.approx([8, 20, 16])


def test_libreoffice_finds_our_scores_under_other_weights(
    book, convert, tmp_path, suppliers, scorecard
):
    cells = {"x": [11, 25, 25, None, 31], "y": [40, None, 18, None, 22], "z": [None, 33, 12, 50, 9]}
    gappy = ic.DecisionTable.from_frame(
        pl.DataFrame({"name": [*"abcde"], **cells}), cost="y", blanks="estimate"
    )
    trials = [
        (suppliers.ranking, {"service": 60}),
        (scorecard, {"y": 200}),
        (ic.rank(gappy), {"y": 0, "z": 0}),
        (ic.rank(gappy, weights="z=0"), {"z": 70}),
    ]
    expected, paths = [], [tmp_path / f"{at}.xlsx" for at in range(len(trials))]
    for (ranking, edits), path in zip(trials, paths, strict=True):
        workbook = book(ranking, formulas=True)
        sheet = workbook["scorecard"]
        weights = {h.value: w for h, w in zip(sheet[6], sheet[4], strict=True) if w.column > 1}
        for name, weight in edits.items():
            weights[name].value = weight
        workbook.save(path)
        typed = {each.name: weights[each.name].value for each in ranking.table.criteria}
        expected.append(ic.rank(ranking.table, weights=typed))
    for ranking, path in zip(expected, convert("xlsx", *paths), strict=True):
        sheet = openpyxl.load_workbook(path, data_only=True)["scorecard"]
        table = columns(sheet)
        rows = list(map(ranking.table.find_item, table["Item"]))
        assert [rank or 0 for rank in table["Rank"]] == ranking.ranks[rows].tolist()
        np.testing.assert_allclose(
            [s or np.nan for s in table["Score"]], 100 * ranking.scores[rows]
        )
        for category, points in ranking.points_by_category.items():
            np.testing.assert_allclose(table[f"{category} points"], 100 * points[rows])
        assert sheet["A1"].value.endswith(f": {ranking.table.names[int(ranking.order[0])]}")


def test_the_suppliers_print_on_few_pages(convert, program, suppliers, tmp_path):
    ic.write_table(suppliers, tmp_path / "book.xlsx")
    command = [program("pdftotext"), *convert("pdf", tmp_path / "book.xlsx"), "-"]
    pages = subprocess.check_output(command, text=True).split("\f")
    answer, scorecard, marks, *rest = pages
    assert len(rest) <= 10
    for page in (answer, scorecard):
        assert all(word in page for word in (*suppliers.table.items, "price"))
        assert "###" not in page
    assert marks.startswith("Each evaluator's marks")
    assert any(page.startswith("Notes") for page in rest)
    assert any("buyer | engineer" in page for page in rest)


def test_users_text_is_in_no_formula(book, odd, odd_names):
    workbook = book(odd, formulas=True, title="=2+2")
    cells = [cell for sheet in workbook for row in sheet.rows for cell in row]
    formulas = [cell for cell in cells if cell.data_type == "f"]
    assert {cell.parent.title for cell in formulas} == {"scorecard"}
    assert not any(word in cell.value for cell in formulas for word in ("1+1", "cmd"))
    for sheet in ("answer", "scorecard"):
        assert sorted(columns(workbook[sheet])["Item"]) == sorted(odd_names)


def test_only_points_get_a_scorecard(book, cars, planted):
    by_topsis, unranked = book(ic.rank(cars.table, "topsis")), book(ic.cluster(planted(6, 2), 2))
    assert by_topsis.sheetnames == ["answer", "notes", "items", "weights", "settings"]
    assert "Scores by topsis are no sum of points" in text(by_topsis["answer"])
    assert "scorecard" not in unranked
    assert columns(unranked["answer"])["Group"] == ["G1"] * 3 + ["G2"] * 3
    assert "Needs directions" in text(unranked["notes"])


def test_the_excluded_and_the_changed_are_told(book, examples, suppliers):
    table = ic.read_table(examples / "suppliers_next.csv", require="price<=130")
    workbook = book(ic.cluster(table, 3, since=suppliers.to_dict()))
    assert "Dogwood: price is" in text(workbook["answer"])
    assert "Dogwood moved from G1 to no group" in text(workbook["notes"])


def test_a_part_holds_the_item_that_other_weights_would_put_first(book):
    cells = np.random.default_rng(0).uniform(50, 60, (1600, 3))
    cells[7] = 100, 1, 1
    table = ic.DecisionTable.from_frame(pl.DataFrame(cells, [*"xyz"], orient="row"), cost="none")
    answer = columns(book(ic.rank(table))["answer"])
    assert (answer["Item"][-1], answer["Rank"][-1]) == ("Item 8", 1600)


def test_a_long_table_shows_a_stated_part_with_every_group(book, planted):
    workbook = book(ic.cluster(planted(1600, 4, criteria=2, cost="none"), 4))
    answer = columns(workbook["answer"])
    assert "Showing 200 of 1,600 items" in text(workbook["answer"])
    assert len(answer["Item"]) == 200
    assert set(answer["Group"]) == {"G1", "G2", "G3", "G4"}
    assert set(range(1, 101)) <= set(answer["Rank"])
    assert columns(workbook["scorecard"])["Rank"] == list(range(1, 201))
    assert "Only the best 200 of 1,600 items" in text(workbook["scorecard"])
    assert workbook["items"].max_row == 1601

import csv
import datetime
import zipfile

import fastexcel
import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from ifsclust.io.export import check_fits

SUFFIXES = pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
ODD = ["=1+1", "<b>x</b>", "[red]x", "$5 & $6", "a\x1b[31mb", "<r>x</r>", "@SUM(A1)", "华为"]


def grouped(folder, text, **reading):
    (folder / "in.csv").write_text(text, encoding="utf-8")
    return ic.cluster(ic.read_table(folder / "in.csv", **reading), 2)


def written(grouping, path):
    ic.write_table(grouping, path)
    if path.suffix == ".csv":
        return pl.read_csv(path, infer_schema=False)
    if path.suffix == ".xlsx":
        return fastexcel.read_excel(path).load_sheet("items").to_polars()
    return pl.read_parquet(path)


@pytest.fixture(scope="module")
def odd():
    frame = pl.DataFrame({"name": ODD, "=x": [-1, -2, -3, -4, 11, 12, 13, 14]})
    return ic.cluster(ic.DecisionTable.from_frame(frame), 2)


@SUFFIXES
def test_items_keep_their_order_and_their_columns(tmp_path, suffix):
    text = "id,note,x\n010,red,10\n007,,0\nNA,blue,11\n008,red,1\n009,blue,\n"
    frame = written(grouped(tmp_path, text), tmp_path / f"out{suffix}")
    assert frame.columns == ["id", "note", "x", "group", "G1", "G2", "group_label"]
    assert frame["id"].to_list()[:2] == ["010", "007"]
    assert frame["note"].fill_null("").to_list() == ["red", "", "blue", "red", "blue"]
    assert frame["x"].cast(pl.Float64).to_list() == [10, 0, 11, 1, None]
    assert frame["group"].to_list() == ["G1", "G2", "G1", "G2", None]
    grades = frame.select("G1", "G2").cast(pl.Float64).to_numpy()
    np.testing.assert_allclose(grades, [[1, 0], [0, 1], [1, 0], [0, 1], [np.nan] * 2], atol=0.01)


def test_a_column_of_the_table_gives_way_to_a_result_of_its_name(tmp_path):
    text = "name,group,group_input,G1\na,u,p,0\nb,u,q,1\nc,v,p,10\nd,v,q,11\n"
    frame = written(grouped(tmp_path, text), tmp_path / "out.csv")
    assert frame.columns[:5] == ["name", "group_input_input", "group_input", "G1_input", "group"]
    assert frame["group_input_input"].to_list() == ["u", "u", "v", "v"]


def test_numbers_become_numbers_only_where_nothing_is_lost(tmp_path):
    text = (
        "name;price;zip;version;serial;size\n"
        "a;1.234,5;01234;1.1;12345678901234.123456789;1.5\n"
        "b;?;99999;1.10;1.5;2.25\n"
        "c;9.000,5;12345;2.5;2.5;3\n"
    )
    grouping = grouped(tmp_path, text, use="price")
    assert written(grouping, tmp_path / "out.csv")["price"].to_list()[0] == "1.234,5"
    frame = written(grouping, tmp_path / "out.parquet")
    assert frame.row(0)[:6] == ("a", 1234.5, "01234", "1.1", "12345678901234.123456789", 1.5)
    assert frame["price"][1] is None


@SUFFIXES
def test_dates_times_and_long_integers_survive(tmp_path, suffix):
    day, time = datetime.date(2024, 2, 29), datetime.time(9, 30)
    frame = pl.DataFrame({"x": [0, 9], "day": [day] * 2, "at": [time] * 2, "code": [2**60 + 1, 1]})
    frame.write_parquet(tmp_path / "in.parquet")
    grouping = ic.cluster(ic.read_table(tmp_path / "in.parquet", use="x"), 2)
    row = written(grouping, tmp_path / f"out{suffix}").row(0, named=True)
    assert str(row["day"]).startswith("2024-02-29")
    assert str(row["code"]) == "1152921504606846977"
    assert str(row["at"]).startswith("09:30")


def test_a_workbook_describes_groups_weights_and_settings(tmp_path):
    grouping = grouped(tmp_path, "name,x,flat\na,0,5\nb,1,5\nc,10,5\nd,11,5\n", cost="x")
    items = written(grouping, tmp_path / "out.xlsx")
    book = fastexcel.read_excel(tmp_path / "out.xlsx")
    assert book.sheet_names == [
        "answer",
        "scorecard",
        "notes",
        "items",
        "groups",
        "weights",
        "settings",
    ]
    groups, weights, settings = (book.load_sheet(at).to_polars() for at in (4, 5, 6))
    assert items["rank"].to_list() == [1, 2, 3, 4]
    assert groups.select("group", "items", "best item").rows() == [("G1", 2, "a"), ("G2", 2, "c")]
    assert groups["center: x"].to_list() == pytest.approx([0.5, 10.5], abs=0.01)
    assert weights.select("criterion", "weight").rows() == [("x", 1), ("flat", 0)]
    assert {("input", "in.csv"), ("c", "2"), ("method", "ifs-fcm")} <= set(settings.rows())


def test_a_workbook_holds_odd_names_as_text(odd, tmp_path):
    names = written(odd, tmp_path / "out.xlsx")["name"].to_list()
    # The format's own spelling of a control character, which spreadsheets read back.
    assert [name.replace("_x001B_", "\x1b") for name in names] == ODD
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert not any(b"<f>" in book.read(part) for part in book.namelist())


def test_parquet_holds_odd_names_as_they_are(odd, tmp_path):
    assert written(odd, tmp_path / "out.parquet")["name"].to_list() == ODD


def test_csv_marks_formulas_as_text_and_leaves_the_rest(odd, tmp_path):
    ic.write_table(odd, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:2] == ["name", "'=x"]
    assert [row[0] for row in rows] == ["'=1+1", *ODD[1:6], "'@SUM(A1)", "华为"]
    assert rows[0][1] == "-1"


@pytest.mark.parametrize(("name", "start"), [("a", b"name"), ("é", b"\xef\xbb\xbfname")])
def test_csv_has_a_byte_order_mark_only_where_excel_needs_one(tmp_path, name, start):
    ic.write_table(grouped(tmp_path, f"name,x\n{name},0\nb,9\n"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(start)


@pytest.mark.parametrize("name", ["in.csv", "link.csv", "link.html", "link.png"])
def test_no_output_replaces_the_input(tmp_path, name):
    grouping = grouped(tmp_path, text := "name,x\na,0\nb,9\n")
    if name != "in.csv":
        (tmp_path / name).symlink_to(tmp_path / "in.csv")
    write = {"csv": ic.write_table, "html": ic.write_report, "png": ic.write_plot}
    with pytest.raises(ic.InputError, match="is an input"):
        write[name.partition(".")[2]](grouping, tmp_path / name)
    assert (tmp_path / "in.csv").read_text() == text


def test_nor_after_the_working_folder_has_changed(tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("name,x\na,0\nb,9\n")
    monkeypatch.chdir(tmp_path)
    grouping = ic.cluster(ic.read_table("in.csv"), 2)
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(ic.InputError, match="is an input"):
        ic.write_table(grouping, tmp_path / "in.csv")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_results_are_no_criteria_when_an_export_is_read_again(run, examples, tmp_path, suffix):
    source = examples / "cars10.csv"
    clean = ic.read_table(source)
    for step, command in enumerate(["cluster --c 3 --stability", "rank", "cluster --c 2"]):
        out = tmp_path / f"{step}{suffix}"
        assert run(*command.split(), source, "--out", out).exit_code == 0
        source = out
        assert ic.read_table(source) == clean


def test_a_rank_and_score_of_the_users_own_stay(tmp_path):
    table = grouped(tmp_path, "name,x,rank,score\na,0,20,70\nb,9,10,95\n").table
    assert [criterion.name for criterion in table.criteria] == ["x", "rank", "score"]


def test_nor_a_workbook_that_was_read_by_sheet(odd, tmp_path):
    ic.write_table(odd, tmp_path / "book.xlsx")
    again = ic.cluster(ic.read_table(tmp_path / "book.xlsx", sheet="items", use="=x"), 2)
    with pytest.raises(ic.InputError, match="is an input"):
        ic.write_table(again, tmp_path / "book.xlsx")


def test_a_write_that_fails_halfway_leaves_the_old_file(odd, tmp_path, monkeypatch):
    def fill_the_disk(frame, path):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(pl.DataFrame, "write_parquet", fill_the_disk)
    (tmp_path / "out.parquet").write_text("old")
    with pytest.raises(ic.InputError, match="No space left"):
        ic.write_table(odd, tmp_path / "out.parquet")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_what_a_sheet_cannot_hold_is_refused_and_never_cut(tmp_path):
    check_fits("out.xlsx", 2**20 - 1)
    with pytest.raises(ic.InputError, match=r"\.csv or \.parquet"):
        check_fits("out.xlsx", 2**20)
    grouping = grouped(tmp_path, f"name,x\na,0\n{'b' * 40_000},9\n")
    with pytest.raises(ic.InputError, match="Item 2 has more text"):
        ic.write_table(grouping, tmp_path / "out.xlsx")
    assert not (tmp_path / "out.xlsx").exists()


@pytest.mark.parametrize(
    ("option", "name"), [("--out", "a.csv"), ("--report", "a.html"), ("--plot", "a.png")]
)
def test_an_unwritable_path_fails_before_the_table_is_read(run, tmp_path, option, name):
    (tmp_path / "empty.csv").touch()
    result = run("cluster", tmp_path / "empty.csv", option, tmp_path / "nowhere" / name)
    assert result.exit_code == 1
    assert "there is no folder" in result.stderr


def test_a_criterion_of_long_integers_keeps_its_digits(tmp_path):
    long = ["1700000000123456789", "1800000000123456789"]
    ic.write_table(
        grouped(tmp_path, f"name,x\na,{long[0]}\nb,{long[1]}\n"), tmp_path / "out.parquet"
    )
    assert pl.read_parquet(tmp_path / "out.parquet")["x"].to_list() == long


def test_no_output_replaces_the_terms(examples, tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_bytes((examples / "terms.csv").read_bytes())
    with pytest.raises(ic.InputError, match="is an input"):
        ic.write_table(ic.cluster(ic.read_table(examples / "grades.csv", terms=terms), 2), terms)


def test_a_plot_that_does_not_suit_the_result_leaves_no_file(run, examples, tmp_path):
    files = "--plot", tmp_path / "a.png", "--plot-kind", "indices", "--out", tmp_path / "a.csv"
    assert run("cluster", examples / "cars.csv", "--init", "y1,y4", *files).exit_code == 1
    assert list(tmp_path.iterdir()) == []

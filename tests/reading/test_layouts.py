"""A table reads as its clean form does, whatever stands around it and however it is saved."""

import gzip
import io

import polars as pl
import pytest

import ifsclust as ic
from tests.tables import answered, cells, read

BODY = "a,1,2 / b,3,4 / c,5,9"
CLEAN = f"name,x,y / {BODY}"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (CLEAN, None),
        ("name;x;y / a;1;2 / b;3;4 / c;5;9", None),
        ("name\tx\ty / a\t1\t2 / b\t3\t4 / c\t5\t9", None),
        ("name   x  y / a   1  2 / b  3   4 / c 5 9", None),
        ("| name | x | y | / |---|---|---| / | a | 1 | 2 | / | b | 3 | 4 | / | c | 5 | 9 |", None),
        ('"name", "x", "y" / "a", "1", "2" / "b", "3", "4" / "c", "5", "9"', None),
        ("name,x,y, / a,1,2, / b,3,4, / c,5,9,", None),
        (" / ,,,, / ,name,,x,y / ,a,,1,2 /  / ,b,,3,4 / ,,,, / ,c,,5,9", None),
        ("name,x,y / a,1,2 / name,x,y / b,3,4 / c,5,9", None),
        (f"Scores,, / {CLEAN}", "row 1"),
        (f"Scores / Rows,3 /  / {CLEAN}", "row 1"),
        (f"# by us, in May, by hand / # in kg / {CLEAN}", "row 1"),
        ("sep=; / name;x;y / a;1;2 / b;3;4 / c;5;9", "row 1"),
        (f"x,y / {BODY}", "one cell short"),
        (f"name,x,y / ,kg,m / {BODY}", "row 2"),
        (f"name,x,y / ,-,- / {BODY}", None),
        (f"name,x,y / Unit,kg,m / {BODY}", "row 2"),
        (f"{CLEAN} / Source: a survey,,", "row 5"),
        (f"{CLEAN} /  / Prices of May,,", "row 6"),
        (f"{CLEAN} / Total,9,15 / Average,3,5", "row 5"),
        (f"{CLEAN} / Mean,3,5 / SD,2,3.6 / Count,3,3", "row 5"),
        (f"{CLEAN} / TOTAL:,,", "row 5"),
        (f"{CLEAN} / Total (3 items),9,15", "row 5"),
        (f"{CLEAN} / Mean score,3,5", "row 5"),
        (f"{CLEAN} / ,9,15", "row 5"),
        (f"name,x,y / All,9,15 / {BODY}", "row 2"),
        ("name,x,y / a,1,2 / b,3,4 / Subtotal,4,6 / c,5,9 / Total,9,15", "row 4"),
        (f"name,x,y / Weights,0.4,0.6 / {BODY}", "--weights"),
        (f"name,x,y / Weight (%),40,60 / {BODY}", "--weights"),
        (f"name,x,y / Weight factor,4,3 / {BODY}", "--weights"),
        (f"name,x,y / ,0.4,0.6 / {BODY}", "--weights"),
        (f"name,x,y / ,40%,60% / {BODY}", "--weights"),
        (f"{CLEAN} / Importance,5,very high", "--weights"),
        (f"{CLEAN} / ,0.5,0.5", "--weights"),
        (f"{CLEAN} / W,0.3,0.7", "--weights"),
        (f"{CLEAN} / w_j,3,7", "--weights"),
        (f"{CLEAN} / 指标权重,3,7", "--weights"),
        (f"{CLEAN} / PIS,5,9 / NIS,1,2", "row 5"),
        ("name,x,y / a,1,2 / b,3,4 /  / May / name,x,y / c,5,9", "Joined the tables"),
        ("name,x,y,,key,weight / a,1,2,,x,0.4 / b,3,4,,, / c,5,9,,,", "not E1:F2"),
    ],
)
def test_a_layout_reads_as_the_clean_table(text, note):
    table = read(text)
    assert table.items == ("a", "b", "c")
    assert cells(table) == {"x": [1, 3, 5], "y": [2, 4, 9]}
    assert note in " ".join(table.notes) if note else table.notes == ()


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,2 / b,3,4 / Total Bran,5,9",
        "a,1,2 / b,3,4 / c,4,6",
        "a,1,2 / b,3,4 / c,,",
        ",3,9 / b,3,4 / c,1,2",
        "w,1,2 / m,3,4 / w,1,9",
        "weight,1,2 / height,3,4 / weight,1,9",
        "U,1,2 / V,3,4 / W,1,2",
        "B+,1,2 / A+,3,4 / A-,1,2",
        "Unit,1,2 / b,3,4 / c,1,2",
        "Type,1,2 / b,3,4 / c,1,2",
        "a,1,-1 / b,3,4 / c,1,2",
    ],
)
def test_an_item_that_only_resembles_a_total_or_a_remark_stays(rows):
    assert len(read(f"name,x,y / {rows}")) == 3


@pytest.mark.parametrize(
    "rows",
    [
        "Total,7,7 / a,1,2 / b,3,4",
        "a,1,2 / b,3,4 / Max,3,4",
        "Weight Watchers,0.5,0.5 / b,3,4 / c,1,2",
    ],
)
def test_a_name_alone_never_drops_an_item(rows):
    assert len(answered(f"name,x,y / {rows}", "like the others")) == 3
    assert len(read(f"name,x,y / {rows}", assume=True)) == 2


def test_subtotals_that_bear_their_groups_name_are_found_by_their_sums():
    rows = "North,200,14 / a,120,5 / b,80,9 / South,245,10 / c,150,3 / d,95,7"
    assert read(f"name,x,y / {rows} / Grand Total,445,24").items == tuple("abcd")


def test_one_row_of_a_category_may_add_up_by_chance():
    rows = "East,1 / West,2 / All,3 / East,5 / West,1 / All,2 / East,4 / All,9 / West,7"
    assert len(read(f"region,x / {rows}")) == 9


def test_average_is_a_rating_in_a_column_of_ratings():
    assert len(read("q,r / good,1 / poor,2 / average,3")) == 3


def test_a_short_list_below_a_wide_table_is_passed_over():
    table = read("name,x,y,z / a,1,2,3 / b,3,4,5 / c,5,6,8 /  / VAT,0.2,, / Rate,1.1,,")
    assert table.items == ("a", "b", "c")
    # A single such row may be an item, so it is asked about.
    text = "name,x,y,z / a,1,2,3 / b,3,4,5 / c,5,6,8 /  / d,2,,"
    with pytest.raises(ic.InputError, match="is an item like the others"):
        read(text)
    assert len(read(text, role="d=item")) == 4


def test_a_header_is_never_a_pattern():
    assert list(cells(read("name,^a$,* / p,good,1 / q,bad,2", use="^a$,*"))) == ["^a$ ", "*"]


@pytest.mark.parametrize(
    "text",
    [
        f"name,x,y / Type,max,min / {BODY}",
        f"name,x,y / ,Benefit,Cost / {BODY}",
        f"{CLEAN} / Goal,max,min",
        f"name,x,y / Type,1,-1 / {BODY}",
        f"name,x,y / Type,B,C / {BODY}",
        f"name,x,y / Type,Beneficial,Non-beneficial / {BODY}",
        f"name,x,y / Impact,+,- / {BODY}",
        f"name,x,y / Better if,higher,lower / {BODY}",
        f"{CLEAN} / Direction,More is better,Less is better",
        f"name,x（效益）,y（成本） / {BODY}",
        f"name,x (benefit),y (COST) / {BODY}",
        f"name,x [max],y(min) / {BODY}",
    ],
)
def test_directions_come_from_the_header_or_a_row(text):
    table = read(text)
    assert len(table) == 3
    assert [(c.name, c.direction) for c in table.criteria] == [("x", "benefit"), ("y", "cost")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1.5,2 / 3,4", ["column 1", "column 2"]),
        ("a,good,bad / b,fair,good", ["column 2", "column 3"]),
        ("shop,2021,2022 / a,1,2 / b,3,4", ["2021", "2022"]),
        ("stock,High,Low / a,4,2 / b,3,1", ["High", "Low"]),
        ("name,x,x / a,1,2 / b,3,4", ["x", "x (2)"]),
        (",p,,q, / name,mu,nu,mu,nu / a,.1,.2,.3,.4 / b,.5,.2,.1,.4", ["p", "q"]),
    ],
)
def test_the_header_is_told_from_the_items(text, names):
    table = read(text)
    assert (len(table), list(cells(table))) == (2, names)


def test_a_header_may_look_like_amounts_or_be_absent():
    text = "fund,1Y,3Y / a,4%,2% / b,3%,4% / c,5%,1%"
    assert cells(read(text)) == cells(read(text, header=1)) == {"1Y": [4, 3, 5], "3Y": [2, 4, 1]}
    assert len(read("name,1,2 / b,3,4", header=0)) == 2


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends(encoding, end):
    lines = ["Käse;Größe;Preis", "Müller Grün;1,5;12 €", "Crème brûlée;2;9 €", "Señor;3;7 €"]
    table = read(end.join(lines).encode(encoding))
    assert table.items == ("Müller Grün", "Crème brûlée", "Señor")
    assert cells(table) == {"Größe": [1.5, 2, 3], "Preis": [12, 9, 7]}
    assert bool(table.notes) == (encoding == "cp1252")


def test_gzip_and_parquet_are_told_by_their_content():
    assert read(gzip.compress(CLEAN.replace(" / ", "\n").encode())) == read(CLEAN)
    raw = io.BytesIO()
    pl.DataFrame({"name": list("abc"), "x": [1, 3, 5], "y": [2.0, 4, 9]}).write_parquet(raw)
    assert read(raw.getvalue()) == read(CLEAN)


@pytest.mark.parametrize("title", ["", "A title\n"])
def test_a_long_file_reads_alike_on_the_fast_and_the_tolerant_path(title):
    rows = [f'"n, {i}",{i / 8},"({i % 5 / 10},0.5)"' for i in range(4_000)]
    table = read(title + "\n".join(["name,x,q", *rows]))
    assert table.items[-1] == "n, 3999"
    assert cells(table) == {
        "x": [i / 8 for i in range(4_000)],
        "q": [(i % 5 / 10, 0.5) for i in range(4_000)],
    }
    rows[3_000] = '"n",oops,"(0.1,0.2)"'
    with pytest.raises(ic.InputError, match=f"row {3_002 + bool(title)} has 'oops'"):
        read(title + "\n".join(["name,x,q", *rows]))


@pytest.mark.parametrize(
    "text",
    [
        "Alt,q / A1,good / A2,bad / A+,good / A-,bad",
        "Alt,q / A1,good / A2,bad / W,very good",
        "Alt,q / A1,Good (G) / A2,Poor (P)",
        ",q,q / ,mu,nu / Alt,, / A1,0.7,0.2 / A2,0.25,0.6",
        "Alt,q / DM1, / A1,good / A2,bad / DM2, / A1,good / A2,bad",
    ],
)
def test_a_table_as_papers_and_pandas_lay_it_out(text):
    table = answered(text, "worked out") if "A+" in text else read(text)
    assert (table.items, cells(table)) == (("A1", "A2"), {"q": [(0.7, 0.2), (0.25, 0.6)]})


def test_mu_and_nu_on_rows_of_their_own_are_refused():
    with pytest.raises(ic.InputError, match="rows of their own"):
        read("Alt,part,q / A1,mu,0.2 / ,nu,0.3 / A2,mu,0.4 / ,nu,0.5")


def test_a_header_of_two_levels_in_parquet():
    raw = io.BytesIO()
    pl.DataFrame({"('q', 'mu')": [0.7, 0.2], "('q', 'nu')": [0.2, 0.6]}).write_parquet(raw)
    assert cells(read(raw.getvalue())) == {"q": [(0.7, 0.2), (0.2, 0.6)]}

"""What each column becomes."""

import pytest

import ifsclust as ic
from tests.tables import cells, read


def column(*typed, separator="|", **options):
    """A table whose one criterion, x, has these cells."""
    rows = [f"item {index}{separator}{cell}" for index, cell in enumerate(typed)]
    return read("\n".join([f"name{separator}x", *rows]), **options)


def ignored(table):
    return [left_out.name for left_out in table.ignored]


@pytest.mark.parametrize(
    "cell",
    [
        *("(0.3,0.5)", "<0.3, 0.5>", "[0.3 0.5]", "0.3/0.5", "0.3,0.5", "(0,3; 0,5)"),
        *("（0.3，0.5）", "〈0.3,0.5〉", "(.3, .5, .2)", "(3e-1, 5e-1)"),
    ],
)
def test_if_cells(cell):
    assert cells(column(cell, "(1, 0)")) == {"x": [(0.3, 0.5), (1, 0)]}


def test_bracketed_cells_need_no_quotes_and_rounding_is_forgiven():
    table = column("(0.3,0.5)", "<0.7, 0.3000000000000001>", separator=",")
    assert cells(table) == {"x": [(0.3, 0.5), (0.7, 0.3)]}


@pytest.mark.parametrize(
    "headers",
    ["x_mu,x_nu", "x μ,x ν", "x,x_non", "mu(x),nu(x)", "xMu,xNu", "x_u,x_v", "x_mem,x_nonmem"],
)
def test_if_column_pairs(headers):
    assert cells(read(f"name,{headers} / a,0.1,0.2 / b,,")) == {"x": [(0.1, 0.2), None]}


def test_numbered_pairs_and_pairs_in_percent():
    assert cells(read("mu1,nu1,pi1 / 10%,20%,70% / 50%,50%,0%")) == {
        "rating 1": [(0.1, 0.2), (0.5, 0.5)]
    }


def test_short_suffixes_pair_only_grades():
    assert list(cells(read("wind_u,wind_v / 3.5,-1 / 0.2,4"))) == ["wind_u", "wind_v"]


@pytest.mark.parametrize(
    ("typed", "values", "unit"),
    [
        (["1,234.5", "7"], [1234.5, 7], ""),
        (["1.234,5", "7"], [1234.5, 7], ""),
        (["1 234,5", "−7"], [1234.5, -7], ""),
        (["1'234.5", "(7)"], [1234.5, -7], ""),
        (["1,5", "2.500"], [1.5, 2500], ""),
        (["3504.", ".26", "1e3"], [3504, 0.26, 1000], ""),
        (["12%", "7.5 %"], [12, 7.5], "%"),
        (["$1,299", "899"], [1299, 899], "$"),
        ([" $1,299.00 ", " $-   ", " $(45.00)"], [1299, 0, -45], "$"),
        (["USD 799", "USD 5"], [799, 5], "USD"),
        (["1.37kg", "2 kg", "n/a"], [1.37, 2, None], "kg"),
        (["1 day", "3 days", "4 days"], [1, 3, 4], "days"),
        (["4/5", "3.5/5"], [4, 3.5], "/5"),
    ],
)
def test_numbers(typed, values, unit):
    table = column(*typed)
    assert (cells(table), table.criteria[0].unit) == ({"x": values}, unit)


@pytest.mark.parametrize(
    ("typed", "separator"),
    [(["1.299", "2.499"], ";"), (["1.299", "899"], "\t"), (["1.299 €", "2.499 €"], ",")],
)
def test_a_doubtful_mark_is_asked_about(typed, separator):
    with pytest.raises(ic.InputError, match="--decimal"):
        column(*typed, separator=separator)
    assert cells(column(*typed, separator=separator, decimal=","))["x"][0] == 1299
    assert cells(column(*typed, separator=separator, decimal="."))["x"][0] == 1.299


def test_another_column_settles_the_mark():
    assert cells(read("x;y / 1.299;0,5 / 2.499;1"))["x"] == [1299, 2499]
    assert cells(read("x;y / 1.299;0.5 / 2.499;1"))["x"] == [1.299, 2.499]


def test_words_in_any_case_and_as_initials():
    table = column("Very good", "VG", "very  GOOD", "G", "一般")
    assert cells(table) == {"x": [(0.8, 0.1)] * 3 + [(0.7, 0.2), (0.5, 0.4)]}


def test_terms_replace_the_built_in_words(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("term,mu,nu\ntop,0.9,0.05\ngood,0.6,0.1\nAverage,0.4,0.4\n")
    expected = {"x": [(0.4, 0.4), (0.9, 0.05), (0.6, 0.1)]}
    assert cells(column("average", "TOP", "good", terms=path)) == expected
    assert cells(column(5, 1, terms={"1": (0, 1), "5": (1, 0)})) == {"x": [(1, 0), (0, 1)]}


@pytest.mark.parametrize("typed", ["yes no", "TRUE false", "T F", "y n", "✓ ✗", "ja nein", "是 否"])
def test_yes_and_no(typed):
    assert cells(column(*typed.split())) == {"x": [1, 0]}


@pytest.mark.parametrize(
    "typed",
    ["M|F|M", "B|M|B", "DGN3|DGN2|DGN3", "128GB SSD|1TB HDD|1TB HDD", "small|medium|medium"],
)
def test_other_text_describes_the_items(typed):
    rows = (f"n{index},{cell},{index}" for index, cell in enumerate(typed.split("|")))
    text = "\n".join(["name,x,y", *rows])
    table = read(text)
    remedy = "--number x" if "GB" in typed else "--category x"
    assert (table.ignored[0].remedy, table.descriptions.columns) == (remedy, ["x"])
    assert read(text, category="x").criteria[0].levels == tuple(sorted(set(typed.split("|"))))


def test_blanks():
    marks = ["", "?", "-", "NA", "N/A", "NaN", "null", "#N/A", "Not available", "tbd", "-999"]
    assert cells(column(1, *marks, 2, missing="tbd,-999")) == {"x": [1, *[None] * 11, 2]}


@pytest.mark.parametrize("typed", ["-1", "-1.0", "-1.00", "-1e0", "-$1", "−1"])
def test_a_number_for_a_blank_is_one_however_it_is_written(typed):
    assert cells(column(3.5, typed, 2, missing=-1)) == {"x": [3.5, None, 2]}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["1", "2", "two"], "row 4 has 'two'.*\n.*--missing two"),
        (["1", "2", "tbd", "tbd", "tbd"], "row 4 has 'tbd'"),
        (["1", "2", "inf"], "row 4 has 'inf'"),
        (["1.5", "2.5", "3,5"], "row 4 has '3,5'"),
        (["1kg", "2kg", "3lb"], "row 4 has '3lb'.*in kg"),
        (["12%", "10%", "0.15"], "row 4 has '0.15'"),
        (["good", "bad", "god"], "row 4 has 'god'.*Did you mean 'good'"),
        (["yes", "no", "later"], "row 4 has 'later'"),
        (["(0.1,0.2)", "(0.1,0.2)", "0.4"], "row 4 has '0.4'"),
        (["(0.1,0.2)", "<0.9, 0.8>"], "row 3 has '<0.9, 0.8>'.*at most 1"),
        (["(0.1,0.2)", "(0.1,0.2,0.3)"], "row 3 .*hesitancy"),
    ],
)
def test_a_stray_cell_is_an_error(typed, cause):
    with pytest.raises(ic.InputError, match=f"column 'x': {cause}"):
        column(*typed)


def test_bad_cells_of_several_columns_are_listed_together():
    with pytest.raises(ic.InputError, match=r"(?s)'x': row 2 has 'p'.*\n.*'y': row 4 has 'q'"):
        read("name,x,y / a,p,1 / b,1,2 / c,2,q / d,3,4")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x,Name / 1,007 / 2,NA / 4,NA", "007 NA NA"),
        ("kind,product,x / k1,a,1 / k2,b,2 / k3,c,4", "a b c"),
        ("id,name,x / 7,a,1 / 8,b,2 / 9,c,4", "a b c"),
        (",x / 7,1 / 8,2 / 9,4", "7 8 9"),
        ("x,town / 1,a / 2,b / 4,c", "a b c"),
        ("x,comment / 1,a / 2,b / 4,c", "1 2 3"),
        ("car,x / 911,1 / 718,2 / Macan,4", "911 718 Macan"),
        ("Customer Number,x / 71,1 / 15,2 / 33,4", "71 15 33"),
        ("userid,x / 71,1 / 15,2 / 33,4", "71 15 33"),
        ("year,x / 2020,1 / 2021,2 / 2022,4", "2020 2021 2022"),
    ],
)
def test_names(text, names):
    table = read(text)
    assert (table.items, cells(table)) == (tuple(names.split()), {"x": [1, 2, 4]})


@pytest.mark.parametrize(
    ("header", "typed", "is_code"),
    [
        ("Zip", "90210 10001 10001", True),
        ("Part No", "10023 10077 20411", True),
        ("Region code", "1 2 1", True),
        ("Order date", "20240105 20240311 20240311", True),
        ("shelf", "007 012 130", True),
        ("No.", "1 2 3", True),
        ("No", "3 9 5", False),
        ("Index", "30 55 91", False),
        ("Lines of code", "1200 3400 5100", False),
        ("Employee number", "1200 90 51000", False),
        ("Octane number", "91 95 98", False),
        ("Phone", "4 5 3", False),
        ("Amount paid", "1200 3400 5100", False),
    ],
)
def test_codes_are_told_from_measurements(header, typed, is_code):
    rows = (f"n{index},{cell},{index}" for index, cell in enumerate(typed.split()))
    assert ignored(read("\n".join([f"name,{header},x", *rows]))) == [header] * is_code


def test_the_remedy_brings_a_code_in_and_drops_nothing():
    text = "name,x,zip,y / a,1,90210,2 / b,3,10001,4"
    option, columns = read(text).ignored[0].remedy.split()
    assert (option, list(cells(read(text, number=columns)))) == ("--number", ["x", "zip", "y"])


def test_options_name_columns_loosely_or_by_position():
    text = "a,Unit Price,c,d,e / p,1,2,u,7 / q,3,4,v,8"
    table = read(text, id=5, ignore=" unit price ", truth="D", cost="c")
    assert (table.items, table.truth.to_list()) == (("7", "8"), ["u", "v"])
    assert [(c.name, c.direction) for c in table.criteria] == [("c", "cost")]
    assert ignored(read(text, use=["2", "e"])) == ["c", "d"]


@pytest.mark.parametrize("first", ['"1,299"', '"$1,299.50"'])
def test_a_slip_of_the_thousands_mark_is_named(first):
    sign = "$" * ("$" in first)
    text = f'name,x / a,{first} / b,{sign}1.450 / c,"{sign}1,100" / d,"{sign}2,300"'
    with pytest.raises(ic.InputError, match=r"(?s)row 3 has '.?1\.450'.*--decimal"):
        read(text)
    assert cells(read(text, decimal="."))["x"][1:] == [1.45, 1100, 2300]


def test_a_dash_for_no_cents():
    assert cells(read("name;x / a;1.200,- € / b;850,- € / c;9,50 €")) == {"x": [1200, 850, 9.5]}


def test_notes_tell_of_readings_that_may_surprise():
    grades = {"1": (0.1, 0.8), "2": (0.5, 0.4), "3": (0.9, 0.1)}
    table = read("name,q,days / a,1,2 d / b,3,1 d / c,2,3 d", terms=grades)
    assert "numbers of 'q' as ratings" in table.notes[0]
    assert "only yes and blanks" in read("name,x,wifi / a,1,yes / b,2, / c,3,yes").notes[0]
    assert "overrides" in read("name,x (cost) / a,1 / b,2", cost="none").notes[0]


def test_a_word_of_a_header_is_offered_before_a_chance_likeness():
    with pytest.raises(ic.InputError, match="Did you mean 'Price per night'"):
        read("name,Service,Price per night / a,1,2 / b,3,4", ignore="price")


def test_milli_is_not_mega():
    assert cells(column("5ml", "6mL", "7 ml")) == {"x": [5, 6, 7]}
    with pytest.raises(ic.InputError, match=r"'7MW'.*in mW"):
        column("5mW", "6mW", "7MW")


@pytest.mark.parametrize(
    "text",
    [
        "k,x / 1,good / 2,bad / 3,fair",
        "k,x_mu,x_nu / 1,.1,.2 / 2,.3,.4 / 3,.5,.1",
        "Alternatives,x / 1,5 / 2,9 / 3,4",
        "column 1,x / 1,5 / 2,9 / 3,4",
    ],
)
def test_a_short_table_may_number_its_items(text):
    assert list(cells(read(text))) == ["x"]


@pytest.mark.parametrize(
    ("text", "way"),
    [
        ("k,x / 1,5 / 2,9 / 3,4", "--id k"),
        ("column 1,column 2 / 1,5 / 2,9 / 3,4", "--id 'column 1'"),
        ("name,price,stars / a,1.299,4.5 / b,899,4.1", "--decimal ,"),
        ("name,DM1,DM2 / a,good,bad / b,fair,good", "To merge experts"),
    ],
)
def test_a_doubtful_reading_names_the_way_to_the_other(text, way):
    assert way in read(text).notes[0]

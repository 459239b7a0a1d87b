"""A number means the same however its file writes it."""

import pytest
import xlsxwriter

import ifsclust as ic
from tests.tables import cells, read

CLASSES = ["Good: On-time>=90%", "Late"]
PERCENT = "name,On-time,Size / a,89.7%,3 / b,90%,1 / c,57%,4 / d,99.5%,2"
POINTS = PERCENT.replace("%", "")
FRACTIONS = "name,On-time,Size / a,0.897,3 / b,0.9,1 / c,0.57,4 / d,0.995,2"


@pytest.fixture(params=["0.0%", 10])
def workbook(tmp_path, request):
    with xlsxwriter.Workbook(path := tmp_path / "new.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "On-time", "Size"])
        sheet.write_column(1, 0, "abcd")
        percent = book.add_format({"num_format": request.param})
        sheet.write_column(1, 1, [0.897, 0.9, 0.57, 0.995], percent)
        sheet.write_column(1, 2, [3, 1, 4, 2])
    return path


def test_a_percent_cell_is_read_as_it_shows(workbook):
    table = ic.read_table(workbook)
    assert cells(table)["On-time"] == [89.7, 90, 57, 99.5]
    assert table.criteria[0].unit == "%"


@pytest.mark.parametrize(
    ("saved", "bar"), [(PERCENT, "90%"), (POINTS, "90"), (FRACTIONS, "0.9")], ids=range(3)
)
def test_models_and_earlier_results_fit_every_spelling(saved, bar, workbook):
    before = ic.classify(read(saved), [f"Good: On-time>={bar}", "Late"])
    assert ic.assign(before, workbook).labels.tolist() == [1, 0, 1, 0]
    now = ic.classify(ic.read_table(workbook), CLASSES, since=before.to_dict())
    assert now.changes.large == ()


@pytest.mark.parametrize("new", [POINTS, FRACTIONS], ids=range(2))
def test_bare_numbers_fit_a_model_in_percent(new, workbook):
    model = ic.classify(ic.read_table(workbook), CLASSES)
    assert ic.assign(model, read(new)).labels.tolist() == [1, 0, 1, 0]
    with pytest.raises(ic.InputError, match=r"0\.2 could be 0\.2% or 20%"):
        ic.assign(model, read("name,On-time,Size / e,0.2,1 / f,0.3,2"))


THOUSANDS = "name,Spend,Size / a,$35.8k,3 / b,$50.0k,1 / c,$569.9k,4"
DOLLARS = "name,Spend,Size / a,$35800,3 / b,$50000,1 / c,$569900,4"


@pytest.mark.parametrize("text", [THOUSANDS, DOLLARS], ids=range(2))
@pytest.mark.parametrize("bar", ["50k", "$50K", "$50,000", "0.05M"])
def test_a_threshold_may_be_in_thousands_or_millions(text, bar):
    assert read(text, require=f"spend>={bar}").items == ("b", "c")


@pytest.mark.parametrize(
    ("text", "rule", "message"),
    [
        (THOUSANDS, "spend>=50,000", r"could be \$50k"),
        (THOUSANDS, "spend>=€50k", "no value"),
        (DOLLARS, "size>=2m", "no value"),
        (PERCENT, "on-time>=0.9", r"could be 90% or 0\.9%"),
    ],
    ids=range(4),
)
def test_a_threshold_in_doubt_is_refused(text, rule, message):
    with pytest.raises(ic.InputError, match=message):
        ic.classify(read(text), [f"Big: {rule}", "Small"])


def test_thousands_among_plain_numbers_are_multiplied_out():
    text = "name,Fee,Size / a,12000,3 / b,15k,1 / c,9500,4 / d,1.2M,2 / e,8000,2"
    with pytest.raises(ic.InputError) as caught:
        read(text)
    table = read(text, **caught.value.doubts[0].choices[0].keywords)
    assert cells(table)["Fee"] == [12_000, 15_000, 9_500, 1_200_000, 8_000]


def test_a_matrix_may_hold_percentages(tmp_path):
    (path := tmp_path / "grades.csv").write_text("x,y\n70%,0.2\n5%,100%\n")
    assert ic.read_matrix(path) == ic.FuzzyMatrix([[0.7, 0.2], [0.05, 1]], columns=["x", "y"])


def test_a_model_without_a_currency_takes_cells_with_one(tmp_path):
    before = ic.classify(read(DOLLARS.replace("$", "")), ["Big: spend>=50000", "Small"])
    (path := tmp_path / "new.csv").write_text(DOLLARS.replace(" / ", "\n"))
    assert ic.assign(before, path).labels.tolist() == [1, 0, 0]


def test_a_range_in_fractions_is_refused_for_percentages(workbook):
    with pytest.raises(ic.InputError, match="out of 100"):
        ic.read_table(workbook, range="On-time=0..1")


@pytest.mark.parametrize(
    ("saved", "bar", "new"), [(PERCENT, "90%", FRACTIONS), (FRACTIONS, "0.9", PERCENT)], ids="ab"
)
def test_a_rule_on_an_unused_column_refuses_another_spelling(saved, bar, new):
    before = ic.classify(read(saved, ignore="On-time"), [f"Good: On-time>={bar}", "Late"])
    with pytest.raises(ic.InputError, match="as they were"):
        ic.assign(before, read(new, ignore="On-time"))

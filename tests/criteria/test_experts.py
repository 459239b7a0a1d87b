"""Several experts' ratings of the same items. Expected values are worked by hand."""

import pytest

import ifsclust as ic
from tests.flags import messages_name_flags  # noqa: F401
from tests.tables import answered, cells, read

# Good is <0.7, 0.2>, fair <0.5, 0.4>, and bad <0.25, 0.6>.
PANEL = "expert,supplier,q,price / Sales,X,good,10 / Sales,Y,bad,12 / Tech,X,fair,10 / Tech,Y,,"
MERGED = {"q": [(0.6, 0.3), (0.25, 0.6)], "price": [10, 12]}


@pytest.mark.parametrize(
    "text",
    [
        PANEL,
        PANEL.replace("expert", "Rater"),
        PANEL.replace("expert", "JUDGE").replace("Sales", "1").replace("Tech", "2"),
        PANEL.replace("Sales", "MG").replace("Tech", "VB"),
        PANEL.replace("Tech,X", "tech , x"),
        "firm,expert,q,price / X,Sales,good,10 / ,Tech,fair, / Y,Sales,bad, / ,Tech,,12",
        "id,expert,firm,q,price / 1,IT,X,good,10 / 2,IT,Y,bad,12 / 3,QA,X,fair, / 4,QA,Y,,",
        "Expert 1 / firm,q,price / X,good,10 / Y,bad,12 / Expert 2 / firm,q,price / X,fair, / Y,,",
    ],
)
def test_a_cell_merges_over_those_who_filled_it(text):
    table = read(text)
    assert (table.items, len(table.panel.experts), cells(table)) == (("X", "Y"), 2, MERGED)


def test_experts_under_another_header_are_pointed_out():
    text = PANEL.replace("expert", "who")
    assert "--expert" in read(text).notes[0]
    assert cells(read(text, expert="who")) == MERGED


@pytest.mark.parametrize(
    "text",
    [
        "case,judge,days / c1,Sales,3 / c2,Sales,5 / c3,Tech,1",
        "name,expert,user / a,7,8 / b,5,6 / c,7,7",
    ],
)
def test_a_header_alone_makes_no_panel(text):
    table = read(text)
    assert (len(table), table.panel) == (3, None)


@pytest.mark.parametrize(
    ("merge", "expected"),
    [("mean", (0.4, 1.6 / 3)), ("ifwa", (1, 0)), ("ifwg", (0.01 ** (1 / 3), 1 - 0.04 ** (1 / 3)))],
)
def test_by_default_two_experts_prevail_over_one_who_is_certain(merge, expected):
    text = "expert,item,q / a,X,<1,0> / b,X,<0.1,0.8> / c,X,<0.1,0.8>"
    table = read(text) if merge == "mean" else read(text, merge=merge)
    assert cells(table)["q"][0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("weights", "share"),
    [
        ("3,1", 0.75),
        ("tech=1,Sales=3", 0.75),
        ({"Sales": 3, "Tech": 1}, 0.75),
        ("very important,very unimportant", 0.9),
    ],
)
def test_expert_weights(weights, share):
    table = read(PANEL, expert_weights=weights)
    assert cells(table)["q"][0] == pytest.approx((0.5 + 0.2 * share, 0.4 - 0.2 * share))
    assert cells(table)["price"] == [10, 12]


def test_an_experts_row_of_weights_is_no_item():
    rows = "IT,X,8 / IT,Weights,1 / IT,Y,3 / QA,X,6 / QA,Weights,1 / QA,Y,5"
    table = read(f"expert,item,q / {rows}")
    assert (table.items, cells(table)) == (("X", "Y"), {"q": [7, 4]})
    assert "--weights" in table.notes[0]


@pytest.mark.parametrize("label", ["Total", "average"])
def test_a_total_is_no_expert(label):
    rows = f"X,IT,8 / X,QA,6 / X,{label},14 / Y,IT,3 / Y,QA,5 / Y,{label},8"
    table = answered(f"item,expert,q / {rows}", "worked out")
    assert (table.panel.experts, cells(table)) == (("IT", "QA"), {"q": [7, 4]})


def test_weights_may_stand_in_a_column():
    text = (
        "expert,expert weight,item,q / Sales,3,X,good / Sales,,Y,bad / Tech,1,X,fair / Tech,1,Y,bad"
    )
    assert cells(read(text)) == {"q": [(0.65, 0.25), (0.25, 0.6)]}
    assert cells(read(text, expert_weights="1,1"))["q"][0] == (0.6, 0.3)
    with pytest.raises(ic.InputError, match="Give each expert one weight"):
        read(text.replace("Tech,1,Y", "Tech,2,Y"))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (PANEL, {"expert_weights": "Sales=2"}, "No weight is given for 'Tech'"),
        (PANEL, {"expert_weights": "Saless=2,Tech=1"}, "Did you mean 'Sales'"),
        (PANEL, {"expert_weights": "1,-1"}, "weight of 'Tech'"),
        (f"{PANEL} / Sales,X,bad,10", {}, "row 2 has 'Sales', 'X', row 6 has 'Sales', 'X'"),
        ("judge,wine,q / 1,101,7 / 1,102,5 / 2,101,8 / 2,102,4", {}, "Name it with --id"),
    ],
)
def test_a_faulty_panel_is_an_error(text, options, cause):
    with pytest.raises(ic.InputError, match=cause):
        read(text, **options)


def test_a_misspelt_item_and_a_mistyped_fact_are_named():
    rows = [f"{expert},n{index},{index}" for expert in ("Sales", "Tech") for index in range(5)]
    rows[6], rows[9] = "Tech,n1,100", "Tech,n44,4"
    notes = read("\n".join(["expert,item,price", *rows])).notes
    assert notes[1:] == (
        "Not every expert has a row for n4, n44.",
        "Took the mean where 'price' differs between the rows of n1.",
    )


def test_grades_of_an_unknown_scale_point_to_terms(examples):
    note = " ".join(ic.read_table(examples / "grades.csv").notes)
    assert "'punctuality', 'handling', 'support' are ratings" in note


def test_the_widest_disagreement_comes_first():
    table = read("expert,item,q / Sales,X,good / Sales,Y,good / Tech,X,fair / Tech,Y,bad")
    first, second = table.disagreements()
    assert (first.item, first.opinions) == ("Y", (("Sales", "good"), ("Tech", "bad")))
    assert (first.gap, second.gap) == pytest.approx((0.425, 0.2))


def test_taking_items_keeps_their_ratings():
    panel = read(PANEL).take([1, 1]).panel
    assert panel.item_of.tolist() == [0, 0, 1, 1]
    assert panel.columns[0][::2].tolist() == [[0.25, 0.6]] * 2


def test_experts_are_quoted_and_groups_described_in_the_columns_own_words():
    satisfaction = {
        "Very dissatisfied": (0.1, 0.8),
        "Content": (0.45, 0.4),
        "Very satisfied": (0.8, 0.1),
    }
    agreement = {
        "Strongly disagree": (0.1, 0.8),
        "Neutral": (0.4, 0.4),
        "Strongly agree": (0.8, 0.1),
    }
    rows = "1,a,Strongly disagree,excellent / 2,a,Strongly agree,VB / 1,b,Strongly agree,good"
    table = read(f"expert,name,again,fit / {rows}", terms=satisfaction | agreement)
    grouping = ic.cluster(table, 2)
    assert {cell.criterion: dict(cell.opinions) for cell in grouping.disagreements} == {
        "again": {"1": "Strongly disagree", "2": "Strongly agree"},
        "fit": {"1": "excellent", "2": "VB"},
    }
    assert "worse again: Neutral, others Strongly agree" in map(str, grouping.groups[0].traits)

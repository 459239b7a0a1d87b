"""No option is passed over silently, and the choice that `assume` takes drops nothing."""

import numpy as np
import pandas as pd
import pytest

import ifsclust as ic
from ifsclust.reading.guess.tables import candidates
from tests.tables import cells, read, workbook

FLAT = "name,fit,price / Acme,4,300 / Brin,2,200 / Cora,5,450"
ACROSS = "Criterion,Points,Acme,Brin,Cora / Fit,3,4,2,5 / Care,5,1,3,2 / Reach,2,2,5,4"
LONG = "item,criterion,score / a,x,1 / a,y,2 / b,x,3 / b,y,5"


def first_doubt(table):
    with pytest.raises(ic.InputError) as stop:
        ic.rank(table)
    return stop.value.doubts[0]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (FLAT, {"role": "Brinn=ignored"}, "labelled 'Brinn'. Did you mean 'Brin'"),
        (FLAT, {"role": "prise=describes"}, "Did you mean 'price'"),
        (FLAT, {"role": "row 9=derived"}, "nothing in row 9"),
        (FLAT, {"role": "Other!row 2=ignored"}, "nothing in Other!row 2"),
        (FLAT, {"role": "Brin=must-have"}, "cannot take the role"),
        (FLAT, {"role": "B7:B9=weights"}, "labelled 'B7:B9'"),
        (ACROSS, {"role": "Pionts=weights"}, "Did you mean 'Points'"),
        (LONG, {"id": "itme"}, "Did you mean 'item'"),
        (ACROSS, {"role": "Points=weights", "id": "Vendor"}, "no column 'Vendor'"),
    ],
)
def test_an_option_that_names_nothing_is_an_error(text, options, message):
    with pytest.raises(ic.InputError, match=message) as stop:
        read(text, **options)
    assert not stop.value.doubts


def test_a_saved_role_may_name_a_row_that_has_gone_but_a_typed_one_may_not():
    reading = read(FLAT, role="Brin=ignored").reading
    later = FLAT.replace("Brin", "Dale")
    assert read(later, reading=reading).items == ("Acme", "Dale", "Cora")
    with pytest.raises(ic.InputError, match="Did you mean 'Dale'"):
        read(later, reading=reading, role="Dalle=ignored")


@pytest.mark.parametrize("key", ["shop 500", "row 502"])
def test_a_role_reaches_the_middle_of_a_long_table(key):
    rows = (f"shop {n},{n % 7},{n % 11}" for n in range(1_000))
    table = read(" / ".join(["name,x,y", *rows]), role=f"{key}=ignored")
    assert table.items == tuple(f"shop {n}" for n in range(1_000) if n != 500)


def test_a_role_finds_a_criterion_by_the_name_beside_its_code():
    text = "Criterion,Name,Acme,Brin / C1,Fit,4,2 / C2,Care,1,3 / C3,Reach,2,5"
    assert list(cells(read(text, layout="columns", role="Care=ignored"))) == ["Fit", "Reach"]


def test_assume_keeps_each_evaluators_column():
    text = "Criterion,Acme,,Brin, / ,JS,MK,JS,MK / Fit,3,2,5,4 / Care,5,4,3,1 / Reach,4,5,2,3"
    assert cells(read(text, assume=True))["Fit"] == [2.5, 4.5]


@pytest.mark.parametrize(("titles", "fit"), [(("Ann", "Bob"), 3), (("2025", "2026"), 4)])
def test_assume_keeps_each_evaluators_sheet_but_merges_no_years(titles, fit):
    marks = (
        [["Acme", 4, 1], ["Brin", 2, 5], ["Cora", 3, 3]],
        [["Acme", 2, 4], ["Brin", 3, 5], ["Cora", 5, 1]],
    )
    sheets = {x: [["name", "fit", "care"], *rows] for x, rows in zip(titles, marks, strict=True)}
    assert cells(read(workbook(sheets), assume=True))["fit"][0] == fit


@pytest.mark.parametrize(
    ("rows", "scales"),
    [
        ("Price ($),50,900,800,950 / Fit,50,8.5,6,9", ["amount", "marks 1..10"]),
        ("Fit,60,18,12,14 / Care,40,11,16,13", ["marks 1..20"] * 2),
        ("Fit,60,90,75,70 / Mesi,40,24,24,36", ["marks 0..100", "amount"]),
    ],
)
def test_in_a_weighted_scorecard_marks_are_likelier_than_amounts(rows, scales):
    table = read(f"Criterion,Weight,Acme,Brin,Cora / {rows}", cost="none")
    assert [str(criterion.value_scale) for criterion in table.criteria] == scales
    assert table.doubts


SCORED = "Criterion,Weight,Acme,Brin,Cora / Price,50%,4,2,3 / Fit,30%,1,5,2 / Care,20%,2,3,1 / "


@pytest.mark.parametrize(
    ("totals", "winner"),
    [
        ("Total score,,2.7,3.1,2.3", "Brin"),
        ("Summe,,2.7,3.1,2.3 / Rang,,2,1,3", "Brin"),
        ("Summe,,2.7,3.1,2.3 / Rang,,2,3,1", "Cora"),
    ],
)
def test_totals_that_show_which_end_wins_settle_the_directions(totals, winner):
    table = read(SCORED + totals)
    assert table.items[ic.rank(table).order[0]] == winner
    assert [c.direction for c in table.with_costs("all").criteria] == ["cost"] * 3


def test_a_plain_total_may_add_up_grades_so_it_asks_among_three_choices():
    doubt = first_doubt(read(SCORED + "Summe,,2.7,3.1,2.3"))
    assert sorted(choice.arguments[1] for choice in doubt.choices) == ["Price", "all", "none"]


def test_points_for_price_are_no_likely_cost():
    doubt = first_doubt(read("name,Note prix,Punti prezzo,fit / a,14,20,3 / b,18,12,4"))
    assert doubt.choices[0].arguments == ["--cost", "none"]


@pytest.mark.parametrize(
    ("last", "is_item"),
    [("Prices exclude VAT", False), ("Excl. VAT", False), ("Delta Clean", True)],
)
def test_a_short_footnote_is_no_item(last, is_item):
    assert (last in read(f"{FLAT} / {last},,").items) is is_item


def test_only_the_first_copies_of_a_form_are_drafted(monkeypatch):
    drafted, guess_block = [], candidates.guess_block
    monkeypatch.setattr(candidates, "guess_block", lambda *x: drafted.append(x) or guess_block(*x))
    sheets = {
        f"E{n}": [["name", "fit", "care"], ["Acme", n, 9], ["Brin", 2, 50], ["Cora", 70, 3]]
        for n in range(1, 22)
    }
    assert cells(read(workbook(sheets)))["fit"] == [11, 2, 70]
    assert len(drafted) == 8


def test_a_total_that_is_named_as_a_cost_counts_in_place_of_its_parts(cases):
    table = ic.read_table(cases / "awards" / "price_parts.csv", cost="Total price")
    assert table.items[ic.rank(table).order[0]] == "Delta"


def test_a_score_and_a_rank_are_no_criteria_even_if_no_cell_gives_their_weights():
    # The score is 0.7 x + 0.3 y.
    rows = "a,4,2,3.4,3 / b,1,5,2.2,5 / c,5,5,5,1 / d,2,3,2.3,4 / e,5,1,3.8,2"
    assert list(cells(read(f"name,x,y,Overall,Rank / {rows}"))) == ["x", "y"]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("names", ["i{}", "{} st"])
def test_measurements_in_groups_of_unlike_size_raise_no_doubt(seed, names):
    values = np.random.default_rng(seed).normal(1, 0.1, (10, 3)) * np.repeat([[0.2], [40]], 5, 0)
    frame = pd.DataFrame(values.round(3), map(names.format, "abcdefghij"), list("xyz"))
    assert len(read(frame.to_csv().encode())) == 10
    assert len(ic.DecisionTable.from_frame((frame * 1_000).round())) == 10


def test_a_numbered_item_is_no_row_of_weights_although_it_adds_up_to_one():
    table = read(",x,y,z / i1,0.2,0.3,0.5 / i2,0.1,0.3,0.2 / i3,0.4,0.1,0.1 / i4,0.3,0.6,0.8")
    assert (len(table), table.weights_rows) == (4, ())


BIDS = "Bidder,Price,Plan,Staff / a,1845,8,7 / b,1620,7,7 / c,1712,9,8 / ,,, / "


@pytest.mark.parametrize("label", ["Budget", "Kostenrahmen"])
def test_a_lone_amount_below_a_gap_is_asked_about_and_not_assumed_to_be_a_bid(label):
    with pytest.raises(ic.InputError, match="stands below a gap"):
        read(f"{BIDS}{label},1550,,", cost="Price")
    assert read(f"{BIDS}{label},1550,,", cost="Price", assume=True).items == ("a", "b", "c")


def test_a_full_row_below_a_gap_is_one_more_item():
    assert read(f"{BIDS}d,1550,6,9", cost="Price").items == ("a", "b", "c", "d")


def test_a_full_row_named_budget_is_asked_about_and_not_assumed_to_be_a_bid():
    with pytest.raises(ic.InputError, match="named like a total or a yardstick"):
        read(f"{BIDS}Budget,1550,9,9", cost="Price")
    assert read(f"{BIDS}Budget,1550,9,9", cost="Price", assume=True).items == ("a", "b", "c")


def test_a_total_that_does_not_add_up_is_asked_about_if_it_decides_the_winner():
    # By x and y, a has 17 marks and b has 16. The total would put b first.
    text = "name,x,y,Total / a,9,8,{} / b,8,8,90 / c,5,7,61 / d,6,4,55"
    with pytest.raises(ic.InputError, match="named like a total"):
        ic.rank(read(text.format(52), cost="none"))
    assert ic.rank(read(text.format(97), cost="none")).order[0] == 0

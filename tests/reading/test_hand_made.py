"""Small synthetic copies of arrangements that real workbooks have, each with a look-alike."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.reading.record import FIELD_ROLES
from tests.tables import answered, cells, read, workbook


def weights(table):
    return dict(zip([c.name for c in table.criteria], ic.weigh(table).values.round(6), strict=True))


def test_an_empty_column_between_items_is_only_a_spacer():
    text = (
        "Review,,,,, / Criterion,Weight,Alfa,,Beta,,Gamma / p,0.5,4,,2,,3 / q,0.3,1,,5,,3"
        " / r,0.2,2,,3,,1"
    )
    assert read(text).items == ("Alfa", "Beta", "Gamma")


def test_points_beside_each_mark_show_the_weights():
    table = read("x,A,A p,B,B p / ww,0.4,,0.6, / one,1,.4,5,3 / two,5,2,2,1.2 / six,3,1.2,4,2.4")
    assert (table.items, weights(table)) == (("one", "two", "six"), {"A": 0.4, "B": 0.6})


def test_an_item_with_equal_marks_is_not_the_weights_of_a_plain_total():
    table = read("idea,a,b,c,Totals / p,3,2,4,9 / q,4,4,4,12 / r,2,1,3,6 / s,4,3,4,11")
    assert (table.items, table.weights_rows) == (("p", "q", "r", "s"), ())


def test_numbers_above_the_header_are_asked_about():
    text = "kepentingan,4,5,2 / phone,a,b,c / p,3500,70,10 / q,4500,90,11 / r,4000,80,9"
    assert weights(answered(text, "weights")) == pytest.approx(
        {"a": 4 / 11, "b": 5 / 11, "c": 2 / 11}, abs=1e-6
    )


def test_rows_without_labels_below_a_gap_may_be_working():
    text = (
        "phone,a,b / p,35,70 / q,45,90 / r,41,83 / ,, / step,.31,.47 / ,.52,.61 / ,.44,.59 / ,.1,.3"
    )
    assert answered(text, "ends above").items == ("p", "q", "r")


def test_a_sheet_of_prices_joins_the_evaluators_and_takes_its_weight():
    marks = [["Bidder", "Method", "Team"], ["Alfa", 8, 7], ["Beta", 6, 7], ["Gamma", 9, 5]]
    sheets = {
        "Evaluator 1": marks,
        "Evaluator 2": [*marks[:3], ["Gamma", 7, 7]],
        "Prices": [["Bidder", "Price"], ["Alfa", 120000], ["Beta", 99000], ["Gamma", 165000]],
        "Weights": [["Criterion", "Weight"], ["Method", 35], ["Team", 25], ["Price", 40]],
    }
    table = answered(workbook(sheets), "joined by item")
    assert weights(table) == {"Method": 0.35, "Team": 0.25, "Price": 0.4}
    assert cells(table)["Method"] == [8, 6, 8]


def test_a_list_of_results_is_no_rival_of_its_table():
    marks = [["Bidder", "Method", "Team"], ["Alfa", 8, 7], ["Beta", 6, 7], ["Gamma", 9, 5]]
    results = [["Bidder", "Rank"], ["Alfa", 1], ["Beta", 3], ["Gamma", 2]]
    assert list(cells(read(workbook({"Marks": marks, "End": results})))) == ["Method", "Team"]


def test_a_formula_with_a_weight_counts_in_place_of_its_inputs():
    rows = [["Provider", "Setup", "Monthly", "Cost", "Features", "Support"]]
    for row, (name, setup, fee) in enumerate([("P", 0, 145), ("Q", 400, 110), ("R", 250, 130)], 2):
        rows.append([name, setup, fee, (f"=B{row}+36*C{row}", setup + 36 * fee), row + 4, 9 - row])
    table = read(workbook({"Quotes": [*rows, ["Weight", None, None, 0.5, 0.3, 0.2]]}))
    assert weights(table) == {"Cost": 0.5, "Features": 0.3, "Support": 0.2}


def test_dividing_by_the_least_price_does_not_make_the_prices_weights():
    prices = {"C": 400, "D": 500, "E": 800}
    rows = [
        ["Criterion", "Max points", "Alfa", "Beta", "Gamma"],
        ["Method", 40, 24, 27, 20],
        ["Staff", 20, 15, 18, 14],
        ["Price", None, *prices.values()],
        ["Price score", 40, *((f"=$B5*MIN($C4:$E4)/{x}4", 16000 / n) for x, n in prices.items())],
    ]
    table = read(workbook({"Summary": rows}))
    assert table.items == ("Alfa", "Beta", "Gamma")
    assert weights(table) == {"Method": 0.4, "Staff": 0.2, "Price score": 0.4}


def test_shares_beside_the_categories_weigh_them_under_any_header():
    text = (
        "Category,Xy,Criterion,Weight,Alfa,Beta / Fit,0.75,p,0.6,5,3 / ,,q,0.4,4,3"
        " / Firm,0.25,r,0.8,3,5 / ,,s,0.2,2,4"
    )
    assert weights(read(text)) == {"p": 0.45, "q": 0.3, "r": 0.2, "s": 0.05}


def test_note_heads_marks_if_it_holds_numbers():
    text = "Kriterium,Gewicht,Alfa,Note,Notes / p,50,3,4,slow / q,30,5,2, / r,20,1,2,"
    assert read(text).items == ("Alfa", "Note")


def test_one_weight_may_stand_over_a_reason_and_its_score():
    text = (
        ",Cost,,Design, / Weight,3,,1, / Idea,Rationale,Score,Rationale,Score"
        " / p,cheap parts,4,plain,2 / q,dear parts,1,bold,5 / r,few parts,3,odd,1"
    )
    assert weights(read(text)) == {"Cost Score": 0.75, "Design Score": 0.25}


def test_headings_between_the_items_are_no_items_but_an_unrated_item_is():
    text = "name,x,y / Digital,, / a,1,7 / b,3,4 / Print,, / c,5,9 / d,2,2"
    assert read(text).items == ("a", "b", "c", "d")
    assert read(text.replace("Digital,,", "e,6,1")).items == ("e", "a", "b", "Print", "c", "d")


def test_a_row_that_is_left_out_does_not_end_the_table_next_time():
    text = "name,x,y / a,1,7 / b,3,4 / c,6,2 / Last year,5,9"
    reading = read(text, role="Last year=ignored").reading
    assert read(f"{text} / d,8,8", reading=reading).items == ("a", "b", "c", "d")


def test_a_table_below_a_pairwise_matrix_is_read():
    matrix = ",C1,C2,C3 / C1,1,2,3 / C2,0.5,1,2 / C3,0.333,0.5,1"
    table = read(f"{matrix} / ,,, / Code,C1,C2,C3 / A01,70,8,30 / A02,85,6,45 / A03,60,9,20")
    assert table.items == ("A01", "A02", "A03")


def test_one_copy_of_a_form_that_adds_up_by_chance_is_read_like_the_others():
    def sheet(last):
        return [["item", "x", "y", "z"], ["a", 1, 2, 1], ["b", 2, 1, 2], ["c", 1, 2, 2], last]

    lasts = ["d", 2, 2, 1], ["d", 4, 5, 5], ["d", 3, 1, 4]
    table = read(workbook({f"Expert {n}": sheet(last) for n, last in enumerate(lasts, 1)}))
    assert (table.items, cells(table)["x"]) == (("a", "b", "c", "d"), [1, 2, 1, 3])


def test_circles_and_crosses_are_ratings():
    rated = cells(read("tool,x,y / a,◎,× / b,〇,△ / c,×,○"))["x"]
    assert rated[0][0] > rated[1][0] > rated[2][0]


def test_two_lists_of_weights_are_a_doubt_unless_they_agree():
    def book(second):
        marks = [["Bidder", "Method", "Team"], ["Alfa", 8, 3], ["Beta", 4, 7], ["Gamma", 5, 5]]
        lists = {"Plan": (3, 1), "Board": second}
        rows = {
            k: [["Criterion", "Weight"], ["Method", a], ["Team", b]] for k, (a, b) in lists.items()
        }
        return workbook({"Marks": marks, **rows})

    assert ic.rank(read(book((75, 25)), cost="none")).scores.argmax() == 0
    with pytest.raises(ic.InputError, match="which numbers are the weights") as stop:
        ic.rank(read(book((1, 3)), cost="none"))
    assert [choice.winner for choice in stop.value.doubts[0].choices] == ["Alfa", "Beta"]


def test_names_that_come_again_in_a_table_further_along_are_no_ratings():
    rows = [
        f"{code},{name},{x},{y},,{code},{name},{x / 9:.3f},{y / 7:.3f}"
        for code, name, x, y in [
            ("A1", "Oak", 2, 7),
            ("A2", "Elm", 9, 4),
            ("A3", "Fir", 5, 1),
            ("A4", "Ash", 4, 6),
        ]
    ]
    table = read(" / ".join(["Code,Name,x,y,,Code,Name,x,y", *rows]))
    assert cells(table) == {"x": [2, 9, 5, 4], "y": [7, 4, 1, 6]}


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from([2, 3, 5]), st.sampled_from([1, 10]))
def test_marks_that_repeat_or_add_up_by_chance_are_never_taken_for_working(seed, top, step):
    random = np.random.default_rng(seed)
    n, m = random.integers(3, 10), random.integers(2, 6)
    marks = step * random.integers(1, top + 1, (n, m))[np.sort(random.integers(0, n, n))]
    rows = [f"item{i}," + ",".join(map(str, row)) for i, row in enumerate(marks)]
    try:
        table = read(" / ".join(["Supplier," + ",".join("pqrst"[:m]), *rows]))
    except ic.InputError as stop:
        assert stop.doubts  # noqa: PT017
    else:
        assert np.transpose(list(cells(table).values())).tolist() == marks.tolist()


def winner(table):
    return (ranking := ic.rank(table)).table.items[ranking.scores.argmax()]


def test_a_winner_that_fails_a_check_is_asked_about():
    text = "name,licence,x,y / a,Fail,5,5 / b,Pass,4,3 / c,Pass,2,3"
    with pytest.raises(ic.InputError, match="what is 'licence'") as stop:
        ic.rank(read(text, cost="none"))
    assert [choice.winner for choice in stop.value.doubts[0].choices[::2]] == ["b", "a"]
    assert winner(read(text, cost="none", assume=True)) == "b"
    assert len(read(text)) == 3


def test_unit_prices_count_times_their_quantities():
    text = "Item,Qty,Alfa,Beta / Paper,2000,21,23.5 / Toner,500,82,70 / Total,,83000,82000"
    table = answered(text, "columns", cost="Total")
    assert cells(table) == {"Total": [83000, 82000]}
    later = read(text.replace("500,", "100,"), reading=table.reading)
    assert cells(later) == {"Total": [50200, 54000]}


def test_a_row_below_the_mean_is_asked_about():
    text = "name,x,y / a,98.5,12 / b,91.5,9 / c,95,15 / Average,95,12 / Ziel,99,8"
    assert answered(text, "yardstick").items == ("a", "b", "c")


def test_a_list_of_the_criteria_with_a_number_each_may_be_their_weights():
    text = "name,x,y / a,8,3 / b,4,8 / c,5,5 / ,, / Zzz,, / x,3, / y,1,"
    with pytest.raises(ic.InputError, match="which numbers are the weights") as stop:
        ic.rank(read(text, cost="none"))
    choices = stop.value.doubts[0].choices
    assert [winner(read(text, cost="none", **each.keywords)) for each in choices] == ["a", "b"]


def test_numbers_that_make_a_whole_within_each_category_are_weights():
    text = (
        "Critère,Poids,Sous-critère,Xy,Alfa,Beta / Fit,75%,p,60%,5,3 / ,,q,40%,4,3"
        " / Firm,25%,r,100%,3,5"
    )
    assert weights(read(text)) == {"p": 0.45, "q": 0.3, "r": 0.25}


@pytest.mark.parametrize("role", sorted(FIELD_ROLES.keys() - {"experts", "expert weights"}))
def test_every_role_of_a_field_can_be_typed(role):
    cells = ("Pass", "Fail", "Pass") if role == "must-have" else (7, 9, 8)
    table = read("name,z,x,y / a,{},5,5 / b,{},4,3 / c,{},2,4".format(*cells), role=f"z={role}")
    assert next(field.role for field in table.reading.fields if field.name == "z") == role


def test_an_empty_row_does_not_end_a_table_of_letters():
    assert read("name,stock / a,Y / , / b,Y / c,N / d,N").items == ("a", "b", "c", "d")


def test_a_net_price_that_the_sheet_ranks_is_offered_with_its_direction():
    rows = [["Bidder", "Offer", "Plan", "Green", "Net", "Place"]]
    bids = [("P", 800, 40, 10, 2), ("Q", 860, 110, 20, 1), ("R", 940, 120, 60, 3)]
    for row, (name, offer, plan, green, place) in enumerate(bids, 2):
        net = f"=B{row}-C{row}-D{row}", offer - plan - green
        rows.append([name, offer, plan, green, net, (f"=RANK(E{row},E2:E4,1)", place)])
    table = read(workbook({"Bids": rows}), cost="Offer")
    assert list(cells(table)) == ["Offer", "Plan", "Green"]
    with pytest.raises(ic.InputError, match="gives totals") as stop:
        ic.rank(table)
    assert [choice.winner for choice in stop.value.doubts[0].choices] == ["R", "Q"]


def test_points_that_add_up_count_out_of_the_tops_in_their_headers():
    text = (
        "Vendor,Technical (60),Interview (15),Cost points (25),Total (100)"
        " / P,52,9,20,81 / Q,42,14,23,79 / R,45,12,18,75"
    )
    assert ic.rank(read(text, cost="none")).scores == pytest.approx([0.81, 0.79, 0.75])


def test_points_that_add_up_to_another_winner_are_a_doubt():
    text = "Vendor,x,y,z,Total / P,52,9,20,81 / Q,42,14,23,79 / R,45,12,18,75"
    with pytest.raises(ic.InputError, match="gives totals") as stop:
        ic.rank(read(text, cost="none", amount="x,y,z"))
    assert [choice.winner for choice in stop.value.doubts[0].choices] == ["Q", "P"]


def test_a_column_before_the_items_of_a_tall_header_may_be_the_weights():
    text = (
        ",,Alfa,,Beta, / Criterion,Xy,Judge 1,Judge 2,Judge 1,Judge 2"
        " / p,5,17,16,12,13 / q,2,12,11,17,16 / r,1,10,11,18,17"
    )
    table = answered(text, "columns", "weights")
    assert (table.items, weights(table)) == (("Alfa", "Beta"), {"p": 0.625, "q": 0.25, "r": 0.125})


@pytest.mark.parametrize("total", ["Total", "Xy"])
def test_a_total_of_points_that_were_worked_out_is_offered(total):
    rows = [["Bidder", "Offer", "Merit", "Price points", total]]
    for row, (name, offer, merit) in enumerate(
        [("P", 2000, 61), ("Q", 1600, 54), ("R", 2400, 62)], 2
    ):
        points = f"=30*MIN(B2:B4)/B{row}", 48000 / offer
        rows.append([name, offer, merit, points, (f"=C{row}+D{row}", merit + points[1])])
    with pytest.raises(ic.InputError, match=rf"own '{total}' alone \(P wins\)"):
        ic.rank(read(workbook({"Bids": rows}), cost="Offer"))


def test_a_yes_or_no_without_a_weight_may_be_a_must_have():
    text = "name,valid,x,y / Weight,,60,40 / a,Non,5,5 / b,Oui,4,3 / c,Oui,2,3"
    with pytest.raises(ic.InputError, match=r"only items with 'Oui' compete \(b wins\)"):
        ic.rank(read(text, cost="none"))
    assert (
        winner(read(text.replace("a,Non", "a,Oui").replace("c,Oui", "c,Non"), cost="none")) == "a"
    )


def test_a_header_may_state_any_round_top():
    assert ic.rank(read("name,merit /60 / a,54 / b,45", cost="none")).scores == pytest.approx(
        [0.9, 0.75]
    )


def test_a_total_whose_weights_stand_only_in_its_formula_is_offered():
    rows = [["Bidder", "x", "y", "Xy"]]
    for row, (name, x, y) in enumerate([("P", 90, 60), ("Q", 70, 95), ("R", 50, 50)], 2):
        rows.append([name, x, y, (f"=0.7*B{row}+0.3*C{row}", 0.7 * x + 0.3 * y)])
    with pytest.raises(ic.InputError, match=r"own 'Xy' alone \(P wins\)"):
        ic.rank(read(workbook({"Bids": rows}), cost="none"))


def test_a_line_that_no_item_exceeds_may_give_the_most_points():
    text = "Criterion,Xy,Alfa,Beta,Gamma / p,50,42,38,31 / q,30,22,28,19 / r,20,17,13,20"
    table = answered(text, "most points", cost="none")
    assert ic.rank(table).scores == pytest.approx([0.81, 0.79, 0.70])


def test_the_likeliest_directions_give_the_winner_of_the_sheets_totals():
    text = "Criterion,Weight,a,b,c / Price,50%,5,1,3 / Fit,50%,3,4,3 / Total,,4,2.5,3"
    assert winner(read(text, assume=True)) == "a"


def test_every_criterion_is_not_reversed_to_match_the_sheets_winner():
    # The totals put a first, which it is under equal weights only if less is better on all.
    rows = "a,47,11,2,60,84 / b,35,13,5,53,83 / c,40,14,5,59,80"
    text = f"Bidder,Plan,Staff,Extras,Quality,Total / {rows}"
    ranking = ic.rank(read(text, role=["Quality=total", "Total=total"], assume=True))
    assert {criterion.direction for criterion in ranking.table.criteria} == {"benefit"}

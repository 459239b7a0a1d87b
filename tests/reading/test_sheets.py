"""Synthetic sheets in the arrangements of hand-made ones. Each result was worked out by hand."""

import json
from pathlib import Path

import pytest

import ifsclust as ic
from tests.tables import cells, read

SHEETS = Path(__file__).parents[1] / "cases" / "sheets"
NONE = ["--cost", "none"]


@pytest.fixture
def ranked(run):
    """Rank a sheet. Each answer is part of the label of one choice of the next question."""

    def rank(name, *answers, options=NONE):
        for answer in answers:
            stop = run("rank", SHEETS / name, "--json", *options)
            assert stop.exit_code == 1
            choices = json.loads(stop.stdout)["doubts"][0]["choices"]
            options = [*options, *next(c for c in choices if answer in c["label"])["arguments"]]
        result = run("rank", SHEETS / name, "--json", *options)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return rank


def names(result):
    return [criterion["name"] for criterion in result["criteria"]]


@pytest.mark.parametrize(
    ("name", "out_of", "totals"),
    [
        ("formulas_score_and_points_pl.xlsx", 50, {"Alfa": 37, "Beta": 35, "Gamma": 34}),
        (
            "score_and_points_pairs_de.csv",
            10,
            {"Halle Nord": 4.6, "Halle Ost": 4.1, "Halle West": 4.1},
        ),
        ("equal_weights_points.csv", 500, {"Acme": 350, "Brin": 350}),
        ("subtotal_rows.csv", 1, {"Acme": 0.72, "Brin": 0.76}),
        ("weights_row_twice.csv", 10, {"F1": 6.0, "F2": 8.2, "F3": 4.9}),
    ],
)
def test_the_scores_are_the_weighted_sums(ranked, name, out_of, totals):
    result = ranked(name)
    scores = [score * out_of for score in result["scores"]]
    assert dict(zip(result["items"], scores, strict=True)) == pytest.approx(totals)


@pytest.mark.parametrize(
    ("name", "answers", "count", "winner"),
    [
        ("formulas_steps_below_id.xlsx", [], 4, "Kenari"),
        ("header_hint_changes_sheet.xlsx", [], 3, "Hatch"),
        ("legend_beside_and_above_pt.csv", [], 3, "F1"),
        ("weight_headed_points.csv", ["weights"], 3, "Cora"),
        ("item_target.csv", ["an item"], 3, "Target"),
        ("numbered_criteria.csv", [], 3, "Alpha"),
        ("initials_pt.csv", ["MB is the best"], 4, "F1"),
        ("qualtrics_preview.csv", [], 2, "Acme"),
        ("long_triangular.csv", [], 2, "Oak"),
    ],
)
def test_the_right_item_wins(ranked, name, answers, count, winner):
    result = ranked(name, *answers)
    assert (len(result["items"]), result["winners"]["points"]) == (count, [winner])


@pytest.mark.parametrize(
    ("name", "items", "criteria"),
    [
        ("first_sheet_is_not_the_table.xlsx", "Mill Lane,Dock Road,High Street", 3),
        ("teams.csv", "Design,Legal,Sales,Support", 2),
        ("counter_as_criterion_zh.csv", "1,2,3,4", 3),
        ("msforms_german.csv", "Acme,Brin,Cora", 2),
        ("google_quiz.csv", "1,2,3,4,5,6", 2),
        ("grid_stray_space.csv", "Acme,Brin,Cora", 2),
        ("qualtrics_display_order.csv", "Acme,Brin", 2),
    ],
)
def test_the_items_and_criteria_are_found(ranked, name, items, criteria):
    result = ranked(name)
    assert (",".join(result["items"]), len(result["criteria"])) == (items, criteria)


def test_weights_may_stand_above_the_header(ranked):
    weights = [each["weight"] for each in ranked("formulas_steps_below_id.xlsx")["criteria"]]
    assert weights == pytest.approx([0.6, 0.25, 0.15])


def test_a_pugh_matrix_gives_its_net_results(ranked):
    # The weights sum to 21, so a net result runs from -21 to 21.
    net = [42 * score - 21 for score in ranked("pugh_with_tally_rows.csv")["scores"]]
    assert net == pytest.approx([0, 5, 4, 17])


def test_bidders_are_compared_by_their_total_price(ranked):
    result = ranked("bid_tab.csv", "less is better", options=[])
    assert result["items"] == ["Northgate", "Pellam", "Rook Bros"]
    assert result["scores"] == pytest.approx([1, 16060 / 18980, 16060 / 17800])


def test_the_matrix_is_offered_without_its_working_steps(ranked):
    result = ranked("working_steps_below.csv", "A1:D4, with", options=["--cost", "Price"])
    assert result["items"] == ["Van A", "Van B", "Van C"]
    assert names(result) == ["Price", "Range", "Seats"]


def test_codes_above_the_header_give_directions(ranked):
    result = ranked("direction_codes_above_header.csv", options=[])
    assert (names(result)[0], result["criteria"][0]["direction"]) == ("Distance", "cost")
    assert result["winners"]["points"] == ["Shop 3"]


def test_chinese_scales_of_agreement_are_ratings(ranked):
    assert [each["kind"] for each in ranked("agree_scale_zh.csv")["criteria"]].count("if") >= 3


def test_a_starred_price_is_read():
    table = ic.read_table(SHEETS / "bid_total_with_star.csv", cost="2,3")
    assert cells(table)["Base bid"] == [16060, 18980, 17800]


def test_units_are_converted_or_refused_by_cell():
    path = SHEETS / "number_units.csv"
    table = ic.read_table(path, number="speed,price", ignore="lead,seats,time")
    speed, price = table.columns
    assert (speed / speed[2]).tolist() == pytest.approx([10, 5, 1, 25])
    assert price.tolist() == [1200, 950, 1050, 990]
    for column, cell in ("lead", "1-2 weeks"), ("time", "1h 30min"):
        with pytest.raises(ic.InputError, match=f"has '{cell}'"):
            ic.read_table(path, number=column, use=column)


@pytest.mark.parametrize("name", ["dollars_kronor.xlsx", "dollars_kronor.ods"])
def test_two_currencies_are_refused(cases, name):
    with pytest.raises(ic.InputError, match="Give them all one unit"):
        ic.read_table(cases / "formats" / name, cost="price")


@pytest.mark.parametrize(
    "name",
    [
        "item_spans_rows.xlsx",
        "block_per_item_ru.csv",
        "experts_in_rows_repeated_questions.csv",
        "if_pairs_numbered.csv",
    ],
)
def test_an_unusual_arrangement_stops(run, name):
    assert run("rank", SHEETS / name, *NONE).exit_code == 1


def test_a_written_reading_gives_proposals_that_span_rows():
    block = ic.Block(
        rows={"row 1": "criteria", "Scale:": "ignored", "Weight:": "weights"},
        columns={
            "column B": "experts",
            "column C": "labels",
            "Proposal": "items",
            "Total": "total",
        },
    )
    reading = ic.Reading(blocks=[block])
    table = ic.read_table(SHEETS / "item_spans_rows.xlsx", reading=reading)
    assert table.items == ("Door chime", "Soil probe", "Cat feeder")
    # A proposal's difficulty is the mean of its parts'.
    assert cells(table) == {"Difficulty": [1.5, 3.5, 2.5], "Price": [3, 2, 4], "Novelty": [1, 4, 3]}
    assert [weight for _, weight in table.weights_rows[0].cells] == ["1", "2", "4"]


def test_a_written_reading_gives_a_block_to_each_item():
    blocks = [
        ic.Block(
            area=f"A{top}:D{top + 2}",
            item=item,
            rows={f"row {top}": "criteria"},
            columns={"column A": "experts"},
        )
        for item, top in (("River", 5), ("Station", 9))
    ]
    terms = {"Высокий": 3, "Средний": 2, "Низкий": 1}
    fields = [ic.Field(name, terms=terms) for name in ("1н", "2в", "3в")]
    reading = ic.Reading(blocks=blocks, fields=fields)
    table = ic.read_table(SHEETS / "block_per_item_ru.csv", reading=reading)
    assert (table.items, len(table.panel.experts)) == (("River", "Station"), 2)
    assert cells(table) == {"1н": [2.5, 1], "2в": [2, 2.5], "3в": [1, 2.5]}


def test_a_written_reading_gives_a_long_table_of_triangles():
    roles = {"decision_maker": "experts", "alternative": "items", "criterion": "criteria"}
    roles |= {"weight_{}": "ignored", "criteria_type": "directions"}
    fields = [
        ic.Field(name, kind="triangular", columns=[f"{name} {part}" for part in "lmu"])
        for name in ("Fit", "Speed")
    ]
    parts = {part: {"role": "values"} for part in "lmu"}
    block = ic.Block(rows={"row 1": "criteria"}, columns=roles | parts)
    table = ic.read_table(
        SHEETS / "long_triangular.csv", reading=ic.Reading(blocks=[block], fields=fields)
    )
    assert cells(table)["Fit"] == [(5.5, 6.5, 7.5), (2.5, 3.5, 4.5)]
    assert ic.rank(table, cost="none").ranks.tolist() == [1, 2]


def test_a_written_reading_gives_repeated_questions_to_their_tools():
    columns = {"How important {}": "ignored"}
    for tool, suffix in ("Saw", ""), ("Drill", ".1"):
        columns[f"Rate this tool on '{{}}'{suffix}"] = {"item": tool, "criterion": "{}"}
    block = ic.Block(expert="Expert {}", rows={"row 1": "labels"}, columns=columns)
    path = SHEETS / "experts_in_rows_repeated_questions.csv"
    table = ic.read_table(path, reading=ic.Reading(blocks=[block]))
    assert (table.items, len(table.panel.experts)) == (("Saw", "Drill"), 3)
    # Good, fair and very good average to <2/3, 0.7/3>. Bad, bad and fair average to <1/3, 1.6/3>.
    assert table.columns[0].ravel() * 3 == pytest.approx([2, 0.7, 1, 1.6])


def test_a_written_reading_pairs_numbered_columns():
    fields = [ic.Field(e, kind="if", columns=[f"{e}_1", f"{e}_2"]) for e in ("e1", "e2")]
    reading = ic.Reading(blocks=[ic.Block(rows={"row 1": "criteria"})], fields=fields)
    table = ic.read_table(SHEETS / "if_pairs_numbered.csv", reading=reading)
    assert (len(table), list(cells(table))) == (4, ["e1", "e2"])
    assert cells(table)["e2"] == [(0.8, 0.1), (0.5, 0.4), (0.9, 0), (0.3, 0.3)]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("pairwise_matrix.csv", "is a pairwise matrix of Rent, Access, Light, Noise"),
        ("pairwise_matrix.csv", "ifsclust weights"),
        ("pairwise_blocks.csv", "The items are not compared on Light"),
    ],
)
def test_pairwise_judgments_are_not_ranked_as_items(run, cases, name, said):
    result = run("rank", cases / "weights" / name, *NONE)
    assert (result.exit_code, said in result.stderr) == (1, True)


def test_a_sparse_long_table_is_refused():
    rows = (f"i{i},c{(7 * i + k) % 3000},{k + 1}" for i in range(10_000) for k in range(3))
    with pytest.raises(ic.InputError, match="10,000 rows by 3,000 criteria, with only 30,000"):
        read("\n".join(["item,criterion,score", *rows]))


def asked(path, **options):
    """The questions about a table, apart from those on directions and scales."""
    try:
        return [d.question for d in ic.read_table(path, **options).doubts if not d.topic]
    except ic.InputError as error:
        return [doubt.question for doubt in error.doubts]


def test_no_example_asks_anything(examples):
    paths = sorted(examples.glob("*.csv"))
    assert len(paths) > 5
    assert [question for path in paths for question in asked(path)] == []


def test_no_clean_public_table_asks_anything(public_data):
    paths = [*public_data.glob("classes/*.csv"), *public_data.glob("products/*.*")]
    questions = [question for path in paths for question in asked(path)]
    assert len(paths) > 30
    assert [question for question in questions if "'rotary'" not in question] == []

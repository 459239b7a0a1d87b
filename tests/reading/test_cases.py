"""Small synthetic files in the shapes that people's own tables have."""

from pathlib import Path

import numpy as np
import pytest

import ifsclust as ic
from tests.tables import cells

CASES = Path(__file__).parents[1] / "cases"
SIX = "Acme,Borealis,Cobalt,Delta,Evergreen,Fulcrum"
CAFE = "Rate the cafe - Coffee,Rate the cafe - Seats,Rate the cafe"
# The number of items, the first of them, the criteria, and the number of experts.
READ = {
    "items_across_top.csv": (6, "Arlo", "Price,Battery hours,Weight kg,Warranty years", 0),
    "scorecard_across.csv": (4, "Acme", "Quality,Delivery,Service,Price score", 0),
    "long_form_experts.csv": (3, "Arlo,Brin,Coda", "grip,finish", 2),
    "forms_goodpoor.csv": (6, SIX, "Quality,Delivery,Service", 12),
    "forms_likert.csv": (6, SIX, "Quality,Delivery,Service", 12),
    "forms_1to5.csv": (6, SIX, "Quality,Delivery,Service", 12),
    "msforms_long.xlsx": (6, SIX, "Quality meets spec,Delivery,Service,Overall (1-5)", 12),
    "qualtrics_three_header_rows.csv": (24, "R_3e8zq", f"{CAFE} - Music", 0),
    "qualtrics_multiline_question.csv": (
        *(24, "R_3e8zq"),
        *(f"{CAFE} Think of your last visit - Music", 0),
    ),
    "agree_scale.csv": (24, "1", "Age,The tea is hot,The queue is short,The chairs are soft", 0),
    "if_pairs_suffix_n.csv": (5, "Arlo", "q1,q2", 0),
    "label_column.csv": (16, "s1", "length,width", 0),
    "survey_weight_column.csv": (30, "1", "q1,q2,q3,q4,q5,q6", 0),
    "criteria_like_identifiers.csv": (5, "Arlo", "Price,Brand name,Business model,Clean code", 0),
    "row_counter_with_gaps.csv": (12, "Arlo", "price,life", 0),
    "names_from_repeated_column.csv": (24, "K11x", "mass,length", 0),
    "side_table_same_height.xlsx": (6, "1", "error,speed", 0),
    "stacked_working_tables.xlsx": (4, "P1", "K1,K2,K3", 0),
    "expert_sheets_corner_differs.xlsx": (5, "P1", "K1,K2,K3", 3),
    "units_row_one_cell.csv": (4, "Arlo", "quality,delivery,service,price", 3),
    "size_line_first.txt": (6, "1", "column 1,column 2,column 3,column 4", 0),
    "expert_name_typo.csv": (3, "Arlo", "quality,service", 2),
    "euro_cp1252.csv": (4, "Acme 0", "Price,Weight,Rating", 0),
    "weka.arff": (4, "1,2", "watts,litres", 0),
    "stray_far_cell.xlsx": (8, "x1", "a", 0),
}


def case(name, **options):
    return ic.read_table(CASES / "tables" / name, **options)


def ranks(table, **options):
    return dict(zip(table.items, ic.rank(table, **options).ranks.tolist(), strict=True))


@pytest.mark.parametrize("name", READ)
def test_a_case_gives_its_items_criteria_and_experts(name):
    table, (count, first, criteria, experts) = case(name), READ[name]
    assert (len(table), ",".join(cells(table))) == (count, criteria)
    assert ",".join(table.items).startswith(first + ",") or ",".join(table.items) == first
    assert (len(table.panel.experts) if table.panel else 0) == experts


def test_a_scorecard_is_ranked_by_its_own_weights():
    table = case("scorecard_across.xlsx")
    assert [c.category for c in table.criteria[::2]] == ["Technical", "Logistics", "Commercial"]
    ranking = ic.rank(table, cost="none")
    assert ranking.weights.values == pytest.approx([0.3, 0.1, 0.2, 0.05, 0.25, 0.1])
    assert ranking.scores[0] * 5 == pytest.approx(1.5 + 0.4 + 1 + 0.15 + 0.5 + 0.3)


@pytest.mark.parametrize("name", ["likert_price.csv", "forms_likert.csv", "ballots.csv"])
def test_acme_alone_is_first(name):
    assert [item for item, rank in ranks(case(name)).items() if rank == 1] == ["Acme"]


def test_abstention_is_hesitancy():
    assert cells(case("votes.csv"))["Quality"][:4] == [
        (0.9, 0.1),
        (0.8, 0.1),
        (0.5, 0.3),
        (0.4, 0.2),
    ]
    assert cells(case("ballots.csv"))["Quality"] == [(1, 0), (0.2, 0), (0.8, 0.2), (0.2, 0.8)]


def test_codes_describe_and_weights_weigh():
    labelled = case("label_column.csv")
    assert labelled.descriptions.columns == ["class"]
    assert "--truth class" in labelled.notes[0]
    assert case("weka.arff").descriptions.columns == ["body"]
    assert case("survey_weight_column.csv").take([2, 0]).item_weights.tolist() == [1.9, 0.6]


@pytest.mark.parametrize(
    ("name", "directions"),
    [
        ("directions_above_header.csv", ["cost", "benefit", "benefit"]),
        ("directions_in_header_words.csv", ["benefit", "cost"]),
    ],
)
def test_directions_are_as_the_table_says(name, directions):
    assert [criterion.direction for criterion in case(name).criteria] == directions


def test_prices_keep_their_currency():
    assert cells(case("rupee_text_prices.xlsx"))["price"][0] == 31_450
    assert case("euro_cp1252.csv").criteria[0].unit == "€"


def test_a_stop_blames_the_cause_alone():
    with pytest.raises(ic.InputError, match="the header has 4 names"):
        case("header_one_name_short.csv")
    with pytest.raises(ic.InputError, match="'about 120'") as stop:
        case("dirty_cell_first_row.csv")
    assert "--header" not in str(stop.value)
    with pytest.raises(ic.InputError, match=r"(?s)--id UserID.*--id shopID"):
        case("long_form_ratings.csv")


def test_a_header_may_stand_above_the_weights_and_a_gap():
    table = case("grouped_header_and_weights.xlsx")
    assert ic.weigh(table).values == pytest.approx([0.4 * 2 / 3, 0.4 / 3, 0.6 * 5 / 9, 0.6 * 4 / 9])
    assert (table.items, len(table.criteria)) == (("Arlo", "Brin", "Coda", "Dune"), 4)


def test_99_among_scores_is_asked_about():
    path = CASES / "grouping/dont_know_code_99.csv"
    with pytest.raises(ic.InputError, match="--missing 99"):
        ic.read_table(path)
    assert np.nanmax(ic.read_table(path, missing=99).columns) == 5


@pytest.mark.parametrize("name", ["forms_1to5.csv", "qualtrics_three_header_rows.csv"])
@pytest.mark.parametrize("layout", [[], ["--layout", "rows"]])
def test_no_address_is_shown(run, name, layout):
    for command in (
        ["inspect", "--json"],
        ["rank", "--cost", "none", "--blanks", "estimate", "--json"],
    ):
        result = run(*command, CASES / "tables" / name, *layout)
        assert result.exit_code == 0
        assert "@" not in result.output
        assert "192.0.2." not in result.output


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
@pytest.mark.parametrize(
    "name", ["forms_likert.csv", "msforms_long.xlsx", "units_row_one_cell.csv"]
)
def test_an_export_of_several_experts_reads_back(tmp_path, name, suffix):
    table, path = case(name), tmp_path / f"out{suffix}"
    ic.write_table(ic.cluster(table, c=2), path)
    again = ic.read_table(path)
    assert (again.items, cells(again)) == (table.items, cells(table))
    assert again.panel.experts == table.panel.experts
    assert "keeps no row of weights" in " ".join(again.notes)

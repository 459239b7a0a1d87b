"""Interval-valued, q-rung, interval and triangular criteria, from the file to each answer."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import gmean

import ifsclust as ic
from ifsclust.ranking.methods import FORMULAS
from tests.flags import messages_name_flags  # noqa: F401

approx = pytest.approx
PUBLISHED = Path(__file__).parents[1] / "published" / "tables"

# A synthetic cell of each kind that is better for a larger x in [0, 1], and its --kind.
CELLS = {
    "interval-if": (
        lambda x: (
            f"([{0.7 * x:.2f}, {0.7 * x + 0.1:.2f}], [{0.7 - 0.7 * x:.2f}, {0.8 - 0.7 * x:.2f}])"
        ),
        None,
    ),
    "q-rung": (lambda x: f"({0.3 + 0.6 * x:.2f}, {0.9 - 0.6 * x:.2f})", "pythagorean"),
    "interval": (lambda x: f"[{10 + 30 * x:.0f}, {14 + 34 * x:.0f}]", None),
    "triangular": (lambda x: f"({1 + 6 * x:.1f}, {2 + 6.5 * x:.1f}, {3 + 7 * x:.1f})", None),
}
LEVELS = [
    (1, 1),
    (0.9, 0.8),
    (0.8, 0.95),
    (0.85, 0.9),
    (0.2, 0.05),
    (0.1, 0.25),
    (0.15, 0.1),
    (0, 0),
]
every_kind = pytest.mark.parametrize("kind", CELLS)


def saved(tmp_path, rows, name="table.csv"):
    """Rows are parted by " / " and cells by "|"."""
    lines = (",".join(f'"{cell}"' for cell in row.split("|")) for row in rows.split(" / "))
    (tmp_path / name).write_text("\n".join(lines) + "\n")
    return tmp_path / name


def file_of(tmp_path, kind):
    cell = CELLS[kind][0]
    rows = (f"item {at}|{cell(x)}|{cell(y)}" for at, (x, y) in enumerate(LEVELS))
    return saved(tmp_path, " / ".join(["name|fit|finish", *rows]))


def table_of(tmp_path, kind):
    return ic.read_table(file_of(tmp_path, kind), kind=CELLS[kind][1], cost="none")


def test_intervals_that_look_like_pairs_stop_the_run(cases):
    path = cases / "numbers" / "intervals_or_pairs.csv"
    for read in ic.read_table, ic.read_matrix:
        with pytest.raises(ic.InputError, match="an interval or an IF pair"):
            read(path)
    assert ic.rank(ic.read_table(path, kind="interval"), cost="none").ranks.tolist() == [3, 1, 2]
    assert ic.read_table(path, kind="if").criteria[0].kind == "if"


def test_pythagorean_pairs_are_offered_and_never_guessed(cases):
    path = cases / "numbers" / "pythagorean_cells.csv"
    with pytest.raises(ic.InputError, match="--kind pythagorean"):
        ic.read_table(path)
    ranking = ic.rank(ic.read_table(path, kind="pythagorean"), weights="equal")
    assert ranking.scores[0] == approx((2 + 0.81 - 0.09 + 0.49 - 0.36) / 4)


def test_cells_that_show_their_kind(cases):
    def kinds(name):
        return [c.kind for c in ic.read_table(cases / "numbers" / f"{name}_cells.csv").criteria]

    assert kinds("interval_if") == ["interval-if"] * 2
    assert kinds("triangular") == ["triangular", "triangular", "number"]


@pytest.mark.parametrize(
    ("cells", "asked", "kind", "first"),
    [
        (["[3, 5]", "[4, 9]", "6"], None, "interval", [3, 5]),
        (["[0,5; 0,7]", "[0,6; 0,9]"], None, "interval", [0.5, 0.7]),
        (["[100,200]", "[150,300]"], None, "interval", [100, 200]),
        (["3-5", "4 to 9", "10–12"], "interval", "interval", [3, 5]),
        (["(3, 5)", "(4, 9)"], "interval", "interval", [3, 5]),
        (["[0.6, 0.3]", "[0.2, 0.7]"], None, "if", [0.6, 0.3]),
        (["(0.1, 0.3)", "(0.2, 0.7)"], None, "if", [0.1, 0.3]),
        (["(0.1, 0.3, 0.6)", "(0.2, 0.3, 0.5)"], None, "if", [0.1, 0.3]),
        (["(0.1, 0.3, 0.6)", "(0.2, 0.3, 0.5)"], "triangular", "triangular", [0.1, 0.3, 0.6]),
        (["(0.7, 0.9, 1)", "(0, 0.1, 0.3)"], None, "triangular", [0.7, 0.9, 1]),
        (["<[0,4;0,5];[0;0,1]>", "<[0,1], [0,0]>"], None, "interval-if", [0.4, 0.5, 0, 0.1]),
        (["(0.9, 0.6)", "(0.2, 0.1)"], "fermatean", "q-rung", [0.9, 0.6]),
        (["(0.9, 0.9)", "(0.2, 0.1)"], "q=7", "q-rung", [0.9, 0.9]),
    ],
)
def test_cells_as_typed(tmp_path, cells, asked, kind, first):
    rows = [f"item {at}|{cell}" for at, cell in enumerate([*cells, "n/a"])]
    table = ic.read_table(saved(tmp_path, " / ".join(["name|x", *rows])), kind=asked)
    assert (table.criteria[0].kind, table.columns[0][0].tolist()) == (kind, first)
    assert np.isnan(table.columns[0][-1]).all()


@pytest.mark.parametrize(
    ("cells", "asked", "message"),
    [
        (["[3, 5]"] * 4 + ["[9, 4]"], None, "row 6 has '[9, 4]'. Each cell must be an interval"),
        (["[0.1, 0.2]"] * 4 + ["[0.3, 0.2]"], None, "an interval or an IF pair"),
        (["[0.1, 0.2]"] * 4 + ["[0.5, 0.6]"], None, "an interval or an IF pair"),
        (["[900, 1,200]", "[800, 950]"], None, "thousands or decimals"),
        (["(3, 5)", "(4, 9)"], None, "--kind interval"),
        (["(1, 2, 3)", "(2, 3, 4)", "(1, 3, 2)"], None, "row 4 has '(1, 3, 2)'"),
        (["(1, 2, 3)", "(2, 3, 4)", "(1, 3)"], None, "holds triangular numbers such as"),
        (["([0.1,0.2],[0.1,0.2])", "([0.4,0.7],[0.3,0.4])"], None, "row 3 has"),
        (["(0.9, 0.3)", "(0.9, 0.6)"], "pythagorean", "row 3 has '(0.9, 0.6)'"),
        (["1", "5"], "triangular", "--kind has no effect"),
        (["1", "5"], "pythagoran", "Did you mean 'pythagorean'?"),
    ],
)
def test_bad_cells_are_named(tmp_path, cells, asked, message):
    rows = [f"item {at}|{cell}" for at, cell in enumerate(cells)]
    with pytest.raises(ic.InputError, match=re.escape(message)):
        ic.read_table(saved(tmp_path, " / ".join(["name|x", *rows])), kind=asked)


def test_a_low_and_a_high_are_one_interval_only_if_asked(tmp_path):
    path = saved(tmp_path, "name|days_low|days_high|fit / a|3|5|(0.2, 0.6) / b|4|9|(0.5, 0.1)")
    table = ic.read_table(path)
    assert len(table.criteria) == 3
    assert "--kind interval" in table.notes[-1]
    joined = ic.read_table(
        saved(tmp_path, "name|days_low|days_high / a|3|5 / b|4|9"), kind="interval"
    )
    assert joined.columns[0].tolist() == [[3, 5], [4, 9]]


def test_published_tables_give_their_figures():
    table, weights = ic.read_table(PUBLISHED / "ivif_investment.csv"), [0.35, 0.25, 0.4]
    grouping = ic.cluster(table, 2, weights=weights, m=2, tol=1e-12)
    own = grouping.memberships[:, grouping.labels[0]]
    assert own == approx([0.9938, 0.0452, 0.2458, 0.1725], abs=1e-4)
    assert grouping.partition.objective == approx(0.0275037550)
    by_entropy = ic.weigh(table, "entropy", "szmidt-kacprzyk")
    assert by_entropy.values == approx([0.3211, 0.3507, 0.3282], abs=1e-4)
    chen = ic.rank(ic.read_table(PUBLISHED / "tfn_chen2000.csv"), "topsis", cost="none")
    assert chen.ranks.tolist() == [3, 1, 2]


@pytest.mark.parametrize(
    ("terms", "asked", "kind", "top"),
    [
        ("term|low|peak|high / weak|0|1|3 / strong|7|9|10", None, "triangular", [7, 9, 10]),
        ("weak|0|1|3 / fair|3|5|7 / strong|7|9|10", None, "triangular", [7, 9, 10]),
        ("term|value / weak|[0, 3] / strong|[7, 10]", None, "interval", [7, 10]),
        ("term|low|high / weak|0|0.2 / strong|0.3|0.5", None, "interval", [0.3, 0.5]),
        ("term|mu|nu / weak|0.3|0.9 / strong|0.9|0.3", "pythagorean", "q-rung", [0.9, 0.3]),
        (
            "term|a|b|c|d / weak|0|.1|.7|.8 / strong|.7|.8|0|.1",
            None,
            "interval-if",
            [0.7, 0.8, 0, 0.1],
        ),
    ],
)
def test_terms_of_each_kind_reach_weights_and_models(tmp_path, terms, asked, kind, top):
    rows = "name|x|y / a|strong|weak / b|weak|strong / c|weak|weak / weight|strong|weak"
    path = saved(tmp_path, rows)
    table = ic.read_table(path, terms=saved(tmp_path, terms, "terms.csv"), kind=asked)
    assert (table.criteria[0].kind, table.columns[0][0].tolist()) == (kind, top)
    assert ic.rank(table).ranks.tolist() == [1, 2, 3]
    grouping = ic.cluster(table, 2)
    assert "strong" in ic.summary(grouping)
    ic.save_model(grouping, tmp_path / "model.json")
    assert ic.load_model(tmp_path / "model.json").criteria == table.criteria
    assert ic.assign(tmp_path / "model.json", path).labels.tolist() == grouping.labels.tolist()


def test_weights_are_read_in_the_kind_of_their_column(tmp_path):
    rows = "name|x|y / a|[0.1, 0.2]|[0.3, 0.4] / b|[0.2, 0.3]|[0.1, 0.2]"
    rows += " / weight|[0.1, 0.3]|[0.5, 0.7]"
    table = ic.read_table(saved(tmp_path, rows), kind="interval")
    assert ic.weigh(table).values == approx([0.25, 0.75])
    assert ic.weigh(table, "x=(1,2,3),y=(3,6,9)").values == approx([0.25, 0.75])
    with pytest.raises(ic.InputError, match="interval or an IF pair"):
        ic.weigh(table, "x=[0.1,0.3],y=[0.2,0.4]")


@every_kind
@pytest.mark.parametrize("merge", ["mean", "ifwa", "ifwg"])
def test_experts_merge_as_the_algebra_averages(tmp_path, kind, merge):
    cell, asked = CELLS[kind]
    rows = f"expert|name|x / p|a|{cell(0.2)} / q|a|{cell(0.9)} / p|b|{cell(0.5)} / q|b|"
    table = ic.read_table(saved(tmp_path, rows), kind=asked, merge=merge, expert_weights="1,3")
    given = ic.read_matrix(
        saved(tmp_path, f"{cell(0.2)}|{cell(0.9)} / {cell(0.5)}|{cell(0.5)}"), kind=asked
    )
    rated = kind in ("interval-if", "q-rung")
    average = getattr(ic, merge) if rated and merge != "mean" else ic.ifmean
    expected = np.asarray(average(given, [1, 3]))
    if merge == "ifwg" and not rated:
        expected = gmean(np.asarray(given), axis=1, weights=[[1], [3]])
    assert table.columns[0].ravel() == approx(expected.ravel())
    assert table.disagreements()[0].item == "a"


@every_kind
def test_every_method_finds_the_two_groups_and_the_order(tmp_path, kind):
    table = table_of(tmp_path, kind)
    assert {criterion.kind for criterion in table.criteria} == {kind}
    for method in ic.METHODS:
        assert ic.cluster(table, 2, method=method).labels.tolist() == [0] * 4 + [1] * 4, method
    for method in "points", *FORMULAS:
        assert ic.rank(table, method).ranks[[0, -1]].tolist() == [1, 8], method
        assert ic.rank(table, method, cost="fit,finish").ranks[[0, -1]].tolist() == [8, 1], method


def test_q_rung_pairs_rank_and_group_as_their_if_numbers(tmp_path):
    matrix = ic.read_matrix(file_of(tmp_path, "q-rung"), kind="pythagorean")
    for method in "points", *FORMULAS:
        assert ic.rank(matrix, method).scores == approx(ic.rank(matrix.to_if(), method).scores)
    assert ic.cluster(matrix, 2).memberships == approx(ic.cluster(matrix.to_if(), 2).memberships)


@every_kind
def test_matrices_frames_and_files_hold_the_same_table(tmp_path, kind):
    table, asked = table_of(tmp_path, kind), CELLS[kind][1]
    matrix = ic.read_matrix(table.file, kind=asked)
    assert ic.DecisionTable.from_matrix(matrix).with_costs("none") == table
    assert ic.weigh(matrix) == ic.weigh(table)
    asked = asked or ("interval" if kind == "interval" else None)
    assert ic.DecisionTable.from_frame(table.to_frame(), kind=asked, cost="none") == table
    ic.write_matrix(matrix, tmp_path / "cells.csv")
    matrix.to_frame().write_csv(tmp_path / "columns.csv")
    for name in "cells.csv", "columns.csv":
        assert ic.read_matrix(tmp_path / name, kind=asked) == matrix


def test_plain_matrices_and_a_frame_of_numbers():
    grades = ic.FuzzyMatrix([[0.9, 0.8], [0.1, 0.3], [0.8, 0.8], [0.2, 0.1]])
    assert ic.rank(grades, weights="equal").scores == approx([0.85, 0.2, 0.8, 0.15])
    assert len(ic.compare(grades, 2, methods=["fcm", "kmeans"]).to_frame()) == 2
    frame = pd.DataFrame({"name": ["a", "b"], "x": [ic.TFN(1, 2, 3), ic.TFN(2, 3, 5)]})
    assert ic.DecisionTable.from_frame(frame).columns[0].tolist() == [[1, 2, 3], [2, 3, 5]]


def test_entropy_may_be_a_function(tmp_path):
    matrix = ic.IFMatrix([[0.1, 0.5], [0.3, 0.4], [0.2, 0.9]], [[0.1, 0.3], [0.1, 0.6], [0.2, 0.1]])
    doubt = {"entropy": lambda mu, nu: 1 - mu - nu}
    assert ic.weigh(matrix, **doubt).entropies == approx([2 / 3, 0.2 / 3])
    assert ic.rank(matrix, **doubt).weights.values == approx([1 / 3.8, 2.8 / 3.8])
    grouping = ic.cluster(matrix, 2, **doubt)
    assert grouping.weights.values == approx([1 / 3.8, 2.8 / 3.8])
    ic.write_table(grouping, tmp_path / "groups.xlsx")


@every_kind
def test_a_saved_model_places_new_items(tmp_path, kind, run):
    cell, asked = CELLS[kind]
    read = [file_of(tmp_path, kind), "--cost", "none", *(["--kind", asked] if asked else [])]
    model, out = tmp_path / "model.json", tmp_path / "out.csv"
    done = run("cluster", *read, "--c", 2, "--save", model, "--out", out, "--explain")
    assert done.exit_code == 0, done.stderr
    assert pl.read_csv(out)["group"].to_list() == ["G1"] * 4 + ["G2"] * 4
    new = saved(
        tmp_path, f"name|finish|fit / x|{cell(0.1)}|{cell(0.1)} / y|{cell(0.9)}|", "new.csv"
    )
    assert ic.assign(model, new).labels.tolist() == [1, 0]


@every_kind
def test_every_command_runs_on_a_skewed_table_with_a_blank(tmp_path, kind, run):
    cell, asked = CELLS[kind]
    levels = [0, 0.01, 0.02, 0.03, 0.04, 0.4, 0.8, 0.82, 0.84, 0.86, 0.9, 1]
    rows = [f"P{at}|{cell(x)}|{cell(1 - x) * (at != 3)}|{20 + at}" for at, x in enumerate(levels)]
    path = saved(tmp_path, " / ".join(["name|fit|finish|price", *rows]))
    read = ["--cost", "price", *(["--kind", asked] if asked else [])]
    for (command, *more), expected in {
        ("inspect",): kind.replace("if", "IF"),
        ("weights",): "finish",
        ("cluster",): "Stands out",
        ("rank", "--stability"): "Wins when",
        ("rank", "--why", "P0,P11"): "Points for P0",
        ("item", "P6", "--c", 2): "To be first",
    }.items():
        assert expected in run(command, path, *more, *read).stdout


def test_a_bare_partition_of_wide_criteria_is_drawn_by_their_means(tmp_path):
    from ifsclust.report.plots.data import Scene

    table = table_of(tmp_path, "interval-if")
    scene = Scene.of(ic.cluster(table, 2).partition)
    assert scene.cells(1) == approx(table.columns[1].reshape(-1, 2, 2).mean(axis=2))


@pytest.mark.parametrize(
    "terms",
    [
        "Term|Short|TFN / Poor|P|(0,1,3) / Very good|VG|(9,10,10)",
        "Term|Short|l|m|u / Poor|P|0|1|3 / Very good|VG|9|10|10",
        "Term|TFN / Poor (P)|(0,1,3) / Very good (VG)|(9,10,10)",
    ],
)
def test_terms_may_stand_with_their_abbreviations(tmp_path, terms):
    source = saved(tmp_path, "name|fit / a|VG / b|P / c|very good")
    table = ic.read_table(source, terms=saved(tmp_path, terms, "terms.csv"))
    assert table.columns[0].tolist() == [[9, 10, 10], [0, 1, 3], [9, 10, 10]]


def test_triangles_merge_by_their_geometric_mean(tmp_path):
    source = saved(tmp_path, "expert|name|fit / 1|a|(1,2,4) / 2|a|(4,8,9) / 1|b|(0,1,3) / 2|b|")
    assert ic.read_table(source, merge="ifwg").columns[0] == approx(
        np.array([[2, 4, 6], [0, 1, 3]])
    )


def test_a_pythagorean_cell_may_give_its_hesitancy(tmp_path):
    rows = "name|fit / a|(0.9,0.3,0.32) / b|(0.7,0.6,0.39) / c|(0.6,0.8,{})"
    table = ic.read_table(saved(tmp_path, rows.format(0)), kind="pythagorean")
    assert table.columns[0].tolist() == [[0.9, 0.3], [0.7, 0.6], [0.6, 0.8]]
    with pytest.raises(ic.InputError, match="row 4"):
        ic.read_table(saved(tmp_path, rows.format(0.5)), kind="pythagorean")


def test_a_set_gives_weights_by_name_or_in_order():
    matrix = ic.FuzzyMatrix([[0.1, 0.9], [0.8, 0.3]], columns=["x", "y"])
    for weights in (
        ic.IFSet([(0.6, 0.2), (0.2, 0.6)]),
        ic.IFSet({"y": (0.2, 0.6), "x": (0.6, 0.2)}),
        ic.FuzzySet({"y": 0.3, "x": 0.9}),
    ):
        assert ic.weigh(matrix, weights).values == approx([0.75, 0.25])
    assert ic.ifmean(matrix.to_if(), weights).mu == approx([0.3, 0.675])
    assert [dict(row.items()) for row in matrix] == [{"x": 0.1, "y": 0.9}, {"x": 0.8, "y": 0.3}]


@pytest.mark.parametrize("stem", ["C", "Criterion ", "指标"])
def test_numbered_criteria_are_not_named_like_a_cost(tmp_path, stem):
    source = saved(tmp_path, f"name|{stem}1|{stem}2 / a|10|200 / b|20|300 / c|30|700")
    table = ic.read_table(source, cost=f"{stem}2")
    assert [each.direction for each in table.criteria] == ["benefit", "cost"]

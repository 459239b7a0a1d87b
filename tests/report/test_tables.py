"""Results as Markdown and LaTeX, and a user's own ranking."""

import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from tests.tables import read

FRAME = pl.DataFrame({"a_b": ["R&D | 5% <b>", "[x]\n\\input{y}"], "n": [0.12345, None]})
TEXT = "item,price (cost),fit / A,100,(0.6;0.3) / B,50,(0.2;0.7) / C,, / D,200,(0.9;0.1)"


def test_markdown_keeps_text_as_text():
    assert ic.to_markdown(FRAME, digits=2).splitlines() == [
        r"| a\_b | n |",
        "| --- | --: |",
        r"| R\&D \| 5% \<b\> | 0.12 |",
        r"| \[x\] \\input{y} |  |",
    ]


def test_latex_keeps_text_as_text():
    lines = ic.to_latex(FRAME, digits=2).splitlines()
    assert lines[0] == r"\begin{tabular}{lr}"
    assert lines[4] == r"R\&D \textbar{} 5\% \textless{}b\textgreater{} & 0.12 \\"
    assert lines[5] == r"{[}x{]} \textbackslash{}input\{y\} &  \\"


@pytest.mark.parametrize("command", ["rank", "cluster"])
def test_every_intermediate_table_is_exported(run, examples, command):
    text, latex = (
        run(command, examples / "cars.csv", "--explain", "--format", form).stdout
        for form in ("text", "latex")
    )
    assert latex.count(r"\caption") == text.count("Table ") > 4


@pytest.mark.parametrize(
    "command", [["weights"], ["compare", "--rankings"], ["rank", "--why=y1,y2"]]
)
def test_a_command_prints_markdown(run, examples, command):
    assert "| --- | --: |" in run(*command, examples / "cars.csv", "--format", "markdown").stdout


def test_a_function_ranks_on_cells_in_which_more_is_better():
    def optimist(matrix, weights):
        return matrix.mu @ weights

    ranking = ic.rank(read(TEXT), optimist, weights="equal")
    assert ranking.method == "optimist"
    expected = [(0.5 + 0.6) / 2, (1 + 0.2) / 2, np.nan, (0.25 + 0.9) / 2]
    assert ranking.scores == pytest.approx(expected, nan_ok=True)
    assert ranking.sweep([0.1, 0.9]).row(0) == ("price", 0.5, "D", "B")
    with pytest.raises(ic.InputError, match="a finite score for each of 3 items"):
        ic.rank(read(TEXT), lambda matrix, weights: [1, 2])


def test_points_add_up_by_category():
    criteria = [ic.Criterion(n, "yes/no", "benefit", category=n[0]) for n in ("a1", "a2", "b1")]
    table = ic.DecisionTable("xy", criteria, np.array([[1.0, 0], [1, 0], [0, 1]]))
    points = ic.rank(table, weights=[1, 1, 2]).to_dict()["points_by_category"]
    assert points == [{"a": 0.5, "b": 0}, {"a": 0, "b": 0.5}]


def test_latex_keeps_mu_and_nu_in_one_cell():
    table = read(TEXT)
    pair = r"$\langle 0.60, 0.30 \rangle$"
    assert rf"A & 100.00 & {pair} \\" in ic.to_latex(table, digits=2)
    assert pair in ic.to_latex(ic.rank(table), explain=True, digits=2)
    assert pair in ic.to_latex(ic.IFMatrix([[0.6]], [[0.3]]), digits=2)
    assert "| A | 100.00 | (0.60, 0.30) |" in ic.to_markdown(table, digits=2)


@pytest.mark.parametrize("markup", ["to_latex", "to_markdown"])
def test_a_results_method_takes_what_the_function_takes(cars, markup):
    table = cars.table
    others = table, cars.weights, ic.compare_rankings(table), cars.ranking.why("y1", "y2")
    for result in (cars, cars.ranking, *others):
        text = getattr(result, markup)(explain=True, digits=2)
        assert text == getattr(ic, markup)(result, explain=True, digits=2)
        assert ("Cells as read" in text) == isinstance(result, ic.Grouping | ic.Ranking)

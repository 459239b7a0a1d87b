"""Orders, ranges, categories and files as a table's weights, in the library and the commands."""

import io
import json
import re
import shutil

import attrs
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.judgments.pairwise import Pairwise
from ifsclust.report.findings.award import open_weights

THREE = "item,a (benefit),b (benefit)\nA,100,0\nB,60,60\nC,0,100"
PLAIN = "item,a,b,c,d\nx,11,25,13,40\ny,23,12,38,15\nz,17,19,21,29\n"
BIDS = "item,Price,Quality,Delivery,Service\nx,99,11,11,11\ny,40,99,11,11\nz,11,11,99,99\n"


def table(text=PLAIN, weights=None, categories=None):
    found = ic.read_table(
        io.StringIO(text + (f"Weights,{weights}" if weights else "")), cost="none"
    )
    if categories is None:
        return found
    pairs = zip(found.criteria, categories, strict=True)
    return attrs.evolve(found, criteria=[attrs.evolve(c, category=name) for c, name in pairs])


@pytest.mark.parametrize(
    ("own", "stated", "expected"),
    [
        (None, "d > a = B > c", [10, 10, 3, 25]),
        (None, "c>a", [13, 5, 25, 5]),
        (None, "a=50..60%", [55, 15, 15, 15]),
        (None, "a=0.5..0.6, b=25%", [55, 25, 10, 10]),
        (None, "a=10..30%,b=10..30%,c=20%..40%,d=20..40%", [20, 20, 30, 30]),
        (None, "a=50-60%", [55, 15, 15, 15]),
        (None, "a>=40%, b<20%", [70, 10, 10, 10]),
        (None, "Work=60%", [30, 30, 20, 20]),
        (None, "Work=3,Money=1", [3, 3, 1, 1]),
        (None, "Work=60%,a=10%", [10, 50, 20, 20]),
        (None, "Money>Work", [1, 1, 3, 3]),
        (None, lambda table: range(1, len(table.criteria) + 1), [1, 2, 3, 4]),
        (None, Pairwise({("Work", "c"): 4, ("c", "d"): 1}), [2, 2, 1, 1]),
        ("50%,10%,10%,30%", "d=65%", [25, 5, 5, 65]),
        ("50%,10%,10%,30%", "d=60..70%", [25, 5, 5, 65]),
        ("50%,10%,10%,30%", "d=10", [5, 1, 1, 1]),
        ("50%,10%,10%,30%", "Work=30%", [25, 5, 17.5, 52.5]),
        ("5,1,1,3", "d=7", [5, 1, 1, 7]),
        ("5,1,1,3", "Work=12", [10, 2, 1, 3]),
        ("5,1,1,3", "Money>Work", [10, 2, 9, 27]),
        ("VI,U,VU,VU", "b=very important", [9, 9, 1, 1]),
    ],
)
def test_stated_weights(own, stated, expected):
    found = ic.weigh(table(weights=own, categories=["Work", "Work", "Money", "Money"]), stated)
    assert found.values == pytest.approx(np.array(expected) / sum(expected))
    assert found["c"] == found[2] == found.to_dict()["c"]


@given(st.lists(st.integers(1, 20), min_size=4, max_size=4), st.integers(0, 3), st.booleans())
def test_giving_a_criterion_the_weight_that_it_has_changes_nothing(own, j, as_share):
    weight = f"{100 * own[j] / sum(own)}%" if as_share else own[j]
    rated = table(weights=",".join(map(str, own)))
    found = ic.rank(rated, weights=f"{'abcd'[j]}={weight}", amount="a,b,c,d")
    assert found.weights.values == pytest.approx(np.array(own) / sum(own))


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        (
            "a=60..70%,b=50..60%",
            r"cannot sum to 100%: a=60\.\.70%, b=50\.\.60% come to at least 110%",
        ),
        ("a=5..9%,b=5%,c=5%,d=5%", "come to at most 24%"),
        ("a=60..50%", "is no range"),
        ("a=50..60%,b=3", "'3' is no range"),
        ("a=50..,b=3", "is no range of weights"),
        ("a>b>a", "'a' is named twice"),
        ("a>>b", "lacks a name"),
        ("a>e", "There is no criterion 'e'"),
        ("Work>a", "a would get two weights"),
        ("Work=30%,a=40%", "The weights in 'Work' do not add up"),
        ("a=important", "Words and numbers do not mix"),
        (Pairwise({("a", "b"): 2}), "say nothing of 'c', 'd'"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_bad_weights(stated, message):
    with pytest.raises(ic.InputError, match=message):
        ic.weigh(table(weights="5,1,1,3", categories=["Work", "Work", "", ""]), stated)


def test_a_sign_in_a_name_makes_no_order():
    frame = pl.DataFrame({"item": ["x", "y"], "up >99%": [12, 31], "b": [17, 14]})
    found = ic.weigh(ic.DecisionTable.from_frame(frame), "up >99%=3")
    assert found.values == pytest.approx([0.75, 0.25])


def test_one_weight_leaves_the_winner(run, cases):
    file = cases / "weights" / "one_weight.csv"
    found = json.loads(
        run("rank", file, "--cost", "Price", "--weights", "Price=40%", "--json").stdout
    )
    assert [each["weight"] for each in found["criteria"]] == pytest.approx([0.5, 0.05, 0.05, 0.4])
    assert found["winners"]["points"] == ["Alpha"]


@pytest.mark.parametrize(
    ("stated", "firsts", "sentence"),
    [
        (
            None,
            [0.4, 0.2, 0.4],
            r"were stated\. .* at random, B wins about (19|20|21)% of the time",
        ),
        ("a>b", [0.8, 0.2, 0], r"your priorities, A wins about (79|80|81)% of the time"),
        ("a=50..70%", [0.5, 0.5, 0], r"wins about (4[89]|5[012])%"),
        ("a=95%", [1, 0, 0], None),
    ],
)
@pytest.mark.parametrize("stability", [False, 5])
def test_acceptability_of_a_ranking(stated, firsts, sentence, stability):
    """B wins where a weighs from 40% to 60%."""
    ranking = ic.rank(ic.read_table(io.StringIO(THREE)), weights=stated, stability=stability)
    said = open_weights(ranking)
    assert re.search(sentence, said[0]) if sentence else said == []
    found = ranking.to_dict()
    assert ("acceptability" in found) == bool(stability)
    if stability:
        assert np.array(found["acceptability"])[:, 0] == pytest.approx(firsts, abs=0.015)
        assert [each is None for each in found["central_weights"]] == [not x for x in firsts]


@pytest.mark.parametrize("method", ["points", "topsis"])
@pytest.mark.parametrize("stated", [None, "c>a", "a=10..40%", "a=3"])
def test_acceptability_does_not_depend_on_the_order_of_the_columns(method, stated):
    frame = pl.read_csv(io.StringIO(PLAIN))
    tables = (
        ic.DecisionTable.from_frame(x, cost="none", amount="a,b,c,d")
        for x in (frame, frame[:, [0, 3, 1, 4, 2]])
    )
    one, other = (ic.rank(x, method, weights=stated, stability=30).acceptability for x in tables)
    assert one.shares == pytest.approx(other.shares)


def test_a_long_table_gets_its_first_ranks():
    cells = np.random.default_rng(0).uniform(11, 99, (3000, 2))
    frame = pl.DataFrame(
        {"item": [f"i{k}" for k in range(3000)], "a": cells[:, 0], "b": cells[:, 1]}
    )
    ranking = ic.rank(ic.DecisionTable.from_frame(frame, cost="none"), stability=1)
    a = np.linspace(0, 1, 2001)
    firsts = (cells / cells.max(axis=0) @ [a, 1 - a]).argmax(axis=0)
    exact = np.bincount(firsts, minlength=3000) / len(a)
    assert np.nan_to_num(ranking.acceptability.shares[:, 0]) == pytest.approx(exact, abs=0.02)


def test_the_weights_of_a_matrix(run, cases):
    file = cases / "weights" / "ahp_matrix.csv"
    found = json.loads(run("weights", "-", "--json", stdin=file.read_text()).stdout)
    weights = [each["weight"] for each in found["criteria"]]
    assert weights == pytest.approx([0.565, 0.262, 0.118, 0.055], abs=0.0006)
    assert found["consistency_ratio"] == pytest.approx(0.04, abs=0.005)
    by_means = np.array([105, 5, 1 / 5, 1 / 105]) ** 0.25
    found = json.loads(run("weights", file, "--priority", "geometric-mean", "--json").stdout)
    assert [each["weight"] for each in found["criteria"]] == pytest.approx(by_means / sum(by_means))
    found = ic.weigh(table(BIDS), f"geometric-mean:{file}")
    assert found.values == pytest.approx(by_means / sum(by_means))


def test_a_committees_orders(run, cases, tmp_path):
    file = cases / "weights" / "committee_order.csv"
    found = json.loads(run("weights", file, "--json").stdout)
    assert [each["weight"] * 96 for each in found["criteria"]] == pytest.approx([44, 29, 15, 8])
    assert (found["agreement"], found["consistency_ratio"]) == (pytest.approx(0.725), None)
    say = "Finance=0,Legal=0,Estates=1,Operations=0"
    found = json.loads(run("weights", file, "--expert-weights", say, "--json").stdout)
    assert [each["weight"] * 48 for each in found["criteria"]] == pytest.approx([13, 25, 7, 3])
    (bids := tmp_path / "bids.csv").write_text(BIDS)
    for command in (["rank"], ["cluster", "--c", "2"], ["weights"]):
        result = run(*command, bids, "--cost", "none", "--weights", file, "--json")
        assert json.loads(result.stdout)["criteria"][0]["weight"] == pytest.approx(44 / 96)
    winners = ic.rank(table(BIDS), weights=file).member_winners
    assert winners == {"Finance": ["x"], "Legal": ["x"], "Estates": ["y"], "Operations": ["x"]}


def test_a_failed_check_is_a_warning_wherever_the_weights_are_used(examples):
    ranking = ic.rank(ic.read_table(examples / "suppliers.csv"), weights=examples / "committee.csv")
    assert any("(Stores)" in each and "(E21) is 1/3" in each for each in ranking.warnings)


def test_members_answer_in_turn(run, tmp_path):
    (file := tmp_path / "t.csv").write_text(PLAIN.replace(",a,", ",=a+1,"))
    first = run("weights", file, "--ask", "--member", "Ann", stdin="2\nmuch\n0\n\n4\n1/2\n\n")
    assert first.exit_code == 0
    saved = (tmp_path / "t-judgments.csv").read_text()
    assert ",'=a+1," in saved
    assert "/" not in saved
    assert run("weights", file, "--ask", "--member", "Bob", stdin="1\n").exit_code == 1
    assert run("weights", file, "--ask", stdin="1\n" * 4).exit_code == 1
    again = run("weights", file, "--ask", "--member", "Ann", stdin="1\n" * 4)
    assert (again.exit_code, "How many" in again.output) == (1, False)
    assert (tmp_path / "t-judgments.csv").read_text() == saved
    second = run("weights", file, "--ask", "--member", "Bob", "--json", stdin="1\n" * 4)
    assert second.stderr.count("How many times") == 4
    ann, bob = json.loads(second.stdout[second.stdout.index("{") :])["members"]
    assert ann["weights"] == pytest.approx({"=a+1": 4 / 15, "b": 2 / 15, "c": 1 / 15, "d": 8 / 15})
    assert list(bob["weights"].values()) == pytest.approx([0.25] * 4)


def test_only_what_a_matrix_lacks_is_asked(run, tmp_path):
    (file := tmp_path / "m.csv").write_text(",a,b,c\na,1,2,\nb,,1,\nc,,,1\n")
    result = run("weights", file, "--ask", "--save", tmp_path / "all.csv", stdin="4\n\n")
    assert result.stderr.count("How many times") == 2
    found = json.loads(run("weights", tmp_path / "all.csv", "--json").stdout)
    assert [each["weight"] * 7 for each in found["criteria"]] == pytest.approx([4, 2, 1])
    assert run("weights", file, "--ask", "--save", file, stdin="4\n\n").exit_code == 1


def test_each_members_winner_among_compared_items(run, cases, tmp_path):
    file = shutil.copy(cases / "weights" / "pairwise_blocks.csv", tmp_path)
    assert "The items are not compared on Light" in run("weights", file).stdout
    with open(file, "a") as more:  # noqa: PTH123
        more.write("\nLight,Mill,Dock,High\nMill,1,1,1\nDock,,1,1\nHigh,,,1\n")
        more.write("Member: Ann\n,Rent,Access,Light\nRent,1,1/8,1\nAccess,,1,8\nLight,,,1\n")
    members = json.loads(run("weights", file, "--json").stdout)["members"]
    assert [each["winners"] for each in members] == [["Dock"], ["High"]]


def test_how_safe_says_that_no_weights_were_stated(run, examples):
    said = run("rank", "-", stdin=THREE).stdout
    assert re.search(r"were stated\. .* at random, B wins about (19|20|21)% of the time", said)
    assert "No weights were" not in run("rank", "-", "--weights", "equal", stdin=THREE).stdout
    said = run("rank", examples / "suppliers.csv", "--weights", examples / "committee.csv").stdout
    assert "Birch for Finance" in said

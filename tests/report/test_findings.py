"""What is said of a result is the same everywhere, is plain, is true, and adds up."""

import html
import re
from decimal import Decimal
from itertools import combinations

import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.report.answer import Answer
from ifsclust.report.findings.result import findings
from ifsclust.report.findings.scores import of_difference
from ifsclust.report.names import shortened_apart
from ifsclust.report.points import apportioned, tenths
from ifsclust.report.terminal import Terminal
from tests.tables import read


def flowed(text):
    return " ".join(text.split())


def page_text(result, folder):
    ic.write_report(result, folder / "o.html")
    return flowed(html.unescape(re.sub("<[^>]*>", "", (folder / "o.html").read_text("utf-8"))))


def test_the_terminal_the_page_and_the_workbook_say_the_same(suppliers, tmp_path):
    for result in (suppliers, suppliers.ranking):
        ic.write_table(result, tmp_path / "o.xlsx")
        notes = [row[1] for row in openpyxl.load_workbook(tmp_path / "o.xlsx")["notes"].values]
        terminal, page = flowed(ic.summary(result, explain=True)), page_text(result, tmp_path)
        lines = [line for each in findings(Answer.of(result, ""), 3) for line in each.lines]
        assert len(lines) > 15
        for said in (terminal, page, notes):
            assert [line for line in lines if line not in said] == []


def test_known_classes_and_the_reason_for_the_method_are_told_everywhere(tmp_path):
    frame = pl.DataFrame({"size": [1, 2, 4, 21, 23, 26], "kind": list("aaabbb")})
    result = ic.cluster(ic.DecisionTable.from_frame(frame, truth="kind"), 2)
    ic.write_table(result, tmp_path / "o.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "o.xlsx")
    notes, front = (str(list(workbook[sheet].values)) for sheet in ("notes", "answer"))
    for said in (flowed(ic.summary(result, explain=True)), page_text(result, tmp_path), notes):
        assert "100.0% of the items are in the group that matches their known class" in said
        assert "not learned, because fewer than 24 items" in said
        assert "--cost COLS" in said
    assert "not learned" not in ic.summary(result)
    assert "--cost" not in front


def test_the_literatures_terms_wait_for_explain(suppliers, planted):
    jargon = re.compile(r"ifs-fcm|gath-geva|m = 2|Best c|silhouette|mu - nu|auto weights")
    for result in (suppliers, suppliers.ranking, ic.cluster(planted(60, 3))):
        assert jargon.findall(ic.summary(result)) == []
        assert jargon.findall(ic.summary(result, explain=True))


def test_what_the_terminal_shows_adds_up(suppliers):
    ranking, scores = suppliers.ranking, {}
    text = ic.summary(ranking)
    for line in text.splitlines()[3:21]:
        _, name, score, *parts = line.split()
        scores[name] = Decimal(score)
        assert sum(map(Decimal, parts)) == scores[name]
    assert f"Cedar leads Pine by {scores['Cedar'] - scores['Pine']} points" in text
    for first, second in combinations(scores, 2):
        shown = Terminal().text(of_difference(ranking, ranking.why(first, second)))
        title, _, _, *rows, total = shown.splitlines()
        gap = scores[first] - scores[second]
        assert sum(Decimal(row.split()[-1]) for row in rows) == Decimal(total.split()[-1]) == gap
        assert title.endswith(f"by {gap} points")


@given(st.lists(st.tuples(*[st.integers(0, 2000).map(lambda k: k / 20_000)] * 2), max_size=10))
def test_rounded_parts_keep_their_total_and_their_signs(pairs):
    first, second = np.reshape(pairs, (-1, 2)).T
    total = tenths(first.sum()) - tenths(second.sum())
    shown = np.array(apportioned(first - second, total))
    assert shown.sum() == total
    assert (abs(shown - 1000 * (first - second)) < 1).all()


@pytest.mark.parametrize("count", [7, 18])
def test_many_criteria_keep_their_points(count):
    names = [f"criterion_{j:02}" for j in range(count)]
    frame = pl.DataFrame({"name": ["a", "b"], **dict.fromkeys(names, (40.0, 20.0))})
    text = ic.summary(ic.rank(ic.DecisionTable.from_frame(frame, cost="none")))
    lines = text.splitlines()
    assert [
        n for line in lines if line.startswith("Rank") for n in line.split() if "_" in n
    ] == names
    score, *parts = (x for line in lines if re.match(" +2  b", line) for x in line.split()[2:])
    assert sum(map(Decimal, parts)) == Decimal(score) == 50
    assert max(map(len, lines)) <= 100


def test_a_reason_is_true_in_the_tables_own_units(tmp_path):
    # A's price is under the mean of 100, yet 40 / 95 is under the mean value of 0.51.
    text = "name,price (cost),size (benefit) / A,95,900 / B,40,100 / C,130,200 / D,135,200"
    said = page_text(ic.rank(read(text)), tmp_path)
    assert "gains most on size (900, average 350)." in said
    assert "loses most" not in said
    dear = page_text(ic.rank(read(text.replace("A,95", "A,115"))), tmp_path)
    assert "loses most on price (115, average 105)" in dear


def test_the_terminal_marks_an_estimate_and_names_all_who_tie():
    table = read("name,x,y / a,20,40 / b,40,20 / c,15, / d,11,12", cost="none")
    assert re.search(r"c .* ~\d.*\n(.*\n)*~ marks", ic.summary(ic.rank(table)))
    assert "best item a, b (tied)" in ic.summary(ic.cluster(table, 1))


def test_long_names_that_differ_in_the_middle_stay_apart(tmp_path):
    lots = ["north", "south"]
    names = [
        f"{'Framework agreement ' * 4}lot {lot} {'and related services ' * 3}x" for lot in lots
    ]
    frame = pl.DataFrame({"name": names, "x": [20.5, 40]})
    ic.write_table(ic.rank(ic.DecisionTable.from_frame(frame, cost="none")), tmp_path / "o.xlsx")
    book = openpyxl.load_workbook(tmp_path / "o.xlsx")
    shown = [row[1] for row in book["answer"].values][-2:]
    assert [lot in name for lot, name in zip(lots[::-1], shown, strict=True)] == [True, True]
    assert max(map(len, shown)) <= 70


@given(st.sets(st.text("ab ", min_size=1, max_size=6)))
def test_no_two_names_are_cut_to_the_same_text(middles):
    names = [f"{'a' * 30}{middle}{'a' * 30}" for middle in middles]
    assert len(set(shortened_apart(names, 22))) == len(names)


def said(result, label):
    found = findings(Answer.of(result, ""), 5)
    return " ".join(line for each in found if each.label == label for line in each.lines)


def test_the_findings_say_when_an_exclusion_moves_the_least_price(cases, tmp_path):
    """Delta Clean bid 252,000, and Castell 465,000. Estates stood aside from Bravo Services."""
    tender = cases / "awards/tender.xlsx"
    ranking = ic.rank(ic.read_table(tender, assume=True))
    assert said(ranking, "Benchmark") == ""
    assert "Estates did not mark Bravo Services" in said(ranking, "How safe")

    ranking = ic.rank(ic.read_table(tender, assume=True, require=["Technical >= 60%"]))
    line = said(ranking, "Benchmark")
    assert re.search(r"least among those who compete \(465,000\).*Delta Clean.*\(252,000\)", line)
    assert line in page_text(ranking, tmp_path)


def test_a_weight_of_a_sixteenth_rounds_up_everywhere(tmp_path):
    table = read("name,a (benefit),b (benefit)\nX,100,900\nY,200,300")
    ranking = ic.rank(table, weights=[1, 15])
    for text in ic.summary(ranking), page_text(ranking, tmp_path):
        assert "6.3%" in text
        assert "6.2%" not in text


def test_few_items_far_apart_get_a_verdict_that_does_not_contradict_itself():
    table = read("name,a,b\nW,100,900\nX,110,910\nY,800,200\nZ,810,210")
    verdict = said(ic.cluster(table, 2), "How sure")
    assert verdict.endswith("may be a coincidence. Even so, they differ clearly.")


def test_a_total_that_alone_decides_is_shown_as_it_is(tmp_path):
    """Scored against the best, 82 would become 100 and 71 would become 86.6."""
    text = "name,a,b,Total / Alpha,41,41,82 / Bravo,40,31,71 / Cora,20,43,63"
    ranking = ic.rank(read(text, use="Total", cost="none"))
    terminal = flowed(ic.summary(ranking))
    assert "1 Alpha 82 2 Bravo 71" in terminal
    ic.write_report(ranking, tmp_path / "o.html")
    body = re.search("<main>.*</main>", (tmp_path / "o.html").read_text("utf-8"), re.DOTALL)[0]
    ic.write_table(ranking, tmp_path / "o.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "o.xlsx")["answer"].values)
    assert rows[-2][:3] == (2, "Bravo", 71)
    for shown in (terminal, re.sub("<[^>]*>", "", body), str(rows)):
        assert "Alpha leads Bravo by 11 on Total" in shown
        assert not re.search(r"86\.6|100\.0(?!%)", shown)


@pytest.mark.parametrize("command", [["weights"], ["compare"], ["inspect"], ["item", "Birch"]])
def test_every_command_speaks_plainly_by_default(run, examples, command):
    shown = run(command[0], examples / "suppliers.csv", *command[1:])
    assert shown.exit_code == 0
    assert not re.search(r"(?i)entropy|silhouette|\b(ARI|MPC|XB|benefit|0\.\d{4})\b", shown.stdout)


def test_an_assumed_answer_is_said_once():
    ranking = ic.rank(read("name,price,seats / Ace,20000,5 / Bay,31000,7", assume=True))
    assert flowed(ic.summary(ranking)).count("Assumed:") == 1

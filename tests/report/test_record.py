"""The record of an award, a bidder's debrief, and the ways to repeat the run."""

import html
import json
import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import ifsclust as ic

EVALUATORS = ["Finance", "Legal", "Operations", "Estates"]
BIDDERS = ["Alpha FM", "Bravo Services", "Castell Ltd", "Delta Clean", "Evergreen", "Fenwick & Co"]
ANSWERS = {
    "sheet": [*EVALUATORS, "Compliance", "Pricing"],
    "cost": ["Total"],
    "missing": ["No bid"],
    "exclude": ["Fenwick & Co=No bid", "Evergreen=as LEGAL found, it bid with Castell Ltd"],
    "require": ["Technical>=60%"],
}
AWARD = [f"--{name}={value}" for name, values in ANSWERS.items() for value in values]


@pytest.fixture(scope="module")
def award(cases):
    return ic.rank(ic.read_table(cases / "awards" / "tender.xlsx", **ANSWERS))


@pytest.fixture
def tender(cases, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(cases / "awards" / "tender.xlsx", tmp_path)


def text_of(path):
    return html.unescape(Path(path).read_text("utf-8"))


def rows_of(markup):
    cells = re.compile(r"<t[hd](?: [^>]*)?>(?:<b>)?(.*?)<").findall
    return [cells(row) for row in re.findall(r"<tr>(.*?)</tr>", markup, re.DOTALL)]


def test_the_page_and_the_workbook_hold_the_whole_record(run, tender, tmp_path):
    options = [each for each in AWARD if not re.match("--(exclude|missing)", each)]
    run("rank", tender, *options, "--assume", "--report", "o.html", "--out", "o.xlsx")
    book, page = openpyxl.load_workbook("o.xlsx"), text_of("o.html")
    for text in page, str([list(sheet.values) for sheet in book]):
        assert str(tmp_path) not in text
        for said in (
            "Estates did not mark Bravo Services.",
            "Evergreen: ISO 9001 is Fail",
            "Delta Clean: Technical is 52.",
            "Fenwick & Co: No bid",
            "the least amount over this one, as 465000 / x",
            "is the sum of Mobilisation",
            "How should that count? Assumed:",
        ):
            assert said in text
    # Every mark on the evaluators' own sheets is there, those for excluded bidders too.
    source, expected = openpyxl.load_workbook(tender), []
    for k, bidder in enumerate(BIDDERS):
        for name in EVALUATORS:
            given = [row[4 + k] for row in list(source[name].values)[3:]]
            expected.append((bidder, name, *(None if mark == "COI" else mark for mark in given)))
    assert [row[:8] for row in list(book["marks"].values)[3:]] == expected
    shown = rows_of(page.partition('<table class="marks">')[2].partition("</table>")[0])
    assert [row[-7:] for row in shown[1:]] == [
        ["–" if x is None else str(x) for x in row[1:]] for row in expected
    ]


@pytest.mark.parametrize("bidder", BIDDERS)
def test_a_debrief_tells_of_its_bidder_and_the_winner_alone(award, tmp_path, bidder):
    ic.write_debrief(award, bidder, tmp_path / "d.html")
    page = text_of(tmp_path / "d.html").lower()
    prices = ["488,?000", "545,?000", "465,?000", "252,?000", "568,?000", "420,?000"]
    for name, price in zip(BIDDERS, prices, strict=True):
        if name not in (bidder, "Alpha FM"):
            assert not re.search(f"{name.lower()}|{price}", page)
    assert [name for name in EVALUATORS if name.lower() in page] == []
    assert f"debrief for {bidder.lower()}" in page
    assert ("was excluded" in page) == (bidder in BIDDERS[3:])


def test_a_debrief_can_be_worked_out_by_hand(run, tender):
    assert run("item", tender, "delta clean", *AWARD, "--report", "d.html").exit_code == 0
    assert "Delta Clean was excluded: Technical is 52." in text_of("d.html")
    assert run("item", tender, "bravo services", *AWARD, "--report", "d.html").exit_code == 0
    page = text_of("d.html")
    rows = rows_of(page)
    # Bravo was given 10, 8 and 8, and Alpha 8, 9, 8 and 6. Each is out of 10, and weighs 20%.
    assert rows[1][:3] == ["Technical: 1.1 Methodology", "20.0%", "8, 8, 10"]
    assert rows[1][4:] == ["17.33", "7.75", "15.50"]
    assert rows[-1] == ["Score", "", "", "", "83.66", "", "84.36"]
    assert "1 of them did not mark this item" in page


def test_a_debrief_follows_the_saved_method(run, examples, tmp_path):
    cars, settings, page = examples / "cars.csv", tmp_path / "run.toml", tmp_path / "d.html"
    run("rank", cars, "--method", "topsis", "--save-config", settings)
    assert run("item", cars, "y1", "--config", settings, "--report", page).exit_code == 0
    assert "by the method topsis" in text_of(page)


@pytest.mark.parametrize("saved", [False, True])
def test_the_script_and_the_copied_command_repeat_the_run(run, tender, saved):
    options = AWARD
    if saved:
        run("inspect", tender, *AWARD, "--save-config", "my run.toml")
        options = ["--config", "my run.toml"]
    first = json.loads(run("rank", tender, *options, "--report", "o.html", "--json").stdout)
    assert first["scores"][:3] == pytest.approx([0.8436, 0.8366, 0.8090], abs=5e-5)
    page, names = Path("o.html").read_text("utf-8"), {}
    exec(html.unescape(re.search('<pre id="script">(.*)</pre>', page, re.DOTALL)[1]), names)
    assert names["table"].assumed == ()
    command = json.loads(re.search('id="data">(.*?)</script>', page)[1])["command"]
    copied = json.loads(run(*shlex.split(command)[1:], "--json").stdout)
    for again in names["ranking"].to_dict(), copied:
        assert again["scores"] == pytest.approx(first["scores"])
        assert again["excluded"] == first["excluded"]


def test_an_evaluators_mail_address_is_not_shown(tmp_path):
    experts = ["jo@example.com", "jo@example.com", "555-0100", "555-0100"]
    frame = pl.DataFrame(
        {"expert": experts, "name": [*"abab"], "fit": ["good", "bad"] + ["fair"] * 2}
    )
    weights = {"jo@example.com": 2, "555-0100": 1}
    ranking = ic.rank(ic.DecisionTable.from_frame(frame, expert="expert", expert_weights=weights))
    ic.write_report(ranking, tmp_path / "o.html")
    ic.write_table(ranking, tmp_path / "o.xlsx")
    book = openpyxl.load_workbook(tmp_path / "o.xlsx")
    sheets = str([list(sheet.values) for sheet in book if sheet.title != "items"])
    for text in text_of(tmp_path / "o.html"), sheets:
        assert not re.search("example.com|555-0100", text)
        assert "Evaluator 1 66.7%, Evaluator 2 33.3%" in text


def test_the_winner_is_described_everywhere(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["a,Netbook,2GB,100", "b,Notebook,3GB,900", "c,Notebook,3GB,500", "d,Netbook,2GB,400"]
    Path("in.csv").write_text("\n".join(["name,Type,Ram,price", *rows]))
    command = "rank", "in.csv", "--cost", "price"
    terminal = run(*command, "--report", "o.html", "--out", "o.xlsx").stdout
    header = text_of("o.html").partition("</header>")[0]
    for text in terminal, header, str(list(openpyxl.load_workbook("o.xlsx")["answer"].values)):
        assert "Type: Netbook" in text
        assert "Ram: 2 GB" in text
    result = json.loads(run(*command, "--json").stdout)
    assert result["about_winners"] == [{"item": "a", "cells": {"Type": "Netbook"}}]


def test_marks_on_one_scale_are_disputed_by_their_spread(cases):
    """Alpha has 8, 9, 8 and 6 out of 10 for methodology, and 8, 7, 8 and 6 for staffing."""
    table = ic.read_table(cases / "awards/tender.xlsx", assume=True)
    gaps = {x.criterion: x.gap for x in table.disagreements(50) if x.item == "Alpha FM"}
    assert gaps["1.1 Methodology"] / gaps["1.2 Staffing"] == pytest.approx(3 / 2)

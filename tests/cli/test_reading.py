"""Saving and editing a reading, and answering doubts, through the command."""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

SHEET = """Supplier,Price,Quality,Notes,ISO
Weight,5,3,,2
Acme,100,4,old,yes
Brin,120,5,new,yes
Cora,90,2,far,no
Total,310,11,,
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bids.csv").write_text(SHEET)


@pytest.fixture
def answer(run):
    def as_json(*words):
        result = run(*words, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return as_json


@pytest.fixture
def edit(run):
    """Save the sheet's reading, and then replace the line of run.toml that starts with a key."""

    def replace(key, line):
        run("inspect", "bids.csv", "--cost", "Price", "--save-config", "run.toml")
        text, count = re.subn(rf"(?m)^{re.escape(key)}.*$", line, Path("run.toml").read_text())
        assert count == 1
        Path("run.toml").write_text(text)

    return replace


@pytest.mark.parametrize(
    "name",
    [
        "sheets/formulas_score_and_points_pl.xlsx",
        "sheets/pugh_with_tally_rows.csv",
        "sheets/legend_beside_and_above_pt.csv",
        "sheets/initials_pt.csv",
        "tables/forms_likert.csv",
        "awards/no_bid.csv",
    ],
)
def test_inspect_saves_a_reading_that_leaves_nothing_to_ask(answer, cases, name):
    first = answer("inspect", cases / name, "--save-config", "run.toml")
    again = answer("inspect", cases / name, "--config", "run.toml")
    assert [doubt for doubt in again["doubts"] if doubt["stops"]] == []
    for key in "items", "criteria", "experts", "blocks", "reading":
        assert again[key] == first[key]


@pytest.mark.parametrize(
    ("key", "line", "items", "shares"),
    [
        ("Quality", 'Quality = "ignored"', "Acme Brin Cora", {"Price": 5, "ISO": 2}),
        (
            "Total",
            'Total = "derived"\nAcme = "ignored"',
            "Brin Cora",
            {"Price": 5, "Quality": 3, "ISO": 2},
        ),
        (
            "ISO",
            'ISO = {role = "must-have", must_be = "yes"}',
            "Acme Brin",
            {"Price": 5, "Quality": 3},
        ),
        (
            "Notes",
            'Age = {columns = ["Notes"], direction = "benefit", scale = "marks 1..3", weight = 10, '
            "terms = {old = 1, far = 2, new = 3}}",
            "Acme Brin Cora",
            {"Price": 5, "Quality": 3, "Age": 10, "ISO": 2},
        ),
    ],
)
def test_an_edit_is_obeyed(edit, answer, key, line, items, shares):
    edit(key, line)
    result = answer("rank", "bids.csv", "--config", "run.toml")
    ranked = [item for item, rank in zip(result["items"], result["ranks"], strict=True) if rank]
    whole = sum(shares.values())
    assert " ".join(ranked) == items
    assert {c["name"]: c["weight"] * whole for c in result["criteria"]} == pytest.approx(shares)


@pytest.mark.parametrize(
    ("key", "line", "said"),
    [
        ("Price", 'Price = "ignord"', "At 'Price': Unknown role 'ignord'. Did you mean 'ignored'?"),
        ("Price", 'Price = {direction = "cots"}', "Did you mean 'cost'?"),
        ("Price", 'Price = {directon = "cost"}', "Did you mean 'direction'?"),
        ("Price", 'Price = {kind = "numbr"}', "Did you mean 'number'?"),
        ("Price", 'Price = {scale = "mark 1..5"}', "Did you mean 'marks'?"),
        ("Price", "Price = {scale = [1, 5]}", "'scale' must be text in quotes"),
        ("Price", 'Price = {blank = "none"}', "'blank' must be a number"),
        ("Price", 'Price = {terms = {low = "1"}}', "The term 'low' needs a number"),
        ("Price", 'Prize = {direction = "cost"}', "Did you mean 'Price'?"),
        ("ISO", 'ISO = "must-have"', 'must_be = "Pass"'),
        ("Notes", 'Notes = {kind = "text"}', "A criterion needs a kind such as"),
        ("Weight", 'Wieght = "weights"', "It is now row 2 ('Weight')"),
        ("Weight", '"column B" = "weights"', "Move 'column B' to the block's columns."),
        ("[[reading.blocks]]", "[reading.blocks]", "each block is [[reading.blocks]]"),
        ("version", 'merge = "men"', "Did you mean 'mean'?"),
        ("version", "version = 2", "a later release"),
    ],
)
def test_a_slip_in_an_edit_is_refused(edit, run, key, line, said):
    edit(key, line)
    result = run("rank", "bids.csv", "--config", "run.toml")
    assert result.exit_code == 1
    assert said in result.stderr


def test_saving_the_same_reading_again_keeps_its_comments(edit, run):
    edit("Total", 'Total = "derived"  # Added up by hand.')
    run("rank", "bids.csv", "--config", "run.toml", "--save-config", "run.toml")
    assert "# Added up by hand." in Path("run.toml").read_text()


def test_assumed_answers_are_saved_in_place_of_assume(answer, cases):
    tender, rule = cases / "awards" / "tender.xlsx", ["--require", "Technical>=60%"]
    first = answer("rank", tender, "--assume", *rule, "--save-config", "run.toml")
    saved = tomllib.loads(Path("run.toml").read_text("utf-8"))
    assert saved.keys() >= {"reading", "require", "exclude"}
    assert "assume" not in saved
    assert "Assumed" in " ".join(first["answers"])
    for result in first, answer("rank", tender, "--config", "run.toml"):
        assert result["scores"][:3] == pytest.approx([0.8436, 0.8366, 0.8090], abs=5e-5)
        assert result["scores"][3:] == [None] * 3


def test_what_a_ranking_assumed_is_saved_too(run, answer):
    assert run("rank", "bids.csv").exit_code == 1
    first = answer("rank", "bids.csv", "--assume", "--save-config", "run.toml")
    assert answer("rank", "bids.csv", "--config", "run.toml")["scores"] == first["scores"]


@pytest.mark.parametrize(
    "name", ["item_target.csv", "if_pairs_numbered.csv", "working_steps_below.csv"]
)
def test_a_doubt_stops_a_ranking_but_not_inspect_and_each_choice_is_saved(run, answer, cases, name):
    path = cases / "sheets" / name
    stop = run("rank", path, "--json")
    doubt = json.loads(stop.stdout)["doubts"][0]
    assert (stop.exit_code, answer("inspect", path)["doubts"][0]) == (1, doubt)
    for number, choice in enumerate(doubt["choices"]):
        settings = f"{number}.toml"
        chosen = answer("inspect", path, *choice["arguments"], "--save-config", settings)
        assert doubt["question"] not in [each["question"] for each in chosen["doubts"]]
        assert answer("inspect", path, "--config", settings)["reading"] == chosen["reading"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_at_a_terminal_a_doubt_is_asked_and_its_answer_saved(answer, cases):
    path = cases / "sheets" / "weight_headed_points.csv"
    ours, theirs = os.openpty()
    os.write(ours, b"7\n1\nanswers\n")
    command = [sys.executable, "-m", "ifsclust_cli", "rank", path, "--cost", "none"]
    done = subprocess.run(
        command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, timeout=60, check=True
    )
    os.close(theirs)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    assert "1. The criteria's weights" in shown
    assert "7 is not in the range" in shown
    assert re.search(r"1 +Cora", done.stdout.decode())
    assert answer("rank", path, "--config", "answers.toml")["winners"]["points"] == ["Cora"]


@pytest.mark.parametrize(
    ("costs", "directions"), [("all", "cccc"), ("3..4", "bccb"), ("2,4..5", "cbcc")]
)
def test_costs_may_be_all_or_a_range(answer, costs, directions):
    Path("t.csv").write_text("name,a,b,c,d\nx,10,21,33,47\ny,25,12,64,31\nz,17,45,22,90\n")
    columns = answer("inspect", "t.csv", "--cost", costs)["columns"]
    assert "".join(column["direction"][0] for column in columns[1:]) == directions


def test_a_model_reads_new_items_as_it_read_the_old(answer, cases):
    old, new = cases / "sheets" / "disks.csv", cases / "sheets" / "disks_new.csv"
    groups = answer("cluster", old, "--number", "disk", "--c", "2", "--save", "model.json")
    assert answer("assign", "model.json", old)["labels"] == groups["labels"]
    assert answer("assign", "model.json", new)["items"] == ["X", "Y", "Z"]


def test_a_wide_sheet_is_cut_and_not_wrapped(run):
    header = ",".join(f"measurement {letter}" for letter in "abcdefghijkl")
    rows = (
        f"{name}," + ",".join(str(k + n / 7) for k in range(12)) for n, name in enumerate("xyz", 1)
    )
    Path("t.csv").write_text("\n".join([f"name,{header}", *rows]))
    shown = run("inspect", "t.csv").stdout
    assert re.search(r"items +criterion +criterion", shown)
    assert re.search(r"x +0\.1429 +1\.143 ", shown)
    assert re.search(r"Not shown: \d+ more columns\.", shown)

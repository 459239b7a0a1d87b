"""The settings file: what saving keeps, and how saved options combine with typed ones."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from ifsclust_cli import config


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cases):
    shutil.copytree(cases / "settings", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ask(run):
    def answer(command, *arguments):
        result = run(command, "plain.csv", *arguments, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return answer


def stored(name="run.toml"):
    return tomllib.loads(Path(name).read_text())


def costs(result):
    return [each["name"] for each in result["criteria"] if each["direction"] == "cost"]


@pytest.mark.parametrize("reading", [["--config", "board.toml"], ["--cost", "price"]])
def test_saving_keeps_other_keys_and_comments(ask, reading):
    before = Path("board.toml").read_text()
    ask("rank", *reading, "--weights", "price=50%", "--save-config", "board.toml")
    assert Path("board.toml").read_text() == before + 'weights = "price=50%"\n'


def test_comments_outlast_the_values_that_they_stand_in(ask):
    Path("run.toml").write_text(
        'max_iter = 9 # one\ncost = [\n  "price", # two\n]\nmissing = ["#N/A"]\n'
        "# three\n[weights] # four\nprice = 3 # five\n# six\n"
    )
    typed = "--cost", "mass", "--weights", "equal", "--max-iter", 50, "--missing", "x", "--c", 2
    ask("cluster", "--config", "run.toml", *typed, "--save-config", "run.toml")
    text = Path("run.toml").read_text()
    assert [text.count(f"# {n}") for n in ("one", "two", "three", "four", "five", "six")] == [1] * 6
    assert stored() == {
        "max_iter": 50,
        "cost": ["price", "mass"],
        "missing": ["#N/A", "x"],
        "weights": "equal",
        "c": "2",
    }


def test_a_new_key_does_not_fall_into_a_nested_table():
    nested = {"blocks": [{"area": "A1:B2", "columns": {"A": "item"}}], "version": 1}
    config.save("run.toml", {"reading": nested})
    config.save("run.toml", {"max_iter": 5})
    config.save("run.toml", {"reading": nested | {"version": 2}})
    assert config.load("run.toml") == {"max_iter": 5, "reading": nested | {"version": 2}}


@pytest.mark.parametrize("text", ["c = ", '[project]\nname = "other"\n'])
def test_a_file_that_holds_no_settings_is_not_written_over(run, text):
    Path("run.toml").write_text(text)
    result = run("rank", "plain.csv", "--cost", "price", "--save-config", "run.toml")
    assert (result.exit_code, result.stdout, Path("run.toml").read_text()) == (1, "", text)


def test_saving_names_the_keys_that_the_run_did_not_use_and_leaves_no_contradiction(run, ask):
    Path("run.toml").write_text('benefit = ["price", "mass"]\nweights = "equal"\n')
    result = run("rank", "plain.csv", "--cost", "price", "--save-config", "run.toml")
    assert "still sets benefit, weights" in result.stderr
    assert costs(ask("rank", "--config", "run.toml")) == ["price"]


@pytest.mark.parametrize(
    ("saved", "typed", "expected"),
    [
        ('cost = ["price"]', "--cost mass", ["price", "mass"]),
        ('cost = ["price"]', "--cost none", []),
        ('cost = "none"', "--cost mass", ["mass"]),
        ('cost = ["price,mass"]', "--benefit Price", ["mass"]),
        ('cost = ["price"]', "--benefit price", []),
        ('benefit = ["price", "mass"]', "--cost mass", ["mass"]),
    ],
)
def test_a_typed_direction_changes_only_its_own_column(ask, saved, typed, expected):
    Path("run.toml").write_text(saved)
    first = ask("rank", "--config", "run.toml", *typed.split(), "--save-config", "run.toml")
    assert costs(first) == expected
    assert ask("rank", "--config", "run.toml") == first


@pytest.mark.parametrize(
    ("saved", "typed", "together"),
    [
        ('ignore = ["mass"]', "--ignore quality", "--use price"),
        ('ignore = ["mass"]', "--use mass,price", "--ignore quality"),
        ('use = ["price", "mass"]', "--ignore mass", "--use price"),
        ('use = ["price", "mass"]', "--use quality", "--use quality"),
        ('missing = ["140"]', "--missing 9", "--missing 140,9"),
        (
            'range = "price=0..500,mass=0..9"',
            "--range mass=0..20",
            "--range price=0..500,mass=0..20",
        ),
        ('weights = "price=50%"', "--weights mass=3", "--weights mass=3"),
        ('entropy = "szmidt-kacprzyk"', "--weights equal", "--weights equal"),
        ('method = "vikor"\nv = 0.2', "--method topsis", "--method topsis"),
        ('range = "mass=0..9"', "--method topsis", "--method topsis"),
        ('method = "waspas"\nlam = 0.2', "", "--method waspas --lambda 0.2"),
    ],
)
def test_saved_and_typed_options_combine(ask, saved, typed, together):
    Path("run.toml").write_text(saved)
    found = ask("rank", "--cost", "none", "--config", "run.toml", *typed.split())
    expected = ask("rank", "--cost", "none", *together.split())
    assert found["scores"] == expected["scores"]


def test_a_replaced_value_is_named(run):
    typed = "--weights", "equal", "--cost", "mass"
    result = run("rank", "plain.csv", "--config", "saved_by_0.2.0.toml", *typed)
    assert "replaces the saved weights." in result.stderr


def test_a_typed_label_leaves_the_other_groups_theirs(ask):
    groups = ask("cluster", "--config", "board.toml", "--names", "Cora=Heavy")["groups"]
    assert {group["label"] for group in groups} == {"Premium", "Heavy"}


def test_one_file_holds_a_method_for_ranking_and_one_for_grouping(ask):
    assert ask("cluster", "--config", "topsis.toml") == ask("cluster", "--cost", "price")
    both = "--config", "topsis.toml", "--save-config", "topsis.toml"
    ask("cluster", "--method", "kmeans", "--c", 2, *both)
    assert ask("rank", *both)["method"] == "topsis"
    ask("rank", "--method", "vikor", *both)
    assert ask("cluster", *both)["method"] == "kmeans"
    assert ask("rank", *both)["method"] == "vikor"
    assert ask("item", "Acme", *both)["item"] == "Acme"


def test_a_misspelled_method_is_not_taken_for_another_commands(run):
    Path("run.toml").write_text('method = "topsys"')
    result = run("rank", "plain.csv", "--cost", "price", "--config", "run.toml")
    assert (result.exit_code, "Did you mean 'topsis'" in result.stderr) == (1, True)


def test_a_file_that_the_last_release_saved_repeats_its_run(ask):
    # The file was written by 0.2.0, from these options, and is never regenerated.
    shared = "--cost price,mass --weights price=50% --require price<=200 --range mass=0..10"
    shared += " --missing tbd --stability"
    grouping = "--method fcm --m 1.5 --c 2 --names G1=Premium --max-iter 50"
    saved = "--config", "saved_by_0.2.0.toml"
    assert ask("cluster", *saved) == ask("cluster", *shared.split(), *grouping.split())
    assert ask("rank", *saved) == ask("rank", *shared.split())
    assert ask("cluster", *saved, "--method", "kmeans")["method"] == "kmeans"

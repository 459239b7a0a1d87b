"""`item` explains an item's class."""

import json

TABLE = (
    "name,spend,risk,region\nAsh,990,4,north\nBox,2000,1,south\nElm,,5,north\nFir,5000,3,north\n"
)
CLASSES = ("--class", "Watch: spend>=1000, risk>=3, region=north", "--class", "Routine")


def flowed(result):
    assert result.exit_code == 0
    return " ".join(result.stdout.split())


def test_it_names_the_conditions_that_decide_and_the_least_change(run):
    shown = flowed(run("item", "-", "Ash", *CLASSES, stdin=TABLE))
    assert "Class Routine Why Not Watch: spend is 990 (needs at least 1000) Routine:" in shown
    assert "Other class spend from 990 to 1000, for Watch" in shown
    shown = flowed(run("item", "-", "Box", *CLASSES, stdin=TABLE))
    assert "risk is 1 (needs at least 3); region is south (needs north)" in shown
    shown = flowed(run("item", "-", "Fir", *CLASSES, stdin=TABLE))
    assert "Class Watch Why Watch: spend is 5000 (needs at least 1000); risk is 3" in shown


def test_it_says_when_a_blank_leaves_the_class_open(run):
    shown = flowed(run("item", "-", "Elm", *CLASSES, stdin=TABLE))
    assert "Uncertain It could be Watch: spend is blank" in shown


def test_saved_classes_are_used_unless_groups_are_asked_for(run, tmp_path):
    settings = tmp_path / "run.toml"
    assert run("classify", "-", *CLASSES, "--save-config", settings, stdin=TABLE).exit_code == 0
    item = ("item", "-", "Fir", "--config", settings, "--json")
    assert json.loads(run(*item, stdin=TABLE).stdout)["group"] == "Watch"
    assert json.loads(run(*item, "--c", 1, stdin=TABLE).stdout)["group"] == "G1"
    assert "--c has no effect on classes" in run(*item, "--c", 1, *CLASSES, stdin=TABLE).stderr

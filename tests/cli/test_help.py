"""`--help` is short, and `--help-all` leaves nothing out."""

import json
import re

import click
import pytest

from ifsclust_cli.main import COMMANDS, main


def flags_in(result):
    assert result.exit_code == 0
    return re.findall(r"^  (?:-[\w-]+, )?(--[\w-]+)", result.stdout, re.MULTILINE)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_a_dozen_options_and_help_all_shows_each_once(run, name):
    usual, every = flags_in(run(name, "--help")), flags_in(run(name, "--help-all"))
    assert len(set(usual) - {"--help", "--help-all"}) <= 12
    params = main.get_command(click.Context(main), name).params
    offered = [
        each.opts[-1] for each in params if isinstance(each, click.Option) and not each.hidden
    ]
    assert sorted(every) == sorted([*offered, "--help", "--help-all"])


def test_typed_roll_up_rules_add_to_the_saved_ones(run, tmp_path):
    (sales := tmp_path / "sales.csv").write_text("Customer,Qty\nAl,4\nAl,5\nBo,7\nCy,1\nCy,2\n")
    (config := tmp_path / "run.toml").write_text('roll-up = ["Customer"]\ncost = "none"\n')
    for typed, ranks in ((), [1, 2, 3]), (("--roll-up", "Qty=max"), [2, 1, 3]):
        result = run("rank", sales, "--config", config, "--json", "--use", "Qty", *typed)
        assert json.loads(result.stdout)["ranks"] == ranks

"""Numbers at either end of what a float can hold end in a result or a message."""

import pytest

from ifsclust.ranking.rank import RANKINGS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
COMMANDS = [
    *(f"rank --method {method}" for method in RANKINGS),
    "weights --weights critic",
    "cluster --c 2",
    "item Nd --c 1 --method fcmedoids",
]


@pytest.fixture
def on(run, tmp_path):
    def result(cells, command):
        rows = "".join(
            f"N{name},{cell}\n" for name, cell in zip("abcdef", cells.split(), strict=True)
        )
        (path := tmp_path / "in.csv").write_text("name,size\n" + rows)
        name, *options = command.split()
        return run(name, path, *options, "--cost", "none", "--assume", "--json")

    return result


@pytest.mark.parametrize("cells", ["0 1e-308 1e308 1e-308 -1e308 0", "1 2 -1e201 3 4 5"])
def test_a_number_past_the_limit_is_named(on, cells):
    result = on(cells, COMMANDS[-1])
    assert (result.exit_code, "'size' of 'Nc'" in result.stderr) == (1, True)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "cells",
    [
        "0 1 1e200 2 -1e200 0",
        "1e-308 2e-308 3e-308 0 5e-324 1e-310",
        "[1;2] [2;3] [5;1e200] [0;1] [1e200;1e200] [3;4]",
    ],
)
def test_numbers_within_the_limit_give_a_result(on, cells, command):
    assert on(cells, command).exit_code == 0


def test_shannon_weights_take_shares_that_round_to_zero(on):
    assert on("1 2 1e200 3 1e200 1e-300", "weights --weights shannon").exit_code == 0

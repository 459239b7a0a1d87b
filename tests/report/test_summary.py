import pytest

import ifsclust as ic


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        (["cluster", "--c", 3], lambda table: ic.summary(ic.cluster(table, 3))),
        (["cluster", "--c", 3, "--explain"], lambda table: ic.summary(ic.cluster(table, 3), True)),
        (["rank"], lambda table: ic.summary(ic.rank(table))),
        (["compare", "--c", 3], lambda table: ic.summary(ic.compare(table, 3))),
    ],
)
def test_a_summary_is_what_the_command_prints(run, examples, arguments, call):
    cars = examples / "cars.csv"
    assert call(ic.read_table(cars)) + "\n" == run(*arguments, cars).stdout


def test_a_tables_summary_is_what_inspect_prints_around_the_sheet(run, examples):
    title, _sheet, *columns = run("inspect", examples / "cars.csv").stdout.split("\n\n")
    assert ic.summary(ic.read_table(examples / "cars.csv")) + "\n" == "\n\n".join([title, *columns])


def test_the_parts_of_a_grouping_are_tables_too(examples):
    grouping = ic.cluster(ic.read_table(examples / "suppliers.csv"), 3, stability=True)
    assert grouping.group_ranking.to_frame().sort("score")["group"][-1] == "G3"
    assert grouping.stability.to_frame().shape == (18, 1)
    assert ic.Model.of(grouping).to_frame()["size"].to_list() == [6, 6, 6]

"""Each answer about a ranking is checked by doing what it says."""

import attrs
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.decision.improvement import to_first_place
from ifsclust.ranking.dominance import LISTED_IN_FULL
from tests.laws.test_rankings import rank, tables, weightings


def ranked(table, weights):
    assume(all(np.ptp(cells[~np.isnan(cells)]) > 0 for cells in table.columns[:1]))
    try:
        return rank(table, weights=weights)
    except ic.InputError:
        assume(False)


def first(table, weights):
    return set(table.names.filter(rank(table, weights=weights).ranks == 1))


def with_cell(table, row, name, value):
    columns = [cells.copy() for cells in table.columns]
    columns[table.find_criterion(name)][row] = value
    return attrs.evolve(table, columns=columns)


@given(tables(), weightings)
def test_a_weight_inside_its_range_keeps_the_winner_and_outside_gives_the_named_one(table, how):
    ranking = ranked(table, how)
    winner, weights = table.names[int(ranking.order[0])], ranking.weights.values
    for each in ranking.sensitivity:
        j = table.find_criterion(each.name)
        if weights[j] > 0.999:
            continue

        def at(weight, j=j):
            moved = weights * (1 - weight) / (1 - weights[j])
            moved[j] = weight
            return first(table, moved)

        for end, way, rival in (each.low, -1, each.below), (each.high, 1, each.above):
            if each.high - each.low > 1e-5:
                assert winner in at(end - way * 1e-6)
            if rival is None:
                assert end == (way > 0)
            else:
                beyond = at(end + way * 1e-6)
                assert rival in beyond
                assert winner not in beyond


@given(tables(), weightings, st.data())
def test_the_suggested_change_makes_the_item_first(table, how, data):
    ranking, row = ranked(table, how), data.draw(st.integers(0, len(table) - 1))
    for way in to_first_place(ranking, row):
        changed = table
        for change in way:
            changed = with_cell(changed, row, change.criterion, change.value)
        assert first(changed, how) == {str(row)}


@given(tables(), weightings)
def test_differences_add_up_to_the_gap(table, how):
    ranking = ranked(table, how)
    gap = ranking.scores[0] - ranking.scores[1]
    assert sum(ranking.why("0", "1").differences.values()) == pytest.approx(gap, abs=1e-9)


@given(tables(), weightings)
def test_a_score_lies_between_its_ends(table, how):
    ranking = ranked(table, how)
    low, high = ranking.bounds
    assert (low <= ranking.scores + 1e-9).all()
    assert (ranking.scores <= high + 1e-9).all()


@pytest.mark.parametrize("count", [9, 200, 2 * LISTED_IN_FULL + 7])
@pytest.mark.parametrize("width", [1, 3, 9])
def test_dominance_agrees_with_brute_force(count, width):
    cells = np.random.default_rng(count).integers(1, 7, (count, width)).astype(float)
    ways = ["benefit", "cost", "benefit"] * 3
    criteria = [ic.Criterion(f"x{j}", "number", ways[j]) for j in range(width)]
    ranking = rank(ic.DecisionTable(map(str, range(count)), criteria, list(cells.T)))
    merit = cells * np.where(np.array(ways[:width]) == "cost", -1, 1)
    for row, named in enumerate(ranking.dominated_by):
        better = np.flatnonzero((merit >= merit[row]).all(1) & (merit > merit[row]).any(1))
        if count <= LISTED_IN_FULL:
            assert sorted(map(int, named)) == better.tolist()
        else:
            assert len(named) == min(1, len(better))
            assert set(map(int, named)) <= set(better)


@given(tables(), weightings)
def test_a_model_gives_its_own_items_their_scores_and_ranks(tmp_path_factory, table, how):
    ranked(table, how)
    try:
        grouping = ic.cluster(table, 1, weights=how)
    except ic.InputError:
        assume(False)
    ic.save_model(grouping, path := tmp_path_factory.getbasetemp() / "law.json")
    placed = ic.assign(path, table).to_frame()
    assert placed["score"].to_numpy() == pytest.approx(grouping.ranking.scores, nan_ok=True)
    assert placed["saved_rank"].fill_null(0).to_list() == grouping.ranking.ranks.tolist()

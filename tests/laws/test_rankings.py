"""What every general ranking must obey, on tables of IF numbers, numbers, yes/no and blanks."""

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.ranking.rank import RANKINGS, rank_under
from ifsclust.ranking.weighting import resolve_weights
from ifsclust.table_like import as_table

# Coarse grids make ties and constant columns common; the last numbers are far out.
TENTHS = [(mu / 10, nu / 10) for mu in range(11) for nu in range(11 - mu)]
CELLS = {
    "if": st.sampled_from(TENTHS),
    "number": st.integers(-3, 9) | st.sampled_from([100, 101, 0.25, -700, 3e6]),
    "yes/no": st.integers(0, 1),
}
SLACK = 1e-9
methods = pytest.mark.parametrize("method", ["points", "topsis", "mean", "vikor"])
all_methods = pytest.mark.parametrize("method", RANKINGS)
weightings = st.sampled_from(["auto", "entropy", "equal", "critic"])


def rank(table, method="points", weights=None, **stated):
    """These laws are about the scores, which are there whether or not the winner is in doubt."""
    table = as_table(table, "rank", stated)
    return rank_under(table, resolve_weights(table, weights), method)


@st.composite
def tables(draw, first=tuple(CELLS)):
    """The first column has no blank, so that every item has a score."""
    n, criteria, columns = draw(st.integers(2, 9)), [], []
    kinds = [draw(st.sampled_from(first)), *draw(st.lists(st.sampled_from([*CELLS]), max_size=4))]
    for j, kind in enumerate(kinds):
        criteria.append(ic.Criterion(f"x{j}", kind, draw(st.sampled_from(["benefit", "cost"]))))
        columns.append(np.array(draw(st.lists(CELLS[kind], min_size=n, max_size=n)), float))
        if j:
            columns[j][draw(st.lists(st.integers(0, n - 1), max_size=n // 2))] = np.nan
    return ic.DecisionTable(map(str, range(n)), criteria, columns)


def with_item(table, cells):
    columns = [np.concatenate([old, [new]]) for old, new in zip(table.columns, cells, strict=True)]
    return ic.DecisionTable([*table.items, "new"], table.criteria, columns)


def extreme(criterion, cells, best):
    """The cell that is at least as good as all of these, or else at least as bad."""
    high, low = np.fmax.reduce(cells), np.fmin.reduce(cells)
    if best != (criterion.direction == "benefit"):
        high, low = low, high
    return np.array([high[0], low[1]]) if criterion.kind == "if" else high


def assert_same(left, right, rows=slice(None)):
    assert left.scores[rows] == pytest.approx(right.scores, abs=SLACK, nan_ok=True)
    assert left.ranks[rows].tolist() == right.ranks.tolist()


@methods
@given(tables(), weightings, st.data())
def test_a_dominated_item_never_ranks_higher(method, table, weights, data):
    cells = []
    for criterion, column in zip(table.criteria, table.columns, strict=True):
        other = data.draw(st.just(column[0]) | CELLS[criterion.kind])
        worse = extreme(criterion, np.array([column[0], other]), best=False)
        cells.append(worse + 0 * column[0])  # Blank where the first item is.
    ranks = rank(with_item(table, cells), method, weights=weights).ranks
    assert ranks[-1] >= ranks[0]


@methods
@given(tables(), weightings, st.booleans())
def test_the_best_on_every_criterion_is_first_and_the_worst_last(method, table, weights, best):
    cells = [extreme(c, x, best) for c, x in zip(table.criteria, table.columns, strict=True)]
    ranks = rank(with_item(table, cells), method, weights=weights).ranks
    assert ranks[-1] == (1 if best else ranks.max())


@all_methods
@given(tables(), weightings, st.data())
def test_the_order_of_rows_and_columns_does_not_matter(method, table, weights, data):
    rows = data.draw(st.permutations(range(len(table))))
    order = data.draw(st.permutations(range(len(table.criteria))))
    criteria, columns = [table.criteria[j] for j in order], [table.columns[j] for j in order]
    shuffled = attrs.evolve(table, criteria=criteria, columns=columns).take(rows)
    assert_same(*(rank(t, method, weights=weights) for t in (table, shuffled)), rows)


@pytest.mark.parametrize("method", ["topsis", "mean", "vikor"])
@given(tables(first=["number"]), st.sampled_from(["entropy", "equal", "critic"]))
def test_negating_a_number_and_its_direction_changes_nothing(method, table, weights):
    number, *others = table.criteria
    turned = attrs.evolve(number, direction="cost" if number.direction == "benefit" else "benefit")
    columns = [-table.columns[0], *table.columns[1:]]
    negated = attrs.evolve(table, criteria=[turned, *others], columns=columns)
    assert_same(*(rank(t, method, weights=weights) for t in (table, negated)))


@methods
@given(tables(first=["number"]), weightings, st.sampled_from([1e-9, 0.37, 1e12]))
def test_the_unit_of_a_number_does_not_matter(method, table, weights, factor):
    # A number with a unit is an amount, even if it would pass for a score.
    amounts = [attrs.evolve(c, unit="kg") for c in table.criteria]
    table = attrs.evolve(table, criteria=amounts)
    scaled = attrs.evolve(table, columns=[factor * table.columns[0], *table.columns[1:]])
    assert_same(*(rank(t, method, weights=weights) for t in (table, scaled)))


@all_methods
@given(tables(), weightings)
def test_equal_items_tie(method, table, weights):
    ranking = rank(with_item(table, [x[0] for x in table.columns]), method, weights=weights)
    assert ranking.ranks[0] == ranking.ranks[-1]
    scored = ranking.scores[ranking.ranks > 0]
    assert ranking.ranks[ranking.ranks > 0].tolist() == [1 + (scored > s).sum() for s in scored]


@pytest.mark.parametrize("method", ["points", "topsis", "mean", "vikor", "topsis-boran"])
@given(st.sampled_from([*CELLS]).flatmap(lambda k: st.tuples(st.just(k), CELLS[k], CELLS[k])))
def test_mirror_images_tie(method, drawn):
    kind, one, other = drawn
    criteria = [ic.Criterion(name, kind, "benefit") for name in "xy"]
    table = ic.DecisionTable("ab", criteria, [[one, other], [other, one]])
    ranking = rank(table, method, weights="equal")
    assert ranking.ranks.tolist() == [1, 1]
    assert np.isfinite(ranking.scores).all()


@given(st.integers(1, 4), st.data())
def test_aras_on_if_cells_scores_at_most_1(width, data):
    rows = st.lists(st.lists(CELLS["if"], min_size=width, max_size=width), min_size=2, max_size=5)
    assert rank(ic.IFMatrix(*np.moveaxis(data.draw(rows), 2, 0)), "aras").scores.max() <= 1


@given(tables(), weightings)
def test_points_add_up_to_the_score(table, weights):
    ranking = rank(table, weights=weights)
    assert ranking.points.sum(axis=1) == pytest.approx(ranking.scores, abs=SLACK)
    assert ((ranking.points >= 0) & (ranking.points <= ranking.weights.values + SLACK)).all()


@given(st.integers(2, 6), st.integers(2, 9), st.data())
def test_on_one_scale_the_order_is_that_of_the_weighted_sum(width, count, data):
    def lists(cells, size):
        return st.lists(cells, min_size=size, max_size=size)

    cells = np.array(data.draw(lists(lists(st.integers(1, 5), width), count)))
    weights = np.array(data.draw(lists(st.integers(1, 9), width)))
    costs = np.array(data.draw(lists(st.booleans(), width)))
    criteria = [
        ic.Criterion(f"x{j}", "number", "cost" if c else "benefit") for j, c in enumerate(costs)
    ]
    table = ic.DecisionTable(map(str, range(count)), criteria, list(cells.T))
    sums = np.where(costs, 6 - cells, cells) @ weights
    assert rank(table, weights=weights, marks=f"1..{width}=1..5").ranks.tolist() == [
        1 + (sums > s).sum() for s in sums
    ]


@given(tables(), st.data())
def test_an_added_item_that_is_best_on_nothing_reorders_no_others(table, data):
    criteria = [attrs.evolve(c, unit="kg") for c in table.criteria]
    columns = [
        np.nan_to_num(x) if c.kind != "number" else 1 + np.abs(np.nan_to_num(x))
        for c, x in zip(criteria, table.columns, strict=True)
    ]
    table, cells = attrs.evolve(table, criteria=criteria, columns=columns), []
    for criterion, column in zip(criteria, columns, strict=True):
        drawn = np.abs(data.draw(CELLS[criterion.kind])) + (criterion.kind == "number")
        best = extreme(criterion, column, best=True)
        cells.append(extreme(criterion, np.array([best, drawn]), best=False))
    before, after = (rank(t, weights="equal").ranks for t in (table, with_item(table, cells)))
    assert (np.sign(before[:, None] - before) == np.sign(after[:-1, None] - after[:-1])).all()

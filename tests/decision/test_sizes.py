"""Groups of limited size."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

import ifsclust as ic
from ifsclust.decision.sizes import Sizes, cheapest_assignment
from tests.flags import messages_name_flags  # noqa: F401


def table_of(values):
    columns = {f"x{j} (kg)": cells for j, cells in enumerate(np.transpose(values))}
    names = [f"i{at}" for at in range(len(values))]
    return ic.DecisionTable.from_frame(pl.DataFrame({"name": names, **columns}), id="name")


@pytest.mark.parametrize("seed", range(6))
def test_the_assignment_is_as_cheap_as_the_hungarian_methods(seed):
    rng, (low, high), c = np.random.default_rng(seed), (50 + seed, 70), 5
    costs = rng.random((300, c)) + 2 * rng.random(c)
    labels, _ = cheapest_assignment(costs, Sizes(low, high), np.zeros(c))
    # Each group has `high` seats, of which the first `low` are too attractive to stay empty.
    seats = costs.repeat(high, axis=1)
    rows, taken = linear_sum_assignment(seats - 100 * np.tile(np.arange(high) < low, c))
    assert costs[rows, labels].sum() == pytest.approx(seats[rows, taken].sum(), abs=1e-5)


@given(st.integers(0, 999), st.integers(2, 6), st.integers(1, 8), st.integers(0, 4), st.data())
def test_sizes_are_kept(seed, c, low, slack, data):
    count = data.draw(st.integers(c * low, c * (low + slack)))
    values = np.random.default_rng(seed).lognormal(size=(count, 2))
    grouping = ic.cluster(table_of(values), c, sizes=(low, low + slack))
    assert grouping.c == c
    assert all(low <= group.size <= low + slack for group in grouping.groups)


def test_the_cost_of_the_limit_is_stated():
    # Free: {0, 1, 2} and {10}, with squares of 2. Limited: {0, 1} and {2, 10}, with 0.5 + 32.
    table = table_of([[0.0], [1], [2], [10]])
    grouping = ic.cluster(table, sizes="2", scale="minmax")
    assert grouping.labels.tolist() == [0, 0, 1, 1]
    limit = grouping.to_dict()["size_limit"]
    assert (tuple(limit["free_sizes"]), limit["displaced"]) == ((1, 3), 1)
    assert limit["cost"] == pytest.approx(32.5 / 2 - 1)
    assert "grew by" in ic.summary(grouping)


@pytest.mark.parametrize(
    ("c", "options", "message"),
    [
        ("auto", {"sizes": "6..7"}, "No number of groups of 6 to 7 can hold 10 items"),
        (2, {"sizes": "2..4"}, r"Use --c 3\.\.5"),
        (2, {"sizes": "9..3"}, "from low to high"),
        (2, {"sizes": "0"}, "from low to high"),
        (2, {"sizes": "many"}, r"20\.\.40"),
        (2, {"sizes": "5", "method": "gk"}, "kmeans"),
        (2, {"sizes": "5", "stability": True}, "--stability"),
    ],
)
def test_sizes_that_cannot_be_kept_are_refused(c, options, message):
    with pytest.raises(ic.InputError, match=message):
        ic.cluster(table_of(np.random.default_rng(0).random((10, 2))), c, **options)

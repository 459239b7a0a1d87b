"""Consistent judgments give back their weights, and no result depends on any order."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifsclust import InputError
from ifsclust.judgments.base import PRIORITIES
from ifsclust.judgments.best_worst import BestWorst
from ifsclust.judgments.committee import Judgments
from ifsclust.judgments.order import Order
from ifsclust.judgments.pairwise import Pairwise, fewest_questions
from ifsclust.judgments.ranges import WeightRanges
from ifsclust.judgments.smaa import smaa

NAMES = list("abcdefg")
weights = st.lists(st.integers(1, 30), min_size=2, max_size=7).map(lambda w: np.array(w) / sum(w))
priority = st.sampled_from(PRIORITIES)
saaty = st.sampled_from([1 / 9, 1 / 5, 1 / 3, 1 / 2, 1, 2, 3, 5, 9])
unsure = st.sampled_from([(0.6, 0.2), (0.1, 0.7), (0.4, 0.4), (0.7, 0.0), (0.5, 0.5), (0.2, 0.1)])


@st.composite
def pairs(draw, n):
    """Any pairs that connect n criteria, each either way round."""
    tree = {(draw(st.integers(0, j - 1)), j) for j in range(1, n)}
    chosen = tree | draw(st.sets(st.sampled_from(list(combinations(range(n), 2)))))
    return [pair[:: draw(st.sampled_from([1, -1]))] for pair in sorted(chosen)]


def by_name(found):
    return dict(zip(found.names, found, strict=True))


@given(weights, priority, st.data())
def test_consistent_comparisons_give_back_their_weights(w, priority, data):
    known = {(NAMES[i], NAMES[j]): w[i] / w[j] for i, j in data.draw(pairs(len(w)))}
    judged = Pairwise(known, NAMES[: len(w)])
    assert judged.weights(priority).values == pytest.approx(w)
    assert judged.consistency().ratio == 0
    assert judged.consistency().contradiction is None


@given(weights, priority, st.data())
def test_unsure_comparisons_give_back_their_weights_within_their_ranges(w, priority, data):
    known = {}
    for i, j in data.draw(pairs(len(w))):
        share = w[i] / (w[i] + w[j])
        doubt = data.draw(st.sampled_from([0, 0.3, 0.9])) * min(share, 1 - share)
        known[NAMES[i], NAMES[j]] = share - doubt, 1 - share - doubt
    judged = Judgments([Pairwise(known, NAMES[: len(w)])], priority)
    assert judged.weights().values == pytest.approx(w)
    low, high = judged.ranges()
    for j, name in enumerate(judged.criteria):
        if any(name in pair and sum(cell) < 1 - 1e-9 for pair, cell in known.items()):
            assert low[j] < w[j] < high[j]
        else:
            assert low[j] == pytest.approx(high[j])


@given(weights, st.data())
def test_consistent_best_and_worst_rows_give_back_their_weights(w, data):
    rows = np.array([w.max() / w, w / w.min()])
    for j in set(range(len(w))) - {w.argmax(), w.argmin()}:
        rows[data.draw(st.sampled_from([[], [0], [1]])), j] = np.nan
    assert BestWorst(*rows).weights().values == pytest.approx(w)
    assert BestWorst(*rows).consistency().ratio == 0


@given(weights, weights, priority)
def test_a_consistent_hierarchy_of_several_members_gives_back_its_weights(top, inner, priority):
    below = [f"x{j}" for j in range(len(inner))]
    parts = [
        Pairwise(np.divide.outer(top, top), NAMES[: len(top)], member="one"),
        BestWorst(top.max() / top, top / top.min(), NAMES[: len(top)], member="two"),
        Pairwise(np.divide.outer(inner, inner), below, member="two", under="a"),
    ]
    judged = Judgments(parts, priority)
    assert judged.weights().values == pytest.approx([*top[0] * inner, *top[1:]])
    assert judged.agreement() == pytest.approx(1)


@st.composite
def judgment(draw, n):
    """Any judgment of n criteria, as a function of the order in which they are listed."""
    names, kind = NAMES[:n], draw(st.sampled_from(["order", "best", saaty, saaty, unsure]))
    if kind == "order":
        places = {name: draw(st.integers(1, n)) for name in names}
        return lambda order, **whose: Order({name: places[name] for name in order}, **whose)
    if kind == "best":
        a = draw(st.integers(1, 9))
        rows = {name: (draw(st.integers(1, a)), draw(st.integers(1, a))) for name in names}
        rows |= {"a": (1, a), "b": (a, 1)}
        return lambda order, **whose: BestWorst(
            *np.array([rows[k] for k in order]).T, order, **whose
        )
    known = {(names[i], names[j]): draw(kind) for i, j in draw(pairs(n))}
    return lambda order, **whose: Pairwise(known, order, **whose)


@given(st.integers(2, 6), priority, st.data())
def test_no_result_depends_on_the_order_of_criteria_or_members(n, priority, data):
    makers = list(enumerate(data.draw(st.lists(judgment(n), min_size=1, max_size=3))))
    one = Judgments([make(NAMES[:n], member=f"m{k}") for k, make in makers], priority)
    shuffled = data.draw(st.permutations(makers))
    parts = [make(data.draw(st.permutations(NAMES[:n])), member=f"m{k}") for k, make in shuffled]
    other = Judgments(parts, priority)
    assert by_name(other.weights()) == pytest.approx(by_name(one.weights()))
    assert other.agreement() == pytest.approx(one.agreement())
    assert other.consistency_ratio() == pytest.approx(one.consistency_ratio())
    assert sorted(other.warnings()) == sorted(one.warnings())
    back = [other.criteria.index(name) for name in one.criteria]
    assert other.ranges()[:, back] == pytest.approx(one.ranges())
    draws = [each.draw(20, np.random.default_rng(0)) for each in (one, other)]
    assert draws[1][:, back] == pytest.approx(draws[0], abs=1e-6)


@given(weights.filter(lambda w: len(w) > 3), st.sampled_from([4, 1 / 6]), st.data())
def test_the_one_wrong_comparison_is_named_with_the_value_that_fits(w, slip, data):
    known = {(NAMES[i], NAMES[j]): w[i] / w[j] for i, j in combinations(range(len(w)), 2)}
    known[pair := data.draw(st.sampled_from(list(known)))] *= slip
    found = Pairwise(known).consistency().contradiction
    assert ({found.first, found.second}, found.alone) == (set(pair), True)
    assert found.fitting == pytest.approx(
        w[NAMES.index(found.first)] / w[NAMES.index(found.second)]
    )


@given(st.integers(2, 7), st.data())
def test_the_fewest_questions_are_enough_and_none_is_spare(n, data):
    some = data.draw(st.sets(st.sampled_from(list(combinations(NAMES[:n], 2)))))
    known = dict.fromkeys(some, 2)
    asked = fewest_questions(Pairwise(known, NAMES[:n]))
    assert len(Pairwise(known | dict.fromkeys(asked, 3), NAMES[:n]).weights()) == n
    for pair in asked:
        with pytest.raises(InputError, match="No comparison connects"):
            Pairwise(known | dict.fromkeys(set(asked) - {pair}, 3), NAMES[:n]).weights()
    checked = dict.fromkeys(fewest_questions(Pairwise(known, NAMES[:n]), check=True), 3)
    assert (Pairwise(known | checked).consistency().limit is None) == (n == 2)


@pytest.mark.parametrize(
    "ranges",
    [
        [(0.5, 0.6), (0, 1), (0, 1), (0, 1)],
        [(0, 0.4), (0.1, 0.3), (0, 0.35), (0.05, 0.2)],
        [(0, 0.1), (0, 0.9), (0.2, 0.25), (0, 0.5)],
    ],
)
def test_draws_in_ranges_are_as_even_as_those_that_rejection_keeps(ranges):
    rng, (low, high) = np.random.default_rng(0), np.array(ranges).T
    drawn = WeightRanges(dict(zip("abcd", ranges, strict=True))).draw(20_000, rng)
    kept = rng.dirichlet(np.ones(4), 600_000)
    kept = kept[((kept >= low) & (kept <= high)).all(axis=1)]
    assert drawn.sum(axis=1) == pytest.approx(1)
    assert ((drawn >= low - 1e-12) & (drawn <= high + 1e-12)).all()
    quantiles = [np.quantile(each, [0.1, 0.5, 0.9], axis=0) for each in (drawn, kept)]
    assert quantiles[0] == pytest.approx(quantiles[1], abs=0.008)


@given(weights, st.data())
def test_any_ranges_that_hold_some_weights_give_weights_inside_them(w, data):
    slack = st.sampled_from([0, 1e-6, 0.02, 0.3, 1])
    ends = [(max(x - data.draw(slack), 0), min(x + data.draw(slack), 1)) for x in w]
    ranges = WeightRanges(dict(zip(NAMES, ends, strict=False)))
    found = np.vstack([ranges.weights().values, ranges.draw(50, np.random.default_rng(0))])
    assert found.sum(axis=1) == pytest.approx(1)
    assert ((found >= ranges.low - 1e-9) & (found <= ranges.high + 1e-9)).all()


def test_the_mean_of_an_orders_draws_is_its_centroid():
    order = Order({"a": 2, "b": np.inf, "c": 1, "d": 2, "e": np.inf})
    drawn = order.draw(50_000, np.random.default_rng(0))
    assert drawn.mean(axis=0) == pytest.approx(order.weights().values, abs=0.002)
    assert (drawn[:, 0] == drawn[:, 3]).all()
    assert (drawn[:, 1] > drawn[:, 4]).mean() == pytest.approx(0.5, abs=0.01)


@given(st.lists(st.tuples(*[st.integers(-1, 2)] * 3), min_size=1, max_size=9))
def test_acceptability_counts_ranks_as_a_plain_loop_does_with_ties(values):
    drawn = Order("a>b=c").draw(30, np.random.default_rng(0))
    counts = np.zeros((len(values), len(values)))
    for scores in drawn @ np.array(values).T:
        for i, score in enumerate(scores):
            counts[i, np.count_nonzero(scores > score + 1e-9)] += 1
    assert smaa(values, drawn).shares == pytest.approx(counts / 30)

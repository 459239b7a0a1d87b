"""From the file to the winner: two tables that differ a little have one winner, or a run asks."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.ranking.rank import rank_under
from ifsclust.ranking.weighting import resolve_weights
from tests.tables import read

ASKS = "asks"
ITEMS = ["Acme", "Brin", "Cora", "Dale", "Elm", "Fir", "Gale"]
# Plain headers, among them words that hint at marks and at amounts. None states a unit.
HEADERS = ["quality", "service", "risk", "price", "time", "fit score", "size", "battery", "speed"]
# Small whole numbers can be taken for marks. The others lie at the edges of the scales.
CELLS = [
    st.integers(1, 5),
    st.integers(0, 5),
    st.integers(1, 10),
    st.integers(0, 12),
    st.integers(2, 20).map(lambda halves: halves / 2),
    st.integers(1, 120),
    st.sampled_from([-3, 0, 2.25, 40, 950, 1200]),
]


class Decision:
    """(items, criteria) cells, with each criterion's header, direction and weight."""

    def __init__(self, cells, headers, costs, weights, in_file, items=ITEMS):
        self.cells, self.headers = np.array(cells, float), list(headers)
        self.costs, self.weights, self.in_file = np.array(costs), np.array(weights), in_file
        self.items = list(items)[: len(cells)]

    def but(self, **changes):
        return Decision(**vars(self) | {"items": self.items + ITEMS[len(self.items) :]} | changes)

    def __repr__(self):
        return f"{self.text()} with {self.options()}"

    def text(self, turned=False):
        rows = [["Criterion" if turned else "Supplier", *self.headers]]
        rows += [["Weight", *self.weights]] if self.in_file else []
        for name, cells in zip(self.items, self.cells, strict=True):
            rows.append([name, *(f"{cell:.10g}" for cell in cells)])
        rows = zip(*rows, strict=True) if turned else rows
        return " / ".join(",".join(map(str, row)) for row in rows)

    def options(self):
        costs = [header for header, cost in zip(self.headers, self.costs, strict=True) if cost]
        weights = dict(zip(self.headers, self.weights.tolist(), strict=True))
        return {"cost": costs or "none", "weights": None if self.in_file else weights}

    def winners(self, turned=False, among=ITEMS):
        """The best of these items, or ASKS."""
        options = self.options()
        try:
            table = read(self.text(turned), cost=options["cost"])
            ranking = ic.rank(table, weights=options["weights"])
        except ic.InputError as error:
            if not error.doubts:
                raise
            return ASKS
        ranks = {n: rank for n, rank in zip(table.items, ranking.ranks, strict=True) if n in among}
        return {name for name, rank in ranks.items() if rank == min(ranks.values())}

    def is_marks(self):
        """Whether no person could tell the benefits from marks."""
        cells = self.cells[:, np.ptp(self.cells, axis=0) > 0]
        costs = self.costs[np.ptp(self.cells, axis=0) > 0]
        tops = cells[:, ~costs].max(axis=0)
        one_scale = any(((top / 2 < tops) & (tops <= top)).all() for top in (5, 10, 100))
        only_marks = not costs.any() and (tops <= 10).all() and (2 * cells % 1 == 0).all()
        return len(tops) > 1 and cells[:, ~costs].min() >= 0 and (one_scale or only_marks)


@st.composite
def decisions(draw):
    n, s = draw(st.integers(2, 6)), draw(st.integers(2, 5))
    usual = draw(st.sampled_from(CELLS))
    kinds = [draw(st.just(usual) | st.sampled_from(CELLS)) for _ in range(s)]
    cells = np.transpose([draw(st.lists(kind, min_size=n, max_size=n)) for kind in kinds])
    costs = draw(st.lists(st.sampled_from([False, False, True]), min_size=s, max_size=s))
    weights = draw(st.lists(st.integers(1, 9), min_size=s, max_size=s))
    return Decision(cells, draw(st.permutations(HEADERS))[:s], costs, weights, draw(st.booleans()))


def assert_alike(one, other):
    assert ASKS in (one, other) or one == other


@given(decisions(), st.data())
def test_a_winner_that_improves_still_wins(decision, data):
    if (before := decision.winners()) == ASKS:
        return
    row, cells = ITEMS.index(min(before)), decision.cells.copy()
    j = data.draw(st.integers(0, len(decision.headers) - 1))
    step = data.draw(st.sampled_from([0.5, 1, 2, 3, 6, 50]))
    cells[row, j] += -step if decision.costs[j] else step
    after = decision.but(cells=cells).winners()
    assert after == ASKS or ITEMS[row] in after


@given(decisions(), st.data())
def test_an_item_that_is_best_on_nothing_decides_nothing(decision, data):
    # Nothing is within ten times a cost of zero or less, and no benefit of zero leaves room below.
    decision = decision.but(cells=np.abs(decision.cells) + ((decision.cells == 0) & decision.costs))
    added = []
    for column, cost in zip(decision.cells.T, decision.costs, strict=True):
        low, high = (column.min(), 10 * column.min()) if cost else (0, column.max())
        added.append(data.draw(st.integers(int(np.ceil(2 * low)), int(2 * high))) / 2)
    more = decision.but(cells=np.vstack([decision.cells, added]))
    assert_alike(decision.winners(), more.winners(among=decision.items))


@given(decisions(), st.data(), st.sampled_from([0.001, 0.1, 2.54, 10, 1000]))
def test_the_unit_of_an_amount_does_not_matter(decision, data, factor):
    cells = decision.cells.copy()
    cells[:, data.draw(st.integers(0, len(decision.headers) - 1))] *= factor
    other = decision.but(cells=cells)
    if not (decision.is_marks() or other.is_marks()):
        assert_alike(decision.winners(), other.winners())


@given(decisions(), st.permutations([*HEADERS, "Preis", "価格", "x1", "x2"]))
def test_the_names_of_columns_do_not_matter(decision, headers):
    renamed = decision.but(headers=headers[: len(decision.headers)])
    assert_alike(decision.winners(), renamed.winners())


@given(decisions(), st.data(), st.booleans())
def test_the_arrangement_does_not_matter(decision, data, turned):
    rows, columns = (data.draw(st.permutations(range(size))) for size in decision.cells.shape)
    other = decision.but(
        cells=decision.cells[rows][:, columns],
        items=[decision.items[row] for row in rows],
        headers=[decision.headers[j] for j in columns],
        costs=decision.costs[columns],
        weights=decision.weights[columns],
    )
    assert_alike(decision.winners(), other.winners(turned))


@given(decisions())
def test_points_add_up_and_a_dominated_item_never_ranks_higher(decision):
    options = decision.options()
    table = read(decision.text(), cost=options["cost"], assume=True)
    # The doubts are not tried, since an assumed slip would change the cells that are compared.
    ranking = rank_under(table, resolve_weights(table, options["weights"]))
    np.testing.assert_allclose(ranking.points.sum(axis=1), ranking.scores)
    better = np.where(decision.costs, -decision.cells, decision.cells)
    dominates = (better[:, None] >= better).all(axis=2)
    assert (ranking.ranks[:, None] <= ranking.ranks)[dominates].all()


@given(decisions(), st.data())
def test_a_criterion_given_the_weight_that_it_has_changes_nothing(decision, data):
    decision = decision.but(in_file=True)
    table = read(decision.text(), cost=decision.options()["cost"], assume=True)
    ranking = ic.rank(table)
    j = data.draw(st.sampled_from(np.flatnonzero(ranking.weights.values).tolist()))
    again = ic.rank(table, weights={table.criteria[j].name: f"{100 * ranking.weights.values[j]}%"})
    np.testing.assert_allclose(again.scores, ranking.scores, atol=1e-9)


@given(decisions())
def test_every_answer_lets_a_run_finish_with_the_winner_that_it_promised(decision):
    def finish(keywords, promised, asked):
        try:
            table = read(decision.text(), **keywords)
            ranking = ic.rank(table, weights=decision.options()["weights"])
        except ic.InputError as error:
            doubt = error.doubts[0]
            assert doubt.question not in asked
            for choice in doubt.choices:
                more = {
                    k: [*keywords.get(k, ()), *v]
                    for k, v in choice.keywords.items()
                    if isinstance(v, tuple)
                }
                finish(
                    keywords | dict(choice.keywords) | more, choice.winner, [*asked, doubt.question]
                )
        else:
            assert promised in ("", ", ".join(sorted(table.names.filter(ranking.ranks == 1))))

    costs = decision.options()["cost"]
    finish({"cost": [costs] if costs == "none" else costs}, "", [])

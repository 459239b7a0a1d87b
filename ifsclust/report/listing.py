"""The part of a table that the page and the workbook show, and what a reader can reweigh."""

from itertools import groupby
from typing import Self

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.sampling import typical_cells
from ifsclust.criteria.scaling import blanks, is_constant
from ifsclust.errors import counted
from ifsclust.ranking.result import NO_RANK, Ranking
from ifsclust.report import formulas
from ifsclust.report.answer import Answer
from ifsclust.report.names import shortened
from ifsclust.report.points import sole_amount, uncategorized
from ifsclust.values import Bools, Floats, Ints

MOST_ITEMS, MOST_CELLS, MOST_CRITERIA = 1500, 20_000, 250
# Cell colors. JUDGED runs from worse to better, and NEUTRAL from less to more, for criteria with no
# direction. Dark text is readable on all of them.
JUDGED = ("#f3c08f", "#f8d9b9", "#fceedf", "#f6f7f6", "#deefed", "#b7dfdb", "#8bccc6")
NEUTRAL = ("#fafbfc", "#eff2f6", "#e3e8ef", "#d7dee8", "#cad3e0", "#bcc7d7", "#aebbcf")
_PALETTES: dict[str | None, tuple[str, ...]] = {"benefit": JUDGED, "cost": JUDGED[::-1]}
_CELL_WIDTH = 30


@attrs.frozen(eq=False)
class Column:
    """The listed items on one criterion: their cells, as a reader would say them, and colors."""

    place: int
    criterion: Criterion
    cells: Floats
    words: list[str]
    fills: list[str | None]

    @classmethod
    def of(cls, answer: Answer, j: int, rows: Ints) -> Self:
        table = answer.table
        criterion, cells = table.criteria[j], table.columns[j][rows]
        kind, known = kind_of(criterion), ~blanks(cells)
        # Amounts with one to three decimals are shown as typed. Whole numbers and long fractions
        # get the kind's short format, which adds thousands separators and rounds.
        rounded = kind.is_amount and not kind.parts and not 0 < decimals(cells) <= 3
        words = [
            kind.format(cell) if rounded and filled else formulas.cell(table, row, j)
            for row, cell, filled in zip(rows.tolist(), cells, known, strict=True)
        ]
        fills: list[str | None] = [None] * len(rows)
        if kind.ordered and known.any():
            palette = _PALETTES.get(criterion.direction, NEUTRAL)
            whole = kind.score(typical_cells([table.columns[j]])[0])
            steps = np.rint(_rescaled(kind.score(cells), whole) * (len(palette) - 1))
            fills = [None if np.isnan(step) else palette[int(step)] for step in steps]
        return cls(j, criterion, cells, [shortened(word, _CELL_WIDTH) for word in words], fills)


@attrs.frozen(eq=False)
class Listing:
    """Some or all items, by group and then rank, on the criteria that weigh most.

    Attributes:
        rows: The items' rows in the table.
        columns: The criteria, in the table's order.
        note: What was left off, if anything.
    """

    rows: Ints
    columns: list[Column]
    note: str

    @classmethod
    def of(cls, answer: Answer, most: int) -> Self:
        table, places = answer.table, np.sort(heaviest(answer)[:MOST_CRITERIA])
        rows = _leading_rows(answer, min(most, MOST_CELLS // len(places)))
        notes = []
        if len(rows) < len(table):
            which = "the best" if answer.ranking else "the most typical"
            if answer.grouping:
                which += " of all and of each group" if answer.ranking else " of each group"
            notes.append(f"Showing {len(rows):,} of {counted(len(table), 'item')}: {which}.")
        if len(places) < len(table.criteria):
            notes.append(f"Showing the {len(places)} heaviest of {len(table.criteria):,} criteria.")
        return cls(rows, [Column.of(answer, j, rows) for j in places.tolist()], " ".join(notes))

    @property
    def color_key(self) -> str:
        directions = {column.criterion.direction for column in self.columns if any(column.fills)}
        said = ["Green is better and orange is worse than the rest."] if directions - {None} else []
        return " ".join([*said, "Darker gray is more."] if None in directions else said)

    @property
    def pair_key(self) -> str:
        """How to read IF numbers, if some have no words."""
        said = "A pair such as (0.6, 0.3) is a rating: 0.6 for, 0.3 against, the rest undecided."
        bare = any(c.criterion.kind == "if" and not c.criterion.terms for c in self.columns)
        return said if bare else ""

    @property
    def mean_key(self) -> str:
        """How to read merged ratings, if some fall between two words."""
        marked = any(word.endswith(("(+)", "(−)")) for c in self.columns for word in c.words)
        return "(+) and (−) mark a mean a little above or below the word." if marked else ""


@attrs.frozen(eq=False)
class WeightedSum:
    """Some items' scores as `weights @ values`, which holds under any other weights too.

    Attributes:
        places: The indices of the k criteria that can have weight, sorted by category.
        criteria: Those criteria.
        weights: (k,) summing to 1.
        values: (k, m) from 0 to 1, with blanks estimated.
        known: (k, m) which cells are not blank. An item has a score only if a known cell of its
            has weight.
    """

    places: list[int]
    criteria: list[Criterion]
    weights: Floats
    values: Floats
    known: Bools

    @classmethod
    def of(cls, ranking: Ranking, rows: Ints) -> Self:
        table, weights, values = ranking.table, ranking.weights.values, ranking.values
        sample, categories = typical_cells(table.columns), [c.category for c in table.criteria]
        places = [
            j for j in ranking.scorecard.functions if weights[j] or not is_constant(sample[j])
        ]
        places.sort(key=lambda j: categories.index(categories[j]))
        if (ranking.ranks[rows] == NO_RANK).any() and not weights[places].all():
            # An item with no score has no values either, but other weights may give it one.
            every = np.isin(np.arange(len(weights)), places).astype(float)
            values = ranking.scorecard.values(table.columns, every)
        known = np.array([~blanks(table.columns[j][rows]) for j in places])
        criteria, shown = [table.criteria[j] for j in places], np.nan_to_num(values[:, rows])
        return cls(places, criteria, weights[places], shown[places], known)

    @property
    def categories(self) -> dict[str, slice]:
        """Each category's slice of the criteria. It is empty if the table has no categories."""
        headings = [criterion.category for criterion in self.criteria]
        runs = groupby(range(len(headings)), headings.__getitem__) if any(headings) else ()
        ends = {heading or uncategorized(self.criteria): list(run) for heading, run in runs}
        return {heading: slice(run[0], run[-1] + 1) for heading, run in ends.items()}


def why_not_adjustable(ranking: Ranking) -> str:
    """Why a reader cannot change this ranking's weights; empty if they can."""
    if ranking.formula is not None:
        return (
            f"Scores by {ranking.method} are no sum of points, so the weights cannot be changed "
            "here. With --method points they can."
        )
    if (sole := sole_amount(ranking)) is not None:
        return f"Only {sole.name} counts, so there are no weights to change."
    if len(ranking.table.criteria) > MOST_CRITERIA:
        return f"With over {MOST_CRITERIA} criteria, the weights cannot be changed here."
    return ""


def heaviest(answer: Answer) -> Ints:
    """The criteria's indices, the heaviest first."""
    result = answer.ranking or answer.grouping
    assert result is not None
    return np.argsort(-result.weights.values.round(9), kind="stable")


def decimals(cells: Floats) -> int:
    """How many decimals the cells have, up to 4."""
    known = cells[~np.isnan(cells)]
    return next((d for d in range(4) if np.allclose(known.round(d), known, 1e-12, 0)), 4)


def _rescaled(scores: Floats, whole: Floats) -> Floats:
    """Scores from 0 to 1 between the 2nd and 98th percentile of the `whole` column.

    If those are equal, its minimum and maximum are used. A constant column gives NaN.
    """
    for share in (0.02, 0):
        low, high = np.nanquantile(whole, [share, 1 - share])
        if high > low:
            return np.asarray(((scores - low) / (high - low)).clip(0, 1))
    return scores * np.nan


def _leading_rows(answer: Answer, most: int) -> Ints:
    """At most `most` rows, sorted by group and then by rank.

    The best items overall and the winner's rivals are always kept. The groups then take turns to
    add their next best item.
    """
    grouping, ranking, count = answer.grouping, answer.ranking, len(answer.table)
    labels = np.zeros(count, int) if grouping is None else grouping.labels % (grouping.c + 1)
    if grouping is not None and grouping.group_ranking is not None:  # The best group comes first.
        scores = np.append(grouping.group_ranking.scores, np.nan)
        labels = np.argsort(np.argsort(-scores, kind="stable"))[labels]
    if ranking is not None:
        order = np.concatenate([ranking.order, np.flatnonzero(ranking.ranks == NO_RANK)])
    else:
        assert grouping is not None
        order = np.argsort(-grouping.memberships.max(axis=1), kind="stable")
    rows = order[np.argsort(labels[order], kind="stable")]
    if count <= most:
        return rows
    # An item's turn is its position within its group, and -1 puts it before all others.
    sizes = np.bincount(labels)
    turns = np.arange(count) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    if ranking is not None:
        turns[np.isin(rows, order[: most // 2 + 1])] = -1
        turns[np.isin(rows, answer.rivals[: most // 4])] = -1
    near = np.flatnonzero(turns < most)
    return rows[np.sort(near[np.argsort(turns[near], kind="stable")[:most]])]

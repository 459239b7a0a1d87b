"""Where the criteria run down the side: the rows that head them, and the rows that follow them."""

import numpy as np

from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import BLANK, NUMBER
from ifsclust.reading.guess.lines.arithmetic import are_shares
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import SIGNS
from ifsclust.values import Bools, Floats


def find_categories(draft: Draft) -> None:
    """Find the headings of categories, which are rows without marks, and the working below."""
    labels, (weights, weighed) = draft.labels(ROWS), draft.weights()
    items = [at for at in draft.body(COLUMNS) if at > draft.side] or draft.body(COLUMNS)
    items = [at for at in items if draft.valued[at]] or items
    scored = np.asarray((draft.cells.kind[:, items] > BLANK).any(axis=1))
    if weighed.any():
        draft.give(ROWS, _headings_by_weight(draft.body(ROWS), weights), "category heading")
    rows = draft.body(ROWS)
    last = max((at for at in rows if scored[at]), default=NONE)
    for at in [at for at in rows if not scored[at]]:
        heads = labels[at] and at < last and (scored[at + 1] or not weighed[at])
        # If the weights add up to 100% with this row's, then it is a criterion that nobody rated.
        unrated = weighed[at] and scored[rows[0]] and are_shares(weights[rows])
        draft.give(ROWS, at, "category heading" if heads and not unrated else "ignored")
    _pass_over_rows_below(draft, items, weighed)
    rows = draft.body(ROWS)
    unnamed = [at for at in rows if not labels[at]]
    if 2 * len(unnamed) <= len(rows):
        draft.give(ROWS, [at for at in unnamed if not weighed[at]], "ignored")


def _headings_by_weight(rows: list[int], weights: Floats) -> list[int]:
    """The rows whose weights are each the sum of the weights that follow, and add up to 100%.

    Such rows head categories, even if they hold subtotals that look like marks.
    """
    headings: list[int] = []
    at = 0
    while at < len(rows):
        ends = np.flatnonzero(np.isclose(np.nancumsum(weights[rows[at + 1 :]]), weights[rows[at]]))
        if not len(ends):
            return []
        headings.append(rows[at])
        at += int(ends[-1]) + 2
    nested = 2 < 2 * len(headings) < len(rows) and not are_shares(weights[rows])
    return headings if nested and are_shares(weights[headings]) else []


def _pass_over_rows_below(draft: Draft, items: list[int], weighed: Bools) -> None:
    """Numbers below the last weighted row are working, as are tallies below a Pugh matrix."""
    rows, cells = draft.body(ROWS), draft.cells
    numeric = np.asarray((cells.kind[:, items] == NUMBER).any(axis=1))

    def below(criteria: Bools) -> list[int]:
        """The unweighted rows of numbers after these criteria, if those fill the rows above."""
        own = [at for at in rows if criteria[at]]
        if len(own) < 2 or 4 * len(own) <= 3 * rows.index(own[-1]):
            return []
        return [at for at in rows if at > own[-1] and numeric[at] and not weighed[at]]

    if not draft.having(COLUMNS, "category weights"):
        draft.give(ROWS, below(weighed), "derived")
    signs = [sign for sign in SIGNS if sign != "0"]
    tallies = below(np.asarray(np.isin(cells.text[:, items], signs).any(axis=1)))
    # If these rows hold only zeros, they are criteria on which every item equals the baseline. If
    # any holds another number, all of them are tallies.
    if np.nan_to_num(cells.value[np.ix_(tallies, items)]).any():
        draft.give(ROWS, tallies, "derived")

"""Trying the doubts: a winner is named only if it wins under every answer that is still open."""

from collections.abc import Callable, Iterator

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, listed
from ifsclust.ranking.methods import are_first
from ifsclust.ranking.result import Ranking
from ifsclust.reading.instructions import ANY_RATER, split_item
from ifsclust.reading.options import as_entries
from ifsclust.table import DecisionTable
from ifsclust.text.spelling import as_typed
from ifsclust.values import Floats

Ranker = Callable[[DecisionTable], Ranking]

_SLIP_FACTOR = 5
# How many items behind the winner are compared with it for skipped marks.
_RIVALS = 2


def tried(table: DecisionTable, ranker: Ranker) -> Ranking:
    """The table's ranking, once each doubt's choices have been ranked and gave the same winner.

    Where they did not, it raises an InputError that holds those doubts. If the table was read with
    `assume`, it goes on by their first choices instead, and says so.
    """
    assumed = []
    try:
        ranking = ranker(table)
    except InputError as error:
        # An error with doubts means that directions are missing, so there is no winner yet.
        if not error.doubts:
            raise
        doubt = _with_winners(error.doubts[0], table, ranker, None)
        # Directions that give the winner of the sheet's own totals are likelier than any others.
        choices = sorted(doubt.choices, key=lambda choice: choice.winner not in table.leaders)
        doubt = attrs.evolve(doubt, choices=choices)
        if not (table.options.assume and doubt.choices):
            raise unanswered([doubt if doubt.choices else error.doubts[0]]) from None
        assumed.append(doubt)
        ranking = ranker(table := table.answered(doubt.choices[0]))
    winner = _winner(ranking)
    raised = (
        *table.doubts,
        *_winner_has_blank(ranking),
        *_winner_has_outlier(ranking, ranker),
        *_expert_skipped_leader(ranking),
    )
    # A column that may be a must-have only describes until it is asked about, since a grouping
    # should keep every item. So the first choice of a reader's doubt is ranked like the others.
    doubts = [
        _with_winners(
            doubt, table, ranker, None if doubt in table.doubts and not doubt.topic else winner
        )
        for doubt in raised
    ]
    deciding = [each for each in doubts if any(c.winner != winner for c in each.choices)]
    if deciding and not table.options.assume:
        raise unanswered([attrs.evolve(doubt, stops=True) for doubt in deciding])
    for doubt in [each for each in deciding if each.choices[0].winner != winner][:1]:
        ranking, deciding = tried(table.answered(doubt.choices[0]), ranker), [doubt]
        table = ranking.table
    if not (assumed := assumed + deciding):
        return ranking
    answers = [doubt.answer(doubt.choices[0], assumed=True) for doubt in assumed]
    table = attrs.evolve(
        ranking.table, answers=(*table.answers, *answers), assumed=(*table.assumed, *assumed)
    )
    return attrs.evolve(ranking, table=table, warnings=(*answers, *ranking.warnings))


def _winner(ranking: Ranking) -> str:
    """The name of the first item, or the names of all that share first place."""
    names = ranking.table.names.filter(ranking.ranks == 1).sort()
    return listed(names.head(6).to_list(), total=len(names))


def _with_winners(doubt: Doubt, table: DecisionTable, ranker: Ranker, first: str | None) -> Doubt:
    """The doubt with who wins under each choice, given the winner under the `first`, if known.

    A choice that contradicts what the user has said, and so gives no ranking, is left out.
    """
    choices = []
    for choice in doubt.choices:
        winner = first if choice is doubt.choices[0] else None
        try:
            winner = winner or _winner(ranker(table.answered(choice)))
        except InputError as error:
            if not error.doubts:
                continue
        choices.append(attrs.evolve(choice, winner=winner or ""))
    return attrs.evolve(doubt, choices=choices)


def _winner_has_blank(ranking: Ranking) -> Iterator[Doubt]:
    """The winner has a blank. Where that is a cost, it may have made no bid."""
    table = ranking.table
    if table.options.blanks is not None:
        return
    rows, counted = np.flatnonzero(ranking.ranks == 1), np.flatnonzero(ranking.weights.values)
    gaps = np.array([blanks(table.columns[j][rows]) for j in counted])
    if not gaps.any():
        return
    at = int(gaps.any(axis=0).argmax())
    name, criteria = table.names[int(rows[at])], [table.criteria[j] for j in counted[gaps[:, at]]]
    columns = listed([criterion.name for criterion in criteria])
    choices = [
        Choice("Estimate each blank from the item's other cells", {"blanks": "estimate"}),
        Choice("Count each blank as the worst in its column", {"blanks": "worst"}),
    ]
    worst = attrs.evolve(ranking, scorecard=attrs.evolve(ranking.scorecard, worst=True))
    holds = are_first(worst.rescored(table.columns, ranking.weights.values))[rows[at]]
    # Leaving the winner out always changes the winner. So that is offered only if the blank is a
    # cost, which may be a missing bid, or if the winner loses once its blanks count as the worst.
    if not holds or any(criterion.direction == "cost" for criterion in criteria):
        reason = f"{name}=no value for {columns}"
        choices.append(Choice(f"Leave {name} out", {"exclude": (reason,)}))
    yield Doubt(
        f"{name} is first, but has no value for {columns}. How should that count?",
        choices,
        stops=False,
        criteria=tuple(criterion.name for criterion in criteria),
    )


def _winner_has_outlier(ranking: Ranking, ranker: Ranker) -> Iterator[Doubt]:
    """The winner has a number that is over five times as good as the nearest other."""
    table, rows = ranking.table, np.flatnonzero(ranking.ranks == 1)
    confirmed = set()
    for entry in as_entries(table.options.real):
        names = pl.concat([table.names, table.excluded.names])
        named, column = split_item(names, str(entry), ":")
        confirmed.add((names[int(named[0])], table.find_criterion(column)))
    for j, function in ranking.scorecard.functions.items():
        criterion, kind = function.criterion, kind_of(function.criterion)
        typed_as_numbers = kind.is_amount and not criterion.terms
        if not (typed_as_numbers and ranking.weights.values[j]) or criterion.direction == "target":
            continue
        row = int(rows[ranking.values[j, rows].argmax()])
        if ranking.values[j, row] < 1 and function.rule in ("ratio", "min-max"):
            continue
        numbers, name = kind.score(table.columns[j]), table.names[row]
        on_scale = function.rule == "score" and function.low <= numbers[row] <= function.high
        if on_scale or (name, j) in confirmed or not _stands_out(numbers, row, function.cost):
            continue
        cell, typed = kind.format_cell(table.columns[j][row]), (f"{name}:{criterion.name}",)
        question = (
            f"{as_typed(name)} is first with {cell} for {as_typed(criterion.name)}, which is over "
            f"{_SLIP_FACTOR} times beyond any other. Is that right?"
        )
        choices = [Choice("It is right", {"real": typed}), Choice("It is a slip", {"slip": typed})]
        # A slip is estimated from the item's other cells, which flatters an item that is good
        # elsewhere. So the number that may have been meant is tried too.
        meant, winner = _meant(table.columns[j], numbers, row, function.cost), _winner(ranking)
        other = _winner(ranker(_with_cell(table, j, row, meant)))
        if other != winner and _winner(ranker(_with_cell(table, j, row, np.nan))) == winner:
            question += f" With {kind.format_cell(meant)}, {as_typed(other)} would win."
            reason = f"{name}={cell} for {criterion.name} is a slip"
            choices.append(Choice(f"It is a slip, so leave {name} out", {"exclude": (reason,)}))
        yield Doubt(question, choices, stops=False, criteria=(criterion.name,))


def _meant(cells: Floats, numbers: Floats, row: int, cost: bool) -> Floats:
    """A far-out cell with its decimal point moved until it is no longer the best of its column.

    Zero has no point to move, so it becomes the column's worst.
    """
    if numbers[row] <= 0:
        return np.asarray(cells[np.nanargmax(numbers)])
    others = np.delete(numbers, row)
    digits = np.log10(np.nanmin(others) if cost else np.nanmax(others)) - np.log10(numbers[row])
    return np.asarray(cells[row] * 10 ** (np.ceil(min(digits, 300)) if cost else np.floor(digits)))


def _with_cell(table: DecisionTable, j: int, row: int, cell: Floats | float) -> DecisionTable:
    cells = table.columns[j].copy()
    cells[row] = cell
    return attrs.evolve(table, columns=(*table.columns[:j], cells, *table.columns[j + 1 :]))


def _stands_out(numbers: Floats, row: int, cost: bool) -> bool:
    own, others = numbers[row], np.delete(numbers, row)
    least, greatest = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=0)
    if not cost:
        return bool(0 < _SLIP_FACTOR * greatest < own)
    if own > 0:
        return bool(_SLIP_FACTOR * own < least < np.inf)
    # A ratio to zero means nothing. A zero stands out only if the other values lie closer to each
    # other than to zero: 0 defects beside 4 and 40 is usual, but a price of 0 beside 900 and 950 is
    # not.
    return bool(own <= 0 and max(_SLIP_FACTOR, greatest - least) < least < np.inf)


def _expert_skipped_leader(ranking: Ranking) -> Iterator[Doubt]:
    """An expert marked one of the leaders and not another, and may be harsher than the rest."""
    table, panel = ranking.table, ranking.table.panel
    if panel is None or table.options.raters_of:
        return
    first, *rivals = ranking.order[: 1 + _RIVALS].tolist()
    choices: dict[bytes, Choice] = {}
    skipping = np.zeros(len(panel.experts), bool)
    for rival in rivals:
        one, other = panel.marked([first, rival])
        if (one != other).any() and (raters := one & other).any():
            pair = tuple(table.names.gather([first, rival]))
            label = f"Only those of the experts who marked both {pair[0]} and {pair[1]}"
            choices.setdefault(raters.tobytes(), Choice(label, {"raters_of": pair}))
            skipping |= one != other
    if choices:
        experts = listed([panel.experts[k] for k in np.flatnonzero(skipping).tolist()])
        yield Doubt(
            f"{experts} did not mark all of the leaders. Whose marks should count?",
            [Choice("All marks", {"raters_of": (ANY_RATER,)}), *choices.values()],
            stops=False,
        )

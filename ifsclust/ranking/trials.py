"""Trying the doubts: a winner is named only if it wins under every answer that is still open.

The reader raises the doubts about the table. This module adds three about the winner: it has a
blank, it has a suspiciously good number, or an expert did not mark it and its closest rivals.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.experts import with_cells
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

T = TypeVar("T")
Ranker = Callable[[DecisionTable], Ranking]

_SLIP_FACTOR = 5
# How many items behind the winner are compared with it for skipped marks.
_RIVALS = 2
# A cost with more blanks than this is taken for patchy data, and not for bids that were not made.
_MOST_MISSING_BIDS = 25


def settle_doubts(
    table: DecisionTable,
    run: Callable[[DecisionTable], T],
    deciding: Callable[[T, DecisionTable], list[Doubt]],
) -> tuple[T, list[Doubt]]:
    """Run a job on the table, and raise an InputError with the doubts that decide its result.

    If the table was read with `assume`, take their first choices instead. Return the result under
    those, and the doubts that were so answered.
    """
    assumed: dict[str, Doubt] = {}
    while True:
        try:
            result = run(table)
        except InputError as error:
            # An error with doubts means that directions are missing, so there is no result yet.
            if not error.doubts or error.doubts[0].question in assumed:
                raise
            doubts = to_apply = list(error.doubts)
        else:
            doubts = [doubt for doubt in deciding(result, table) if doubt.question not in assumed]
            # The table already follows the first choice of a doubt that has a topic.
            to_apply = [doubt for doubt in doubts if not doubt.topic]
        if doubts and not table.options.assume:
            raise unanswered([attrs.evolve(doubt, stops=True) for doubt in doubts])
        if not to_apply:
            return result, [*assumed.values(), *doubts]
        assumed[to_apply[0].question] = to_apply[0]
        table = table.answered(to_apply[0].choices[0])


def tried(table: DecisionTable, ranker: Ranker) -> Ranking:
    """Rank the table, and ask if an answer to an open doubt would give another winner."""

    def run(each: DecisionTable) -> Ranking:
        try:
            return ranker(each)
        except InputError as error:
            doubt = error.doubts and _missing_directions(error.doubts[0], each, ranker)
            raise (unanswered([doubt]) if doubt and doubt.choices else error) from None

    ranking: Ranking
    ranking, doubts = settle_doubts(table, run, partial(_deciding, ranker))
    if not doubts:
        return ranking
    answers = [doubt.answer(doubt.choices[0], assumed=True) for doubt in doubts]
    table = attrs.evolve(
        ranking.table, answers=(*table.answers, *answers), assumed=(*table.assumed, *doubts)
    )
    return attrs.evolve(ranking, table=table, warnings=(*answers, *ranking.warnings))


def _missing_directions(doubt: Doubt, table: DecisionTable, ranker: Ranker) -> Doubt:
    """The question of directions, with the winner under each choice."""
    # The reader's doubts get their likeliest answers here, so that an item which fails a likely
    # must-have is not shown as the winner.
    for other in table.doubts:
        with suppress(InputError):
            table = table if other.topic else table.answered(other.choices[0])
    doubt = _with_winners(doubt, table, ranker)
    # The second choice moves up if it alone gives the winner of the sheet's own totals. Reversing
    # every criterion does not, since that can give the same winner only by chance.
    match doubt.choices:
        case first, second, *others if (
            first.winner not in table.leaders
            and second.winner in table.leaders
            and "all" not in as_entries(second.keywords.get("cost"))
        ):
            return attrs.evolve(doubt, choices=(second, first, *others))
    return doubt


def _deciding(ranker: Ranker, ranking: Ranking, table: DecisionTable) -> list[Doubt]:
    """The doubts that have a choice under which another item wins."""
    winner = _winner(ranking)

    def changing_winner(*doubts: Doubt) -> list[Doubt]:
        ranked = (_with_winners(doubt, table, ranker) for doubt in doubts)
        return [doubt for doubt in ranked if any(c.winner != winner for c in doubt.choices)]

    def as_it_stands(doubt: Doubt) -> Doubt:
        first, *others = doubt.choices
        return attrs.evolve(doubt, choices=(attrs.evolve(first, winner=winner), *others))

    # The reader's doubts are asked first and on their own, since their answers can change who
    # competes. Even their first choices are ranked: a likely must-have is not yet applied.
    return changing_winner(*(d for d in table.doubts if not d.topic)) or changing_winner(
        *(as_it_stands(doubt) for doubt in table.doubts if doubt.topic),
        *_winner_has_blank(ranking, winner),
        *_winner_has_outlier(ranking, winner, ranker),
        *_expert_skipped_leader(ranking, winner),
    )


def _winner(ranking: Ranking) -> str:
    """The name of the first item, or the names of all that share first place."""
    names = ranking.table.names.filter(ranking.first).sort()
    return listed(names.head(6).to_list(), total=len(names))


def _with_winners(doubt: Doubt, table: DecisionTable, ranker: Ranker) -> Doubt:
    """The doubt with the winner filled in for each choice that does not have one yet.

    A choice that contradicts the user's options gives no ranking, and is dropped. One that leads to
    a further question is kept without a winner.
    """
    choices = []
    for choice in doubt.choices:
        try:
            winner = choice.winner or _winner(ranker(table.answered(choice)))
            choices.append(attrs.evolve(choice, winner=winner))
        except InputError as error:
            if error.doubts:
                choices.append(choice)
    return attrs.evolve(doubt, choices=choices)


def _winner_has_blank(ranking: Ranking, winner: str) -> Iterator[Doubt]:
    """Ask how the winner's blanks count. A blank cost is likeliest to be a bid not made."""
    table, weights = ranking.table, ranking.weights.values
    rows, counted = np.flatnonzero(ranking.first), np.flatnonzero(weights)
    gaps = np.array([blanks(table.columns[j][rows]) for j in counted])
    if table.options.blanks is not None or not gaps.any():
        return
    at = int(gaps.any(axis=0).argmax())
    name, places = table.names[int(rows[at])], counted[gaps[:, at]]
    criteria = tuple(table.criteria[j].name for j in places)
    estimate = Choice(
        "Estimate each blank from the item's other cells", {"blanks": "estimate"}, winner
    )
    worst = Choice("Count each blank as the worst in its column", {"blanks": "worst"})
    leave = Choice(f"Leave {name} out", {"exclude": (f"{name}=no value for {listed(criteria)}",)})
    missing = [
        blanks(table.columns[j]).sum() for j in places if table.criteria[j].direction == "cost"
    ]
    strict = attrs.evolve(ranking, scorecard=attrs.evolve(ranking.scorecard, worst=True))
    wins_anyway = are_first(strict.rescored(table.columns, weights, as_stated=True))[rows[at]]
    # Leaving the winner out always changes the winner. So that is offered only if the blank is a
    # cost, which may be a missing bid, or if the winner loses once its blanks count as the worst.
    if missing and min(missing) <= _MOST_MISSING_BIDS:
        choices = [leave, estimate, worst]
    else:
        choices = [estimate, worst] if wins_anyway and not missing else [estimate, worst, leave]
    question = f"{name} is first, but has no value for {listed(criteria)}. How should that count?"
    yield Doubt(question, choices, criteria=criteria)


def _winner_has_outlier(ranking: Ranking, winner: str, ranker: Ranker) -> Iterator[Doubt]:
    """Ask about each of the winner's numbers that is over five times as good as any other."""
    table, rows = ranking.table, np.flatnonzero(ranking.first)
    confirmed = set()
    for entry in as_entries(table.options.real):
        names = pl.concat([table.names, table.excluded.names])
        named, column = split_item(names, str(entry), ":")
        confirmed.add((names[int(named[0])], table.find_criterion(column)))

    def winner_with(j: int, row: int, cell: Floats | float) -> str:
        return _winner(
            ranker(attrs.evolve(table, columns=with_cells(table.columns, row, {j: cell})))
        )

    for j, function in ranking.scorecard.functions.items():
        criterion, kind = function.criterion, kind_of(function.criterion)
        typed_as_numbers = kind.is_amount and not criterion.terms
        if not (typed_as_numbers and ranking.weights.values[j]) or criterion.direction == "target":
            continue
        row = int(rows[ranking.values[j, rows].argmax()])
        # Where a value is measured against the best in its column, one below 1 is not the best.
        if ranking.values[j, row] < 1 and function.rule not in ("score", "range"):
            continue
        numbers, name = kind.score(table.columns[j]), table.names[row]
        is_mark = function.rule == "score" and function.low <= numbers[row] <= function.high
        if is_mark or (name, j) in confirmed or not _stands_out(numbers, row, function.cost):
            continue
        cell, typed = kind.format_cell(table.columns[j][row]), (f"{name}:{criterion.name}",)
        question = (
            f"{as_typed(name)} is first with {cell} for {as_typed(criterion.name)}, which is over "
            f"{_SLIP_FACTOR} times beyond any other. Is that right?"
        )
        real = Choice("It is right", {"real": typed}, winner)
        slip = Choice("It is a slip", {"slip": typed})
        # A slip is the likelier where a cost lies far below others that are close together.
        choices = [slip, real] if function.cost and _others_agree(numbers, row) else [real, slip]
        # A slip is estimated from the item's other cells, which flatters an item that is good
        # elsewhere. So the number that may have been meant is tried too.
        meant = _meant(table.columns[j], numbers, row, function.cost)
        if (other := winner_with(j, row, meant)) != winner == winner_with(j, row, np.nan):
            question += f" With {kind.format_cell(meant)}, {as_typed(other)} would win."
            reason = f"{name}={cell} for {criterion.name} is a slip"
            choices.append(Choice(f"It is a slip, so leave {name} out", {"exclude": (reason,)}))
        yield Doubt(question, choices, criteria=(criterion.name,))


def _meant(cells: Floats, numbers: Floats, row: int, cost: bool) -> Floats:
    """A far-out cell with its decimal point moved until it is no longer the best of its column.

    Zero has no point to move, so it becomes the column's worst.
    """
    if numbers[row] <= 0:
        return np.asarray(cells[np.nanargmax(numbers)])
    others = np.delete(numbers, row)
    digits = np.log10(np.nanmin(others) if cost else np.nanmax(others)) - np.log10(numbers[row])
    return np.asarray(cells[row] * 10 ** (np.ceil(min(digits, 300)) if cost else np.floor(digits)))


def _stands_out(numbers: Floats, row: int, cost: bool) -> bool:
    own, others = numbers[row], np.delete(numbers, row)
    least, greatest = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=0)
    if not cost:
        return bool(0 < _SLIP_FACTOR * greatest < own)
    if own > 0:
        return bool(_SLIP_FACTOR * own < least < np.inf)
    # A ratio to zero means nothing, so the other costs decide. Beside 4 and 40, 0 defects are
    # usual, but a price of 0 beside 900 and 950 is not.
    return bool(own <= 0 and _SLIP_FACTOR < least < np.inf and _others_agree(numbers, row))


def _others_agree(numbers: Floats, row: int) -> bool:
    """Whether the other items' numbers lie closer to each other than to zero."""
    others = np.delete(numbers, row)
    return bool(np.nanmax(others) < 2 * np.nanmin(others))


def _expert_skipped_leader(ranking: Ranking, winner: str) -> Iterator[Doubt]:
    """Ask whose marks count if an expert, who may be a harsh one, marked only some leaders."""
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
            [Choice("All marks", {"raters_of": (ANY_RATER,)}, winner), *choices.values()],
        )

"""Guessing and applying a reading, and trying each choice of a doubt before it is offered."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import attrs

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.experts import Panel
from ifsclust.criteria.terms import is_built_in
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError
from ifsclust.reading.apply.build import build
from ifsclust.reading.formats import Book
from ifsclust.reading.guess.proposal import guess
from ifsclust.reading.judgments import compared_items
from ifsclust.reading.layouts import with_layouts
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Block, Field, Reading

T = TypeVar("T")
# Makes the table from its arguments and the options, or raises an InputError.
Finish = Callable[[dict[str, Any], ReadOptions], T]

# One answer may bring up the next question. A chain longer than this leads nowhere.
_MOST_ANSWERS = 12
# A choice is given up when this many ways of answering the doubts after it have failed.
_MOST_TRIES = 30
_PRIORITIES = "(priorities)"


def read(book: Book, options: ReadOptions, finish: Finish[T]) -> T:
    """The table in a book. A doubt that stops the run is raised with the choices that work."""
    assumed: list[Doubt] = []
    book, options = prepared(book, options)
    while True:
        try:
            return _read_once(book, options, finish, assumed)
        except InputError as error:
            if not error.doubts or len(assumed) == _MOST_ANSWERS:
                raise
            doubts = [_tried(doubt, book, options, finish) for doubt in error.doubts]
        if not options.assume:
            raise unanswered(doubts)
        assumed.append(doubts[0])
        options = options.adding(doubts[0].choices[0].keywords)


def prepared(book: Book, options: ReadOptions) -> tuple[Book, ReadOptions]:
    """The book with the sheets that a reading refers to, which may differ from the file's.

    Registered layouts reshape their sheets. A workbook that compares its items in pairs, as in
    AHP, becomes one sheet of the items' priorities, and the options then hold a reading of it.
    """
    book, blocks = with_layouts(book, options), options.reading.blocks if options.reading else ()
    if (
        (blocks and blocks[0].sheet != _PRIORITIES)
        or options.sheet
        or options.area
        or options.layout
        or options.header is not None
        or options.like
    ):
        return book, options
    if (grid := compared_items(book)) is None or grid.headers is None:
        return book, options
    criteria = (name.removesuffix(" (benefit)") for name in grid.headers[1:])
    fields = [
        Field(name, columns=[header], direction="benefit", scale="range 0..1")
        for name, header in zip(criteria, grid.headers[1:], strict=True)
    ]
    block = Block(
        sheet=_PRIORITIES,
        area="A0",
        rows={"row 0": "criteria", "row 1": "weights"},
        columns={"column A": "items"},
    )
    reading = Reading(blocks=[block], fields=fields)
    return book.with_sheets({"": lambda: grid}, [""]), attrs.evolve(options, reading=reading)


def _read_once(book: Book, options: ReadOptions, finish: Finish[T], assumed: list[Doubt]) -> T:
    reading, sheet, doubts, notes, direction = guess(book, options)
    table = build(sheet, reading, options)
    stated = options.cost or options.benefit or options.like or options.use
    if direction and not (stated or any(each.direction for each in table["criteria"])):
        options = options.adding({"cost": "all" if direction == "cost" else "none"})
        better = "less" if direction == "cost" else "more"
        notes.append(f"Took {better} as better on every criterion, as the sheet's totals do.")
    answers = tuple(doubt.answer(doubt.choices[0], assumed=True) for doubt in assumed)
    table |= {
        "as_read": reading,
        "doubts": tuple(doubts),
        "assumed": tuple(assumed),
        "answers": answers,
        "notes": (*answers, *notes, *table["notes"]),
        "fingerprint": book.fingerprint,
    }
    return finish(table, options)


def _tried(doubt: Doubt, book: Book, options: ReadOptions, finish: Finish[T]) -> Doubt:
    """The doubt with only those choices that lead to a table. If none does, it is an error."""
    faults = [_fault(doubt, choice, book, options, finish) for choice in doubt.choices]
    choices = [c for c, fault in zip(doubt.choices, faults, strict=True) if fault is None]
    if not choices:
        reason = f" No answer gives a table. Under the likeliest: {faults[0]}" if faults[0] else ""
        raise InputError(doubt.question.removesuffix(" Or choose:") + reason)
    return attrs.evolve(doubt, choices=choices)


def _fault(
    doubt: Doubt, choice: Choice, book: Book, options: ReadOptions, finish: Finish[T]
) -> str | None:
    """Why a choice gives no table, however later doubts are answered; None if it gives one.

    The reason is empty if the choice just leaves its question open.
    """
    untried, faults = [(doubt, choice, options)], list[str]()
    while untried and len(faults) < _MOST_TRIES:
        doubt, choice, options = untried.pop()
        try:
            options = options.adding(choice.keywords)
            _read_once(book, options, finish, [])
        except InputError as error:
            faults.append("" if error.doubts else str(error))
            if error.doubts and doubt.question not in [each.question for each in error.doubts]:
                later = error.doubts[0]
                untried += [(later, each, options) for each in reversed(later.choices)]
        else:
            return None
    return next(filter(None, faults), "")


def as_settled(
    reading: Reading, criteria: Sequence[Criterion], panel: Panel | None, doubts: Sequence[Doubt]
) -> Reading:
    """A reading with what parsing and the options have settled: words, directions and scales."""
    known, in_doubt = {c.name: c for c in criteria}, {name for d in doubts for name in d.criteria}

    def settled(field: Field) -> Field:
        if field.role != "criterion" or (criterion := known.get(field.name)) is None:
            return field
        # Writing down a scale that is in doubt would answer the question unasked.
        scale = criterion.stated_scale if field.name in in_doubt else criterion.value_scale
        own = {} if is_built_in(criterion.terms) else {t.word: t.cell for t in criterion.terms}
        return attrs.evolve(
            field,
            direction=None if criterion.direction == "target" else criterion.direction,
            scale=str(scale or ""),
            unit=criterion.unit if field.form == "amounts" else "",
            terms=field.terms or own,
        )

    weights = {}
    has_column = any(field.role == "expert weights" for field in reading.fields)
    if panel is not None and len(set(panel.weights.tolist())) > 1 and not has_column:
        weights = dict(zip(panel.experts, panel.weights.tolist(), strict=True))
    return attrs.evolve(reading, fields=map(settled, reading.fields), expert_weights=weights)

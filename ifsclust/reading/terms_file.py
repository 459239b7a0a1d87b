"""A file of the user's own rating words, each with the number that it stands for."""

from collections.abc import Sequence

import attrs
import polars as pl

from ifsclust.criteria.criterion import Criterion, Term
from ifsclust.criteria.kinds import KINDS, terms_of
from ifsclust.criteria.kinds.asked import Asked, asked_kind
from ifsclust.criteria.kinds.text import Vocabulary, as_text
from ifsclust.errors import InputError
from ifsclust.reading.apply.parsing import Parser
from ifsclust.reading.formats import open_book
from ifsclust.reading.formats.source import Source
from ifsclust.reading.guess.fields.column_sets import column_sets
from ifsclust.reading.guess.fields.column_types import classify
from ifsclust.reading.guess.fields.decimal_mark import DecimalMark
from ifsclust.reading.guess.fields.number_kinds import ambiguous, kind_held
from ifsclust.reading.layouts import plain_sheet
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Field
from ifsclust.reading.sheet import Sheet
from ifsclust.text.labels import fold, tidy


def read_terms(source: Source, kind: str | None = None) -> tuple[Term, ...]:
    """A rating scale from a file whose rows give a word, then its number in one cell or several.

    `kind` is as for `read_table`.
    """
    book, asked = open_book(source), asked_kind(kind)
    sheet = plain_sheet(book, book.shown[0], ReadOptions())
    shape = (
        f"{sheet.source} must give a word, its mu and its nu on each row, as in: good,0.7,0.2. "
        "For another kind of number, see --kind."
    )
    if sheet.cells.width < 2:
        raise InputError(shape)
    words, *values = sheet.cells
    spellings = [tidy(as_text(words))]
    # Papers print an abbreviation beside each term, in a column or in brackets.
    while len(values) > 1 and not as_text(values[0]).str.contains("^[^A-Za-z]*[0-9]").any():
        spellings.append(tidy(as_text(values.pop(0))))
    spellings += (
        spellings[0].str.extract_groups(r"^(.*\S) ?\((\p{L}+)\)$").struct.unnest().get_columns()
    )
    name, values = _value_columns(sheet, values, asked)
    criterion = Criterion("value", name, q=asked.q if name == "q-rung" else 1.0)
    field = Field("value", columns=[column.name for column in values], kind=name)
    mark = (
        DecimalMark(sheet, values).of(values[0], values[0].name in sheet.plain)
        if len(values) > 1
        else "."
    )
    try:
        numbers = Parser(sheet, Vocabulary()).parse(attrs.evolve(field, decimal=mark), criterion)[1]
        rows = zip(zip(*spellings, strict=True), numbers.tolist(), strict=True)
        named = (
            (w, cell) for (word, *more), cell in rows for w in [word or "", *filter(None, more)]
        )
        return terms_of(criterion, named)
    except InputError as error:
        raise InputError(f"{error}\nThe terms file {shape}") from None


def _value_columns(
    sheet: Sheet, columns: Sequence[pl.Series], asked: Asked
) -> tuple[str, list[pl.Series]]:
    """The kind of the numbers and the columns that hold them, by their headers or their cells."""
    headers = {at: column.name for at, column in enumerate(columns)}
    for _, places, name in column_sets(headers, KINDS):
        return name, [columns[at] for at in places]
    by_name = {fold(column.name): column for column in columns}
    if {"mu", "nu"} <= by_name.keys():
        return "q-rung" if asked.name == "q-rung" else "if", [by_name["mu"], by_name["nu"]]
    kinds = [
        column.kind
        for column in classify(attrs.evolve(sheet, cells=pl.DataFrame(columns[:4])), Vocabulary())
    ]
    # The number is in one cell in brackets, or else in the leading columns of plain numbers.
    count = 1 if kinds[0] == "if" else max(2, [*(k == "number" for k in kinds), False].index(False))
    parts = [tidy(as_text(column)) for column in columns[:count]]
    if len(parts) == 4 and not all(
        part.str.contains("^(0|1$|1[.,]0*$|[.,])").all() for part in parts
    ):
        parts.pop()  # They are not the four grades of an interval-valued IF number.
    # The parts are joined into one cell, to be judged as a table's cells are. A pair gets square
    # brackets, so that it raises a doubt if it could be an interval as well as mu and nu.
    cell = {1: "{}", 2: "[{}; {}]", 3: "({}; {}; {})", 4: "([{}; {}], [{}; {}])"}[len(parts)]
    cells = pl.select(pl.format(cell, *map(pl.lit, parts))).to_series().drop_nulls()
    if (held := kind_held(cells, asked, Vocabulary())) is None:
        raise ambiguous(sheet.source, cells)
    if len(parts) == 3 and held == "if":
        held = "q-rung" if asked.name == "q-rung" else held
    return held, list(columns[: min(len(parts), len(KINDS[held].parts))])

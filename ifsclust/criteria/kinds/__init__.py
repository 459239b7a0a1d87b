"""The kinds of cell. Each has its own file, and other code sees it only as a `Kind`."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import polars as pl

from ifsclust.criteria.criterion import Criterion, Term
from ifsclust.criteria.kinds.amounts import Intervals, Triangles
from ifsclust.criteria.kinds.base import Kind
from ifsclust.criteria.kinds.category import Category
from ifsclust.criteria.kinds.compound import Compound
from ifsclust.criteria.kinds.interval_valued import IntervalValued
from ifsclust.criteria.kinds.intuitionistic import Intuitionistic
from ifsclust.criteria.kinds.number import Number
from ifsclust.criteria.kinds.qrung import Orthopairs
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.criteria.kinds.yes_no import YesNo
from ifsclust.criteria.terms import as_terms, built_in
from ifsclust.errors import InputError, choose
from ifsclust.text.labels import folded

__all__ = [
    "COMPOUND",
    "KINDS",
    "Kind",
    "kind_name",
    "kind_of",
    "register_kind",
    "shapes",
    "terms_of",
]

K = TypeVar("K", bound=type[Kind])

COMPOUND: tuple[type[Compound], ...] = (IntervalValued, Orthopairs, Intervals, Triangles)
# If two kinds get the same number of votes for a column, the later one here wins.
_BUILT_IN: tuple[type[Kind], ...] = (*COMPOUND, Category, YesNo, Intuitionistic, Number)
KINDS = {each.name: each for each in _BUILT_IN}


def register_kind(kind: K) -> K:
    """Add a subclass of `Kind` to those that tables are read as. It may be used as a decorator."""
    if kind.name in KINDS:
        raise InputError(f"There is already a kind of cell named {kind.name!r}.")
    KINDS[kind.name] = kind
    return kind


def kind_of(criterion: Criterion) -> Kind:
    return choose("kind of criterion", criterion.kind, KINDS)(criterion)


def kind_name(number: object) -> str:
    """The kind whose cells are of this number's class, or else "if"."""
    return next((kind.name for kind in COMPOUND if type(number) is kind.number), "if")


def terms_of(criterion: Criterion, rows: Iterable[tuple[str, Sequence[float]]]) -> tuple[Term, ...]:
    """Terms from words and the cells of this criterion that they stand for."""
    kind = kind_of(criterion)
    meanings: dict[str, object] = {}
    for word, cell in rows:
        number = kind.to_number(cell) if isinstance(kind, Compound) else tuple(cell)
        if meanings.setdefault(word, number) != number:
            raise InputError(f"The term {word!r} is given two meanings. Keep one.")
    return as_terms(meanings)


def shapes(cells: pl.Series, vocabulary: Vocabulary) -> pl.DataFrame:
    """Each cell's folded `key`, and whether it is `blank`, a built-in `word`, or of each kind."""
    key = pl.col("key")
    return pl.DataFrame({"key": folded(cells).fill_null("")}).with_columns(
        blank=key.is_in(vocabulary.blanks),
        word=key.is_in(list(built_in())) & ~key.is_in(vocabulary.own),
        **{name: kind.recognize(key, vocabulary) for name, kind in KINDS.items()},
    )

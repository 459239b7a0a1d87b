"""The kinds of cell. Each is known to one file, and to the rest only as a `Kind`."""

from typing import TypeVar

import polars as pl

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds.base import Kind
from ifsclust.criteria.kinds.category import Category
from ifsclust.criteria.kinds.intuitionistic import Intuitionistic
from ifsclust.criteria.kinds.number import Number
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.criteria.kinds.yes_no import YesNo
from ifsclust.criteria.terms import built_in
from ifsclust.errors import InputError, choose
from ifsclust.labels import folded

__all__ = ["KINDS", "Kind", "kind_of", "register_kind", "shapes"]

K = TypeVar("K", bound=type[Kind])

# Where two kinds get the same votes of a column, the later one wins.
KINDS: dict[str, type[Kind]] = {
    each.name: each for each in (Category, YesNo, Intuitionistic, Number)
}


def register_kind(kind: K) -> K:
    """Add a subclass of `Kind` to those that tables are read as. It may be used as a decorator."""
    if kind.name in KINDS:
        raise InputError(f"There is already a kind of cell named {kind.name!r}.")
    KINDS[kind.name] = kind
    return kind


def kind_of(criterion: Criterion) -> Kind:
    return choose("kind of criterion", criterion.kind, KINDS)(criterion)


def shapes(cells: pl.Series, vocabulary: Vocabulary) -> pl.DataFrame:
    """Each cell's folded `key`, and whether it is `blank`, a built-in `word`, or of each kind."""
    key = pl.col("key")
    return pl.DataFrame({"key": folded(cells).fill_null("")}).with_columns(
        blank=key.is_in(vocabulary.blanks),
        word=key.is_in(list(built_in())) & ~key.is_in(vocabulary.own),
        **{name: kind.recognize(key, vocabulary) for name, kind in KINDS.items()},
    )

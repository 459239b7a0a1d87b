"""What the user may say about how a table is read."""

import os
from collections.abc import Iterable, Iterator, Mapping, MappingView, Sequence
from typing import Any, Self, TypedDict

import attrs
import numpy as np

from ifsclust.algebra.aggregation import AGGREGATES
from ifsclust.criteria.criterion import Criterion, Term
from ifsclust.criteria.kinds.asked import asked_kind
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.criteria.terms import as_terms, is_built_in
from ifsclust.criteria.value_scale import Ranges
from ifsclust.errors import InputError, choose, require, suggestion
from ifsclust.options import option, options_of
from ifsclust.reading.record import Reading
from ifsclust.text.labels import Col, Cols, split_names

LAYOUT_CHOICES = ("rows", "columns", "long", "grid")
BLANK_CHOICES = ("estimate", "worst")


class AnswerKeywords(TypedDict, total=False):
    """The fields of `ReadOptions` that answer a ranking's doubts. `rank` takes them too."""

    marks: Ranges | None
    amount: Cols | None
    target: Ranges | None
    exclude: str | Iterable[str] | Mapping[str, str]
    blanks: str | None
    real: str | Iterable[str]
    slip: str | Iterable[str]
    raters_of: str | Iterable[str]


class ReadKeywords(AnswerKeywords, total=False):
    """The fields of `ReadOptions`, for type checkers."""

    id: Cols | None
    roll_up: str | Iterable[str]
    layout: str | None
    kind: str | None
    ignore: Cols
    use: Cols
    category: Cols
    number: Cols
    truth: Col | None
    cost: Cols | None
    benefit: Cols | None
    range: Ranges | None
    require: str | Iterable[str]
    expert: Col | None
    expert_weights: object
    merge: str
    terms: str | os.PathLike[str] | Mapping[str, Any] | Iterable[Term] | None
    missing: str | float | Iterable[str | float]
    sheet: Cols | None
    area: str | Iterable[str] | None
    role: str | Iterable[str]
    header: int | None
    encoding: str | None
    decimal: str | None
    assume: bool
    like: Sequence[Criterion] | None
    reading: Reading | None


def _row_number(text: str) -> int:
    if (row := int(text)) < 0:
        raise ValueError(f"{row} is below 0.")
    return row


def as_entries(value: Any) -> tuple[Any, ...]:
    """The values of an option that a command takes several times, with a mapping as NAME=VALUE."""
    if isinstance(value, Mapping):
        ends = (
            v if isinstance(v, str) else "..".join(map(str, np.ravel(v))) for v in value.values()
        )
        return tuple(f"{name}={each}" for name, each in zip(value, ends, strict=True))
    if isinstance(value, str) or not isinstance(value, Iterable):
        return () if value is None else (value,)
    return tuple(value)


def _columns(default: Any, help: str, **details: Any) -> Any:
    return option(default, help, "COLS", multiple=True, fixed_by_model=True, **details)


@attrs.frozen(kw_only=True)
class ReadOptions:
    """The keywords of `read_table`. A new one is a field here and a line in `ReadKeywords`."""

    id: Cols | None = option(
        None,
        "The column of the items' names, or several that name them together.",
        "COLS",
        on_dask=True,
        saved=True,
    )
    roll_up: str | Iterable[str] = option(
        (),
        "Add up a list of transactions for each item in this column. COL=RULE changes how one "
        "column is added up: by sum, sum per order, mean, min, max, last, distinct or none. "
        "Spend=Qty*Price adds up a product.",
        "COL",
        multiple=True,
        saved=True,
    )
    layout: str | None = option(
        None, "Where the items are, if the guess is wrong.", choices=LAYOUT_CHOICES
    )
    kind: str | None = option(
        None,
        "What cells in brackets are: if, interval, pythagorean, fermatean, q=N or triangular.",
        "KIND",
        on_dask=True,
        fixed_by_model=True,
    )
    ignore: Cols = option((), "Leave these columns out.", "COLS", multiple=True, on_dask=True)
    use: Cols = _columns((), "Take only these columns as criteria.", on_dask=True)
    category: Cols = _columns((), "Take these columns of labels as criteria.")
    number: Cols = option(
        (), "Take these columns as numbers, by each cell's first amount.", "COLS", multiple=True
    )
    truth: Col | None = option(
        None,
        "Known classes to score the groups against. They are never used to find them.",
        "COL",
        fixed_by_model=True,
    )
    cost: Cols | None = _columns(
        None,
        "Criteria on which less is better, or none, or all. The rest are benefits.",
        on_dask=True,
    )
    benefit: Cols | None = _columns(None, "Criteria on which more is better.", on_dask=True)
    marks: Ranges | None = option(
        None,
        "These numbers are marks on this scale, as in quality,service=1..5.",
        "COLS=LOW..HIGH",
        multiple=True,
        fixed_by_model=True,
    )
    amount: Cols | None = _columns(
        None, "These numbers are amounts, such as prices or days, and not marks on a scale."
    )
    range: Ranges | None = option(
        None,
        "Give points on a number by its place in this range, as in price=0..500.",
        "COL=LOW..HIGH",
        multiple=True,
        fixed_by_model=True,
    )
    target: Ranges | None = option(
        None,
        "The best value of a number, or a band of them, as in pH=6.5..7.5.",
        "COL=VALUE",
        multiple=True,
        fixed_by_model=True,
    )
    require: str | Iterable[str] = option(
        (), 'Keep only the items that meet this, such as "price<=500".', "RULE", multiple=True
    )
    exclude: str | Iterable[str] | Mapping[str, str] = option(
        (), "Leave an item out, and record your reason.", "NAME=REASON", multiple=True
    )
    blanks: str | None = option(
        None,
        "In a ranking, estimate each blank, or count it as the worst in its column.",
        choices=BLANK_CHOICES,
        fixed_by_model=True,
    )
    real: str | Iterable[str] = option(
        (), "This far-out number is right as it stands.", "ITEM:COL", multiple=True
    )
    slip: str | Iterable[str] = option(
        (), "This number is a slip, so take it as a blank.", "ITEM:COL", multiple=True
    )
    raters_of: str | Iterable[str] = option(
        (),
        "Count only the experts who marked these items. The word any counts them all.",
        "ITEM",
        multiple=True,
    )
    expert: Col | None = option(
        None, "The column of experts, or sheets for one sheet each.", "COL", saved=True
    )
    expert_weights: Any = option(
        None, "How much each expert counts, as in buyer=2,chef=1 or buyer=high.", "LIST", saved=True
    )
    merge: str = option("mean", "How experts' ratings merge.", choices=AGGREGATES, saved=True)
    terms: Any = option(
        None,
        'Your own rating words: a file of terms and their numbers, or an order such as "A>B>C".',
        "FILE",
        on_dask=True,
        fixed_by_model=True,
    )
    missing: Any = option(
        (), "More ways to write a blank.", "WORDS", multiple=True, on_dask=True, saved=True
    )
    sheet: Cols | None = option(
        None, "The sheet of a workbook, or several to join.", "NAME", multiple=True, file_only=True
    )
    area: str | Iterable[str] | None = option(
        None, "Read only these cells.", "B3:H20", multiple=True, file_only=True
    )
    role: str | Iterable[str] = option(
        (),
        'What a row or column is, as in "Total=derived" or "column B=weights".',
        "LINE=ROLE",
        multiple=True,
        on_dask=True,
    )
    header: int | None = option(
        None, "The header's row number, or 0 for none.", "ROW", parse=_row_number, file_only=True
    )
    encoding: str | None = option(
        None, "The text's encoding, such as gbk or cp1252.", "NAME", file_only=True
    )
    decimal: str | None = option(None, "The decimal mark.", choices=(".", ","), on_dask=True)
    assume: bool = option(
        False, "Where the table leaves a question open, take the likeliest answer and say so."
    )
    like: Sequence[Criterion] | None = option(
        None, "Known criteria to read the table as, such as `table.criteria`.", in_command=False
    )
    reading: Reading | None = option(
        None, "A reading to obey, such as `table.reading`.", in_command=False, on_dask=True
    )

    def __attrs_post_init__(self) -> None:
        if self.reading is not None:
            require(
                self.reading, Reading, "reading=", "Pass table.reading, or Reading.from_dict(...)."
            )
        choose("merge", self.merge, AGGREGATES)
        asked_kind(self.kind)
        if self.layout is not None:
            choose("layout", self.layout, dict.fromkeys(LAYOUT_CHOICES))
        if self.blanks is not None:
            choose("treatment of blanks", self.blanks, dict.fromkeys(BLANK_CHOICES))
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.like is None:
            return
        if not (isinstance(self.like, Sequence) and all(type(c) is Criterion for c in self.like)):
            raise InputError("like must be a sequence of criteria, such as table.criteria.")
        for name in ("use", "category", "terms"):
            if getattr(self, name):
                raise InputError(f"--{name} does not apply: the criteria are already known.")

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """Options from a caller's keywords, where None stands for the default."""
        known = options_of(cls)
        values: dict[str, Any] = {}
        for name, value in keywords.items():
            if name not in known:
                raise InputError(f"There is no keyword {name!r}. {suggestion(name, known)}")
            if value is not None:
                # A table keeps its options for later, so an iterator or a view is copied.
                several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
                spent = isinstance(value, Iterator | MappingView)
                values[name] = (
                    tuple(value) if spent or (several and known[name].multiple) else value
                )
        return cls(**values)

    def adding(self, keywords: Mapping[str, Any]) -> Self:
        """These options with more keywords, as if they were typed at the end of a command."""
        declared, changes = options_of(type(self)), dict(keywords)
        for name, value in keywords.items():
            if declared[name].multiple:
                entries = (*as_entries(getattr(self, name)), *as_entries(value))
                changes[name] = tuple(dict.fromkeys(entries))
        return attrs.evolve(self, **changes)

    def vocabulary(self) -> Vocabulary:
        """The user's terms, or those of the known criteria, and the words for a blank."""
        missing = tuple(map(str, split_names(self.missing)))
        if self.like is None:
            return Vocabulary(() if self.terms is None else as_terms(self.terms), missing)
        scales = (criterion.terms for criterion in self.like if not is_built_in(criterion.terms))
        return Vocabulary(tuple({term: None for scale in scales for term in scale}), missing)

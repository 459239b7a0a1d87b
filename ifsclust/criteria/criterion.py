"""What a column means, apart from the cells in it."""

from collections.abc import Sequence
from enum import Enum
from typing import Literal, get_args

import attrs
import numpy as np

from ifsclust.algebra.number import Single
from ifsclust.algebra.validation import ROUNDING
from ifsclust.criteria.value_scale import ValueScale
from ifsclust.errors import InputError, choose, listed
from ifsclust.text.labels import Col, find_column
from ifsclust.text.spelling import spelled, to_paste

Direction = Literal["benefit", "cost", "target"]


@attrs.frozen
class Term:
    """A rating word and the IF number that it stands for.

    A word may instead stand for another kind of `number`, such as a triangle. <mu, nu> is then an
    approximation of it, used only to order the words and as a weight.
    """

    word: str
    mu: float
    nu: float
    number: Single | None = attrs.field(default=None, kw_only=True)

    @property
    def cell(self) -> tuple[float, ...]:
        """What a table holds for this word."""
        if self.number is None:
            return self.mu, self.nu
        return tuple(np.ravel(np.asarray(self.number)).tolist())

    def __attrs_post_init__(self) -> None:
        if not self.word.strip():
            raise InputError("A term needs a word.")
        if not (0 <= self.mu <= 1 and 0 <= self.nu <= 1 and self.mu + self.nu <= 1 + ROUNDING):
            raise InputError(
                f"The term {self.word!r} is <{self.mu:g}, {self.nu:g}>, which is no IF number: "
                "mu and nu must be at least 0 and add up to at most 1."
            )


def _stated(scale: ValueScale | None) -> ValueScale | None:
    return None if scale is None or scale.proposed else scale


@attrs.frozen
class Criterion:
    """One respect in which items are rated.

    Attributes:
        name: The header, without its direction mark or pair suffix.
        kind: The name of its cells' `Kind`: "number", "if" (words too), "yes/no", "category",
            "interval-if", "q-rung", "interval" or "triangular".
        direction: Whether more is better or worse, or a target is best; None until someone says.
        unit: The unit or currency that a number column was typed with.
        levels: A category's labels, which its cells index.
        terms: The scale that a column of rating words was read with. Where several words
            share a grade, the first is the one to show.
        words: If `terms` holds several scales, the words of the one that this column uses.
        value_scale: How its numbers earn points. A number has one once it has a direction.
        category: The heading that a scorecard puts it under, such as "Technical"; else empty.
        q: The rung of "q-rung" pairs.
    """

    name: str
    kind: str
    direction: Direction | None = None
    unit: str = ""
    levels: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    words: tuple[str, ...] = attrs.field(default=(), eq=False)
    value_scale: ValueScale | None = attrs.field(default=None, eq=_stated)
    category: str = attrs.field(default="", eq=False, kw_only=True)
    q: float = attrs.field(default=1.0, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.direction is not None:
            choose("direction", self.direction, dict.fromkeys(get_args(Direction)))

    @property
    def stated_scale(self) -> ValueScale | None:
        """The value scale, if the user or the table gave it."""
        return _stated(self.value_scale)

    @property
    def scale(self) -> tuple[Term, ...]:
        """The terms to describe this criterion in, the preferred ones first."""
        by_word = {term.word: term for term in self.terms}
        return tuple(by_word[word] for word in self.words) or self.terms


class Code(Enum):
    """Why a column has its job. Each value is the sentence that users see."""

    OPTION = "--{} names it"
    NOT_USED = "--use does not name it"
    GIVEN = "it was given"
    KNOWN = "it is a known criterion"
    UNKNOWN = "it is not among the known criteria"
    KIND = "it holds {}"
    TEXT = "it holds text"
    UNKNOWN_SCALE = "it holds ratings on an unknown scale"
    DATES = "it holds dates"
    REMARKS = "it holds remarks"
    ADDRESSES = "it holds addresses"
    FORM = "it is a form's own record"
    CODES = "it holds codes"
    TOTAL = "it sums up other columns"
    DERIVED = "it is worked out from other columns"
    MUST_HAVE = "it is a must-have"
    READING = "the saved settings leave it out"
    RANK = "it holds ranks"
    LAYOUT = "the layout says so"
    BLANK = "it is blank"
    RESULT = "it is the result of an earlier run"
    HEADER = "its header says so"
    NO_HEADER = "it has no header"
    IDENTIFIER = "it is an identifier"
    DISTINCT = "it tells the items apart"
    INDEX = "it is the index"
    INDEX_LEVEL = "it is a level of the index"
    UNNAMED_INDEX = "it is an index without a header"
    COUNTER = "it counts the rows"
    LEADING_ZEROS = "it holds codes with leading zeros"
    LONG_INTEGERS = "it holds long, nearly unique integers"
    LIKE_RATINGS = "it holds names that only look like ratings"


@attrs.frozen
class Reason:
    """Why a column has its job. `detail` fills the gap in the code's sentence, if it has one."""

    code: Code
    detail: str = ""

    def __str__(self) -> str:
        return spelled(self.code.value.format(self.detail))


@attrs.frozen
class Ignored:
    """A column that is not a criterion, why, and the option that would bring it in, if any."""

    name: str
    why: Reason
    remedy: str = ""

    @property
    def reason(self) -> str:
        return str(self.why)

    def to_dict(self) -> dict[str, str]:
        return {"name": self.name, "reason": self.reason, "remedy": self.remedy}


def unread_ratings(ignored: Sequence[Ignored]) -> str:
    """Why a table cannot be ranked, if it left out ratings on an unknown scale; else empty."""
    names = [column.name for column in ignored if column.why.code == Code.UNKNOWN_SCALE]
    if not names:
        return ""
    return (
        f"Cannot rank without the ratings in {listed(list(map(repr, names)))}, whose scale is "
        f"unknown. Give the words from best to worst, as in --terms 'exceeds>meets>below', "
        f"or rank without them: {to_paste(ignore=names)}"
    )


@attrs.frozen
class Role:
    """What the reader made of one column, or of a pair that holds mu and nu.

    Attributes:
        name: The header, without its direction mark or pair suffix.
        positions: Its positions among the table's columns, counted from 1.
        job: What it is used for.
        kind: What its cells are: a criterion's kind, or "text", "date" or "blank".
        blanks: How many of its cells are blank.
        why: Why it has that job; `reason` is the same as a sentence.
        marked: The direction that its header gives, if any.
    """

    name: str
    positions: tuple[int, ...]
    job: Literal[
        "criterion", "names", "experts", "expert weights", "item weights", "truth", "ignored"
    ]
    kind: str
    blanks: int
    why: Reason
    marked: Direction | None = None

    @property
    def reason(self) -> str:
        return str(self.why)


def find_role(
    wanted: Col, roles: Sequence[Role], headers: Sequence[str], by_word: bool = False
) -> int:
    """The index of the role with this name, or else of the role of the column that it names."""
    try:
        return find_column(wanted, [role.name for role in roles], by_position=False)
    except InputError:
        position = find_column(wanted, headers, by_word=by_word) + 1
    return next(index for index, role in enumerate(roles) if position in role.positions)

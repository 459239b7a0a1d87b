"""What a column means, apart from the cells in it."""

from typing import Literal

import attrs

Kind = Literal["if", "number", "yes/no", "category"]
Direction = Literal["benefit", "cost"]


@attrs.frozen
class Term:
    """A rating word and the IF number that it stands for."""

    word: str
    mu: float
    nu: float


@attrs.frozen
class Criterion:
    """One respect in which items are rated.

    Attributes:
        name: The header, without its direction mark or pair suffix.
        kind: What the cells are. Rating words are of the kind "if".
        direction: Whether more is better or worse; None until someone says.
        unit: The unit or currency that a number column was typed with.
        levels: A category's labels, which its cells index.
        terms: The scale that a column of rating words was read with, one word for each grade.
    """

    name: str
    kind: Kind
    direction: Direction | None = None
    unit: str = ""
    levels: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()


@attrs.frozen
class Ignored:
    """A column that is not a criterion, why, and the option that would bring it in, if any."""

    name: str
    reason: str
    remedy: str = ""

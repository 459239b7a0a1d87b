"""What the user may say about how a table is read."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import attrs

from ifsclust.algebra.aggregation import AGGREGATES
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.directions import Ranges
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.criteria.terms import as_terms, is_built_in
from ifsclust.errors import InputError, choose, suggestion
from ifsclust.labels import Col, Cols, split_names


@attrs.frozen(eq=False, kw_only=True)
class ReadOptions:
    """The keywords that files and frames share. `read_table` describes them."""

    id: Col | None = None
    ignore: Cols = ()
    use: Cols = ()
    category: Cols = ()
    truth: Col | None = None
    cost: Cols | None = None
    benefit: Cols | None = None
    range: Ranges | None = None
    expert: Col | None = None
    expert_weights: object = None
    merge: str = "mean"
    terms: Any = None
    missing: Any = ()
    decimal: str | None = None
    like: Sequence[Criterion] | None = None

    def __attrs_post_init__(self) -> None:
        choose("merge", self.merge, AGGREGATES)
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
    def from_keywords(cls, keywords: Mapping[str, Any], others: Sequence[str] = ()) -> Self:
        """Check the keywords' names. `others` are the caller's own, to offer for a misspelling."""
        known = [field.name for field in attrs.fields(cls)]
        for name in keywords:
            if name not in known:
                hint = suggestion(name, [*known, *others])
                raise InputError(f"There is no keyword {name!r}. {hint}")
        return cls(**{name: value for name, value in keywords.items() if value is not None})

    def vocabulary(self) -> Vocabulary:
        """The user's terms, or those of the known criteria, and the words for a blank."""
        missing = tuple(map(str, split_names(self.missing)))
        if self.like is None:
            return Vocabulary(() if self.terms is None else as_terms(self.terms), missing)
        scales = (criterion.terms for criterion in self.like if not is_built_in(criterion.terms))
        return Vocabulary(tuple({term: None for scale in scales for term in scale}), missing)

"""What every kind of judgment shares: it is one member's, about some names, and gives weights."""

from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.algebra.axes import as_tuple, repeated
from ifsclust.errors import InputError
from ifsclust.values import Floats, Value

EIGENVECTOR, GEOMETRIC_MEAN = "eigenvector", "geometric-mean"
PRIORITIES = (EIGENVECTOR, GEOMETRIC_MEAN)


def ratio_text(ratio: float) -> str:
    """A ratio as people write it: 3, 2.5 or 1/3."""
    times = f"{round(max(ratio, 1 / ratio), 1):g}"
    return times if ratio >= 1 or times == "1" else f"1/{times}"


@attrs.frozen
class Contradiction:
    """The comparison that goes most against the others.

    Attributes:
        first, second: What was compared.
        stated: How many times `first` was said to outweigh `second`.
        fitting: The ratio that the other comparisons imply.
        alone: False if another is just as much to blame, as always among three criteria.
        cell: Where it stands in the file, if it came from one.
    """

    first: str
    second: str
    stated: float
    fitting: float
    alone: bool = True
    cell: str = ""

    def __str__(self) -> str:
        where = f" ({self.cell})" if self.cell else ""
        blame = "" if self.alone else " Changing another comparison could do as well."
        return (
            f"{self.first} against {self.second}{where} is {ratio_text(self.stated)}, but the "
            f"other comparisons imply {ratio_text(self.fitting)}.{blame}"
        )


@attrs.frozen
class Consistency:
    """How well one member's comparisons fit together.

    Attributes:
        ratio: The consistency ratio, CR. It is 0 if they fit exactly.
        limit: The largest ratio that passes; None if no comparison can be checked against others.
        index: The published source of the ratio and the limit.
        contradiction: The comparison to look at first, unless they fit exactly.
    """

    ratio: float
    limit: float | None
    index: str
    contradiction: Contradiction | None = None

    @property
    def acceptable(self) -> bool:
        return self.limit is None or self.ratio <= self.limit + 1e-9

    def to_dict(self) -> dict[str, Any]:
        return {
            "consistency_ratio": self.ratio,
            "limit": self.limit,
            "index": self.index,
            "acceptable": self.acceptable,
            "contradiction": self.contradiction and attrs.asdict(self.contradiction),
        }


@attrs.frozen(eq=False)
class Judgment(Value):
    """One member's view of how much some criteria matter.

    Attributes:
        names: The criteria, or the items, that are judged against each other.
        member: Whose view it is.
        under: In a hierarchy, the category or criterion within which they are judged.
    """

    names: tuple[str, ...]
    member: str = attrs.field(default="", kw_only=True)
    under: str = attrs.field(default="", kw_only=True)

    def weights(self, priority: str = EIGENVECTOR) -> Weights:
        """The weights. Only pairwise comparisons have a choice of `priority`."""
        raise NotImplementedError

    def consistency(self) -> Consistency | None:
        """None for a kind of judgment that cannot contradict itself."""
        return None

    @property
    def partly_known(self) -> bool:
        """Whether many weights fit it."""
        return False

    def leeway(self) -> Floats:
        """(2, n) the factors by which the member's hesitancy lets each weight fall and rise."""
        return np.ones((2, len(self.names)))

    @property
    def title(self) -> str:
        """Such as "Finance, under Cost"; empty if there is neither a member nor a category."""
        return ", ".join(filter(None, [self.member, self.under and f"under {self.under}"]))


def checked_names(names: Iterable[object] | None, count: int) -> tuple[str, ...]:
    """A distinct name for each of `count` criteria; by default C1, C2 and so on."""
    if count < 2:
        raise InputError("A judgment needs at least two criteria.")
    if names is None:
        return tuple(f"C{j + 1}" for j in range(count))
    found = tuple(map(str, as_tuple(names, count, "names")))
    if twice := repeated(found):
        raise InputError(f"{twice[0]!r} is named twice. Name each criterion once.")
    return found


def by_name(names: tuple[str, ...]) -> list[int]:
    """The indices sorted by name, so that no tie or random draw depends on the criteria's order."""
    return sorted(range(len(names)), key=names.__getitem__)

"""The keywords that the c-means methods share, checked once."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Literal, TypedDict

import attrs
import numpy as np

from ifsclust.clustering.cmeans.initialization import STARTS
from ifsclust.clustering.features import Data
from ifsclust.errors import InputError, choose
from ifsclust.options import option

MAX_GROUPS = 1000
# Beyond this, u^m underflows when there are many groups.
MAX_FUZZIFIER = 50
STOPS = ("centers", "memberships", "objective")
ASSIGNMENTS = ("membership", "nearest")


@attrs.frozen
class Progress:
    """What a `progress` callback receives. `total` is None where it is not known ahead."""

    stage: str
    done: int
    total: int | None = None
    objective: float | None = None


class FitKeywords(TypedDict, total=False):
    """The fields of `Settings`, for type checkers."""

    m: float | Literal["auto"]
    weights: Data
    item_weights: Data
    init: Data
    seed: int
    tol: float | None
    max_iter: int
    stop: str
    search: bool
    accelerate: bool
    assign: str
    threshold: float | None
    threads: int | None
    progress: Callable[[Progress], None] | None


def number_or_auto(text: str) -> float | str:
    return text if text == "auto" else float(text)


@attrs.frozen(eq=False, kw_only=True)
class Settings:
    """How to run a c-means method. A new keyword is a field here and a line in `FitKeywords`."""

    m: float | Literal["auto"] = option(
        "auto",
        "Fuzzifier, from 1 (hard) up; auto is the fuzziest that keeps groups apart.",
        "M",
        parse=number_or_auto,
    )
    weights: Data = option(
        None, 'Of the criteria: "entropy", "equal", a Weights, numbers, or None.', in_command=False
    )
    item_weights: Data = option(None, "(n,) how much each item counts.", in_command=False)
    init: Data = option(
        "density",
        f"{', '.join(STARTS)}; or the first centers, for a table as item names. "
        "For an array in Python, also n x c memberships.",
        "START",
    )
    seed: int = option(0, "Seed for every random draw.", parse=int)
    stop: str = option("centers", "What must settle.", choices=STOPS)
    tol: float | None = option(None, "Tolerance of the stopping rule.", parse=float)
    max_iter: int = option(500, "Most center updates in one run.", parse=int)
    search: bool = option(True, "Look for a better optimum.", "yes|no", parse=bool)
    accelerate: bool = option(True, "Extrapolate the centers.", "yes|no", parse=bool)
    assign: str = option(
        "membership", "Label by membership or nearest center.", choices=ASSIGNMENTS
    )
    threshold: float | None = option(
        None, "Give no group where all memberships are below this.", parse=float
    )
    threads: int | None = option(
        None, "Most threads for a large job. Default: all allowed cores.", parse=int
    )
    progress: Callable[[Progress], None] | None = option(
        None, "Called as the work goes on.", in_command=False
    )

    def __attrs_post_init__(self) -> None:
        if not (isinstance(self.m, str) and self.m == "auto"):
            check_number("m", self.m, 1, MAX_FUZZIFIER, also=', or "auto"')
        check_whole("seed", self.seed, 0)
        check_whole("max_iter", self.max_iter, 1)
        if self.tol is not None:
            check_number("tol", self.tol, 0)
        if self.threshold is not None:
            check_number("threshold", self.threshold, 0, 1)
        if self.threads is not None:
            check_whole("threads", self.threads, 1)
        if not (self.progress is None or callable(self.progress)):
            raise InputError("progress must be a function that takes a Progress.")
        choose("stopping rule", self.stop, dict.fromkeys(STOPS))
        choose("assignment rule", self.assign, dict.fromkeys(ASSIGNMENTS))

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def tell(self, progress: Progress) -> None:
        if self.progress is not None:
            self.progress(progress)


def check_count(c: object, items: int) -> int:
    """The number of groups, which must suit the number of items."""
    most = min(items, MAX_GROUPS)
    why = "the number of items" if items <= MAX_GROUPS else "the limit"
    return check_whole("c", c, 1, most, also=f" ({why})")


def check_whole(name: str, value: object, low: int, high: float = np.inf, also: str = "") -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise _out_of_range(name, value, "a whole number", low, high, also)
    return int(value)


def check_number(
    name: str, value: object, low: float, high: float = np.inf, also: str = ""
) -> float:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else np.nan
    if not (low <= number <= high and np.isfinite(number)):
        raise _out_of_range(name, value, "a number", low, high, also)
    return number


def _out_of_range(
    name: str, value: object, kind: str, low: float, high: float, also: str
) -> InputError:
    span = f"from {low:,g} to {high:,g}" if np.isfinite(high) else f"of at least {low:,g}"
    shown = repr(value) if isinstance(value, str) else value
    return InputError(f"{name} must be {kind} {span}{also}; got {shown}.")


# The keywords that a fuzzy method accepts, and those that a hard one does.
FUZZY = frozenset(FitKeywords.__annotations__)
HARD = FUZZY - {"m", "assign", "threshold"}

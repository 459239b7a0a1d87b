"""The keywords that the c-means methods share, checked once."""

from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, Literal, Self, TypedDict

import attrs
import numpy as np

from ifsclust.clustering.features import Data
from ifsclust.errors import InputError, choose, suggestion

MAX_GROUPS = 1000
# Beyond this, u^m underflows when there are many groups.
MAX_FUZZIFIER = 50
STOPS = ("centers", "memberships", "objective")
ASSIGNMENTS = ("membership", "nearest")


@attrs.frozen
class Progress:
    """What a `progress` callback hears. `total` is None where it is not known ahead."""

    stage: str
    done: int
    total: int | None = None
    objective: float | None = None


class FitKeywords(TypedDict, total=False):
    """The shared keywords; `Settings` holds their meanings and defaults."""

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


@attrs.frozen(eq=False, kw_only=True)
class Settings:
    """How to run a c-means method.

    Attributes:
        m: The fuzzifier, from 1 (hard) up; "auto" takes the fuzziest that keeps centers apart.
        weights: Of the criteria: "entropy", "equal", a Weights, numbers, or None for no weights.
        item_weights: (n,) how much each item counts.
        init: The name of a start, or c centers in the form of the data.
        seed: For every random draw.
        tol: The stopping rule's tolerance.
        max_iter: The most center updates in one run.
        stop: Stop on the movement of the "centers" relative to the groups' spread, the largest
            change in the "memberships", or the drop in the "objective".
        search: Look for a better optimum than the start leads to.
        accelerate: Extrapolate the centers where that lowers J.
        assign: Label by largest "membership" or by "nearest" center.
        threshold: Give no label where the largest membership is below this.
        threads: The most threads for a large job; None for all allowed cores.
        progress: Called as the work goes on.
    """

    m: float | Literal["auto"] = "auto"
    weights: Data = None
    item_weights: Data = None
    init: Data = "density"
    seed: int = 0
    tol: float | None = None
    max_iter: int = 500
    stop: str = "centers"
    search: bool = True
    accelerate: bool = True
    assign: str = "membership"
    threshold: float | None = None
    threads: int | None = None
    progress: Callable[[Progress], None] | None = None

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

    @classmethod
    def of(cls, options: Mapping[str, Any], **defaults: Any) -> Self:
        """Settings from a caller's keywords, over a method's own defaults."""
        known = attrs.fields_dict(cls)
        for name in options:
            if name not in known:
                raise InputError(f"Unknown keyword {name!r}. {suggestion(name, known)}")
        return cls(**{**defaults, **options})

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


FUZZY = frozenset(FitKeywords.__annotations__)
HARD = FUZZY - {"m", "assign", "threshold"}


def settings_for(
    method: str, options: Mapping[str, Any], keywords: frozenset[str], **defaults: Any
) -> Settings:
    """Settings from a caller's shared keywords. `keywords` holds the method's own ones too."""
    for name in options:
        # Spelling out what the method does anyway, as in kmeans(m=1), asks for nothing more.
        if name in keywords or (name in defaults and options[name] == defaults[name]):
            continue
        if name in FUZZY:
            raise InputError(f"{method} has no use for {name}. Leave it out, or use fcm.")
        raise InputError(
            f"Unknown keyword {name!r} for {method}. {suggestion(name, sorted(keywords))}"
        )
    return Settings.of(options, **defaults)

"""The judgments of several members, on one level or in a hierarchy, merged into weights."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.algebra.axes import order_of, repeated
from ifsclust.algebra.weights import as_weights
from ifsclust.errors import InputError, choose, listed, require
from ifsclust.judgments.base import EIGENVECTOR, PRIORITIES, Judgment
from ifsclust.judgments.order import Order
from ifsclust.judgments.pairwise import Pairwise, priorities
from ifsclust.judgments.ranges import WeightRanges
from ifsclust.values import Floats, Value

_Path = list[tuple[str, int]]


@attrs.frozen(eq=False)
class Judgments(Value):
    """What a committee has said.

    A judgment whose `under` is a name in another one divides that name's weight. If the same names
    are judged under several criteria, they are the items.

    Attributes:
        parts: Each member's judgments.
        priority: How pairwise comparisons are weighed: "eigenvector" or "geometric-mean".
        shares: Each member's weight in the merge, by name. By default they are equal.
        notes: What the reading of a file assumed.
    """

    parts: tuple[Judgment, ...] = attrs.field(converter=tuple[Judgment, ...])
    priority: str = EIGENVECTOR
    shares: Mapping[str, float] | None = None
    notes: tuple[str, ...] = attrs.field(default=(), eq=False)

    def __attrs_post_init__(self) -> None:
        choose("priority", self.priority, dict.fromkeys(PRIORITIES))
        for part in self.parts:
            require(part, Judgment, "Judgments", "Give a list of Order, Pairwise or BestWorst.")
        if "" not in self._levels:
            raise InputError("Nothing compares the criteria, or their categories, with each other.")
        if twice := repeated(part.title for part in self.parts):
            raise InputError(
                f"Two judgments have the same member{twice[0] and f' ({twice[0]})'}. "
                "Give each member a name of their own."
            )
        for first, *others in self._levels.values():
            for other in others:
                order_of(first.names, other.names, f"The names of {first.title} and {other.title}")
        judged = [
            n for under in self._levels.keys() - self._item_levels for n in self._names(under)
        ]
        if twice := repeated(judged):
            raise InputError(f"{min(twice)!r} is judged in two places. Give it one category.")
        if strays := sorted(self._levels.keys() - {"", *self._paths}):
            raise InputError(f"Nothing says how much {strays[0]!r} weighs. Compare it with others.")

    @property
    def members(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.member for part in self.parts if part.member))

    @property
    def criteria(self) -> tuple[str, ...]:
        """The names that are not divided further."""
        return tuple(n for n in self._paths if n not in self._levels or n in self._item_levels)

    @property
    def categories(self) -> dict[str, str]:
        """The category that each criterion is directly under; empty at the top."""
        return {name: self._paths[name][-1][0] for name in self.criteria}

    @property
    def items(self) -> tuple[str, ...]:
        """The items, if they are compared too."""
        return next(
            (self._names(under) for under in self._levels if under in self._item_levels), ()
        )

    @property
    def uncompared(self) -> list[str]:
        """If the items are compared, the criteria on which they are not."""
        return [name for name in self.criteria if self.items and name not in self._item_levels]

    def weights(self) -> Weights:
        """The committee's weights: for each criterion, the product of the weights above it."""
        return Weights(self._global_weights(self._merged.__getitem__), names=self.criteria)

    def of_member(self, member: str) -> "Judgments":
        """One member's judgments, with all the committee's on any level that the member skipped."""
        choose("member", member, dict.fromkeys(self.members))
        own = {part.under for part in self.parts if part.member == member}
        parts = [part for part in self.parts if part.member == member or part.under not in own]
        return attrs.evolve(self, parts=parts, shares=self.shares and {**self.shares, member: 1})

    @cached_property
    def by_member(self) -> dict[str, Weights]:
        """Each member's own weights, if there are several members."""
        members = self.members if len(self.members) > 1 else ()
        names = self.criteria
        return {m: as_weights(self.of_member(m).weights(), len(names), names) for m in members}

    def agreement(self) -> float | None:
        """Kendall's W of the members' orders: 1 if they are the same, and 0 if they cancel out."""
        if not self.by_member:
            return None
        rows = np.array([each.values for each in self.by_member.values()])
        # A criterion's wins minus its losses is twice the gap between its rank and the mean rank.
        # Ties count as neither, which gives the usual correction of W for ties.
        ranks = np.sign((rows[:, :, None] - rows[:, None, :]).round(7)).sum(axis=2)
        spread = len(rows) * (ranks**2).sum()
        return float((ranks.sum(axis=0) ** 2).sum() / spread) if spread else 1.0

    def consistency_ratio(self) -> float | None:
        """The highest CR of any one judgment, since merging hides it. None if none has a CR."""
        checks = filter(None, (part.consistency() for part in self.parts))
        return max((check.ratio for check in checks), default=None)

    def warnings(self) -> list[str]:
        """A sentence on each judgment that fails its consistency check."""
        return [
            f"The comparisons{part.title and f' ({part.title})'} contradict each other: CR is "
            f"{check.ratio:.2f}, and the limit is {check.limit:.2f}. {check.contradiction}"
            for part in self.parts
            if (check := part.consistency()) and not check.acceptable
        ]

    def ranges(self) -> Floats:
        """(2, s) the least and the most that the members' hesitancy lets each criterion weigh."""
        return self._global_weights(self._range)

    def item_priorities(self) -> Floats:
        """(items, s) each item's share on each criterion."""
        if not self.items:
            raise InputError("These judgments compare no items.")
        if lacking := self.uncompared:
            raise InputError(
                f"The items are not compared on {listed(lacking)}. Add a matrix of "
                f"{listed(self.items)} with the title {lacking[0]!r}."
            )
        return np.column_stack(
            [self._merged[c][order_of(self.items, self._names(c), "Items")] for c in self.criteria]
        )

    def scores(self) -> Weights:
        """Each item's overall share, which is the synthesis of the analytic hierarchy process."""
        return Weights(self.item_priorities() @ self.weights().values, names=self.items)

    @property
    def partly_known(self) -> bool:
        """Whether many weights fit, as with an order, a range or hesitancy."""
        parts = (part for part in self.parts if part.under not in self._item_levels)
        return any(part.partly_known for part in parts)

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """(count, s) weights that fit: on each level, the mean of a draw for each member."""

        def of_part(part: Judgment) -> Floats:
            if isinstance(part, Order | WeightRanges):
                return part.draw(count, rng)
            return np.tile(part.weights(self.priority), (count, 1))

        def level(under: str) -> Floats:
            parts, names = self._levels[under], self._names(under)
            if all(isinstance(part, Pairwise) for part in parts):
                ends = zip(names, self._range(under).T, strict=True)
                return WeightRanges(dict(ends)).draw(count, rng)
            return self._mean(under, of_part)

        return self._global_weights(level)

    @cached_property
    def _levels(self) -> dict[str, list[Judgment]]:
        """The judgments under each category or criterion, and under "" those at the top."""
        levels: dict[str, list[Judgment]] = {}
        for part in self.parts:
            levels.setdefault(part.under, []).append(part)
        return levels

    def _names(self, under: str) -> tuple[str, ...]:
        return self._levels[under][0].names

    @cached_property
    def _item_levels(self) -> set[str]:
        """The criteria under which the items are compared."""
        sets = {under: frozenset(self._names(under)) for under in self._levels if under}
        items = repeated(sets.values())[:1]
        return {under for under, names in sets.items() if names in items}

    @cached_property
    def _paths(self) -> dict[str, _Path]:
        """For each name, the steps to it from the top. A step is a level and an index in it."""

        def walk(under: str, above: _Path) -> Iterable[tuple[str, _Path]]:
            for j, name in enumerate(self._names(under)):
                yield name, (path := [*above, (under, j)])
                if name and name in self._levels and name not in self._item_levels:
                    yield from walk(name, path)

        return dict(walk("", []))

    def _global_weights(self, local: Callable[[str], Floats]) -> Floats:
        """(..., s) each criterion's product of the `local` weights on its path from the top."""
        levels = {under: local(under) for under in sorted(self._levels.keys() - self._item_levels)}
        steps = ([levels[under][..., j] for under, j in self._paths[c]] for c in self.criteria)
        return np.stack([np.prod(each, axis=0) for each in steps], axis=-1)

    def _mean(self, under: str, of: Callable[[Judgment], Floats], axes: int = 1) -> Floats:
        """The members' mean of arrays whose last `axes` axes run over the level's names."""
        parts, arrays = sorted(self._levels[under], key=lambda part: part.member), []
        for part in parts:
            order, array = order_of(self._names(under), part.names, "Names"), of(part)
            arrays.append(array[..., order] if axes == 1 else array[order][:, order])
        if not self.shares or len(parts) == 1:
            return np.asarray(np.mean(arrays, axis=0))
        shares = Weights([choose("member", part.member, self.shares) for part in parts])
        return np.asarray(np.average(arrays, axis=0, weights=shares.values))

    @cached_property
    def _merged(self) -> dict[str, Floats]:
        """Each level's weights, with the members merged.

        Pairwise comparisons are merged by their geometric mean (Aczél and Saaty 1983). If a level
        has any other kind of judgment, the members' weights are averaged.
        """

        def logs(part: Judgment) -> Floats:
            assert isinstance(part, Pairwise)
            return np.log(part.completed(self.priority))

        return {
            under: priorities(np.exp(self._mean(under, logs, axes=2)), self.priority)
            if all(isinstance(part, Pairwise) for part in parts)
            else self._mean(under, lambda part: part.weights(self.priority).values)
            for under, parts in self._levels.items()
        }

    def _range(self, under: str) -> Floats:
        factors = np.exp(self._mean(under, lambda part: np.log(part.leeway())))
        return np.minimum(self._merged[under] * factors, 1)

"""How much each criterion of a table counts. Every command resolves its weights here."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, Unpack

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.algebra.entropy import ENTROPIES, Entropy, entropy_formula
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import Kind, kind_of
from ifsclust.criteria.kinds.yes_no import YesNo
from ifsclust.criteria.sampling import typical_cells
from ifsclust.criteria.scaling import (
    blanks,
    is_constant,
    is_two_valued,
    known_cells,
    min_max,
)
from ifsclust.criteria.terms import BALLOT, built_in
from ifsclust.criteria.value_scale import MANY_ITEMS, ValueScale
from ifsclust.criteria.weights import (
    TypedWeights,
    WeightsRow,
    crisp,
    is_one_or_hundred,
    parse_weights,
    read_importance,
)
from ifsclust.errors import InputError, choose, listed
from ifsclust.options import option
from ifsclust.ranking.stated_weights import stated_weights
from ifsclust.table import DecisionTable
from ifsclust.table_like import TableKeywords, TableLike, as_table
from ifsclust.text.labels import fold
from ifsclust.text.spelling import all_spelled
from ifsclust.values import Bools, Floats, Value

OWN, FROM_TABLE = "your own", "the table's own"
# Any of the forms that `weigh` lists. They share no static type.
GivenWeights = Any


@attrs.frozen(eq=False, kw_only=True)
class WeightOptions:
    """The options by which every command weighs the criteria."""

    weights: GivenWeights = option(
        None,
        "auto, entropy, shannon, equal, critic; your own, as in 'price=60%', 'price=50..60%' or "
        "'price>quality'; or a file of judgments. Default: the table's row of weights, else auto.",
        "HOW",
        on_dask=True,
    )
    entropy: Entropy | None = option(
        None, "The formula behind entropy weights.", choices=ENTROPIES, on_dask=True
    )


@attrs.frozen(eq=False)
class Weighting(Value):
    """A table's weights, and where they came from.

    Attributes:
        name: One of `WEIGHTINGS`, "your own" or "the table's own".
        weights: The weights, with each criterion's entropy.
        typed: What the user's list or row said, if the weights came from one.
        warnings: What the user should know about these weights.
        asked: The arguments of `resolve_weights`, for weighing another table in the same way.
        tied: The indices of the criteria that have a stated weight although they are constant.
    """

    name: str
    weights: Weights
    typed: TypedWeights | None = None
    warnings: tuple[str, ...] = ()
    asked: tuple[GivenWeights, Entropy | None, str] = attrs.field(
        default=(None, None, "auto"), eq=False
    )
    tied: tuple[int, ...] = ()

    @property
    def importances(self) -> Floats | None:
        """(s, 2) the weights as IF numbers, if any was given as one or as an importance word."""
        return None if self.typed is None else self.typed.importances

    @property
    def partly_known(self) -> bool:
        """Whether many weights fit what was stated, as they fit an order or ranges."""
        return bool(self.typed and self.typed.judgments and self.typed.judgments.partly_known)

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """(count, s) random weights that fit the stated judgments."""
        assert self.typed is not None
        assert self.typed.judgments is not None
        return np.asarray(self.typed.judgments.draw(count, rng) @ self.typed.spread)

    def by_member(self) -> dict[str, Floats]:
        """Each committee member's own (s,) weights; empty if no committee judged them."""
        if (typed := self.typed) is None or typed.judgments is None:
            return {}
        return {name: own.values @ typed.spread for name, own in typed.judgments.by_member.items()}

    @property
    def for_grouping(self) -> Weights:
        """The weights without the tied criteria, which earn points but tell no items apart."""
        if not self.tied:
            return self.weights
        shares = self.weights.values.copy()
        shares[list(self.tied)] = 0
        if not shares.any():
            raise InputError("Every criterion that has weight is constant; give weight to another.")
        return Weights(shares, self.weights.entropies, self.weights.names)


class _Measured(NamedTuple):
    """The input of a weighting formula. The arrays are (s,); `varied` is false for a constant."""

    table: DecisionTable
    columns: Sequence[Floats]
    varied: Bools
    entropies: Floats

    @property
    def kinds(self) -> list[Kind]:
        return list(map(kind_of, self.table.criteria))

    def with_categories(self, values: Floats) -> Floats:
        """A category has no order to measure, so it takes the mean of the other criteria."""
        categories = ~np.array([kind.ordered for kind in self.kinds])
        others = values[self.varied & ~categories]
        return np.where(categories, others.mean() if len(others) else 0.0, values)


def weigh(
    table: TableLike,
    weights: GivenWeights = None,
    entropy: Entropy | None = None,
    **stated: Unpack[TableKeywords],
) -> Weights:
    """The weight and entropy of each criterion.

    A criterion on which all items are equal keeps a stated weight, but gets none from a formula.

    Args:
        table: From `read_table`, or a data frame, a matrix or an array.
        weights: "auto", "entropy", "shannon", "equal", "critic", or your own as numbers,
            percentages or importance words: "price=60%", a mapping, a sequence or a Weights.
            Or an order, "price>quality"; ranges, "price=50..60%"; judgments, or their file; or a
            function of the table that returns any of these.
            By default the table's own row of weights, or else "auto".
        entropy: The name of an entropy formula, or a function of mu and nu.
        stated: `cost` and the like, as for `rank`.
    """
    table = as_table(table, "weigh", stated)
    return resolve_weights(table, weights, entropy).weights


def resolve_weights(
    table: DecisionTable,
    given: GivenWeights = None,
    entropy: Entropy | None = None,
    default: str = "auto",
    earlier: Weighting | None = None,
) -> Weighting:
    """The weights that were given, or else the table's own, or else the `default` formula's.

    `earlier` is a result for the same cells and arguments, whose entropies are then reused.
    """
    given = list(given) if isinstance(given, Iterator) else given
    name, formula = _weighting_name(table, given, default), entropy_formula(entropy or "default")
    names = [criterion.name for criterion in table.criteria]
    columns = typical_cells(table.columns)
    varied = ~np.array(list(map(is_constant, columns)))
    if not varied.any():
        varied[:] = True
    if earlier is not None and earlier.weights.entropies is not None:
        entropies = list(earlier.weights.entropies)
    elif name == "shannon":
        entropies = list(map(_shannon_entropy, table.criteria, columns))
    else:
        pairs = (kind_of(c).for_entropy(x) for c, x in zip(table.criteria, columns, strict=True))
        known = (known_cells(formula(*pair)) for pair in pairs)
        entropies = [float(each.mean()) if len(each) else 1.0 for each in known]
    measured = _Measured(table, columns, varied, np.clip(entropies, 0, 1))
    measured = measured._replace(entropies=measured.with_categories(measured.entropies))
    typed = None
    if name in WEIGHTINGS:
        shares = WEIGHTINGS[name](measured) * varied
    else:
        own = cache(partial(_from_table, table, varied))
        typed = stated_weights(table, given, varied, own) if name == OWN else own()
        assert typed is not None
        shares = typed.values * [not blanks(cells).all() for cells in table.columns]
        if not shares.any():
            raise InputError("Every criterion that has weight is blank; give weight to another.")
    shares = shares if shares.any() else varied.astype(float)
    weights = Weights(shares, measured.entropies, names)
    warnings = all_spelled(_warnings(table, name, weights.values, typed))
    tied = tuple(np.flatnonzero((shares > 0) & ~varied).tolist())
    return Weighting(name, weights, typed, warnings, (given, entropy, default), tied)


def _warnings(
    table: DecisionTable, name: str, weights: Floats, typed: TypedWeights | None
) -> Iterator[str]:
    if typed is not None and typed.warning:
        yield typed.warning
    if typed is not None and typed.judgments is not None:
        yield from (*typed.judgments.notes, *typed.judgments.warnings())
    if name == "critic" and (names := undirected(table, weights)):
        yield (
            f"CRITIC weights depend on directions, and these take more as better on "
            f"{listed(names)}. Name any costs with --cost COLS, or give --cost none."
        )


def undirected(table: DecisionTable, weights: Iterable[float]) -> tuple[str, ...]:
    """The criteria that would count in a ranking, but have no direction."""
    return tuple(
        criterion.name
        for criterion, weight in zip(table.criteria, weights, strict=True)
        if weight > 0 and kind_of(criterion).ordered and criterion.direction is None
    )


def _weighting_name(table: DecisionTable, given: GivenWeights, default: str) -> str:
    if given is None:
        return FROM_TABLE if table.weights_rows else default
    if isinstance(given, str) and given.replace("-", "").isalpha():
        return choose("weighting", given.lower(), {name: name for name in WEIGHTINGS})
    return OWN


def check_entropy(name: str, entropy: Entropy | None) -> None:
    """Refuse an entropy formula if the weighting of this name does not use one."""
    if entropy is not None and name not in ("auto", "entropy"):
        raise InputError("--entropy has no effect unless --weights is auto or entropy.")


def constant_warning(table: DecisionTable, weights: Weights) -> list[str]:
    """A warning on the criteria that got weight 0 because all items are equal there, if any."""
    unweighted = np.flatnonzero(weights.values == 0)
    names = [table.criteria[j].name for j in unweighted if is_constant(table.columns[j])]
    return [f"Weight 0, since all items are equal there: {listed(names)}."] if names else []


def _auto(measured: _Measured) -> Floats:
    """A rating weighs 1 - E, where E is its entropy. Any other criterion gets the ratings' mean.

    Entropy measures how decisive a rating is, but it would favor a number merely for having few
    values. A criterion with two values gets half the weight, and a mostly blank one gets less.
    """
    # A ballot is a yes/no with abstentions, and is weighted like any other yes/no.
    votes = [isinstance(k, YesNo) or k.criterion.terms == BALLOT for k in measured.kinds]
    rated = measured.varied & [kind.rated for kind in measured.kinds] & ~np.array(votes)
    shares = np.ones(len(rated))
    if rated.any():
        shares[rated] = Weights.from_entropies(measured.entropies[rated]).values * rated.sum()
    for j, kind in enumerate(measured.kinds):
        known = known_cells(cells := measured.columns[j])
        marks = (kind.criterion.value_scale or ValueScale()).rule == "marks"
        many = kind.is_amount and not marks and len(known) >= MANY_ITEMS
        if votes[j] or (many and is_two_valued(kind.score(known))):
            shares[j] /= 2
        shares[j] *= min(1, 2 * len(known) / len(cells))
    return shares


def _by_entropy(measured: _Measured) -> Floats:
    """The entropy method: w is proportional to 1 - E."""
    shares = np.zeros(len(measured.varied))
    shares[measured.varied] = Weights.from_entropies(measured.entropies[measured.varied]).values
    return shares


def _critic(measured: _Measured) -> Floats:
    """CRITIC (Diakoulaki et al. 1995): sigma times the sum of 1 - r over the criteria.

    Each column is first stretched to [0, 1], with 1 for its best value. One that has no direction
    is taken as it stands, and a blank adds nothing to a correlation.
    """
    stretched = {}
    for j, (kind, cells) in enumerate(zip(measured.kinds, measured.columns, strict=True)):
        if kind.ordered and measured.varied[j]:
            # A rating's score lies around 0, where rounding error would pass for a difference.
            scores = kind.score(cells).round(12) if kind.rated else kind.score(cells)
            if not is_constant(scores):
                grades = min_max(scores).unit(scores)
                stretched[j] = 1 - grades if kind.criterion.direction == "cost" else grades
    shares, places = np.zeros(len(measured.varied)), list(stretched)
    if not places:
        return shares
    columns = np.array(list(stretched.values()))
    centered = np.nan_to_num(columns - np.nanmean(columns, axis=1, keepdims=True))
    centered /= np.linalg.norm(centered, axis=1, keepdims=True)
    conflicts = (1 - (centered @ centered.T).clip(max=1)).sum(axis=1)
    # If all criteria correlate perfectly, every conflict is 0, and sigma alone decides.
    shares[places] = np.nanstd(columns, axis=1) * (conflicts if conflicts.max() > 1e-9 else 1.0)
    return measured.with_categories(shares)


WEIGHTINGS: dict[str, Callable[[_Measured], Floats]] = {
    "auto": _auto,
    "entropy": _by_entropy,
    "shannon": _by_entropy,
    "equal": lambda measured: np.ones(len(measured.varied)),
    "critic": _critic,
}


def _shannon_entropy(criterion: Criterion, cells: Floats) -> float:
    """E = -sum p ln p / ln n, with p = x / sum x. An IF cell is x = (1 + mu - nu) / 2."""
    kind = kind_of(criterion)
    amounts = known_cells((1 + kind.score(cells)) / 2 if kind.rated else kind.score(cells))
    if is_constant(amounts):
        return 1.0
    if amounts.min() < 0:
        raise InputError(
            f"Shannon weights need numbers from 0 up, and {criterion.name!r} has "
            f"{amounts.min():g}. Use --weights critic, or leave that column out."
        )
    shares = amounts / amounts.sum()
    shares = shares[shares > 0]
    return float(-(shares @ np.log(shares)) / np.log(len(amounts)))


def _from_table(table: DecisionTable, varied: Bools) -> TypedWeights | None:
    """The table's own weights, if it has any. Several rows are averaged by the experts' weights."""
    rows, panel = [], table.panel
    for row in table.weights_rows:
        try:
            rows.append(_from_row(table, row, varied))
        except InputError as error:
            raise InputError(
                f"{table.source}, the row of weights. {error} Correct the row, or pass "
                "--weights auto to do without it."
            ) from None
    if len(rows) < 2:
        return rows[0] if rows else None
    experts = panel.weights_by_name() if panel else {}
    of_rows = [experts.get(fold(row.expert), np.nan) for row in table.weights_rows]
    shares = of_rows if np.sum(of_rows) > 0 else None
    totals = [row.total for row in rows]
    values = np.average([row.values for row in rows], 0, shares)
    return TypedWeights(values, total=float(np.average(totals, 0, shares)))


def _from_row(table: DecisionTable, row: WeightsRow, varied: Bools) -> TypedWeights:
    """Read one row of weights, which may also use the words that the items are rated in."""
    words = {word: term for word, (term, _) in built_in().items()}
    words |= {fold(t.word): t for c in table.criteria for t in c.terms if not t.word.isdecimal()}
    cells: dict[str, object] = {}
    for name, text in row.cells:
        cells[name] = re.sub(r"^([0-9]*),([0-9]+ ?%?)$", r"\1.\2", text)
        try:
            read_importance(cells[name])
        except InputError:
            if term := words.get(fold(text)):
                cells[name] = (term.mu, term.nu)
    amounts = {name: crisp(read_importance(cell)) for name, cell in cells.items()}
    # In a row such as 40%, 60%, 100%, the last is the weights' total. Its column holds the items'
    # totals, and must not count as one more criterion.
    largest = max(amounts, key=amounts.__getitem__)
    rest = sum(amounts.values()) - amounts[largest]
    if len(amounts) > 2 and is_one_or_hundred(rest) and np.isclose(rest, amounts[largest], 0.011):
        cells[largest] = amounts[largest] = 0
    names = [criterion.name for criterion in table.criteria]
    # A blank weight depends on the others. If they are percentages, it gets what they leave of
    # 100%. If they already add up to 1 or 100, it gets 0. Otherwise parse_weights refuses it.
    if any(str(cell).endswith("%") for cell in cells.values()):
        return parse_weights(cells, names, "criterion", varied)
    unweighted = ~varied | is_one_or_hundred(sum(amounts.values()))
    zeros = {name: 0 for name, zero in zip(names, unweighted, strict=True) if zero}
    return parse_weights(zeros | cells, names, "criterion")

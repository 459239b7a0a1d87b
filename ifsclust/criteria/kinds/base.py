"""`Kind`: how one kind of cell is read, merged, grouped, ranked and described."""

import re
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds.text import TypedColumn, Vocabulary
from ifsclust.criteria.scaling import Scale, blanks, guarded, known_cells
from ifsclust.values import Bools, Floats

Parsed = tuple[Criterion, Floats]

_TAGS = {"higher": "high", "lower": "low", "middle": "mid", "better": "strong", "worse": "weak"}


class Tally(NamedTuple):
    """A sample of one column's cells, as one kind sees it.

    Attributes:
        filled: How many are not blank.
        recognized: How many of those the kind recognizes.
        words: The folded words among those, with their counts.
    """

    filled: int
    recognized: int
    words: dict[str, int]


@attrs.frozen
class Kind:
    """The cells of one criterion. The defaults suit crisp amounts, of one part or of several.

    A new kind subclasses this, sets the names, writes `recognize` and `parse`, and is passed to
    `register_kind`. Cells are (n,) floats, or (n, parts), and NaN where blank. A "figure" is a
    value that sums up several cells, such as a group's mean. It has the shape of one cell.

    Attributes:
        name: What `Criterion.kind` and the model file call it.
        title: What a report calls it.
        holds: What a column of it holds, for messages.
        parts: The names of a cell's parts, if it has several.
        form: How its features are compared: as numbers, as IF pairs, or as one-hot levels.
        ordered: Whether cells can be ranked.
        rated: Whether cells are ratings on a scale of their own, with a score from -1 to 1.
        is_amount: Whether cells are amounts, which need a scale before they can be compared.
        rule: What a valid cell is, for messages.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    holds: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()
    form: ClassVar[Literal["number", "pair", "levels"]] = "number"
    ordered: ClassVar[bool] = True
    rated: ClassVar[bool] = False
    is_amount: ClassVar[bool] = True
    rule: ClassVar[str] = "finite"

    criterion: Criterion

    # Reading

    @classmethod
    def recognize(cls, key: pl.Expr, vocabulary: Vocabulary) -> pl.Expr:
        """Whether each cell, as folded text, looks like this kind."""
        return pl.lit(False)

    @classmethod
    def votes(cls, tallies: Sequence[Tally], vocabulary: Vocabulary) -> list[int]:
        """For each column, how many cells suggest this kind. The kind with most votes is chosen."""
        return [tally.recognized for tally in tallies]

    def parse(self, column: TypedColumn) -> Parsed:
        """The criterion, completed by what the cells show, such as a unit, and their values.

        A cell that is not of this kind raises an error.
        """
        raise NotImplementedError

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one cell."""
        return (len(self.parts),) if self.parts else ()

    def invalid(self, cells: Floats) -> Bools:
        """(n,) the cells that break the `rule`."""
        return np.asarray(np.isinf(cells).reshape(len(cells), -1).any(axis=1))

    # Experts

    def merge(self, ratings: Floats, weights: Floats, how: str) -> Floats:
        """Each item's cell, from (items, experts, ...) ratings and (items, experts) weights."""
        shares = known_shares(ratings, weights.reshape(weights.shape + (1,) * len(self.shape)))
        mean = np.nansum(ratings * shares, axis=1)
        # Clipping to the ratings' range keeps the mean of equal values exact, and gives NaN if all
        # are blank.
        return np.asarray(np.clip(mean, np.fmin.reduce(ratings, 1), np.fmax.reduce(ratings, 1)))

    def disagreement(self, ranges: Floats, cells: Floats) -> Floats:
        """(items,) from 0 to 1, given the range of each item's ratings and all the ratings."""
        if not (self.is_amount and ranges.any()):
            return ranges
        # Marks on one scale must compare across criteria, whatever part of it each one uses.
        if (scale := self.criterion.value_scale) and scale.rule in ("marks", "range"):
            return ranges / (scale.high - scale.low)
        return ranges / float(np.nanmax(cells) - np.nanmin(cells))

    # Grouping

    @property
    def width(self) -> int:
        """How many features a cell becomes."""
        return len(self.parts) or 1

    def fit_scale(self, cells: Floats, scaling: Callable[[Floats], Scale]) -> Scale:
        return scaling(cells.ravel()) if self.is_amount else Scale()

    def encode(self, cells: Floats, scale: Scale) -> Floats:
        """(n, width) features."""
        return scale.apply(cells.ravel()).reshape(len(cells), self.width)

    def decode(self, features: Floats, scale: Scale) -> Floats:
        """(c, width) features, such as centers, as figures."""
        return scale.restore(features.ravel()).reshape(len(features), *self.shape)

    def variance(self, known: Floats, scale: Scale) -> float:
        """The variance of known cells in the space, at weight 1 and without far-out values."""
        scores = self.score(known)
        return float(scale.unit(scores[~scale.far_out(scores)]).var())

    # Weights and ranking

    @property
    def signs(self) -> Floats:
        """(parts,) 1 where more of a part is more of the criterion, and -1 where it is less."""
        return np.ones(len(self.parts) or 1)

    def score(self, cells: Floats) -> Floats:
        """The score function: one number for each cell or figure, by which they are ordered."""
        return np.asarray(cells @ self.signs / (self.signs > 0).sum()) if self.parts else cells

    def simplest(self, cells: Floats) -> Parsed:
        """The same cells under a kind whose score is linear in their parts, as rankings need."""
        return self.criterion, cells

    def resolved(self, cells: Floats, upward: float | Floats) -> Floats:
        """The cells with their hesitancy or their range collapsed to one value.

        `upward` is 0 for the lowest value that a cell allows and 1 for the highest. It is one
        number, or one for each cell.
        """
        return cells

    def steps(self, cell: Floats, column: Floats, up: bool, limit: float) -> Floats:
        """The values that an item could be asked to reach from this cell, nearest first.

        They rise if `up`, and else fall. Here they end at the column's extreme. The built-in
        amounts go on as far as the score `limit`.
        """
        known = known_cells(column)
        last = known[self.score(known).argmax() if up else self.score(known).argmin()]
        return np.linspace(cell, last, 101)[1:]

    def _beyond(self, cell: Floats, candidates: Floats, up: bool) -> Floats:
        """The candidates whose score is above this cell's, or below it, nearest first."""
        gains = (1 if up else -1) * (self.score(candidates) - self.score(cell))
        return np.asarray(candidates[np.argsort(gains, kind="stable")][np.sort(gains) > 1e-12])

    def as_if_numbers(self, cells: Floats) -> tuple[Floats, Floats]:
        """mu and nu of each cell. An amount x on its min-max scale is <x, 1 - x>."""
        scores = self.score(cells)
        grades = guarded(scores).unit(scores).clip(0, 1)
        return grades, 1 - grades

    def for_entropy(self, cells: Floats) -> tuple[Floats, Floats]:
        """The IF numbers whose entropy is that of the cells."""
        return self.as_if_numbers(cells)

    @property
    def score_formula(self) -> str:
        """The score function as a reader would type it."""
        return "x"

    # Describing

    def mean_and_order(self, cells: Floats) -> tuple[Floats, Floats]:
        """The mean figure, and the known cells in rising order. A category gives no cells."""
        known = known_cells(cells)
        if not len(known):
            return np.full(self.shape, np.nan), known
        if self.parts:
            known = known[np.lexsort([known[:, 0], self.score(known).round(12)])]
        else:
            known = np.sort(known)
        # Averaging the offsets from the middle cell keeps the mean of equal cells exact.
        middle = known[len(known) // 2]
        return middle + (known - middle).mean(axis=0), known

    def compare(self, offsets: Floats) -> str:
        """A word such as "higher", from the differences between one figure and each other."""
        leads = self.score(offsets)
        noise = 1e-12 * np.abs(leads).max()
        if (leads > noise).any() and (leads < -noise).any():
            return "middle"
        return self.toward(bool(leads.sum() > 0))

    def toward(self, more: bool) -> str:
        """The word for more of the criterion, or for less."""
        if (self.rated or self.criterion.terms) and self.criterion.direction == "benefit":
            return "better" if more else "worse"
        return "higher" if more else "lower"

    def tag(self, comparison: str, figure: Floats, others: Floats) -> str:
        """A word or two for a group's label, given the result of `compare` for its figure."""
        return f"{_TAGS.get(comparison, comparison)} {self.short_name}"

    @property
    def short_name(self) -> str:
        """The criterion's name inside a phrase: without brackets, or a leading capital."""
        name = re.sub(r" *[(\[].*?[)\]]", "", self.criterion.name).replace("_", " ").strip()
        return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), name) or self.criterion.name

    def format(self, figure: Floats) -> str:
        """A known figure as short text."""
        parts = [f"{part:.3g}" for part in np.ravel(figure)]
        return f"({', '.join(parts)})" if self.parts else parts[0]

    def _nearest_word(self, figure: Floats) -> str:
        scale = self.criterion.scale
        gaps = np.array([term.cell for term in scale]) - figure
        return scale[int((gaps**2).sum(axis=1).round(12).argmin())].word

    def format_cell(self, cell: Floats) -> str:
        """One known cell, with all its digits."""
        return self.format(cell)

    def say(self, *figures: Floats) -> list[str]:
        """Format figures that may be blank, with enough detail to tell them apart."""
        return ["blank" if np.isnan(each).any() else self.format(each) for each in figures]

    def say_range(self, low: Floats, high: Floats) -> str:
        """As in "90 to 120". Empty for one value, or where a range adds nothing."""
        ends = self.say(low, high)
        return " to ".join(ends) if ends[0] != ends[1] else ""

    @property
    def axis(self) -> tuple[str, tuple[str, ...]]:
        """For a plot of the score: its unit or formula, and any labels for the ticks 0, 1, ..."""
        return self.criterion.unit, ()

    def to_plain(self, figure: Floats) -> Any:
        """A figure as JSON values; None if it is blank."""
        return None if np.isnan(figure).any() else figure.tolist()

    def to_cells(self, cells: Floats) -> list[Any]:
        """Cells as JSON values, None where blank."""
        plain: list[Any] = cells.tolist()
        for row in np.flatnonzero(blanks(cells)).tolist():
            plain[row] = None
        return plain

    def to_columns(self, cells: Floats) -> dict[str, pl.Series]:
        """Cells as a frame's columns, by the name of their part; "" for the only one."""
        parts = zip(self.parts or ("",), cells.reshape(len(cells), -1).T, strict=True)
        return {name: pl.Series(values, nan_to_null=True) for name, values in parts}

    @property
    def figure_parts(self) -> tuple[str, ...]:
        """A heading for each number of a figure, such as its unit."""
        return self.parts or (self.criterion.unit,)


def known_shares(ratings: Floats, weights: Floats) -> Floats:
    """Each expert's share of the known ratings; equal shares if those all have weight 0."""
    known = ~np.isnan(ratings)
    shares = weights * known
    shares = np.where(shares.any(axis=1, keepdims=True), shares, known)
    return np.asarray(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300))


def is_spelled(words: Sequence[str]) -> bool:
    """Whether some word is more than a single Latin letter."""
    return any(len(word) > 1 or not word.isascii() for word in words)

"""Must-haves such as price<=500 or brand=Acme. They are parsed, and never run as code."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion, Role, find_role
from ifsclust.criteria.kinds import KINDS, kind_of
from ifsclust.criteria.kinds.text import as_text
from ifsclust.errors import InputError, suggestion
from ifsclust.labels import fold, folded
from ifsclust.reading.build import build_fields
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import frame_sheet
from ifsclust.values import Bools, Floats, Ints

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("<=", "≤", "=<"), operator.le),
    **dict.fromkeys((">=", "≥", "=>"), operator.ge),
    **dict.fromkeys(("!=", "<>", "≠"), operator.ne),
    **dict.fromkeys(("==", "="), operator.eq),
    "<": operator.lt,
    ">": operator.gt,
}
SIGN = "|".join(_COMPARISONS)


@attrs.frozen(eq=False)
class Excluded:
    """The items that fail a requirement, and so are in no scale, group or ranking.

    Attributes:
        rows: Their places among all the items, from 0, rising.
        names, reasons: Each one's name, and what it fails.
        original, columns: Their own columns, and their cells on each criterion, for an export.
    """

    rows: Ints = attrs.field(factory=lambda: np.empty(0, np.intp))
    names: pl.Series = attrs.field(factory=lambda: pl.Series(dtype=pl.String))
    reasons: pl.Series = attrs.field(factory=lambda: pl.Series(dtype=pl.String))
    original: pl.DataFrame = attrs.field(factory=pl.DataFrame)
    columns: tuple[Floats, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def places(self, kept: int) -> Ints:
        """The order that puts so many kept items, followed by these, back in the file's order."""
        others = np.delete(np.arange(kept + len(self)), self.rows)
        return np.argsort(np.concatenate([others, self.rows]))

    def among(self, cells: Floats, j: int) -> Floats:
        """The kept items' cells on criterion j, with those of these items in their places."""
        return (
            np.concatenate([cells, self.columns[j]])[self.places(len(cells))]
            if len(self)
            else cells
        )

    def with_more(
        self,
        failed: Bools,
        names: pl.Series,
        reasons: pl.Series,
        original: pl.DataFrame,
        columns: Sequence[Floats],
    ) -> Self:
        """These, and those of the items kept so far that have now `failed`."""
        kept = np.delete(np.arange(len(failed) + len(self)), self.rows)
        rows = np.concatenate([self.rows, kept[failed]])
        order = np.argsort(rows)
        return type(self)(
            rows[order],
            pl.concat([self.names, names.filter(failed)])[order],
            pl.concat([self.reasons, reasons.filter(failed)])[order],
            pl.concat([self.original] * bool(len(self)) + [original.filter(failed)])[order]
            if original.width
            else original,
            tuple(
                np.concatenate([*self.columns[j : j + 1], cells[failed]])[order]
                for j, cells in enumerate(columns)
            ),
        )

    def to_dicts(self) -> list[dict[str, Any]]:
        return pl.DataFrame(
            {"item": self.names, "row": self.rows, "reason": self.reasons}
        ).to_dicts()


class Requirement(NamedTuple):
    """One condition on one column."""

    role: Role
    sign: str
    value: str

    @classmethod
    def parse(cls, text: object, roles: Sequence[Role], headers: Sequence[str]) -> Self:
        """A header may itself hold a sign, so each is tried in turn."""
        text, errors = str(text), []
        for sign in re.finditer(SIGN, text):
            name, value = (
                part.strip().strip("'\"") for part in (text[: sign.start()], text[sign.end() :])
            )
            try:
                if name and value:
                    return cls(roles[find_role(name, roles, headers)], sign[0], value)
            except InputError as error:
                errors.append(str(error))
        hint = 'Write a column, a sign and a value, in quotes: "price<=500" or "brand=Acme".'
        raise InputError(f"--require {text!r}: {errors[0] if errors else hint}")

    def __str__(self) -> str:
        return f"{self.role.name}{self.sign}{self.value}"


def failures(
    texts: str | Iterable[str],
    roles: Sequence[Role],
    original: pl.DataFrame,
    criteria: dict[str, tuple[Criterion, Floats]],
    options: ReadOptions,
) -> Iterator[pl.Series]:
    """For each requirement, why each item fails it, or null. A blank does not pass."""
    for text in [texts] if isinstance(texts, str) else texts:
        wanted = Requirement.parse(text, roles, original.columns)
        role, typed = wanted.role, original[:, [at - 1 for at in wanted.role.positions]]
        try:
            if role.job == "criterion":
                met, blank = _by_kind(wanted, *criteria[role.name], options)
            elif role.kind in KINDS and (role.job == "ignored" or wanted.sign not in "=="):
                unused = _read(typed, attrs.evolve(_cell_options(options), use=typed.columns))
                met, blank = _by_kind(wanted, *unused, options)
            else:
                met, blank = _by_text(wanted, typed.to_series(), options)
        except InputError as error:
            raise InputError(f"--require {text!r}: {error}") from None
        if not (met & ~blank).any():
            raise InputError(f"No item meets --require {text!r}.{_span(criteria.get(role.name))}")
        cells = pl.concat_str([pl.lit(as_text(part)) for part in typed], separator=", ")
        said = pl.when(pl.Series(blank)).then(pl.lit("blank")).otherwise(cells.str.strip_chars())
        reason = pl.concat_str(
            pl.lit(f"{role.name} is "), said, pl.lit(f", and must be {_in_words(wanted)}")
        )
        yield pl.select(pl.when(pl.Series(~met | blank)).then(reason)).to_series()


def _span(column: tuple[Criterion, Floats] | None) -> str:
    """What the items do offer on a criterion."""
    if column is None or not (kind := kind_of(column[0])).ordered:
        return ""
    cells = kind.mean_and_order(column[1])[1]
    ends = dict.fromkeys(map(kind.format_cell, [*cells[:1], *cells[-1:]]))
    return f" The items have {' to '.join(ends)}." * bool(ends)


def _in_words(wanted: Requirement) -> str:
    words = {
        "le": "at most ",
        "ge": "at least ",
        "lt": "under ",
        "gt": "over ",
        "ne": "other than ",
    }
    return words.get(_COMPARISONS[wanted.sign].__name__, "") + wanted.value


def _cell_options(options: ReadOptions) -> ReadOptions:
    return ReadOptions(terms=options.terms, missing=options.missing, decimal=options.decimal)


def _read(cells: pl.DataFrame, options: ReadOptions) -> tuple[Criterion, Floats]:
    fields = build_fields(frame_sheet(cells.get_columns(), "its value"), options)
    return fields["criteria"][0], fields["columns"][0]


def _by_kind(
    wanted: Requirement, criterion: Criterion, cells: Floats, options: ReadOptions
) -> tuple[Bools, Bools]:
    """The value is read as a cell of the column, and cells compare by their score."""
    kind, compare = kind_of(criterion), _COMPARISONS[wanted.sign]
    if not kind.ordered and compare not in (operator.eq, operator.ne):
        raise InputError(f"{criterion.name!r} has no order, so use = or !=.")
    typed = pl.DataFrame({"value": [wanted.value]})
    like = ReadOptions(like=[attrs.evolve(criterion, name="value")], decimal=options.decimal)
    try:
        bar = kind.score(_read(typed, like)[1])[0]
    except InputError:
        bar = np.nan
    scores = kind.score(cells)
    if np.isnan(bar):
        words = criterion.levels or [term.word for term in criterion.scale]
        near = suggestion(wanted.value, words) if words else _span((criterion, cells)).strip()
        near = "Give --require once for each." if re.search(SIGN, wanted.value) else near
        raise InputError(f"{wanted.value!r} is no value of {criterion.name!r}. {near}")
    # Merging experts leaves rounding error, by which "good" must not miss "good".
    level = np.abs(scores - bar) <= 1e-12 * (abs(bar) if kind.is_amount else 1)
    return compare(np.where(level, bar, scores), bar), np.isnan(scores)


def _by_text(wanted: Requirement, cells: pl.Series, options: ReadOptions) -> tuple[Bools, Bools]:
    compare, blank = _COMPARISONS[wanted.sign], options.vocabulary().blank(cells)
    text, bar = folded(as_text(cells)), fold(wanted.value)
    if wanted.role.kind == "date":
        # Only the ISO form leaves no doubt which is the day.
        iso = r"^([0-9]{4}) ([0-9]{2}) ([0-9]{2})"
        if not (text.filter(~blank).str.contains(iso).all() and re.fullmatch(iso, bar)):
            raise InputError("Write the value and the column's dates as 2027-01-31.")
        text = text.str.head(10)
    elif compare not in (operator.eq, operator.ne):
        raise InputError(f"{wanted.role.name!r} holds text, which has no order, so use = or !=.")
    elif not (text == bar).any():
        known = as_text(cells).drop_nulls().unique().sort().head(10_000)
        raise InputError(f"No item has {wanted.value!r} there. {suggestion(wanted.value, known)}")
    return compare(text, bar).fill_null(False).to_numpy(), blank

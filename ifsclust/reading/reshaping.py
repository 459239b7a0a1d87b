"""What the layouts share: finding columns, weighing the evidence, and moving cells."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.criteria.kinds.text import as_text, canonical_labels
from ifsclust.errors import InputError, listed
from ifsclust.labels import Cols, find_column, fold, split_names
from ifsclust.reading.column_types import classify
from ifsclust.reading.formats.frames import column_names
from ifsclust.reading.formats.grid import check_width
from ifsclust.reading.identifiers import labels_of
from ifsclust.reading.keywords import (
    DIRECTIONS,
    LABELLED_DIRECTIONS,
    WEIGHTS,
    header_matches,
    words,
)
from ifsclust.reading.non_items import MAXIMA, numbers_of
from ifsclust.reading.sheet import Sheet
from ifsclust.values import Bools, Ints, seal

HEADER, ABSENT = -1, -2
_SAMPLE_ROWS = 200
_CATEGORY = f"{words('category')} "


def headed(sheet: Sheet, pattern: str, among: Iterable[int] | None = None) -> int | None:
    """The first column whose header matches."""
    names = sheet.cells.columns
    places = range(len(names)) if among is None else among
    return next((at for at in places if header_matches(pattern, names[at])), None)


def named(sheet: Sheet, wanted: Cols | None) -> list[int]:
    """The columns that an option names, of those that the sheet has."""
    found, headers = [], sheet.cells.columns
    for name in () if wanted is None else split_names(wanted, headers):
        try:
            found.append(find_column(name, headers))
        except InputError:
            continue  # It may name a column of the reshaped table.
    return found


def kinds_of(sheet: Sheet) -> list[str]:
    return [column.kind for column in classify(sheet.cells.head(_SAMPLE_ROWS), sheet.vocabulary)]


def criteria_share(labels: Sequence[str | None]) -> float:
    """The share of these labels that read like criteria, less the share that read like items."""
    like = rf"(.*\W)?{words('usual criterion')}s?(\W.*)?|[ck] ?[0-9]+|{words('yes', 'abstain')}"
    unlike = f"a ?[0-9]+|{words('name', 'item')} ?([0-9]+|[a-z])"
    votes = (header_matches(like, x or "") - header_matches(unlike, x or "") for x in labels)
    return sum(votes) / max(len(labels), 1)


def either_way(sheet: Sheet, doubt: str, ways: Mapping[str, str]) -> InputError:
    """The stop for a table that could be read in several ways, with the options for each."""
    offers = "".join(f"\n  {meaning}: {options}" for meaning, options in ways.items())
    return InputError(f"{sheet.source}: {doubt} Say which:{offers}")


def factorize(sheet: Sheet, labels: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct labels in order, and each row's index. A merged cell labels the rows below."""
    filled = labels.forward_fill()
    if filled.has_nulls():
        raise sheet.fault([labels], filled.is_null().to_numpy(), "Fill in the name.")
    filled = canonical_labels(filled)
    # "chef." beside "chef" is a slip.
    bare = filled.str.strip_chars_end(".,;:")
    filled = bare.zip_with(bare.is_in(filled.unique().implode()), filled)
    names = filled.unique(maintain_order=True)
    index = filled.replace_strict(names, pl.int_range(len(names), eager=True))
    return names, seal(index.to_numpy())


def rearranged(
    sheet: Sheet, columns: Sequence[tuple[str, ArrayLike, ArrayLike]], **options: Any
) -> Sheet:
    """A sheet of columns, each given as a header and the rows and columns of its cells.

    A row may be HEADER or ABSENT. `options` say which new columns have a job, as `id=1` does.
    """
    check_width(len(columns), sheet.source)
    places = np.broadcast_arrays(*(np.asarray(part) for _, *parts in columns for part in parts))
    rows, sides = np.column_stack(places[::2]), np.column_stack(places[1::2])
    parts = (part for c in sheet.cells for part in (pl.Series([None, c.name]), as_text(c)))
    flat = pl.concat(parts, rechunk=True)
    spots = sides * (sheet.cells.height + 2) + rows - ABSENT
    names = column_names([name for name, _, _ in columns])
    cells = pl.DataFrame({name: flat.gather(spots[:, j]) for j, name in enumerate(names)})
    # An ignored column of the user's table is gone by now.
    gone = {fold(name) for name in sheet.cells.columns} - set(map(fold, names))
    ignore = split_names(sheet.options.ignore, sheet.cells.columns)
    options["ignore"] = [name for name in ignore if fold(str(name)) not in gone]
    return attrs.evolve(sheet.reshaped(cells, rows.clip(HEADER), sides), found=options)


def ignored(sheet: Sheet) -> set[int]:
    """The columns that --ignore names. Positions count in the reshaped table."""
    names = split_names(sheet.options.ignore, sheet.cells.columns)
    return set(named(sheet, [name for name in names if not str(name).isdecimal()]))


def passed_over(sheet: Sheet, columns: Iterable[int]) -> str:
    names = [repr(sheet.cells.columns[at]) for at in sorted(columns)]
    return f" Passed over {listed(names)}." if names else ""


@attrs.frozen
class Traits:
    """The columns that describe criteria, where each row is one: by index, or None."""

    weight: int | None
    direction: int | None
    category: int | None
    category_weight: int | None = None

    @classmethod
    def find(cls, sheet: Sheet, among: Sequence[int]) -> "Traits":
        def directs(at: int) -> bool:
            cells = sheet.cells.to_series(at).head(_SAMPLE_ROWS)
            labelled = header_matches(words("direction"), cells.name)
            said = {_direction_word(cell) for cell in labels_of(cells).drop_nulls()}
            return bool(said) and said <= set(LABELLED_DIRECTIONS if labelled else DIRECTIONS)

        direction = next(filter(directs, among), None)
        others = [at for at in among if at != direction]
        weight, outer = (headed(sheet, f"{x}{WEIGHTS}", others) for x in ("(sub ?)?", _CATEGORY))
        if weight is None:
            weight = headed(sheet, words("maybe weights", "maxima"), others)
        return cls(weight, direction, headed(sheet, words("category"), others), outer)

    @property
    def columns(self) -> set[int]:
        return {at for at in attrs.astuple(self) if at is not None}

    def headers(self, sheet: Sheet, names: Sequence[str], rows: Ints) -> list[str]:
        """The names of the criteria in these rows, each marked with its direction."""
        if self.direction is None:
            return list(names)
        said = labels_of(sheet.cells.to_series(self.direction)).gather(rows)
        marks = (LABELLED_DIRECTIONS.get(_direction_word(cell or "")) for cell in said)
        return [f"{name} ({m})" if m else name for name, m in zip(names, marks, strict=True)]

    def carried(self, sheet: Sheet, turned: Sheet, rows: Ints, first: int) -> Sheet:
        """The `turned` sheet with weights and categories. Its criteria start at `first`."""
        names = turned.cells.columns[first : first + len(rows)]
        if self.category is not None:
            said = labels_of(sheet.cells.to_series(self.category)).forward_fill().gather(rows)
            turned = attrs.evolve(turned, categories=dict(zip(names, said, strict=True)))
        if self.weight is not None:
            said = labels_of(sheet.cells.to_series(self.weight)).gather(rows)
            weights = pl.DataFrame({name: said[j : j + 1] for j, name in enumerate(names)})
            turned = attrs.evolve(turned, weights=weights if said.count() else None)
            turned = attrs.evolve(turned, maxima=header_matches(MAXIMA, said.name))
        return self._by_category(sheet, turned, names, rows)

    def _by_category(self, sheet: Sheet, turned: Sheet, names: list[str], rows: Ints) -> Sheet:
        """With the categories' weights, from their own column or from their names."""
        places = (at for at in (self.category, self.category_weight) if at is not None)
        columns = [cells for at in places if (cells := labels_of(sheet.cells[:, at])).count()]
        if not columns:
            return turned
        headings, outer = columns[0].forward_fill(), columns[-1]
        if self.category_weight is None:
            outer = weights_in(headings)
        elif self.weight is None:
            turned = attrs.evolve(turned, weights=pl.DataFrame(dict.fromkeys(names, ("1",))))
        # Two categories may have the same weight, and one's weight may be repeated in each row.
        named = len(columns) > 1 or self.category_weight is None
        starts = headings.ne_missing(headings.shift()) if named else outer.is_not_null()
        return nested(turned, outer, last_marked(starts.to_numpy())[rows])

    def said(self, sheet: Sheet) -> str:
        """As in ", with weights from 'Weight'"."""
        jobs = "weights", "directions", "categories", "their weights"
        found = zip(jobs, attrs.astuple(self), strict=True)
        parts = [f"{what} from {sheet.cells.columns[at]!r}" for what, at in found if at is not None]
        return f", with {listed(parts)}" if parts else ""


def last_marked(marked: Bools) -> Ints:
    """For each row, the last marked one at or above it; the first row if there is none."""
    return np.maximum.accumulate(np.arange(len(marked)) * marked)


def weights_in(headings: pl.Series) -> pl.Series:
    """The weights in headings such as "Technical (50%)", or null."""
    return headings.str.extract("([0-9][0-9.,]*) ?%")


def nested(turned: Sheet, outer: pl.Series, above: Ints) -> Sheet:
    """Share out each category's weight, in these rows of `outer`, by its criteria's weights."""
    if turned.weights is None:
        return turned
    own, whole = numbers_of(pl.Series(turned.weights.row(0), dtype=pl.String)), numbers_of(outer)
    own = np.ones(len(own)) if np.isnan(own).all() else own
    sums = np.bincount(above, own)[above]
    if not (sums > 0).all() or np.isnan(whole[above]).any():
        return turned
    shares = (whole[above] * own / sums).round(12).astype(str)
    return attrs.evolve(
        turned, weights=pl.DataFrame([shares.tolist()], turned.weights.columns, orient="row")
    )


def _direction_word(cell: str) -> str:
    return fold(cell).removesuffix(" is better")

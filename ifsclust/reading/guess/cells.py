"""A sheet as arrays: the text of each cell, what it looks like, and whether a formula gave it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Self, TypeVar, cast

import attrs
import numpy as np
import polars as pl
from numpy.typing import NDArray

from ifsclust.criteria.criterion import Term
from ifsclust.criteria.kinds import KINDS, shapes
from ifsclust.criteria.kinds.number import numbers_of
from ifsclust.criteria.kinds.text import BRACKETED, Vocabulary, as_text
from ifsclust.criteria.terms import BALLOT, built_in
from ifsclust.reading.apply.amounts import NUMBERED_WORD, OUT_OF
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area, position_of, with_header_row
from ifsclust.reading.formats.grid import Grid, column_letters, column_number
from ifsclust.reading.guess.stated import stated_roles
from ifsclust.reading.guess.words import PASSING, SIGNS, words
from ifsclust.reading.options import ReadOptions
from ifsclust.text.labels import fold, folded
from ifsclust.values import Bools, Floats, Ints

T = TypeVar("T")

EMPTY, BLANK, TEXT, NUMBER, RATING = range(5)
# Sheets that people lay out by hand are small. In a larger one, the guesser sees only a sample of
# the rows, most of them at the top and the bottom.
_MOST_CELLS, _MOST_ROWS, _TOP_ROWS, _BOTTOM_ROWS = 30_000, 400, 100, 20
_LABEL_COLUMNS = 4
# In =B2/SUM(B2:B9)*B1 only B1 is a weight, so references inside such a statistic are skipped.
_STATISTIC = r"\b(MIN|MAX|SUM|SUMSQ|AVERAGE)\([^()*^]*\)"
_CORNER = r"\$?([A-Z]{1,3})\$?([0-9]+)"
_REFERENCE = re.compile(rf"(?:('[^']+'|[\w.]+)!)?(?<![\w.]){_CORNER}(?::{_CORNER})?(?![\w(])")


@attrs.frozen(eq=False)
class Cells:
    """A rectangle of a sheet, without its empty rows and columns. Arrays are (rows, columns).

    Attributes:
        grid: The whole sheet.
        numbers: The user's numbers of the rows, and of the columns.
        text: Each cell with single spaces; "" if it is empty.
        kind: EMPTY, BLANK (such as n/a), TEXT, NUMBER or RATING (any other value).
        value: Its number, or NaN.
        formula: Its formula, or "".
        uses: How many of the workbook's formulas multiply by it.
        whole: Whether these are all the rows, and not just both ends of a long table.
        cache: The results that `cached` keeps. All parts of one sheet share it.
    """

    grid: Grid
    numbers: tuple[Ints, Ints]
    text: NDArray[Any]
    kind: Ints
    value: Floats
    formula: NDArray[Any]
    uses: Ints
    whole: bool = True
    cache: dict[Hashable, Any] = attrs.Factory(dict)

    @classmethod
    def of(cls, grid: Grid, options: ReadOptions, factors: Iterable[Area] = ()) -> Self:
        """A whole sheet. `factors` are the cells that the workbook's formulas multiply by."""
        grid, vocabulary = with_header_row(grid), options.vocabulary()
        at = _rows_to_look_at(grid, options)
        frame = grid.cells[at] if len(at) < grid.cells.height else grid.cells
        flat = pl.concat(list(map(as_text, frame)), rechunk=True)
        if grid.headers is not None:
            flat = flat.scatter(np.arange(frame.width) * len(at), grid.headers)
        flat = flat.str.strip_chars().str.replace_all(r"\s+", " ").fill_null("")
        value: Floats = flat.cast(pl.Float64, strict=False).to_numpy(writable=True)
        kind: Ints = np.full(len(flat), NUMBER)
        if len(rest := np.flatnonzero(~np.isfinite(value))):
            spellings = flat.gather(rest).unique().sort()
            found = spellings.search_sorted(flat.gather(rest)).to_numpy()
            kinds, values = _kinds_and_values(
                tuple(spellings.to_list()), vocabulary.terms, vocabulary.missing, len(KINDS)
            )
            kind[rest], value[rest] = kinds[found], values[found]
        value[np.abs(value) > 1e150] = np.nan
        text = flat.to_numpy().reshape(frame.width, -1).T
        kind, value = kind.reshape(frame.width, -1).T, value.reshape(frame.width, -1).T
        _settle_by_neighbors(text, kind)
        value[kind == TEXT] = np.nan
        numbers = grid.rows[at], grid.columns
        formula, uses = _formulas(grid, numbers), _uses(factors, numbers)
        return cls(grid, numbers, text, kind, value, formula, uses, len(at) == grid.cells.height)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something about these cells once, however many answers to a doubt are tried."""
        key = key, *(numbers.tobytes() for numbers in self.numbers)
        if key not in self.cache:
            self.cache[key] = compute()
        return cast(T, self.cache[key])

    @property
    def shape(self) -> tuple[int, int]:
        return self.kind.shape[ROWS], self.kind.shape[COLUMNS]

    @cached_property
    def area(self) -> Area:
        rows, columns = self.numbers
        return Area(int(rows[0]), int(columns[0]), int(rows[-1]), int(columns[-1]))

    @property
    def address(self) -> str:
        """As in "Scores!A3:H9"."""
        return self.grid.address(self.area)

    def position(self, axis: int, at: int) -> str:
        """As in "row 3" or "column B"."""
        number = int(self.numbers[axis][at])
        return f"row {number}" if axis == ROWS else f"column {column_letters(number)}"

    def after_gap(self, axis: int) -> Bools:
        """Which lines follow an empty one."""
        numbers = self.numbers[axis]
        gaps = np.diff(numbers, prepend=numbers[0]) > 1
        if axis == ROWS and not self.whole:
            rows = self.grid.rows
            gaps &= rows[rows.searchsorted(numbers) - 1] != numbers - 1
        return gaps

    def part(self, rows: Any = slice(None), columns: Any = slice(None)) -> Self:
        """These rows and columns, without any that are left empty. A data frame keeps those."""
        at = np.arange(self.shape[ROWS])[rows], np.arange(self.shape[COLUMNS])[columns]
        if self.grid.headers is None:
            filled = self.kind[np.ix_(*at)] != EMPTY
            at = at[ROWS][filled.any(axis=1)], at[COLUMNS][filled.any(axis=0)]
        arrays = {
            name: getattr(self, name)[np.ix_(*at)]
            for name in ("text", "kind", "value", "formula", "uses")
        }
        numbers = self.numbers[ROWS][at[ROWS]], self.numbers[COLUMNS][at[COLUMNS]]
        return attrs.evolve(self, numbers=numbers, **arrays)

    def within(self, area: Area) -> Self:
        rows, columns = self.numbers
        return self.part(
            (area.top <= rows) & (rows <= area.bottom),
            (area.left <= columns) & (columns <= area.right),
        )

    def sources_of(self, axis: int, at: int) -> list[int]:
        """The other lines to which the formulas of a line refer."""
        numbers, used = self.numbers[axis], np.zeros(self.shape[axis], dtype=bool)
        for formula in filter(None, self.formula.take(at, axis)):
            for sheet, area in references(formula, self.grid.title):
                first, last = (area.top, area.bottom) if axis == ROWS else (area.left, area.right)
                used |= (first <= numbers) & (numbers <= last) & self.holds(sheet, area)
        return [line for line in np.flatnonzero(used).tolist() if line != at]

    def holds(self, sheet: str, area: Area) -> bool:
        """Whether an area of some sheet overlaps this rectangle."""
        own = self.area
        rows = area.top <= own.bottom and own.top <= area.bottom
        return (
            sheet == self.grid.title and rows and area.left <= own.right and own.left <= area.right
        )


def references(formula: str, sheet: str) -> list[tuple[str, Area]]:
    """The sheet and the cells of each reference in a formula that stands in this sheet."""
    return [
        (
            title.strip("'") or sheet,
            Area(int(top), column_number(left), int(bottom or top), column_number(right or left)),
        )
        for title, left, top, right, bottom in _REFERENCE.findall(formula)
    ]


def factors_by_sheet(grids: Iterable[Grid]) -> dict[str, list[Area]]:
    """The cells that the formulas multiply, or raise to a power, once for each formula."""
    found: dict[str, list[Area]] = {}
    for grid in grids:
        for formula in grid.formulas.values():
            if re.search(r"[*^]|PRODUCT|POWER|MMULT", formula):
                for sheet, area in set(references(re.sub(_STATISTIC, "", formula), grid.title)):
                    found.setdefault(sheet, []).append(area)
    return found


def is_long(grid: Grid) -> bool:
    """Whether a sheet is too large to have been laid out by hand."""
    height, width = grid.cells.shape
    return height * width > _MOST_CELLS or height > _MOST_ROWS


def _rows_to_look_at(grid: Grid, options: ReadOptions) -> Ints:
    """All rows of a small sheet. Of a long one, both ends and the rows that may be no items."""
    height, width = grid.cells.shape
    if not is_long(grid):
        return np.arange(height)
    top = min(_TOP_ROWS, max(_MOST_CELLS // width, _BOTTOM_ROWS))
    # A gap may start another table, and a row that is labelled as a total may be one.
    marks = np.flatnonzero(np.diff(grid.rows) > 1)[:_BOTTOM_ROWS]
    if (first := grid.cells.to_series(0)).dtype == pl.String:
        # Finding a fixed text is several times quicker than matching a pattern in every row.
        near = first.str.contains("otal|OTAL").arg_true()
        pattern = f"(?i-u:^{words('total prefix')}? ?total)"
        totals = near.filter(first.gather(near).str.contains(pattern))
        marks = np.append(marks, totals.head(_BOTTOM_ROWS).to_numpy().astype(int))
    around = (marks[:, None] + np.arange(-1, 5)).ravel()
    ends = np.arange(top), np.arange(height - _BOTTOM_ROWS, height)
    rows = np.concatenate([*ends, around, _stated_rows(grid, options)])
    return np.unique(rows.clip(0, height - 1))


def _stated_rows(grid: Grid, options: ReadOptions) -> Ints:
    """The first rows that --role names, by their numbers or by a label in the first columns."""
    keys = [each.key for each in stated_roles(options)]
    numbers = [number for axis, number in filter(None, map(position_of, keys)) if axis == ROWS]
    named = np.isin(grid.rows, numbers)
    if labels := [fold(key) for key in keys if not position_of(key)]:
        for cells in grid.cells.select(pl.selectors.string()).get_columns()[:_LABEL_COLUMNS]:
            named |= folded(cells).is_in(labels).fill_null(False).to_numpy()
    return np.flatnonzero(named)[:_MOST_ROWS]


def _formulas(grid: Grid, numbers: tuple[Ints, Ints]) -> NDArray[Any]:
    formulas = np.full([len(each) for each in numbers], "", dtype=object)
    rows, columns = ({number: at for at, number in enumerate(each.tolist())} for each in numbers)
    for (row, column), formula in grid.formulas.items():
        if row in rows and column in columns:
            formulas[rows[row], columns[column]] = formula
    return formulas


def _uses(factors: Iterable[Area], numbers: tuple[Ints, Ints]) -> Ints:
    uses = np.zeros([len(each) for each in numbers], dtype=int)
    for area, count in Counter(factors).items():
        rows = slice(*numbers[ROWS].searchsorted([area.top, area.bottom + 1]))
        columns = slice(*numbers[COLUMNS].searchsorted([area.left, area.right + 1]))
        uses[rows, columns] += count
    return uses


def _settle_by_neighbors(text: NDArray[Any], kind: Ints) -> None:
    """Correct the `kind` of each cell whose meaning depends on the cells around it."""
    for at in range(min(text.shape[COLUMNS], _LABEL_COLUMNS)):
        # "1.1 Staffing" parses as a number with a unit. If the words differ from row to row, as
        # units do not, then the cells are numbered labels.
        numbers = text[kind[:, at] == NUMBER, at][:_TOP_ROWS]
        worded = [cell for cell in numbers if re.search(r"[^\W\d]{4}", cell)]
        if 2 * len({re.sub(r"[\d\W]|s$", "", cell) for cell in worded}) > max(len(worded), 2):
            kind[np.isin(text[:, at], worded), at] = TEXT
    kind[_among_ratings(text, kind)] = RATING
    # A single letter such as G counts as a rating only if a surer rating stands above it.
    below = np.logical_or.accumulate(kind == RATING) & (kind == TEXT)
    kind[below] = [RATING if cell.lower() in built_in() else TEXT for cell in text[below]]
    # Directly above a rating, "1a" is a header, although it parses as a number with a unit.
    for row, column in np.argwhere((kind[:-1] == NUMBER) & (kind[1:] == RATING))[:_TOP_ROWS]:
        if re.fullmatch(r"[0-9][^\W\d]", text[row, column]):
            kind[row, column] = TEXT


def _among_ratings(text: NDArray[Any], kind: Ints) -> Bools:
    """The cells of text that are most likely ratings in words that we do not know.

    Such words repeat in neighboring columns and fill a patch of the sheet, which names do not.
    """
    worded = kind == TEXT
    worded[0] = False
    if worded.sum() > _MOST_CELLS / 10:
        return np.zeros(kind.shape, dtype=bool)
    columns = Counter(word for word, _ in {*zip(text[worded], np.nonzero(worded)[1], strict=True)})
    shared = np.zeros_like(worded)
    shared[worded] = [columns[word] > 1 for word in text[worded]]
    # Names may repeat in a second table further right, so only adjacent columns are compared.
    in_column = [set(text[worded[:, at], at]) for at in range(text.shape[COLUMNS])]
    alike = [bool(left & right) for left, right in pairwise([set(), *in_column, set()])]
    shared &= np.logical_or(alike[:-1], alike[1:]) | (kind == RATING).any(axis=0)

    def surrounded(by: Bools) -> Bools:
        """The cells that have such a neighbor both above or below, and to the left or right."""
        around = np.pad(by, 1)
        return np.asarray(
            (around[:-2, 1:-1] | around[2:, 1:-1]) & (around[1:-1, :-2] | around[1:-1, 2:])
        )

    patch = shared & surrounded(shared | (kind == RATING))
    # A header of two rows can look like such a patch. So some word must also repeat within a
    # column, unless the sheet has known ratings too.
    rows = Counter(zip(text[patch], np.nonzero(patch)[1], strict=True))
    patch &= max(rows.values(), default=0) > 1 or bool((kind == RATING).any())
    return np.asarray(patch | (worded & surrounded(patch | (kind == RATING))))


# The result is cached because the sheets of a panel of experts mostly hold the same words.
@lru_cache(maxsize=16)
def _kinds_and_values(
    spellings: tuple[str, ...], terms: tuple[Term, ...], missing: tuple[str, ...], registered: int
) -> tuple[Ints, Floats]:
    """The kind and the number of each distinct text.

    `registered` counts the kinds of cell. It only keeps the cache from outliving `register_kind`.
    """
    cells, vocabulary = pl.Series(spellings, dtype=pl.String), Vocabulary(terms, missing)
    key = pl.col("key")
    # Alone, a letter such as G or T is as likely to be a name as a rating.
    letter = key.str.contains("^[a-z]$") & ~key.is_in(vocabulary.own)
    rated = [*(word for word in built_in() if len(word) > 1), *PASSING, *(x.word for x in BALLOT)]
    marks = key.str.contains(OUT_OF) | key.str.replace(NUMBERED_WORD, "${2}${3}").is_in(rated)
    # A dash is a blank, except beside the plus signs of a Pugh matrix.
    signs = [sign for sign in SIGNS if not sign[-1].isalnum() and "+" in cells]
    kinds = (
        pl.when(key == "")
        .then(EMPTY)
        .when(key.is_in(signs))
        .then(RATING)
        .when("blank")
        .then(BLANK)
        .when("number")
        .then(NUMBER)
        .when((pl.any_horizontal(*KINDS) | marks) & ~letter)
        .then(RATING)
        .otherwise(TEXT)
    )
    kind = shapes(cells, vocabulary).select(kinds).to_series().to_numpy()
    value = np.full(len(cells), np.nan)
    amounts = cells.str.contains("[0-9]") & ~cells.str.contains(f"^{BRACKETED}$")
    if len(at := np.flatnonzero((kind >= NUMBER) & amounts.to_numpy())):
        value[at] = numbers_of(cells.gather(at).str.replace(" ?/ ?[0-9]+$", ""))
        # A workbook stores 40% as 0.4.
        value[at] /= np.where(cells.gather(at).str.ends_with("%").to_numpy(), 100, 1)
    return kind, value

"""Matrices of every kind of number to and from CSV.

A matrix is read more strictly than a decision table: no row is passed over as a title or a
total, and no cell may be blank, since either would change the shape or the result.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra import FuzzyMatrix, IFMatrix
from ifsclust.algebra.display import NAMES_COLUMN, default_columns
from ifsclust.algebra.matrix import Labels, Matrix, require_matrix
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.kinds.asked import asked_kind
from ifsclust.criteria.kinds.compound import Compound
from ifsclust.criteria.kinds.intuitionistic import parse_pairs
from ifsclust.criteria.kinds.number import parse_numbers
from ifsclust.criteria.kinds.text import TWO_INTERVALS, Vocabulary
from ifsclust.errors import InputError
from ifsclust.io.writers import escape_formulas
from ifsclust.reading.apply.parsing import Parser
from ifsclust.reading.formats import open_book
from ifsclust.reading.formats.frames import column_names
from ifsclust.reading.formats.grid import Grid
from ifsclust.reading.formats.source import Source
from ifsclust.reading.guess.fields.column_pairs import fields
from ifsclust.reading.guess.fields.number_kinds import ambiguous, kind_held
from ifsclust.reading.guess.words import is_name_header
from ifsclust.reading.record import Field
from ifsclust.reading.sheet import Sheet
from ifsclust.system.atomic import PathLike, replacing
from ifsclust.text.labels import fold, tidy
from ifsclust.text.spelling import spelled
from ifsclust.values import Bools, Floats

_SAMPLE_CELLS = 50_000
_NAMES_HINT = f"If rows or columns are named by numbers, start the header with {NAMES_COLUMN}."


def read_matrix(
    source: Source,
    *,
    kind: str | None = None,
    encoding: str | None = None,
    notify: Callable[[str], object] = warnings.warn,
) -> Any:
    """Read grades, cells in brackets or sets of columns, with or without row and column names.

    The file decides the result's class, such as FuzzyMatrix or IFMatrix.

    Args:
        source: Delimited text or a workbook of one sheet: a path, an open file, or "-".
        kind: As for `read_table`, where the cells do not show it.
        encoding: The encoding of a text file.
        notify: Is told if a legacy encoding had to be guessed.
    """
    grid = _grid(source, encoding)
    for note in grid.notes:
        notify(spelled(note))
    sheet, rows, headers = _split(_trimmed(grid))
    flat = pl.concat(sheet.cells.get_columns(), rechunk=True)
    numbers = _numbers(flat)
    shape = sheet.cells.shape[::-1]
    asked = asked_kind(kind)
    if _are_pairs(flat.filter(np.isnan(numbers))).any():
        sample = flat.gather_every(1 + len(flat) // _SAMPLE_CELLS)
        if (name := kind_held(tidy(sample), asked, Vocabulary())) is None:
            raise ambiguous(sheet.source, flat)
        expected = "an IF number such as (0.6, 0.3)" if name == "if" else "of the others' form"
        _refuse(sheet, ~_are_pairs(flat).reshape(shape), expected)
        ratings = [[name] for name in sheet.cells.columns]
        return _matrix(sheet, ratings, Criterion("", name, q=asked.q), rows, _names(headers))
    grades = numbers.reshape(shape)
    found = fields(headers, [True] * len(headers), asked=[asked.name])
    kinds = {field.kind for field in found if len(field.columns) > 1}
    if len(kinds) > 1:
        raise InputError(f"{sheet.source} mixes kinds of number. Give its columns one form.")
    name = kinds.pop() if kinds else "if"
    if name in ("interval", "triangular"):
        _refuse(sheet, ~np.isfinite(grades), "a number")
    else:
        _refuse(sheet, ~((grades >= 0) & (grades <= 1)), "a grade from 0 to 1")
    if len(found) == len(headers):
        return FuzzyMatrix(grades.T, rows, _names(headers))
    if lone := [headers[field.columns[0]] for field in found if len(field.columns) == 1]:
        raise InputError(
            f"{sheet.source}: the column {lone[0]!r} stands alone among pairs of mu and nu. "
            "Give it a partner, or remove it."
        )
    ratings = [[sheet.cells.columns[at] for at in field.columns] for field in found]
    sheet = attrs.evolve(sheet, cells=pl.DataFrame(grades.T, sheet.cells.columns, orient="row"))
    criterion = Criterion(
        "", "q-rung" if (name, asked.name) == ("if", "q-rung") else name, q=asked.q
    )
    return _matrix(sheet, ratings, criterion, rows, _names([f.name for f in found]))


def matrix_to_csv(matrix: Matrix[Any, Any]) -> str:
    """CSV with every digit, which `read_matrix` reads back, given any `kind` that it needs."""
    require_matrix(matrix, "Writing a matrix")
    parts = [pl.Series(x.ravel()).cast(pl.String).str.strip_suffix(".0") for x in matrix._parts]
    form = f'"{matrix._TEXT}"'.replace("<", "(").replace(">", ")") if len(parts) > 1 else "{}"
    cells = pl.select(pl.format(form, *map(pl.lit, parts))).to_series()
    lines = cells.reshape(matrix.shape).arr.join(",")
    if matrix.rows is None and matrix.columns is None:
        return str(lines.str.join("\n").item()) + "\n"
    headers = pl.Series(matrix.columns or default_columns(matrix.shape[1]))
    # The header starts with "id" if there are row names, or if it could otherwise be misread as a
    # row of grades or as having row names.
    if matrix.rows or is_name_header(headers[0]) or not _are_text(headers).all():
        headers = pl.concat([pl.Series([NAMES_COLUMN]), headers])
        lines = (_quoted(pl.Series(matrix.rows)) + "," if matrix.rows else ",") + lines
    return "\n".join([",".join(_quoted(headers)), lines.str.join("\n").item(), ""])


def write_matrix(matrix: Matrix[Any, Any], path: PathLike) -> None:
    """Write `matrix_to_csv` to a .csv file, whole or not at all."""
    text = matrix_to_csv(matrix)
    with replacing(path, (".csv",)) as draft:
        draft.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _grid(source: Source, encoding: str | None) -> Grid:
    book = open_book(source, encoding)
    grids = [grid for grid in map(book.grid, book.shown) if len(grid.rows) or not grid.title]
    if len(grids) != 1:
        raise InputError(
            f"{book.name} has {len(grids)} filled sheets. Keep the matrix alone in it."
        )
    grid = grids[0]
    if grid.headers is not None:
        raise InputError(f"{book.name} is a Parquet or ARFF file. Save the matrix as CSV.")
    return grid


def _trimmed(grid: Grid) -> Grid:
    """The grid with "" in each empty cell, and `widths` up to each row's last filled cell."""
    if not len(grid.rows):
        raise InputError(f"{grid.source} is empty. Give a matrix of grades.")
    # A matrix may stand anywhere in a worksheet. But a grid omits empty columns, and one inside the
    # matrix is a fault, so it is put back for the error to name.
    own = dict(zip(grid.columns.tolist(), grid.cells, strict=True))
    first = int(grid.columns[0]) if grid.title else 1
    numbers = sorted({*own, *(number - 1 for number in own if number > first)})
    empty = pl.repeat("", len(grid.rows), eager=True)
    cells = pl.DataFrame({str(number): own.get(number, empty) for number in numbers})
    cells = cells.select(pl.all().str.strip_chars().fill_null(""))
    filled = cells.select(pl.all() != "").to_numpy()
    widths = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    return attrs.evolve(grid, cells=cells, widths=widths)


def _split(grid: Grid) -> tuple[Sheet, list[str] | None, list[str]]:
    """The body, the row names if any, and a header for each column, empty if there is none."""
    assert grid.widths is not None
    top = pl.Series(grid.cells.row(0)).head(grid.widths[0])
    corner = fold(top[0])
    # Under an empty corner, as pandas writes it, whole numbers are names too.
    named = corner == NAMES_COLUMN or (not corner and _are_labels(top[1:]))
    start = int(named or _are_text(top).all())
    headers = top.to_list() if start else [""] * len(top)
    cells = grid.cells[start:]
    if cells.is_empty():
        raise InputError(f"{grid.source} has a header and no grades. Add the matrix's rows.")
    side = cells.to_series(0)
    # The first column may hold row names if it has only text and whole numbers.
    labelled = start and _are_labels(side)
    titled = named or is_name_header(corner)
    one_short = not titled and (grid.widths[1:] == len(top) + 1).all()
    if labelled and one_short and side.is_unique().all():
        headers, named = ["", *headers], True  # R leaves out the cell over the row names.
    elif (long := np.flatnonzero(grid.widths > len(top))).size:
        raise InputError(
            f"{grid.source}: row {grid.rows[long[0]]} has {grid.widths[long[0]]:,} values, but "
            f"row {grid.rows[0]} has {len(top):,}. Give every row the same number."
        )
    first = int(named or _are_text(side).all() or (labelled and titled))
    if first == cells.width:
        raise InputError(f"{grid.source} holds names and no grades. Give a matrix of grades.")
    cells.columns = column_names(headers)
    sheet = Sheet(cells[:, first:], grid.source, lambda at, _: f"row {grid.rows[start + at]}")
    return sheet, _names(side.to_list()) if first else None, headers[first:]


def _numbers(cells: pl.Series) -> Floats:
    """The cells as numbers, or NaN. A comma is a decimal mark, since grades have no thousands."""
    values, units = parse_numbers(cells.str.replace(",", ".", literal=True))
    values[units["row"].to_numpy()] /= np.where(units["unit"] == "%", 100, np.nan)
    return values


def _are_pairs(cells: pl.Series) -> Bools:
    nested = cells.str.contains(f"^{TWO_INTERVALS}$").to_numpy()
    return np.asarray(~np.isnan(parse_pairs(cells)[:, 0]) | nested)


def _are_text(cells: pl.Series) -> Bools:
    """Which cells are names: no grade, no blank, and no mistyped grade such as 0.x or (0.5."""
    mistyped = cells.str.contains(r"^\W?[01]?[.,][0-9]|^\W?[01][.,]|^[0-9.]+ ?%$").to_numpy()
    values = ~np.isnan(_numbers(cells)) | _are_pairs(cells)
    return np.asarray(~(values | Vocabulary().blank(cells) | mistyped))


def _are_labels(cells: pl.Series) -> bool:
    return bool((_are_text(cells) | cells.str.contains("^[0-9]+$").to_numpy()).all())


def _refuse(sheet: Sheet, bad: Bools, expected: str) -> None:
    """Name the `bad` cells, (columns, rows), of the first few columns that have any."""
    problem = f"Each cell must be {expected}."
    columns = np.flatnonzero(bad.any(axis=1))[:5].tolist()
    faults = [str(sheet.fault([sheet.cells[:, at]], bad[at], problem)) for at in columns]
    if faults:
        hint = [_NAMES_HINT] if bad[0].sum() > 1 or bad[:, 0].sum() > 1 else []
        raise InputError("\n".join(faults + hint))


def _matrix(
    sheet: Sheet, ratings: list[list[str]], like: Criterion, rows: Labels, columns: Labels
) -> Any:
    """A matrix of valid numbers, from the column or columns of each criterion."""
    kind = kind_of(like)

    def parse(sheet: Sheet, headers: list[str]) -> Floats:
        field = Field(headers[0], columns=headers, kind=like.kind, q=like.q)
        return Parser(sheet, Vocabulary()).parse(field)[1]

    cells = None
    # Amounts are always parsed by column, since each column may have its own unit.
    if kind.rated and len(set(map(len, ratings))) == 1:
        # One long column is parsed far faster than many. If that fails, the columns are parsed
        # one by one below, so that the error names the cell.
        parts = [
            pl.concat(sheet.cells[list(part)].get_columns()) for part in zip(*ratings, strict=True)
        ]
        stacked = Sheet(pl.DataFrame(parts), sheet.source, lambda *_: "")
        with suppress(InputError):
            cells = np.stack(np.split(parse(stacked, ratings[0]), len(ratings)), axis=1)
    if cells is None:
        cells = np.stack([parse(sheet, headers) for headers in ratings], axis=1)
    if isinstance(kind, Compound):
        return kind.matrix._from_cells(cells, rows, columns, **kind.parameters)
    return IFMatrix.from_pairs(cells, rows, columns)


def _names(cells: list[str]) -> list[str] | None:
    if not any(cells) or tuple(cells) == default_columns(len(cells)):
        return None
    # Takes off the apostrophe that keeps a spreadsheet from running a name as a formula.
    return pl.Series(cells).str.replace("^'([=@+-])", "$1").to_list()


def _quoted(names: pl.Series) -> pl.Series:
    safe = escape_formulas(names.to_frame("name")).to_series()
    plain = safe.str.contains(r"^[\w.-]+$")
    return safe.zip_with(plain, '"' + safe.str.replace_all('"', '""') + '"')

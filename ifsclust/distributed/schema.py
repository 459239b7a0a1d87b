"""Reading enough of a table in parts to fix its criteria, scales and weights."""

from collections.abc import Sequence
from itertools import chain
from typing import Self

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.sampling import extreme_rows, sampled_rows
from ifsclust.distributed.client import on_workers
from ifsclust.distributed.parquet import Parts, Piece
from ifsclust.errors import InputError
from ifsclust.reading.guess.fields.decimal_mark import marks
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Reading
from ifsclust.table import DecisionTable
from ifsclust.text.labels import flag, split_names
from ifsclust.values import Floats, Ints

_HEAD_ROWS = 1000


@attrs.frozen(eq=False)
class CellReader:
    """How a worker reads any piece as the criteria that a sample showed.

    Attributes:
        columns: The files' columns that hold criteria.
        options: The criteria, and the user's words for a blank.
        sources: For each criterion its one or two columns; empty if they are nested.
        plain: Whether every piece stores its cells as plain numbers, so that none needs parsing.
    """

    columns: tuple[str, ...]
    options: ReadOptions
    sources: tuple[tuple[str, ...], ...]
    plain: bool = False

    @classmethod
    def like(cls, sample: DecisionTable, columns: tuple[str, ...], options: ReadOptions) -> Self:
        decimal = options.decimal or _decimal_mark(sample)
        known = ReadOptions(
            like=sample.criteria,
            reading=Reading(fields=sample.reading.criteria, missing=sample.missing),
            missing=options.missing,
            decimal=decimal,
        )
        if sample.original.width != len(columns):
            return cls(columns, known, ())
        places = {role.name: role.positions for role in sample.roles if role.job == "criterion"}
        used = sorted(chain.from_iterable(places.values()))
        sources = (tuple(columns[at - 1] for at in places[c.name][:2]) for c in sample.criteria)
        return cls(tuple(columns[at - 1] for at in used), known, tuple(sources))

    def cells(self, piece: Piece) -> Sequence[Floats]:
        frame = piece.read(self.columns)
        if self.plain:
            return self.stored(frame)
        table = piece.table(frame, self.options)
        for found, known in zip(table.criteria, self.options.like or (), strict=True):
            if found.unit == "%" != known.unit:
                raise InputError(f"Only some parts have {found.name!r} in %. Give all one unit.")
        return table.columns

    def stored(self, frame: pl.DataFrame) -> list[Floats]:
        """The criteria's numbers as the file holds them, which takes no parsing."""

        def numbers(name: str) -> Floats:
            return frame[name].cast(pl.Float64).to_numpy()

        return [
            numbers(names[0]) if len(names) == 1 else np.array(list(map(numbers, names))).T
            for names in self.sources
        ]

    def is_stored(self, frame: pl.DataFrame, parsed: Sequence[Floats]) -> bool:
        """Whether parsing gave just the numbers that the file holds, so that it can be skipped."""
        if not (self.sources and all(frame[name].dtype.is_numeric() for name in self.columns)):
            return False
        return all(
            np.array_equal(left, right, equal_nan=True)
            for left, right in zip(self.stored(frame), parsed, strict=True)
        )


def infer_schema(parts: Parts, options: ReadOptions) -> tuple[DecisionTable, CellReader]:
    """A sample of the table, and a reader for its pieces.

    The sample holds the rows on which a run in memory would measure its scales and weights.
    One pass draws it, and a second checks every cell and finds the extreme rows.
    """
    pieces, rows = parts.pieces, sampled_rows(len(parts))
    options = _with_labels(parts, options)
    drawn = _joined(
        on_workers(_pick, [(piece, piece.local_rows(rows)) for piece in pieces], parts.columns)
    )
    first = parts.table(*_with_rare_cells(parts, drawn, rows), options)
    if first.panel is not None:
        raise InputError("--dask cannot merge experts. Merge them first, or pass --ignore COLS.")
    for role in first.roles:
        if role.job == "item weights":
            raise InputError(f"--dask cannot weigh the items. Pass {flag('ignore', role.name)}.")
    reader = CellReader.like(first, parts.columns, options)

    frames, found, plain = zip(*on_workers(_check, pieces, parts.columns, reader), strict=True)
    candidates, places = _joined(frames), np.concatenate(found)
    cells = parts.table(candidates[list(reader.columns)], places, reader.options).columns
    extreme = extreme_rows(cells)
    rows, order = np.unique(np.append(rows, places[extreme]), return_index=True)
    sample = parts.table(_joined([drawn, candidates[extreme]])[order], rows, options)
    if not any(role.job == "names" for role in sample.roles):
        sample = attrs.evolve(sample, names=pl.Series(rows + 1))
    checked = reader.sources
    reader = CellReader.like(sample, parts.columns, options)
    return sample, attrs.evolve(reader, plain=all(plain) and reader.sources == checked)


def _decimal_mark(sample: DecisionTable) -> str:
    """The mark of the numbers that are stored as text. One piece alone may not show it."""
    used = (r for r in sample.roles if r.job == "criterion")
    places = [at for r in used if r.kind == "number" or len(r.positions) > 1 for at in r.positions]
    columns = [sample.original.to_series(at - 1) for at in places]
    found = [marks(cells.unique()) for cells in columns if cells.dtype == pl.String]
    comma = any(each.comma.any() for each in found)
    if comma and any(each.point.any() for each in found):
        raise InputError(
            f"{sample.source} has numbers with decimal points and with decimal commas, and "
            "--dask needs one mark. Store those columns as numbers, or leave one kind out."
        )
    return "," if comma else "."


def _with_labels(parts: Parts, options: ReadOptions) -> ReadOptions:
    """Add options that name the numeric columns which only label the rows.

    A column 1, 2, 3, ... shows as a row counter in the first rows, but would pass for a criterion
    in a random sample.
    """
    heads = [
        attrs.evolve(piece, rows=min(piece.rows, _HEAD_ROWS - piece.first)).read(parts.columns)
        for piece in parts.pieces
        if piece.first < _HEAD_ROWS
    ]
    head = parts.table(_joined(heads), np.arange(min(len(parts), _HEAD_ROWS)), options)
    labels = {role.job: role.name for role in head.roles if role.kind == "number"}
    first = head.roles[0]
    ignored = [first.name] if first.job == "ignored" and first.kind == "number" else []
    ignore = [*split_names(options.ignore, parts.columns), *ignored]
    return attrs.evolve(options, id=options.id or labels.get("names"), ignore=ignore)


def _with_rare_cells(parts: Parts, drawn: pl.DataFrame, rows: Ints) -> tuple[pl.DataFrame, Ints]:
    """Add rows that show the kind of any column which is blank in the sample by chance."""
    unseen = [cells.name for cells in drawn if not _known(cells).any()]
    if not unseen or len(rows) == len(parts):
        return drawn, rows
    frames, found = zip(*on_workers(_first_known, parts.pieces, parts.columns, unseen), strict=True)
    rows, order = np.unique(np.concatenate([rows, *found]), return_index=True)
    return _joined([drawn, *frames])[order], rows


def _first_known(
    piece: Piece, columns: tuple[str, ...], unseen: Sequence[str]
) -> tuple[pl.DataFrame, Ints]:
    firsts = {int(row) for cells in piece.read(unseen) for row in _known(cells).arg_true()[:1]}
    rows = np.array(sorted(firsts), dtype=np.intp)
    needed = attrs.evolve(piece, rows=max(firsts, default=-1) + 1)
    return needed.read(columns)[rows], rows + piece.first


def _known(cells: pl.Series) -> pl.Series:
    return (cells.fill_nan(None) if cells.dtype.is_float() else cells).is_not_null()


def _pick(job: tuple[Piece, Ints], columns: tuple[str, ...]) -> pl.DataFrame:
    piece, rows = job
    return piece.read(columns)[rows]


def _check(
    piece: Piece, columns: tuple[str, ...], reader: CellReader
) -> tuple[pl.DataFrame, Ints, bool]:
    """Parse a piece, and return its extreme rows, their numbers, and `is_stored` of it."""
    frame = piece.read(columns)
    cells = piece.table(frame[list(reader.columns)], reader.options).columns
    rows = extreme_rows(cells)
    return frame[rows], rows + piece.first, reader.is_stored(frame, cells)


def _joined(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, how="vertical_relaxed", rechunk=True)

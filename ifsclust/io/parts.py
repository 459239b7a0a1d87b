"""A table kept as many Parquet files, cut into pieces that fit in a worker's memory."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import attrs
import polars as pl

from ifsclust.atomic import PathLike
from ifsclust.decision.assembly import build_table
from ifsclust.decision.frames import frame_sheet
from ifsclust.decision.options import Options
from ifsclust.decision.sheet import Sheet
from ifsclust.decision.table import DecisionTable
from ifsclust.errors import InputError, listed
from ifsclust.io.part_files import find_files
from ifsclust.values import Ints

# 16 MB of float64. A worker holds a few copies of a piece while it parses, scales and embeds it.
_PIECE_CELLS = 2**21


@attrs.frozen
class Piece:
    """A run of rows in one file: `rows` of them from `start`, which is row `first` of the whole."""

    path: Path
    start: int
    rows: int
    first: int

    def read(self, columns: Sequence[str] | None = None) -> pl.DataFrame:
        try:
            rows = scan(self.path).slice(self.start, self.rows)
            return (rows if columns is None else rows.select(map(_named, columns))).collect()
        except (OSError, pl.exceptions.PolarsError) as error:
            raise _unreadable(self.path, error) from None

    def table(self, frame: pl.DataFrame, options: Options) -> DecisionTable:
        """This piece's frame as a table, whose errors give the file and its own row numbers."""
        sheet = frame_sheet(frame.get_columns(), str(self.path))
        return build_table(attrs.evolve(sheet, rows=sheet.rows + self.start), options)

    def own(self, rows: Ints) -> Ints:
        """Those of the whole's sorted rows that lie here, as indices into this piece."""
        low, high = rows.searchsorted([self.first, self.first + self.rows])
        return rows[low:high] - self.first


@attrs.frozen
class Parts:
    """Files with the same columns, in order, below one folder. An empty file has one piece."""

    columns: tuple[str, ...]
    files: dict[Path, tuple[Piece, ...]]
    folder: Path
    notes: tuple[str, ...]

    @classmethod
    def find(cls, parts: PathLike | Iterable[PathLike]) -> Self:
        """From a pattern, a folder or a list of files. Only the files' footers are read."""
        paths, notes = find_files(parts)
        shapes = [_shape(path) for path in paths]
        if not (filled := [k for k, (_, rows) in enumerate(shapes) if rows]):
            raise InputError(f"No rows in {listed([str(path) for path in paths], most=3)}.")
        model, schema = paths[filled[0]], shapes[filled[0]][0]
        size, first, files = max(1, _PIECE_CELLS // len(schema)), 0, {}
        for path, (other, rows) in zip(paths, shapes, strict=True):
            _check_alike(path, other, model, schema, has_rows=rows > 0)
            files[path] = tuple(
                Piece(path, start, min(size, rows - start), first + start)
                for start in range(0, max(rows, 1), size)
            )
            first += rows
        folder = Path(os.path.commonpath([path.parent for path in paths]))
        return cls(tuple(schema), files, folder, notes)

    @property
    def pieces(self) -> list[Piece]:
        """Those that hold rows."""
        return [piece for pieces in self.files.values() for piece in pieces if piece.rows]

    def __len__(self) -> int:
        return sum(piece.rows for piece in self.pieces)

    def table(self, frame: pl.DataFrame, rows: Ints, options: Options) -> DecisionTable:
        """These rows of the whole as a table, whose errors give each row's file and number."""
        sheet = frame_sheet(frame.get_columns(), str(self.folder))
        gathered = _Gathered(sheet.cells, rows, sheet.source, notes=self.notes, parts=self)
        return build_table(gathered, options)

    def short_name(self, path: Path) -> Path:
        """A file's path below `folder`, which no other part has."""
        return path.relative_to(self.folder)


@attrs.frozen(eq=False)
class _Gathered(Sheet):
    """Rows from several files. `rows` count through the whole, from 0."""

    parts: Parts = attrs.field(kw_only=True)

    def place(self, index: int) -> str:
        row = self.rows[index]
        piece = next(piece for piece in reversed(self.parts.pieces) if piece.first <= row)
        return f"{self.parts.short_name(piece.path)} row {piece.start + row - piece.first + 1}"


def scan(files: Path | list[Path]) -> pl.LazyFrame:
    """These very files, whatever their names look like."""
    return pl.scan_parquet(files, glob=False, hive_partitioning=False)


def _named(column: str) -> pl.Expr:
    # pl.col would take a name such as "^a$" or "*" as a pattern.
    return pl.selectors.by_name(column).as_expr()


def _shape(path: Path) -> tuple[pl.Schema, int]:
    try:
        return scan(path).collect_schema(), scan(path).select(pl.len()).collect().item()
    except (OSError, pl.exceptions.PolarsError) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> InputError:
    cause = str(error).partition("\n")[0]
    return InputError(f"Cannot read {path} as Parquet, the one format that --dask takes: {cause}")


def _check_alike(
    path: Path, schema: pl.Schema, model: Path, expected: pl.Schema, has_rows: bool
) -> None:
    def fits(name: str) -> bool:
        types = schema[name], expected[name]
        numbers = all(dtype.is_numeric() for dtype in types)
        return types[0] == types[1] or numbers or pl.Null in types or not has_rows

    differences = [f"lacks {name!r}" for name in expected if name not in schema]
    differences += [f"adds {name!r}" for name in schema if name not in expected]
    differences += [
        f"holds {name!r} as {schema[name]}, not {expected[name]}"
        for name in schema
        if name in expected and not fits(name)
    ]
    if differences:
        raise InputError(
            f"The columns of {path} differ from those of {model}: it {listed(differences)}. "
            "Every part needs the same columns."
        )

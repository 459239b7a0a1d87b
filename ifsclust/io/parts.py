"""A table kept as many Parquet files, cut into pieces that fit in a worker's memory."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import attrs
import polars as pl

from ifsclust.atomic import PathLike
from ifsclust.decision.assembly import build_table
from ifsclust.decision.frames import UNNAMED_INDEX, frame_sheet
from ifsclust.decision.options import Options
from ifsclust.decision.sheet import Sheet
from ifsclust.decision.table import DecisionTable
from ifsclust.errors import InputError, listed
from ifsclust.io.parquet import ParquetFile
from ifsclust.io.part_files import SUFFIXES, find_files
from ifsclust.values import Ints

# 16 MB of float64. A worker holds a few copies of a piece while it parses, scales and embeds it.
_PIECE_CELLS = 2**21


@attrs.frozen
class Piece:
    """A run of rows in one file: `rows` of them from `start`, which is row `first` of the whole."""

    file: ParquetFile
    start: int
    rows: int
    first: int

    def read(self, columns: Sequence[str] | None = None) -> pl.DataFrame:
        return self.file.read(self.start, self.rows, columns)

    def table(self, frame: pl.DataFrame, options: Options) -> DecisionTable:
        """This piece's frame as a table, whose errors give the file and its own row numbers."""
        sheet = frame_sheet(frame.get_columns(), self.file.name)
        return build_table(attrs.evolve(sheet, rows=sheet.rows + self.start), options)

    def own(self, rows: Ints) -> Ints:
        """Those of the whole's sorted rows that lie here, as indices into this piece."""
        low, high = rows.searchsorted([self.first, self.first + self.rows])
        return rows[low:high] - self.first


@attrs.frozen
class Parts:
    """Files with the same columns, in order, below one folder. An empty file has one piece.

    `index` has those of the columns that were a frame's index.
    """

    columns: tuple[str, ...]
    index: frozenset[str]
    files: dict[Path, tuple[Piece, ...]]
    folder: Path
    notes: tuple[str, ...]

    @classmethod
    def find(cls, parts: PathLike | Iterable[PathLike]) -> Self:
        """From a pattern, a folder or a list of files. Only the files' footers are read."""
        paths, notes = find_files(parts)
        opened = list(map(_open, paths))
        if not (model := next((file for file in opened if file.height), None)):
            raise InputError(f"No rows in {listed([str(path) for path in paths], most=3)}.")
        size, first, files = max(1, _PIECE_CELLS // len(model.schema)), 0, {}
        for path, file in zip(paths, opened, strict=True):
            _check_alike(file, model)
            files[path] = tuple(
                Piece(file, start, min(size, file.height - start), first + start)
                for start in range(0, max(file.height, 1), size)
            )
            first += file.height
        folder = Path(os.path.commonpath([path.parent for path in paths]))
        index = frozenset(name for file in opened for name in file.index)
        return cls(tuple(_columns(model)), index, files, folder, notes)

    @property
    def pieces(self) -> list[Piece]:
        """Those that hold rows."""
        return [piece for pieces in self.files.values() for piece in pieces if piece.rows]

    def __len__(self) -> int:
        return sum(piece.rows for piece in self.pieces)

    def table(self, frame: pl.DataFrame, rows: Ints, options: Options) -> DecisionTable:
        """These rows of the whole as a table, whose errors give each row's file and number."""
        sheet = frame_sheet(frame.get_columns(), str(self.folder), self.index)
        sheet = attrs.evolve(sheet, rows=rows, notes=self.notes)
        gathered = _Gathered(**attrs.asdict(sheet, recurse=False), parts=self)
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
        name = self.parts.short_name(Path(piece.file.name))
        return f"{name} row {piece.start + row - piece.first + 1}"


def _open(path: Path) -> ParquetFile:
    try:
        return ParquetFile.open(path, str(path))
    except InputError as error:
        if path.suffix.lower() in SUFFIXES or not path.exists():
            raise
        raise InputError(f"{error} Parquet is the one format that --dask takes.") from None


def _columns(file: ParquetFile) -> dict[str, pl.DataType]:
    """All but old row numbers, which pandas stores in some parts of a table and not in others."""
    return {
        name: dtype
        for name, dtype in file.schema.items()
        if not (dtype.is_integer() and re.fullmatch(UNNAMED_INDEX, name))
    }


def _check_alike(file: ParquetFile, model: ParquetFile) -> None:
    schema, expected = _columns(file), _columns(model)

    def fits(name: str) -> bool:
        types = schema[name], expected[name]
        numbers = all(dtype.is_numeric() for dtype in types)
        return types[0] == types[1] or numbers or pl.Null in types or not file.height

    differences = [f"lacks {name!r}" for name in expected if name not in schema]
    differences += [f"adds {name!r}" for name in schema if name not in expected]
    differences += [
        f"holds {name!r} as {schema[name]}, not {expected[name]}"
        for name in schema
        if name in expected and not fits(name)
    ]
    if differences:
        raise InputError(
            f"The columns of {file.name} differ from those of {model.name}: "
            f"it {listed(differences)}. Every part needs the same columns."
        )

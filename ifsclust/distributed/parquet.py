"""A table kept as many Parquet files, cut into pieces that fit in a worker's memory."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Self

import attrs
import polars as pl

from ifsclust.errors import InputError, counted, listed
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.frames import UNNAMED_INDEX, frame_grid
from ifsclust.reading.formats.grid import Grid
from ifsclust.reading.formats.parquet import ParquetFile
from ifsclust.reading.formats.source import local_path
from ifsclust.reading.guess.words import SUMMARY, header_matches
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Block, Reading
from ifsclust.reading.sheet import traced
from ifsclust.system.atomic import PathLike, real_path
from ifsclust.table import DecisionTable, table_of
from ifsclust.values import Ints

# 16 MB of float64. A worker holds a few copies of a piece while it parses, scales and embeds it.
CHUNK_CELLS = 2**21
_EVERY_ROW = Block(area="A0", rows={"row 0": "criteria"})
_FOOT_ROWS = 200
SUFFIXES = (".parquet", ".parq", ".pq")


@attrs.frozen
class Piece:
    """Consecutive rows of one file.

    There are `rows` of them. They begin at row `start` of the file, which is row `first` of the
    whole table.
    """

    file: ParquetFile
    start: int
    rows: int
    first: int

    def read(self, columns: Sequence[str] | None = None) -> pl.DataFrame:
        return self.file.read(self.start, self.rows, columns)

    def table(self, frame: pl.DataFrame, options: ReadOptions) -> DecisionTable:
        """This piece's frame as a table, whose errors give the file and its own row numbers."""
        grid = frame_grid(frame.get_columns(), self.file.name)
        return _every_row(traced(grid, lambda row, _: f"row {row + self.start}"), options)

    def local_rows(self, rows: Ints) -> Ints:
        """Of these sorted rows of the whole table, those in this piece, as indices into it."""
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
        size, first, files = max(1, CHUNK_CELLS // len(model.schema)), 0, {}
        for file in opened:
            _check_alike(file, model)
        # The other parts are checked for rows of totals only if the last one ends in some.
        totalled = _totals(next(file for file in reversed(opened) if file.height))
        for path, file in zip(paths, opened, strict=True):
            height = file.height - (_totals(file) if totalled else 0)
            files[path] = tuple(
                Piece(file, start, min(size, height - start), first + start)
                for start in range(0, max(height, 1), size)
            )
            first += height
        if passed := sum(file.height for file in opened) - first:
            notes += (f"Passed over {counted(passed, 'final row')} of totals: not items.",)
        folder = Path(os.path.commonpath([path.parent for path in paths]))
        index = frozenset(name for file in opened for name in file.index)
        return cls(tuple(_columns(model)), index, files, folder, notes)

    @property
    def pieces(self) -> list[Piece]:
        """The pieces that hold rows."""
        return [piece for pieces in self.files.values() for piece in pieces if piece.rows]

    def __len__(self) -> int:
        return sum(piece.rows for piece in self.pieces)

    def table(self, frame: pl.DataFrame, rows: Ints, options: ReadOptions) -> DecisionTable:
        """These rows of the whole as a table, whose errors give each row's file and number."""

        def place(row: int, _: int) -> str:
            at = rows[row - 1]
            piece = next(piece for piece in reversed(self.pieces) if piece.first <= at)
            return (
                f"{self.short_name(Path(piece.file.name))} row {piece.start + at - piece.first + 1}"
            )

        grid = frame_grid(frame.get_columns(), str(self.folder), self.index)
        return _every_row(traced(attrs.evolve(grid, notes=self.notes), place), options)

    def short_name(self, path: Path) -> Path:
        """A file's path below `folder`, which no other part has."""
        return path.relative_to(self.folder)


def _every_row(grid: Grid, options: ReadOptions) -> DecisionTable:
    """Read a grid in which every row is an item, so that only the columns are guessed."""
    reading = attrs.evolve(options.reading or Reading(), blocks=[_EVERY_ROW])
    book = Book(grid.source, {"": lambda: grid}, [""])
    return table_of(book, attrs.evolve(options, reading=reading, layout="rows"))


def _open(path: Path) -> ParquetFile:
    try:
        return ParquetFile.open(path, str(path))
    except InputError as error:
        if path.suffix.lower() in SUFFIXES or not path.exists():
            raise
        raise InputError(f"{error} Parquet is the one format that --dask takes.") from None


def _totals(file: ParquetFile) -> int:
    """How many rows at the end of a file are labelled as totals."""
    texts = [name for name, dtype in file.schema.items() if dtype == pl.String]
    if not (texts and file.height):
        return 0
    tail = file.read(max(file.height - _FOOT_ROWS, 0), min(file.height, _FOOT_ROWS), None)
    labels = tail.select(pl.coalesce(pl.selectors.by_name(texts).cast(pl.String))).to_series()
    totals = takewhile(lambda label: header_matches(SUMMARY, label or ""), labels[1:].reverse())
    return len(list(totals))


def _columns(file: ParquetFile) -> dict[str, pl.DataType]:
    """The file's columns, less the row numbers that pandas stores in only some of its parts."""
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


def find_files(parts: PathLike | Iterable[PathLike]) -> tuple[list[Path], tuple[str, ...]]:
    """The files of a pattern, a folder or a list, and notes on what is not read."""
    found: Iterable[PathLike]
    others: list[Path] = []
    if not isinstance(parts, str | os.PathLike):
        found = map(local_path, parts)
    elif (path := local_path(parts)).is_file():
        found = [path]
    else:
        found, others = _search(path)
    # Workers may run in another folder, and a ".." would lead an output out of its own.
    if not (paths := list(dict.fromkeys(Path(os.path.abspath(each)) for each in found))):  # noqa: PTH100
        raise InputError(
            f"No Parquet file matches {parts}. Give a pattern, as in 'parts/*.parquet'."
        )
    return paths, tuple(_notes(paths, others))


def check_apart(parts: PathLike | Iterable[PathLike], out: PathLike) -> None:
    """Refuse an output that is remote, or that the next run would read as more parts."""
    local_path(out)
    if not isinstance(parts, str | os.PathLike):
        return
    # A folder is searched at any depth, as is what precedes ** in a pattern.
    searched = real_path(os.fspath(parts).partition("**")[0])
    if searched in real_path(out).parents:
        raise InputError(f"Cannot write {out}: it lies inside {parts}. Give a folder beside it.")


def _search(path: Path) -> tuple[list[Path], list[Path]]:
    """The parts in a folder or a pattern, each once, and the other files in its folders."""
    matches = [path] if path.exists() else _matches(Path(), path.parts)
    found: dict[Path, Path] = {}
    others = []
    for match in _in_order(matches):
        # Spark writes a table as a folder, which may be called t.parquet.
        for file in _files_below(match) if match.is_dir() else [match]:
            if file == match or file.suffix.lower() in SUFFIXES:
                found.setdefault(real_path(file.parent) / file.name, file)
            else:
                others.append(file.relative_to(match))
    for folder in sorted({folder for file in found for folder in file.parents}):
        if os.path.isdir(folder / "_delta_log"):  # noqa: PTH112
            raise InputError(
                f"{folder} is a Delta table, whose folder also holds rows that were removed. "
                "Write its current rows as plain Parquet, and give those."
            )
    return _in_order(found.values()), _in_order(set(others))


def _matches(base: Path, pattern: Sequence[str]) -> Iterator[Path]:
    """As glob, but a wildcard skips folders such as _temporary, and never follows a loop."""
    if not pattern:
        yield from [base] if os.path.lexists(base) else []
        return
    first, *rest = pattern
    if first == "**":
        steps: Iterable[Path] = _folders(base, set()) if base.is_dir() else ()
    elif glob.escape(first) == first:
        steps = [base / first]
    else:
        named = (base / name for name in glob.glob(first, root_dir=base))  # noqa: PTH207
        steps = (
            path
            for path in named
            if _is_data(path) or first[0] in "_." or (path.suffix in SUFFIXES and path.is_file())
        )
    for step in steps:
        yield from _matches(step, rest)


def _files_below(top: Path) -> Iterator[Path]:
    for folder in _folders(top, set()):
        yield from (path for path in folder.iterdir() if _is_data(path) and not path.is_dir())


def _folders(top: Path, seen: set[Path]) -> Iterator[Path]:
    if (real := real_path(top)) not in seen:
        seen.add(real)
        yield top
        for path in sorted(top.iterdir()):
            if _is_data(path) and path.is_dir():
                yield from _folders(path, seen)


def _is_data(path: Path) -> bool:
    """Whether a name is one of data. Spark, Hive and Arrow start their other names with _ or ."""
    return not path.name.startswith(("_", "."))


def _in_order(paths: Iterable[Path]) -> list[Path]:
    """By name, with part.2 before part.10."""

    def key(path: Path) -> list[str | int]:
        runs = re.split("([0-9]+)", str(path))
        return [int(run) if at % 2 else run for at, run in enumerate(runs)]

    return sorted(sorted(paths), key=key)


def _notes(paths: Sequence[Path], others: Sequence[Path]) -> Iterator[str]:
    if others:
        yield f"Passed over {listed(list(map(str, others)))}: not named as Parquet files."
    folders = {name for path in paths for name in path.parent.parts if "=" in name}
    if keys := sorted({repr(name.partition("=")[0]) for name in folders}):
        yield f"Folder names are not read as columns: {listed(keys)}."

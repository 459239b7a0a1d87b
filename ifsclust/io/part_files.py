"""Which files make up a table in parts, and in what order."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ifsclust.atomic import PathLike
from ifsclust.errors import InputError, listed

_SUFFIXES = (".parquet", ".parq", ".pq")


def find_files(parts: PathLike | Iterable[PathLike]) -> tuple[list[Path], tuple[str, ...]]:
    """The files of a pattern, a folder or a list, and notes on what is not read."""
    found: Iterable[PathLike]
    others: list[Path] = []
    if not isinstance(parts, str | os.PathLike):
        found = parts
    elif (path := Path(parts).expanduser()).is_dir():
        files = _in_order(_below(path))
        found = [file for file in files if file.suffix.lower() in _SUFFIXES]
        others = [file.relative_to(path) for file in files if file.suffix.lower() not in _SUFFIXES]
    elif path.exists():
        found = [path]
    else:
        # Unlike Path.glob, this passes over hidden files, such as an unfinished run's.
        found = _in_order(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    # Workers may run in another folder, and a ".." would lead an output out of its own.
    if not (paths := list(dict.fromkeys(Path(os.path.abspath(each)) for each in found))):  # noqa: PTH100
        raise InputError(
            f"No Parquet file matches {parts}. Give a pattern, as in 'parts/*.parquet'."
        )
    return paths, tuple(_notes(paths, others))


def check_apart(parts: PathLike | Iterable[PathLike], out: PathLike) -> None:
    """Refuse an output that the next run would read as more parts."""
    if not isinstance(parts, str | os.PathLike):
        return
    # A folder is searched at any depth, as is what precedes ** in a pattern.
    searched = Path(os.fspath(parts).partition("**")[0]).expanduser().resolve()
    if searched in Path(out).resolve().parents:
        raise InputError(f"Cannot write {out}: it lies inside {parts}. Give a folder beside it.")


def _below(folder: Path) -> Iterator[Path]:
    """Spark, Hive and Arrow start a name with _ or . where it is no part of the data."""
    for path in folder.iterdir():
        if not path.name.startswith(("_", ".")):
            yield from _below(path) if path.is_dir() else [path]


def _in_order(paths: Iterable[Path]) -> list[Path]:
    """By name, with part.2 before part.10."""

    def key(path: Path) -> list[str | int]:
        pieces = re.split("([0-9]+)", str(path))
        return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)]

    return sorted(sorted(paths), key=key)


def _notes(paths: Sequence[Path], others: Sequence[Path]) -> Iterator[str]:
    if others:
        yield f"Passed over {listed(list(map(str, others)))}: not named as Parquet files."
    folders = {name for path in paths for name in path.parent.parts if "=" in name}
    if keys := sorted({repr(name.partition("=")[0]) for name in folders}):
        yield f"Folder names are not read as columns: {listed(keys)}."

"""Which files make up a table in parts, and in what order."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ifsclust.atomic import PathLike, real_path
from ifsclust.errors import InputError, listed
from ifsclust.io.files import local_path

SUFFIXES = (".parquet", ".parq", ".pq")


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
    """As glob, but a wildcard enters no folder that is not data, and no loop of links."""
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
    """Spark, Hive and Arrow start a name with _ or . where it is no part of the data."""
    return not path.name.startswith(("_", "."))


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

"""Output files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ifsclust.errors import InputError

PathLike = str | os.PathLike[str]
# The files that an output must not replace. None stands for an input that is no file.
Inputs = Iterable[PathLike | None]


def check_output(path: PathLike, suffixes: Collection[str] = (), keep: Inputs = ()) -> Path:
    """Refuse a path that cannot be written, has the wrong ending, or is a file to `keep`."""
    target = Path(path)
    if suffixes and target.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {target}: its name must end in {' or '.join(suffixes)}.")
    try:
        if target.is_dir():
            raise InputError(f"Cannot write {target}: it is a folder. Give a file name.")
        if target.exists() and any(p and Path(p).exists() and target.samefile(p) for p in keep):
            raise InputError(f"Cannot write {target}: it is an input. Give another name.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {target}: it is read-only.")
        draft = _draft_beside(target.resolve())
        draft.touch(exist_ok=False)
        draft.unlink()
    except FileNotFoundError:
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.") from None
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from None
    return target


@contextmanager
def replacing(path: PathLike, suffixes: Collection[str] = (), keep: Inputs = ()) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only if the block succeeds."""
    target = check_output(path, suffixes, keep).resolve()
    draft = _draft_beside(target)
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: PathLike) -> Iterator[Path]:
    """Yield a hidden folder to fill, which becomes `path` only if the block succeeds."""
    target = Path(path).resolve()
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"Cannot write {path}: give a new or an empty folder.")
        if target.is_mount() or target == Path.cwd():
            raise InputError(f"Cannot replace the folder {path}. Give a new folder inside it.")
        draft = _draft_beside(target)
        draft.mkdir()
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: there is no folder {Path(path).parent}.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        if target.exists():
            target.rmdir()
        draft.rename(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".ifsclust-{secrets.token_hex(6)}.partial")

"""Output files that appear whole or not at all."""

import os
import secrets
import shutil
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ifsclust.errors import InputError

PathLike = str | os.PathLike[str]
# The files that an output must not replace. None marks an input that is no file.
Inputs = Iterable[PathLike | None]


def expanded(path: PathLike) -> Path:
    """The path with ~ expanded. Path.expanduser would raise on a name such as ~draft.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def real_path(path: PathLike) -> Path:
    """The absolute path, with links followed. Path.resolve would raise on a loop of links."""
    return Path(os.path.realpath(expanded(path)))


def check_output(path: PathLike, suffixes: Collection[str] = (), keep: Inputs = ()) -> Path:
    """Refuse a path that cannot be written, has the wrong ending, or is a file to `keep`."""
    target = expanded(path)
    if suffixes and target.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {target}: its name must end in {' or '.join(suffixes)}.")
    try:
        if obstacle := _obstacle(target, keep):
            raise InputError(f"Cannot write {target}: {obstacle}")
        draft = _draft_beside(real_path(target))
        try:
            draft.touch(exist_ok=False)
        finally:
            _discard(draft)
    except FileNotFoundError:
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.") from None
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from None
    return target


@contextmanager
def replacing(path: PathLike, suffixes: Collection[str] = (), keep: Inputs = ()) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only if the block succeeds."""
    target = real_path(check_output(path, suffixes, keep))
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
        _discard(draft)


@contextmanager
def new_folder(path: PathLike) -> Iterator[Path]:
    """Yield a hidden folder to fill, which becomes `path` only if the block succeeds."""
    target = real_path(path)
    draft = _draft_beside(target)
    try:
        if (mode := _mode(target)) and (not stat.S_ISDIR(mode) or any(target.iterdir())):
            raise InputError(f"Cannot write {path}: give a new or an empty folder.")
        # Path.is_mount raises on Windows before Python 3.12.
        if os.path.ismount(target) or target == Path.cwd():
            raise InputError(f"Cannot replace the folder {path}. Give a new folder inside it.")
        if not target.parent.exists():
            raise InputError(f"Cannot write {path}: there is no folder {Path(path).parent}.")
        draft.mkdir()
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


def _obstacle(target: Path, keep: Inputs) -> str | None:
    """Why what is at `target` must not or cannot be replaced."""
    if not (mode := _mode(target)):
        return None
    if stat.S_ISDIR(mode):
        return "it is a folder. Give a file name."
    if not stat.S_ISREG(mode):
        return "it is a pipe or a device. Give a file name."
    if any(p and expanded(p).exists() and target.samefile(expanded(p)) for p in keep):
        return "it is an input. Give another name."
    if not os.access(target, os.W_OK):
        return "it is read-only."
    try:
        os.close(os.open(target, os.O_WRONLY))
    except PermissionError:  # Windows raises this if another program holds the file.
        return "it is locked. If it is open in Excel or another program, close it there."
    return None


def _mode(path: Path) -> int:
    """The file's mode, or 0 if there is none. Unlike Path.exists, a loop of links raises."""
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return 0


def _draft_beside(target: Path) -> Path:
    return target.parent / f".ifsclust-{secrets.token_hex(6)}.partial"


def _discard(draft: Path) -> None:
    # A failure here must not hide the error or the Ctrl-C that ended the write.
    with suppress(OSError):
        draft.unlink()

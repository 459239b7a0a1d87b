"""A file or standard input to bytes, and bytes to text."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

from ifsclust.errors import InputError, listed, suggestion
from ifsclust.system.atomic import expanded
from ifsclust.system.memory import require_memory

Source = str | os.PathLike[str] | IO[Any]

_BLOCK = 2**24
# A file that unpacks to over 250 MB may grow at most 100 times. Real tables seldom grow 20 times.
_ANY_RATIO_BYTES, _MOST_RATIO = 250_000_000, 100
_PACKINGS = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "zip": rb"PK\x03\x04",
}

# On a short file, chardet guesses far better among these than among all that it knows.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "cp1251", "cp932", "cp949", "big5"),
)


def read_bytes(source: Source) -> tuple[bytes, str]:
    """The unzipped content of a path, an open file or "-", and what messages call it."""
    stored, name = read_stored(source)
    return unpacked(stored, name), name


def read_stored(source: Source) -> tuple[bytes, str]:
    """The bytes of a source as they are stored, and what messages call it."""
    if isinstance(source, str) and source == "-":
        name = "standard input"
        raw = _read_stream(sys.stdin.buffer, name)
    elif isinstance(source, str | os.PathLike):
        raw, name = _read_path(local_path(source)), os.fspath(source)
    elif hasattr(source, "read"):
        raw, name = source.read(), str(getattr(source, "name", "input"))
        raw = raw.encode() if isinstance(raw, str) else raw
    else:
        raise InputError(
            f"Expected a file name or an open file, not {type(source).__name__}. "
            "For a data frame, call DecisionTable.from_frame."
        )
    return raw, name


def unpacked(raw: bytes, name: str) -> bytes:
    """The content of a file that may be compressed."""
    for packing, signature in _PACKINGS.items():
        if not re.match(signature, raw):
            continue
        packed = io.BytesIO(raw)
        try:
            if stream := _open_packed(packed, packing, name):
                raw = _read_stream(stream, name, packed)
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile):
            raise InputError(
                f"{name} is a damaged {packing} file. Compress the table again."
            ) from None
        break
    if not raw or raw.isspace():
        raise InputError(f"{name} is empty. Give a table with one row for each item.")
    return raw


def local_path(name: str | os.PathLike[str]) -> Path:
    """A path to read, with ~ for the home folder. A URL is refused."""
    text = os.fspath(name)
    # Match one slash, since Path turns // into /. A scheme of one letter is a Windows drive.
    if (url := re.match(r"([A-Za-z][A-Za-z0-9+.-]+):[/\\]", text)) and not os.path.lexists(text):
        # The rest of a URL may hold a password.
        raise InputError(
            f"{url[1]}://... is a URL, and only local files are read. Download the file first."
        )
    return expanded(text)


def file_of(source: Source) -> Path | None:
    """The full path behind a source, which stays right if the working folder changes."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    if not isinstance(name, str | os.PathLike) or name == "-":
        return None
    path = expanded(name)
    return path.absolute() if os.path.isfile(path) else None  # noqa: PTH113 (it never raises)


def to_utf8(raw: bytes, name: str, encoding: str | None = None) -> tuple[bytes, tuple[str, ...]]:
    """Text as UTF-8 with LF line ends, and a note if a legacy encoding was guessed."""
    notes = []
    if encoding is not None or not raw.isascii() or b"\0" in raw:
        codec = encoding or _detect(raw, name)
        try:
            raw = raw.decode(codec).removeprefix("\ufeff").encode()
        except LookupError:
            raise InputError(f"Unknown encoding {codec!r}. Try utf-8, cp1252 or gbk.") from None
        except UnicodeError as error:
            line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(
                f"{name}, row {line}: the text is not {codec}. "
                "Name its encoding with --encoding, or save it as UTF-8."
            ) from None
        if encoding is None and not codec.lower().startswith("utf"):
            notes.append(f"Read {name} as {codec}. If its text looks wrong, pass --encoding.")
    if b"\r" in raw:
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return raw, tuple(notes)


def _detect(raw: bytes, name: str) -> str:
    import chardet

    # chardet looks only at the start of its input, so it is spared the leading lines of ASCII.
    sample = re.sub(rb"\A[\x01-\x7f]*\n", b"", raw)
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_ENCODINGS)
    # chardet.detect would take a lone € for the Serbian letter Ђ, which scores the same.
    best = max(guesses, key=lambda g: (g["confidence"], g["encoding"] == "Windows-1252"))
    codec = best["encoding"]
    if codec is None:
        raise InputError(f"{name} is not text, a workbook or Parquet. Save the table as CSV.")
    return codec


def _open_packed(
    packed: IO[bytes], packing: str, name: str
) -> IO[bytes] | io.BufferedIOBase | None:
    """The file inside, or None for a zip file that the workbook reader should judge."""
    if packing == "gzip":
        return gzip.open(packed)
    if packing != "zip":
        return bz2.open(packed) if packing == "bzip2" else lzma.open(packed)
    if not zipfile.is_zipfile(packed):
        return None
    archive = zipfile.ZipFile(packed)
    members = archive.namelist()
    if {"[Content_Types].xml", "xl/workbook.xml", "mimetype"} & {*members}:
        return None
    # macOS adds hidden files of its own.
    files = [m for m in members if not re.search(r"/$|(^|/)\.[^/]*$", m)]
    if len(files) != 1:
        held = listed([repr(file) for file in files]) if files else "no file"
        raise InputError(f"{name} is a zip file that holds {held}. Unzip it, and name one table.")
    try:
        return archive.open(files[0])
    except RuntimeError:
        raise InputError(
            f"{name} is a zip file with a password or a rare compression. Unzip it first."
        ) from None


def _read_stream(
    stream: IO[bytes] | io.BufferedIOBase, name: str, packed: IO[bytes] | None = None
) -> bytes:
    """Read a stream of unknown size, and refuse it as soon as it grows too large.

    If it is being unpacked, `packed` is the compressed file, whose position shows how much is used.
    """
    content = io.BytesIO()
    while block := stream.read(_BLOCK):
        content.write(block)
        if packed and content.tell() > max(_ANY_RATIO_BYTES, _MOST_RATIO * packed.tell()):
            raise InputError(
                f"{name} unpacks to over {_ANY_RATIO_BYTES // 10**6} MB at more than {_MOST_RATIO} "
                "times its size, which is the limit. If it is a table, unpack it first."
            )
        require_memory(2 * content.tell(), f"Reading the start of {name}")
    return content.getvalue()


def _read_path(path: Path) -> bytes:
    try:
        # The file's bytes and its cells are in memory together, and the cells take as much again.
        require_memory(2 * path.stat().st_size, f"Reading {path}")
        return path.read_bytes()
    except InputError:
        raise
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Name a table file in it.") from None
    except FileNotFoundError:
        near = suggestion(path.name, (file.name for file in path.parent.glob("*")))
        hint = near if near.startswith("Did") else "Check its name and folder."
        raise InputError(f"There is no file {path}. {hint}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path!s:.200}: {reason}.") from None

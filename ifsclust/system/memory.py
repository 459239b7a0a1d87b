"""Refusing a job that cannot fit in memory, before it starts rather than halfway."""

import re
from collections.abc import Iterator
from pathlib import Path

from ifsclust.errors import InputError
from ifsclust.system.cgroups import group_folders

# A job that needs fewer bytes than this is not checked, to save reading the system's files.
_SMALL = 2**26
# For each version of control groups: its names for the limit and the heap in use.
_CGROUPS = {1: ("memory.limit_in_bytes", "total_rss"), 2: ("memory.max", "anon")}


def require_memory(bytes_needed: float, what: str) -> None:
    """Refuse `what`, such as "Reading parts.csv", if it needs more memory than is left."""
    available = available_memory() if bytes_needed > _SMALL else None
    if available is not None and bytes_needed > available:
        raise InputError(
            f"{what} needs about {_size(bytes_needed)} of memory, but only {_size(available)} is "
            "available. Work on it in parts: use Parquet files with --dask local, or "
            "give fcm or kmeans a Dask array."
        )


def available_memory(root: Path = Path("/")) -> int | None:
    """Bytes that this process can still take, within any container's limit and `ulimit -v`.

    It is None outside Linux. Other systems swap or raise MemoryError, and do not kill the process.
    """
    try:
        machine = _numbers(root / "proc/meminfo")
        free = 1024 * (machine["MemAvailable:"] + machine["SwapFree:"])
    except (OSError, KeyError):
        return None
    return max(0, min([free, *_room_in_cgroups(root), *_room_in_address_space(root)]))


def _room_in_cgroups(root: Path) -> Iterator[int]:
    """The room under the limit of this process's control group, and of each one above it."""
    for version, folder in group_folders("memory", root):
        limit, heap = _CGROUPS[version]
        try:
            # File cache counts against the limit too, but gives way when memory is needed.
            yield int((folder / limit).read_text()) - _numbers(folder / "memory.stat")[heap]
        except (OSError, KeyError, ValueError):  # Not mounted here, or the limit is "max".
            continue


def _room_in_address_space(root: Path) -> Iterator[int]:
    try:
        limit = re.search(r"Max address space +(\d+)", (root / "proc/self/limits").read_text())
        used = re.search(r"VmSize:\s+(\d+)", (root / "proc/self/status").read_text())
    except OSError:
        return
    if limit and used:
        yield int(limit[1]) - 1024 * int(used[1])


def _numbers(file: Path) -> dict[str, int]:
    return {name: int(value) for name, value, *_ in map(str.split, file.read_text().splitlines())}


def _size(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.0f} MB"

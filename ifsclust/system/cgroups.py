"""The limits that a Linux container sets through its control groups."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path


def group_folders(controller: str, root: Path) -> Iterator[tuple[int, Path]]:
    """The version and folder of this process's control group, and of each one above it."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            version, mount = (1, controller) if controllers else (2, "")
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                yield version, root / "sys/fs/cgroup" / mount / group


@cache
def cpu_quota(root: Path = Path("/")) -> int | None:
    """How many cores' worth of time this process may use, rounded up; None if unlimited."""
    quotas = []
    for version, folder in group_folders("cpu", root):
        files = ["cpu.max"] if version == 2 else ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        try:
            quota, period = (int(x) for file in files for x in (folder / file).read_text().split())
        except (OSError, ValueError):  # Not mounted here, or the quota is "max".
            continue
        if quota > 0:
            quotas.append(math.ceil(quota / period))
    return min(quotas, default=None)

"""A progress bar on standard error, for long runs on a terminal only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ifsclust.clustering.settings import Progress

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    """Yield the callback for the library's `progress` keyword. The bar leaves nothing behind."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}"), bars.BarColumn(), bars.TimeElapsedColumn()
    bar = bars.Progress(*columns, console=Console(stderr=True), transient=True)
    task, began = bar.add_task(""), time.monotonic()

    def update(progress: Progress) -> None:
        count = f"{progress.done}" + (f"/{progress.total}" if progress.total else "")
        # `update` cannot take a total back, which a stage of unknown length needs.
        bar.tasks[task].total = progress.total
        bar.update(task, description=f"{progress.stage} {count}", completed=progress.done)
        if time.monotonic() - began > _QUIET_SECONDS:
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()

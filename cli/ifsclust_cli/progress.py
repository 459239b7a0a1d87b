"""A progress bar on standard error, for long runs on a terminal only."""

import sys
import threading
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
    task, timer = bar.add_task("working", total=None), threading.Timer(_QUIET_SECONDS, bar.start)

    def update(progress: Progress) -> None:
        count = f"{progress.done}/{progress.total}" if progress.total else progress.done or ""
        # `update` cannot take a total back, which a stage of unknown length needs.
        bar.tasks[task].total = progress.total
        bar.update(task, description=f"{progress.stage} {count}", completed=progress.done)

    try:
        timer.start()
        yield update
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()

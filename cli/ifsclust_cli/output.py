"""Results go to standard output; notes, errors and progress go to standard error."""

import json
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
import polars as pl

from ifsclust import InputError, Progress
from ifsclust.text.markup import MARKUPS
from ifsclust.values import Tabular

if TYPE_CHECKING:
    from rich.console import RenderableType

_QUIET_SECONDS = 0.5

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object instead of text."
)


def format_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add --format to a command that has --json. It gets `markup`, a name or None."""

    @wraps(command)
    def checked(markup: str, **arguments: Any) -> None:
        if markup != "text" and arguments["as_json"]:
            raise InputError("--format prints text, so it cannot go with --json.")
        command(markup=None if markup == "text" else markup, **arguments)

    choices, help = click.Choice(["text", *MARKUPS]), "Print the result's tables in this markup."
    return click.option("--format", "markup", type=choices, default="text", help=help)(checked)


def show_markup(markup: str, result: Tabular | pl.DataFrame, explain: bool = False) -> None:
    from ifsclust.report.tables import marked_up

    click.echo(marked_up(markup, result, explain), nl=False)


def show(content: "RenderableType") -> None:
    """Print a result, in color and at the window's width on a terminal."""
    from rich.console import Console

    from ifsclust.report.text.terminal import AS_TYPED, to_text

    if sys.stdout.isatty():
        Console(**AS_TYPED).print(content)
    else:
        click.echo(to_text(content, encoding=sys.stdout.encoding or "utf-8"))


def show_json(result: object) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def show_notes(notes: Iterable[str], label: str = "Note") -> None:
    from ifsclust.report.text.terminal import printable

    for note in notes:
        lines = map(printable, f"{label}: {note}".split("\n"))
        click.echo("\n".join(lines), err=True)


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

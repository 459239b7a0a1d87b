"""Results go to standard output; notes, errors and progress go to standard error."""

import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any

import attrs
import click

from ifsclust import InputError
from ifsclust.report.finding import Finding
from ifsclust.report.names import printable
from ifsclust.report.terminal import Terminal
from ifsclust.text.markup import MARKUPS

if TYPE_CHECKING:
    from ifsclust import Progress

# The progress line is drawn this often, so that a job which ends sooner shows none.
_TICK_SECONDS = 0.5


@attrs.frozen
class Printer:
    """Prints a result in the form that the options ask for: text, JSON, Markdown or LaTeX."""

    as_json: bool
    markup: str = "text"
    explain: bool = False

    def show(self, result: Any, findings: Iterable[Finding], tables: Any = None) -> None:
        """JSON is `result.to_dict()`, text is the `findings`, and markup is `tables or result`."""
        if self.as_json:
            show_json(result.to_dict())
        elif self.markup != "text":
            from ifsclust.report.tables import marked_up

            shown = result if tables is None else tables
            click.echo(marked_up(self.markup, shown, self.explain), nl=False)
        else:
            show_text(findings)


def print_options(
    markup: bool = True, explain: str = ""
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add --json to a command, with any of --format and --explain. It gets them as `printer`.

    `explain` is the help for --explain.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(as_json: bool, markup: str = "text", explain: bool = False, **others: Any) -> None:
            if as_json and (explain or markup != "text"):
                flag = "--explain" if explain else "--format"
                raise InputError(f"{flag} prints text, so it cannot go with --json.")
            command(printer=Printer(as_json, markup, explain), **others)

        if explain:
            click.option("--explain", is_flag=True, help=explain)(run)
        if markup:
            choices = click.Choice(["text", *MARKUPS])
            help = "Print the result's tables in this markup."
            click.option("--format", "markup", type=choices, default="text", help=help)(run)
        help = "Print one JSON object instead of text."
        return click.option("--json", "as_json", is_flag=True, help=help)(run)

    return decorate


def show_text(findings: Iterable[Finding]) -> None:
    """Print findings. In a terminal they have bold headings, and fit the window."""
    terminal = Terminal()
    if sys.stdout.isatty():
        terminal = Terminal(shutil.get_terminal_size().columns, os.getenv("TERM") != "dumb")
    if not terminal.rule.encode(sys.stdout.encoding or "utf-8", "ignore"):
        terminal = attrs.evolve(terminal, rule="-")
    click.echo(terminal.text(findings))


def show_json(result: object) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def show_notes(notes: Iterable[str], label: str = "Note") -> None:
    for note in notes:
        lines = map(printable, f"{label}: {note}".split("\n"))
        click.echo("\n".join(lines), err=True)


@contextmanager
def progress_line() -> Iterator[Callable[["Progress"], None] | None]:
    """Yield the callback for the library's `progress` keyword. The line is erased at the end."""
    if not sys.stderr.isatty():
        yield None
        return
    stage, started, finished = "working", time.monotonic(), threading.Event()

    def update(progress: "Progress") -> None:
        nonlocal stage
        count = f"{progress.done}/{progress.total}" if progress.total else progress.done or ""
        stage = f"{progress.stage} {count}".strip()

    def draw() -> None:
        width = 0
        while not finished.wait(_TICK_SECONDS):
            line = f"{stage} ({time.monotonic() - started:.0f} s)".ljust(width)
            click.echo(f"\r{line}", nl=False, err=True)
            width = len(line)
        if width:
            click.echo(f"\r{' ' * width}\r", nl=False, err=True)

    (ticker := threading.Thread(target=draw, daemon=True)).start()
    try:
        yield update
    finally:
        finished.set()
        ticker.join()

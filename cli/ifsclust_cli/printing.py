"""Results go to standard output; notes, errors and progress go to standard error."""

import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import RenderableType

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object instead of text."
)


def show(content: "RenderableType") -> None:
    """Print a result, in color and at the window's width on a terminal."""
    from rich.console import Console

    from ifsclust.report.text.terminal import to_text

    if sys.stdout.isatty():
        Console().print(content)
    else:
        click.echo(to_text(content, encoding=sys.stdout.encoding or "utf-8"))


def show_json(result: object) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def show_notes(notes: Iterable[str], label: str = "Note") -> None:
    from ifsclust.report.text.terminal import printable

    for note in notes:
        lines = map(printable, f"{label}: {note}".split("\n"))
        click.echo("\n".join(lines), err=True)

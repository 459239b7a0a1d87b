"""`ifsclust app`: the same decisions in the browser."""

import sys
from pathlib import Path

import click

from ifsclust_cli.help import Command


@click.command(cls=Command)
@click.argument(
    "files",
    nargs=-1,
    metavar="[FILE]...",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on. Default: any free one.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open it.")
def app(files: tuple[Path, ...], port: int, no_browser: bool) -> None:
    """Check a sheet, weigh and decide in the browser.

    FILE is a table to start with. A settings file can follow it, with any files that it names.
    Only this computer can reach the app. Quit in the page, or Ctrl-C, ends it.

    \b
    Examples:
      ifsclust app
      ifsclust app examples/suppliers.csv
      ifsclust app bids.xlsx bids.toml --port 8765 --no-browser
    """
    from ifsclust_cli.app.server import serve

    serve({file.name: file.read_bytes() for file in files}, port, browse=not no_browser)


def launch() -> None:
    """The start of `ifsclust-app`, which opens no console."""
    from ifsclust_cli.__main__ import run

    sys.argv.insert(1, "app")
    run()

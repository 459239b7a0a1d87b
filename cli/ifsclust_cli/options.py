"""Click options made from the library's option records.

A command gets only the options that were typed, so the library's defaults are the only ones.
"""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

import attrs
import click
from click.core import ParameterSource

from ifsclust.options import Option, options_of
from ifsclust.ranking.stated_weights import judgments_file
from ifsclust.ranking.weighting import WeightOptions
from ifsclust.reading.formats import Book
from ifsclust.reading.options import ReadOptions
from ifsclust.table import DecisionTable, read_table
from ifsclust.text.spelling import as_flag
from ifsclust_cli.output import show_notes

Command = Callable[..., None]


def add_options(
    options: Mapping[str, Option], argument: str, build: Callable[..., object] = dict
) -> Callable[[Command], Command]:
    """A decorator that adds the options, and passes `build(**typed)` on as `argument`."""
    offered = {name: each for name, each in options.items() if each.in_command}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**arguments: Any) -> None:
            source = click.get_current_context().get_parameter_source
            values = {name: arguments.pop(name) for name in offered}
            typed = {k: v for k, v in values.items() if source(k) is not ParameterSource.DEFAULT}
            command(**{argument: build(**typed)}, **arguments)

        decorated: Command = gather
        for name, each in reversed(offered.items()):
            decorated = click.option(
                as_flag(name),
                name,
                type=click.Choice(list(each.choices)) if each.choices else each.parse,
                metavar=each.metavar,
                multiple=each.multiple,
                is_flag=each.default is False or None,
                help=each.keyword_help if each.metavar else each.described,
            )(decorated)
        return decorated

    return decorate


count_option = click.option(
    "--c", default="auto", metavar="N|A..B|auto", help="How many groups. Default: auto."
)
class_option = click.option(
    "--class",
    "classes",
    metavar='"NAME: CONDITIONS"',
    multiple=True,
    help="A class, with conditions as for --require. A name alone takes all that are left.",
)
weights_options = add_options(options_of(WeightOptions), "weighing")


def configurable(command: Command) -> Command:
    """Add --config and --save-config to a command. It must be the outermost of its options."""

    @wraps(command)
    def run(config: str | None, save_config: str | None, **arguments: Any) -> None:
        if config is None and save_config is None:
            command(**arguments)
            return
        from ifsclust_cli.config import run_configured

        values = click.get_current_context().params
        run_configured(lambda: command(**{x: values[x] for x in arguments}), config, save_config)

    read = click.option("--config", metavar="FILE", help="Read options from this settings file.")
    write = click.option(
        "--save-config",
        metavar="FILE.toml",
        help="Save this run's options. The file's other keys and its comments stay.",
    )
    return read(write(run))


def was_typed(name: str) -> bool:
    """Whether an option was on the command line, and not only in the settings file."""
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


@attrs.frozen
class TableSource:
    """A table that the user named, not yet read, with the reading options that were given."""

    path: str
    options: dict[str, Any]

    @property
    def inputs(self) -> tuple[str, ...]:
        """The files that no output may overwrite."""
        given = click.get_current_context().params
        judgments = judgments_file(given.get("weights")) or ("",)
        paths = self.path, self.options.get("terms"), given.get("since"), judgments[0]
        return tuple(
            str(path) for path in paths if isinstance(path, str | Path) and path not in ("", "-")
        )

    def read(self, book: Book | None = None, **more: Any) -> DecisionTable:
        """Read the table, and print its notes to standard error."""
        table = read_table(book or self.path, **self.options | more)
        # --save-config stores how the table was read.
        click.get_current_context().meta["table"] = table
        show_notes(table.notes)
        return table


def table_input(command: Command) -> Command:
    """Add FILE and the reading options to a command, which gets them as one argument, `source`."""

    @wraps(command)
    def with_source(file: str, reading: dict[str, Any], **arguments: Any) -> None:
        if saved := click.get_current_context().meta.get("reading"):
            reading = {**reading, "reading": saved}
        command(source=TableSource(file, reading), **arguments)

    return click.argument("file")(add_options(options_of(ReadOptions), "reading")(with_source))

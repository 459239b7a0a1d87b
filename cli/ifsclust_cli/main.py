"""The entry point: finds the command, and turns bad input into one clear message."""

import gc
import shlex
import sys
from importlib import import_module
from itertools import pairwise
from typing import Any

import click

from ifsclust import InputError, __version__
from ifsclust.text.spelling import naming_flags
from ifsclust_cli.help import Group

# Each is a module here that holds a command of the same name, loaded only when it is called.
COMMANDS = (
    "cluster",
    "classify",
    "inspect",
    "weights",
    "rank",
    "item",
    "compare",
    "assign",
    "matrix",
    "app",
)
_OUT_OF_MEMORY = "Out of memory. Allow the job more, or cluster Parquet files with --dask local."


class Commands(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"ifsclust_cli.{cmd_name}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A report shows the command that reproduces it.
        ctx.meta["typed"] = shlex.join(["ifsclust", *args])
        ctx.meta["words"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        ctx.with_resource(naming_flags())
        try:
            _load_named_methods(ctx.args)
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on it.
        except (InputError, OSError, MemoryError, ImportError) as error:
            if _is_out_of_memory(error):
                click.echo(f"Error: {_OUT_OF_MEMORY}", err=True)
                ctx.exit(1)
            if isinstance(error, ImportError):
                raise
            from ifsclust_cli.output import show_json, show_notes

            if isinstance(error, InputError) and error.doubts:
                from ifsclust_cli.questions import ask, can_ask

                words = ctx.meta["words"]
                if can_ask(words):
                    answered = [*words, *ask(error.doubts[0], words, first=not ctx.obj)]
                    ctx.exit(self.main(answered, standalone_mode=False, obj="asked") or 0)
                if "--json" in words:
                    show_json({"doubts": [doubt.to_dict() for doubt in error.doubts]})
                advice = "Add one answer's options to the command, or --assume for the first."
                show_notes([f"{error}\n{advice}"], label="Question")
                ctx.exit(1)
            show_notes([str(error)], label="Error")
            ctx.exit(1)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


def _load_named_methods(words: list[str]) -> None:
    """Load installed methods before the command is built, so that it offers their options."""
    parts = [part for word in words for part in word.split("=", 1)]
    for flag, value in pairwise(parts):
        if flag in ("--method", "--methods"):
            from ifsclust.clustering.methods.registry import load_installed
            from ifsclust.text.labels import split_names

            for name in split_names(value):
                load_installed(str(name))


def _is_out_of_memory(error: BaseException | None) -> bool:
    """Under `ulimit -v`, a library that has no room to load raises ImportError instead."""
    if error is None or isinstance(error, InputError):
        return False
    unmapped = "failed to map segment" in str(error)
    return isinstance(error, MemoryError) or unmapped or _is_out_of_memory(error.__context__)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ifsclust", message="%(prog)s %(version)s")
def main() -> None:
    """Group, rank and explain items rated in numbers, words or intuitionistic fuzzy numbers.

    \b
    Examples:
      ifsclust inspect examples/cars.csv
      ifsclust cluster examples/cars.csv --c 3
      ifsclust rank examples/suppliers.csv
    """
    if not gc.isenabled():
        # The command is loaded by now. Its modules are no garbage, so later searches skip them.
        gc.freeze()
        gc.enable()
    # A name that the terminal's encoding lacks must not end the run.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")

"""A run's options in a TOML file, for running it again."""

import os
import re
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ifsclust.atomic import check_output, expanded, replacing
from ifsclust.errors import InputError, listed, suggestion
from ifsclust.labels import fold
from ifsclust.reading.requirements import SIGN
from ifsclust.reading.source import read_bytes, to_utf8
from ifsclust_cli.output import show_notes

Command = Callable[..., None]

# These say what one run prints or writes, or where it runs. A file from someone else must not.
_OF_ONE_RUN = {
    *("config", "save_config", "as_json", "markup", "explain", "why", "since", "dask", "rankings"),
    *("out", "report", "title", "plot", "plot_kind", "plot_criteria", "save"),
}
_SUFFIXES = (".toml",)


def configurable(command: Command) -> Command:
    """Add --config and --save-config to a command. It must be the outermost of its options."""

    @wraps(command)
    def run(save_config: str | None, **arguments: Any) -> None:
        if save_config is not None:
            check_output(save_config, _SUFFIXES, ())
        ctx = click.get_current_context()
        if saved := (ctx.default_map or {}).get("require"):
            arguments["require"] = ctx.params["require"] = _must_haves(saved, arguments["require"])
        command(**arguments)
        if save_config is not None:
            _save(ctx, save_config)

    help = "Read options from this file. Those on the command line come first."
    read = click.option(
        "--config", metavar="FILE", is_eager=True, expose_value=False, callback=_load, help=help
    )
    write = click.option("--save-config", metavar="FILE.toml", help="Write this run's options.")
    return read(write(run))


def _must_haves(saved: Sequence[str], typed: Sequence[str]) -> tuple[str, ...]:
    """Those typed, and those saved on other columns: one more must not lift the rest."""

    def column(text: str) -> str:
        return fold(re.split(SIGN, text)[0])

    return *(text for text in saved if column(text) not in map(column, typed)), *typed


def _options(command: click.Command) -> dict[str, click.Option]:
    options = (each for each in command.params if isinstance(each, click.Option))
    return {each.name: each for each in options if each.name and each.name not in _OF_ONE_RUN}


def _load(ctx: click.Context, _: click.Parameter, path: str | None) -> None:
    if path is None:
        return
    import tomllib

    raw, name = read_bytes(path)
    try:
        stored = tomllib.loads(to_utf8(raw, name)[0].decode())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not TOML: {error}") from None
    known, values = _options(ctx.command), {k.replace("-", "_"): v for k, v in stored.items()}
    if others := [key for key in values if key not in known]:
        _check_known(ctx, others, name)
        show_notes([f"{name}: {ctx.command.name} has no use for {listed(others)}."])
    ctx.default_map = {key: _as_typed(values[key], known[key]) for key in values.keys() & known}
    if "terms" in ctx.default_map:
        ctx.default_map["terms"] = str(expanded(path).parent / expanded(ctx.default_map["terms"]))


def _check_known(ctx: click.Context, keys: list[str], source: str) -> None:
    """One file may serve several commands, so a key of any of them is known."""
    group = ctx.find_root().command
    assert isinstance(group, click.Group)
    commands = filter(None, (group.get_command(ctx, name) for name in group.list_commands(ctx)))
    known = {key for command in commands for key in _options(command)}
    for key in keys:
        if key in _OF_ONE_RUN or key in ("json", "format"):
            raise InputError(f"{source}: give {key!r} on the command line, and not in this file.")
        if key not in known:
            raise InputError(
                f"{source} has the unknown key {key!r}. {suggestion(key, sorted(known))}"
            )


def _as_typed(value: object, option: click.Option) -> str | list[str]:
    """A value as the command line would give it, so that both are checked alike."""
    if isinstance(value, dict):
        value = [f"{key}={each}" for key, each in value.items()]
    texts = list(map(str, value if isinstance(value, list) else [value]))
    return texts if option.multiple else ",".join(texts)


def _save(ctx: click.Context, path: str) -> None:
    import tomli_w

    typed = (
        key
        for key in _options(ctx.command)
        if ctx.get_parameter_source(key) is not ParameterSource.DEFAULT
    )
    values = {key: ctx.params[key] for key in typed}
    if "terms" in values:
        values["terms"] = Path(
            os.path.relpath(expanded(values["terms"]), expanded(path).parent)
        ).as_posix()
    with replacing(path, _SUFFIXES, ()) as draft:
        draft.write_text(
            tomli_w.dumps({k.replace("_", "-"): v for k, v in values.items()}), "utf-8"
        )
    show_notes([f"Wrote {path}."])

"""The settings file: a run's options in TOML, for running it again. All commands share one file."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ifsclust.criteria.terms import is_order
from ifsclust.errors import InputError, listed, suggestion
from ifsclust.options import options_of
from ifsclust.ranking.stated_weights import judgments_file
from ifsclust.reading.formats.source import read_bytes, to_utf8
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Reading
from ifsclust.system.atomic import check_output, expanded, replacing
from ifsclust_cli.output import show_notes
from ifsclust_cli.questions import assumed_answers
from ifsclust_cli.saved_options import combined, has_effect, methods_by_family, without_overruled

# Values by the names of their options, as in "max_iter".
Settings = dict[str, Any]

# Options that a settings file cannot hold. They say what a run prints or writes, or where it runs,
# which a file from someone else must not decide.
_OF_ONE_RUN = {
    *("config", "save_config", "as_json", "markup", "explain", "why", "since", "dask", "rankings"),
    *("out", "report", "title", "show", "plot", "plot_kind", "plot_criteria"),
    *("save", "ask", "member"),
}
# Options that are not saved beside a reading. The reading already holds what they say, and they
# would overrule any edit that a person made to it.
_IN_READING = {
    *("id", "layout", "kind", "ignore", "use", "category", "number", "truth", "expert", "role"),
    *("sheet", "area", "header", "decimal"),
    *("cost", "benefit", "marks", "amount", "range", "target"),
}
# Options that give rows and columns by position. They are saved as a reading, which goes by labels
# and so still fits the file once rows are added.
BY_PLACE = {"role", "area"}
_SUFFIXES = (".toml",)
# Strings are matched too, so that a "#" inside one does not start a comment.
_COMMENT = r""""(?:\\.|[^"\\])*"|'[^']*'|(#[^\r\n]*)"""


def run_configured(run: Callable[[], None], config: str | None, save_config: str | None) -> None:
    """Call `run` with the options of --config in the context, and then obey --save-config."""
    ctx = click.get_current_context()
    # A file that cannot be read is refused before the work starts, and is never written over.
    if save_config is not None and _has_text(check_output(save_config, _SUFFIXES)):
        _saved_options(ctx, save_config, load(save_config))
    if config is not None:
        _apply(ctx, config)
    run()
    if save_config is not None:
        _save_run(ctx, save_config)


def load(path: str) -> Settings:
    """All that a settings file holds."""
    return parse(*read_bytes(path))


def parse(raw: bytes, name: str) -> Settings:
    import tomllib

    try:
        stored = tomllib.loads(to_utf8(raw, name)[0].decode())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not TOML: {error}") from None
    return {_name(key): value for key, value in stored.items()}


def save(path: str, changes: Mapping[str, Any]) -> None:
    """Set these keys in a settings file, and remove those that are None. All else stays."""
    text = to_utf8(*read_bytes(path))[0].decode() if _has_text(expanded(path)) else ""
    with replacing(path, _SUFFIXES) as draft:
        draft.write_bytes(edited(text, changes).encode())


def edited(text: str, changes: Mapping[str, Any]) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    keys = {_name(key): key for key in document}
    for name, value in changes.items():
        if value is None:
            document.pop(keys.get(name, name), None)
            continue
        key, item = keys.get(name, name.replace("_", "-")), tomlkit.item(value)
        if key in document and name != "reading":
            old = tomlkit.dumps({key: document.item(key)})
            if comments := list(filter(None, re.findall(_COMMENT, old))):
                item.comment(" ".join(comments))
        document[key] = item
    return document.as_string()


def _has_text(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def _name(key: str) -> str:
    return key.replace("-", "_")


def _options(command: click.Command) -> dict[str, click.Option]:
    options = (each for each in command.params if isinstance(each, click.Option))
    return {each.name: each for each in options if each.name and each.name not in _OF_ONE_RUN}


def _given(ctx: click.Context) -> Settings:
    """The options of this run that are not left at their defaults."""
    source, names = ctx.get_parameter_source, _options(ctx.command)
    return {name: ctx.params[name] for name in names if source(name) is not ParameterSource.DEFAULT}


def _ranks(ctx: click.Context) -> bool:
    """Whether this run ranks, so that a saved `method` must be a ranking method to apply."""
    return ctx.command.name == "rank" or bool(ctx.params.get("rankings"))


def _apply(ctx: click.Context, path: str) -> None:
    """Give the run the saved options, together with those that were typed."""
    stored, typed = load(path), _given(ctx)
    saved = _saved_options(ctx, path, stored)
    if "reading" in stored:
        try:
            ctx.meta["reading"] = Reading.from_dict(stored.pop("reading"))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    values, replaced = combined(saved, typed)
    saved = {k: v for k, v in values.items() if k in typed or has_effect(k, values, _ranks(ctx))}
    for name, value in saved.items():
        ctx.params[name] = value
        if name not in typed:
            ctx.set_parameter_source(name, ParameterSource.DEFAULT_MAP)
    if unused := [name for name in stored if name not in saved]:
        show_notes([f"{path}: {ctx.command.name} has no use for {listed(unused)}."])
    if replaced:
        show_notes([f"{path}: the command line replaces the saved {listed(replaced)}."])


def keywords(ctx: click.Context, stored: Settings) -> tuple[Settings, Settings]:
    """What `--config` alone gives a command: the keywords of `read_table`, and then the others."""
    saved = _checked(ctx, "The settings file", stored)
    saved = {k: v for k, v in saved.items() if has_effect(k, saved, _ranks(ctx))}
    reading = {name: saved.pop(name) for name in options_of(ReadOptions) if name in saved}
    if "reading" in stored:
        reading["reading"] = Reading.from_dict(stored["reading"])
    return reading, saved


def named_file(name: str, value: Any) -> tuple[str, str] | None:
    """Split a value that names a file into a prefix and the path, as in "geometric:w.csv"."""
    if name == "weights" and (file := judgments_file(value)):
        return value.removesuffix(file[0]), file[0]
    return ("", value) if name == "terms" and not is_order(value) else None


def _with_paths(values: Settings, change: Callable[[Path], Path]) -> Settings:
    files = {name: file for name, value in values.items() if (file := named_file(name, value))}
    return values | {k: lead + change(expanded(x)).as_posix() for k, (lead, x) in files.items()}


def _saved_options(ctx: click.Context, path: str, stored: Settings) -> Settings:
    """The file's options for this command. Its paths start from its own folder."""
    return _with_paths(_checked(ctx, path, stored), expanded(path).parent.joinpath)


def _checked(ctx: click.Context, path: str, stored: Settings) -> Settings:
    """Those of a file's keys that this command takes, checked as if they had been typed."""
    options, saved = _options(ctx.command), {}
    if others := [name for name in stored if name not in (*options, "reading")]:
        _check_known(ctx, others, path)
    for name in (name for name in stored if name in options):
        texts, option = as_texts(stored[name]), options[name]
        if name in ("method", "methods"):
            texts = methods_by_family(texts, _ranks(ctx), path)[0]
            if not texts:
                continue
        saved[name] = option.type_cast_value(ctx, texts if option.multiple else ",".join(texts))
    return saved


def _check_known(ctx: click.Context, keys: list[str], source: str) -> None:
    """Refuse a key that no command knows. One file may serve several commands."""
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


def as_texts(value: object) -> list[str]:
    """A value as the command line would give it."""
    if isinstance(value, dict):
        return [f"{key}={each}" for key, each in value.items()]
    return list(map(str, value if isinstance(value, list | tuple) else [value]))


def _save_run(ctx: click.Context, path: str) -> None:
    stored = load(path) if _has_text(expanded(path)) else {}
    given = _given(ctx)
    whole = ctx.command.name == "inspect" or "reading" in ctx.meta
    whole = whole or bool(given.keys() & {*BY_PLACE, "assume"})
    if (table := ctx.meta.get("table") if whole else None) is not None:
        table, answers = assumed_answers(table, ctx.meta.get("assumed", ()))
        # Today's answers are saved in place of --assume, so that new doubts are still raised.
        given = {name: value for name, value in given.items() if name != "assume"} | answers
    saved = _saved_options(ctx, path, stored)
    values = without_overruled(saved, given) | given
    changes = {name: value for name, value in values.items() if value != saved.get(name)}
    for name in changes.keys() & {"method", "methods"}:
        if others := methods_by_family(as_texts(stored.get(name, [])), _ranks(ctx), path)[1]:
            changes[name] = [*others, *as_texts(changes[name])]
    changes = _with_paths(changes, lambda file: Path(os.path.relpath(file, expanded(path).parent)))
    if table is not None:
        changes |= as_reading(values, table.reading)
        # A reading that has not changed keeps the comments that a person added to it.
        if changes["reading"] == stored.get("reading"):
            del changes["reading"]
        settled = (doubt for doubt in table.doubts if not doubt.topic)
        show_notes([doubt.answer(doubt.choices[0], assumed=True) for doubt in settled])
        values = {name: value for name, value in values.items() if name not in _IN_READING}
    save(path, changes)
    show_notes([f"Wrote {path}."])
    if kept := [k for k in values if k not in given and has_effect(k, values, _ranks(ctx))]:
        show_notes([f"{path} still sets {listed(kept)}, which this run did not use."])


def as_reading(values: Settings, reading: Reading) -> Settings:
    """The changes to a settings file that replace the reading options by the reading itself."""
    absorbed = dict.fromkeys(_IN_READING & values.keys())
    return absorbed | {"reading": _as_toml(reading, "terms" in values)}


def _as_toml(reading: Reading, has_terms: bool) -> Any:
    """A reading as TOML, with one line per field. Rating words from `terms` are left out."""
    import tomlkit

    def inline(entries: Mapping[str, Any]) -> Any:
        table = tomlkit.inline_table()
        table.update({k: inline(v) if isinstance(v, dict) else v for k, v in entries.items()})
        return table

    plain = reading.to_dict()
    for field in plain["fields"].values():
        if has_terms and field.get("kind") != "number":
            field.pop("terms", None)
    sides = (block.get(side, {}) for block in plain["blocks"] for side in ("rows", "columns"))
    for entries in plain["fields"], *sides:
        entries |= {key: inline(each) for key, each in entries.items() if isinstance(each, dict)}
    return plain

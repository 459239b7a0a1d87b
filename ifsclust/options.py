"""Options declared once. The commands, `help()`, the report's script and the checks use them.

A record is an attrs class whose fields come from `option`. A TypedDict beside it repeats the names
and types for type checkers, and a test holds the two together.
"""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import attrs

from ifsclust.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])


@attrs.frozen
class Option:
    """An option's help, and where it applies.

    Attributes:
        help: One or two sentences, without the default.
        metavar: What stands for its value in the command's help.
        parse: Makes its value from the command line's text, such as `int` or `float`.
        choices: The names that it takes, if it takes no others.
        multiple: It takes several values, and the command takes it several times.
        default: Its value when it is not given.
        in_command: The command offers it. Otherwise it is for the library alone.
        on_dask: It works on Parquet parts too.
        file_only: It says how to open a text file or a workbook.
        fixed_by_model: A model fixes it, so `assign` does not take it.
        saved: A model keeps it, and `assign` reads new items by it.
    """

    help: str
    metavar: str | None = None
    parse: Callable[[str], Any] | None = None
    choices: Collection[str] = ()
    multiple: bool = False
    default: Any = None
    in_command: bool = True
    on_dask: bool = False
    file_only: bool = False
    fixed_by_model: bool = False
    saved: bool = False

    @property
    def described(self) -> str:
        """The help, and then the default if there is one to show."""
        shown = isinstance(self.default, str | int | float) and not isinstance(self.default, bool)
        return f"{self.help} Default: {self.default}." if shown else self.help

    @property
    def keyword_help(self) -> str:
        """As `described`, with the choices, which the command's help shows by itself."""
        if not self.choices:
            return self.described
        return f"{self.described} One of: {', '.join(self.choices)}."


def option(default: Any, help: str, metavar: str | None = None, **details: Any) -> Any:
    """A field of a record. `details` are attributes of `Option`."""
    declared = Option(help, metavar, default=default, **details)
    check = _refuse_text if isinstance(default, bool) else None
    return attrs.field(default=default, metadata={Option: declared}, validator=check)


def _refuse_text(_: object, field: "attrs.Attribute[Any]", value: object) -> None:
    """Python takes any text as true, so "no" would switch an option on."""
    if isinstance(value, str):
        raise InputError(f"{field.name} must be True or False; got {value!r}.")


def options_of(record: type[attrs.AttrsInstance]) -> dict[str, Option]:
    """The options that a record declares, by keyword."""
    return {f.name: f.metadata[Option] for f in attrs.fields(record) if Option in f.metadata}


def given(record: attrs.AttrsInstance) -> dict[str, Any]:
    """The options that differ from their defaults, as keywords that would rebuild the record."""
    values = ((k, getattr(record, k), each.default) for k, each in options_of(type(record)).items())
    return {k: v for k, v, usual in values if type(v) is not type(usual) or v != usual}


def documented(options: Mapping[str, Option]) -> Callable[[F], F]:
    """A decorator that lists these options at the end of a function's docstring."""

    def decorate(function: F) -> F:
        lines = "".join(f"\n    {name}: {each.keyword_help}" for name, each in options.items())
        function.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n\nKeywords:{lines}"
        return function

    return decorate

"""Options that several commands share, handed to each as one argument."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click

Command = Callable[..., None]


def bundle(
    options: Mapping[str, Mapping[str, Any]], argument: str, build: Callable[..., object]
) -> Callable[[Command], Command]:
    """A decorator that adds the options, and passes `build(**given)` on as `argument`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**arguments: Any) -> None:
            values = {name: arguments.pop(name) for name in options}
            given = {name: value for name, value in values.items() if value not in (None, ())}
            command(**{argument: build(**given)}, **arguments)

        decorated: Command = gather
        for name, details in reversed(list(options.items())):
            decorated = click.option(f"--{name.replace('_', '-')}", name, **details)(decorated)
        return decorated

    return decorate

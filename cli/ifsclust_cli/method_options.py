"""The options that tune a method. Those that were given reach a command as `options`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from ifsclust.clustering.settings import ASSIGNMENTS, STOPS
from ifsclust.clustering.starts import STARTS


def _fuzzifier(text: str) -> float | str:
    return text if text == "auto" else float(text)


def _start(text: str) -> str | list[str]:
    return [name.strip() for name in text.split(",")] if "," in text else text


# By keyword. None of them has a default here, so that the library's defaults are the only ones.
_OPTIONS: dict[str, dict[str, Any]] = {
    "m": {
        "type": _fuzzifier,
        "metavar": "M",
        "help": "Fuzzifier, from 1 (hard) up. Default: auto, the fuzziest that keeps groups apart.",
    },
    "init": {
        "type": _start,
        "metavar": "START",
        "help": f"{', '.join(STARTS)}; or item names with commas between. Default: density.",
    },
    "seed": {"type": int, "help": "Seed for every random draw. Default: 0."},
    "stop": {"type": click.Choice(STOPS), "help": "What must settle. Default: centers."},
    "tol": {"type": float, "help": "Tolerance of the stopping rule."},
    "max_iter": {"type": int, "help": "Most center updates in one run."},
    "search": {"type": bool, "metavar": "yes|no", "help": "Look for a better optimum."},
    "accelerate": {"type": bool, "metavar": "yes|no", "help": "Extrapolate the centers."},
    "assign": {"type": click.Choice(ASSIGNMENTS), "help": "Label by membership or nearest center."},
    "threshold": {"type": float, "help": "Give no group where all memberships are below this."},
    "threads": {"type": int, "help": "Most threads for a large job. Default: all allowed cores."},
}


def method_options(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def gather(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        command(options={name: v for name, v in given.items() if v is not None}, **arguments)

    for name, details in reversed(_OPTIONS.items()):
        gather = click.option(f"--{name.replace('_', '-')}", name, **details)(gather)  # type: ignore[assignment]
    return gather

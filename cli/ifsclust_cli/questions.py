"""Putting a run's doubts to the user: at a terminal as questions, and else as a message."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from ifsclust import DecisionTable, Doubt


def can_ask(words: Sequence[str]) -> bool:
    """Whether a person is there to answer, and standard input does not hold the table."""
    return sys.stdin.isatty() and sys.stderr.isatty() and not {"-", "--json"} & {*words}


def ask(doubt: Doubt, words: Sequence[str], first: bool) -> list[str]:
    """The words to add to the command. With the `first` answer comes an offer to save them all."""
    from ifsclust.report.text.terminal import printable

    lines = [doubt.question, *(f"  {n}. {choice}" for n, choice in enumerate(doubt.choices, 1))]
    click.echo("\n".join(map(printable, lines)), err=True)
    number = click.prompt("Your answer", type=click.IntRange(1, len(doubt.choices)), err=True)
    added = doubt.choices[number - 1].arguments
    if first and words[0] != "assign" and not any(x.startswith("--save-config") for x in words):
        offer = "To save your answers for --config, name a file such as run.toml, or press Enter"
        if path := click.prompt(offer, default="", show_default=False, err=True).strip():
            added += ["--save-config", path if path.endswith(".toml") else f"{path}.toml"]
    return added


def assumed_answers(
    table: DecisionTable, later: Sequence[Doubt]
) -> tuple[DecisionTable, dict[str, Any]]:
    """The table under all that was assumed, in reading it or `later`, and those options."""
    doubts = [*table.assumed, *(doubt for doubt in later if doubt not in table.assumed)]
    for doubt in doubts[len(table.assumed) :]:
        table = table.answered(doubt.choices[0])
    names = {name for doubt in doubts for name in doubt.choices[0].keywords}
    return table, {name: getattr(table.options, name) for name in sorted(names)}

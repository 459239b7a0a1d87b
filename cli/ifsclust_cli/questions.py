"""Putting a run's doubts to the user: at a terminal as questions, and else as a message."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from ifsclust import Choice, DecisionTable, Doubt
from ifsclust.report.names import printable


def can_ask(words: Sequence[str]) -> bool:
    """Whether a person is there to answer, and standard input does not hold the table."""
    return sys.stdin.isatty() and sys.stderr.isatty() and not {"-", "--json"} & {*words}


def ask(doubt: Doubt, words: Sequence[str], first: bool) -> list[str]:
    """Ask one question, and return the arguments that give its answer.

    After the `first` question, also offer to save the answers in a settings file.
    """
    offered = list(map(str, doubt.choices))
    if doubt.topic == "directions" and len(doubt.criteria) > 1:
        offered.append("Let me pick the columns")
    _show(doubt.question, offered)
    number = click.prompt("Your answer", type=click.IntRange(1, len(offered)), err=True)
    picks = number > len(doubt.choices)
    added = (_pick_costs(doubt.criteria) if picks else doubt.choices[number - 1]).arguments
    if first and words[0] != "assign" and not any(x.startswith("--save-config") for x in words):
        offer = "To save your answers for --config, name a file such as run.toml, or press Enter"
        if path := click.prompt(offer, default="", show_default=False, err=True).strip():
            added += ["--save-config", path if path.endswith(".toml") else f"{path}.toml"]
    return added


def _show(question: str, answers: Sequence[str]) -> None:
    lines = [question, *(f"  {n}. {answer}" for n, answer in enumerate(answers, 1))]
    click.echo("\n".join(map(printable, lines)), err=True)


def _pick_costs(names: Sequence[str]) -> Choice:
    def numbers(text: str) -> set[int]:
        return set(map(click.IntRange(1, len(names)), text.replace(",", " ").split()))

    _show("On which is less better?", names)
    picked = click.prompt("Their numbers, such as 1,2", value_proc=numbers, err=True)
    costs = tuple(name for n, name in enumerate(names, 1) if n in picked)
    ways = {"cost": costs, "benefit": tuple(name for name in names if name not in costs)}
    return Choice("The columns that were picked", {way: x for way, x in ways.items() if x})


def assumed_answers(
    table: DecisionTable, later: Sequence[Doubt]
) -> tuple[DecisionTable, dict[str, Any]]:
    """The table with every assumed answer applied, and the options that give those answers.

    `later` holds the doubts that the ranking assumed, after the table had been read.
    """
    doubts = [*table.assumed, *(doubt for doubt in later if doubt not in table.assumed)]
    for doubt in doubts[len(table.assumed) :]:
        table = table.answered(doubt.choices[0])
    names = {name for doubt in doubts for name in doubt.choices[0].keywords}
    return table, {name: getattr(table.options, name) for name in sorted(names)}

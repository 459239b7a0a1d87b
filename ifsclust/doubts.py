"""Facts that the user knows and the file does not say, each with the answers to choose from."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from ifsclust.errors import InputError
from ifsclust.text.spelling import as_arguments, spelled, to_paste


@attrs.frozen
class Choice:
    """One answer to a doubt.

    Attributes:
        label: The answer in plain words.
        keywords: The keywords of `read_table` that give it, to add to those already passed.
        winner: Who wins under this answer, if that has been tried.
    """

    label: str
    keywords: Mapping[str, Any] = attrs.field(hash=False)
    winner: str = ""

    @property
    def arguments(self) -> list[str]:
        """The same keywords as words to add to a command."""
        return as_arguments(self.keywords)

    def to_dict(self) -> dict[str, Any]:
        return {"label": self.label, "arguments": self.arguments, "winner": self.winner or None}

    def __str__(self) -> str:
        return f"{self.label} ({self.winner} wins)" if self.winner else self.label


@attrs.frozen
class Doubt:
    """A question about a table. Each of its choices has been tried, and gives a table.

    Attributes:
        question: The question in plain words.
        choices: The answers, likeliest first. Until one is given, the table follows the first.
        stops: Whether no command goes on without an answer, as when the items are in doubt.
            Any other doubt stops only a run whose winner depends on it.
        cells: Where on the sheet it arises, such as "B3:H9" or "Scores!B3:H9"; else empty.
        criteria: The names of the criteria that it is about, if any.
        topic: "scales" or "directions" for the doubts that arise from the values of a finished
            table, and are raised afresh whenever it changes. It is empty for a doubt about how
            the file is read.
    """

    question: str = attrs.field(converter=spelled)
    choices: tuple[Choice, ...] = attrs.field(converter=tuple[Choice, ...])
    stops: bool = True
    cells: str = ""
    criteria: tuple[str, ...] = ()
    topic: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "choices": [choice.to_dict() for choice in self.choices],
            "stops": self.stops,
            "cells": self.cells or None,
            "criteria": list(self.criteria),
        }

    def answer(self, choice: Choice, assumed: bool = False) -> str:
        """The question with this answer, for the record of a run."""
        return f"{self.question} {'Assumed' if assumed else 'Answer'}: {choice.label}."

    def __str__(self) -> str:
        lines = (f"  {choice}: {to_paste(**choice.keywords)}" for choice in self.choices)
        return "\n".join([self.question, *lines])


def unanswered(doubts: Sequence[Doubt]) -> InputError:
    """The error that stops a run at these doubts, and carries them as its `doubts`."""
    error = InputError("\n".join(map(str, doubts)))
    error.doubts = tuple(doubts)
    return error

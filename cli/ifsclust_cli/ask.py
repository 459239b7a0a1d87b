"""`ifsclust weights --ask`: one member compares the criteria at a terminal."""

import io
from collections.abc import Callable, Sequence

import click
import numpy as np

from ifsclust import DecisionTable, InputError
from ifsclust.atomic import check_output, replacing
from ifsclust.criteria.scaling import is_constant
from ifsclust.io.judgments_file import judgments_to_csv
from ifsclust.judgments.committee import Judgments
from ifsclust.judgments.pairwise import Pairwise, fewest_questions
from ifsclust.labels import flag
from ifsclust.reading.formats.source import read_bytes, to_utf8
from ifsclust.reading.judgments import read_judgments
from ifsclust.reading.judgments.cells import comparison
from ifsclust.report.text.terminal import printable
from ifsclust_cli.output import show_notes

# Takes two criteria's names and whether the question may be skipped, and returns their ratio.
Answerer = Callable[[str, str, bool], float | None]
_HOW = "Answer 1 if they matter equally, 3 for three times as much, and 1/3 for a third."


def blank_judgments(table: DecisionTable, member: str) -> list[Pairwise]:
    """The empty comparison matrices for a table.

    If its criteria lie in categories, one matrix compares the categories and one more compares the
    criteria within each. Otherwise a single matrix compares the criteria.
    """
    varied = [c for c, x in zip(table.criteria, table.columns, strict=True) if not is_constant(x)]
    names, within = {each.name for each in varied}, dict[str, list[str]]()
    for each in varied:
        heading = f"{each.category} (all)" if each.category in names else each.category
        within.setdefault(heading or each.name, []).append(each.name)
    if len(within) == 1:
        return [Pairwise({}, within.popitem()[1], member=member)]
    top = [heading if len(inner) > 1 else inner[0] for heading, inner in within.items()]
    levels = {"": top} | {heading: inner for heading, inner in within.items() if len(inner) > 1}
    return [Pairwise({}, inner, member=member, under=under) for under, inner in levels.items()]


def ask(parts: Sequence[Pairwise], path: str, inputs: Sequence[str]) -> Judgments:
    """Ask what the matrices lack, and add them to the file. Returns all that it then holds."""
    target = check_output(path, (".csv",), inputs)
    before = to_utf8(*read_bytes(path))[0].decode().rstrip() + "\n" if target.exists() else ""
    if before and not parts[0].member:
        raise InputError(f"{path} exists. Add to it with --member NAME, or give --save NEW.csv.")

    def with_answers(answer: Answerer) -> tuple[str, Judgments]:
        text = before + judgments_to_csv(_answered(part, answer) for part in parts)
        file = io.StringIO(text)
        file.name = path
        return text, read_judgments(file)

    # Try adding dummy answers first, so that nobody answers questions which cannot be saved.
    if with_answers(lambda *_: 1.0)[1].parts[-1].names != parts[-1].names:
        raise InputError(f"The answers cannot be added to {path}. Give --save NEW.csv.")
    click.echo(_HOW, err=True)
    text, judged = with_answers(_prompt)
    with replacing(path, (".csv",), inputs) as draft:
        draft.write_text(text, "utf-8" if text.isascii() else "utf-8-sig", newline="")
    show_notes([f"Wrote {path}. Rank by it with {flag('weights', path)}."])
    return judged


def _answered(part: Pairwise, answer: Answerer) -> Pairwise:
    if part.partly_known:
        raise InputError("--ask takes ratios, and cannot add them to IF comparisons.")
    ratios, needed = np.array(part.ratios), fewest_questions(part)
    for first, second in fewest_questions(part, check=True):
        if ratio := answer(first, second, (first, second) not in needed):
            ratios[part.names.index(first), part.names.index(second)] = ratio
    return Pairwise(ratios, part.names, member=part.member, under=part.under)


def _prompt(first: str, second: str, optional: bool) -> float | None:
    def ratio(text: str) -> float | None:
        try:
            value = comparison(text)
        except InputError:
            value = 0.0
        if (value is None and optional) or (isinstance(value, float) and value >= 0.001):
            return value
        raise click.UsageError(_HOW)

    question = f"How many times as much does {first} matter as {second}?"
    question = printable(f"As a check (Enter skips it): {question}" if optional else question)
    found: float | None = click.prompt(
        question, "", value_proc=ratio, show_default=False, prompt_suffix=" ", err=True
    )
    return found

"""`ifsclust weights`: how much does each criterion count?"""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import attrs
import click
import numpy as np

from ifsclust import DecisionTable, InputError
from ifsclust.criteria.scaling import is_constant
from ifsclust.criteria.weights import parse_weights
from ifsclust.io.judgments_file import judgments_to_csv
from ifsclust.judgments.base import PRIORITIES
from ifsclust.judgments.committee import Judgments
from ifsclust.judgments.pairwise import Pairwise, fewest_questions
from ifsclust.ranking.weighting import resolve_weights
from ifsclust.reading.formats import open_book
from ifsclust.reading.formats.source import read_bytes, read_stored, to_utf8
from ifsclust.reading.judgments import judgments_in, read_judgments
from ifsclust.reading.judgments.cells import comparison
from ifsclust.report.findings.weights import WeightsReport
from ifsclust.report.names import printable
from ifsclust.system.atomic import check_output, expanded, replacing
from ifsclust.text.labels import find_column, flag
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, configurable, table_input, weights_options
from ifsclust_cli.output import (
    Printer,
    print_options,
    show_notes,
)

# A file larger than this is taken for a table, without first being searched for judgments.
_MOST_BYTES = 2_000_000
# Takes two criteria's names and whether the question may be skipped, and returns their ratio.
Answerer = Callable[[str, str, bool], float | None]
_HOW = "Answer 1 if they matter equally, 3 for three times as much, and 1/3 for a third."


@click.command(cls=Command)
@configurable
@table_input
@weights_options
@click.option(
    "--priority",
    type=click.Choice(PRIORITIES),
    help="How a FILE of pairwise comparisons is weighed. Default: eigenvector.",
)
@click.option("--ask", is_flag=True, help="Ask for the fewest comparisons, and save the answers.")
@click.option("--member", metavar="NAME", help="With --ask, who is answering.")
@click.option(
    "--save",
    metavar="FILE.csv",
    help="With --ask, the answers' file. Default: FILE-judgments.csv.",
)
@print_options()
def weights(
    source: TableSource,
    weighing: dict[str, Any],
    priority: str | None,
    ask: bool,
    member: str | None,
    save: str | None,
    printer: Printer,
) -> None:
    """Weigh the criteria, from a table or a committee's judgments.

    FILE may hold pairwise comparisons, best and worst rows, or an order for each member. For a
    table, the default is its own row of weights. Without one it is auto: decisive ratings weigh
    more, and a number as much as the mean rating.

    \b
    Examples:
      ifsclust weights examples/committee.csv
      ifsclust weights examples/suppliers.csv --ask --member Finance
      ifsclust weights examples/suppliers.csv --weights "price>quality=delivery"
      ifsclust weights examples/suppliers.csv --weights critic --json
    """
    if (member or save) and not ask:
        raise InputError("--member and --save have no effect without --ask.")
    if ask and source.path == "-":
        raise InputError("--ask reads its answers from standard input, so give FILE by name.")
    judged, readable = (None, source) if weighing else _judgments(source)
    if ask:
        judged = _asked(readable, judged, " ".join((member or "").split()), save)
    if judged is not None:
        report = WeightsReport.of_judgments(_as_asked(judged, priority, source))
        show_notes(judged.notes)
    elif priority:
        raise InputError(f"FILE holds no comparisons. For a table, give --weights {priority}:FILE.")
    else:
        table = readable.read()
        weighting = resolve_weights(table, weighing.get("weights"), weighing.get("entropy"))
        report = WeightsReport.of_table(table, weighting)
    if printer.markup != "text":
        show_notes(report.warnings, "Warning")
    printer.show(report, report.findings(), report.weights)


def _judgments(source: TableSource) -> tuple[Judgments | None, TableSource]:
    """FILE's judgments, if it holds any, and a source from which it can still be read."""
    path, options = expanded(source.path), source.options
    if options.keys() & {"area", "header", "id"} or path.is_dir():
        return None, source
    if source.path == "-" or path.is_fifo():
        raw, name = read_stored(source.path)
        kept: Any = io.BytesIO(raw)
        kept.name = name
        book, source = open_book(kept, options.get("encoding")), attrs.evolve(source, path=kept)
        kept.seek(0)
    elif path.is_file() and path.stat().st_size <= _MOST_BYTES:
        book = open_book(source.path, options.get("encoding"))
    else:
        return None, source
    if options.get("sheet") is not None:
        book.shown = [book.titles[find_column(options["sheet"], book.titles, "sheet")]]
    return judgments_in(book), source


def _asked(
    source: TableSource, judged: Judgments | None, member: str, save: str | None
) -> Judgments:
    if judged is None:
        parts = _blank_judgments(source.read(), member)
    else:
        parts = [part for part in judged.parts if isinstance(part, Pairwise)]
        if len(parts) < len(judged.parts) or member:
            raise InputError("With these judgments or --member, --ask needs the table as FILE.")
    file = Path(source.path)
    return _ask_and_save(
        parts, save or str(file.with_name(f"{file.stem}-judgments.csv")), source.inputs
    )


def _as_asked(judged: Judgments, priority: str | None, source: TableSource) -> Judgments:
    """The judgments under --priority, with each member weighted as --expert-weights says."""
    if (stated := source.options.get("expert_weights")) is not None and judged.members:
        shares = parse_weights(stated, judged.members, "member").values.tolist()
        judged = attrs.evolve(judged, shares=dict(zip(judged.members, shares, strict=True)))
    return attrs.evolve(judged, priority=priority or judged.priority)


def _blank_judgments(table: DecisionTable, member: str) -> list[Pairwise]:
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


def _ask_and_save(parts: Sequence[Pairwise], path: str, inputs: Sequence[str]) -> Judgments:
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

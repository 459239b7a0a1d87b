"""`ifsclust weights`: how much does each criterion count?"""

import io
from pathlib import Path
from typing import Any

import attrs
import click

from ifsclust import InputError
from ifsclust.atomic import expanded
from ifsclust.criteria.weights import parse_weights
from ifsclust.judgments.base import PRIORITIES
from ifsclust.judgments.committee import Judgments
from ifsclust.judgments.pairwise import Pairwise
from ifsclust.labels import find_column
from ifsclust.ranking.weighting import resolve_weights
from ifsclust.reading.formats import open_book
from ifsclust.reading.formats.source import read_stored
from ifsclust.reading.judgments import judgments_in
from ifsclust.report.text.weights import WeightsReport
from ifsclust_cli.config import configurable
from ifsclust_cli.help import Command
from ifsclust_cli.options import TableSource, table_input, weights_options
from ifsclust_cli.output import (
    format_option,
    json_option,
    show,
    show_json,
    show_markup,
    show_notes,
)

# A file larger than this is taken for a table, without first being searched for judgments.
_MOST_BYTES = 2_000_000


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
@json_option
@format_option
def weights(
    source: TableSource,
    weighing: dict[str, Any],
    priority: str | None,
    ask: bool,
    member: str | None,
    save: str | None,
    as_json: bool,
    markup: str | None,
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
    if as_json:
        show_json(report.to_dict())
    elif markup:
        show_notes(report.warnings, "Warning")
        show_markup(markup, report.weights)
    else:
        show(report.text())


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
    from ifsclust_cli.ask import ask, blank_judgments

    if judged is None:
        parts = blank_judgments(source.read(), member)
    else:
        parts = [part for part in judged.parts if isinstance(part, Pairwise)]
        if len(parts) < len(judged.parts) or member:
            raise InputError("With these judgments or --member, --ask needs the table as FILE.")
    file = Path(source.path)
    return ask(parts, save or str(file.with_name(f"{file.stem}-judgments.csv")), source.inputs)


def _as_asked(judged: Judgments, priority: str | None, source: TableSource) -> Judgments:
    """The judgments under --priority, with each member weighted as --expert-weights says."""
    if (say := source.options.get("expert_weights")) is not None and judged.members:
        shares = parse_weights(say, judged.members, "member").values.tolist()
        judged = attrs.evolve(judged, shares=dict(zip(judged.members, shares, strict=True)))
    return attrs.evolve(judged, priority=priority or judged.priority)

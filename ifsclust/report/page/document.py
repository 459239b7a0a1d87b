"""Filling the page's template, in which users' text is escaped by default."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import ifsclust.report.page.content as content
import ifsclust.report.page.live as live
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed
from ifsclust.ranking.result import Ranking
from ifsclust.report.answer import SENTENCE_WIDTH, Answer
from ifsclust.report.findings import groups
from ifsclust.report.findings.award import weight_limits
from ifsclust.report.findings.result import public_findings
from ifsclust.report.listing import JUDGED, MOST_ITEMS, NEUTRAL, Listing
from ifsclust.report.names import printable, shortened
from ifsclust.report.page import PAGE_SUFFIXES
from ifsclust.report.page.charts import Charts
from ifsclust.report.page.provenance import calls, facts, rank_command
from ifsclust.report.plots.data import Scene
from ifsclust.report.plots.style import group_color, ink_on
from ifsclust.report.points import estimate_key, out_of_100, percent
from ifsclust.system.atomic import PathLike, replacing
from ifsclust.text.labels import Cols

if TYPE_CHECKING:
    from jinja2 import Environment


_MOST_BYTES = 3_000_000
_MARKS_PER_ITEM = 4
_MODULES = ("elements", "scores", "panel", "ratings", "sliders", "main")
_OPTION = re.compile(r"(?<!\S)--[a-z][a-z-]*")


def write_report(
    result: Grouping | Ranking,
    path: PathLike,
    command: str | None = None,
    title: str | None = None,
    *,
    show: Cols = (),
) -> None:
    """Write a grouping or a ranking as one self-contained .html page, under `title`.

    The page shows any `command` as a way to reproduce it, and the library calls that do.
    Free text and contact data stay out of it, unless `show` names their columns.
    """
    answer = Answer.of(result, "A report", show)
    with replacing(path, PAGE_SUFFIXES, [result.table.file]) as draft:
        draft.write_bytes(_page(answer, command, calls(result), title))


def _page(answer: Answer, command: str | None, code: list[str], title: str | None) -> bytes:
    from markupsafe import Markup

    grouping, source = answer.grouping, answer.table.file
    script = _script()
    charts = Charts() if grouping is None else Charts.of(grouping)
    fixed = {
        "answer": answer,
        "short": answer.short,
        "headline": groups.headline(answer),
        "table": answer.table,
        "grouping": grouping,
        "ranking": answer.ranking,
        "limits": weight_limits(answer.named) if answer.ranking else {},
        "title": title,
        "file": source.name if source else "",
        "charts": charts.markup,
        "facts": facts(answer),
        "code": Markup("\n").join(printable(answer.public(line, "{}")) for line in code),
        "command": printable(answer.public(command or "")),
        "script": Markup(script),
        "digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **({} if grouping is None else _of_groups(answer, grouping)),
    }
    offered = answer.public(rank_command(answer.table, command))
    template, most = templates().get_template("page.html"), MOST_ITEMS
    # List half as many items each time, until the page is small enough.
    while True:
        listing = Listing.of(answer, most)
        board = live.scoreboard(answer, listing)
        page = template.render(
            fixed,
            findings=public_findings(answer, 4 * most),
            marks=content.marks(answer, most * _MARKS_PER_ITEM),
            listing=listing,
            heat=content.heat_map(answer, listing),
            board=board,
            data=live.data(answer, listing, board, charts, offered),
        ).encode("utf-8", "backslashreplace")
        if len(page) < _MOST_BYTES or most == 1:
            return page
        most //= 2


def _of_groups(answer: Answer, grouping: Grouping) -> dict[str, Any]:
    colors = map(group_color, range(grouping.c))
    return {
        "colors": [(color, ink_on(color)) for color in colors],
        "size": groups.size(grouping),
        "listed_in_full": len(grouping.table) <= groups.LISTED_IN_FULL,
        "cards": content.cards(answer, grouping),
        "profiles": content.profiles(Scene.of(grouping)),
    }


def _script() -> str:
    """The script's modules as one, since a page that loads nothing cannot import them."""
    folder = files(__package__ or "") / "script"
    modules = (folder.joinpath(f"{name}.js").read_text("utf-8") for name in _MODULES)
    return re.sub(r"(?m)^import [^;]*;\n|^export ", "", "\n".join(modules))


@cache
def templates() -> "Environment":
    """The page's templates, compiled once. Each needs `short`, which cuts a name to fit."""
    from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
    from markupsafe import Markup, escape

    def finalize(value: object) -> object:
        return shortened(value, SENTENCE_WIDTH) if type(value) is str else value

    def options(text: str) -> Markup:
        """Set an option as code, since text fonts join its two hyphens into a dash."""
        return Markup(_OPTION.sub(r"<code>\g<0></code>", str(escape(finalize(text)))))

    pages = Environment(
        loader=PackageLoader(__package__ or "", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {
        "ensure_ascii": False,
        "allow_nan": False,
        "separators": (",", ":"),
    }
    pages.globals.update(fills=JUDGED + NEUTRAL, estimate_key=estimate_key)
    pages.filters.update(
        name=pass_context(lambda context, name: context["short"](name)),
        options=options,
        score=out_of_100,
        percent="{:.0%}".format,
        weight=percent,
        counted=counted,
        listed=listed,
    )
    return pages

"""Filling the page's template, in which users' text is escaped by default."""

import re

import ifsclust.report.page.content as content
from ifsclust.atomic import PathLike, replacing
from ifsclust.decision.grouping import Grouping
from ifsclust.errors import counted, listed, require
from ifsclust.report.page.charts import charts
from ifsclust.report.page.provenance import calls, facts
from ifsclust.report.plots.data import Scene
from ifsclust.report.plots.style import group_color, ink_on, shortened

PAGE_SUFFIXES = (".html", ".htm")

# With the caps on rows, these hold the page's size whatever the cells hold.
_NAME_WIDTH = 70
_SENTENCE_WIDTH = 1000
_OPTION = re.compile(r"(?<= )--[a-z][a-z-]*")


def write_report(grouping: Grouping, path: PathLike, command: str | None = None) -> None:
    """Write the groups, their reasons and their charts as one self-contained .html page.

    The page shows `command` as the way to reproduce it, or else the library calls that do.
    """
    require(grouping, Grouping, "A report", "Pass what cluster returns.")
    with replacing(path, PAGE_SUFFIXES, [grouping.table.file]) as draft:
        draft.write_text(_html(grouping, command), encoding="utf-8", errors="backslashreplace")


def _html(grouping: Grouping, command: str | None) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup, escape

    from ifsclust.report import sentences
    from ifsclust.report.text.terminal import printable

    def finalize(value: object) -> object:
        return shortened(value, _SENTENCE_WIDTH) if type(value) is str else value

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
    pages.filters.update(
        name=lambda text: shortened(text, _NAME_WIDTH),
        item=lambda text: "item " * text.isdigit() + shortened(text, _NAME_WIDTH),
        options=options,
        fixed=content.fixed,
        percent="{:.0%}".format,
        counted=counted,
        listed=listed,
    )
    scene, source = Scene.of(grouping), grouping.table.file
    colors = [group_color(k) for k in range(grouping.c)]
    lines = [command] if command else calls(grouping)
    return pages.get_template("page.html").render(
        grouping=grouping,
        sentences=sentences,
        colors=[(color, ink_on(color)) for color in colors],
        file=source.name if source else "",
        listed_in_full=len(grouping.table) <= content.LISTED_IN_FULL,
        verdict=sentences.certainty(grouping, index=False),
        cards=content.cards(grouping),
        best_groups=content.best_groups(grouping),
        deciding=content.deciding(scene),
        warnings=content.warnings(grouping),
        leaders=content.leaders(grouping),
        profiles=content.profiles(scene),
        items=content.items(grouping),
        criteria=content.criteria(grouping),
        charts=charts(grouping),
        facts=facts(grouping),
        code=Markup("\n").join(map(printable, lines)),
    )

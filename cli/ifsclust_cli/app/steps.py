"""What the templates of the steps are given, from a version and the address's query."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Any, TypeVar

import ifsclust as ic
from ifsclust_cli.app.state import Version, ranking

T = TypeVar("T")
Query = Mapping[str, str]
# How many rows and columns of a sheet show at first, and when the user asks for more.
_SHOWN, _MORE = (100, 40), (500, 100)


def attempt(work: Callable[[], T]) -> tuple[T | None, ic.InputError | None]:
    try:
        return work(), None
    except ic.InputError as error:
        return None, error


def progress_so_far(version: Version) -> dict[str, Any]:
    """The table and its ranking so far, or else the questions or the error that prevent them.

    While the reader has a question, `table` is what the likeliest answers would give.
    """
    table, error = attempt(version.table)
    ranked, settled = None, table is not None
    if settled:
        ranked, error = attempt(lambda: ranking(version))
    else:
        table = version.likeliest_table()
    stopping = error.doubts if error else ()
    asked = {doubt.question for doubt in stopping}
    others = [d for d in table.doubts if d.question not in asked] if table and settled else []
    return {
        "table": table,
        "settled": settled,
        "ranking": ranked,
        "error": None if stopping else error,
        "questions": [*stopping, *others],
        "stopping": len(stopping),
    }


def check(version: Version, query: Query) -> dict[str, Any]:
    found = progress_so_far(version)
    table, book = found["table"], version.book
    read = [block.sheet for block in table.as_read.blocks] if table else []
    doubted = [doubt.cells for doubt in found["questions"][:1] if doubt.cells]
    tabs = [title for title in book.titles if title in (*version.sheets, *read)]
    most = _MORE if "more" in query else _SHOWN

    @cache
    def view(title: str) -> Any:
        return ic.view_sheet(book, title, table.as_read if table else None, most)

    def holds_doubted_criterion(title: str) -> bool:
        lines = chain(view(title).rows.values(), view(title).columns.values())
        return any(line.field in about for line in lines)

    about = found["questions"][0].criteria if found["questions"] else ()
    named = [query.get("sheet"), *(cells.rpartition("!")[0] for cells in doubted)]
    holding = (title for title in read if about and holds_doubted_criterion(title))
    sheet = view(next(title for title in chain(named, holding, read, tabs) if title in tabs))
    return found | {
        "tabs": tabs,
        "read": read,
        "sheet": sheet,
        "doubted": sheet.within(doubted[0]) if doubted else set(),
        "sums": [x.name for x in table.as_read.fields if x.is_sum] if table else [],
        "criteria": {each.name: each for each in table.criteria} if table else {},
    }


def weigh(version: Version, query: Query) -> dict[str, Any]:
    found = progress_so_far(version)
    if not found["settled"]:
        return found
    table, options = found["table"], version.options("rank")
    weights = found["ranking"].weights if found["ranking"] else None
    with suppress(ic.InputError):
        weights = weights or ic.weigh(table, options.get("weights"), options.get("entropy"))
    shares = {c.name: (weights or ic.weigh(table, "equal"))[c.name] for c in table.criteria}
    stated = version.settings.get("weights")
    if version.comparisons:
        used = "pairs"
    elif stated in (None, "equal"):
        used = "kept"
    else:
        used = "order" if " > " in str(stated) else "typed"
    found |= {"shares": shares, "how": query.get("how", used), "used": used}
    found["costs"] = [each.name for each in table.criteria if each.direction == "cost"]
    if found["how"] == "pairs" and len(shares) > 1:
        given = {k: x for k, x in version.comparisons.items() if shares.keys() >= set(k)}
        judged = ic.Pairwise(given, list(shares))
        found["pairs"] = ic.fewest_questions(shares, check=True)
        found["lacking"] = len(ic.fewest_questions(judged))
        found["consistency"] = None if found["lacking"] else judged.consistency()
    return found

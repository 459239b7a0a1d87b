"""How a table was read, column by column."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import attrs
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult

from ifsclust.criteria.criterion import Code, Criterion, Reason, Role
from ifsclust.criteria.kinds import KINDS, kind_of
from ifsclust.criteria.kinds.compound import Compound
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import counted, listed
from ifsclust.reading.formats.grid import column_letters
from ifsclust.reading.views import BlockView
from ifsclust.report.text import terminal
from ifsclust.table import DecisionTable
from ifsclust.values import Floats

_MOST_BLOCKS, _WIDEST_CELL = 6, 14
_JOBS = {"names": "item names", "truth": "known classes", "ignored": "left out"}


def inspection(table: DecisionTable, blocks: Sequence[BlockView] = ()) -> dict[str, Any]:
    """What `ifsclust inspect --json` prints: plain values, with no NaN."""
    # Like the blanks, the ranges are those of the cells as typed, before experts are merged.
    typed = (table.panel or table).columns
    read = {c.name: (c, cells) for c, cells in zip(table.criteria, typed, strict=True)}
    remedies = {column.name: column.remedy for column in table.ignored}
    roles = table.roles or [
        Role(c.name, (at + 1,), "criterion", c.kind, int(blanks(cells).sum()), Reason(Code.GIVEN))
        for at, (c, cells) in enumerate(read.values())
    ]
    columns = []
    for role in roles:
        criterion, cells = read[role.name] if role.job == "criterion" else (None, None)
        columns.append(
            {
                "name": role.name,
                "positions": list(role.positions),
                "kind": role.kind,
                "role": role.job,
                "used": criterion is not None,
                "reason": role.reason,
                "remedy": remedies.get(role.name) or None,
                "unit": (criterion and criterion.unit) or None,
                "direction": criterion and criterion.direction,
                "range": None if criterion is None or cells is None else _range(criterion, cells),
                "words": bool(criterion and criterion.terms),
                "blanks": role.blanks,
            }
        )
    panel = table.panel
    experts = zip(panel.experts, panel.weights.tolist(), strict=True) if panel else ()
    return {
        "source": table.source,
        "items": table.names.to_list(),
        "columns": columns,
        "criteria": [{"name": c.name, "kind": c.kind} for c in table.criteria],
        "ignored": [{"name": column.name, "reason": column.reason} for column in table.ignored],
        "experts": [{"name": name, "weight": weight} for name, weight in experts],
        "disagreements": [
            {"item": d.item, "criterion": d.criterion, "gap": d.gap, "opinions": dict(d.opinions)}
            for d in table.disagreements()
        ],
        "notes": list(table.notes),
        "blocks": [block.to_dict() for block in blocks],
        "reading": table.reading.to_dict(),
        "doubts": [doubt.to_dict() for doubt in (*table.assumed, *table.doubts)],
    }


def inspection_text(table: DecisionTable, blocks: Sequence[BlockView] = ()) -> RenderableType:
    """What `ifsclust inspect` prints."""
    found = inspection(table)
    criteria = counted(len(table.criteria), "criterion", "criteria")
    headers = ["#", "Column", "Kind", "Unit", "Range", "Blanks", "Direction", "Use"]
    parts: list[RenderableType] = [
        terminal.plain(f"{table.source}: {counted(len(table), 'item')}, {criteria}", "bold"),
        terminal.plain(f"Items: {listed(found['items'][:6], total=len(table))}"),
        *map(_Sheet, blocks[:_MOST_BLOCKS]),
        "",
        terminal.table(headers, map(_row, found["columns"]), align="rllllr"),
    ]
    if any(c.direction is None and kind_of(c).ordered for c in table.criteria):
        hint = "To rank, say where less is better: --cost COLS, or --cost none."
        parts += ["", terminal.plain(hint)]
    if found["experts"]:
        weights = [f"{expert['name']} {expert['weight']:.2f}" for expert in found["experts"]]
        parts += ["", terminal.plain(f"Experts and their weights: {listed(weights, 12)}")]
    if found["disagreements"]:
        rows = (
            [d["item"], d["criterion"], listed([f"{e}: {v}" for e, v in d["opinions"].items()])]
            for d in found["disagreements"]
        )
        parts += ["", terminal.table(["Item", "Criterion", "Where they differ most"], rows)]
    for doubt in (*table.assumed, *table.doubts):
        parts += ["", *map(terminal.plain, f"In doubt: {doubt}".split("\n"))]
    return Group(*parts)


@attrs.frozen
class _Sheet:
    """The cells under their columns' letters and roles, with each row's role at its side."""

    block: BlockView

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        block = self.block
        columns = [
            ["", "", *(str(line.number) for line in block.rows)],
            ["", "", *(line.role for line in block.rows)],
            *(
                [column_letters(line.number), line.role, *(_short(row[at]) for row in block.cells)]
                for at, line in enumerate(block.columns)
            ),
        ]
        # Wrapped cells would no longer look like the sheet, so only the columns that fit are shown.
        edges = accumulate(max(map(cell_len, cells)) + 2 for cells in columns)
        shown = max(3, sum(edge - 2 <= options.max_width for edge in edges))
        headers, *rows = zip(*columns[:shown], strict=True)
        yield from ("", terminal.plain(f"{block.sheet}!{block.area}".removeprefix("!"), "bold"))
        yield terminal.table(headers, rows, align="r")
        height, width = block.shape
        more = [(height - len(block.rows), "more row"), (width - shown + 2, "more column")]
        if unseen := [counted(count, what) for count, what in more if count]:
            yield terminal.plain(f"Not shown: {' and '.join(unseen)}.", "dim")


def _short(cell: str) -> str:
    """A cell with a long fraction rounded to four significant digits, or with long text cut."""
    if match := re.fullmatch(r"-?([0-9]+)\.[0-9]{4,}", cell):
        cell = f"{float(cell):.{max(4, len(match[1]))}g}"
    cell = terminal.printable(cell)
    return cell if len(cell) <= _WIDEST_CELL else cell[: _WIDEST_CELL - 1] + "…"


def _range(criterion: Criterion, cells: Floats) -> list[Any] | None:
    """The lowest and the highest cell, IF numbers going by their score; or a category's levels."""
    kind = kind_of(criterion)
    if not kind.ordered:
        return list(criterion.levels)
    if not len(known := cells[~blanks(cells)]):
        return None
    ends: list[Any] = known[[kind.score(known).argmin(), kind.score(known).argmax()]].tolist()
    if ticks := dict(enumerate(kind.axis[1])):
        return [ticks.get(end, end) for end in ends]
    words = {term.cell: term.word for term in reversed(criterion.scale)}
    return [words.get(tuple(end), end) for end in ends] if words else ends


def _row(column: dict[str, Any]) -> list[str]:
    ends, use = column["range"] or [], _JOBS.get(column["role"], column["role"])
    if column["kind"] == "category":
        extent = listed(ends, 3)
    else:
        extent = " to ".join(dict.fromkeys(_value(end, column["kind"]) for end in ends))
    use = "criterion" if column["used"] else f"{use}: {column['reason']}"
    directed = column["used"] and column["kind"] != "category"
    return [
        ",".join(map(str, column["positions"])),
        column["name"],
        "words" if column["words"] else column["kind"].replace("if", "IF"),
        column["unit"] or "",
        extent,
        f"{column['blanks']:,}",
        column["direction"] or ("not given" if directed else ""),
        f"{use} ({column['remedy']})" if column["remedy"] else use,
    ]


def _value(end: Any, kind: str) -> str:
    if isinstance(end, list):
        if issubclass(form := KINDS[kind], Compound):
            return form.number._TEXT.format(*(f"{part:.6g}" for part in end))
        return f"({', '.join(f'{part:.3g}' for part in end)})"
    return end if isinstance(end, str) else f"{end:,.7g}"

"""How a table was read, column by column."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ifsclust.criteria.criterion import Code, Criterion, Reason, Role
from ifsclust.criteria.kinds import KINDS, kind_of
from ifsclust.criteria.kinds.compound import Compound
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import counted, listed
from ifsclust.reading.formats.grid import column_letters
from ifsclust.reading.views import BlockView
from ifsclust.report.finding import Finding, Table, heading, tabled
from ifsclust.report.findings.table import disputes
from ifsclust.report.names import printable
from ifsclust.report.points import percent
from ifsclust.table import DecisionTable
from ifsclust.values import Floats

_MOST_BLOCKS, _WIDEST_CELL = 6, 14
_BETTER = {"benefit": "more", "cost": "less", "target": "near a target"}
_JOBS = {"names": "item names", "truth": "known classes", "ignored": "left out"}


def inspection(table: DecisionTable, blocks: Sequence[BlockView] = ()) -> dict[str, Any]:
    """What `ifsclust inspect --json` prints: plain values, with no NaN."""
    panel = table.panel
    experts = zip(panel.experts, panel.weights.tolist(), strict=True) if panel else ()
    return {
        "source": table.source,
        "items": table.names.to_list(),
        "columns": _columns(table),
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


def _columns(table: DecisionTable) -> list[dict[str, Any]]:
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
    return columns


def of_inspection(table: DecisionTable, blocks: Sequence[BlockView] = ()) -> Iterator[Finding]:
    """What `ifsclust inspect` prints."""
    criteria = counted(len(table.criteria), "criterion", "criteria")
    yield heading(f"{table.source}: {counted(len(table), 'item')}, {criteria}")
    yield Finding("result", "", [f"Items: {listed(table.names[:6].to_list(), total=len(table))}"])
    for block in blocks[:_MOST_BLOCKS]:
        yield heading(f"{block.sheet}!{block.area}".removeprefix("!"))
        yield _sheet(block)
    headers = ["#", "Column", "Kind", "Unit", "Range", "Blanks", "Better", "Use"]
    yield tabled(Table.of_rows(headers, map(_row, _columns(table)), "rllllrl"))
    if any(c.direction is None and kind_of(c).ordered for c in table.criteria):
        yield Finding(
            "check", "To rank", ["Say where less is better: --cost COLS, or --cost none."]
        )
    if (panel := table.panel) is not None:
        weights = [f"{x} {percent(w)}" for x, w in zip(panel.experts, panel.weights, strict=True)]
        yield Finding("basis", "Experts", [listed(weights, 12)])
    yield disputes(table, table.disagreements())
    for doubt in (*table.assumed, *table.doubts):
        question, *choices = str(doubt).split("\n")
        yield heading(f"In doubt: {question}")
        yield Finding("result", "", choices)


def _sheet(block: BlockView) -> Finding:
    """The cells under their columns' letters and roles, with each row's role at its side."""
    columns = [
        ["", "", *(str(line.number) for line in block.rows)],
        ["", "", *(line.role for line in block.rows)],
        *(
            [column_letters(line.number), line.role, *(_short(row[at]) for row in block.cells)]
            for at, line in enumerate(block.columns)
        ),
    ]
    height, width = block.shape
    more = [(height - len(block.rows), "more row"), (width - len(block.columns), "more column")]
    unseen = " and ".join(counted(count, what) for count, what in more if count)
    return tabled(Table(columns, "rl", keys=2), *([f"Not shown: {unseen}."] if unseen else []))


def _short(cell: str) -> str:
    """A cell with a long fraction rounded to four significant digits, or with long text cut."""
    if match := re.fullmatch(r"-?([0-9]+)\.[0-9]{4,}", cell):
        cell = f"{float(cell):.{max(4, len(match[1]))}g}"
    cell = printable(cell)
    return cell if len(cell) <= _WIDEST_CELL else cell[: _WIDEST_CELL - 1] + "…"


def _range(criterion: Criterion, cells: Floats) -> list[Any] | None:
    """The lowest and the highest cell, or a category's levels. IF numbers compare by score."""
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
        _BETTER.get(column["direction"], "not given" if directed else ""),
        f"{use} ({column['remedy']})" if column["remedy"] else use,
    ]


def _value(end: Any, kind: str) -> str:
    if isinstance(end, list):
        if issubclass(form := KINDS[kind], Compound):
            return form.number._TEXT.format(*(f"{part:.6g}" for part in end))
        return f"({', '.join(f'{part:.3g}' for part in end)})"
    return end if isinstance(end, str) else f"{end:,.7g}"

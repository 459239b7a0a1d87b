"""A draft written down as a `Block`, in a way that still fits the sheet next quarter.

So each line gets its label as its key if it can, and its position only otherwise. The block's
bottom and right sides stay open if they can, so that new items are read.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product

import attrs

from ifsclust.reading.apply.locate import COLUMNS, LABELLING, ROWS, Area, locate, position_of
from ifsclust.reading.guess.cells import Cells
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.record import ANY, EMPTY_LINE, NO_LABEL, Block, Line
from ifsclust.text.labels import fold
from ifsclust.values import Ints

_VALUES = Line("")


def block_of(draft: Draft) -> Block:
    """The block that `locate` turns back into this draft."""
    cells = draft.cells
    spans = [_span(draft, axis) for axis in (ROWS, COLUMNS)]
    rows, columns = (cells.numbers[axis][spans[axis]] for axis in (ROWS, COLUMNS))
    area = Area(int(rows[0]), int(columns[0]), int(rows[-1]), int(columns[-1]))
    keyed = [tuple(_keyed(draft, axis, spans)) for axis in (ROWS, COLUMNS)]
    if draft.repeats_header:
        keyed[ROWS] += (Line(cells.text[draft.top, 0], "ignored"),)
    closed = Block(
        sheet=cells.grid.title,
        area=str(area),
        first_cell=_first_cell(draft, spans),
        rows=keyed[ROWS],
        columns=keyed[COLUMNS],
        **draft.block,
    )
    for row_end, column_end in product(
        *(_ends(draft, axis, area, spans) for axis in (ROWS, COLUMNS))
    ):
        sides = {"bottom": area.bottom} if row_end is None else {}
        sides |= {"right": area.right} if column_end is None else {}
        block = attrs.evolve(
            closed,
            area=str(Area(area.top, area.left, **sides)),
            rows=(*closed.rows, *(row_end or ())),
            columns=(*closed.columns, *(column_end or ())),
        )
        if not (row_end or column_end) or _far_corner(cells, block) == (area.bottom, area.right):
            return block
    return closed


def _far_corner(cells: Cells, block: Block) -> tuple[int, int]:
    """The numbers of the last row and the last column that `locate` finds for a block."""
    found = cells.cached(block, lambda: locate(cells.grid, block).grid)
    return found.rows[-1], found.columns[-1]


def _first_cell(draft: Draft, spans: Sequence[list[int]]) -> str:
    """The block's first text if it is a header, or "" if it may be the name of an item."""
    top, left, cells = spans[ROWS][0], spans[COLUMNS][0], draft.cells
    first: str = next(filter(None, cells.text[top, spans[COLUMNS]]), "")
    heads_criteria = draft.items == ROWS and top in (draft.top, draft.upper)
    corner = top == draft.top and left <= draft.side and cells.text[top, left] == first
    # A saved reading may be passed on, so it holds no mail address.
    usable = cells.grid.headers is None and "@" not in first
    return first if usable and (heads_criteria or corner) else ""


def _span(draft: Draft, axis: int) -> list[int]:
    """The lines of the block, without titles and remarks at its edges."""
    lines = list(range(min(draft.having(axis, "end"), default=draft.cells.shape[axis])))
    # A plain table keeps its unused columns, which an export writes back.
    if axis == ROWS:
        kept = [at for at in lines if draft.lines[axis].get(at, _VALUES).role != "ignored"]
        # A row that the user leaves out may have more items below it next time.
        kept += [at for at in lines if (ROWS, at) in draft.stated and at > kept[-1]]
        last = kept[-1] if draft.cells.grid.headers is None else lines[-1]
        return [at for at in lines if kept[0] <= at <= last]
    return lines


def _ends(
    draft: Draft, axis: int, area: Area, spans: Sequence[list[int]]
) -> Iterator[tuple[Line, ...] | None]:
    """The ways to end the block at its bottom or its right, best first, as lines to add to it.

    They are the sheet's edge, the first gap, and the next label. None stands for a fixed area.
    """
    grid = draft.cells.grid
    numbers: Ints = (grid.rows, grid.columns)[axis]
    edge = (area.bottom, area.right)[axis]
    if numbers[-1] <= edge:
        yield ()
        return
    yield (Line(EMPTY_LINE, "end"),)
    at = int(numbers.searchsorted(edge + 1))
    if axis == ROWS:
        row, column = at, int(grid.columns.searchsorted(area.left))
    else:
        row, column = int(grid.rows.searchsorted(draft.cells.numbers[ROWS][max(draft.top, 0)])), at
    if grid.headers is None and (label := grid.cells[row, column]) and not position_of(label):
        yield (Line(" ".join(label.split()), "end"),)
    yield None


def _keyed(draft: Draft, axis: int, spans: Sequence[list[int]]) -> Iterator[Line]:
    """The lines that have a role, each with the most general key that finds no wrong line."""
    lines = {at: line for at, line in draft.lines[axis].items() if at in spans[axis]}
    lines = {
        at: line for at, line in lines.items() if line != _VALUES or (axis, at) in draft.stated
    }
    if not lines:
        return
    crossing = {at for at in draft.having(1 - axis, *LABELLING) if at in spans[1 - axis]}
    crossing |= {spans[COLUMNS][0]} if axis == ROWS else set()
    text = draft.along(axis, draft.cells.text)[:, sorted(crossing)]
    # The header's rows are always given by position.
    placed = {
        at for at in lines if axis == ROWS and (lines[at].role in LABELLING or at <= draft.top)
    }
    labels = {at: [x for x in reversed(text[at]) if x] for at in spans[axis] if at not in placed}
    by_label: dict[str, list[int]] = {}
    for at, own in labels.items():
        for label in own or ([NO_LABEL] if crossing else []):
            by_label.setdefault(fold(label), []).append(at)
    values = [at for at in spans[axis] if lines.get(at, _VALUES).role == "values"]
    names = {
        lines.get(at, _VALUES).item or "".join(labels[at][-1:]) for at in values if axis == COLUMNS
    }
    items = sorted(names - {""}, key=len, reverse=True)[:200]
    done: set[int] = set()
    for at, line in sorted(lines.items()):
        if at in done:
            continue
        for key in _candidates(line, labels.get(at), items):
            found = {
                j: attrs.evolve(x, key="") for j, x in _found_by(key, by_label, labels).items()
            }
            if at in found and all(lines.get(j, _VALUES) == each for j, each in found.items()):
                done |= found.keys()
                yield key
                break
        else:
            key_of_place = draft.cells.position(axis, at)
            plain = axis == draft.items and not draft.reshaped and draft.top != NONE
            if plain and values and at > values[-1]:
                # A line after the items is counted from the end, since their number may change.
                key_of_place = f"{('row', 'column')[axis]} {at - spans[axis][-1] - 1}"
            yield attrs.evolve(line, key=key_of_place)


def _candidates(line: Line, labels: list[str] | None, items: Sequence[str]) -> Iterator[Line]:
    """The keys that could find a line, most general first: "{} points" before "Acme points"."""
    own = line.item or line.expert
    names = [own] if own else items if line.role == "derived" else []
    for label in labels or ():
        for name in names:
            pattern, count = re.subn(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", ANY, label)
            if count == 1 and pattern != ANY:
                labelled = {"item" if line.item else "expert": ANY} if own else {}
                yield attrs.evolve(line, key=pattern, **labelled)
        if line.role.endswith("heading") and (numbered := re.fullmatch(r"(\D+)\d+:?", label)):
            yield attrs.evolve(line, key=numbered[1] + ANY)
        if not position_of(label) and ANY not in label and "@" not in label:
            yield attrs.evolve(line, key=label)
    if labels == []:
        yield attrs.evolve(line, key=NO_LABEL)


def _found_by(
    key: Line, by_label: dict[str, list[int]], labels: dict[int, list[str]]
) -> dict[int, Line]:
    """The lines that a key would find, each with the labels that it would get."""
    if ANY not in key.key:
        return dict.fromkeys(by_label.get(fold(key.key), ()), key)
    pattern = re.compile("(.+)".join(map(re.escape, key.key.split(ANY))), re.IGNORECASE)
    return {
        at: attrs.evolve(
            key,
            item=key.item.replace(ANY, match[1].strip()),
            expert=key.expert.replace(ANY, match[1].strip()),
        )
        for at, own in labels.items()
        for label in own
        if (match := pattern.fullmatch(label))
    }

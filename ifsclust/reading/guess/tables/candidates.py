"""The blocks of a file that could be its table, without those that only work on another."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from ifsclust.errors import InputError
from ifsclust.labels import fold
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area
from ifsclust.reading.guess.cells import BLANK, NUMBER, Cells, references
from ifsclust.reading.guess.lines.arithmetic import follows
from ifsclust.reading.guess.lines.arrangement import guess_block
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.tables.blocks import blocks_of
from ifsclust.reading.guess.tables.side_tables import Legend, legend_of
from ifsclust.reading.guess.words import header_matches, is_expert_header, is_expert_title, words
from ifsclust.reading.options import ReadOptions


@attrs.frozen(eq=False, slots=False)
class Candidate:
    """A drafted block, with what it takes to compare it with the others."""

    draft: Draft

    @cached_property
    def lines(self) -> tuple[list[int], list[int]]:
        """The lines of its items, and those of its criteria that hold values."""
        draft = self.draft
        items, across = draft.body(draft.items), draft.body(1 - draft.items)
        kind = draft.along(draft.items, draft.cells.kind)[items]
        valued = [
            at
            for at in across
            if 2 * (kind[:, at] >= NUMBER).sum() >= max((kind[:, at] > BLANK).sum(), 1)
            or (
                not (kind[:, at] > BLANK).any()
                and draft.along(draft.items, draft.cells.formula)[items, at].any()
            )
        ]
        valued = [
            at
            for at in valued
            if draft.items == COLUMNS
            or at > draft.side
            or draft.side == draft.cells.shape[COLUMNS] - 1
            or len(items) > 30
        ]
        return items, valued

    @cached_property
    def items(self) -> list[str]:
        draft = self.draft
        labels = draft.labels(draft.items)
        if draft.items == COLUMNS and draft.upper in draft.having(ROWS, "items"):
            labels = draft.cells.text[draft.upper].tolist()
        named = (draft.lines[draft.items].get(at) for at in self.lines[0])
        return [
            fold((line and line.item) or labels[at]).replace(" ", "")
            for at, line in zip(self.lines[0], named, strict=True)
        ]

    @cached_property
    def criteria(self) -> list[str]:
        labels = self.draft.labels(1 - self.draft.items)
        return [labels[at] for at in self.lines[1]]

    def array(self, name: str) -> NDArray[Any]:
        """One of the cells' arrays, with a row for each item and a column for each criterion."""
        return np.asarray(
            self.draft.along(self.draft.items, getattr(self.draft.cells, name))[np.ix_(*self.lines)]
        )

    @cached_property
    def size(self) -> int:
        """How many values it holds, counting those of a long table that were not looked at."""
        cells = self.draft.cells
        hidden = (
            0
            if cells.whole
            else int(np.diff(cells.grid.rows.searchsorted([cells.area.top, cells.area.bottom]))[0])
            * len(self.lines[1])
        )
        return max(int((self.array("kind") > BLANK).sum()), hidden)

    @property
    def is_table(self) -> bool:
        return (
            self.size > 3
            and len(self.lines[0]) > 1
            and (len(self.lines[1]) > 1 or self.draft.reshaped)
        )

    @cached_property
    def titles(self) -> list[str]:
        """What it is called: the texts above it, nearest first, its corner, and its sheet."""
        draft = self.draft
        above = [
            x
            for at in reversed(draft.having(ROWS, "ignored"))
            if at < draft.top
            for x in draft.cells.text[at]
            if x
        ]
        return [*above, *filter(None, [draft.headers[max(draft.side, 0)], draft.cells.grid.title])]

    @cached_property
    def sources(self) -> set[tuple[str, Area]]:
        """The cells that its values are computed from, if most of them are."""
        formulas = [x for x in self.array("formula").flat if x]
        if 2 * len(formulas) <= self.size:
            return set()
        return {source for x in formulas for source in references(x, self.draft.cells.grid.title)}

    def uses(self, other: "Candidate") -> bool:
        return other is not self and any(other.draft.cells.holds(*each) for each in self.sources)

    def shares_items(self, other: "Candidate") -> bool:
        return _overlap(self.items, other.items)

    def shares_criteria(self, other: "Candidate") -> bool:
        return _overlap(list(map(fold, self.criteria)), list(map(fold, other.criteria)))

    def legend_in(self, cells: Cells) -> Legend:
        """What a block says of its words, unless the block rates the same items."""
        words_there = (
            {fold(x).replace(" ", "") for x in cells.text[:, :3].flat}
            if cells.text.size < 2_000
            else set()
        )
        return (
            {}
            if _overlap(self.items, words_there) and len({*self.items} & words_there) > 1
            else legend_of(cells)
        )

    @property
    def expert(self) -> str:
        """Its expert's name, if a title says that it is one's."""
        # A corner such as "Evaluator" heads a column of experts, and names none.
        return next((x for x in self.titles if is_expert_title(x) and not is_expert_header(x)), "")


def _overlap(one: Collection[str], other: Collection[str]) -> bool:
    return 2 * len({*one} & {*other} - {""}) > min(len({*one}), len({*other}))


def drafted(
    blocks: Sequence[Cells], options: ReadOptions, faults: list[InputError]
) -> Iterator[Candidate]:
    """A candidate for each block that is a table at all. `faults` takes the others' errors."""
    for cells in blocks:
        try:
            yield Candidate(guess_block(cells, options))
        except InputError as error:
            faults.append(error)


def candidates_in(
    sheet: Cells, options: ReadOptions, faults: list[InputError]
) -> tuple[list[Candidate], list[Cells]]:
    """A sheet's candidates, with stacked tables joined, and all its blocks."""
    blocks = blocks_of(sheet)
    if options.header:
        blocks = (
            [sheet]
            if len(blocks) == 1
            else [
                each
                for each in blocks_of(sheet.within(Area(max(options.header - 2, 1), 1)))
                if options.header in each.numbers[ROWS]
            ]
            or [sheet]
        )
    found: list[Candidate] = []
    for each in drafted(blocks, options, faults):
        before = next(
            (x for x in reversed(found) if x.draft.cells.area.left == each.draft.cells.area.left),
            None,
        )
        inner = _continues(each, before) if before and not is_working(each, found) else None
        if before and inner is not None:
            areas = before.draft.cells.area, each.draft.cells.area
            whole = sheet.within(
                Area(areas[0].top, areas[0].left, areas[1].bottom, max(x.right for x in areas))
            )
            row = (
                NONE
                if inner == NONE
                else int(whole.numbers[ROWS].searchsorted(each.draft.cells.numbers[ROWS][inner]))
            )
            found[found.index(before)] = Candidate(guess_block(whole, options, inner=row))
        else:
            found.append(each)
    return found, blocks


def _continues(later: Candidate, earlier: Candidate) -> int | None:
    """Whether a block belongs under the header of the one above: None if it does not.

    Otherwise this is the row of its own that labels only a few more columns, or NONE.
    """
    new, old = later.draft, earlier.draft
    if (
        new.cells.area.top <= old.cells.area.bottom
        or new.cells.area.left != old.cells.area.left
        or old.top == NONE
    ):
        return None
    own, above = (
        dict(zip(d.cells.numbers[COLUMNS].tolist(), d.headers, strict=True)) for d in (new, old)
    )
    columns = [
        n
        for at, n in enumerate(own)
        if at in new.body(COLUMNS) and (new.valued[at] or not new.valued.any())
    ]
    if (
        not columns
        or 3 * sum(bool(above.get(n)) for n in columns) < 2 * len(columns)
        or len(later.lines[0]) < 1
    ):
        return None
    covered = [n for n in columns if above.get(n)]
    if all(own[n] == above.get(n) for n in columns):
        return NONE
    return (
        new.top
        if 2 * sum(bool(own[n]) for n in covered) < len(covered) and later.is_table
        else None
    )


def is_working(later: Candidate, others: Sequence[Candidate]) -> bool:
    """Whether a block is computed from another table: by its formulas, or by its numbers."""
    if any(
        later.uses(other) and (other.is_table or other.sources) and not other.uses(later)
        for other in others
    ):
        return True
    if later.expert:
        return False
    for earlier in others[: others.index(later) if later in others else None][:20]:
        count = len(earlier.items)
        if (
            earlier.is_table
            and later.items[:3] == earlier.items[:3]
            and 0 <= len(later.items) - count <= 3
        ):
            names = [name for name in later.criteria if name and name in earlier.criteria]
            new, old = later.array("value")[:count], earlier.array("value")
            if 2 * len(names) > len(later.criteria):
                new = new[:, [later.criteria.index(name) for name in names]]
                old = old[:, [earlier.criteria.index(name) for name in names]]
            small = (
                len(new) < 30
                and np.array_equal(new, old)
                and later.draft.cells.grid is not earlier.draft.cells.grid
            )
            if new.shape[1] >= old.shape[1] and follows(new[:, : old.shape[1]], old) and not small:
                return True
            if any(
                header_matches(words("summary sheet"), x) or re.search(words("working"), fold(x))
                for x in later.titles
            ):
                return True
    return False

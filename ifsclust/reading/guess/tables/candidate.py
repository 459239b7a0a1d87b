"""`Candidate`: a block that could be the file's table, with what it takes to compare two."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area
from ifsclust.reading.guess.cells import BLANK, NUMBER, Cells, references
from ifsclust.reading.guess.lines.draft import Draft
from ifsclust.reading.guess.lines.working import MOST_BY_HAND
from ifsclust.reading.guess.tables.side_tables import Legend, legend_of
from ifsclust.reading.guess.words import header_matches, is_expert_header, is_expert_title, words
from ifsclust.text.labels import fold


@attrs.frozen(eq=False, slots=False)
class Candidate:
    """A block whose lines have their roles."""

    draft: Draft

    @property
    def cells(self) -> Cells:
        return self.draft.cells

    @property
    def sheet(self) -> str:
        return self.cells.grid.title

    @cached_property
    def lines(self) -> tuple[list[int], list[int]]:
        """The lines of its items, and those of its criteria that hold values."""
        draft = self.draft
        items, across = draft.body(draft.items), draft.body(1 - draft.items)
        kind = draft.along(draft.items, self.cells.kind)[items]
        values, filled = (kind >= NUMBER).sum(axis=0), (kind > BLANK).sum(axis=0)
        has_formulas = (draft.along(draft.items, self.cells.formula)[items] != "").any(axis=0)
        valued = np.where(filled > 0, 2 * values >= filled, has_formulas)
        # In a small table, the numbers to the left of the names only count the rows.
        names_first = draft.items == ROWS and draft.side < self.cells.shape[COLUMNS] - 1
        if names_first and len(items) <= MOST_BY_HAND / 2:
            across = [at for at in across if at > draft.side]
        labels = draft.labels(1 - draft.items)
        # A remark such as "OK" looks like a rating.
        worded = (kind == NUMBER).sum(axis=0) == 0
        across = [
            at for at in across if not (worded[at] and header_matches(words("remarks"), labels[at]))
        ]
        return items, [at for at in across if valued[at]]

    @cached_property
    def items(self) -> list[str]:
        """Its items' names, folded and without spaces."""
        draft = self.draft
        labels = list(draft.labels(draft.items))
        if draft.items == COLUMNS and draft.upper in draft.having(ROWS, "items"):
            labels = self.cells.text[draft.upper].tolist()
        for at, line in draft.lines[draft.items].items():
            labels[at] = line.item or labels[at]
        return [_key(labels[at]) for at in self.lines[0]]

    @cached_property
    def criteria(self) -> list[str]:
        labels = self.draft.labels(1 - self.draft.items)
        return [labels[at] for at in self.lines[1]]

    def array(self, name: str) -> NDArray[Any]:
        """One of the cells' arrays, with a row for each item and a column for each criterion."""
        whole = self.draft.along(self.draft.items, getattr(self.cells, name))
        return np.asarray(whole[np.ix_(*self.lines)])

    @cached_property
    def size(self) -> int:
        """How many values it holds. This is an estimate if only a sample of its rows is known."""
        seen = int((self.array("kind") > BLANK).sum())
        if self.cells.whole:
            return seen
        area = self.cells.area
        first, last = self.cells.grid.rows.searchsorted([area.top, area.bottom])
        return max(seen, int(last - first) * len(self.lines[1]))

    @property
    def is_table(self) -> bool:
        items, criteria = map(len, self.lines)
        return self.size > 3 and items > 1 and (criteria > 1 or self.draft.reshaped)

    @property
    def is_square(self) -> bool:
        """Whether it has the same labels across and down, as a pairwise matrix has."""
        down, across = (self.draft.labels(axis)[1:] for axis in (ROWS, COLUMNS))
        return _overlap(list(map(_key, down)), list(map(_key, across)))

    @property
    def has_weights(self) -> bool:
        return bool(self.draft.having(self.draft.items, "weights", "maxima"))

    @property
    def has_totals(self) -> bool:
        return bool(self.draft.having(1 - self.draft.items, "total"))

    @cached_property
    def titles(self) -> list[str]:
        """What it is called: the texts above it, nearest first, its corner, and its sheet."""
        draft = self.draft
        above = [at for at in reversed(draft.having(ROWS, "ignored")) if at < draft.top]
        texts = [*self.cells.text[above].flat, draft.headers[max(draft.side, 0)], self.sheet]
        return list(filter(None, texts))

    @property
    def expert(self) -> str:
        """Its expert's name, if a title says that it is one's."""
        # A corner such as "Evaluator" heads a column of experts, and names none.
        return next((x for x in self.titles if is_expert_title(x) and not is_expert_header(x)), "")

    @cached_property
    def sources(self) -> set[tuple[str, Area]]:
        """The cells that its values are computed from, if most of them are."""
        formulas = list(filter(None, self.array("formula").flat))
        if 2 * len(formulas) <= self.size:
            return set()
        return {source for formula in formulas for source in references(formula, self.sheet)}

    def uses(self, other: "Candidate") -> bool:
        """Whether its formulas refer to another candidate's cells."""
        return other is not self and any(other.cells.holds(*each) for each in self.sources)

    def shares_items(self, other: "Candidate") -> bool:
        return _overlap(self.items, other.items)

    def shares_criteria(self, other: "Candidate") -> bool:
        return _overlap(list(map(fold, self.criteria)), list(map(fold, other.criteria)))

    def keep_items(self, items: Collection[str]) -> None:
        """Restore the lines that were left out as empty, if other experts rated those `items`."""
        draft, labels = self.draft, self.draft.labels(self.draft.items)
        for at in draft.having(draft.items, "ignored"):
            if labels[at] and _key(labels[at]) in items:
                draft.change(draft.items, at, "values")

    def legend_in(self, cells: Cells) -> Legend:
        """Another block read as a legend of words. It is empty if that block rates our items."""
        labels = set(map(_key, cells.text[:, :3].flat))
        same_items = _overlap(self.items, labels) and len(labels.intersection(self.items)) > 1
        return {} if same_items else legend_of(cells)


def _key(name: str) -> str:
    return fold(name).replace(" ", "")


def _overlap(one: Collection[str], other: Collection[str]) -> bool:
    """Whether most names of the shorter list are in the other."""
    return 2 * len({*one} & {*other} - {""}) > min(len({*one}), len({*other}))

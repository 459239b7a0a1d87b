"""`Draft`: the roles of one block's lines, while they are being worked out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from ifsclust.criteria.criterion import Direction
from ifsclust.doubts import Choice, Doubt
from ifsclust.errors import InputError
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area, position_of
from ifsclust.reading.guess.cells import BLANK, NUMBER, TEXT, Cells
from ifsclust.reading.guess.stated import StatedRole, stated_roles
from ifsclust.reading.guess.words import header_matches
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import LINE_ROLES, Line
from ifsclust.reading.sheet import quoted
from ifsclust.text.labels import Cols, find_column, fold, split_names
from ifsclust.values import Bools, Floats

NONE = -1
# The keywords of each answer to a doubt, by its label.
Answers = Mapping[str, Mapping[str, Any]]
# --role takes these for "values" too, since a user thinks of a line as one or the other.
_VALUES = ("values", "item", "criterion")


@attrs.define(eq=False)
class Draft:
    """A guess at one block. A line keeps the first role that it is given.

    Attributes:
        lines: The roles of the rows, and of the columns, by index. `keys.py` adds the keys later.
        stated: The lines whose roles the user gave, as (axis, index).
        matched: The entries of --role that named one of its lines.
        top: The index of the header's row, or NONE.
        side: The index of the column that labels the rows, or NONE.
        upper: The header's upper row, if it has two.
        items: ROWS if each item has a row, or COLUMNS if the items run across the top.
        block: Fields of the `Block`, such as an expert whose sheet it is.
        blank: The number that a blank counts as, if the block's own totals show that.
        direction: The direction of every criterion, if the block's own totals show that.
        sum_name: If its criteria are parts of one amount, the name of their sum.
        reshaped: Whether it is a long table or a form, whose lines are neither items nor criteria.
        repeats_header: Whether a long table repeats its header outside the sampled rows.
    """

    cells: Cells
    options: ReadOptions
    lines: tuple[dict[int, Line], dict[int, Line]] = attrs.Factory(lambda: ({}, {}))
    stated: set[tuple[int, int]] = attrs.Factory(set)
    matched: set[StatedRole] = attrs.Factory(set)
    top: int = NONE
    upper: int = NONE
    side: int = NONE
    items: int = ROWS
    block: dict[str, str] = attrs.Factory(dict)
    blank: float | None = None
    direction: Direction | None = None
    sum_name: str = ""
    reshaped: bool = False
    repeats_header: bool = False
    doubts: list[Doubt] = attrs.Factory(list)
    notes: list[str] = attrs.Factory(list)

    def copied_to(self, cells: Cells) -> "Draft":
        """The same roles for another copy of the same form."""
        lines = dict(self.lines[ROWS]), dict(self.lines[COLUMNS])
        return attrs.evolve(
            self, cells=cells, lines=lines, block=dict(self.block), notes=[*self.notes]
        )

    def give(
        self, axis: int, lines: int | Iterable[int], role: str = "values", **labels: str
    ) -> None:
        """Give a role to those of these lines that have none yet."""
        for at in lines if isinstance(lines, Iterable) else [lines]:
            self.lines[axis].setdefault(int(at), Line("", role, **labels))

    def change(self, axis: int, at: int, role: str) -> None:
        """Replace a role that was guessed, but never one that the user gave."""
        if (axis, at) not in self.stated:
            self.lines[axis][at] = Line("", role)

    def having(self, axis: int, *roles: str) -> list[int]:
        return sorted(at for at, line in self.lines[axis].items() if line.role in roles)

    def free(self, axis: int) -> list[int]:
        """The lines that have no role yet."""
        return [at for at in range(self.cells.shape[axis]) if at not in self.lines[axis]]

    def body(self, axis: int) -> list[int]:
        """The lines past the header and the labels that have the role "values", or none yet."""
        edge = self.top if axis == ROWS else NONE
        lines = sorted([*self.free(axis), *self.having(axis, "values")])
        return [at for at in lines if at > edge and (axis, at) != (COLUMNS, self.side)]

    @property
    def headers(self) -> list[str]:
        """Each column's header, from the upper row where the lower has none."""
        headers = [""] * self.cells.shape[COLUMNS]
        for at in self.upper, self.top:
            if at != NONE:
                headers = [own or x for own, x in zip(self.cells.text[at], headers, strict=True)]
        return headers

    def labels(self, axis: int) -> list[str]:
        """Each line's label. A row without one takes its first text, as a row of totals may."""
        if axis == COLUMNS:
            return self.headers
        text = self.cells.text
        texts = np.where(self.cells.kind[:, :3] == TEXT, text[:, :3], "")
        if self.side != NONE:
            texts = np.column_stack([text[:, self.side], texts])
        return list(texts[np.arange(len(texts)), (texts != "").argmax(axis=1)])

    def along(self, axis: int, array: Any) -> Any:
        """One of the cells' arrays, transposed if need be to have a row for each of these lines."""
        return array if axis == ROWS else array.T

    def numbers(self, axis: int, across: Sequence[int]) -> Floats:
        """The values of every line of this axis, at the lines `across` of the other axis."""
        return np.asarray(self.along(axis, self.cells.value)[:, list(across)])

    @property
    def valued(self) -> Bools:
        """The columns in which the rows below the header mostly hold values."""
        kind = self.cells.kind[self.body(ROWS)]
        values = (kind >= NUMBER).sum(axis=0)
        return np.asarray((values > 0) & (3 * values >= (kind > BLANK).sum(axis=0)))

    def weights(self) -> tuple[Floats, Bools]:
        """The weight of each line across the items, or NaN, and whether it has one at all."""
        axis, weighing = 1 - self.items, self.having(self.items, "weights", "maxima")[:1]
        weighed = (self.along(axis, self.cells.kind)[:, weighing] > BLANK).any(axis=1)
        return np.fmax.reduce(self.numbers(axis, weighing), axis=1, initial=np.nan), weighed

    def directed_among(self, labels: Sequence[str]) -> set[str]:
        """The folded names in --cost and --benefit, which may be some of these labels."""
        given = self.options.cost, self.options.benefit
        return {fold(str(name)) for names in given for name in split_names(names or (), labels)}

    def headed(self, pattern: str, among: Iterable[int] | None = None) -> int | None:
        """The first column whose header matches."""
        headers = self.headers
        columns = self.free(COLUMNS) if among is None else among
        return next((at for at in columns if header_matches(pattern, headers[at])), None)

    def named(self, wanted: Cols | None) -> list[int]:
        """The columns that an option names. Other names may be those of the reshaped table."""
        found, headers = [], self.headers if wanted is not None else []
        for name in () if wanted is None else split_names(wanted, headers):
            try:
                found.append(find_column(name, headers))
            except InputError:
                continue
        return found

    @property
    def unused(self) -> list[int]:
        """The columns that --ignore names by header. Its positions refer to the reshaped table."""
        names = split_names(self.options.ignore, self.headers)
        return self.named([name for name in names if not str(name).isdecimal()])

    def describe(self, axis: int, at: int) -> str:
        """As in "row 9 ('Total')"."""
        label = self.labels(axis)[at]
        return self.cells.position(axis, at) + (f" ({quoted(label)})" if label else "")

    def as_role(self, axis: int, lines: int | Iterable[int], role: str) -> dict[str, list[str]]:
        """The keyword that gives these lines a role, by their labels where those are unique."""
        keys = (
            self.unique_label(axis, at) or self.cells.grid.address(self.cells.position(axis, at))
            for at in (lines if isinstance(lines, Iterable) else [lines])
        )
        return {"role": [f"{key}={role}" for key in keys]}

    def unique_label(self, axis: int, at: int) -> str:
        """A line's label if it is short, is easy to type in --role and finds no other line."""
        label = self.labels(axis)[at]
        plain = re.fullmatch(r"[^\W\d][^!=]{1,40}", label) and not position_of(label)
        return label if plain and self._found_by(label) == [(axis, at)] else ""

    def ask(
        self,
        question: str,
        choices: Answers,
        line: tuple[int, int] | None = None,
        stops: bool = True,
    ) -> None:
        """Raise a doubt about the block, or about one of its lines."""
        area = self.cells.area
        if line is not None:
            number = int(self.cells.numbers[line[0]][line[1]])
            ends = ("top", "bottom") if line[0] == ROWS else ("left", "right")
            area = Area(**area._asdict() | dict.fromkeys(ends, number))
        place = self.cells.grid.address(area)
        offers = [Choice(label, keywords) for label, keywords in choices.items()]
        self.doubts.append(Doubt(f"{self.cells.grid.source}: {question}", offers, stops, place))

    def ask_role(
        self,
        axis: int,
        lines: int | Sequence[int],
        question: str,
        meanings: Mapping[str, str],
        stops: bool = True,
    ) -> None:
        """Raise a doubt about what some lines are. `meanings` gives the role for each answer."""
        choices = {label: self.as_role(axis, lines, role) for label, role in meanings.items()}
        first = lines[0] if isinstance(lines, Sequence) else lines
        self.ask(question, choices, (axis, first), stops)

    def without_items(self) -> InputError:
        source = self.cells.grid.source
        return InputError(f"{source} has a header and no items. Add one row for each item.")

    def follow_roles(self, by_label: bool) -> None:
        """Apply --role by position, and also `by_label` once the header is known."""
        for stated in stated_roles(self.options):
            sheet, key, role = stated
            role = "values" if role in _VALUES else role
            if role not in LINE_ROLES or fold(sheet) not in ("", fold(self.cells.grid.title)):
                continue
            if position := position_of(key):
                axis, number = position
                found = [
                    (axis, int(at)) for at in np.flatnonzero(self.cells.numbers[axis] == number)
                ]
            else:
                found = self._found_by(key) if by_label else []
            for axis, at in found:
                self.lines[axis][at] = Line("", role)
                self.stated.add((axis, at))
                self.matched.add(stated)

    def _found_by(self, label: str) -> list[tuple[int, int]]:
        wanted = fold(label)
        columns = [(COLUMNS, at) for at, text in enumerate(self.headers) if fold(text) == wanted]
        rows = [(ROWS, at) for at, text in enumerate(self.labels(ROWS)) if fold(text) == wanted]
        return columns + [row for row in rows if row[1] not in (self.top, self.upper)]

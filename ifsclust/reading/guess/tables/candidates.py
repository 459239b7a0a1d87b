"""The candidates in one sheet: stacked parts are joined, and steps of working are recognized."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile

import attrs
import numpy as np

from ifsclust.errors import InputError
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area
from ifsclust.reading.guess.cells import TEXT, Cells
from ifsclust.reading.guess.lines.arithmetic import follows, is_scaled
from ifsclust.reading.guess.lines.arrangement import guess_block
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.tables.blocks import blocks_of
from ifsclust.reading.guess.tables.candidate import Candidate
from ifsclust.reading.guess.words import header_matches, words
from ifsclust.reading.options import ReadOptions
from ifsclust.text.labels import fold

_MOST_COMPARED, _COPIES_DRAFTED = 20, 8


@attrs.frozen
class Drafter:
    """Makes the drafts of a file's blocks.

    Attributes:
        errors: Why some blocks are no tables at all.
        copies: The drafts so far, by the layout and the labels that they share.
    """

    options: ReadOptions
    errors: list[InputError] = attrs.Factory(list)
    copies: dict[Hashable, list[Draft]] = attrs.Factory(dict)

    def candidates(self, blocks: Sequence[Cells]) -> Iterator[Candidate]:
        for cells in blocks:
            try:
                yield Candidate(self._draft(cells))
            except InputError as error:
                self.errors.append(error)

    def _draft(self, cells: Cells) -> Draft:
        """A panel may fill in hundreds of copies of one form. The first few decide for the rest."""
        # The first text is left out, since it may be the name of the expert.
        labels = tuple(cells.text[cells.kind == TEXT][1:])
        earlier = self.copies.setdefault((cells.area, cells.kind.tobytes(), labels), [])
        if len(earlier) == _COPIES_DRAFTED and not self.options.role:
            model = earlier[0]
            if not any(x.lines != model.lines or x.doubts or x.reshaped for x in earlier):
                return model.copied_to(cells)
        draft = guess_block(cells, self.options)
        if len(earlier) < _COPIES_DRAFTED:
            earlier.append(draft)
        return draft


def blocks_under(sheet: Cells, header: int | None) -> list[Cells]:
    """A sheet's blocks, or only the one that holds the row which the user calls its header."""
    blocks = blocks_of(sheet)
    if not header or len(blocks) == 1:
        return blocks
    below = blocks_of(sheet.within(Area(max(header - 2, 1), 1)))
    return [each for each in below if header in each.numbers[ROWS]] or [sheet]


def candidates_in(sheet: Cells, blocks: Sequence[Cells], drafter: Drafter) -> list[Candidate]:
    """The candidates that a sheet's blocks make. One that continues another is joined to it."""
    found, options = list[Candidate](), drafter.options
    for each in drafter.candidates(blocks):
        if found and (weights := _weights_shown_by(each.draft, found[-1].draft)):
            found[-1] = Candidate(guess_block(found[-1].cells, options, roles={weights: "weights"}))
            continue
        above = [at for at, x in enumerate(found) if x.cells.area.left == each.cells.area.left]
        if not above or is_working(each, found) or not _continues(each, found[above[-1]]):
            found.append(each)
            continue
        upper, lower = found[above[-1]].cells.area, each.cells.area
        whole = sheet.within(
            upper._replace(bottom=lower.bottom, right=max(upper.right, lower.right))
        )
        roles = {}
        if each.draft.top != NONE and not _repeats_header(each.draft, found[above[-1]].draft):
            # The lower block has a header of its own, which must not be read as an item.
            row = whole.numbers[ROWS].searchsorted(each.cells.numbers[ROWS][each.draft.top])
            roles[ROWS, int(row)] = "labels"
        found[above[-1]] = Candidate(guess_block(whole, options, roles=roles))
    return found


def _header_pairs(lower: Draft, upper: Draft) -> list[tuple[str, str]]:
    """For each column of values in the lower block, its own header and that of the upper block."""
    above = dict(zip(upper.cells.numbers[COLUMNS].tolist(), upper.headers, strict=True))
    valued, headers, numbers = lower.valued, lower.headers, lower.cells.numbers[COLUMNS].tolist()
    columns = [at for at in lower.body(COLUMNS) if valued[at] or not valued.any()]
    return [(headers[at], above.get(numbers[at], "")) for at in columns]


def _repeats_header(lower: Draft, upper: Draft) -> bool:
    return all(own == above for own, above in _header_pairs(lower, upper))


def _continues(lower: Candidate, upper: Candidate) -> bool:
    """Whether a block belongs under the header of the one above: it repeats it, or has none."""
    if lower.cells.area.top <= upper.cells.area.bottom or upper.draft.top == NONE:
        return False
    if upper.is_square or (upper.sources and not lower.sources):
        return False  # Typed ratings are no part of a matrix, or of a step of working.
    pairs = _header_pairs(lower.draft, upper.draft)
    covered = [own for own, above in pairs if above]
    if not pairs or not lower.lines[0] or 3 * len(covered) < 2 * len(pairs):
        return False
    unheaded = 2 * sum(map(bool, covered)) < len(covered)
    return _repeats_header(lower.draft, upper.draft) or (unheaded and lower.is_table)


def _weights_shown_by(step: Draft, table: Draft) -> tuple[int, int] | None:
    """The axis and index of the weights in a `table`, if a later `step` shows which line they are.

    The step shows it if it lacks just that line, and holds the other lines times that one.
    """
    if NONE in (step.top, step.side, table.top, table.side) or not table.cells.whole:
        return None
    places = []
    for axis in ROWS, COLUMNS:
        own, later = (
            {draft.labels(axis)[at]: at for at in draft.body(axis)} for draft in (table, step)
        )
        places.append((own, later, [label for label in own if label in later]))
    for axis in ROWS, COLUMNS:
        (own, later, items), (own_across, later_across, criteria) = places[axis], places[1 - axis]
        missing = [at for label, at in own.items() if label not in later]
        if len(missing) != 1 or min(len(items), len(criteria)) < 2:
            continue
        marks = table.numbers(axis, [own_across[label] for label in criteria])
        points = step.numbers(axis, [later_across[label] for label in criteria])
        weights = marks[missing[0]]
        exact = marks[[own[label] for label in items]] * weights
        if is_scaled(
            points[[later[label] for label in items]].ravel(), exact.ravel(), weights.sum()
        ):
            return axis, missing[0]
    return None


def is_working(later: Candidate, others: Sequence[Candidate]) -> bool:
    """Whether a block is computed from another table: by its formulas, or by its numbers."""
    for other in others if later.sources else ():
        if later.uses(other) and (other.is_table or other.sources) and not other.uses(later):
            return True
    before = takewhile(lambda each: each is not later, others[:_MOST_COMPARED])
    return not later.expert and any(_follows(later, each) for each in before)


def _follows(later: Candidate, earlier: Candidate) -> bool:
    """Whether a block has the items of an earlier table, and its numbers rescaled or ranked."""
    count = len(earlier.items)
    # A step of the working may add a few lines, such as the ideal solutions.
    if not earlier.is_table or later.items[:3] != earlier.items[:3]:
        return False
    if not 0 <= len(later.items) - count <= 3:
        return False
    new, old = later.array("value")[:count], earlier.array("value")
    names = [name for name in later.criteria if name and name in earlier.criteria]
    if 2 * len(names) > len(later.criteria):
        new = new[:, [later.criteria.index(name) for name in names]]
        old = old[:, [earlier.criteria.index(name) for name in names]]
    # Two experts, each on a sheet of their own, may agree on every mark of a small table.
    agreeing = count < 30 and later.sheet != earlier.sheet and np.array_equal(new, old)
    if new.shape[1] >= old.shape[1] and not agreeing and follows(new[:, : old.shape[1]], old):
        return True
    return any(
        header_matches(words("summary sheet"), title) or re.search(words("working"), fold(title))
        for title in later.titles
    )

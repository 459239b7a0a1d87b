"""Which of a block's rows are its header, and which column labels its rows."""

import re
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifsclust.errors import InputError, counted, listed
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import BLANK, EMPTY, NUMBER, RATING, TEXT
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import (
    CRITERION,
    LABELLED_DIRECTIONS,
    bookkeeping,
    header_matches,
    is_name_header,
    words,
)
from ifsclust.reading.sheet import named_rows
from ifsclust.text.labels import fold
from ifsclust.values import Bools, Ints

_TOP_ROWS = 40


def find_header(draft: Draft) -> None:
    """Set the draft's `top`, `upper` and `side`, and leave out ruled lines."""
    cells, asked = draft.cells, draft.options.header
    for at, row in enumerate(cells.text[:5]):
        if any(row) and all(re.fullmatch("[-=:+ ]{3,}|", cell) for cell in row):
            draft.give(ROWS, at, "ignored")
    comments = list(
        takewhile(lambda at: cells.text[at, 0].startswith("#"), range(len(cells.text) - 1))
    )
    if (cells.kind[len(comments)] < NUMBER).all():
        draft.give(ROWS, comments, "ignored")
    # A data set may start with its numbers of rows and columns.
    sizes = [str(len(cells.grid.rows) - 1), str(cells.shape[COLUMNS])]
    if cells.text[0, :2].tolist() == sizes and not cells.text[0, -1]:
        draft.give(ROWS, 0, "ignored")
    if cells.grid.headers is not None:
        draft.top = 0
    elif stated := draft.having(ROWS, "criteria", "items"):
        draft.top = stated[-1]
    elif asked:
        if asked not in cells.numbers[ROWS]:
            raise InputError(f"{cells.grid.source}: --header is {asked}, but that row is empty.")
        _choose(draft, int(cells.numbers[ROWS].searchsorted(asked)))
    elif asked is None and not _survey_header(draft):
        _choose(draft, None)
        _find_spanning_row(draft)
    if not draft.body(ROWS):
        raise draft.without_items()
    _find_side(draft)


def _choose(draft: Draft, asked: int | None) -> None:
    """Take as the header the last row above the values that labels over a third of their columns.

    `asked` is the row that --header gives. The row above the header may become its upper row, or
    may turn out to be the header itself.
    """
    text, kind = draft.cells.text, draft.cells.kind
    rows, filled = draft.free(ROWS), (kind != EMPTY).sum(axis=1)
    usual_width = np.median(filled[len(filled) // 2 :])
    full = [at for at in rows if 2 * filled[at] > usual_width]
    # The lower half of the block is past any titles, so it shows which columns hold values.
    lower = kind[full[len(full) // 2 :]]
    numbers, ratings = ((lower == each).sum(axis=0) for each in (NUMBER, RATING))
    valued = (numbers + ratings > 0) & (numbers + ratings >= (lower == TEXT).sum(axis=0))
    if not valued.any():
        draft.top = asked if asked is not None else next(iter(full or rows), NONE)
        return
    found = _labelling_rows(draft, valued, np.where(numbers < ratings, RATING, NUMBER))
    if asked is not None:
        found = sorted({asked, *(at for at in found if abs(at - asked) == 1)})

    def cover(at: int) -> Bools:
        return np.asarray((text[at] != "") & valued)

    def distinct(at: int) -> bool:
        return len(set(text[at][cover(at)])) == int(cover(at).sum())

    wide = [at for at in found if 3 * cover(at).sum() > valued.sum() or at == asked]
    # A copy of the header among the items is no second row of it.
    wide = [at for at in wide if at == wide[0] or (text[at] != text[wide[0]]).any()]
    if not wide:
        first = next((at for at in full if (kind[at] >= NUMBER).any()), NONE)
        sparse = [at for at in found if filled[at] > 1]
        draft.top = first if _numbers_head(draft, first, valued) else sparse[-1] if sparse else NONE
        return
    draft.top, gaps = wide[-1], draft.cells.after_gap(ROWS)
    for above in reversed([at for at in found if at < draft.top and filled[at] > 1]):
        if gaps[above + 1 : draft.top + 1].any() and distinct(draft.top):
            break
        complete = distinct(above) and not (cover(draft.top) & ~cover(above)).any()
        corners = (text[[above, draft.top]][:, ~valued] != "").sum(axis=1)
        stated = asked == draft.top or any(
            header_matches(CRITERION, x) for x in text[draft.top, :2]
        )
        if complete and corners[0] >= corners[1] and not stated:
            # The row above names every column, so the lower one only adds units or the like.
            draft.give(ROWS, draft.top, "labels")
            draft.notes.append(
                f"Read {draft.cells.position(ROWS, draft.top)} as part of the header."
            )
            draft.top = above
            continue
        # Otherwise the row above groups the columns, as "Acme" does over "Score" and "Points".
        if not (complete and corners[1]) and (text[above] != text[draft.top]).any():
            draft.upper = above
        break


def _find_spanning_row(draft: Draft) -> None:
    """Where a header repeats a few words, a row above may tell their columns apart."""
    text, kind = draft.cells.text, draft.cells.kind
    if draft.upper != NONE or draft.top == NONE:
        return
    named = text[draft.top] != ""
    if len(set(text[draft.top, named])) > 0.7 * named.sum():
        return
    for at in reversed(range(max(draft.top - 3, 0), draft.top)):
        # Each text spans the columns up to the next one, as a merged cell does.
        spans = np.cumsum(kind[at] == TEXT)[named]
        distinct = len(set(zip(spans, text[draft.top, named], strict=True))) == named.sum()
        if distinct and at not in draft.lines[ROWS] and (kind[at] < NUMBER).all():
            draft.upper = at
            return


def _labelling_rows(draft: Draft, valued: Bools, usual: Ints) -> list[int]:
    """The top rows that have labels, and not values, in the `valued` columns.

    `usual` is the kind of cell that each column mostly holds.
    """
    text, kind = draft.cells.text[:_TOP_ROWS, valued], draft.cells.kind[:_TOP_ROWS, valued]
    found: list[int] = []
    # One row of values, such as the weights, may stand between two rows of the header.
    rows_of_values = 0
    for at in [at for at in draft.free(ROWS) if at < _TOP_ROWS]:
        said, labels = kind[at] > BLANK, kind[at] == TEXT
        if not (found or rows_of_values):
            labels = _unlike_the_cells_below(text[at:], kind[at], usual[valued])
        elif rows_of_values:
            labels &= [not cell[:1].isdigit() for cell in text[at]]  # "242 kbps" is a value.
        directions = [fold(cell) for cell in text[at, said]]
        if len(directions) > 1 and LABELLED_DIRECTIONS.keys() >= set(directions):
            # A row of directions is no header. But a first row such as "Name, High, Low" is one.
            repeats = len(set(directions)) < len(directions)
            if repeats or found or not draft.cells.text[at, 0]:
                continue
        mixed = bool(found) and not labels[said].all()
        if not labels.any() or 2 * labels.sum() < said.sum() + mixed:
            rows_of_values += bool(said.any())
            if rows_of_values > (1 if found else 2):
                break
            continue
        # Below a complete header, a named row with one cell of text is an item with a typo.
        named = draft.cells.text[at, ~valued].any() or draft.cells.kind[at, 0] == TEXT
        slip = found and labels.sum() == 1 and named and text[found[-1]].all()
        if slip or rows_of_values > (0 if mixed else 1):
            break
        found.append(at)
        rows_of_values = 0
    return found


def _unlike_the_cells_below(text: NDArray[Any], kinds: Ints, usual: Ints) -> Bools:
    """Which cells of the first row differ in kind from those below, as "High" does over prices.

    A number differs too if no cell below has its unit, as with the header "1Y" over percentages.
    """
    unlike = np.asarray((kinds > BLANK) & (kinds != usual))
    for at in np.flatnonzero(kinds == NUMBER):
        if (unit := text[0, at][-1]).isalpha():
            unlike[at] = not any(below.endswith(unit) for below in text[1:, at])
    return unlike


def _numbers_head(draft: Draft, row: int, valued: Bools) -> bool:
    """Whether a row that holds values is the header all the same, as a row of years is."""
    text, kind = draft.cells.text, draft.cells.kind
    if row == NONE or row + 1 == len(text):
        return False
    corner = text[row, 0]
    if is_name_header(corner) or header_matches(CRITERION, corner):
        return True
    at = np.flatnonzero(kind[row] == NUMBER)
    names = text[row, at].tolist()
    if not corner and kind[row + 1, 0] == TEXT:
        # A row of weights may lack a label too, but has fractions.
        return all(name.isdecimal() for name in names)
    if len(names) < 2 or not all(name.isdecimal() for name in names):
        return False
    if all(re.fullmatch("(19|20)[0-9]{2}", name) for name in names):
        below = all(re.fullmatch("(19|20)[0-9]{2}", cell) for cell in text[row + 1, at])
        return sorted(set(names)) in (names, names[::-1]) and not below
    if not any(names == list(map(str, range(first, first + len(names)))) for first in (0, 1)):
        return False
    # The row counts the columns. But a short run such as 1, 2, 3 may also be an item's scores.
    fractions = len(text) > row + 3 and not any(x.isdecimal() for x in text[row + 1 :, at].ravel())
    worded = header_matches(f"{words('counted', 'numbered', 'expert')}s?", corner)
    # If the names below are P1, P2 and so on, then a first cell such as "Pupil" is their header.
    numbered = all(re.search(r"\D[0-9]+$", name) for name in text[row + 1 :, 0])
    unlike = (numbered and not corner[-1:].isdecimal()) or TEXT in kind[row][valued]
    return worded or unlike or fractions or len(names) > 5


def _survey_header(draft: Draft) -> bool:
    """Set the header of an export from Qualtrics or SurveyMonkey, which takes several rows."""
    if draft.cells.shape[ROWS] < 3:
        return False
    codes, texts, third = draft.cells.text[:3].tolist()
    own = bookkeeping(texts if codes[0] == "V1" else codes)
    if any(fold(texts[at]).replace(" ", "") == "responseid" for at in own):
        draft.top = 1
        draft.give(ROWS, [0, 2] if third[0].startswith('{"ImportId"') else [0], "labels")
    elif own and "collector id" in map(fold, codes) and not any(texts[at] for at in own):
        draft.upper, draft.top = 0, 1
    return draft.top != NONE


def _find_side(draft: Draft) -> None:
    """Choose the column of the rows' labels: one headed "Criterion", or else the most varied."""
    rows = draft.body(ROWS)
    kind, text, valued = draft.cells.kind[rows], draft.cells.text[rows], draft.valued
    if stated := draft.having(COLUMNS, "criteria", "items"):
        draft.side = stated[-1]
        return
    texts = [at for at in draft.free(COLUMNS) if not valued[at] and (kind[:, at] == TEXT).any()]
    scored = (kind >= NUMBER).any(axis=1) | (not valued.any())
    counts = {at: len(set(text[scored, at]) - {""}) for at in texts[:20]}
    named = [at for at in counts if header_matches(CRITERION, draft.headers[at])]
    # Remarks to the right of the values differ too, so those to the left come first.
    left = [at for at in counts if valued[at:].any()]
    stated = [at for at in named if 2 * counts[at] > max(counts.values())]
    if among := stated or left or list(counts):
        most = max(counts[at] for at in among)
        draft.side = next(at for at in among if counts[at] >= 0.8 * most)


def check_widths(draft: Draft) -> None:
    """In a text file, refuse rows with more cells than the header, and note those with fewer."""
    grid, (rows, columns) = draft.cells.grid, draft.cells.numbers
    if grid.widths is None or draft.options.area:
        return
    ends = rows[draft.body(ROWS)]
    body = (grid.rows >= ends[0]) & (grid.rows <= ends[-1])
    body &= ~np.isin(
        grid.rows, rows[[at for at, line in draft.lines[ROWS].items() if line.role != "values"]]
    )
    widths, numbers = grid.widths[body], grid.rows[body]
    width = int(np.bincount(widths).argmax())
    if draft.top != NONE:
        width = int(grid.widths[np.isin(grid.rows, rows[[draft.top, max(draft.upper, 0)]])].max())
    named = max(
        (int(n) for n, name in zip(columns, draft.headers, strict=True) if name), default=width
    )
    long, short = widths > width, widths < min(named, width)
    if long.any():
        # Separators at the end of a row do no harm if nothing follows them.
        beyond = grid.cells.get_columns()[int(grid.columns.searchsorted(min(named, width) + 1)) :]
        filled = [cells.is_not_null().to_numpy()[body] for cells in beyond]
        long &= np.any(filled, axis=0)
    if draft.top != NONE and long.all() and np.ptp(widths) == 0:
        names = draft.cells.text[draft.body(ROWS), 0]
        if (
            widths[0] == width + 1
            and len(set(names)) == len(names)
            and not is_name_header(draft.headers[0])
        ):
            # R writes no header cell over the items' names.
            headers = draft.headers
            draft.lines[COLUMNS].clear()
            draft.give(COLUMNS, 0, "items", criterion="item")
            for at, name in enumerate(headers[:-1], 1):
                draft.give(COLUMNS, at, criterion=name)
            draft.notes.append("The header is one cell short, so the first column names the items.")
            return
        raise InputError(
            f"{grid.source}: the header has {counted(width, 'name')}, but every row has "
            f"{widths[0]} values. Add the missing name, or the separator between two."
        )
    if len(bad := np.flatnonzero(long | short if grid.separator == " " else long)):
        found = [f"row {numbers[i]} has {counted(widths[i], 'value')}" for i in bad[:6]]
        fix = "Remove the extra separator, or put quotes around a cell that holds one."
        if grid.separator == " ":
            fix = "Write a blank as ?, and put quotes around a cell that holds a space."
        have = counted(width, "column")
        raise InputError(f"{grid.source} has {have}, but {listed(found, total=len(bad))}. {fix}")
    if short.any():
        draft.notes.append(
            f"Read the cells missing from the end of {named_rows(numbers[short])} as blank."
        )

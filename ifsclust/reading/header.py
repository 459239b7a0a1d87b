"""Which of a grid's first rows is the header, and what it calls each column."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ifsclust.criteria.kinds import KINDS, shapes
from ifsclust.criteria.kinds.text import Vocabulary
from ifsclust.labels import fold
from ifsclust.reading.keywords import (
    PARTS,
    SHORT_PARTS,
    bookkeeping,
    header_matches,
    is_name_header,
    words,
)
from ifsclust.values import Bools, Ints

TOP_ROWS = 50
EMPTY, BLANK, TEXT, NUMBER, RATING, ANSWER, LETTER = range(7)


class Top(NamedTuple):
    """A grid's first rows: their text, and a (rows, columns) code for what each cell is."""

    text: list[list[str]]
    codes: Ints
    kinds: Ints  # For each column, the code of most of its cells well below any header.

    @property
    def valued(self) -> Bools:
        return self.kinds >= NUMBER


class Header(NamedTuple):
    """Rows before `first` are a title, those from `body` on are items, and the rest the header."""

    first: int
    body: int
    names: list[str]


def classify_top(cells: pl.DataFrame, vocabulary: Vocabulary) -> Top:
    """Tell what each cell of the first rows is."""
    head = cells.head(TOP_ROWS)
    code = (
        pl.when(pl.col("key") == "")
        .then(EMPTY)
        .when("blank")
        .then(BLANK)
        .when("number")
        .then(NUMBER)
        .when(pl.any_horizontal(KINDS.keys() - {"yes/no"}) & ~pl.col("word"))
        .then(RATING)
        .when(pl.any_horizontal("word", "yes/no") & (pl.col("key").str.len_bytes() == 1))
        .then(LETTER)
        .when("word")
        .then(RATING)
        .when("yes/no")
        .then(ANSWER)
        .otherwise(TEXT)
    )
    flat = pl.concat(head.get_columns(), rechunk=True)
    # Plain numbers are most of a wide table, and need no patterns.
    plain = flat.cast(pl.Float64, strict=False).is_finite().fill_null(False).to_numpy()
    plain = plain & (not vocabulary.own and not vocabulary.missing)
    found = np.full(len(flat), NUMBER)
    found[~plain] = shapes(flat.filter(~plain), vocabulary).select(code).to_series().to_numpy()
    codes = found.reshape(head.width, head.height).T
    lower = codes[len(codes) // 2 :]
    choices = np.array([NUMBER, RATING, ANSWER, TEXT])
    votes = (lower == choices[:, None, None]).sum(axis=1)
    kinds = np.where(votes.any(axis=0), choices[votes.argmax(axis=0)], EMPTY)
    # A letter such as G or T is a value only among longer ones.
    kinds[(kinds == EMPTY) & (lower == LETTER).any(axis=0)] = TEXT
    codes = np.where(
        codes == LETTER, np.where(np.isin(kinds, (RATING, ANSWER)), kinds, TEXT), codes
    )
    text = [[" ".join((cell or "").strip("\ufeff").split()) for cell in r] for r in head.rows()]
    return Top(text, codes, kinds)


def find_header(top: Top, rows: Ints) -> Header:
    """The header among the rows with these numbers. Where there is none, `first` is `body`."""
    if found := _survey_header(top) or _pair_header(top):
        return found
    filled = (top.codes != EMPTY).sum(axis=1)
    usual = float(np.ceil(np.median(filled[len(filled) // 2 :])))
    start = _first_full_row(top, rows, filled, usual)
    if not _is_header(top, start):
        above = [row for row in range(start) if filled[row] > 1 and _labels_values(top, row)]
        if above and above[-1] == start - 1 and filled[start - 1] >= usual / 2:
            return Header(start - 1, start, top.text[start - 1])
        while start and (top.codes[start - 1] >= NUMBER).any():
            start -= 1
        return Header(start, start, [""] * len(top.kinds))
    if start + 2 < len(filled) and _labels_values(top, start + 1):
        below = [cell for cell in top.text[start + 1] if cell]
        over_values = [cell for cell, v in zip(top.text[start], top.valued, strict=True) if v]
        unlabelled = top.codes[start + 1, top.kinds == TEXT] <= BLANK
        if joined := merged_header(top, start):
            return joined
        if "" in over_values or len(set(over_values)) < len(over_values):
            start += int(len(below) >= usual - 1)
        elif (unlabelled.size and unlabelled.all()) or all(cell[0] in "([" for cell in below):
            return Header(start, start + 2, top.text[start])  # A row of units.
    names = top.text[start]
    if start and filled[start - 1] > 1:
        if len(set(names) - {""}) < filled[start]:
            return Header(start - 1, start + 1, _joined(top.text[start - 1], names, " "))
        if not names[0] and top.kinds[0] == TEXT and is_name_header(top.text[start - 1][0]):
            return Header(start - 1, start + 1, [top.text[start - 1][0], *names[1:]])
    return Header(start, start + 1, names)


def merged_header(top: Top, row: int) -> Header | None:
    """Two rows, where some headers span both and others stand under a wider one."""
    if row + 2 >= len(top.text):
        return None
    upper, lower = top.text[row : row + 2]
    cells = list(zip(upper, lower, top.valued, strict=True))
    spans = any(up and not low and valued for up, low, valued in cells)
    under = [at for at, (up, low, valued) in enumerate(cells) if low and valued and not up]
    if not (spans and under) or (top.codes[row + 1] > TEXT).any():
        return None
    names = [low or up for up, low, _ in cells]
    repeated = len(set(names) - {""}) < sum(map(bool, names))
    return Header(row, row + 2, _joined(upper, lower, " ") if repeated else names)


def _survey_header(top: Top) -> Header | None:
    """Qualtrics puts the questions in a second row, and SurveyMonkey their parts."""
    if len(top.text) < 3:
        return None
    codes, texts = top.text[:2]
    if codes[0] == "V1" and bookkeeping(texts):  # Its older exports number their own columns.
        return Header(0, 2, texts)
    if not (own := bookkeeping(codes)):
        return None
    if any(fold(texts[at]) == "response id" for at in own):
        names = [codes[at] if at in own else text or codes[at] for at, text in enumerate(texts)]
        return Header(0, 2 + top.text[2][0].startswith('{"ImportId"'), names)
    if "collector id" not in map(fold, codes) or any(texts[at] for at in own):
        return None
    names, question = [], ""
    for above, part in zip(codes, texts, strict=True):
        question = above or question
        plain = fold(part) in ("", "response", "open ended response")
        names.append(question if plain else part if " - " in part else f"{question} [{part}]")
    return Header(0, 2, names)


def _first_full_row(top: Top, rows: Ints, filled: Ints, usual: float) -> int:
    # A title fills few cells, and export details such as "Rows, 25" fill two.
    full = (filled > usual / 2) & (filled >= min(usual, 3))
    full |= (top.codes[:, 0] == EMPTY) & (filled >= usual - 1)
    start = int(full.argmax())
    # Comment lines may hold separators too.
    plain = next((row for row, cells in enumerate(top.text) if not cells[0].startswith("#")), 0)
    if plain > start and full[plain] and _labels_values(top, plain):
        return plain
    # A title may also be wide, if a gap sets it off from a header that comes before any value.
    values = top.codes[:, top.valued]
    for row in range(start + 1, len(filled)):
        if (values[row - 1] == top.kinds[top.valued]).any() or values.shape[1] < 2:
            break
        if rows[row] > rows[row - 1] + 1 and (values[row] == TEXT).all():
            return row
    return start


def _labels_values(top: Top, row: int) -> bool:
    """Whether, over the columns of values, at least half of a row's cells are something else."""
    codes, kinds = top.codes[row, top.valued], top.kinds[top.valued]
    differ = (codes > BLANK) & (codes != kinds)
    return bool(differ.any() and 2 * differ.sum() >= (codes > BLANK).sum())


def _is_header(top: Top, row: int) -> bool:
    names = top.text[row]
    if not top.valued.any() or _labels_values(top, row):
        return True
    if top.codes[row, 0] == TEXT and (top.kinds[0] == NUMBER or is_name_header(names[0])):
        return is_name_header(names[0])
    if not names[0] and top.kinds[0] == TEXT:
        return True
    # Numbers head columns when they are years, or count the columns of other numbers.
    at = np.flatnonzero(top.codes[row] == NUMBER)
    if len(at) < 2 or row + 1 == len(top.text) or not all(names[i].isdecimal() for i in at):
        return False
    if all(re.fullmatch("(19|20)[0-9]{2}", names[i]) for i in at):
        years = [names[i] for i in at]
        below = (re.fullmatch("(19|20)[0-9]{2}", top.text[row + 1][i]) for i in at)
        return sorted(set(years)) in (years, years[::-1]) and not all(below)
    counts = any([names[i] for i in at] == list(map(str, range(n, n + len(at)))) for n in (0, 1))
    fractions = all(not cells[i].isdecimal() for cells in top.text[row + 1 :] for i in at)
    corner = header_matches(f"({words('counted', 'numbered', 'expert', 'criterion')}s?)?", names[0])
    # P1 and P2 below "Pupil" show that it is none of them.
    numbered = [cells[0][-1:].isdecimal() for cells in top.text[row:]]
    odd = not numbered[0] and all(numbered[1:]) and top.kinds[0] == TEXT
    return counts and (corner or odd or len(at) > 5 or (fractions and len(top.text) > row + 3))


def _pair_header(top: Top) -> Header | None:
    """A row of criteria over a row that says mu and nu, as merged cells are saved."""
    for row in range(1, len(top.text)):
        if (top.codes[row] == NUMBER).any() or (row > 2 and (top.codes[row - 1] == NUMBER).any()):
            continue
        lower = [SHORT_PARTS.get(cell, cell) for cell in top.text[row]]
        parts = [PARTS.get(fold(cell)) for cell in lower]
        if "mu" in parts and "nu" in parts and top.text[row - 1][parts.index("mu")]:
            upper = top.text[row - 1]
            names = [
                joined if part else low or up
                for joined, part, low, up in zip(
                    _joined(upper, lower, "_"), parts, lower, upper, strict=True
                )
            ]
            return Header(row - 1, row + 1, names)
    return None


def _joined(upper: Sequence[str], lower: Sequence[str], gap: str) -> list[str]:
    names, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above or group
        names.append(f"{group}{gap}{below}" if group and below else below or above)
    return names

"""Tables stacked under one header: more items, more criteria, or the same by another expert."""

import re

import numpy as np

from ifsclust.errors import listed
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.cells import BLANK, EMPTY
from ifsclust.reading.guess.lines.draft import NONE, Answers, Draft
from ifsclust.reading.guess.words import is_expert_title
from ifsclust.reading.sheet import quoted
from ifsclust.text.labels import fold


def find_sections(draft: Draft) -> None:
    """Leave out copies of the header, and give the sections' titles their role."""
    if draft.top == NONE:
        return
    text, kind = draft.cells.text, draft.cells.kind
    side, rows, copies = max(draft.side, 0), draft.body(ROWS), _copies_of_header(draft)
    alone = ((kind != EMPTY).sum(axis=1) == 1) & (kind[:, : side + 1] > BLANK).any(axis=1)
    body = [at for at in rows if at not in copies and not alone[at]]
    labels = [fold(text[at, side]) for at in body]
    repeated = draft.side != NONE and 0 < len(set(labels)) <= 0.7 * len(labels)
    # A title stands alone in its row, over a copy of the header or over rows that come again.
    titles = [at for at in rows if alone[at] and at + 1 in rows and not alone[at + 1]]
    titles = [at for at in titles if repeated or at + 1 in copies]
    above, first_title = (draft.top if draft.upper == NONE else draft.upper) - 1, ""
    if not titles:
        # Each section may have its title in the corner of its own header.
        titles = [at for at in copies if text[at, side] not in ("", text[draft.top, side])]
        first_title = text[draft.top, side] if titles else ""
    elif titles[0] > rows[0] and above >= 0 and alone[above]:
        titles.insert(0, above)
    sections = np.searchsorted(titles, body).tolist()
    if repeated and len(set(zip(sections, labels, strict=True))) < 0.9 * len(labels):
        # The labels repeat within a section too, so the sections are no copies of one table.
        repeated = False
        titles = [at for at in titles if copies and (at + 1 in copies or at < draft.top)]
    if titles:
        names = list(filter(None, [first_title, *(next(filter(None, text[at])) for at in titles)]))
        if repeated or all(map(is_expert_title, names)):
            role = _role_of_titles(draft, names, labels, titles)
            if first_title or titles[0] > rows[0]:
                draft.block[role] = first_title or "untitled"
            draft.give(COLUMNS, [side] if role == "item" else [], "experts")
        else:
            role = "category"
            draft.notes.append(f"Joined the tables that have the same header: {listed(names)}.")
        draft.give(ROWS, titles, f"{role} heading")
    draft.give(ROWS, copies, "ignored")
    draft.repeats_header = _has_unseen_copies(draft)


def _copies_of_header(draft: Draft) -> list[int]:
    """The rows that repeat a row of the header. The cell over the labels may differ."""
    text = draft.cells.text
    if text.shape[COLUMNS] > 2:
        text = np.delete(text, max(draft.side, 0), axis=1)
    heads = [text[at] for at in (draft.upper, draft.top) if at != NONE and text[at].any()]
    return [at for at in draft.body(ROWS) if any((text[at] == head).all() for head in heads)]


def _has_unseen_copies(draft: Draft) -> bool:
    """Whether a long file repeats its header, perhaps outside the sampled rows."""
    grid, corner = draft.cells.grid, draft.cells.text[draft.top, 0]
    if draft.cells.whole or grid.headers is not None or not corner:
        return False
    first_column = grid.cells[:, int(grid.columns.searchsorted(draft.cells.area.left))]
    return bool((first_column == corner).sum() > 1)


def _role_of_titles(draft: Draft, names: list[str], labels: list[str], titles: list[int]) -> str:
    """What the titles name, "expert" or "item", when all the sections have the same rows."""
    if stated := draft.having(ROWS, "expert heading", "item heading"):
        return draft.lines[ROWS][stated[0]].role.removesuffix(" heading")
    by_section = re.fullmatch("sections?", fold(str(draft.options.expert)))
    if by_section or all(map(is_expert_title, names)):
        return "expert"
    if all(map(is_expert_title, labels)):
        return "item"
    second = next(at for at in titles if at > draft.body(ROWS)[0])
    area = draft.cells.area._replace(bottom=int(draft.cells.numbers[ROWS][second - 1]))
    sheet = {"sheet": draft.cells.grid.title} if draft.cells.grid.title else {}
    shown = listed(list(map(quoted, names)), 3)
    choices: Answers = {
        f"Only the first table, {area}": {**sheet, "area": str(area)},
        f"Each table is one expert's: {shown}": {"expert": "section"},
        f"Each table is one item's: {shown}": draft.as_role(ROWS, titles, "item heading"),
    }
    draft.ask("several tables have the same rows and columns. Which should count?", choices)
    return "expert"

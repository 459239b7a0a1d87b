"""Tables stacked under one header: more items, more criteria, or the same ones by another expert."""

import re

import numpy as np

from ifsclust.errors import listed
from ifsclust.labels import fold
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area
from ifsclust.reading.guess.cells import BLANK, EMPTY
from ifsclust.reading.guess.lines.draft import NONE, Answers, Draft
from ifsclust.reading.guess.words import is_expert_title
from ifsclust.reading.sheet import quoted


def find_sections(draft: Draft) -> None:
    """Leave out repeats of the header, and give the sections' titles their role."""
    if draft.top == NONE:
        return
    text, kind = draft.cells.text, draft.cells.kind
    side, rows = max(draft.side, 0), draft.body(ROWS)
    others = np.arange(text.shape[COLUMNS]) != side
    heads = [at for at in (draft.upper, draft.top) if at != NONE and text[at, others].any()]
    copies = [at for at in rows if any((text[at, others] == text[j, others]).all() for j in heads)]
    copies = [at for at in copies if others.sum() > 1 or text[at, side] == text[draft.top, side]]
    alone = ((kind != EMPTY).sum(axis=1) == 1) & (kind[:, : side + 1] > BLANK).any(axis=1)
    titles = [at for at in rows if alone[at] and at + 1 in rows and not alone[at + 1]]
    body = [at for at in rows if at not in copies and not alone[at]]
    labels = [fold(text[at, side]) for at in body]
    repeated = 0 < len(set(labels)) <= 0.7 * len(labels) and draft.side != NONE
    if not repeated:
        titles = [at for at in titles if at + 1 in copies]
    renamed = [at for at in copies if text[at, side] not in ("", text[draft.top, side])]
    first = ""
    if renamed and not titles:
        titles, first = renamed, text[draft.top, side]
    elif (
        titles
        and titles[0] > rows[0]
        and (above := min(heads, default=0) - 1) >= 0
        and alone[above]
    ):
        titles.insert(0, above)
    names = [first] * bool(first) + [next(filter(None, text[at])) for at in titles]
    sections = np.searchsorted(titles, body)
    if repeated and len(set(zip(sections.tolist(), labels, strict=True))) < 0.9 * len(labels):
        repeated, titles = False, [at for at in titles if at + 1 in copies or at < draft.top]
        titles = titles if copies else []
    if titles:
        role = (
            _role_of_titles(draft, names, labels, titles)
            if repeated or all(map(is_expert_title, names))
            else "category"
        )
        draft.give(ROWS, titles, f"{role} heading")
        if role == "category":
            draft.notes.append(f"Joined the tables that have the same header: {listed(names)}.")
        elif first or titles[0] > rows[0]:
            draft.block[role] = first or "untitled"
        if role == "item":
            draft.give(COLUMNS, side, "experts")
    draft.give(ROWS, copies, "ignored")
    grid = draft.cells.grid
    if not draft.cells.whole and grid.headers is None and text[draft.top, 0]:
        # In a long file, copies of the header may stand among the rows that were not looked at.
        if (
            grid.cells[:, int(grid.columns.searchsorted(draft.cells.area.left))]
            == text[draft.top, 0]
        ).sum() > 1:
            draft.repeats_header = True


def _role_of_titles(draft: Draft, names: list[str], labels: list[str], titles: list[int]) -> str:
    """Whether sections that have the same rows are each an expert's, or each an item's."""
    if stated := draft.having(ROWS, "expert heading", "item heading"):
        return draft.lines[ROWS][stated[0]].role.split()[0]
    if all(map(is_expert_title, names)) or re.fullmatch(
        "sections?", fold(str(draft.options.expert))
    ):
        return "expert"
    if all(map(is_expert_title, labels)):
        return "item"
    second = next(at for at in titles if at > draft.body(ROWS)[0])
    area = draft.cells.area._replace(bottom=int(draft.cells.numbers[ROWS][second - 1]))
    sheet = {"sheet": draft.cells.grid.title} if draft.cells.grid.title else {}
    shown = listed(list(map(quoted, names)), 3)
    choices: Answers = {
        f"Only the first table, {Area(*area)}": {**sheet, "area": str(area)},
        f"Each table is one expert's: {shown}": {"expert": "section"},
        f"Each table is one item's: {shown}": draft.as_role(ROWS, titles, "item heading"),
    }
    draft.ask("several tables have the same rows and columns. Which should count?", choices)
    return "expert"

"""`LAYOUTS`: tables that are not one row for each item, and how to turn them into that."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from ifsclust.errors import InputError
from ifsclust.labels import SPACES, fold
from ifsclust.reading import forms, long_form, scorecards
from ifsclust.reading.identifiers import labels_of
from ifsclust.reading.keywords import EXPERT
from ifsclust.reading.options import LAYOUT_CHOICES
from ifsclust.reading.sheet import Sheet
from ifsclust.values import Bools


class Layout(NamedTuple):
    detect: Callable[[Sheet], bool]
    reshape: Callable[[Sheet], Sheet]


LAYOUTS: dict[str, Layout] = {}
_GUESSES = (*LAYOUT_CHOICES, "responses")


def register_layout(
    name: str, detect: Callable[[Sheet], bool], reshape: Callable[[Sheet], Sheet]
) -> None:
    """Teach the reader another layout of table, in files and frames alike.

    Args:
        name: A name that no other layout has.
        detect: Says whether a sheet has this layout. It sees every table, so keep it quick.
        reshape: Returns the sheet with a row for each item, or for each expert and item. Move
            cells with `Sheet.reshaped`, and tell the user with `Sheet.noted`.
    """
    if name in LAYOUTS:
        raise InputError(f"There is already a layout named {name!r}. Choose another name.")
    LAYOUTS[name] = Layout(detect, reshape)


def apply_layouts(sheet: Sheet) -> Sheet:
    """Reshape by each layout that is detected, in the order in which they were registered.

    The built-in guesses come last. A table has at most one of those, and the user may choose it.
    """
    chosen = sheet.options.layout
    known = {fold(criterion.name) for criterion in sheet.options.like or ()}
    if chosen is None and known and known <= set(map(fold, sheet.cells.columns)):
        chosen = "rows"
    for name, layout in sorted(LAYOUTS.items(), key=lambda entry: entry[0] in _GUESSES):
        if name in LAYOUT_CHOICES and (chosen or sheet.found):
            applies = name == chosen and not sheet.found
        else:
            applies = layout.detect(sheet)
        if applies:
            sheet = layout.reshape(sheet)
    return sheet


def _join_sections(sheet: Sheet) -> Sheet:
    """Tables with one header, each under a title: the titles become a last column."""
    return sheet if sheet.titles is None else sheet.with_column(sheet.titles.name, sheet.titles)


def expert_rows(sheet: Sheet) -> Bools:
    """The rows that hold only a title such as "Expert 1", if the body starts with one."""
    title = rf"(?i)^\s*{EXPERT} ?[0-9a-z]?[0-9]?:?\s*$"
    labels, found = sheet.cells.to_series(0), np.zeros(sheet.cells.height, dtype=bool)
    if sheet.titles is None and labels.dtype == pl.String and labels[:1].str.contains(title).any():
        found |= labels.str.contains(title).fill_null(False).to_numpy()
        for cells in sheet.cells.get_columns()[1:]:
            found &= labels_of(cells).is_null().to_numpy()
    return found & (found[0] and not found.all())


def _join_expert_rows(sheet: Sheet) -> Sheet:
    """Blocks under one header, each after an expert's title: the titles become a last column."""
    rows = expert_rows(sheet)
    titles = sheet.cells.to_series(0).filter(rows).str.strip_chars(SPACES + ":")
    return sheet.with_column("expert", titles.gather(rows.cumsum() - 1)).keep(~rows)


register_layout("sections", lambda sheet: sheet.titles is not None, _join_sections)
register_layout("expert rows", lambda s: s.headed and expert_rows(s)[0], _join_expert_rows)
register_layout("signs", scorecards.detect_signs, scorecards.reshape_signs)
register_layout("joined experts", forms.detect_joined, forms.reshape_joined)
register_layout("grid", forms.detect_grid, forms.reshape_grid)
register_layout("long", long_form.detect, long_form.reshape)
register_layout("columns", scorecards.detect, scorecards.reshape)
register_layout("responses", forms.detect_responses, forms.reshape_responses)

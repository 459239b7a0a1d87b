"""The options that apply to a table once it is read: directions, scales, answers and exclusions.

Each is kept in the table's `options`, so that reading the source again gives the same table.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.criterion import Criterion, Role
from ifsclust.criteria.directions import Finder, stated_scales, with_directions, with_scale
from ifsclust.criteria.experts import Panel, merge_panel, with_cells
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.kinds.number import is_fraction
from ifsclust.criteria.value_scale import RULES, as_keywords, described
from ifsclust.doubts import Doubt
from ifsclust.errors import InputError, listed, suggestion
from ifsclust.options import given
from ifsclust.reading.guess.fields.directions import lookalikes
from ifsclust.reading.options import ReadOptions, as_entries
from ifsclust.text.labels import Col, rows_named
from ifsclust.values import Floats, Ints

_LISTS = ("require", "exclude", "real", "slip", "raters_of")
TABLE_OPTIONS = frozenset({"cost", "benefit", *RULES, "blanks", "assume", *_LISTS})
ANY_RATER = "any"
_BLANKS = {
    "estimate": "A blank is estimated from the item's other cells.",
    "worst": "A blank counts as the worst in its column.",
}


def merged(
    earlier: ReadOptions, later: ReadOptions, criteria: Sequence[Criterion], find: Finder
) -> ReadOptions:
    """The earlier options with the later `TABLE_OPTIONS`, which overrule them where they differ."""
    new = {name: value for name, value in given(later).items() if name in TABLE_OPTIONS}
    scales = stated_scales(find, given(earlier)) | stated_scales(find, new)
    stated: dict[str, Any] = dict.fromkeys(RULES) | as_keywords(scales)
    options = attrs.evolve(earlier, **stated)
    if later.cost is not None:
        options = attrs.evolve(options, cost=later.cost, benefit=later.benefit)
    elif later.benefit is not None:
        options, benefits = options.adding({"benefit": later.benefit}), find(later.benefit)
        if earlier.cost is not None and any(c.direction == "cost" for c in benefits):
            costs = [c.name for c in criteria if c.direction == "cost" and c not in benefits]
            options = attrs.evolve(options, cost=costs or "none")
    return options.adding({name: new[name] for name in new.keys() - {"cost", "benefit", *RULES}})


def with_stated_scales_and_directions(
    criteria: Sequence[Criterion],
    columns: Sequence[Floats],
    roles: Sequence[Role],
    find: Finder,
    options: ReadOptions,
) -> tuple[list[Criterion], list[str], list[Doubt]]:
    """The criteria as the options describe them, with any notes and doubts that arise."""
    scales = stated_scales(find, given(options))
    criteria = [with_scale(criterion, scales.get(criterion.name)) for criterion in criteria]
    for each, cells in zip(criteria, columns, strict=True):
        if (scale := each.stated_scale) and is_fraction(scale.high, cells, each.unit):
            raise InputError(f"{each.name!r} is in %, so give its {scale.rule} out of 100.")
    criteria, said, notes = with_directions(criteria, roles, find, options.cost, options.benefit)
    if options.cost is None or not (doubt := lookalikes(criteria, columns, said)):
        return criteria, notes, []
    likeliest = [
        attrs.evolve(c, direction="cost") if c.name in doubt.criteria else c for c in criteria
    ]
    return likeliest, notes, [doubt]


def scale_answers(find: Finder, options: ReadOptions) -> list[str]:
    """A sentence for the report that records any --marks and --amount."""
    scales = stated_scales(find, {"marks": options.marks, "amount": options.amount})
    return [f"Stated: {described(scales)}."] if scales else []


def corrected(
    names: pl.Series,
    criteria: Sequence[Criterion],
    columns: Sequence[Floats],
    panel: Panel | None,
    find: Callable[[Col], int],
    options: ReadOptions,
) -> tuple[Sequence[Floats], Panel | None, list[str]]:
    """Apply --slip and --raters-of. Return the cells, the panel, and each answer as a sentence."""
    answers = [] if options.blanks is None else [_BLANKS[options.blanks]]
    if raters_of := as_entries(options.raters_of):
        if panel is None:
            raise InputError("--raters-of needs experts, and the table shows none.")
        if items := [str(item) for item in raters_of if item != ANY_RATER]:
            rows = np.concatenate([find_items(names, item) for item in items])
            panel = panel.only(np.logical_and.reduce(panel.marked(rows)))
            columns = merge_panel(panel)
            counted = [name for name, w in zip(panel.experts, panel.weights, strict=True) if w]
            answers.append(f"Only those who marked {listed(items)} count: {listed(counted, 20)}.")
        else:
            answers.append("Every expert's marks count, whichever items that expert skipped.")
    for option, verdict in (("real", "is right as it stands"), ("slip", "is a slip, and is blank")):
        for entry in as_entries(getattr(options, option)):
            rows, column = split_item(names, str(entry), ":")
            kind = kind_of(criteria[j := find(column)])
            # If several items have this name, take the one that lies farthest from the median.
            scores = kind.score(columns[j])
            row = int(rows[np.nan_to_num(abs(scores[rows] - np.nanmedian(scores))).argmax()])
            cell = kind.say(columns[j][row])[0]
            answers.append(f"The {criteria[j].name} of {names[row]}, {cell}, {verdict}.")
            if option == "slip":
                columns = with_cells(columns, row, {j: np.nan})
                panel = panel and panel.blanked(row, j)
    return columns, panel, answers


def exclusions(options: ReadOptions, names: pl.Series, gone: pl.Series) -> Iterator[pl.Series]:
    """For each --exclude, a series with the reason at the excluded item and null elsewhere.

    `gone` names the items that were excluded earlier. Naming one of those again is no error.
    """
    for entry in as_entries(options.exclude):
        rows, reason = split_item(pl.concat([names, gone]), str(entry), "=")
        reasons = pl.repeat(None, len(names), dtype=pl.String, eager=True)
        yield reasons.scatter(rows[rows < len(names)], reason or "left out by name")


def find_items(names: pl.Series, name: str) -> Ints:
    """The rows of the items with this name, of which there must be one at least."""
    if not len(rows := rows_named(names, name)):
        raise InputError(f"There is no item {name!r}. {suggestion(name, names.head(10_000))}")
    return rows


def split_item(names: pl.Series, text: str, sign: str) -> tuple[Ints, str]:
    """Split a text such as "Acme:price" at the `sign`, into the item's rows and the rest.

    A name may itself hold the sign, so the longest name that fits is taken.
    """
    ends = [found.start() for found in re.finditer(sign, text)] + [len(text)]
    end = next((e for e in reversed(ends) if len(rows_named(names, text[:e].strip()))), ends[0])
    return find_items(names, text[:end].strip()), text[end + 1 :].strip()

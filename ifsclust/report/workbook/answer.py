"""The first sheet: the answer in a few sentences, and the items by group and rank."""

from collections.abc import Iterator

import numpy as np

from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import blanks
from ifsclust.errors import counted
from ifsclust.io.worksheet import Worksheet
from ifsclust.report.answer import NAME_WIDTH, Answer
from ifsclust.report.finding import Finding
from ifsclust.report.findings.groups import headline
from ifsclust.report.listing import Column, Listing, decimals, why_not_adjustable
from ifsclust.report.names import shortened
from ifsclust.report.points import sole_amount
from ifsclust.report.workbook.layout import (
    ASIDE,
    CENTER,
    POINTS,
    TITLE,
    VALUE,
    Field,
    Layout,
    group_field,
    name_fields,
)
from ifsclust.values import Ints

_SHARE = {"num_format": "0%", **CENTER}


def write_answer(
    answer: Answer, found: list[Finding], title: str | None, most: int, sheet: Worksheet
) -> None:
    listing, ranking = Listing.of(answer, most), answer.ranking
    rows = listing.rows
    fields = group_field(answer, rows)
    if ranking is not None:
        fields.append(Field("Rank", [rank or None for rank in ranking.ranks[rows].tolist()]))
    names = len(fields) + 1
    fields += name_fields(answer, rows)
    score = len(fields)
    # An amount that alone decides is shown once, as the criterion.
    scored = ranking is not None and sole_amount(ranking) is None
    if ranking is not None and scored:
        scale, style = (100, POINTS) if ranking.method == "points" else (1, VALUE)
        fields.append(Field("Score", (scale * ranking.scores[rows]).tolist(), style))
    fields += [*_belonging(answer, rows), *map(_criterion, listing.columns)]
    fields += [Field(each.name, each.gather(rows).to_list(), {}) for each in answer.described]

    page = Layout(sheet, [max(fields[0].width, 10), *(field.width for field in fields[1:])])
    page.paragraph(f"{title}: {headline(answer)}" if title else headline(answer), **TITLE)
    for finding in (each for each in found if each.section == "answer"):
        page.lines(finding.label, finding.first(3))
    page.paragraph(" ".join(_asides(answer, found, listing)), **ASIDE)
    page.table(fields, names)
    if scored:
        page.color_scale(score, len(rows))


def _belonging(answer: Answer, rows: Ints) -> Iterator[Field]:
    if (grouping := answer.grouping) is None:
        return
    labels = [*(shortened(group.label, NAME_WIDTH) for group in grouping.groups), ""]
    yield Field("Group label", [labels[k] for k in grouping.labels[rows]], {"indent": 1})
    if grouping.partition.m > 1 and grouping.c > 1:
        yield Field("Fit to group", grouping.memberships[rows].max(axis=1).tolist(), _SHARE)
    if grouping.stability is not None:
        yield Field("Kept group", grouping.stability.items[rows].tolist(), _SHARE)


def _criterion(column: Column) -> Field:
    """Numbers stay numbers, so that they sort and filter. All else is in words."""
    criterion, kind = column.criterion, kind_of(column.criterion)
    fills = [{"bg_color": fill} if fill else {} for fill in column.fills]
    if not kind.is_amount or kind.parts:
        cells = zip(column.words, blanks(column.cells), strict=True)
        return Field(
            criterion.name, [None if blank else word for word, blank in cells], CENTER, fills
        )
    if (places := decimals(column.cells)) > 3:
        places = max(0, 2 - int(np.log10(np.nanmedian(np.abs(column.cells)) or 1) // 1))
    # Thousands separators start at five digits, so that a year gets none.
    whole = "#,##0" if (np.abs(column.cells) >= 10_000).any() else "0"
    digits = f"{whole}.{'0' * places}".rstrip(".") if places <= 6 else "0.00E+00"
    heading = f"{criterion.name} ({criterion.unit})" if criterion.unit else criterion.name
    return Field(heading, column.cells.tolist(), {"num_format": digits, **CENTER}, fills)


def _asides(answer: Answer, found: list[Finding], listing: Listing) -> Iterator[str]:
    yield from filter(None, [listing.color_key, listing.pair_key, listing.mean_key])
    if listing.note:
        yield f"{listing.note} The sheet “items” has all."
    if answer.ranking is not None:
        yield why_not_adjustable(answer.ranking) or "Try other weights on the sheet “scorecard”."
    warnings = sum(len(each.lines) for each in found if each.section == "warning")
    yield f"See “notes” for {counted(warnings, 'warning') if warnings else 'the details'}."

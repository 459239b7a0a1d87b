"""The layout "columns": items across the top, and a row for each criterion."""

import re
from collections.abc import Iterator, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.kinds import KINDS
from ifsclust.criteria.kinds.intuitionistic import is_ballot
from ifsclust.criteria.terms import BALLOT
from ifsclust.criteria.weights import is_whole
from ifsclust.errors import InputError, counted
from ifsclust.labels import fold, folded
from ifsclust.reading.identifiers import labels_of
from ifsclust.reading.keywords import (
    WEIGHTS,
    header_matches,
    is_expert_header,
    is_name_header,
    words,
)
from ifsclust.reading.measurements import highest, is_total
from ifsclust.reading.non_items import numbers_of, summary_rows
from ifsclust.reading.reshaping import (
    HEADER,
    Traits,
    criteria_share,
    either_way,
    headed,
    ignored,
    kinds_of,
    last_marked,
    named,
    nested,
    passed_over,
    rearranged,
    weights_in,
)
from ifsclust.reading.sheet import Sheet
from ifsclust.values import Bools

_MOST_CRITERIA = 300
_MOST_NUMBERED = 30
_LEADING = 4
_SURE = rf"(.* )?{words('criterion')}( {words('name')})?:?"
_LIKELY = rf"(.* )?{words('maybe criterion')}s?:?|{words('criterion')} ?[/\\].*"
_NO_ITEM = (
    rf"{words('total', 'statistic', 'remarks', 'unit', 'index', 'id', 'maybe weights', 'rank')}"
    rf"|{words('no item', 'maxima')}|(.*\W)?{words('weighted')}(\W.*)?|(.* )?{words('remarks')}"
)
_SIGNS = {"++": "2", "+": "1", "S": "0", "s": "0", "=": "0", "-": "-1", "−": "-1", "--": "-2"}
_SCORE_SUFFIX = rf"(?i)[\s:(_-]+{words('value')}\)?( ?\(.*\))?$"


def detect(sheet: Sheet) -> bool:
    """Whether the rows are criteria: by the corner, by the labels, and by a column of weights."""
    if not sheet.headed or not 1 < sheet.cells.height <= _MOST_CRITERIA or sheet.cells.width < 3:
        return False
    at = _label_column(sheet)
    cells, headers = sheet.cells.to_series(at), sheet.cells.columns
    if cells.dtype != pl.String or at in named(sheet, sheet.options.id):
        return False
    labels = labels_of(cells).drop_nulls().to_list()
    if like := sheet.options.like:
        return all(any(fold(x).startswith(fold(c.name)) for x in labels) for c in like)
    if _holds_ballots(sheet, at):
        return True
    sure, likely = (header_matches(pattern, cells.name) for pattern in (_SURE, _LIKELY))
    sure &= not re.search(rf"\b{words('name', 'item')}s? ?[/\\]", fold(cells.name))
    down = criteria_share(labels)
    weighs = headed(sheet, WEIGHTS) is not None or _unheaded_weights(sheet, at)
    if not (sure or likely or down >= 0.5 or weighs):
        return False
    traits = _traits(sheet, at)
    items = _item_columns(sheet, at, traits)
    repeats = len(set(labels)) < 0.7 * len(labels) or any(map(is_expert_header, headers))
    if len(items) < 2 or repeats or kinds_of(sheet)[at] != "text":
        return False
    across = criteria_share([re.sub(_SCORE_SUFFIX, "", headers[j]) for j in items])
    weighted = traits.direction is not None or _holds_weights(sheet, at, traits)
    if across > 0 and across >= min(down, 0.5) and not (sure and weighted):
        return False
    if down < 0 or not (sure or likely or weighted or down >= 0.5):
        return False
    numbered = all(re.fullmatch("[ck] ?[0-9]+", fold(label)) for label in labels)
    initial = at not in sheet.unnamed and fold(cells.name)[:1] == fold(labels[0])[:1]
    own = numbered and (initial or len(labels) > _MOST_NUMBERED)
    if own and not (sure or likely or weighted or across < 0):
        return False  # C1 and C2 also number customers.
    worded = down >= 0.5 and (likely or not numbered) and not is_name_header(cells.name)
    plain = across <= 0 and (weighted or worded)
    if sure or (plain and (likely or down >= 0.5)) or (likely and down > 0 >= across) or across < 0:
        return True
    ways = {
        f"the columns, such as {headers[items[0]]!r}": "--layout columns",
        f"the rows, such as {labels[0]!r}": "--layout rows",
    }
    raise either_way(sheet, "the items could be its columns or its rows.", ways)


def reshape(sheet: Sheet) -> Sheet:
    at, headers = _label_column(sheet), sheet.cells.columns
    traits = _traits(sheet, at)
    items, labels = _item_columns(sheet, at, traits), labels_of(sheet.cells.to_series(at))
    scored = np.any([~sheet.vocabulary.blank(sheet.cells.to_series(j)) for j in items], axis=0)
    criteria = scored & labels.is_not_null().to_numpy() & ~summary_rows(labels)
    if traits.weight is not None:
        # Below the last weight, whatever their labels, rows work on those above.
        weighed = criteria & ~sheet.vocabulary.blank(sheet.cells.to_series(traits.weight))
        if weighed.sum() > 1 and weighed[criteria][: weighed.sum()].all():
            criteria = weighed
    if not (len(rows := np.flatnonzero(criteria)) and items):
        raise InputError(f"{sheet.source} has no columns of items. Pass --layout rows")
    names = traits.headers(sheet, labels.gather(rows).to_list(), rows)
    columns = [(name, row, items) for name, row in zip(names, rows, strict=True)]
    turned = rearranged(sheet, [("item", HEADER, items), *columns], id=1)
    plain = [re.sub(_SCORE_SUFFIX, "", headers[j]) for j in items]
    if len(set(plain)) == len(plain):
        cells = turned.cells.with_columns(pl.Series(turned.cells.columns[0], plain))
        turned = attrs.evolve(turned, cells=cells)
    # A row without scores heads those below it, and may have their weight.
    heads = ~scored & labels.is_not_null().to_numpy()
    above = last_marked(heads)[rows]
    turned = traits.carried(sheet, turned, rows, 1)
    if heads[above].all() and traits.category is None:
        categories = dict(zip(turned.cells.columns[1:], labels.gather(above), strict=True))
        turned = attrs.evolve(turned, categories=categories)
        if traits.weight is not None:
            outer = labels_of(sheet.cells.to_series(traits.weight)).fill_null(weights_in(labels))
            turned = nested(turned, outer, above)
    unused = set(range(len(headers))) - {at, *items, *traits.columns}
    labels = labels.fill_null(labels_of(sheet.cells.to_series(0))).fill_null("no label")
    sums = labels.filter(scored & ~criteria).unique(maintain_order=True)
    totals = [row for row in np.flatnonzero(scored & ~criteria) if is_total(labels[int(row)])]
    for row in totals[-1:]:
        figures = pl.Series([str(sheet.cells[int(row), j]) for j in items])
        turned = attrs.evolve(turned, leaders=highest(turned.cells.to_series(0), figures))
    return turned.noted(
        f"Read {counted(len(items), 'item')} across the top and "
        f"{counted(len(rows), 'criterion', 'criteria')} down the side{traits.said(sheet)}."
        f"{passed_over(sheet, unused)}{''.join(f' The row {x!r} is no criterion.' for x in sums)}"
        " If the rows are the items, pass --layout rows."
    )


def detect_signs(sheet: Sheet) -> bool:
    """Whether a small table scores by +, 0 and -, as a Pugh matrix does."""
    if sheet.cells.height > _MOST_CRITERIA or sheet.cells.width > _MOST_CRITERIA:
        return False
    return any("+" in row for row in sheet.cells.iter_rows()) and len(_signed(sheet)) > 1


def reshape_signs(sheet: Sheet) -> Sheet:
    scores = (labels_of(cells).replace(_SIGNS) for cells in _signed(sheet))
    return attrs.evolve(sheet, cells=sheet.cells.with_columns(scores)).noted(
        "Read + as 1, - as -1 and S as 0. A double sign counts twice."
    )


def _signed(sheet: Sheet) -> list[pl.Series]:
    """The columns that hold some signs, and else only the counts that sum them up."""
    found = []
    for cells in sheet.cells:
        said = labels_of(cells).drop_nulls()
        signs, counts = said.is_in(list(_SIGNS)), said.str.contains("^[-+]?[0-9]{1,2}$")
        if signs.any() and (signs | counts).all():
            found.append(cells)
    return found


def _holds_ballots(sheet: Sheet, label: int) -> bool:
    """Whether each row is a voter, with a vote under each proposal."""
    if not header_matches(words("voter"), sheet.cells.columns[label]):
        return False
    votes = [folded(labels_of(cells)) for at, cells in enumerate(sheet.cells) if at != label]
    cast = [term.word for term in BALLOT]
    return is_ballot(said := pl.concat(votes).drop_nulls().unique()) and said.is_in(cast).all()


def _label_column(sheet: Sheet) -> int:
    leading = range(min(_LEADING, sheet.cells.width))
    for pattern in _SURE, _LIKELY:
        if (at := headed(sheet, pattern, leading)) is not None:
            return at
    if headed(sheet, WEIGHTS) is not None and (at := headed(sheet, _SURE)) is not None:
        return at
    skipped, headers = words("index", "category"), sheet.cells.columns
    at = next((at for at in leading if not header_matches(skipped, headers[at])), 0)
    # With only numbers beside them, the categories are what is scored.
    return at - 1 if at and kinds_of(sheet)[at] != "text" else at


def _traits(sheet: Sheet, label: int) -> Traits:
    traits = Traits.find(sheet, [at for at in range(sheet.cells.width) if at != label])
    if traits.weight is None and _unheaded_weights(sheet, label):
        return attrs.evolve(traits, weight=label + 1)
    return traits


def _unheaded_weights(sheet: Sheet, label: int) -> bool:
    """Whether shares that add up to 1 stand between the labels and columns of small scores."""
    columns = sheet.cells[:, label + 1 : label + 4].get_columns()
    if len(columns) < 3 or not re.match("0?[.,][0-9]|[0-9.,]+ ?%", str(columns[0][0])):
        return False
    rows = ~summary_rows(sheet.cells.to_series(label))
    shares, *scores = (numbers_of(cells)[rows] for cells in columns)
    return is_whole(float(shares.sum())) and bool(np.isin(scores, range(11)).all())


def _item_columns(sheet: Sheet, label: int, traits: Traits) -> list[int]:
    """The columns beside the labels that hold some value, and are no total or remark."""
    headers, unused = sheet.cells.columns, traits.columns | ignored(sheet) | sheet.unnamed
    free = [j for j in range(label + 1, len(headers)) if j not in unused]
    free = free or [j for j in range(label) if j not in unused]
    free = [j for j in free if not header_matches(_NO_ITEM, headers[j])]
    kinds = kinds_of(sheet)
    valued = [j for j in free if kinds[j] in KINDS or _has_number(sheet.cells.to_series(j))]
    # Words on an unknown scale are values too, where no column holds any other.
    valued = valued or [j for j in free if kinds[j] != "blank"]
    products = set(_weighted_scores(sheet, valued, traits))
    return [j for j in valued if j not in products]


def _has_number(cells: pl.Series) -> bool:
    return bool(np.isfinite(numbers_of(cells)).any())


def _weighted_scores(sheet: Sheet, columns: Sequence[int], traits: Traits) -> Iterator[int]:
    """The columns that are the one before them times the weights, on any scale."""
    if traits.weight is None:
        return
    weights = numbers_of(sheet.cells.to_series(traits.weight))
    for at in columns:
        scores, points = (numbers_of(sheet.cells.to_series(j)) for j in (at - 1, at))
        known: Bools = (scores * weights > 0) & (points > 0)
        if at - 1 in columns and known.sum() > 2 and np.ptp(weights[known]):
            ratios = points[known] / (scores * weights)[known]
            fractions = not np.array_equal(points, points.round())
            if (fractions and np.ptp(ratios) < 0.01 * ratios.mean()) or np.allclose(ratios, 1):
                yield at


def _holds_weights(sheet: Sheet, label: int, traits: Traits) -> bool:
    if traits.weight is None:
        return False
    shares = numbers_of(sheet.cells.to_series(traits.weight))
    return is_whole(float(np.nansum(shares[~summary_rows(sheet.cells.to_series(label))])))

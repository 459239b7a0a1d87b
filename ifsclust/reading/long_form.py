"""The layout "long": a row for each item and criterion, and perhaps for each expert."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.criteria.kinds import KINDS
from ifsclust.errors import InputError, counted, listed
from ifsclust.labels import flag
from ifsclust.reading.formats.grid import check_width
from ifsclust.reading.identifiers import labels_of
from ifsclust.reading.keywords import (
    EXPERT,
    EXPERT_WEIGHT,
    PARTS,
    WEIGHTS,
    header_matches,
    is_expert_header,
    words,
)
from ifsclust.reading.non_items import summary_rows
from ifsclust.reading.reshaping import (
    ABSENT,
    HEADER,
    Traits,
    either_way,
    factorize,
    headed,
    ignored,
    kinds_of,
    last_marked,
    named,
    passed_over,
    rearranged,
)
from ifsclust.reading.sheet import Sheet
from ifsclust.values import Ints

_MOST_COLUMNS = 12
_MOST_CELLS = 100_000_000
_SUFFIX = f"s?( ?{words('name', 'id', 'number')})?"
_CRITERION = f"{words('criterion', 'maybe criterion', 'variable')}{_SUFFIX}"
_ITEM = f"{words('name', 'item')}{_SUFFIX}"
_RESPONDENT = f"({EXPERT}|{words('respondent')}){_SUFFIX}"
_VALUE = rf"{words('value')}( ?\(.*\))?"


class Keys(NamedTuple):
    """The columns of a long table, by index. A cell is one value, or mu and nu."""

    item: int
    criterion: int
    expert: int | None
    values: list[int]


def detect(sheet: Sheet) -> bool:
    """Whether one column of values stands beside labels that repeat."""
    options, headers = sheet.options, sheet.cells.columns
    if spread := _spread(sheet):
        key, columns = spread
        experts = all(header_matches(f"{EXPERT} ?[0-9a-z]?[0-9]?", headers[at]) for at in columns)
        if experts or options.like or header_matches(_RESPONDENT, headers[key]):
            return True
        other = headers[columns[0]]
        ways = {
            f"each {headers[key]!r}, with experts such as {other!r}": "--layout long",
            f"{other!r} and the like": f"--layout long {flag('expert', headers[key])}",
            "each row": "--layout rows",
        }
        raise either_way(sheet, "its criteria run down a column, so the items are in doubt.", ways)
    if not 3 <= len(headers) <= _MOST_COLUMNS or not _value_columns(sheet):
        return False
    if (keys := _keys(sheet)) is None or not all(_repeats(sheet, at) for at in keys[:2]):
        return False
    varying, pair = _varying(sheet, keys), sheet.cells[:, list(keys[:2])]
    if header_matches(_CRITERION, headers[keys.criterion]):
        if len(varying) == 1 and keys.expert is None and pair.is_duplicated().any():
            item, over = headers[keys.item], headers[varying[0]]
            if sheet.cells[:, [*keys[:2], *varying]].is_unique().all() and _repeats(
                sheet, varying[0]
            ):
                merged = f"--layout long {flag('expert', over)}"
                ways = {f"each {item!r}, as its mean": merged, "each row": "--layout rows"}
                raise either_way(sheet, f"each {item!r} has a value for each {over!r}.", ways)
        return not varying
    if varying:
        return False
    if keys.expert is not None or options.expert or options.like or pair.is_duplicated().any():
        return False
    if any(map(is_expert_header, headers)) or len(_labels(sheet, keys.values)) > 2:
        return False
    one, other = (headers[at] for at in sorted(keys[:2]))
    ways = {
        f"each {one!r}, by {other!r}": f"--layout long {flag('id', one)}",
        f"each {other!r}, by {one!r}": f"--layout long {flag('id', other)}",
        "each row": "--layout rows",
    }
    raise either_way(
        sheet, f"a row holds one value. The items could be {one!r} or {other!r}.", ways
    )


def reshape(sheet: Sheet) -> Sheet:
    source = "a row for each value"
    if spread := _spread(sheet):
        sheet, source = _stacked(sheet, *spread), "a row for each criterion"
    if (keys := _keys(sheet)) is None:
        raise InputError(
            f"{sheet.source} lacks a column of items, of criteria or of values. Pass --layout rows"
        )
    sums = summary_rows(sheet.cells.to_series(keys.criterion))
    if sums.any() and not sums.all():
        labels = sheet.cells.to_series(keys.criterion).filter(sums).unique(maintain_order=True)
        sheet = sheet.keep(~sums).noted(
            f"Passed over the rows of {listed(list(map(repr, labels)))}, which sum up the others."
        )
    headers, cells = sheet.cells.columns, sheet.cells
    leading = [at for at in (keys.item, keys.expert) if at is not None]
    (names, criterion_of), *owners = (
        factorize(sheet, labels_of(cells.to_series(at))) for at in (keys.criterion, *leading)
    )
    owner = np.ravel_multi_index([of for _, of in owners], [len(each) for each, _ in owners])
    firsts, row_of = _first_rows(owner)
    check_width(len(names), sheet.source)
    if len(firsts) * len(names) > _MOST_CELLS:
        raise InputError(
            f"{sheet.source} would be {len(firsts):,} rows by {len(names):,} criteria, and the "
            f"limit is {_MOST_CELLS:,} cells. Keep the commonest criteria."
        )
    if (again := pl.Series(row_of * len(names) + criterion_of).is_duplicated().to_numpy()).any():
        problem = "Each may have one value. Remove a row, or add a column of experts."
        raise sheet.fault(
            [cells.to_series(at) for at in (*leading, keys.criterion)], again, problem
        )
    rows = np.full((len(names), len(firsts)), ABSENT)
    rows[criterion_of, row_of] = np.arange(cells.height)

    others = _others(sheet, keys)
    # Each expert may weigh the criteria differently.
    rater_of = owners[-1][1] * (keys.expert is not None)
    weighed = rater_of * len(names) + criterion_of
    traits = Traits.find(sheet, [at for at in others if _is_fixed(sheet, at, weighed)])
    facts = [at for at in others if at not in traits.columns and _is_fixed(sheet, at, row_of)]
    described = _first_filled(sheet, traits.weight, criterion_of)
    marked = traits.headers(sheet, names.to_list(), described)
    # Merged cells are blank below their first row.
    columns: list[tuple[str, ArrayLike, ArrayLike]] = [
        (headers[at], _last_filled(sheet, at)[firsts], at) for at in leading
    ]
    for at in keys.values:
        part = f"_{headers[at]}" * (len(keys.values) > 1)
        columns += [(name + part, own, at) for name, own in zip(marked, rows, strict=True)]
    columns += [(headers[at], _first_filled(sheet, at, row_of), at) for at in facts]
    wide = rearranged(sheet, columns, id=1, expert=None if keys.expert is None else 2)
    unused = set(others) - {*facts, *traits.columns}
    wide = traits.carried(sheet, wide, described, len(leading))
    if traits.weight is not None and not _is_fixed(sheet, traits.weight, criterion_of):
        given = _first_filled(sheet, traits.weight, weighed)
        places = np.full((len(names), len(owners[-1][0])), None)
        places[criterion_of[given], rater_of[given]] = labels_of(cells[given, traits.weight])
        own = (pl.Series(row.tolist(), dtype=pl.String) for row in places)
        weights = dict(zip(wide.cells.columns[1:], [owners[-1][0], *own], strict=False))
        wide = attrs.evolve(wide, weights=pl.DataFrame(weights))
    return wide.noted(
        f"Read {source}: items in {headers[keys.item]!r}, and "
        f"{counted(len(names), 'criterion', 'criteria')} in {headers[keys.criterion]!r}"
        f"{traits.said(sheet)}.{passed_over(sheet, unused)} If the rows are the items, pass "
        "--layout rows."
    )


def _spread(sheet: Sheet) -> tuple[int, list[int]] | None:
    """Where criteria repeat down a column: the labels beside them, and the columns of values."""
    criterion = headed(sheet, f"{words('criterion')}{_SUFFIX}")
    if criterion is None or _value_columns(sheet) or not _repeats(sheet, criterion):
        return None
    others = [at for at in range(sheet.cells.width) if at != criterion]
    unused = Traits.find(sheet, others).columns | ignored(sheet)
    kinds, headers = kinds_of(sheet), sheet.cells.columns
    keys = named(sheet, sheet.options.expert) or [
        at for at in _labels(sheet, [criterion, *unused]) if _repeats(sheet, at)
    ]
    skipped = f"{words('index', 'id', 'total')}|{EXPERT_WEIGHT}"
    values = [
        at
        for at in others
        if kinds[at] in KINDS and at not in {*unused, *keys}
        if not header_matches(skipped, headers[at])
    ]
    if not keys or len(values) < 2 or kinds[criterion] != "text":
        return None
    pair = sheet.cells[:, [keys[0], criterion]].fill_null(strategy="forward")
    return (keys[0], values) if pair.is_unique().all() else None


def _stacked(sheet: Sheet, key: int, values: list[int]) -> Sheet:
    """A row for each value. The headers over them are items if the `key` lists experts."""
    headers = sheet.cells.columns
    rows, sides = np.arange(sheet.cells.height).repeat(len(values)), values * sheet.cells.height
    rates = sheet.options.expert is not None or header_matches(_RESPONDENT, headers[key])
    kept = [at for at in range(len(headers)) if at not in {key, *values, *ignored(sheet)}]
    stacked = rearranged(
        sheet,
        [
            (headers[key], rows, key),
            ("item" if rates else "expert", HEADER, sides),
            ("value", rows, sides),
            *((headers[at], rows, at) for at in kept),
        ],
    )
    options = attrs.evolve(sheet.options, **stacked.found, id=1 + rates, expert=2 - rates)
    return attrs.evolve(stacked, options=options)


def _value_columns(sheet: Sheet) -> list[int]:
    parts = {PARTS.get(name.lower()): at for at, name in enumerate(sheet.cells.columns)}
    if "mu" in parts and "nu" in parts:
        return [parts["mu"], parts["nu"]]
    return [] if (at := headed(sheet, _VALUE)) is None else [at]


def _labels(sheet: Sheet, values: Sequence[int]) -> list[int]:
    """The columns that could name items, criteria or experts."""
    kinds, unused = kinds_of(sheet), {*values, *ignored(sheet)}
    keyed = f"{_CRITERION}|{_ITEM}|{_RESPONDENT}|(.* )?{words('id')}"
    found = [
        at
        for at, name in enumerate(sheet.cells.columns)
        if at not in unused and (kinds[at] == "text" or header_matches(keyed, name))
        if not header_matches(words("remarks", "direction", "unit", "id"), name)
    ]
    category = headed(sheet, words("category"), found) if len(found) > 2 else None
    return [at for at in found if at != category]


def _keys(sheet: Sheet) -> Keys | None:
    """Each job goes by the options, then by the headers, then by the order of the columns."""
    values = _value_columns(sheet) or [sheet.cells.width - 1]
    free, found = _labels(sheet, values), {}
    for job, given in ("item", sheet.options.id), ("expert", sheet.options.expert):
        if said := named(sheet, given):
            found[job] = said[0]
    if sheet.options.layout and len(free) < 2:
        free = [at for at in range(sheet.cells.width) if at not in values]
    for job, pattern in ("criterion", _CRITERION), ("item", _ITEM), ("expert", _RESPONDENT):
        left = [at for at in free if at not in found.values()]
        spare = job != "expert" or len(left) > len({"item", "criterion"} - found.keys())
        if job not in found and spare and (at := headed(sheet, pattern, left)) is not None:
            found[job] = at
    for job in "item", "criterion":
        if job not in found:
            if not (left := [at for at in free if at not in found.values()]):
                return None
            found[job] = left[0]
    pair = sheet.cells[:, [found["item"], found["criterion"]]]
    left = [at for at in free if at not in found.values()]
    if "expert" not in found and len(left) == 1 and pair.drop_nulls().is_duplicated().any():
        if not header_matches(_ITEM, pair.columns[0]) and not sheet.options.id:
            one, other = (sheet.cells.columns[at] for at in (found["item"], left[0]))
            if sheet.options.layout or header_matches(_CRITERION, pair.columns[1]):
                ways = {
                    f"{a!r}, rated by {b!r}": f"--layout long {flag('id', a)} {flag('expert', b)}"
                    for a, b in ((one, other), (other, one))
                }
                raise either_way(sheet, f"the items could be {one!r} or {other!r}.", ways)
        found["expert"] = left[0]
    return Keys(found["item"], found["criterion"], found.get("expert"), values)


def _others(sheet: Sheet, keys: Keys) -> list[int]:
    used = {*keys[:3], *keys.values, *ignored(sheet)}
    return [at for at in range(sheet.cells.width) if at not in used]


def _varying(sheet: Sheet, keys: Keys) -> list[int]:
    """Other columns of values, which show that each row is an item with several criteria."""
    kinds, cells = kinds_of(sheet), sheet.cells
    known = f"{words('id', 'index', 'weighted')}( .*)?|{EXPERT_WEIGHT}|{WEIGHTS}"
    return [
        at
        for at in _others(sheet, keys)
        if kinds[at] in KINDS and not header_matches(known, cells.columns[at])
        if not any(_is_fixed(sheet, at, cells.to_series(key).forward_fill()) for key in keys[:2])
    ]


def _repeats(sheet: Sheet, at: int) -> bool:
    return 1 < sheet.cells.to_series(at).drop_nulls().n_unique() <= 0.7 * sheet.cells.height


def _is_fixed(sheet: Sheet, at: int, key: Ints | pl.Series) -> bool:
    """Whether a column has at most one value for each key."""
    pairs = pl.DataFrame({"key": key, "cell": sheet.cells.to_series(at)}).drop_nulls().unique()
    return pairs["key"].is_unique().all()


def _first_rows(keys: Ints) -> tuple[Ints, Ints]:
    """The first row of each key in order of appearance, and each row's index among them."""
    _, firsts, index = np.unique(keys, return_index=True, return_inverse=True)
    return np.sort(firsts), firsts.argsort().argsort()[index]


def _first_filled(sheet: Sheet, at: int | None, keys: Ints) -> Ints:
    """For each key from 0, its first row that fills a column, or else its first row."""
    blank = np.zeros(len(keys)) if at is None else sheet.cells.to_series(at).is_null().to_numpy()
    order = np.lexsort([blank, keys])
    return order[np.unique(keys[order], return_index=True)[1]]


def _last_filled(sheet: Sheet, at: int) -> Ints:
    return last_marked(labels_of(sheet.cells.to_series(at)).is_not_null().to_numpy())

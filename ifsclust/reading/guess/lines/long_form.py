"""Long tables, in which the criteria repeat down a column."""

from collections.abc import Iterable

from ifsclust.errors import InputError, counted
from ifsclust.reading.apply.locate import COLUMNS, ROWS
from ifsclust.reading.guess.fields.column_pairs import fields
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.words import (
    CATEGORY_WEIGHTS,
    EXPERT,
    EXPERT_WEIGHT,
    MAXIMA,
    TOTAL,
    WEIGHTS,
    direction_of,
    header_matches,
    is_expert_title,
    words,
)
from ifsclust.reading.sheet import quoted

_SUFFIX = f"s?( ?{words('name', 'id', 'number')})?"
_CRITERION = f"{words('criterion', 'maybe criterion', 'variable')}{_SUFFIX}"
_ITEM = f"{words('name', 'item')}{_SUFFIX}"
_RESPONDENT = f"({EXPERT}|{words('respondent')}){_SUFFIX}"
_TRAITS = {"category weights": CATEGORY_WEIGHTS, "weights": WEIGHTS, "maxima": MAXIMA}
_NO_KEY = words("remarks", "direction", "unit", "id", "index")
_MOST_COLUMNS = 12


def as_long_table(draft: Draft) -> bool:
    """Give the roles of a long table, if the block is one."""
    options, rows, headers = draft.options, draft.body(ROWS), draft.headers
    asked = options.layout == "long"
    if draft.top == NONE or len(headers) < 3 or not (asked or options.layout is None):
        return False
    criterion = next(iter(draft.having(COLUMNS, "criteria")), draft.headed(_CRITERION))
    values = _value_columns(draft) if len(headers) <= _MOST_COLUMNS or asked else []
    if criterion is None and not (values or asked):
        return False
    filled = {at: _filled(draft.cells.text[rows, at]) for at in range(len(headers))}

    def repeats(at: int) -> bool:
        return 1 < len(set(filled[at])) <= 0.7 * len(rows)

    def unique(*columns: int) -> bool:
        return len(set(zip(*map(filled.get, columns), strict=True))) == len(rows)

    def fixed(at: int, *keys: int) -> bool:
        own = [
            (*(filled[key][i] for key in keys), x)
            for i, x in enumerate(draft.cells.text[rows, at])
            if x
        ]
        return len(set(own)) == len({each[:-1] for each in own})

    valued, unused = (
        draft.valued,
        draft.unused,
    )
    traits = {
        at: role for role, pattern in _TRAITS.items() if (at := draft.headed(pattern)) is not None
    }
    free = [at for at in draft.free(COLUMNS) if at not in (criterion, *values, *traits, *unused)]
    traits |= {
        at: "directions" for at in free if direction_of(headers[at], filled[at], strict=True)
    }
    given = {
        job: at
        for job, wanted in (("items", options.id), ("experts", options.expert))
        for at in draft.named(wanted)[:1]
    }
    keyed = f"{_ITEM}|{_RESPONDENT}|.+ {words('id')}"
    keys = [
        at
        for at in free
        if at not in traits and not header_matches(_NO_KEY, headers[at])
        if at in given.values()
        or (
            repeats(at)
            and (not valued[at] or header_matches(keyed, headers[at]) or (asked and not at))
        )
    ]
    if (
        criterion is not None
        and len(keys) > (0 if not values else 1)
        and (at := draft.headed(words("category"), keys)) is not None
    ):
        traits[at] = "categories"
        keys.remove(at)
    keys = [
        at for at in keys if at in given.values() or not any(j < at and fixed(at, j) for j in keys)
    ]
    others = [at for at in free if at not in keys and at not in traits]
    if criterion is None:
        if asked:
            values = values or [len(headers) - 1]
            criterion = next(
                (at for at in reversed(keys) if at not in (*given.values(), *values)), None
            )
            if criterion is None or len(keys) < 2:
                raise InputError(
                    f"{draft.cells.grid.source} lacks a column of items, of criteria or of values."
                )
            keys.remove(criterion)
        else:
            measured = any(
                valued[at]
                and not any(fixed(at, key) for key in keys)
                and not header_matches(_NO_KEY, headers[at])
                for at in others
            )
            experts = any(header_matches(f"{EXPERT}{_SUFFIX}", name) for name in headers)
            if (
                len(keys) == 2
                and unique(*keys)
                and not (measured or experts or options.expert or options.like)
            ):
                one, other = (headers[at] for at in keys)
                draft.ask(
                    "each row holds one value. Which are the items?",
                    {
                        f"Each {quoted(one)}, rated on each {quoted(other)}": {
                            "layout": "long",
                            "id": one,
                        },
                        f"Each {quoted(other)}, rated on each {quoted(one)}": {
                            "layout": "long",
                            "id": other,
                        },
                        "Each row": {"layout": "rows"},
                    },
                )
            return False
    elif not (keys and (repeats(criterion) or not draft.cells.whole or asked)):
        return False

    for job, pattern in ("experts", _RESPONDENT), ("items", _ITEM):
        left = [at for at in keys if at not in given.values()]
        if job not in given and (at := draft.headed(pattern, left)) is not None:
            given[job] = at
    left = [at for at in keys if at not in given.values()]
    if values:
        if "items" not in given:
            given["items"] = left.pop(0) if left else given.pop("experts")
            if left and "experts" not in given and not unique(given["items"], criterion):
                one, other = headers[given["items"]], headers[left[0]]
                draft.ask(
                    f"the items could be {quoted(one)} or {quoted(other)}. Which are they?",
                    {
                        f"Each {quoted(a)}, as rated by each {quoted(b)}": {
                            "layout": "long",
                            "id": a,
                            "expert": b,
                        }
                        for a, b in ((one, other), (other, one))
                    },
                )
        item = given["items"]
        if "experts" not in given and not unique(item, criterion):
            over = [at for at in (*left, *others) if repeats(at) and unique(item, criterion, at)]
            if over and over[0] not in left:
                draft.ask(
                    f"each {quoted(headers[item])} has a value for each {quoted(headers[over[0]])}. Which are the items?",
                    {
                        f"Each {quoted(headers[item])}, as its mean": {
                            "layout": "long",
                            "expert": headers[over[0]],
                        },
                        "Each row": {"layout": "rows"},
                    },
                )
            given |= {"experts": over[0]} if over else {}
        others = [at for at in (*left, *others) if at not in given.values()]
        known = rf"{words('id', 'index', 'weighted', 'weights')}( .*)?|{EXPERT_WEIGHT}"
        if not asked and any(
            valued[at]
            and not (fixed(at, item) or fixed(at, criterion) or header_matches(known, headers[at]))
            for at in others
        ):
            draft.doubts.clear()
            return False
        for at in others:
            own = fixed(at, item) or (
                header_matches(EXPERT_WEIGHT, headers[at]) and "experts" in given
            )
            if own and headers[at] and not header_matches(f"{words('weights')} .*", headers[at]):
                draft.give(COLUMNS, at, criterion=headers[at])
        draft.give(ROWS, draft.top, "criteria" if len(values) > 1 else "labels")
    else:
        skipped = f"{words('index', 'id', 'total', 'remarks')}|{EXPERT_WEIGHT}"
        values = [at for at in others if valued[at] and not header_matches(skipped, headers[at])]
        key = next(iter(given.values()), keys[0])
        if len(values) < 2 or not unique(key, criterion):
            return False
        rates = given.get("experts") == key
        if not (
            rates or asked or options.like or all(is_expert_title(headers[at]) for at in values)
        ):
            one, other = quoted(headers[key]), quoted(headers[values[0]])
            draft.ask(
                "its criteria run down a column. Which are the items?",
                {
                    f"Each {one}, with experts such as {other}": {"layout": "long"},
                    f"{other} and the like, with each {one} as an expert": {
                        "layout": "long",
                        "expert": headers[key],
                    },
                    "Each row": {"layout": "rows"},
                },
            )
        given = {"experts" if rates else "items": key}
        draft.give(ROWS, draft.top, "items" if rates else "experts")
    for at, role in {
        criterion: "criteria",
        **traits,
        **{at: job for job, at in given.items()},
    }.items():
        draft.give(COLUMNS, at, role)
    draft.give(COLUMNS, [at for at in draft.free(COLUMNS) if at not in values], "ignored")
    draft.give(
        ROWS,
        [at for at in rows if header_matches(TOTAL, draft.cells.text[at, criterion])],
        "derived",
    )
    draft.notes.append(
        f"Read a long table, with {counted(len(set(filled[criterion])), 'criterion', 'criteria') if draft.cells.whole else 'the criteria'} "
        f"in {quoted(headers[criterion])}. If the rows are the items, pass --layout rows."
    )
    return True


def _value_columns(draft: Draft) -> list[int]:
    """One column such as "score", or one for each part of a number, such as mu and nu."""
    headers = draft.headers
    for field in fields(headers[:_MOST_COLUMNS], draft.valued.tolist(), asked=["triangular"]):
        if len(field.columns) > 1 and field.name == "rating":
            return list(field.columns)
    return [] if (at := draft.headed(rf"{words('value')}( ?\(.*\))?")) is None else [at]


def _filled(labels: Iterable[str]) -> list[str]:
    """A merged cell labels the rows below it."""
    filled: list[str] = []
    for label in labels:
        filled.append(label or (filled[-1] if filled else ""))
    return filled

"""Long tables, in which the criteria repeat down a column.

Such a table has one column of values, or else one for each expert or for each item. Its keys are
the columns whose labels repeat: those of the items and of the experts.
"""

from collections.abc import Iterable

import attrs

from ifsclust.errors import InputError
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
_KEY = f"{_ITEM}|{_RESPONDENT}|.+ {words('id')}"
_NO_KEY = words("remarks", "direction", "unit", "id", "index")
_NO_MEASUREMENT = rf"{words('id', 'index', 'weighted', 'weights')}( .*)?|{EXPERT_WEIGHT}"
_NO_VALUES = f"{words('index', 'id', 'total', 'remarks')}|{EXPERT_WEIGHT}"
_TRAITS = {"category weights": CATEGORY_WEIGHTS, "weights": WEIGHTS, "maxima": MAXIMA}
_MOST_COLUMNS = 12
_BY_ROWS = {"Each row": {"layout": "rows"}}


@attrs.define
class _Columns:
    """The columns of a block that may be a long table, sorted by what they do.

    Attributes:
        labels: Each column's cells, where a merged cell labels the rows below it too.
        traits: The role of each column that describes the criteria, such as "weights".
        criterion, values: The column that names the criteria, and those that hold the values.
        jobs: The column of the "items" and that of the "experts", once they are known.
        keys: The columns whose labels repeat, and so may name the items or the experts.
        others: The columns that are none of these.
    """

    draft: Draft
    criterion: int | None
    values: list[int]
    labels: list[list[str]]
    jobs: dict[str, int]
    traits: dict[int, str] = attrs.Factory(dict)
    keys: list[int] = attrs.Factory(list)
    others: list[int] = attrs.Factory(list)

    def repeats(self, at: int) -> bool:
        return 1 < len(set(self.labels[at])) <= 0.7 * len(self.labels[at])

    def tell_rows_apart(self, *columns: int) -> bool:
        """Whether no two rows have the same labels in all these columns."""
        rows = list(zip(*(self.labels[at] for at in columns), strict=True))
        return len(set(rows)) == len(rows)

    def depends_on(self, at: int, key: int) -> bool:
        """Whether a column has one value for each label of another, as an item's city has."""
        cells = self.draft.cells.text[self.draft.body(ROWS), at]
        pairs = {(label, cell) for label, cell in zip(self.labels[key], cells, strict=True) if cell}
        return len(pairs) == len(dict(pairs))

    def measures(self, at: int, keys: Iterable[int], unless: str) -> bool:
        """Whether a column holds values that none of the `keys` determines.

        That suggests a plain table, and no long one, `unless` its header matches that pattern.
        """
        fixed = any(self.depends_on(at, key) for key in keys)
        named = header_matches(unless, self.draft.headers[at])
        return bool(self.draft.valued[at]) and not (fixed or named)

    @property
    def free_keys(self) -> list[int]:
        return [at for at in self.keys if at not in self.jobs.values()]


def as_long_table(draft: Draft) -> bool:
    """Give the roles of a long table, if the block is one."""
    layout, headers = draft.options.layout, draft.headers
    if draft.top == NONE or len(headers) < 3 or layout not in (None, "long"):
        return False
    criterion = next(iter(draft.having(COLUMNS, "criteria")), draft.headed(_CRITERION))
    values = _value_columns(draft) if len(headers) <= _MOST_COLUMNS or layout else []
    if criterion is None and not (values or layout):
        return False
    table = _sorted_columns(draft, criterion, values)
    if criterion is None and not layout:
        _ask_which_key(table)
        return False
    if criterion is None:
        criterion = _last_key(table)
    elif not (table.keys and (table.repeats(criterion) or not draft.cells.whole or layout)):
        return False
    for job, pattern in ("experts", _RESPONDENT), ("items", _ITEM):
        if (at := draft.headed(pattern, table.free_keys)) is not None:
            table.jobs.setdefault(job, at)
    if not (_one_value if table.values else _several_values)(table, criterion):
        return False
    roles = {criterion: "criteria", **table.traits, **{at: job for job, at in table.jobs.items()}}
    for at, role in roles.items():
        draft.give(COLUMNS, at, role)
    draft.give(COLUMNS, [at for at in draft.free(COLUMNS) if at not in table.values], "ignored")
    names = draft.cells.text[:, criterion]
    draft.give(ROWS, [at for at in draft.body(ROWS) if header_matches(TOTAL, names[at])], "derived")
    draft.notes.append(
        f"Read a long table, with the criteria in {quoted(headers[criterion])}. "
        "If the rows are the items, pass --layout rows."
    )
    return True


def _sorted_columns(draft: Draft, criterion: int | None, values: list[int]) -> _Columns:
    options, headers, valued = draft.options, draft.headers, draft.valued
    labels = [_filled(cells) for cells in draft.cells.text[draft.body(ROWS)].T]
    stated = {"items": draft.named(options.id), "experts": draft.named(options.expert)}
    table = _Columns(draft, criterion, values, labels, {j: at[0] for j, at in stated.items() if at})
    for role, pattern in _TRAITS.items():
        if (at := draft.headed(pattern)) is not None:
            table.traits[at] = role
    taken = {criterion, *values, *table.traits, *draft.unused}
    free, keys = [at for at in draft.free(COLUMNS) if at not in taken], []
    for at in free:
        labelling = (
            not valued[at] or header_matches(_KEY, headers[at]) or (options.layout and not at)
        )
        if direction_of(headers[at], labels[at], strict=True):
            table.traits[at] = "directions"
        elif header_matches(_NO_KEY, headers[at]):
            continue
        elif at in table.jobs.values() or (labelling and table.repeats(at)):
            keys.append(at)
    category = draft.headed(words("category"), keys)
    if category is not None and criterion is not None and len(keys) > bool(values):
        table.traits[category] = "categories"
        keys.remove(category)
    for place, at in enumerate(keys):
        if at in table.jobs.values() or not any(table.depends_on(at, key) for key in keys[:place]):
            table.keys.append(at)
    table.others = [at for at in free if at not in table.keys and at not in table.traits]
    return table


def _ask_which_key(table: _Columns) -> None:
    """No header names the criteria, but two keys and one value may still be a long table."""
    draft, options = table.draft, table.draft.options
    if len(table.keys) != 2 or not table.tell_rows_apart(*table.keys):
        return
    has_experts = any(header_matches(f"{EXPERT}{_SUFFIX}", name) for name in draft.headers)
    measured = any(table.measures(at, table.keys, _NO_KEY) for at in table.others)
    if not (measured or has_experts or options.expert or options.like):
        first, second = (draft.headers[at] for at in table.keys)
        choices = {
            f"Each {quoted(item)}, rated on each {quoted(other)}": {"layout": "long", "id": item}
            for item, other in ((first, second), (second, first))
        }
        draft.ask("each row holds one value. Which are the items?", choices | _BY_ROWS)


def _last_key(table: _Columns) -> int:
    """Under --layout long, the values stand last, and the criteria in the key before them."""
    table.values = table.values or [len(table.labels) - 1]
    keys = [at for at in table.free_keys if at not in table.values]
    if not keys or len(table.keys) < 2:
        source = table.draft.cells.grid.source
        raise InputError(f"{source} lacks a column of items, of criteria or of values.")
    table.keys.remove(keys[-1])
    return keys[-1]


def _one_value(table: _Columns, criterion: int) -> bool:
    """Each row holds one value. This is False if the rows turn out to hold measurements too."""
    draft, jobs, headers = table.draft, table.jobs, table.draft.headers
    if "items" not in jobs:
        keys = table.free_keys
        jobs["items"] = keys[0] if keys else jobs.pop("experts")
        if keys[1:] and "experts" not in jobs and not table.tell_rows_apart(keys[0], criterion):
            _ask_items_or_experts(draft, headers[keys[0]], headers[keys[1]])
    item = jobs["items"]
    if "experts" not in jobs and not table.tell_rows_apart(item, criterion):
        _find_experts(table, item, criterion)
    others = [at for at in (*table.keys, *table.others) if at not in jobs.values()]
    measured = any(table.measures(at, (item, criterion), _NO_MEASUREMENT) for at in others)
    if measured and not draft.options.layout:
        draft.doubts.clear()
        return False
    for at in others:
        weighs_experts = "experts" in jobs and header_matches(EXPERT_WEIGHT, headers[at])
        named = headers[at] and not header_matches(f"{words('weights')} .*", headers[at])
        if named and (table.depends_on(at, item) or weighs_experts):
            draft.give(COLUMNS, at, criterion=headers[at])
    draft.give(ROWS, draft.top, "criteria" if len(table.values) > 1 else "labels")
    return True


def _ask_items_or_experts(draft: Draft, first: str, second: str) -> None:
    choices = {
        f"Each {quoted(item)}, as rated by each {quoted(expert)}": {
            "layout": "long",
            "id": item,
            "expert": expert,
        }
        for item, expert in ((first, second), (second, first))
    }
    draft.ask(f"the items could be {quoted(first)} or {quoted(second)}. Which are they?", choices)


def _find_experts(table: _Columns, item: int, criterion: int) -> None:
    """Where an item has several values for one criterion, find the column that separates them."""
    draft, keys = table.draft, table.free_keys
    for at in *keys, *table.others:
        if table.repeats(at) and table.tell_rows_apart(item, criterion, at):
            if at not in keys:
                name, header = quoted(draft.headers[item]), draft.headers[at]
                merged = {f"Each {name}, as its mean": {"layout": "long", "expert": header}}
                question = f"each {name} has a value for each {quoted(header)}."
                draft.ask(f"{question} Which are the items?", merged | _BY_ROWS)
            table.jobs["experts"] = at
            return


def _several_values(table: _Columns, criterion: int) -> bool:
    """Read rows that have a value for each expert, or for each item if a row is an expert's."""
    draft, headers = table.draft, table.draft.headers
    table.values = [
        at
        for at in table.others
        if draft.valued[at] and not header_matches(_NO_VALUES, headers[at])
    ]
    key = next(iter(table.jobs.values()), table.keys[0])
    if len(table.values) < 2 or not table.tell_rows_apart(key, criterion):
        return False
    by_expert = table.jobs.get("experts") == key
    stated = by_expert or all(is_expert_title(headers[at]) for at in table.values)
    if not (stated or draft.options.layout or draft.options.like):
        down, across = quoted(headers[key]), quoted(headers[table.values[0]])
        turned = {"layout": "long", "expert": headers[key]}
        choices = {
            f"Each {down}, with experts such as {across}": {"layout": "long"},
            f"{across} and the like, with each {down} as an expert": turned,
        }
        draft.ask("its criteria run down a column. Which are the items?", choices | _BY_ROWS)
    table.jobs = {"experts" if by_expert else "items": key}
    draft.give(ROWS, draft.top, "items" if by_expert else "experts")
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

"""Parsing a condition such as "price<=500" into its subject, its sign and its threshold."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Protocol, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.criteria.conditions.condition import ROUNDING, Column, Condition, Subject
from ifsclust.criteria.criterion import Code, Criterion, Reason, Role, find_role
from ifsclust.criteria.kinds import KINDS
from ifsclust.criteria.kinds.number import CURRENCY, MULTIPLES, is_fraction, parse_numbers, unit_key
from ifsclust.criteria.kinds.text import as_text
from ifsclust.criteria.scaling import known_cells
from ifsclust.errors import InputError, suggestion
from ifsclust.text.labels import fold, folded
from ifsclust.values import Floats

_SPELLINGS = {"≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "<>": "!=", "≠": "!=", "==": "="}
SIGN = "|".join([*_SPELLINGS, "<=|>=|!=|[=<>]", r"(?i:\s(?:contains|in\s+(?:the\s+)?top)\s)"])
_TOP, _SCORE = "in top", "score"
_FLOAT32_ROUNDING = 1e-7
# Only ISO dates are compared, since other forms may swap the day and the month.
_ISO_DATE = r"^[0-9]{4}[-_ ][0-9]{2}[-_ ][0-9]{2}"


class Table(Protocol):
    """What is needed of a `DecisionTable`, which lies in a higher layer."""

    @property
    def criteria(self) -> tuple[Criterion, ...]: ...
    @property
    def columns(self) -> tuple[Floats, ...]: ...
    @property
    def roles(self) -> tuple[Role, ...]: ...
    @property
    def original(self) -> pl.DataFrame: ...
    @property
    def options(self) -> Any: ...
    @property
    def as_read(self) -> Any: ...
    @property
    def from_frame(self) -> Any: ...


@contextmanager
def quoting(flag: str, text: str) -> Iterator[None]:
    """Begin an error's message with the option that it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{flag} {text!r}: {error}") from None


def split_conditions(text: str) -> list[str]:
    """Split at each comma, unless it lies inside a name or a value such as 1,000."""
    parts: list[str] = []
    for piece in text.split(","):
        if parts and not (re.search(SIGN, parts[-1]) and re.search(SIGN, piece)):
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
    return [part.strip() for part in parts]


class TypedCondition(NamedTuple):
    """A condition whose subject is found, and whose value is still as it was typed."""

    subject: Subject
    sign: str
    value: str

    @classmethod
    def parse(cls, text: str, table: Table) -> Self:
        """Split the text at its sign. A header may hold a sign too, so each is tried in turn."""
        errors = []
        for found in re.finditer(SIGN, text):
            name, value = (
                part.strip().strip("'\"") for part in (text[: found.start()], text[found.end() :])
            )
            sign = found[0].strip().lower()
            sign = _TOP if sign.endswith("top") else _SPELLINGS.get(sign, sign)
            try:
                if name and value:
                    return cls(find_subject(name, sign, table), sign, value)
            except InputError as error:
                errors.append(str(error))
        hint = 'Write a column, a sign and a value, in quotes: "price<=500" or "brand=Acme".'
        raise InputError(errors[0] if errors else hint)

    def settled(self, column: Column, table: Table) -> Condition:
        """The condition, with any median or top share worked out on this column."""
        subject, sign, value = self
        if re.search(SIGN, value) and not subject.as_text and value[0] != "<":
            raise InputError("Put a comma between two conditions.")
        if "|" in value and sign not in ("=", "!=", "contains"):
            raise InputError("Alternatives such as Dell|HP go with =, != or contains.")
        words = [word.strip() for word in value.split("|") if word.strip()] or [value]
        if subject.as_text:
            words = [value] if (column.cells == value).any() else words
            _check_text(column, sign, words)
            return Condition(subject, sign, tuple(words), " or ".join(words))
        if sign != _TOP and fold(value) != "median":
            cells = tuple(_cell(word, column, subject, table).tolist() for word in words)
            return Condition(subject, sign, cells, " or ".join(words))
        if not len(known := column.in_order):
            raise InputError(f"{subject.name!r} is blank.")
        if sign == _TOP:
            sign, cell, how = ">=", _least_in_top(value, known, column, subject), f"top {value}"
        else:
            cell, how = known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2, "median"
        said = f"{cell:.1f}%" if subject.points else column.say(cell)
        return Condition(subject, sign, (cell.tolist(),), f"{said} ({how})", self.sign == _TOP)


def find_subject(name: str, sign: str, table: Table) -> Subject:
    """What a name refers to.

    It is tried as a column, then as "score", then as a category of criteria, and last as a word
    that only one column's name contains.
    """
    roles = _roles(table)
    headers = table.original.columns or [role.name for role in roles]
    try:
        role = roles[find_role(name, roles, headers)]
    except InputError:
        key, criteria = fold(name), table.criteria
        if key == _SCORE:
            return Subject(_SCORE, points=tuple(range(len(criteria))))
        if under := [j for j, criterion in enumerate(criteria) if fold(criterion.category) == key]:
            return Subject(criteria[under[0]].category, points=tuple(under))
        role = roles[find_role(name, roles, headers, by_word=True)]
    ordered = role.kind in KINDS and KINDS[role.kind].ordered
    is_label = role.job not in ("criterion", "ignored") and sign in ("=", "!=")
    return Subject(role.name, as_text=sign == "contains" or is_label or not ordered)


def _roles(table: Table) -> Sequence[Role]:
    """The columns' roles. In a table made from a matrix or an array, each is a criterion."""
    given = Reason(Code.GIVEN)
    places = enumerate(table.criteria, start=1)
    return table.roles or [Role(c.name, (j,), "criterion", c.kind, 0, given) for j, c in places]


def typed_cells(table: Table, name: str) -> pl.DataFrame:
    """The column of this name as it was typed, or the several that make up a criterion."""
    role = table.roles[find_role(name, table.roles, table.original.columns)]
    return table.original[:, [at - 1 for at in role.positions]]


def column_of(subject: Subject, table: Table) -> Column:
    """The cells of a subject that is a column. One that is no criterion is parsed here."""
    pairs = zip(table.criteria, table.columns, strict=True)
    found = next((Column(c, cells) for c, cells in pairs if c.name == subject.name), None)
    if found is not None and not found.kind.ordered:
        return found.with_cells(found.kind.to_columns(found.cells)[""])
    if found is not None and not (table.roles or subject.as_text):
        return found
    typed, options = typed_cells(table, subject.name), table.options
    if subject.as_text:
        cells = typed.to_series()
        text = as_text(cells).scatter(np.flatnonzero(options.vocabulary().blank(cells)), None)
        is_date = any(r.name == subject.name and r.kind == "date" for r in table.roles)
        is_date = is_date and text.str.contains(_ISO_DATE).all()
        criterion = Criterion(subject.name, "date" if is_date else "text")
        return Column(criterion, text.str.head(10) if is_date else text)
    if found is None:
        how = {"terms": options.terms, "missing": options.missing, "decimal": _decimal_mark(table)}
        unused = table.from_frame(typed, use=typed.columns, layout="rows", **how)
        found = Column(unused.criteria[0], unused.columns[0])
        if len(found.cells) != len(typed):
            raise InputError(f"Cannot read {subject.name!r} on its own. Name it in --use.")
    return attrs.evolve(
        found, rounding=_FLOAT32_ROUNDING if pl.Float32 in typed.dtypes else ROUNDING
    )


def _check_text(column: Column, sign: str, words: list[str]) -> None:
    if column.criterion.kind == "date" and sign != "contains":
        if sign == _TOP or not all(re.fullmatch(_ISO_DATE, word) for word in words):
            raise InputError("Write a date as 2027-01-31.")
    elif sign not in ("=", "!=", "contains"):
        raise InputError(
            f"{column.criterion.name!r} has no order, so use =, != or contains. "
            "Dates have one if they are written as 2027-01-31."
        )


def absent_words(condition: Condition, column: Column) -> dict[str, str]:
    """The words that a condition asks for and no item has, each with advice."""
    if condition.sign not in ("=", "!=") or column.criterion.kind not in ("text", "category"):
        return {}
    known = column.cells.drop_nulls().unique().sort()
    keys = folded(known)
    absent = (word for word in condition.values if not (keys == fold(word)).any())
    return {word: suggestion(word, known.head(10_000)) for word in absent}


def _least_in_top(value: str, known: Floats, column: Column, subject: Subject) -> Floats:
    """The threshold for "in top 80%".

    The amounts are added from the largest down until they reach that share of the total, and the
    last one added is the threshold.
    """
    found = re.fullmatch(r"([0-9]+(?:[.,][0-9]+)?) ?%", value)
    if not (found and 0 < (share := float(found[1].replace(",", ".")) / 100) <= 1):
        raise InputError('Give a share of the total up to 100%, as in "spend in top 80%".')
    sums = np.cumsum(column.kind.score(known[::-1]))
    if subject.points or not column.kind.is_amount or sums[-1] <= 0:
        raise InputError(f"'in top' needs amounts with a total, which {subject.name!r} has not.")
    return np.asarray(known[::-1][np.argmax(sums >= share * sums[-1] * (1 - ROUNDING))])


def span(column: Column) -> str:
    """A sentence that gives the column's range of values, or nothing for text."""
    if isinstance(column.cells, pl.Series):
        return ""
    cells = column.in_order
    ends = dict.fromkeys(map(column.kind.format_cell, [*cells[:1], *cells[-1:]]))
    return f"The items have {' to '.join(ends)}." if ends else ""


def _cell(word: str, column: Column, subject: Subject, table: Table) -> Floats:
    """A value, read as a cell of the column."""
    criterion, cell = attrs.evolve(column.criterion, name="value"), np.array(np.nan)
    if criterion.kind == "number":
        cell = np.array(_number(word, column, subject, table))
    else:
        with suppress(InputError):
            cell = table.from_frame(pl.DataFrame({"value": [word]}), like=[criterion]).columns[0][0]
    if subject.points and "%" not in word:
        # A bare number is refused where it is ambiguous: 42 for a category could be points or
        # percent, and a score of 4 could be out of 5.
        if cell > 1 and (cell <= 10 or subject.name != _SCORE):
            raise InputError(f"Give {subject.name} as a share of its points, such as 60%.")
        cell = np.asarray(100 * cell if cell <= 1 else cell)
    if not np.isfinite(cell).all():
        words = [term.word for term in criterion.scale]
        advice = suggestion(word, words) if words else span(column)
        raise InputError(f"{word!r} is no value of {subject.name!r}. {advice}")
    return cell


def _number(word: str, column: Column, subject: Subject, table: Table) -> float:
    """A typed number, converted to the unit of the column's cells or header; else NaN."""
    for mark in (_decimal_mark(table), ".", ","):
        (number,), units = parse_numbers(pl.Series([word]), mark)
        if not np.isnan(number):
            break
    criterion = column.criterion
    if units.is_empty():
        if not subject.points:
            _check_bare(word, number, column)
        return float(number)
    typed, header = units["unit"][0], re.search(r"[(\[]([^()]+)[)\]]$|(%)", criterion.name)
    if typed == "%" and not criterion.unit and np.fmax.reduce(np.abs(column.cells)) <= 1:
        return float(number / 100)
    unit = criterion.unit or (header[1] or header[2] if header else "")
    if unit_key(pl.Series([typed, unit])).n_unique() == 1:
        return float(number)
    (money, times), (own_money, own_times) = _multiple(typed), _multiple(unit)
    # A suffix such as k or m is a multiple. But m may mean metres, so it needs a currency.
    if money in ("", own_money) and own_times and times and (own_money or times == 1e3):
        return float(number * times / own_times)
    # The reader's option `number` converts each cell to the commonest unit, if it can. So it is
    # given two cells in the column's unit and one in the typed unit, which yields the factor.
    cells = pl.DataFrame({"value": [f"1 {unit}", f"2 {unit}", f"1 {typed}"]})
    factor = 1.0
    with suppress(InputError):
        factor = table.from_frame(cells, number="value", use="value").columns[0][-1]
    return float(number * factor) if factor != 1 else np.nan


def _multiple(unit: str) -> tuple[str, float]:
    """The currency and the multiple of a unit, as in ("$", 1000) for "$ k"; ("", 0) for "kg"."""
    pattern = f"^({CURRENCY})? ?((?i){'|'.join(MULTIPLES)}|) ?({CURRENCY})?$"
    before, letters, after = pl.Series([unit]).str.extract_groups(pattern)[0].values()
    return before or after or "", 0 if letters is None else MULTIPLES.get(letters.lower(), 1)


def _check_bare(word: str, number: float, column: Column) -> None:
    """Refuse a number whose unit is unclear: 50,000 beside $35.8k, or 0.9 beside 89.7%."""
    unit, sizes = column.criterion.unit, np.abs(known_cells(column.cells))
    money, times = _multiple(unit)
    if is_fraction(number, sizes, unit):
        meant = f"{100 * number:g}%"
    elif (times == 1e3 or (money and times > 1)) and abs(number) > 10 * sizes.max(initial=0):
        meant = column.say(np.array(number / times))
    else:
        return
    raise InputError(f"{word} could be {meant} or {column.say(np.array(number))}. Write the unit.")


def _decimal_mark(table: Table) -> str:
    """The mark by which the table's numbers were read."""
    reading = table.as_read
    fields = (
        (*reading.fields, *(reading.roll_up.columns if reading.roll_up else ())) if reading else ()
    )
    return table.options.decimal or ("," if any(each.decimal == "," for each in fields) else ".")

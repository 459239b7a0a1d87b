"""`Reading`: what every row and column is. The guesser proposes one, and `apply` obeys it."""

import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Self

import attrs

from ifsclust.algebra.aggregation import AGGREGATES
from ifsclust.criteria.criterion import Direction, Reason
from ifsclust.criteria.kinds import KINDS
from ifsclust.criteria.value_scale import ValueScale
from ifsclust.errors import InputError, choose, suggestion

VERSION = 1
# A wildcard. The key "Quality [{}]" matches the header "Quality [Acme]", and item = "{}" then
# gives that column the item Acme.
ANY = "{}"
NO_LABEL, EMPTY_LINE = "(no label)", "(empty)"

LINE_ROLES = {
    "values": "Holds ratings or numbers. A line that is not listed has this role.",
    "items": "Names the items.",
    "criteria": "Names the criteria.",
    "experts": "Names the experts.",
    "categories": "Names the category of each criterion.",
    "labels": "Holds other labels, by which lines can be found.",
    "weights": "Gives each criterion's weight.",
    "order": "Puts the criteria in order, with 1 for the most important.",
    "category weights": "Gives the weight of each criterion's category.",
    "maxima": "Gives the most points that each criterion can earn.",
    "directions": "Says whether more or less is better on each criterion.",
    "item heading": "Names the item of the lines that follow it.",
    "expert heading": "Names the expert of the lines that follow it.",
    "category heading": "Names the category of the lines that follow it, and may weigh it.",
    "total": "Gives each item's total, as the sheet's author worked it out.",
    "derived": "Is worked out from other lines.",
    "ignored": "Is left out.",
    "end": "Lies outside the table, as does everything after it.",
}
FIELD_ROLES = {
    "criterion": "Items are grouped and ranked on it.",
    "items": "Names the items.",
    "experts": "Names the experts.",
    "expert weights": "Says how much each expert counts.",
    "item weights": "Says how much each item counts.",
    "truth": "Holds known classes, which are scored against and never used.",
    "must-have": "Items that lack the value `must_be` are excluded.",
    "describes": "Describes the items and the groups.",
    "unrated": "Holds ratings on an unknown scale, which stop a ranking.",
    **{role: LINE_ROLES[role] for role in ("total", "derived", "ignored")},
}
FORMS = {
    "amounts": "Each cell's first amount, as in 128GB SSD.",
    "points": "The number in each cell such as 4 - Good or 35/40.",
    "votes": "Its columns count the votes for, against and abstaining.",
    "sum": "Its columns add up.",
    "unit prices": "Its columns add up, each times the quantity that the line of weights gives.",
    "as typed": "Names that only look like network addresses.",
}
ROLL_UP_RULES = {
    **{rule: f"The {rule} of an item's lines." for rule in ("sum", "mean", "min", "max")},
    "sum per order": "The sum of an amount that each line of an order repeats, counted once.",
    "last": "The cell of its last line that has one.",
    "distinct": "How many different cells its lines have.",
    **{
        f"days since {order}": "The days from its last date to the last date of all."
        for order in ("ymd", "dmy", "mdy")
    },
    "none": "The column is left out.",
}


def _line_role(role: str) -> str:
    """People think of a line of values as an item or as a criterion, and may call it so."""
    return "values" if role in ("item", "criterion") else role


@attrs.frozen
class Line:
    """The role of the rows, or the columns, that a key finds.

    Attributes:
        key: A label such as "Total", a pattern such as "{} points", or a position such as
            "row 3", "row -1" (the last) or "column B". "(no label)" finds the lines without
            one, and "(empty)" the empty ones.
        role: A name in `LINE_ROLES`.
        item, criterion, expert: What its values belong to, if no header or label names that.
    """

    key: str
    role: str = attrs.field(default="values", converter=_line_role)
    item: str = ""
    criterion: str = ""
    expert: str = ""

    def __attrs_post_init__(self) -> None:
        choose("role", self.role, LINE_ROLES)


def _lines(given: Mapping[str, Any] | Iterable[Line]) -> tuple[Line, ...]:
    if not isinstance(given, Mapping):
        return tuple(given)
    return tuple(_entry(Line, key, said) for key, said in given.items())


@attrs.frozen(kw_only=True)
class Block:
    """A rectangle of cells. Each value in it has an item, a criterion and perhaps an expert.

    Attributes:
        sheet: The worksheet's title; empty for a file without sheets.
        area: "A3:H9" for just those cells. "A3", "A3:H" and "A3:9" leave sides open, which run to
            the edge of the sheet or to a line whose role is "end".
        first_cell: The first text in its top row. If rows are added above it, this finds it again.
        rows, columns: The lines that hold no values, or whose values need a label.
        item, criterion, expert, category: What all its values belong to, unless a line names
            another. The expert "Expert {}" makes each row an expert of its own.
        separator: The text between the experts' values, if one cell lists them all.
    """

    sheet: str = ""
    area: str = "A1"
    first_cell: str = ""
    item: str = ""
    criterion: str = ""
    expert: str = ""
    category: str = ""
    separator: str = ""
    rows: tuple[Line, ...] = attrs.field(default=(), converter=_lines)
    columns: tuple[Line, ...] = attrs.field(default=(), converter=_lines)

    def __attrs_post_init__(self) -> None:
        for lines, other in (self.rows, "column"), (self.columns, "row"):
            for line in lines:
                if re.fullmatch(rf"{other} (-?[0-9]+|[A-Z]{{1,3}})", line.key):
                    raise InputError(f"Move {line.key!r} to the block's {other}s.")

    def to_dict(self) -> dict[str, Any]:
        plain = _stated(self)
        for side in {"rows", "columns"} & plain.keys():
            lines = ((line, _stated(line, "key")) for line in plain[side])
            plain[side] = {
                line.key: line.role if said.keys() <= {"role"} else said for line, said in lines
            }
        return plain


def _pairs(given: Any) -> tuple[tuple[str, Any], ...]:
    entries = given.items() if isinstance(given, Mapping) else given
    return tuple((key, tuple(x) if isinstance(x, list) else x) for key, x in entries)


def _terms(given: Any) -> tuple[tuple[str, tuple[float, ...]], ...]:
    terms = tuple((word, x if isinstance(x, tuple) else (x,)) for word, x in _pairs(given))
    for word, parts in terms:
        if not parts or not all(isinstance(part, Real) for part in parts):
            raise InputError(f"The term {word!r} needs a number, or a list such as [0.7, 0.2].")
    return terms


@attrs.frozen
class Field:
    """What one column means, once the blocks are arranged with a row for each item.

    Attributes:
        name: What results call it.
        role: A name in `FIELD_ROLES`.
        columns: The headers that it is made from, if those are not just its name.
        kind: What its cells are: the name of a `Kind`, or "text", "date" or "blank".
        direction: "benefit" if more is better, "cost" if less is, or None if that is unknown.
        scale: How its numbers earn points, such as "marks 1..5"; empty if that is not settled.
        weight: Its weight, if no line of the sheet gives one.
        category: Its category, if no line of the sheet gives one.
        form: A name in `FORMS`, if its cells are not written plainly.
        unit: The unit into which the form "amounts" converts.
        terms: Its own words, each with the parts of the number that it stands for.
        decimal: The mark that starts decimals.
        q: The rung of "q-rung" pairs.
        blank: The number that a blank counts as; None if a blank is unknown.
        must_be: For a must-have, the value that passes.
        rule: For a column of a `RollUp`, a name in `ROLL_UP_RULES`.
        why: Why the guesser gave it this role. It is shown, but not saved.
    """

    name: str
    role: str = "criterion"
    columns: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...])
    kind: str = "number"
    direction: Direction | None = None
    scale: str = ""
    weight: str = attrs.field(default="", converter=str)
    category: str = ""
    form: str = ""
    unit: str = ""
    terms: tuple[tuple[str, tuple[float, ...]], ...] = attrs.field(default=(), converter=_terms)
    decimal: str = "."
    q: float = 1.0
    blank: float | None = None
    must_be: str = ""
    rule: str = ""
    why: Reason | None = attrs.field(default=None, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        choose("role", self.role, FIELD_ROLES)
        choose("kind", self.kind, dict.fromkeys([*KINDS, "text", "date", "blank"]))
        choose("direction", self.direction or "cost", dict.fromkeys(("benefit", "cost")))
        choose("form", self.form or "sum", FORMS)
        if self.scale:
            ValueScale.parse(self.scale)
        choose("decimal mark", self.decimal, dict.fromkeys(".,"))

    @property
    def is_sum(self) -> bool:
        return self.form in ("sum", "unit prices")

    @property
    def headers(self) -> tuple[str, ...]:
        return self.columns or (self.name,)

    def to_dict(self) -> dict[str, Any]:
        plain = _stated(self, "name", "why")
        if self.role == "criterion":
            plain = {"kind": self.kind, **plain}
        if self.terms:
            plain["terms"] = {word: list(x) if x[1:] else x[0] for word, x in self.terms}
        return plain | ({"columns": list(self.columns)} if self.columns else {})


@attrs.frozen
class RollUp:
    """How a list of transactions becomes a row for each item.

    Attributes:
        by: The column that names the items.
        columns: The other columns of the list, each with its `rule`. One that has `columns` of its
            own is their product.
        orders: The column of order numbers, if some orders take several rows.
    """

    by: str
    columns: tuple[Field, ...] = attrs.field(default=(), converter=tuple[Field, ...])
    orders: str = ""

    def __attrs_post_init__(self) -> None:
        for field in self.columns:
            choose("rule", field.rule, ROLL_UP_RULES)
            kinds = ("number", "yes/no", "if") if field.rule == "mean" else ("number", "yes/no")
            if field.rule.startswith(("sum", "mean", "min", "max")) and field.kind not in kinds:
                raise InputError(f"{field.name!r} cannot take the rule {field.rule}.")


def _fields(stored: Mapping[str, Any]) -> list[Field]:
    return [_entry(Field, name, said) for name, said in stored.items()]


@attrs.frozen(kw_only=True)
class Reading:
    """How a file becomes a decision table. Pass one to `read_table` to have it obeyed.

    Attributes:
        blocks: Where the values are. Several blocks are joined by the items' names.
        roll_up: How the rows are added up for each item, if they are transactions.
        fields: What each column of the joined table means.
        category_weights: The weights of categories, if no line of the sheet gives them.
        missing: More ways to write a blank.
        merge, expert_weights: How the experts' ratings are merged, as for `read_table`.
        other_sheets: The worksheets that are passed over. Any further one raises a doubt.
    """

    blocks: tuple[Block, ...] = attrs.field(default=(), converter=tuple[Block, ...])
    roll_up: RollUp | None = None
    fields: tuple[Field, ...] = attrs.field(default=(), converter=tuple[Field, ...])
    category_weights: tuple[tuple[str, Any], ...] = attrs.field(default=(), converter=_pairs)
    missing: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...])
    merge: str = "mean"
    expert_weights: tuple[tuple[str, float], ...] = attrs.field(default=(), converter=_pairs)
    other_sheets: tuple[str, ...] = attrs.field(default=(), converter=tuple[str, ...])

    def __attrs_post_init__(self) -> None:
        choose("merge", self.merge, AGGREGATES)

    @property
    def criteria(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if field.role == "criterion")

    def to_dict(self) -> dict[str, Any]:
        """Plain values for TOML or JSON, without those that are at their defaults."""
        plain: dict[str, Any] = {"version": VERSION}
        for name, value in _stated(self, "blocks", "roll_up", "fields").items():
            listed = list(value) if isinstance(value, tuple) else value
            plain[name] = dict(value) if name.endswith("weights") else listed
        plain["blocks"] = [block.to_dict() for block in self.blocks]
        if self.roll_up is not None:
            columns = {field.name: field.to_dict() for field in self.roll_up.columns}
            plain["roll_up"] = _stated(self.roll_up, "columns") | {"columns": columns}
        plain["fields"] = {field.name: field.to_dict() for field in self.fields}
        return plain

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """The reading that `to_dict` gave, or that a person wrote."""
        try:
            if not isinstance(stored, Mapping) or isinstance(stored.get("blocks"), Mapping):
                raise InputError("It is a table [reading], and each block is [[reading.blocks]].")
            plain = dict(stored)
            if plain.pop("version", VERSION) > VERSION:
                raise InputError("It was written by a later release of ifsclust. Upgrade that.")
            plain["blocks"] = [_made(Block, block) for block in plain.get("blocks", ())]
            plain["fields"] = _fields(plain.get("fields", {}))
            if plan := plain.get("roll_up"):
                columns = _fields(plan.get("columns", {}))
                plain["roll_up"] = _made(RollUp, {**plan, "columns": columns})
            reading: Self = _made(cls, plain)
        except (InputError, TypeError, AttributeError, ValueError) as error:
            raise InputError(f"The reading cannot be used. {error}") from None
        return reading


def _stated(record: attrs.AttrsInstance, *without: str) -> dict[str, Any]:
    """The attributes of a record that differ from their defaults."""
    values = ((each, getattr(record, each.name)) for each in attrs.fields(type(record)))
    return {f.name: v for f, v in values if v != f.default and f.name not in without}


def _entry(record: Any, name: str, said: Any) -> Any:
    """A line or a field from its table of keys, or from just its role."""
    keys = said if isinstance(said, Mapping) else {"role": said}
    try:
        if (keys.get("role") == "must-have") != bool(keys.get("must_be")):
            raise InputError('The role "must-have" goes with a value, as in must_be = "Pass".')
        counts = keys.get("role", "criterion") == "criterion" and "rule" not in keys
        if counts and keys.get("kind") in ("text", "date"):
            raise InputError('A criterion needs a kind such as "number" or "category".')
        return _made(record, {attrs.fields(record)[0].name: name, **keys})
    except InputError as error:
        raise InputError(f"At {name!r}: {error}") from None


def _made(record: Any, stored: Mapping[str, Any]) -> Any:
    """A record from keys that a person may have mistyped."""
    known = attrs.fields_dict(record)
    for key, value in stored.items():
        if key not in known or key == "why":
            raise InputError(f"There is no key {key!r}. {suggestion(key, known)}")
        usual = known[key].default
        if key in ("q", "blank") and not isinstance(value, int | float):
            raise InputError(f"{key!r} must be a number, not {value!r}.")
        if isinstance(usual, str) and key != "weight" and not isinstance(value, str):
            raise InputError(f"{key!r} must be text in quotes, not {value!r}.")
        if isinstance(usual, tuple) and not isinstance(value, list | tuple | Mapping):
            raise InputError(f"{key!r} must be a list or a table, not {value!r}.")
    return record(**stored)

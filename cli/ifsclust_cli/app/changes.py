"""What each form does to the settings."""

import json
import re
from collections.abc import Callable
from fractions import Fraction

import attrs
from werkzeug.datastructures import MultiDict

import ifsclust as ic
from ifsclust_cli import config
from ifsclust_cli.app.state import GOALS, Version
from ifsclust_cli.saved_options import without_overruled

Form = MultiDict[str, str]
_SCALES = ("marks", "amount", "range", "target")
_PLAIN = ("layout", "decimal", "encoding", "kind", "terms")


def _forgetting(version: Version, field: str, *names: str) -> Version:
    """The version without one field's entries in the settings that `names` lists."""
    saved = {name: version.entries(name) for name in names}
    kept = without_overruled(saved, dict.fromkeys(("cost", "amount", "number", "use"), (field,)))
    # Naming any cost makes benefits of all other criteria. When the last cost is removed, those
    # benefits are named, or they would be left with no direction.
    if saved.get("cost") and not kept["cost"]:
        criteria = table.criteria if (table := version.likeliest_table()) else ()
        others = [c.name for c in criteria if c.direction == "benefit"]
        version = version.adding(benefit=[name for name in others if name != field])
        kept.pop("benefit", None)
    return version.changed(**{name: list(entries) for name, entries in kept.items()})


def answer(version: Version, form: Form) -> Version:
    return version.answered(json.loads(form["answer"]))


def directions(version: Version, form: Form) -> Version:
    costs = form.getlist("cost")
    benefits = [name for name in form.getlist("name") if name not in costs]
    return version.adding(cost=costs, benefit=benefits)


def direction(version: Version, form: Form) -> Version:
    field, way = form["field"], "cost" if form["direction"] == "cost" else "benefit"
    return _forgetting(version, field, "cost", "benefit").adding(**{way: [field]})


def scale(version: Version, form: Form) -> Version:
    field, rule = form["field"], form["rule"]
    ends = "" if rule == "amount" else "..".join(filter(None, form.getlist("end")))
    try:
        stated = ic.ValueScale.parse(f"{rule} {ends}")
    except ic.InputError:
        raise ic.InputError("Give the lower end and then the higher, such as 0 to 10.") from None
    entry = f"{field}={stated.ends}" if stated.ends else field
    return _forgetting(version, field, *_SCALES).adding(**{stated.rule: [entry]})


def role(version: Version, form: Form) -> Version:
    """Give a row or a column another role.

    A criterion or a description is identified by its name, so that the change holds on every
    sheet. Any other row or column is identified by its position.
    """
    place, field, new = form["line"], form.get("field", ""), form["role"]
    keys = {place, field, *form.getlist("label")}
    if field:
        version = _forgetting(version, field, "ignore", "number", "category")
    if field and new != "criterion":
        version = _forgetting(version, field, "cost", "benefit", *_SCALES)
        version = _without_weight(version, field)
    version = version.changed(
        role=[each for each in version.entries("role") if each.rpartition("=")[0] not in keys]
    )
    if field and new in ("ignored", "number", "category"):
        return version.adding(**{"ignore" if new == "ignored" else new: [field]})
    key = field if field and new in ("criterion", "describes") else place
    return version.adding(role=[f"{key}={new}"])


def words(version: Version, form: Form) -> Version:
    """Add the ordered words to the user's rating words, and make their column a criterion."""
    scales = version.entries("terms")
    if any(config.named_file("terms", scale) for scale in scales):
        raise ic.InputError(f"Your rating words come from {scales[0]}. Add these to that file.")
    order = " > ".join(form.getlist("name"))
    return role(version.changed(terms="; ".join(dict.fromkeys([*scales, order]))), form)


def _without_weight(version: Version, field: str) -> Version:
    weights = version.settings.get("weights")
    if isinstance(weights, dict):
        weights = {name: weight for name, weight in weights.items() if name != field}
    elif isinstance(weights, str):
        weights = " > ".join(name for name in weights.split(" > ") if name != field)
    return attrs.evolve(version.changed(weights=weights), comparisons={})


def area(version: Version, form: Form) -> Version:
    if "also" not in form:
        # The roles go too, since one that names a row outside the new area would be an error.
        version = version.changed(area=None, sheet=None, header=None, role=None)
    areas = form["area"].replace(",", " ").split()
    return version.adding(area=areas, sheet=[*filter(None, [form["sheet"]])] if areas else [])


def reading(version: Version, form: Form) -> Version:
    plain = {name: form[name].strip() for name in _PLAIN if name in form}
    if ">" not in plain.get("terms", ">"):
        plain["terms"] = " > ".join(_listed(plain["terms"]))
    if set(form.getlist("sheet")) != set(form.getlist("read")):
        version = version.changed(sheet=form.getlist("sheet"), area=None, reading=None, role=None)
    return version.changed(**plain, missing=_listed(form["missing"]))


def _listed(text: str) -> list[str]:
    return [word.strip() for word in re.split("[,，、]", text) if word.strip()]


def afresh(version: Version, _: Form) -> Version:
    return Version(version.upload, {})


def weights(version: Version, form: Form) -> Version:
    names, how = form.getlist("name"), form["how"]
    compared: dict[tuple[str, str], float] = {}
    stated: object = None
    if how == "typed":
        numbers = (float(text or 0) for text in form.getlist("weight"))
        stated = dict(zip(names, numbers, strict=True))
    elif how == "order":
        stated = " > ".join(names)
    elif how == "pairs":
        answers = zip(*map(form.getlist, ("first", "second", "ratio")), strict=True)
        compared = {(a, b): float(Fraction(ratio)) for a, b, ratio in answers if ratio}
        judged, stated = ic.Pairwise(compared, names), version.settings.get("weights")
        if not ic.fewest_questions(judged):
            stated = {name: round(100 * judged.weights()[name], 4) for name in names}
    elif how == "equal":
        stated = how
    return attrs.evolve(version.changed(weights=stated), comparisons=compared)


def require(version: Version, form: Form) -> Version:
    return version.adding(require=[_condition(version, form)])


def exclude(version: Version, form: Form) -> Version:
    return version.adding(exclude=[f"{form['item']}={form['reason']}"])


def add_class(version: Version, form: Form) -> Version:
    """A condition joins the class of that name. A class without any stays last."""
    name = form["name"].replace(":", " ").strip()
    condition = _condition(version, form) if form["value"].strip() else ""
    parts = (entry.partition(":") for entry in version.entries("classes"))
    classes = [(label.strip(), rule.strip()) for label, _, rule in parts]
    at = next((k for k, (label, _) in enumerate(classes) if label == name), len(classes))
    earlier = [rule for _, rule in classes[at : at + 1]]
    classes[at : at + 1] = [(name, ", ".join(filter(None, [*earlier, condition])))]
    classes.sort(key=lambda each: not each[1])
    return version.changed(classes=[": ".join(filter(None, each)) for each in classes])


def _condition(version: Version, form: Form) -> str:
    """The form as a condition. The menu offers scores "in %", so a bare number gets the sign."""
    column, sign, value = form["column"], form["sign"], form["value"].strip()
    table = version.table()
    scores = {"score", *(each.category for each in table.criteria)}
    scores -= {each.name for each in table.as_read.fields}
    if column in scores and sign != "in top" and value[-1:].isdecimal():
        value += "%"
    return f"{column} {sign} {value}"


def remove(version: Version, form: Form) -> Version:
    name, _, entry = form["entry"].partition(" ")
    return version.changed(**{name: [each for each in version.entries(name) if each != entry]})


def goal(version: Version, form: Form) -> Version:
    return attrs.evolve(version, goal=GOALS[GOALS.index(form["goal"])])


def count(version: Version, form: Form) -> Version:
    """Set the number of groups. Their labels are dropped, since the groups will be different."""
    return version.changed(c=int(form["c"]) if form["c"].isdecimal() else form["c"], names=None)


def names(version: Version, form: Form) -> Version:
    pairs = zip(form.getlist("group"), form.getlist("label"), strict=True)
    return version.changed(names=[f"{group}={label}" for group, label in pairs if label.strip()])


CHANGES: dict[str, Callable[[Version, Form], Version]] = {
    change.__name__: change
    for change in (
        *(answer, directions, direction, scale, role, words, area, reading, afresh),
        *(weights, require, exclude, add_class, remove, goal, count, names),
    )
}

"""A cell or a group's figure as a reader would say it, in the table's own units or words."""

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.values import Floats


def say(criterion: Criterion, value: Floats) -> str:
    """`value` is a number, a share of yes, (mu, nu), or the shares of a category's levels."""
    if np.isnan(value).any():
        return "blank"
    if criterion.kind == "number":
        return with_unit(short_number(float(value)), criterion.unit)
    if criterion.kind == "yes/no":
        return {"0%": "no", "100%": "yes"}.get(share := f"{abs(value):.0%}", f"{share} yes")
    if criterion.kind == "category":
        share, level = f"{value.max():.0%}", criterion.levels[int(value.argmax())]
        return level if share == "100%" else f"{share} {level}"
    if scale := criterion.scale:
        gaps = np.array([(term.mu, term.nu) for term in scale]) - value
        return scale[int((gaps**2).sum(axis=1).round(12).argmin())].word
    return f"({value[0]:.2f}, {value[1]:.2f})"


def say_apart(criterion: Criterion, *values: Floats) -> list[str]:
    """A value and those to set beside it, said so that their differences show."""
    if criterion.kind == "category":
        value, others = values
        level = int((value - others).argmax())
        return [f"{value[level]:.0%} {criterion.levels[level]}", f"{others[level]:.0%}"]
    numbers = [float(value) for value in values] if criterion.kind == "number" else []
    for digits in range(3, 13) if numbers and not np.isnan(numbers).any() else ():
        said = [with_unit(short_number(number, digits), criterion.unit) for number in numbers]
        if len(set(said)) == len(said):
            return said
    return [say(criterion, value) for value in values]


def say_range(criterion: Criterion, low: Floats, high: Floats) -> str:
    """As in "90 to 120". Empty for one value, and for what is no number or word."""
    if criterion.kind != "number" and not criterion.terms:
        return ""
    ends = say_apart(criterion, low, high)
    return " to ".join(ends) if ends[0] != ends[1] else ""


def short_number(number: float, digits: int = 3) -> str:
    """About three significant digits, and every digit of a whole part."""
    if 10 ** (digits - 1) <= abs(number) < 1e15:
        return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number:.0f}"
    return f"{number + 0.0:.{digits}g}"


def with_unit(number: str, unit: str) -> str:
    if unit in ("$", "€", "£", "¥", "₹"):
        return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
    return number + unit if unit in ("", "%") else f"{number} {unit}"

"""A cell or a center as a reader would say it, in the table's own units or words."""

import numpy as np

from ifsclust.decision.criterion import Criterion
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
    if criterion.terms:
        gaps = np.array([(term.mu, term.nu) for term in criterion.terms]) - value
        return criterion.terms[int((gaps**2).sum(axis=1).argmin())].word
    return f"({value[0]:.2f}, {value[1]:.2f})"


def contrast(criterion: Criterion, value: Floats, others: Floats) -> tuple[str, str]:
    """Two centers, said so that their difference shows."""
    if criterion.kind == "category":
        level = int((value - others).argmax())
        return f"{value[level]:.0%} {criterion.levels[level]}", f"{others[level]:.0%}"
    if criterion.kind != "number":
        return say(criterion, value), say(criterion, others)
    # A center of zeros comes back from the space as rounding error.
    noise = 1e-12 * abs(float(value - others))
    numbers = [x if abs(x) > noise else 0.0 for x in (float(value), float(others))]
    for digits in range(3, 16):
        first, second = (with_unit(short_number(x, digits), criterion.unit) for x in numbers)
        if first != second:
            break
    return first, second


def short_number(number: float, digits: int = 3) -> str:
    """About three significant digits, and every digit of a whole part."""
    if 10 ** (digits - 1) <= abs(number) < 1e15:
        return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number:.0f}"
    return f"{number + 0.0:.{digits}g}"


def with_unit(number: str, unit: str) -> str:
    if unit in ("$", "€", "£", "¥", "₹"):
        return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
    return number + unit if unit in ("", "%") else f"{number} {unit}"

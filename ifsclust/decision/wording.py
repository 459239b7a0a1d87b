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


def short_number(number: float, digits: int = 3) -> str:
    """About three significant digits, and every digit of a whole part."""
    if 10 ** (digits - 1) <= abs(number) < 1e15:
        return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number:.0f}"
    return f"{number + 0.0:.{digits}g}"


def with_unit(number: str, unit: str) -> str:
    if unit in ("$", "€", "£", "¥", "₹"):
        return unit + number
    return number + unit if unit in ("", "%") else f"{number} {unit}"

"""Cells, weights and the rules for points, in a reader's words."""

from collections.abc import Iterable, Sequence

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.errors import listed
from ifsclust.ranking.points import ValueFunction
from ifsclust.report.points import percent
from ifsclust.table import DecisionTable
from ifsclust.values import Floats


def cell(table: DecisionTable, row: int, j: int) -> str:
    """One cell in the table's own units or words."""
    kind, value = kind_of(table.criteria[j]), table.columns[j][row]
    if np.isnan(value).any():
        return "blank"
    exact = not kind.ordered or (
        kind.is_amount and (table.panel is None or (value.round(4) == value).all())
    )
    if exact:
        return kind.format_cell(value)
    word = kind.format(value)
    # A mean of several experts' ratings may lie a little above or below its nearest word. The sign
    # shows why two cells with the same word can earn different points.
    for term in (each for each in kind.criterion.scale if each.word == word):
        if abs(gap := float(kind.score(value) - kind.score(np.array(term.cell)))) > 1e-9:
            return f"{word} ({'+' if gap > 0 else '−'})"
    return word


def shares(criteria: Sequence[Criterion], values: Floats, places: int = 1) -> str:
    """As in "price 40.0%, quality 35.0%", the largest first."""
    order = np.argsort(-values.round(9), kind="stable")[:12]
    return listed(
        [f"{criteria[j].name} {percent(values[j], places)}" for j in order], 12, len(values)
    )


def rules(functions: Iterable[ValueFunction]) -> list[str]:
    """Each criterion's rule in words, and for a number also as a formula."""
    by_name = {}
    for function in functions:
        formula = "" if function.rule in ("rating", "yes/no") else f", as {function.formula}"
        by_name[function.criterion.name] = function.in_words + formula
    return rule_lines(by_name)


def rule_lines(rules: dict[str, str]) -> list[str]:
    """Join the criteria that share a rule, as in "quality, service: a mark out of 5"."""
    alike: dict[str, list[str]] = {}
    for name, rule in rules.items():
        alike.setdefault(rule, []).append(name)
    return [f"{listed(names, 25)}: {rule}" for rule, names in alike.items()]

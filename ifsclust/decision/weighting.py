"""How much each criterion of a table counts."""

from collections.abc import Sequence

import numpy as np

from ifsclust.algebra import Weights
from ifsclust.algebra.entropy import ENTROPIES
from ifsclust.clustering.dataset import mean_entropy
from ifsclust.clustering.features import Data
from ifsclust.decision.criterion import Criterion
from ifsclust.decision.scaling import guarded, is_constant, known_cells
from ifsclust.decision.table import DecisionTable, require_table
from ifsclust.decision.typical_rows import typical_cells
from ifsclust.decision.words import parse_weights
from ifsclust.errors import InputError, choose, listed
from ifsclust.values import Bools, Floats

WEIGHTINGS = ("entropy", "equal", "critic")


def weigh(table: DecisionTable, weights: Data = "entropy", entropy: str | None = None) -> Weights:
    """The weight and entropy of each criterion. One on which all items are equal gets weight 0.

    Args:
        table: The table.
        weights: "entropy", "equal", "critic", or your own as numbers or importance words:
            "price=3,quality=very important", a mapping, a sequence or a Weights.
        entropy: The name of the entropy formula.
    """
    require_table(table, "weigh")
    formula = entropy or "default"
    choose("entropy formula", formula, ENTROPIES)
    names = [criterion.name for criterion in table.criteria]
    columns = typical_cells(table.columns)
    pairs = list(map(_as_if_numbers, table.criteria, columns))
    measured = np.array([criterion.kind != "category" for criterion in table.criteria])
    varied = ~np.array(list(map(is_constant, columns)))
    if not varied.any():
        varied[:] = True
    entropies = np.array([mean_entropy(mu, nu, formula) for mu, nu in pairs]).clip(0, 1)
    entropies = _filled(entropies, measured & varied, ~measured)

    if not isinstance(weights, str) or not weights.replace("-", "").isalpha():
        shares = _own(weights, names)
        if not shares[varied].any():
            raise InputError("Every criterion that has weight is constant; give weight to another.")
    elif choose("weighting", weights.lower(), {name: name for name in WEIGHTINGS}) == "entropy":
        shares = np.zeros(len(names))
        shares[varied] = Weights.from_entropies(entropies[varied]).values
    elif weights.lower() == "critic":
        shares = _filled(_critic(pairs, measured & varied), measured & varied, ~measured)
    else:
        shares = np.ones(len(names))
    shares = shares * varied
    return Weights(shares if shares.any() else varied.astype(float), entropies, names)


def constant_warning(table: DecisionTable, weights: Weights) -> list[str]:
    """A warning on the criteria that got weight 0 because all items are equal there, if any."""
    unweighted = np.flatnonzero(weights.values == 0)
    names = [table.criteria[j].name for j in unweighted if is_constant(table.columns[j])]
    return [f"Weight 0, since all items are equal there: {listed(names)}."] if names else []


def _own(weights: Data, names: list[str]) -> Floats:
    if isinstance(weights, Weights):
        values = weights.values.tolist()
        weights = values if weights.names is None else dict(zip(weights.names, values, strict=True))
    return parse_weights(weights, names, "criterion")


def _as_if_numbers(criterion: Criterion, cells: Floats) -> tuple[Floats, Floats]:
    """mu and nu of each cell, reading a number x on the unit interval as <x, 1 - x>."""
    if criterion.kind == "if":
        return cells[:, 0], cells[:, 1]
    grades = guarded(cells).unit(cells).clip(0, 1)
    return grades, 1 - grades


def _filled(values: Floats, measured: Bools, categories: Bools) -> Floats:
    """A category has no order to measure, so it takes the mean of the other criteria."""
    return np.where(categories, values[measured].mean() if measured.any() else 0.0, values)


def _critic(pairs: Sequence[tuple[Floats, Floats]], used: Bools) -> Floats:
    """Spread times conflict (Diakoulaki et al. 1995), with absolute correlations of the scores."""
    shares = np.zeros(len(pairs))
    scores = [(mu - nu) / 2 for mu, nu in pairs]
    spreads = np.array([known_cells(s).std() if not is_constant(s) else 0.0 for s in scores])
    if not len(places := np.flatnonzero(used & (spreads > 1e-12))):
        return shares
    centered = np.nan_to_num([scores[j] - known_cells(scores[j]).mean() for j in places])
    directions = centered / np.linalg.norm(centered, axis=1, keepdims=True)
    conflicts = (1 - np.abs(directions @ directions.T).clip(max=1)).sum(axis=1)
    # Where all criteria say the same there is no conflict, and the spread alone decides.
    shares[places] = spreads[places] * (conflicts if conflicts.max() > 1e-9 else 1.0)
    return shares

"""C-means on an (n, n) matrix D of dissimilarities, which take the place of FCM's d^2.

A prototype is a convex combination, or mix, v of the items, and item i lies (D v)_i - v' D v / 2
from it (Hathaway, Davenport and Bezdek 1989). For a medoid, v is one item.
"""

from collections.abc import Callable

import attrs
import numpy as np

from ifsclust.clustering.cmeans.fit import FUZZIFIERS
from ifsclust.clustering.cmeans.loop import DEFAULT_TOLERANCE
from ifsclust.clustering.engine.numpy_pass import memberships
from ifsclust.clustering.settings import Progress, Settings
from ifsclust.errors import InputError, counted
from ifsclust.values import Floats, Ints

# One round of swaps evaluates this many items x candidates. Up to 512 items, all are candidates.
_SWAP_CELLS = 2**18
_REAL_DROP = 1 - 1e-9  # A move is taken only if it brings J below this share of its last value.


@attrs.frozen(eq=False)
class Fit:
    """Where a run ended.

    Attributes:
        mixes: (n, c) the prototypes.
        grades: (n, c) memberships.
        history: J after each update.
        spread: What was added to D, off its diagonal, to keep every cost at least 0.
    """

    mixes: Floats
    grades: Floats
    m: float
    history: tuple[float, ...]
    converged: bool
    spread: float = 0.0


# From D, (c,) medoids to start at, m and the settings.
Fitter = Callable[[Floats, Ints, float, Settings], Fit]


def fit_relation(
    matrix: Floats, c: int, settings: Settings, fitter: Fitter
) -> tuple[Fit, tuple[str, ...]]:
    """Run from the best hard medoids. An "auto" m is the largest that keeps the groups apart."""
    hard = fit_medoids(matrix, _build(matrix, c, settings.generator()), 1.0, settings)
    start = hard.mixes.argmax(axis=0)
    # Centers must keep half their hard distance, which is a quarter in D, since D acts as d^2.
    least = min(_closest_gap(matrix, hard.grades), _closest_gap(matrix, hard.mixes)) / 4
    for m in FUZZIFIERS if settings.m == "auto" else (float(settings.m),):
        fit = fitter(matrix, start, m, settings)
        filled = len(np.unique(fit.grades.argmax(axis=1))) == c
        if filled and _closest_gap(matrix, fit.mixes) >= least:
            return fit, ()
    warning = f"Centers merge at m = {m:g}, so the memberships say little. Use m = auto."
    return fit, (warning,) if settings.m != "auto" and m > FUZZIFIERS[-1] else ()


def fit_medoids(matrix: Floats, medoids: Ints, m: float, settings: Settings) -> Fit:
    """Fuzzy c-medoids: alternate, and where that stalls swap a medoid for another item (PAM)."""
    history = [_objective(matrix[medoids], m)]
    rng, converged = settings.generator(), False
    while not converged and len(history) <= settings.max_iter:
        settings.tell(Progress("iterating", len(history)))
        moved = _best_for(matrix, memberships(matrix[medoids].T, m) ** m, medoids)
        if _objective(matrix[moved], m) >= history[-1] * _REAL_DROP:
            moved = _swapped(matrix, medoids, m, rng)
        objective = _objective(matrix[moved], m)
        if not (converged := objective >= history[-1] * _REAL_DROP):
            medoids = moved
            history.append(objective)
    grades = memberships(matrix[medoids].T, m)
    return Fit(_mixes(len(matrix), medoids), grades, m, tuple(history), converged)


def fit_mixes(matrix: Floats, medoids: Ints, m: float, settings: Settings) -> Fit:
    """Relational FCM, with the beta-spread of NERFCM (Hathaway and Bezdek 1994) where needed."""
    grades, mixes = memberships(matrix[medoids].T, m), _mixes(len(matrix), medoids)
    tolerance = DEFAULT_TOLERANCE if settings.tol is None else settings.tol
    history: list[float] = []
    spread, converged = 0.0, False
    while not converged and len(history) < settings.max_iter:
        powers = grades**m
        masses = powers.sum(axis=0)
        mixes = np.divide(powers, masses, out=mixes, where=masses > 0)
        means = matrix @ mixes
        costs = means - (mixes * means).sum(axis=0) / 2
        # Adding beta to D raises each cost by beta |v - e_i|^2 / 2.
        rise = ((mixes**2).sum(axis=0) - 2 * mixes + 1) / 2
        if (negative := (costs < -1e-9 * means.max()) & (rise > 1e-9)).any():
            spread = max(spread, float((-costs[negative] / rise[negative]).max()))
        history.append(float((powers * costs).sum()))
        before, grades = grades, memberships((costs + spread * rise).clip(min=0), m)
        converged = bool(np.abs(grades - before).max() <= tolerance)
        settings.tell(Progress("iterating", len(history)))
    return Fit(mixes, grades, m, tuple(history), converged, spread)


def _mixes(n: int, medoids: Ints) -> Floats:
    return np.asarray(np.arange(n)[:, None] == medoids, np.float64)


def _closest_gap(matrix: Floats, weights: Floats) -> float:
    """The least dissimilarity between two mixes, given as (n, c) weights."""
    mixes = weights / weights.sum(axis=0)
    between = mixes.T @ matrix @ mixes
    gaps = between - (between.diagonal() + between.diagonal()[:, None]) / 2
    np.fill_diagonal(gaps, np.inf)
    return float(gaps.min())


def _joined(first: Floats, second: Floats, m: float) -> Floats:
    """An item's term of J, (a^-p + b^-p)^(-1/p) with p = 1 / (m - 1), from its terms a and b."""
    near = np.minimum(first, second)
    if m == 1:
        return np.asarray(near)
    ratios = near / np.maximum(np.maximum(first, second), np.finfo(float).tiny)
    return np.asarray(near * (1 + ratios ** (1 / (m - 1))) ** (1 - m))


def _terms(costs: Floats, m: float) -> Floats:
    """(n,) each item's term of J, from (c, n) dissimilarities."""
    return np.asarray((memberships(costs.T, m) ** m * costs.T).sum(axis=1))


def _objective(costs: Floats, m: float) -> float:
    return float(_terms(costs, m).sum())


def _best_for(matrix: Floats, powers: Floats, medoids: Ints) -> Ints:
    """Each group's item of least sum u^m D, unless two groups would then share one."""
    best: Ints = (matrix @ powers).astype(np.float32).argmin(axis=0)
    return best if np.count_nonzero(matrix[np.ix_(best, best)] == 0) == len(best) else medoids


def _build(matrix: Floats, c: int, rng: np.random.Generator) -> Ints:
    """PAM's start: add the medoid that lowers the hard J most, c times."""
    medoids = [int(matrix.sum(axis=1).astype(np.float32).argmin())]
    nearest = matrix[medoids[0]]
    while len(medoids) < c:
        if not nearest.any():
            items = counted(len(medoids), "distinct item")
            raise InputError(
                f"Too few distinct items for c = {c}: the distance tells {items} apart."
            )
        candidates = _candidates(nearest, rng)
        totals = np.minimum(matrix[candidates], nearest).sum(axis=1)
        medoids.append(int(candidates[totals.astype(np.float32).argmin()]))
        nearest = np.minimum(nearest, matrix[medoids[-1]])
    return np.array(medoids)


def _candidates(terms: Floats, rng: np.random.Generator) -> Ints:
    """The items that could become a medoid. If they are many, those far from all are favored."""
    most = _SWAP_CELLS // len(terms)
    if len(terms) <= most:
        return np.flatnonzero(terms)
    totals = np.cumsum(terms)
    return np.unique(np.searchsorted(totals, (np.arange(most) + rng.random()) / most * totals[-1]))


def _swapped(matrix: Floats, medoids: Ints, m: float, rng: np.random.Generator) -> Ints:
    """One round of swaps: each medoid in turn gives way to the candidate that lowers J most."""
    medoids = medoids.copy()
    for k in range(len(medoids) if len(medoids) > 1 else 0):
        terms = _terms(matrix[medoids], m)
        if not terms.any():
            break
        candidates, without = _candidates(terms, rng), _terms(matrix[np.delete(medoids, k)], m)
        totals = _joined(matrix[candidates], without, m).sum(axis=1)
        if totals.min() < terms.sum() * _REAL_DROP:
            medoids[k] = candidates[totals.astype(np.float32).argmin()]
    return medoids

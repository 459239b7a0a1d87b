"""The entropy of each IF number <mu, nu>, from 0 to 1. NaN, a blank, passes through."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ifsclust.algebra.validation import as_floats, hesitancy
from ifsclust.errors import InputError, choose
from ifsclust.values import Floats

Formula = Callable[[Floats, Floats], Floats]
Entropy = str | Formula


def _default(mu: Floats, nu: Floats) -> Floats:
    """0 only for a crisp number and 1 only for <0, 0>, as Li and Yu (2018) require."""
    return (1 - (mu - nu) ** 2 + hesitancy(mu, nu) ** 2) / 2


def _szmidt_kacprzyk(mu: Floats, nu: Floats) -> Floats:
    pi = hesitancy(mu, nu)
    return (np.minimum(mu, nu) + pi) / (np.maximum(mu, nu) + pi)


def _ye(mu: Floats, nu: Floats) -> Floats:
    """Ye's (sqrt 2 cos(PI (mu - nu) / 4) - 1) / (sqrt 2 - 1)."""
    # Dividing by sqrt 2 turns it into cos(PI / 4), so that both ends come out exact.
    lowest = np.cos(np.pi / 4)
    return _unit((np.cos(np.pi / 4 * np.abs(mu - nu)) - lowest) / (1 - lowest))


def _vlachos_sergiadis(mu: Floats, nu: Floats) -> Floats:
    return _unit(hesitancy(mu, nu) + (_bits(mu) + _bits(nu)) - _bits(mu + nu))


def _de_luca_termini(mu: Floats, nu: Floats) -> Floats:
    # Defined on ordinary grades. Sharing any hesitancy evenly turns an IF number into one.
    half = hesitancy(mu, nu) / 2
    return _unit(_bits(mu + half) + _bits(nu + half))


def _bits(x: Floats) -> Floats:
    """-x log2 x, which is 0 at 0."""
    return -x * np.log2(np.where(x > 0, x, 1))


def _unit(x: Floats) -> Floats:
    """x within [0, 1]. Adding 0.0 turns -0.0 into 0.0."""
    return np.clip(x, 0, 1) + 0.0


ENTROPIES: dict[str, Formula] = {
    "default": _default,
    "burillo-bustince": hesitancy,
    "szmidt-kacprzyk": _szmidt_kacprzyk,
    "ye": _ye,
    "vlachos-sergiadis": _vlachos_sergiadis,
    "de-luca-termini": _de_luca_termini,
}


def entropy_formula(formula: Entropy) -> Formula:
    """The formula of this name, or the user's own `f(mu, nu)` with its results checked."""
    if callable(formula):
        return partial(_own, formula)
    return choose("entropy formula", formula, ENTROPIES)


def _own(formula: Formula, mu: Floats, nu: Floats) -> Floats:
    known = ~np.isnan(mu + nu)
    mu, nu = np.asarray(mu)[known], np.asarray(nu)[known]
    found = as_floats(formula(mu, nu), "What an entropy function returns")
    if found.shape != mu.shape:
        raise InputError("An entropy function takes arrays mu and nu, and returns one like them.")
    if (wrong := ~(np.abs(found - 0.5) <= 0.5 + 1e-9)).any():
        at = wrong.argmax()
        raise InputError(
            f"The entropy function gives {found[at]} for <{mu[at]}, {nu[at]}>, outside [0, 1]."
        )
    entropies = np.full(known.shape, np.nan)
    entropies[known] = _unit(found)
    return entropies

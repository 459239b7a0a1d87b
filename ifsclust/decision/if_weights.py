"""Weights as IF numbers, for the one ranking that multiplies cells by them."""

import numpy as np

from ifsclust.algebra import IFN, Weights
from ifsclust.clustering.features import Data
from ifsclust.decision.lookup import find_column
from ifsclust.decision.weighting import WEIGHTINGS
from ifsclust.decision.words import typed_importance, weight_entries
from ifsclust.errors import InputError
from ifsclust.values import Floats


def if_weights(given: Data, weights: Weights) -> Floats:
    """(s, 2) mu and nu, from what `weigh` made these weights of. A plain w is <w, 1 - w>."""
    pairs, names = np.column_stack([weights.values, 1 - weights.values]), weights.names or ()
    if isinstance(given, str) and given.lower() in WEIGHTINGS:
        return pairs
    entries = [
        (n, typed_importance(v) if isinstance(v, str) else v) for n, v in weight_entries(given)
    ]
    if not any(isinstance(value, IFN | tuple | list) for _, value in entries):
        return pairs
    for place, (name, value) in enumerate(entries):
        j = place if name is None else find_column(name, names, by_position=False)
        if isinstance(value, IFN | tuple | list):
            pairs[j] = tuple(value)
        elif (number := np.float64(value)) <= 1:  # type: ignore[arg-type]
            pairs[j] = number, 1 - number
        else:
            raise InputError(
                f"The weight of {names[j]!r} is {number:g}, but beside IF weights or importance "
                "words, topsis-boran needs a number from 0 to 1."
            )
    return pairs

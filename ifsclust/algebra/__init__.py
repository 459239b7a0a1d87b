"""Fuzzy sets, IF numbers, their matrices, and the measures between them."""

from ifsclust.algebra.aggregation import ifmean, ifwa, ifwg
from ifsclust.algebra.distances import distance, distance_matrix, similarity, similarity_matrix
from ifsclust.algebra.matrices import FuzzyMatrix, IFMatrix
from ifsclust.algebra.membership import gaussian, sigmoid, trapezoidal, triangular
from ifsclust.algebra.number import IFN
from ifsclust.algebra.sets import FuzzySet, IFSet
from ifsclust.algebra.weights import Weights, entropy_weights

__all__ = [
    "IFN",
    "FuzzyMatrix",
    "FuzzySet",
    "IFMatrix",
    "IFSet",
    "Weights",
    "distance",
    "distance_matrix",
    "entropy_weights",
    "gaussian",
    "ifmean",
    "ifwa",
    "ifwg",
    "sigmoid",
    "similarity",
    "similarity_matrix",
    "trapezoidal",
    "triangular",
]

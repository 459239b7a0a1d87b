"""Fuzzy sets, IF numbers and their relatives, their matrices, and the measures between them."""

from ifsclust.algebra.aggregation import ifmean, ifwa, ifwg
from ifsclust.algebra.amounts import TFN, Interval, IntervalMatrix, IntervalSet, TFNMatrix, TFNSet
from ifsclust.algebra.generalized import IVIFN, IVIFMatrix, IVIFSet, QRung, QRungMatrix, QRungSet
from ifsclust.algebra.matrices import FuzzyMatrix, IFMatrix
from ifsclust.algebra.measures import distance, distance_matrix, similarity, similarity_matrix
from ifsclust.algebra.number import IFN
from ifsclust.algebra.sets import FuzzySet, IFSet, gaussian, sigmoid, trapezoidal, triangular
from ifsclust.algebra.weights import Weights, entropy_weights

__all__ = [
    "IFN",
    "IVIFN",
    "TFN",
    "FuzzyMatrix",
    "FuzzySet",
    "IFMatrix",
    "IFSet",
    "IVIFMatrix",
    "IVIFSet",
    "Interval",
    "IntervalMatrix",
    "IntervalSet",
    "QRung",
    "QRungMatrix",
    "QRungSet",
    "TFNMatrix",
    "TFNSet",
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

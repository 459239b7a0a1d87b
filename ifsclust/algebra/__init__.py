"""Fuzzy sets, IF numbers, their matrices, and the measures between them."""

from ifsclust.algebra.matrices import FuzzyMatrix, IFMatrix
from ifsclust.algebra.number import IFN
from ifsclust.algebra.sets import FuzzySet, IFSet
from ifsclust.algebra.weights import Weights, entropy_weights

__all__ = ["IFN", "FuzzyMatrix", "FuzzySet", "IFMatrix", "IFSet", "Weights", "entropy_weights"]

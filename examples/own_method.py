"""A new distance and a new ranking on the five cars, with a paper's tables in LaTeX."""

import numpy as np

import ifsclust as ic


def chebyshev(a, b):
    """The largest gap in mu or in nu."""
    return float(np.abs(np.asarray(a) - np.asarray(b)).max())


def minimax(matrix, weights):
    """1 less an item's largest weighted distance from <1, 0>."""
    regrets = [[chebyshev(cell, ic.IFN(1, 0)) for cell in row] for row in np.asarray(matrix)]
    return 1 - (np.array(regrets) * weights).max(axis=1)


cars = ic.read_matrix("examples/cars.csv")
alike = ic.similarity_matrix(cars, lambda a, b: 1 - chebyshev(a, b))
print(alike.to_latex(caption="Similarities by the new distance"))

table = ic.read_table("examples/cars.csv")
print(ic.to_latex(ic.compare_rankings(table, [minimax, "points", "topsis", "vikor", "edas"])))
print(ic.to_latex(ic.rank(table, minimax).sweep([0.1, 0.3, 0.5, 0.7])))

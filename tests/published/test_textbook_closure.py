"""A textbook tolerance relation and its max-min closure."""

import polars as pl

from ifsclust import FuzzyMatrix


def test_the_closure_is_exact(examples):
    relation = FuzzyMatrix.from_frame(pl.read_csv(examples / "matrices" / "relation.csv"))
    closure = relation.transitive_closure()
    assert closure.values.tolist() == [
        [1, 0.6, 0.4, 0.5, 0.6],
        [0.6, 1, 0.4, 0.5, 0.8],
        [0.4, 0.4, 1, 0.4, 0.4],
        [0.5, 0.5, 0.4, 1, 0.5],
        [0.6, 0.8, 0.4, 0.5, 1],
    ]
    assert not relation.is_transitive()
    assert closure.equivalence_classes(0.6) == [["x1", "x2", "x5"], ["x3"], ["x4"]]

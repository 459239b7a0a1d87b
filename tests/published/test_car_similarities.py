"""Closed similarities of cars: Zhang, Xu and Chen 2007, and Xu and Wu 2010 as printed in Xu 2012.

The ratings are reconstructed, and the levels for the five cars are computed.
"""

import pytest

from ifsclust import similarity_matrix
from ifsclust.io.matrix_file import read_matrix


def groups(closure, alpha):
    return [" ".join(members) for members in closure.equivalence_classes(alpha)]


def test_zhang_similarity_of_five_cars(examples):
    closure = similarity_matrix(read_matrix(examples / "cars.csv"), "zhang").transitive_closure()
    assert groups(closure, 0.7055) == ["y1 y2 y3 y4 y5"]
    assert groups(closure, 0.7057) == groups(closure, 0.7839) == ["y1 y2 y3", "y4", "y5"]
    assert len(groups(closure, 0.7841)) == 5


@pytest.mark.parametrize(
    ("alpha", "joined"),
    [
        (0.70, ["y1 y2 y3 y4 y5 y6 y7 y8 y9 y10"]),
        (0.75, ["y1 y6", "y2 y3 y4 y5 y7 y8 y9 y10"]),
        (0.93, ["y3 y7", "y4 y9"]),
        (0.95, ["y4 y9"]),
        (0.98, []),
    ],
)
def test_association_of_ten_cars(examples, alpha, joined):
    cars, weights = read_matrix(examples / "cars10.csv"), [0.15, 0.1, 0.3, 0.2, 0.15, 0.1]
    closure = similarity_matrix(cars, "association", weights=weights).transitive_closure()
    assert [group for group in groups(closure, alpha) if " " in group] == joined

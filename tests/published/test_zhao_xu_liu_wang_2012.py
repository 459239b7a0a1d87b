"""Six plans: Zhao, Xu, Liu and Wang 2012, as printed in Xu's book on IF clustering (2012)."""

import numpy as np
import pytest

from ifsclust import IFMatrix, distance_matrix, similarity_matrix

PLANS = IFMatrix(
    mu=[[0.7, 0.6], [0.4, 0.8], [0.55, 0.7], [0.44, 0.6], [0.5, 0.75], [0.55, 0.57]],
    nu=[[0.15, 0.2], [0.35, 0.1], [0.25, 0.15], [0.35, 0.2], [0.35, 0.2], [0.25, 0.15]],
    rows=["1", "2", "3", "4", "5", "6"],
)
WEIGHTS = [0.45, 0.55]


def test_the_weighted_hamming_distances():
    # d(4, 6) is printed as 0.088, but the printed inputs give 0.0935.
    printed = [0.245, 0.1225, 0.117, 0.1725, 0.1115, 0.1225, 0.128, 0.1, 0.194]
    printed += [0.1045, 0.1, 0.0715, 0.1095, 0.0935, 0.1715]
    found = distance_matrix(PLANS, "hamming", weights=WEIGHTS)
    assert found[np.triu_indices(6, 1)] == pytest.approx(printed)


@pytest.mark.parametrize(
    ("alpha", "groups"),
    [
        (0.9286, "1 2 3 4 5 6"),
        (0.9285, "1 2 36 4 5"),
        (0.9065, "1 2 346 5"),
        (0.9, "1 23456"),
        (0.8886, "1 23456"),
        (0.8885, "123456"),
    ],
)
def test_cuts_of_the_closure_are_the_single_linkage_groups(alpha, groups):
    closure = similarity_matrix(PLANS, "hamming", weights=WEIGHTS).transitive_closure()
    assert " ".join(map("".join, closure.equivalence_classes(alpha))) == groups

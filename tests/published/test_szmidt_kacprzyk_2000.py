"""Szmidt and Kacprzyk 2000, distances between IF sets, as quoted by the fsmpy package."""

import pytest

from ifsclust import IFSet, distance

A = IFSet([(0.5, 0.3), (0.2, 0.6), (0, 1), (0.3, 0.2), (0.2, 0.2), (1, 0), (0, 1)], range(7))
B = IFSet([(0.2, 0.6), (0, 1), (0, 1), (0.3, 0.2), (0.5, 0.2), (0, 1), (0.9, 0)], range(7))


@pytest.mark.parametrize(
    ("hesitancy", "printed"), [(True, [3, 0.43, 1.49, 0.56]), (False, [2.7, 0.39, 1.46, 0.55])]
)
def test_the_four_distances(hesitancy, printed):
    found = [
        distance(A, B, measure, hesitancy=hesitancy, normalized=normalized)
        for measure in ("hamming", "euclidean")
        for normalized in (False, True)
    ]
    assert found == pytest.approx(printed, abs=0.005)

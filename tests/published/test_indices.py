"""Validity indices against printed figures."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

import ifsclust as ic


def test_iris_as_in_the_r_package_ppclust():
    indices = ic.validity(ic.fcm(load_iris().data, 3, m=2))
    assert indices.partition_coefficient == pytest.approx(0.7833975, abs=1e-7)
    assert indices.partition_entropy == pytest.approx(0.3954916, abs=1e-7)
    assert indices.modified_partition_coefficient == pytest.approx(0.6750962, abs=1e-7)


def test_ten_cars_of_xu_and_wu_2010(examples):
    cells = np.stack(ic.read_table(examples / "cars10.csv").columns, axis=1)
    plain = {"m": 2, "max_iter": 4, "search": False, "accelerate": False}
    indices = ic.validity(ic.ifs_fcm(cells, 3, weights="equal", init=cells[[8, 9, 7]], **plain))
    assert indices.partition_coefficient == pytest.approx(0.638, abs=6e-4)
    assert indices.partition_entropy / np.log(2) == pytest.approx(0.947, abs=6e-4)

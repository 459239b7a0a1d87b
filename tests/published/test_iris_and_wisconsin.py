"""Fuzzy c-means on iris, against the R package ppclust, and on Wolberg's Wisconsin data."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

import ifsclust as ic


def test_iris_objective_and_centers():
    part = ic.fcm(load_iris().data, 3)
    ppclust = [
        [5.003966, 3.414089, 1.482816, 0.2535463],
        [5.888932, 2.761069, 4.363952, 1.397315],
        [6.775011, 3.052382, 5.646782, 2.0535467],
    ]
    assert part.m == 2
    assert part.objective == pytest.approx(60.505711, abs=1e-6)
    assert part.centers[part.centers[:, 0].argsort()] == pytest.approx(np.array(ppclust), abs=1e-5)


def test_the_uci_variant_of_iris(public_data):
    x = np.loadtxt(public_data / "labelled/iris.csv", delimiter=",", usecols=range(4))
    assert ic.fcm(x, 3).objective == pytest.approx(60.575956, abs=1e-6)


def test_wisconsin_agrees_with_the_diagnosis(public_data):
    rows = np.genfromtxt(public_data / "medical/breast-cancer-wisconsin.data", delimiter=",")
    rows = rows[~np.isnan(rows).any(axis=1)]
    x, malignant = rows[:, 1:10], rows[:, 10] == 4
    fuzzy, hard = ic.fcm(x, 2, m=2), ic.kmeans(x, 2)
    assert len(x) == 683
    assert fuzzy.objective == pytest.approx(14916.68, abs=0.01)
    assert (fuzzy.labels == malignant).sum() == 653
    assert (hard.labels == malignant).sum() == 656

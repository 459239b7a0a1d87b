"""Against R's fclust 2.1.2 and its paper (Ferraro, Giordani and Serafini, The R Journal, 2019)."""

import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris

import ifsclust as ic

IRIS = load_iris()


@pytest.fixture(scope="module")
def butterfly(public_data):
    return pl.read_csv(public_data / "fclust/butterfly17.csv").select("x", "y").to_numpy()


@pytest.fixture(scope="module")
def nba(public_data):
    frame = pl.read_csv(public_data / "fclust/nba.csv")
    x = frame[:, 1:12].to_numpy()
    return (x - x.mean(axis=0)) / x.std(axis=0, ddof=1), frame


def test_the_noise_cluster_on_the_butterfly(butterfly):
    part = ic.fcm(butterfly, 2, m=2, noise=3)
    left = [0.1043324, 0.5861431, 0.883923, 0.5861431, 0.8555145, 0.9992834, 0.8555145, 0.8021681]
    left += [0.4042632, 0.0968077, 0.0490312, 0.0002527, 0.0490312, 0.096369, 0.0301494, 0.096369]
    assert part.memberships[:16, 0] == pytest.approx(left, abs=1e-6)
    assert part.centers == pytest.approx(np.array([[-2.064636, 0], [2.064636, 0]]), abs=1e-5)
    assert part.objective == pytest.approx(34.20669961)
    assert np.flatnonzero(part.labels < 0).tolist() == [0, 16]


def test_the_default_noise_distance(butterfly):
    assert ic.fcm(butterfly, 2, m=2, noise="auto").noise == pytest.approx(4.155560669)


def test_the_noise_cluster_on_iris():
    means = [IRIS.data[IRIS.target == k].mean(axis=0) for k in range(3)]
    part = ic.fcm(IRIS.data, 3, m=2, noise=1, init=means)
    centers = [
        [4.996133, 3.403679, 1.478997, 0.246915],
        [5.874902, 2.788676, 4.325395, 1.361793],
        [6.571836, 3.014929, 5.438128, 2.023463],
    ]
    assert part.centers == pytest.approx(np.array(centers), abs=1e-5)
    assert part.objective == pytest.approx(36.60932391)


def test_medoids_of_the_butterfly(butterfly):
    part = ic.fcmedoids(butterfly[1:16], 2, m=1.5)
    left = [0.9711316, 0.9984026, 0.9711316, 0.9965517, 1, 0.9965517, 0.9878049, 0.5]
    assert (part.medoids + 1).tolist() == [5, 11]
    assert part.memberships[:8, 0] == pytest.approx(left, abs=1e-7)
    assert part.objective == pytest.approx(30.51689632)


def test_medoids_of_iris():
    part = ic.fcmedoids(IRIS.data, 3, m=1.5)
    assert sorted(part.medoids + 1) == [8, 100, 113]
    assert part.objective == pytest.approx(78.76301061)


def test_relational_groups_of_the_butterfly(butterfly):
    x = butterfly[1:16]
    part = ic.relational_fcm(cdist(x, x), 2, m=2, distance="precomputed")
    left = [0.7488869, 0.8646016, 0.7488868, 0.8346893, 0.8981063, 0.8346893, 0.7659202, 0.5]
    assert part.memberships[:8, 0] == pytest.approx(left, abs=1e-6)
    assert part.objective == pytest.approx(10.16906241)


def test_relational_groups_of_the_house_votes(public_data):
    frame = pl.read_csv(public_data / "fclust/house_votes.csv")
    votes = frame.drop("party").to_numpy()
    part = ic.relational_fcm(cdist(votes, votes, "hamming"), 2, m=1.5, distance="precomputed")
    assert ic.agreement(part.labels, frame["party"]).confusion.tolist() == [[19, 101], [105, 7]]
    assert part.objective == pytest.approx(29.03815149)
    found = ic.fuzzy_rand(part.memberships, frame["party"])
    expected = 0.4871095, 0.7435544, 0.5914710
    assert (found.ari, found.rand, found.jaccard) == pytest.approx(expected, abs=3e-6)


def test_nba_memberships_and_fuzzy_rand(nba):
    x, frame = nba
    grades = ic.fcm(x, 2, m=1.2).memberships
    assert grades[:, 1] == pytest.approx(frame["published_u1"].to_numpy(), abs=0.005)
    found = ic.fuzzy_rand(grades, frame["Playoff"])
    expected = 0.3077549, 0.6537339, 0.4825140
    assert (found.ari, found.rand, found.jaccard) == pytest.approx(expected, abs=1e-6)


def test_fuzzy_silhouettes_of_squared_distances(nba):
    found = [ic.validity(ic.fcm(nba[0], c, m=1.2), squared=True) for c in range(2, 7)]
    published = [0.2994904, 0.2508281, 0.2558217, 0.2586680, 0.2700120]
    assert [each.fuzzy_silhouette for each in found] == pytest.approx(published, abs=1e-6)


def test_the_fuzzy_silhouette_of_iris():
    found = ic.validity(ic.fcm(IRIS.data, 3, m=2), squared=True)
    assert found.fuzzy_silhouette == pytest.approx(0.8091446, abs=1e-6)

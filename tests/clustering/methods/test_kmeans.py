import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine

import ifsclust as ic
from tests.clustering.methods.synthetic import PLAIN, P, same_groups


@pytest.mark.parametrize("updates", [1, 3, 100])
def test_the_iterates_are_those_of_scikit_learn(updates):
    x = load_wine().data
    peer = KMeans(4, init=x[:4], n_init=1, max_iter=updates, tol=0).fit(x)
    ours = ic.kmeans(x, 4, init=x[:4], max_iter=updates, m=1, **PLAIN)
    assert ours.centers == pytest.approx(peer.cluster_centers_)
    assert ours.labels.tolist() == peer.labels_.tolist()
    assert ours.objective == pytest.approx(peer.inertia_)


def test_the_default_reaches_the_best_of_many_scikit_learn_starts():
    x = load_iris().data
    peer, ours = KMeans(3, n_init=20, random_state=0).fit(x), ic.kmeans(x, 3)
    assert ours.objective == pytest.approx(peer.inertia_)
    assert same_groups(ours.labels, peer.labels_)


@pytest.mark.parametrize("method", [ic.kmeans, ic.kmedians])
def test_no_group_ends_empty(method):
    part = method(P, 3, init=[[0.5], [500], [600]], **PLAIN)
    assert sorted(part.sizes) == [1, 1, 2]
    assert set(np.unique(part.memberships)) == {0, 1}

"""Synthetic data with planted groups, for the tests of the methods."""

import numpy as np
from scipy.spatial.distance import cdist

TRIANGLE = np.array([[0.0, 0.0], [10.0, 0.0], [5.0, 9.0]])
P = np.array([0.0, 1.0, 10.0, 11.0])
PLAIN = {"search": False, "accelerate": False}


def blobs(centers, each, seed=0):
    """Gaussian groups of deviation 1, and their labels. `each` is one size or one per group."""
    labels = np.repeat(np.arange(len(centers)), each)
    noise = np.random.default_rng(seed).normal(size=(len(labels), len(centers[0])))
    return np.asarray(centers)[labels] + noise, labels


def far_apart(c, s, gap, seed=0):
    """c random centers in s columns, at least `gap` apart."""
    rng, centers = np.random.default_rng(seed), np.empty((0, s))
    while len(centers) < c:
        center = rng.uniform(0, 1.6 * gap * c ** (1 / s), (1, s))
        if (cdist(center, centers) > gap).all():
            centers = np.vstack([centers, center])
    return centers


def ratings(each=8, seed=0):
    """n x 3 x 2 IF pairs in three groups, and their labels."""
    rng, labels = np.random.default_rng(seed), np.repeat(np.arange(3), each)
    typical = np.array([[0.8, 0.8, 0.15], [0.15, 0.8, 0.8], [0.8, 0.15, 0.8]])
    mu = typical[labels] + rng.uniform(-0.07, 0.07, (len(labels), 3))
    return np.stack([mu, (1 - mu) * rng.uniform(0.8, 1, mu.shape)], axis=2), labels


def worst_miss(centers, truth):
    """How far the worst-served true center is from its nearest found one."""
    return cdist(truth, centers).min(axis=1).max()


def same_groups(first, second):
    first, second = np.asarray(first), np.asarray(second)
    return np.array_equal(first[:, None] == first, second[:, None] == second)


def textbook_memberships(costs, m):
    closeness = costs ** (-1 / (m - 1))
    return closeness / closeness.sum(axis=1, keepdims=True)

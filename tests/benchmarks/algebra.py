"""Distances and single numbers, beside their peers. Run: python tests/benchmarks/algebra.py"""

import time
import timeit
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ifsclust import IFN, FuzzySet, IFMatrix, distance_matrix


@dataclass(frozen=True)
class Pair:
    """The IF number that a researcher would write for one paper."""

    mu: float
    nu: float

    def __add__(self, other):
        return Pair(self.mu + other.mu - self.mu * other.mu, self.nu * other.nu)


def seconds(job, number=1):
    return min(timeit.repeat(job, timer=time.process_time, number=number, repeat=5)) / number


def report(job, ours, peer, theirs, aim):
    print(f"{job}: {ours:.3g} s, {ours / theirs:.1f} times {peer} (aim {aim})")


def grades(*shape):
    return np.moveaxis(np.random.default_rng(0).dirichlet([1, 1, 1], shape), -1, 0)


def distances(rows, columns):
    mu, nu, pi = grades(rows, columns)
    matrix, flat = IFMatrix(mu, nu), np.hstack([mu, nu, pi])
    peers = {"hamming": "cityblock", "euclidean": "euclidean", "hausdorff": "chebyshev"}
    for measure, metric in peers.items():
        ours = seconds(lambda measure=measure: distance_matrix(matrix, measure))
        theirs = seconds(lambda metric=metric: cdist(flat, flat, metric))
        report(f"{measure}, {rows:,} x {columns}", ours, f"cdist's {metric}", theirs, 2)


def numbers(count):
    pairs = list(zip(*grades(count)[:2].tolist(), strict=True))
    plain = [Pair(*pair) for pair in pairs]
    # Each run sorts numbers that were never compared before.
    fresh = [[IFN(*pair) for pair in pairs] for _ in range(5)]
    kept = fresh[:]
    by_key = seconds(lambda: sorted(plain, key=lambda a: (a.mu - a.nu, a.mu + a.nu)))
    report(f"sorting {count:,} IFNs", seconds(lambda: sorted(fresh.pop())), "a key", by_key, 10)

    (a, b), (c, d) = kept[0][:2], plain[:2]
    ours, theirs = seconds(lambda: a + b, 50_000), seconds(lambda: c + d, 50_000)
    report("a + b", ours, "a dataclass", theirs, 5)


def lookup(count):
    graded = FuzzySet(np.zeros(count), [f"x{at}" for at in range(count)])
    last = graded.universe[-1]
    return seconds(lambda: graded[last], 50_000)


if __name__ == "__main__":
    distances(5000, 6)
    distances(1000, 60)
    numbers(20_000)
    report("the last of 100,000 elements", lookup(100_000), "the last of 10", lookup(10), 1)

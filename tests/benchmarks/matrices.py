"""The max-min product and closure, beside scikit-fuzzy. Run: python tests/benchmarks/matrices.py"""

import timeit

import numpy as np
from speed_contender import resident

from ifsclust import FuzzyMatrix
from ifsclust.system.parallel import allowed_threads


def seconds(job, repeat=5):
    return min(timeit.repeat(job, number=1, repeat=repeat))


def relation(size):
    return FuzzyMatrix(np.random.default_rng(size).random((size, size)))


def main():
    small, large = relation(500), relation(2000)
    print(f"{allowed_threads(None)} cores; the best of several runs")
    print(f"first call, loading or compiling the kernel: {seconds(lambda: small @ small, 1):.2f} s")

    product = seconds(lambda: large @ large, 3)
    megabytes = resident("VmHWM") / 1e6
    print(f"2,000 x 2,000 product: {product:.3f} s, {megabytes:.0f} MB for the process (limit 500)")
    closure = seconds((large & large.T).transitive_closure, 3)
    print(f"2,000 x 2,000 symmetric closure: {closure:.3f} s, {closure / product:.2f} of a product")

    # Imported last, so that it does not count toward the peak above.
    from skfuzzy import maxmin_composition

    assert np.array_equal(small @ small, maxmin_composition(small.values, small.values))
    peer = seconds(lambda: maxmin_composition(small.values, small.values), 3)
    print(f"500 x 500 product, scikit-fuzzy: {peer * 1e3:.0f} ms")
    for label, threads in ("all cores", None), ("one core", 1):
        ours = seconds(lambda threads=threads: small.compose(small, threads=threads))
        print(f"500 x 500 product, {label}: {ours * 1e3:.1f} ms, {peer / ours:.0f} times (aim 20)")


if __name__ == "__main__":
    main()

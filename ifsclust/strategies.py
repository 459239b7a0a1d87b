"""Hypothesis strategies for the algebra's values. Install with the extra `strategies`.

They favor the places where formulas break: 0 and 1, ties, mu + nu = 1, and tiny grades.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from hypothesis import strategies as st

from ifsclust.algebra import (
    IFN,
    IVIFN,
    TFN,
    FuzzyMatrix,
    FuzzySet,
    IFMatrix,
    IFSet,
    Interval,
    IntervalMatrix,
    IVIFMatrix,
    QRung,
    QRungMatrix,
    TFNMatrix,
    Weights,
)

T = TypeVar("T")
Size = int | st.SearchStrategy[int]

_SIZES = st.integers(1, 4)
_TENTHS = [tenths / 10 for tenths in range(11)]
_GRADES = st.sampled_from(_TENTHS) | st.floats(0, 1)
_PAIRS = st.one_of(
    st.sampled_from([(mu, nu) for mu in _TENTHS for nu in _TENTHS if mu + nu <= 1]),
    st.builds(lambda mu, share: (mu, share * (1 - mu)), _GRADES, _GRADES),
    st.builds(lambda nu, share: (share * (1 - nu), nu), _GRADES, _GRADES),
    st.sampled_from([(1.0, 0.0), (0.0, 1.0), (0.0, 0.0), (1.0, 1e-17), (1e-17, 1.0)]),
)
_AMOUNTS = st.integers(-10, 10).map(float) | st.floats(-1e3, 1e3)


def grades() -> st.SearchStrategy[float]:
    """Floats in [0, 1]."""
    return _GRADES


def ifns() -> st.SearchStrategy[IFN]:
    """IF numbers."""
    return _PAIRS.map(lambda pair: IFN(*pair))


def fuzzy_sets(universe: Sequence[str] = ("a", "b", "c")) -> st.SearchStrategy[FuzzySet]:
    """Fuzzy sets over one universe, which each lists in its own order."""
    return st.builds(FuzzySet, _lists(_GRADES, len(universe)), st.permutations(universe))


def if_sets(universe: Sequence[str] = ("a", "b", "c")) -> st.SearchStrategy[IFSet]:
    """IF sets over one universe, which each lists in its own order."""
    return st.builds(IFSet, _lists(_PAIRS, len(universe)), st.permutations(universe))


def fuzzy_matrices(rows: Size = _SIZES, columns: Size = _SIZES) -> st.SearchStrategy[FuzzyMatrix]:
    """Fuzzy matrices. A size is a number or a strategy: share one to get sizes that match."""
    return _tables(_GRADES, rows, columns).map(FuzzyMatrix)


def if_matrices(rows: Size = _SIZES, columns: Size = _SIZES) -> st.SearchStrategy[IFMatrix]:
    """IF matrices, sized as in `fuzzy_matrices`."""
    return _tables(_PAIRS, rows, columns).map(IFMatrix.from_pairs)


def ivifns() -> st.SearchStrategy[IVIFN]:
    """Interval-valued IF numbers."""
    return st.builds(
        lambda high, a, c: IVIFN((a * high.mu, high.mu), (c * high.nu, high.nu)),
        ifns(),
        _GRADES,
        _GRADES,
    )


def qrungs(q: float = 2) -> st.SearchStrategy[QRung]:
    """Pairs of rung q: Pythagorean by default."""
    roots = _PAIRS.map(lambda pair: (pair[0] ** (1 / q), pair[1] ** (1 / q)))
    return (_PAIRS | roots).map(lambda pair: QRung(pair[0], pair[1], q))


def intervals(ends: st.SearchStrategy[float] = _AMOUNTS) -> st.SearchStrategy[Interval]:
    """Intervals, by default within 1,000 of 0."""
    return _lists(ends, 2).map(lambda parts: Interval(*sorted(parts)))


def tfns(ends: st.SearchStrategy[float] = _AMOUNTS) -> st.SearchStrategy[TFN]:
    """Triangular numbers, by default within 1,000 of 0."""
    return _lists(ends, 3).map(lambda parts: TFN(*sorted(parts)))


def ivif_matrices(rows: Size = _SIZES, columns: Size = _SIZES) -> st.SearchStrategy[IVIFMatrix]:
    """Matrices of `ivifns`, sized as in `fuzzy_matrices`."""
    return _tables(ivifns(), rows, columns).map(IVIFMatrix.from_pairs)


def qrung_matrices(
    rows: Size = _SIZES, columns: Size = _SIZES, q: float = 2
) -> st.SearchStrategy[QRungMatrix]:
    """Matrices of `qrungs`, sized as in `fuzzy_matrices`."""
    return _tables(qrungs(q), rows, columns).map(lambda cells: QRungMatrix.from_pairs(cells, q))


def interval_matrices(
    rows: Size = _SIZES, columns: Size = _SIZES
) -> st.SearchStrategy[IntervalMatrix]:
    """Matrices of `intervals`, sized as in `fuzzy_matrices`."""
    return _tables(intervals(), rows, columns).map(IntervalMatrix)


def tfn_matrices(rows: Size = _SIZES, columns: Size = _SIZES) -> st.SearchStrategy[TFNMatrix]:
    """Matrices of `tfns`, sized as in `fuzzy_matrices`."""
    return _tables(tfns(), rows, columns).map(TFNMatrix)


def tolerances(size: Size = _SIZES) -> st.SearchStrategy[FuzzyMatrix]:
    """Reflexive, symmetric fuzzy relations."""
    squares = _sizes(size).flatmap(lambda count: fuzzy_matrices(count, count))
    return squares.map(lambda r: (r & r.T) | FuzzyMatrix(np.eye(r.shape[0])))


def weights(size: Size = _SIZES) -> st.SearchStrategy[Weights]:
    """Weights, some of which may be 0."""
    shares = _sizes(size).flatmap(lambda count: _lists(_GRADES, count))
    return shares.filter(any).map(Weights)


def _sizes(size: Size) -> st.SearchStrategy[int]:
    return size if isinstance(size, st.SearchStrategy) else st.just(size)


def _lists(cells: st.SearchStrategy[T], count: int) -> st.SearchStrategy[tuple[T, ...]]:
    return st.tuples(*[cells] * count)


def _tables(
    cells: st.SearchStrategy[T], rows: Size, columns: Size
) -> st.SearchStrategy[tuple[tuple[T, ...], ...]]:
    shapes = st.tuples(_sizes(rows), _sizes(columns))
    return shapes.flatmap(lambda shape: _lists(_lists(cells, shape[1]), shape[0]))

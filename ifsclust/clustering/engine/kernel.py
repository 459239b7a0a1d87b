"""The compiled c-means pass. Importing this module loads numba.

Rows are taken a tile at a time and transposed, so that each vector lane holds one item.
Distances, memberships and sums of a tile are then worked out while it is in the cache.
Distances come from differences, not from the expanded square, so no digits cancel.
"""

import math
from typing import Any

import numpy as np

from ifsclust.clustering.engine.simd import (
    WIDTH,
    address,
    broadcast,
    exp2,
    exponent,
    if_less,
    load,
    prefetch,
    sqrt,
    store,
    total,
    transpose4,
)
from ifsclust.system.parallel import jit
from ifsclust.values import Floats, Ints

TILE = 256
# The rows of `items`, which holds one number of each kind for every item of a tile.
# _FACTOR is the partial-distance factor.
_WEIGHT, _FACTOR, _NEAREST, _LABEL, _SCALE = range(5)
ITEM_ROWS = 5

# Series for log2((1 + s) / (1 - s)) / s in s^2, and for 2^r, highest power first.
_LOG2 = np.array([2 / math.log(2) / (2 * k + 1) for k in range(9)][::-1])
_EXP2 = np.array([math.log(2) ** k / math.factorial(k) for k in range(12)][::-1])
_ROOT_TWO = math.sqrt(2)
_ROUNDER = 1.5 * 2.0**52  # Adding and then subtracting this rounds a float to a whole number.

_inner = jit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


@jit(error_model="numpy", no_cfunc_wrapper=True)
def sweep(
    points: Floats,
    weights: Floats,
    shares: Floats,
    centers: Floats,
    c: int,
    power: float,
    tile: Floats,
    table: Floats,
    items: Floats,
    sums: Floats,
    labels: Ints,
    gaps: Floats,
    grades: Floats,
) -> tuple[float, float]:
    """Fill whichever of the last four arrays are not empty. With `sums`, return J and the weight.

    Args:
        points: (n, d) coordinates, NaN where blank.
        weights: (n,) item weights, or empty for equal ones.
        shares: (d,) each coordinate's share of the weight.
        centers: (c', d), where c' is c padded to a multiple of 4.
        power: 1 / (m - 1), or 0 for hard c-means.
        tile: (2d + 2, TILE or more) room for the coordinates, a row of ones, and `known`.
        table: (c', TILE or more) room for squared distances, and then for u^m.
        items: (ITEM_ROWS, TILE or more) room for numbers about each item.
        sums: (c', 2d + 2) zeros, to which each row of `tile` is added by group.
        labels: (n,) for the nearest center, or -1.
        gaps: (n,) for the squared distance to it.
        grades: (n, c) for the memberships.
    """
    n, d = points.shape
    tile_bytes = TILE * d * points.itemsize
    objective = weight = 0.0
    for start in range(0, n, TILE):
        count = min(TILE, n - start)
        blanks = _transpose(points, start, count, tile)
        for i in range(0, TILE, WIDTH):
            store(items, _WEIGHT, i, broadcast(1.0))
        if len(weights):
            for i in range(count):
                items[_WEIGHT, i] = weights[start + i]
        for i in range(count, TILE):
            items[_WEIGHT, i] = 0.0
        _mark_known(tile, shares, blanks, items)
        # The next tile comes from memory while this one is worked on. Asking for it all at once
        # would stall, so each stage asks for a part, a little in each round of its loop.
        ahead, part = address(points, start + TILE), tile_bytes // (3 if len(sums) else 2)
        _distances(tile, centers, blanks, table, ahead, part)
        cost, mass = _memberships(table, c, power, len(sums) > 0, items, ahead + part, part)
        objective += cost
        weight += mass
        if len(sums):
            _add_up(tile, 2 * d + 1 if blanks else d + 1, table, sums, ahead + 2 * part, part)
        if len(labels):
            for i in range(count):
                labels[start + i] = items[_LABEL, i] if items[_FACTOR, i] > 0 else -1.0
                gaps[start + i] = items[_NEAREST, i]
        if len(grades):
            for i in range(count):
                scale = items[_SCALE, i] if items[_FACTOR, i] > 0 else np.nan
                for k in range(c):
                    grades[start + i, k] = table[k, i] * scale
    return objective, weight


@_inner
def _transpose(points: Floats, start: int, count: int, tile: Floats) -> bool:
    """Copy rows into the tile's columns, and return whether a cell may be blank."""
    n, d = points.shape
    # Four cells at a time can run into the next three rows. What that puts in the tile is
    # overwritten, but the array's last rows must go one cell at a time.
    whole = max(0, min(count, n - start - 3)) // WIDTH * WIDTH
    check = broadcast(0.0)
    for i in range(0, whole, WIDTH):
        for j in range(0, d, 4):
            check += transpose4(points, start + i, j, tile, i)
    for i in range(whole, TILE):
        for j in range(d):
            tile[j, i] = points[start + min(i, count - 1), j]
            check += tile[j, i]
    return math.isnan(total(check))


@_inner
def _mark_known(tile: Floats, shares: Floats, blanks: bool, items: Floats) -> None:
    """Put 0 in each blank and fill the rows that count masses: `known`, or else the ones."""
    d = len(shares)
    for i in range(0, TILE, WIDTH):
        factor = broadcast(1.0)
        if blanks:
            share, full = broadcast(0.0), 0.0
            for j in range(d):
                x = load(tile, j, i)
                known = if_less(x, np.inf, 1.0, 0.0)
                store(tile, j, i, if_less(x, np.inf, x, 0.0))
                store(tile, d + 1 + j, i, known)
                share += known * shares[j]
                full += shares[j]
            factor = if_less(0.0, share, full / share, 0.0)
            store(items, _WEIGHT, i, if_less(0.0, share, load(items, _WEIGHT, i), 0.0))
        # `_add_up` takes rows two at a time, so the one after the last must be empty.
        store(tile, 2 * d + 1 if blanks else d + 1, i, broadcast(0.0))
        store(tile, d, i, broadcast(0.0 if blanks else 1.0))
        store(items, _FACTOR, i, factor)


@_inner
def _distances(
    tile: Floats, centers: Floats, blanks: bool, table: Floats, ahead: int, part: int
) -> None:
    """Squared distances over the known cells, from two vectors of items to four centers at a time.

    With fewer than these eight sums, each multiply-add would wait for the one before.
    """
    d = centers.shape[1]
    share = part * 8 * WIDTH // (TILE * len(centers))
    for i in range(0, TILE, 2 * WIDTH):
        for k in range(0, len(centers), 4):
            ahead = prefetch(ahead, share)
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = broadcast(0.0)
            for j in range(d):
                x, y = load(tile, j, i), load(tile, j, i + WIDTH)
                v0, v1 = centers[k, j], centers[k + 1, j]
                v2, v3 = centers[k + 2, j], centers[k + 3, j]
                if blanks:
                    on, too = load(tile, d + 1 + j, i), load(tile, d + 1 + j, i + WIDTH)
                    g0, g1, g2, g3 = x - on * v0, x - on * v1, x - on * v2, x - on * v3
                    h0, h1, h2, h3 = y - too * v0, y - too * v1, y - too * v2, y - too * v3
                else:
                    g0, g1, g2, g3 = x - v0, x - v1, x - v2, x - v3
                    h0, h1, h2, h3 = y - v0, y - v1, y - v2, y - v3
                a0, a1, a2, a3 = a0 + g0 * g0, a1 + g1 * g1, a2 + g2 * g2, a3 + g3 * g3
                b0, b1, b2, b3 = b0 + h0 * h0, b1 + h1 * h1, b2 + h2 * h2, b3 + h3 * h3
            _store_four(table, k, i, a0, a1, a2, a3)
            _store_four(table, k, i + WIDTH, b0, b1, b2, b3)


@_inner
def _store_four(table: Floats, k: int, i: int, s0: Any, s1: Any, s2: Any, s3: Any) -> None:
    store(table, k, i, s0)
    store(table, k + 1, i, s1)
    store(table, k + 2, i, s2)
    store(table, k + 3, i, s3)


@_inner
def _polynomial(x: Any, terms: Floats) -> Any:
    """A polynomial, three terms at a time, so that few steps wait for the one before."""
    square = x * x
    value = terms[0] * square + (terms[1] * x + terms[2])
    for at in range(3, len(terms), 3):
        value = value * (square * x) + (terms[at] * square + (terms[at + 1] * x + terms[at + 2]))
    return value


@_inner
def _power(x: Any, p: float) -> Any:
    """x^p for x >= 0, as 2^(p log2 x), to about 14 digits. It must not overflow."""
    e = exponent(x * _ROOT_TWO)
    f = x * exp2(0.0 - e)
    s = (f - 1.0) / (f + 1.0)
    y = (e + s * _polynomial(s * s, _LOG2)) * p
    k = (y + _ROUNDER) - _ROUNDER
    return if_less(0.0, x, if_less(-1000.0, y, _polynomial(y - k, _EXP2) * exp2(k), 0.0), 0.0)


@_inner
def _memberships(
    table: Floats, c: int, power: float, for_sums: bool, items: Floats, ahead: int, part: int
) -> tuple[float, float]:
    """Turn squared distances into weighted u^m if `for_sums`, or else into u / `_SCALE`.

    As in the NumPy pass, all goes through r = nearest / square, which lies in [0, 1]. With
    t = sum r^p, the membership u is r^p / t, and u^m is r^p r / t^m.
    """
    whole = int(power) if power <= 32 and power == int(power) else 0
    objective = weight = broadcast(0.0)
    for i in range(0, TILE, WIDTH):
        ahead = prefetch(ahead, part * WIDTH // TILE)
        nearest, label = load(table, 0, i), broadcast(0.0)
        for k in range(1, c):
            square = load(table, k, i)
            label = if_less(square, nearest, float(k), label)
            nearest = if_less(square, nearest, square, nearest)
        t = broadcast(0.0)
        for k in range(c):
            if power == 0:
                close = ratio = if_less(label, k + 0.5, if_less(k - 0.5, label, 1.0, 0.0), 0.0)
            else:
                square = load(table, k, i)
                close = ratio = if_less(0.0, square, nearest / square, 1.0)
                if whole == 0:
                    close = _power(ratio, power)
                elif whole == 2:
                    close = ratio * ratio
                elif whole > 2:
                    for _ in range(1, whole):
                        close = close * ratio
            t += close
            store(table, k, i, close * ratio if for_sums else close)
        factor, own = load(items, _FACTOR, i), load(items, _WEIGHT, i)
        store(items, _NEAREST, i, nearest * factor)
        store(items, _LABEL, i, label)
        scale = 1.0 / t
        store(items, _SCALE, i, scale)
        if for_sums:
            if whole == 2:
                share = sqrt(scale)
            else:
                share = scale if power == 0 or whole == 1 else _power(scale, 1 / power)
            share = share * own * factor
            objective += nearest * share
            weight += own
            for k in range(c):
                store(table, k, i, load(table, k, i) * (scale * share))
    return total(objective), total(weight)


@_inner
def _add_up(tile: Floats, rows: int, table: Floats, sums: Floats, ahead: int, part: int) -> None:
    """sums += table @ tile[:rows].T, four groups by two rows at a time."""
    share = part * 8 // (len(sums) * rows)
    for k in range(0, len(sums), 4):
        for j in range(0, rows, 2):
            ahead = prefetch(ahead, share)
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = broadcast(0.0)
            for i in range(0, TILE, WIDTH):
                x, y = load(tile, j, i), load(tile, j + 1, i)
                p0, p1 = load(table, k, i), load(table, k + 1, i)
                p2, p3 = load(table, k + 2, i), load(table, k + 3, i)
                a0, a1, a2, a3 = a0 + p0 * x, a1 + p1 * x, a2 + p2 * x, a3 + p3 * x
                b0, b1, b2, b3 = b0 + p0 * y, b1 + p1 * y, b2 + p2 * y, b3 + p3 * y
            sums[k, j] += total(a0)
            sums[k + 1, j] += total(a1)
            sums[k + 2, j] += total(a2)
            sums[k + 3, j] += total(a3)
            sums[k, j + 1] += total(b0)
            sums[k + 1, j + 1] += total(b1)
            sums[k + 2, j + 1] += total(b2)
            sums[k + 3, j + 1] += total(b3)

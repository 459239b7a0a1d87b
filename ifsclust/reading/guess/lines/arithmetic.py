"""Lines that are worked out from others: sums, means, extremes, products and weighted sums.

The argument `lines` is an array with a row for each line of the sheet, and NaN for a cell without a
number. Small whole numbers often add up by chance, so `evidence` scores how much a match proves.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ifsclust.values import Bools, Floats, Ints

# A match whose `evidence` reaches DOUBTFUL is worth a question. From SURE on it is taken as a fact.
DOUBTFUL, SURE = 7, 9
_MOST_LINES, _MOST_PAIRED = 300, 60
# Authors scale weighted points by these, as when they divide marks by 5 or show a percentage.
_FACTORS = np.array([1, 100, 10, 20, 25, 1 / 3, 1 / 4, 1 / 5, 1 / 10, 1 / 100])


class Derivation(NamedTuple):
    """A line that is the "sum", "mean", "extreme" or "product" of others, its `parts`."""

    line: int
    how: str
    parts: tuple[int, ...]


def matches(typed: Floats, exact: Floats) -> Bools:
    """Which `typed` numbers equal the `exact` ones, once those are rounded to as many decimals.

    `exact` may have a row for each of several candidates.
    """
    known = typed[np.isfinite(typed)]
    digits = next((d for d in range(7) if (np.abs(known.round(d) - known) < 1e-9).all()), 7)
    # Whole numbers are taken as exact, unless they are so large that they may be rounded.
    slack = 0.51 * 10.0**-digits * ((np.abs(typed) > 100) | (digits > 0))
    return np.asarray(np.abs(typed - exact) <= slack + 1e-9 * np.abs(exact))


def evidence(lines: Floats, found: Sequence[int]) -> int:
    """A score for how unlikely it is that the `found` lines match a calculation by chance.

    A cell scores 3 if it is unlike the other lines' cells: larger than they are, or with more
    decimals. Any other cell scores 1, but all of those together stay below DOUBTFUL. Lines and
    cells that repeat others count once.
    """
    if not 0 < len(set(found)) < len(lines):
        return 0
    lines = np.unique(np.nan_to_num(lines), axis=1)
    if np.abs(lines).max(initial=0) <= 1_000 and not (lines % 10).any():
        lines = lines / 10  # Marks of 10, 20 and 30 add up as easily as those of 1, 2 and 3.
    others, cells = np.delete(lines, list(found), axis=0), np.unique(lines[list(found)], axis=0)
    beyond = (cells > others.max(axis=0)) & (cells > min(others.max(initial=0), 10))
    # A fraction among whole numbers, or a second decimal, is seldom typed as a mark.
    fraction = ~np.isclose(cells * 2, (cells * 2).round()) & (others % 1 == 0).all(axis=0)
    precise = np.abs(cells * 10 - (cells * 10).round()) > 1e-9
    unusual = beyond | fraction | precise | (np.abs(cells) > 100)
    ordinary = int(np.count_nonzero(cells[~unusual]))
    return 3 * int(unusual.sum()) + min(ordinary, DOUBTFUL - 2)


def summaries(lines: Floats, among: Sequence[int]) -> list[Derivation]:
    """The lines that sum up an adjacent run of others, or give the mean or extreme of them all."""
    found: list[Derivation] = []
    left = [at for at in among if np.isfinite(lines[at]).any()]
    while len(left) > 2:
        new = list(_sums(lines, left)) or list(_statistics(lines, left))
        if not new:
            break
        found += new
        left = [at for at in left if at not in {each.line for each in new}]
    return found


def _agrees(typed: Floats, exact: Floats) -> Bools:
    """(candidates,) whether a line matches in all its cells, of which two at least are not zero."""
    known = np.isfinite(typed)
    telling = np.count_nonzero(typed[known]) > 1
    return np.asarray(matches(typed, exact)[..., known].all(axis=-1) & telling)


def _sums(lines: Floats, left: list[int]) -> Iterator[Derivation]:
    """Those of the lines `left` that are the sum of a run of their neighbors, by running sums."""
    values = lines[left]
    running = np.vstack([np.zeros(values.shape[1]), np.nan_to_num(values).cumsum(axis=0)])
    varying = np.append(0, np.nan_to_num(values).any(axis=1).cumsum())
    size, taken = len(left), set[int]()
    # In a long table only the largest lines are tried as subtotals.
    sizes = np.nansum(np.abs(values), axis=1)
    candidates = np.arange(size) if size <= _MOST_LINES else np.argsort(-sizes)[:_MOST_LINES]
    column = int(np.count_nonzero(np.nan_to_num(values), axis=0).argmax())
    for at in np.sort(candidates).tolist():
        # A run ends just before the line, or starts just after it.
        starts = np.concatenate([np.arange(at - 1)[::-1], np.full(max(size - at - 2, 0), at + 1)])
        ends = np.concatenate([np.full(max(at - 1, 0), at), np.arange(at + 3, size + 1)])
        starts, ends = starts.astype(int), ends.astype(int)
        # One cell is compared first, which rules out nearly every run at little cost.
        probe = column if np.isfinite(values[at, column]) else int(np.isfinite(values[at]).argmax())
        sums = running[ends, probe] - running[starts, probe]
        near = (np.abs(sums - values[at, probe]) <= 0.51) & (varying[ends] - varying[starts] > 1)
        if not near.any():
            continue
        starts, ends = starts[near], ends[near]
        for which in np.flatnonzero(_agrees(values[at], running[ends] - running[starts])):
            if not taken & {*(run := range(starts[which], ends[which]))}:
                taken.add(at)
                yield Derivation(left[at], "sum", tuple(left[j] for j in run))
                break


def _statistics(lines: Floats, left: list[int]) -> Iterator[Derivation]:
    """The first of the last few lines that is the mean or an extreme of all the lines before it.

    A line may also mix sums and means, as a foot with a total price and an average mark does.
    """
    for at in range(max(2, len(left) - 8), len(left)):
        typed, above = lines[left[at]], lines[left[:at]]
        total, count = np.nansum(above, axis=0), np.isfinite(above).sum(axis=0).clip(1)
        mixed = np.where(matches(typed, total), total, total / count)
        length = np.sqrt(np.nansum(above**2, axis=0))
        low, high = np.fmin.reduce(above, axis=0), np.fmax.reduce(above, axis=0)
        # A real item may be the best on everything. So a line of best values counts only if the
        # next line holds the opposite extremes, as the two ideal solutions of TOPSIS do.
        twin = at + 1 < len(left) and _agrees(typed + lines[left[at + 1]], low + high)
        # Where all the lines are alike, each is the mean of the others.
        varied = np.count_nonzero((high > low)[np.isfinite(typed)]) > 1
        if varied and (_agrees(typed, mixed) or _agrees(typed, length)):
            yield Derivation(left[at], "mean", tuple(left[:at]))
            return
        if twin and at > 2 and _agrees(typed, np.asarray(np.where(typed == low, low, high))):
            yield from (Derivation(left[j], "extreme", tuple(left[:at])) for j in (at, at + 1))
            return


def products(lines: Floats, weights: int, among: Sequence[int]) -> list[Derivation]:
    """The lines that are an earlier one times the weights, on one of the usual scales."""
    w, found = lines[weights], list[Derivation]()
    rows = np.flatnonzero(w > 0)
    if len(rows) < 2 or (w[rows] == 1).all() or len(among) > _MOST_PAIRED:
        return found
    used: set[int] = set()
    exact = lines[:, rows] * w[rows]
    for at, line in enumerate(among):
        # An item's points stand one or two lines after its marks, or in the second half of the
        # table, or as far from its marks as the previous item's points were from theirs.
        gaps = {1, 2, len(among) // 2, (len(among) + 1) // 2}
        gaps |= {among.index(last.line) - among.index(last.parts[0]) for last in found[-1:]}
        earlier = [among[at - gap] for gap in sorted(gaps) if 0 < gap <= at]
        earlier = [marks for marks in earlier if marks not in used]
        for marks in earlier:
            if is_scaled(lines[line, rows], exact[marks], w[rows].sum()):
                found.append(Derivation(line, "product", (marks,)))
                used |= {line, marks}
                break
    return found


def crossing_products(lines: Floats, weights: Floats) -> list[int]:
    """The columns that are an earlier column times its weight, if every weighted column has one."""
    weighed, found = np.flatnonzero(weights > 0).tolist(), list[int]()
    if len(lines) < 2 or len(weighed) < 2 or len(weights) > _MOST_PAIRED:
        return []
    whole = float(np.nansum(weights))
    for at in weighed:
        if at in found:
            continue
        # A column of points has no weight, or repeats that of its marks.
        later = (j for j in range(at + 1, len(weights)) if j not in found)
        later = (j for j in later if np.isnan(weights[j]) or weights[j] == weights[at])
        exact = lines[:, at] * weights[at]
        column = next((j for j in later if is_scaled(lines[:, j], exact, whole)), None)
        if column is None:
            return []
        found.append(column)
    copies = all(np.array_equal(lines[:, at], lines[:, weighed[0]]) for at in found)
    return found if len(found) > 1 and not copies else []


def weighted_total(lines: Floats, weights: int, among: Sequence[int]) -> Iterator[int]:
    """The columns that hold each line's weighted sum.

    Only the last few columns are tried, against the columns before them, and the first column,
    against all the others.
    """
    w, values = lines[weights], lines[list(among)]
    for column in {0, *range(max(0, lines.shape[1] - 6), lines.shape[1])}:
        parts = np.isfinite(w) & (np.arange(len(w)) != column)
        parts &= (np.arange(len(w)) < column) | (column == 0)
        if w[column] > 0 and not np.isclose(w[column], w[parts].sum()):
            continue  # It has a weight of its own, so it is a criterion.
        # A column that merely repeats another can pass for a weighted mean, so it is skipped.
        copy = (values[:, parts] == values[:, [column]]).all(axis=0).any()
        if np.count_nonzero(w[parts]) > 1 and (w[parts] != 1).any() and not copy:
            exact = np.nan_to_num(values[:, parts]) @ w[parts]
            if is_scaled(values[:, column], exact, w[parts].sum()):
                yield column


def is_scaled(typed: Floats, exact: Floats, whole: float) -> bool:
    """Whether `typed` is `exact` times a usual factor, perhaps divided by the weights' sum."""
    known = np.isfinite(typed) & np.isfinite(exact)
    if known.sum() < 2 or known.sum() < 0.7 * np.isfinite(typed).sum() or not exact[known].any():
        return False
    ratio = np.abs(typed[known]).sum() / np.abs(exact[known]).sum()
    factors = np.concatenate([_FACTORS, _FACTORS / (whole or 1)])
    near = factors[np.abs(factors - ratio) < 0.1 * ratio]
    return bool(len(near) and _agrees(typed[known], near[:, None] * exact[known]).any())


def ranks_of(typed: Floats, total: Floats) -> bool:
    """Whether `typed` ranks the numbers in `total`, with 1 for the highest or for the lowest."""
    known = np.isfinite(typed) & np.isfinite(total)
    places, totals = typed[known], total[known]
    if len(places) < 2 or places.min() != 1 or places.max() > len(places):
        return False
    order = np.sign(places[:, None] - places) * np.sign(totals[:, None] - totals)
    return len(np.unique(order[order != 0])) == 1


def follows(later: Floats, earlier: Floats) -> bool:
    """Whether most of a table's columns are those of an earlier one, rescaled or ranked."""
    alike = []
    for new, old in zip(later.T, earlier.T, strict=True):
        known = np.isfinite(new) & np.isfinite(old)
        if known.sum() > 2 and np.ptp(old[known]) and np.ptp(new[known]):
            x = old[known]
            forms = [x, x**2, x.argsort().argsort(), *([1 / x] if x.all() else [])]
            alike.append(np.abs(np.corrcoef(new[known], forms)[0, 1:]).max() > 0.999)
    return bool(alike) and sum(alike) >= 0.8 * len(alike)


def are_shares(values: Floats) -> bool:
    """Whether these add up to 1 or to 100. Rounding is allowed for, so three times 0.33 do."""
    known = values[np.isfinite(values)]
    if len(known) < 2 or (known < 0).any() or np.count_nonzero(known) < 2:
        return False
    total = known.sum()
    return bool(
        abs(total - 1) < 0.0101 or abs(total - 100) < (1.01 if np.ptp(known) == 0 else 0.11)
    )


def are_marks(values: Floats, share: float = 1.0) -> bool:
    """Whether this share of the numbers could be marks on a scale of at most ten points."""
    known = values[np.isfinite(values)]
    return bool(((np.abs(known) <= 10) & (known * 2 % 1 == 0)).sum() >= share * len(known))


def on_one_scale(tables: Iterable[Floats]) -> bool:
    """Whether the greatest numbers of these tables are alike, as those of several experts are."""
    greatest = [np.fmax.reduce(values, axis=None, initial=0) for values in tables]
    return bool(max(greatest) <= 2 * min(greatest))


def spread(values: Floats, kinds: Ints) -> float:
    """How unlike the cells within each line are, on average: in orders of magnitude, or in kind."""
    known = np.isfinite(values) & (values != 0)
    sizes = np.log10(np.abs(np.where(known, values, 1)))
    counts = known.sum(axis=1).clip(1)
    deviations = np.abs(sizes - (sizes.sum(axis=1) / counts)[:, None]) * known
    filled = kinds > 1
    commonest = np.max([(kinds == kind).sum(axis=1) for kind in (2, 3, 4)], axis=0)
    mixed = 1 - commonest / filled.sum(axis=1).clip(1)
    return float((deviations.sum(axis=1) / counts + mixed * filled.any(axis=1)).mean())

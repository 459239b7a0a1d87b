"""The variance cap, without which min-max would let a trivial column take over the groups."""

from collections.abc import Sequence

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import Scale, is_constant, is_two_valued, known_cells
from ifsclust.values import Floats

# The variance that a column may have, as a multiple of the typical one.
_NUMBER, _EVEN_NUMBER, _TWO_VALUES = 1.5, 0.5, 1.0
# Tiers are clumps of one column's values. They are measured by the squared error of k-means,
# divided by that for evenly spread values, and these ratios mean no tiers and clear tiers.
_NO_TIERS, _CLEAR_TIERS = 0.7, 0.35


def variance_caps(
    criteria: Sequence[Criterion], columns: Sequence[Floats], scales: Sequence[Scale]
) -> list[float]:
    """For each criterion, the factor that caps its variance. An IF criterion is never shrunk."""
    variances = np.array(list(map(_variance, criteria, columns, scales)))
    varied = variances > 0
    rated = varied & [kind_of(criterion).rated for criterion in criteria]
    many_valued = np.array(list(map(_is_many_valued, criteria, columns)))
    # A column of numbers that is nearly constant has no outlier fences. It counts toward the
    # typical variance only if the table has no varying ratings and no fenced columns.
    fenced = many_valued & [scale.fences is not None for scale in scales]
    # The typical variance is the median of the first of these sets that the table has.
    references = next((kind for kind in (rated, fenced, varied) if kind.any()), None)
    if references is None:
        return [1.0] * len(criteria)

    allowances = np.where(many_valued, _NUMBER, _TWO_VALUES)
    if rated.any():
        # Beside ratings, an evenly spread number is likely to be noise, unlike one in tiers.
        for j in np.flatnonzero(many_valued).tolist():
            tiers = _tiers(scales[j].unit(kind_of(criteria[j]).score(columns[j])))
            allowances[j] = _EVEN_NUMBER + tiers * (_NUMBER - _EVEN_NUMBER)
    caps = np.median(variances[references]) * allowances
    return [float(by) for by in np.where(rated, 1.0, np.sqrt(caps / np.maximum(variances, caps)))]


def _variance(criterion: Criterion, cells: Floats, scale: Scale) -> float:
    known = known_cells(cells)
    return 0.0 if is_constant(known) else kind_of(criterion).variance(known, scale)


def _is_many_valued(criterion: Criterion, cells: Floats) -> bool:
    """Whether it is an amount with more than two values."""
    kind = kind_of(criterion)
    return kind.is_amount and not is_two_valued(kind.score(cells))


def _tiers(values: Floats) -> float:
    """0 for values spread evenly, up to 1 where they fall into two, three or four tight tiers.

    This is k-means in one dimension. Prefix sums make it far faster than the shared loop.
    """
    ordered = np.sort(known_cells(values))
    ordered -= ordered.mean()
    sums, total = np.append(0, np.cumsum(ordered)), ordered @ ordered
    least = _NO_TIERS
    for count in range(2, min(4, len(ordered) // 3) + 1):
        means = np.linspace(ordered[0], ordered[-1], 2 * count + 1)[1::2]
        for _ in range(8):
            edges = np.array(
                [0, *np.searchsorted(ordered, (means[1:] + means[:-1]) / 2), len(ordered)]
            )
            sizes = np.diff(edges)
            means = np.divide(np.diff(sums[edges]), sizes, out=means, where=sizes > 0)
        least = min(least, count**2 * (1 - sizes @ means**2 / total))
    return float(min(1.0, (_NO_TIERS - least) / (_NO_TIERS - _CLEAR_TIERS)))

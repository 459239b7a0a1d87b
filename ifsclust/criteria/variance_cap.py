"""Min-max stretches even a trivial column over the whole axis. This keeps it from taking over."""

from collections.abc import Sequence

import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.scaling import Scale, is_constant, known_cells
from ifsclust.values import Floats

# The variance that a column may have, as a multiple of the typical one.
_NUMBER, _SHAPELESS_NUMBER, _TWO_VALUES = 1.5, 0.5, 1.0
# The squared error that k-means leaves, over what it leaves in evenly spread values.
_NO_TIERS, _CLEAR_TIERS = 0.7, 0.35


def variance_caps(
    criteria: Sequence[Criterion], columns: Sequence[Floats], scales: Sequence[Scale]
) -> list[float]:
    """For each criterion, the factor that caps its variance. An IF criterion is never shrunk."""
    variances = np.array(list(map(_variance, criteria, columns, scales)))
    varied = variances > 0
    rated = varied & [criterion.kind == "if" for criterion in criteria]
    graded = np.array(list(map(_is_graded, criteria, columns)))
    # A number that is one value but for a few has no spread inside its fences, so it sets no norm.
    spread = graded & [scale.fences is not None for scale in scales]
    norms = next((kind for kind in (rated, spread, varied) if kind.any()), None)
    if norms is None:
        return [1.0] * len(criteria)

    allowances = np.where(graded, _NUMBER, _TWO_VALUES)
    if rated.any() and graded.any():
        # Beside ratings, a number earns its say by having tiers or by moving with a rating.
        scores = np.array([_standard(columns[j] @ [1, -1]) for j in np.flatnonzero(rated).tolist()])
        for j in np.flatnonzero(graded).tolist():
            values = scales[j].unit(columns[j])
            shape = max(_tiers(values), float(np.abs(scores @ _standard(values)).max()) ** 2)
            allowances[j] = _SHAPELESS_NUMBER + shape * (_NUMBER - _SHAPELESS_NUMBER)
    caps = np.median(variances[norms]) * allowances
    return [float(by) for by in np.where(rated, 1.0, np.sqrt(caps / np.maximum(variances, caps)))]


def _variance(criterion: Criterion, cells: Floats, scale: Scale) -> float:
    """The criterion's variance in the space, at weight 1 and without its far-out values."""
    known = known_cells(cells)
    if is_constant(known):
        return 0.0
    if criterion.kind == "if":
        mu, nu = known.T
        return float((mu - nu).var() / 4 + 3 * (mu + nu).var() / 4)
    if criterion.kind == "category":
        shares = np.bincount(known.astype(np.intp)) / len(known)
        return float(1 - shares @ shares) / 2
    return float(scale.unit(known[~scale.far_out(known)]).var())


def _is_graded(criterion: Criterion, cells: Floats) -> bool:
    """Whether it is a number with more than two values."""
    if criterion.kind != "number" or not len(known := known_cells(cells)):
        return False
    return bool(((known > known.min()) & (known < known.max())).any())


def _tiers(values: Floats) -> float:
    """0 for values spread evenly, up to 1 where they fall into two, three or four tight tiers."""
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


def _standard(values: Floats) -> Floats:
    """Centered and of length 1, with 0 for a blank, so that a dot product is a correlation."""
    centered: Floats = np.nan_to_num(values - known_cells(values).mean())
    return centered / max(float(np.linalg.norm(centered)), 1e-9)

"""The variables that a mixture models: z-scores with variance floors, and categories."""

import attrs
import numpy as np

from ifsclust.clustering.features import Layout
from ifsclust.clustering.mixture.transform import FEW_VALUES, PreliminaryLabels, Transform
from ifsclust.clustering.space import Space
from ifsclust.skew.log_scale import winsorized
from ifsclust.values import Bools, Floats, Ints, Value, seal, sealed_floats

# Each step of a fit factors a square matrix of up to this size for every group.
MOST_COLUMNS = 200
# A variance floor is this many times the variance that rounding alone would give.
_FLOOR = 1.5
# Two columns that correlate this well, by value and by rank, are one amount in two units.
_DUPLICATE_CORRELATION = 0.999
# A z-score is clipped to this size, so that its square cannot overflow.
_FARTHEST = 1e4
# A coordinate that the mixture does not model is scaled by this, so it changes no distance.
_NEGLIGIBLE = 2.0**-40


def _indices(values: Ints) -> Ints:
    return seal(np.array(values, dtype=np.intp))


@attrs.frozen(eq=False)
class Variables(Value):
    """How a space's k coordinates become d z-scores and l one-hot levels.

    A category is not Gaussian: each group has a share of each level, as in a latent class model.
    A split along one unrelated category then gains nothing.

    Attributes:
        numeric: (d,) the coordinates that are z-scores.
        floors: (d,) the variance of the rounding error, which is added to every group's variance.
        levels: (l,) the coordinates that are levels.
        categories: (l,) each level's criterion.
        units, offsets: (k,) a variable is its coordinate / unit + offset.
    """

    numeric: Ints = attrs.field(converter=_indices)
    floors: Floats = attrs.field(converter=sealed_floats)
    levels: Ints = attrs.field(converter=_indices)
    categories: Ints = attrs.field(converter=_indices)
    units: Floats = attrs.field(converter=sealed_floats)
    offsets: Floats = attrs.field(converter=sealed_floats)

    @property
    def columns(self) -> Ints:
        """(d + l,) all the coordinates that are modelled."""
        return np.append(self.numeric, self.levels)

    def read(self, points: Floats) -> tuple[Floats, Floats]:
        """(n, d) z-scores, NaN where blank, and (n, l) levels, 0 where blank."""
        z = points[:, self.numeric] / self.units[self.numeric]
        levels = points[:, self.levels] / self.units[self.levels] + self.offsets[self.levels]
        return z.clip(-_FARTHEST, _FARTHEST, out=z), np.nan_to_num(levels, copy=False)

    def write(self, z: Floats, levels: Floats, rest: Floats | float = 0.0) -> Floats:
        """(n, k) coordinates, with `rest` in those that are not modelled."""
        points, at = np.zeros((len(z), len(self.units))) + rest, self.columns
        points[:, at] = (np.hstack([z, levels]) - self.offsets[at]) * self.units[at]
        return points


def standardize(
    values: Floats, layout: Layout, used: Bools, groups: PreliminaryLabels
) -> tuple[Space, Variables]:
    """The space in which the (k,) `used` features are z-scores, after a fitted `Transform`."""
    transform = Transform.fit(np.where(used, values, np.nan), layout, groups)
    inner = transform.apply(np.where(transform.beyond(values), np.nan, values))
    space = Space.fit(inner, layout, np.ones(len(layout.forms)))
    points, is_level = space.embed(inner), layout.has_form("levels")

    spreads = np.array([_spread(x) for x in points.T]) * (used & ~is_level)
    varied, mu = transform.varied > 0, layout.mu_columns
    for j in mu:
        # Leave out a pair's mu - nu or mu + nu if it varies only by floating-point error.
        varied[j : j + 2] = spreads[j : j + 2] > 1e-9 * space.factors[j : j + 2]
        varied[j + 1] &= not _are_rating_words(values[:, j], values[:, j + 1])
    numeric, levels = np.flatnonzero(varied & (spreads > 0)), np.flatnonzero(varied & is_level)
    if len(numeric) <= MOST_COLUMNS:
        numeric = numeric[_non_duplicates(points[:, numeric] / spreads[numeric])]

    factors, shares = space.factors * _NEGLIGIBLE, np.zeros(len(spreads))
    factors[numeric], shares[numeric] = space.factors[numeric] / spreads[numeric], 1
    factors[levels], shares[levels] = 1, 1
    floors = [_variance_floor(points[:, j] / spreads[j]) for j in numeric]
    units, offsets = np.ones(len(spreads)), space.origin * is_level
    return (
        attrs.evolve(space, factors=factors, shares=shares, unit=1.0, transform=transform),
        Variables(numeric, floors, levels, layout.owners[levels], units, offsets),
    )


def _spread(cells: Floats) -> float:
    """The standard deviation, taken on the unit interval, where no square can underflow."""
    x = cells[~np.isnan(cells)]
    span = np.ptp(x) if len(x) else 0.0
    return float((x / span).std() * span) if span else 0.0


def _non_duplicates(z: Floats) -> Bools:
    """(d,) False for each column that nearly repeats an earlier one.

    Two such columns put the items on a line, where a mixture fits even a false split well.
    """
    kept, blank = np.ones(z.shape[1], bool), np.isnan(z)
    x = np.nan_to_num(z)
    x /= np.linalg.norm(x, axis=0)
    alike = np.abs(x.T @ x) >= _DUPLICATE_CORRELATION
    if not len(suspects := np.flatnonzero(alike.sum(axis=0) > 1)):
        return kept
    ranks = [np.searchsorted(np.sort(x[:, j]), x[:, j]) for j in suspects]
    values = np.array([len(np.unique(each)) for each in ranks])
    # The ranks must agree too, since two distant groups alone can make the values correlate.
    ranks_agree = np.abs(np.corrcoef(ranks)) >= _DUPLICATE_CORRELATION
    # Keep the column with the fewest blanks and the most values, whatever the order of the columns.
    order = np.lexsort([(x[:, suspects] ** 4).sum(axis=0), -values, blank[:, suspects].sum(axis=0)])
    for place, at in enumerate(order):
        j, earlier = suspects[at], suspects[order[:place]]
        repeats = kept[earlier] & alike[j, earlier] & ranks_agree[at, order[:place]]
        kept[j] = values[at] <= FEW_VALUES or not repeats.any()
    return kept


def _are_rating_words(mu: Floats, nu: Floats) -> bool:
    """Whether these are a few rating words, which mu - nu tells apart without mu + nu."""
    known = ~np.isnan(mu)
    grades = len(np.unique((mu + 1j * nu)[known].round(9)))
    return grades <= FEW_VALUES and grades == len(np.unique((mu - nu)[known].round(9)))


def _variance_floor(cells: Floats) -> float:
    """Sheppard's correction, width^2 / 12, or more where many items tie on a value.

    Without it, a group whose items share a year or a yes has no variance and infinite likelihood.
    """
    z = np.sort(cells[~np.isnan(cells)])
    values, counts = np.unique(z.round(9), return_counts=True)
    shares = counts / len(z)
    # A value that a share p of the items repeat is taken as rounded from p of the range.
    repeats = (counts - 1) / len(z)
    ties = max((repeats.clip(max=0.5) ** 3).sum(), repeats.max() ** 2 / 4, 1e-9)
    floor = (winsorized(z).var().round(12) or 1) * ties
    if len(values) <= FEW_VALUES:
        floor = max(floor, shares @ np.gradient(values) ** 2 / 12)
    return float(_FLOOR * floor)

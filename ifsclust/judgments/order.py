"""Criteria put in order of importance."""

from collections.abc import Iterable, Mapping

import attrs
import numpy as np

from ifsclust.algebra import Weights
from ifsclust.algebra.validation import as_floats
from ifsclust.errors import InputError
from ifsclust.judgments.base import EIGENVECTOR, Judgment, by_name, checked_names
from ifsclust.values import Floats, seal


@attrs.frozen(eq=False, init=False)
class Order(Judgment):
    """An order of importance, weighed by rank-order centroids (Barron and Barrett 1996).

    Give "price > quality = delivery > service", a list of names from first to last, or a mapping
    from names to places, where 1 is the most important.

    Attributes:
        places: (n,) each criterion's place. Equal places are ties. Infinity stands for a
            criterion that is only known to come after all those that have a place.
    """

    places: Floats

    def __init__(
        self, order: str | Iterable[str] | Mapping[str, float], *, member: str = "", under: str = ""
    ) -> None:
        if isinstance(order, str):
            tiers = enumerate(order.replace(">=", ">").split(">"))
            pairs = [(name.strip(), float(k)) for k, tier in tiers for name in tier.split("=")]
            if not all(name for name, _ in pairs):
                raise InputError(f"The order {order!r} lacks a name. Write it as 'a>b=c>d'.")
        elif isinstance(order, Mapping):
            pairs = list(order.items())
        else:
            pairs = [(name, k) for k, name in enumerate(order)]
        names = checked_names([name for name, _ in pairs], len(pairs))
        places = as_floats([place for _, place in pairs], "The places", 1)
        if np.isnan(places).any():
            raise InputError(f"{names[np.isnan(places).argmax()]!r} has no place in the order.")
        self.__attrs_init__(names, seal(places), member=member, under=under)

    def weights(self, priority: str = EIGENVECTOR) -> Weights:
        """Place k of n gets (1/k + ... + 1/n) / n, and ties share the mean of their places."""
        centroids = np.cumsum(1 / np.arange(len(self.names), 0, -1))[::-1]
        return Weights(self._placed(centroids[None])[0], names=self.names)

    @property
    def partly_known(self) -> bool:
        return True

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """(count, n) weights, drawn evenly from all that keep the order."""
        falling = -np.sort(-rng.dirichlet(np.ones(len(self.names)), count))
        drawn = self._placed(falling)
        if unplaced := [j for j in by_name(self.names) if np.isposinf(self.places[j])]:
            drawn[:, unplaced] = rng.permuted(falling[:, -len(unplaced) :], axis=1)
        return drawn

    def _placed(self, falling: Floats) -> Floats:
        """Give each criterion the weight of its place, from rows sorted from first place to last.

        Criteria that tie get the mean of their places.
        """
        _, tiers, sizes = np.unique(self.places, return_inverse=True, return_counts=True)
        shared: Floats = np.add.reduceat(falling, np.cumsum(sizes) - sizes, axis=1) / sizes
        return shared[:, tiers]

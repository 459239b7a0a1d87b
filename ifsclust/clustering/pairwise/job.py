"""What the methods that compare all pairs share: limits, items, and the Partition of a cut."""

from typing import Self

import attrs
import numpy as np

from ifsclust.algebra.distances import MOST_ITEMS
from ifsclust.algebra.validation import hesitancy
from ifsclust.clustering.cmeans.loop import Run
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.features import Data, Features, items_for
from ifsclust.clustering.metrics import refuse_blanks
from ifsclust.clustering.pairwise.tree import Tree
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.sampling import canonical_order, require_distinct
from ifsclust.clustering.settings import MAX_GROUPS, Settings, check_count
from ifsclust.errors import InputError
from ifsclust.values import Bools, Floats, Ints, seal

# What every tree method declares to the registry.
TREE_METHOD = {"shared": frozenset({"weights"}), "takes_blanks": False, "has_centers": False}


@attrs.frozen(eq=False)
class PairwiseJob:
    """Checked input for such a method. `leaves` puts the rows in an order set by their content."""

    method: str
    features: Features
    data: Dataset
    settings: Settings
    leaves: Ints

    @classmethod
    def of(
        cls,
        method: str,
        data: Data,
        settings: Settings,
        distance: object = None,
        most: int = MOST_ITEMS,
    ) -> Self:
        features = items_for(data, distance)
        if len(features) > most:
            raise InputError(
                f"{method} compares all pairs, so it is limited to {most:,} items; "
                f"got {len(features):,}. Use ifs-fcm or kmeans, or take a sample."
            )
        dataset = Dataset.of(features, settings)
        if features.distances is None:
            refuse_blanks(features, dataset.rows.shares, method)
        return cls(method, features, dataset, settings, seal(canonical_order(dataset.rows)))

    def check_cut(self, c: int | None, name: str, level: float | None) -> None:
        """Exactly one of c and the level must be given."""
        if (c is None) == (level is None):
            raise InputError(f"{self.method} cuts its tree by c or by {name}; give one of the two.")
        if c is not None:
            require_distinct(self.data.rows, check_count(c, len(self.leaves)))

    def terms(self) -> tuple[Floats, Floats, Bools]:
        """The algebra's (3, s, n) terms and (s,) weights, and (s,) which criteria are numbers.

        The terms are mu, nu and pi. Each component of a weighted criterion is a criterion here, and
        each level a number. A number x has the terms x, -x and 0. Using 1 - x for nu would give the
        same differences, but lose the digits of a small x.
        """
        layout, shares = self.features.layout, self.data.space.shares
        weights = layout.per_column(layout.per_criterion(shares)) * layout.component_shares
        pairs = layout.mu_columns
        weights[pairs + 1] = 0
        firsts = np.flatnonzero(weights)
        paired = np.isin(firsts, pairs)
        values = self.features.values[self.leaves].T.astype(np.float64)
        terms = np.zeros((3, len(firsts), len(self.leaves)))
        terms[0], terms[1] = values[firsts], -values[firsts]
        terms[1, paired] = values[firsts[paired] + 1]
        terms[2, paired] = hesitancy(terms[0, paired], terms[1, paired])
        return terms, weights[firsts], ~paired

    def cut(self, tree: Tree, c: int, warnings: tuple[str, ...] = ()) -> Partition:
        """The tree's c groups, with their means as centers and their squared error as J."""
        if c > MAX_GROUPS:
            raise InputError(
                f"That cut gives {c:,} groups; the limit is {MAX_GROUPS:,}. Cut nearer the root."
            )
        labels, points = tree.labels(c), self.data.rows.whole.points
        centers = np.zeros((c, points.shape[1]))
        np.add.at(centers, labels, points)
        known = self.data.rows.whole.known
        counts = np.zeros_like(centers)
        np.add.at(counts, labels, 1.0 if known is None else known)
        centers /= np.maximum(counts, 1)
        error = float(((points - centers[labels])[:, self.data.space.shares > 0] ** 2).sum())
        run = Run(Prototypes(centers, 1.0), (error,), converged=True)
        return Partition.of(self.method, self.data, self.settings, run, warnings, (tree, labels))

"""Consensus among mixtures: each shape's best fit votes on the groups."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ifsclust.clustering.mixture.estimation import Moments, Shape, one_hot
from ifsclust.clustering.mixture.sample import Fits, Sample
from ifsclust.clustering.mixture.warp import most_strays
from ifsclust.clustering.validation.agreement import adjusted_rand
from ifsclust.values import Floats, Ints

# A shape's say falls by a factor of e for each so much ICL per cell that it trails. Bayes would
# leave the best alone, but a small lead mostly reflects correlations, not better groups.
_LAG = 0.05
# The most updates in the first round, and in the second.
_UPDATES = (12, 24)


class Vote(NamedTuple):
    grades: Floats  # (c, n) each group's share of the votes on each row
    icl: float  # of the best fit, per row
    entropy: float  # of that fit's memberships, per row

    @property
    def labels(self) -> Ints:
        return np.asarray(self.grades.argmax(axis=0))


def vote(sample: Sample, starts: list[Ints], c: int, shapes: Sequence[Shape]) -> Vote | None:
    """Fit every shape from every start, and again from each shape's best by ICL.

    One shape often finds groups that another fits better but cannot reach. None if no fit has c
    groups that are more than strays.
    """
    for updates in _UPDATES:
        members = one_hot(np.array(starts), c)
        found = [_without_strays(sample.fit(members, shape, updates), c) for shape in shapes]
        if not (found := [fits for fits in found if len(fits.bics)]):
            return None
        starts = [fits.labels[fits.icls.round(5).argmax()] for fits in found]
    scored = [max(zip(fits.icls, fits.entropies, strict=True)) for fits in found]
    icls = np.array(scored)[:, 0]
    width = sample.z.shape[1] + len(np.unique(sample.categories))
    says = np.exp((icls - icls.max()) / width / _LAG)
    return Vote(_consensus(np.array(starts), says / says.sum(), sample.weights, c), *max(scored))


def _without_strays(fits: Fits, c: int) -> Fits:
    whole = one_hot(fits.labels, c).sum(axis=2).min(axis=1) > most_strays(fits.labels.shape[1])
    return Fits(fits.labels[whole], fits.bics[whole], fits.entropies[whole])


def _consensus(labels: Ints, says: Floats, weights: Floats, c: int) -> Floats:
    """Cumulative voting (Ayad and Kamel 2008) among (f, n) labels, as (c, n) shares.

    The fit that agrees most with the rest names the groups. Each other fit's group votes for those
    in proportion to their overlap.
    """
    agreement = np.eye(len(labels))
    for i, j in combinations(range(len(labels)), 2):
        agreement[i, j] = agreement[j, i] = adjusted_rand(labels[i], labels[j])
    members = one_hot(labels, c)
    lead: Floats = members[(agreement @ says).round(6).argmax()]
    overlaps = np.tensordot(lead * weights, members, (1, 2))
    grades = np.tensordot(overlaps / overlaps.sum(axis=0) * says[:, None], members, 2).round(9)
    sizes = np.bincount(grades.argmax(axis=0), minlength=c)
    return grades if sizes.min() > most_strays(len(weights)) else lead


def closest_fit(sample: Sample, grades: Floats, shapes: Sequence[Shape]) -> tuple[Moments, Shape]:
    """The moments of (c, n) votes, for the shape whose EM strays least from them."""
    members, found = one_hot(grades.argmax(axis=0), len(grades)), []
    for shape in shapes:
        labels = sample.fit(members[None], shape, updates=60).labels[0]
        hits = (one_hot(labels, len(grades)) * grades).sum(axis=0) @ sample.weights
        found.append((round(float(hits), 3), shape))
    shape = max(found, key=lambda each: each[0])[1]
    return sample.fit_to(members, shape)[0], shape

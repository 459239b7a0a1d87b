"""Choosing the number of groups: fit many counts on a sample, and let three indices vote."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import Any

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.dataset import Dataset, SharedFeatures
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import Data, Features, items_for
from ifsclust.clustering.methods.gath_geva import MOST_GROUPS
from ifsclust.clustering.methods.registry import METHODS, Method
from ifsclust.clustering.mixture.training import TrainingSet
from ifsclust.clustering.pairwise.job import PairwiseJob
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.sampling import NO_USABLE_ITEM, require_distinct, row_keys, shuffled_rows
from ifsclust.clustering.settings import FUZZY, Progress, Settings, check_count, check_whole
from ifsclust.clustering.validation.indices import Validity, silhouettes, validity
from ifsclust.clustering.validation.mixture_count import (
    best_count,
    is_coarse,
    likelihood_allows,
    may_have_more,
    score_counts,
)
from ifsclust.errors import InputError, choose
from ifsclust.system.parallel import one_blas_thread
from ifsclust.values import Ints, Tabular, Value

# The indices that vote, in the order in which they break ties, and the sign of a better value.
VOTERS = {"modified_partition_coefficient": 1, "silhouette": 1, "xie_beni": -1}
_MIXTURE_VOTERS = {"icl_gain": 1, "silhouette": 1}
# The scan tries every small count and a grid of larger ones, and then fills in around the peaks.
_SMALL_COUNTS = range(2, 13)
_LARGE_COUNTS = (14, 17, 20, 24, 29, 35, 42, 50)
_SAMPLE, _SAMPLE_PER_GROUP = 2000, 20
# The indices are compared to about three digits, so the fits need not converge further.
_LOOSE_STOP = {"stop": "centers", "tol": 1e-3}
# Kaufman and Rousseeuw's bar for a reasonable structure.
_REASONABLE_SILHOUETTE = 0.5
# The default counts are first fitted without the local search, which costs about ten runs. Counts
# at or near an index's best value are then fitted in full. Nothing is screened if the caller lists
# the counts, or sets `search` or `init`.
_SCREENING = {"search": False, "init": "kmeans++"}
# The scan ends after this many counts in a row with less than this share of the best silhouette.
_HOPELESS_COUNTS, _HOPELESS_SHARE = 3, 0.5

# Called with c and any keywords that replace the caller's.
Fit = Callable[..., Partition]


@attrs.frozen(eq=False)
class CountChoice(Value, Tabular):
    """The number of groups that the indices chose, and why.

    Attributes:
        c: The chosen count.
        m: The fuzzifier at which the counts were compared.
        indices: The validity indices at each count that was tried, by rising count.
        votes: The count that each voting index found best.
        too_fine: The counts that were passed over, since their groups are small and not tight.
        sample: How many items the counts were compared on.
        gains: For gath-geva, each count's ICL per item less that of one group. Its only other
            index is the silhouette.
    """

    c: int
    m: float
    indices: dict[int, Validity]
    votes: dict[str, int]
    too_fine: tuple[int, ...]
    sample: int
    gains: dict[int, float] | None = None

    @property
    def voters(self) -> dict[str, int]:
        """The indices that voted, each with the sign of a better value."""
        return VOTERS if self.gains is None else _MIXTURE_VOTERS

    def to_frame(self) -> pl.DataFrame:
        """A row per count tried: `c`, the voting indices, and `votes`, null if it was too fine."""
        columns = {name: [getattr(row, name) for row in self.indices.values()] for name in VOTERS}
        if self.gains is not None:
            columns["icl_gain"] = list(self.gains.values())
        tally = Counter(self.votes.values())
        votes = [None if c in self.too_fine else tally[c] for c in self.indices]
        schema = {"c": pl.Int64, **dict.fromkeys(columns, pl.Float64), "votes": pl.Int64}
        return pl.DataFrame({"c": list(self.indices), **columns, "votes": votes}, schema)


def choose_count(
    data: Data, counts: Iterable[int] | None = None, *, method: str = "ifs-fcm", **options: Any
) -> CountChoice:
    """Choose c from `counts`, such as range(2, 9), or by default from 2 to min(n / 2, 50).

    `data` and `options` are as for the method's own function. Counts that the method cannot give
    are skipped. Beyond 2,000 items, a c-means method's counts are compared on a sample.
    """
    algorithm = choose("method", method, METHODS)
    features = items_for(data, options.get("distance"))
    asked = None if counts is None else _checked(counts, len(features))
    settings = Settings(**{name: v for name, v in options.items() if name in FUZZY})
    if algorithm.learns_space:
        settings = algorithm.settings({name: options[name] for name in options.keys() & FUZZY})
        if (training := TrainingSet.of(features, settings)) is not None:
            # The matrix products are many and small, so BLAS threads would mostly wait.
            with one_blas_thread(features.values.size):
                return _mixture_choice(training, asked, settings)
    if algorithm.count_set_by:
        fit, rows = _tree_cutter(algorithm, SharedFeatures.of(features), settings, options)
    else:
        size = max(_SAMPLE, _SAMPLE_PER_GROUP * max(asked or [0]))
        fit, rows = _sample_fitter(algorithm, features, settings, options, size)
    distinct = np.unique(row_keys(rows.points[:, rows.shares > 0]), return_index=True)[1]

    settings.tell(Progress("choosing c", 0, len(asked or _SMALL_COUNTS)))
    can_screen = (
        _SCREENING.keys() <= algorithm.options - options.keys() and not algorithm.finds_count
    )
    screening: dict[str, Any] = dict(_SCREENING) if can_screen else {}
    probe, m = fit, 1.0
    if can_screen and algorithm.brief:
        screening |= {name: v for name, v in algorithm.brief.items() if name not in options}
        probe = partial(fit, **screening)
    if "m" in algorithm.options:
        m = _common_fuzzifier(probe, asked or _SMALL_COUNTS, len(distinct))

    def choice_at(m: float) -> CountChoice:
        fit_at = partial(fit, m=m) if "m" in algorithm.options else fit
        scan = _Scan(fit_at, m, distinct, len(rows), settings.tell)
        if asked:
            scan.run(asked)
        else:
            scan.explore(screening)
        return scan.choice()

    choice = choice_at(m)
    # Among many groups, too high an m can leave a small group without a center, so that the indices
    # peak too early. If one more group needs a lower m, scan again at that m.
    beyond = max(choice.votes.values(), default=0) + 1
    if m > 1 and beyond in choice.indices.keys() - _SMALL_COUNTS and (lower := probe(beyond).m) < m:
        return choice_at(lower)
    return choice


def _mixture_choice(
    training: TrainingSet, asked: list[int] | None, settings: Settings
) -> CountChoice:
    """Gath-Geva's count. Where its own scan may fall short, the c-means vote is consulted."""
    if asked:
        check_whole("c", asked[0], 1, MOST_GROUPS, " for gath-geva")
        asked = [c for c in asked if c <= MOST_GROUPS]
    sample = training.sample(max(asked or [0]), settings.generator())
    scores = score_counts(sample, settings, asked)
    # On ratings the c-means vote decides, if it picks a count that the likelihood allows.
    allowed = {c for c in _SMALL_COUNTS if likelihood_allows(c, scores, len(sample))}
    vote_may_decide = not scores or (is_coarse(sample) and len(allowed) > 1)
    if vote_may_decide or (not asked and may_have_more(scores, sample, settings.seed)):
        shared = {name: getattr(settings, name) for name in ("seed", "threads", "progress")}
        by_cmeans = choose_count(training.features, asked, weights="equal", **shared)
        if not scores or (vote_may_decide and by_cmeans.c in allowed):
            return by_cmeans
        if by_cmeans.c not in scores:
            sample = training.sample(by_cmeans.c, settings.generator())
            scores = score_counts(sample, settings, {*scores, by_cmeans.c}) or scores
    undefined = dict.fromkeys(attrs.fields_dict(Validity))
    indices = {c: Validity(**undefined | {"silhouette": s.silhouette}) for c, s in scores.items()}
    votes = {
        "icl_gain": max(scores, key=lambda c: scores[c].gain),
        "silhouette": max(scores, key=lambda c: scores[c].silhouette),
    }
    rows, gains = len(sample), {c: score.gain for c, score in scores.items()}
    return CountChoice(best_count(scores, rows), 2.0, indices, votes, (), rows, gains)


def _common_fuzzifier(fit: Fit, counts: Sequence[int], distinct: int) -> float:
    """One m for all counts: the least that the method picks at a low, a middle and a high count."""
    usual = [c for c in counts if 1 < c <= min(_usual_limit(distinct), _SMALL_COUNTS[-1])]
    usual = usual or [next((c for c in counts if c > 1), 1)]
    return min(fit(min(c, distinct)).m for c in {usual[0], usual[len(usual) // 3], usual[-1]})


def _usual_limit(distinct: int) -> int:
    """The rule of thumb that there are at most sqrt(n) groups."""
    return math.ceil(math.sqrt(distinct))


def _checked(counts: Iterable[int], items: int) -> list[int]:
    """The counts asked for, without those above the number of items."""
    if isinstance(counts, range) and counts.step > 0:
        counts = counts[: items + 1]
    if isinstance(counts, str) or not isinstance(counts, Iterable) or not (given := list(counts)):
        raise InputError(f"counts must list the counts to try, as range(2, 9) does; got {counts}.")
    rising = sorted({check_whole("c", c, 1) for c in given})
    return [check_count(c, items) for c in rising if c <= items or c == rising[0]]


def _sample_fitter(
    algorithm: Method, features: Features, settings: Settings, options: dict[str, Any], size: int
) -> tuple[Fit, MemoryRows]:
    """A function that runs a c-means method on one sample, and that sample's rows."""
    whole = Dataset.of(features, settings)
    drawn = shuffled_rows(whole.rows, size, settings.generator())
    drawn = drawn[whole.rows.take(drawn).whole.weights > 0]
    if not len(drawn):
        raise InputError(NO_USABLE_ITEM)
    sample, rows = SharedFeatures.of(features.take(drawn)), whole.rows.take(drawn)
    # A threshold would hide the doubtful items, which are what the indices look for.
    keywords = {name: v for name, v in options.items() if name not in ("progress", "threshold")}
    if rows.weights is not None:
        keywords["item_weights"] = rows.weights
    if _LOOSE_STOP.keys() <= algorithm.options - options.keys():
        keywords |= _LOOSE_STOP

    return partial(algorithm.run, sample, **keywords), rows


def _tree_cutter(
    algorithm: Method, features: Features, settings: Settings, options: dict[str, Any]
) -> tuple[Fit, MemoryRows]:
    """A function that cuts one tree of all the items, since a sample's tree has other levels."""
    keywords = {name: v for name, v in options.items() if name not in ("progress", "seed")}
    tree = algorithm.run(features, 1, **keywords).tree
    job = PairwiseJob.of(algorithm.name, features, settings)

    def fit(c: int) -> Partition:
        assert tree is not None
        require_distinct(job.data.rows, check_count(c, len(features)))
        if tree.of_similarity:
            tree.require_level(c)
        return job.cut(tree, c)

    return fit, job.data.rows


@attrs.define
class _Scan:
    """The counts tried so far at one m. A peak is a count at which some voting index is best."""

    fit: Fit
    m: float
    distinct: Ints
    items: int
    tell: Callable[[Progress], None]
    indices: dict[int, Validity] = attrs.field(factory=dict)
    too_fine: set[int] = attrs.field(factory=set)
    refusals: dict[int, InputError] = attrs.field(factory=dict)
    tried: set[int] = attrs.field(factory=set)
    screened: set[int] = attrs.field(factory=set)  # The counts that have had no full fit yet.
    fits: int = 0

    def run(self, counts: Sequence[int], **screening: Any) -> None:
        """Fit these counts, in place of any earlier fit of them. Keywords mark a screening run."""
        total = self.fits + len(counts)
        for c in counts:
            if screening and c not in _SMALL_COUNTS and self._silhouette_has_fallen():
                break
            self.tell(Progress("choosing c", self.fits, total))
            self.fits += 1
            self.tried.add(c)
            self.screened.discard(c)
            try:
                partition = self.fit(c, **screening)
            except InputError as refusal:
                self.refusals[c] = refusal
                continue
            if screening:
                self.screened.add(c)
            self.indices[partition.c] = validity(partition)
            self.too_fine.discard(partition.c)
            if self._is_too_fine(partition):
                self.too_fine.add(partition.c)
        self.tell(Progress("choosing c", total, total))
        if not self.indices:
            raise self.refusals[min(self.refusals)]

    def explore(self, screening: dict[str, Any]) -> None:
        """Screen the usual counts, then fit each peak and its neighbors in full."""
        most = max(2, min(self.items // 2, len(self.distinct), _LARGE_COUNTS[-1]))
        self.run(sorted({min(c, most) for c in (*_SMALL_COUNTS, *_LARGE_COUNTS)}), **screening)
        while closer := self._to_refit() or self._around_peaks():
            self.run(closer)

    def best(self, index: str) -> int:
        """The least count at which an index is best, among those that are not too fine."""
        return max(self._eligible(), key=lambda c: self._score(index, c))

    def choice(self) -> CountChoice:
        eligible = self._eligible()
        votes = {name: self.best(name) for name in self._voters()}
        votes = {name: c for name, c in votes.items() if math.isfinite(self._score(name, c))}
        c = Counter(votes.values()).most_common(1)[0][0] if votes else eligible[-1]
        too_fine = tuple(sorted(self.indices.keys() - eligible))
        return CountChoice(
            c, self.m, dict(sorted(self.indices.items())), votes, too_fine, self.items
        )

    def _silhouette_has_fallen(self) -> bool:
        """Whether the last silhouettes lie far below the best, and are not on their way up."""
        widths = [self._score("silhouette", c) for c in sorted(self.indices)] or [0]
        last = widths[-_HOPELESS_COUNTS:]
        return max(last) < _HOPELESS_SHARE * max(widths) and last[-1] <= last[0]

    def _is_too_fine(self, partition: Partition) -> bool:
        """Whether c overfits: every index is perfect once each group is one distinct item."""
        c, distinct = partition.c, len(self.distinct)
        if c <= _usual_limit(distinct):
            return False
        if c == distinct:
            return c not in _SMALL_COUNTS or partition.sizes.min() < 2
        width = self.indices[c].silhouette or 0
        if distinct < self.items and width > _REASONABLE_SILHOUETTE:
            rows, labels = partition.data.rows.take(self.distinct), partition.labels[self.distinct]
            width = float(silhouettes(rows, labels).mean())
        return width <= _REASONABLE_SILHOUETTE

    def _voters(self) -> list[str]:
        # A hard method's partition coefficient is 1 at every count, so it gets no vote.
        return [name for name in VOTERS if self.m > 1 or "coefficient" not in name]

    def _eligible(self) -> list[int]:
        return sorted(self.indices.keys() - self.too_fine or self.indices)

    def _score(self, index: str, c: int) -> float:
        value: float | None = getattr(self.indices[c], index)
        # Rounded, so that a tie goes to the lower count and not to rounding error.
        return -math.inf if value is None else VOTERS[index] * float(np.float32(value))

    def _peaks(self) -> set[int]:
        return {self.best(name) for name in self._voters()}

    def _beside_peaks(self) -> list[tuple[int, int]]:
        """Each peak with the tried count on either side of it."""
        peaks = self._peaks()
        return [pair for pair in pairwise(sorted(self.tried)) if peaks.intersection(pair)]

    def _to_refit(self) -> list[int]:
        """The peaks that were only screened, or else one such neighbor of a peak."""
        beside = self.screened.intersection(chain(*self._beside_peaks()))
        return sorted(self.screened & self._peaks()) or sorted(beside)[:1]

    def _around_peaks(self) -> list[int]:
        """The untried counts halfway from each peak to its tried neighbors."""
        return sorted({(low + high) // 2 for low, high in self._beside_peaks()} - self.tried)

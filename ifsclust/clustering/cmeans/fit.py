"""Fitting c-means: start, choose m and search on a sample, and then iterate on all rows."""

from collections.abc import Callable

import attrs
import numpy as np

from ifsclust.clustering.cmeans.initialization import STARTS, random_memberships
from ifsclust.clustering.cmeans.lbfgs import LBFGS
from ifsclust.clustering.cmeans.local_search import beats, improve, trial_settings
from ifsclust.clustering.cmeans.loop import Run, iterate
from ifsclust.clustering.cmeans.robust_statistics import closest_gap
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.engine.rows import MemoryRows
from ifsclust.clustering.features import as_features
from ifsclust.clustering.memberships import checked_memberships, run_of
from ifsclust.clustering.prototypes import P, Prototypes
from ifsclust.clustering.sampling import draw_sample, is_sampled
from ifsclust.clustering.settings import Progress, Settings, check_count
from ifsclust.errors import InputError, choose
from ifsclust.system.parallel import one_blas_thread
from ifsclust.values import Floats

Family = Callable[[Floats, float], P]


def fit_cmeans(
    data: Dataset, c: int, settings: Settings, family: Family[P]
) -> tuple[Run[P], tuple[str, ...]]:
    """Run the c-means method whose prototypes `family(centers, m)` makes, with any warnings."""
    with one_blas_thread(len(data.source) * len(data.space.shares)):
        return _fit(data, check_count(c, len(data.source)), settings, family)


def _fit(
    data: Dataset, c: int, settings: Settings, family: Family[P]
) -> tuple[Run[P], tuple[str, ...]]:
    if sampled := is_sampled(data.source, c):
        settings.tell(Progress("sampling", 0))
    sample = draw_sample(data.source, c, settings.generator())
    start = first_centers(data, sample, c, settings)
    quick, unit = trial_settings(settings), data.space.unit

    def searched(run: Run[P]) -> Run[P]:
        return improve(run, sample, settings)

    if settings.m == "auto":
        hard = searched(iterate(family(start, 1.0), sample, quick)).prototypes
        origin = hard.centers if settings.search else start
        found = fuzziest(lambda m: family(origin, m), searched, hard, sample, quick)
        m = found.prototypes.m
    else:
        found, m = None, float(settings.m)

    if settings.search or (sampled and settings.accelerate):
        if found is None:
            found = searched(iterate(family(start, m), sample, quick))
            if settings.search and m > 1 and c > 1:
                found = _retry_if_merged(found, sample, quick, family)
        run = finish(found.prototypes, data, sample, settings)
        if not sampled:
            run = attrs.evolve(run, history=found.history + run.history)
    else:
        run = iterate(family(start, m), data.source, settings, unit)
    if settings.search and not isinstance(settings.init, str):
        run = _in_order_of(start, run)
    warnings = () if settings.m == "auto" else _merge_warning(run, sample, quick, family)
    return attrs.evolve(run, start=start), warnings


def _retry_if_merged(run: Run[P], sample: MemoryRows, quick: Settings, family: Family[P]) -> Run[P]:
    """If centers merge, try Bezdek's random memberships, which can then lead to a lower J."""
    hard = iterate(family(run.prototypes.centers, 1.0), sample, quick).prototypes
    if stay_apart(run.prototypes, hard, sample):
        return run
    start = random_memberships(sample, len(hard.centers), quick.generator())
    trial = iterate(run.prototypes.moved(start), sample, attrs.evolve(quick, tol=None))
    return trial if beats(trial.objective, run) else run


def finish(found: P, data: Dataset, sample: MemoryRows, settings: Settings) -> Run[P]:
    """Iterate on all rows, from prototypes that were found on the sample."""
    curvature = LBFGS()
    if is_sampled(data.source, len(found.centers)) and settings.accelerate and found.m > 1:
        # Warm up L-BFGS on the sample, whose Hessian is close to that of all rows.
        close = attrs.evolve(trial_settings(settings), tol=None)
        found = iterate(found, sample, close, curvature=curvature).prototypes
    return iterate(found, data.source, settings, data.space.unit, curvature)


def _in_order_of(start: Floats, run: Run[P]) -> Run[P]:
    """Number the groups as the given centers were, by a minimum-cost matching."""
    gaps = np.array([((run.prototypes.centers - center) ** 2).sum(axis=1) for center in start])
    if (gaps.argmin(axis=1) == np.arange(len(start))).all():
        return run
    from scipy.optimize import linear_sum_assignment

    return attrs.evolve(run, prototypes=run.prototypes.reordered(linear_sum_assignment(gaps)[1]))


def first_centers(data: Dataset, sample: MemoryRows, c: int, settings: Settings) -> Floats:
    if isinstance(settings.init, str):
        return choose("start", settings.init, STARTS)(sample, c, settings.generator())
    count = len(data.source)
    if 1 < c < count and len(as_features(settings.init, "centers in init")) == count:
        grades = checked_memberships(settings.init, "memberships in init", count, c)
        if not np.nansum(grades, axis=0).all():
            raise InputError("The memberships in init leave a group empty.")
        m = 2.0 if settings.m == "auto" else settings.m
        return run_of(data.rows, grades, m).prototypes.centers
    given = data.place(settings.init, "centers in init")
    if len(given) != c:
        raise InputError(f"init holds {len(given)} centers, but c is {c}.")
    return given.whole.points


def _merge_warning(
    run: Run[Prototypes], sample: MemoryRows, quick: Settings, family: Family[Prototypes]
) -> tuple[str, ...]:
    m = run.prototypes.m
    if m <= FUZZIFIERS[-1]:
        return ()
    hard = iterate(family(run.prototypes.centers, 1.0), sample, quick).prototypes
    if stay_apart(run.prototypes, hard, sample):
        return ()
    better = fuzziest(lambda m: family(hard.centers, m), lambda r: r, hard, sample, quick, m)
    return (
        f"Centers merge at m = {m:g}, so the memberships say little. "
        f"Use m = {better.prototypes.m:.3g}, or m = auto.",
    )


# The values that m = "auto" tries. Each is 1 + 1/p for a whole p, so its powers are fast products.
FUZZIFIERS = tuple(1 + 1 / p for p in (1, 2, 3, 4, 6, 10, 20))


def stay_apart(fuzzy: Prototypes, hard: Prototypes, sample: MemoryRows) -> bool:
    """Whether no group is empty, and the closest centers keep half their distance at m = 1."""
    if closest_gap(fuzzy.centers) < closest_gap(hard.centers) / 2:
        return False
    return len(set(fuzzy.labels(sample).tolist())) == len(fuzzy.centers)


def fuzziest(
    start_at: Callable[[float], P],
    refine: Callable[[Run[P]], Run[P]],
    hard: Prototypes,
    sample: MemoryRows,
    quick: Settings,
    below: float = np.inf,
) -> Run[P]:
    """The run at the largest m under `below` whose centers stay apart, or else at the least m."""
    merged = closest_gap(hard.centers) / 4

    def have_merged(run: Run[P]) -> bool:
        return closest_gap(run.prototypes.centers) < merged

    for m in (m for m in FUZZIFIERS[:-1] if m < below):
        run = iterate(start_at(m), sample, quick, give_up=have_merged)
        if stay_apart(run.prototypes, hard, sample):
            refined = refine(run)
            if refined is run or stay_apart(refined.prototypes, hard, sample):
                return refined
    return iterate(start_at(FUZZIFIERS[-1]), sample, quick)

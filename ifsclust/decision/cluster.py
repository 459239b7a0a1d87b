"""The main job: from a table to a Grouping."""

import re
from collections.abc import Callable
from typing import NamedTuple, Unpack

import attrs
import numpy as np

from ifsclust.clustering.cmeans.noise import is_noise
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import check_count
from ifsclust.clustering.validation.agreement import agreement
from ifsclust.clustering.validation.choose_count import CountChoice, choose_count
from ifsclust.clustering.validation.indices import validity
from ifsclust.clustering.validation.tendency import clear_groups
from ifsclust.criteria.scaling import is_constant
from ifsclust.decision import auto_method as auto
from ifsclust.decision.explanation import explain
from ifsclust.decision.far_out import far_out_warnings, without_likely_typos
from ifsclust.decision.group_ranking import rank_groups
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.pipeline import AUTO, PLAIN_METHOD, ClusterKeywords, ClusterOptions, Prepared
from ifsclust.decision.sizes import SizeLimit, Sizes, limited
from ifsclust.decision.stability import stability as resample
from ifsclust.decision.totals import group_totals
from ifsclust.errors import InputError, listed
from ifsclust.options import documented, options_of
from ifsclust.ranking.changes import Earlier
from ifsclust.ranking.rank import qualified, rank_or_ask, rankable
from ifsclust.ranking.weighting import constant_warning
from ifsclust.table import DecisionTable
from ifsclust.table_like import TableLike, as_table, table_keywords

Count = int | str | range


class Fitted(NamedTuple):
    """A run, and what led to it. The recipe names the method that ran, never auto.

    `reason` is why auto ran IFS-FCM and not Gath-Geva, if it did.
    """

    recipe: ClusterOptions
    prepared: Prepared
    partition: Partition
    first_c: int | None
    choice: CountChoice | None
    reason: str | None = None


Runner = Callable[[ClusterOptions, Prepared, int | None], Partition]


@documented(options_of(ClusterOptions))
def cluster(table: TableLike, c: Count = "auto", **options: Unpack[ClusterKeywords]) -> Grouping:
    """Scale, weigh and group a table's items, and explain the result.

    `table` may be a data frame, a matrix or an array, and `cost` and the like are as for `rank`.
    `c` is the number of groups; or "auto", "2..6" or a range to choose it. It also takes the
    keywords of the method's function, such as `m`, `seed` and `init`. By default "ifs-fcm" has
    auto weights, "li-yu" entropy weights and "gath-geva" learned ones; the others have equal ones.
    """
    table = as_table(table, "cluster", table_keywords(options))
    recipe = ClusterOptions.from_keywords(options)
    table = qualified(table, recipe.weights, recipe.entropy)
    earlier = None if recipe.since is None else Earlier.of(recipe.since, table)
    if recipe.sizes is None:
        fitted, limit = fit(table, recipe, c), None
    else:
        fitted, limit = _fit_sizes(table, recipe, c)
    if earlier is not None:
        fitted = fitted._replace(partition=earlier.follow(fitted.partition, table))
    totals = group_totals(table, fitted.partition.labels, fitted.partition.c, recipe.total)
    grouping = describe(table, fitted, earlier=earlier)
    grouping = attrs.evolve(grouping, size_limit=limit, totals=totals)
    if not recipe.stability:
        return grouping
    draws = None if isinstance(recipe.stability, bool | np.bool_) else recipe.stability
    resampled = resample(
        table, fitted.recipe, grouping.partition, resamples=draws, ranking=grouping.ranking
    )
    return attrs.evolve(grouping, stability=resampled)


def fit(
    table: DecisionTable, recipe: ClusterOptions, c: Count, run: Runner = ClusterOptions.run
) -> Fitted:
    """Settle the method and the count, and run. `run` must return a partition of the table."""
    reason = None
    if recipe.method == AUTO:
        outcome = _try_gath_geva(table, recipe, c, run)
        if isinstance(outcome, Fitted):
            return outcome
        recipe, reason = attrs.evolve(recipe, method=PLAIN_METHOD), outcome
    prepared = recipe.prepare(table)
    count, choice = settle_count(table, recipe, prepared, c)
    return Fitted(recipe, prepared, run(recipe, prepared, count), count, choice, reason)


def _fit_sizes(table: DecisionTable, recipe: ClusterOptions, c: Count) -> tuple[Fitted, SizeLimit]:
    if recipe.method not in (AUTO, "kmeans") or recipe.stability or "noise" in recipe.options:
        raise InputError(
            "--sizes works with the method kmeans, and without --stability or --noise."
        )
    assert recipe.sizes is not None
    sizes = Sizes.parse(recipe.sizes, len(table))
    counts = sizes.counts(len(table), _parsed(c))
    free = fit(table, attrs.evolve(recipe, method="kmeans"), counts)
    partition, limit = limited(free.partition, sizes)
    return free._replace(partition=partition), limit


def _try_gath_geva(
    table: DecisionTable, recipe: ClusterOptions, c: Count, run: Runner
) -> Fitted | str:
    """Gath-Geva's result, or the reason why it does not suit this job."""
    if reason := auto.objection_to_options(recipe, table) or auto.objection_to_table(table):
        return reason
    recipe, asked = auto.as_gath_geva(recipe), _parsed(c)
    prepared = recipe.prepare(table)
    if reason := auto.objection_to_features(prepared.features, asked):
        return reason
    count, choice = settle_count(table, recipe, prepared, c)
    assert count is not None
    if reason := auto.objection_to_count(count, len(table)):
        return reason
    partition = run(recipe, prepared, count)
    return auto.objection_to_groups(partition) or Fitted(recipe, prepared, partition, count, choice)


def settle_count(
    table: DecisionTable, recipe: ClusterOptions, prepared: Prepared, c: Count
) -> tuple[int | None, CountChoice | None]:
    """The c to run with (None where the method's options fix it), and how it was chosen."""
    if all(map(is_constant, table.columns)):
        raise InputError("Too few distinct items: all items are equal on every criterion.")
    counts = _parsed(c)
    if counts is not None and not isinstance(counts, range):
        return check_count(counts, len(table)), None
    if counts is None and recipe.algorithm.count_set_by & recipe.options.keys():
        return None, None
    if not isinstance(start := recipe.options.get("init", ""), str):
        if counts is not None:
            raise InputError("--init lists the first centers, so --c cannot be a range.")
        return len(start), None
    keywords, method = recipe.keywords(prepared), recipe.method
    if recipe.algorithm.finds_count or recipe.function is not None:
        default = ClusterOptions().algorithm
        keywords, method = {k: v for k, v in keywords.items() if k in default.options}, default.name
    weighted = "item_weights" in keywords
    features = prepared.features if weighted else without_likely_typos(table, prepared)
    choice = choose_count(features, counts, method=method, **keywords)
    return choice.c, choice


def describe(
    table: DecisionTable,
    fitted: Fitted,
    sample_of: int | None = None,
    earlier: Earlier | None = None,
) -> Grouping:
    """Judge and explain a partition of the table, which may be a sample of that many rows."""
    recipe, prepared, partition, count, choice, reason = fitted
    clear = clear_groups(partition, recipe.seed) if partition.data.distances is None else None
    ranking = group_ranking = None
    if sample_of is None and not recipe.precomputed and rankable(table, prepared.weighting.weights):
        ranking = rank_or_ask(table, prepared.weighting)
        table = ranking.table
        group_ranking = rank_groups(ranking, partition.labels, partition.names)
    warnings = _warnings(table, prepared, partition, sampled=len(table) < (sample_of or 0))
    if recipe.algorithm.learns_space and auto.weights_are_given(recipe, table):
        warnings += (f"The weights are for the ranking alone: {recipe.method} learns its own.",)
    truth = None if table.truth is None else agreement(partition.labels, table.truth)
    grouping = Grouping(
        table=table,
        recipe=recipe,
        encoding=prepared.encoding,
        weighting=prepared.weighting.name,
        weights=prepared.weights,
        partition=partition,
        explanation=explain(table, prepared, partition),
        choice=choice,
        validity=validity(partition, recipe.seed),
        clear_groups=clear,
        truth=truth and attrs.evolve(truth, groups=partition.names),
        changes=None
        if earlier is None
        else earlier.group_changes(table, partition, prepared.encoding.features),
        ranking=ranking,
        group_ranking=group_ranking,
        disagreements=table.disagreements(),
        warnings=(NO_CLEAR_GROUPS, *warnings) if clear is False else warnings,
        sample_of=sample_of,
        first_c=count,
        method_reason=reason,
    )
    return grouping.named(recipe.names, earlier.names if earlier is not None else {})


def _parsed(c: Count | None) -> int | range | None:
    if not isinstance(c, str):
        return c
    if c.strip().lower() == "auto":
        return None
    if not (found := re.fullmatch(r"\s*(-?\d{1,18})(?:\s*\.\.\s*(\d{1,18}))?\s*", c)):
        raise InputError(f"c must be a whole number, a range such as 2..6, or auto; got {c!r}.")
    if found[2] is None:
        return int(found[1])
    if int(found[1]) > int(found[2]):
        raise InputError(f"A range for c runs from low to high, such as 2..6; got {c!r}.")
    return range(int(found[1]), int(found[2]) + 1)


NO_CLEAR_GROUPS = "No clear groups: a table with no structure would split about as well."


def _warnings(
    table: DecisionTable, prepared: Prepared, partition: Partition, sampled: bool
) -> tuple[str, ...]:
    found = []
    if table.item_weights is not None and partition.data.rows.weights is None:
        found.append(
            f"The method {partition.method} counts all items alike, whatever their weights."
        )
    found += far_out_warnings(table, prepared, partition)
    if len(ungrouped := np.flatnonzero(partition.labels < 0)):
        blank = np.isnan(partition.memberships[ungrouped, 0])
        noise = is_noise(partition.prototypes, partition.memberships[ungrouped])
        for rows, reason in (
            (ungrouped[blank], "no cell that counts is known"),
            (
                ungrouped[noise],
                f"they are noise, over {partition.noise or 0:.3g} from every center",
            ),
            (ungrouped[~blank & ~noise], "no membership reaches the threshold"),
        ):
            if len(rows):
                names = listed(table.names.gather(rows[:6]).to_list(), total=len(rows))
                found.append(f"In no group, since {reason}: {names}.")
    if sampled:
        found = [f"In a sample of {len(table):,}: {warning}" for warning in found]
    if partition.data.distances is None:
        found = constant_warning(table, prepared.weights) + found
    return (*partition.warnings, *prepared.weighting.warnings, *found)

"""Several methods on one table, side by side."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import attrs
import polars as pl

from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.methods import METHODS
from ifsclust.clustering.methods.registry import (
    MembershipFunction,
    as_method,
    installed_names,
    load_installed,
)
from ifsclust.clustering.pairwise.precomputed import is_precomputed
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import FUZZY, Progress, Settings
from ifsclust.clustering.validation.agreement import Agreement, adjusted_rand_matrix, agreement
from ifsclust.clustering.validation.choose_count import CountChoice
from ifsclust.clustering.validation.indices import Validity, validity_in
from ifsclust.decision.cluster import Count, settle_count
from ifsclust.decision.pipeline import (
    OF_ONE_RESULT,
    PLAIN_METHOD,
    ClusterOptions,
    CompareKeywords,
    Prepared,
)
from ifsclust.errors import InputError
from ifsclust.options import options_of
from ifsclust.ranking.rank import qualified
from ifsclust.ranking.weighting import resolve_weights
from ifsclust.table import DecisionTable
from ifsclust.table_like import TableLike, as_table, table_keywords
from ifsclust.text.labels import distinct, split_names
from ifsclust.values import Floats, Ints, Tabular, Value, seal

Methods = str | MembershipFunction | Iterable[str | MembershipFunction] | None

_ALL_PAIRS_UP_TO = 5_000  # On more items, the tree methods run only if they are named.


@attrs.frozen(eq=False)
class Outcome(Value):
    """What one method made of the table: a summary of its Partition, without a copy of the data.

    Attributes:
        labels: (n,) each item's group from 0, or -1.
        sizes: (c,) how many items each group has.
        validity: Its indices. The silhouettes and Davies-Bouldin are in one distance for all.
        truth: The agreement with known classes, if the table has them.
    """

    method: str
    labels: Ints
    sizes: Ints
    m: float
    iterations: int
    converged: bool
    validity: Validity
    truth: Agreement | None
    warnings: tuple[str, ...]

    def summary(self) -> dict[str, Any]:
        """The method's name and its run, as plain values."""
        run = {"m": self.m, "iterations": self.iterations, "converged": self.converged}
        return {"method": self.method, "sizes": self.sizes.tolist(), **run}

    def scores(self) -> dict[str, float]:
        """Accuracy and ARI against the known classes, if there are any."""
        truth = self.truth
        return {} if truth is None else {"accuracy": truth.accuracy, "ari": truth.ari}


@attrs.frozen(eq=False, repr=False)
class Comparison(Value, Tabular):
    """Methods side by side.

    Attributes:
        items: The items' names.
        c: The number of groups that each method was asked for.
        choice: The counts tried, if c was chosen.
        outcomes: One for each method that ran.
        agreement: (methods, methods) the ARI between each two outcomes.
        skipped: Each method that could not take the table, with the reason.
        chosen_by: The method that chooses c for all.
    """

    items: pl.Series
    c: int
    choice: CountChoice | None
    outcomes: tuple[Outcome, ...]
    agreement: Floats
    skipped: dict[str, str]
    chosen_by: str

    def to_frame(self) -> pl.DataFrame:
        """A row per method that ran: its sizes, run, indices and scores against known classes."""
        rows = [o.summary() | o.validity.to_dict() | o.scores() for o in self.outcomes]
        floats = dict.fromkeys(attrs.fields_dict(Validity), pl.Float64)
        return pl.DataFrame(rows, schema_overrides=floats)

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        names = [outcome.method for outcome in self.outcomes]
        methods = [
            {
                **outcome.summary(),
                "labels": [None if label < 0 else label for label in outcome.labels.tolist()],
                "validity": outcome.validity.to_dict(),
                **({"truth": outcome.scores()} if outcome.truth else {}),
                "agreement": dict(zip(names, row, strict=True)),
                "warnings": list(outcome.warnings),
            }
            for outcome, row in zip(self.outcomes, self.agreement.tolist(), strict=True)
        ]
        skipped = [{"method": name, "reason": why} for name, why in self.skipped.items()]
        return {"c": self.c, "items": self.items.to_list(), "methods": methods, "skipped": skipped}

    def __repr__(self) -> str:
        return f"Comparison(c={self.c}: {', '.join(outcome.method for outcome in self.outcomes)})"


def compare(
    table: TableLike,
    c: Count = "auto",
    methods: Methods = None,
    **options: Unpack[CompareKeywords],
) -> Comparison:
    """Group a table with each method as `cluster` would, and measure how far they agree.

    Args:
        table: From `read_table`, or a data frame, a matrix or an array.
        c: As for `cluster`. A count that is to be chosen is chosen once, by "ifs-fcm",
            or on precomputed distances by "fcmedoids".
        methods: Names in `METHODS` and functions f(points, c), or comma-separated names. By
            default all that are registered or installed.
        **options: As for `cluster`. Each goes to the methods that act on it.
    """
    table = as_table(table, "compare", table_keywords(options))
    for name in options.keys() & OF_ONE_RESULT:
        hint = " Did you mean 'methods'?" if name == "method" else ""
        raise InputError(f"Unknown keyword {name!r}.{hint}")
    chosen, skipped = _methods(methods)
    if on_distances := is_precomputed(options.get("distance")):
        chosen = [each for each in chosen if methods or "distance" in as_method(each).options]
    recipes = _recipes(chosen, {k: v for k, v in options.items() if k != "progress"})
    chooser = "fcmedoids" if on_distances else PLAIN_METHOD
    main = ClusterOptions.from_keywords({"method": chooser, **_taken_by(chooser, options)})
    settings = Settings(**{name: v for name, v in main.options.items() if name in FUZZY})
    table = qualified(table, main.weights, main.entropy)
    prepared = main.prepare(table)
    count, choice = settle_count(table, main, prepared, c)
    assert count is not None
    # Methods weigh and transform the criteria differently; silhouettes compare only in one space.
    common = Dataset.of(
        prepared.features, Settings(weights=prepared.weights, threads=settings.threads)
    )

    outcomes = []
    for done, (name, recipe) in enumerate(recipes.items()):
        settings.tell(Progress(f"running {name}", done, len(recipes)))
        if methods is None and not recipe.algorithm.has_centers and len(table) > _ALL_PAIRS_UP_TO:
            skipped[name] = (
                f"All pairs of so many items take much memory: name {name} in --methods."
            )
            continue
        try:
            partition = recipe.run(_reweighed(prepared, table, recipe), count)
        except InputError as refusal:
            skipped[name] = str(refusal)
        else:
            outcomes.append(_outcome(name, partition, table, common, settings.seed))
    if not outcomes:
        raise InputError(skipped[next(iter(recipes))])
    agreements = seal(adjusted_rand_matrix([outcome.labels for outcome in outcomes]))
    return Comparison(table.names, count, choice, tuple(outcomes), agreements, skipped, chooser)


def _methods(methods: Methods) -> tuple[list[str | MembershipFunction], dict[str, str]]:
    """The names and functions to run, and each installed method that cannot be loaded, with why."""
    if methods is None:
        broken = {}
        for name in installed_names():
            try:
                load_installed(name)
            except InputError as error:
                broken[name] = str(error)
        return list(METHODS), broken
    given = [methods] if isinstance(methods, str) or callable(methods) else methods
    found = [x for each in given for x in ([each] if callable(each) else split_names(str(each)))]
    return list(dict.fromkeys(x if callable(x) else str(x) for x in found)) or [""], {}


def _taken_by(method: str | MembershipFunction, options: Mapping[str, Any]) -> dict[str, Any]:
    taken = as_method(method).options | options_of(ClusterOptions).keys()
    return {name: value for name, value in options.items() if name in taken}


def _recipes(
    methods: list[str | MembershipFunction], options: dict[str, Any]
) -> dict[str, ClusterOptions]:
    """Each method's options, under a unique name, since two functions may share one."""
    taken = [_taken_by(method, options) for method in methods]
    # An option that no method acts on goes to them all, so that it is refused by name.
    unused = {key: v for key, v in options.items() if not any(key in each for each in taken)}
    recipes = [
        ClusterOptions.from_keywords({"method": method, **each, **unused})
        for method, each in zip(methods, taken, strict=True)
    ]
    return dict(zip(distinct(recipe.method for recipe in recipes), recipes, strict=True))


def _reweighed(prepared: Prepared, table: DecisionTable, recipe: ClusterOptions) -> Prepared:
    """The table under a method's default weights, without scaling it again."""
    if recipe.algorithm.learns_space:
        return recipe.prepare(table)
    if recipe.weights is not None:
        return prepared
    weighting = resolve_weights(table, None, recipe.entropy, recipe.algorithm.weights)
    return attrs.evolve(prepared, weighting=weighting)


def _outcome(
    name: str, partition: Partition, table: DecisionTable, common: Dataset, seed: int
) -> Outcome:
    return Outcome(
        name,
        partition.labels,
        seal(partition.sizes),
        partition.m,
        partition.iterations,
        partition.converged,
        validity_in(common, partition, seed),
        None if table.truth is None else agreement(partition.labels, table.truth),
        partition.warnings,
    )

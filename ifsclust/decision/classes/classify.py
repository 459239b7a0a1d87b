"""Sorting a table's items into classes that the user defines by rules."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Unpack

import attrs
import numpy as np

from ifsclust.algebra.entropy import Entropy
from ifsclust.clustering.dataset import Dataset
from ifsclust.clustering.partition import Assignment, Partition
from ifsclust.clustering.prototypes import Prototypes
from ifsclust.clustering.settings import Settings
from ifsclust.clustering.validation.agreement import agreement
from ifsclust.clustering.validation.indices import Validity
from ifsclust.decision.classes.boundaries import Classes
from ifsclust.decision.classes.rules import Definitions, Rules, columns_of, typed_rules
from ifsclust.decision.explanation import explain
from ifsclust.decision.group_ranking import rank_groups
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.pipeline import ClusterOptions, Prepared
from ifsclust.decision.totals import group_totals
from ifsclust.doubts import Doubt
from ifsclust.errors import InputError, counted, listed
from ifsclust.ranking.changes import Changes, Earlier
from ifsclust.ranking.rank import qualified, rank_under
from ifsclust.ranking.requirements import Points
from ifsclust.ranking.result import Ranking
from ifsclust.ranking.trials import settle_doubts
from ifsclust.ranking.weighting import GivenWeights, resolve_weights
from ifsclust.system.atomic import PathLike
from ifsclust.table import DecisionTable
from ifsclust.table_like import TableKeywords, TableLike, as_table
from ifsclust.text.labels import Cols
from ifsclust.values import Bools, Floats, Ints, seal


def classify(
    table: TableLike,
    classes: Definitions,
    *,
    weights: GivenWeights = None,
    entropy: Entropy | None = None,
    total: Cols | None = None,
    since: PathLike | Mapping[str, Any] | None = None,
    **stated: Unpack[TableKeywords],
) -> Grouping:
    """Put each item in the first class whose conditions it meets.

    Args:
        table: From `read_table`, or a data frame, a matrix or an array.
        classes: Texts such as "Strategic: spend>=median, risk>=3", or a mapping of names to their
            conditions. A name alone takes all that are left.
        weights, entropy: As for `rank`. They decide a `score`, and which traits are mentioned.
        total, since: As for `cluster`.
        stated: `cost` and the like, as for `rank`.
    """
    recipe = ClusterOptions(weights=weights, entropy=entropy, total=total, since=since)
    (found, ranking), assumed = settle_doubts(
        as_table(table, "classify", stated),
        lambda each: _applied(each, classes, recipe),
        lambda result, each: _deciding_doubts(each, result[0], recipe),
    )
    table, labels, names = found.table, found.labels, found.rules.names
    if (labels < 0).all():
        raise InputError(
            "No item meets any class. Ease one, or end with a name alone for the rest."
        )
    warnings = [doubt.answer(doubt.choices[0], assumed=True) for doubt in assumed]
    prepared = recipe.prepare(table)
    partition = _partition(prepared, found)
    truth = None if table.truth is None else agreement(labels, table.truth)
    summed = [
        each.subject.name for rule in found.rules.rules for each in rule.conditions if each.top
    ]
    return Grouping(
        table=table,
        recipe=recipe,
        classes=found,
        encoding=prepared.encoding,
        weighting=prepared.weighting.name,
        weights=prepared.weights,
        partition=partition,
        explanation=explain(table, prepared, partition).labelled(
            {n: found.rules.described(n) for n in names}
        ),
        choice=None,
        validity=Validity(**dict.fromkeys(attrs.fields_dict(Validity))),
        clear_groups=None,
        truth=truth and attrs.evolve(truth, groups=names),
        totals=group_totals(table, labels, len(names), total, summed),
        changes=None if since is None else _changes(Earlier.of(since, table), found),
        ranking=ranking,
        group_ranking=None if ranking is None else rank_groups(ranking, labels, names),
        disagreements=table.disagreements(),
        warnings=(*partition.warnings, *found.warnings, *warnings),
    )


def _applied(
    table: DecisionTable, classes: Definitions, recipe: ClusterOptions
) -> tuple[Classes, Ranking | None]:
    """Sort the items into the classes. They are ranked only if a rule asks for points."""
    table = qualified(table, recipe.weights, recipe.entropy)
    typed = typed_rules(classes, table)
    subjects = [each.subject for _, conditions in typed for each in conditions.values()]
    ranking = points = None
    if any(subject.points for subject in subjects):
        ranking = rank_under(table, resolve_weights(table, recipe.weights, recipe.entropy))
        card = ranking.scorecard
        # Fix the imputation now, so that a blank's estimate stays the same when other cells are
        # tried.
        if any(np.isnan(cells).any() for cells in table.columns):
            card = card.fitted(table.columns)
        points = Points(card, ranking.weights.values)
    columns = columns_of(subjects, table, points)
    rules = Rules.settled(typed, table, columns, points)
    rules.check(columns)
    texts = tuple(f"{name}: {', '.join(own)}" if own else name for name, own in typed)
    return Classes(rules, table, columns, texts), ranking


def _partition(prepared: Prepared, found: Classes) -> Partition:
    """The classes as a Partition with their means as centers, which `explain` needs."""
    data = Dataset.of(prepared.features, Settings(weights=prepared.weights))
    names, labels, grades = found.rules.names, seal(found.labels), found.memberships
    sizes = np.bincount(labels + 1, minlength=len(names) + 1)[1:]
    empty = [name for name, size in zip(names, sizes, strict=True) if not size]

    def means(coordinate: Floats) -> Floats:
        """Each class's mean of the known values, or else 0, which is the mean of all items."""
        known = ~np.isnan(coordinate)
        sums, counts = (
            np.bincount(labels + 1, x, len(names) + 1)
            for x in (np.where(known, coordinate, 0), known)
        )
        return np.asarray(sums[1:] / counts[1:].clip(min=1))

    return Partition(
        method="rules",
        labels=labels,
        history=seal(np.array([np.nan])),
        converged=True,
        warnings=(f"No item is in {listed(empty)}.",) if empty else (),
        data=data,
        prototypes=Prototypes(np.transpose([means(x) for x in data.rows.points.T]), 1.0),
        assignment=Assignment(),
        fixed=seal(grades),
        names=names,
    )


def _in_file_order(found: Classes) -> Ints:
    """The labels of all items in the file, with -1 for an excluded one."""
    gone = found.table.excluded.rows
    return np.insert(found.labels, gone - np.arange(len(gone)), -1)


def _deciding_doubts(table: DecisionTable, found: Classes, recipe: ClusterOptions) -> list[Doubt]:
    """The doubts that have a choice under which some item is in another class."""
    deciding: list[Doubt] = []
    for doubt in table.doubts:
        # A doubt with a topic is about a scale or a direction, which only points depend on.
        if doubt.topic and not (found.rules.points or table.deferred):
            continue
        choices = list(doubt.choices)
        for at, choice in enumerate(doubt.choices[1:], start=1):
            with suppress(InputError):
                other = _applied(table.answered(choice), found.typed, recipe)[0]
                pair = _in_file_order(found), _in_file_order(other)
                alike = pair[0].shape == pair[1].shape
                if moved := np.count_nonzero(pair[0] != pair[1]) if alike else len(table):
                    label = f"{choice.label}, which moves {counted(int(moved), 'item')}"
                    choices[at] = attrs.evolve(choice, label=label)
        if tuple(choices) != doubt.choices:
            deciding.append(attrs.evolve(doubt, choices=choices))
    return deciding


def _changes(earlier: Earlier, found: Classes) -> Changes:
    table, rules = found.table, found.rules
    if not earlier.names.keys() & set(rules.names):
        raise InputError("The earlier result has none of these classes, which --since needs.")
    # A result keeps only the criteria's cells, so a move by another column cannot be explained.
    kept = {criterion.name for criterion in table.criteria}
    known = all(each.points or (each.name in kept and not each.as_text) for each in found.columns)

    def lands_elsewhere(cells: Sequence[Floats]) -> Bools:
        labels = rules.labels_with(table, found.columns, np.arange(len(table)), cells)
        return np.asarray(labels != found.labels)

    return earlier.changes(table, found.labels, rules.names, lands_elsewhere if known else None)

"""Where new items fit among saved groups."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.cmeans.noise import is_noise
from ifsclust.clustering.engine.rows import NO_GROUP, MemoryRows
from ifsclust.clustering.methods import METHODS
from ifsclust.clustering.metrics import refuse_blanks
from ifsclust.clustering.partition import membership_frame
from ifsclust.criteria.conditions.condition import Column, Condition
from ifsclust.criteria.criterion import Code, Criterion, Ignored, Reason
from ifsclust.criteria.kinds.number import is_fraction, percent_factor, unit_key
from ifsclust.criteria.scaling import known_cells
from ifsclust.decision.classes.boundaries import Classes
from ifsclust.decision.classes.rules import Rules, columns_of
from ifsclust.decision.model import GroupRadii, Model
from ifsclust.errors import InputError, counted, listed
from ifsclust.ranking.result import NO_RANK, standings
from ifsclust.table import DecisionTable
from ifsclust.text.labels import find_column, fold, named_items
from ifsclust.values import Bools, Floats, Ints, Tabular, Value, seal

_OUTSIDE = {
    "row": pl.Int64,
    "item": pl.String,
    "criterion": pl.String,
    **dict.fromkeys(("value", "low", "high"), pl.Float64),
}
# New values are clipped at this many times the saved range, so that squares cannot overflow.
_FARTHEST = 1e50


@attrs.frozen(eq=False, repr=False, kw_only=True)
class Placement(Value, Tabular):
    """New items in a model's groups.

    Attributes:
        model: The groups.
        table: The new items, on the model's criteria.
        labels: (n,) each item's group from 0, or -1. A far item has one too: the least bad fit.
        memberships: (n, c), NaN for an item with no known cell.
        far: (n,) whether the item lies beyond the radius of every group.
        outside: A row for each number outside the saved range: `row` (from 0), `item`,
            `criterion`, `value`, `low`, `high`.
        scores, ranks: (n,) points on the saved scales, and ranks among the new items, as in a
            `Ranking`; None if the model has no ranking.
        warnings: What the user should know about this result.
    """

    model: Model
    table: DecisionTable
    labels: Ints
    memberships: Floats
    far: Bools
    outside: pl.DataFrame
    scores: Floats | None
    ranks: Ints | None
    warnings: tuple[str, ...]

    def to_frame(self) -> pl.DataFrame:
        """A row per item: `item`, `group`, the memberships, `far`, and the criteria `outside`.

        Then any `score`, `rank` and `saved_rank` (among the saved items), and `group_label`.
        """
        table, groups = self.table, self.model.groups
        named = self.outside.group_by("row").agg(pl.col("criterion").str.join(", "))
        outside = pl.repeat(None, len(table), dtype=pl.String, eager=True)
        frame = membership_frame(
            table.names, self.labels, self.memberships, [g.name for g in groups]
        )
        frame = frame.with_columns(
            far=self.far, outside=outside.scatter(named["row"], named["criterion"])
        )
        labels = pl.Series("group_label", [None, *(g.label or None for g in groups)], pl.String)
        return frame.with_columns(*self._ranking_columns(), labels.gather(self.labels + 1))

    def to_dict(self) -> dict[str, Any]:
        """What `assign --json` prints."""
        table, graded = self.table, ~np.isnan(self.memberships[:, 0])
        return {
            "items": table.all_names(),
            "labels": table.in_file_order(self.labels.tolist(), self.labels != NO_GROUP),
            "memberships": table.in_file_order(self.memberships.tolist(), graded),
            "far": table.in_file_order(self.far.tolist()),
            **{
                f"{each.name}s": table.in_file_order(each.to_list())
                for each in self._ranking_columns()
            },
            "outside": self.outside.to_dicts(),
            "groups": [
                {"name": g.name, "label": g.label, "rank": g.rank, "traits": [*g.traits]}
                for g in self.model.groups
            ],
            "excluded": table.excluded.to_dicts(),
            "ignored": [column.to_dict() for column in table.ignored],
            "warnings": list(self.warnings),
            "notes": list(table.notes),
        }

    def _ranking_columns(self) -> list[pl.Series]:
        if self.scores is None or self.model.ranking is None:
            return []
        return [
            pl.Series("score", self.scores, nan_to_null=True),
            pl.Series("rank", self.ranks).replace(NO_RANK, None),
            pl.Series("saved_rank", self.model.ranking.ranks(self.scores)).replace(NO_RANK, None),
        ]

    def __repr__(self) -> str:
        items, groups = counted(len(self.table), "item"), counted(len(self.model.groups), "group")
        return f"<Placement of {items} in {groups}: {int(self.far.sum()):,} far from all>"


def place(model: Model, new: DecisionTable) -> Placement:
    """Place new items by the saved centers or rules. They change no scale and no weight."""
    table, saved = matched(_in_saved_percent(new, model), model.criteria), model.ranking
    if table.deferred:
        if saved is None:
            raise InputError(f"--require {table.deferred[0]!r}: The model holds no scores.")
        table = saved.qualifying(table)
    finite = attrs.evolve(table, columns=list(map(_bounded, table.columns, model.ranges)))
    found = _by_centers(model, finite) if model.rules is None else _by_rules(model.rules, table)
    scores = ranks = None
    if saved is not None:
        scores, ranks = standings(saved.scorecard.scores(finite.columns, saved.weights))
    return Placement(
        scores=scores,
        ranks=ranks,
        model=model,
        table=table,
        labels=seal(found.labels),
        memberships=seal(found.memberships),
        far=seal(found.far),
        outside=_outside(model, table),
        warnings=tuple(found.warnings),
    )


class _Assigned(NamedTuple):
    labels: Ints
    memberships: Floats
    far: Bools
    warnings: Iterable[str]


def _by_rules(rules: Rules, table: DecisionTable) -> _Assigned:
    columns = columns_of(rules.conditions, table, rules.points)
    criteria = {each.name for each in table.criteria}
    for subject, conditions in rules.conditions.items():
        if not (subject.points or subject.name in criteria):
            for _, condition in conditions:
                _check_percent(condition, columns[subject])
    found = Classes(rules, table, columns)
    warnings = list(found.warnings)
    if len(rows := found.open_rows):
        items = [f"{table.names[each.row]} ({each})" for each in found.open_items(6)]
        warnings.append(f"These could be in another class: {listed(items, total=len(rows))}.")
    return _Assigned(found.labels, found.memberships, np.zeros(len(table), bool), warnings)


def _check_percent(condition: Condition, column: Column) -> None:
    """Refuse fractions where the saved rule has percentages, or the other way round.

    A column that is no criterion has no saved range, so it is compared with the rule's threshold.
    """
    if column.criterion.kind == "number":
        bar, unit, cells = condition.values[0], column.criterion.unit, known_cells(column.cells)
        lacks_sign = not unit and "%" in condition.said and 0 < cells.max(initial=0) <= 1 < bar
        if lacks_sign or ("%" not in condition.said and is_fraction(bar, cells, unit)):
            raise InputError(f"Write the cells as they were for the saved rule '{condition}'.")


def _by_centers(model: Model, table: DecisionTable) -> _Assigned:
    space, features = model.space, model.encoding.features(table)
    if space.norm is not None:
        refuse_blanks(features, np.ones_like(space.shares), "A model with a full norm")
    elif model.method in METHODS and not METHODS[model.method].takes_blanks:
        refuse_blanks(features, space.shares, f"A {model.method} model")
    points = space.embed(features.values)
    del features
    rows = MemoryRows(points, space.shares)
    labels = model.assignment.labels(model.prototypes, rows)
    memberships = model.prototypes.memberships(rows)
    stretch = rows.each(lambda block: block.stretch)
    del rows, points
    measure = GroupRadii.of(model.encoding, model.weights, space.restore(model.prototypes.centers))
    far = measure.relative_distances(table.columns, np.array([g.radius for g in model.groups])) > 1
    noise = is_noise(model.prototypes, memberships)
    return _Assigned(labels, memberships, far, _warnings(table, labels, far, stretch, noise))


def _bounded(cells: Floats, ends: tuple[float, float] | None) -> Floats:
    if ends is None:
        return cells
    reach = _FARTHEST * (ends[1] - ends[0] or abs(ends[0]) or 1.0)
    return seal(cells.clip(ends[0] - reach, ends[1] + reach))


def _outside(model: Model, table: DecisionTable) -> pl.DataFrame:
    parts = [pl.DataFrame(schema=_OUTSIDE)]
    for criterion, ends, cells in zip(model.criteria, model.ranges, table.columns, strict=True):
        if ends is not None and len(rows := np.flatnonzero((cells < ends[0]) | (cells > ends[1]))):
            columns = rows, table.names.gather(rows), criterion.name, cells[rows], *ends
            parts.append(pl.DataFrame(dict(zip(_OUTSIDE, columns, strict=True)), _OUTSIDE))
    return pl.concat(parts).sort("row", maintain_order=True)


def _warnings(
    table: DecisionTable, labels: Ints, far: Bools, stretch: Floats, noise: Bools
) -> Iterator[str]:
    """Name the items that were placed badly or not at all. `stretch` is as in `Block`."""
    unsure = (labels == NO_GROUP) & (stretch > 0) & ~noise
    for rows, finding in (
        (far, "Far from every group, so the memberships say little"),
        (stretch > 2, "Placed on little, since most of what counts is blank"),
        (stretch == 0, "Not placed, since no cell that counts is known"),
        (noise, "Not placed, being noise"),
        (unsure, "Not placed, being under the saved threshold"),
    ):
        if rows.any():
            yield f"{finding}: {named_items(table.names, rows)}."


def _in_saved_percent(table: DecisionTable, model: Model) -> DecisionTable:
    """The table with 89.7%, 89.7 and 0.897 all written as the model's items had them."""
    saved = {fold(c.name): (c, ends) for c, ends in zip(model.criteria, model.ranges, strict=True)}
    criteria, columns, notes = list(table.criteria), list(table.columns), list(table.notes)
    for j, new in enumerate(table.criteria):
        known, ends = saved.get(fold(new.name), (new, None))
        if {new.unit, known.unit} == {"", "%"} and new.kind == known.kind == "number":
            factor = percent_factor(
                new.name, columns[j], new.unit, np.array(ends or (), float), known.unit
            )
            if len(cells := known_cells(columns[j])):
                example = f"{cells[0]:g}{new.unit} in {new.name!r} as {factor * cells[0]:g}"
                notes.append(f"Took {example}{known.unit}, to match the saved items.")
            criteria[j] = attrs.evolve(new, unit=known.unit)
            if factor != 1:
                columns[j] = seal(pl.Series(factor * columns[j]).round_sig_figs(15).to_numpy())
    if tuple(criteria) == table.criteria:
        return table
    return attrs.evolve(table, criteria=criteria, columns=columns, panel=None, notes=notes)


def matched(table: DecisionTable, known: Sequence[Criterion]) -> DecisionTable:
    """The table with just the known criteria, in their order and with their levels."""
    if table.criteria == tuple(known):
        return table
    names = [criterion.name for criterion in table.criteria]
    try:
        places = [find_column(each.name, names, "criterion", by_position=False) for each in known]
    except InputError as error:
        raise InputError(f"The new items do not fit the model. {error}") from None
    columns, notes = [], []
    for criterion, j in zip(known, places, strict=True):
        _check_alike(table.criteria[j], criterion)
        cells = table.columns[j]
        if criterion.kind == "category":
            cells, unseen = _relevelled(cells, table.criteria[j].levels, criterion.levels)
            if unseen:
                notes.append(f"Took unknown levels of {names[j]!r} as blank: {listed(unseen)}.")
        columns.append(cells)
    spare = sorted(set(range(len(names))) - set(places))
    unused = (Ignored(names[j], Reason(Code.UNKNOWN)) for j in spare)
    return attrs.evolve(
        table,
        criteria=tuple(known),
        columns=columns,
        panel=None,
        ignored=(*table.ignored, *unused),
        notes=(*table.notes, *notes),
    )


def _check_alike(new: Criterion, known: Criterion) -> None:
    meanings = {fold(term.word): term.cell for term in known.terms}
    changed = [t.word for t in new.terms if meanings.get(fold(t.word), t.cell) != t.cell]
    if new.kind != known.kind:
        problem = f"is of the kind {new.kind!r}, but the model's is {known.kind!r}"
    elif new.q != known.q:
        problem = f"has q = {new.q:g}, but the model's has q = {known.q:g}"
    elif new.unit and unit_key(pl.Series([new.unit, known.unit])).n_unique() > 1:
        problem = f"is in {new.unit}, but the model's is in {known.unit or 'no unit'}"
    elif changed:
        problem = f"gives {changed[0]!r} another meaning than the model does"
    else:
        return
    raise InputError(
        f"The criterion {new.name!r} {problem}. "
        "Read the new items with like=model.criteria, or pass their file to assign."
    )


def _relevelled(
    cells: Floats, levels: Sequence[str], known: Sequence[str]
) -> tuple[Floats, list[str]]:
    """Recode indices into `levels` as indices into `known`, and list the levels not in `known`."""
    place = {fold(level): index for index, level in enumerate(known)}
    codes = np.array([*(place.get(fold(level), np.nan) for level in levels), np.nan])
    indices = np.nan_to_num(cells, nan=len(levels)).astype(np.intp)
    unseen = [repr(levels[i]) for i in np.unique(indices) if i < len(levels) and np.isnan(codes[i])]
    return seal(codes[indices]), unseen

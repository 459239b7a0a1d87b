"""Every intermediate table of a grouping, captioned, to follow beside a paper."""

from collections.abc import Iterable, Iterator, Sequence

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.mixture.prototypes import Mixture
from ifsclust.clustering.space import multiplied
from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.criteria.scaling import Scale
from ifsclust.decision.grouping import Grouping
from ifsclust.ranking.result import Ranking
from ifsclust.values import Floats


def steps(
    result: Grouping | Ranking, most: int | None = None
) -> Iterator[tuple[str, pl.DataFrame]]:
    """Yield (caption, table) from the cells as read to the result, for the first `most` items."""
    return _of_grouping(result, most) if isinstance(result, Grouping) else _of_ranking(result, most)


def _of_grouping(grouping: Grouping, most: int | None) -> Iterator[tuple[str, pl.DataFrame]]:
    table, encoding, partition = grouping.table, grouping.encoding, grouping.partition
    space, criteria = partition.data.space, table.criteria
    names, groups = table.names[:most].alias("item"), pl.Series("group", partition.names)
    columns = [cells[:most] for cells in table.columns]
    values = encoding.encode(columns)
    encoded = [
        attrs.evolve(c, levels=tuple(c.levels[at] for at in scale.levels)) if scale.levels else c
        for c, scale in zip(criteria, encoding.scales, strict=True)
    ]

    read = [
        kind_of(c).encode(cells, Scale()) if c.levels else cells
        for c, cells in zip(criteria, columns, strict=True)
    ]
    yield "Cells as read", _cells(names, criteria, read)
    if any(not kind_of(criterion).rated for criterion in criteria):
        yield f"Scales ({grouping.recipe.scale})", _scales(grouping)
        scaled = np.split(values, space.layout.starts[1:], axis=1)
        yield "Scaled cells", _cells(names, encoded, scaled)
    yield f"Entropies and weights ({grouping.weighting})", grouping.weights.to_frame()
    if grouping.learned:
        yield "What each criterion counted for", _importances(grouping)
    if space.multipliers is not None:
        parts = np.split(
            multiplied(values, space.layout, space.multipliers), space.layout.starts[1:], axis=1
        )
        yield "Weighted cells, w * <mu, nu>", _cells(names, encoded, parts)
    if grouping.choice is not None:
        yield "Counts tried", grouping.choice.to_frame()
    if partition.start is not None:
        start = encoding.decode(space.restore(partition.start))
        order = pl.Series("center", np.arange(1, len(partition.start) + 1)).cast(pl.String)
        yield "First centers, in the order chosen", _cells(order, criteria, start)
    if partition.tree is None:
        history = {"update": np.arange(1, partition.iterations + 1), "J": partition.history}
        yield "Objective J after each update", pl.DataFrame(history)
    centers = encoding.decode(space.restore(partition.prototypes.centers))
    yield "Centers, in the table's units", _cells(groups, criteria, centers)

    block = partition.data.rows.take(np.arange(len(names))).whole
    distances = np.sqrt(block.squared_distances(partition.prototypes.centers)) * space.unit
    distances[block.stretch == 0] = np.nan
    yield "Distances to the centers", _by_group(names, groups, distances)
    if isinstance(mixture := partition.prototypes, Mixture):
        scores = np.where(np.isnan(distances), np.nan, -mixture.dissimilarities(block))
        caption = f"ln(size x density); memberships go as exp({mixture.softening:.4g} times this)"
        yield caption, _by_group(names, groups, scores)
    yield "Memberships", grouping.to_frame()[:most]
    yield "Validity indices", grouping.validity.to_frame()


def _of_ranking(ranking: Ranking, most: int | None) -> Iterator[tuple[str, pl.DataFrame]]:
    table, weights = ranking.table, ranking.weights.values
    names, places = table.names[:most].alias("item"), np.flatnonzero(weights).tolist()
    criteria = [table.criteria[j] for j in places]
    yield "Cells as read", _cells(names, criteria, [table.columns[j][:most] for j in places])
    yield f"Entropies and weights ({ranking.weighting})", ranking.weights.to_frame()
    if ranking.points is not None:
        numbers = [Criterion(criterion.name, "number") for criterion in criteria]
        yield "Values, with blanks estimated", _cells(names, numbers, ranking.values[places, :most])
        yield "Points: weight times value", _cells(names, numbers, ranking.points.T[places, :most])
    else:
        gaps = [each.T[:most] for each in ranking.gaps]
        yield "Distances from the ideal solution", _cells(names, criteria, gaps)
    working = pl.DataFrame({"item": table.names, **ranking.working}).fill_nan(None)
    yield f"Scores by {ranking.method}", working.with_columns(ranking.to_frame()["rank"])[:most]
    if ranking.sensitivity:
        ranges = [each.to_dict() for each in ranking.sensitivity]
        yield "Weights that keep the winner", pl.DataFrame(ranges, infer_schema_length=None)


def _cells(
    names: pl.Series, criteria: Sequence[Criterion], columns: Iterable[Floats]
) -> pl.DataFrame:
    """The cells as a frame. A category gets a column per level, and a pair stays in one column."""
    series = {}
    for criterion, cells in zip(criteria, columns, strict=True):
        if criterion.levels:
            for level, shares in zip(criterion.levels, cells.T, strict=True):
                series[f"{criterion.name}: {level}"] = pl.Series(shares, nan_to_null=True)
        elif kind_of(criterion).rated and cells.shape[1:] == (2,):
            series[criterion.name] = pl.DataFrame(cells, ["mu", "nu"], orient="row").to_struct()
        elif kind_of(criterion).parts:
            series[criterion.name] = pl.Series(np.ascontiguousarray(cells))
        else:
            series[criterion.name] = pl.Series(cells.ravel(), nan_to_null=True)
    heading = names.name
    while heading in series:
        heading += " "
    return pl.DataFrame({heading: names, **series})


def _by_group(names: pl.Series, groups: pl.Series, values: Floats) -> pl.DataFrame:
    frame = pl.DataFrame(values, groups.to_list(), orient="row")
    return frame.fill_nan(None).insert_column(0, names)


def _importances(grouping: Grouping) -> pl.DataFrame:
    names, logged = [c.name for c in grouping.table.criteria], grouping.log_scaled
    scales = ["log" if name in logged else "linear" for name in names]
    return pl.DataFrame({"criterion": names, "scale": scales, "importance": grouping.importances})


def _scales(grouping: Grouping) -> pl.DataFrame:
    rows = [
        (c.name, scale.low, scale.high, *(scale.fences or (None, None)), scale.shrink)
        for c, scale in zip(grouping.table.criteria, grouping.encoding.scales, strict=True)
        if not kind_of(c).rated
    ]
    numbers = ("becomes 0", "becomes 1", "far out below", "far out above", "shrunk by")
    schema = {"criterion": pl.String, **dict.fromkeys(numbers, pl.Float64)}
    return pl.DataFrame(rows, schema, orient="row")

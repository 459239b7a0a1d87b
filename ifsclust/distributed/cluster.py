"""The main job for a table that is kept in parts and may not fit in memory."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial, reduce
from operator import add
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.features import Features
from ifsclust.clustering.memberships import labels_of
from ifsclust.clustering.methods import METHODS
from ifsclust.clustering.partition import Assignment, Partition, membership_frame
from ifsclust.clustering.settings import Progress, Settings
from ifsclust.decision.cluster import Count, Fitted, describe, fit
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.pipeline import AUTO, ClusterOptions, FeatureScaler, Prepared, method_of
from ifsclust.distributed.client import in_chunks, on_workers, require_dask, workers
from ifsclust.distributed.parquet import Parts, Piece, check_apart
from ifsclust.distributed.schema import CellReader, infer_schema
from ifsclust.errors import InputError, counted, listed
from ifsclust.io.export import TABLE_SUFFIXES, beside
from ifsclust.io.writers import os_errors, write_parquet
from ifsclust.options import options_of
from ifsclust.reading.formats.parquet import scan
from ifsclust.reading.options import ReadOptions
from ifsclust.system.atomic import PathLike, new_folder
from ifsclust.system.parallel import allowed_threads
from ifsclust.table import DecisionTable, read_options
from ifsclust.text.spelling import option_name
from ifsclust.values import Floats, Ints, seal


@attrs.frozen(eq=False)
class GroupCounts:
    """How many rows there are, and per group how many items and their summed membership."""

    rows: int
    sizes: Ints
    memberships: Floats

    @classmethod
    def of(cls, labels: Ints, memberships: Floats) -> Self:
        c, rows = memberships.shape[1], np.flatnonzero(labels >= 0)
        own = memberships[rows, labels[rows]]
        sums = np.bincount(labels[rows], own, c).astype(np.float64)
        return cls(len(labels), np.bincount(labels[rows], minlength=c), sums)

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.rows + other.rows, self.sizes + other.sizes, self.memberships + other.memberships
        )


def on_sample(whole: Partition, sample: Features) -> Partition:
    """The same run and centers, with the sample as its items."""
    data = attrs.evolve(whole.data, rows=whole.data.place(sample, "sample"), items=sample.items)
    return attrs.evolve(whole, data=data, labels=seal(whole.predict(sample)))


def describe_sample(sample: DecisionTable, fitted: Fitted, counts: GroupCounts) -> Grouping:
    """Describe the groups by the sample, but with their sizes among all rows.

    The items are not ranked, since the sample may lack the best.
    """
    grouping = describe(sample, fitted, sample_of=counts.rows)
    means = counts.memberships / np.maximum(counts.sizes, 1)
    groups = tuple(
        attrs.evolve(group, size=int(size), certainty=float(mean))
        for group, size, mean in zip(grouping.groups, counts.sizes, means, strict=True)
    )
    warnings = grouping.warnings
    if ungrouped := counts.rows - int(counts.sizes.sum()):
        warnings += (f"In no group, of all rows: {counted(ungrouped, 'item')}.",)
    explanation = attrs.evolve(grouping.explanation, groups=groups)
    return attrs.evolve(grouping, explanation=explanation, warnings=warnings)


Scaled = Callable[[Piece], Floats]


def label_parts(
    parts: Parts, scaled: Scaled, partition: Partition, folder: Path | None
) -> GroupCounts:
    """Assign every row to its group, count them, and write the parts with the results to `folder`.

    Each piece of a large file is written as a draft, and the drafts are then joined.
    """
    # The workers need the centers and the space, and none of the sample's rows.
    data = attrs.evolve(partition.data, rows=partition.data.rows.take(np.arange(0)), items=None)
    rule = attrs.evolve(partition, data=data, labels=partition.labels[:0])
    jobs: list[tuple[Piece, Path | None]] = []
    joins: list[tuple[list[Path], Path]] = []
    for path, pieces in parts.files.items():
        if folder is None:
            jobs += [(piece, None) for piece in pieces]
            continue
        target = folder / parts.short_name(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        drafts = [target]
        if len(pieces) > 1:
            drafts = [folder / f".{piece.first}.piece" for piece in pieces]
            joins.append((drafts, target))
        jobs += zip(pieces, drafts, strict=True)
    counts = reduce(add, on_workers(_label, jobs, scaled, rule))
    on_workers(_join, joins)
    # The drafts are deleted only now, since Dask repeats the finished joins of a worker that dies.
    for drafts, _ in joins:
        for draft in drafts:
            draft.unlink()
    return counts


def _label(job: tuple[Piece, Path | None], scaled: Scaled, rule: Partition) -> GroupCounts:
    piece, target = job
    labels: Ints = np.empty(0, np.intp)
    memberships: Floats = np.empty((0, rule.c))
    if piece.rows:
        features = Features(scaled(piece), rule.data.space.layout)
        memberships = rule.predict_memberships(features)
        by_largest = rule.assignment == Assignment()
        labels = labels_of(memberships) if by_largest else rule.predict(features)
    if target is not None:
        results = membership_frame(pl.Series(labels), labels, memberships, rule.names)
        write_parquet(beside(piece.read(), results), target)
    return GroupCounts.of(labels, memberships)


def _join(job: tuple[list[Path], Path]) -> None:
    drafts, target = job
    with os_errors():
        scan(drafts).sink_parquet(target)


_READING = options_of(ReadOptions)


def cluster_parts(
    parts: PathLike | Iterable[PathLike],
    c: Count = "auto",
    *,
    out: PathLike | None = None,
    dask: str | None = None,
    **options: Any,
) -> Grouping:
    """Do what `cluster` does for Parquet files with the same columns, on Dask.

    The result's `table` is a sample, while its group sizes are those of all rows. So are its
    centers and J, unless shapes are learned, which is done on 50,000 rows drawn from all parts.

    Args:
        parts: A pattern such as "parts/*.parquet", a folder, or a list of files.
        c: As for `cluster`. A count is chosen on the sample.
        out: A new or empty folder, which gets each part with its groups and memberships.
        dask: "local" for a cluster of worker processes, a scheduler's address, or None for
            Dask's current scheduler. The workers must see the parts and `out` at the same paths.
        **options: As for `cluster`, with "auto", "gath-geva", "ifs-fcm", "fcm" or "kmeans"; and
            `read_table`'s id, ignore, use, cost, benefit, terms, missing and decimal.
    """
    require_dask()
    if not options.get("stability"):
        options.pop("stability", None)
    _check(out, options)
    if out is not None:
        check_apart(parts, out)
    reading = {name: options.pop(name) for name in _READING if name in options}
    recipe = ClusterOptions.from_keywords(options)
    tell = Settings(progress=options.get("progress")).tell
    with ExitStack() as stack:
        # The folder is entered first and so closed last. After a failure, no worker can then write
        # into it once it has been removed.
        folder = None if out is None else stack.enter_context(new_folder(out))
        files = Parts.find(parts)
        ready = stack.enter_context(workers(dask, allowed_threads(options.get("threads"))))

        tell(Progress("reading" if ready else "waiting for workers", 0))
        sample, reader = infer_schema(files, read_options(reading))
        fitted = fit(sample, recipe, c, partial(_run_on_parts, files, reader))
        tell(Progress("counting" if out is None else "writing", 0))
        scaled = partial(_scaled, reader, fitted.prepared.encoding)
        return describe_sample(sample, fitted, label_parts(files, scaled, fitted.partition, folder))


def _run_on_parts(
    files: Parts, reader: CellReader, recipe: ClusterOptions, prepared: Prepared, count: int | None
) -> Partition:
    """Run on all rows, under the scales and weights of the `prepared` sample."""
    scaled = partial(_scaled, reader, prepared.encoding)
    rows, width = [piece.rows for piece in files.pieces], prepared.features.values.shape[1]
    values = in_chunks(scaled, files.pieces, rows, width)
    whole = attrs.evolve(prepared.features, values=values, items=None)
    return on_sample(recipe.run(attrs.evolve(prepared, features=whole), count), prepared.features)


def _scaled(reader: CellReader, encoding: FeatureScaler, piece: Piece) -> Floats:
    return encoding.encode(reader.cells(piece))


def _check(out: PathLike | None, options: dict[str, Any]) -> None:
    method = options.get("method", ClusterOptions().method)
    if method not in (able := [AUTO, *(k for k, each in METHODS.items() if each.runs_on_dask)]):
        raise InputError(f"--dask runs the methods {listed(able)}, not {method}.")
    known = _READING | options_of(ClusterOptions) | dict(method_of(method).own)
    for name in options:
        if name in known and known[name].file_only:
            raise InputError(f"{option_name(name)} has no effect on Parquet parts. Leave it out.")
        if name in known and not known[name].on_dask:
            raise InputError(
                f"{option_name(name)} needs all rows in memory, so it cannot go with --dask."
            )
    if not isinstance(options.get("init", ""), str):
        raise InputError("With --dask, --init is the name of a start, not a list of items.")
    if out is not None and Path(out).suffix.lower() in TABLE_SUFFIXES:
        raise InputError(f"With --dask, --out is a folder for Parquet parts, not a file: {out}.")

"""The last pass of a job in parts: count each group's items, and write each part beside them."""

from collections.abc import Callable
from functools import reduce
from operator import add
from pathlib import Path

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.features import Features
from ifsclust.clustering.partition import Partition, membership_frame
from ifsclust.decision.sampled import Census
from ifsclust.io.export import beside
from ifsclust.io.formats import os_errors, write_parquet
from ifsclust.io.parquet import scan
from ifsclust.io.parts import Parts, Piece
from ifsclust.io.workers import on_workers
from ifsclust.values import Floats, Ints

Scaled = Callable[[Piece], Floats]


def label_parts(parts: Parts, scaled: Scaled, partition: Partition, folder: Path | None) -> Census:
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
    census = reduce(add, on_workers(_label, jobs, scaled, rule))
    on_workers(_join, joins)
    # Only now, since a worker that is lost has its finished joins done again.
    for drafts, _ in joins:
        for draft in drafts:
            draft.unlink()
    return census


def _label(job: tuple[Piece, Path | None], scaled: Scaled, rule: Partition) -> Census:
    piece, target = job
    labels: Ints = np.empty(0, np.intp)
    memberships: Floats = np.empty((0, rule.c))
    if piece.rows:
        features = Features(scaled(piece), rule.data.space.layout)
        labels, memberships = rule.predict(features), rule.predict_memberships(features)
    if target is not None:
        results = membership_frame(pl.Series(labels), labels, memberships)
        write_parquet(beside(piece.read(), results), target)
    return Census.of(labels, memberships)


def _join(job: tuple[list[Path], Path]) -> None:
    drafts, target = job
    with os_errors():
        scan(drafts).sink_parquet(target)

"""The main job for a table that is kept in parts and may not fit in memory."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from ifsclust.atomic import PathLike, new_folder
from ifsclust.clustering.features import Data
from ifsclust.clustering.settings import Progress, Settings
from ifsclust.compiling import allowed_threads
from ifsclust.decision.cluster import Count, settle_count
from ifsclust.decision.encoding import Encoding
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.options import Options
from ifsclust.decision.recipe import Recipe
from ifsclust.decision.sampled import describe_sample, on_sample
from ifsclust.errors import InputError, listed
from ifsclust.io.export import TABLE_SUFFIXES
from ifsclust.io.labelling import label_parts
from ifsclust.io.part_files import check_apart
from ifsclust.io.parts import Parts, Piece
from ifsclust.io.reader import read_terms
from ifsclust.io.survey import CellReader, survey
from ifsclust.io.workers import in_chunks, require_dask, workers
from ifsclust.values import Floats

_METHODS = ("ifs-fcm", "fcm", "kmeans")
_READING = ("id", "ignore", "use", "cost", "benefit", "terms", "missing", "decimal")
_IN_MEMORY_ONLY = (
    "range",
    "category",
    "truth",
    "expert",
    "expert_weights",
    "merge",
    "stability",
    "norm",
)
_NOT_PARQUET = ("sheet", "header", "encoding")


def cluster_parts(
    parts: PathLike | Iterable[PathLike],
    c: Count = "auto",
    *,
    out: PathLike | None = None,
    dask: str | None = None,
    method: str = "ifs-fcm",
    weights: Data = None,
    entropy: str | None = None,
    scale: str = "auto",
    **options: Any,
) -> Grouping:
    """Do what `cluster` does for Parquet files with the same columns, on Dask.

    The result's `table` is a sample, while its centers, J and group sizes are those of all rows.

    Args:
        parts: A pattern such as "parts/*.parquet", a folder, or a list of files.
        c: As for `cluster`. A count is chosen on the sample.
        out: A new or empty folder, which gets each part with its groups and memberships.
        dask: "local" for a cluster of worker processes, a scheduler's address, or None for
            Dask's current scheduler. The workers must see the parts and `out` at the same paths.
        method: "ifs-fcm", "fcm" or "kmeans".
        weights, entropy, scale: As for `cluster`.
        **options: The method's keywords, and `read_table`'s id, ignore, use, cost, terms,
            missing and decimal.
    """
    require_dask()
    if not options.get("stability"):
        options.pop("stability", None)
    _check(method, out, options)
    if out is not None:
        check_apart(parts, out)
    reading = {name: options.pop(name) for name in _READING if name in options}
    if isinstance(reading.get("terms"), str | os.PathLike):
        reading["terms"] = read_terms(reading["terms"])
    recipe = Recipe(method, weights, entropy, scale, options)
    tell = Settings(progress=options.get("progress")).tell
    with ExitStack() as stack:
        # The folder outlasts the workers, so that none writes into it after it is removed.
        folder = None if out is None else stack.enter_context(new_folder(out))
        files = Parts.find(parts)
        ready = stack.enter_context(workers(dask, allowed_threads(options.get("threads"))))

        tell(Progress("reading" if ready else "waiting for workers", 0))
        sample, reader = survey(files, Options.from_keywords(reading))
        prepared = recipe.prepare(sample)
        count, choice = settle_count(sample, recipe, prepared, c)
        scaled = partial(_scaled, reader, prepared.encoding)
        rows, width = [piece.rows for piece in files.pieces], prepared.features.values.shape[1]
        values = in_chunks(scaled, files.pieces, rows, width)
        whole = attrs.evolve(prepared.features, values=values, items=None)
        run = recipe.run(attrs.evolve(prepared, features=whole), count)
        partition = on_sample(run, prepared.features)
        tell(Progress("counting" if out is None else "writing", 0))
        census = label_parts(files, scaled, partition, folder)
        return describe_sample(sample, recipe, prepared, partition, count, choice, census)


def _scaled(reader: CellReader, encoding: Encoding, piece: Piece) -> Floats:
    return encoding.encode(reader.cells(piece))


def _check(method: str, out: PathLike | None, options: dict[str, Any]) -> None:
    if method not in _METHODS:
        raise InputError(f"--dask runs the methods {listed(_METHODS)}, not {method}.")
    for name in options:
        flag = f"--{name.replace('_', '-')}"
        if name in _NOT_PARQUET:
            raise InputError(f"{flag} has no effect on Parquet parts. Leave it out.")
        if name in _IN_MEMORY_ONLY:
            raise InputError(f"{flag} needs all rows in memory, so it cannot go with --dask.")
    if not isinstance(options.get("init", ""), str):
        raise InputError("With --dask, --init is the name of a start, not a list of items.")
    if out is not None and Path(out).suffix.lower() in TABLE_SUFFIXES:
        raise InputError(f"With --dask, --out is a folder for Parquet parts, not a file: {out}.")

"""Reading enough of a table in parts to fix its criteria, scales and weights."""

from itertools import chain

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.features import Features
from ifsclust.decision.encoding import Encoding
from ifsclust.decision.lookup import split_names
from ifsclust.decision.options import Options
from ifsclust.decision.table import DecisionTable
from ifsclust.decision.typical_rows import extreme_rows, sampled_rows
from ifsclust.errors import InputError
from ifsclust.io.parts import Parts, Piece
from ifsclust.io.workers import in_chunks, on_workers
from ifsclust.values import Floats, Ints

_HEAD_ROWS = 1000


@attrs.frozen(eq=False)
class FeatureReader:
    """How a worker turns any piece into scaled features, reading only the criteria's columns."""

    columns: tuple[str, ...]
    options: Options
    encoding: Encoding

    def features(self, piece: Piece) -> Features:
        return self.encoding.features(piece.table(piece.read(self.columns), self.options))

    def all_features(self, parts: Parts) -> Features:
        """Every row, as a Dask array with a chunk for each piece."""
        layout, pieces = self.encoding.layout, parts.pieces
        rows = [piece.rows for piece in pieces]
        values = in_chunks(self._values, pieces, rows, sum(layout.widths))
        return Features(values, layout, None, tuple(c.name for c in self.encoding.criteria))

    def _values(self, piece: Piece) -> Floats:
        return self.features(piece).values


@attrs.frozen(eq=False)
class Survey:
    """What the client knows of the table.

    Attributes:
        sample: The same rows that an in-memory run measures its scales and weights on.
        columns: The files' columns that hold criteria.
        options: How to read those as the sample's criteria.
    """

    sample: DecisionTable
    columns: tuple[str, ...]
    options: Options

    def reader(self, encoding: Encoding) -> FeatureReader:
        return FeatureReader(self.columns, self.options, encoding)


def survey(parts: Parts, options: Options) -> Survey:
    """Two passes: one draws the sample, and one checks every cell and finds the extreme rows."""
    pieces, rows = parts.pieces, sampled_rows(len(parts))
    options = _with_labels(parts, options)
    drawn = _joined(on_workers(_pick, [(p, p.own(rows)) for p in pieces], parts.columns))
    first = parts.table(drawn, rows, options)
    if first.panel is not None:
        raise InputError("--dask cannot merge experts. Merge them first, or --ignore their column.")
    columns = _criterion_columns(first, parts.columns)
    known = Options(like=first.criteria, missing=options.missing, decimal=options.decimal)

    found = on_workers(_extremes, pieces, parts.columns, columns, known)
    candidates, places = _joined([f for f, _ in found]), np.concatenate([at for _, at in found])
    extreme = extreme_rows(parts.table(candidates[list(columns)], places, known).columns)
    rows, order = np.unique(np.append(rows, places[extreme]), return_index=True)
    sample = parts.table(_joined([drawn, candidates[extreme]])[order], rows, options)
    if not any(role.job == "names" for role in sample.roles):
        sample = attrs.evolve(sample, names=pl.Series(rows + 1))
    columns = _criterion_columns(sample, parts.columns)
    return Survey(sample, columns, attrs.evolve(known, like=sample.criteria))


def _criterion_columns(sample: DecisionTable, columns: tuple[str, ...]) -> tuple[str, ...]:
    if sample.original.width != len(columns):  # A struct or a list became several columns.
        return columns
    used = (role.positions for role in sample.roles if role.job == "criterion")
    return tuple(columns[position - 1] for position in sorted(chain.from_iterable(used)))


def _with_labels(parts: Parts, options: Options) -> Options:
    """Name the columns that only label rows: one that counts them no longer does in a sample."""
    heads = [
        attrs.evolve(piece, rows=min(piece.rows, _HEAD_ROWS - piece.first)).read(parts.columns)
        for piece in parts.pieces
        if piece.first < _HEAD_ROWS
    ]
    head = parts.table(_joined(heads), np.arange(min(len(parts), _HEAD_ROWS)), options)
    labels = {role.job: role.name for role in head.roles if role.kind == "number"}
    first = head.roles[0]
    ignored = [first.name] if first.job == "ignored" and first.kind == "number" else []
    ignore = [*split_names(options.ignore, parts.columns), *ignored]
    return attrs.evolve(options, id=options.id or labels.get("names"), ignore=ignore)


def _pick(job: tuple[Piece, Ints], columns: tuple[str, ...]) -> pl.DataFrame:
    piece, rows = job
    return piece.read(columns)[rows]


def _extremes(
    piece: Piece, columns: tuple[str, ...], criteria: tuple[str, ...], options: Options
) -> tuple[pl.DataFrame, Ints]:
    frame = piece.read(columns)
    rows = extreme_rows(piece.table(frame[list(criteria)], options).columns)
    return frame[rows], rows + piece.first


def _joined(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, how="vertical_relaxed", rechunk=True)

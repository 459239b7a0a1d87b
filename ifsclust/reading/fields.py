"""What the reader returns."""

from typing import TypedDict

import polars as pl

from ifsclust.criteria.criterion import Criterion, Ignored, Role
from ifsclust.criteria.experts import Panel
from ifsclust.criteria.weights import WeightsRow
from ifsclust.values import Floats


class Fields(TypedDict):
    """The arguments of a `DecisionTable`, which describes them."""

    names: pl.Series
    criteria: tuple[Criterion, ...]
    columns: tuple[Floats, ...]
    ignored: tuple[Ignored, ...]
    descriptions: pl.DataFrame
    truth: pl.Series | None
    panel: Panel | None
    weights_rows: tuple[WeightsRow, ...]
    original: pl.DataFrame
    source: str
    fingerprint: tuple[int, str] | None
    missing: tuple[str, ...]
    notes: tuple[str, ...]
    roles: tuple[Role, ...]

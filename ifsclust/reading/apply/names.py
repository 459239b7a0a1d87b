"""Names of items and experts. A mail or network address is never shown as one."""

from collections.abc import Sequence

import polars as pl

from ifsclust.reading.record import Field
from ifsclust.reading.sheet import Sheet, labels_of

_OCTET = "(?:25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])"
ADDRESS = (
    rf"[^\s@]@[\w-]+\.\pL|^\s*(?:(?:{_OCTET}\.){{3}}(?:{_OCTET}|\*)"
    r"|(?i-u:(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|[0-9a-f:]{4,}::[0-9a-f:]*))\s*$"
)


def item_names(sheet: Sheet, fields: Sequence[Field]) -> pl.Series | None:
    """Each row's item, joined from these fields; null where it has none."""
    columns = [labels_of(sheet.cells[field.headers[0]]) for field in fields]
    if len(columns) > 1:
        parts = (cells.set(_are_addresses(cells), None) for cells in columns)
        joined = pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()
        return joined.replace("", None)
    if columns and fields[0].form != "as typed":
        return without_addresses(columns[0], "Item")
    return columns[0] if columns else None


def without_addresses(labels: pl.Series, noun: str) -> pl.Series:
    """Labels with each address replaced, as by "Expert 2" for the second expert."""
    if not (hidden := _are_addresses(labels)).any():
        return labels
    keys = labels.str.to_lowercase()
    order = keys.drop_nulls().unique(maintain_order=True)
    numbers = keys.replace_strict(order, pl.int_range(1, len(order) + 1, eager=True), default=None)
    return (f"{noun} " + numbers.cast(pl.String)).zip_with(hidden, labels).alias(labels.name)


def _are_addresses(labels: pl.Series) -> pl.Series:
    return labels.str.contains(ADDRESS).fill_null(False)

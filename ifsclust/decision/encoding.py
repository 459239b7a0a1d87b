"""Between a table's cells and the features that the methods take."""

from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np

from ifsclust.clustering.engine.memory import require_memory
from ifsclust.clustering.features import MAX_CRITERIA, Features, Form, Layout
from ifsclust.decision.criterion import Criterion
from ifsclust.decision.scaling import SCALINGS, Scale
from ifsclust.decision.swamping import shrinks
from ifsclust.decision.table import DecisionTable
from ifsclust.decision.typical_rows import typical_cells
from ifsclust.errors import InputError, choose
from ifsclust.values import Floats, seal

_FORMS: dict[str, Form] = {"if": "pair", "category": "levels"}


@attrs.frozen
class Encoding:
    """Criteria with the scales measured on one table, which then apply to any other."""

    criteria: tuple[Criterion, ...]
    scales: tuple[Scale, ...]

    @classmethod
    def fit(cls, table: DecisionTable, scale: str = "auto") -> Self:
        for criterion in table.criteria:
            if len(criterion.levels) > MAX_CRITERIA:
                raise InputError(
                    f"The category {criterion.name!r} has {len(criterion.levels):,} levels; "
                    f"the limit is {MAX_CRITERIA:,}. Leave it out of --category."
                )
        fit, columns = choose("scale", scale, SCALINGS), typical_cells(table.columns)
        scales = [
            fit(cells) if criterion.kind == "number" else Scale()
            for criterion, cells in zip(table.criteria, columns, strict=True)
        ]
        if scale == "auto":
            factors = shrinks(table.criteria, columns, scales)
            scales = [attrs.evolve(s, shrink=by) for s, by in zip(scales, factors, strict=True)]
        return cls(table.criteria, tuple(scales))

    @property
    def layout(self) -> Layout:
        forms = tuple(_FORMS.get(criterion.kind, "number") for criterion in self.criteria)
        widths = (2 if each.kind == "if" else len(each.levels) or 1 for each in self.criteria)
        return Layout(forms, tuple(widths))

    def features(self, table: DecisionTable) -> Features:
        """A table whose criteria are these, in this order, as scaled features."""
        names = tuple(criterion.name for criterion in self.criteria)
        return Features(self.encode(table.columns), self.layout, table.names, names)

    def encode(self, columns: Sequence[Floats]) -> Floats:
        """(n, k) features from each criterion's cells."""
        layout, count = self.layout, len(columns[0])
        require_memory(2 * 8 * count * sum(layout.widths), "Scaling this table")
        values = np.empty((count, sum(layout.widths)), order="F")
        parts = np.split(values, layout.starts[1:], axis=1)
        for form, scale, cells, part in zip(layout.forms, self.scales, columns, parts, strict=True):
            if form == "pair":
                part[:] = cells
            elif form == "levels":
                part[:] = scale.shrink * (cells[:, None] == np.arange(part.shape[1]))
                part[np.isnan(cells)] = np.nan
            else:
                part[:, 0] = scale.apply(cells)
        return seal(values)

    def decode(self, values: Floats) -> tuple[Floats, ...]:
        """(c, k) features in the table's units: (c,) numbers, (c, 2) pairs, (c, levels) shares."""
        layout = self.layout
        parts = np.split(values, layout.starts[1:], axis=1)
        return tuple(
            scale.restore(part[:, 0]) if form == "number" else (part / scale.shrink).clip(0, 1)
            for form, scale, part in zip(layout.forms, self.scales, parts, strict=True)
        )

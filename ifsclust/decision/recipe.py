"""The choices that turn a table into a partition, kept so that they can be applied again."""

from collections.abc import Mapping
from typing import Any

import attrs

from ifsclust.algebra import Weights
from ifsclust.clustering.features import Data, Features
from ifsclust.clustering.methods import METHODS, Method
from ifsclust.clustering.partition import Partition
from ifsclust.clustering.settings import check_whole
from ifsclust.compiling import allowed_threads
from ifsclust.decision.encoding import Encoding
from ifsclust.decision.table import DecisionTable
from ifsclust.decision.weighting import Weighting, check_entropy, resolve_weights
from ifsclust.errors import InputError, choose, listed, suggestion
from ifsclust.values import Floats


@attrs.frozen(eq=False)
class Prepared:
    """A table, scaled and weighted."""

    encoding: Encoding
    features: Features
    weighting: Weighting

    @property
    def weights(self) -> Weights:
        return self.weighting.weights


@attrs.frozen(eq=False)
class Recipe:
    """The arguments of `cluster`, other than the table and c."""

    method: str = "ifs-fcm"
    weights: Data = None
    entropy: str | None = None
    scale: str = "auto"
    options: Mapping[str, Any] = attrs.field(factory=dict)

    def __attrs_post_init__(self) -> None:
        for name in self.options.keys() - self.row.options - {"seed", "threads", "progress"}:
            takers = [other for other, row in METHODS.items() if name in row.options]
            if not takers:
                known = self.row.options | {"method", "weights", "entropy", "scale", "stability"}
                raise InputError(f"Unknown keyword {name!r}. {suggestion(name, sorted(known))}")
            raise InputError(
                f"--{name.replace('_', '-')} has no effect on the method {self.method}. "
                f"Leave it out, or use --method {listed(takers)}."
            )
        check_whole("seed", self.options.get("seed", 0), 0)
        allowed_threads(self.options.get("threads"))

    @property
    def row(self) -> Method:
        return choose("method", self.method, METHODS)

    @property
    def seed(self) -> int:
        return int(self.options.get("seed", 0))

    def prepare(self, table: DecisionTable) -> Prepared:
        encoding = Encoding.fit(table, self.scale)
        weighting = resolve_weights(table, self.weights, self.entropy, self.row.weights)
        check_entropy(weighting.name, self.entropy)
        return Prepared(encoding, encoding.features(table), weighting)

    def keywords(self, prepared: Prepared) -> dict[str, Any]:
        """What the method's function is called with."""
        keywords = {name: v for name, v in self.options.items() if name in self.row.options}
        if not isinstance(keywords.get("init", ""), str):
            centers = _named_rows(prepared.features, keywords["init"])
            keywords["init"] = Features(centers, prepared.features.layout)
        return {**keywords, "weights": prepared.weights}

    def run(self, prepared: Prepared, c: int | None) -> Partition:
        if self.method == "li-yu" and self.scale in ("zscore", "none"):
            raise InputError("li-yu multiplies grades from 0 to 1: use --scale auto or minmax.")
        return self.row.run(prepared.features, c, **self.keywords(prepared))


def _named_rows(features: Features, names: Data) -> Floats:
    assert features.items is not None
    rows = []
    for name in names:
        if not isinstance(name, str):
            raise InputError("For a table, init is the name of a start or a list of item names.")
        row = features.items.index_of(name)
        if row is None:
            advice = suggestion(name, features.items.head(10_000))
            raise InputError(f"--init names no item {name!r}. {advice}")
        rows.append(row)
    return features.values[rows]

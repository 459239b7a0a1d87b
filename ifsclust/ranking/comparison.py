"""Several ranking methods on one table, side by side, with their rank correlations."""

from collections.abc import Callable, Iterable
from typing import Any, Unpack

import attrs
import numpy as np
import polars as pl

from ifsclust.algebra.entropy import Entropy
from ifsclust.errors import InputError, choose
from ifsclust.ranking.methods import OwnRanking, name_of
from ifsclust.ranking.rank import RANKINGS, rank_or_ask
from ifsclust.ranking.result import NO_RANK, Ranking
from ifsclust.ranking.weighting import GivenWeights, check_entropy, resolve_weights
from ifsclust.table_like import TableKeywords, TableLike, as_table
from ifsclust.text.labels import split_names
from ifsclust.values import Floats, Tabular, Value


def spearman(x: Floats, y: Floats) -> float:
    """Spearman's rho: Pearson's correlation of two (n,) rankings. NaN if one is all ties."""
    return float(np.corrcoef(x, y)[0, 1]) if np.ptp(x) and np.ptp(y) else np.nan


def weighted_spearman(x: Floats, y: Floats) -> float:
    """Weighted rank correlation (da Costa and Soares 2005), in which the top counts most.

    r_w = 1 - 6 sum (x - y)^2 (2n + 2 - x - y) / (n^4 + n^3 - n^2 - n)
    """
    n = float(len(x))
    return float(1 - 6 * (x - y) ** 2 @ (2 * n + 2 - x - y) / (n**4 + n**3 - n**2 - n or np.nan))


def ws(x: Floats, y: Floats) -> float:
    """The WS coefficient (Salabun and Urbaniak 2020), in which x is the reference ranking.

    WS = 1 - sum 2^-x |x - y| / max(x - 1, n - x)
    """
    return float(1 - np.exp2(-x) @ (np.abs(x - y) / np.maximum(x - 1, len(x) - x).clip(min=0.5)))


CORRELATIONS: dict[str, Callable[[Floats, Floats], float]] = {
    "spearman": spearman,
    "weighted_spearman": weighted_spearman,
    "ws": ws,
}


@attrs.frozen(eq=False, repr=False)
class RankingComparison(Value, Tabular):
    """One table's `rankings` by several methods, under the same weights."""

    rankings: tuple[Ranking, ...]

    def correlations(self, index: str = "spearman") -> Floats:
        """(methods, methods) by "spearman", "weighted_spearman" or "ws". Ties share a mean rank."""
        formula = choose("correlation", index, CORRELATIONS)
        ranked = self.rankings[0].ranks != NO_RANK
        ranks = [pl.Series(each.ranks[ranked]).rank().to_numpy() for each in self.rankings]
        return np.array([[formula(x, y) for y in ranks] for x in ranks])

    def to_frame(self) -> pl.DataFrame:
        """A row per item, with its rank under each method."""
        ranks = (each.to_frame()["rank"].alias(each.method) for each in self.rankings)
        return pl.DataFrame([self.rankings[0].table.names.alias("item"), *ranks])

    def to_dict(self) -> dict[str, Any]:
        """What `compare --rankings --json` prints."""
        table, names = self.rankings[0].table, [each.method for each in self.rankings]
        tables = {
            index: pl.DataFrame(self.correlations(index), names, orient="row").fill_nan(None)
            for index in CORRELATIONS
        }
        methods = [
            {
                "method": each.method,
                "scores": table.in_file_order(each.scores.tolist(), each.ranks != NO_RANK),
                "ranks": table.in_file_order(each.ranks.tolist(), each.ranks != NO_RANK),
                "winners": table.names.filter(each.first).to_list(),
                **{index: rows.row(at, named=True) for index, rows in tables.items()},
            }
            for at, each in enumerate(self.rankings)
        ]
        return {
            "items": table.all_names(),
            "methods": methods,
            "excluded": table.excluded.to_dicts(),
        }

    def __repr__(self) -> str:
        return f"RankingComparison({', '.join(each.method for each in self.rankings)})"


def compare_rankings(
    table: TableLike,
    methods: str | Iterable[str | OwnRanking] | None = None,
    *,
    weights: GivenWeights = None,
    entropy: Entropy | None = None,
    **stated: Unpack[TableKeywords],
) -> RankingComparison:
    """Rank a table by each method or function, by default all, as `rank` would."""
    table = as_table(table, "compare_rankings", stated)
    given = [methods] if isinstance(methods, str) or callable(methods) else methods or RANKINGS
    chosen: list[str | OwnRanking] = []
    for each in given:
        chosen += [each] if callable(each) else map(str, split_names(each))
    chosen = list(dict.fromkeys(chosen))
    if len(set(map(name_of, chosen))) < len(chosen):
        raise InputError("Two of the ranking methods have the same name. Give each its own.")
    weighting = resolve_weights(table, weights, entropy)
    check_entropy(weighting.name, entropy)
    return RankingComparison(tuple(rank_or_ask(table, weighting, m) for m in chosen))

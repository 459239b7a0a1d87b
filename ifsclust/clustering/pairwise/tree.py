"""The dendrogram that a tree method finds, and its cuts."""

import attrs
import numpy as np
import polars as pl

from ifsclust.clustering.settings import check_whole
from ifsclust.errors import InputError, listed
from ifsclust.values import Floats, Ints, Tabular, Value

# Merges whose heights differ by less than this share happen at one level.
_TIE = 1e-9


@attrs.frozen(eq=False)
class Tree(Value, Tabular):
    """Every merge, from single items to one group.

    Attributes:
        linkage: (leaves - 1, 4) in SciPy's form: the two clusters joined, the height, the size.
        leaves: Each leaf's row in the data.
        measure: What the heights are, for an axis label.
        of_similarity: Whether a height is 1 - similarity, and a level the similarity itself.
    """

    linkage: Floats
    leaves: Ints
    measure: str = "distance"
    of_similarity: bool = False

    @property
    def counts(self) -> Ints:
        """Each number of groups that some level gives, rising. Tied merges skip counts."""
        heights = np.concatenate([[0], self.linkage[:, 2]])
        ends = np.append(np.diff(heights) > _TIE * heights[1:], True)
        return len(self.leaves) - np.flatnonzero(ends)[::-1]

    @property
    def levels(self) -> Floats:
        """For each of `counts`, the least height or the greatest similarity that gives it."""
        heights = np.concatenate([[0], self.linkage[:, 2]])[len(self.leaves) - self.counts]
        return (1 - heights).round(12) if self.of_similarity else heights

    def count_at(self, level: float) -> int:
        """How many groups a cut at this height, or at this similarity, gives."""
        height = 1 - level if self.of_similarity else level
        return len(self.leaves) - int((self.linkage[:, 2] <= height * (1 + _TIE)).sum())

    def labels(self, c: int) -> Ints:
        """(n,) each item's group among c, numbered by first member."""
        n = len(self.leaves)
        merges = n - check_whole("c", c, 1, n, also=" (the number of items)")
        parents = np.arange(n + merges)
        parents[self.linkage[:merges, :2].astype(np.intp)] = np.arange(n, n + merges)[:, None]
        while not np.array_equal(above := parents[parents], parents):
            parents = above
        roots = np.empty(n, dtype=np.intp)
        roots[self.leaves] = parents[:n]
        _, firsts, groups = np.unique(roots, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(firsts))[groups]

    def groups(self, c: int) -> list[list[int]]:
        """The rows in each of c groups."""
        labels = self.labels(c)
        ends = np.cumsum(np.bincount(labels))[:-1]
        return [rows.tolist() for rows in np.split(np.argsort(labels, kind="stable"), ends)]

    def require_level(self, c: int) -> None:
        """Refuse a count that no level gives, and list the nearest that do exist."""
        if c not in (counts := self.counts):
            nearest = np.sort(counts[np.argsort(np.abs(counts - c), kind="stable")[:20]])
            shown = listed([str(count) for count in nearest], most=20, total=len(counts))
            raise InputError(f"No cut level gives c = {c}. The counts that exist are {shown}.")

    def to_frame(self) -> pl.DataFrame:
        """A row per cut: its `level`, and the number of groups `c` that it gives."""
        return pl.DataFrame({"level": self.levels, "c": self.counts})

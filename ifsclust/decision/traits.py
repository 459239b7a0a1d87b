"""What separates each group from every other, in its members' own figures."""

from collections.abc import Sequence
from functools import cache

import attrs
import numpy as np

from ifsclust.criteria.criterion import Criterion
from ifsclust.criteria.kinds import kind_of
from ifsclust.decision.group_summary import Summary, usual_figures
from ifsclust.table import DecisionTable
from ifsclust.text.labels import distinct
from ifsclust.values import Bools, Floats, Ints

# A group usually gets the first number of traits, and at most the second.
_USUAL, _MOST = 3, 6
# A criterion is mentioned if its share is at least this fraction of the largest share.
_WORTH_MENTION = 0.15
# Two groups differ on a criterion from this many deviations on: Cohen's medium effect.
_CLEAR = 0.5
# From this many deviations on, they do not overlap at all.
_STARK = 4
_NEARLY_ALL = 0.9  # A group with over this share of the items is labelled "most items".


@attrs.frozen
class Trait:
    """A criterion that sets a group apart.

    Attributes:
        criterion: Its name.
        comparison: "higher", "lower", "better", "worse", "middle", "more doubt on",
            "less doubt on", or "" for yes/no and categories.
        value: The members' mean, or their median if so marked, in the table's units or words.
            For a yes/no or a category, the share of the members.
        others: The same for the other groups together. It is the lowest and the highest group's
            figure for a middle group, or where only a few of the other items differ from this one.
        share: Its part of the squared distance to the other groups.
        range: The members' least and greatest, as in "90 to 120"; empty if that adds nothing.
        tag: A word or two for the group's label, as in "cheap".
    """

    criterion: str
    comparison: str
    value: str
    others: str
    share: float
    range: str = ""
    tag: str = ""

    @property
    def title(self) -> str:
        """As in "lower price"."""
        slightly = "slightly" if self.comparison and self.value == self.others else ""
        return f"{slightly} {self.comparison} {self.criterion}".lstrip()

    @property
    def brief(self) -> str:
        """As in "lower price: $120 ($90 to $135)"."""
        extent = f" ({self.range})" if self.range else ""
        return f"{self.title}: {self.value}{extent}"

    def __str__(self) -> str:
        return self.brief if self.value == self.others else f"{self.brief}, others {self.others}"


def find_traits(
    table: DecisionTable,
    names: Sequence[str],
    summaries: Sequence[Sequence[Summary]],
    others: Ints,
    k: int,
    gaps: Floats,
    variances: Floats,
    sizes: Ints,
) -> tuple[Trait, ...]:
    """The traits of group k.

    Args:
        table: What was grouped.
        names: The criteria's short names, for the group's label.
        summaries: For each of c groups, a summary of each of s criteria.
        others: The rows of the other groups' members, or of a sample of them.
        k: The group.
        gaps: (c, s) each criterion's part of the squared distance from its mean to each group's.
        variances: (c, s) the same for the mean squared distance of members from their own mean.
        sizes: (c,) how many members each group has.
    """
    rivals = np.flatnonzero(gaps.any(axis=1) & (sizes > 0))
    if not (sizes[k] and len(rivals)):
        return ()
    spreads = (variances + variances[k]) / 2
    clear = gaps > _CLEAR**2 * spreads
    parts = gaps[rivals] / gaps[rivals].sum(axis=1, keepdims=True)
    shares = np.average(parts, axis=0, weights=sizes[rivals])

    @cache
    def trait(j: int) -> Trait:
        rest = Summary.of(table.criteria[j], table.columns[j][others])
        groups = [group[j] for group in summaries]
        is_diluted = 0 < sizes @ clear[:, j] < sizes[rivals].sum() / 3
        found = _trait(table.criteria[j], names[j], groups, k, rest, clear[:, j], is_diluted)
        return attrs.evolve(found, share=float(shares[j]))

    # Halve the strength of a "middle" trait, since an extreme describes a group better.
    strengths = np.zeros_like(shares)
    for j in largest_parts(shares, 2 * _MOST):
        strengths[j] = shares[j] / (2 if trait(j).comparison == "middle" else 1)
    # Drop the criteria on which the group overlaps every other group, unless none would remain.
    if (distinctive := strengths * clear[rivals].any(axis=0)).any():
        strengths = distinctive
    # A criterion on which the group overlaps no other is mentioned, however small its share.
    stark = ((gaps > _STARK**2 * spreads) & (spreads > 0))[rivals].all(axis=0)
    overlooked = np.flatnonzero(stark & (strengths <= _WORTH_MENTION * strengths.max()))
    for j in overlooked[:_MOST].tolist():
        if trait(j).comparison != "middle":
            strengths[j] = 1.01 * _WORTH_MENTION * strengths.max()
    return tuple(map(trait, _covering_criteria(strengths, parts, clear[rivals])))


def largest_parts(parts: Floats, most: int) -> list[int]:
    """The places of the largest few parts that are worth a mention."""
    order = np.argsort(-parts.astype(np.float32), kind="stable")[:most]
    return [int(j) for j in order if parts[j] > max(1e-12, _WORTH_MENTION * parts.max())]


def _covering_criteria(strengths: Floats, parts: Floats, clear: Bools) -> list[int]:
    """Pick criteria until each other group differs on one (greedy set cover), then by strength."""
    largest = parts.max(axis=1, keepdims=True)
    separates = (clear & (parts >= largest / 3)) | (parts == largest)
    chosen = largest_parts(strengths, 1)
    while len(chosen) < _MOST and (uncovered := ~separates[:, chosen].any(axis=1)).any():
        chosen += largest_parts((parts * separates)[uncovered].sum(axis=0), 1)
    return list(dict.fromkeys(chosen + largest_parts(strengths, _USUAL)))[
        : max(len(chosen), _USUAL)
    ]


def _trait(
    criterion: Criterion,
    short_name: str,
    groups: list[Summary],
    k: int,
    rest: Summary,
    clear: Bools,
    is_diluted: bool,
) -> Trait:
    """Group k on one criterion. `clear` marks the groups that clearly differ from it there."""
    kind = kind_of(criterion)
    figures, medians = usual_figures(groups)
    if medians and np.array_equal(figures[k], rest.median):
        figures, medians = np.array([group.mean for group in groups]), False
    beside = [rest.median if medians else rest.mean]
    plain, compared = kind.simplest(np.array([figures[k], *beside, *figures[clear]]))
    comparison = kind_of(plain).compare(compared[0] - compared[1:])
    # The others' pooled figure hides the difference if few of them differ, so give their two ends.
    if comparison == "middle" or (comparison and is_diluted):
        rivals = np.delete(figures, k, axis=0)
        scores = kind.score(rivals)
        beside = [rivals[np.nanargmin(scores)], rivals[np.nanargmax(scores)]]
    value, *others = kind.say(figures[k], *beside)
    extent = kind.say_range(groups[k].min, groups[k].max)
    if medians and extent:
        value = f"median {value}"
    tag = kind_of(attrs.evolve(criterion, name=short_name)).tag(comparison, figures[k], rest.mean)
    return Trait(
        criterion.name, comparison, value, " to ".join(dict.fromkeys(others)), 0.0, extent, tag
    )


def labels_from(traits: Sequence[Sequence[Trait]], sizes: Ints) -> list[str]:
    """A short label for each group: its first two tags, or as many as tell it from the others."""
    tags = [[trait.tag for trait in each] for each in traits]

    def is_shared(some: list[str]) -> bool:
        return sum({*some} == {*other[: len(some)]} for other in tags) > 1

    labels = []
    for own, each, size in zip(tags, traits, sizes, strict=True):
        count = 2
        while count < len(own) and is_shared(own[:count]):
            count += 1
        if own and is_shared(own[:count]):
            # No tag tells these groups apart, as with two middle groups, so give a figure.
            labels.append(f"{own[0]}: {each[0].value}")
        elif _NEARLY_ALL * sizes.sum() < size < sizes.sum():
            # Beside a few giants, the ordinary items should not be called small.
            labels.append("most items")
        else:
            labels.append(", ".join(own[:count]))
    return distinct(label or "all items" for label in labels)

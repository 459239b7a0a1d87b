"""The item, criterion, expert and category that each row or column of a block belongs to."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
import polars as pl

from ifsclust.criteria.kinds.text import canonical_labels
from ifsclust.reading.apply.locate import COLUMNS, LABELLING, ROWS, Located
from ifsclust.reading.record import ANY
from ifsclust.reading.sheet import Trait
from ifsclust.text.labels import distinct
from ifsclust.values import Ints, seal

KEYS = {"item": "items", "criterion": "criteria", "expert": "experts", "category": "categories"}
TRAITS = ("weights", "order", "category weights", "maxima", "directions")

Labels = dict[str, pl.Series]


def labels_along(found: Located, axis: int) -> Labels:
    """For each key that the rows or the columns have, the label of each line; null for none."""
    size, block = len(found.numbers(axis)), found.block
    crossing = {key: found.having(1 - axis, role) for key, role in KEYS.items()}
    several = sum(bool(crossing[key]) for key in ("item", "criterion", "expert")) > 1
    labels = {}
    for key, lines in crossing.items():
        own = {
            at: text for at, line in found.lines[axis].items() if (text := getattr(line, key, ""))
        }
        parts = [_scattered(size, own)] if own else []
        if lines:
            parts.append(_joined(found, axis, lines, key, several))
        if lines and key == "criterion":
            # A header that is merged over two rows stands in the upper one.
            others = [at for at in found.having(1 - axis, *LABELLING) if at not in lines]
            parts += [found.text(1 - axis, at) for at in others[-2:] if not several]
        if headings := found.having(axis, f"{key} heading"):
            titles = {at: found.text(axis, at).drop_nulls()[0].rstrip(":") for at in headings}
            parts.append(_scattered(size, titles).forward_fill())
        if key == "expert" and axis == ROWS and ANY in block.expert:
            count = pl.Series(found.values(ROWS).cumsum()).cast(pl.String)
            parts.append(block.expert.partition(ANY)[0] + count)
        if parts:
            labels[key] = coalesced(parts)
    # Where the lines have only names, two of one name are two things.
    if len(keys := labels.keys() - {"category"}) == 1 and "expert" not in keys:
        key = keys.pop()
        named = np.flatnonzero(found.values(axis) & labels[key].is_not_null().to_numpy())
        if (key == "criterion" or axis == COLUMNS) and not found.having(axis, "criteria"):
            labels[key] = labels[key].scatter(named, distinct(labels[key].gather(named)))
    return labels


def coalesced(parts: Sequence[pl.Series]) -> pl.Series:
    """For each line, the first of these labels that is not null."""
    return reduce(lambda first, other: first.zip_with(first.is_not_null(), other), parts).clone()


def _scattered(size: int, texts: dict[int, str]) -> pl.Series:
    empty = pl.repeat(None, size, dtype=pl.String, eager=True)
    return empty.scatter(sorted(texts), [texts[at] for at in sorted(texts)])


def _joined(found: Located, axis: int, lines: list[int], key: str, several: bool) -> pl.Series:
    """The labels in some crossing lines. A merged cell holds its text only in its first line."""
    corner = pl.Series(np.isin(np.arange(len(found.numbers(axis))), found.having(axis, *LABELLING)))
    *upper, last = (found.text(1 - axis, at).set(corner, None) for at in lines)
    derived = pl.Series(~found.values(axis))
    if several or key == "category":
        last = last.forward_fill()
    elif key == "item" and derived.any():
        last = last.fill_null(
            last.shift().zip_with(derived | derived.shift(fill_value=False), last)
        )
    if not upper:
        return last
    parts = [text.forward_fill().zip_with(last.is_not_null(), text) for text in upper]
    joined = pl.concat_str([*map(pl.lit, parts), pl.lit(last)], separator=" ", ignore_nulls=True)
    return pl.select(joined).to_series().replace("", None)


def traits_of(found: Located, labels: tuple[Labels, Labels]) -> Iterator[Trait]:
    """What the block says of its criteria: their weights, categories, maxima and directions."""
    for axis in ROWS, COLUMNS:
        if (names := labels[axis].get("criterion")) is None:
            continue
        said = [
            (found.lines[1 - axis][at].role, at, found.text(1 - axis, at))
            for at in found.having(1 - axis, *TRAITS)
        ]
        if (categories := labels[axis].get("category")) is not None:
            # A header that spans both of its rows is no category of its own.
            spans = (categories == names) & (axis == COLUMNS)
            said.append(("categories", 0, categories.set(spans.fill_null(False), None)))
        if headings := found.having(axis, "category heading"):
            above = np.searchsorted(headings, np.arange(len(names)), side="right") - 1
            for _, at, text in [line for line in said if line[0] == "weights"]:
                own = text.gather(np.array(headings)[above]).set(pl.Series(above < 0), None)
                said.append(("category weights", at, own))
        for role, at, text in said:
            crossing = labels[1 - axis].get("expert")
            expert = labels[axis].get(
                "expert", found.block.expert if crossing is None else crossing[at]
            )
            cells = pl.DataFrame({"name": names, "text": text})
            cells = cells.with_columns(expert=pl.lit(expert, pl.String).fill_null(""))
            cells = cells.filter(found.values(axis)).drop_nulls()
            cells = cells.unique(["expert", "name"], keep="first", maintain_order=True)
            for (who,), own_cells in cells.group_by("expert", maintain_order=True):
                yield Trait(role, str(who), dict(own_cells.drop("expert").rows()))


def factorize(labels: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct labels in order, however each is spelled, and each one's index; -1 for null."""
    spellings = labels.drop_nulls().unique(maintain_order=True)
    usual = canonical_labels(labels).filter(labels.is_first_distinct() & labels.is_not_null())
    # "chef." beside "chef" is a slip.
    bare = usual.str.strip_chars_end(".,;:")
    usual = bare.zip_with(bare.is_in(usual.implode()), usual)
    names = usual.unique(maintain_order=True)
    if names.is_empty():
        return names, np.full(len(labels), -1)
    index = usual.replace_strict(names, pl.int_range(len(names), eager=True))
    return names, seal(labels.replace_strict(spellings, index, default=-1).to_numpy())

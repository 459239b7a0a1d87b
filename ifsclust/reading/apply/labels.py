"""The item, criterion, expert and category that each row or column of a block belongs to."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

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

_HEADINGS = tuple(f"{key} heading" for key in KEYS)

# For each key, such as "item", the label of every row or of every column; null where it has none.
Labels = dict[str, pl.Series]


class Labelled(NamedTuple):
    """A block with the labels of its rows and of its columns."""

    found: Located
    labels: tuple[Labels, Labels]


def labelled(blocks: Sequence[Located]) -> list[Labelled]:
    """Label each block. One that is laid out like the block before it shares that one's labels."""
    result: list[Labelled] = []
    for found in blocks:
        if result and _same_labels(result[-1].found, found):
            result.append(Labelled(found, result[-1].labels))
        else:
            labels = labels_along(found, ROWS), labels_along(found, COLUMNS)
            result.append(Labelled(found, labels))
    return result


def _same_labels(a: Located, b: Located) -> bool:
    """Whether two blocks differ only in their values, and in whose values those are."""

    def layout(found: Located) -> tuple[object, ...]:
        grid, block = found.grid, found.block
        numbering = block.expert if ANY in block.expert else ""
        return found.lines, grid.headers, grid.cells.schema, numbering, bool(block.item)

    rows, columns = (a.having(axis, *LABELLING, *_HEADINGS) for axis in (ROWS, COLUMNS))
    return (
        np.array_equal(a.grid.rows, b.grid.rows)
        and layout(a) == layout(b)
        and all(a.grid.cells.row(at) == b.grid.cells.row(at) for at in rows)
        and all(a.grid.cells.to_series(at).equals(b.grid.cells.to_series(at)) for at in columns)
    )


def labels_along(found: Located, axis: int) -> Labels:
    """The labels of the rows, or of the columns.

    A line takes each label from the first of these that gives one: its own entry in the reading,
    the crossing lines of names, and the last heading before it.
    """
    size, block = len(found.numbers(axis)), found.block
    crossing = {key: found.having(1 - axis, role) for key, role in KEYS.items()}
    several_keys = sum(bool(crossing[key]) for key in ("item", "criterion", "expert")) > 1
    labels = {}
    for key, lines in crossing.items():
        stated = {at: getattr(line, key, "") for at, line in found.lines[axis].items()}
        stated = {at: text for at, text in stated.items() if text}
        sources = [_scattered(size, stated)] if stated else []
        if lines:
            sources.append(_joined(found, axis, lines, key, several_keys))
        if lines and key == "criterion" and not several_keys:
            # A header that is merged over two rows has its text in the upper one.
            others = [at for at in found.having(1 - axis, *LABELLING) if at not in lines]
            sources += [found.text(1 - axis, at) for at in others[-2:]]
        if headings := found.having(axis, f"{key} heading"):
            titles = {at: _title(found.text(axis, at)) for at in headings}
            sources.append(_scattered(size, titles).forward_fill())
        if key == "expert" and axis == ROWS and ANY in block.expert:
            count = pl.Series(found.values(ROWS).cumsum()).cast(pl.String)
            sources.append(block.expert.partition(ANY)[0] + count)
        if sources:
            labels[key] = coalesced(sources)
    # If a name is all that tells the lines apart, two lines of one name are two different things,
    # so the second is numbered. Rows of items keep their names.
    if len(keys := labels.keys() - {"category"}) == 1 and "expert" not in keys:
        key = keys.pop()
        named = np.flatnonzero(found.values(axis) & labels[key].is_not_null().to_numpy())
        if (key == "criterion" or axis == COLUMNS) and not found.having(axis, "criteria"):
            labels[key] = labels[key].scatter(named, distinct(labels[key].gather(named)))
    return labels


def coalesced(parts: Sequence[pl.Series]) -> pl.Series:
    """For each line, the first of these labels that is not null."""
    return reduce(lambda first, other: first.zip_with(first.is_not_null(), other), parts).clone()


def no_labels(size: int) -> pl.Series:
    return pl.Series(dtype=pl.String).clear(size)


def _scattered(size: int, texts: dict[int, str]) -> pl.Series:
    """Labels with these texts at their indices, and null elsewhere."""
    return no_labels(size).scatter(sorted(texts), [texts[at] for at in sorted(texts)])


def _title(heading: pl.Series) -> str:
    """A heading's first cell with a letter, so "Technical" in `1 | Technical`; else its first."""
    cells: list[str] = heading.drop_nulls().to_list()
    return next((cell for cell in cells if any(map(str.isalpha, cell))), cells[0]).rstrip(":")


def _joined(found: Located, axis: int, lines: list[int], key: str, several_keys: bool) -> pl.Series:
    """The labels in the crossing `lines`, joined by spaces, as "Price" over "mu" is "Price mu".

    A merged cell holds its text only in its first line, so gaps are filled from the line before.
    """
    # Where two lines of labels cross, the cell is a header for the labels, and not one of them.
    corners = found.having(axis, *LABELLING)
    *upper, last = (found.text(1 - axis, at).clone().scatter(corners, None) for at in lines)
    not_values = pl.Series(~found.values(axis))
    if several_keys or key == "category":
        last = last.forward_fill()
    elif key == "item" and not_values.any():
        # An item's name may be merged over a pair of lines, such as its marks and its points.
        in_pair = not_values | not_values.shift(fill_value=False)
        last = last.fill_null(last.shift().zip_with(in_pair, last))
    if not upper:
        return last
    parts = [text.forward_fill().zip_with(last.is_not_null(), text) for text in upper]
    joined = pl.concat_str([*map(pl.lit, parts), pl.lit(last)], separator=" ", ignore_nulls=True)
    return pl.select(joined).to_series().replace("", None)


def traits_of(block: Labelled) -> Iterator[Trait]:
    """The weights, categories, maxima and directions that a block gives its criteria."""
    found, labels = block
    for axis in ROWS, COLUMNS:
        if (names := labels[axis].get("criterion")) is None:
            continue
        for role, at, text in _trait_lines(block, axis):
            # Each criterion's expert, or else the expert of the whole line or block.
            crossing = labels[1 - axis].get("expert")
            whose = found.block.expert if crossing is None else crossing[at]
            experts = labels[axis].get("expert", [whose] * len(names))
            by_expert: dict[str, dict[str, str]] = {}
            for j in np.flatnonzero(found.values(axis) & text.is_not_null().to_numpy()).tolist():
                if names[j] is not None:
                    by_expert.setdefault(experts[j] or "", {}).setdefault(names[j], text[j])
            yield from (Trait(role, expert, cells) for expert, cells in by_expert.items())


def _trait_lines(block: Labelled, axis: int) -> Iterator[tuple[str, int, pl.Series]]:
    """The role, index and cells of each line that describes the criteria along this axis."""
    found, labels = block.found, block.labels[axis]
    for at in found.having(1 - axis, *TRAITS):
        yield found.lines[1 - axis][at].role, at, found.text(1 - axis, at)
    if (categories := labels.get("category")) is not None:
        if axis == COLUMNS:
            # A criterion's header that is merged over both header rows is not its own category.
            categories = categories.set((categories == labels["criterion"]).fill_null(False), None)
        yield "categories", 0, categories
    if headings := found.having(axis, "category heading"):
        # The weight in a heading is that of the category, for all the lines up to the next heading.
        above = np.searchsorted(headings, np.arange(len(found.numbers(axis))), side="right") - 1
        for at in found.having(1 - axis, "weights"):
            weights = found.text(1 - axis, at).gather(np.array(headings)[above])
            yield "category weights", at, weights.set(pl.Series(above < 0), None)


def factorize(labels: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct labels in order of appearance, and each cell's index among them; -1 for null.

    Labels that differ only in letter case or spacing count as one.
    """
    spellings = labels.drop_nulls().unique(maintain_order=True)
    usual = canonical_labels(labels).filter(labels.is_first_distinct() & labels.is_not_null())
    # If both "chef." and "chef" occur, the first is a typing slip for the second.
    bare = usual.str.strip_chars_end(".,;:")
    usual = bare.zip_with(bare.is_in(usual.implode()), usual)
    names = usual.unique(maintain_order=True)
    if names.is_empty():
        return names, np.full(len(labels), -1)
    index = usual.replace_strict(names, pl.int_range(len(names), eager=True))
    return names, seal(labels.replace_strict(spellings, index, default=-1).to_numpy())

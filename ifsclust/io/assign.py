"""New items from a file into saved groups, read as the saved items were."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Unpack, cast

from ifsclust.decision.assignment import Placement, place
from ifsclust.decision.grouping import Grouping
from ifsclust.decision.model import Model
from ifsclust.errors import InputError, listed
from ifsclust.io.model_file import load_model
from ifsclust.options import given, options_of
from ifsclust.reading.formats import Book, frame_book, open_book
from ifsclust.reading.formats.frames import is_frame
from ifsclust.reading.formats.source import Source
from ifsclust.reading.options import ReadKeywords, ReadOptions
from ifsclust.reading.record import Reading
from ifsclust.system.atomic import PathLike
from ifsclust.table import DecisionTable, read_table
from ifsclust.table_like import TableLike, as_table
from ifsclust.text.labels import fold, split_names
from ifsclust.text.spelling import option_name

# These saved options are applied only if the new file needs them. All others always are.
_IF_NEEDED = ("id", "expert", "merge", "expert_weights")


def assign(
    model: Model | Grouping | PathLike, new: TableLike | Source, **reading: Unpack[ReadKeywords]
) -> Placement:
    """Place new items in saved groups, by the saved words, scales, weights and centers.

    Args:
        model: A Model, a Grouping, or the path of a model file.
        new: A file, a frame, a table, a matrix or an array. Columns match by name, and blanks and
            experts are read as they were for the saved items.
        **reading: For a file or a frame, keywords of `read_table`, such as `sheet` or `missing`.
    """
    if isinstance(model, str | os.PathLike):
        model = load_model(model)
    known = model if isinstance(model, Model) else Model.of(model)
    for name in given(ReadOptions.from_keywords(reading)):
        if options_of(ReadOptions)[name].fixed_by_model:
            raise InputError(
                f"{option_name(name)} has no effect on where new items fit. Leave it out."
            )
    if isinstance(new, str | os.PathLike) or (not is_frame(new) and hasattr(new, "read")):
        book = open_book(cast(Source, new), reading.get("encoding"))
    elif is_frame(new):
        book = frame_book(new)
    elif reading:
        raise InputError(f"The table is already read, so {listed(list(reading))} has no effect.")
    else:
        return place(known, as_table(cast(TableLike, new), "assign", {}))
    return place(known, _read_new(known, book, dict(reading)))


def _read_new(model: Model, book: Book, asked: dict[str, Any]) -> DecisionTable:
    """Read new items with the model's saved options.

    Some of those, such as the column of experts, suit only some files. So the file is first read
    without them, and read again if it turns out to need them.
    """

    def read(keywords: dict[str, Any]) -> DecisionTable:
        keywords = dict(keywords)
        saved = keywords.pop("reading", None) or Reading()
        # New items may come in the saved sheet's arrangement, or in any other.
        with suppress(InputError):
            if saved.blocks and not asked.keys() & {"sheet", "area", "header", "layout"}:
                return read_table(book, **keywords, like=model.criteria, reading=saved)
        return read_table(
            book, **keywords, like=model.criteria, reading=Reading(fields=saved.criteria)
        )

    # These two options are held back, since they are an error until the experts' column is known.
    merging = {key: value for key, value in asked.items() if key in ("merge", "expert_weights")}
    saved = {k: v for k, v in given(model.reading).items() if k not in _IF_NEEDED}
    columns = saved | {key: value for key, value in asked.items() if key not in merging}
    more = () if asked.get("missing") is None else split_names(asked["missing"])
    columns["missing"] = [*model.reading.missing, *more]
    table = read(columns)
    if missed := dict(_saved_columns(table, model.reading, asked)):
        columns |= missed
        table = read(columns)
    merging |= _saved_merging(table, model.reading, asked)
    return read(columns | merging) if merging else table


def _saved_columns(
    table: DecisionTable, saved: ReadOptions, asked: dict[str, Any]
) -> Iterator[tuple[str, str]]:
    """The saved columns of names and experts, where this table has them in another role."""
    jobs = {fold(role.name): role.job for role in table.roles}
    for keyword, header, job in (("id", saved.id, "names"), ("expert", saved.expert, "experts")):
        if header and keyword not in asked and jobs.get(fold(str(header)), job) != job:
            yield keyword, str(header)


def _saved_merging(
    table: DecisionTable, saved: ReadOptions, asked: dict[str, Any]
) -> Iterator[tuple[str, object]]:
    """The keywords that would merge these experts as the saved were, where the user gave none."""
    if table.panel is None or len(experts := table.panel.experts) == 1:
        return
    if "merge" not in asked and saved.merge != table.panel.merge:
        yield "merge", saved.merge
    if "expert_weights" not in asked and saved.expert_weights:
        weights = {fold(expert): weight for expert, weight in saved.expert_weights}
        if strangers := [expert for expert in experts if fold(expert) not in weights]:
            raise InputError(
                f"The model weighs its experts, and has no weight for {listed(strangers)}. "
                "Give every expert one with --expert-weights."
            )
        yield "expert_weights", [weights[fold(expert)] for expert in experts]

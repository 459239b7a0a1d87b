"""The decision table, and the ways to read one."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self, Unpack

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.algebra import FuzzyMatrix
from ifsclust.algebra.display import default_columns
from ifsclust.algebra.matrix import Matrix, require_matrix
from ifsclust.criteria.cells import check_cells
from ifsclust.criteria.conditions.requirements import Excluded, failures
from ifsclust.criteria.criterion import Code, Criterion, Direction, Ignored, Reason, Role, find_role
from ifsclust.criteria.experts import Disagreement, Panel, disagreements, read_only
from ifsclust.criteria.kinds import KINDS, kind_name, kind_of
from ifsclust.criteria.terms import is_order
from ifsclust.criteria.weights import WeightsRow
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, counted, listed
from ifsclust.options import documented, given, options_of
from ifsclust.reading.formats import Book, frame_book, open_book
from ifsclust.reading.formats.source import Source, file_of
from ifsclust.reading.guess.fields.scales import propose_scales
from ifsclust.reading.instructions import (
    TABLE_OPTIONS,
    corrected,
    exclusions,
    find_items,
    merged,
    scale_answers,
    with_stated_scales_and_directions,
)
from ifsclust.reading.options import ReadKeywords, ReadOptions, as_entries
from ifsclust.reading.reader import as_settled, read
from ifsclust.reading.record import Reading
from ifsclust.reading.terms_file import read_terms
from ifsclust.text.labels import Col, Cols, distinct, find_column, rows_named, split_names
from ifsclust.text.spelling import all_spelled
from ifsclust.values import Bools, Floats, Tabular, Value, seal


def _as_names(names: Iterable[Any]) -> pl.Series:
    return (names if isinstance(names, pl.Series) else pl.Series(list(names))).cast(pl.String)


@attrs.frozen(eq=False)
class DecisionTable(Value, Tabular):
    """Items rated on criteria, and what the reader decided on the way.

    Attributes:
        names: The items' names, as typed; row numbers where the table has none.
        criteria: What each column means.
        columns: For each criterion its read-only cells, NaN where blank: (n, 2) holding mu and
            nu for the kind "if", else (n,) holding the number, 1 or 0 for yes or no, or the
            index into a category's levels. Where experts split on a yes or no, it is the
            share of their weight that said yes.
        ignored: The columns left out, apart from those that gave names, experts or classes.
        excluded: The items that fail a requirement. They are in none of the other attributes.
        deferred: The requirements on a score, which can be applied only once weights are known.
        descriptions: Unused text columns, which describe the groups.
        truth: Known classes as text, null where blank; scored against and never used.
        panel: The experts' ratings, where several rated each item.
        weights_rows: The table's own weights, which count unless others are given.
        item_weights: (n,) how much each item counts, from a column such as `survey_weight`.
        leaders: The items that the table's own totals put first, if it has any.
        original: The table's own columns, one row for each item, for writing results beside.
        source: The file's name and sheet, for messages.
        file, terms_file: The full paths of the table and of its rating words, where it has any.
        fingerprint: The file's size in bytes and its SHA-256, when it was read.
        missing: The user's own ways to write a blank.
        options: The options that it was read with.
        notes: Choices made in reading that the user should hear of.
        roles: What the reader made of each of the table's columns, in file order.
        doubts: The open questions. A ranking tries each choice, and asks if the winner changes.
        assumed: The doubts that were answered by `assume`, and would otherwise have stopped it.
        as_read: The reading that gave the cells. The property `reading` adds the directions and
            scales that were settled afterwards.
        answers: The answers that were given to doubts, or assumed, in words.
        reread: Reads the same source under other options, if a doubt's choices need that.
    """

    names: pl.Series = attrs.field(converter=_as_names)
    criteria: tuple[Criterion, ...] = attrs.field(converter=tuple[Criterion, ...])
    columns: tuple[Floats, ...] = attrs.field(converter=read_only)
    ignored: tuple[Ignored, ...] = attrs.field(default=(), eq=False)
    excluded: Excluded = attrs.field(factory=Excluded, eq=False, kw_only=True)
    deferred: tuple[str, ...] = attrs.field(default=(), eq=False, kw_only=True)
    descriptions: pl.DataFrame = attrs.field(factory=pl.DataFrame, eq=False)
    truth: pl.Series | None = None
    panel: Panel | None = None
    weights_rows: tuple[WeightsRow, ...] = attrs.field(default=(), kw_only=True)
    item_weights: Floats | None = attrs.field(default=None, kw_only=True)
    leaders: tuple[str, ...] = attrs.field(default=(), eq=False, kw_only=True)
    original: pl.DataFrame = attrs.field(factory=pl.DataFrame, eq=False)
    source: str = attrs.field(default="", eq=False)
    file: Path | None = attrs.field(default=None, eq=False)
    terms_file: Path | None = attrs.field(default=None, eq=False)
    fingerprint: tuple[int, str] | None = attrs.field(default=None, eq=False, kw_only=True)
    missing: tuple[str, ...] = attrs.field(default=(), eq=False)
    options: ReadOptions = attrs.field(factory=ReadOptions, eq=False, kw_only=True)
    notes: tuple[str, ...] = attrs.field(default=(), eq=False, converter=all_spelled)
    roles: tuple[Role, ...] = attrs.field(default=(), eq=False)
    doubts: tuple[Doubt, ...] = attrs.field(default=(), eq=False, kw_only=True)
    assumed: tuple[Doubt, ...] = attrs.field(default=(), eq=False, kw_only=True)
    as_read: Reading = attrs.field(factory=Reading, eq=False, kw_only=True)
    answers: tuple[str, ...] = attrs.field(default=(), eq=False, kw_only=True)
    reread: Callable[[ReadOptions], "DecisionTable"] | None = attrs.field(
        default=None, eq=False, kw_only=True
    )

    def __attrs_post_init__(self) -> None:
        if not (len(self) and self.criteria):
            raise InputError("A table needs at least one item and one criterion.")
        if len(self.columns) != len(self.criteria):
            have = counted(len(self.criteria), "criterion", "criteria")
            raise InputError(f"Got {counted(len(self.columns), 'column')} for {have}.")
        name, uses = Counter(criterion.name for criterion in self.criteria).most_common(1)[0]
        if uses > 1:
            raise InputError(f"Two criteria are named {name!r}. Rename one.")
        if self.truth is not None and len(self.truth) != len(self):
            raise InputError(f"truth must hold a class for each of {counted(len(self), 'item')}.")
        for criterion, cells in zip(self.criteria, self.columns, strict=True):
            check_cells(criterion, cells, self.names)

    @staticmethod
    def from_frame(frame: Any, **options: Unpack[ReadKeywords]) -> "DecisionTable":
        """Read a polars or pandas frame by the rules, and with the keywords, of `read_table`."""
        reading = read_options(options)
        for name in given(reading):
            if options_of(ReadOptions)[name].file_only:
                raise InputError(f"{name} has no effect on a frame. Leave it out.")
        return table_of(frame_book(frame), reading)

    @classmethod
    def from_matrix(cls, matrix: Matrix[Any, Any]) -> Self:
        """Rows as items and columns as criteria. A plain grade x is the rating <x, 1 - x>."""
        require_matrix(matrix, "from_matrix")
        matrix = matrix.to_if() if isinstance(matrix, FuzzyMatrix) else matrix
        height, width = matrix.shape
        kind, q = kind_name(matrix[0, 0]), getattr(matrix, "q", 1.0)
        direction: Direction | None = "benefit" if KINDS[kind].rated else None
        names = distinct(matrix.columns or default_columns(width))
        cells = np.asarray(matrix).reshape(height, width, -1)
        return cls(
            pl.Series("name", matrix.rows or range(1, height + 1)),
            tuple(Criterion(name, kind, direction, q=q) for name in names),
            [cells[:, at] for at in range(width)],
            source=f"the {type(matrix).__name__}",
        )

    def __repr__(self) -> str:
        criteria = counted(len(self.criteria), "criterion", "criteria")
        return f"<DecisionTable: {counted(len(self), 'item')}, {criteria}>"

    def __len__(self) -> int:
        return len(self.names)

    @property
    def reading(self) -> Reading:
        """What every row and column is. `read_table(path, reading=...)` obeys it."""
        return as_settled(self.as_read, self.criteria, self.panel, self.doubts)

    @property
    def items(self) -> tuple[str, ...]:
        """The items' names, in file order."""
        return tuple(self.names)

    def disagreements(self, most: int = 5) -> tuple[Disagreement, ...]:
        """The cells on which the experts differ most, widest gap first."""
        if self.panel is None:
            return ()
        # The panel's criteria lack their value scales, such as marks out of 10. Use the table's
        # criteria, so that each gap is divided by the range of its scale.
        return disagreements(attrs.evolve(self.panel, criteria=self.criteria), self.names, most)

    def find_criterion(self, wanted: Col) -> int:
        """The index of a criterion, by its name or header, or its position in the file from 1."""
        names = [criterion.name for criterion in self.criteria]
        if not self.roles:
            return find_column(wanted, names, "criterion", by_word=True)
        role = self.roles[find_role(wanted, self.roles, self.original.columns, by_word=True)]
        if role.job != "criterion":
            fix = " Type its cells as numbers or ratings." if role.kind == "text" else ""
            raise InputError(f"The column {role.name!r} is not a criterion: {role.reason}.{fix}")
        return names.index(role.name)

    def find_criteria(self, wanted: Cols) -> list[Criterion]:
        """The criteria with these names. A column that `ignore` or `use` left out is skipped."""
        left_out = (Reason(Code.OPTION, "ignore"), Reason(Code.NOT_USED))
        headers = self.original.columns
        return [
            self.criteria[self.find_criterion(name)]
            for name in split_names(wanted, [*headers, *(c.name for c in self.criteria)])
            if not self.roles
            or self.roles[find_role(name, self.roles, headers, by_word=True)].why not in left_out
        ]

    def find_item(self, name: str) -> int:
        """The row of the one item with this name, whatever its letter case and spacing."""
        name = str(name)
        gone = rows_named(self.excluded.names, name)
        if len(gone) and not len(rows_named(self.names, name)):
            raise InputError(f"{name!r} is excluded: {self.excluded.reasons[int(gone[0])]}.")
        if len(rows := find_items(self.names, name)) > 1:
            raise InputError(
                f"{len(rows):,} items are named {name!r}. Give --id a column of unique names."
            )
        return int(rows[0])

    def all_names(self) -> list[str]:
        """The names in file order, with those of excluded items."""
        names = pl.concat([self.names, self.excluded.names])
        return names.gather(self.excluded.places(len(self))).to_list()

    def in_file_order(self, values: list[Any], known: Bools | None = None) -> list[Any]:
        """A value for each of `all_names`: None for an item that is excluded, or not `known`."""
        if known is not None and not known.all():
            values = [value if has else None for value, has in zip(values, known, strict=True)]
        if not len(self.excluded):
            return values
        values = values + [None] * len(self.excluded)
        return [values[at] for at in self.excluded.places(len(self)).tolist()]

    def with_costs(self, cost: Cols | None, benefit: Cols | None = None) -> Self:
        """The table with new directions. `cost` lists criteria, or is "none" or "all".

        Once `cost` is given, every other criterion is a benefit, unless its header marks a cost.
        """
        return self.with_options(read_options({"cost": cost, "benefit": benefit}))

    def with_options(self, options: ReadOptions) -> Self:
        """Apply the options that need no new reading of the file, which are `TABLE_OPTIONS`."""
        every = merged(self.options, options, self.criteria, self.find_criteria)
        columns, panel, answers = corrected(
            self.names, self.criteria, self.columns, self.panel, self.find_criterion, options
        )
        criteria, notes, doubts = with_stated_scales_and_directions(
            self.criteria, columns, self.roles, self.find_criteria, every
        )

        def all_marks(j: int) -> Floats:
            """All the evidence of a criterion's scale: each expert's cells, and excluded items'."""
            cells = columns[j] if panel is None else panel.columns[j]
            return np.concatenate([cells, *self.excluded.columns[j : j + 1]])

        criteria, open_scales = propose_scales(criteria, all_marks, bool(self.weights_rows))
        table = attrs.evolve(
            self,
            criteria=criteria,
            columns=columns,
            panel=panel,
            options=every,
            notes=dict.fromkeys(all_spelled([*self.notes, *notes])),
            doubts=(*(d for d in self.doubts if not d.topic), *doubts, *open_scales),
            answers=tuple(
                dict.fromkeys(
                    [*self.answers, *scale_answers(self.find_criteria, options), *answers]
                )
            ),
        )
        texts = as_entries(options.require)
        failed, deferred = failures(texts, table)
        if deferred:
            table = attrs.evolve(table, deferred=(*self.deferred, *deferred))
        reasons = [*exclusions(options, self.names, self.excluded.names), *failed]
        return table.excluding(reasons, (*texts, *as_entries(options.exclude)))

    def excluding(self, reasons: Sequence[pl.Series], rules: Sequence[str]) -> Self:
        """The table without the items that fail one of the `rules`.

        Each series in `reasons` says why each item fails one rule, and is null where it passes.
        """
        if not reasons:
            return self
        joined = pl.concat_str(map(pl.lit, reasons), separator="; ", ignore_nulls=True)
        said = pl.select(joined).to_series()
        if (failed := (said != "").to_numpy()).all():
            raise InputError(f"No item meets all of {listed(list(map(repr, rules)))}. Ease one.")
        if not failed.any():
            return self
        excluded = self.excluded.with_more(failed, self.names, said, self.original, self.columns)
        excluded = attrs.evolve(excluded, panel=self.excluded.panel or self.panel)
        return attrs.evolve(self.take(~failed), excluded=excluded, reread=self.reread)

    def answered(self, choice: Choice) -> "DecisionTable":
        """The table under one of the choices of a doubt."""
        offering = (d for d in self.doubts if choice.keywords in [c.keywords for c in d.choices])
        doubt = next(offering, None)
        options = self.options.adding(choice.keywords)
        # The reader built this table on one choice of each of its own doubts, and may have
        # dropped cells that another choice needs. So the file is read again.
        if choice.keywords.keys() - TABLE_OPTIONS or (doubt and not doubt.topic and self.reread):
            if self.reread is None:
                raise unanswered(
                    [doubt or Doubt("Read the table again for this answer:", [choice])]
                )
            return self.reread(options)
        table = attrs.evolve(self, doubts=tuple(d for d in self.doubts if d is not doubt))
        directions = {"cost": options.cost, "benefit": options.benefit}
        return table.with_options(read_options({**choice.keywords, **directions}))

    def take(self, rows: ArrayLike) -> Self:
        """The items at these indices from 0, which may repeat, or where a mask is true."""
        try:
            at = np.arange(len(self))[np.atleast_1d(np.asarray(rows))]
        except IndexError:
            raise InputError(
                f"rows must be indices from 0 to {len(self) - 1}, or one true or false an item."
            ) from None
        return attrs.evolve(
            self,
            names=self.names.gather(at),
            excluded=Excluded(),
            columns=[seal(cells[at]) for cells in self.columns],
            descriptions=self.descriptions[at] if self.descriptions.width else self.descriptions,
            truth=None if self.truth is None else self.truth.gather(at),
            panel=None if self.panel is None else self.panel.take(at),
            item_weights=None if self.item_weights is None else seal(self.item_weights[at]),
            original=self.original[at] if self.original.width else self.original,
            reread=None,
        )

    def to_frame(self) -> pl.DataFrame:
        """The names and the cells as read, null where blank. An IF criterion is X_mu and X_nu."""
        parts = [("name", self.names)]
        for criterion, cells in zip(self.criteria, self.columns, strict=True):
            for part, values in kind_of(criterion).to_columns(cells).items():
                parts.append((f"{criterion.name}_{part}" if part else criterion.name, values))
        headers = distinct(name for name, _ in parts)
        return pl.DataFrame([part.alias(h) for h, (_, part) in zip(headers, parts, strict=True)])


def table_of(
    book: Book, options: ReadOptions, file: Path | None = None, terms_file: Path | None = None
) -> DecisionTable:
    """The table in a book. `file` and `terms_file` are only recorded."""

    def finish(fields: dict[str, Any], final: ReadOptions) -> DecisionTable:
        # Only a table with open doubts keeps the file's cells, to try their choices on.
        again = (
            partial(table_of, book, file=file, terms_file=terms_file) if fields["doubts"] else None
        )
        table = DecisionTable(
            **fields, options=final, file=file, terms_file=terms_file, reread=again
        )
        must_haves = [
            f"{f.name}={f.must_be}" for f in table.as_read.fields if f.role == "must-have"
        ]
        return table.with_options(final.adding({"require": must_haves}) if must_haves else final)

    return read(book, options, finish)


def read_options(keywords: Mapping[str, Any]) -> ReadOptions:
    """A caller's keywords, checked, with any file of terms read."""
    if isinstance(terms := keywords.get("terms"), str | os.PathLike) and not is_order(terms):
        keywords = {**keywords, "terms": read_terms(terms, keywords.get("kind"))}
    return ReadOptions.from_keywords(keywords)


@documented(options_of(ReadOptions))
def read_table(source: Source | Book, **options: Unpack[ReadKeywords]) -> DecisionTable:
    """Read the table in a text file, a workbook or Parquet. In doubt, the error has `doubts`.

    `source` is a path, an open file, "-" for standard input, or a `Book`. A column is given by its
    name or its position from 1, and several as a sequence or as comma-separated text. `range`,
    `expert_weights` and `terms` may be mappings, the last of each word to (mu, nu).
    """
    reading, terms = read_options(options), options.get("terms")
    terms_file = file_of(terms) if isinstance(terms, str | os.PathLike) else None
    book = source if isinstance(source, Book) else open_book(source, reading.encoding)
    return table_of(
        book, reading, file_of(book.name if isinstance(source, Book) else source), terms_file
    )

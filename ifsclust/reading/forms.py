"""Exports of online forms, and the layouts in which people rate the same items."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import attrs
import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ifsclust.errors import InputError, counted
from ifsclust.labels import flag, fold, split_names
from ifsclust.reading.column_pairs import result_columns
from ifsclust.reading.column_types import classify
from ifsclust.reading.identifiers import addresses, holds_scores, labels_of, shown_experts
from ifsclust.reading.keywords import (
    DIRECTIONS,
    EXPERT,
    EXPERT_WEIGHT,
    PARTS,
    bookkeeping,
    header_matches,
    is_expert_header,
    is_name_header,
    words,
)
from ifsclust.reading.reshaping import (
    ABSENT,
    criteria_share,
    either_way,
    headed,
    ignored,
    kinds_of,
    named,
    passed_over,
    rearranged,
)
from ifsclust.reading.sheet import Sheet

_BRACKETED = r"(?s)(.*\S)\s*\[(.+)\]"
_DASHED = r"(?s)(.*\S)\s+[-–]\s+(.+)"
_DOTTED = r"(?s)(.*[^\s0-9])\.(\w.*)"
_ONE_EXPERT = rf"(?:{EXPERT}|e) ?[0-9]{{1,2}}"
_BY_EXPERT = (rf"(?i)(.*[^\W_])[\W_]+({_ONE_EXPERT})\)?", rf"(?i)({_ONE_EXPERT})[\W_]+(.+)")
_PERSON = rf"((your|full) )?name|{words('respondent')}( ?{words('expert suffix')})?"
_RATES = rf".*\b{words('rates')}.*"
_NUMBERING = r"(q?[0-9]+[a-z]?\W+)?"
_ASKS = rf"(?!{_NUMBERING}{words('not which')} )(.*\W)?{words('item', 'rated thing')}(\W.*)?"
_LONGEST = 500
_CLEAR = 0.2


class Grid(NamedTuple):
    """Columns whose headers cross two lists, as `Quality [Acme]` does."""

    stems: list[str]
    labels: list[str]
    columns: dict[tuple[str, str], int]

    def swapped(self) -> "Grid":
        return Grid(self.labels, self.stems, {(b, a): at for (a, b), at in self.columns.items()})


def detect_grid(sheet: Sheet) -> bool:
    """Whether the columns cross criteria with items, or with experts."""
    if (grid := _grid(sheet)) is None:
        return False
    if len(grid.stems) < 2:
        return _is_one_question(sheet, grid)
    if _by_experts(sheet, grid):
        return True
    if _is_form(sheet):
        # Two batteries of statements on one scale are no grid, but they do not cross either.
        if abs(_lean(grid)) > _CLEAR or sheet.options.like:
            return True
    elif (
        not all(_is_rating(sheet, at) for at in list(grid.columns.values())[:20])
        or sheet.options.id is not None
        or sheet.options.use
    ):
        return False
    stem, label = grid.stems[0], grid.labels[0]
    ways = {
        f"{label!r} and the like": "--layout grid",
        f"{stem!r} and the like": f"--layout grid {flag('id', stem)}",
        "the rows": "--layout rows",
    }
    if len(names := [name for name in sheet.cells.columns if is_name_header(name)]) == 1:
        rated = f"--layout grid {flag('id', names[0])}"
        ways[f"the rows, with experts such as {label!r}"] = rated
    raise either_way(sheet, "its headers cross two lists, so the items are in doubt.", ways)


def reshape_grid(sheet: Sheet) -> Sheet:
    """A row for each row and label, and a column for each stem."""
    if (grid := _grid(sheet)) is None:
        raise InputError(
            f"{sheet.source} has no headers such as 'Quality [Acme]'. Pass --layout rows"
        )
    given = None if sheet.options.id is None else fold(str(sheet.options.id))
    others = [at for at in range(sheet.cells.width) if at not in grid.columns.values()]
    if rated := _by_experts(sheet, grid) or (grid if named(sheet, sheet.options.id) else None):
        stems = "|".join(re.escape(fold(stem)) for stem in rated.stems)
        merged = f"({stems}) {words('total', 'statistic')}|{words('total', 'statistic')} ({stems})"
        sums = {at for at in others if header_matches(merged, sheet.cells.columns[at])}
        kept = [at for at in others if at not in ignored(sheet) | sums]
        long = _melted(sheet, rated, kept, "expert", rated.labels)
        return attrs.evolve(long, found={**long.found, "expert": len(kept) + 1}).noted(
            f"Read a column for each expert and criterion.{passed_over(sheet, sums)} To keep each "
            "as a criterion, pass --layout rows."
        )
    if given in [*map(fold, grid.stems)] or (given is None and _lean(grid) < -_CLEAR):
        grid = grid.swapped()
    weight = headed(sheet, f"{EXPERT_WEIGHT}|{words('survey weight')}", others)
    person = _respondent(sheet, others)
    kept = [] if weight is None else [weight]
    long = _melted(sheet, grid, kept, "item", _without_shared_words(grid.labels))
    rows = np.repeat(np.arange(sheet.cells.height), len(grid.labels))
    names = None if person is None else labels_of(sheet.cells.to_series(person))
    if names is None or names.has_nulls() or names.is_duplicated().any():
        names = _numbered(sheet.cells.height)
    long = long.with_column("expert", shown_experts(names, sheet.options).gather(rows))
    unused = set(others) - {person, weight, *bookkeeping(sheet.cells.columns)}
    found = {**long.found, "id": len(kept) + 1, "expert": long.cells.width}
    return attrs.evolve(long, found=found).noted(
        f"Read a form's grid: each row is an expert who rated {counted(len(grid.labels), 'item')}."
        f"{passed_over(sheet, unused)} To group the respondents, pass --layout rows."
    )


def detect_responses(sheet: Sheet) -> bool:
    """Whether a form has one response to a row, and a question that asks for the item."""
    return not (sheet.options.layout or sheet.found) and _item_question(sheet) is not None


def reshape_responses(sheet: Sheet) -> Sheet:
    if (item := _item_question(sheet)) is None:
        return sheet
    cells = sheet.cells
    person = _respondent(sheet, [at for at in range(cells.width) if at != item])
    rated = (
        None if person is None else pl.DataFrame([labels_of(cells[:, j]) for j in (person, item)])
    )
    if person is None or rated is None or rated[:, 0].has_nulls() or rated.is_duplicated().any():
        sheet, person = sheet.with_column("expert", _numbered(cells.height)), cells.width
    return attrs.evolve(sheet, found={"id": item + 1, "expert": person + 1}).noted(
        f"Read each row as one expert's response, on the item in {cells.columns[item]!r}. To "
        "group the responses, pass --layout rows."
    )


def detect_joined(sheet: Sheet) -> bool:
    """Whether this is an export of several experts, whose cells list them all: "good | fair"."""
    return bool(result_columns(sheet.cells.columns)) and _joined_experts(sheet) is not None


def reshape_joined(sheet: Sheet) -> Sheet:
    if (experts := _joined_experts(sheet)) is None:
        return sheet
    counts = labels_of(sheet.cells.to_series(experts)).str.count_matches(" | ", literal=True)
    sizes = counts.fill_null(0).to_numpy().astype(np.int64) + 1
    rows = np.repeat(np.arange(len(sizes)), sizes)
    turn = pl.Series(np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows])

    def parted(cells: pl.Series) -> pl.Series:
        if cells.dtype != pl.String:
            return cells
        parts = cells.str.split(" | ")
        return parts.list.get(turn, null_on_oob=True).zip_with(parts.list.len() > 1, cells)

    cells = pl.DataFrame(map(parted, sheet.cells[rows]))
    long = sheet.reshaped(cells, rows[:, None], np.arange(cells.width))
    return attrs.evolve(long, found={"expert": experts + 1})


def _joined_experts(sheet: Sheet) -> int | None:
    """The column whose cells list different names, the same ones for most items."""
    found = []
    for at, cells in enumerate(sheet.cells):
        if cells.dtype == pl.String and cells.head(100).str.contains(" | ", literal=True).any():
            parts = cells.head(100).str.split(" | ")
            own = (parts.list.n_unique() == parts.list.len()).all()
            if own and (is_expert_header(cells.name) or cells.head(100).n_unique() == 1):
                people = header_matches(_PERSON, cells.name), addresses(cells.head(1)).all()
                found.append((is_expert_header(cells.name), *people, -at))
    return -max(found)[-1] if found else None


def _grid(sheet: Sheet) -> Grid | None:
    """The largest block of headers whose stems share their labels."""
    headers = [name if len(name) < _LONGEST else "" for name in sheet.cells.columns]
    unused = ignored(sheet)
    if bookkeeping(headers):
        headers = _with_questions(headers)
    for pattern in (_BRACKETED, _DASHED, *_BY_EXPERT, *[_DOTTED] * bool(bookkeeping(headers))):
        matches = ((at, re.fullmatch(pattern, name)) for at, name in enumerate(headers))
        columns = {
            (match[1], match[2]): at
            for at, match in matches
            if match and at not in unused and fold(match[2]) not in PARTS
        }
        # "Price [cost]" gives a direction, but "Acme [Cost]" stands beside "Acme [Quality]".
        crossing = {stem for stem, label in columns if fold(label) not in DIRECTIONS}
        columns = {key: at for key, at in columns.items() if key[0] in crossing}
        asked: dict[str, dict[str, None]] = {}
        for stem, label in columns:
            asked.setdefault(stem, {})[label] = None
        if not asked:
            continue
        usual = max(asked.values(), key=len).keys()
        stems = [stem for stem, own in asked.items() if 2 * len(own.keys() & usual) > len(usual)]
        labels = list({label: None for stem in stems for label in asked[stem]})
        if len(labels) > 1:
            return Grid(stems, labels, {key: at for key, at in columns.items() if key[0] in stems})
    return None


def _with_questions(headers: Sequence[str]) -> list[str]:
    """Microsoft Forms heads a second grid's rows Acme2 and Brin2, and leaves the questions out."""
    again = {name for name in headers if name and f"{name}2" in headers}
    parts = (re.fullmatch(r"(?s)(.*?)([0-9]{0,2})", name) for name in headers)
    return [
        f"Question {part[2] or 1} [{part[1]}]" if part and part[1] in again else name
        for name, part in zip(headers, parts, strict=True)
    ]


def _is_one_question(sheet: Sheet, grid: Grid) -> bool:
    """A form's one grid may list items, or else aspects on which to group the respondents."""
    first = next(iter(grid.columns.values()))
    if not (_is_form(sheet) and sheet.cells.columns[first].endswith("]")):
        return False
    statements = any(len(label.split()) > 3 for label in grid.labels)
    if statements or criteria_share(grid.labels) > 0 or not _is_rating(sheet, first):
        return False
    if sheet.options.like is not None:
        return True
    if sheet.options.id is not None or _item_question(sheet) is not None:
        return False
    ways = {f"{grid.labels[0]!r} and the like": "--layout grid", "the rows": "--layout rows"}
    raise either_way(sheet, "the items could be the respondents, or what they rate.", ways)


def _lean(grid: Grid) -> float:
    """How much better the stems read as criteria than the labels do. Statements read so."""

    def share(labels: Sequence[str]) -> float:
        own = _without_shared_words(labels)
        stated = [header_matches(f".+ {words('statement')} .+", label) for label in own]
        return max(criteria_share(own), float(np.mean(stated)) or -1)

    return share(grid.stems) - share(grid.labels)


def _by_experts(sheet: Sheet, grid: Grid) -> Grid | None:
    """The grid with the experts as its labels, if either list is one of experts."""
    # E1 and E2 may be what a form's respondents rate.
    expert = EXPERT if _is_form(sheet) else f"({EXPERT}|e(?= ?[0-9]))"
    for turned in grid, grid.swapped():
        if all(re.fullmatch(rf"{expert} ?[0-9a-z]?[0-9]?", fold(x)) for x in turned.labels):
            return turned
    return None


def _melted(
    sheet: Sheet, grid: Grid, kept: Sequence[int], header: str, labels: Sequence[str]
) -> Sheet:
    """The `kept` columns, the labels under a `header`, and a column for each stem."""
    height = sheet.cells.height
    rows = np.repeat(np.arange(height), len(labels))
    columns: list[tuple[str, ArrayLike, ArrayLike]] = [
        *((sheet.cells.columns[at], rows, at) for at in kept),
        (header, rows, next(iter(grid.columns.values()))),
    ]
    for stem in grid.stems:
        sides = np.tile([grid.columns.get((stem, label), -1) for label in grid.labels], height)
        columns.append((stem, np.where(sides < 0, ABSENT, rows), sides.clip(0)))
    long = rearranged(sheet, columns)
    named = pl.Series(long.cells.columns[len(kept)], list(labels) * height)
    return attrs.evolve(long, cells=long.cells.with_columns(named))


def _without_shared_words(labels: Sequence[str]) -> list[str]:
    """Of "How do you rate Acme?" and "How do you rate Borealis?", the names."""
    parts = [label.rstrip("?:").split() for label in labels]
    places = (zip(*(part[::way] for part in parts), strict=False) for way in (1, -1))
    start, end = (len([*takewhile(lambda said: len(set(said)) == 1, each)]) for each in places)
    if start and all(len(part) > start and len(part[start]) < 3 for part in parts):
        start -= 1  # A number or a letter keeps its noun: "course 2".
    short = [" ".join(part[start : len(part) - end]) for part in parts]
    return short if start + end > 1 and all(short) else list(labels)


def _is_form(sheet: Sheet) -> bool:
    respondent = rf"{words('respondent')}( ?{words('expert suffix')})?"
    headers = sheet.cells.columns
    people = any(is_expert_header(name) or header_matches(respondent, name) for name in headers)
    return people or bool(bookkeeping(headers))


def _is_rating(sheet: Sheet, at: int) -> bool:
    column = classify(sheet.cells[:200, [at]], sheet.vocabulary)[0]
    return column.kind == "if" or holds_scores(column)


def _respondent(sheet: Sheet, among: Sequence[int]) -> int | None:
    """The column that says who answered: by name if it can, and else by address."""
    if given := named(sheet, sheet.options.expert):
        return given[0]
    filled = [at for at in among if not labels_of(sheet.cells.to_series(at)).has_nulls()]
    headers = sheet.cells.columns

    def candidates() -> Iterator[int]:
        yield from (at for at in filled if is_expert_header(headers[at]))
        yield from (at for at in filled if header_matches(_PERSON, headers[at]))
        yield from (at for at in filled if addresses(sheet.cells.to_series(at).head(20)).all())

    # A long number of the form's own is no name to show.
    return next((at for at in candidates() if fold(headers[at]) != "respondent id"), None)


def _numbered(count: int) -> pl.Series:
    return "Expert " + pl.int_range(1, count + 1, eager=True).cast(pl.String)


def _item_question(sheet: Sheet) -> int | None:
    headers, options = sheet.cells.columns, sheet.options
    if not (own := bookkeeping(headers)):
        return None
    kinds, given = kinds_of(sheet), named(sheet, options.id)
    unused = {*own, *ignored(sheet), *named(sheet, options.category), *named(sheet, options.truth)}
    asked = [
        at
        for at in given or [at for at in range(len(headers)) if at not in unused]
        if kinds[at] == "text" and not is_expert_header(headers[at])
        if 1 < sheet.cells.to_series(at).n_unique() < sheet.cells.height
    ]
    if not asked or len(split_names(options.id or ())) > 1:
        return None
    # A log of orders has a timestamp and a supplier too, but amounts where a form has ratings.
    valued = [at for at, kind in enumerate(kinds) if kind in ("number", "if") and at not in own]
    if "if" not in kinds and 2 * sum(_is_rating(sheet, at) for at in valued) <= len(valued):
        return None
    if given:
        return asked[0]
    likely = [at for at in asked if header_matches(_ASKS, headers[at])]
    plain = rf"{words('item', 'rated thing')}( name)?:?"
    which = f"{_NUMBERING}(which|what|who){_RATES}"
    for pattern, among in (_RATES, likely), (plain, likely), (which, asked):
        if (at := headed(sheet, pattern, among)) is not None:
            return at
    if (at := _answered_for(sheet, asked)) is not None:
        return at
    if not likely or options.like:
        return None
    question = headers[likely[0]]
    ways = {f"the answers to {question!r}": flag("id", question), "the rows": "--layout rows"}
    raise either_way(sheet, "the items could be the responses, or what they rate.", ways)


def _answered_for(sheet: Sheet, asked: Sequence[int]) -> int | None:
    """Where people answer several times, the column that tells one person's answers apart."""
    person = _respondent(sheet, range(sheet.cells.width))
    if person is None or 3 * sheet.cells[:, person].n_unique() > 2 * sheet.cells.height:
        return None
    others = (at for at in asked if at != person)
    return next((at for at in others if sheet.cells[:, [person, at]].is_unique().all()), None)

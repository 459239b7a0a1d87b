"""Which blocks of a file are its table, and how several of them join."""

import re
from collections.abc import Sequence

import attrs

from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, counted, listed
from ifsclust.labels import distinct, find_column, fold, split_names
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area
from ifsclust.reading.formats import Book
from ifsclust.reading.guess.cells import RATING, Cells, factors_by_sheet
from ifsclust.reading.guess.lines.arrangement import guess_block, notes_on
from ifsclust.reading.guess.lines.draft import NONE
from ifsclust.reading.guess.lines.header import check_widths
from ifsclust.reading.guess.tables.candidates import Candidate, candidates_in, drafted, is_working
from ifsclust.reading.guess.tables.keys import block_of
from ifsclust.reading.guess.tables.side_tables import Legend, traits_beside
from ifsclust.reading.guess.words import PASSING, header_matches, words
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import Block, Field
from ifsclust.reading.sheet import quoted

# In a workbook that ifsclust wrote, the sheets before `items` are for people.
_EXPORTED = {"answer", "items", "settings"}
_MOST_CHOICES = 8


@attrs.define
class Proposal:
    """Where the values are, and what their arrangement shows of the criteria.

    Attributes:
        fields: Those that the arrangement settles, such as the sum of a price's lines.
        shared: What holds for every criterion, such as what a blank counts as.
        legends: The tables of words and numbers that stand beside the values.
    """

    blocks: list[Block] = attrs.Factory(list)
    fields: list[Field] = attrs.Factory(list)
    shared: dict[str, float] = attrs.Factory(dict)
    legends: list[Legend] = attrs.Factory(list)
    doubts: list[Doubt] = attrs.Factory(list)
    notes: list[str] = attrs.Factory(list)


def named_sheets(book: Book, options: ReadOptions) -> list[str]:
    if options.sheet is not None and book.titles == [""]:
        raise InputError(f"{book.name} is not a workbook, so it has no sheets. Leave out --sheet.")
    wanted = () if options.sheet is None else split_names(options.sheet, book.titles)
    return [book.titles[find_column(name, book.titles, "sheet")] for name in wanted]


def propose_blocks(book: Book, options: ReadOptions) -> Proposal:
    """Find the table. Where several blocks could be it, ask."""
    asked, vocabulary = named_sheets(book, options), options.vocabulary()
    titles = (
        ["items"]
        if _EXPORTED.issubset(book.titles) and not asked
        else [*dict.fromkeys([*asked, *book.shown])]
    )
    grids = [grid for grid in map(book.grid, titles) if len(grid.rows)]
    if not grids:
        raise InputError(f"{book.name} is empty. Give a table with one row for each item.")
    factors, faults = factors_by_sheet(grids), list[InputError]()
    found, blocks = list[Candidate](), list[Cells]()
    for grid in grids:
        key = grid.title, vocabulary.terms, vocabulary.missing
        if (sheet := book.looked_at.get(key)) is None:
            sheet = book.looked_at[key] = Cells.of(grid, vocabulary, factors.get(grid.title, ()))
        chosen = grid.title in asked or not asked
        own, parts = candidates_in(
            sheet,
            options if chosen else ReadOptions(),
            faults if chosen and not options.area else [],
        )
        if options.area and chosen:
            own = list(drafted(_areas(sheet, options), options, faults))
        found += own if chosen else []
        blocks += parts
    if not found:
        raise (
            faults[0]
            if faults
            else InputError(
                f"{book.name} has nothing in {'that area' if options.area else 'that sheet'}."
            )
        )
    chosen_ones = found[:1] if len(found) == 1 else _choose(book, found, options, asked)
    proposal = _joined(chosen_ones, options)
    apart = [
        cells
        for cells in blocks
        if not any(each.draft.cells.holds(cells.grid.title, cells.area) for each in chosen_ones)
    ]
    proposal.legends = [
        legend for legend in map(chosen_ones[0].legend_in, apart[:100]) if len(legend) > 1
    ]
    main = chosen_ones[0].draft
    lacking = [
        role
        for role in ("weights", "directions")
        if not any(
            main.having(axis, role, "maxima" if role == "weights" else role, "order")
            for axis in (ROWS, COLUMNS)
        )
    ]
    if apart and not (main.reshaped or main.sum_name or options.like):
        for block, place in traits_beside(chosen_ones[0].criteria, apart, lacking):
            proposal.blocks.append(block)
            proposal.notes.append(
                f"Took the criteria's {(*block.rows, *block.columns)[0 if block.rows[0].role != 'values' else -1].role} from {place}."
            )
    if apart and not options.area:
        read = listed([each.draft.cells.address for each in chosen_ones], 3)
        proposal.notes.insert(
            0,
            f"Read {read}, not {listed([cells.address for cells in apart], 3)}. Choose otherwise with --sheet or --area.",
        )
    return proposal


def _areas(sheet: Cells, options: ReadOptions) -> list[Cells]:
    if sheet.grid.headers is not None:
        raise InputError(f"{sheet.grid.source} has no lettered columns. Leave out --area.")
    parts = (sheet.within(Area.parse(area)) for area in split_names(options.area or ()))
    return [cells for cells in parts if cells.text.size]


def _choose(
    book: Book, found: list[Candidate], options: ReadOptions, asked: Sequence[str]
) -> list[Candidate]:
    """The one table, or the tables that are one for each expert, or those that the user named."""
    if options.area:
        return [
            each
            for each in found
            if each.draft.cells.grid.title in (asked or [found[0].draft.cells.grid.title])
        ]
    inputs = [each for each in found if not is_working(each, found)] or found
    inputs = [each for each in inputs if not _is_legend(each, inputs)] or inputs
    tables = [each for each in inputs if each.is_table] or [max(inputs, key=lambda each: each.size)]
    tables = [each for each in tables if not _only_lists(each, tables)] or tables
    # What the sheet's own formulas work on is the table.
    used = [
        each
        for each in tables
        if any(other.uses(each) for other in found)
        or each.draft.having(1 - each.draft.items, "total")
    ]
    first = max(
        used or tables,
        key=lambda each: (
            4 * each.size > max(x.size for x in used or tables),
            _sureness(each)[0],
            -tables.index(each),
        ),
    )
    first = next((each for each in tables if each.expert), first)
    summaries = words("summary sheet")
    alike = [
        each
        for each in inputs
        if each is first
        or (
            each.shares_criteria(first)
            and not header_matches(summaries, each.draft.cells.grid.title)
            and (each.shares_items(first) or each.expert)
        )
    ]
    rated = all(
        (each.array("kind") == RATING).any()
        and each.draft.cells.grid.title
        and not re.search(rf"\b{words('version')}\b", fold(each.draft.cells.grid.title))
        for each in alike
    )
    apart = len({each.draft.cells.grid.title for each in alike}) == len(alike)
    experts = len(alike) > 1 and (
        all(each.expert for each in alike)
        or (rated and apart)
        or _by_sheets(options)
        or len(asked) > 1
    )
    groups = [alike if experts else [first]]
    groups += [
        [each]
        for each in tables
        if each not in groups[0]
        and (
            each in used
            or not used
            or each.shares_items(first)
            or (each is tables[0] and 2 * each.size > first.size)
        )
    ]
    groups = [
        group
        for group in groups
        if group is groups[0] or not _is_minor(group[0], first, bool(used))
    ]
    # Sheets of prices or must-haves show which way they run by the items that they share.
    sure = max((g[0] for g in groups), key=_sureness)
    groups = [[_turned_to(each, sure, options) for each in group] for group in groups]
    if len(groups) == 1:
        return groups[0]
    joined = [each for group in groups for each in group if each.shares_items(sure)]
    if len(asked) > 1:
        return joined if len(joined) >= len(asked) else [each for group in groups for each in group]
    if _by_sheets(options):
        return groups[0]
    raise unanswered([_which_table(book, groups, joined, tables)])


def _which_table(
    book: Book, groups: list[list[Candidate]], joined: list[Candidate], tables: list[Candidate]
) -> Doubt:
    def keywords(chosen: Sequence[Candidate]) -> dict[str, list[str]]:
        sheets = list(dict.fromkeys(each.draft.cells.grid.title for each in chosen))
        named = {"sheet": sheets} if len(book.titles) > 1 else {}
        if len(sheets) > 1 or (
            named and sum(x.draft.cells.grid.title in sheets for x in tables) == len(chosen) == 1
        ):
            return named
        return named | {"area": [str(each.draft.cells.area) for each in chosen]}

    def label(chosen: Sequence[Candidate]) -> str:
        one = chosen[0]
        if len(chosen) > 1:
            return listed([each.draft.cells.address for each in chosen], 4)
        names = listed([quoted(name) for name in one.criteria if name], 3) or counted(
            len(one.criteria), "column"
        )
        return f"{one.draft.cells.address}, with {counted(len(one.items), 'item')} rated on {names}"

    choices = [Choice(label(group), keywords(group)) for group in groups[:_MOST_CHOICES]]
    if len(joined) > max(map(len, groups)):
        same = all(each.shares_criteria(joined[0]) for each in joined)
        together = Choice(
            f"{label(joined)}, {'each as one expert' if same else 'joined by item'}",
            keywords(joined),
        )
        choices.insert(1 if same or len(keywords(joined).get("sheet", ())) < 2 else 0, together)
    return Doubt(f"{book.name} holds several tables. Which should be read?", choices)


def _by_sheets(options: ReadOptions) -> bool:
    return fold(str(options.expert)) == "sheets"


def _sureness(candidate: Candidate) -> tuple[bool, bool]:
    """Weights show which way a table runs."""
    draft = candidate.draft
    return bool(draft.having(draft.items, "weights", "maxima")), not draft.doubts


def _turned_to(candidate: Candidate, sure: Candidate, options: ReadOptions) -> Candidate:
    draft = candidate.draft
    if candidate is sure or draft.reshaped or (candidate.shares_items(sure) and not draft.doubts):
        return candidate
    try:
        return Candidate(guess_block(draft.cells, options, sure.items))
    except InputError:
        return candidate


def _is_legend(candidate: Candidate, others: Sequence[Candidate]) -> bool:
    """Whether a block explains the words that fill another."""
    for other in others if len(others) < 30 else ():
        known = set(map(fold, other.legend_in(candidate.draft.cells)))
        if other is not candidate and len(known) > 1:
            text = other.draft.along(other.draft.items, other.draft.cells.text)[other.lines[0]]
            columns = (
                set(map(fold, text[:, at])) for at in other.draft.body(1 - other.draft.items)
            )
            if any(len(said) > 1 and said <= known for said in columns):
                return True
    return False


def _only_lists(candidate: Candidate, tables: Sequence[Candidate]) -> bool:
    """Whether a block has a line for each criterion of a table, as a list of weights has."""
    draft = candidate.draft
    if draft.having(draft.items, "weights") and draft.having(1 - draft.items, "total"):
        return False
    labels = [set(map(fold, line)) for line in (*draft.cells.text[:3], *draft.cells.text.T[:3])]
    for other in tables if len(tables) < 100 else ():
        names = set(map(fold, other.criteria)) - {""}
        if (
            other is not candidate
            and names
            and candidate.size < other.size
            and not candidate.shares_items(other)
        ) and (
            any(2 * len(names & line) > len(names) for line in labels)
            and min(candidate.array("kind").shape) <= 3
        ):
            return True
    return False


def _is_minor(candidate: Candidate, first: Candidate, confirmed: bool) -> bool:
    """A cover, a list or a summary of results is small beside the table that it belongs to."""
    narrow = min(len(candidate.lines[0]), len(candidate.lines[1])) < 3
    return candidate.size * (2 if narrow else 20) < first.size and not (
        candidate.shares_items(first)
        and (candidate.draft.items == COLUMNS or candidate.shares_criteria(first))
    )


def _expert_name(candidate: Candidate, by_sheet: bool) -> str:
    title = candidate.draft.cells.grid.title
    if by_sheet and not header_matches(words("default sheet"), title):
        return title
    return candidate.expert or (title if by_sheet else next(iter(candidate.titles), "Expert"))


def _joined(chosen: Sequence[Candidate], options: ReadOptions) -> Proposal:
    proposal = Proposal()
    twins = [
        each
        for each in chosen
        if len(chosen) > 1
        and any(
            each is not other
            and each.shares_criteria(other)
            and (each.shares_items(other) or each.expert)
            for other in (*chosen[:20], chosen[-1])
        )
    ]
    twins = twins or (list(chosen) if _by_sheets(options) else [])
    sheets = len({each.draft.cells.grid.title for each in twins}) == len(twins)
    names = distinct(_expert_name(each, sheets) for each in twins)
    experts = dict(zip(map(id, twins), names, strict=True))
    # The main table comes first, since it gives the items their order.
    for each in sorted(chosen, key=lambda each: id(each) not in experts):
        draft = each.draft
        check_widths(draft)
        if stops := [doubt for doubt in draft.doubts if doubt.stops]:
            raise unanswered(stops[:1])
        if id(each) in experts:
            draft.block["expert"] = experts[id(each)]
        if len(chosen) > 1 and draft.items == ROWS and draft.side != NONE and not draft.reshaped:
            draft.give(COLUMNS, draft.named(options.id) or draft.side, "items")
        proposal.blocks.append(block_of(draft))
        proposal.doubts += draft.doubts
        proposal.notes += notes_on(draft)
        proposal.shared |= draft.fields if len(chosen) == 1 else {}
        said = {fold(x) for x in each.array("text").flat} - {""}
        if len(chosen) > 1 and said and said <= PASSING.keys():
            proposal.fields += [Field(name, "must-have", kind="text") for name in each.criteria]
        elif draft.sum_name:
            weight = next(
                (m[1] for x in each.titles if (m := re.search(r"([0-9][0-9.,]* ?%)", x))), ""
            )
            proposal.fields.append(
                Field(draft.sum_name, columns=distinct(each.criteria), form="sum", weight=weight)
            )
    if twins:
        proposal.notes.insert(
            0, "Read each table as one expert's ratings. For a single one, pass --sheet."
        )
    proposal.notes = list(dict.fromkeys(proposal.notes))
    return proposal

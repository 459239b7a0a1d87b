"""The blocks of a reading: the chosen tables, and the weights and legends beside them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from ifsclust.criteria.criterion import Direction
from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, listed
from ifsclust.reading.apply.locate import COLUMNS, ROWS, Area
from ifsclust.reading.formats import Book
from ifsclust.reading.formats.grid import Grid
from ifsclust.reading.guess.cells import Cells, factors_by_sheet, is_long
from ifsclust.reading.guess.lines.arrangement import notes_on
from ifsclust.reading.guess.lines.draft import NONE, Draft
from ifsclust.reading.guess.lines.header import check_widths
from ifsclust.reading.guess.stated import StatedRole, refuse_unmatched, stated_roles
from ifsclust.reading.guess.tables.candidate import Candidate
from ifsclust.reading.guess.tables.candidates import (
    Drafter,
    blocks_under,
    candidates_in,
    is_working,
)
from ifsclust.reading.guess.tables.choice import by_sheets, choose_tables
from ifsclust.reading.guess.tables.keys import block_of
from ifsclust.reading.guess.tables.side_tables import Legend, SideLine, traits_beside
from ifsclust.reading.guess.words import PASSING, header_matches, words
from ifsclust.reading.judgments import refuse_pairwise
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.record import FIELD_ROLES, Block, Field
from ifsclust.text.labels import distinct, find_column, fold, split_names

# A workbook with these sheets was written by ifsclust. Only its sheet "items" holds the table.
_EXPORTED = {"answer", "items", "settings"}
_MOST_SIDE_TABLES, _MOST_RIVALS = 100, 5


@attrs.define
class Proposal:
    """Where the values are, and what their arrangement shows of the criteria.

    Attributes:
        fields: Those that the arrangement settles, such as the sum of a price's lines.
        blank, direction: As for a `Draft`, if there is only one.
        labels: The labels of the rows and columns, from which an error suggests one.
        matched: The entries of --role that have named something so far.
        legends: The tables of words and numbers that stand beside the values.
    """

    blocks: list[Block] = attrs.Factory(list)
    fields: list[Field] = attrs.Factory(list)
    blank: float | None = None
    direction: Direction | None = None
    labels: list[str] = attrs.Factory(list)
    matched: set[StatedRole] = attrs.Factory(set)
    legends: list[Legend] = attrs.Factory(list)
    doubts: list[Doubt] = attrs.Factory(list)
    notes: list[str] = attrs.Factory(list)

    def add_labels(self, draft: Draft) -> None:
        self.labels += [*draft.headers, *draft.labels(ROWS)]
        self.labels += [line.criterion for line in draft.lines[COLUMNS].values()]
        self.labels += [line.item for line in draft.lines[COLUMNS].values()]
        self.matched |= draft.matched


def named_sheets(book: Book, options: ReadOptions) -> list[str]:
    if options.sheet is not None and book.titles == [""]:
        raise InputError(f"{book.name} is not a workbook, so it has no sheets. Leave out --sheet.")
    wanted = () if options.sheet is None else split_names(options.sheet, book.titles)
    return [book.titles[find_column(name, book.titles, "sheet")] for name in wanted]


def propose_blocks(book: Book, options: ReadOptions) -> Proposal:
    """Find the table. Where several blocks could be it, ask."""
    asked = named_sheets(book, options)
    exported = _EXPORTED.issubset(book.titles) and not asked
    titles = ["items"] if exported else dict.fromkeys([*asked, *book.shown])
    grids = [grid for grid in map(book.grid, titles) if len(grid.rows)]
    if not grids:
        raise InputError(f"{book.name} is empty. Give a table with one row for each item.")
    found, blocks, drafter = list[Candidate](), list[Cells](), Drafter(options)
    for grid in grids:
        wanted = grid.title in asked or not asked
        sheet, own = _cells_and_blocks(book, grid, grids, options if wanted else ReadOptions())
        blocks += own
        if wanted and not options.area:
            found += candidates_in(sheet, own, drafter)
        elif wanted and (asked or not found):
            found += drafter.candidates(_areas(sheet, options))
    if not found:
        place = "that area" if options.area else "that sheet"
        raise next(iter(drafter.errors), InputError(f"{book.name} has nothing in {place}."))
    proposal = Proposal()
    for each in found:
        proposal.add_labels(each.draft)
    # A mistyped label is reported before the doubt that it was meant to answer. The roles of fields
    # and of side tables, as in "B2:B6=weights", can be checked only later.
    of_lines = [x for x in stated_roles(options) if x.role not in FIELD_ROLES and ":" not in x.key]
    refuse_unmatched(of_lines, proposal.matched, proposal.labels)
    if not (asked or options.area or options.layout or options.like or options.header is not None):
        _refuse_matrices(book, found)
    chosen = (
        found if len(found) == 1 or options.area else choose_tables(book, found, options, asked)
    )
    _join(proposal, chosen, options)
    on_sheet: dict[str, list[Cells]] = {}
    for each in chosen:
        on_sheet.setdefault(each.sheet, []).append(each.cells)
    apart = [
        block
        for block in blocks
        if not any(x.holds(x.grid.title, block.area) for x in on_sheet.get(block.grid.title, ()))
    ]
    _add_side_tables(proposal, chosen, apart[:_MOST_SIDE_TABLES], options)
    if apart and not options.area:
        read = listed([each.cells.address for each in chosen], 3)
        others = listed([cells.address for cells in apart], 3)
        proposal.notes.insert(
            0, f"Read {read}, not {others}. Choose otherwise with --sheet or --area."
        )
    return proposal


def _refuse_matrices(book: Book, found: Sequence[Candidate]) -> None:
    """Refuse a file whose only tables compare the criteria in pairs, since it has no items."""
    sheets = []
    for each in found:
        if each.is_table and not is_working(each, found):
            if not each.is_square and each.draft.side != NONE:
                return
            sheets.append(each.sheet)
    for sheet in dict.fromkeys(sheets):
        refuse_pairwise(book.grid(sheet))


def _cells_and_blocks(
    book: Book, grid: Grid, grids: Sequence[Grid], options: ReadOptions
) -> tuple[Cells, list[Cells]]:
    """A sheet's cells and its blocks. The book keeps them for when another answer is tried."""
    vocabulary, kept = options.vocabulary(), book.looked_at
    if "factors" not in kept:
        kept["factors"] = factors_by_sheet(grids)
    # Which rows of a long sheet are looked at depends on --role.
    roles = tuple(stated_roles(options)) if is_long(grid) else ()
    if (
        key := (grid.title, vocabulary.terms, vocabulary.missing, options.header, roles)
    ) not in kept:
        sheet = Cells.of(grid, options, kept["factors"].get(grid.title, ()))
        kept[key] = sheet, blocks_under(sheet, options.header)
    sheet, blocks = kept[key]
    return sheet, blocks


def _areas(sheet: Cells, options: ReadOptions) -> list[Cells]:
    if sheet.grid.headers is not None:
        raise InputError(f"{sheet.grid.source} has no lettered columns. Leave out --area.")
    parts = (sheet.within(Area.parse(area)) for area in split_names(options.area or ()))
    return [cells for cells in parts if cells.text.size]


def _add_side_tables(
    proposal: Proposal, chosen: Sequence[Candidate], blocks: Sequence[Cells], options: ReadOptions
) -> None:
    """Take legends from the other blocks, and the weights and directions that the table lacks."""
    main = chosen[0]
    proposal.legends = [legend for legend in map(main.legend_in, blocks) if len(legend) > 1]
    draft = main.draft
    if not blocks or draft.reshaped or draft.sum_name or options.like:
        return
    own = {line.role for lines in draft.lines for line in lines.values()}
    if own & {"maxima", "order"}:
        own.add("weights")
    lacking = [role for role in ("weights", "directions") if role not in own]
    criteria = {fold(name): name for each in chosen for name in each.criteria}
    names = main.criteria if len(chosen) == 1 else list(criteria.values())
    stated = {key: role for _, key, role in stated_roles(options)}
    for role in lacking:
        lines = traits_beside(names, blocks, role)
        places = {line.place for line in lines}
        proposal.matched.update(each for each in stated_roles(options) if each.key in places)
        lines = [line for line in lines if stated.get(line.place) != "ignored"]
        chosen_lines = [line for line in lines if stated.get(line.place) == role]
        for line in (chosen_lines or lines)[:1]:
            proposal.blocks.append(line.block())
            proposal.notes.append(f"Took the criteria's {role} from {line.place}.")
        if role == "weights" and lines and not chosen_lines:
            proposal.doubts += _doubts_about(_rivals(lines), main.cells.grid.source)


def _doubts_about(rivals: Sequence[SideLine], source: str) -> Iterator[Doubt]:
    """Ask which line gives the weights, if there are several, or if nothing shows that it does."""
    choices = [Choice(f"Those in {x.place}", {"role": f"{x.place}=weights"}) for x in rivals]
    if not rivals[0].sure:
        choices.append(Choice("None", {"role": [f"{x.place}=ignored" for x in rivals]}))
    if len(choices) > 1:
        yield Doubt(f"{source}: which numbers are the weights?", choices, False, rivals[0].place)


def _rivals(lines: Sequence[SideLine]) -> list[SideLine]:
    """The likeliest line of weights, and those nearly as likely that weigh otherwise."""
    rivals: list[SideLine] = []
    for line in lines:
        same = any(
            np.allclose(line.shares, each.shares, atol=0.01, equal_nan=True) for each in rivals
        )
        if line.evidence > lines[0].evidence - 2 and not same:
            rivals.append(line)
    return rivals[:_MOST_RIVALS]


def _join(proposal: Proposal, chosen: Sequence[Candidate], options: ReadOptions) -> None:
    """A block for each chosen table. Several are joined by their items' names."""
    experts = _experts(chosen, options)
    rated = {item for each in experts for item in each.items}
    if experts:
        proposal.notes.append(
            "Read each table as one expert's ratings. For a single one, pass --sheet."
        )
    _read_alike(list(experts))
    # The experts' tables come first, since the first block gives the items their order.
    for each in sorted(chosen, key=lambda each: each not in experts):
        draft = each.draft
        if not draft.body(ROWS):
            raise draft.without_items()
        check_widths(draft)
        if stops := [doubt for doubt in draft.doubts if doubt.stops]:
            raise unanswered(stops[:1])
        if each in experts:
            draft.block["expert"] = experts[each]
            each.keep_items(rated)
        if len(chosen) == 1:
            proposal.blank, proposal.direction = draft.blank, draft.direction
        elif draft.items == ROWS and draft.side != NONE and not draft.reshaped:
            draft.give(COLUMNS, draft.named(options.id) or draft.side, "items")
        proposal.blocks.append(block_of(draft))
        proposal.doubts += draft.doubts
        proposal.notes += [note for note in notes_on(draft) if note not in proposal.notes]
        if len(chosen) > 1 and _holds_passes(each):
            proposal.fields += [Field(name, "must-have", kind="text") for name in each.criteria]
        elif draft.sum_name:
            # A title such as "Price (40%)" weighs the sum.
            weight = re.search(r"[0-9][0-9.,]* ?%|$", "\n".join(each.titles))
            parts, share = distinct(each.criteria), weight[0] if weight else ""
            form = "unit prices" if draft.having(COLUMNS, "weights") else "sum"
            proposal.fields.append(Field(draft.sum_name, columns=parts, form=form, weight=share))
            if share:
                proposal.notes.append(
                    f"Took the weight of {draft.sum_name!r}, {share}, from its title."
                )


def _read_alike(tables: Sequence[Candidate]) -> None:
    """Give all copies of one form the roles that most of them have.

    In one expert's copy, a row of marks may look like a total by chance.
    """
    forms: dict[tuple[str, ...], list[Draft]] = {}
    for draft in (each.draft for each in tables if not each.draft.stated):
        forms.setdefault((*draft.labels(ROWS)[1:], "", *draft.headers[1:]), []).append(draft)
    for drafts in forms.values():
        roles = [repr((each.items, each.lines, len(each.doubts))) for each in drafts]
        usual, count = Counter(roles).most_common(1)[0]
        model = drafts[roles.index(usual)]
        for draft, own in zip(drafts, roles, strict=True):
            if own != usual and 2 * count > len(drafts):
                draft.lines = dict(model.lines[ROWS]), dict(model.lines[COLUMNS])
                draft.items, draft.doubts, draft.notes = model.items, model.doubts, model.notes


def _holds_passes(table: Candidate) -> bool:
    said = set(map(fold, table.array("text").flat)) - {""}
    return bool(said) and said <= PASSING.keys()


def _experts(chosen: Sequence[Candidate], options: ReadOptions) -> dict[Candidate, str]:
    """The expert of each table that has a twin: another with the same items and criteria."""

    def has_twin(each: Candidate) -> bool:
        others = (other for other in (*chosen[:20], chosen[-1]) if other is not each)
        return any(
            each.shares_criteria(x) and (each.shares_items(x) or each.expert) for x in others
        )

    twins = list(filter(has_twin, chosen)) or (list(chosen) if by_sheets(options) else [])
    sheet_each = len({each.sheet for each in twins}) == len(twins)

    def name(each: Candidate) -> str:
        if sheet_each and not header_matches(words("default sheet"), each.sheet):
            return each.sheet
        return each.expert or (each.sheet if sheet_each else next(iter(each.titles), "Expert"))

    return dict(zip(twins, distinct(map(name, twins)), strict=True))

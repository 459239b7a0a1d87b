"""Which of a file's candidates are its table. Where several could be, that is a doubt."""

import re
from collections.abc import Sequence

from ifsclust.doubts import Choice, Doubt, unanswered
from ifsclust.errors import InputError, counted, listed
from ifsclust.reading.formats import Book
from ifsclust.reading.guess.cells import RATING
from ifsclust.reading.guess.lines.arithmetic import on_one_scale
from ifsclust.reading.guess.lines.arrangement import guess_block
from ifsclust.reading.guess.tables.candidate import Candidate
from ifsclust.reading.guess.tables.candidates import is_working
from ifsclust.reading.guess.tables.side_tables import legend_of, traits_beside
from ifsclust.reading.guess.words import TOTAL, header_matches, words
from ifsclust.reading.options import ReadOptions
from ifsclust.reading.sheet import quoted
from ifsclust.text.labels import fold

_MOST_CHOICES, _MOST_COMPARED = 8, 30
# The candidates that are read together: one, or one for each expert.
Group = list[Candidate]


def choose_tables(
    book: Book, found: list[Candidate], options: ReadOptions, asked: Sequence[str]
) -> Group:
    """The candidates to read: one table, one for each expert, or those of the `asked` sheets.

    Steps of working, legends, pairwise matrices and lists of weights are ruled out first, as long
    as something remains. If several rivals are left, it raises a doubt.
    """
    inputs = [each for each in found if not is_working(each, found)] or found
    computed = [each for each in found if each.sources]
    inputs = [each for each in inputs if not _is_legend(each, inputs)] or inputs
    tables = [each for each in inputs if each.is_table] or [max(inputs, key=lambda each: each.size)]
    tables = [each for each in tables if not each.is_square] or tables
    tables = [each for each in tables if not _lists_criteria(each, tables)] or tables
    # What the workbook's own formulas work on is most likely the table.
    used = [each for each in tables if each.has_totals or any(x.uses(each) for x in computed)]
    main = next((each for each in tables if each.expert), None) or _likeliest(used or tables)
    groups = [_with_other_experts(main, inputs, by_sheets(options) or len(asked) > 1)]
    tables += [each for each in inputs if each not in tables and _adds_criteria(each, main)]
    for each in tables:
        rival = not used or each in used or each.shares_items(main)
        rival = rival or (each is tables[0] and 2 * each.size > main.size)
        if rival and each not in groups[0] and not _is_minor(each, main):
            groups.append([each])
    # Sheets of prices or must-haves show which way they run by the items that they share.
    sure = max((group[0] for group in groups), key=lambda x: (x.has_weights, not x.draft.doubts))
    groups = [[_turned_like(each, sure, options) for each in group] for group in groups]
    every = [each for group in groups for each in group]
    joined = [each for each in every if each.shares_items(sure)]
    if len(groups) > 1 and len(asked) > 1:
        return joined if len(joined) >= len(asked) else every
    if len(groups) == 1 or by_sheets(options):
        return groups[0]
    raise unanswered([_which_table(book, groups, joined, tables)])


def by_sheets(options: ReadOptions) -> bool:
    """Whether the user said that each sheet is one expert's."""
    return fold(str(options.expert)) == "sheets"


def _likeliest(tables: Sequence[Candidate]) -> Candidate:
    """Of the tables that are not small, the first that has weights, or else the first."""
    largest = max(each.size for each in tables)
    return max(tables, key=lambda each: (4 * each.size > largest, each.has_weights))


def _with_other_experts(main: Candidate, inputs: Sequence[Candidate], stated: bool) -> Group:
    """The tables like the main one, if their titles or their sheets show them to be experts'."""
    alike = [
        each
        for each in inputs
        if each is main
        or (
            each.shares_criteria(main)
            and (each.shares_items(main) or each.expert)
            and not header_matches(words("summary sheet"), each.sheet)
        )
    ]
    # Sheets of ratings are opinions, unless their titles make them versions or years.
    opinions = len({each.sheet for each in alike}) == len(alike) and all(
        RATING in each.array("kind") and not _is_version(each) for each in alike
    )
    return alike if stated or opinions or all(each.expert for each in alike) else [main]


def _is_version(candidate: Candidate) -> bool:
    return bool(re.search(rf"\b{words('version')}\b", fold(candidate.sheet)))


def _which_table(book: Book, groups: list[Group], joined: Group, tables: Group) -> Doubt:
    def keywords(chosen: Group) -> dict[str, list[str]]:
        sheets = list(dict.fromkeys(each.sheet for each in chosen))
        areas = {"area": [str(each.cells.area) for each in chosen]}
        if len(book.titles) == 1:
            return areas
        alone = len(chosen) == 1 and [each.sheet for each in tables].count(sheets[0]) == 1
        return {"sheet": sheets} if alone or len(sheets) > 1 else {"sheet": sheets, **areas}

    choices = [Choice(_label(group), keywords(group)) for group in groups[:_MOST_CHOICES]]
    if len(joined) > max(map(len, groups)):
        same = all(each.shares_criteria(joined[0]) for each in joined)
        how = "each as one expert" if same else "joined by item"
        if same:
            # Taking only the first sheet would drop the marks of the other evaluators.
            alike = on_one_scale(each.array("value") for each in joined)
            unnamed = any(header_matches(words("default sheet"), each.sheet) for each in joined)
            likeliest = alike and not (unnamed or any(map(_is_version, joined)))
        else:
            # Sheets that rate the same items on different criteria are most likely one tender.
            likeliest = not any(each.has_weights and each.has_totals for each in joined)
        likeliest = likeliest and len({each.sheet for each in joined}) > 1
        choices.insert(0 if likeliest else 1, Choice(f"{_label(joined)}, {how}", keywords(joined)))
    return Doubt(f"{book.name} holds several tables. Which should be read?", choices)


def _label(group: Group) -> str:
    if len(group) > 1:
        return listed([each.cells.address for each in group], 4)
    (table,) = group
    names = listed([quoted(name) for name in table.criteria if name], 3)
    criteria = names or counted(len(table.criteria), "column")
    return f"{table.cells.address}, with {counted(len(table.items), 'item')} rated on {criteria}"


def _turned_like(candidate: Candidate, sure: Candidate, options: ReadOptions) -> Candidate:
    """The candidate drafted again, with the items of a surer one as a clue to its own."""
    settled = candidate.shares_items(sure) and not candidate.draft.doubts
    if candidate is sure or candidate.draft.reshaped or settled:
        return candidate
    try:
        return Candidate(guess_block(candidate.cells, options, sure.items))
    except InputError:
        return candidate


def _is_legend(candidate: Candidate, others: Sequence[Candidate]) -> bool:
    """Whether a block explains the words in a column of another, which is not far smaller."""
    if len(legend_of(candidate.cells)) < 2:
        return False
    for other in others[:_MOST_COMPARED]:
        if other is candidate or 3 * other.cells.text.size < candidate.cells.text.size:
            continue
        known, draft = set(map(fold, other.legend_in(candidate.cells))), other.draft
        text = draft.along(draft.items, other.cells.text)[other.lines[0]]
        columns = (set(map(fold, text[:, at])) for at in draft.body(1 - draft.items))
        if len(known) > 1 and any(len(said) > 1 and said <= known for said in columns):
            return True
    return False


def _lists_criteria(candidate: Candidate, tables: Sequence[Candidate]) -> bool:
    """Whether a narrow block only gives the weights or directions of a larger table's criteria."""
    if min(map(len, candidate.lines)) > 3 or (candidate.has_weights and candidate.has_totals):
        return False
    return any(
        candidate.size < other.size
        and not candidate.shares_items(other)
        and not (candidate.shares_criteria(other) and len(candidate.items) > 2)
        and any(
            traits_beside(other.criteria, [candidate.cells], x) for x in ("weights", "directions")
        )
        for other in tables[:_MOST_COMPARED]
    )


def _adds_criteria(candidate: Candidate, main: Candidate) -> bool:
    """Whether a block has criteria of its own for the same items, as a list of prices has."""
    results = f"{TOTAL}|{words('place', 'value')}|"
    own = [name for name in candidate.criteria if not header_matches(results, name)]
    if header_matches(words("summary sheet"), candidate.sheet):
        return False
    return bool(own) and len(candidate.items) > 1 and candidate.shares_items(main)


def _is_minor(candidate: Candidate, main: Candidate) -> bool:
    """Whether a block is so small beside the main one that it must be a cover or a summary."""
    if _adds_criteria(candidate, main):
        return False
    narrow = min(map(len, candidate.lines)) < 3
    return candidate.size * (2 if narrow else 20) < main.size

"""The roles of a block's lines, once it is known which way its items run.

A line along the items is an item, unless it gives weights or directions or is derived. A line
across them is a criterion, unless it heads a category or is derived.
"""

from ifsclust.reading.apply.locate import COLUMNS
from ifsclust.reading.guess.lines import leftovers, traits
from ifsclust.reading.guess.lines.categories import find_categories
from ifsclust.reading.guess.lines.derived_criteria import find_derived_criteria
from ifsclust.reading.guess.lines.derived_items import find_derived_items
from ifsclust.reading.guess.lines.draft import Draft
from ifsclust.reading.guess.lines.totals import check_totals
from ifsclust.reading.guess.lines.working import Working


def find_lines(draft: Draft, working: Working) -> None:
    """Give a role to every line that holds neither an item nor a criterion."""
    leftovers.ask_about_unnamed_rows(draft)
    traits.find_stated_traits(draft, working)
    if draft.items == COLUMNS:
        traits.find_weights_within_categories(draft)
    find_derived_criteria(draft, working)
    if draft.items == COLUMNS:
        find_categories(draft)
    traits.find_weights_by_shape(draft, working)
    find_derived_items(draft, working)
    leftovers.leave_out_lines_without_values(draft)
    check_totals(draft, working)

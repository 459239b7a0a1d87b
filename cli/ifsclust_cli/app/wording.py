"""The library's terms and messages in a buyer's words."""

import re

import ifsclust as ic

# For each role: its color, its label on the sheet, and its text in the menu. A role with no such
# text is shown, but cannot be chosen.
ROLES = {
    "item": ("plain", "Item", "An item, such as a bidder or a product"),
    "criterion": ("plain", "Criterion", "A criterion to judge them on"),
    "items": ("names", "Item names", "The items' names"),
    "criteria": ("criteria", "Criterion names", "The criteria's names"),
    "weights": ("weights", "Weights", "The criteria's weights"),
    "directions": ("weights", "Directions", "Whether more or less is better"),
    "describes": ("describes", "Description", "A description, shown but not scored"),
    "total": ("derived", "Total", "The sheet's own totals"),
    "derived": ("derived", "Worked out", "Worked out from other cells"),
    "ignored": ("ignored", "Left out", "Something to leave out"),
    "experts": ("experts", "Evaluators", "The evaluators' names"),
    "categories": ("criteria", "Categories", "The criteria's categories"),
    "category weights": ("weights", "Category weights", "The categories' weights"),
    "maxima": ("weights", "Most points", "The most points on each criterion"),
    "order": ("weights", "Priority", "The criteria's order of importance"),
    "item heading": ("names", "Item heading", "A heading that names an item"),
    "expert heading": ("experts", "Evaluator heading", "A heading that names an evaluator"),
    "category heading": ("criteria", "Category heading", "A heading that names a category"),
    "labels": ("describes", "Labels", "Other labels"),
    "end": ("ignored", "End", "The first line past the table's end"),
    "must-have": ("must", "Must-have", ""),
    "expert": ("plain", "Evaluator", ""),
    "expert weights": ("weights", "Evaluator weights", ""),
    "item weights": ("weights", "Item weights", ""),
    "truth": ("describes", "Known classes", ""),
    "unrated": ("ignored", "Unknown words", ""),
    "values": ("plain", "", ""),
    "": ("outside", "", ""),
}
SIGNS = {
    ">=": "is at least",
    "<=": "is at most",
    ">": "is above",
    "<": "is below",
    "=": "is",
    "!=": "is not",
    "contains": "contains",
    "in top": "is in the top",
}
DIRECTIONS = {"cost": "less is better", "benefit": "more is better", "target": "has a target"}
# A cell takes the first of these colors that its row or its column has.
_COLORS = (
    *("ignored", "derived", "names", "criteria", "experts"),
    *("weights", "must", "describes", "plain", "outside"),
)
_OPTIONS = {
    "--require": "the must-have",
    "--terms": "your rating words",
    "--weights": "your weights",
}
_FLAG = r"(?<![^ (])--[a-z][a-z-]*"


def color(*roles: str) -> str:
    return min((ROLES[role][0] for role in roles), key=_COLORS.index, default="outside")


def plain(message: str, file: str = "") -> str:
    """A message without the file's name before it, or its advice for the command line."""
    text = re.sub(rf"^(?:--[a-z-]+|{re.escape(file)})[:,] ", "", message)
    first, *rest = re.split(r"(?<=[.?])\s+", text)
    kept = (sentence for sentence in rest if not re.search(_FLAG, sentence))
    first = re.sub(rf"[,;] (?:unless|by|or|and|so|but) [^,;.]*{_FLAG}[^,;.]*", "", first)
    # An option that is still in the first sentence is replaced by the app's name for it, if any.
    first = re.sub(_FLAG, lambda flag: _OPTIONS.get(flag[0], flag[0]), first)
    text = " ".join([first, *kept])
    return text if re.match(r"\S+\.\w", text) else text[:1].upper() + text[1:]


def label(choice: ic.Choice) -> str:
    """A choice's label. One that joins several sheets lists their names and not their ranges."""
    sheets = choice.keywords.get("sheet")
    if isinstance(sheets, list | tuple) and len(sheets) > 1 and len(choice.keywords) == 1:
        return f"These {len(sheets)} sheets together: {', '.join(sheets)}"
    return choice.label


def condition(text: str) -> str:
    return re.sub(r" ([<>!]?=|[<>]) ", lambda sign: f" {SIGNS[sign[1]]} ", text)


def tenths(number: float) -> str:
    """Halves round up, as in the report and in a spreadsheet."""
    return f"{number + 1e-9:.1f}"


def leaders(ranking: ic.Ranking) -> list[tuple[str, ...]]:
    """The rank, name and score of the five best items, as the command prints them."""
    table = next(each.table for each in ic.findings(ranking) if each.table)
    return list(zip(*table.columns[:3], strict=True))[1:6]


def stage(progress: ic.Progress) -> str:
    doing = progress.stage.replace("choosing c", "trying numbers of groups").capitalize()
    return f"{doing}: {progress.done} of {progress.total}" if progress.total else doing


def too_large(megabytes: int) -> str:
    return f"The app takes files of up to {megabytes} MB. The ifsclust command takes larger ones."

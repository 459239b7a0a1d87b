"""Each criterion's weight, direction and top mark, from its header or from a line of traits."""

import re
from collections.abc import Mapping

import attrs
import numpy as np

from ifsclust.criteria.kinds.number import numbers_of
from ifsclust.criteria.kinds.text import as_text
from ifsclust.reading.apply.weights import said_of
from ifsclust.reading.guess.fields.assignment import Assignment
from ifsclust.reading.guess.fields.column_pairs import header_weights
from ifsclust.reading.guess.words import direction_word
from ifsclust.reading.sheet import Sheet

OUT_OF = r"(?:/|\b(?:out of|sur|von|de|sobre|su|van|из) )"
_POINTS = "(?:pts|points|marks|punti|punkte|pkt|puntos|pontos|punten|баллов|分)"
# "Quality /10", "Quality (max 10)" and "Quality, 10 points" each give a top.
_TOP_IN_HEADER = (
    rf"(?i)(?:(?P<slash>{OUT_OF})|\bmax(?:imum|\.)?:?) ?"
    rf"([0-9]{{1,3}})(?: ?{_POINTS})?\W*$"
    rf"|\b([0-9]{{1,3}}) ?{_POINTS}\W*$"
)
_WEIGHT_IN_LABEL = rf"(?i)([0-9][0-9.,]* ?%)|([0-9]+) ?{_POINTS}"
_USUAL_TOPS = {"5", "10", "100"}


def add_weights_and_directions(state: Assignment, cell_tops: Mapping[int, str]) -> None:
    """Complete the guessed criteria. `cell_tops` has "40" for a column of cells like "35/40"."""
    sheet, headers = state.sheet, state.sheet.cells.columns
    guessed = {
        at: field
        for at, field in state.fields.items()
        if field.role == "criterion" and at not in state.given
    }
    tops = {at: top for at, top in cell_tops.items() if at in guessed}
    maxima = set()
    for at, field in guessed.items():
        if field.kind == "number" and (match := re.search(_TOP_IN_HEADER, headers[at][-40:])):
            tops[at] = match[2] or match[3]
            if not match["slash"]:
                maxima.add(at)
    weighed = any(trait.role in ("weights", "order", "maxima") for trait in sheet.traits)
    weights = {} if weighed else {at: weight for at, (_, weight) in header_weights(headers).items()}
    # Top marks such as "max 50" and "max 20" are the criteria's weights too. The usual tops in
    # "stars /5" and "score /100" are only scales.
    are_scales = set(tops.values()) <= _USUAL_TOPS and not maxima
    whole = len(tops) == len(guessed) or sum(map(int, tops.values())) == 100
    if len(tops) > 1 and whole and not (weighed or weights or are_scales):
        weights, maxima = tops, set(tops)
    if weights and not tops and all(map(str.isdecimal, weights.values())):
        # Under "Technical (60)" and "Price (40)", cells such as 48 and 35 are points out of those
        # weights. Cells of at most 10 are marks, which the weights multiply.
        highest = {at: np.nanmax(numbers_of(state.columns[at].cells), initial=0) for at in weights}
        if max(highest.values()) > 10 and all(highest[at] <= int(weights[at]) for at in weights):
            tops, maxima = weights, set(weights)
    for at, field in guessed.items():
        direction, scale = field.direction, field.scale
        if said := said_of(field, sheet.trait("directions")):
            direction = direction_word(said[0])
        if at in maxima or (at in tops and field.form == "points"):
            marks = numbers_of(as_text(state.columns[at].cells).str.replace(" ?(/|o).*", ""))
            if not (marks > int(tops[at])).any():
                scale = f"marks 0..{tops[at]}"
        weight = weights.get(at, "")
        state.fields[at] = attrs.evolve(field, weight=weight, direction=direction, scale=scale)


def category_weights(sheet: Sheet) -> dict[str, str]:
    """The weights in labels such as "Technical (70%)", where no line gives any."""
    matches = {x: re.search(_WEIGHT_IN_LABEL, x) for x in sheet.trait("categories").values()}
    found = {name: match[1] or match[2] for name, match in matches.items() if match}
    return found if len(found) > 1 and not sheet.trait("category weights") else {}

"""However a decision is arranged, and whatever its words, it is read rightly or asked about."""

import io
from functools import cache

import numpy as np
import pytest

import ifsclust as ic
from tests.reading.arrangements import random_sheet, rightly_read

SEEDS = [*range(80), 1160, 3231, 3341, 3387, 3732]


@cache
def outcome(seed):
    decision, how, raw = random_sheet(seed)
    return how, rightly_read(ic.open_book(io.BytesIO(raw)), decision, 3)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_arrangement_gives_the_decision_or_a_question_that_leads_to_it(seed):
    how, found = outcome(seed)
    assert found is not None, how


def test_with_formulas_nine_in_ten_need_no_question():
    found = [found for how, found in map(outcome, SEEDS) if how.formulas]
    assert np.mean([each is not None and each[1] == 0 for each in found]) >= 0.9

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.text.labels import distinct, find_column, fold, folded


def test_a_repeat_takes_the_first_free_number():
    assert distinct(["a", "a", "a (2)", "b", "a"]) == ["a", "a (3)", "a (2)", "b", "a (4)"]


@given(st.lists(st.sampled_from(["a", "a (2)", "a (3)", "a (2) (2)", "b", ""])))
def test_names_come_out_distinct_and_each_first_use_is_kept(names):
    found = distinct(names)
    assert len(set(found)) == len(names)
    assert all(found[names.index(name)] == name for name in names)


def test_no_item_is_lost_to_a_name_that_looks_numbered():
    partition = ic.fcm(pd.DataFrame({"x": [0, 1, 9]}, index=["a", "a", "a (2)"]), 2)
    assert partition.fuzzy_set(0).universe == partition.matrix.rows == ("a", "a (3)", "a (2)")


@given(st.text("aZ9_- \t\n\xa0\u2003\u200b−’Ａ１éÉe\u0301µ𝜇₁²ßΣİ价.", max_size=12))
def test_names_and_cells_fold_alike(text):
    assert folded(pl.Series([text])).item() == fold(text)


@pytest.mark.parametrize(
    ("text", "key"),
    [(" Very_Good ", "very good"), ("ｎｏｎ-Member", "non member"), ("µ₁", "μ1"), ("10²", "10²")],
)
def test_what_folds_alike(text, key):
    assert fold(text) == key


def test_a_superscript_in_a_name_may_be_typed_as_a_digit():
    assert find_column("m2", ["price", "m²"]) == 1

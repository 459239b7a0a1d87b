import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import ifsclust as ic
from ifsclust.labels import distinct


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

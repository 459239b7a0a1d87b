"""A natural slip in a library call gets an InputError that says what to pass."""

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

import ifsclust as ic

SLIPS = {
    "grouping.partition": lambda grouping: ic.validity(grouping),
    "what fcm returns": lambda grouping: ic.clear_groups(np.eye(3)),
    "weigh takes a DecisionTable": lambda grouping: ic.weigh(grouping),
    "rank takes a DecisionTable": lambda grouping: ic.rank("cars.csv"),
    "what cluster returns": lambda grouping: ic.write_table(grouping.partition, "no/such.csv"),
    "IFMatrix or a FuzzyMatrix": lambda grouping: ic.matrix_to_csv(np.eye(2)),
    "progress must be a function": lambda grouping: ic.fcm([0, 1, 9], 2, progress=True),
    "its .collect": lambda grouping: ic.fcm(pl.LazyFrame({"x": [0, 1, 9]}), 2),
    "its .toarray": lambda grouping: ic.fcm(csr_array(np.eye(3)), 2),
    "from 0 to 2; got 'G1'": lambda grouping: grouping.members("G1"),
    "Did you mean 'methods'": lambda grouping: ic.compare(grouping.table, 2, method="fcm"),
}


@pytest.mark.parametrize("advice", SLIPS)
def test_a_slip_is_told_what_to_pass(examples, advice):
    grouping = ic.cluster(ic.read_table(examples / "cars.csv"), 3)
    with pytest.raises(ic.InputError, match=advice):
        SLIPS[advice](grouping)

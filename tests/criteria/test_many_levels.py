import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

import ifsclust as ic
from ifsclust.report.steps import steps


def test_a_long_table_is_grouped_by_the_common_levels_and_saved_whole(tmp_path):
    rng, truth = np.random.default_rng(0), np.arange(5000) % 2
    towns = np.where(np.arange(5000) < 3000, 998 + truth, np.arange(5000) % 998)
    frame = pl.DataFrame({"age": rng.normal(30 + 20 * truth), "town": [f"t{k}" for k in towns]})
    table = ic.DecisionTable.from_frame(frame, category="town")
    found = ic.cluster(table, 2)
    assert found.encoding.layout.widths == (1, 100)
    assert found.labels.tolist() == truth.tolist()
    shares = found.groups[1].center["town"]
    assert (shares["t999"], sum(shares.values())) == pytest.approx((0.6, 1), abs=0.1)
    assert dict(steps(found, 3))["Scaled cells"]["town: t999"].sign().to_list() == [0, 1, 0]
    ic.save_model(found, path := tmp_path / "model.json")
    assert_allclose(ic.assign(path, table).memberships, found.memberships)

"""A new kind of cell takes one file, which need not be in the package."""

import attrs
import numpy as np
import polars as pl
import pytest

import ifsclust as ic
from ifsclust.criteria.kinds import KINDS
from tests.tables import read

SIZES = "name,size,fit / a,10x20,good / b,12x22,good / c,50x80,bad / d,54x84,bad / e,?,bad"


class Size(ic.Kind):
    """Width by height, as in 10x20."""

    name, title, holds, parts = "size", "size", "sizes", ("width", "height")

    @classmethod
    def recognize(cls, key, vocabulary):
        return key.str.contains("^[0-9]+x[0-9]+$")

    def parse(self, column):
        sides = column.text.str.extract_groups("^([0-9]+)x([0-9]+)$").struct.unnest()
        cells = sides.cast(pl.Float64).to_numpy()
        column.refuse_unread(np.isnan(cells[:, 0]), "The column holds sizes such as 10x20.")
        return attrs.evolve(self.criterion, direction="benefit"), cells


@pytest.fixture(autouse=True)
def registered():
    ic.register_kind(Size)
    yield
    del KINDS["size"]


def test_it_is_read_grouped_and_described():
    grouping = ic.cluster(read(SIZES), 2)
    assert grouping.table.criteria[0].kind == "size"
    assert grouping.labels.tolist() == [0, 0, 1, 1, 1]
    assert grouping.to_dict()["groups"][0]["summary"]["size"]["mean"] == [11, 21]
    assert "lower size: (11, 21) ((10, 20) to (12, 22)), others (52, 82)" in ic.summary(grouping)
    assert "size_width" in grouping.table.to_frame()


@pytest.mark.parametrize("method", ["points", "topsis", "mean", "vikor"])
def test_it_is_ranked(method):
    table = read(SIZES, use="size").take(range(4))
    assert ic.rank(table, method).ranks.tolist() == [4, 3, 2, 1]
    assert ic.rank(table).scores == pytest.approx(np.array([15, 17, 65, 69]) / 69)


def test_a_model_names_the_kind_that_it_lacks(tmp_path, monkeypatch):
    ic.save_model(ic.cluster(read(SIZES), 2), tmp_path / "model.json")
    with monkeypatch.context() as patch:
        patch.delitem(KINDS, "size")
        with pytest.raises(ic.InputError, match="needs the kind 'size'"):
            ic.load_model(tmp_path / "model.json")


def test_experts_merge_on_it():
    table = read("expert,name,size / 1,a,10x20 / 2,a,20x40 / 1,b,50x50 / 2,b,")
    assert table.columns[0].tolist() == [[15, 30], [50, 50]]
    assert table.disagreements()[0].opinions == (("1", "(10, 20)"), ("2", "(20, 40)"))


def test_it_reaches_every_output(tmp_path):
    grouping = ic.cluster(read(SIZES), 2)
    ic.save_model(grouping, tmp_path / "model.json")
    (tmp_path / "new.csv").write_text("name,fit,size\nx,good,11x20\ny,bad,52x81\n")
    assert ic.assign(tmp_path / "model.json", tmp_path / "new.csv").labels.tolist() == [0, 1]
    ic.write_table(grouping, tmp_path / "groups.xlsx")
    ic.write_report(grouping, tmp_path / "page.html")
    assert "(11, 21)" in (tmp_path / "page.html").read_text()
    assert "(10.000, 20.000)" in ic.summary(grouping, explain=True)
    assert "(10, 20) to (54, 84)" in ic.summary(grouping.table)


def test_a_cell_that_does_not_fit_and_a_name_that_is_taken_are_errors():
    with pytest.raises(ic.InputError, match=r"row 4 has '50 by 80'. The column holds sizes"):
        read(SIZES.replace("50x80", "50 by 80"))
    with pytest.raises(ic.InputError, match="already a kind"):
        ic.register_kind(Size)

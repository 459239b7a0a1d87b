"""A layout is added from one file outside the package."""

import io

import polars as pl
import pytest

import ifsclust as ic
from ifsclust.reading.layouts import LAYOUTS
from tests.reading import toy_layout
from tests.tables import read, workbook

ACROSS = "turn me,a,b,c,d,e,f / price,10,11,12,50,51,52 / size,1,2,1,8,9,8"
DOWN = "name,price,size / a,10,1 / b,11,2 / c,12,1 / d,50,8 / e,51,9 / f,52,8"


@pytest.fixture(autouse=True)
def toy():
    ic.register_layout("toy", toy_layout.detect, toy_layout.reshape)
    yield
    del LAYOUTS["toy"]


def rows(text):
    return [line.split(",") for line in text.split(" / ")]


def from_frame(text):
    return ic.DecisionTable.from_frame(pl.read_csv(io.StringIO(text.replace(" / ", "\n"))))


@pytest.mark.parametrize("load", [read, from_frame, lambda t: read(workbook({"S": rows(t)}))])
def test_an_outside_layout_is_read_and_clustered(load):
    table = load(ACROSS)
    assert table == load(DOWN)
    assert "Turned the table." in table.notes
    labels = ic.cluster(table, c=2).partition.labels.tolist()
    assert labels in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])


def test_a_message_points_at_the_users_own_cell():
    text = "turn me,a,b,c,d,Total / price,10,11,12,50,83 / size,1,2,oops,8,11"
    with pytest.raises(ic.InputError, match="'size': row 3 in column 'c' has 'oops'"):
        read(text)


def test_a_message_points_into_the_experts_own_sheet():
    book = workbook({"Expert 1": rows(ACROSS), "Expert 2": rows(ACROSS.replace("51", "oops"))})
    with pytest.raises(ic.InputError, match="row 2 in column 'e' of sheet 'Expert 2' has 'oops'"):
        read(book)


def test_a_layout_cannot_take_the_name_of_another():
    with pytest.raises(ic.InputError, match="already a layout named 'toy'"):
        ic.register_layout("toy", toy_layout.detect, toy_layout.reshape)


def test_a_frame_has_the_layouts_of_a_file():
    text = "name,x,y / Expert 1,, / a,1,2 / b,3,4 / Expert 2,, / a,3,2 / b,5,8"
    table = from_frame(text)
    assert table.panel.experts == ("Expert 1", "Expert 2")
    assert table.to_frame().rows() == [("a", 2, 2), ("b", 4, 6)]
    assert table == read(text)

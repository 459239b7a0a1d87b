import io
import re

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from ifsclust import FuzzyMatrix, IFMatrix, InputError
from ifsclust.io.matrix_file import matrix_to_csv, read_matrix, write_matrix
from ifsclust.strategies import fuzzy_matrices, if_matrices

GRADES = [[1, 0.5], [0.25, 0]]
MU, NU = [[0.5, 1], [0.3, 0]], [[0.2, 0], [0.4, 0.9]]
AB, XY = ["a", "b"], ["x", "y"]
AWKWARD = [
    "id",
    "car",
    "0",
    "1",
    "0.5",
    "007",
    "NA",
    "Total",
    "weight",
    "a b",
    "a;b",
    "a,b",
    "价格",
]
AWKWARD += ["=1+1", "-", 'say "hi"', "(0.1, 0.2)", "price (cost)", "two\nlines", "a|b", "x", "X"]


def read(text):
    return read_matrix(io.StringIO(text))


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("1,0.5\n0.25,0", None, None),
        ("1  .5\n\n 2.5e-1  0\n", None, None),
        ("1;0,5;\r\n0,25;0;\r\n", None, None),
        ("x,y\n1,0.5\n0.25,0", None, XY),
        ("car,y\n1,0.5\n0.25,0", None, ["car", "y"]),
        ("a,1,0.5\nb,0.25,0", AB, None),
        ("car,1,0.5\nweight,0.25,0", ["car", "weight"], None),
        ("from,x,y\na,1,0.5\nb,0.25,0", AB, XY),
        ("\tx\ty\na\t1\t0.5\nb\t0.25\t0", AB, XY),
        ('"x" "y"\n"1" 1 0.5\n"2" 0.25 0', ["1", "2"], XY),
        (",0,1\n0,1,0.5\n1,0.25,0", ["0", "1"], ["0", "1"]),
        ("item,x,y\n0,1,0.5\n1,0.25,0", ["0", "1"], XY),
    ],
)
def test_grades_with_and_without_names(text, rows, columns):
    assert read(text) == FuzzyMatrix(GRADES, rows, columns)


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("(0.5,0.2),(1,0)\n(0.3,0.4),(0,0.9)", None, None),
        ("x;y\n0.5,0.2;1,0\n<0.3, 0.4>;0/0.9", None, XY),
        ("id,x_mu,x_nu,y_nu,y_mu\na,.5,.2,0,1\nb,.3,.4,.9,0", AB, XY),
        ("x_mu;x_nu;x_pi;y;y_non\n0,5;0,2;0,3;1;0\n0,3;0,4;0,3;0;0,9", None, XY),
    ],
)
def test_if_cells_and_column_pairs(text, rows, columns):
    assert read(text) == IFMatrix(MU, NU, rows, columns)


def test_a_public_file(public_data):
    expected = IFMatrix([[0.5, 0.8], [0.3, 0.9]], [[0.2, 0.1], [0.4, 0]], None, ["Col1", "Col2"])
    assert read_matrix(public_data / "fuzzy" / "muflon_Data1.csv") == expected


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([[None, *XY], ["a", *GRADES[0]], ["b", *GRADES[1]]]):
            sheet.write_row(at + 2, 1, row)
    assert read_matrix(tmp_path / "r.xlsx") == FuzzyMatrix(GRADES, AB, XY)


def test_a_guessed_encoding_is_told():
    with pytest.warns(UserWarning, match="encoding="):
        read_matrix(io.BytesIO("id,qualité,coût\ncafé,1,0\n".encode("cp1252")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n\n0.1,1.5", "column 'y': row 3 has '1.5'"),
        ("0.5,0.x\n0.1,0.2", "row 1 has '0.x'"),
        ("0.x,0.5", "row 1 has '0.x'"),
        (",0.5\n0.1,0.2", "row 1 has ''"),
        ("NaN,NaN\n0.1,0.2", "row 1 has 'NaN'"),
        ("x,y\n0.1\n0.1,0.2", "column 'y': row 2 has ''"),
        ("x,y\n0.1,0.2\noops,0.2", "row 3 has 'oops'"),
        ("x,y\n101%,0.2", "row 2 has '101%'"),
        ("1\n0.1,0.2,0.3\n0.1,0.2,0.3", "row 2 has 3 values, but row 1 has 1"),
        ("x,y\n0.1,0.2,0.3", "row 2 has 3 values"),
        ("id,x\na,0.1,0.2", "row 2 has 3 values"),
        ("1,2,3\n0,0,0", "start the header with id"),
        ("x,y\n(0.1,0.2),0.5", "row 2 has '0.5'. Each cell must be an IF number"),
        ("x,y\n(0.1,0.2),(0.9,0.8)", "column 'y': row 2 has '(0.9,0.8)'"),
        ("x_mu,x_nu\n0.9,0.8", "row 2 has '0.9', '0.8'"),
        ("x_mu,x_nu,x_pi\n0.1,0.2,0.1", "hesitancy"),
        ("x_mu,x_nu,y\n0.1,0.2,0.1", "'y' stands alone"),
        ("x,y\n", "no grades"),
        ("id\na\nb", "no grades"),
        (",,\n", "is empty"),
    ],
)
def test_a_bad_file_is_refused_at_its_cell(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


@given(st.data(), fuzzy_matrices() | if_matrices())
def test_what_is_written_reads_back_exactly(data, bare):
    rows, columns = (
        data.draw(st.none() | st.lists(st.sampled_from(AWKWARD), min_size=size, max_size=size))
        for size in bare.shape
    )
    build = FuzzyMatrix if isinstance(bare, FuzzyMatrix) else IFMatrix.from_pairs
    matrix = build(np.asarray(bare), rows, columns)
    back = read(matrix_to_csv(matrix))
    assert (back, back.rows, back.columns) == (matrix, matrix.rows, matrix.columns)


def test_a_large_file_reads_back_and_runs_no_formula(tmp_path):
    names = ["=1+1", "价格", *map(str, range(98))]
    matrix = FuzzyMatrix(np.random.default_rng(0).random((100, 100)) ** 9, names, names)
    write_matrix(matrix, tmp_path / "r.csv")
    assert read_matrix(tmp_path / "r.csv") == matrix
    assert (tmp_path / "r.csv").read_text("utf-8-sig").startswith('id,"\'=1+1",价格,0,')

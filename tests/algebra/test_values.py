"""Every value is checked once, never changes, and survives the trip to other libraries."""

import copy
import pickle
import re
from fractions import Fraction

import attrs
import numpy as np
import polars as pl
import pytest

from ifsclust import IFN, FuzzyMatrix, FuzzySet, IFMatrix, IFSet, InputError, Weights

WARM = FuzzySet({"may": 0.4, "july": 1.0})
GOOD = IFSet({"y1": (0.3, 0.5), "y2": IFN(0.6, 0.3)})
R = FuzzyMatrix([[1, 0.6], [0.2, 0]], ["a", "b"], ["id", "y"])
P = IFMatrix([[0.3, 0.6]], [[0.5, 0.1]], ["y1"], ["fuel", "price"])
TABLES = [WARM, GOOD, R, P, FuzzyMatrix(R.values), IFMatrix(P.mu, P.nu)]
VALUES = [IFN(0.6, 0.3), Weights([1, 3], [0.5, 0.1], ["a", "b"]), *TABLES]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: IFN(0.9, 0.8), "<0.9, 0.8> is no IF number: mu + nu is 1.7"),
        (lambda: IFN(0.7, 0.300001), "mu + nu is 1.000001"),
        (lambda: IFN(-0.1, 0.5), "mu is -0.1"),
        (lambda: IFN(0.1, np.nan), "nu is nan"),
        (lambda: IFN("0.5", 0.1), "mu must be a number, but got '0.5'"),
        (lambda: IFN(10**400, 0), "too large"),
        (lambda: FuzzySet({"a": 0.1, "b": 1.2}), "The grade of 'b' is 1.2"),
        (lambda: FuzzySet({"a": None}), "of 'a' is nan"),
        (lambda: FuzzySet({"a": (0.1, 0.2)}), "one number"),
        (lambda: FuzzySet({}), "at least one element"),
        (lambda: FuzzySet({"a": 0.1}, ["a"]), "a mapping"),
        (lambda: FuzzySet([0.1, 0.2], ["a", "a"]), "'a' twice"),
        (lambda: FuzzySet({(1, 2): 0.5}), "text or a number"),
        (lambda: IFSet({"a": (0.1, 0.2), "b": (0.9, 0.8)}), "<0.9, 0.8> of 'b'"),
        (lambda: IFSet({"a": 0.1}), "one pair"),
        (lambda: FuzzyMatrix([[0, 1], [2, 3]]), "row 1, column 0 is 2.0"),
        (lambda: FuzzyMatrix([[0, np.nan]], ["r"], ["a", "b"]), "row 'r', column 'b' is nan"),
        (lambda: FuzzyMatrix([[np.inf]]), "is inf"),
        (lambda: FuzzyMatrix(np.ma.array([[0, 0.5]], mask=[[0, 1]])), "column 1 is nan"),
        (lambda: FuzzyMatrix([[0, 1], [1]]), "row 1 has 1 value and row 0 has 2"),
        (lambda: FuzzyMatrix([[0, "x"]]), "'x' at index [0, 1]"),
        (lambda: FuzzyMatrix([[0.5j]]), "0.5j"),
        (lambda: FuzzyMatrix([0.1, 0.2]), "shape (2,)"),
        (lambda: FuzzyMatrix([[]]), "no grades"),
        (lambda: FuzzyMatrix("r.csv"), "rows of numbers, but got 'r.csv'"),
        (lambda: FuzzyMatrix([[0, 1]], columns="ab"), "a list of names"),
        (lambda: FuzzyMatrix([[0, 1]], columns=["a"]), "columns has 1 name, but needs 2"),
        (lambda: IFMatrix([[0.1, 0.9]], [[0.1, 0.8]]), "<0.9, 0.8> at row 0, column 1"),
        (lambda: IFMatrix([[0.1, 0.9]], [[0.1]]), "(1, 2) and nu (1, 1)"),
        (lambda: IFMatrix.from_pairs([[0.1, 0.2]]), "n x s x 2"),
        (lambda: IFMatrix.from_frame(P.to_frame().drop("price_nu")), "'price_nu'"),
        (lambda: FuzzyMatrix.from_frame(pl.DataFrame({"a": [0.5, None]})), "row 1, column 'a'"),
        (lambda: Weights([1, -1], names=["a", "b"]), "The weight of 'b' is -1.0"),
        (lambda: Weights([1, np.inf]), "at index 1 is inf"),
        (lambda: Weights([0, 0]), "above 0"),
        (lambda: Weights.from_entropies([0.5, 1.5]), "is 1.5"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(InputError, match=re.escape(message)):
        build()


def test_rounding_in_the_sum_is_accepted_and_typed_values_are_kept():
    assert tuple(IFN(0.7, 0.3000000000000001)) == (0.7, 0.3000000000000001)
    assert tuple(IFN(0.8, 0.2)) == (0.8, 0.2)
    assert IFN(np.float32(0.6), np.float32(0.4)).accuracy == 1
    assert IFN(Fraction(1, 2), Fraction(1, 4)).pi == 0.25


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_copies_are_equal_and_still_read_only(value, clone):
    twin = clone(value)
    assert twin == value
    assert hash(twin) == hash(value)
    for field in attrs.fields(type(twin)):
        part = getattr(twin, field.name)
        assert not (isinstance(part, np.ndarray) and part.flags.writeable)
        with pytest.raises(AttributeError):
            setattr(twin, field.name, part)


def test_a_value_neither_follows_nor_freezes_its_source():
    source = np.array([[0.1, 0.2]])
    values = FuzzyMatrix(source), IFMatrix(source, source), IFSet(source, ["a"]), Weights(source[0])
    before = copy.deepcopy(values)
    source[0, 0] = 0.7
    assert values == before


def test_grades_names_and_kind_all_count_for_equality():
    assert len(set(VALUES)) == len(VALUES)
    assert FuzzySet({"july": 1, "may": 0.4}) == WARM != FuzzySet({"july": 0.4, "may": 1})
    assert R.to_if() != R


@pytest.mark.parametrize("value", TABLES)
def test_frames_round_trip(value):
    assert type(value).from_frame(value.to_frame()) == value


def test_frames_are_read_by_column_name():
    assert IFMatrix.from_frame(P.to_frame().select("id", "price_nu", "fuel_nu", "^.*_mu$")) == P
    assert IFSet.from_frame(GOOD.to_frame().select("element", "nu", "mu")) == GOOD


def test_arrays_round_trip():
    assert FuzzyMatrix(np.asarray(R), R.rows, R.columns) == R
    assert IFMatrix.from_pairs(np.asarray(P), P.rows, P.columns) == P
    assert np.asarray(GOOD).tolist() == [[0.3, 0.5], [0.6, 0.3]]
    assert np.asarray(Weights([1, 3])).tolist() == [0.25, 0.75]
    np.array(R)[0, 0] = 0  # A copy is the caller's to change.
    assert R[0, 0] == 1


def test_text():
    assert repr(IFN(0.5, 0.2) + IFN(0.4, 0.3)) == "IFN(0.7, 0.06)"
    assert repr(WARM) == "FuzzySet({'may': 0.4, 'july': 1})"
    assert repr(GOOD) == "IFSet({'y1': (0.3, 0.5), 'y2': (0.6, 0.3)})"
    assert repr(P) == "IFMatrix 1 x 2\n    fuel        price\ny1  <0.3, 0.5>  <0.6, 0.1>"


def test_large_values_print_briefly():
    assert len(repr(FuzzyMatrix(np.eye(500)))) < 500
    assert repr(FuzzySet(np.zeros(500), range(500))).endswith("... 488 more})")


def test_names_stay_text_and_may_repeat():
    odd = FuzzyMatrix(np.eye(3), ["\x1b[31m", "<b>x</b>", "c"], ["<b>x</b>", "x", "x"])
    assert "\x1b" not in repr(odd)
    assert "<b>" not in odd._repr_html_()
    assert odd.to_frame().columns == ["id", "<b>x</b>", "x", "x (2)"]

"""A mistyped cell gets an error that says what was probably meant."""

import pytest

import ifsclust as ic
from tests.tables import read


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        ("1000 98O 1300", "980"),
        ("97% 9O% 93%", "90%"),
        ("$120 $1l0 $95", "110"),
        ("12 l5 14", "15"),
    ],
)
def test_a_letter_for_a_digit_is_an_error_even_under_assume(cells, meant):
    text = "name,fit,x / a,good,{} / b,bad,{} / c,fair,{}".format(*cells.split())
    with pytest.raises(ic.InputError, match=f"typo for [$]?{meant}. Correct") as raised:
        read(text, assume=True)
    assert raised.value.doubts == ()


def test_a_misspelt_synonym_gets_a_suggestion():
    with pytest.raises(ic.InputError, match="Did you mean 'excellent'"):
        read("name,fit / a,Good / b,Fair / c,Excelent")

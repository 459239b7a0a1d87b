"""The entropies of Szmidt and Kacprzyk, and of Ye, as quoted by the pyifdm package."""

import pytest

from ifsclust import IFN


def test_szmidt_kacprzyk():
    assert IFN(0.5, 0).entropy("szmidt-kacprzyk") == 0.5


def test_ye():
    assert IFN(0.2, 0.5).entropy("ye") == pytest.approx(0.9057, abs=5e-5)

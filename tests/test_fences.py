import numpy as np

from ifsclust.skew.outliers import tukey_fences


def test_outer_fences_by_hand():
    values = np.array([0.0, 4, 8, 12])
    assert tukey_fences(values) == (3 - 18, 9 + 18)
    assert tukey_fences(values, "lower") == (0 - 24, 8 + 24)

"""Tukey's rule for calling a value an outlier."""

from typing import Literal

import numpy as np

from ifsclust.values import Floats


def tukey_fences(
    values: Floats, method: Literal["linear", "lower"] = "linear"
) -> tuple[float, float]:
    """Tukey's outer fences, Q1 - 3 IQR and Q3 + 3 IQR, of (n,) values; `method` is NumPy's."""
    first, third = np.quantile(values, [0.25, 0.75], method=method)
    return float(first - 3 * (third - first)), float(third + 3 * (third - first))

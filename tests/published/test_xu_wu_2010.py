"""The ten cars of Xu and Wu 2010, as printed in Xu 2012. The cells are reconstructed."""

import numpy as np
import pytest

import ifsclust as ic

PRINTED = [
    [0.381, 0.336, 0.283],
    [0.058, 0.071, 0.871],  # The book misprints 0.058 as 0.085.
    [0.105, 0.097, 0.798],
    [0.942, 0.029, 0.029],
    [0.090, 0.819, 0.090],
    [0.294, 0.422, 0.284],
    [0.059, 0.075, 0.867],
    [0.132, 0.298, 0.569],
    [0.905, 0.050, 0.045],
    [0.077, 0.817, 0.106],
]


def test_memberships_after_four_plain_updates(examples):
    cells = np.stack(ic.read_table(examples / "cars10.csv").columns, axis=1)
    cars = ic.IFMatrix(cells[..., 0], cells[..., 1])
    plain = {"m": 2, "max_iter": 4, "search": False, "accelerate": False}
    part = ic.ifs_fcm(cars, 3, weights="equal", init=cells[[8, 9, 7]], **plain)
    assert part.iterations == 4
    assert part.memberships == pytest.approx(np.array(PRINTED), abs=6e-4)

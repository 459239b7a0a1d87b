"""IF-TOPSIS on four energy technologies: Boran, Boran and Menlik 2012, as quoted by pyifdm."""

import json

import pytest

import ifsclust as ic

TABLE = """id,C1_mu,C1_nu,C2_mu,C2_nu,C3_mu,C3_nu,C4_mu,C4_nu,C5_mu,C5_nu
A1,0.84,0.13,0.64,0.23,0.79,0.1,0.23,0.68,0.31,0.58
A2,0.57,0.32,0.21,0.67,0.63,0.29,0.58,0.29,0.18,0.77
A3,0.21,0.73,0.38,0.57,0.71,0.18,0.81,0.1,0.46,0.49
A4,0.42,0.49,0.54,0.37,0.61,0.36,0.43,0.41,0.25,0.58
"""
WEIGHTS = [(0.5, 0.45), (0.85, 0.1), (0.75, 0.1), (0.5, 0.45), (0.75, 0.1)]
CLOSENESS = [0.27, 0.65, 0.66, 0.41]


def test_the_library_gives_the_published_closeness(tmp_path):
    (path := tmp_path / "energy.csv").write_text(TABLE)
    weights = [ic.IFN(*pair) for pair in WEIGHTS]
    ranking = ic.rank(ic.read_table(path), "topsis-boran", weights=weights, cost="C1,C2,C5")
    assert ranking.scores == pytest.approx(CLOSENESS, abs=0.005)
    assert ranking.ranks.tolist() == [4, 2, 1, 3]


def test_the_command_gives_the_published_closeness(run):
    named = [f"C{j}={pair}" for j, pair in enumerate(WEIGHTS, start=1)]
    options = "--method", "topsis-boran", "--cost", "C1,C2,C5", "--weights", ",".join(named[::-1])
    result = run("rank", "-", *options, "--json", stdin=TABLE)
    assert json.loads(result.stdout)["scores"] == pytest.approx(CLOSENESS, abs=0.005)

"""The noise cluster, from arrays to saved models."""

import json

import numpy as np
import pytest

import ifsclust as ic
from tests.clustering.methods.synthetic import TRIANGLE, P, blobs, same_groups, worst_miss

TABLE = "name,x,y\na,0,0\nb,1,2\nc,2,1\nd,9,9\ne,10,8\nf,8,10\ng,1,1\nh,9,10\nstray,0,10\n"


@pytest.mark.parametrize("method", [ic.fcm, ic.ifs_fcm, ic.kmeans])
@pytest.mark.parametrize("far", [60, 1e3, 1e6])
@pytest.mark.parametrize("noise", [6, "auto"])
def test_far_items_get_no_group_and_move_no_center(method, far, noise):
    x, truth = blobs(TRIANGLE, 40)
    part = method(np.vstack([x, [[far, far], [-far, far]]]), 3, noise=noise, weights="equal")
    assert part.labels[-2:].tolist() == [-1, -1]
    assert same_groups(part.labels[:-2], truth)
    assert worst_miss(part.centers, TRIANGLE) < 0.6
    assert ic.validity(part).xie_beni < 0.1


def test_the_command_says_so_and_the_model_does_the_same(run, tmp_path):
    model = tmp_path / "model.json"
    done = run("cluster", "-", "--c", 2, "--noise", 0.3, "--save", model, "--json", stdin=TABLE)
    result = json.loads(done.stdout)
    assert result["labels"] == [0, 0, 0, 1, 1, 1, 0, 1, None]
    assert (
        "In no group, since they are noise, over 0.3 from every center: stray."
        in result["warnings"]
    )
    placed = json.loads(run("assign", model, "-", "--json", stdin=TABLE).stdout)
    assert placed["labels"] == result["labels"]
    assert np.array(placed["memberships"]) == pytest.approx(np.array(result["memberships"]))
    assert "Not placed, being noise: stray." in placed["warnings"]

    assert run("compare", "-", "--noise", "auto", "--methods", "fcm,gk", stdin=TABLE).exit_code == 0


@pytest.mark.parametrize("noise", [0, -1, "yes", True, np.nan])
def test_a_bad_distance_is_refused(noise):
    with pytest.raises(ic.InputError, match="noise must be"):
        ic.fcm(P, 2, noise=noise)

"""A function f(points, c) as a method, and memberships that were found elsewhere."""

import json
import sys

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, rand_score

import ifsclust as ic
from tests.clustering.methods.synthetic import TRIANGLE, blobs
from tests.tables import read

TABLE = "name,x,y\na,0,0\nb,1,2\nc,2,1\nd,9,9\ne,10,8\nf,8,10\n"


def by_side(points, c):
    return np.where(points[:, :1] < 0, [0.2, 0.8], [0.9, 0.1])


def test_a_function_groups_a_table_under_its_name(tmp_path):
    grouping = ic.cluster(read(TABLE), method=by_side)
    assert grouping.memberships[[0, 5]].tolist() == [[0.8, 0.2], [0.1, 0.9]]
    assert grouping.validity.partition_coefficient == pytest.approx((0.68 + 0.82) / 2)
    assert "by_side" in ic.summary(grouping, explain=True)
    ic.write_report(grouping, tmp_path / "page.html")
    with pytest.raises(ic.InputError, match="cannot be saved"):
        ic.save_model(grouping, tmp_path / "model.json")


def test_compare_keeps_functions_of_one_name_apart():
    methods = ["fcm", by_side, lambda x, c: by_side(x, c), lambda x, c: by_side(-x, c), ic.kmeans]
    result = ic.compare(read(TABLE), 2, methods)
    names = [outcome.method for outcome in result.outcomes]
    assert (names[:3], names[4], len(set(names))) == (["fcm", "by_side", "<lambda>"], "kmeans", 5)
    assert (result.agreement == 1).all()


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (None, "one array, not NoneType"),
        ((np.zeros((2, 2)), np.full((6, 2), 0.5)), "one array, not tuple"),
        (np.full((2, 6), 0.5), "Transpose"),
        ([0, 0, 0, 1, 1, 1], r"np.eye\(c\)\[labels\]"),
        (np.full((6, 3), 1 / 3), "each of the 2 groups"),
        (np.full((6, 2), 0.9), "sums to 1.8"),
        ([[1.5, -0.5]] * 6, "from 0 to 1"),
        ([[1, np.nan]] * 6, "is nan"),
        (np.full((6, 2), np.nan), "all NaN"),
    ],
)
def test_what_a_function_returns_is_checked(returned, message):
    with pytest.raises(ic.InputError, match=f"<lambda> returned.*{message}"):
        ic.cluster(read(TABLE), 2, method=lambda points, c: returned)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    info = tmp_path / "sides-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: sides\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        f"[ifsclust.methods]\nsides = {__name__}:by_side\nbroken = no_such_module:f\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    import ifsclust_cli.cluster  # noqa: F401

    monkeypatch.delitem(sys.modules, "ifsclust_cli.cluster")
    yield
    ic.METHODS.pop("sides", None)


@pytest.mark.usefixtures("installed")
def test_an_installed_method_reaches_the_command(run):
    done = run("cluster", "-", "--c", 2, "--method=sides", "--json", stdin=TABLE)
    assert json.loads(done.stdout)["method"] == "sides"
    assert "no_such_module" in run("cluster", "-", "--method", "broken", stdin=TABLE).stderr


@pytest.mark.usefixtures("installed")
def test_installed_methods_load_only_when_they_are_wanted(run):
    assert run("cluster", "-", "--method", "fcm", stdin=TABLE).exit_code == 0
    assert "sides" not in ic.METHODS
    result = ic.compare(read(TABLE), 2)
    assert (result.outcomes[-1].method, list(result.skipped)) == ("sides", ["broken"])


def test_given_memberships_are_judged_like_our_own():
    x = blobs(TRIANGLE / 3, 20)[0]
    own = ic.fcm(x, 3, m=1.7, tol=1e-12)
    part = ic.Partition.from_memberships(x, own.memberships[:, ::-1], m=1.7)
    assert part.labels.tolist() == (2 - own.labels).tolist()
    assert part.centers == pytest.approx(own.centers[::-1])
    assert ic.validity(part).to_dict() == pytest.approx(ic.validity(own).to_dict())
    assert ic.plot_map(part).axes


def test_an_item_without_memberships_is_in_no_group():
    grades = [[1, 0], [1, 0], [np.nan, np.nan], [0, 1], [0, 1]]
    part = ic.Partition.from_memberships([0, 2, 50, 10, 12], grades)
    assert (part.labels.tolist(), part.m, part.objective) == ([0, 0, -1, 1, 1], 1, pytest.approx(4))
    assert ic.validity(part).xie_beni == pytest.approx(4 / 4 / 100)


def test_on_hard_groups_the_fuzzy_rand_indices_are_the_usual_ones():
    first, second = np.random.default_rng(0).integers(0, 3, (2, 400))
    found = ic.fuzzy_rand(np.eye(3)[first], second)
    assert found.rand == pytest.approx(rand_score(first, second))
    assert found.ari == pytest.approx(adjusted_rand_score(first, second))
    assert ic.fuzzy_rand(np.eye(3)[first], np.eye(3)[second]) == found


def test_init_is_a_comma_list():
    assert ic.cluster(read(TABLE), init="e, a").labels.tolist() == [1, 1, 1, 0, 0, 0]

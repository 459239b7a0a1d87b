"""Dask arrays give what the same rows give in memory, also on a cluster that loses a worker."""

import os
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ifsclust as ic
from ifsclust.clustering.features import Features, Layout

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")

UNEVEN = (0, 30_000, 1, 0, 20_000, 9_999, 0)


@pytest.fixture(scope="module")
def points():
    rng = np.random.default_rng(0)
    x = 4 * np.eye(3)[np.sort(rng.integers(3, size=sum(UNEVEN)))] + rng.normal(size=(60_000, 3))
    x[rng.random(x.shape) < 0.02] = np.nan
    x[7] = np.nan
    return x


@pytest.fixture(scope="module")
def pairs():
    rng = np.random.default_rng(1)
    kinds = [rng.dirichlet(lean, (30_000, 2)) for lean in ([8, 1, 1], [1, 8, 2])]
    return np.concatenate(kinds)[..., :2].copy()


def assert_same(lazy, held):
    assert isinstance(lazy.labels, da.Array)
    assert isinstance(lazy.memberships, da.Array)
    labels, memberships = da.compute(lazy.labels, lazy.memberships)
    assert_array_equal(labels, held.labels)
    assert_allclose(memberships, held.memberships, atol=1e-5)
    assert_allclose(lazy.prototypes.centers, held.prototypes.centers, atol=1e-6)
    assert lazy.objective == pytest.approx(held.objective, rel=1e-9)
    assert_array_equal(lazy.sizes, np.bincount(held.labels[held.labels >= 0]))


def test_a_cluster_gives_the_groups_of_memory_even_if_a_worker_stops(points, tmp_path):
    # As in real use the workers read the data, so none of it passes through the client.
    np.save(file := tmp_path / "points.npy", points)
    edges = np.cumsum((0, *UNEVEN))
    array = da.map_blocks(
        lambda block_id: np.load(file)[edges[block_id[0]] : edges[block_id[0] + 1]],
        chunks=(UNEVEN, (3,)),
        meta=np.empty((0, 0)),
    )
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path),
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        calm = ic.fcm(array, 3)
        assert_same(calm, ic.fcm(points, 3))
        assert all(client.run(lambda: "numba" in sys.modules).values())

        pid, marker = min(client.run(os.getpid).values()), tmp_path / "stop"

        def stop_when_told(chunk):
            if os.getpid() == pid and marker.exists():
                os._exit(1)
            return chunk

        def tell(progress):
            if progress.stage == "iterating":
                marker.touch()

        fragile = array.map_blocks(stop_when_told, meta=np.empty((0, 0)))
        shaken = ic.fcm(fragile, 3, progress=tell)
        assert pid not in client.run(os.getpid, on_error="ignore").values()
        assert_array_equal(shaken.centers, calm.centers)
        assert_array_equal(shaken.labels.compute(), calm.labels.compute())


@pytest.mark.parametrize("method", [ic.fcm, ic.kmeans, ic.ifs_fcm])
def test_uneven_empty_and_column_chunks(points, method):
    assert_same(method(da.from_array(points, (UNEVEN, (2, 1))), 3), method(points, 3))


def test_unknown_chunk_sizes_are_found_and_the_array_is_left_alone(points):
    array = da.from_array(points, (7000, 3))
    kept = array[array[:, 0] > 2]
    assert_same(ic.fcm(kept, 2), ic.fcm(points[points[:, 0] > 2], 2))
    assert np.isnan(kept.shape[0])


def test_pairs_with_item_weights_and_a_threshold(pairs):
    weights = np.random.default_rng(2).random(len(pairs))
    array = da.from_array(pairs, (UNEVEN, 1, 1))
    lazy = ic.ifs_fcm(array, 2, item_weights=da.from_array(weights, 25_000), threshold=0.8)
    assert_same(lazy, ic.ifs_fcm(pairs, 2, item_weights=weights, threshold=0.8))


def test_a_mixed_layout(points, pairs):
    values = np.column_stack([pairs[:, 0], points[:, 0] / 8])
    layout, weights = Layout(("pair", "number"), (2, 1)), ic.Weights([2, 1])
    lazy = Features(da.from_array(values, (UNEVEN, 3)), layout)
    assert_same(*(ic.ifs_fcm(x, 2, weights=weights) for x in (lazy, Features(values, layout))))


def test_predicting_is_lazy_for_a_dask_array_only(points):
    array = da.from_array(points.astype(np.float32), (20_000, 3))
    found = ic.fcm(array, 3)
    assert found.memberships.dtype == np.float32
    assert_array_equal(found.predict(array).compute(), found.labels.compute())
    assert found.predict([[4, 0, 0], [0, 0, 4]]).tolist() == [0, 2]


def test_a_bad_cell_is_named_by_its_row_in_the_whole(points, pairs):
    points, pairs = points.copy(), pairs.copy()
    points[45_001, 2], pairs[45_001, 1] = np.inf, (0.9, 0.8)
    with pytest.raises(ic.InputError, match="row 45001, column 2"):
        ic.fcm(da.from_array(points, (UNEVEN, 3)), 3)
    with pytest.raises(ic.InputError, match="row 45001, column 1 is no IF number"):
        ic.fcm(da.from_array(pairs, (UNEVEN, 2, 2)), 3)


@pytest.mark.parametrize(
    "name", sorted(set(ic.METHODS) - {"fcm", "gath-geva", "ifs-fcm", "kmeans", "li-yu"})
)
def test_other_methods_refuse(name):
    with pytest.raises(ic.InputError, match="needs the data in memory"):
        ic.METHODS[name].run(da.from_array(np.random.default_rng(0).random((50, 2)), 20), 2)


def test_nothing_gathers_every_row_unasked(points):
    found = ic.fcm(da.from_array(points[:100], 30), 2)
    for gather in found.to_frame, lambda: found.matrix, lambda: found.fuzzy_set(0):
        with pytest.raises(ic.InputError, match="every row of a Dask array"):
            gather()

import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

import ifsclust as ic
from ifsclust.sklearn import FuzzyCMeans, GathGeva, IFSFuzzyCMeans

both = pytest.mark.parametrize("estimator", [FuzzyCMeans, IFSFuzzyCMeans])
P = np.array([[0.0], [1], [10], [11]])


@pytest.mark.parametrize("estimator", [FuzzyCMeans, IFSFuzzyCMeans, GathGeva])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_passes_every_check_of_scikit_learn(estimator):
    check_estimator(estimator())


@both
def test_a_grid_search_over_a_pipeline_finds_the_three_irises(estimator):
    x, y = load_iris(return_X_y=True)
    counts = {f"{estimator.__name__.lower()}__n_clusters": [2, 3, 6]}
    folds = KFold(2, shuffle=True, random_state=0)
    pipeline = make_pipeline(MinMaxScaler(), estimator())
    search = GridSearchCV(pipeline, counts, scoring="adjusted_rand_score", cv=folds).fit(x, y)
    assert list(search.best_params_.values()) == [3]
    assert adjusted_rand_score(y, search.predict(x)) > 0.7


def test_learned_shapes_find_the_irises_in_any_units():
    x, y = load_iris(return_X_y=True)
    model = GathGeva().fit(x * [1, 1000, 1e-6, 1])
    assert adjusted_rand_score(y, model.labels_) > 0.9
    assert model.weights_[2:].sum() > 0.8


def test_distances_memberships_and_score_by_hand():
    model = FuzzyCMeans(2, m=2).fit([[10.0], [0]])
    assert_allclose(model.transform([[2]]), [[2, 8]])
    assert_allclose(model.predict_proba([[2]]), [[16 / 17, 1 / 17]])
    assert model.score([[2]], sample_weight=[3]) == pytest.approx(-3 * 64 / 17)


@pytest.mark.parametrize("weights", [[3, 1, 1, 0], [0.75, 0.25, 0.25, 0]])
def test_sample_weights_move_the_centers(weights):
    model = FuzzyCMeans(2, m=1).fit(P, sample_weight=weights)
    assert_allclose(model.cluster_centers_, [[0.25], [10]])
    assert model.labels_.tolist() == [0, 0, 1, 1]


def test_if_numbers_as_columns_or_as_a_matrix():
    pairs = np.array([[[0.9, 0.1], [0.5, 0.2]], [[0.8, 0.1], [0.5, 0.3]], [[0.1, 0.7], [0.2, 0.2]]])
    expected = ic.ifs_fcm(pairs, 2)
    for data in (pairs.reshape(3, 4), ic.IFMatrix.from_pairs(pairs)):
        model = IFSFuzzyCMeans(2, pairs=True).fit(data)
        assert_allclose(model.predict_proba(data)[:, ::-1], expected.memberships)
        assert_allclose(model.weights_, expected.weights.values)


@pytest.mark.parametrize(
    ("pairs", "data", "message"),
    [
        (False, np.full((4, 1, 2), 0.1), "pairs=True"),
        (True, np.full((4, 3), 0.1), "two columns"),
        (True, [[0.9, 0.8], [0.1, 0.2]], "0.9"),
    ],
)
def test_bad_pairs_are_refused(pairs, data, message):
    with pytest.raises(ic.InputError, match=message):
        IFSFuzzyCMeans(2, pairs=pairs).fit(data)


def test_a_blank_row_has_no_group():
    model = FuzzyCMeans(2).fit(P)
    assert model.predict([[np.nan]]).tolist() == [-1]
    assert np.isnan(model.transform([[np.nan]])).all()


def test_an_unfinished_fit_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        FuzzyCMeans(2, m=2, init=[[0], [8]], max_iter=1, search=False).fit(P)


def test_a_pickle_does_not_hold_the_training_rows():
    x = np.random.default_rng(0).normal(size=(500, 20))
    assert len(pickle.dumps(FuzzyCMeans(2, m=1, search=False).fit(x))) < x.nbytes / 5


def test_without_scikit_learn_the_import_says_what_to_install():
    code = "import sys; sys.modules['sklearn'] = None; import ifsclust.sklearn"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[sklearn]"' in done.stderr


@both
def test_named_weights_behind_a_scaler_say_how_to_keep_the_names(estimator):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"a": [0, 1, 10, 11], "b": [3, 1, 2, 0]})
    pipeline = make_pipeline(MinMaxScaler(), estimator(2, weights={"b": 1, "a": 3}))
    with pytest.raises(ic.InputError, match=r'column names.*set_output\(transform="pandas"\)'):
        pipeline.fit(frame)
    assert_allclose(pipeline.set_output(transform="pandas").fit(frame)[-1].weights_, [0.75, 0.25])

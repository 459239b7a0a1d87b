"""The table of methods agrees with the functions, the command and the limits."""

import inspect
import tracemalloc

import numpy as np
import pytest

import ifsclust as ic
from ifsclust.clustering.settings import FUZZY
from ifsclust_cli.cluster import cluster
from tests.clustering.methods.synthetic import TRIANGLE, P, blobs, worst_miss

ALL_PAIRS = {
    "hierarchical": 20_000,
    "equivalence": 20_000,
    "fcmedoids": 5000,
    "relational-fcm": 5000,
}


def own_keywords(method):
    parameters = inspect.signature(method.run).parameters.values()
    return {each.name for each in parameters if each.kind == each.KEYWORD_ONLY}


@pytest.mark.parametrize("name", ic.METHODS)
def test_a_row_lists_its_function_s_keywords_and_the_command_offers_them(name):
    method = ic.METHODS[name]
    assert method.run is getattr(ic, name.replace("-", "_"))
    assert method.options - FUZZY == own_keywords(method)
    assert own_keywords(method) <= {option.name for option in cluster.params}
    assert method.run(P / 11, 2).method == name


@pytest.mark.parametrize("name", ic.METHODS)
def test_a_keyword_that_would_be_ignored_is_refused(name):
    method = ic.METHODS[name]
    for keyword in FUZZY - method.options:
        with pytest.raises(ic.InputError, match=f"has no use for {keyword}"):
            method.run(P, 2, **{keyword: 2})


@pytest.mark.parametrize("name", ic.METHODS)
def test_a_misspelt_keyword_gets_the_nearest(name):
    method = ic.METHODS[name]
    for keyword in {"weights"} | own_keywords(method):
        with pytest.raises(ic.InputError, match=f"Did you mean '{keyword}'"):
            method.run(P, 2, **{keyword + "x": 2})


def test_the_command_passes_a_method_s_own_options(run, examples):
    cars = examples / "cars.csv"
    done = run("cluster", cars, "--method", "equivalence", "--similarity", "zhang", "--level", 0.75)
    assert "y1, y2, y3" in done.stdout
    refused = run("cluster", cars, "--c", 3, "--method", "kmeans", "--linkage", "single")
    assert refused.exit_code == 1
    assert "hierarchical" in refused.stderr


@pytest.mark.parametrize("name", ALL_PAIRS)
def test_an_all_pairs_method_refuses_past_its_limit_before_any_work(name):
    # Reading the cells would raise another error.
    most = ALL_PAIRS[name]
    with pytest.raises(ic.InputError, match=f"limited to {most:,} items; got {most + 1:,}"):
        ic.METHODS[name].run(np.full(most + 1, np.inf), 2)


@pytest.fixture(scope="module")
def many():
    x = (blobs(TRIANGLE, 66_667)[0][:200_000] + 10) / 30
    ic.fcm(x, 3)  # What the first large job imports is not the methods' memory.
    return x


@pytest.mark.parametrize("name", [name for name in ic.METHODS if name not in ALL_PAIRS])
def test_any_other_method_runs_on_200_000_rows_in_little_memory(name, many):
    tracemalloc.start()
    try:
        part = ic.METHODS[name].run(many, 3, tol=1e-3)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert worst_miss(30 * part.centers - 10, TRIANGLE) < 0.2
    assert peak < 20 * many.nbytes

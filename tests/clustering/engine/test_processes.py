"""The compiled pass in awkward places. Each case needs an interpreter of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ifsclust

# `check` makes one compiled update and compares it with the formulas written out.
PRELUDE = """
import sys
import numpy as np
import ifsclust as ic

x = np.random.default_rng(0).normal(size=(150_001, 7))

def check():
    found = ic.fcm(x, 4, m=1.7, init=x[:4] + 0.1, max_iter=1, search=False, accelerate=False)
    close = ((x[:, None] - x[:4] - 0.1) ** 2).sum(axis=2) ** (-1 / 0.7)
    pulls = (close / close.sum(axis=1, keepdims=True)) ** 1.7
    assert np.allclose(found.centers, pulls.T @ x / pulls.sum(axis=0)[:, None], atol=1e-10)
    assert "numba" in sys.modules
"""


def run(script, folder, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    command = [sys.executable, "-c", PRELUDE + script]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr


def test_small_jobs_never_import_numba(tmp_path):
    script = """
for method in ic.fcm, ic.kmeans, ic.ifs_fcm:
    found = method(x[:10_000], 3)
    found.memberships, found.predict(x[:10])
assert "numba" not in sys.modules
"""
    run(script, tmp_path)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_child_runs_large_jobs_as_its_parent_does(tmp_path):
    script = """
import multiprocessing
check()
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(check).get(60)
check()
"""
    run(script, tmp_path)


def test_no_folder_for_the_cache_is_needed(tmp_path):
    # Permissions do not stop root, but nobody can make a folder where a file is.
    package = tmp_path / "ifsclust"
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(ifsclust.__file__).parent, package, ignore=skipped)
    (blocked := package / "clustering" / "engine" / "__pycache__").touch()
    script = """
check()
from ifsclust.clustering.engine.kernel import sweep
assert sweep.stats.cache_path is None
"""
    run(script, tmp_path, HOME=blocked, XDG_CACHE_HOME=blocked, NUMBA_CACHE_DIR=blocked)


def test_the_pass_is_right_on_narrow_vectors_too(tmp_path):
    script = """
from llvmlite import binding
features = binding.get_host_cpu_features()
features.update({name: False for name in features if name.startswith("avx512")})
binding.get_host_cpu_features = lambda: features
check()
assert sys.modules["ifsclust.clustering.engine.simd"].WIDTH == 4
"""
    run(script, tmp_path, NUMBA_CACHE_DIR=tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signal")
def test_ctrl_c_stops_an_endless_run_and_leaves_no_thread(tmp_path):
    script = """
import os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))

def hear(progress):
    if progress.stage == "iterating" and progress.done == 1:
        timer.start()

try:
    ic.fcm(x, 20, m=1.1, tol=0, max_iter=10**9, search=False, accelerate=False, progress=hear)
    sys.exit("The run ended by itself.")
except KeyboardInterrupt:
    pass
# A helper may still finish the part that it has in hand.
for _ in range(1000):
    time.sleep(0.01 * (threading.active_count() > 1))
assert threading.active_count() == 1
check()
"""
    run(script, tmp_path)

"""Where the product meets the operating system. Windows is simulated."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import ifsclust as ic
from ifsclust.system import atomic, parallel
from ifsclust.system.cgroups import cpu_quota
from ifsclust_cli.main import main

posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and limits")


def python(script, *arguments, cwd=None, **env):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | env)


@posix
def test_a_pipe_is_not_replaced(run, examples, tmp_path):
    os.mkfifo(pipe := tmp_path / "out.csv")
    result = run("cluster", examples / "cars.csv", "--out", pipe)
    assert (result.exit_code, pipe.is_fifo()) == (1, True)
    assert "a pipe or a device" in result.stderr


@posix
@pytest.mark.parametrize("writer", [atomic.replacing, atomic.new_folder])
@pytest.mark.parametrize("name", ["loop", "loop/out"])
def test_a_loop_of_links_is_named(tmp_path, writer, name):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(ic.InputError, match="symbolic links"), writer(tmp_path / name):
        pass


def test_a_tilde_is_the_home_folder(examples, tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    ic.save_model(ic.cluster(ic.read_table(examples / "cars.csv"), 2), "~/model.json")
    ic.load_model("~/model.json")
    with atomic.new_folder("~/groups"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {"model.json", "groups"}
    with pytest.raises(ic.InputError, match="it is an input"):
        atomic.check_output(tmp_path / "model.json", keep=["~/model.json"])


def test_a_file_that_excel_holds_is_refused_before_the_input_is_read(run, tmp_path, monkeypatch):
    (held := tmp_path / "out.xlsx").touch()
    real_open = os.open

    def sharing_violation(path, *arguments, **options):
        if Path(path) == held:
            raise PermissionError(13, "Permission denied")
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", sharing_violation)
    assert "open in Excel" in run("cluster", tmp_path / "absent.csv", "--out", held).stderr


def test_a_folder_is_written_where_path_cannot_tell_a_mount(tmp_path, monkeypatch):
    monkeypatch.delattr(Path, "is_mount")
    with atomic.new_folder(tmp_path / "out") as draft:
        (draft / "part").touch()
    assert (tmp_path / "out/part").exists()


@pytest.mark.parametrize(
    ("writer", "step"), [(atomic.replacing, "touch"), (atomic.new_folder, "mkdir")]
)
def test_ctrl_c_just_after_a_draft_is_made_leaves_nothing(tmp_path, monkeypatch, writer, step):
    make = getattr(Path, step)

    def interrupted(path, **options):
        make(path, **options)
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, step, interrupted)
    with pytest.raises(KeyboardInterrupt), writer(tmp_path / "out"):
        pass
    assert not list(tmp_path.iterdir())


def test_windows_does_not_expand_a_pattern(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.parquet").touch()
    script = (
        "import os, types, click.core; from ifsclust_cli.__main__ import run;"
        "click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'}); run()"
    )
    assert "is a pattern" in python(script, "cluster", tmp_path / "*.parquet").stderr


@pytest.mark.parametrize("command", ["compare", "inspect", "rank", "weights"])
def test_output_in_a_legacy_encoding_has_plain_rules(examples, command):
    text = CliRunner(charset="cp1252").invoke(main, [command, str(examples / "cars.csv")]).stdout
    assert "-----" in text
    assert "\\u" not in text


def fail_to_load():
    raise ImportError("libllvmlite.so: failed to map segment from shared object")


@pytest.mark.parametrize("fail", [lambda: np.empty(2**60, np.uint8), fail_to_load])
def test_running_out_of_memory_is_one_line(run, examples, monkeypatch, fail):
    monkeypatch.setattr(ic, "cluster", lambda *_, **__: fail())
    result = run("cluster", examples / "cars.csv")
    assert result.exit_code == 1
    assert "Error: Out of memory." in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is checked")
def test_a_job_past_the_address_space_limit_is_refused():
    script = """
import resource, psutil, numpy as np
from ifsclust import fcm
limit = psutil.Process().memory_info().vms + 200_000_000
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
fcm(np.broadcast_to(1.0, (10_000_000, 4)), 2)
"""
    assert "InputError: Working on the data needs about 400 MB" in python(script).stderr


def test_jobs_are_done_where_no_thread_can_start(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert parallel.in_threads(abs, [-1, -2, -3], 3) == [1, 2, 3]


@pytest.mark.parametrize(
    ("listing", "files", "expected"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("3:cpu,cpuacct:/x", {"cpu/cpu.cfs_quota_us": "50", "cpu/cpu.cfs_period_us": "100"}, 1),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, None),
    ],
)
def test_threads_keep_to_a_containers_quota(tmp_path, monkeypatch, listing, files, expected):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": listing}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(parallel, "cpu_quota", lambda: cpu_quota(tmp_path))
    assert parallel.allowed_threads(None) == (expected or 64)


def test_the_kernel_cache_follows_a_neighbor_file_and_outlives_damage(tmp_path):
    (tmp_path / "kernel.py").write_text(
        "from ifsclust.system.parallel import jit\n"
        "from neighbor import N\n@jit()\ndef f(): return N\n"
    )

    def value_and_hits():
        script = "from kernel import f; print(f(), len(f.stats.cache_hits))"
        return python(script, cwd=tmp_path, NUMBA_CACHE_DIR=str(tmp_path)).stdout.split()

    (tmp_path / "neighbor.py").write_text("N = 1")
    assert value_and_hits() == ["1", "0"]
    (tmp_path / "neighbor.py").write_text("N = 22")
    assert value_and_hits() == ["22", "0"]
    next(tmp_path.rglob("*.nbi")).write_bytes(b"")
    assert value_and_hits() == ["22", "0"]
    assert value_and_hits() == ["22", "1"]


def test_a_large_job_runs_with_the_compiler_off():
    script = (
        "import numpy as np, ifsclust as ic;"
        "print(*ic.kmeans(np.tile([0.0, 1.0], 150_000), 2).sizes)"
    )
    assert python(script, NUMBA_DISABLE_JIT="1").stdout == "150000 150000\n"


@posix
@pytest.mark.parametrize(
    ("handling", "code", "left"), [("SIG_DFL", 130, []), ("SIG_IGN", 0, ["groups.parquet"])]
)
def test_a_closed_terminal_leaves_no_draft_and_nohup_goes_on(
    examples, tmp_path, handling, code, left
):
    script = (
        "import signal, polars; from ifsclust_cli.__main__ import run;"
        f"signal.signal(signal.SIGHUP, signal.{handling});"
        "polars.DataFrame.write_parquet = lambda *_, **__: signal.raise_signal(signal.SIGHUP);"
        "run()"
    )
    done = python(script, "cluster", examples / "cars.csv", "--out", tmp_path / "groups.parquet")
    assert (done.returncode, [path.name for path in tmp_path.iterdir()]) == (code, left)

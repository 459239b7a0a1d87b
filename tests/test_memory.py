import numpy as np
import pytest

import ifsclust as ic
from ifsclust.system.memory import available_memory, require_memory

MACHINE = {"proc/meminfo": "MemTotal: 9000 kB\nMemAvailable: 6000 kB\nSwapFree: 1000 kB\n"}
VERSION_2 = {
    "proc/self/cgroup": "0::/jobs/one\n",
    "sys/fs/cgroup/jobs/one/memory.max": "max\n",
    "sys/fs/cgroup/jobs/memory.max": "5000\n",
    "sys/fs/cgroup/jobs/memory.stat": "anon 1200\nfile 3000\n",
}
VERSION_1 = {
    "proc/self/cgroup": "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n",
    "sys/fs/cgroup/memory/memory.limit_in_bytes": "5000\n",
    "sys/fs/cgroup/memory/memory.stat": "cache 3000\ntotal_rss 900\n",
}
on_linux = pytest.mark.skipif(available_memory() is None, reason="only Linux is checked")


@pytest.mark.parametrize(
    ("files", "expected"),
    [({}, None), (MACHINE, 7000 * 1024), (MACHINE | VERSION_2, 3800), (MACHINE | VERSION_1, 4100)],
)
def test_the_tightest_limit_counts(tmp_path, files, expected):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available_memory(tmp_path) == expected


@on_linux
def test_the_refusal_names_the_job_and_the_way_out():
    with pytest.raises(
        ic.InputError, match=r"Reading it needs about 1,000,000.0 GB.*cluster_parts"
    ):
        require_memory(1e15, "Reading it")


@on_linux
@pytest.mark.parametrize("dtype", [np.float64, np.int8])
def test_an_array_whose_copy_cannot_fit_is_refused_at_once(dtype):
    with pytest.raises(ic.InputError, match="Dask array"):
        ic.fcm(np.broadcast_to(np.ones(100, dtype), (10**11, 100)), 3)

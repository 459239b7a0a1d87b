import os
import threading
import time

import pytest

from ifsclust import InputError
from ifsclust.system.parallel import allowed_threads, in_threads


def test_threads_are_capped_by_the_cores_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 5, 7}, raising=False)
    monkeypatch.setattr("ifsclust.system.parallel.cpu_quota", lambda: None)
    assert [allowed_threads(asked) for asked in (None, 2, 64)] == [3, 2, 3]


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", True])
def test_a_bad_count_is_refused(threads):
    with pytest.raises(InputError, match="threads must be a whole number"):
        allowed_threads(threads)


def test_jobs_run_side_by_side_and_return_in_order():
    meeting = threading.Barrier(3, timeout=30)

    def square(job):
        meeting.wait()
        return job**2

    assert in_threads(square, range(6), 3) == [0, 1, 4, 9, 16, 25]
    assert in_threads(square, [], 3) == []


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_error_stops_the_waiting_jobs_and_leaves_no_thread(error):
    started, before = [], threading.active_count()

    def work(job):
        started.append(job)
        if job == 3:
            raise error
        time.sleep(0.01)

    with pytest.raises(error):
        in_threads(work, range(1000), 2)
    assert len(started) < 1000
    assert threading.active_count() == before

"""The Dask cluster that a job in parts runs on."""

import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np

from ifsclust.errors import InputError
from ifsclust.values import Floats

T = TypeVar("T")
_CONNECT_SECONDS = 10


def require_dask() -> None:
    if not (find_spec("dask") and find_spec("distributed")):
        raise InputError("--dask needs Dask. In the ifsclust folder, run: pip install '.[dask]'")


@contextmanager
def workers(dask: str | None, count: int) -> Iterator[bool]:
    """Make "local" or the cluster at an address Dask's default; None changes nothing.

    It yields whether there are workers yet. An adaptive cluster starts some once it has tasks.
    """
    distributed: Any = import_module("distributed")
    # A default client that fails to connect stays the default, and hangs every later job.
    connect = partial(distributed.Client, timeout=_CONNECT_SECONDS, set_as_default=False)
    with ExitStack() as stack:
        if dask == "local":
            with _interrupts_held():
                stack.enter_context(_scratch_folder())
                cluster = distributed.LocalCluster(
                    n_workers=count,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address=None,
                    # Without this the scheduler's status pages listen on every interface.
                    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                    silence_logs=logging.CRITICAL,
                )
                client = stack.enter_context(connect(stack.enter_context(cluster)))
                # A Ctrl-C that lands in this garbage-collector callback would be lost.
                distributed.gc.disable_gc_diagnosis()
        elif dask is not None:
            try:
                client = stack.enter_context(connect(dask))
            except (OSError, ValueError):
                raise InputError(
                    f"No Dask scheduler answers at {dask}. Give its tcp://HOST:PORT, or local."
                ) from None
        if dask is not None:
            stack.enter_context(client.as_current())
        try:
            yield dask is None or bool(client.nthreads())
        except distributed.KilledWorker:
            raise InputError(
                "Workers keep dying on one part. Give each more memory, or run fewer of them."
            ) from None
        except CancelledError:
            raise InputError("The Dask cluster went away before the job was done.") from None


@contextmanager
def _scratch_folder() -> Iterator[None]:
    """Give Dask a temporary folder that is removed afterwards. It leaves its own behind."""
    config = import_module("dask").config
    parent = config.get("temporary-directory", None)
    if parent:
        Path(parent).mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory(prefix="ifsclust-", dir=parent, ignore_cleanup_errors=True) as folder,
        config.set({"temporary-directory": folder}),
    ):
        yield


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Delay Ctrl-C and SIGTERM until the block ends. Processes started in it ignore Ctrl-C.

    A terminal interrupts every process of the job, but the client must stop its workers in order.
    """
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Starting it later would lift the mask.
    heard: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: heard.append(number))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    }
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        # The signal is raised even if the start failed, since the signal may be why it failed.
        if heard:
            signal.raise_signal(heard[0])


def on_workers(function: Callable[..., T], jobs: Iterable[Any], *shared: Any) -> list[T]:
    """function(job, *shared) for each job, in order."""
    dask: Any = import_module("dask")
    held = partial(dask.delayed, traverse=False)
    common = list(map(held, shared))
    return list(dask.compute(*(dask.delayed(function)(held(job), *common) for job in jobs)))


def in_chunks(
    make: Callable[[Any], Floats], jobs: Sequence[Any], rows: Sequence[int], width: int
) -> Any:
    """A Dask array whose chunks are make(job), each made anew by the task that needs it."""
    held = np.empty((len(jobs), 1), object)
    held[:, 0] = jobs
    chunks, meta = (tuple(rows), (width,)), np.empty((0, 0))
    return (
        import_module("dask.array")
        .from_array(held, chunks=1, name=False)
        .map_blocks(
            lambda block: make(block.item()), chunks=chunks, meta=meta, name=f"read-{uuid4().hex}"
        )
    )

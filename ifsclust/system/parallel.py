"""Threads, the BLAS limit and compiled kernels. Importing this module does not load numba."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from numbers import Integral
from typing import Any, TypeVar, cast

from ifsclust.errors import InputError
from ifsclust.system.cgroups import cpu_quota

F = TypeVar("F", bound=Callable[..., Any])
J = TypeVar("J")
R = TypeVar("R")


def jit(**options: Any) -> Callable[[F], F]:
    """`numba.njit` that releases the GIL, and caches on disk where a folder can be written.

    Decorating loads numba, so keep kernels in a module that only large jobs import.
    """
    import numba

    from ifsclust.system.kernel_cache import KernelCache

    def decorate(function: F) -> F:
        kernel: Any = numba.njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # numba raises this if it has nowhere to cache.
            kernel._cache = KernelCache(function)  # type: ignore[no-untyped-call]
        return cast(F, kernel)

    return decorate


def can_compile() -> bool:
    """False under NUMBA_DISABLE_JIT, where NumPy must do the kernels' work. It loads numba."""
    from numba import config

    return not config.DISABLE_JIT  # type: ignore[attr-defined]


def allowed_threads(threads: int | None) -> int:
    """How many threads to run: as many as asked, up to the cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    cores = min(cores, cpu_quota() or cores)
    if threads is None:
        return cores
    if isinstance(threads, bool) or not isinstance(threads, Integral) or threads < 1:
        raise InputError(f"threads must be a whole number, at least 1; got {threads!r}.")
    return min(int(threads), cores)


def in_threads(function: Callable[[J], R], jobs: Iterable[J], threads: int) -> list[R]:
    """`[function(job) for job in jobs]`, shared between the caller and `threads - 1` helpers.

    No pool is kept, since its threads would be dead in a forked process. After an error or Ctrl-C
    no further job starts, so the call ends promptly if each job is short.
    """
    waiting = list(enumerate(jobs))[::-1]
    results: list[Any] = [None] * len(waiting)
    errors: list[BaseException] = []

    def work() -> None:
        while True:
            try:
                index, job = waiting.pop()
            except IndexError:
                return
            try:
                results[index] = function(job)
            except BaseException as error:
                waiting.clear()
                errors.append(error)

    helpers = [threading.Thread(target=work) for _ in range(min(threads, len(waiting)) - 1)]
    try:
        with suppress(RuntimeError):  # The system allows no more threads: fewer share the jobs.
            for helper in helpers:
                helper.start()
        work()
    finally:
        waiting.clear()
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if errors:
        raise errors[0]
    return results


# BLAS starts no threads for fewer cells than this.
_SMALL = 2048


@contextmanager
def one_blas_thread(cells: int) -> Iterator[None]:
    """Limit BLAS to one thread for work on this many cells, since we run our own threads."""
    # Only what this call lowers is put back, so calls may nest or overlap across threads.
    counts = [(library, library.num_threads) for library in _libraries()] if cells > _SMALL else []
    lowered = [(library, count) for library, count in counts if count and count > 1]
    try:
        for library, _ in lowered:
            library.set_num_threads(1)
        yield
    finally:
        for library, count in lowered:
            library.set_num_threads(count)


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)

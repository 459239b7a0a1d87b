"""Compiled kernels, and the threads that run them. Importing this module does not load numba."""

import os
import threading
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, TypeVar, cast

from ifsclust.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])
J = TypeVar("J")
R = TypeVar("R")


def jit(**options: Any) -> Callable[[F], F]:
    """`numba.njit` that releases the GIL, and caches on disk where a folder can be written.

    Decorating loads numba, so keep kernels in a module that only large jobs import.
    """
    import numba

    def decorate(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:  # How numba says that it has nowhere to cache.
            return cast(F, numba.njit(nogil=True, **options)(function))

    return decorate


def allowed_threads(threads: int | None) -> int:
    """How many threads to run: as many as asked, up to the cores that this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    if threads is None:
        return cores
    if isinstance(threads, bool) or not isinstance(threads, Integral) or threads < 1:
        raise InputError(f"threads must be a whole number, at least 1; got {threads!r}.")
    return min(int(threads), cores)


def in_threads(function: Callable[[J], R], jobs: Iterable[J], threads: int) -> list[R]:
    """`[function(job) for job in jobs]`, shared between the caller and `threads - 1` helpers.

    No pool is kept, so a fork inherits no dead one. After an error or Ctrl-C no further job
    starts: keep each job short, and the call and its helpers end promptly.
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

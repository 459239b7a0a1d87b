"""Keeping BLAS to one thread, so that `threads` bounds a job and cannot change its result."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# BLAS starts no threads for fewer cells than this.
_SMALL = 2048


@contextmanager
def one_blas_thread(cells: int) -> Iterator[None]:
    """Hold BLAS to one thread while working on this many cells; the parts run side by side."""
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

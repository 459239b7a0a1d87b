"""numba's disk cache, made safe to upgrade and to lose. Importing this module loads numba."""
# mypy: allow-untyped-calls

import hashlib
import inspect
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache


class KernelCache(FunctionCache):
    """It expires if any source file in the kernel's folder changes; numba checks only one file."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        folder = Path(inspect.getfile(self._py_func)).parent
        return super()._index_key(sig, codegen), _digest(folder)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        # A full disk, or a damaged index that cannot be replaced, only costs the next run time.
        with suppress(Exception):
            super().save_overload(sig, data)


@cache
def _digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).hexdigest()

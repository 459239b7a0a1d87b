"""A request that is being worked on, and how Cancel stops it."""

import ctypes
import sys
import threading
import time
import traceback

import attrs

# A job is not stopped inside these. An interrupted import or compilation could break later jobs,
# and an interrupted clean-up could leave a report on disk.
_NOT_INTERRUPTED = ("importlib", "numba", "llvmlite", "tempfile")


@attrs.define
class Job:
    """The thread that works on a request, and the progress that it last reported."""

    thread: threading.Thread = attrs.Factory(threading.current_thread)
    stage: str = ""
    cancelled: bool = False

    def cancel(self) -> None:
        """End the thread with SystemExit, much as Ctrl-C ends a command.

        Reading and ranking have no callback that could stop them. The exception is raised at the
        thread's next line of Python, so a call into compiled code first runs to its end.
        """
        self.cancelled = True
        while self.thread.is_alive() and (ident := self.thread.ident):
            frame = sys._current_frames().get(ident)
            modules = (
                each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame)
            )
            if frame and not any(name.startswith(_NOT_INTERRUPTED) for name in modules):
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(ident), ctypes.py_object(SystemExit))
                return
            time.sleep(0.01)

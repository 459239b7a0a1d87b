"""The start of the process."""

import gc
import os
import signal
import sys

# The signals that end a run. Each operating system has only some of them.
_ENDINGS = ("SIGTERM", "SIGHUP", "SIGXCPU", "SIGBREAK")


def _interrupt(number: int, _: object) -> None:
    # A closed terminal can send its signal twice, and the second must not cut the tidying short.
    signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def run() -> None:
    # Garbage collection during the imports would find nothing, and take a fifth of a small job's
    # time. `main` turns it on again once the command is loaded.
    gc.disable()
    # By default an idle OpenBLAS thread keeps a core busy for 2**26 cycles before it sleeps.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    try:
        import logging

        from ifsclust_cli.main import main
    except KeyboardInterrupt:
        sys.exit(130)
    # A scheduler's kill or a closed terminal then removes temporary files, as Ctrl-C does.
    for number in signal.Signals:
        # Under nohup SIGHUP is ignored, and must stay so.
        if number.name in _ENDINGS and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _interrupt)
    # Dask would log tracebacks of errors that the command reports in its own words.
    logging.disable()
    try:
        # On Windows, Click would expand even a quoted 'parts/*.parquet' into many arguments.
        main(prog_name="ifsclust", windows_expand_args=False)
    finally:
        # This spares Python a search through every object for garbage as it exits.
        gc.freeze()


if __name__ == "__main__":
    run()

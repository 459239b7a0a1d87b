"""The start of the process."""

import gc
import logging
import signal
import sys


def run() -> None:
    # Imports leave no garbage, and looking for some is a fifth of a small job's time.
    gc.disable()
    try:
        from ifsclust_cli.main import main
    except KeyboardInterrupt:
        sys.exit(130)
    # A scheduler's kill then tidies up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.freeze()
    gc.enable()
    # The command words its own errors, where Dask would log tracebacks.
    logging.disable()
    # On Windows, Click would expand even a quoted 'parts/*.parquet' into many arguments.
    main(prog_name="ifsclust", windows_expand_args=False)


if __name__ == "__main__":
    run()

"""Where the `mlp-sandbox` command begins."""

import gc
import os
import sys

from ui.cli.endings import without_traceback


def run() -> None:
    if getattr(sys, "frozen", False):
        from sandbox.workspace.scheduling import processes

        if sys.argv[1:] == [processes.FLAG]:
            processes.serve()
    # A program that is started without a terminal has no streams.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    status = without_traceback(_import_and_run)
    gc.freeze()
    sys.exit(status)


def _import_and_run() -> int:
    # What imports make lives to the end. Looking for garbage in it, on the way in and again on the
    # way out, would be a fifth of a short command's time.
    gc.disable()
    from ui.cli.parser import main

    gc.freeze()
    gc.enable()
    return main()


if __name__ == "__main__":
    run()

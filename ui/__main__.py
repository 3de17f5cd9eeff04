"""Where the `mlp-sandbox` command begins."""

import gc
import sys


def run() -> None:
    # What imports make lives to the end. Looking for garbage in it, on the way in and again on the
    # way out, would be a fifth of a short command's time.
    gc.disable()
    from ui.cli import main

    gc.freeze()
    gc.enable()
    status = main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    run()

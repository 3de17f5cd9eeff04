"""How a command ends. Nothing heavy is imported, so that this also covers a command's start."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

DONE, NOT_ACHIEVED, FAILED = 0, 1, 2
# What a shell reports for a program that SIGINT or SIGPIPE has ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


def without_traceback(command: Callable[[], int]) -> int:
    """Its exit status. Whatever the machine or the user does to stop it is said in one line."""
    try:
        try:
            return command()
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt as interruption:
        status, reason = INTERRUPTED, str(interruption) or "interrupted"
    except MemoryError:
        status, reason = FAILED, "there is not enough memory for this"
    except BrokenPipeError:
        status, reason = PIPE_CLOSED, "stopped, because the output was closed by its reader"
    except OSError as error:
        status, reason = FAILED, f"{error.filename or 'the output'}: {error.strerror or error}"
    with suppress(OSError):
        print("mlp-sandbox:", reason, file=sys.stderr)
    for stream in (sys.stdout, sys.stderr):
        _drop_what_cannot_be_written(stream)
    return status


def _drop_what_cannot_be_written(stream: TextIO) -> None:
    """Python flushes once more as it exits, and would complain at length."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

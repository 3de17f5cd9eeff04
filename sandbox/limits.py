"""Sizes past which input is refused. All lie well above what a lecture or a laptop needs."""

from sandbox.errors import InputError

LAYERS = 100
UNITS = 4096
PARAMETERS = 2_000_000
ROWS = 2_000_000
FILE_BYTES = 800_000_000
CELLS = 60_000_000
CLASSES = 200
RUNS = 10_000
SEED = 2**32 - 1
STEPS = 10**15


def require(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} is past the limit of {limit:,}")

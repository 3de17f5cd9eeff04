"""How many cores the matrix products use.

Below a size, more than one gains nothing, takes time from whatever else is running, and makes the
last digits depend on the number of cores.
"""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

# Rows of a batch × parameters. Below the first, the library never uses a second core anyway.
LEAST_SHARED, LEAST_WORTH_SHARING = 100_000, 4_000_000


def cores_for(work: int) -> AbstractContextManager[Any]:
    return one_core() if LEAST_SHARED <= work < LEAST_WORTH_SHARING else nullcontext()


def one_core() -> AbstractContextManager[Any]:
    limit: AbstractContextManager[Any] = _libraries().limit(limits=1, user_api="blas")
    return limit


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()

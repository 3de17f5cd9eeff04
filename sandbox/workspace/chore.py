"""Long work, cut into slices so that the window can paint between them."""

from collections.abc import Iterator
from time import perf_counter
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T")


class Chore(Generic[T]):
    def __init__(self, steps: Iterator[T | None]) -> None:
        """`steps` gives news, or None when it has none but could be paused."""
        self._steps = steps
        self.is_done = False

    def advance(self, seconds: float) -> T | None:
        """Work for about this long, and give the latest news."""
        deadline, latest = perf_counter() + seconds, None
        with np.errstate(all="ignore"):
            for news in self._steps:
                latest = latest if news is None else news
                if perf_counter() >= deadline:
                    return latest
        self.is_done = True
        return latest

"""Long work, cut into slices so that the window can paint between them."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np


class Task:
    def __init__(self, steps: Iterator[Any]) -> None:
        """`steps` gives progress, or None when it has none but could be paused."""
        self._steps = steps
        self.is_done = False
        # What the generator returned.
        self.result: Any = None

    @np.errstate(all="ignore")
    def advance(self, seconds: float) -> Any:
        """Work for about this long, and give the latest progress."""
        deadline, latest = perf_counter() + seconds, None
        try:
            while True:
                progress = next(self._steps)
                latest = latest if progress is None else progress
                if perf_counter() >= deadline:
                    return latest
        except StopIteration as end:
            self.is_done, self.result = True, end.value
            return latest

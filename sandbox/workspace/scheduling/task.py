"""Long work, cut into slices so that the window can paint between them."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np


class Task:
    def __init__(self, steps: Iterator[Any]) -> None:
        """`steps` gives progress, or None when it has none but could be paused."""
        self._steps = steps
        self.is_done, self.seconds = False, 0.0
        # What the generator returned.
        self.result: Any = None

    @np.errstate(all="ignore")
    def advance(self, seconds: float) -> Any:
        """Work for about this long, and give the latest progress."""
        began, latest = perf_counter(), None
        try:
            while True:
                progress = next(self._steps)
                latest = latest if progress is None else progress
                if perf_counter() >= began + seconds:
                    return latest
        except StopIteration as end:
            self.is_done, self.result = True, end.value
            return latest
        finally:
            self.seconds += perf_counter() - began

"""Long work as a generator: it gives the share that is done, again and again, then returns.

A script runs it to the end in one go; the window runs it a slice at a time.
"""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")
Work = Generator[float, None, T]


def finish(work: Work[T], progress: Callable[[float], object] | None = None) -> T:
    while True:
        try:
            share = next(work)
        except StopIteration as end:
            result: T = end.value
            return result
        if progress:
            progress(share)


def part(work: Work[T], start: float, end: float) -> Work[T]:
    """The same work, reported as the stretch from `start` to `end` of something larger."""
    while True:
        try:
            yield start + (end - start) * next(work)
        except StopIteration as ended:
            result: T = ended.value
            return result


def in_one_go(function: Callable[[], T]) -> Work[T]:
    yield 0.0
    return function()

"""Which rows each step trains on. That follows from the seed and the step alone."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from sandbox.arrays import Array, Indexes
from sandbox.engine.state import State

# Small data draws the orders of many epochs at once, about this many rows' worth.
ROWS_PER_DRAW = 8192


def batch_rows(state: State, step: int, steps: int = 1) -> Indexes:
    """Positions among the training rows for `steps` batches in turn, up to the epoch's end."""
    count, size = len(state.data.training_rows), state.batch_size
    epoch, position = divmod(step, state.steps_per_epoch)
    first, end = position * size, min((position + steps) * size, count)
    if size == count or not state.training.shuffle:
        return np.arange(first, end)
    draw, within = divmod(epoch, _epochs_per_draw(count))
    return _orders(state.init.seed, draw, count)[within, first:end]


def batches(
    state: State, table: Array, step: int, steps: int
) -> Iterator[tuple[int, Iterable[Array]]]:
    """The next `steps` batches, grouped by their size. Each has a column for each example."""
    size = state.batch_size
    if size == len(table):
        yield size, itertools.repeat(np.ascontiguousarray(table.T), steps)
        return
    end = step + steps
    while step < end:
        picked = table.take(batch_rows(state, step, end - step), axis=0)
        whole, left_over = divmod(len(picked), size)
        yield size, picked[: whole * size].reshape(whole, size, table.shape[1]).transpose(0, 2, 1)
        if left_over:
            yield left_over, [picked[whole * size :].T]
        step += whole + bool(left_over)


def shuffled_batches(
    state: State, table: Array, seeds: Sequence[int]
) -> Iterator[tuple[int, Iterable[Array]]]:
    """From step 0 on, one batch at a time, with a last axis for the order that each seed has."""
    size = state.batch_size
    for draw in itertools.count():
        orders = np.stack([_orders(seed, draw, len(table)) for seed in seeds], axis=-1)
        for order in orders:
            for start in range(0, len(table), size):
                batch = table.take(order[start : start + size], axis=0).transpose(2, 0, 1)
                yield batch.shape[1], [batch]


def _epochs_per_draw(count: int) -> int:
    return max(1, ROWS_PER_DRAW // count)


@lru_cache(maxsize=2)
def _orders(seed: int, draw: int, count: int) -> Indexes:
    # NumPy promises never to change a bit generator's raw stream; its shuffles may change.
    keys = np.random.PCG64([seed, draw]).random_raw((_epochs_per_draw(count), count))
    # The row number in the low bits rules out ties, and can be read back after a plain sort.
    low_bits = np.uint64(2**24 - 1)
    keys = (keys & ~low_bits) | np.arange(count, dtype=np.uint64)
    return (np.sort(keys, axis=1) & low_bits).astype(np.intp)

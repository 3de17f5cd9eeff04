"""Which rows each step trains on. That follows from the seed and the step alone."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Array, Indexes
from sandbox.engine.running.buffers import WIDE
from sandbox.engine.state import State

# Small data draws the orders of many epochs at once, about this many rows' worth.
ROWS_PER_DRAW = 8192


class Batches(NamedTuple):
    """Batches of one size, each used so many times."""

    size: int
    each: Iterable[Array]
    times: int = 1


def batch_rows(state: State, step: int, steps: int = 1) -> Indexes:
    """Positions among the training rows for up to `steps` batches; only the last can be short."""
    count, size = len(state.data.training_rows), state.batch_size
    epoch, position = divmod(step, state.steps_per_epoch)
    draw, within = divmod(epoch, _epochs_per_draw(count))
    # Where the batches fill an epoch exactly, those of the next follow straight on.
    reach = count if count % size else (_epochs_per_draw(count) - within) * count
    first, end = position * size, min((position + steps) * size, reach)
    if size == count or not state.training.shuffle:
        return np.arange(first, end) % count
    return _orders(state.init.seed, draw, count)[within:].ravel()[first:end]


def batches(state: State, table: Array, step: int, steps: int) -> Iterator[Batches]:
    """Those of the next `steps` steps."""
    size = state.batch_size
    if size == len(table):
        yield Batches(size, [table], steps)
        return
    end = step + steps
    while step < end:
        rows = batch_rows(state, step, end - step)
        whole, left_over = divmod(len(rows), size)
        stacked = rows[: whole * size].reshape(whole, size)
        if state.network.inputs >= WIDE:
            # One at a time, so that each is still in the cache when it is used.
            yield Batches(size, (table.take(each, axis=0) for each in stacked))
        else:
            # In the buffers' own memory order, so that each goes in as one plain copy.
            yield Batches(size, np.ascontiguousarray(table.take(stacked, axis=0).mT).mT)
        if left_over:
            yield Batches(left_over, [table.take(rows[whole * size :], axis=0)])
        step += whole + bool(left_over)


def shuffled_batches(state: State, table: Array, seeds: Sequence[int]) -> Iterator[Batches]:
    """From step 0 on, one batch at a time, with a first axis for the order that each seed has."""
    size = state.batch_size
    for draw in itertools.count():
        orders = np.stack([_orders(seed, draw, len(table)) for seed in seeds], axis=-1)
        for order in orders:
            for start in range(0, len(table), size):
                batch = table.take(order[start : start + size].T, axis=0)
                yield Batches(batch.shape[1], [batch])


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

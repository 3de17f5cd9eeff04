"""Which hidden values each step drops. Like its rows, that follows from the seed and the step."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.running.buffers import Buffers
from sandbox.engine.running.objective import Objective
from sandbox.engine.running.recording import Call
from sandbox.engine.state import State

# Sets its random numbers apart from those of the batches, which take the seed and a count.
STREAM = (0, 1)


def keeps(state: State) -> Iterator[Array]:
    """For each step from the present one on, the `keep` of all hidden layers side by side."""
    share, shape = state.training.dropout, (state.batch_size, sum(state.network.widths[1:-1]))
    random, limit = np.random.PCG64([state.init.seed, *STREAM]), np.uint64(int(share * 2**64))
    random.advance(state.step * shape[0] * shape[1])
    while True:
        yield np.where(random.random_raw(shape) < limit, 0.0, 1 / (1 - share))


class DropoutObjective(Objective):
    """The loss that a step sees. Every figure that is reported comes from a plain `Objective`."""

    drops_out = True

    def __init__(self, state: State, keep: Array | None = None) -> None:
        """`keep` is for the rows that it will be asked about. A step draws its own."""
        super().__init__(state)
        self.keep = np.empty((0, 0)) if keep is None else keep
        self.go_to(state)

    def go_to(self, state: State) -> None:
        """Its next step is the one from that state."""
        self._keeps = keeps(state)

    def plan(self, batch: int) -> tuple[Array, list[Call]]:
        examples, calls = super().plan(batch)
        return examples, [partial(self._draw, batch), *calls]

    def pieces(self, table: Array) -> Iterator[Buffers]:
        for at, buffers in enumerate(super().pieces(table)):
            yield self._with_keep(buffers, at * self._piece)

    def _draw(self, batch: int) -> None:
        self.keep = next(self._keeps)
        if batch <= self._piece:
            self._with_keep(self.buffers(batch), 0)

    def _with_keep(self, buffers: Buffers, start: int) -> Buffers:
        assert buffers.keep is not None
        buffers.keep[...] = self.keep[start : start + len(buffers.keep)]
        return buffers

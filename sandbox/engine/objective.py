"""The loss and its gradient over any number of examples."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from sandbox.arrays import Array, norm
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import BIAS
from sandbox.engine.passes import Backward, Forward, piece_size
from sandbox.engine.state import State
from sandbox.engine.targets import example_tables


@dataclass(frozen=True)
class Reading:
    """How a state is doing. A loss is None where there are no rows to measure it on."""

    loss: float | None
    held_out_loss: float | None
    gradient_norms: tuple[float, ...]

    @property
    def is_finite(self) -> bool:
        # Held-out rows have no say: they must never affect training.
        return all(map(math.isfinite, (self.loss or 0, *self.gradient_norms)))


class Objective:
    """Scratch space for one state. Change `parameters` in place to ask about other weights."""

    def __init__(self, state: State) -> None:
        self.network = state.network
        self.parameters = state.network.parameters.copy()
        self.gradient = np.zeros_like(self.parameters)
        self.training_table, self.held_out_table = example_tables(state.data, self.network.outputs)
        self._loss = LOSSES[state.training.loss]
        self._averages = state.training.reduction == "mean"
        self._piece = piece_size(self.network)
        self._forwards: dict[int, Forward] = {}
        self._backwards: dict[int, Backward] = {}

    def share(self, batch: int) -> float:
        """How much of one example's loss goes into the loss of its batch."""
        return 1 / batch if self._averages else 1.0

    def backward(self, count: int) -> Backward:
        if count not in self._backwards:
            self._backwards[count] = Backward(self._forward(count), self._loss, self.gradient)
        return self._backwards[count]

    def differentiator(self, batch: int) -> Callable[[Array], object]:
        """The quickest way to sum into `gradient` over a batch of this size, a column each."""
        return self.backward(batch).run if batch <= self._piece else self._sum_over

    def differentiate(self, examples: Array) -> float:
        """Return the loss of a batch, and leave its gradient in `gradient`."""
        total, share = self._sum_over(examples), self.share(examples.shape[1])
        self.gradient *= share
        return total * share

    def loss(self, examples: Array) -> float:
        total = 0.0
        for piece in self._pieces(examples):
            forward = self._forward(piece.shape[1])
            forward.examples[...] = piece
            forward.run()
            total += float(self.losses(forward).sum())
        return total * self.share(examples.shape[1])

    def losses(self, forward: Forward) -> Array:
        """The loss of each example that has just gone forward."""
        outputs = self.network.outputs
        return self._loss.each(outputs, forward.sums[-1], forward.values[-1], forward.targets)

    @np.errstate(all="ignore")
    def read(self) -> Reading:
        """Measure on all rows. Leaves the gradient over the training rows in `gradient`."""
        training, held_out = self.training_table, self.held_out_table
        return Reading(
            self.differentiate(training.T) if len(training) else None,
            self.loss(held_out.T) if len(held_out) else None,
            tuple(norm(block[:BIAS]) for block in self.network.split(self.gradient)),
        )

    def _sum_over(self, examples: Array) -> float:
        total, gradient = 0.0, np.zeros_like(self.gradient)
        for piece in self._pieces(examples):
            backward = self.backward(piece.shape[1])
            backward.run(piece)
            gradient += self.gradient
            total += float(self.losses(backward.forward).sum())
        self.gradient[...] = gradient
        return total

    def _forward(self, count: int) -> Forward:
        if count not in self._forwards:
            self._forwards[count] = Forward(self.network, self.parameters, count)
        return self._forwards[count]

    def _pieces(self, examples: Array) -> Iterator[Array]:
        for start in range(0, examples.shape[1], self._piece):
            yield examples[:, start : start + self._piece]

"""The loss and its gradient over any number of examples."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sandbox.arrays import AnyArray, Array, norm
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import BIAS
from sandbox.engine.passes import Backward, Call, Forward, piece_size, stack
from sandbox.engine.state import State
from sandbox.engine.targets import example_tables


@dataclass(frozen=True)
class Metrics:
    """How a state is doing. A loss is None where there are no rows to measure it on."""

    loss: float | None
    held_out_loss: float | None
    gradient_norms: tuple[float, ...]

    @property
    def is_finite(self) -> bool:
        # Held-out rows have no say: they must never affect training.
        return all(map(math.isfinite, (self.loss or 0, *self.gradient_norms)))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """All that one pass over every row finds."""

    metrics: Metrics
    # Of the loss over the training rows, laid out like the parameters.
    gradient: Array
    # The output layer's values, a column for each row: the training rows, then the held-out.
    outputs: list[Array]


class Objective:
    """Scratch space for one state. Change `parameters` in place to ask about other weights.

    Given `runs`, a row of parameters each, every loss is an array with an entry for each run.
    """

    def __init__(self, state: State, runs: Array | None = None) -> None:
        self.network = network = state.network
        self.parameters = network.parameters.copy() if runs is None else stack(network, runs)
        self.gradient = np.zeros_like(self.parameters)
        self.training_table, self.held_out_table = example_tables(state.data, network)
        self._loss = LOSSES[state.training.loss]
        self._averages = state.training.reduction == "mean"
        self._piece = piece_size(network)
        if runs is not None:
            self._piece = min(self._piece, max(state.batch_size, self._piece // len(runs)))
        self._forwards: dict[int, Forward] = {}
        self._backwards: dict[int, Backward] = {}

    def share(self, batch: int) -> float:
        """How much of one example's loss goes into the loss of its batch."""
        return 1 / batch if self._averages else 1.0

    def for_each_run(self, array: AnyArray) -> AnyArray:
        """With an axis to spread over the runs, if there are any."""
        return array[..., None] if self.parameters.ndim > 1 else array  # type: ignore[return-value]

    def backward(self, count: int) -> Backward:
        if count not in self._backwards:
            self._backwards[count] = Backward(self._forward(count), self._loss, self.gradient)
        return self._backwards[count]

    def plan(self, batch: int) -> tuple[Array, list[Call]]:
        """Where to put a batch of this size, and the calls that then sum into `gradient`."""
        if batch <= self._piece:
            return self.backward(batch).forward.examples, self.backward(batch).calls
        examples = np.empty((self.training_table.shape[1], batch, *self.parameters.shape[1:]))
        return examples, [partial(self._sum_over, examples)]

    def differentiate(self, table: Array, outputs: list[Array] | None = None) -> Any:
        """Return the loss of some rows of examples, and leave its gradient in `gradient`."""
        total, share = self._sum_over(self.for_each_run(table.T), outputs), self.share(len(table))
        self.gradient *= share
        return total * share

    def loss(self, table: Array, outputs: list[Array] | None = None) -> Any:
        """`outputs` is given those of each piece of the table."""
        total = 0.0
        for piece in self._pieces(self.for_each_run(table.T)):
            forward = self._forward(piece.shape[1])
            forward.examples[...] = piece
            forward.run()
            total += self._total(forward, outputs)
        return total * self.share(len(table))

    def losses(self, forward: Forward) -> Array:
        """The loss of each example that has just gone forward."""
        outputs = self.network.outputs
        terms = self._loss.terms(outputs, forward.sums[-1], forward.values[-1], forward.targets)
        each: Array = terms.sum(axis=0)
        return each

    @np.errstate(all="ignore")
    def evaluate(self) -> Evaluation:
        training, held_out, outputs = self.training_table, self.held_out_table, list[Array]()
        metrics = Metrics(
            float(self.differentiate(training, outputs)) if len(training) else None,
            float(self.loss(held_out, outputs)) if len(held_out) else None,
            tuple(norm(block[:BIAS]) for block in self.network.split(self.gradient)),
        )
        return Evaluation(metrics, self.gradient.copy(), outputs)

    def _sum_over(self, examples: Array, outputs: list[Array] | None = None) -> Any:
        total, gradient = 0.0, np.zeros_like(self.gradient)
        for piece in self._pieces(examples):
            backward = self.backward(piece.shape[1])
            backward.run(piece)
            gradient += self.gradient
            total += self._total(backward.forward, outputs)
        self.gradient[...] = gradient
        return total

    def _total(self, forward: Forward, outputs: list[Array] | None) -> Any:
        if outputs is not None:
            outputs.append(forward.values[-1].copy())
        return self.losses(forward).sum(axis=0)

    def _forward(self, count: int) -> Forward:
        if count not in self._forwards:
            self._forwards[count] = Forward(self.network, self.parameters, count)
        return self._forwards[count]

    def _pieces(self, examples: Array) -> Iterator[Array]:
        for start in range(0, examples.shape[1], self._piece):
            yield examples[:, start : start + self._piece]

"""The loss and its gradient over any number of examples."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sandbox.arrays import Array, norm
from sandbox.engine.losses import LOSSES
from sandbox.engine.passes import LayerRecord
from sandbox.engine.places import BIAS
from sandbox.engine.running.buffers import Buffers, piece_size, replay, stack
from sandbox.engine.running.recording import Call
from sandbox.engine.state import State
from sandbox.engine.step import penalty
from sandbox.engine.targets import example_tables
from sandbox.work import Work, finish


@dataclass(frozen=True)
class Metrics:
    """How a state is doing. A loss is None where there are no rows to measure it on."""

    loss: float | None
    held_out_loss: float | None
    gradient_norms: tuple[float, ...]
    # Training lowers the sum of the loss and this.
    penalty: float = 0.0

    @property
    def is_finite(self) -> bool:
        # The held-out loss is left out: it must never affect training.
        return all(map(math.isfinite, (self.loss or 0, *self.gradient_norms)))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """All that one pass over every row finds."""

    metrics: Metrics
    # Of the loss over the training rows, laid out like the parameters.
    gradient: Array
    # The output layer's values, in pieces: the training rows, then the held-out.
    outputs: list[Array]


class Objective:
    """Scratch space for one state. Change `parameters` in place to ask about other weights.

    Given `runs`, a row of parameters each, every loss is an array with an entry for each run.
    """

    drops_out = False

    def __init__(self, state: State, runs: Array | None = None) -> None:
        self.network = network = state.network
        self.parameters = network.parameters.copy() if runs is None else stack(network, runs)
        self.gradient = np.zeros_like(self.parameters)
        self.training_table, self.held_out_table = example_tables(state.data, network)
        self._training, self._loss = state.training, LOSSES[state.training.loss]
        self._averages = state.training.reduction == "mean"
        self._piece = piece_size(network)
        if runs is not None:
            self._piece = min(self._piece, max(state.batch_size, self._piece // len(runs)))
        self._buffers: dict[int, Buffers] = {}

    def share(self, batch: int) -> float:
        """How much of one example's loss goes into the loss of its batch."""
        return 1 / batch if self._averages else 1.0

    def scale_up(self, sample: int) -> float:
        """Times this, the loss or gradient of so many training rows estimates that of them all."""
        count = len(self.training_table)
        return count * self.share(count) / (sample * self.share(sample))

    def buffers(self, count: int) -> Buffers:
        if count not in self._buffers:
            network, loss = self.network, self._loss
            self._buffers[count] = Buffers(
                network, self.parameters, count, loss, self.gradient, self.drops_out
            )
        return self._buffers[count]

    def plan(self, batch: int) -> tuple[Array, list[Call]]:
        """Where to put a batch of this size, and the calls that then sum into `gradient`."""
        if batch <= self._piece:
            return self.buffers(batch).examples, self.buffers(batch).calls
        examples = np.empty((*self.parameters.shape[:-1], batch, self.training_table.shape[1]))
        return examples, [partial(self._sum_over, examples)]

    def differentiate(self, table: Array) -> Any:
        """Return the loss of some rows of examples, and leave its gradient in `gradient`."""
        return finish(self._differentiating(table))

    def loss(self, table: Array, outputs: list[Array] | None = None) -> Any:
        """`outputs` is given those of each piece of the table."""
        return finish(self._finding_loss(table, outputs))

    def pieces(self, table: Array) -> Iterator[Buffers]:
        """Each piece of a table of examples in turn, in its buffers."""
        for start in range(0, table.shape[-2], self._piece):
            piece = table[..., start : start + self._piece, :]
            buffers = self.buffers(piece.shape[-2])
            buffers.examples[...] = piece
            yield buffers

    def backpropagate(self, table: Array) -> Iterator[list[LayerRecord]]:
        """Every layer's record, for each piece in turn."""
        for buffers in self.pieces(table):
            replay(buffers.calls)
            yield buffers.layers

    @np.errstate(all="ignore")
    def evaluate(self) -> Evaluation:
        return finish(self.evaluating())

    def evaluating(self) -> Work[Evaluation]:
        """The same, a piece at a time."""
        training, held_out, outputs = self.training_table, self.held_out_table, list[Array]()
        metrics = Metrics(
            float((yield from self._differentiating(training, outputs))) if len(training) else None,
            float((yield from self._finding_loss(held_out, outputs))) if len(held_out) else None,
            tuple(norm(block[:BIAS]) for block in self.network.split(self.gradient)),
            penalty(self.network, self._training, self.parameters),
        )
        return Evaluation(metrics, self.gradient.copy(), outputs)

    def _differentiating(self, table: Array, outputs: list[Array] | None = None) -> Work[Any]:
        total, share = (yield from self._summing(table, outputs)), self.share(len(table))
        self.gradient *= share
        return total * share

    def _finding_loss(self, table: Array, outputs: list[Array] | None) -> Work[Any]:
        total = 0.0
        for buffers in self.pieces(table):
            replay(buffers.forward_calls)
            total += self._total(buffers, outputs)
            yield 0.0
        return total * self.share(len(table))

    def _sum_over(self, table: Array) -> None:
        finish(self._summing(table, None))

    def _summing(self, table: Array, outputs: list[Array] | None) -> Work[Any]:
        total, gradient = 0.0, np.zeros_like(self.gradient)
        for buffers in self.pieces(table):
            replay(buffers.calls)
            gradient += self.gradient
            total += self._total(buffers, outputs)
            yield 0.0
        self.gradient[...] = gradient
        return total

    def _total(self, buffers: Buffers, outputs: list[Array] | None) -> Any:
        output = buffers.layers[-1]
        if outputs is not None:
            outputs.append(output.values.copy(order="K"))
        terms = self._loss.terms(self.network.outputs, output.sums, output.values, buffers.targets)
        return terms.sum(axis=(-2, -1))

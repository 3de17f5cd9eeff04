"""The memory behind the layers' records.

The passes see a row for each example. In memory each neuron's numbers lie together, layer after
layer with a column of ones between them, so one layer's values are the next one's inputs as they
stand. Parameters may have a leading axis for runs, and then so has every buffer.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.losses import Loss
from sandbox.engine.network import Network, Neuron
from sandbox.engine.passes import Group, LayerRecord, forward
from sandbox.engine.running.recording import Call, record
from sandbox.engine.step import differentiate

# Many examples go through in pieces of about this many neuron values, to stay in the cache.
PIECE_VALUES = 2**17
TINY_BLOCK = 16
# From this many inputs on, turning a batch into that order costs more than the order saves.
WIDE = 48


class Buffers:
    """For a fixed number of examples. Without a `gradient`, the backward fields are NaN."""

    def __init__(
        self,
        network: Network,
        parameters: Array,
        count: int,
        loss: Loss | None = None,
        gradient: Array | None = None,
        drops_out: bool = False,
    ) -> None:
        self._network, self._loss = network, loss
        # The columns: targets, inputs, ones, layer 1, ones, layer 2, ones, ...
        outputs = network.widths[-1]
        is_wide = network.inputs >= WIDE
        widths = (-1, *network.widths[1:]) if is_wide else network.widths
        self._starts = starts = list(accumulate((n + 1 for n in widths), initial=outputs))
        self._values = values = _empty(count, starts[-1], parameters)
        self._sums = sums = np.empty_like(values)
        ones = [start - 1 for start in starts[1:]]
        values[..., ones] = sums[..., ones] = 1
        if gradient is None:
            errors = deltas = self._slopes = np.broadcast_to(np.nan, values.shape)
            gradient = np.broadcast_to(np.nan, parameters.shape)
        else:
            errors, deltas, self._slopes = (np.empty_like(values) for _ in range(3))

        # Wide examples stay apart, a row after a row, as they are in the data.
        front = values[..., : starts[1]]
        if is_wide:
            shape = *parameters.shape[:-1], count, outputs + network.inputs + 1
            (front := np.empty(shape, parameters.dtype))[..., -1] = 1
        self.examples = front[..., :-1]
        self.targets, self.x = self.examples[..., :outputs], self.examples[..., outputs:]
        # A column for each hidden neuron, layer after layer.
        hidden = list(accumulate(network.widths[1:-1], initial=0))
        self.keep = _empty(count, hidden[-1], parameters) if drops_out else None
        self.layers: list[LayerRecord] = []
        blocks = zip(
            network.layers, network.split(parameters), network.split(gradient), strict=True
        )
        for at, (neurons, weights, gradients) in enumerate(blocks):
            own = np.s_[..., starts[at + 1] : starts[at + 2] - 1]
            numbers = [array[own] for array in (sums, values, errors, self._slopes, deltas)]
            if loss and loss.cancels_slope and at == network.hidden_depth:
                # Its errors are its deltas, so copying the one to the other is not recorded.
                numbers[2] = numbers[4]
            inputs = values[..., starts[at] : starts[at + 1]] if at else front[..., outputs:]
            groups = self._groups(neurons, at)
            keep = None
            if self.keep is not None and at < network.hidden_depth:
                keep = self.keep[..., hidden[at] : hidden[at + 1]]
            fields = [inputs, weights, *numbers, gradients, groups, keep]
            self.layers.append(LayerRecord._make(fields))

    @cached_property
    def forward_calls(self) -> list[Call]:
        return record(forward, self.layers)

    @cached_property
    def calls(self) -> list[Call]:
        """Forward and back."""
        assert self._loss
        layers = self._network.layers[:-1] if self._loss.cancels_slope else self._network.layers
        # Slopes need no order, so layers of one kind share their calls, columns of ones and all.
        # Under dropout, the forward pass has found those of the hidden layers.
        first = 0 if self.keep is None else self._network.hidden_depth
        groups = self._groups([n for layer in layers[first:] for n in (*layer, layer[-1])], first)
        return record(differentiate, self.layers, groups, self.targets, self._loss)

    def _groups(self, neurons: Sequence[Neuron], first_layer: int) -> list[Group]:
        groups, start = [], self._starts[first_layer + 1]
        for activation, alike in groupby(neuron.function for neuron in neurons):
            own = np.s_[..., start : (start := start + len(list(alike)))]
            groups.append(Group(activation, self._sums[own], self._values[own], self._slopes[own]))
        return groups


def replay(calls: list[Call]) -> None:
    for call in calls:
        call()


def stack(network: Network, runs: Array) -> Array:
    """A copy of parameters that have a row for each run, in the memory order that is faster."""
    is_tiny = max(block.size for block in network.blocks) <= TINY_BLOCK and len(runs) >= 24
    return np.array(runs, order="F" if is_tiny else "C")


def piece_size(network: Network) -> int:
    return max(256, PIECE_VALUES // sum(network.widths))


def _empty(count: int, columns: int, parameters: Array) -> Array:
    runs = parameters.shape[:-1]
    if parameters.flags.f_contiguous:
        return np.empty((*runs, count, columns), parameters.dtype, order="F")
    return np.moveaxis(np.empty((columns, *runs, count), parameters.dtype), 0, -1)

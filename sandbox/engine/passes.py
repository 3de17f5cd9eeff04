"""The one forward pass and the one backward pass.

At these sizes a step costs what its NumPy calls cost, so a pass makes few of them. It allocates
its buffers once, binds each call to its buffers once, and then only replays the list. A buffer has
a row for each neuron and a column for each example. A row of ones under each layer's values lets
one matrix product add the biases too.

Parameters may have a second axis, for runs. Every buffer then has that axis last, and the same
calls carry many networks of one shape at once.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby

import numpy as np
from numpy.typing import DTypeLike

from sandbox.arrays import Array
from sandbox.engine.activations import Activation, softmax_gate
from sandbox.engine.losses import Loss
from sandbox.engine.network import BIAS, Network, Neuron

Call = Callable[[], object]
# Many examples go through in pieces of about this many neuron values, to stay in the cache.
PIECE_VALUES = 2**17
TINY_BLOCK = 16


class Forward:
    """sums = Wᵀ·below + b and values = f(sums), layer by layer, for a fixed number of examples."""

    def __init__(self, network: Network, parameters: Array, count: int) -> None:
        self.network = network
        self.blocks = network.split(parameters)
        outputs = network.widths[-1]
        # From the top: targets, inputs, ones, layer 1, ones, layer 2, ones, ...
        starts = list(accumulate((width + 1 for width in network.widths), initial=outputs))
        self.rows = [slice(starts[at], starts[at + 1] - 1) for at in range(1, len(starts) - 1)]
        self.all_values = _buffer(starts[-1], count, parameters)
        self.all_sums = np.empty_like(self.all_values)
        ones = [start - 1 for start in starts[1:]]
        self.all_values[ones] = self.all_sums[ones] = 1

        self.examples = self.all_values[: starts[1] - 1]
        self.targets, self.inputs = self.examples[:outputs], self.examples[outputs:]
        self.below = [self.all_values[starts[at] : starts[at + 1]] for at in range(len(self.rows))]
        self.sums = self.by_layer(self.all_sums)
        self.values = self.by_layer(self.all_values)
        self.calls = list(self._calls())

    def _calls(self) -> Iterator[Call]:
        for at, layer in enumerate(self.network.layers):
            yield _product(self.blocks[at].swapaxes(0, 1), self.below[at], self.sums[at])
            for function, units in _alike(layer):
                yield function.call(self.sums[at][units], self.values[at][units])

    def by_layer(self, buffer: Array) -> list[Array]:
        return [buffer[rows] for rows in self.rows]

    def run(self) -> None:
        for call in self.calls:
            call()


class Backward:
    """From the output's error back to the gradient of the loss, summed over the examples.

    For each neuron, `errors` is ∂loss/∂value, `slopes` is ∂value/∂sum, and `deltas` is their
    product, ∂loss/∂sum.
    """

    def __init__(self, forward: Forward, loss: Loss, gradient: Array) -> None:
        self.forward = forward
        self.loss = loss
        self.gradients = forward.network.split(gradient)
        self.all_slopes = np.empty_like(forward.all_values)
        self.slopes = forward.by_layer(self.all_slopes)
        self.errors = [np.empty_like(values) for values in forward.values]
        self.deltas = [np.empty_like(values) for values in forward.values]
        if loss.cancels_slope:
            self.errors[-1] = self.deltas[-1]
        self.way_back = list(self._calls())
        self.calls = [*forward.calls, *self._slope_calls(), *self.way_back]

    def _slope_calls(self) -> Iterator[Call]:
        """Slopes need no order, so neighbouring layers of one kind share their calls."""
        forward = self.forward
        layers = forward.network.layers[:-1] if self.loss.cancels_slope else forward.network.layers
        # Each layer's last neuron stands in for the row of ones under it.
        neurons = [neuron for layer in layers for neuron in (*layer, layer[-1])]
        buffers = forward.all_sums, forward.all_values, self.all_slopes
        top = forward.rows[0].start
        for function, units in _alike(neurons):
            yield partial(function.slope, *(buffer[top:][units] for buffer in buffers))

    def _calls(self) -> Iterator[Call]:
        forward, errors, deltas = self.forward, self.errors, self.deltas
        last = len(errors) - 1
        yield partial(np.subtract, forward.values[last], forward.targets, errors[last])
        if self.loss.factor != 1:
            yield partial(np.multiply, errors[last], np.array(self.loss.factor), errors[last])
        if not self.loss.cancels_slope:
            yield self._gate(last)
        for at in range(last, 0, -1):
            # Reweight: the error goes back along the weights that carried the values forward.
            yield _product(forward.blocks[at][:BIAS], deltas[at], errors[at - 1])
            yield self._gate(at - 1)
        for below, delta, gradient in zip(forward.below, deltas, self.gradients, strict=True):
            yield _product(below, delta.swapaxes(0, 1), gradient)

    def _gate(self, at: int) -> Call:
        """Gate: a neuron lets its error through in proportion to its slope."""
        if self.forward.network.layers[at][0].activation == "softmax":
            return partial(softmax_gate, self.forward.values[at], self.errors[at], self.deltas[at])
        return partial(np.multiply, self.errors[at], self.slopes[at], self.deltas[at])

    def run(self, examples: Array) -> None:
        """Go forward and back. `examples` has a column each: its targets, then its inputs."""
        self.forward.examples[...] = examples
        for call in self.calls:
            call()


def stack(network: Network, runs: Array) -> Array:
    """Parameters with an axis for runs, from a row each, in the memory order that is faster."""
    is_tiny = max(block.size for block in network.blocks) <= TINY_BLOCK and len(runs) >= 24
    return np.array(runs.T, order="C" if is_tiny else "F")


def _buffer(rows: int, count: int, parameters: Array) -> Array:
    runs = parameters.shape[1:]
    if runs and not parameters.flags.c_contiguous:
        return np.empty((rows, *runs, count), parameters.dtype).swapaxes(1, 2)
    return np.empty((rows, count, *runs), parameters.dtype)


def _product(left: Array, right: Array, out: Array) -> Call:
    """out = left · right, for each run if there are runs."""
    if out.ndim == 2:
        return partial(left.dot, right, out)
    if out.strides[2] == out.itemsize and left.strides[2] == out.itemsize:
        # Runs lie side by side in memory, so one sweep beats a matrix product for each.
        return partial(np.einsum, "ijr,jkr->ikr", left, right, out=out)
    return partial(np.matmul, *(array.transpose(2, 0, 1) for array in (left, right, out)))


def piece_size(network: Network) -> int:
    return max(256, PIECE_VALUES // sum(network.widths))


@np.errstate(all="ignore")
def feed(network: Network, x: Array, dtype: DTypeLike = np.float64) -> Forward:
    """Send rows of the user's inputs through, and keep every layer's sums and values."""
    forward = Forward(network, network.parameters.astype(dtype, copy=False), len(x))
    forward.inputs[...] = network.encoding.encode(x).T
    forward.run()
    return forward


def feed_in_pieces(
    network: Network, x: Array, dtype: DTypeLike = np.float64
) -> Iterator[tuple[slice, Forward]]:
    """As `feed`, in bounded memory: each piece's numbers last only until the next is asked for."""
    size, forward = piece_size(network) * 8 // np.dtype(dtype).itemsize, None
    for start in range(0, len(x), size):
        rows = slice(start, start + size)
        if forward is None or len(x[rows]) < size:
            forward = Forward(network, network.parameters.astype(dtype, copy=False), len(x[rows]))
        with np.errstate(all="ignore"):
            forward.inputs[...] = network.encoding.encode(x[rows]).T
            forward.run()
        yield rows, forward


def layer_outputs(
    network: Network, x: Array, layer: int = -1, dtype: DTypeLike = np.float64
) -> tuple[Array, Array]:
    """One layer's sums and values, a row for each row of `x`."""
    sums, values = np.empty((2, len(network.layers[layer]), len(x)), dtype)
    for rows, forward in feed_in_pieces(network, x, dtype):
        sums[:, rows], values[:, rows] = forward.sums[layer], forward.values[layer]
    return sums.T, values.T


def answers(network: Network, x: Array) -> Array:
    """The outputs in the targets' own units. A row on which anything overflowed has NaN."""
    outputs = np.empty((len(x), len(network.outputs)))
    for rows, forward in feed_in_pieces(network, x):
        decoded = network.encoding.decode(forward.values[-1].T)
        # An infinite sum may come out of its activation finite, and yet have the wrong sign.
        is_finite = [np.isfinite(numbers).all(axis=0) for numbers in (*forward.sums, decoded.T)]
        outputs[rows] = np.where(np.all(is_finite, axis=0)[:, None], decoded, np.nan)
    return outputs


def _alike(neurons: Sequence[Neuron]) -> Iterator[tuple[Activation, slice]]:
    """Each stretch of neighbours that share an activation."""
    start = 0
    for function, group in groupby(neuron.function for neuron in neurons):
        end = start + len(list(group))
        yield function, slice(start, end)
        start = end

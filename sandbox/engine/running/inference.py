"""The user's inputs sent forward through a network, with no training in view."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike

from sandbox.arrays import Array
from sandbox.engine.network import Network
from sandbox.engine.passes import LayerRecord, forward
from sandbox.engine.running.buffers import Buffers, piece_size, replay

# For fewer bytes of neuron values than this, recording a pass costs more than its replay saves.
LEAST_RECORDED = 200_000


def feed(network: Network, x: Array, dtype: DTypeLike = np.float64) -> list[LayerRecord]:
    """Every layer's inputs, sums and values."""
    return _run(Buffers(network, network.parameters.astype(dtype, copy=False), len(x)), network, x)


def feed_in_pieces(
    network: Network, x: Array, dtype: DTypeLike = np.float64
) -> Iterator[tuple[slice, list[LayerRecord]]]:
    """As `feed`, in bounded memory: each piece's numbers last only until the next is asked for."""
    size, buffers = piece_size(network) * 8 // np.dtype(dtype).itemsize, None
    for start in range(0, len(x), size):
        rows = slice(start, start + size)
        if buffers is None or len(x[rows]) < size:
            buffers = Buffers(network, network.parameters.astype(dtype, copy=False), len(x[rows]))
        yield rows, _run(buffers, network, x[rows])


def layer_outputs(
    network: Network, x: Array, layer: int = -1, dtype: DTypeLike = np.float64
) -> tuple[Array, Array]:
    """One layer's sums and values."""
    sums, values = np.empty((2, len(network.layers[layer]), len(x)), dtype).mT
    for rows, layers in feed_in_pieces(network, x, dtype):
        sums[rows], values[rows] = layers[layer].sums, layers[layer].values
    return sums, values


def answers(network: Network, x: Array) -> Array:
    """The outputs in the targets' own units. A row on which anything overflowed has NaN."""
    outputs = np.empty((len(x), len(network.outputs)))
    for rows, layers in feed_in_pieces(network, x):
        decoded = network.encoding.decode(layers[-1].values)
        # An infinite sum may come out of its activation finite, and yet have the wrong sign.
        checked = (decoded, *(layer.sums for layer in layers))
        is_finite = np.all([np.isfinite(numbers).all(axis=1) for numbers in checked], axis=0)
        outputs[rows] = np.where(is_finite[:, None], decoded, np.nan)
    return outputs


@np.errstate(all="ignore")
def _run(buffers: Buffers, network: Network, x: Array) -> list[LayerRecord]:
    buffers.x[...] = network.encoding.encode(x)
    if len(x) * sum(network.widths) * buffers.x.itemsize < LEAST_RECORDED:
        forward(buffers.layers)
    else:
        replay(buffers.forward_calls)
    return buffers.layers

"""How labels become targets for an output layer, and how its outputs become labels."""

from functools import lru_cache

import numpy as np

from sandbox.arrays import Array, Indexes, freeze
from sandbox.data.dataset import Dataset
from sandbox.engine.encoding import AS_GIVEN, Encoding
from sandbox.engine.network import Layer, Network

# The label of a row whose outputs overflowed. It is wrong whatever the row's class.
NO_CLASS = -1
PIECE_CELLS = 2**18


def targets(data: Dataset, outputs: Layer) -> Array:
    """What the outputs should be, a row for each example."""
    if not data.classes:
        return data.y
    wanted = data.y == (1 if len(outputs) == 1 else np.arange(len(outputs)))
    # "No" lies as far below the threshold as "yes" lies above it: 0 usually, −1 for tanh.
    return np.where(wanted, 1.0, [2 * neuron.function.threshold - 1 for neuron in outputs])


def decide(values: Array, outputs: Layer) -> Indexes:
    """The class that each row of outputs stands for."""
    is_single = len(outputs) == 1
    labels = (
        values[..., 0] >= outputs[0].function.threshold if is_single else values.argmax(axis=-1)
    )
    return np.where(np.isnan(values).any(axis=-1), NO_CLASS, labels)


def class_probabilities(values: Array, outputs: Layer) -> Array | None:
    """A column for each class, if the outputs can be read as probabilities."""
    if not all(neuron.function.is_probability for neuron in outputs):
        return None
    low = np.array([neuron.function.low for neuron in outputs])
    chances: Array = (values - low) / (1 - low)
    return np.hstack([1 - chances, chances]) if len(outputs) == 1 else chances


def example_tables(data: Dataset, network: Network) -> tuple[Array, Array]:
    """The training and the held-out examples as the network sees them: targets, then inputs."""
    return _tables(data, network.outputs, network.encoding)


@lru_cache(maxsize=2)
def _tables(data: Dataset, outputs: Layer, encoding: Encoding) -> tuple[Array, Array]:
    tables = [
        _table(data, outputs, encoding, rows) for rows in (data.training_rows, data.held_out_rows)
    ]
    freeze(*tables)
    return tables[0], tables[1]


def _table(data: Dataset, outputs: Layer, encoding: Encoding, rows: Indexes) -> Array:
    """Filled a piece at a time, and in singles where the data is, for it may be very large."""
    inputs = len(encoding.features or ()) or data.inputs
    is_single = data.x.dtype == np.float32 and not (encoding.inputs or encoding.features)
    table = np.empty((len(rows), len(outputs) + inputs), np.float32 if is_single else float)
    wanted, size = targets(data, outputs), max(1, PIECE_CELLS // table.shape[1])
    for start in range(0, len(rows), size):
        own, piece = rows[start : start + size], table[start : start + size]
        piece[:, : len(outputs)] = encoding.encode_targets(wanted[own])
        piece[:, len(outputs) :] = encoding.encode(data.x[own])
    return table


def why_not(loss: str, data: Dataset, outputs: Layer, encoding: Encoding = AS_GIVEN) -> str | None:
    """Why a loss does not fit these outputs and targets, if it does not."""
    if loss == "cross_entropy":
        return why_not_cross_entropy(data, outputs, encoding)
    if loss == "perceptron" and any(neuron.activation != "step" for neuron in outputs):
        return "the perceptron loss needs a step output"
    if loss == "perceptron" and not (data.classes or np.isin(data.y, (0, 1)).all()):
        return "the perceptron loss needs classes, or targets that are 0 or 1"
    return None


def why_not_cross_entropy(
    data: Dataset, outputs: Layer, encoding: Encoding = AS_GIVEN
) -> str | None:
    """Cross-entropy compares probabilities. Say which side is not one, if either."""
    if encoding.targets:
        return "cross-entropy needs targets that are not scaled"
    for neuron in outputs:
        if not neuron.function.is_probability:
            return f"cross-entropy needs a sigmoid, tanh or softmax output, not {neuron.activation}"
    if data.classes:
        return None
    if ((data.y < [neuron.function.low for neuron in outputs]) | (data.y > 1)).any():
        return "cross-entropy needs targets that the output can reach; use squared error"
    if outputs[0].function.spans_layer and not np.allclose(data.y.sum(axis=1), 1):
        return "cross-entropy under softmax needs each row of targets to add up to 1"
    return None

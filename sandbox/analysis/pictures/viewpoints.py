"""From which side a hidden layer's values are seen, and what the later layers make of that."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.pictures.components import across, orthonormal, principal_directions
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.network import Layer, Network
from sandbox.engine.places import BIAS, Node
from sandbox.engine.state import State
from sandbox.notation import percent, subscript

# What an axis is called: in full, and then more briefly.
Wordings = tuple[str, ...]


@dataclass(frozen=True)
class HiddenSpace:
    layer: int
    # Two neurons; or "output" or "principal". None is the one that suits the layer.
    axes: tuple[int, int] | str | None = None
    # From 0 at the input, each layer adds 1 for its linear map and 1 for its squash. None is all.
    progress: float | None = None
    # In radians: about the upright axis, then about the level one. None is a flat view.
    turn: tuple[float, float] | None = None
    # The directions of the frame before, so that the new ones can point the same way.
    previous: Array | None = field(default=None, compare=False)
    # Those directions are kept as they are, for a film.
    is_frozen: bool = False
    # Which of several regression outputs is meant.
    output: int = 0


class Viewpoint(NamedTuple):
    """Values h lie at `h @ matrix + shift`. A third column, if there is one, is the depth."""

    matrix: Array
    shift: Array
    axis_names: list[Wordings]
    # The axes that are neurons.
    units: list[int]
    # From a place in the plot to the outputs, where the place holds all that they depend on.
    later: Network | None = None
    # Those of its directions that the data chose.
    widest: Array | None = None


def can_see_as_output(state: State, layer: int) -> bool:
    """Whether two directions of the layer hold all that decides the answer."""
    network, outputs = state.network, state.network.outputs
    if layer != network.hidden_depth - 1 or len(network.layers[layer]) < 2:
        return False
    if not state.data.classes:
        return not (outputs[0].function.spans_layer or state.data.reconstructs)
    return len(outputs) == 1 or (len(outputs) <= 3 and has_flat_borders(outputs))


def has_flat_borders(outputs: Layer) -> bool:
    """Whether the class changes where two sums tie, or where a lone one passes a single level."""
    if len(outputs) == 1:
        return outputs[0].activation != "sin" and not outputs[0].off
    rises = outputs[0].function.is_probability or outputs[0].activation == "linear"
    return rises and len({neuron.function for neuron in outputs}) == 1


def chosen_axes(state: State, space: HiddenSpace) -> tuple[int, int] | str:
    width, axes = len(state.network.layers[space.layer]), space.axes
    as_output = can_see_as_output(state, space.layer)
    if (isinstance(axes, tuple) and max(axes) < width) or (axes == "output" and as_output):
        return axes
    # Three neurons fit whole into a turned view.
    if width <= 2 or (width == 3 and space.turn and axes is None):
        return 0, 1
    return "output" if as_output and axes != "principal" else "principal"


def viewpoint(state: State, space: HiddenSpace, values: Array) -> Viewpoint:
    axes, mean = chosen_axes(state, space), values.mean(axis=0)
    if isinstance(axes, tuple):
        return _of_neurons(state, space, values, axes)
    if axes == "output":
        return _as_output(state, space, values - mean, mean)
    count = 3 if space.turn else 2
    basis, shares = principal_directions(values - mean, count, space.previous)
    ranks = np.argsort(np.argsort(-shares)) + 1
    labels: list[Wordings] = [
        (f"PC {rank} ({percent(share)})", f"PC {rank}")
        for rank, share in zip(ranks, shares, strict=True)
    ]
    if space.is_frozen and space.previous is not None and space.previous.shape == basis.shape:
        basis, labels = space.previous, [(f"PC {at + 1} at the end",) for at in range(count)]
    return Viewpoint(basis.T, -mean @ basis.T, labels, [], None, basis)


def _of_neurons(
    state: State, space: HiddenSpace, values: Array, axes: tuple[int, int]
) -> Viewpoint:
    network, width, layer = state.network, values.shape[1], space.layer
    units = list(dict.fromkeys([*axes, *range(3)]))[: min(width, 3 if space.turn else 2)]
    matrix = np.zeros((width, max(len(units), 2)))
    matrix[units, range(len(units))] = 1
    later = None
    if width == len(units):
        first, *rest = network.blocks[layer + 1 :]
        blocks = [np.vstack([matrix.T @ first[:BIAS], first[BIAS]]), *rest]
        later = Network.from_blocks(network.layers[layer + 1 :], blocks)
    labels: list[Wordings] = [(names.symbol(state, Node(layer, unit)),) for unit in units]
    return Viewpoint(matrix, np.zeros(matrix.shape[1]), labels, units, later)


def _as_output(state: State, space: HiddenSpace, centred: Array, mean: Array) -> Viewpoint:
    """The axes are the sums that decide, and then the widest directions at right angles."""
    block, outputs = clip_for_drawing(state.network.blocks[-1]), state.network.outputs
    if state.data.classes and len(outputs) > 1:
        # Only the differences of the sums count, so the first class's is taken for 0.
        deciding, first = block[:, 1:] - block[:, :1], names.class_name(state, 0)
        back = np.eye(len(outputs))[1:]
        labels: list[Wordings] = [
            (
                f"sum for {names.class_name(state, label)} − sum for {first}",
                f"{names.class_name(state, label)} − {first}",
                f"z{subscript(label)} − z₀",
            )
            for label in range(1, len(outputs))
        ]
    else:
        deciding, back = block[:, [space.output]], np.eye(len(outputs))[[space.output]]
        labels = [("the output’s sum", "sum")]
    count, widest = (3 if space.turn else 2) - len(labels), np.empty((0, len(mean)))
    if count:
        widest = across(centred, orthonormal(deciding[:BIAS].T), count, space.previous)
    if space.is_frozen and space.previous is not None and space.previous.shape == widest.shape:
        widest = space.previous
    labels += [("widest other direction", "widest other", "other"), ("next widest",)][:count]
    matrix = np.hstack([deciding[:BIAS], widest.T])
    later = Network.from_blocks([outputs], [np.vstack([back, np.zeros((count + 1, len(outputs)))])])
    return Viewpoint(matrix, np.append(deciding[BIAS], -widest @ mean), labels, [], later, widest)

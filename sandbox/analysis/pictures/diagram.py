"""What the diagram shows of a network: a small picture of each neuron, and a number an edge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sandbox.analysis.backprop.trace import Stage
from sandbox.analysis.diagnosis.health import Health, health
from sandbox.analysis.pictures.plane import Plane
from sandbox.analysis.pictures.shading import output_strength, signed
from sandbox.analysis.snapshot import Example, Snapshot
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.encoding import Feature
from sandbox.engine.network import Neuron
from sandbox.engine.places import BIAS, Node
from sandbox.engine.running.batches import batch_rows
from sandbox.engine.running.dropout import keeps
from sandbox.engine.running.inference import feed
from sandbox.engine.state import State
from sandbox.engine.targets import class_probabilities

MOST_PIXELS = 200_000
NO_PICTURES = np.empty((0, 1, 1))


class DiagramData(NamedTuple):
    # For the inputs, then every neuron: (which, row, column) from −1 to 1, row 0 at the bottom.
    pictures: Array
    # Blocks like the parameters': what each edge, and in the last row each bias, stands for.
    numbers: list[Array]
    # For the inputs, then each layer: the value of each unit on the chosen example.
    values: list[Array] | None
    mode: str
    # None in a frame that had no time for a pass over every row.
    health: Health | None
    is_estimate: bool = False
    # The row that `values` are of, if they are a row's; and its probability for each class.
    row: int | None = None
    chances: Array | None = None
    # During the backprop walk-through.
    stage: Stage | None = None
    # Under dropout: the neurons that are left out for one example of the next step, and its row.
    dropped: frozenset[Node] = frozenset()
    dropped_for: int | None = None


def diagram_data(
    snapshot: Snapshot,
    plane: Plane,
    side: int,
    mode: str,
    example: Example | None,
    row: int | None = None,
) -> DiagramData:
    """In "values" mode an edge stands for what it carries: its weight times its source."""
    network = snapshot.network
    found = None if snapshot.is_estimate else health(snapshot)
    if mode == "values" and example is not None:
        layers = feed(network, np.array([example]))
        numbers = [layer.weights * layer.inputs.T for layer in layers]
        values = [layers[0].inputs[0, :BIAS], *(layer.values[0] for layer in layers)]
        chances = class_probabilities(values[-1][None], network.outputs)
        return DiagramData(
            plain_pictures(snapshot, values),
            numbers,
            values,
            mode,
            found,
            row=row,
            chances=chances[0] if chances is not None and snapshot.data.classes else None,
        )
    numbers = network.split(snapshot.gradient) if mode == "gradients" else network.blocks
    side = max(4, min(side, int((MOST_PIXELS / sum(network.widths)) ** 0.5)))
    pictures = _pictures(snapshot, plane, side)
    picture = DiagramData(pictures, numbers, None, mode, found, snapshot.is_estimate)
    return _with_next_dropped(picture, snapshot.state) if mode == "weights" else picture


def dropped_nodes(state: State, keep: Array) -> frozenset[Node]:
    """`keep` is that of one example."""
    network = state.network
    hidden = (node for at in range(network.hidden_depth) for node in network.nodes(at))
    return frozenset(node for node, factor in zip(hidden, keep, strict=True) if not factor)


def _with_next_dropped(picture: DiagramData, state: State) -> DiagramData:
    if not (state.drops_out and len(rows := state.data.training_rows)):
        return picture
    row = int(rows[batch_rows(state, state.step)[0]])
    return picture._replace(dropped=dropped_nodes(state, next(keeps(state))[0]), dropped_for=row)


def sheet_data(snapshot: Snapshot, mode: str, example: Example, row: int | None) -> DiagramData:
    """For pictures and letters, where an example's values always flow through."""
    network = snapshot.network
    layers = feed(network, np.array([example]))
    values = [layers[0].inputs[0, :BIAS], *(layer.values[0] for layer in layers)]
    numbers = network.split(snapshot.gradient) if mode == "gradients" else network.blocks
    if mode == "values":
        numbers = [layer.weights * layer.inputs.T for layer in layers]
    chances = (
        class_probabilities(values[-1][None], network.outputs) if snapshot.data.classes else None
    )
    found = None if snapshot.is_estimate else health(snapshot)
    own = None if chances is None else chances[0]
    return DiagramData(NO_PICTURES, numbers, values, mode, found, snapshot.is_estimate, row, own)


def plain_pictures(snapshot: Snapshot, values: Sequence[Array]) -> Array:
    """Each unit all in the colour of its value on one example, and blank where that is NaN."""
    network, shown = snapshot.network, snapshot.shown
    inputs = (Neuron("linear"),) * network.inputs
    in_data = [shown[0].inputs[:, :BIAS], *(layer.values for layer in shown[:-1])]
    strengths = [
        signed(layer, np.vstack([own, others]).T)[:, 0]
        for layer, own, others in zip((inputs, *network.layers), values, in_data, strict=False)
    ]
    strengths.append(_output_strengths(snapshot.state, values[-1][:, None])[:, 0])
    # An output for each class is drawn from white, at −1, to that class's colour.
    blank = np.zeros(sum(network.widths))
    if snapshot.data.classes and len(network.outputs) > 1:
        blank[-len(network.outputs) :] = -1
    known = np.where(np.isnan(np.concatenate(values)), blank, np.concatenate(strengths))
    return known[:, None, None]


def feature_pictures(state: State, plane: Plane, features: Sequence[Feature], side: int) -> Array:
    rows = 1 if plane.is_line else side
    encoding = replace(state.network.encoding, features=tuple(features))
    values = encoding.encode(plane.grid_inputs(side, rows)).T
    pictures = signed((Neuron("linear"),) * len(features), values).reshape(-1, rows, side)
    return filled_curves(pictures) if plane.is_line else pictures


def _pictures(snapshot: Snapshot, plane: Plane, side: int) -> Array:
    network = snapshot.network
    rows = 1 if plane.is_line else side
    layers = feed(network, plane.grid_inputs(side, rows), np.float32)
    inputs, in_data = (records[0].inputs.T[:BIAS] for records in (layers, snapshot.shown))
    # Against the data too, so that an input which a slice holds near 0 looks pale.
    reach = np.abs(np.hstack([inputs, clip_for_drawing(in_data)])).max(axis=1)
    strengths: list[Any] = [clip_for_drawing(inputs / reach[:, None]).astype(np.float32)]
    if hidden := tuple(neuron for layer in network.layers[:-1] for neuron in layer):
        strengths.append(signed(hidden, np.vstack([layer.values.T for layer in layers[:-1]])))
    strengths.append(_output_strengths(snapshot.state, layers[-1].values.T))
    pictures = np.vstack(strengths).reshape(-1, rows, side)
    return filled_curves(pictures) if plane.is_line else pictures


def _output_strengths(state: State, values: Array) -> Array:
    return np.array([output_strength(state, own, unit) for unit, own in enumerate(values)])


def filled_curves(curves: Array) -> Array:
    """With one input a neuron's picture is its graph, filled towards the middle line."""
    side = curves.shape[-1]
    heights = np.linspace(-1.15, 1.15, side, dtype=curves.dtype)[:, None]
    inside = np.clip((np.abs(curves) - np.abs(heights)) * side / 2 + 0.5, 0, 1)
    filled: Array = 0.85 * inside * np.sign(heights) * (curves * heights > 0)
    return filled

"""The linear pieces that ReLUs cut the input into."""

import numpy as np

from sandbox.analysis.pictures.plane import Plane
from sandbox.analysis.pictures.shading import NO_LINES, decoded, grid_side, zero_line
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.network import Network
from sandbox.engine.places import BIAS
from sandbox.engine.running.inference import feed

MOST_NEURONS = 256


def has_pieces(network: Network) -> bool:
    hidden = [neuron for layer in network.layers[:-1] for neuron in layer]
    return len(hidden) <= MOST_NEURONS and any(n.function.has_crease for n in hidden)


def creases(snapshot: Snapshot, plane: Plane) -> Array:
    """Lines along which some ReLU switches on. With one input they stand upright."""
    network = snapshot.network
    side = min(grid_side(network, snapshot.fine), 160 if snapshot.fine else 48)
    columns, rows = (400, 2) if plane.is_line else (side, side)
    records = feed(network, plane.grid_inputs(columns, rows))
    lines = [
        zero_line(plane.box, clip_for_drawing(record.sums[:, unit]).reshape(rows, columns))
        for layer, record in zip(network.layers[:-1], records, strict=False)
        for unit, neuron in enumerate(layer)
        if neuron.function.has_crease
    ]
    return np.vstack([NO_LINES, *lines])


def contributions(snapshot: Snapshot, plane: Plane, output: int) -> list[Array]:
    """With one input: what each neuron of the last hidden layer adds to the output's sum."""
    network, points = snapshot.network, plane.box.grid(200, 1)
    values = feed(network, plane.inputs_at(points))[-2].values.T
    added = clip_for_drawing(
        decoded(snapshot.state, values * network.blocks[-1][:BIAS, output, None], output)
    )
    return [np.column_stack([points[:, 0], curve]) for curve in added]

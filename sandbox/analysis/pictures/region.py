"""What the network, or one neuron of it, answers across the input plane."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sandbox.analysis.names import INPUTS
from sandbox.analysis.pictures.lines import NeuronLine, neuron_lines
from sandbox.analysis.pictures.pieces import contributions, creases, has_pieces
from sandbox.analysis.pictures.plane import Box, Plane
from sandbox.analysis.pictures.scatter import Scatter, scatter
from sandbox.analysis.pictures.shading import (
    NO_LINES,
    Shading,
    boundary,
    decoded,
    grid_side,
    shade,
    signed,
    zero_line,
)
from sandbox.analysis.snapshot import Example, Snapshot
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.network import Neuron
from sandbox.engine.places import Node
from sandbox.engine.running.inference import layer_outputs
from sandbox.engine.targets import decide, targets

CURVE_POINTS = 300


class Region(NamedTuple):
    plane: Plane
    box: Box
    scatter: Scatter
    shading: Shading | None
    boundary: Array
    # With one input: a curve for each output shown.
    curves: Sequence[Array] = ()
    neuron: Node | None = None
    output: int = 0
    lines: Sequence[NeuronLine] = ()
    creases: Array = NO_LINES
    contributions: Sequence[Array] = ()
    # On the training and the held-out rows.
    accuracies: tuple[float | None, float | None] = (None, None)
    is_estimate: bool = False
    # Of a slice through more than two inputs.
    agreement: float | None = None

    def place_of(self, example: Example) -> Array | None:
        """With one input, that is on the curve."""
        if len(example) != len(self.plane.origin):
            return None
        point = self.plane.project(np.array(example))
        if self.curves:
            point[1] = np.interp(point[0], self.curves[0][:, 0], self.curves[0][:, 1])
        return point


def region(
    snapshot: Snapshot,
    plane: Plane,
    neuron: Node | None = None,
    output: int = 0,
    with_pieces: bool = False,
) -> Region:
    """With a `neuron`, its value stands in for the output, and its sum's zero for the boundary."""
    network = snapshot.network
    picture = (_along_line if plane.is_line else _over_plane)(snapshot, plane, neuron, output)
    accuracies = snapshot.accuracy, snapshot.held_out_accuracy
    picture = picture._replace(accuracies=accuracies, is_estimate=snapshot.is_estimate)
    if snapshot.data.inputs > 2 and len(snapshot.data) and not neuron:
        picture = picture._replace(agreement=agreement(snapshot, plane, output))
    if not plane.is_line and network.encoding.is_linear:
        origin, *tips = network.encoding.encode(plane.inputs_at(np.eye(3, 2, -1)))
        picture = picture._replace(lines=neuron_lines(snapshot.state, 0, origin, tips - origin))
    if with_pieces and has_pieces(network):
        picture = picture._replace(creases=creases(snapshot, replace(plane, box=picture.box)))
        if plane.is_line and not neuron and not snapshot.data.classes:
            picture = picture._replace(contributions=contributions(snapshot, plane, output))
    return picture


def agreement(snapshot: Snapshot, plane: Plane, output: int = 0) -> float:
    """The share of the points that lie on the colour of the network's real answer for them.

    For a regression, the share of the real answers' variance that the colours account for.
    """
    network, x = snapshot.network, snapshot.data.x[snapshot.shown_rows]
    precision = np.float32 if snapshot.is_estimate else np.float64
    values = layer_outputs(network, plane.inputs_at(plane.project(x)), dtype=precision)[1]
    if snapshot.data.classes:
        return float(np.mean(decide(values, network.outputs) == snapshot.shown_predicted))
    real = clip_for_drawing(snapshot.shown_outputs[:, output])
    missed = np.mean((clip_for_drawing(network.encoding.decode(values)[:, output]) - real) ** 2)
    return float(max(1 - missed / real.var(), 0) if real.var() else missed == 0)


def _over_plane(snapshot: Snapshot, plane: Plane, neuron: Node | None, output: int) -> Region:
    state, box = snapshot.state, plane.box
    side = grid_side(snapshot.network, snapshot.fine)
    sums, values = _fields(snapshot, plane, side, side, neuron)
    points = scatter(snapshot, plane.project(snapshot.data.x[snapshot.shown_rows]), box, output)
    if neuron is None:
        shading, line = shade(state, box, values, output), boundary(state, box, sums, values)
    else:
        kind = Neuron("linear") if neuron.layer == INPUTS else snapshot.network.neuron(neuron)
        strength = signed((kind,), values.reshape(1, -1)).reshape(side, side)
        shading, line = Shading(box, strength), zero_line(box, clip_for_drawing(sums[0]))
    return Region(plane, box, points, shading, line, [], neuron, output)


def _along_line(snapshot: Snapshot, plane: Plane, neuron: Node | None, output: int) -> Region:
    state, data, rows = snapshot.state, snapshot.data, snapshot.shown_rows
    wanted = targets(data, snapshot.network.outputs)[rows]
    # With an output for each class, a point sits where its own class's curve should be.
    heights = wanted.max(axis=1) if data.classes else wanted[:, output]
    low, high = (ends[1 + output] for ends in data.bounds)
    if data.classes:
        low, high = wanted.min(initial=0), 1.0
    if neuron and not snapshot.network.encoding.targets:
        low, high = min(low, -1), max(high, 1)
    upright = Box.around(np.array([0, low]), np.array([1, high]))
    box = (
        plane.box if plane.is_zoomed else plane.box._replace(bottom=upright.bottom, top=upright.top)
    )

    sums, values = _fields(snapshot, plane, CURVE_POINTS, 2, neuron)
    shown = values[:, 0] if data.classes or neuron else values[output : output + 1, 0]
    xs = np.linspace(box.left, box.right, CURVE_POINTS)
    shown = np.clip(
        clip_for_drawing(decoded(state, shown, output)),
        box.bottom - box.height,
        box.top + box.height,
    )
    curves = [np.column_stack([xs, curve]) for curve in shown]
    points = scatter(snapshot, np.column_stack([data.x[rows, 0], heights]), box, output)
    if neuron or not data.classes:
        return Region(plane, box, points, None, NO_LINES, curves, neuron, output)
    shading, line = shade(state, box, values), boundary(state, box, sums, values)
    return Region(plane, box, points, shading, line, curves)


def _fields(
    snapshot: Snapshot, plane: Plane, columns: int, rows: int, neuron: Node | None
) -> tuple[Array, Array]:
    """Sums and values of the outputs, or of one neuron, shaped (unit, row, column)."""
    x = plane.grid_inputs(columns, rows)
    if neuron and neuron.layer == INPUTS:
        sums = values = snapshot.network.encoding.encode(x)
    else:
        precision = np.float64 if snapshot.fine else np.float32
        sums, values = layer_outputs(snapshot.network, x, neuron.layer if neuron else -1, precision)
    units = slice(neuron.unit, neuron.unit + 1) if neuron else slice(None)
    return sums.T[units].reshape(-1, rows, columns), values.T[units].reshape(-1, rows, columns)

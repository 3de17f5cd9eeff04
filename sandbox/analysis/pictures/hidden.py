"""The data, and the grid that it lies on, in the coordinates of a hidden layer."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.pictures.components import principal_plane
from sandbox.analysis.pictures.lines import NeuronLine, neuron_lines
from sandbox.analysis.pictures.plane import Box, Plane
from sandbox.analysis.pictures.scatter import Scatter, scatter
from sandbox.analysis.pictures.shading import (
    Shading,
    boundary,
    grid_side,
    separated,
    shade,
)
from sandbox.analysis.snapshot import Example, Snapshot
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.network import Network
from sandbox.engine.places import Node
from sandbox.engine.running.inference import layer_outputs
from sandbox.notation import percent

GRID_LINES = 11
# Points along each line, while the network changes and once it has stopped.
GRID_POINTS = {False: 41, True: 161}


@dataclass(frozen=True)
class HiddenSpace:
    layer: int
    # Two neurons, or None for principal components.
    axes: tuple[int, int] | None = None
    # From 0 at the input, each layer adds 1 for its linear map and 1 for its squash. None is all.
    progress: float | None = None
    # The components of the frame before, so that the new ones can point the same way.
    previous: Array | None = field(default=None, compare=False)


@dataclass(frozen=True)
class HiddenMap:
    box: Box
    axis_names: tuple[str, str]
    scatter: Scatter
    grid: Array
    # Only where the plot shows all that the later layers see, so that they are exact.
    shading: Shading | None
    boundary: Array
    components: Array | None
    example: Array | None
    # The output's line, where this is the last hidden layer and has two neurons.
    lines: list[NeuronLine]


class Pose(NamedTuple):
    """Where everything lies at one stop of the morph: the data's rows first, then the extras."""

    places: Array
    box: Box
    axis_names: tuple[str, str]
    basis: Array


def hidden_map(
    snapshot: Snapshot, plane: Plane, space: HiddenSpace | None, example: Example | None = None
) -> HiddenMap | None:
    if space is None:
        return None
    network, layer, count = snapshot.network, space.layer, len(snapshot.shown_rows)
    grid_lines = _grid_lines(plane, GRID_POINTS[snapshot.fine])
    extras = grid_lines.reshape(-1, grid_lines.shape[-1])
    extras = extras if example is None else np.vstack([extras, example])
    end = 2 * layer + 2
    progress = end if space.progress is None else min(space.progress, end)
    stop, share = int(progress), progress % 1
    pose = _pose(snapshot, plane, space, extras, stop)
    if share:
        pose = _between(pose, _pose(snapshot, plane, space, extras, stop + 1), share)

    moved, width = pose.places[count:], len(network.layers[layer])
    grid = separated(moved[: grid_lines[..., 0].size].reshape(len(grid_lines), -1, 2))
    shading, line, lines = None, grid[:0], []
    if progress == end and width <= 2:
        shading, line = _later_layers(snapshot, layer, pose.box, pose.basis)
        if width == 2 and layer == network.hidden_depth - 1 and len(network.outputs) == 1:
            lines = neuron_lines(snapshot.state, layer + 1, np.zeros(2), pose.basis)
    return HiddenMap(
        pose.box,
        pose.axis_names,
        scatter(snapshot, pose.places[:count], pose.box),
        grid,
        shading,
        line,
        pose.basis if progress == end and width > 2 and space.axes is None else space.previous,
        None if example is None else moved[-1],
        lines if snapshot.data.classes else [],
    )


def morph_caption(progress: float) -> str:
    layer, part = divmod(math.ceil(progress) - 1, 2)
    return f"layer {layer + 1}: {('linear map', 'squash')[part]}" if progress else "input"


def _pose(snapshot: Snapshot, plane: Plane, space: HiddenSpace, extras: Array, stop: int) -> Pose:
    network, count = snapshot.network, len(snapshot.shown_rows)
    if not stop:
        places = plane.project(np.vstack([snapshot.data.x[snapshot.shown_rows], extras]))
        return Pose(clip_for_drawing(places), plane.box, plane.axis_names, plane.basis)
    # Each layer has two stops: its sums, then its values.
    layer, is_squashed = divmod(stop - 1, 2)
    width, is_last = len(network.layers[layer]), layer == space.layer
    shown = snapshot.shown[layer].sums, snapshot.shown[layer].values
    carried = layer_outputs(network, extras, layer)
    vectors = clip_for_drawing(np.vstack([shown[is_squashed], carried[is_squashed]]))
    # Without data, the grid has to set the view.
    known = slice(count or None)
    if width > 2 and not (is_last and space.axes):
        # The sums are seen from the same side as the values, so the squash is only a squash.
        values = clip_for_drawing(shown[1] if count else carried[1])
        basis, shares = principal_plane(
            values - values.mean(axis=0), space.previous if is_last else None
        )
        ranks = (1, 2) if shares[0] >= shares[1] else (2, 1)
        symbols = [f"PC {rank}" for rank in ranks]
        labels = [f"{name} ({percent(share)})" for name, share in zip(symbols, shares, strict=True)]
        units, places = [], (vectors - vectors[known].mean(axis=0)) @ basis.T
    else:
        units = list(space.axes if is_last and space.axes else (0, 1))[:width]
        basis = np.zeros((2, width))
        basis[range(len(units)), units] = 1
        symbols = [names.symbol(snapshot.state, Node(layer, unit)) for unit in units]
        labels = list(symbols)
        places = vectors @ basis.T
    if not is_squashed:
        units, labels = [], [f"sums, {symbol}" for symbol in symbols]
    if width == 1:
        # One coordinate would hide every point behind its neighbours.
        labels.append("row (spread out)")
        places[:count, 1] = snapshot.shown_rows + 1
    return Pose(places, _box(network, layer, units, places[known]), (labels[0], labels[1]), basis)


def _between(start: Pose, end: Pose, share: float) -> Pose:
    box = Box(*((1 - share) * np.array(start.box) + share * np.array(end.box)).tolist())
    across, up = (f"towards {name}" for name in end.axis_names)
    return Pose((1 - share) * start.places + share * end.places, box, (across, up), end.basis)


@lru_cache(maxsize=4)
def _grid_lines(plane: Plane, count: int) -> Array:
    """Inputs along the lines of a grid, shaped (line, point, input)."""
    box = plane.box
    if plane.is_line:
        return plane.inputs_at(box.grid(4 * count, 1))[None]
    level = box.grid(count, GRID_LINES).reshape(GRID_LINES, count, 2)
    upright = box.grid(GRID_LINES, count).reshape(count, GRID_LINES, 2)
    return plane.inputs_at(np.concatenate([level, upright.swapaxes(0, 1)]))


def _box(network: Network, layer: int, units: list[int], points: Array) -> Box:
    low, high = points.min(axis=0), points.max(axis=0)
    for axis, unit in enumerate(units):
        function = network.layers[layer][unit].function
        # A bounded neuron's whole range holds the picture still, unless the data is a speck in it.
        if function.high == 1 and not 1e-9 < high[axis] - low[axis] < 0.1:
            low[axis], high[axis] = function.low, function.high
    # Rounded outwards, so that the axes do not tremble from frame to frame.
    span = np.where(high > low, high - low, 1)
    notch = 2 ** np.floor(np.log2(span / 4))
    return Box.around(np.floor(low / notch) * notch, np.ceil(high / notch) * notch)


def _later_layers(snapshot: Snapshot, layer: int, box: Box, basis: Array) -> tuple[Shading, Array]:
    network, state = snapshot.network, snapshot.state
    later = Network.from_blocks(network.layers[layer + 1 :], network.blocks[layer + 1 :])
    side = grid_side(later, snapshot.fine) // 2
    sums, values = (
        grid.T.reshape(-1, side, side)
        for grid in layer_outputs(later, box.grid(side, side) @ basis)
    )
    return shade(state, box, values), boundary(state, box, sums, values)

"""The data, and the grid that it lies on, in the coordinates of a hidden layer."""

from dataclasses import dataclass, field

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.plane import Box, Plane
from sandbox.analysis.scatter import Scatter, scatter
from sandbox.analysis.shading import Shading, boundary, grid_side, segments, shade
from sandbox.analysis.snapshot import Example, Snapshot
from sandbox.arrays import Array, tamed
from sandbox.engine.network import Network, Node
from sandbox.engine.passes import layer_outputs
from sandbox.notation import percent

GRID_LINES = 11
# Points along each line, while things move and once they rest.
GRID_POINTS = {False: 41, True: 161}


@dataclass(frozen=True)
class HiddenView:
    layer: int
    # Two neurons, or None for principal components.
    axes: tuple[int, int] | None = None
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


def hidden_map(
    snapshot: Snapshot, plane: Plane, view: HiddenView | None, example: Example | None = None
) -> HiddenMap | None:
    if view is None:
        return None
    network, layer = snapshot.network, view.layer
    width = len(network.layers[layer])
    values = tamed(snapshot.shown.values[layer].T)
    lines = _grid_lines(plane, GRID_POINTS[snapshot.fine])
    extra = lines.reshape(-1, lines.shape[-1])
    extra = extra if example is None else np.vstack([extra, example])
    carried = tamed(layer_outputs(network, extra, layer)[1])
    known = values if len(values) else carried

    if width > 2 and view.axes is None:
        centre = known.mean(axis=0)
        basis, shares = principal_plane(known - centre, view.previous)
        across, up = (f"PC {index + 1} ({percent(shares[index])})" for index in range(2))
        units, components = [], basis
    else:
        units = list(view.axes or (0, 1))[:width]
        centre, basis, components = np.zeros(width), np.zeros((2, width)), None
        basis[range(len(units)), units] = 1
        across, up, *_ = [*(names.symbol(snapshot.state, Node(layer, u)) for u in units), ""]
    points, moved = (values - centre) @ basis.T, (carried - centre) @ basis.T
    box = _box(network, layer, units, points if len(points) else moved)

    grid = segments(moved[: lines[..., 0].size].reshape(len(lines), -1, 2))
    marked = None if example is None else moved[-1]
    if width == 1:
        # One coordinate would hide every point behind its neighbours.
        up, grid = "row (spread out)", np.empty((0, 4))
        points[:, 1] = snapshot.shown_rows + 1
        rows = Box.around(np.zeros(2), np.full(2, len(snapshot.data) + 1.0))
        box = box._replace(bottom=rows.bottom, top=rows.top)
    shading, line = _later_layers(snapshot, layer, box, basis) if width <= 2 else (None, grid[:0])
    return HiddenMap(
        box, (across, up), scatter(snapshot, points, box), grid, shading, line, components, marked
    )


def principal_plane(centred: Array, previous: Array | None = None) -> tuple[Array, Array]:
    """The two directions of most variance, a row each, and their shares of it."""
    centred = centred / (np.abs(centred).max() or 1)
    width = centred.shape[1]
    if previous is not None and previous.shape[1] != width:
        previous = None
    search = np.eye(width) if width <= 48 else _leading_subspace(centred, previous)
    reduced = centred @ search
    variances, directions = np.linalg.eigh(reduced.T @ reduced)
    basis = (search @ directions[:, :-3:-1]).T
    if previous is None:
        basis *= np.sign(basis[[0, 1], np.abs(basis).argmax(axis=1)])[:, None]
    else:
        # When the two variances cross, the axes keep their places; and neither may flip.
        overlap = np.abs(basis @ previous.T)
        if overlap[0, 1] + overlap[1, 0] > overlap[0, 0] + overlap[1, 1]:
            basis, variances = basis[::-1], variances[[-1, -2]]
        basis = basis * np.where((basis * previous).sum(axis=1) < 0, -1, 1)[:, None]
    return basis, np.maximum(variances[:-3:-1], 0) / (np.square(centred).sum() or 1)


def _leading_subspace(centred: Array, previous: Array | None) -> Array:
    """A few directions that hold the leading components; far cheaper than all of a wide layer's."""
    search = np.random.default_rng(0).standard_normal((centred.shape[1], 8))
    if previous is not None:
        search[:, :2] = previous.T
    for _ in range(2 if previous is not None else 6):
        search = np.linalg.qr(centred.T @ (centred @ search))[0]
    return search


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

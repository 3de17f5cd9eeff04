"""The data, and the grid that it lies on, in the coordinates of a hidden layer."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.analysis.pictures.lines import NeuronLine, neuron_lines
from sandbox.analysis.pictures.plane import Box, Plane
from sandbox.analysis.pictures.scatter import Scatter, scatter
from sandbox.analysis.pictures.shading import (
    NO_LINES,
    Shading,
    boundary,
    grid_side,
    separated,
    shade,
)
from sandbox.analysis.pictures.slices import extent, input_plane
from sandbox.analysis.pictures.turning import Cube
from sandbox.analysis.pictures.viewpoints import (
    HiddenSpace,
    Viewpoint,
    Wordings,
    has_flat_borders,
    viewpoint,
)
from sandbox.analysis.snapshot import Example, Snapshot, distinct_rows
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.network import Network
from sandbox.engine.running.inference import layer_outputs

GRID_LINES = 11
# Of examples that are drawn as themselves; and of their classes, if those are to be shaded.
MOST_GLYPHS, MOST_SHADED = 300, 10
# Points along each line: in a large run, while any other network changes, and once it has stopped.
FEWEST_POINTS, MOVING_POINTS, FINE_POINTS = 16, 31, 161
# An axis along which the points spread less than this, against their size, shows only rounding.
FLAT = 1e-5


class HiddenMap(NamedTuple):
    box: Box
    axis_names: list[Wordings]
    scatter: Scatter
    grid: Array
    example: Array | None
    # The directions to keep for the next frame.
    widest: Array | None
    # Only where the plot shows all that the later layers see, so that they are exact.
    shading: Shading | None = None
    boundary: Array = NO_LINES
    # The output's line, where this is the last hidden layer and has two neurons.
    lines: Sequence[NeuronLine] = ()
    # In a turned view: the box around the points, and the faces between the classes.
    cube: Cube | None = None
    faces: Sequence[Array] = ()


class Pose(NamedTuple):
    """Where everything lies at one stop of the morph: the data's rows first, then the extras."""

    places: Array
    box: Box
    axis_names: list[Wordings]
    seen_from: Viewpoint | None = None
    cube: Cube | None = None


def hidden_map(
    snapshot: Snapshot,
    plane: Plane | None,
    space: HiddenSpace | None,
    example: Example | None = None,
    aspect: float = 1.0,
    zoom: Box | None = None,
) -> HiddenMap | None:
    """Pictures and letters lie on no `plane`, and have no grid."""
    if space is None:
        return None
    count, end = len(snapshot.shown_rows), 2 * space.layer + 2
    moving = FEWEST_POINTS if snapshot.is_estimate else MOVING_POINTS
    grid_lines = np.empty((0, 1, snapshot.data.inputs))
    if plane:
        grid_lines = _grid_lines(plane, FINE_POINTS if snapshot.fine else moving)
    extras = grid_lines.reshape(-1, grid_lines.shape[-1])
    extras = extras if example is None else np.vstack([extras, example])
    progress = end if space.progress is None else min(space.progress, end)
    stop, share = int(progress), progress % 1
    pose = _pose(snapshot, plane, space, extras, stop, aspect)
    if share:
        pose = _between(pose, _pose(snapshot, plane, space, extras, stop + 1, aspect), share)

    moved, seen_from = pose.places[count:], pose.seen_from if progress == end else None
    among = slice(None) if plane else distinct_rows(snapshot.data)[:MOST_GLYPHS]
    picture = HiddenMap(
        pose.box,
        pose.axis_names,
        scatter(snapshot, pose.places[:count], zoom or pose.box, space.output, among),
        separated(moved[: grid_lines[..., 0].size].reshape(*grid_lines.shape[:2], 2)),
        None if example is None else moved[-1],
        seen_from.widest if seen_from else space.previous,
        cube=pose.cube,
    )
    if seen_from and seen_from.later and (plane or 0 < len(snapshot.data.classes) <= MOST_SHADED):
        return _with_answers(snapshot, picture, space, seen_from, zoom or pose.box)
    return picture


def morph_caption(progress: float) -> str:
    layer, part = divmod(math.ceil(progress) - 1, 2)
    return f"layer {layer + 1}: {('linear map', 'squash')[part]}" if progress else "input"


def _with_answers(
    snapshot: Snapshot, picture: HiddenMap, space: HiddenSpace, seen_from: Viewpoint, box: Box
) -> HiddenMap:
    """With what the later layers answer at each place."""
    state, later = snapshot.state, seen_from.later
    assert later
    is_last = bool(state.data.classes) and not later.hidden_depth
    if picture.cube:
        is_flat = is_last and has_flat_borders(later.outputs)
        return picture._replace(faces=picture.cube.borders(later) if is_flat else [])
    side = grid_side(later, snapshot.fine) // 2
    sums, values = (g.T.reshape(-1, side, side) for g in layer_outputs(later, box.grid(side, side)))
    lines = []
    if is_last and len(seen_from.units) == 2 and len(later.outputs) == 1:
        lines = neuron_lines(state, space.layer + 1, np.zeros(2), seen_from.matrix.T)
    return picture._replace(
        shading=shade(state, box, values, space.output),
        boundary=boundary(state, box, sums, values),
        lines=lines,
    )


def _pose(
    snapshot: Snapshot,
    plane: Plane | None,
    space: HiddenSpace,
    extras: Array,
    stop: int,
    aspect: float,
) -> Pose:
    network, count = snapshot.network, len(snapshot.shown_rows)
    if not stop:
        plane = plane or input_plane(extent(snapshot.state))
        places = plane.project(np.vstack([snapshot.data.x[snapshot.shown_rows], extras]))
        return Pose(clip_for_drawing(places), plane.box, [(name,) for name in plane.axis_names])

    # Each layer has two stops: its sums, then its values.
    layer, is_squashed = divmod(stop - 1, 2)
    space = space if layer == space.layer else HiddenSpace(layer)
    shown = snapshot.shown[layer].sums, snapshot.shown[layer].values
    carried = layer_outputs(network, extras, layer, shown[0].dtype)
    # Without data, the grid has to set the view.
    known, values = slice(count or None), clip_for_drawing(shown[1] if count else carried[1])
    # The sums are seen from the same side as the values, so the squash is only a squash.
    seen_from = viewpoint(snapshot.state, space, values)
    matrix = seen_from.matrix.astype(values.dtype)
    parts = (clip_for_drawing(part[is_squashed]) @ matrix for part in (shown, carried))
    places = clip_for_drawing(np.vstack(list(parts)) + seen_from.shift)
    labels, units = list(seen_from.axis_names), seen_from.units
    if not is_squashed:
        labels, units = [(f"{n[-1]}, before the squash", f"{n[-1]}, sums") for n in labels], []
    if len(labels) == 1:
        # One coordinate would hide every point behind its neighbours.
        labels.append(("row (spread out)", "row"))
        places[:count, 1] = snapshot.shown_rows + 1
    low, high = _ranges(network, layer, units, places[known])
    if space.turn and len(labels) == 3:
        cube = Cube(low, high, space.turn)
        return Pose(cube.flat(places), cube.box(aspect), labels, seen_from, cube)
    return Pose(places, Box.around(low, high), labels, seen_from)


def _between(start: Pose, end: Pose, share: float) -> Pose:
    box = Box(*((1 - share) * np.array(start.box) + share * np.array(end.box)).tolist())
    labels: list[Wordings] = [("on the way",)] * 2
    if not end.cube:
        labels = [(*(f"towards {name}" for name in each), "on the way") for each in end.axis_names]
    return Pose((1 - share) * start.places + share * end.places, box, labels)


@lru_cache(maxsize=4)
def _grid_lines(plane: Plane, count: int) -> Array:
    """Inputs along the lines of a grid, shaped (line, point, input)."""
    box = plane.box
    if plane.is_line:
        return plane.inputs_at(box.grid(4 * count, 1))[None]
    level = box.grid(count, GRID_LINES).reshape(GRID_LINES, count, 2)
    upright = box.grid(GRID_LINES, count).reshape(count, GRID_LINES, 2)
    return plane.inputs_at(np.concatenate([level, upright.swapaxes(0, 1)]))


def _ranges(network: Network, layer: int, units: list[int], points: Array) -> tuple[Array, Array]:
    low, high = points.min(axis=0), points.max(axis=0)
    for axis, unit in enumerate(units):
        function = network.layers[layer][unit].function
        # A bounded neuron's whole range holds the picture still, unless the data is a speck in it.
        if function.high == 1 and not FLAT < high[axis] - low[axis] < 0.1:
            low[axis], high[axis] = function.low, function.high
    size = max(np.abs([low, high]).max(), 1e-3)
    spare = np.where(high - low <= FLAT * size, max(size, 1) / 4, 0)
    low, high = low - spare, high + spare
    # Rounded outwards, so that the axes do not tremble from frame to frame.
    notch = 2 ** np.floor(np.log2((high - low) / 4))
    return np.floor(low / notch) * notch, np.ceil(high / notch) * notch

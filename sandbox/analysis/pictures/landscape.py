"""The loss over a plane in the space of all parameters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.pictures.components import principal_directions
from sandbox.analysis.pictures.plane import Box, Plane
from sandbox.analysis.pictures.shading import Shading, zero_line
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.places import Edge
from sandbox.engine.running.buffers import PIECE_VALUES
from sandbox.engine.running.objective import Objective
from sandbox.engine.state import State
from sandbox.engine.targets import example_tables
from sandbox.notation import counted, percent

T = TypeVar("T")
SIDES = (13, 31, 71)
MOST_ROWS, FEWEST_ROWS = 500, 64
# Points × rows × parameters, for one picture: about a second's work.
MOST_WORK = 6e9
MOST_PATH_POINTS, MOST_PATH_NUMBERS = 150, 300_000
CONTOURS = 10


class Landscape(NamedTuple):
    state: State
    # Here the "inputs" of the plane are parameters.
    plane: Plane
    note: str
    # Row 0 is the bottom.
    losses: Array
    shading: Shading
    contours: Array
    is_estimate: bool

    def track(self, path: Sequence[Array]) -> Array:
        points = thinned(path, MOST_PATH_NUMBERS // len(path[0]))
        return self.plane.project(clip_for_drawing(np.array(points)))

    def holds(self, state: State) -> bool:
        """Whether `state` is a point of this landscape."""
        box = self.plane.box
        if _set_up(state) != _set_up(self.state):
            return False
        parameters = clip_for_drawing(state.network.parameters)
        x, y = point = self.plane.project(parameters)
        is_inside = box.left <= x <= box.right and box.bottom <= y <= box.top
        return bool(is_inside) and np.allclose(self.plane.inputs_at(point), parameters, 1e-9, 1e-9)


def _set_up(state: State) -> tuple[object, ...]:
    network, training = state.network, state.training
    return (
        state.data,
        network.widths,
        [[neuron.function for neuron in layer] for layer in network.layers],
        network.encoding.numbers,
        training.loss,
        training.reduction,
    )


def shares_landscape(one: State, other: State) -> bool:
    """Whether the same parameters have the same loss in both."""
    return _set_up(one)[1:] == _set_up(other)[1:] and one.data.has_same_rows(other.data)


def has_moved(path: Sequence[Array]) -> bool:
    return any(not np.array_equal(point, path[-1]) for point in path[:-1])


def landscapes(
    state: State,
    path: Sequence[Array],
    edges: tuple[Edge, Edge] | None,
    aspect: float,
    others: Sequence[Array] = (),
) -> Iterator[Landscape | None]:
    """Ever finer pictures, over two parameters or else the plane that best holds the paths.

    It gives None between pieces of work, so that whoever runs it can pause or stop.
    """
    affordable = MOST_PATH_NUMBERS // state.network.parameters.size // (len(others) + 1)
    points = [point for each in (*others, path) for point in thinned(list(each), affordable)]
    visited = clip_for_drawing(np.array([*points, state.network.parameters]))
    plane, note = _two_parameters(state, visited, edges) if edges else _along_path(visited, aspect)
    table = example_tables(state.data, state.network)[0]
    scale = 1.0
    parameters = state.network.parameters.size
    rows = int(np.clip(MOST_WORK / SIDES[1] ** 2 / parameters, FEWEST_ROWS, MOST_ROWS))
    if is_estimate := len(table) > rows:
        note += f" From {rows} of the {len(table):,} training rows."
        scale = len(table) / rows if state.training.reduction == "sum" else 1
        table = table[np.random.default_rng(0).choice(len(table), rows, replace=False)]
    size = sum(state.network.widths) * len(table) + state.network.parameters.size
    runs = max(1, min(PIECE_VALUES // size, SIDES[0] ** 2))
    objective = Objective(state, np.zeros((runs, visited.shape[1])))
    finer = (side for side in SIDES[1:] if side**2 * len(table) * parameters <= 2 * MOST_WORK)
    for side in (SIDES[0], *finer):
        places, losses = plane.box.grid(side, side), []
        for start in range(0, len(places), runs):
            objective.parameters[...] = plane.inputs_at(np.resize(places[start:][:runs], (runs, 2)))
            losses.append(objective.loss(table) * scale)
            yield None
        grid = np.concatenate(losses)[: len(places)].reshape(side, side)
        yield Landscape(state, plane, note, grid, *_drawn(plane.box, grid), is_estimate)


def thinned(path: Sequence[T], most: int = MOST_PATH_POINTS) -> Sequence[T]:
    """With its two ends."""
    most = max(min(most, MOST_PATH_POINTS) - 1, 1)
    return [*path[: -1 : max(len(path) - 1, 0) // most + 1], *path[-1:]]


def _two_parameters(state: State, visited: Array, edges: tuple[Edge, Edge]) -> tuple[Plane, str]:
    chosen = [state.network.index(edge) for edge in edges]
    origin, basis = visited[-1].copy(), np.zeros((2, visited.shape[1]))
    origin[chosen], basis[[0, 1], chosen] = 0, 1
    now, track = visited[-1, chosen], visited[:, chosen]
    reach = np.maximum(2.5, 0.6 * np.abs(now))
    box = Box.around(
        np.minimum(track.min(axis=0), now - reach), np.maximum(track.max(axis=0), now + reach)
    )
    across, up = (names.weight_symbol(state, edge) for edge in edges)
    others = counted(len(origin) - 2, "other parameter")
    note = (
        f"Held fixed: {others}, as they are now." if len(origin) > 2 else "Nothing is held fixed."
    )
    return Plane(origin, basis, box, (across, up)), note


def _along_path(visited: Array, aspect: float) -> tuple[Plane, str]:
    origin = visited[-1]
    basis, shares = principal_directions(visited - origin)
    track = (visited - origin) @ basis.T
    low, high = track.min(axis=0), track.max(axis=0)
    reach = 0.2 * (high - low).max()
    box = Box.around(low - reach, high + reach, aspect)
    across, up = (f"direction {n + 1} ({percent(shares[n])})" for n in range(2))
    note = "Held fixed: every direction out of this plane, as it is now."
    return Plane(origin, basis, box, (across, up)), note


def _drawn(box: Box, losses: Array) -> tuple[Shading, Array]:
    """On a logarithmic scale, from 1 at the lowest loss to 0 at the highest."""
    logs = np.log10(np.clip(np.nan_to_num(losses, nan=np.inf), 1e-12, 1e300))
    depth = (logs.max() - logs) / (np.ptp(logs) if np.ptp(logs) > 1e-9 else 1)
    levels = (np.arange(CONTOURS) + 0.5) / CONTOURS
    return Shading(box, depth), np.vstack([zero_line(box, depth - level) for level in levels])

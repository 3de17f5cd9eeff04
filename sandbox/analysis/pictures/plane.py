"""The flat piece of input space that pictures are drawn over."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.analysis.pictures.components import principal_plane
from sandbox.analysis.snapshot import sample_rows
from sandbox.arrays import Array, clip_for_drawing, freeze
from sandbox.data.dataset import Dataset
from sandbox.engine.encoding import Scale
from sandbox.notation import percent

MARGIN = 0.12


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, low: Array, high: Array, aspect: float | None = None) -> "Box":
        """With a margin. Given the plot's width over its height, like axes get like scales."""
        low, high = clip_for_drawing(low), clip_for_drawing(high)
        centre, span = (low + high) / 2, high - low
        flat = span <= 1e-9 * np.abs(centre) + 1e-30
        span = np.where(flat, np.maximum(np.abs(centre), 1), span) * (1 + 2 * MARGIN)
        if aspect and 1 / 3 < span[0] / span[1] < 3:
            span = np.array([aspect, 1]) * max(span[0] / aspect, span[1])
        (left, bottom), (right, top) = (centre - span / 2).tolist(), (centre + span / 2).tolist()
        return cls(left, right, bottom, top)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def ticks(self, columns: int, rows: int) -> tuple[Array, Array]:
        across, up = (np.arange(count) / max(count - 1, 1) for count in (columns, rows))
        return self.left + self.width * across, self.bottom + self.height * up

    def grid(self, columns: int, rows: int) -> Array:
        """Points row by row, from the bottom left corner to the top right."""
        return _grid(self, columns, rows)


@lru_cache(maxsize=16)
def _grid(box: Box, columns: int, rows: int) -> Array:
    xs, ys = box.ticks(columns, rows)
    points = np.array([np.tile(xs, rows), ys.repeat(columns)]).T
    freeze(points)
    return points


@dataclass(frozen=True, eq=False)
class Plane:
    """The inputs `origin + point @ basis`, for points in a box. With one input it is a line."""

    origin: Array
    basis: Array
    box: Box
    axis_names: tuple[str, str]
    # Where the basis is not at right angles in the inputs' own units, what undoes it.
    inverse: Array | None = None
    is_zoomed: bool = False

    @property
    def is_line(self) -> bool:
        return len(self.origin) == 1

    def inputs_at(self, points: Array) -> Array:
        return self.origin + points @ self.basis

    def grid_inputs(self, columns: int, rows: int) -> Array:
        return _grid_inputs(self, columns, rows)

    def project(self, x: Array) -> Array:
        return (x - self.origin) @ (self.basis.T if self.inverse is None else self.inverse)


@lru_cache(maxsize=8)
def _grid_inputs(plane: Plane, columns: int, rows: int) -> Array:
    # A column at a time in memory, which is how a pass takes them in.
    inputs = np.asfortranarray(plane.inputs_at(plane.box.grid(columns, rows)))
    freeze(inputs)
    return inputs


@lru_cache(maxsize=8)
def input_plane(
    data: Dataset,
    axes: tuple[int, int] | None = (0, 1),
    aspect: float = 1.0,
    zoom: Box | None = None,
) -> Plane:
    """Through two inputs, with the others held at their average; or the principal plane."""
    if zoom:
        return replace(input_plane(data, axes, aspect), box=zoom, is_zoomed=True)
    low, high = (ends[: data.inputs] for ends in data.bounds)
    if data.inputs == 1:
        box = Box.around(np.append(low, -1), np.append(high, 1))
        return Plane(np.zeros(1), np.array([[1.0], [0.0]]), box, (data.input_names[0], ""))
    if axes is None and len(data) > 1:
        return _principal(data, aspect)
    chosen = list(axes) if axes and max(axes) < data.inputs else [0, 1]
    origin, basis = data.centre.copy(), np.zeros((2, data.inputs))
    origin[chosen], basis[[0, 1], chosen] = 0, 1
    # Named columns have units of their own, so equal scales would mean nothing.
    box = Box.around(low[chosen], high[chosen], None if data.columns else aspect)
    across, up = (data.input_names[axis] for axis in chosen)
    return Plane(origin, basis, box, (across, up))


def _principal(data: Dataset, aspect: float) -> Plane:
    """Of the standardised inputs, so that a column in grams does not outweigh one in tonnes."""
    rows = clip_for_drawing(data.x[sample_rows(data)])
    scale = Scale.fit(rows)
    standard = (rows - scale.shift) / scale.spread
    basis, shares = principal_plane(standard)
    points = standard @ basis.T
    box = Box.around(points.min(axis=0), points.max(axis=0), aspect)
    across, up = (f"PC {index + 1} ({percent(shares[index])})" for index in range(2))
    return Plane(scale.shift, basis * scale.spread, box, (across, up), (basis / scale.spread).T)

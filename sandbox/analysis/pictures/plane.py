"""The flat piece of input space that pictures are drawn over."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Array, clip_for_drawing, freeze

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

    @classmethod
    def holding(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, rights, bottoms, tops = zip(*boxes, strict=True)
        return cls(min(lefts), max(rights), min(bottoms), max(tops))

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

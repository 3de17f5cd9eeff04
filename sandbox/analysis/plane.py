"""The flat piece of input space that pictures are drawn over."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Array, tamed
from sandbox.data.dataset import Dataset

MARGIN = 0.12


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, low: Array, high: Array, aspect: float | None = None) -> "Box":
        """With a margin. Given the plot's width over its height, like axes get like scales."""
        low, high = tamed(low), tamed(high)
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
        return np.linspace(self.left, self.right, columns), np.linspace(self.bottom, self.top, rows)

    def grid(self, columns: int, rows: int) -> Array:
        """Points row by row, from the bottom left corner to the top right."""
        points = np.empty((rows, columns, 2))
        xs, ys = self.ticks(columns, rows)
        points[..., 0], points[..., 1] = xs, ys[:, None]
        return points.reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Plane:
    """The inputs `origin + point @ basis`, for points in a box. With one input it is a line."""

    origin: Array
    basis: Array
    box: Box
    axis_names: tuple[str, str]

    @property
    def is_slice(self) -> bool:
        return len(self.origin) > 2

    @property
    def is_line(self) -> bool:
        return len(self.origin) == 1

    def inputs_at(self, points: Array) -> Array:
        return self.origin + points @ self.basis

    def project(self, x: Array) -> Array:
        return (x - self.origin) @ self.basis.T


@lru_cache(maxsize=8)
def input_plane(data: Dataset, axes: tuple[int, int] = (0, 1), aspect: float = 1.0) -> Plane:
    """Through two inputs, with the others held at their average."""
    low, high = data.extent
    if data.inputs == 1:
        box = Box.around(np.append(low, -1), np.append(high, 1))
        return Plane(np.zeros(1), np.array([[1.0], [0.0]]), box, (data.input_names[0], ""))
    chosen = list(axes) if max(axes) < data.inputs else [0, 1]
    origin, basis = data.centre.copy(), np.zeros((2, data.inputs))
    origin[chosen], basis[[0, 1], chosen] = 0, 1
    across, up = (data.input_names[axis] for axis in chosen)
    return Plane(origin, basis, Box.around(low[chosen], high[chosen], aspect), (across, up))

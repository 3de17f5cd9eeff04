"""Three dimensions in a flat plot: a box around the points, turned, and the planes that cut it."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.shading import ROUNDING, separated
from sandbox.arrays import Array
from sandbox.engine.network import Network
from sandbox.engine.places import BIAS

CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
EDGES = np.array([(a, b) for a, b in combinations(CORNERS, 2) if np.abs(a - b).sum() == 2])
# It holds the box, however that is turned.
REACH = 1.8


class Cube(NamedTuple):
    """The box from `low` to `high`, drawn with sides of equal length."""

    low: Array
    high: Array
    turn: tuple[float, float]

    def flat(self, points: Array) -> Array:
        return self._turned((2 * points - self.low - self.high) / (self.high - self.low))

    def box(self, aspect: float) -> Box:
        across, up = REACH * max(aspect, 1), REACH / min(aspect, 1)
        return Box(-across, across, -up, up)

    def edges(self) -> Array:
        return separated(self._turned(EDGES))

    def axis_ends(self) -> Array:
        """For each axis, the low and the high end of its edge that is furthest from the middle."""
        ends = []
        for axis in range(3):
            parallel = self._turned(EDGES[EDGES[:, 0, axis] != EDGES[:, 1, axis]])
            middles = parallel.mean(axis=1)
            # Of two that are equally far, the lower and further left.
            ends.append(parallel[(np.hypot(*middles.T) - 0.01 * middles.sum(axis=1)).argmax()])
        return np.array(ends)

    def borders(self, later: Network) -> list[Array]:
        """The flat faces between the classes of a single layer, as polygons in the plot."""
        block, half = later.blocks[0], (self.high - self.low) / 2
        # Each output's sum, over the cube's own coordinates with a 1 after them.
        sums = np.vstack(
            [block[:BIAS] * half[:, None], (self.low + half) @ block[:BIAS] + block[BIAS]]
        )
        if len(later.outputs) == 1:
            sums = np.column_stack([[0, 0, 0, later.outputs[0].function.deciding_sum], sums])
        faces = []
        for one, other in combinations(range(sums.shape[1]), 2):
            face = _cut(sums[:, one] - sums[:, other])
            for rival in np.delete(sums, [one, other], axis=1).T:
                face = _clipped(face, sums[:, one] - rival)
            faces.append(self._turned(face))
        return [face for face in faces if len(face) > 2]

    def _turned(self, points: Array) -> Array:
        (cos, tilt_cos), (sin, tilt_sin) = np.cos(self.turn), np.sin(self.turn)
        flat: Array = points @ [[cos, sin * tilt_sin], [0, tilt_cos], [sin, -cos * tilt_sin]]
        return flat


def _cut(plane: Array) -> Array:
    """The corners, in order, of the polygon in which a plane meets the cube."""
    heights = EDGES @ plane[:3] + plane[3]
    crosses = (heights[:, 0] < 0) != (heights[:, 1] < 0)
    if not crosses.any() or np.abs(heights).max() < ROUNDING:
        return np.empty((0, 3))
    (starts, ends), (here, there) = EDGES[crosses].swapaxes(0, 1), heights[crosses].T
    corners = starts + (here / (here - there))[:, None] * (ends - starts)
    seen_flat = np.delete(corners - corners.mean(axis=0), np.abs(plane[:3]).argmax(), axis=1)
    ordered: Array = corners[np.arctan2(*seen_flat.T).argsort()]
    return ordered


def _clipped(polygon: Array, plane: Array) -> Array:
    """The part of it on the plane's positive side."""
    heights, kept = polygon @ plane[:3] + plane[3], []
    for at in range(len(polygon)):
        before, here = heights[at - 1], heights[at]
        if (before < 0) != (here < 0):
            kept.append(
                polygon[at - 1] + before / (before - here) * (polygon[at] - polygon[at - 1])
            )
        if here >= 0:
            kept.append(polygon[at])
    return np.reshape(kept, (-1, 3))

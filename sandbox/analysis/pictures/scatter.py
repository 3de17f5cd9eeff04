"""Examples as points in a plot."""

from typing import NamedTuple

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.shading import target_strength
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array, Indexes, Mask, clip_for_drawing

# Up to this many points, those that would hide one another count as having landed together.
FEW_POINTS = 32
FEW_RINGS, MOST_RINGS = 8, 80
NEAR, SAME = 0.02, 1e-9


class Scatter(NamedTuple):
    rows: Indexes
    points: Array
    # Class indexes or, for regression, targets on the colour scale from −1 to 1.
    labels: Indexes | None
    strengths: Array | None
    held_out: Mask
    wrong: Mask
    # For points that land together: how many they are, and the first of them.
    crowd: Indexes
    leader: Indexes

    @property
    def rings_mistakes(self) -> bool:
        """Too many rings would hide what they ring."""
        return int(self.wrong.sum()) <= min(max(len(self.rows) // 5, FEW_RINGS), MOST_RINGS)


def scatter(
    snapshot: Snapshot,
    points: Array,
    box: Box,
    output: int = 0,
    among: Mask | Indexes | slice = slice(None),
) -> Scatter:
    """`points` has a place for each of the snapshot's shown rows; `among` picks some of them."""
    rows, data = snapshot.shown_rows[among], snapshot.data
    points = clip_for_drawing(points[among])
    return Scatter(
        rows,
        points,
        data.labels[rows] if data.classes else None,
        None if data.classes else target_strength(snapshot.state, data.y[rows, output], output),
        data.held_out[rows],
        snapshot.shown_wrong[among],
        *_crowds(points, box),
    )


def _crowds(points: Array, box: Box) -> tuple[Indexes, Indexes]:
    places = points[:, 0] / box.width + 1j * (points[:, 1] / box.height)
    if not len(points):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    if len(points) <= FEW_POINTS:
        group = (np.abs(places[:, None] - places) < NEAR).argmax(axis=1)
    elif np.diff(np.sort(places.real + 0.618 * places.imag)).min() > SAME:
        return np.ones(len(points), np.intp), np.arange(len(points))
    else:
        _, firsts, which = np.unique(np.round(places / SAME), True, True)
        group = firsts[which]
    return np.bincount(group)[group], group

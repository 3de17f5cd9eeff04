"""Which plane of the inputs the pictures are drawn over."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from sandbox.analysis.pictures.components import principal_directions
from sandbox.analysis.pictures.discriminants import better_pair, discriminants
from sandbox.analysis.pictures.plane import Box, Plane
from sandbox.analysis.snapshot import sample_rows
from sandbox.arrays import Array, clip_for_drawing
from sandbox.data.dataset import Dataset
from sandbox.engine.encoding import Scale
from sandbox.engine.state import State
from sandbox.notation import percent

# Two inputs; or "best" for the plane that shows the target best, or "principal".
Axes = tuple[int, int] | str


@lru_cache(maxsize=8)
def input_plane(
    data: Dataset, axes: Axes = "best", aspect: float = 1.0, zoom: Box | None = None
) -> Plane:
    if zoom:
        return replace(input_plane(data, axes, aspect), box=zoom, is_zoomed=True)
    if isinstance(axes, str) and data.inputs > 2 and len(data) > 2:
        return _best(data) if axes == "best" and not data.kind else _principal(data, aspect)
    fits = isinstance(axes, tuple) and max(axes) < data.inputs
    return _through_inputs(data, axes if isinstance(axes, tuple) and fits else (0, 1), aspect)


def extent(state: State) -> Dataset:
    """The rows that pictures must cover. A model that came without any has only its scaling."""
    scale = state.network.encoding.inputs
    return _two_spreads_around(state.data, scale) if scale and not len(state.data) else state.data


@lru_cache(maxsize=2)
def _two_spreads_around(empty: Dataset, scale: Scale) -> Dataset:
    corners = scale.shift + np.outer([-2, 2], scale.spread)
    return replace(empty, x=corners, y=np.zeros((2, empty.y.shape[1])), held_out=np.zeros(2, bool))


def _through_inputs(data: Dataset, axes: tuple[int, int], aspect: float) -> Plane:
    """The others are held at their average."""
    low, high = (ends[: data.inputs] for ends in data.bounds)
    if data.inputs == 1:
        box = Box.around(np.append(low, -1), np.append(high, 1))
        return Plane(np.zeros(1), np.array([[1.0], [0.0]]), box, (data.input_names[0], ""))
    chosen, origin, basis = list(axes), data.centre.copy(), np.zeros((2, data.inputs))
    origin[chosen], basis[[0, 1], chosen] = 0, 1
    # Named columns have units of their own, so equal scales would mean nothing.
    box = Box.around(low[chosen], high[chosen], None if data.columns else aspect)
    return Plane(origin, basis, box, (data.input_names[axes[0]], data.input_names[axes[1]]))


@lru_cache(maxsize=2)
def _best(data: Dataset) -> Plane:
    """It follows from the data alone, so that it holds still while the network learns."""
    (scale, standard), rows = _standardised(data), sample_rows(data)
    if data.classes:
        wanted = np.eye(len(data.classes))[data.labels[rows]]
        # So that a small class counts as much as a large one.
        wanted /= np.sqrt(np.maximum(wanted.mean(axis=0), 1e-9))
    else:
        targets = Scale.fit(y := clip_for_drawing(data.y[rows]))
        wanted = (y - targets.shift) / targets.spread
    directions, count = discriminants(standard, wanted, len(data.classes) == 2)
    directions /= Scale.fit(standard @ directions.T).spread[:, None]
    places = standard @ directions.T
    if pair := better_pair(standard, wanted, places):
        return _through_inputs(data, pair, 1.0)
    # Each place stands for the likeliest row that lands on it, by least squares.
    basis = np.linalg.lstsq(places, standard, rcond=1e-9)[0]
    found = "discriminant" if data.classes else "linear fit"
    names = [
        ("widest direction", "next widest direction"),
        (found, "widest other direction"),
        (f"{found} 1", f"{found} 2"),
    ][count]
    box = Box.around(places.min(axis=0), places.max(axis=0))
    return Plane(scale.shift, basis * scale.spread, box, names, (directions / scale.spread).T)


def _principal(data: Dataset, aspect: float) -> Plane:
    scale, standard = _standardised(data)
    basis, shares = principal_directions(standard)
    points = standard @ basis.T
    box = Box.around(points.min(axis=0), points.max(axis=0), aspect)
    across, up = (f"PC {index + 1} ({percent(shares[index])})" for index in range(2))
    return Plane(scale.shift, basis * scale.spread, box, (across, up), (basis / scale.spread).T)


def _standardised(data: Dataset) -> tuple[Scale, Array]:
    """So that a column in grams does not outweigh one in tonnes."""
    scale = Scale.fit(rows := clip_for_drawing(data.x[sample_rows(data)].astype(float)))
    if data.kind:
        # Pixels share one unit, and a rare one must not be blown up.
        scale = Scale(scale.shift, np.ones(data.inputs))
    return scale, (rows - scale.shift) / scale.spread

"""Numbers over the steps of a run, on a logarithmic axis."""

import math

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Array

PIXELS_A_POINT, DASH_PITCH, MOST_DASHES = 4, 9, 5000


def decades(values: Array, least: int = 1, headroom: float = 0.0) -> tuple[float, float]:
    """Whole powers of ten around the values, and at least `least` apart, so flat stays flat."""
    positive = values[np.isfinite(values) & (values > 0)]
    if not positive.size:
        return -float(least), 0.0
    low, high = math.log10(positive.min()), math.log10(positive.max())
    bottom = math.floor(low - 0.15)
    top = math.ceil(high + headroom * max(high - bottom, least))
    return float(min(bottom, top - least)), float(top)


def logarithm(values: Array, floor: float) -> Array:
    """NaN, which stands for "not measured", stays NaN."""
    with np.errstate(divide="ignore"):
        logs: Array = np.clip(np.log10(values), floor, 309)
    return logs


def log_curve(steps: Array, values: Array, floor: float) -> Array:
    return np.column_stack([steps, logarithm(values, floor)])


def thinned(curve: Array, pixel: Array) -> Array:
    """A point for every few pixels along the line. A spike is a long way, so its tip stays."""
    curve, way = _measured(curve, pixel)
    if len(curve) < 3:
        return curve
    return curve[[0, *(np.flatnonzero(np.diff(way[:-1] // PIXELS_A_POINT)) + 1), -1]]


def dashes(curve: Array, pixel: Array) -> Array:
    """The line as straight dashes, which are drawn many times faster than a dashed pen draws."""
    curve, way = _measured(curve, pixel)
    if len(curve) < 2:
        return curve
    # A plot that is zoomed far in would have millions, nearly all out of sight.
    pitch = max(DASH_PITCH, way[-1] / MOST_DASHES)
    ends = (np.arange(0, way[-1], pitch)[:, None] + [0, 0.45 * pitch, np.nan]).ravel()
    return np.column_stack([np.interp(ends, way, along) for along in curve.T])


def _measured(curve: Array, pixel: Array) -> tuple[Array, Array]:
    """Its known points, and how many pixels along the line each lies."""
    curve = curve[np.isfinite(curve[:, 1])]
    return curve, np.cumsum(np.hypot(*(np.diff(curve, axis=0, prepend=curve[:1]) / pixel).T))


def step_box(first: int, last: int, floor: float, top: float) -> Box:
    """With room at either end for the dot that marks the present."""
    span = max(last - first, 1)
    return Box(first - 0.015 * span, first + 1.015 * span, floor, top)

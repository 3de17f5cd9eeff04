"""Numbers over the steps of a run, on a logarithmic axis."""

import math

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Array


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


def step_box(first: int, last: int, floor: float, top: float) -> Box:
    """With room at either end for the dot that marks the present."""
    span = max(last - first, 1)
    return Box(first - 0.015 * span, first + 1.015 * span, floor, top)

"""From outputs on a grid to a shaded field and the boundary between classes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Array, Indexes, clip_for_drawing
from sandbox.engine.network import Layer, Network
from sandbox.engine.state import State

# Grid sides. The cost of a grid is bounded in neuron values, so large networks get coarser ones.
MOVING_SIDE, MOVING_VALUES = 72, 200_000
FINE_SIDE, FINE_VALUES = 280, 4_000_000
# Sums this close to 0 count as 0. Moving pictures are worked out to about seven digits.
ROUNDING = 1e-6
NO_LINES, GAP = np.empty((0, 2)), np.full((1, 2), np.nan)


class Shading(NamedTuple):
    """Row 0 of `strength` is the bottom. It runs from −1 to 1, or with `classes` from 0 to 1."""

    box: Box
    strength: Array
    classes: Indexes | None = None


def grid_side(network: Network, fine: bool) -> int:
    most, budget = (FINE_SIDE, FINE_VALUES) if fine else (MOVING_SIDE, MOVING_VALUES)
    cost = sum(network.widths) + network.parameters.size / 40
    return int(min(most, max(16, (budget / cost) ** 0.5)))


def signed(layer: Layer, values: Array) -> Array:
    """Each neuron's row of values, from −1 to 1: by its activation's range, else by their size."""
    values = clip_for_drawing(values)
    low, high = np.array([(n.function.low, n.function.high) for n in layer], values.dtype).T
    bounded = high == 1
    middle = np.where(bounded, (low + 1) / 2, 0)
    reach = np.where(bounded, (1 - low) / 2, np.abs(values).max(axis=1))
    strength: Array = (values - middle[:, None]) / np.maximum(reach, ROUNDING)[:, None]
    return strength


def target_range(state: State, output: int) -> tuple[float, float]:
    """The targets that the two ends of the colour scale stand for. Zero is white if it can be."""
    low, high = (
        float(clip_for_drawing(ends)[state.data.inputs + output]) for ends in state.data.bounds
    )
    if low < 0 < high or low == high:
        reach = max(abs(low), abs(high)) or 1.0
        return -reach, reach
    return low, high


def output_strength(state: State, values: Array, output: int) -> Array:
    """One output neuron's values on the colour scale of the data's targets."""
    return target_strength(state, decoded(state, values, output), output)


def decoded(state: State, values: Array, output: int) -> Array:
    scale = state.network.encoding.targets
    return values * float(scale.spread[output]) + float(scale.shift[output]) if scale else values


def target_strength(state: State, values: Array, output: int) -> Array:
    if state.data.classes:
        threshold = state.network.outputs[output].function.threshold
        low, high = 2 * threshold - 1, 1.0
    else:
        low, high = target_range(state, output)
    strength: Array = np.clip((clip_for_drawing(values) - low) * (2 / (high - low)) - 1, -1, 1)
    return strength


def shade(state: State, box: Box, values: Array, output: int = 0) -> Shading:
    """`values` are the output layer's, shaped (output, row, column)."""
    if len(state.data.classes) == 2 and len(values) == 2:
        return Shading(box, np.clip(clip_for_drawing(values[1] - values[0]), -1, 1))
    if len(state.data.classes) <= 2:
        return Shading(box, output_strength(state, values[output], output))
    values = clip_for_drawing(values)
    best, runner_up, winner = _top_two(values)
    return Shading(box, np.minimum(best - runner_up, 1), winner)


def boundary(state: State, box: Box, sums: Array, values: Array) -> Array:
    """Lines along which the predicted class changes."""
    outputs = state.network.outputs
    if not state.data.classes:
        return NO_LINES
    # Where the activation only rises, the sums cross in the same place, and more smoothly.
    rising = (
        len({neuron.function for neuron in outputs}) == 1 and outputs[0].function.is_probability
    )
    if len(outputs) == 1:
        at_zero = rising or outputs[0].activation == "step"
        margins = [
            clip_for_drawing(sums[0] if at_zero else values[0] - outputs[0].function.threshold)
        ]
    else:
        scores = clip_for_drawing(sums if rising else values)
        best, runner_up, winner = _top_two(scores)
        # Every border has a class other than the first on one side.
        margins = [
            scores[label] - np.where(winner == label, runner_up, best)
            for label in np.unique(winner)[1:]
        ]
    return np.vstack([NO_LINES, *(zero_line(box, margin) for margin in margins)])


def zero_line(box: Box, field: Array) -> Array:
    """Lines between where a field is negative and where it is at least 0."""
    # A network that answers one half leaves sums of either sign that are only rounding.
    field = np.where(np.abs(field) < ROUNDING, 0, field)
    if not field.min() < 0 <= field.max():
        return NO_LINES
    # `contour_generator` would mask with numpy.ma, which takes longer than finding the lines.
    generator = SerialContourGenerator(
        *np.meshgrid(*box.ticks(field.shape[1], field.shape[0]), copy=False),
        -field,
        ~np.isfinite(field),
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    points = generator.lines(0.0)[0][0]
    return NO_LINES if points is None else separated([np.asarray(points)])


def separated(lines: Iterable[Array]) -> Array:
    """Lines are rows of points (x, y). A row of NaN ends each, so that many make one array."""
    return np.vstack([NO_LINES, *(part for line in lines for part in (line, GAP))])


def _top_two(scores: Array) -> tuple[Array, Array, Indexes]:
    """The best score, the second best, and whose the best is."""
    best, runner_up = scores[0], np.full_like(scores[0], -np.inf)
    winner = np.zeros(best.shape, np.intp)
    for label in range(1, len(scores)):
        winner[scores[label] > best] = label
        runner_up = np.maximum(runner_up, np.minimum(best, scores[label]))
        best = np.maximum(best, scores[label])
    return best, runner_up, winner

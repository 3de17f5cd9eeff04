"""The loss against one weight, with all the others held: a curve, and a ball on it."""

import math
from typing import NamedTuple

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.snapshot import Snapshot, few_rows
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.places import Edge
from sandbox.engine.running.objective import Objective
from sandbox.engine.running.trainer import train
from sandbox.engine.state import State

POINTS, FEWEST_POINTS, LEAST_REACH = 81, 13, 4
# Points × rows × parameters: a few frames' work.
MOST_WORK = 1e8
MOST_HOPS = 40


class Slope(NamedTuple):
    edge: Edge
    box: Box
    # Rows of a weight and its loss: the curve, and where the ball has been, the present last.
    curve: Array
    hops: Array
    slope: float
    # Where the next step takes the weight. None if it takes others along, off this curve.
    following: Array | None
    is_estimate: bool


def chosen_edge(state: State, selected: object) -> Edge:
    """The selected number, or else the first that training may move."""
    network = state.network
    return (
        selected if isinstance(selected, Edge) else network.edge_at(int(network.trainable.argmax()))
    )


def slope_picture(
    snapshot: Snapshot, edge: Edge, past: tuple[State, ...], held: Box | None
) -> Slope | None:
    """`past` are states of the run so far. During a drag, the box is `held`."""
    state, network = snapshot.state, snapshot.network
    if not len(state.data.training_rows):
        return None
    index, objective = network.index(edge), Objective(state)
    table, weight = objective.training_table, float(clip_for_drawing(network.parameters)[index])
    rows = few_rows(table) if POINTS * len(table) * network.parameters.size > MOST_WORK else table
    count = int(np.clip(MOST_WORK / len(rows) / network.parameters.size, FEWEST_POINTS, POINTS))
    scale = len(table) / len(rows) if state.training.reduction == "sum" else 1

    def on_curve(weights: Array) -> Array:
        losses = []
        for each in weights:
            objective.parameters[index] = each
            losses.append(scale * objective.loss(rows))
        return clip_for_drawing(np.column_stack([weights, losses]))

    def is_on_curve(other: State) -> bool:
        return not np.delete(other.network.parameters != network.parameters, index).any()

    earlier = [s for s in past[-MOST_HOPS:] if s.step < state.step and is_on_curve(s)]
    hops = on_curve(np.array([*(each.network.parameters[index] for each in earlier), weight]))
    following = None
    if network.trainable.sum() == 1 and network.trainable[index]:
        following = on_curve(train(state, 1).state.network.parameters[[index]])[0]
    if held:
        low, high = held.left, held.right
    else:
        # Around the lowest place nearby, and in powers of two, so that the axes seldom move.
        wide = on_curve(round(weight) + np.linspace(-1, 1, count) * max(20, 2 * abs(weight)))
        middle = round(wide[wide[:, 1].argmin(), 0])
        reach = 2 ** math.ceil(math.log2(max(LEAST_REACH, 1.1 * np.abs(hops[:, 0] - middle).max())))
        low, high = middle - reach, middle + reach
    curve = on_curve(np.linspace(low, high, count))
    top = max(float(curve[:, 1].max()), 1e-9)
    box = held or Box(low, high, -0.06 * top, top)
    is_estimate = len(rows) < len(table) or snapshot.is_estimate
    return Slope(edge, box, curve, hops, float(snapshot.gradient[index]), following, is_estimate)

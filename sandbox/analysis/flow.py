"""How the gradient fares on its way back through the layers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sandbox.analysis.snapshot import Snapshot, few_rows
from sandbox.arrays import Array, norm
from sandbox.engine.running.objective import Objective


def depth_ratio(gradient_norms: Sequence[float]) -> float | None:
    """The last hidden layer's norm over the first's; None without two of them to compare."""
    if len(gradient_norms) < 3 or not gradient_norms[0]:
        return None
    ratio = gradient_norms[-2] / gradient_norms[0]
    return ratio if math.isfinite(ratio) else None


class Gains(NamedTuple):
    """What happens to the error's size on its way back into each hidden layer, first to last."""

    # ‖error‖ of the layer ÷ ‖δ‖ of the layer after it.
    weights: Array
    # ‖δ‖ ÷ ‖error‖, both of the layer.
    slopes: Array
    # From the last hidden layer to the first: the weights', the slopes' and the inputs' factor.
    # The last is the change in ‖gradient‖ ÷ ‖δ‖. Together they make 1 ÷ `depth_ratio`.
    overall: tuple[float, float, float] | None


@np.errstate(all="ignore")
def gains(snapshot: Snapshot) -> Gains:
    objective, depth = Objective(snapshot.state), snapshot.network.hidden_depth
    errors, deltas = np.zeros((2, depth + 1))
    table = objective.training_table
    for layers in objective.backpropagate(few_rows(table) if snapshot.is_estimate else table):
        errors = np.hypot(errors, [norm(layer.errors) for layer in layers])
        deltas = np.hypot(deltas, [norm(layer.deltas) for layer in layers])
    weights, slopes = errors[:-1] / deltas[1:], deltas[:-1] / errors[:-1]
    ratio = depth_ratio(snapshot.metrics.gradient_norms)
    if not ratio:
        return Gains(weights, slopes, None)
    through = weights[:-1].prod(), slopes[:-1].prod()
    return Gains(weights, slopes, (*through, 1 / ratio / through[0] / through[1]))

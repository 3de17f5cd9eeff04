"""One training step: a batch goes forward, its error goes back, and the parameters move."""

from collections.abc import Sequence

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.losses import Loss
from sandbox.engine.network import Network
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.passes import Group, LayerRecord, backward, find_slopes, forward
from sandbox.engine.state import Training


def differentiate(
    layers: Sequence[LayerRecord], groups: Sequence[Group], targets: Array, loss: Loss
) -> None:
    """Leaves the gradient of the loss, summed over the batch, in each layer's `gradients`."""
    forward(layers)
    find_slopes(groups)
    backward(layers, targets, loss)


def update(
    network: Network,
    training: Training,
    batch_size: int,
    parameters: Array,
    gradient: Array,
    optimiser_state: Sequence[Array],
) -> None:
    """The layers' `weights` and `gradients` are views of `parameters` and `gradient`."""
    if training.reduction == "mean":
        gradient[:] = gradient * (1 / batch_size)
    if training.l2:
        gradient[:] = gradient + training.l2 * network.is_weight * parameters
    if training.l1:
        gradient[:] = gradient + training.l1 * network.is_weight * np.sign(parameters)
    direction = OPTIMISERS[training.optimizer].direction(gradient, *optimiser_state)
    # A rate of 0 is what holds a locked or cut number still.
    free = 1 if (trainable := network.trainable).all() else trainable
    parameters[:] = parameters - training.learning_rate * free * direction


def penalty(network: Network, training: Training, parameters: Array) -> float:
    """What `update` adds to the loss: its gradient is the two extra terms there."""
    if not (training.l2 or training.l1):
        return 0.0
    weights = parameters[network.is_weight]
    return float(training.l2 / 2 * weights @ weights + training.l1 * np.abs(weights).sum())

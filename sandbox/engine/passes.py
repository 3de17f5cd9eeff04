"""The forward and the backward pass. Every array has a row for each example."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from sandbox.arrays import Array
from sandbox.engine.activations import Activation
from sandbox.engine.losses import Loss


class Group(NamedTuple):
    """Neighbouring neurons that share an activation; most often a whole layer."""

    activation: Activation
    sums: Array
    values: Array
    slopes: Array


class LayerRecord(NamedTuple):
    """All the numbers of one layer, for one batch."""

    # x, then a column of ones; W, then a row of biases. So `inputs @ weights` is x @ W + b.
    inputs: Array
    weights: Array
    sums: Array  # z
    values: Array  # a; the next layer's x
    errors: Array  # ∂loss/∂a
    slopes: Array  # ∂a/∂z
    deltas: Array  # ∂loss/∂z
    gradients: Array  # ∂loss/∂weights, summed over the batch
    groups: Sequence[Group]
    # Under dropout: 0 for a value that is dropped, and 1 / (1 − share) for the others.
    keep: Array | None = None


def forward(layers: Sequence[LayerRecord]) -> None:
    for layer in layers:
        layer.sums[:] = layer.inputs @ layer.weights  # z = x @ W + b
        for group in layer.groups:
            group.values[:] = group.activation.value(group.sums)  # a = f(z)
        if layer.keep is not None:
            find_slopes(layer.groups)  # while the values are still f(z)
            layer.values[:] = layer.values * layer.keep
            layer.slopes[:] = layer.slopes * layer.keep


def find_slopes(groups: Sequence[Group]) -> None:
    for group in groups:
        group.slopes[:] = group.activation.slope(group.sums, group.values)  # f′(z)


def backward(layers: Sequence[LayerRecord], targets: Array, loss: Loss) -> None:
    output = layers[-1]
    output.errors[:] = loss.error(output.values, targets)
    if loss.cancels_slope:
        output.deltas[:] = output.errors
    elif output.groups[0].activation.spans_layer:
        mean_error = (output.values * output.errors).sum(axis=-1, keepdims=True)
        output.deltas[:] = output.values * (output.errors - mean_error)
    else:
        output.deltas[:] = output.errors * output.slopes

    for after, layer in pairwise(reversed(layers)):
        layer.errors[:] = after.deltas @ after.weights[..., :-1, :].mT  # reweight: e = δ @ Wᵀ
        layer.deltas[:] = layer.errors * layer.slopes  # gate: δ = e·f′(z)
    for layer in layers:
        layer.gradients[:] = layer.inputs.mT @ layer.deltas  # xᵀ @ δ, and Σ δ for the biases

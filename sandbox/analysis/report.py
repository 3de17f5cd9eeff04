"""What `inspect` and `train` say about a state."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.diagnosis.findings import Finding
from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.diagnosis.yardsticks import baseline_accuracy, majority
from sandbox.analysis.flow import depth_ratio
from sandbox.analysis.neuron import formulas, in_own_units
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array
from sandbox.data.dataset import Column, Dataset
from sandbox.editing.scaling import unscaled
from sandbox.engine.losses import LOSSES
from sandbox.engine.places import BIAS
from sandbox.engine.running.inference import feed_in_pieces
from sandbox.engine.state import State
from sandbox.notation import counted, one_line, percent

MOST_LISTED = 12


@dataclass(frozen=True)
class LayerReport:
    #: Of the reported loss, over all training rows.
    weight_gradients: Array
    bias_gradients: Array
    #: The Frobenius norm of `weight_gradients`.
    gradient_norm: float
    _state: State = field(repr=False)
    _layer: int = field(repr=False)

    @cached_property
    def activations(self) -> Array:
        """The neurons' values, a row for each example. They are worked out when first asked for."""
        values = np.empty((len(self._state.data), len(self.bias_gradients)))
        for rows, layers in feed_in_pieces(self._state.network, self._state.data.x):
            values[rows] = layers[self._layer].values
        return values

    def for_json(self) -> dict[str, object]:
        pieces = feed_in_pieces(self._state.network, self._state.data.x)
        return {
            "activations": (layers[self._layer].values for _, layers in pieces),
            "weight_gradients": self.weight_gradients,
            "bias_gradients": self.bias_gradients,
            "gradient_norm": self.gradient_norm,
        }


@dataclass(frozen=True)
class Report:
    """A figure is None where it does not apply."""

    step: int
    loss: float | None
    accuracy: float | None
    held_out_loss: float | None
    held_out_accuracy: float | None
    findings: tuple[Finding, ...]
    outputs: Array
    layers: tuple[LayerReport, ...]
    #: What weight decay and the L1 penalty add to the loss in training.
    penalty: float = 0.0
    #: Where the classes are uneven, the accuracy of always answering the commonest.
    baseline_accuracy: float | None = None

    def for_json(self) -> dict[str, object]:
        """With the activations as iterators, for there may be more of them than memory holds."""
        return vars(self) | {"layers": [layer.for_json() for layer in self.layers]}


def report(snapshot: Snapshot, findings: Sequence[Finding]) -> Report:
    network, metrics = snapshot.network, snapshot.metrics
    layers = zip(network.split(snapshot.gradient), metrics.gradient_norms, strict=True)
    return Report(
        snapshot.state.step,
        metrics.loss,
        snapshot.accuracy,
        metrics.held_out_loss,
        snapshot.held_out_accuracy,
        tuple(findings),
        snapshot.outputs,
        tuple(
            LayerReport(gradient[:BIAS], gradient[BIAS], norm, snapshot.state, at)
            for at, (gradient, norm) in enumerate(layers)
        ),
        metrics.penalty,
        baseline_accuracy(snapshot.data),
    )


def summary(snapshot: Snapshot, findings: Sequence[Finding], title: str) -> str:
    """The report for people."""
    state, network = snapshot.state, snapshot.network
    lines = [title] if title else []
    shape = "-".join(map(str, network.widths))
    lines.append(f"Network {shape}, {counted(network.parameters.size, 'parameter')}")
    if network.encoding.inputs:
        lines[-1] += ", inputs scaled"
    lines.append(f"Step {state.step:,}")
    is_plain = not network.encoding.inputs or unscaled(network)
    if state.data.columns and not state.data.kind and is_plain and not network.hidden_depth:
        for node in islice(network.nodes(0), MOST_LISTED):
            forms = in_own_units(state, node) or formulas(state, node)
            lines.append(f"In the data's units: {forms[0]}")
    if not len(state.data):
        return "\n".join(map(one_line, [*lines, "No data."]))
    lines += [*_scores(snapshot), "", *_flow(snapshot), *(found.text for found in findings)]
    return "\n".join(map(one_line, [*lines, *_outputs(snapshot)]))


def describe(data: Dataset) -> str:
    def listed(words: Sequence[str]) -> str:
        rest = len(words) - MOST_LISTED
        return one_line(", ".join(words[:MOST_LISTED])) + (f" and {rest} more" if rest > 0 else "")

    inputs = [column.name + _how_read(column) for column in data.named_columns]
    about_inputs = f"{counted(len(inputs), 'input')}: {listed(inputs)}"
    if data.kind:
        about_inputs = f"Inputs: {data.kind.describe(data.inputs)}"
    task = "each 0 or 1" if data.has_bit_targets else "regression"
    if data.classes:
        task = f"{len(data.classes)} classes: {listed(data.classes)}"
    return (
        f"{counted(len(data), 'row')}, {len(data.held_out_rows):,} of them held out.\n"
        f"{about_inputs}.\n"
        f"{'Targets' if data.y.shape[1] > 1 else 'Target'}: {listed(data.named_targets)} ({task})."
        + (f"\n{one_line(data.credit)}" if data.credit else "")
    )


def _how_read(column: Column) -> str:
    if column.categories:
        return f" ({len(column.categories)} categories)"
    return {"": "", "%": " (per cents, as fractions)"}.get(column.unit, f" (in {column.unit})")


def _scores(snapshot: Snapshot) -> list[str]:
    data, metrics = snapshot.data, snapshot.metrics
    parts = {
        "Training": (data.training_rows, metrics.loss, snapshot.accuracy),
        "Held out": (data.held_out_rows, metrics.held_out_loss, snapshot.held_out_accuracy),
    }
    kind = LOSSES[snapshot.state.training.loss].label.lower()
    if snapshot.network.encoding.targets:
        kind += " of the scaled target"
    pull = f"Penalty: {metrics.penalty:.9g}; training lowers the sum of the loss and this"
    return [
        f"{part}: {counted(len(rows), 'row')}, loss {loss:.9g} ({kind})"
        + ("" if accuracy is None else f", accuracy {percent(accuracy)}")
        + _guessing(snapshot.state, held_out=rows is data.held_out_rows)
        for part, (rows, loss, accuracy) in parts.items()
        if len(rows)
    ] + [pull] * bool(metrics.penalty)


def _guessing(state: State, held_out: bool) -> str:
    if (share := baseline_accuracy(state.data, held_out)) is None:
        return ""
    return f" (always {names.class_name(state, majority(state.data).label)}: {percent(share)})"


def _flow(snapshot: Snapshot) -> list[str]:
    network, norms = snapshot.network, snapshot.metrics.gradient_norms
    lines = [f"{'':10}{'units':>5}  {'activation':12}gradient norm"]
    for at, layer in enumerate(network.layers):
        name, activation = names.layer_name(network, at), names.activation_name(layer)
        lines.append(f"{name:10}{len(layer):5}  {activation:12}{norms[at]:.2e}")
    if (ratio := depth_ratio(norms)) is not None:
        lines.append(f"layer {network.hidden_depth} / layer 1 = {ratio:.5g}")
    return [*lines, health(snapshot).describe()]


def _outputs(snapshot: Snapshot) -> list[str]:
    data = snapshot.data
    if max(len(data), data.inputs, len(snapshot.network.outputs)) > MOST_LISTED:
        return []

    def numbers(row: Any, digits: str = "g") -> str:
        return ", ".join(f"{value:{digits}}" for value in row)

    def target(y: Any) -> str:
        return data.classes[int(y[0])] if data.classes else numbers(y)

    return [""] + [
        f"({numbers(x)}) -> {numbers(output, '.6g')}; target {target(y)}"
        + (", wrong" if wrong else "")
        for x, output, y, wrong in zip(
            data.x, snapshot.outputs, data.y, snapshot.wrong.tolist(), strict=True
        )
    ]

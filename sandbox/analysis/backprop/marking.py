"""Finds the first wrong number in a learner's working, and the slip that explains it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

import numpy as np

from sandbox.analysis.backprop.arithmetic import Arithmetic, Key, Line
from sandbox.analysis.backprop.leeway import Leeway, Typed, old_weights
from sandbox.analysis.backprop.trace import MOST_KEPT, Stage, Trace, stages
from sandbox.arrays import Array
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.passes import LayerRecord, backward
from sandbox.engine.places import BIAS, Edge, Node, join
from sandbox.notation import as_python, parse_number

STAGE_OF = {"slope": "gate", "batch loss": "loss"}
SLIPS = {
    "slope": "A slope was forgotten: every neuron on the way back multiplies by its own.",
    "early": "The weights were updated too early: errors go back through the old ones.",
    "sign": "The sign is flipped: the error is output minus target, and the update subtracts.",
    "mean": "That is the sum over the batch; divide by the number of rows for the mean.",
    "sum": "That is the mean over the batch; this loss is the sum.",
}


class Verdict(NamedTuple):
    # How many entries are right before the first wrong one.
    right: int
    wrong: Line | None = None
    slip: str = ""


def mark(worked: Trace, entries: Mapping[Key, str], decimals: int = 9) -> Verdict:
    """Right arithmetic passes, from numbers as the diagram shows them or to `decimals` places."""
    order = stages(worked.state)
    known = [key for key in entries if stage_of(worked, key) in order]

    def position(key: Key) -> tuple[int, ...]:
        is_second = key.kind in ("gate", "batch loss") or (
            key.source == BIAS and key.kind in ("gradients", "update")
        )
        return order.index(stage_of(worked, key)), -key.layer, key.unit, is_second, key.source

    known.sort(key=position)
    accepted: dict[Key, Typed] = {}
    for key in known:
        line, typed = _line(worked, key), parse_number(entries[key])
        unit = _last_place(entries[key])
        carried = Leeway(worked, accepted, decimals, min(unit, 0.01)).of(key)
        shifts = [0.0]
        if key.kind == "update":
            weight = worked.state.network.weight(Edge(key.layer, key.unit, key.source))
            shifts = [shown - weight for shown in old_weights(weight, decimals)]
        if not any(_agrees(typed, line.value + shift, unit, carried) for shift in shifts):
            slips = (
                SLIPS[slip]
                for slip, slipped in _slips(worked)
                if _agrees(typed, _line(slipped, key).value, unit, carried)
            )
            flipped = SLIPS["sign"] if _agrees(-typed, line.value, unit, carried) else ""
            return Verdict(len(accepted), line, flipped or next(slips, ""))
        accepted[key] = Typed(abs(typed - line.value), unit)
    return Verdict(len(accepted))


def stage_of(worked: Trace, key: Key) -> Stage:
    stage = Stage(STAGE_OF.get(key.kind, key.kind), key.layer)
    return stage._replace(layer=worked.state.network.hidden_depth) if stage.is_everywhere else stage


def _line(worked: Trace, key: Key) -> Line:
    lines = Arithmetic(worked, 9, 1).lines(stage_of(worked, key), Node(key.layer, key.unit))
    return next(line for line in lines if line.key == key)


def _last_place(text: str) -> float:
    """What one in the last digit typed is worth. A whole number counts as having two decimals."""
    try:
        exponent = Decimal(as_python(text)).as_tuple().exponent
    except InvalidOperation:
        # A fraction.
        return 1e-9
    return 10.0 ** int(exponent) if int(exponent) < 0 else 0.01


def _agrees(typed: float, true: float, unit: float, carried: float) -> bool:
    """Rounded or cut off at its last digit, from a number that earlier rounding had moved."""
    is_cut_off = typed * true >= 0 and abs(typed) <= abs(true)
    return abs(typed - true) <= unit * (1 if is_cut_off and typed else 0.5) + carried + 1e-12


def _slips(worked: Trace) -> Iterator[tuple[str, Trace]]:
    """The same step with each classic slip, from the backward pass on altered records."""
    count, state = len(worked.rows), worked.state
    yield "sign", _with_gradient(worked, -worked.gradient)
    if count > 1:
        reduction = state.training.reduction
        factor = count if reduction == "mean" else 1 / count
        yield (
            reduction,
            _with_gradient(worked, worked.gradient * factor)._replace(loss=worked.loss * factor),
        )
    if count > MOST_KEPT:
        return
    layers = range(len(state.network.layers))
    for forgotten in [*([at] for at in layers), layers[:-1], layers, None]:
        early = forgotten is None
        records = [_copied(layer) for layer in worked.layers]
        for record, updated in (
            zip(records, worked.after.network.blocks, strict=True) if early else ()
        ):
            record.weights[:] = updated
        for at in forgotten or ():
            records[at].slopes[:] = 1
        backward(records, worked.targets, worked.loss_function)
        gradient = join([record.gradients for record in records]) * worked.share
        yield (
            "early" if early else "slope",
            _with_gradient(worked._replace(layers=records), gradient),
        )


def _copied(layer: LayerRecord) -> LayerRecord:
    *arrays, groups, keep = layer
    return LayerRecord._make([*map(np.copy, arrays), groups, keep])


def _with_gradient(worked: Trace, gradient: Array) -> Trace:
    training, network = worked.state.training, worked.after.network
    # Only plain descent moves in proportion to the gradient.
    rate = 0 if OPTIMISERS[training.optimizer].slots else training.learning_rate
    moved = network.parameters - rate * network.trainable * (gradient - worked.gradient)
    after = replace(worked.after, network=replace(network, parameters=moved))
    return worked._replace(gradient=gradient, after=after)

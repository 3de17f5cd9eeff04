"""Finds the first wrong number in a learner's working, and the slip that explains it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation

import numpy as np

from sandbox.analysis.arithmetic import Arithmetic, Key, Line
from sandbox.analysis.trace import MOST_KEPT, Stage, Trace, stages, trace
from sandbox.arrays import Array
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import BIAS, Node
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.notation import parse_number

STAGE_OF = {"slope": "gate", "batch loss": "loss"}
SLIPS = {
    "slope": "A slope was forgotten: every neuron on the way back multiplies by its own.",
    "early": "The weights were updated too early: errors go back through the old ones.",
    "sign": "The sign is flipped: the error is output minus target, and the update subtracts.",
    "mean": "That is the sum over the batch; divide by the number of rows for the mean.",
    "sum": "That is the mean over the batch; this loss is the sum.",
}


@dataclass(frozen=True)
class Verdict:
    # How many entries are right before the first wrong one.
    right: int
    wrong: Line | None = None
    slip: str = ""


def mark(worked: Trace, entries: Mapping[Key, str]) -> Verdict:
    order = stages(worked.state)
    known = [key for key in entries if stage_of(worked, key) in order]

    def position(key: Key) -> tuple[int, ...]:
        is_second = key.kind in ("gate", "batch loss") or (
            key.source == BIAS and key.kind in ("gradients", "update")
        )
        return order.index(stage_of(worked, key)), -key.layer, key.unit, is_second, key.source

    known.sort(key=position)
    strays: dict[Key, float] = {}
    for key in known:
        line, typed = _line(worked, key), parse_number(entries[key])
        unit = _last_place(entries[key])
        carried = _carried(worked, strays, min(unit, 0.01) / 2, key)
        if not _agrees(typed, line.value, unit, carried):
            slips = (
                SLIPS[slip]
                for slip, slipped in _slips(worked)
                if _agrees(typed, _line(slipped, key).value, unit, carried)
            )
            flipped = SLIPS["sign"] if _agrees(-typed, line.value, unit, carried) else ""
            return Verdict(len(strays), line, flipped or next(slips, ""))
        strays[key] = abs(typed - line.value)
    return Verdict(len(strays))


def stage_of(worked: Trace, key: Key) -> Stage:
    stage = Stage(STAGE_OF.get(key.kind, key.kind), key.layer)
    return stage._replace(layer=worked.state.network.hidden_depth) if stage.is_everywhere else stage


def _line(worked: Trace, key: Key) -> Line:
    lines = Arithmetic(worked, 9, 1).lines(stage_of(worked, key), Node(key.layer, key.unit))
    return next(line for line in lines if line.key == key)


def _last_place(text: str) -> float:
    """What one in the last digit typed is worth. A whole number counts as having two decimals."""
    try:
        exponent = (
            Decimal("".join(text.split()).replace(",", ".").replace("−", "-")).as_tuple().exponent
        )
    except InvalidOperation:
        # A fraction.
        return 1e-9
    return 10.0 ** int(exponent) if int(exponent) < 0 else 0.01


def _agrees(typed: float, true: float, unit: float, carried: float) -> bool:
    """Rounded or cut off at its last digit, from a number that earlier rounding had moved."""
    is_cut_off = typed * true >= 0 and abs(typed) <= abs(true)
    return abs(typed - true) <= unit * (1 if is_cut_off and typed else 0.5) + carried + 1e-12


def _carried(worked: Trace, strays: Mapping[Key, float], untyped: float, key: Key) -> float:
    """How far the rounding of earlier numbers can have moved this one, to first order.

    A typed number is off by what it is seen to be off; any other by as much as `untyped`.
    """
    backward, network = worked.backward, worked.state.network
    forward, last, column = backward.forward, network.hidden_depth, worked.column
    inherited: dict[tuple[str, int], Array] = {}

    def settle(kind: str, layer: int, moved: Array) -> Array:
        inherited[kind, layer], off = moved, moved + untyped
        for other, stray in strays.items():
            if (other.kind, other.layer) == (kind, layer):
                off[other.unit] = stray
        return off

    def size(array: Array) -> Array:
        return np.abs(array[:, column])

    values = [np.zeros(network.inputs)]
    for at, block in enumerate(network.blocks):
        sums = settle("sum", at, values[-1] @ np.abs(block[:BIAS]))
        # A softmax output also feels the sums of its rivals.
        sums += sums.max() * (at == last and network.has_softmax)
        values.append(settle("activate", at, _steepness(worked, at) * sums))
    loss = LOSSES[worked.state.training.loss]
    outputs = size(forward.values[last])
    leverage = loss.factor * size(forward.values[last] - forward.targets)
    if loss.cancels_slope:
        leverage = leverage / np.maximum(outputs * (1 - outputs), 1e-6)
    inherited["loss", last] = inherited["batch loss", last] = np.array(
        [leverage @ values[-1] + untyped]
    )
    errors = settle("error", last, loss.factor * values[-1])
    for at in range(last, -1, -1):
        deltas = errors
        if at < last or not loss.cancels_slope:
            slopes = settle("slope", at, 2 * values[at + 1])
            moved = _steepness(worked, at) * errors + size(backward.errors[at]) * slopes
            deltas = settle("gate", at, moved)
        if at == key.layer and key.kind in ("gradients", "update"):
            below = np.append(values[at], 0)[key.source]
            gradient = size(forward.below[at])[key.source] * deltas[key.unit]
            gradient += size(backward.deltas[at])[key.unit] * below
            if key.kind == "gradients":
                return float(gradient)
            off = strays.get(key._replace(kind="gradients"), gradient + untyped)
            return float(worked.state.training.learning_rate * off)
        if at:
            errors = settle("reweight", at - 1, np.abs(network.blocks[at][:BIAS]) @ deltas)
    return float(inherited[key.kind, key.layer][key.unit])


def _steepness(worked: Trace, layer: int) -> Array:
    forward = worked.backward.forward
    sums, values = (array[layer][:, [worked.column]] for array in (forward.sums, forward.values))
    slopes = np.empty_like(sums)
    for unit, neuron in enumerate(worked.state.network.layers[layer]):
        neuron.function.slope(sums[unit], values[unit], slopes[unit])
    return np.abs(slopes[:, 0])


def _slips(worked: Trace) -> Iterator[tuple[str, Trace]]:
    """The same step as each classic slip would have it, by tampering with the engine's pass."""
    count, state = len(worked.rows), worked.state
    yield "sign", _with_gradient(worked, -worked.gradient)
    if count > 1:
        reduction = state.training.reduction
        factor = count if reduction == "mean" else 1 / count
        yield (
            reduction,
            replace(_with_gradient(worked, worked.gradient * factor), loss=worked.loss * factor),
        )
    if count > MOST_KEPT:
        return
    layers = range(len(state.network.layers))
    for forgotten in [*([at] for at in layers), layers[:-1], layers, None]:
        again = trace(state, worked.row, whole_batch=count > 1)
        if forgotten is None:
            again.objective.parameters[...] = worked.after.network.parameters
        for at in forgotten or ():
            again.backward.slopes[at][...] = 1
        for call in again.backward.way_back:
            call()
        gradient = again.objective.gradient * again.objective.share(count)
        yield "early" if forgotten is None else "slope", _with_gradient(again, gradient)


def _with_gradient(worked: Trace, gradient: Array) -> Trace:
    training, network = worked.state.training, worked.after.network
    # Only plain descent moves in proportion to the gradient.
    rate = 0 if OPTIMISERS[training.optimizer].steer else training.learning_rate
    moved = network.parameters - rate * network.trainable * (gradient - worked.gradient)
    after = replace(worked.after, network=replace(network, parameters=moved))
    return replace(worked, gradient=gradient, after=after)

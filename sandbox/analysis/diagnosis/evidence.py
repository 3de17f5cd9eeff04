"""Facts about a run that could keep it from learning. Only a trial shows whether one does."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.diagnosis.yardsticks import majority
from sandbox.analysis.flow import depth_ratio
from sandbox.analysis.snapshot import sample_rows
from sandbox.arrays import Array, norm
from sandbox.data.dataset import Dataset
from sandbox.engine.design import is_as_drawn
from sandbox.engine.encoding import Encoding, Scale
from sandbox.engine.network import Layer
from sandbox.engine.optimisers import MOMENTUM, OPTIMISERS
from sandbox.engine.passes import Group
from sandbox.engine.places import BIAS, Node
from sandbox.engine.targets import targets
from sandbox.notation import counted, percent, significant

# A hint is only worth a trial. The others are said without one: a sign once the run is stuck, a
# flaw unless it is doing well, and a fault even then.
HINT, SIGN, FLAW, FAULT = range(4)
# Past this product of learning rate and L2, decay overshoots zero by more each step.
DECAY_LIMITS = {"sgd": 2.0, "momentum": 2 * (1 + MOMENTUM)}
# Between the first and the last hidden layer's gradients: a sign, and a flaw.
STEEP_RATIO, DEPTH_RATIO_LIMIT = 8, 100
# A slope below this share of its largest counts as flat.
FLAT = 0.05


class Clue(NamedTuple):
    text: str
    weight: int
    # What it does, once a trial has shown that. Without this, the same is said again.
    effect: str = ""


def output_range(case: Case) -> Clue | None:
    if case.data.classes:
        return None
    wanted, outputs = (
        _wanted(case.data, case.network.outputs, case.network.encoding),
        case.network.outputs,
    )
    low, high = np.array([(n.function.low, n.function.high) for n in outputs]).T
    missed = ((wanted - np.clip(wanted, low, high)) ** 2).mean(axis=0)
    if case.network.has_softmax and not np.allclose(wanted.sum(axis=1), 1):
        return Clue("Softmax outputs add up to 1, and the targets do not.", FAULT)
    if missed.sum() <= 0.01 * wanted.var(axis=0).sum():
        return None
    at = int(missed.argmax())
    own, label = wanted[:, at], outputs[at].function.label
    if low[at] - own.min() > own.max() - high[at]:
        reach = f"down to {significant(own.min())}", f"below {significant(low[at])}"
    else:
        reach = f"up to {significant(own.max())}", f"above {significant(high[at])}"
    return Clue(f"The targets go {reach[0]}, and a {label} output cannot go {reach[1]}.", FAULT)


def step_units(case: Case) -> Clue | None:
    network = case.network
    trainable = network.split(network.trainable)
    for at in reversed(range(len(network.layers))):
        blocks_gradient = all(neuron.activation == "step" for neuron in network.layers[at])
        if blocks_gradient and any(block.any() for block in trainable[: at + 1]):
            text = (
                "Step units pass no gradient: their slope is 0 everywhere, so training cannot "
                f"move the weights {'at all' if at == network.hidden_depth else 'that feed them'}."
            )
            return Clue(text, FAULT if case.state.step else FLAW)
    return None


def unscaled_inputs(case: Case) -> Clue | None:
    return _badly_scaled(case.data, case.network.outputs, case.network.encoding)


def penalty(case: Case) -> Clue | None:
    training, network = case.training, case.network
    limit = DECAY_LIMITS.get(training.optimizer)
    if limit and training.learning_rate * training.l2 > limit:
        text = (
            f"Weight decay overshoots 0 by more at every step: learning rate "
            f"{significant(training.learning_rate)} × decay {significant(training.l2)} "
            f"is above {limit:g}."
        )
        return Clue(text, FAULT)
    if not (training.l2 or training.l1):
        return None
    free = network.is_weight & network.trainable
    weights = network.parameters[free]
    pulls = {
        f"Weight decay {significant(training.l2)}": training.l2 * norm(weights),
        f"The L1 penalty {significant(training.l1)}": training.l1 * len(weights) ** 0.5,
    }
    name = max(pulls, key=pulls.__getitem__) if training.l1 else next(iter(pulls))
    largest = np.abs(weights).max(initial=0)
    if case.state.step and largest < 0.02 + 2 * training.learning_rate * training.l1:
        return Clue(f"{name} holds the weights at 0.", SIGN)
    if pulls[name] < 0.3 * norm(case.snapshot.gradient[free]) or case.has_blown_up:
        return None
    # At rest, any penalty pulls as hard as the loss does. Only a large one is a sign.
    weight = SIGN if max(training.l2, training.l1) >= 0.01 else HINT
    return Clue(
        f"{name} is pulling the weights towards 0.", weight, f"{name} keeps the weights too small."
    )


def locked(case: Case) -> Clue | None:
    network = case.network
    if not network.trainable.any():
        return Clue("Every number is locked, so training moves nothing.", FLAW)
    counts = {
        "locked number": int((network.locked & ~network.cut).sum()),
        "cut edge": int(network.cut.sum()),
        "switched-off neuron": sum(neuron.off for layer in network.layers for neuron in layer),
    }
    held = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    if held == "1 locked number":
        edge = network.edge_at(int(np.argmax(network.locked & ~network.cut)))
        name = f"{'' if edge.source == BIAS else 'weight '}{names.edge_name(case.state, edge)}"
        return Clue(f"The {name} is locked at {significant(network.weight(edge))}.", SIGN)
    return Clue(f"Training cannot change {held}.", SIGN) if held else None


def identical_units(case: Case) -> Clue | None:
    blocks = case.network.blocks
    for at, layer in enumerate(case.network.layers[:-1]):
        twins: dict[object, list[int]] = {}
        for unit, (neuron, *ends) in enumerate(
            zip(layer, *blocks[at][[0, BIAS]].tolist(), strict=True)
        ):
            twins.setdefault((neuron.function, *ends), []).append(unit)
        alike = max(twins.values(), key=len)
        numbers = np.vstack([blocks[at][:, alike], blocks[at + 1][alike].T])
        if (count := int((numbers == numbers[:, :1]).all(axis=0).sum())) > 1:
            text = (
                f"{count} neurons of layer {at + 1} are identical, so they get the same gradient "
                "and act as one."
            )
            return Clue(text, FLAW)
    return None


def linear_layers(case: Case) -> Clue | None:
    if {neuron.activation for layer in case.network.layers[:-1] for neuron in layer} != {"linear"}:
        return None
    # For pictures and letters, a narrow linear layer is an embedding, and is meant.
    count, weight = len(case.network.layers), HINT if case.data.kind else FLAW
    return Clue(f"Every hidden neuron is linear, so the {count} layers add up to one.", weight)


def dead_units(case: Case) -> Clue | None:
    network, dead = case.network, health(case.snapshot).dead
    if outputs := sorted(node for node in dead if node.layer == network.hidden_depth):
        name = (
            "The output" if len(network.outputs) == 1 else names.node_name(case.state, outputs[0])
        )
        return Clue(
            f"{name} is a dead ReLU: it is 0 on every row, so no gradient gets through.", FLAW
        )
    at, count, share = _worst_layer(case, dead)
    if share < 0.5:
        return None
    text = (
        f"{count} of the {counted(len(network.layers[at]), 'neuron')} of layer {at + 1} "
        f"{'is' if count == 1 else 'are'} dead: 0 on every row, with no gradient."
    )
    return Clue(text, FLAW if share == 1 else SIGN if share > 0.6 else HINT)


def saturated_units(case: Case) -> Clue | None:
    network, shares = case.network, []
    for at, layer in enumerate(case.snapshot.shown):
        groups = [group for group in layer.groups if group.activation.saturates]
        # Under cross-entropy the output's slope cancels; and a sure output that is right is well.
        if at == network.hidden_depth:
            is_harmless = case.training.loss == "cross_entropy" or case.standing.loss < 1.2
            groups = [] if is_harmless else groups
        flat = sum(map(_flat_values, groups))
        shares.append(flat / layer.values.size)
    if (share := max(shares)) < 0.45:
        return None
    name = names.layer_name(network, shares.index(share))
    text = (
        f"{'The output' if name == 'output' else name.capitalize()} is saturated: {share:.0%} of "
        "its values lie where the slope is near 0."
    )
    # Steep weights that were typed by hand are meant to be so.
    is_whole = _worst_layer(case, health(case.snapshot).saturated)[2] > 0.6
    is_whole = is_whole and (case.state.step > 0 or is_as_drawn(case.state))
    return Clue(text, FLAW if is_whole else SIGN if share > 0.6 else HINT)


def vanishing(case: Case) -> Clue | None:
    depth, norms = case.network.hidden_depth, case.snapshot.metrics.gradient_norms
    ratio = depth_ratio(norms) or 0
    if depth >= 3 and ratio > STEEP_RATIO:
        text = (
            f"Vanishing gradients: layer 1's is {significant(ratio)} times smaller than layer "
            f"{depth}'s."
        )
        return Clue(text, FLAW if ratio > DEPTH_RATIO_LIMIT else SIGN)
    # The same fading, on the way forward. Small weights show only so.
    shown = case.snapshot.shown
    if depth and (first := float(shown[0].inputs[:, :BIAS].std(axis=0).mean())):
        last = float(shown[-1].sums.std(axis=0).mean())
        if 0 < last < first / (40 if depth >= 3 else 1000):
            text = (
                "Signals and gradients vanish on their way: the output's sum varies "
                f"{significant(first / last)} times less than the inputs."
            )
            return Clue(text, SIGN)
    return None


def exploding(case: Case) -> Clue | None:
    network, norms = case.network, case.snapshot.metrics.gradient_norms
    if case.has_blown_up or not network.hidden_depth:
        return None
    depth, ratio = network.hidden_depth, depth_ratio(norms) or 1
    # Under ReLUs all layers' gradients explode together, and only their size shows it.
    rows = len(case.data.training_rows) if case.training.reduction == "sum" else 1
    excess = max(1 / ratio, norms[0] / rows / (norm(network.blocks[0]) or 1))
    if depth >= 3 and excess > DEPTH_RATIO_LIMIT:
        other = f"layer {depth}'s" if excess == 1 / ratio else "its weights"
        return Clue(
            f"Exploding gradients: layer 1's is {significant(excess)} times larger than {other}.",
            FLAW,
        )
    shown = case.snapshot.shown
    growth = _typical(shown[-1].sums) / _typical(shown[0].inputs)
    if growth < 20 or case.standing.loss < 5:
        return None
    text = (
        f"Signals and gradients explode on their way: the output's sum is {significant(growth)} "
        "times as large as the inputs."
    )
    return Clue(text, SIGN)


def row_order(case: Case) -> Clue | None:
    size = case.state.batch_size
    if case.training.shuffle or case.state.steps_per_epoch < 2 or not _are_sorted(case.data):
        return None
    return Clue(
        f"The rows are in the order of their targets, and batches of {size} are not shuffled.", SIGN
    )


def outliers(case: Case) -> Clue | None:
    data = case.data
    if data.classes or data.kind or len(y := data.y[sample_rows(data), 0]) < 20:
        return None
    low, high = np.quantile(y, [0.1, 0.9])
    away = np.maximum(y - high, low - y)
    if high == low or not (count := int(np.count_nonzero(away > 30 * (high - low)))):
        return None
    usual = f"{significant(low)} to {significant(high)}"
    text = (
        f"Most targets are from {usual}, but {count} as far out as "
        f"{significant(y[away.argmax()])} outweigh them."
    )
    return Clue(text, FAULT)


def learning_rate(case: Case) -> Clue | None:
    rate, losses = significant(case.training.learning_rate), np.array(case.losses)
    is_summed = case.training.reduction == "sum" and case.state.batch_size > 1
    summed = f" for a loss that is summed over {case.state.batch_size:,} rows" * is_summed
    effect = f"The learning rate, {rate}, is too large{summed}."
    if case.diverged:
        text = (
            f"Training diverged at learning rate {rate}, and stopped at step {case.state.step:,}, "
            "its last finite state."
        )
        return Clue(text, FAULT, effect)
    if case.has_blown_up:
        rise = f"from {significant(losses[0])} to {significant(case.loss)}"
        return Clue(
            f"Training is diverging at learning rate {rate}: the loss rose {rise}.", FAULT, effect
        )
    rises = losses - np.minimum.accumulate(losses)
    if rises.max() > 0.1 * max(case.baseline, losses.min()):
        return Clue(f"The loss jumps about at learning rate {rate}.", SIGN, effect)
    is_high = case.training.learning_rate > 10 * OPTIMISERS[case.training.optimizer].usual_rate
    return Clue(effect, HINT) if is_high else None


def rate_too_small(case: Case) -> Clue | None:
    rate, optimiser = case.training.learning_rate, OPTIMISERS[case.training.optimizer]
    effect = f"The learning rate, {significant(rate)}, is too small."
    if not rate:
        return Clue("The learning rate is 0, so training moves nothing.", FLAW)
    if rate < optimiser.usual_rate / 20:
        text = (
            f"The learning rate is {significant(rate)}, where {significant(optimiser.usual_rate)} "
            "is usual."
        )
        return Clue(text, SIGN, effect)
    # Ten times an adaptive optimiser's own rate would only shake it out of a bad start.
    is_low = rate < optimiser.usual_rate if optimiser.is_adaptive else rate <= optimiser.usual_rate
    return Clue(effect, HINT) if is_low else None


def one_class(case: Case) -> Clue | None:
    data = case.data
    if not (data.classes and case.state.step and (common := majority(data)).is_uneven):
        return None
    if common.share == 1 or (case.snapshot.predicted[data.training_rows] != common.label).any():
        return None
    name = names.class_name(case.state, common.label)
    return Clue(
        f"It always answers {name}; its {percent(common.share)} is just that class's share.", SIGN
    )


def contradictions(data: Dataset) -> str:
    """No network can cure these."""
    rows = data.training_rows
    inputs, examples = data.x[rows], np.hstack([data.x[rows], data.y[rows]])
    count = len(np.unique(examples, axis=0)) - len(np.unique(inputs, axis=0))
    return f"In {counted(count, 'case')}, rows with the same inputs have different targets." * bool(
        count
    )


def overfitting(case: Case) -> Clue | None:
    snapshot, now = case.snapshot, case.snapshot.metrics.held_out_loss
    if now is None or not case.history:
        return None
    step, best = case.best
    lowest, data = best.held_out_loss or 0, case.data
    is_summed = case.training.reduction == "sum"
    share = len(data.held_out_rows) / len(data.training_rows) if is_summed else 1
    has_risen = now > 1.3 * lowest + 0.05 * case.baseline * share and case.loss < (best.loss or 0)
    accuracies = snapshot.accuracy or 0, snapshot.held_out_accuracy or 0
    # A growing loss on a few near misses is only confidence; the misses must be many.
    if (
        not has_risen
        or step == case.history[0][0]
        or (data.classes and accuracies[0] - accuracies[1] < 0.1)
    ):
        return None
    right = (
        " (training {} right, held out {})".format(*map(percent, accuracies))
        if data.classes
        else ""
    )
    text = (
        f"Overfitting: since step {step:,} the held-out loss rose from {significant(lowest)} "
        f"to {significant(now)} while the training loss fell{right}."
    )
    return Clue(text, FAULT)


@lru_cache(maxsize=1)
def _are_sorted(data: Dataset) -> bool:
    """Neighbours' targets then differ far less than those of any two rows."""
    y = data.y[data.training_rows, 0]
    return bool(np.mean(np.diff(y) ** 2) < 0.2 * y.var())


def _flat_values(group: Group) -> int:
    function, middle = group.activation, np.zeros(1)
    steepest = function.slope(middle, function.value(middle))
    return int(np.count_nonzero(function.slope(group.sums, group.values) < FLAT * steepest))


def _worst_layer(case: Case, nodes: frozenset[Node]) -> tuple[int, int, float]:
    """The hidden layer with the largest share of them; how many it has, and that share."""
    found = [(0, 0, 0.0)]
    for at, layer in enumerate(case.network.layers[:-1]):
        count = sum(node.layer == at for node in nodes)
        found.append((at, count, count / len(layer)))
    return max(found, key=lambda each: each[2])


def _typical(numbers: Array) -> float:
    return norm(numbers) / math.sqrt(numbers.size)


@lru_cache(maxsize=2)
def _wanted(data: Dataset, outputs: Layer, encoding: Encoding) -> Array:
    """The targets of a sample of the rows, as the network sees them."""
    return encoding.encode_targets(targets(data, outputs)[sample_rows(data)])


@lru_cache(maxsize=2)
def _badly_scaled(data: Dataset, outputs: Layer, encoding: Encoding) -> Clue | None:
    if encoding.inputs or data.kind:
        return None
    x, wanted = data.x[sample_rows(data)], _wanted(data, outputs, encoding)
    scale = Scale.fit(x)
    sizes = np.hypot(scale.shift, scale.spread * (np.ptp(x, axis=0) > 0))

    def runs(name: str, column: Array, weight: int) -> Clue:
        digits = 3 if np.ptp(column) > 0.01 * np.abs(column).max() else 6
        ends = significant(column.min(), digits), significant(column.max(), digits)
        return Clue("{} runs from {} to {}, and is not scaled.".format(name, *ends), weight)

    def of_input(at: int, weight: int) -> Clue:
        return runs(f"The input {data.input_names[at]}", x[:, at], weight)

    if sizes.max() > 20:
        return of_input(int(sizes.argmax()), FLAW)
    target_sizes = np.sqrt((wanted**2).mean(axis=0))
    is_linear = all(neuron.activation == "linear" for neuron in outputs)
    varies = not data.classes and np.ptp(wanted, axis=0).any()
    if is_linear and varies and not 0.02 < target_sizes.max() < 20:
        return runs("The target", wanted[:, target_sizes.argmax()], SIGN)
    if sizes.max() > 5 or (np.abs(scale.shift) > 3 * scale.spread).any():
        return of_input(int(sizes.argmax()), HINT)
    if scale.spread.min() < 0.05:
        return of_input(int(scale.spread.argmin()), SIGN if sizes.max() < 0.05 else HINT)
    return None

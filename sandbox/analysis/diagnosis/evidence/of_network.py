"""Clues in the neurons, their numbers and what flows through them."""

import math

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.evidence.clue import FAULT, FLAW, HINT, SIGN, Clue
from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.flow import depth_ratio
from sandbox.arrays import Array, norm
from sandbox.engine.design import is_as_drawn
from sandbox.engine.passes import Group
from sandbox.engine.places import BIAS, Node
from sandbox.notation import counted, significant

# Between the first and the last hidden layer's gradients: a sign, and a flaw.
STEEP_RATIO, DEPTH_RATIO_LIMIT = 8, 100
# A slope below this share of its largest counts as flat.
FLAT = 0.05


def step_units(case: Case) -> Clue | None:
    network = case.network
    trainable = network.split(network.trainable)
    for at in reversed(range(len(network.layers))):
        blocks_gradient = all(neuron.activation == "step" for neuron in network.layers[at])
        is_output = at == network.hidden_depth
        if is_output and case.training.loss == "perceptron":
            continue
        if blocks_gradient and any(block.any() for block in trainable[: at + 1]):
            text = "Step units pass no gradient: their slope is 0 everywhere, so "
            text += (
                "this loss moves no weight. The perceptron loss can train a step output."
                if is_output
                else "training cannot move the weights that feed them."
            )
            return Clue(text, FAULT if case.state.step else FLAW)
    return None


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

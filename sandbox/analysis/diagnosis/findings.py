"""What is wrong with a network or a run, with the evidence. To add a kind, list it in `KINDS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.flow import depth_ratio
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import norm
from sandbox.data.dataset import Dataset
from sandbox.editing import remedies
from sandbox.engine.design import starting_parameters
from sandbox.engine.encoding import Encoding
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import Layer
from sandbox.engine.optimisers import MOMENTUM
from sandbox.engine.places import BIAS, Node
from sandbox.engine.running.objective import Metrics
from sandbox.engine.state import Edit, State
from sandbox.engine.targets import targets
from sandbox.notation import percent, significant

History = Sequence[tuple[int, Metrics]]
# Past this product of learning rate and L2, decay overshoots zero by more each step.
DECAY_LIMITS = {"sgd": 2.0, "momentum": 2 * (1 + MOMENTUM)}
DEPTH_RATIO_LIMIT = 100
# A loss of this many times both its start and the baseline has diverged, though it is finite.
BLOW_UP_FACTOR = 50
BLOW_UP, CAUSE, SYMPTOM = range(3)
STALL_STEPS, STALL_EPOCHS, STALL_GAIN = 1000, 20, 0.005


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    # The step that the remedy goes back to, if it does.
    step: int | None = None


class Kind(NamedTuple):
    # Gives the finding's text, or None.
    check: Callable[["Case"], str | None]
    rank: int
    remedy_label: str
    # Without one, the remedy is to go back to the best step.
    remedy: Edit | None = None
    even_if_well: bool = False


class Case:
    """The evidence. `history` holds the readings since the last edit."""

    def __init__(self, snapshot: Snapshot, history: History, diverged: bool) -> None:
        self.snapshot, self.history = snapshot, history
        stop = (
            f"Training diverged and stopped at step {snapshot.state.step:,}, its last finite state."
        )
        self.ending = stop if diverged else ""
        self.state, self.network = snapshot.state, snapshot.network
        self.training = snapshot.state.training
        self.loss = snapshot.metrics.loss or 0.0

    @cached_property
    def baseline(self) -> float:
        return baseline_loss(self.state)

    @cached_property
    def best(self) -> tuple[int, Metrics]:
        return min(self.history, key=lambda entry: entry[1].held_out_loss or 0)

    @cached_property
    def is_doing_well(self) -> bool:
        """A network that has the answer gets no finding about how it is built."""
        return self.loss <= 0.3 * self.baseline or (self.snapshot.accuracy or 0) >= 0.95


@np.errstate(all="ignore")
def diagnose(snapshot: Snapshot, history: History = (), diverged: bool = False) -> list[Finding]:
    """The likeliest cause first."""
    if snapshot.metrics.loss is None:
        return []
    case = Case(snapshot, history, diverged)
    # A stall is what every cause looks like, so symptoms are named only when no cause is.
    for rank in (BLOW_UP, CAUSE, SYMPTOM):
        findings = []
        for key, kind in KINDS.items():
            is_excused = rank == CAUSE and case.is_doing_well and not kind.even_if_well
            if kind.rank == rank and not is_excused and (text := kind.check(case)):
                findings.append(Finding(key, text, None if kind.remedy else case.best[0]))
        if findings:
            return findings[:1] if rank == BLOW_UP else findings
    return []


def penalty(case: Case) -> str | None:
    training, limit = case.training, DECAY_LIMITS.get(case.training.optimizer)
    if not limit or training.learning_rate * training.l2 <= limit:
        return None
    return (
        f"{case.ending or 'Training will diverge.'} The L2 penalty is the cause: learning rate "
        f"{significant(training.learning_rate)} × L2 {significant(training.l2)} is above {limit:g}."
    )


def learning_rate(case: Case) -> str | None:
    first = (case.history[0][1].loss or 0) if case.history else case.loss
    if not (case.ending or case.loss > BLOW_UP_FACTOR * max(first, case.baseline)):
        return None
    rise = f"the loss rose from {significant(first)} to {significant(case.loss)}"
    what = case.ending or f"Training is diverging: {rise}."
    return f"{what} The learning rate, {significant(case.training.learning_rate)}, is too large."


def step_units(case: Case) -> str | None:
    network = case.network
    if case.is_doing_well and not case.state.step:
        return None
    trainable = network.split(network.trainable)
    for at in reversed(range(len(network.layers))):
        blocks_gradient = all(neuron.activation == "step" for neuron in network.layers[at])
        if blocks_gradient and any(block.any() for block in trainable[: at + 1]):
            return (
                "Step units pass no gradient: their slope is 0 everywhere, so training cannot "
                f"move the weights {'at all' if at == network.hidden_depth else 'that feed them'}."
            )
    return None


def identical_units(case: Case) -> str | None:
    blocks = case.network.blocks
    for at, layer in enumerate(case.network.layers[:-1]):
        twins: dict[object, list[int]] = {}
        for unit, neuron in enumerate(layer):
            twins.setdefault((neuron.function, *blocks[at][[0, BIAS], unit].tolist()), []).append(
                unit
            )
        first, *others = max(twins.values(), key=len)
        numbers = np.vstack([blocks[at][:, [first, *others]], blocks[at + 1][[first, *others]].T])
        if (count := int((numbers == numbers[:, :1]).all(axis=0).sum())) > 1:
            return (
                f"{count} neurons of layer {at + 1} are identical. They get the same gradient, "
                "so they stay identical and act as one."
            )
    return None


def linear_layers(case: Case) -> str | None:
    kinds = {neuron.activation for layer in case.network.layers[:-1] for neuron in layer}
    if kinds != {"linear"}:
        return None
    return (
        f"Every hidden neuron is linear, so the {len(case.network.layers)} layers add up to one "
        "and can draw nothing but a straight line."
    )


def stuck_units(case: Case, nodes: frozenset[Node], what: str) -> str | None:
    for at, layer in enumerate(case.network.layers[:-1]):
        if (count := sum(node.layer == at for node in nodes)) > 0.6 * len(layer):
            return (
                f"{count} of the {len(layer)} neurons of layer {at + 1} are {what} on every row, "
                "so no gradient gets through."
            )
    return None


def dead_units(case: Case) -> str | None:
    return stuck_units(case, health(case.snapshot).dead, "dead: their sums are below 0")


def saturated_units(case: Case) -> str | None:
    return stuck_units(case, health(case.snapshot).saturated, "saturated: their slopes are near 0")


def vanishing(case: Case) -> str | None:
    depth, ratio = case.network.hidden_depth, depth_ratio(case.snapshot.metrics.gradient_norms)
    if depth < 3 or not ratio or ratio <= DEPTH_RATIO_LIMIT:
        return None
    return (
        f"Vanishing gradients: layer 1's is {significant(ratio)} times smaller than "
        f"layer {depth}'s, so the early layers barely learn."
    )


def exploding(case: Case) -> str | None:
    depth, norms = case.network.hidden_depth, case.snapshot.metrics.gradient_norms
    if depth < 3 or not (ratio := depth_ratio(norms)) or ratio > DEPTH_RATIO_LIMIT:
        return None
    # Under ReLUs all layers' gradients explode together, and only their size shows it.
    rows = len(case.state.data.training_rows) if case.training.reduction == "sum" else 1
    excess = max(1 / ratio, norms[0] / rows / (norm(case.network.blocks[0]) or 1))
    if excess <= DEPTH_RATIO_LIMIT:
        return None
    other = f"layer {depth}'s" if excess == 1 / ratio else "its weights"
    return f"Exploding gradients: layer 1's is {significant(excess)} times larger than {other}."


def overfitting(case: Case) -> str | None:
    snapshot, now = case.snapshot, case.snapshot.metrics.held_out_loss
    if now is None or not case.history:
        return None
    step, best = case.best
    lowest, data = best.held_out_loss or 0, case.state.data
    share = (
        len(data.held_out_rows) / len(data.training_rows) if case.training.reduction == "sum" else 1
    )
    has_risen = now > 1.3 * lowest + 0.05 * case.baseline * share and case.loss < (best.loss or 0)
    accuracies = snapshot.accuracy or 0, snapshot.held_out_accuracy or 0
    # A growing loss on a few near misses is only confidence; the misses must be many.
    if not has_risen or (data.classes and accuracies[0] - accuracies[1] < 0.1):
        return None
    right = " ({} right against {})".format(*map(percent, accuracies[::-1])) if data.classes else ""
    return (
        f"Overfitting: since step {step:,} the held-out loss rose from {significant(lowest)} "
        f"to {significant(now)} while the training loss fell{right}."
    )


def stall(case: Case) -> str | None:
    history, state = case.history, case.state
    least = max(STALL_STEPS, STALL_EPOCHS * state.steps_per_epoch)
    if case.is_doing_well or not history or state.step - history[0][0] < least:
        return None
    middle = (state.step + history[0][0]) / 2
    earlier = [(metrics.loss or 0) for step, metrics in history if step <= middle]
    later = [(metrics.loss or 0) for step, metrics in history if step > middle]
    if min([case.loss, *later]) < (1 - STALL_GAIN) * min(earlier):
        return None
    return (
        f"Stalled: the loss has stayed near {significant(case.loss)} since step {round(middle):,}. "
        "The network is too small for the data, or had a bad start."
    )


# fmt: off
KINDS = {
    "penalty": Kind(penalty, BLOW_UP, "Rewind with less decay", remedies.lower_penalty),
    "learning_rate":
        Kind(learning_rate, BLOW_UP, "Rewind with a tenth of the rate", remedies.lower_rate),
    "step_units":
        Kind(step_units, CAUSE, "Use sigmoids", remedies.swap("step", "sigmoid"), True),
    "identical_units": Kind(identical_units, CAUSE, "Draw random weights", remedies.redraw),
    "linear_layers": Kind(linear_layers, CAUSE, "Use tanh", remedies.swap("linear", "tanh")),
    "dead_units": Kind(dead_units, CAUSE, "Use leaky ReLUs", remedies.swap("relu", "leaky_relu")),
    "saturated_units": Kind(saturated_units, CAUSE, "Draw smaller weights", remedies.redraw),
    "vanishing": Kind(vanishing, CAUSE, "Use tanh and new weights", remedies.redraw_with_tanh),
    "exploding": Kind(exploding, CAUSE, "Draw smaller weights", remedies.redraw),
    "overfitting": Kind(overfitting, SYMPTOM, "Go back there"),
    "stall": Kind(stall, SYMPTOM, "Start again with more neurons", remedies.widen),
}
# fmt: on


def setback(state: State, first: float, last: float) -> str:
    """How a run from the loss `first` to the loss `last` has ruined a network, if it has."""
    baseline, rise = baseline_loss(state), f"from {significant(first)} to {significant(last)}"
    if last > BLOW_UP_FACTOR * max(first, baseline):
        return f"it diverged, and the loss rose {rise}"
    if first < 0.5 * baseline and last - first > 0.25 * (baseline - first):
        return f"the loss rose {rise}, where guessing has {significant(baseline)}"
    return ""


def is_untrained(snapshot: Snapshot) -> bool:
    """Weights that were typed or imported are at step 0 too, but may have the answer."""
    state = snapshot.state
    if state.step:
        return False
    if np.array_equal(state.network.parameters, starting_parameters(state, state.init.seed)):
        return bool(state.network.trainable.any())
    loss = snapshot.metrics.loss
    if loss is None or (snapshot.accuracy or 0) >= 0.95:
        return False
    return loss > 0.5 * baseline_loss(state)


def baseline_loss(state: State) -> float:
    """The loss of always answering with the average target."""
    data, network, training = state.data, state.network, state.training
    count = len(data.training_rows) if training.reduction == "sum" else 1
    return count * _baseline(data, network.outputs, network.encoding, training.loss)


@lru_cache(maxsize=1)
def _baseline(data: Dataset, outputs: Layer, encoding: Encoding, loss: str) -> float:
    wanted = encoding.encode_targets(targets(data, outputs)[data.training_rows])
    if loss != "cross_entropy":
        return float(wanted.var(axis=0).sum()) * float(LOSSES[loss].error(1, 0)) / 2
    low = np.array([neuron.function.low for neuron in outputs])
    shares = (wanted.mean(axis=0) - low) / (1 - low)
    shares = shares if outputs[0].function.spans_layer else np.append(shares, 1 - shares)
    return float(-(shares * np.log(np.maximum(shares, 1e-300))).sum())

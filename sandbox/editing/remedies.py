"""Changes that may cure a run. Each function gives those of one kind, the smallest first.

Most also rewind, for weights that a fault has ruined would not show what its cure can do.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sandbox import limits
from sandbox.editing.settings import set_init, set_training
from sandbox.editing.shape import set_hidden_widths, toggle_feature
from sandbox.editing.weights import (
    new_weights,
    rewind,
    set_layer_activation,
    toggle_cut,
    with_network,
)
from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.design import natural_loss, output_layer, scaled
from sandbox.engine.encoding import AS_GIVEN, Feature
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.state import Edit, State
from sandbox.notation import significant

OTHER_SEEDS = 3
# No remedy makes a network with more parameters than this.
LARGEST = 200_000


class Remedy(NamedTuple):
    # What is different, in words that can follow "with".
    change: str
    edit: Edit
    rewinds: bool = True

    @property
    def label(self) -> str:
        return f"{'Rewind' if self.rewinds else 'Go on'} with {self.change}"

    @property
    def phrase(self) -> str:
        return f"With {self.change}"


def suitable_output(state: State) -> list[Remedy]:
    outputs, data = state.network.outputs, state.data
    kind = output_layer(data)[0].activation
    kind = "softmax" if data.classes and len(outputs) > 1 else kind
    change = partial(set_layer_activation, layer=state.network.hidden_depth, activation=kind)
    name = f"a {ACTIVATIONS[kind].label} output"
    remedies = [_afresh(name, change)]
    if kind == "linear":
        remedies.append(_afresh(f"{name} and scaling", lambda s: scaled(change(s))))
    return remedies * any(neuron.activation != kind for neuron in outputs)


def smooth_units(state: State) -> list[Remedy]:
    def smooth(state: State, hidden: str) -> State:
        state = _swapped(state, "step", hidden)
        is_step = state.network.outputs[0].activation == "step"
        return suitable_output(state)[0].edit(state) if is_step else state

    return [
        _afresh("sigmoids", partial(smooth, hidden="sigmoid")),
        _afresh("tanh and new weights", lambda s: _redrawn(smooth(s, "tanh"))),
    ]


def scaling(_state: State) -> list[Remedy]:
    return [_afresh("scaling", scaled)]


def less_penalty(_state: State) -> list[Remedy]:
    return [_setting("no penalty", l2=0.0, l1=0.0)]


def less_dropout(_state: State) -> list[Remedy]:
    return [_setting("no dropout", dropout=0.0)]


def smooth_hidden_layer(state: State) -> list[Remedy]:
    """For a perceptron."""

    def change(state: State) -> State:
        state = smooth_units(state)[0].edit(set_hidden_widths(state, [8]))
        settings = {"optimizer": "adam", "learning_rate": None, "batch_size": 32, "shuffle": True}
        return _redrawn(set_training(state, **settings))

    return [_afresh("8 hidden neurons, a smooth output and Adam", change)]


def unlocking(state: State) -> list[Remedy]:
    def free(state: State) -> State:
        for index in state.network.cut.nonzero()[0].tolist():
            state = toggle_cut(state, state.network.edge_at(index))
        network = state.network
        layers = tuple(tuple(n._replace(off=False) for n in layer) for layer in network.layers)
        return with_network(state, layers=layers, locked=network.locked & False)

    network = state.network
    is_only_locked = np.array_equal(network.trainable, ~network.locked)
    name = "nothing locked" if is_only_locked else "nothing locked, cut or switched off"
    return [Remedy(name, free, rewinds=False), _afresh(name, free)]


def usual_weights(_state: State) -> list[Remedy]:
    return [Remedy("new weights of the usual size", _redrawn)]


def bent_units(_state: State) -> list[Remedy]:
    return [
        _afresh(ACTIVATIONS[new].label, partial(_swapped, old="linear", new=new))
        for new in ("tanh", "relu")
    ]


def living_units(state: State) -> list[Remedy]:
    remedies = suitable_output(state) if state.network.outputs[0].function.can_die else []
    if state.init.bias < 0:
        remedies.append(Remedy(f"biases of 0 in place of {significant(state.init.bias)}", _redrawn))
    if _has_hidden(state, "relu"):
        leaky = partial(_swapped, old="relu", new="leaky_relu")
        remedies += [
            _afresh("leaky ReLUs", leaky),
            _afresh("leaky ReLUs and new weights", lambda s: _redrawn(leaky(s))),
        ]
    return remedies


def steeper_units(state: State) -> list[Remedy]:
    if not _has_hidden(state, "sigmoid"):
        return usual_weights(state)
    tanh = partial(_swapped, old="sigmoid", new="tanh")
    remedies = [_afresh("tanh", tanh)]
    if state.init != _redrawn(state).init:
        remedies += [
            *usual_weights(state),
            _afresh("tanh and new weights", lambda s: _redrawn(tanh(s))),
        ]
    return remedies


def lower_rates(state: State) -> list[Remedy]:
    rate, usual = state.training.learning_rate, _usual_rate(state)
    rates = (
        {rate / 10, min(rate / 100, usual), min(rate / 1000, usual / 10)}
        if rate > usual
        else {rate / 10, rate / 100}
    )
    return [
        _setting(f"rate {significant(each)}", learning_rate=_tidy(each))
        for each in sorted(rates, reverse=True)
        if each
    ]


def higher_rates(state: State) -> list[Remedy]:
    rate, usual = state.training.learning_rate, _usual_rate(state)
    rates = [10 * rate] if rate >= usual / 2 else [usual, 10 * usual]
    return [
        Remedy(
            f"rate {significant(each)}",
            partial(set_training, learning_rate=_tidy(each)),
            rewinds=False,
        )
        for each in rates
    ]


def other_seeds(state: State) -> list[Remedy]:
    seeds = ((state.init.seed + by) % (limits.SEED + 1) for by in range(1, OTHER_SEEDS + 1))
    return [Remedy(f"seed {seed}", partial(new_weights, seed=seed)) for seed in seeds]


def other_settings(state: State) -> list[Remedy]:
    training, remedies = state.training, []
    if not training.shuffle and state.steps_per_epoch > 1:
        remedies += shuffling(state)
    if training.loss != natural_loss(state.data, state.network.outputs) == "cross_entropy":
        remedies.append(_setting("cross-entropy", loss="cross_entropy"))
    if (training.optimizer, training.learning_rate) != ("adam", OPTIMISERS["adam"].usual_rate):
        remedies.append(_with_adam())
    return remedies


def missing_inputs(state: State) -> list[Remedy]:
    def feed(state: State) -> State:
        for feature in _unfed(state):
            state = toggle_feature(state, feature)
        return state

    return [_afresh("every input", feed)] * bool(_unfed(state))


def more_neurons(state: State) -> list[Remedy]:
    return _if_affordable(state, _wider(state))


def everything(state: State) -> list[Remedy]:
    """Yet more neurons, with whatever else makes training easy."""
    widest = [max(width, 16) for width in _wider(state) + [16] * (state.network.hidden_depth < 2)]
    is_off_scale = not state.network.encoding.inputs and np.abs(state.data.centre).max() > 1
    aids = [_with_adam()] * (state.training.optimizer != "adam") + scaling(state) * bool(
        is_off_scale
    )
    return [together([grown, *aids]) for grown in _if_affordable(state, widest)]


def shuffling(_state: State) -> list[Remedy]:
    return [_setting("shuffled rows", shuffle=True)]


def together(remedies: list[Remedy]) -> Remedy:
    def change(state: State) -> State:
        for remedy in remedies:
            state = remedy.edit(state)
        return state

    *others, last = dict.fromkeys(remedy.change for remedy in remedies)
    return _afresh(f"{', '.join(others)} and {last}" if others else last, change)


def _with_adam() -> Remedy:
    return _setting("Adam at its usual rate", optimizer="adam", learning_rate=None)


def _wider(state: State) -> list[int]:
    return [max(2 * width, 8) for width in state.network.widths[1:-1]] or [8]


def _if_affordable(state: State, widths: list[int]) -> list[Remedy]:
    if max(widths) * (state.network.inputs + sum(widths)) > LARGEST:
        return []
    return [_afresh(_shape(widths), lambda state: _redrawn(set_hidden_widths(state, widths)))]


def _afresh(name: str, change: Edit) -> Remedy:
    return Remedy(name, lambda state: change(rewind(state)))


def _setting(name: str, **changes: Any) -> Remedy:
    return _afresh(name, partial(set_training, **changes))


def _has_hidden(state: State, activation: str) -> bool:
    return any(n.activation == activation for layer in state.network.layers[:-1] for n in layer)


def _swapped(state: State, old: str, new: str) -> State:
    *hidden, outputs = state.network.layers
    layers = (
        tuple(n._replace(activation=new) if n.activation == old else n for n in layer)
        for layer in hidden
    )
    return with_network(state, layers=(*layers, outputs))


def _redrawn(state: State) -> State:
    """At the scale that keeps signals the same size from layer to layer."""
    first = state.network.layers[0][0]
    bends = first.activation != "linear" and math.isinf(first.function.high)
    state = set_init(state, scheme="he" if bends else "xavier", scale=1.0, bias=0.0)
    return new_weights(state, state.init.seed)


def _unfed(state: State) -> list[Feature]:
    inputs = state.data.inputs
    fed = {column for each in state.network.encoding.features_of(inputs) for column in each.columns}
    return [each for each in AS_GIVEN.features_of(inputs) if each.columns[0] not in fed]


def _usual_rate(state: State) -> float:
    """A summed loss has a gradient that many times as large, which only plain steps feel."""
    training = state.training
    is_summed = training.reduction == "sum" and not OPTIMISERS[training.optimizer].is_adaptive
    return float(
        f"{OPTIMISERS[training.optimizer].usual_rate / (state.batch_size if is_summed else 1):.1g}"
    )


def _tidy(rate: float) -> float:
    return float(f"{rate:.3g}")


def _shape(widths: list[int]) -> str:
    if len(widths) > 2 and len(set(widths)) == 1:
        return f"{len(widths)} × {widths[0]} neurons"
    return f"{'-'.join(map(str, widths))} hidden neurons" if len(widths) <= 4 else "more neurons"

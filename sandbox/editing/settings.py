"""Edits of the settings. The window, the API, lessons and files all come through here."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from sandbox.engine.design import natural_loss
from sandbox.engine.losses import LOSSES
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.state import REDUCTIONS, OptimiserState, State, Training
from sandbox.engine.targets import why_not
from sandbox.errors import InputError, choose, unknown
from sandbox.validation import convert

NAMED: dict[str, Mapping[str, object]] = {
    "loss": LOSSES,
    "reduction": REDUCTIONS,
    "optimizer": OPTIMISERS,
}


def set_training(state: State, /, **changes: Any) -> State:
    """A `loss` of None suits the data, and a `learning_rate` of None is the optimiser's own."""
    data, network, settings = state.data, state.network, asdict(state.training)
    for key, value in changes.items():
        if key not in settings:
            raise InputError(unknown(key, settings, "key"))
        settings[key] = value.item() if isinstance(value, np.generic) else value
    settings["loss"] = settings["loss"] or natural_loss(data, network.outputs)
    settings |= {key: choose(str(settings[key]), known, key) for key, known in NAMED.items()}
    if settings["learning_rate"] is None:
        settings["learning_rate"] = OPTIMISERS[settings["optimizer"]].usual_rate
    training = convert(settings, Training)

    if reason := why_not(training.loss, data, network.outputs, network.encoding):
        raise InputError(reason)
    if training == state.training:
        return state
    if training.optimizer != state.training.optimizer:
        state = replace(state, optimiser_state=OptimiserState())
    return replace(state, training=training, best=None)


def with_fitting_loss(state: State) -> State:
    """Leave a loss that the output or the data no longer fits."""
    if why_not(state.training.loss, state.data, state.network.outputs):
        return set_training(state, loss=None)
    return state


def set_init(state: State, **changes: Any) -> State:
    """Change how weights are drawn from now on; the present ones stay."""
    init = replace(state.init, **changes)
    return state if init == state.init else replace(state, init=init)

"""Switching the scaling. It is a shift and a stretch, which the weights next to it can absorb."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.design import is_as_drawn, scaled
from sandbox.engine.encoding import Encoding, Scale
from sandbox.engine.network import Network
from sandbox.engine.places import BIAS
from sandbox.engine.state import OptimiserState, State


def set_scaling(state: State, is_on: bool) -> State:
    """Weights that are still as they were drawn stay so: they suit scaled inputs best."""
    network = state.network
    if not (is_on or network.encoding.inputs):
        return state
    encoding = scaled(state).network.encoding if is_on else Encoding(network.encoding.features)
    kept = None if is_as_drawn(state) else with_same_answers(network, encoding)
    if kept and np.array_equal(kept.parameters[network.locked], network.parameters[network.locked]):
        return replace(state, network=kept, optimiser_state=OptimiserState(), best=None)
    return replace(state, network=replace(network, encoding=encoding))


@lru_cache(maxsize=1)
def unscaled(network: Network) -> Network | None:
    """The same network for inputs and targets in their own units, if there is one."""
    return with_same_answers(network, Encoding(network.encoding.features))


@np.errstate(all="ignore")
def with_same_answers(network: Network, new: Encoding) -> Network | None:
    """None where a square, a product, a sine or a bent output lies in the way."""
    old, parameters = network.encoding, network.parameters.copy()
    is_bent = any(neuron.activation != "linear" for neuron in network.outputs)
    if not old.is_linear or (is_bent and (old.targets or new.targets)):
        return None
    blocks = network.split(parameters)
    columns = [feature.columns[0] for feature in old.features_of(network.inputs)]
    # An input as the weights knew it is the new one × gain + offset.
    gain, offset = _conversion(new.inputs, old.inputs, columns)
    blocks[0][BIAS] += offset @ blocks[0][:BIAS]
    blocks[0][:BIAS] *= gain[:, None]
    gain, offset = _conversion(old.targets, new.targets, list(range(len(network.outputs))))
    blocks[-1] *= gain
    blocks[-1][BIAS] += offset
    is_finite = np.isfinite(parameters).all()
    return replace(network, parameters=parameters, encoding=new) if is_finite else None


def _conversion(source: Scale | None, to: Scale | None, columns: list[int]) -> tuple[Array, Array]:
    """The gain and offset that turn values scaled one way into values scaled the other."""
    (shift, spread), (new_shift, new_spread) = (
        (scale.shift[columns], scale.spread[columns])
        if scale
        else (np.zeros(len(columns)), np.ones(len(columns)))
        for scale in (source, to)
    )
    return spread / new_spread, (shift - new_shift) / new_spread

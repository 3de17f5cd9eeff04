"""From a state to the sections of a project file. Matrices stay arrays until they are written."""

from dataclasses import asdict
from typing import Any

import numpy as np
from msgspec import convert
from numpy.typing import NDArray

from sandbox.arrays import Array, Mask
from sandbox.data.dataset import Dataset
from sandbox.engine.encoding import Scale
from sandbox.engine.network import Layer, Network
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.places import BIAS
from sandbox.engine.state import State
from sandbox.formats.project import schema


def write_state(state: State) -> schema.Project:
    return schema.Project(
        format=schema.FORMAT,
        version=schema.VERSION,
        title=state.title,
        step=state.step,
        exercise=state.exercise,
        network=_network(state),
        training=schema.Training(**asdict(state.training)),
        data=_data(state.data),
        resume=_resume(state),
    )


def _network(state: State) -> schema.Network:
    encoding, scaling = state.network.encoding, None
    if inputs := _scale(encoding.inputs):
        scaling = schema.Scaling(inputs, _scale(encoding.targets))
    return schema.Network(
        inputs=state.data.inputs if encoding.features else None,
        scaling=scaling or False,
        features=[feature.spelling for feature in encoding.features or ()] or None,
        init=schema.Init(**asdict(state.init)),
        layers=_layers(state.network),
    )


def _scale(scale: Scale | None) -> schema.Scale | None:
    return schema.Scale(scale.shift.tolist(), scale.spread.tolist()) if scale else None


def _layers(network: Network) -> list[schema.Layer]:
    locks, cuts = network.split(network.locked), network.split(network.cut_weights)
    return list(map(_layer, network.layers, network.blocks, locks, cuts))


def _layer(neurons: Layer, block: Array, locks: Mask, cuts: Array) -> schema.Layer:
    activations = [neuron.activation for neuron in neurons]
    names = [neuron.name for neuron in neurons]
    off = [neuron.off for neuron in neurons]
    return schema.Layer(
        weights=_matrix(block[:BIAS]),
        biases=block[BIAS].tolist(),
        activation=activations[0] if len(set(activations)) == 1 else activations,
        names=names if any(names) else None,
        switched_off=off if any(off) else None,
        locked_weights=_all_or_each(locks[:BIAS]),
        locked_biases=_all_or_each(locks[BIAS]),
        cut=[
            schema.CutEdge(source, unit, float(cuts[source, unit]))
            for source, unit in np.argwhere(~np.isnan(cuts)).tolist()
        ],
    )


def _matrix(array: NDArray[Any]) -> Any:
    return array


def _all_or_each(flags: Mask) -> Any:
    return flags.tolist() if flags.any() != flags.all() else bool(flags.all())


def _data(data: Dataset) -> schema.Data:
    y = data.labels if data.classes else data.y[:, 0] if data.y.shape[1] == 1 else data.y
    return schema.Data(
        recipe=convert(data.recipe, schema.Recipe | None, from_attributes=True),
        inputs=[schema.Column(n, list(kinds)) if kinds else n for n, kinds in data.columns] or None,
        targets=list(data.target_names) or None,
        classes=list(data.classes),
        x=_matrix(data.x),
        y=_matrix(y) if y.ndim == 2 else y.tolist(),
        held_out=data.held_out_rows.tolist(),
    )


def _resume(state: State) -> schema.Resume | None:
    if state.start is None and not state.optimiser_state.slots:
        return None
    slots = zip(
        OPTIMISERS[state.training.optimizer].slots, state.optimiser_state.slots, strict=False
    )
    return schema.Resume(
        start=None if state.start is None else state.start.tolist(),
        best=state.best and (state.best.step, state.best.loss),
        updates=state.optimiser_state.updates,
        memory={name: vector.tolist() for name, vector in slots},
    )

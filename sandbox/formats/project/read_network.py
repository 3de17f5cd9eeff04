"""The `network` section."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from sandbox import limits
from sandbox.arrays import Array, Mask
from sandbox.data.dataset import Dataset
from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.design import scaled
from sandbox.engine.encoding import Encoding, Feature, Scale
from sandbox.engine.initialisation import Init
from sandbox.engine.network import Layer, Network, Neuron
from sandbox.engine.places import BIAS, check_size, join
from sandbox.engine.state import State
from sandbox.errors import InputError, at, choose
from sandbox.formats.project import schema
from sandbox.formats.project.arrays import is_given, numbers, require_shape


def read_network(section: schema.Network, init: Init, in_data: int | None) -> tuple[Network, int]:
    """Also gives the number of the user's columns that the network takes."""
    first_weights = section.layers[0].weights
    columns = len(first_weights) if is_given(first_weights) and not section.features else None
    columns = columns or section.inputs or in_data
    if not columns:
        raise InputError('network: give "inputs", or data, or the weights of the first layer')
    if section.inputs not in (None, columns):
        raise InputError(f"network.inputs: the first layer has weights for {columns}")
    with at("network.inputs"):
        limits.require(columns, limits.UNITS, "inputs")
    with at("network.features"):
        features = tuple(Feature.parse(text, columns) for text in section.features or ())
        if len(set(features)) < len(features):
            raise InputError("a feature is given twice")
    inputs = len(features) or columns
    places = [f"network.layers[{index}]" for index in range(len(section.layers))]
    widths = [inputs, *map(_width, section.layers, places)]
    with at("network.layers"):
        check_size(widths)

    shapes = list(zip(section.layers, places, pairwise(widths), strict=True))
    undrawn = [shape for layer, _, shape in shapes if layer.weights is None]
    drawn = iter(init.draw(undrawn) if undrawn else ())
    layers, blocks, locks, cuts = [], [], [], []
    for layer, place, (below, units) in shapes:
        block = next(drawn) if layer.weights is None else np.zeros((below + 1, units))
        if layer.weights is not None:
            block[:BIAS] = numbers(layer.weights, (below, units), f"{place}.weights")
        if layer.biases is not None:
            block[BIAS] = numbers(layer.biases, (units,), f"{place}.biases")
        layers.append(_neurons(layer, units, place, is_output=place == places[-1]))
        locks.append(_locks(layer, below, units, place))
        cuts.append(_cuts(layer, block, place))
        blocks.append(block)
    encoding = Encoding(features or None)
    return Network(inputs, tuple(layers), join(blocks), join(locks), join(cuts), encoding), columns


def read_scaling(section: schema.Scaling | bool, network: Network, data: Dataset) -> Network:
    def scale(given: schema.Scale, count: int, key: str) -> Scale:
        place = f"network.scaling.{key}"
        shift = numbers(given.shift, (count,), f"{place}.shift")
        return Scale(shift, numbers(given.spread, (count,), f"{place}.spread"))

    if isinstance(section, bool):
        return scaled(State(network, data)).network if section else network
    if section.targets and data.classes:
        raise InputError("network.scaling.targets: classes cannot be scaled")
    inputs = scale(section.inputs, data.inputs, "inputs")
    targets = scale(section.targets, len(network.outputs), "targets") if section.targets else None
    return replace(network, encoding=Encoding(network.encoding.features, inputs, targets))


def _width(layer: schema.Layer, place: str) -> int:
    if layer.weights is None and layer.units:
        return layer.units
    if not is_given(layer.weights):
        raise InputError(f'{place}: give "weights" and "biases", or "units"')
    width = len(layer.weights[0])
    if layer.units not in (None, width):
        raise InputError(f"{place}.units: says {layer.units}, but the weights are for {width}")
    return width


def _neurons(layer: schema.Layer, units: int, place: str, is_output: bool) -> Layer:
    given = [layer.activation] * units if isinstance(layer.activation, str) else layer.activation
    require_shape(given, (units,), f"{place}.activation")
    with at(f"{place}.activation"):
        spelt = {name: choose(name, ACTIVATIONS, "activation") for name in dict.fromkeys(given)}
        kinds = set(spelt.values())
        if "softmax" in kinds and not (is_output and len(kinds) == 1 and units > 1):
            raise InputError("softmax is for a whole output layer of two or more units")
    names = [""] * units if layer.names is None else layer.names
    require_shape(names, (units,), f"{place}.names")
    off = [False] * units if layer.switched_off is None else layer.switched_off
    require_shape(off, (units,), f"{place}.switched_off")
    if is_output and any(off):
        raise InputError(f"{place}.switched_off: only hidden neurons can be switched off")
    return tuple(map(Neuron, map(spelt.__getitem__, given), names, off))


def _locks(layer: schema.Layer, below: int, units: int, place: str) -> Mask:
    if isinstance(layer.locked_weights, list):
        require_shape(layer.locked_weights, (below, units), f"{place}.locked_weights")
    if isinstance(layer.locked_biases, list):
        require_shape(layer.locked_biases, (units,), f"{place}.locked_biases")
    locks = np.empty((below + 1, units), bool)
    locks[:BIAS], locks[BIAS] = layer.locked_weights, layer.locked_biases
    return locks


def _cuts(layer: schema.Layer, block: Array, place: str) -> Array:
    cuts = np.full(block.shape, np.nan)
    for index, edge in enumerate(layer.cut):
        with at(f"{place}.cut[{index}]"):
            if edge.source >= len(block) - 1 or edge.unit >= block.shape[1]:
                raise InputError("the layer has no such edge")
            if block[edge.source, edge.unit] or not np.isfinite(edge.weight):
                raise InputError('a cut edge has 0 in "weights", and a finite weight here')
        cuts[edge.source, edge.unit] = edge.weight
    return cuts

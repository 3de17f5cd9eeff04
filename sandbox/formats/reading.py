"""From the sections of a project file to a state, checking that they fit one another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import convert
from msgspec.structs import asdict

from sandbox import limits
from sandbox.arrays import Array, Mask
from sandbox.data.dataset import Dataset, Recipe, numbered_classes
from sandbox.data.generators import checked, generate
from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.design import natural_loss
from sandbox.engine.initialisation import SCHEMES, Init
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import BIAS, Layer, Network, Neuron, check_size, join
from sandbox.engine.optimisers import OPTIMISERS, Memory
from sandbox.engine.state import REDUCTIONS, Exercise, State, Training
from sandbox.engine.targets import why_not_cross_entropy
from sandbox.errors import InputError, choose
from sandbox.formats import schema
from sandbox.formats.json_text import at
from sandbox.notation import counted


def read_state(project: schema.Project) -> State:
    init = _init(project.network.init or schema.Init())
    rows = _rows(project.data or schema.Data())
    network = _network(project.network, init, rows.inputs if rows else None)
    data = _fitted(rows, project.data or schema.Data(), network)
    training = _training(project.training or schema.Training(), data, network)
    start, memory = _resume(project.resume or schema.Resume(), network, training)
    exercise = convert(project.exercise, Exercise | None, from_attributes=True)
    return State(
        network, data, training, init, memory, project.step, start, project.title, exercise
    )


def _init(section: schema.Init) -> Init:
    with at("network.init.scheme"):
        scheme = choose(section.scheme, SCHEMES, "scheme")
    with at("network.init.scale"):
        return Init(scheme, section.scale, section.seed)


def _network(section: schema.Network, init: Init, columns: int | None) -> Network:
    first_weights = section.layers[0].weights
    inputs = len(first_weights) if first_weights else section.inputs or columns
    if not inputs:
        raise InputError('network: give "inputs", or data, or the weights of the first layer')
    if section.inputs not in (None, inputs):
        raise InputError(f"network.inputs: the first layer has weights for {inputs}")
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
            block[:BIAS] = _numbers(layer.weights, (below, units), f"{place}.weights")
        if layer.biases is not None:
            block[BIAS] = _numbers(layer.biases, (units,), f"{place}.biases")
        layers.append(_neurons(layer, units, place, is_output=place == places[-1]))
        locks.append(_locks(layer, below, units, place))
        cuts.append(_cuts(layer, block, place))
        blocks.append(block)
    return Network(inputs, tuple(layers), join(blocks), join(locks), join(cuts))


def _width(layer: schema.Layer, place: str) -> int:
    if layer.weights is None and layer.units:
        return layer.units
    if not layer.weights:
        raise InputError(f'{place}: give "weights" and "biases", or "units"')
    width = len(layer.weights[0])
    if layer.units not in (None, width):
        raise InputError(f"{place}.units: says {layer.units}, but the weights are for {width}")
    return width


def _neurons(layer: schema.Layer, units: int, place: str, is_output: bool) -> Layer:
    given = [layer.activation] * units if isinstance(layer.activation, str) else layer.activation
    _require_shape(given, (units,), f"{place}.activation")
    with at(f"{place}.activation"):
        spelt = {name: choose(name, ACTIVATIONS, "activation") for name in dict.fromkeys(given)}
        kinds = set(spelt.values())
        if "softmax" in kinds and not (is_output and len(kinds) == 1 and units > 1):
            raise InputError("softmax is for a whole output layer of two or more units")
    names = [""] * units if layer.names is None else layer.names
    _require_shape(names, (units,), f"{place}.names")
    off = [False] * units if layer.switched_off is None else layer.switched_off
    _require_shape(off, (units,), f"{place}.switched_off")
    if is_output and any(off):
        raise InputError(f"{place}.switched_off: only hidden neurons can be switched off")
    return tuple(map(Neuron, map(spelt.__getitem__, given), names, off))


def _locks(layer: schema.Layer, below: int, units: int, place: str) -> Mask:
    if isinstance(layer.locked_weights, list):
        _require_shape(layer.locked_weights, (below, units), f"{place}.locked_weights")
    if isinstance(layer.locked_biases, list):
        _require_shape(layer.locked_biases, (units,), f"{place}.locked_biases")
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


def _rows(section: schema.Data) -> Dataset | None:
    """The examples, before the network has had a say in what their targets mean."""
    with at("data.recipe"):
        recipe = checked(Recipe(**asdict(section.recipe))) if section.recipe else None
    if not section.x and not section.y:
        return generate(recipe) if recipe else None
    if not section.x or not section.y:
        raise InputError(f'data: "{"y" if section.x else "x"}" is missing or empty')
    count = len(section.x)
    with at("data.x"):
        limits.require(count, limits.ROWS, "rows")
    x, y = _columns(section.x, count, "data.x"), _columns(section.y, count, "data.y")
    held_out = np.zeros(count, bool)
    if (highest := max(section.held_out, default=0)) >= count:
        raise InputError(f"data.held_out: there is no row {highest}; they are 0 to {count - 1}")
    held_out[section.held_out] = True
    return Dataset(x, y, held_out, recipe=recipe)


def _fitted(rows: Dataset | None, section: schema.Data, network: Network) -> Dataset:
    outputs = len(network.outputs)
    data = rows or Dataset.empty(network.inputs, outputs)
    if data.inputs != network.inputs:
        raise InputError(
            f"data.x: rows have {counted(data.inputs, 'number')}, "
            f"but network.layers[0].weights has {counted(network.inputs, 'row')}, one an input"
        )
    y = data.y
    one_hot = y.shape[1] == outputs > 1 and np.isin(y, (0, 1)).all() and (y.sum(axis=1) == 1).all()
    if section.classes is not None:
        classes = tuple(section.classes)
    elif section.x or not rows:
        holds = _holds_classes(y, bool(one_hot), network)
        classes = numbered_classes(max(outputs, 2)) if holds else ()
    else:
        classes = data.classes

    if not classes:
        if y.shape[1] != outputs:
            raise InputError(
                f"data.y: rows have {counted(y.shape[1], 'target')}, "
                f"but the network has {counted(outputs, 'output')}"
            )
        return data
    if len(classes) != max(outputs, 2):
        raise InputError(
            f"data.classes: there are {len(classes)}, "
            f"but {counted(outputs, 'output')} can tell {max(outputs, 2)} apart"
        )
    if one_hot:
        y = y.argmax(axis=1)[:, None].astype(float)
    strangers = ~np.isin(y[:, 0], range(len(classes))) | (y.shape[1] > 1)
    if strangers.any():
        raise InputError(
            f"data.y[{strangers.argmax()}]: expected a class from 0 to {len(classes) - 1}"
        )
    return replace(data, y=y, classes=classes)


def _holds_classes(y: Array, one_hot: bool, network: Network) -> bool:
    if len(network.outputs) > 1:
        return (one_hot and (len(y) > 0 or network.has_softmax)) or y.shape[1] == 1
    if y.shape[1] > 1 or not np.isin(y, (0, 1)).all():
        return False
    # An unbounded output is taken to classify only when both labels occur.
    return network.outputs[0].function.high == 1 or bool(y.any() and not y.all())


def _training(section: schema.Training, data: Dataset, network: Network) -> Training:
    with at("training.loss"):
        loss = choose(section.loss or natural_loss(data, network.outputs), LOSSES, "loss")
        if loss == "cross_entropy" and (reason := why_not_cross_entropy(data, network.outputs)):
            raise InputError(reason)
    with at("training.reduction"):
        reduction = choose(section.reduction, REDUCTIONS, "reduction")
    with at("training.optimizer"):
        optimizer = choose(section.optimizer, OPTIMISERS, "optimizer")
    rate = section.learning_rate
    chosen: dict[str, Any] = {
        "loss": loss,
        "reduction": reduction,
        "optimizer": optimizer,
        "learning_rate": OPTIMISERS[optimizer].usual_rate if rate is None else rate,
    }
    with at("training"):
        return Training(**(asdict(section) | chosen))


def _resume(
    section: schema.Resume, network: Network, training: Training
) -> tuple[Array | None, Memory]:
    def flat(numbers: list[float], key: str) -> Array:
        if len(numbers) != network.parameters.size:
            raise InputError(
                f'resume.{key}: is for a network of another shape; remove "resume" to go on'
            )
        return _numbers(numbers, (len(numbers),), f"resume.{key}")

    start = None if section.start is None else flat(section.start, "start")
    slots = OPTIMISERS[training.optimizer].slots
    # Another optimiser starts with no memory, as it does in the window.
    if set(section.memory) != set(slots):
        return start, Memory()
    vectors = tuple(flat(section.memory[slot], f"memory.{slot}") for slot in slots)
    return start, Memory(vectors, section.updates)


def _columns(rows: Sequence[Any], count: int, place: str) -> Array:
    """Rows as a matrix. A flat list is one column."""
    shape = (count, len(rows[0])) if isinstance(rows[0], list) else (count,)
    if 0 in shape:
        raise InputError(f"{place}[0]: the row is empty")
    return _numbers(rows, shape, place).reshape(count, -1)


def _numbers(values: Sequence[Any], shape: tuple[int, ...], place: str) -> Array:
    _require_shape(values, shape, place)
    array = np.array(values, float)
    if not np.isfinite(array).all():
        index = "".join(f"[{i}]" for i in np.argwhere(~np.isfinite(array))[0])
        raise InputError(f"{place}{index}: expected a finite number")
    return array


def _require_shape(values: Sequence[Any], shape: tuple[int, ...], place: str) -> None:
    def describe(length: int | None) -> str:
        return "a single value" if length is None else f"a list of {length}"

    if len(values) != shape[0]:
        raise InputError(f"{place}: expected {describe(shape[0])}, got {describe(len(values))}")
    wanted = shape[1] if len(shape) > 1 else None
    for index, row in enumerate(values):
        length = len(row) if isinstance(row, list) else None
        if length != wanted:
            raise InputError(
                f"{place}[{index}]: expected {describe(wanted)}, got {describe(length)}"
            )

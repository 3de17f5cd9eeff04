"""A dense network out of an ONNX file. Its graph is read, and the result checked against it."""

import json
import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from sandbox import limits
from sandbox.data.dataset import Column, Dataset, numbered_classes
from sandbox.engine.design import natural_loss
from sandbox.engine.encoding import Encoding, Scale
from sandbox.engine.network import Network, Neuron
from sandbox.engine.places import check_size
from sandbox.engine.state import State, Training
from sandbox.errors import InputError, at
from sandbox.formats import project
from sandbox.formats.files import read_bytes
from sandbox.formats.onnx import require_onnx
from sandbox.formats.onnx.checking import require_same_outputs
from sandbox.formats.onnx.operators import Flow, Label, Unsupported, apply
from sandbox.formats.project import schema
from sandbox.formats.project.read_data import read_columns
from sandbox.notation import number_text
from sandbox.workspace.document import Document

MOST_NODES = 20_000


DOMAINS = ("", "ai.onnx", "ai.onnx.ml")


class Model(NamedTuple):
    state: State
    notes: list[str]
    # Its last layer is linear, and nothing in the file says whether it classifies.
    may_give_logits: bool


def from_onnx(path: Path) -> Model:
    onnx, content = require_onnx(), read_bytes(path)
    with at(path), np.errstate(all="ignore"):
        try:
            model = onnx.load_model_from_string(content)
            limits.require(len(model.graph.node), MOST_NODES, "operators")
            limits.require(
                sum(math.prod(t.dims) for t in model.graph.initializer),
                2 * limits.PARAMETERS,
                "numbers",
            )
            # PyTorch keeps weights in a file beside the model; onnx refuses any other place.
            _require_weight_files(model.graph, path.parent)
            onnx.load_external_data_for_model(model, str(path.parent))
            values = {t.name: onnx.numpy_helper.to_array(t) for t in model.graph.initializer}
            nodes = [
                (node, {a.name: _attribute(onnx, a) for a in node.attribute})
                for node in model.graph.node
            ]
        except InputError:
            raise
        except Exception as error:
            # protobuf and onnx have many kinds of error for a damaged file.
            raise InputError(f"not a readable ONNX model ({str(error)[:200]})") from None
        outputs = _outputs(model.graph, nodes, values)
        flow, notes = _last_flow(outputs)
        labels = {name: each for name, each in outputs.items() if isinstance(each, Label)}
        # What a project file would refuse is refused here, in the same words.
        read = Document.of(_state(model, flow, labels.values(), values))
        state = project.decode(project.encode(read)).state
        claimed = labels | {name: each for name, each in outputs.items() if each is flow}
        require_same_outputs(model, values, claimed, state)
    if flow.is_logarithm:
        notes.append("Its LogSoftmax is read as softmax, so the outputs are probabilities.")
    is_open = flow.is_sums and not state.data.classes and not _metadata(model, "classes")
    return Model(state, notes, is_open)


def with_task(state: State, as_classes: bool) -> State:
    """A model without data as a classifier, whose linear outputs are logits; or as a regression."""
    network, data = state.network, state.data
    width = len(network.outputs)
    classes = (data.classes or numbered_classes(max(width, 2))) if as_classes else ()
    if as_classes and network.encoding.targets:
        raise InputError("its outputs are scaled, so they cannot stand for classes")
    if as_classes and all(neuron.activation == "linear" for neuron in network.outputs):
        outputs = (Neuron("softmax" if width > 1 else "sigmoid"),) * width
        network = replace(network, layers=(*network.layers[:-1], outputs))
    data = replace(data, y=np.empty((0, 1 if classes else width)), classes=classes)
    training = Training(natural_loss(data, network.outputs))
    return replace(state, network=network, data=data, training=training)


def _require_weight_files(graph: Any, folder: Path) -> None:
    entries = (entry for tensor in graph.initializer for entry in tensor.external_data)
    for name in {entry.value for entry in entries if entry.key == "location"}:
        if Path(name).name == name and not (folder / name).exists():
            raise InputError(
                f'its weights are in a second file, "{name[:100]}", which is missing; '
                "put the two in one folder"
            )


def _attribute(onnx: Any, attribute: Any) -> Any:
    value = onnx.helper.get_attribute_value(attribute)
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value


def _outputs(
    graph: Any, nodes: list[tuple[Any, dict[str, Any]]], constants: dict[str, Any]
) -> dict[str, Any]:
    """What each output of the graph is. `constants` gains those that its nodes hold."""
    inputs = [each.name for each in graph.input if each.name not in constants]
    if len(inputs) != 1:
        raise InputError(f"the model has {len(inputs)} inputs; a dense network has one")
    values = constants | {inputs[0]: Flow(), "": None}
    for node, attributes in nodes:
        if not node.output or not all(name in values for name in node.input):
            raise InputError(f"the graph is damaged at its {node.op_type!s:.40} operator")
        try:
            if node.domain not in DOMAINS:
                raise Unsupported(f"from {node.domain!s:.40}")
            values[node.output[0]] = apply(
                node.op_type, [values[name] for name in node.input], attributes
            )
        except (
            Unsupported,
            StopIteration,
            AttributeError,
            IndexError,
            TypeError,
            ValueError,
        ) as refusal:
            if isinstance(refusal, InputError):
                raise
            use = str(refusal) if isinstance(refusal, Unsupported) else "as it is used here"
            raise InputError(
                f"the operator {node.op_type!s:.40} is not supported {use}".strip()
            ) from None
        if node.op_type == "Constant":
            constants[node.output[0]] = values[node.output[0]]
    return {each.name: values.get(each.name) for each in graph.output}


def _last_flow(outputs: dict[str, Any]) -> tuple[Flow, list[str]]:
    """The output that all the others lead to, and a note on those."""
    flows = {name: each for name, each in outputs.items() if isinstance(each, Flow)}
    candidates = [*flows.values(), *(v.source for v in outputs.values() if isinstance(v, Label))]
    last = max(candidates, key=lambda flow: (len(flow.layers), not flow.is_sums), default=None)
    if not last or not last.layers:
        raise InputError("the model has no dense layer")
    if not all(flow.leads_to(last) for flow in candidates):
        raise InputError("its outputs come from different branches; a dense network has one")
    others = ", ".join(f'"{name!s:.40}"' for name, flow in flows.items() if flow is not last)
    return last, [f"Left out the outputs from on the way to its last: {others}."] if others else []


def _state(model: Any, flow: Flow, labels: Collection[Label], constants: dict[str, Any]) -> State:
    check_size([len(flow.blocks[0]) - 1, *map(len, flow.layers)])
    if not all(np.isfinite(block).all() for block in flow.blocks):
        raise InputError("some of its weights are not finite")
    network = Network.from_blocks(flow.layers, flow.blocks)
    given = next(each for each in model.graph.input if each.name not in constants)
    sizes = [size.dim_value for size in given.type.tensor_type.shape.dim]
    columns = math.prod(sizes[1:] or sizes or [0]) or network.inputs
    if network.inputs != (len(flow.features) if flow.features else columns):
        raise InputError(
            f"it takes {columns} inputs, but its first layer has weights for {network.inputs}"
        )
    limits.require(columns, limits.UNITS, "inputs")

    gain, offset = flow.scaling or (1.0, 0.0)
    width = len(network.outputs)
    inputs, targets = (
        _scale(-offset / np.float64(gain), 1 / np.float64(gain), columns),
        _scale(flow.offset, flow.gain, width),
    )
    network = replace(network, encoding=Encoding(flow.features, inputs, targets))
    decides = network.has_softmax or (width == 1 and network.outputs[0].activation == "sigmoid")
    classes = _named(model, "classes", max(width, 2))
    if classes is None:
        classes = numbered_classes(max(width, 2)) if (decides or labels) and not targets else ()
        for label in labels if classes else ():
            classes = tuple(map(_class_name, label.names.tolist()))
    named = tuple(map(Column, _named(model, "inputs", columns) or ()))
    with suppress(InputError, msgspec.DecodeError):
        entries = msgspec.json.decode(_metadata(model, "columns"), type=list[schema.Column | str])
        named = read_columns(entries, columns)
    data = replace(Dataset.empty(columns, 1 if classes else width, classes), columns=named)
    return State(network, data, Training(natural_loss(data, network.outputs)))


def _scale(shift: Any, spread: Any, count: int) -> Scale | None:
    if np.all(shift == 0) and np.all(spread == 1):
        return None
    if not {np.size(shift), np.size(spread)} <= {1, count} or not np.all(
        (spread > 0) & np.isfinite(spread + shift)
    ):
        raise InputError("its inputs or outputs are scaled in a way that is not supported")
    return Scale(np.full(count, shift, float), np.full(count, spread, float))


def _class_name(name: bytes | str | float) -> str:
    if isinstance(name, float):
        return number_text(name)
    return name.decode(errors="replace") if isinstance(name, bytes) else str(name)


def _metadata(model: Any, key: str) -> str:
    return next((entry.value for entry in model.metadata_props if entry.key == key), "")


def _named(model: Any, key: str, count: int) -> tuple[str, ...] | None:
    """The names that our own export leaves in the file."""
    with suppress(ValueError, TypeError, RecursionError):
        if len(names := json.loads(_metadata(model, key))) in (0, count):
            return tuple(map(str, names))
    return None

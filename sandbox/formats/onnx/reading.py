"""A dense network out of an ONNX file. Nothing in the file is run: its graph is only read."""

import json
import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sandbox import limits
from sandbox.data.dataset import Column, Dataset, numbered_classes
from sandbox.engine.design import natural_loss
from sandbox.engine.encoding import Encoding, Scale
from sandbox.engine.network import Network, check_size
from sandbox.engine.state import State, Training
from sandbox.errors import InputError, at
from sandbox.formats import project
from sandbox.formats.files import read_bytes
from sandbox.formats.onnx import require_onnx
from sandbox.formats.onnx.operators import Flow, Label, Unsupported, apply

MOST_NODES = 20_000


def from_onnx(path: Path) -> State:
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
        state = _state(model, _outputs(model.graph, nodes, values), values)
        # What a project file would refuse is refused here, in the same words.
        return replace(project.decode(project.encode(state)), title=path.stem)


def _attribute(onnx: Any, attribute: Any) -> Any:
    value = onnx.helper.get_attribute_value(attribute)
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value


def _outputs(
    graph: Any, nodes: list[tuple[Any, dict[str, Any]]], constants: dict[str, Any]
) -> list[Any]:
    inputs = [each.name for each in graph.input if each.name not in constants]
    if len(inputs) != 1:
        raise InputError(f"the model has {len(inputs)} inputs; a dense network has one")
    values = constants | {inputs[0]: Flow(), "": None}
    for node, attributes in nodes:
        if not node.output or not all(name in values for name in node.input):
            raise InputError(f"the graph is damaged at its {node.op_type!s:.40} operator")
        try:
            values[node.output[0]] = apply(
                node.op_type, [values[name] for name in node.input], attributes
            )
        except (Unsupported, StopIteration, AttributeError, IndexError, ValueError) as refusal:
            if isinstance(refusal, InputError):
                raise
            use = str(refusal) if isinstance(refusal, Unsupported) else "as it is used here"
            raise InputError(
                f"the operator {node.op_type!s:.40} is not supported {use}".strip()
            ) from None
    return [values.get(each.name) for each in graph.output]


def _state(model: Any, outputs: list[Any], constants: dict[str, Any]) -> State:
    labels = [value for value in outputs if isinstance(value, Label)]
    flow = next(
        (v for v in [*outputs, *(label.source for label in labels)] if isinstance(v, Flow)), None
    )
    if not flow or not flow.layers:
        raise InputError("the model has no dense layer")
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
        classes = next(
            (label.names for label in labels if len(label.names) == len(classes)), classes
        )
    named = tuple(map(Column, _named(model, "inputs", columns) or ()))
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


def _named(model: Any, key: str, count: int) -> tuple[str, ...] | None:
    """The names that our own export leaves in the file."""
    for entry in model.metadata_props:
        with suppress(ValueError, TypeError, RecursionError):
            if entry.key == key and len(names := json.loads(entry.value)) in (0, count):
                return tuple(map(str, names))
    return None

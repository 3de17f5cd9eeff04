"""A network as an ONNX graph: raw inputs in, the network's outputs out, in single precision."""

import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sandbox.engine.encoding import Feature
from sandbox.engine.network import BIAS, Layer
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.formats.onnx import require_onnx

OPSET, IR_VERSION = 17, 8


class Graph:
    def __init__(self) -> None:
        self.onnx = require_onnx()
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str, **attributes: object) -> str:
        name = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, values: ArrayLike, dtype: type = np.float32, name: str = "constant") -> str:
        with np.errstate(over="ignore"):
            array: Any = np.asarray(values, dtype)
        if not np.isfinite(array).all():
            raise InputError("a weight is too large for ONNX's single precision")
        name = f"{name}_{len(self.constants)}"
        self.constants.append(self.onnx.numpy_helper.from_array(array, name))
        return name


def to_onnx(state: State) -> bytes:
    graph, network, encoding = Graph(), state.network, state.network.encoding
    values = "x"
    if scale := encoding.inputs:
        shifted = graph.add("Sub", values, graph.constant(scale.shift))
        values = graph.add("Div", shifted, graph.constant(scale.spread))
    if encoding.features:
        values = graph.add(
            "Concat", *(_feature(graph, values, each) for each in encoding.features), axis=1
        )
    for layer, block in zip(network.layers, network.blocks, strict=True):
        numbers = (
            graph.constant(block[:BIAS], name="weights"),
            graph.constant(block[BIAS], name="biases"),
        )
        values = _activated(graph, graph.add("Gemm", values, *numbers), layer)
    if scale := encoding.targets:
        graph.add(
            "Add",
            graph.add("Mul", values, graph.constant(scale.spread)),
            graph.constant(scale.shift),
        )
    graph.nodes[-1].output[0] = "output"

    helper, single = graph.onnx.helper, graph.onnx.TensorProto.FLOAT
    ends = {"x": state.data.inputs, "output": len(network.outputs)}
    inputs, outputs = (
        [helper.make_tensor_value_info(name, single, ["batch", width])]
        for name, width in ends.items()
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        producer_name="mlp-sandbox",
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    names = {
        "classes": state.data.classes,
        "inputs": state.data.input_names if state.data.columns else (),
    }
    helper.set_model_props(model, {key: json.dumps(value) for key, value in names.items()})
    content: bytes = model.SerializeToString()
    return content


def _feature(graph: Graph, values: str, feature: Feature) -> str:
    columns = [
        graph.add("Gather", values, graph.constant([c], np.int64), axis=1) for c in feature.columns
    ]
    if feature.kind == "plain":
        return columns[0]
    return (
        graph.add("Sin", *columns)
        if feature.kind == "sine"
        else graph.add("Mul", columns[0], columns[-1])
    )


def _activated(graph: Graph, sums: str, layer: Layer) -> str:
    """In a mixed layer every kind is applied to all the sums, and each neuron picks its own."""
    values = ""
    for function in dict.fromkeys(neuron.function for neuron in layer):
        made = function.code.onnx(graph, sums)
        is_its = [neuron.function is function for neuron in layer]
        values = (
            graph.add("Where", graph.constant(is_its, np.bool_), made, values) if values else made
        )
    return values

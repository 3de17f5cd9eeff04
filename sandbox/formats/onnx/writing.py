"""A network as an ONNX graph: raw inputs in, the network's outputs out."""

import json
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from sandbox.engine.activations import LEAK
from sandbox.engine.encoding import FEATURE_KINDS, Feature
from sandbox.engine.network import Layer, Neuron
from sandbox.engine.places import BIAS
from sandbox.engine.running.expressions import Expression
from sandbox.engine.state import State
from sandbox.formats.onnx import require_onnx
from sandbox.formats.onnx.checking import rows_that_differ
from sandbox.formats.project.writing import write_columns
from sandbox.formats.scripts.formulas import Name
from sandbox.notation import counted

OPSET, IR_VERSION = 17, 8
# Activations that ONNX has an operator for. Any other is built from its formula.
ACTIVATIONS: dict[str, tuple[str, dict[str, object]]] = {
    "sigmoid": ("Sigmoid", {}),
    "relu": ("Relu", {}),
    "leaky_relu": ("LeakyRelu", {"alpha": LEAK}),
    "softmax": ("Softmax", {"axis": 1}),
}
# The operators that are not called what NumPy calls them, but for a capital.
OPERATORS = {
    np.subtract: "Sub",
    np.multiply: "Mul",
    np.divide: "Div",
    np.negative: "Neg",
    np.power: "Pow",
    np.absolute: "Abs",
    np.maximum: "Max",
    np.minimum: "Min",
    np.greater_equal: "GreaterOrEqual",
}


class Graph:
    def __init__(self, dtype: type) -> None:
        self.onnx, self.dtype = require_onnx(), dtype
        self.element_type = self.onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str, **attributes: object) -> str:
        name = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, values: ArrayLike, dtype: type | None = None, name: str = "constant") -> str:
        with np.errstate(over="ignore"):
            array: Any = np.asarray(values, dtype or self.dtype)
        name = f"{name}_{len(self.constants)}"
        self.constants.append(self.onnx.numpy_helper.from_array(array, name))
        return name


def to_onnx(state: State) -> tuple[bytes, list[str]]:
    """In float32, which every runtime takes, unless that changes the answers; with notes."""
    model, notes = _model(state, np.float32), []
    if rows_that_differ(model, state, np.float32):
        model = _model(state, np.float64)
        notes.append("The model takes and gives float64, because float32 would change its answers.")
        if count := rows_that_differ(model, state, np.float64):
            notes.append(f"Even so, rounding changes them on {counted(count, 'row')}.")
    return model.SerializeToString(), notes


def _model(state: State, dtype: type) -> Any:
    graph, network, encoding = Graph(dtype), state.network, state.network.encoding
    values = "x"
    if (gaps := state.data.all_gaps) is not None:
        values = graph.add("Where", graph.add("IsNaN", values), graph.constant(gaps), values)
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

    helper = graph.onnx.helper
    ends = {"x": state.data.inputs, "output": len(network.outputs)}
    inputs, outputs = (
        [helper.make_tensor_value_info(name, graph.element_type, ["batch", width])]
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
        "columns": msgspec.to_builtins(write_columns(state.data)),
    }
    helper.set_model_props(model, {key: json.dumps(value) for key, value in names.items()})
    return model


def _feature(graph: Graph, values: str, feature: Feature) -> str:
    columns = [
        graph.add("Gather", values, graph.constant([c], np.int64), axis=1) for c in feature.columns
    ]
    return _formula(graph, FEATURE_KINDS[feature.kind].compute(*map(Name, columns)))


def _activation(graph: Graph, sums: str, neuron: Neuron) -> str:
    z: Any = Name(sums)
    if neuron.off:
        return _formula(graph, z * 0)
    if neuron.activation == "silu":
        return graph.add("Mul", sums, graph.add("Sigmoid", sums))
    if neuron.activation in ACTIVATIONS:
        operator, attributes = ACTIVATIONS[neuron.activation]
        return graph.add(operator, sums, **attributes)
    return _formula(graph, neuron.function.value(z))


def _formula(graph: Graph, formula: Any) -> str:
    if isinstance(formula, Name):
        return formula.text
    if not isinstance(formula, Expression):
        return graph.constant(formula)
    function, inputs = formula.function, [_formula(graph, each) for each in formula.operands]
    if function is np.square:
        return graph.add("Mul", *inputs, *inputs)
    made = graph.add(OPERATORS.get(function) or function.__name__.capitalize(), *inputs)
    is_comparison = function in (np.greater, np.greater_equal)
    return graph.add("Cast", made, to=graph.element_type) if is_comparison else made


def _activated(graph: Graph, sums: str, layer: Layer) -> str:
    """In a mixed layer every kind is applied to all the sums, and each neuron picks its own."""
    values = ""
    for function, neuron in {neuron.function: neuron for neuron in layer}.items():
        made = _activation(graph, sums, neuron)
        is_its = [neuron.function is function for neuron in layer]
        values = (
            graph.add("Where", graph.constant(is_its, np.bool_), made, values) if values else made
        )
    return values

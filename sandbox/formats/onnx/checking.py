"""What a model really gives, by onnx's own reference evaluator, beside what the network gives."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.running.buffers import piece_size
from sandbox.engine.running.inference import answers
from sandbox.engine.state import State
from sandbox.engine.targets import decide, targets
from sandbox.errors import InputError
from sandbox.formats.onnx import require_onnx
from sandbox.formats.onnx.operators import Flow, Label

TRIAL_ROWS = 24
# Of the targets' range: how far an exported model's outputs may be from the network's.
EXPORT_TOLERANCE = 1e-4
# An import is compared in double precision, so only a difference in meaning can show.
IMPORT_TOLERANCE = 1e-5


def trial_rows(state: State, count: int = TRIAL_ROWS) -> Array:
    """Random inputs of the size that the network's scaling expects."""
    x, scale = (
        np.random.default_rng(0).standard_normal((count, state.data.inputs)),
        state.network.encoding.inputs,
    )
    return x * scale.spread + scale.shift if scale else x


@np.errstate(all="ignore")
def rows_that_differ(model: Any, state: State, dtype: type) -> int:
    """On how many of the project's rows an exported model gives other outputs than the network."""
    network, data = state.network, state.data
    x = data.x if len(data) else trial_rows(state)
    scale = targets(data, network.outputs) if len(data) else answers(network, x)
    tolerance = EXPORT_TOLERANCE * np.where((span := np.ptp(scale, axis=0)) > 0, span, 1)
    evaluator, size, count = _evaluator(model), piece_size(network), 0
    for start in range(0, len(x), size):
        rows = x[start : start + size]
        (given,) = evaluator.run(None, {"x": rows.astype(dtype)})
        expected = answers(network, rows)
        agrees = np.isclose(given, expected, 1e-12, tolerance) | np.isnan(expected)
        count += int(np.count_nonzero(~agrees.all(axis=1)))
    return count


def require_same_outputs(
    model: Any, constants: Mapping[str, Any], outputs: Mapping[str, Flow | Label], state: State
) -> None:
    """`outputs` are those of the model that the network claims to give, by name.

    Only a graph whose every operator has been understood may come here.
    """
    given = next(each for each in model.graph.input if each.name not in constants)
    sizes = [size.dim_value for size in given.type.tensor_type.shape.dim] or [0, 0]
    # A model may have been exported for one size of batch, or for a row with no batch around it.
    batch = min(sizes[0] or TRIAL_ROWS, 4096) if len(sizes) > 1 else 1
    shape = [batch, *(size or -1 for size in sizes[1:])] if len(sizes) > 1 else [-1]
    x = trial_rows(state, batch * -(-TRIAL_ROWS // batch))
    try:
        evaluator = _evaluator(_in_double_precision(model, constants))
        pieces = [
            evaluator.run(list(outputs), {given.name: rows.reshape(shape)})
            for rows in np.split(x, len(x) // batch)
        ]
    except MemoryError:
        raise
    except Exception as error:
        # The evaluator has many kinds of error for a graph that breaks the standard.
        raise InputError(f"onnx cannot evaluate it ({str(error)[:200]})") from None

    ours = answers(state.network, x)
    for at, (name, output) in enumerate(outputs.items()):
        theirs = np.concatenate([np.ravel(piece[at]) for piece in pieces])
        if len(theirs) % len(x) or not _agrees(output, theirs.reshape(len(x), -1), ours, state):
            raise InputError(
                f'its output "{name!s:.40}" is not what a dense network of its layers would give'
            )


def _agrees(output: Flow | Label, theirs: Any, ours: Array, state: State) -> bool:
    if isinstance(output, Label):
        said = output.names[decide(ours, state.network.outputs)]
        return np.array_equal(theirs.astype(said.dtype), said[:, None])
    theirs = np.exp(theirs) if output.is_logarithm else theirs
    if (ours.shape[1], theirs.shape[1]) == (1, 2):
        # A two-class classifier gives 1 − p beside p.
        ours = np.hstack([1 - ours, ours])
    tolerance = IMPORT_TOLERANCE * np.abs(ours).max()
    return theirs.shape == ours.shape and np.allclose(theirs, ours, 0, tolerance)


def _in_double_precision(model: Any, constants: Mapping[str, Any]) -> Any:
    onnx = require_onnx()
    helper, kinds = onnx.helper, onnx.TensorProto
    nodes = []
    for node in model.graph.node:
        to = next((attribute.i for attribute in node.attribute if attribute.name == "to"), None)
        # The evaluator lacks ZipMap, which only puts names on the columns.
        if node.op_type == "ZipMap":
            nodes.append(helper.make_node("Identity", node.input, node.output))
        elif node.op_type == "Cast" and to in (kinds.FLOAT, kinds.FLOAT16):
            nodes.append(helper.make_node("Cast", node.input, node.output, to=kinds.DOUBLE))
        elif node.op_type != "Constant":
            nodes.append(node)
    tensors = [
        onnx.numpy_helper.from_array(
            value.astype(float) if value.dtype.kind == "f" else value, name
        )
        for name, value in constants.items()
    ]
    graph = helper.make_graph(nodes, "double", model.graph.input, model.graph.output, tensors)
    return helper.make_model(graph, opset_imports=model.opset_import)


def _evaluator(model: Any) -> Any:
    from onnx.reference import ReferenceEvaluator

    return ReferenceEvaluator(model)

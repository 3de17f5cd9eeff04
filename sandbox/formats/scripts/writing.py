"""The project as a stand-alone NumPy or PyTorch script.

The scripts' fixed text is in templates/. A user's words reach them only through `repr`,
as string literals.
"""

import base64
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import numpy as np

from sandbox.arrays import AnyArray
from sandbox.data.dataset import Dataset
from sandbox.data.tables.cells import MISSING
from sandbox.data.tables.matching import column_names
from sandbox.engine.activations import LEAK
from sandbox.engine.encoding import FEATURE_KINDS
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import Layer, Network, Neuron
from sandbox.engine.optimisers import MOMENTUM, OPTIMISERS, Optimiser
from sandbox.engine.places import BIAS
from sandbox.engine.running.expressions import Expression
from sandbox.engine.state import State
from sandbox.engine.targets import targets
from sandbox.formats.scripts.formulas import Name, source

TEMPLATES = Path(__file__).parent / "templates"
FRAMEWORKS = ("numpy", "torch")
INDENT = "    "
# PyTorch's own functions, whose gradients hold where the plain formula's would overflow or tie.
TORCH_ACTIVATIONS = {
    "sigmoid": "torch.sigmoid(z)",
    "relu": "torch.relu(z)",
    "leaky_relu": f"nn.functional.leaky_relu(z, {LEAK})",
    "silu": "nn.functional.silu(z)",
    "softmax": "torch.softmax(z, 1)",
}
TORCH_OPTIMISERS = {
    "sgd": "SGD(parameters, rate)",
    "momentum": f"SGD(parameters, rate, momentum={MOMENTUM})",
    "rmsprop": "RMSprop(parameters, rate)",
    "adam": "Adam(parameters, rate)",
}
# Python takes some 600 bytes to compile each number. Past this many, arrays are packed as text.
MOST_WRITTEN_OUT = 50_000


class Arrays(NamedTuple):
    """How a group of arrays is written: as numbers that can be read, or packed."""

    make: str
    are_packed: bool

    def code(self, array: AnyArray, depth: int = 0) -> str:
        if not self.are_packed:
            return f"{self.make}({_literal(array, depth)})"
        packed = base64.encodebytes(zlib.compress(array.astype("<f8").tobytes(), level=1))
        return f'unpack({array.shape}, """\n{packed.decode()}""")'


def script(state: State, framework: str, title: str = "") -> str:
    network, training, data = state.network, state.training, state.data
    is_torch = framework == "torch"
    functions = {_name(neuron): neuron for layer in network.layers for neuron in layer}
    is_mixed = any(len({neuron.function for neuron in layer}) > 1 for layer in network.layers)
    rows, optimiser = data.training_rows, OPTIMISERS[training.optimizer]
    penalty = "".join(
        f" + {amount!r} * {term}"
        for amount, term in (
            (training.l2, "w"),
            (training.l1, "w.sign()" if is_torch else "np.sign(w)"),
        )
        if amount
    )
    x, y = data.x[rows], network.encoding.encode_targets(targets(data, network.outputs))[rows]
    make = "tensor" if is_torch else "np.array"
    weights = Arrays(make, network.parameters.size > MOST_WRITTEN_OUT)
    examples = Arrays(make, x.size + y.size > MOST_WRITTEN_OUT)
    packs = weights.are_packed or examples.are_packed
    helpers = [name for name, is_needed in (("mixed", is_mixed), ("unpack", packs)) if is_needed]
    modules = ["base64", "zlib"] if packs else []
    modules += [] if data.all_gaps is None else ["re"]
    parts = {
        "imports": "".join(f"import {name}\n" for name in sorted(modules))
        + ("\n" if modules else ""),
        "shape": "-".join(map(str, network.widths)),
        "step": state.step,
        "title": repr(title),
        "inputs": repr(list(data.input_names) if data.columns else column_names(data)),
        "classes": repr(list(data.classes)),
        "functions": "\n\n\n".join(_definitions(functions, helpers, framework)),
        "activations": ", ".join(_activation(layer) for layer in network.layers),
        "encode": _indented(_encoding(state, "torch" if is_torch else "np"), 1 + is_torch),
        "decode": " * TARGET_SPREAD + TARGET_SHIFT" if network.encoding.targets else "",
        "loss": _loss(state, is_torch),
        "reduce": training.reduction,
        "rate": repr(training.learning_rate),
        "penalty": penalty,
        "penalise": _indented(
            ["for w in weights:", f"{INDENT}w.grad += ({penalty[3:]}).detach()"] if penalty else [],
            2,
        ),
        **_dropout(training.dropout if state.drops_out else 0, is_torch),
        "share": "1 / len(x)" if training.reduction == "mean" else "1",
        "memory": _indented(
            (f"{slot} = [0 * each for each in parameters]" for slot in optimiser.slots), 1
        ),
        "batch": state.batch_size if 0 < state.batch_size < len(rows) else "len(X)",
        "order": ("torch.randperm" if is_torch else "random.permutation")
        if training.shuffle
        else ("torch.arange" if is_torch else "np.arange"),
        "seed": state.init.seed,
        "optimiser": TORCH_OPTIMISERS[training.optimizer],
        "direction": _indented(_direction(optimiser), 3),
        "error": _output_error(state),
        "constants": "\n".join(_constants(network, weights)),
        "table": _table(data, weights),
        "x": examples.code(x),
        "y": examples.code(y),
    }
    return Template((TEMPLATES / f"{framework}.txt").read_text(encoding="utf-8")).substitute(parts)


def _dropout(share: float, is_torch: bool) -> dict[str, str]:
    """The templates' parts for it, which are empty without."""
    lines = [
        "if dropout and len(values) < len(WEIGHTS):",
        f"{INDENT}keep = (RANDOM.random(a.shape) >= dropout) / (1 - dropout)",
        f"{INDENT}a, slope = a * keep, slope * keep",
    ]
    parts = {
        "takes_dropout": ", dropout=0.0",
        "passes_dropout": ", dropout",
        "with_dropout": f", dropout={share!r}",
        "drop": _indented(["x = nn.functional.dropout(x, dropout)"], 3)
        if is_torch
        else _indented(lines, 2),
        "random": "RANDOM = np.random.default_rng(0)\n",
    }
    return parts if share else dict.fromkeys(parts, "")


def _name(neuron: Neuron) -> str:
    return "off" if neuron.off else neuron.activation


def _direction(optimiser: Optimiser) -> list[str]:
    if not optimiser.slots:
        return []
    lines: list[str] = []
    # The script's own loop counts t, so what is assigned to that is dropped.
    slots = [Name(f"{slot}[i]", lines) for slot in optimiser.slots]
    direction = optimiser.direction(Name("g"), Name("t"), *slots)
    return [*lines, f"g = {source(direction)}"]


def _of_sums(formula: Any, module: str) -> str:
    """As an array of numbers like `z`, which a constant or a comparison is not."""
    is_array = isinstance(formula, Expression) and formula.function is not np.greater_equal
    return source(formula, module) if is_array else f"0 * z + {source(formula, module, 2)}"


def _definitions(neurons: dict[str, Neuron], helpers: list[str], framework: str) -> Iterator[str]:
    z: Any = Name("z")
    a: Any = Name("a")
    for name, neuron in neurons.items():
        value, slope = neuron.function.value(z), neuron.function.slope(z, a)
        if framework == "torch":
            body = [f"return {TORCH_ACTIVATIONS.get(name) or _of_sums(value, 'torch')}"]
        else:
            body = [f"a = {_of_sums(value, 'np')}", f"return a, {_of_sums(slope, 'np')}"]
        yield f"def {name}(z):\n{_indented(body, 1).rstrip()}"
    for helper in helpers:
        yield (TEMPLATES / f"{helper}_{framework}.txt").read_text("utf-8").rstrip()


def _activation(layer: Layer) -> str:
    names = [_name(neuron) for neuron in layer]
    return names[0] if len(set(names)) == 1 else f"mixed({', '.join(names)})"


def _table(data: Dataset, arrays: Arrays) -> str:
    """For a table: how its cells become inputs."""
    if (gaps := data.all_gaps) is None:
        return ""
    columns = "".join(
        f"{INDENT}{c.name!r}: {(list(c.categories), c.unit, c.decimal, list(c.missing))!r},\n"
        for c in data.columns
    )
    template = Template((TEMPLATES / "table.txt").read_text(encoding="utf-8"))
    return template.substitute(columns=columns, missing=sorted(MISSING), gaps=arrays.code(gaps))


def _encoding(state: State, module: str) -> Iterator[str]:
    encoding = state.network.encoding
    if state.data.all_gaps is not None:
        yield f"x = {module}.where({module}.isnan(x), GAPS, x)"
    if encoding.inputs:
        yield "x = (x - INPUT_SHIFT) / INPUT_SPREAD"
    if encoding.features:
        made = (
            source(FEATURE_KINDS[kind].compute(*(Name(f"x[:, {c}]") for c in columns)), module)
            for kind, columns in encoding.features
        )
        yield f"x = {module}.column_stack([{', '.join(made)}])"


def _loss(state: State, is_torch: bool) -> str:
    """Of each output of each example."""
    outputs, loss = state.network.outputs, state.training.loss
    if loss != "cross_entropy":
        named: list[Any] = [Name(name) for name in "zay"]
        return source(LOSSES[loss].terms(outputs, *named))
    if state.network.has_softmax:
        return (
            "-y * z.log_softmax(1)"
            if is_torch
            else "y * (np.logaddexp.reduce(z, 1, keepdims=True) - z)"
        )
    # A tanh output stands for the probability sigmoid(2z), and its targets run from -1.
    widths = [1 - neuron.function.low for neuron in outputs]
    width = (
        f"{'tensor' if is_torch else 'np.array'}({widths})"
        if len(set(widths)) > 1
        else f"{widths[0]:g}"
    )
    z, y = ("z", "y") if width == "1" else (f"{width} * z", f"((y - 1) / {width} + 1)")
    if is_torch:
        return f'nn.functional.binary_cross_entropy_with_logits({z}, {y}, reduction="none")'
    return f"np.logaddexp(0, {z}) - {y} * {z}"


def _output_error(state: State) -> str:
    loss = LOSSES[state.training.loss]
    error = source(loss.error(Name("a"), Name("y")), tightness=2)
    if loss.cancels_slope:
        return "a - y"
    if state.network.has_softmax:
        return f"a * ({error} - (a * {error}).sum(1, keepdims=True))"
    return f"{error} * slopes[-1]"


def _constants(network: Network, arrays: Arrays) -> Iterator[str]:
    encoding, make = network.encoding, arrays.make
    for name, scale in (("INPUT", encoding.inputs), ("TARGET", encoding.targets)):
        if scale:
            yield f"{name}_SHIFT = {make}({scale.shift.tolist()})"
            yield f"{name}_SPREAD = {make}({scale.spread.tolist()})"
    for name, rows in (("WEIGHTS", slice(BIAS)), ("BIASES", BIAS)):
        yield f"{name} = ["
        yield from (f"{INDENT}{arrays.code(block[rows], 1)}," for block in network.blocks)
        yield "]"
    yield "# For each layer's weights, then its biases: 0 where training must not move them."
    masks = [
        block[rows] for rows in (slice(BIAS), BIAS) for block in network.split(network.trainable)
    ]
    written = (
        arrays.code(m.astype(int)) if m.any() != m.all() else str(int(m.all())) for m in masks
    )
    yield f"FREE = [{', '.join(written)}]"


def _literal(array: AnyArray, depth: int = 0) -> str:
    if array.ndim == 1 or not len(array):
        return repr(array.tolist())
    rows = "".join(f"\n{INDENT * (depth + 1)}{row!r}," for row in np.asarray(array).tolist())
    return f"[{rows}\n{INDENT * depth}]"


def _indented(lines: Iterable[str], depth: int) -> str:
    return "".join(f"{INDENT * depth}{line}\n" for line in lines)

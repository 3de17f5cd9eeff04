"""What ONNX operators do to a dense network that is being pieced together from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox import limits
from sandbox.arrays import Array
from sandbox.engine.activations import LEAK
from sandbox.engine.encoding import Feature
from sandbox.engine.network import Layer, Neuron
from sandbox.engine.places import BIAS
from sandbox.errors import InputError

LINEAR = Neuron("linear")
RESHAPING = ("Identity", "Flatten", "Reshape", "Squeeze", "Unsqueeze")
MOST_SIZE_NUMBERS = 64


@dataclass(frozen=True, eq=False)
class Flow:
    """A tensor with a row for each example: the layers so far, then `· gain + offset`."""

    blocks: tuple[Array, ...] = ()
    layers: tuple[Layer, ...] = ()
    gain: Any = 1.0
    offset: Any = 0.0
    # The gain and offset that the inputs had when features, or the first layer, took them up.
    scaling: tuple[Any, Any] | None = None
    features: tuple[Feature, ...] | None = None
    # The tensor is the logarithm of the last layer's values.
    is_logarithm: bool = False

    @property
    def is_sums(self) -> bool:
        return bool(self.layers) and set(self.layers[-1]) == {LINEAR}

    @property
    def is_plain(self) -> bool:
        return bool(np.all(self.gain == 1) and np.all(self.offset == 0))

    def scaled(self, gain: Any, offset: Any) -> "Flow":
        if self.is_sums:
            block = self.blocks[-1] * gain
            block[BIAS] += offset
            return replace(self, blocks=(*self.blocks[:-1], block))
        return replace(self, gain=self.gain * gain, offset=self.offset * gain + offset)

    def through(self, weights: Array) -> "Flow":
        limits.require(len(self.layers) + 1, limits.LAYERS, "layers")
        if weights.ndim != 2 or (self.layers and len(weights) != len(self.layers[-1])):
            raise Unsupported("with weights of that shape")
        flow = self if self.layers else self.as_inputs()
        bias = np.broadcast_to(flow.offset, len(weights)) @ weights
        block = np.vstack([weights * np.reshape(flow.gain, (-1, 1)), bias])
        layers = (*flow.layers, (LINEAR,) * weights.shape[1])
        return replace(flow, blocks=(*flow.blocks, block), layers=layers, gain=1.0, offset=0.0)

    def as_inputs(self) -> "Flow":
        return self if self.scaling else Flow(scaling=(self.gain, self.offset))

    def activated(self, name: str, off: bool = False) -> "Flow":
        if not self.is_sums:
            raise Unsupported("anywhere but straight after a layer's sums")
        return self.with_last((Neuron(name, off=off),) * len(self.layers[-1]))

    def with_last(self, layer: Layer) -> "Flow":
        return replace(self, layers=(*self.layers[:-1], layer))

    def has_sums_of(self, other: "Flow") -> bool:
        are_plain = self.is_plain and other.is_plain
        return (
            bool(self.blocks and other.blocks) and self.blocks[-1] is other.blocks[-1] and are_plain
        )

    def leads_to(self, other: "Flow") -> bool:
        """Whether this is `other`, or a stop on the way to it."""
        shared = zip(self.blocks, other.blocks, strict=False)
        return len(self.blocks) <= len(other.blocks) and all(a is b for a, b in shared)


@dataclass(frozen=True, eq=False)
class Label:
    """The predicted class, as a classifier's tail makes it."""

    source: Flow
    # What the tail gives for each class.
    names: NDArray[Any]


class Size(NamedTuple):
    """A few numbers worked out from a tensor's shape, which only ever feed a Reshape."""

    most_numbers: int = 4


class Unsupported(Exception):
    """Says in what use an operator is not understood, if it is in others."""


Operator = Callable[..., Any]


def _per_column(constant: Any) -> Array:
    if not isinstance(constant, np.ndarray) or constant.size != max(constant.shape[-1:], default=1):
        raise Unsupported("except with one constant for each column")
    return constant.ravel().astype(float)


def _add(a: Any, b: Any) -> Flow:
    flow, constant = (a, b) if isinstance(a, Flow) else (b, a)
    return flow.scaled(1.0, _per_column(constant))


def _sub(a: Any, b: Any) -> Flow:
    return _add(a, -_per_column(b)) if isinstance(a, Flow) else b.scaled(-1.0, _per_column(a))


def _mul(a: Any, b: Any) -> Flow:
    a, b = (a, b) if isinstance(a, Flow) else (b, a)
    assert isinstance(a, Flow)
    if not isinstance(b, Flow):
        factor = _per_column(b)
        return (
            a.activated("linear", off=True)
            if a.is_sums and not factor.any()
            else a.scaled(factor, 0.0)
        )
    if a.has_sums_of(b) and {*a.layers[-1], *b.layers[-1]} == {LINEAR, Neuron("sigmoid")}:
        return a.with_last((Neuron("silu"),) * len(a.layers[-1]))
    first, second = _column(a), _column(b)
    return replace(
        a,
        features=(
            Feature("square", first) if first == second else Feature("product", first + second),
        ),
    )


def _column(flow: Flow) -> tuple[int, ...]:
    if (
        flow.layers
        or not flow.is_plain
        or [feature.kind for feature in flow.features or ()] != ["plain"]
    ):
        raise Unsupported("except on single inputs or in an activation")
    return flow.features[0].columns if flow.features else ()


def _gemm(
    a: Flow,
    b: Array,
    c: Any = None,
    alpha: float = 1,
    beta: float = 1,
    transA: int = 0,
    transB: int = 0,
) -> Flow:
    if transA:
        raise Unsupported("with transA")
    flow = a.through(alpha * (b.T if transB else b).astype(float))
    return flow if c is None else flow.scaled(1.0, beta * _per_column(c))


def _normalise(
    flow: Flow,
    scale: Array,
    bias: Array,
    mean: Array,
    variance: Array,
    epsilon: float = 1e-5,
    momentum: float = 0,
    training_mode: int = 0,
) -> Flow:
    if training_mode:
        raise Unsupported("in training mode")
    gain = _per_column(scale) / np.sqrt(_per_column(variance) + epsilon)
    return flow.scaled(gain, _per_column(bias) - _per_column(mean) * gain)


def _leaky(flow: Flow, alpha: float = LEAK) -> Flow:
    if abs(alpha - LEAK) > 1e-8:
        raise Unsupported(f"with slope {alpha:g}; only {LEAK} is")
    return flow.activated("leaky_relu")


def _softmax(flow: Flow, axis: int = -1) -> Flow:
    if axis not in (1, -1):
        raise Unsupported("across the examples")
    return flow.activated("softmax")


def _swish(flow: Flow, alpha: float = 1) -> Flow:
    if alpha != 1:
        raise Unsupported("with an alpha other than 1")
    return flow.activated("silu")


def _sin(flow: Flow) -> Flow:
    return (
        flow.activated("sin")
        if flow.layers
        else replace(flow, features=(Feature("sine", _column(flow)),))
    )


class Gaps(NamedTuple):
    """Where a tensor is NaN."""

    flow: Flow


def _where(mask: Any, a: Flow, b: Flow) -> Flow:
    if isinstance(mask, Gaps) and mask.flow is b and not (b.layers or isinstance(a, Flow)):
        # It fills gaps in the inputs, and leaves every number as it is.
        return b
    if not a.has_sums_of(b):
        raise Unsupported("except to choose each neuron's activation")
    picks = np.broadcast_to(_per_column(mask), len(a.layers[-1])).tolist()
    return a.with_last(
        tuple(
            x if pick else y for pick, x, y in zip(picks, a.layers[-1], b.layers[-1], strict=True)
        )
    )


def _gather(flow: Flow, indexes: Array, axis: int = 0) -> Flow:
    if flow.layers or flow.features or axis != 1 or indexes.ndim != 1 or indexes.min() < 0:
        raise Unsupported("except to pick inputs")
    return replace(flow.as_inputs(), features=tuple(Feature("plain", (int(at),)) for at in indexes))


def _concat(*parts: Flow, axis: int) -> Flow:
    first, last = parts[0], parts[-1]
    if axis in (1, -1) and all(
        p.features
        and not p.layers
        and p.is_plain
        and p.scaling
        and first.scaling
        and p.scaling[0] is first.scaling[0]
        for p in parts
    ):
        limits.require(sum(len(p.features or ()) for p in parts), limits.UNITS, "inputs")
        return replace(
            first, features=tuple(feature for p in parts for feature in p.features or ())
        )
    is_complement = np.all(first.gain == -1) and np.all(first.offset == 1)
    if (
        len(parts) == 2
        and is_complement
        and replace(first, gain=1.0, offset=0.0).has_sums_of(last)
        and len(last.layers[-1]) == 1
    ):
        # A two-class classifier gives 1 − p beside p.
        return last
    raise Unsupported("except to gather input features or two classes' probabilities")


def _cast(value: Any, to: int, **_: object) -> Any:
    # Float, half and double, by their numbers in the standard.
    if to not in (1, 10, 11):
        raise Unsupported("to whole numbers")
    return value


def _same(value: Any, *_: object, **__: object) -> Any:
    return value


OPERATORS: dict[str, Operator] = {
    "Gemm": _gemm,
    "MatMul": _gemm,
    "Add": _add,
    "Sub": _sub,
    "Mul": _mul,
    "Div": lambda flow, by: flow.scaled(1 / _per_column(by), 0.0),
    "Scaler": lambda flow, offset=(0,), scale=(1,): flow.scaled(
        np.array(scale), -np.multiply(offset, scale)
    ),
    "BatchNormalization": _normalise,
    "Relu": lambda flow: flow.activated("relu"),
    "Tanh": lambda flow: flow.activated("tanh"),
    "Sigmoid": lambda flow: flow.activated("sigmoid"),
    "GreaterOrEqual": lambda flow, level: (
        flow if not level.any() else flow.scaled(1.0, -_per_column(level))
    ).activated("step"),
    "LeakyRelu": _leaky,
    "Softmax": _softmax,
    "LogSoftmax": lambda flow, axis=-1: replace(_softmax(flow, axis), is_logarithm=True),
    "Swish": _swish,
    "Sin": _sin,
    "IsNaN": Gaps,
    "Where": _where,
    "Gather": _gather,
    "Concat": _concat,
    "Cast": _cast,
    "ArgMax": lambda flow, **_: Label(flow, np.arange(max(len(flow.layers[-1]), 2))),
    "Shape": lambda _flow, **_: Size(),
    **dict.fromkeys((*RESHAPING, "Dropout", "ZipMap", "CastLike"), _same),
}


def _relabelled(operator: str, label: Label, inputs: list[Any]) -> Label:
    if operator in (*RESHAPING, "Cast"):
        return label
    (constant,) = (value for value in inputs if not isinstance(value, Label))
    if operator in ("ArrayFeatureExtractor", "Gather") and inputs[0] is constant:
        return replace(label, names=constant.ravel()[label.names])
    if operator == "Add":
        return replace(label, names=label.names + constant.item())
    raise Unsupported("on the predicted class")


def _resized(operator: str, inputs: list[Any]) -> Size:
    """Bounded, because the model is evaluated afterwards, and this part with it."""
    if operator not in (*RESHAPING, "Cast", "Concat", "Gather", "Slice", "Mul", "Div"):
        raise Unsupported("on shapes")
    count = sum(v.most_numbers if isinstance(v, Size) else np.size(v) for v in inputs)
    limits.require(count, MOST_SIZE_NUMBERS, "numbers in a shape")
    return Size(count)


def apply(operator: str, inputs: list[Any], attributes: dict[str, Any]) -> Any:
    if operator == "Constant":
        return np.asarray(next(iter(attributes.values())))
    if label := next((value for value in inputs if isinstance(value, Label)), None):
        return _relabelled(operator, label, inputs)
    if not any(isinstance(value, Flow) for value in inputs):
        if any(isinstance(value, Size) for value in inputs):
            return _resized(operator, inputs)
        if operator == "Transpose":
            return inputs[0].transpose(attributes.get("perm"))
        if operator in ("Identity", "Cast", "CastLike"):
            return inputs[0]
        raise Unsupported("on constants" if operator in OPERATORS else "")
    if operator not in OPERATORS:
        raise Unsupported("")
    try:
        return OPERATORS[operator](*inputs, **attributes)
    except InputError:
        raise
    except (AttributeError, TypeError, ValueError, IndexError):
        # The functions above are written for the ways that a dense network uses each operator.
        raise Unsupported("with those inputs") from None

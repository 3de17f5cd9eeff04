"""How far a learner's right arithmetic can be from the true result, because of rounding.

Every number gets a radius: how far the one that the learner works with can be from the true one.
Radii go through the same formulas as the numbers. Arrays have a row for each example.
"""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from sandbox.analysis.backprop.arithmetic import Key
from sandbox.analysis.backprop.trace import Trace
from sandbox.arrays import Array
from sandbox.engine.activations import Activation
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.places import BIAS, Edge
from sandbox.notation import fixed, parse_number, rounded, significant

Rule = Callable[[Activation, Array, Array], Any]


class Typed(NamedTuple):
    """A result that the learner has given, and that was accepted."""

    # Its distance from the true one, and what one in its last digit is worth.
    error: float
    unit: float


class Leeway:
    def __init__(
        self, worked: Trace, typed: Mapping[Key, Typed], decimals: int, unit: float
    ) -> None:
        """The panel shows `decimals` places. On paper, the learner rounds to `unit`."""
        self.worked, self.typed, self.decimals, self.unit = worked, typed, decimals, unit
        self.network, self.layers = worked.state.network, worked.layers
        self.last, self.loss = self.network.hidden_depth, worked.loss_function
        # Of each result as it comes out of its line, and as it goes into the next.
        self._made: dict[tuple[str, int], Array] = {}
        self._used: dict[tuple[str, int], Array] = {}
        self._weights = [_as_in_diagram(block) for block in self.network.blocks]
        self._used["activate", -1] = _as_in_diagram(self.layers[0].inputs[:, :BIAS])
        self._targets = self._shown(worked.targets)
        with np.errstate(all="ignore"):
            self._go_forward()
            self._go_back()

    def of(self, key: Key) -> float:
        edge = Edge(key.layer, key.unit, key.source)
        if key.kind == "gradients":
            return self._gradient(edge)
        if key.kind == "update":
            return self._update(edge)
        if key.kind == "batch loss":
            return self._over_batch(self._used["loss", self.last][:, 0])
        return float(self._made[key.kind, key.layer][self.worked.example, key.unit])

    def _go_forward(self) -> None:
        for at, layer in enumerate(self.layers):
            weights = layer.weights, self._weights[at]
            moved = _product(layer.inputs, self._inputs(at), *weights, np.matmul)
            sums = self._settle("sum", at, layer.sums, moved)
            if layer.groups[0].activation.spans_layer:
                moved = layer.values * np.expm1(sums + sums.max(axis=1, keepdims=True))
            else:
                moved = self._through(at, _value, layer.values, sums, np.zeros_like(sums))
            self._settle("activate", at, layer.values, moved)
        true, moved = (
            terms.sum(axis=1)[:, None] for terms in (self.worked.loss_terms, self._loss())
        )
        self._settle("loss", self.last, true, moved)

    def _loss(self) -> Array:
        a, y, radius = (
            self.layers[-1].values,
            self.worked.targets,
            self._used["activate", self.last],
        )
        if not self.loss.cancels_slope:
            radius = radius + self._targets
            return float(self.loss.error(1, 0)) / 2 * _product(a - y, radius, a - y, radius)
        if self.worked.state.training.loss == "perceptron":
            return _product(a - y, radius, self.layers[-1].sums, self._used["sum", self.last])
        # The logarithm of the chance that is given to the target; `low` is −1 for tanh.
        low = np.array([neuron.function.low for neuron in self.network.outputs])
        parts = [(y - low, a - low)] + ([] if self.network.has_softmax else [(1 - y, 1 - a)])
        terms = (-share / (1 - low) * np.log1p(-np.fmin(radius / p, 0.9)) for share, p in parts)
        return np.asarray(sum(terms))

    def _go_back(self) -> None:
        moved = self.loss.error(1, 0) * (self._used["activate", self.last] + self._targets)
        errors = self._settle("error", self.last, self.layers[-1].errors, moved)
        for at, layer in reversed(list(enumerate(self.layers))):
            if at == self.last and self.loss.cancels_slope:
                self._used["gate", at] = errors
            else:
                self._settle("gate", at, layer.deltas, self._gate(at, errors))
            if at:
                weights = layer.weights[:BIAS].T, self._weights[at][:BIAS].T
                moved = _product(layer.deltas, self._used["gate", at], *weights, np.matmul)
                errors = self._settle("reweight", at - 1, self.layers[at - 1].errors, moved)

    def _gate(self, at: int, errors: Array) -> Array:
        layer, values = self.layers[at], self._used["activate", at]
        a, e = layer.values, layer.errors
        if layer.groups[0].activation.spans_layer:
            mean = (a * e).sum(axis=1, keepdims=True)
            moved = errors + _product(a, values, e, errors).sum(axis=1)[:, None] + self._shown(mean)
            return _product(a, values, e - mean, moved)
        moved = self._through(at, _slope, layer.slopes, self._used["sum", at], values)
        return _product(e, errors, layer.slopes, self._settle("slope", at, layer.slopes, moved))

    def _gradient(self, edge: Edge) -> float:
        at, layer = edge.layer, self.layers[edge.layer]
        inputs = layer.inputs[:, edge.source], self._inputs(at)[:, edge.source]
        deltas = layer.deltas[:, edge.unit], self._used["gate", at][:, edge.unit]
        if len(self.worked.rows) == 1:
            return float(_product(*inputs, *deltas)[0])
        # A batch's line shows every row's factors as the panel has them, whatever was typed.
        inputs, deltas = ((true, radius + self._shown(true)) for true, radius in (inputs, deltas))
        return self._over_batch(_product(*inputs, *deltas))

    def _update(self, edge: Edge) -> float:
        training, index = self.worked.state.training, self.network.index(edge)
        rate, weight = training.learning_rate, self._weights[edge.layer][edge.source, edge.unit]
        # The old weight's rounding could hide a whole update, so `old_weights` allows for it.
        move = abs(self.network.parameters[index] - self.worked.after.network.parameters[index])
        # The rate, the penalties and an optimiser's direction are rounded on screen too.
        shown = self._shown(np.array([rate, training.l2, training.l1, move / (rate or 1)]))
        slack = shown[0] * move / (rate or 1) + (rate + shown[0]) * shown[3]
        if OPTIMISERS[training.optimizer].slots:
            return float(slack)
        true, key = self.worked.gradient[index], Key("gradients", *edge)
        gradient = self._once_written(self._gradient(edge), true, self.typed.get(key))
        penalties = (
            _product(training.l2, shown[1], self.network.parameters[index], weight) + shown[2]
        )
        return float(slack + (rate + shown[0]) * (gradient + penalties))

    def _settle(self, kind: str, layer: int, true: Array, moved: Array) -> Array:
        """Notes a result's radius, and gives the one that it has once it is written down."""
        used: Array = self._once_written(moved, true, None)
        for key, typed in self.typed.items():
            if (key.kind, key.layer) == (kind, layer):
                place = self.worked.example, key.unit
                used[place] = self._once_written(moved[place], true[place], typed)
        self._made[kind, layer], self._used[kind, layer] = moved, used
        return used

    def _once_written(self, moved: Any, true: Any, typed: Typed | None) -> Any:
        if typed:
            # The learner goes on with what was typed, or with the calculator's longer number.
            return max(typed.error, min(moved, typed.error + typed.unit))
        return moved + np.maximum(self.unit / 2, self._shown(true))

    def _through(self, at: int, rule: Rule, true: Array, sums: Array, values: Array) -> Array:
        """How far a function of a layer's sums and values moves, when those move by their radii."""
        layer, z, a = self.network.layers[at], self.layers[at].sums, self.layers[at].values
        moved, keep = np.zeros_like(z), self.layers[at].keep
        rounding = 0 if keep is None else self._shown(keep) * np.abs(true)
        for function in {neuron.function for neuron in layer}:
            its = np.array([neuron.function is function for neuron in layer])
            for z_side, a_side in product((-1, 1), repeat=2):
                ends = (z + z_side * sums)[:, its], (a + a_side * values)[:, its]
                if keep is None:
                    end = rule(function, *ends)
                else:
                    end = rule(function, ends[0], function.value(ends[0])) * keep[:, its]
                moved[:, its] = np.fmax(moved[:, its], np.abs(end - true[:, its]))
        return moved + rounding

    def _inputs(self, at: int) -> Array:
        """With a column for the 1 that the bias is multiplied by."""
        values = self._used["activate", at - 1]
        return np.column_stack([values, np.zeros(len(values))])

    def _over_batch(self, each: Array) -> float:
        count = len(self.worked.rows)
        rest = 0.5 * 10.0**-self.decimals
        return float((each.mean() * count + rest) * self.worked.share)

    def _shown(self, numbers: Any) -> Any:
        """The panel shows its decimals, and never fewer than three digits."""
        size, half = np.abs(numbers), 0.5 * 10.0**-self.decimals
        return np.where(size < 1e5, np.minimum(half, 0.005 * size), 10 * half * size)


def _value(function: Activation, z: Array, _a: Array) -> Any:
    return function.value(z)


def _slope(function: Activation, z: Array, a: Array) -> Any:
    # A learner reads the slope of a crease off its sum, not off its value.
    return function.slope(z, function.value(z) if function.has_crease else a)


def _as_in_diagram(numbers: Array) -> Array:
    """The radius of given numbers. The diagram shows them with the fewest digits of any panel."""
    size = np.abs(numbers)
    shown = np.where(size < 100, np.round(numbers, 2), np.round(numbers))
    return np.where(size < 1e5, np.abs(shown - numbers), 0.05 * size)


def _product(a: Any, of_a: Any, b: Any, of_b: Any, times: Any = np.multiply) -> Array:
    """The radius of a × b, given the two and their radii."""
    return np.asarray(times(np.abs(a), of_b) + times(of_a, np.abs(b) + of_b))


def old_weights(weight: float, decimals: int) -> list[float]:
    """As it is, and as the walk-through, the Neuron tab and the diagram each show it."""
    shown = [rounded(weight, decimals), fixed(weight, 3), fixed(weight, 2), significant(weight, 2)]
    return [weight, *map(parse_number, shown[: 3 if 0.01 <= abs(weight) < 100 else 4])]

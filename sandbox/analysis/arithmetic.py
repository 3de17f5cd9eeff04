"""A trace written out as lines of arithmetic. Every result is read from the trace."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sandbox.analysis import names
from sandbox.analysis.neuron import added
from sandbox.analysis.trace import Stage, Trace
from sandbox.arrays import Array
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import BIAS, Edge, Node
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.notation import rounded

TITLES = {
    "sum": "weighted sums",
    "activate": "activations",
    "loss": "The loss",
    "error": "The output's error",
    "reweight": "reweight",
    "gate": "gate",
    "gradients": "The gradients",
    "update": "The update",
}
IDEAS = {
    "sum": "Each neuron weighs its inputs and adds its bias.",
    "activate": "The activation turns each sum into the neuron's value.",
    "loss": "One number says how far the outputs are from the targets.",
    "error": "How the loss changes with the output. This is what goes backward.",
    "reweight": "The errors go back along the same weights, not yet updated.",
    "gate": "Each neuron lets its error through in proportion to its slope.",
    "gradients": "A weight's gradient is the value going in times the δ coming back.",
    "update": "Only now do the numbers move, each against its gradient.",
}
# In terms of a neuron's sum z and value a.
SLOPES = {"sigmoid": "{a} × (1 − {a})", "tanh": "1 − {a}²", "sin": "cos({z})"}


class Key(NamedTuple):
    """Which number a line works out."""

    kind: str
    layer: int
    unit: int
    source: int = BIAS


class Line(NamedTuple):
    key: Key
    name: str
    # The right-hand side in symbols, and with the numbers put in.
    formula: str
    working: str
    value: float


class Term(NamedTuple):
    symbol: str
    value: float


def title(trace: Trace, stage: Stage) -> str:
    text = TITLES[stage.kind]
    layer = names.layer_name(trace.state.network, stage.layer).capitalize()
    return text if text[0].isupper() else f"{layer}: {text}"


class Arithmetic:
    def __init__(self, trace: Trace, decimals: int, most_terms: int) -> None:
        self.trace, self.state, self.network = trace, trace.state, trace.state.network
        self.backward, self.forward = trace.backward, trace.backward.forward
        self.decimals, self.most_terms = decimals, most_terms

    def nodes(self, stage: Stage) -> list[Node]:
        """The neurons that have lines at a stage, in the order that they are worked out."""
        layers = range(stage.layer, -1, -1) if stage.is_everywhere else [stage.layer]
        count = {at: 1 if stage.kind == "loss" else len(self.network.layers[at]) for at in layers}
        return [Node(at, unit) for at in layers for unit in range(count[at])]

    def lines(self, stage: Stage, node: Node) -> Iterator[Line]:
        write: Callable[[Node], Iterator[Line]] = getattr(self, f"_{stage.kind}")
        return write(node)

    def number(self, value: float) -> str:
        return rounded(value, self.decimals)

    def _sum(self, node: Node) -> Iterator[Line]:
        weights = [
            self._weight(Edge(*node, s)) for s in self._first(self.network.widths[node.layer])
        ]
        pairs = [(w, self._value(Node(node.layer - 1, s))) for s, w in enumerate(weights)]
        bias = self._weight(Edge(*node, BIAS))
        sides = self._sum_of(pairs, self.network.widths[node.layer], bias)
        yield self._line("sum", node, self._z(node), *sides)

    def _activate(self, node: Node) -> Iterator[Line]:
        neuron = self.network.neuron(node)
        form = "0 × {z}" if neuron.off else f"{neuron.function.label}({{z}})"
        terms = {"z": self._z(node)}
        if neuron.activation == "softmax":
            rivals = self._first(len(self.network.outputs))
            terms |= {f"z{unit}": self._z(Node(node.layer, unit)) for unit in rivals}
            parts = self._elided(
                [f"exp({{z{unit}}})" for unit in rivals], len(self.network.outputs)
            )
            form = f"exp({{z}}) / ({' + '.join(parts)})"
        yield self._line("activate", node, self._value(node), *self._fill(form, **terms))

    def _loss(self, node: Node) -> Iterator[Line]:
        trace, loss, outputs = self.trace, self.state.training.loss, self.network.outputs
        forms, terms = [], dict[str, Term]()
        for unit in self._first(len(outputs)):
            a, y = f"{{a{unit}}}", f"{{y{unit}}}"
            terms |= {f"a{unit}": self._value(Node(node.layer, unit)), f"y{unit}": self._y(unit)}
            forms.append(
                {
                    "softmax": f"−{y} × ln({a})",
                    "sigmoid": f"−{y} × ln({a}) − (1 − {y}) × ln(1 − {a})",
                    "tanh": f"−(1 + {y})/2 × ln((1 + {a})/2) − (1 − {y})/2 × ln((1 − {a})/2)",
                    "squared_error": f"({a} − {y})²",
                    "half_squared_error": f"½ × ({a} − {y})²",
                }[outputs[unit].activation if loss == "cross_entropy" else loss]
            )
        each = trace.objective.losses(self.forward)
        own = Term(f"L(row {trace.row + 1})" if len(trace.rows) > 1 else "L", each[trace.column])
        form = added(self._elided(forms, len(outputs)))
        yield self._line("loss", node, own, *self._fill(form, **terms))
        if len(trace.rows) > 1:
            parts = [self.number(value) for value in each[: self.most_terms]]
            yield self._line(
                "batch loss", node, Term("L", trace.loss), *self._over_batch("L(row)", parts)
            )

    def _error(self, node: Node) -> Iterator[Line]:
        loss = LOSSES[self.state.training.loss]
        form = "{a} − {y}" if loss.factor == 1 else f"{loss.factor:g} × ({{a}} − {{y}})"
        result = self._delta(node) if loss.cancels_slope else self._e(node)
        yield self._line(
            "error", node, result, *self._fill(form, a=self._value(node), y=self._y(node.unit))
        )

    def _reweight(self, node: Node) -> Iterator[Line]:
        count = len(self.network.layers[node.layer + 1])
        above = [Node(node.layer + 1, unit) for unit in self._first(count)]
        pairs = [(self._weight(Edge(*other, node.unit)), self._delta(other)) for other in above]
        yield self._line("reweight", node, self._e(node), *self._sum_of(pairs, count))

    def _gate(self, node: Node) -> Iterator[Line]:
        neuron, a, e = self.network.neuron(node), self._value(node), self._e(node)
        if neuron.activation == "softmax":
            values, errors = self.forward.values[-1], self.backward.errors[-1]
            mean = Term("Σ p × e", (values * errors)[:, self.trace.column].sum())
            sides = self._fill("{a} × ({e} − {mean})", a=a, e=e, mean=mean)
        else:
            slope = self._read("slope", self.backward.slopes, node)
            form = SLOPES.get(neuron.function.label, f"{neuron.function.label}′({{z}})")
            yield self._line("slope", node, slope, *self._fill(form, a=a, z=self._z(node)))
            sides = self._fill("{e} × {slope}", e=e, slope=slope)
        yield self._line("gate", node, self._delta(node), *sides)

    def _gradients(self, node: Node) -> Iterator[Line]:
        delta, deltas = self._delta(node), self.backward.deltas[node.layer][node.unit]
        for edge in self._incoming(node):
            sides = self._fill("{d}", d=delta)
            parts = [self.number(value) for value in deltas[: self.most_terms]]
            if edge.source != BIAS:
                sides = self._fill(
                    "{a} × {d}", a=self._value(Node(node.layer - 1, edge.source)), d=delta
                )
                below = self.forward.below[node.layer][edge.source]
                parts = [
                    self._times(a, d)
                    for a, d in zip(below, deltas[: self.most_terms], strict=False)
                ]
            if len(self.trace.rows) > 1:
                sides = self._over_batch(sides[0], parts)
            yield self._line("gradients", edge, self._gradient(edge), *sides)

    def _update(self, node: Node) -> Iterator[Line]:
        training, trainable = self.state.training, self.network.trainable
        optimiser, rate = OPTIMISERS[training.optimizer], Term("rate", training.learning_rate)
        for edge in self._incoming(node):
            w, g = self._weight(edge), self._gradient(edge)
            new = Term(f"new {w.symbol}", self.trace.after.network.weight(edge))
            terms, step = {"w": w, "rate": rate, "g": g}, "{g}"
            if edge.source != BIAS and (training.l2 or training.l1):
                terms |= {"l2": Term("L2", training.l2), "l1": Term("L1", training.l1)}
                penalties = " + {l2} × {w}" * bool(training.l2) + " + {l1} × sign({w})" * bool(
                    training.l1
                )
                step = f"({step}{penalties})"
            if optimiser.steer:
                direction = (w.value - new.value) / (rate.value or 1)
                terms["g"], step = Term(f"{optimiser.label}'s direction", direction), "{g}"
            form = (
                f"{{w}} − {{rate}} × {step}"
                if trainable[self.network.index(edge)]
                else "{w} (held)"
            )
            yield self._line("update", edge, new, *self._fill(form, **terms))

    def _line(
        self, kind: str, place: Node | Edge, result: Term, formula: str, working: str
    ) -> Line:
        return Line(Key(kind, *place), result.symbol, formula, working, float(result.value))

    def _fill(self, form: str, **terms: Term) -> tuple[str, str]:
        symbols = form.format_map({key: term.symbol for key, term in terms.items()})
        numbers = form.format_map({key: self._bracketed(term.value) for key, term in terms.items()})
        # A negative number needs no brackets at the start, or inside brackets of its own.
        return symbols, re.sub(r"(?:^|(?<=\())\((−[\d.e+−]+)\)(?!²)", r"\1", numbers)

    def _sum_of(
        self, pairs: Sequence[tuple[Term, Term]], count: int, *last: Term
    ) -> tuple[str, str]:
        symbols = self._elided([f"{a.symbol} × {b.symbol}" for a, b in pairs], count)
        numbers = self._elided([self._times(a.value, b.value) for a, b in pairs], count)
        return (
            " + ".join([*symbols, *(term.symbol for term in last)]),
            added([*numbers, *(self.number(term.value) for term in last)]),
        )

    def _over_batch(self, formula: str, parts: list[str]) -> tuple[str, str]:
        count, reduction = len(self.trace.rows), self.state.training.reduction
        total = added(self._elided(parts, count))
        return f"{reduction} of {formula}", f"({total}) / {count}" if reduction == "mean" else total

    def _times(self, a: float, b: float) -> str:
        return f"{self.number(a)} × {self._bracketed(b)}"

    def _bracketed(self, value: float) -> str:
        text = self.number(value)
        return f"({text})" if text.startswith("−") else text

    def _first(self, count: int) -> range:
        return range(min(count, self.most_terms))

    def _elided(self, parts: list[str], count: int) -> list[str]:
        return parts + ["…"] * (len(parts) < count)

    def _incoming(self, node: Node) -> list[Edge]:
        return [Edge(*node, source) for source in (*range(self.network.widths[node.layer]), BIAS)]

    def _read(self, letter: str, layers: Sequence[Array], node: Node) -> Term:
        value = layers[node.layer][node.unit, self.trace.column]
        return Term(f"{letter}({names.symbol(self.state, node)})", value)

    def _z(self, node: Node) -> Term:
        return self._read("z", self.forward.sums, node)

    def _e(self, node: Node) -> Term:
        return self._read("e", self.backward.errors, node)

    def _delta(self, node: Node) -> Term:
        return self._read("δ", self.backward.deltas, node)

    def _value(self, node: Node) -> Term:
        values = (
            self.forward.inputs if node.layer == names.INPUTS else self.forward.values[node.layer]
        )
        return Term(names.symbol(self.state, node), values[node.unit, self.trace.column])

    def _y(self, unit: int) -> Term:
        output = names.plain_symbol(self.state, Node(self.network.hidden_depth, unit))
        return Term(f"y{output[1:]}", self.forward.targets[unit, self.trace.column])

    def _weight(self, edge: Edge) -> Term:
        return Term(names.weight_symbol(self.state, edge), self.network.weight(edge))

    def _gradient(self, edge: Edge) -> Term:
        name = f"∂L/∂{names.weight_symbol(self.state, edge)}"
        return Term(name, self.trace.gradient[self.network.index(edge)])

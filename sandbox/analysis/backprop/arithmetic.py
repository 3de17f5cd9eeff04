"""A trace written out as lines of arithmetic. Every result is read from the trace."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.backprop.trace import Stage, Trace
from sandbox.analysis.neuron import added
from sandbox.arrays import Array
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.notation import counted, rounded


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
    # The line that works it out, unless it is given.
    key: Key | None = None


def title(trace: Trace, stage: Stage) -> str:
    layer = names.layer_name(trace.state.network, stage.layer).capitalize()
    return stage.words.title.format(layer=layer)


class Arithmetic:
    def __init__(
        self,
        trace: Trace,
        decimals: int,
        most_terms: int,
        learners: Mapping[Key, float | None] | None = None,
    ) -> None:
        """`learners` are results to write as the learner has them; None leaves the symbol."""
        self.learners = learners or {}
        self.trace, self.state, self.network = trace, trace.state, trace.state.network
        self.layers, self.example = trace.layers, trace.example
        self.decimals, self.most_terms = decimals, most_terms

    def nodes(self, stage: Stage) -> list[Node]:
        """The neurons that have lines at a stage, in the order that they are worked out."""
        layers = range(stage.layer, -1, -1) if stage.is_everywhere else [stage.layer]
        count = {at: 1 if stage.kind == "loss" else len(self.network.layers[at]) for at in layers}
        return [Node(at, unit) for at in layers for unit in range(count[at])]

    def lines(self, stage: Stage, node: Node) -> Iterator[Line]:
        writers = {
            "sum": self._sum,
            "activate": self._activate,
            "loss": self._loss,
            "error": self._error,
            "reweight": self._reweight,
            "gate": self._gate,
            "gradients": self._gradients,
            "update": self._update,
        }
        return writers[stage.kind](node)

    def number(self, value: float) -> str:
        return rounded(value, self.decimals)

    def _sum(self, node: Node) -> Iterator[Line]:
        sources = self._sources(node)
        pairs = [
            (self._weight(Edge(*node, s)), self._value(Node(node.layer - 1, s)))
            for s in sources[: self.most_terms]
        ]
        layer = self.layers[node.layer]
        products = layer.weights[:BIAS, node.unit] * layer.inputs[self.example, :BIAS]
        sides = self._sum_of(pairs, products[sources], self._weight(Edge(*node, BIAS)))
        yield self._line("sum", node, self._z(node), *sides)

    def _activate(self, node: Node) -> Iterator[Line]:
        neuron = self.network.neuron(node)
        form = "0 × {z}" if neuron.off else f"{neuron.function.label}({{z}})"
        terms = {"z": self._z(node)} | self._keep(node)
        form += " × {keep}" * ("keep" in terms)
        if neuron.function.spans_layer:
            rivals = self._first(len(self.network.outputs))
            terms |= {f"z{unit}": self._z(Node(node.layer, unit)) for unit in rivals}
            parts = [f"exp({{z{unit}}})" for unit in rivals]
            if len(self.network.outputs) > self.most_terms:
                parts.append("{rest}")
                terms["rest"] = self._rest(np.exp(self.layers[-1].sums[self.example]))
            form = f"exp({{z}}) / ({' + '.join(parts)})"
        yield self._line("activate", node, self._value(node), *self._fill(form, **terms))

    def _loss(self, node: Node) -> Iterator[Line]:
        trace, loss, outputs = self.trace, self.state.training.loss, self.network.outputs
        forms, terms = [], dict[str, Term]()
        for unit in self._first(len(outputs)):
            a, y = f"{{a{unit}}}", f"{{y{unit}}}"
            terms |= {f"a{unit}": self._value(Node(node.layer, unit)), f"y{unit}": self._y(unit)}
            terms[f"z{unit}"] = self._z(Node(node.layer, unit))
            forms.append(
                {
                    "softmax": f"−{y} × ln({a})",
                    "sigmoid": f"−{y} × ln({a}) − (1 − {y}) × ln(1 − {a})",
                    "tanh": f"−(1 + {y})/2 × ln((1 + {a})/2) − (1 − {y})/2 × ln((1 − {a})/2)",
                    "perceptron": f"({a} − {y}) × {{z{unit}}}",
                    "squared_error": f"({a} − {y})²",
                    "half_squared_error": f"½ × ({a} − {y})²",
                }[outputs[unit].activation if loss == "cross_entropy" else loss]
            )
        each = trace.loss_terms.sum(axis=1)
        is_batch = len(trace.rows) > 1
        symbol = f"L(row {trace.row + 1})" if is_batch else "L"
        own = Term(symbol, each[trace.example], Key("loss", *node))
        if len(outputs) > self.most_terms:
            forms.append("{rest}")
            terms["rest"] = self._rest(trace.loss_terms[self.example])
        yield self._line("loss", node, own, *self._fill(added(forms), **terms))
        if is_batch:
            parts = [
                self._text(own) if example == trace.example else self.number(value)
                for example, value in enumerate(each[: self.most_terms])
            ]
            sides = self._over_batch("L(row)", parts, each, trace.loss)
            yield self._line("batch loss", node, Term("L", trace.loss), *sides)

    def _error(self, node: Node) -> Iterator[Line]:
        loss = self.trace.loss_function
        factor = loss.error(1, 0)
        form = "{a} − {y}" if factor == 1 else f"{factor:g} × ({{a}} − {{y}})"
        result = self._delta(node) if loss.cancels_slope else self._e(node)
        yield self._line(
            "error", node, result, *self._fill(form, a=self._value(node), y=self._y(node.unit))
        )

    def _reweight(self, node: Node) -> Iterator[Line]:
        count = len(self.network.layers[node.layer + 1])
        above = [Node(node.layer + 1, unit) for unit in self._first(count)]
        pairs = [(self._weight(Edge(*other, node.unit)), self._delta(other)) for other in above]
        deltas = self.layers[node.layer + 1].deltas[self.example]
        products = self.network.blocks[node.layer + 1][node.unit] * deltas
        yield self._line("reweight", node, self._e(node), *self._sum_of(pairs, products))

    def _gate(self, node: Node) -> Iterator[Line]:
        neuron, a, e = self.network.neuron(node), self._value(node), self._e(node)
        layer = self.layers[node.layer]
        if neuron.function.spans_layer:
            mean = Term("Σ p × e", layer.values[self.example] @ layer.errors[self.example])
            sides = self._fill("{a} × ({e} − {mean})", a=a, e=e, mean=mean)
        else:
            slope = self._read("slope", layer.slopes, node, "slope")
            form = neuron.function.slope_text or f"{neuron.function.label}′({{z}})"
            if keep := self._keep(node):
                # The value on show is no longer f(z), so the slope cannot be worked from it.
                form = f"{neuron.function.label}′({{z}}) × {{keep}}"
            yield self._line("slope", node, slope, *self._fill(form, a=a, z=self._z(node), **keep))
            sides = self._fill("{e} × {slope}", e=e, slope=slope)
        yield self._line("gate", node, self._delta(node), *sides)

    def _gradients(self, node: Node) -> Iterator[Line]:
        delta, deltas = self._delta(node), self.layers[node.layer].deltas[:, node.unit]
        for edge in self._incoming(node):
            gradient, inputs = self._gradient(edge), self.layers[node.layer].inputs[:, edge.source]
            if edge.source == BIAS:
                sides = self._fill("{d}", d=delta)
                parts = [self.number(value) for value in deltas[: self.most_terms]]
            else:
                source = self._value(Node(node.layer - 1, edge.source))
                sides = self._fill("{a} × {d}", a=source, d=delta)
                parts = [
                    f"{self.number(a)} × {_bracketed(self.number(d))}"
                    for a, d in zip(inputs, deltas[: self.most_terms], strict=False)
                ]
            if len(self.trace.rows) > 1:
                sides = self._over_batch(sides[0], parts, inputs * deltas, gradient.value)
            yield self._line("gradients", edge, gradient, *sides)

    def _update(self, node: Node) -> Iterator[Line]:
        training, trainable = self.state.training, self.network.trainable
        optimiser, rate = OPTIMISERS[training.optimizer], Term("rate", training.learning_rate)
        for edge in self._incoming(node):
            w, g = self._weight(edge), self._gradient(edge)
            new = Term(f"new {w.symbol}", self.trace.after.network.weight(edge))
            terms, step = {"w": w, "rate": rate, "g": g}, "{g}"
            if edge.source != BIAS and (training.l2 or training.l1):
                terms |= {"l2": Term("L2", training.l2), "l1": Term("L1", training.l1)}
                penalties = {"{l2} × {w}": training.l2, "{l1} × sign({w})": training.l1}
                step = (
                    f"({' + '.join([step, *(term for term, size in penalties.items() if size)])})"
                )
            if optimiser.slots:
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
        numbers = form.format_map(
            {key: _bracketed(self._text(term)) for key, term in terms.items()}
        )
        # A negative number needs no brackets at the start, or inside brackets of its own.
        return symbols, re.sub(r"(?:^|(?<=\())\((−[\d.]+)\)(?!²)", r"\1", numbers)

    def _sum_of(
        self, pairs: Sequence[tuple[Term, Term]], products: Array, *last: Term
    ) -> tuple[str, str]:
        """`pairs` are the first few factors, and `products` those of all."""
        ends = [self._rest(products), *last] if len(products) > len(pairs) else last
        symbols = [f"{a.symbol} × {b.symbol}" for a, b in pairs]
        numbers = [f"{self._text(a)} × {_bracketed(self._text(b))}" for a, b in pairs]
        return (
            " + ".join([*symbols, *(term.symbol for term in ends)]),
            added([*numbers, *map(self._text, ends)]),
        )

    def _over_batch(
        self, formula: str, parts: list[str], each: Array, result: float
    ) -> tuple[str, str]:
        """`parts` are the first few rows' terms, and `each` their values."""
        count, reduction = len(self.trace.rows), self.state.training.reduction
        if count > len(parts):
            total = result * count if reduction == "mean" else result
            parts = [*parts, self.number(total - each[: len(parts)].sum())]
            formula += f", the last {counted(count - len(parts) + 1, 'row')} added up"
        total_text = added(parts)
        working = f"({total_text}) / {count}" if reduction == "mean" else total_text
        return f"{reduction} of {formula}", working

    def _rest(self, terms: Array) -> Term:
        """The terms that there is no room for, as one number, so that the line still adds up."""
        left_out = terms[self.most_terms :]
        return Term(f"({counted(len(left_out), 'more term')})", left_out.sum())

    def _text(self, term: Term) -> str:
        if term.key is None or term.key not in self.learners:
            return self.number(term.value)
        own = self.learners[term.key]
        return term.symbol if own is None else rounded(own, 12)

    def _sources(self, node: Node) -> list[int]:
        """Most pixels and letters are 0, so of those the largest come first."""
        inputs = self.layers[node.layer].inputs[self.example, :BIAS]
        if node.layer or not self.state.data.kind:
            return list(range(len(inputs)))
        return list(map(int, np.argsort(-inputs, kind="stable")))

    def _incoming(self, node: Node) -> list[Edge]:
        return [Edge(*node, source) for source in (*self._sources(node), BIAS)]

    def _first(self, count: int) -> range:
        return range(min(count, self.most_terms))

    def _read(self, letter: str, numbers: Array, node: Node, kind: str) -> Term:
        value = numbers[self.example, node.unit]
        return Term(f"{letter}({names.symbol(self.state, node)})", value, Key(kind, *node))

    def _keep(self, node: Node) -> dict[str, Term]:
        """Under dropout, what a hidden neuron's value and slope are multiplied by."""
        if (keep := self.layers[node.layer].keep) is None:
            return {}
        factor = keep[self.example, node.unit]
        return {"keep": Term("1/(1 − dropout)" if factor else "0 (dropped)", factor)}

    def _z(self, node: Node) -> Term:
        return self._read("z", self.layers[node.layer].sums, node, "sum")

    def _e(self, node: Node) -> Term:
        is_output = node.layer == self.network.hidden_depth
        return self._read(
            "e", self.layers[node.layer].errors, node, "error" if is_output else "reweight"
        )

    def _delta(self, node: Node) -> Term:
        is_error = (
            node.layer == self.network.hidden_depth and self.trace.loss_function.cancels_slope
        )
        return self._read(
            "δ", self.layers[node.layer].deltas, node, "error" if is_error else "gate"
        )

    def _value(self, node: Node) -> Term:
        values = (
            self.layers[0].inputs if node.layer == names.INPUTS else self.layers[node.layer].values
        )
        return Term(
            names.symbol(self.state, node),
            values[self.example, node.unit],
            Key("activate", *node),
        )

    def _y(self, unit: int) -> Term:
        output = names.plain_symbol(self.state, Node(self.network.hidden_depth, unit))
        return Term(f"y{output[1:]}", self.trace.targets[self.example, unit])

    def _weight(self, edge: Edge) -> Term:
        return Term(names.weight_symbol(self.state, edge), self.network.weight(edge))

    def _gradient(self, edge: Edge) -> Term:
        name = f"∂L/∂{names.weight_symbol(self.state, edge)}"
        return Term(name, self.trace.gradient[self.network.index(edge)], Key("gradients", *edge))


def _bracketed(number: str) -> str:
    return f"({number})" if number.startswith("−") or "×" in number else number

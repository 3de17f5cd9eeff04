"""The figures that an exercise's text can quote from the live network, as Markdown."""

import re
from collections.abc import Callable, Iterable
from functools import partial, reduce

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.backprop.trace import Trace, trace
from sandbox.analysis.flow import gains
from sandbox.analysis.neuron import added
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array
from sandbox.engine.places import BIAS, Node
from sandbox.engine.running.batches import batch_rows
from sandbox.engine.running.inference import layer_outputs
from sandbox.exercises.measures import MEASURES, LearnerActivity
from sandbox.notation import as_markdown_text, fixed, rounded, significant

MOST_LISTED = 16
# Takes the decimals asked for, as in {loss:4}. None where the figure does not apply.
Figure = Callable[[Snapshot, int], str | None]


def fill(text: str, snapshot: Snapshot, activity: LearnerActivity) -> str:
    """Braces around a name that is no figure stay."""

    def figure(match: re.Match[str]) -> str:
        name, decimals = match[1], match[2]
        found: str | None
        if name == "seeds":
            found = activity.sweep or "No seeds have been tried yet"
        elif name in FIGURES:
            found = FIGURES[name](snapshot, int(decimals or 3)) if len(snapshot.data) else None
        elif measure := MEASURES.get(name):
            value = measure.read(snapshot, activity)
            write = partial(fixed, decimals=int(decimals)) if decimals else measure.unit.write
            found = None if value is None else write(value)
        else:
            return match[0]
        return "–" if found is None else as_markdown_text(found)

    return re.sub(r"\{(\w+)(?::(\d))?\}", figure, text)


def _listed(values: Iterable[float], decimals: int) -> str:
    return ", ".join(fixed(value, decimals) for value in list(values)[:MOST_LISTED])


def _plain(value: float, decimals: int) -> str:
    return rounded(round(value, decimals), decimals)


def _point(values: Iterable[float], decimals: int) -> str:
    """With spaces at which no line breaks."""
    return "(" + ",\N{NO-BREAK SPACE}".join(_plain(value, decimals) for value in values) + ")"


def _right(snapshot: Snapshot, _decimals: int) -> str:
    rows = snapshot.data.training_rows
    return f"{np.count_nonzero(~snapshot.wrong[rows]):,} of {len(rows):,}"


def _hidden_values(snapshot: Snapshot, decimals: int) -> str:
    rows = snapshot.shown[0].values[:MOST_LISTED, :MOST_LISTED].round(decimals).tolist()
    return ", ".join(_point(row, decimals) for row in rows)


def _output_weights(snapshot: Snapshot, decimals: int) -> str:
    return _listed(snapshot.network.blocks[-1][:BIAS].flat, decimals)


def _bias_interval(snapshot: Snapshot, decimals: int) -> str | None:
    """Every output bias at which all rows are right, with the other numbers as they are."""
    data, network = snapshot.data, snapshot.network
    labels, output = data.labels, network.outputs[0]
    if len(data.classes) != 2 or len(network.outputs) > 1 or labels.all() or not labels.any():
        return None
    if output.activation == "sin":
        # It is right again on every turn, so no one interval holds them all.
        return None
    sums = layer_outputs(network, data.x)[0][:, 0]
    unbiased = sums - network.blocks[-1][BIAS, 0] - output.function.deciding_sum
    low, high = -unbiased[labels == 1].min(), -unbiased[labels == 0].max()
    if low >= high:
        return "no value at all"
    return f"from {rounded(low, decimals)} up to, but not including, {rounded(high, decimals)}"


def _weighted(snapshot: Snapshot, layer: int, weights: Iterable[float], decimals: int) -> list[str]:
    terms = enumerate(list(weights)[:MOST_LISTED])
    written = (
        f"{_plain(w, decimals)}·{names.symbol(snapshot.state, Node(layer, at))}" for at, w in terms
    )
    return [re.sub("^(−?)1·", r"\1", term) for term in written]


def _output_line(snapshot: Snapshot, decimals: int) -> str | None:
    """Where the output decides, scaled so that its first weight is 1."""
    network = snapshot.network
    *weights, bias = network.blocks[-1][:, 0].tolist()
    bias -= network.outputs[0].function.deciding_sum if len(snapshot.data.classes) == 2 else 0
    if not weights[0]:
        return None
    terms = _weighted(snapshot, network.hidden_depth - 1, np.divide(weights, weights[0]), decimals)
    return f"{added(terms)} = {_plain(-bias / weights[0], decimals)}"


def _equivalent_layer(snapshot: Snapshot, decimals: int) -> str | None:
    network = snapshot.network
    if any(
        neuron.activation != "linear" or neuron.off
        for layer in network.layers[:-1]
        for neuron in layer
    ):
        return None
    # With a column that passes the 1 of the biases on, layers compose by multiplying.
    squares = (np.column_stack([block, np.eye(len(block))[BIAS]]) for block in network.blocks)
    *weights, bias = reduce(np.matmul, squares)[:, 0].tolist()
    return added([*_weighted(snapshot, names.INPUTS, weights, decimals), _plain(bias, decimals)])


def _gradient_norms(snapshot: Snapshot, _decimals: int) -> str | None:
    """Of the first, the middle and the last hidden layer."""
    depth, norms = snapshot.network.hidden_depth, snapshot.metrics.gradient_norms
    layers = sorted({1, max(depth // 2, 1), depth}) if depth else []
    return ", ".join(f"layer {n}: {significant(norms[n - 1])}" for n in layers) or None


def _slope_factors(snapshot: Snapshot, decimals: int) -> str | None:
    slopes = gains(snapshot).slopes
    return (
        f"{fixed(slopes.min(), decimals)} to {fixed(slopes.max(), decimals)}"
        if len(slopes)
        else None
    )


def _first_row(read: Callable[[Trace], Array]) -> Figure:
    def figure(snapshot: Snapshot, decimals: int) -> str:
        return _listed(read(trace(snapshot.state, 0))[0], decimals)

    return figure


def _output_numbers(snapshot: Snapshot, decimals: int) -> str:
    *weights, bias = (_plain(n, decimals) for n in snapshot.network.blocks[-1][:, 0].tolist())
    return f"weights {', '.join(weights[:MOST_LISTED])} and bias {bias}"


def _next_row(snapshot: Snapshot, decimals: int) -> str | None:
    """The first row of the next step, with the class that it has and the one that it gets."""
    state, data = snapshot.state, snapshot.data
    if not (data.classes and len(data.training_rows)):
        return None
    row = data.training_rows[batch_rows(state, state.step)[0]]
    inputs = _point(data.x[row, :MOST_LISTED].tolist(), decimals)
    said, wanted = data.classes[snapshot.predicted[row]], data.classes[data.labels[row]]
    return f"{inputs}, where it answers {said} and " + (
        "is right" if said == wanted else f"should answer {wanted}"
    )


FIGURES: dict[str, Figure] = {
    "right": _right,
    "outputs": lambda snapshot, decimals: _listed(snapshot.outputs[:MOST_LISTED].flat, decimals),
    "hidden_values": _hidden_values,
    "output_weights": _output_weights,
    "output_numbers": _output_numbers,
    "next_row": _next_row,
    "slope": lambda snapshot, decimals: _plain(float(snapshot.gradient[0]), decimals),
    "weight": lambda snapshot, decimals: _plain(float(snapshot.network.parameters[0]), decimals),
    "bias_interval": _bias_interval,
    "output_line": _output_line,
    "equivalent_layer": _equivalent_layer,
    "gradient_norms": _gradient_norms,
    "slope_factors": _slope_factors,
    "first_outputs": _first_row(lambda worked: worked.layers[-1].values),
    "first_targets": _first_row(lambda worked: worked.targets),
    "first_errors": _first_row(lambda worked: worked.layers[-1].deltas),
}

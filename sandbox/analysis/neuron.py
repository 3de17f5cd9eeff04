"""One neuron close up: its formula, its curve, and where the data falls on it."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.snapshot import Example, Snapshot, distinct_rows
from sandbox.arrays import Array, clip_for_drawing
from sandbox.editing.scaling import unscaled
from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.places import Edge, Node
from sandbox.engine.running.inference import layer_outputs
from sandbox.engine.state import State
from sandbox.notation import fixed, significant

MOST_TERMS = 8
BINS, FAVOURITES = 36, 24


class Response(NamedTuple):
    """Over sums from −reach to reach."""

    reach: float
    value: Array
    slope: Array
    # The share of the tallest bin that each bin of the data's sums has.
    histogram: Array
    # The sum and the value of the example that is going through, if one is.
    marked: Array | None


class CloseUp(NamedTuple):
    node: Node
    # Of its weights, then its bias; none without training rows.
    gradients: tuple[float, ...]
    response: Response
    is_estimate: bool
    # Of the rows on show, those that give it the largest values, and those values.
    favourites: tuple[tuple[int, float], ...] = ()
    rows_on_show: int = 0


def close_up(snapshot: Snapshot, node: Node, example: Example | None = None) -> CloseUp:
    column = snapshot.network.split(snapshot.gradient)[node.layer][:, node.unit]
    gradients = () if snapshot.metrics.loss is None else tuple(column.tolist())
    found = CloseUp(node, gradients, response(snapshot, node, example), snapshot.is_estimate)
    if not snapshot.data.kind:
        return found
    return found._replace(
        favourites=favourites(snapshot, node), rows_on_show=len(snapshot.shown_rows)
    )


def favourites(snapshot: Snapshot, node: Node) -> tuple[tuple[int, float], ...]:
    """By their sums, which still differ where the values have all reached 1."""
    layer, among = snapshot.shown[node.layer], distinct_rows(snapshot.data)
    ranked = layer.values if snapshot.network.neuron(node).function.spans_layer else layer.sums
    best = among[np.argsort(-ranked[among, node.unit], kind="stable")[:FAVOURITES]]
    return tuple(
        zip(snapshot.shown_rows[best].tolist(), layer.values[best, node.unit].tolist(), strict=True)
    )


def in_own_units(state: State, node: Node) -> list[str]:
    """Its `formulas` without the scaling, if that changes them and can be taken out."""
    network = state.network
    is_scaled = node.layer == 0 and network.encoding.inputs
    is_scaled = is_scaled or (node.layer == network.hidden_depth and network.encoding.targets)
    if not is_scaled or not (plain := unscaled(network)):
        return []
    return formulas(replace(state, network=plain), node, _three_digits)


def _three_digits(value: float) -> str:
    return fixed(value) if 0.9995 <= abs(value) < 1e6 else significant(value)


def formulas(state: State, node: Node, write: Callable[[float], str] = fixed) -> list[str]:
    """The neuron's formula, then ever shorter forms of it."""
    column, neuron = state.network.blocks[node.layer][:, node.unit], state.network.neuron(node)
    terms = [
        f"{write(weight)}·{names.source_symbol(state, Edge(*node, source))}"
        for source, weight in enumerate(column[:-1][:MOST_TERMS].tolist())
    ]
    if neuron.off:
        return [f"{names.symbol(state, node)} = 0, while it is switched off"]
    form = "{}" if neuron.activation == "linear" else neuron.function.label + "({})"
    if state.data.kind and node.layer == 0:
        # The first few inputs are a blank corner, and would say nothing.
        return [f"{names.symbol(state, node)} = {form.format(added(['Σ w·x', write(column[-1])]))}"]
    sums = (
        added([*terms[:count], *(["…"] if count < len(column) - 1 else []), write(column[-1])])
        for count in range(len(terms), 0, -1)
    )
    return [f"{names.symbol(state, node)} = {form.format(total)}" for total in sums]


def added(terms: list[str]) -> str:
    """A sum as it is written by hand: "a − b", not "a + −b"."""
    rest = (f" − {term[1:]}" if term.startswith("−") else f" + {term}" for term in terms[1:])
    return terms[0] + "".join(rest)


def response(snapshot: Snapshot, node: Node, example: Example | None = None) -> Response:
    function, sums = snapshot.network.neuron(node).function, snapshot.shown[node.layer].sums
    if example is not None:
        sums = np.vstack(
            [sums, layer_outputs(snapshot.network, np.array([example]), node.layer)[0]]
        )
    own = clip_for_drawing(sums[:, node.unit])
    if function.spans_layer:
        # Against all its rivals together, a softmax output is a sigmoid.
        function = ACTIVATIONS["sigmoid"]
        own = clip_for_drawing(
            own - np.logaddexp.reduce(np.delete(sums, node.unit, axis=1), axis=1)
        )
    reach = float(2 ** np.ceil(np.log2(max(4.0, 1.02 * np.abs(own).max(initial=0)))))
    # Denser near 0, where the curves bend.
    z = np.linspace(-1, 1, 121) ** 3 * reach
    a, slope = np.empty((2, len(z)))
    a[:] = function.value(z)
    slope[:] = function.slope(z, a)
    marked = None
    if example is not None:
        marked, own = np.append(own[-1], function.value(own[-1:])), own[:-1]
    bins = ((own / reach + 1) * (BINS / 2)).astype(np.intp)
    counts = np.bincount(bins, minlength=BINS)
    value, slope = (np.column_stack([z, curve]) for curve in (a, slope))
    return Response(reach, value, slope, counts / max(counts.max(), 1), marked)

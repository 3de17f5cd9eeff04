"""A whole training step as Markdown: worked out, or with blanks as a worksheet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sandbox import limits
from sandbox.analysis import names
from sandbox.analysis.backprop.arithmetic import Arithmetic, title
from sandbox.analysis.backprop.trace import Trace, stages
from sandbox.engine.losses import LOSSES
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.running.objective import Objective
from sandbox.notation import as_markdown_text

DECIMALS, MOST_TERMS = 9, 64
MOST_PARAMETERS = 20_000
BLANK = "__________"


def markdown(trace: Trace, with_answers: bool = True, heading: str = "") -> str:
    limits.require(trace.state.network.parameters.size, MOST_PARAMETERS, "parameters to write out")
    with np.errstate(all="ignore"):
        blocks = list(
            _blocks(trace, Arithmetic(trace, DECIMALS, MOST_TERMS), with_answers, heading)
        )
    # A plain minus sign can be pasted into a calculator.
    return "\n\n".join(blocks).replace("−", "-") + "\n"


def _blocks(
    trace: Trace, arithmetic: Arithmetic, with_answers: bool, heading: str
) -> Iterator[str]:
    state, number = trace.state, arithmetic.number
    heading = as_markdown_text(heading or "One training step")
    yield f"# {heading}{'' if with_answers else ': worksheet'}"
    yield from _given(trace, arithmetic)
    for count, stage in enumerate(stages(state), start=1):
        yield f"## {count}. {title(trace, stage)}"
        yield stage.words.idea
        lines = [line for node in arithmetic.nodes(stage) for line in arithmetic.lines(stage, node)]
        written = []
        for line in lines:
            sides = [line.working, number(line.value)] if with_answers else [BLANK]
            written.append(" = ".join(dict.fromkeys([line.name, line.formula, *sides])))
        yield _code(written)
        if stage.kind == "gradients" and with_answers:
            estimate = trace.finite_difference(Edge(*lines[0].key[1:]))
            yield "As a check, nudge the first of these both ways and see how the loss changes:"
            yield _code([f"{lines[0].name} ≈ {number(estimate)}"])
    after = Objective(replace(trace.batch, network=trace.after.network)).evaluate().metrics.loss
    yield "## The loss after the update"
    yield _code([f"L = {number(after or 0) if with_answers else BLANK}"])


def _given(trace: Trace, arithmetic: Arithmetic) -> Iterator[str]:
    state, number = trace.state, arithmetic.number
    network, training = state.network, state.training
    batch = f", in a batch of {len(trace.rows):,}" if len(trace.rows) > 1 else ""
    yield (
        f"Row {trace.row + 1}{batch}, at step {state.step:,}. "
        f"{LOSSES[training.loss].label}; {OPTIMISERS[training.optimizer].label.lower()} "
        f"at rate {training.learning_rate:g}; L2 {training.l2:g}, L1 {training.l1:g}. "
        "A neuron's sum is z, its error e is ∂L/∂value, and its δ is ∂L/∂z."
    )
    if state.drops_out:
        yield f"Dropout is {training.dropout:g}. The loss after the update drops nothing."
    if trace.is_held_out:
        yield "This row is held out, so training never makes this step."
    yield "## Given"
    lines = []
    for example, row in enumerate(trace.rows[:MOST_TERMS].tolist()):
        inputs = enumerate(trace.layers[0].inputs[example, :BIAS].tolist())
        given = [f"{names.symbol(state, Node(names.INPUTS, at))} = {number(x)}" for at, x in inputs]
        wanted = ", ".join(map(number, trace.targets[example].tolist()))
        lines.append(f"row {row + 1}: {', '.join(given)}; y = {wanted}")
    for at, layer in enumerate(network.layers):
        for unit, neuron in enumerate(layer):
            edges = network.incoming(Node(at, unit))
            given = [
                f"{names.weight_symbol(state, e)} = {number(network.weight(e))}" for e in edges
            ]
            name = names.symbol(state, Node(at, unit))
            lines.append(f"{name}, {neuron.function.label}: {', '.join(given)}")
    yield _code(lines)


def _code(lines: list[str]) -> str:
    """Indented, because no name that a user chose can close an indented block."""
    return "\n".join("    " + " ".join(line.split()) for line in lines)

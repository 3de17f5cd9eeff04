"""One stage of the backprop walk-through, as the panel and the diagram show it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.analysis.backprop.arithmetic import Arithmetic, Key, Line, title
from sandbox.analysis.backprop.marking import Verdict, mark, stage_of
from sandbox.analysis.backprop.trace import Stage, Trace, stages, trace
from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.pictures.diagram import (
    NO_PICTURES,
    DiagramData,
    dropped_nodes,
    plain_pictures,
)
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.running.batches import batch_rows
from sandbox.engine.state import State
from sandbox.notation import parse_number

MOST_TERMS, MOST_LINES = 4, 17
FORWARD = ("sum", "activate")


class Walk(NamedTuple):
    # The shape that it began on; another shape starts it again.
    widths: tuple[int, ...]
    stage: int = 0
    whole_batch: bool = False
    # The learner works the numbers out, so none may be given away.
    is_quiz: bool = False


class Sheet(NamedTuple):
    walk: Walk
    title: str
    idea: str
    lines: list[Line]
    row: int
    is_held_out: bool
    # The selected gradient's line, and the same slope measured by finite differences.
    estimate: tuple[Line, float] | None
    verdict: Verdict
    # The stage and the neuron of the first wrong number.
    wrong_place: tuple[int, Node] | None


def walked_row(state: State, walk: Walk, row: int | None) -> int | None:
    """The row that is asked for, unless the walk has to take another."""
    if not len(rows := state.data.training_rows):
        return None
    if walk.whole_batch:
        rows = rows[batch_rows(state, state.step)]
    return row if row is not None and (row in rows or not walk.whole_batch) else int(rows[0])


def node_at(state: State, stage: Stage, selected: Node | Edge | None) -> Node:
    """The selected neuron, or its nearest neighbour in the layer that the stage is about."""
    layer = selected.layer if selected and stage.is_everywhere else stage.layer
    return Node(layer, min(selected.unit if selected else 0, len(state.network.layers[layer]) - 1))


def stage_for(state: State, walk: Walk, node: Node) -> int:
    """The stage like the present one that is about a neuron's layer."""
    order = stages(state)
    now = order[walk.stage]
    if now.is_everywhere or now.layer == node.layer:
        return walk.stage
    alike = [
        stage
        for stage in order
        if stage.layer == node.layer and stage.is_backward == now.is_backward
    ]
    return order.index(max(alike, key=lambda stage: stage.kind == now.kind))


def sheet(
    snapshot: Snapshot,
    walk: Walk | None,
    row: int | None,
    selected: Node | Edge | None,
    decimals: int,
    entries: tuple[tuple[Key, str], ...],
) -> Sheet | None:
    if not walk or not len(snapshot.data.training_rows):
        return None
    worked, order = _traced(snapshot.state, row, walk.whole_batch), stages(snapshot.state)
    stage = order[walk.stage]
    node = node_at(snapshot.state, stage, selected)
    node = node._replace(unit=0) if stage.kind == "loss" else node
    arithmetic = Arithmetic(worked, decimals, MOST_TERMS)
    nodes = _asked(arithmetic, stage, node) if walk.is_quiz else [node]
    lines = [line for each in nodes for line in arithmetic.lines(stage, each)]
    if walk.is_quiz:
        # What this stage asks for stays a symbol until it is typed. Skipped results are given.
        learners: dict[Key, float | None] = dict.fromkeys(line.key for line in lines)
        learners |= {key: parse_number(text) for key, text in entries}
        arithmetic = Arithmetic(worked, decimals, MOST_TERMS, learners)
        lines = [line for each in nodes for line in arithmetic.lines(stage, each)]
    source = selected.source if isinstance(selected, Edge) and stage.is_everywhere else 0
    chosen = lines[source]
    if len(lines) > MOST_LINES:
        lines = list(dict.fromkeys([chosen, *lines[: MOST_LINES - 2], lines[-1]]))
    estimate = None
    if stage.kind == "gradients" and not walk.is_quiz:
        estimate = chosen, worked.finite_difference(Edge(*node, source))
    verdict = mark(worked, dict(entries), decimals)
    place = None
    if wrong := verdict.wrong:
        place = order.index(stage_of(worked, wrong.key)), Node(wrong.key.layer, wrong.key.unit)
    heading, idea = title(worked, stage), stage.words.idea
    return Sheet(
        walk, heading, idea, lines, worked.row, worked.is_held_out, estimate, verdict, place
    )


def staged(snapshot: Snapshot, walk: Walk, row: int | None) -> DiagramData:
    """The diagram's numbers at one stage. Those not yet worked out are NaN."""
    state, network = snapshot.state, snapshot.network
    worked = _traced(state, row, walk.whole_batch)
    stage = stages(state)[walk.stage]
    layers, example = worked.layers, worked.example
    values: list[Array] = [np.full(width, np.nan) for width in network.widths]
    values[0] = layers[0].inputs[example, :BIAS]
    # A neuron takes the colour of its value once the walk has worked that out.
    reached = stage.layer + (stage.kind != "sum") if stage.kind in FORWARD else len(layers)
    reached = 0 if walk.is_quiz else reached
    known = [
        values[0],
        *(layer.values[example] for layer in layers[:reached]),
        *values[reached + 1 :],
    ]
    found = None if snapshot.is_estimate else health(snapshot)
    colours = NO_PICTURES if state.data.kind else plain_pictures(snapshot, known)
    picture = DiagramData(
        colours, network.blocks, values, "weights", found, row=worked.row, stage=stage
    )
    if worked.keep is not None:
        picture = picture._replace(dropped=dropped_nodes(state, worked.keep[example]))
    if walk.is_quiz:
        return picture
    if stage.kind == "gradients":
        return picture._replace(
            mode="gradients", numbers=network.split(worked.gradient), values=None
        )
    if stage.kind == "update":
        return picture._replace(numbers=worked.after.network.blocks, values=None)
    at = stage.layer
    if stage.is_backward:
        values[0] = np.full(network.inputs, np.nan)
        values[at + 2 :] = [later.deltas[example] for later in layers[at + 1 :]]
        own = layers[at].deltas if stage.kind == "gate" else layers[at].errors
    else:
        values[1 : at + 1] = [earlier.values[example] for earlier in layers[:at]]
        own = layers[at].sums if stage.kind == "sum" else layers[at].values
    values[at + 1] = own[example]
    return picture


def _asked(arithmetic: Arithmetic, stage: Stage, selected: Node) -> list[Node]:
    """The neurons whose results the later lines write out, and the selected one."""
    return (
        [selected]
        if stage.is_everywhere
        else sorted({*arithmetic.nodes(stage)[:MOST_TERMS], selected})
    )


@lru_cache(maxsize=1)
def _traced(state: State, row: int | None, whole_batch: bool) -> Trace:
    return trace(state, row, whole_batch)

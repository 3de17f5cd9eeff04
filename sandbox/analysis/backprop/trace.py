"""One training step with every intermediate number, as the engine's own passes record them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Array, Indexes
from sandbox.engine.losses import LOSSES, Loss
from sandbox.engine.passes import LayerRecord
from sandbox.engine.places import Edge
from sandbox.engine.running.batches import batch_rows
from sandbox.engine.running.buffers import replay
from sandbox.engine.running.dropout import DropoutObjective, keeps
from sandbox.engine.running.objective import Objective
from sandbox.engine.running.trainer import require_training_rows, train
from sandbox.engine.state import State
from sandbox.errors import InputError

# Of a larger batch, only this many examples are kept to show; its gradient is still of them all.
MOST_KEPT = 512


class Words(NamedTuple):
    title: str
    idea: str
    # What the diagram shows meanwhile.
    hint: str


# fmt: off
STAGE_KINDS = {
    "sum": Words("{layer}: weighted sums", "Each neuron weighs its inputs and adds its bias.",
                 "Forward. The lit layer shows its sums, z."),
    "activate": Words("{layer}: activations",
                      "The activation turns each sum into the neuron's value.",
                      "Forward. Neurons show their values."),
    "loss": Words("The loss", "One number says how far the outputs are from the targets.",
                  "Forward. Neurons show their values."),
    "error": Words("The output's error",
                   "How the loss changes with the output. This is what goes backward.",
                   "Backward. The output shows its error."),
    "reweight": Words("{layer}: reweight",
                      "The errors go back along the same weights, not yet updated.",
                      "Backward. The lit layer shows its errors, e."),
    "gate": Words("{layer}: gate", "Each neuron lets its error through in proportion to its slope.",
                  "Backward. Neurons show their δ."),
    "gradients": Words("The gradients",
                       "A weight's gradient is the value going in times the δ coming back.",
                       "Edges show their gradients."),
    "update": Words("The update", "Only now do the numbers move, each against its gradient.",
                    "Edges show the weights as they will be."),
}
# fmt: on


class Stage(NamedTuple):
    kind: str
    layer: int

    @property
    def words(self) -> Words:
        return STAGE_KINDS[self.kind]

    @property
    def is_backward(self) -> bool:
        return self.kind in ("error", "reweight", "gate")

    @property
    def edge_layer(self) -> int | None:
        """The layer whose edges carry something at this stage, if one's do."""
        return {"sum": self.layer, "reweight": self.layer + 1}.get(self.kind)

    @property
    def is_everywhere(self) -> bool:
        return self.kind in ("gradients", "update")


def stages(state: State) -> list[Stage]:
    last = state.network.hidden_depth
    forward = [Stage(kind, at) for at in range(last + 1) for kind in ("sum", "activate")]
    output = (
        ["loss", "error"]
        if LOSSES[state.training.loss].cancels_slope
        else ["loss", "error", "gate"]
    )
    back = [Stage(kind, at) for at in reversed(range(last)) for kind in ("reweight", "gate")]
    ends = [Stage("gradients", last), Stage("update", last)]
    return [*forward, *(Stage(kind, last) for kind in output), *back, *ends]


class Trace(NamedTuple):
    state: State
    # The same project with only the batch for data, and the records of the passes over it.
    batch: State
    layers: list[LayerRecord]
    targets: Array
    # The rows of the batch, and which of them is worked out in full.
    rows: Indexes
    example: int
    loss: float
    gradient: Array
    after: State
    # Under dropout, with a row for each of `rows`.
    keep: Array | None = None

    @property
    def row(self) -> int:
        return int(self.rows[self.example])

    @property
    def is_held_out(self) -> bool:
        """Its step can be worked out, but must not be made."""
        return bool(self.state.data.held_out[self.row])

    @property
    def loss_function(self) -> Loss:
        return LOSSES[self.state.training.loss]

    @property
    def loss_terms(self) -> Array:
        """Each output's part of each example's loss."""
        output, neurons = self.layers[-1], self.state.network.outputs
        return np.asarray(
            self.loss_function.terms(neurons, output.sums, output.values, self.targets)
        )

    @property
    def share(self) -> float:
        """How much of one example's loss goes into that of the batch."""
        return 1 / len(self.rows) if self.state.training.reduction == "mean" else 1.0

    def finite_difference(self, edge: Edge) -> float:
        """The slope of the loss, from nudging one number both ways. No backward pass is used."""
        objective, index = _objective(self.batch, self.keep), self.state.network.index(edge)
        weight = float(objective.parameters[index])
        nudge, losses = 1e-5 * max(1, abs(weight) / 100), []
        for moved in (weight + nudge, weight - nudge):
            objective.parameters[index] = moved
            losses.append(float(objective.loss(objective.training_table)))
        return (losses[0] - losses[1]) / (2 * nudge)


@np.errstate(all="ignore")
def trace(state: State, row: int | None = None, whole_batch: bool = False) -> Trace:
    """Of the batch that Step would take next, or else of one row as a batch of its own."""
    data = state.data
    if whole_batch or row is None:
        require_training_rows(state)
    if row is not None and not 0 <= row < len(data):
        raise InputError(f"there is no row {row + 1}; the data has {len(data):,}")
    position = 0
    if whole_batch:
        rows = data.training_rows[batch_rows(state, state.step)]
        # The row that is asked for has to be among those that are kept.
        position = int(np.argmax(rows == row))
        position *= position >= MOST_KEPT
        rows = np.roll(rows, -position)
    else:
        rows = data.training_rows[:1] if row is None else np.array([row])
    batch = replace(
        state,
        data=replace(data, x=data.x[rows], y=data.y[rows], held_out=np.zeros(len(rows), bool)),
        training=replace(state.training, batch_size=None, stop_at_loss=None, patience=None),
    )
    stepping, keep = state if whole_batch else batch, None
    stepped = train(stepping, 1).state
    if state.drops_out:
        keep = np.roll(next(keeps(stepping))[: len(rows)], -position, axis=0)
    after = replace(stepped, data=data, training=state.training)

    objective = _objective(batch, keep)
    loss = float(objective.differentiate(objective.training_table))
    gradient = objective.gradient.copy()
    kept = objective.training_table[:MOST_KEPT]
    buffers = objective.buffers(len(kept))
    buffers.examples[...] = kept
    if keep is not None and buffers.keep is not None:
        buffers.keep[...] = keep[:MOST_KEPT]
    replay(buffers.calls)
    example = int(np.argmax(rows[:MOST_KEPT] == row))
    return Trace(
        state, batch, buffers.layers, buffers.targets, rows, example, loss, gradient, after, keep
    )


def _objective(batch: State, keep: Array | None) -> Objective:
    return Objective(batch) if keep is None else DropoutObjective(batch, keep)


def step_on_row(state: State, row: int | None) -> State:
    worked = trace(state, row)
    if worked.is_held_out:
        raise InputError(f"row {worked.row + 1} is held out, so training never sees it")
    return worked.after

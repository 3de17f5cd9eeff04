"""Sweeps over seeds, and over the values of one setting."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sandbox import limits
from sandbox.analysis.diagnosis.yardsticks import has_succeeded
from sandbox.analysis.pictures.curves import decades, log_curve, logarithm, step_box
from sandbox.analysis.pictures.plane import Box
from sandbox.arrays import Array, clip_for_drawing
from sandbox.data.generators import generate
from sandbox.editing.settings import set_training
from sandbox.editing.shape import set_data, set_hidden_widths
from sandbox.editing.weights import set_hidden_activation
from sandbox.engine.activations import NEURON_ACTIVATIONS
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.running.sweep import SeedResult, curve_rows, sweep
from sandbox.engine.state import State
from sandbox.errors import InputError, choose
from sandbox.notation import parse_count, parse_number, parse_share
from sandbox.work import Work, part


class Variation(NamedTuple):
    label: str
    usual: str
    parse: Callable[[str], Any]
    apply: Callable[[State, Any], State]


class Trial(NamedTuple):
    # The varied setting's value, or None.
    value: Any
    run: SeedResult
    succeeded: bool


class Outcome(NamedTuple):
    label: str
    read: Callable[[Trial], float | None]
    is_loss: bool = False


# The first that applies is the one that a chart opens on.
OUTCOMES = {
    "held_out_accuracy": Outcome("held-out accuracy", lambda t: t.run.scores.held_out_accuracy),
    "held_out_loss": Outcome("held-out loss", lambda t: t.run.scores.held_out_loss, is_loss=True),
    "succeeded": Outcome("succeeded", lambda t: t.succeeded),
    "loss": Outcome("training loss", lambda t: t.run.scores.loss, is_loss=True),
}


class Experiment(NamedTuple):
    start: State
    vary: str | None
    trials: list[Trial]

    def change_since(self, now: State) -> str:
        """What the user has changed that opening a run would take back, if anything."""
        set_ups = {self.start, *(trial.run.set_up for trial in self.trials)}
        if any(not difference(set_up, now) for set_up in set_ups):
            return ""
        return difference(self.start, now)

    @property
    def groups(self) -> dict[Any, list[Trial]]:
        values = dict.fromkeys(trial.value for trial in self.trials)
        return {value: [trial for trial in self.trials if trial.value == value] for value in values}

    def describe(self, briefly: bool = False) -> str:
        if briefly or not self.vary:
            return f"{_tally(self.trials)} succeeded"
        name = VARIATIONS[self.vary].label.lower()
        tallies = [f"{_tally(trials)} at {name} {value}" for value, trials in self.groups.items()]
        return f"Succeeded: {', '.join(tallies)}"

    @property
    def has_sampled_curves(self) -> bool:
        counts = {len(trial.run.set_up.data.training_rows) for trial in self.trials}
        return any(len(curve_rows(count)) < count for count in counts)

    def curves(self) -> tuple[Box, list[Array]]:
        runs = [trial.run for trial in self.trials]
        floor, top = decades(np.concatenate([run.curve[:, 1] for run in runs]))
        box = step_box(0, max(run.step for run in runs), floor, top)
        return box, [log_curve(run.curve[:, 0], run.curve[:, 1], floor) for run in runs]

    def heights(self, outcome: Outcome) -> tuple[Box, Array, Array]:
        """A row of heights for each value of the setting; and each row's middle."""
        rows = [list(map(outcome.read, trials)) for trials in self.groups.values()]
        scores = clip_for_drawing(np.array(rows, float))
        if not outcome.is_loss:
            box = Box(-0.4, len(rows) - 0.6, min(scores.min(), 0.9) - 0.05, 1.05)
            return box, scores, scores.mean(axis=1)
        box = Box(-0.4, len(rows) - 0.6, *decades(scores))
        return box, (heights := logarithm(scores, box.bottom)), np.median(heights, axis=1)


def difference(old: State, new: State) -> str:
    """Other than in the seed, the step and the weights that are free to train."""

    def design(state: State) -> object:
        network = state.network
        held = network.locked | network.cut
        return network.layers, network.encoding, held.tobytes(), network.parameters[held].tobytes()

    if old.data is not new.data:
        return "the data"
    if design(old) != design(new):
        return "the network"
    if (old.training, replace(old.init, seed=new.init.seed)) != (new.training, new.init):
        return "a setting"
    return ""


def _tally(trials: list[Trial]) -> str:
    return f"{sum(trial.succeeded for trial in trials)} of {len(trials)}"


def _width(state: State, width: int) -> State:
    return set_hidden_widths(state, [width] * max(state.network.hidden_depth, 1))


def _depth(state: State, depth: int) -> State:
    limits.require(depth, limits.LAYERS, "layers")
    width = state.network.widths[1] if state.network.hidden_depth else 4
    return set_hidden_widths(state, [width] * depth)


def _rows(state: State, count: int) -> State:
    """Fewer are picked from the training rows, more are drawn. The held-out rows stay."""
    data, rows = state.data, state.data.training_rows
    if count > len(rows) and data.recipe:
        data = generate(replace(data.recipe, extra=data.recipe.extra + count - len(rows)))
    if not 0 < count <= len(data.training_rows):
        raise InputError(f"the amount of data must be from 1 to {len(rows):,} rows")
    return set_data(state, data.with_training_rows(count))


def _parse_batch(text: str) -> int | str:
    return "all" if text.strip().lower() in ("all", "none") else parse_count(text)


def _batch(state: State, size: int | str) -> State:
    return set_training(state, batch_size=None if size == "all" else size)


VARIATIONS = {
    "width": Variation("Width", "2 3 4 8", parse_count, _width),
    "depth": Variation("Depth", "1 2 4 8", parse_count, _depth),
    "activation": Variation(
        "Activation",
        "sigmoid tanh relu",
        lambda text: choose(text, NEURON_ACTIVATIONS, "activation"),
        set_hidden_activation,
    ),
    "learning_rate": Variation(
        "Learning rate",
        "0.01 0.1 1 10",
        parse_number,
        lambda s, rate: set_training(s, learning_rate=rate),
    ),
    "optimizer": Variation(
        "Optimiser",
        "sgd momentum adam",
        lambda text: choose(text, OPTIMISERS, "optimiser"),
        lambda s, name: set_training(s, optimizer=name),
    ),
    "batch_size": Variation("Batch", "1 10 all", _parse_batch, _batch),
    "decay": Variation(
        "Decay", "0 0.001 0.01 0.1", parse_number, lambda s, l2: set_training(s, l2=l2)
    ),
    "dropout": Variation(
        "Dropout", "0 0.2 0.5", parse_share, lambda s, share: set_training(s, dropout=share)
    ),
    "rows": Variation("Training rows", "10 30 100", parse_count, _rows),
}


def parse_values(vary: str, text: str) -> list[Any]:
    """With spaces or semicolons between them; or commas, if there is neither."""
    words = text.replace(";", " ").split()
    words = [word.strip(",") for word in words] if len(words) > 1 else text.split(",")
    return list(dict.fromkeys(VARIATIONS[vary].parse(word) for word in words))


def experiment(
    state: State,
    seeds: Sequence[int],
    steps: int,
    vary: str | None = None,
    values: Sequence[Any] = (),
    keep: Callable[[State], object] | None = None,
) -> Work[Experiment]:
    limits.require(len(seeds) * max(len(values), 1), limits.RUNS, "runs")
    set_ups = (
        {value: VARIATIONS[vary].apply(state, value) for value in values} if vary else {None: state}
    )
    trials = []
    for at, (value, set_up) in enumerate(set_ups.items()):
        runs = yield from part(
            sweep(set_up, seeds, steps, keep), at / len(set_ups), (at + 1) / len(set_ups)
        )
        for run in runs:
            succeeded = has_succeeded(set_up, run.scores.loss or 0, run.scores.accuracy)
            trials.append(Trial(value, run, succeeded and not run.diverged))
    return Experiment(state, vary, trials)

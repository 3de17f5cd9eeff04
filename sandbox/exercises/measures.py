"""The numbers that goals and questions are about. To add one, list it in `MEASURES`."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta, structs

from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.flow import depth_ratio
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.activations import ACTIVATIONS, NEURON_ACTIVATIONS
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.exercises.pages import Count, Part, Share, Text
from sandbox.notation import parse_number, parse_share, percent, significant

if TYPE_CHECKING:
    from sandbox.analysis.experiments import Experiment


class LearnerActivity(Part, frozen=True):
    """What the learner has done in the window on a page, which the network does not show."""

    rows_visited: Annotated[tuple[Count, ...], Meta(max_length=10_000)] = ()
    backprop_stage: Count = 0
    morph: Share = 1.0
    pins: Count = 0
    seeds_tried: Count = 0
    settings_tried: Count = 0
    # 1 once a weight has been set, or a neuron switched off, by hand.
    hand_edits: Count = 0
    seeds_succeeded: Count = 0
    sweep_steps: Count = 0
    numbers_checked: Count = 0
    # 1 once an example of the learner's own has gone through the network.
    own_inputs: Count = 0
    letters_typed: Count = 0
    temperature: Annotated[float, Meta(ge=0, le=2)] = 1.0
    # 1 if something was changed after the run's first step.
    late_edits: Count = 0
    # In a lesson: the page has had its result, and has been done. Trying more undoes neither.
    had_result: bool = False
    was_done: bool = False
    # How the last sweep ended.
    sweep: Text = ""

    def after_sweep(self, found: "Experiment") -> "LearnerActivity":
        return structs.replace(
            self,
            seeds_tried=len(found.trials) // len(found.groups),
            settings_tried=len(found.groups),
            seeds_succeeded=sum(trial.succeeded for trial in found.trials),
            sweep_steps=max(trial.run.step for trial in found.trials),
            sweep=found.describe(),
        )


class Unit(NamedTuple):
    write: Callable[[float], str]
    parse: Callable[[str], float] = parse_number
    highest: float = math.inf


COUNT, AMOUNT, SHARE = Unit("{:,.0f}".format), Unit(significant), Unit(percent, parse_share, 1)


class Measure(NamedTuple):
    label: str
    unit: Unit
    # None where it does not apply.
    read: Callable[[Snapshot, LearnerActivity], float | None]
    is_loss: bool = False
    is_activity: bool = False


def _of_network(label: str, unit: Unit, read: Callable[[Snapshot], float | None]) -> Measure:
    return Measure(label, unit, lambda snapshot, _: read(snapshot))


def _of_activity(label: str, unit: Unit, read: Callable[[LearnerActivity], float]) -> Measure:
    return Measure(label, unit, lambda _, activity: read(activity), is_activity=True)


def _switched_off(snapshot: Snapshot) -> int:
    return sum(neuron.off for layer in snapshot.network.layers for neuron in layer)


def _setting(label: str, key: str) -> Measure:
    return _of_network(label, AMOUNT, lambda snapshot: getattr(snapshot.state.training, key))


def _neurons_with(activation: str) -> Measure:
    def count(snapshot: Snapshot) -> int:
        return sum(
            n.activation == activation for layer in snapshot.network.layers[:-1] for n in layer
        )

    return _of_network(f"number of hidden {ACTIVATIONS[activation].label} neurons", COUNT, count)


def _use_of(optimiser: str) -> Measure:
    label = f"use of {OPTIMISERS[optimiser].label}"
    return _of_network(label, COUNT, lambda s: int(s.state.training.optimizer == optimiser))


MEASURES = {
    "accuracy": _of_network("accuracy", SHARE, lambda s: s.accuracy),
    "held_out_accuracy": _of_network("held-out accuracy", SHARE, lambda s: s.held_out_accuracy),
    "loss": Measure("loss", AMOUNT, lambda s, _: s.metrics.loss, is_loss=True),
    "held_out_loss": Measure(
        "held-out loss", AMOUNT, lambda s, _: s.metrics.held_out_loss, is_loss=True
    ),
    "steps": _of_network("number of steps", COUNT, lambda s: s.state.step),
    "parameters": _of_network("number of parameters", COUNT, lambda s: s.network.parameters.size),
    "hidden_layers": _of_network(
        "number of hidden layers", COUNT, lambda s: s.network.hidden_depth
    ),
    "hidden_neurons": _of_network(
        "number of hidden neurons", COUNT, lambda s: sum(s.network.widths[1:-1])
    ),
    "gradient_ratio": _of_network(
        "gradient ratio", AMOUNT, lambda s: depth_ratio(s.metrics.gradient_norms)
    ),
    "dead_neurons": _of_network("number of dead neurons", COUNT, lambda s: len(health(s).dead)),
    "switched_off": _of_network("number of neurons switched off", COUNT, _switched_off),
    "training_rows": _of_network(
        "number of training rows", COUNT, lambda s: len(s.data.training_rows)
    ),
    "inputs": _of_network("number of inputs", COUNT, lambda s: s.network.inputs),
    "seed": _of_network("seed", COUNT, lambda s: s.state.init.seed),
    "batch_size": _of_network("batch size", COUNT, lambda s: s.state.batch_size),
    "learning_rate": _setting("learning rate", "learning_rate"),
    "decay": _setting("weight decay", "l2"),
    "dropout": _setting("dropout", "dropout"),
    **{f"{key}_neurons": _neurons_with(key) for key in NEURON_ACTIVATIONS},
    **{f"uses_{key}": _use_of(key) for key in OPTIMISERS},
    "rows_visited": _of_activity("number of rows visited", COUNT, lambda a: len(a.rows_visited)),
    "backprop_stage": _of_activity("backprop stage", COUNT, lambda a: a.backprop_stage),
    "morph": _of_activity("morph slider", Unit("{:.0%}".format, parse_share, 1), lambda a: a.morph),
    "pins": _of_activity("number of pinned runs", COUNT, lambda a: a.pins),
    "seeds_tried": _of_activity("number of seeds tried", COUNT, lambda a: a.seeds_tried),
    "settings_tried": _of_activity("number of settings tried", COUNT, lambda a: a.settings_tried),
    "seeds_succeeded": _of_activity("number of successes", COUNT, lambda a: a.seeds_succeeded),
    "numbers_checked": _of_activity(
        "number of checked results", COUNT, lambda a: a.numbers_checked
    ),
    "sweep_steps": _of_activity("length of the sweep", COUNT, lambda a: a.sweep_steps),
    "hand_edits": _of_activity("number of changes by hand", COUNT, lambda a: a.hand_edits),
    "late_edits": _of_activity("number of changes in mid-run", COUNT, lambda a: a.late_edits),
    "own_inputs": _of_activity("number of own inputs", COUNT, lambda a: a.own_inputs),
    "letters_typed": _of_activity("number of letters typed", COUNT, lambda a: a.letters_typed),
    "temperature": _of_activity("temperature", AMOUNT, lambda a: a.temperature),
}


def measure(name: str, snapshot: Snapshot) -> float | None:
    """One that the network shows."""
    return MEASURES[name].read(snapshot, LearnerActivity())

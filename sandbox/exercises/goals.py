"""Whether an exercise's goal is met, judged by what the network does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.flow import depth_ratio
from sandbox.analysis.snapshot import Snapshot
from sandbox.exercises.pages import Goal
from sandbox.notation import percent, significant


@dataclass(frozen=True)
class LearnerActivity:
    """What the learner has done in the window on this page."""

    rows_visited: frozenset[int] = frozenset()
    backprop_stage: int = 0
    morph: float = 1.0
    pins: int = 0
    seeds_tried: int = 0
    settings_tried: int = 0


class Measure(NamedTuple):
    name: str
    read: Callable[[Snapshot, LearnerActivity], float | None]
    write: Callable[[float], str] = "{:,.0f}".format


class Condition(NamedTuple):
    text: str
    is_met: bool


def _switched_off(snapshot: Snapshot, _: LearnerActivity) -> int:
    return sum(neuron.off for layer in snapshot.network.layers for neuron in layer)


MEASURES = {
    "accuracy": Measure("accuracy", lambda s, _: s.accuracy, percent),
    "loss": Measure("loss", lambda s, _: s.metrics.loss, significant),
    "held_out_accuracy": Measure("held-out accuracy", lambda s, _: s.held_out_accuracy, percent),
    "held_out_loss": Measure("held-out loss", lambda s, _: s.metrics.held_out_loss, significant),
    "steps": Measure("steps", lambda s, _: s.state.step),
    "parameters": Measure("parameters", lambda s, _: s.network.parameters.size),
    "hidden_layers": Measure("hidden layers", lambda s, _: s.network.hidden_depth),
    "gradient_ratio": Measure(
        "gradient ratio", lambda s, _: depth_ratio(s.metrics.gradient_norms), significant
    ),
    "dead_neurons": Measure("dead neurons", lambda s, _: len(health(s).dead)),
    "switched_off": Measure("neurons switched off", _switched_off),
    "rows_visited": Measure("rows visited", lambda _, d: len(d.rows_visited)),
    "backprop_stage": Measure("backprop stage", lambda _, d: d.backprop_stage),
    "morph": Measure("morph slider", lambda _, d: d.morph, "{:.0%}".format),
    "pins": Measure("runs pinned", lambda _, d: d.pins),
    "seeds_tried": Measure("seeds tried", lambda _, d: d.seeds_tried),
    "settings_tried": Measure("settings tried", lambda _, d: d.settings_tried),
}
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "at_least": lambda value, bound: value >= bound,
    "at_most": lambda value, bound: value <= bound,
    "below": lambda value, bound: value < bound,
}


def judge(
    snapshot: Snapshot, goal: Goal, activity: LearnerActivity | None = None
) -> list[Condition]:
    conditions = []
    for key, bound in goal.conditions.items():
        comparison = next(name for name in COMPARISONS if key.endswith(name))
        measure = MEASURES[key.removesuffix(f"_{comparison}")]
        value = measure.read(snapshot, activity or LearnerActivity())
        now = "does not apply" if value is None else f"now {measure.write(value)}"
        text = f"{measure.name} {comparison.replace('_', ' ')} {measure.write(bound)} ({now})"
        conditions.append(
            Condition(text, value is not None and COMPARISONS[comparison](value, bound))
        )
    return conditions

"""Whether an exercise's goal is met. To add a kind of goal, list it in `GOALS`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import ge, le, lt
from typing import NamedTuple

from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.flow import depth_ratio
from sandbox.analysis.snapshot import Snapshot
from sandbox.errors import InputError, unknown
from sandbox.notation import parse_number, parse_share, percent, significant


@dataclass(frozen=True)
class LearnerActivity:
    """What the learner has done in the window on this page. No file can show it."""

    rows_visited: frozenset[int] = frozenset()
    backprop_stage: int = 0
    morph: float = 1.0
    pins: int = 0
    seeds_tried: int = 0
    settings_tried: int = 0


class Unit(NamedTuple):
    write: Callable[[float], str]
    parse: Callable[[str], float] = parse_number
    highest: float = math.inf


class Comparison(NamedTuple):
    key: str
    label: str
    holds: Callable[[float, float], bool]


COUNT, AMOUNT, SHARE = Unit("{:,.0f}".format), Unit(significant), Unit(percent, parse_share, 1)
AT_LEAST = Comparison("at_least", "at least", ge)
AT_MOST = Comparison("at_most", "at most", le)
BELOW = Comparison("below", "below", lt)


class Goal(NamedTuple):
    name: str
    label: str
    comparison: Comparison
    unit: Unit
    # None where it does not apply.
    read: Callable[[Snapshot, LearnerActivity], float | None]
    # The bound that "Save as exercise" suggests. Without one, it does not offer this goal.
    usual: float | None = None
    is_loss: bool = False

    @property
    def key(self) -> str:
        return f"{self.name}_{self.comparison.key}"


class Condition(NamedTuple):
    text: str
    is_met: bool


# fmt: off
GOALS = {goal.key: goal for goal in (
    Goal("accuracy", "accuracy", AT_LEAST, SHARE, lambda s, _: s.accuracy, usual=1),
    Goal("held_out_accuracy", "held-out accuracy", AT_LEAST, SHARE,
         lambda s, _: s.held_out_accuracy, usual=1),
    Goal("loss", "loss", BELOW, AMOUNT, lambda s, _: s.metrics.loss, usual=0.01, is_loss=True),
    Goal("held_out_loss", "held-out loss", BELOW, AMOUNT,
         lambda s, _: s.metrics.held_out_loss, usual=0.01, is_loss=True),
    Goal("steps", "steps", AT_LEAST, COUNT, lambda s, _: s.state.step),
    Goal("parameters", "parameters", AT_MOST, COUNT, lambda s, _: s.network.parameters.size),
    Goal("hidden_layers", "hidden layers", AT_LEAST, COUNT, lambda s, _: s.network.hidden_depth),
    Goal("gradient_ratio", "gradient ratio", BELOW, AMOUNT,
         lambda s, _: depth_ratio(s.metrics.gradient_norms)),
    Goal("dead_neurons", "dead neurons", AT_LEAST, COUNT, lambda s, _: len(health(s).dead)),
    Goal("switched_off", "neurons switched off", AT_LEAST, COUNT,
         lambda s, _: sum(neuron.off for layer in s.network.layers for neuron in layer)),
    Goal("rows_visited", "rows visited", AT_LEAST, COUNT, lambda _, a: len(a.rows_visited)),
    Goal("backprop_stage", "backprop stage", AT_LEAST, COUNT, lambda _, a: a.backprop_stage),
    Goal("morph", "morph slider", AT_MOST, Unit("{:.0%}".format, highest=1), lambda _, a: a.morph),
    Goal("pins", "runs pinned", AT_LEAST, COUNT, lambda _, a: a.pins),
    Goal("seeds_tried", "seeds tried", AT_LEAST, COUNT, lambda _, a: a.seeds_tried),
    Goal("settings_tried", "settings tried", AT_LEAST, COUNT, lambda _, a: a.settings_tried),
)}
# fmt: on


def require_valid(bounds: Mapping[str, float]) -> None:
    for key, bound in bounds.items():
        if key not in GOALS:
            raise InputError(unknown(key, GOALS, "key"))
        goal = GOALS[key]
        if not 0 <= bound <= min(goal.unit.highest, 1e300):
            most = "or more" if math.isinf(goal.unit.highest) else "to 1, which is 100%"
            raise InputError(f"the bound for {goal.label} must be 0 {most}")


def judge(
    snapshot: Snapshot, bounds: Mapping[str, float], activity: LearnerActivity | None = None
) -> list[Condition]:
    conditions = []
    for goal in (goal for goal in GOALS.values() if goal.key in bounds):
        value, bound = goal.read(snapshot, activity or LearnerActivity()), bounds[goal.key]
        now = "does not apply" if value is None else f"now {goal.unit.write(value)}"
        text = f"{goal.label} {goal.comparison.label} {goal.unit.write(bound)} ({now})"
        conditions.append(
            Condition(text, value is not None and goal.comparison.holds(value, bound))
        )
    return conditions


def offered_goals(snapshot: Snapshot) -> list[Goal]:
    usual = (goal for goal in GOALS.values() if goal.usual is not None)
    return [goal for goal in usual if goal.read(snapshot, LearnerActivity()) is not None]

"""Whether a goal is met, and the goal as a sentence. A goal is a measure and a comparison."""

import math
from collections.abc import Callable
from operator import ge, gt, le, lt
from typing import NamedTuple

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.activations import ACTIVATIONS
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.errors import InputError, unknown
from sandbox.exercises.measures import MEASURES, SHARE, LearnerActivity
from sandbox.exercises.pages import Conditions
from sandbox.notation import counted, significant

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "at_least": ge,
    "at_most": le,
    "below": lt,
    "above": gt,
}
NUMBER_WORDS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
# The goals that have a sentence of their own, with the noun that their bound counts.
SENTENCES = {
    "loss_below": ("Bring the loss below {}", ""),
    "held_out_loss_below": ("Bring the held-out loss below {}", ""),
    "gradient_ratio_below": ("Bring the gradient ratio below {}", ""),
    "steps_at_least": ("Train for {}", "step"),
    "steps_at_most": ("Take no more than {}", "step"),
    "parameters_at_most": ("Use no more than {}", "parameter"),
    "hidden_layers_at_least": ("Use at least {}", "hidden layer"),
    "hidden_layers_at_most": ("Use no more than {}", "hidden layer"),
    "hidden_neurons_at_least": ("Use at least {}", "hidden neuron"),
    "hidden_neurons_at_most": ("Use no more than {}", "hidden neuron"),
    "dead_neurons_at_least": ("Get at least {}", "dead neuron"),
    "switched_off_at_least": ("Switch off {}", "neuron"),
    "rows_visited_at_least": ("Send {} through the network", "row"),
    "backprop_stage_at_least": ("Go on to stage {}", ""),
    "morph_at_most": ("Drag the slider under hidden space back to {} or less", ""),
    "pins_at_least": ("Have {}", "pinned run"),
    "seeds_tried_at_least": ("Try {}", "seed"),
    "settings_tried_at_least": ("Try {}", "setting"),
    "numbers_checked_at_least": ("Work out {} in “Check my working”", "number"),
    "letters_typed_at_least": ("Type {}", "letter"),
    "training_rows_at_least": ("Have at least {}", "training row"),
    "batch_size_at_most": ("Use batches of no more than {}", "row"),
    "learning_rate_at_least": ("Set the learning rate to {} or more", ""),
    "decay_at_least": ("Set weight decay to {} or more", ""),
    "dropout_at_least": ("Set dropout to {} or more", ""),
    "temperature_at_least": ("Set the temperature to {} or more", ""),
    "temperature_at_most": ("Set the temperature to {} or less", ""),
}
# These are done or not, so their sentences need no figures.
PLAIN_SENTENCES: dict[tuple[str, float], str] = {
    ("hand_edits_at_most", 0): "Leave the weights to training (↺ takes back changes by hand)",
    ("own_inputs_at_least", 1): "Give it an example of your own",
    **{(f"uses_{key}_at_least", 1): f"Choose {each.label}" for key, each in OPTIMISERS.items()},
}


class Goal(NamedTuple):
    measure: str
    comparison: str

    @property
    def label(self) -> str:
        return f"{MEASURES[self.measure].label} {self.comparison.replace('_', ' ')}"


class Condition(NamedTuple):
    sentence: str
    is_met: bool
    # How things stand.
    now: str = ""

    @property
    def text(self) -> str:
        return f"{self.sentence} ({self.now})" if self.now else self.sentence


GOALS = {f"{name}_{how}": Goal(name, how) for name in MEASURES for how in COMPARISONS}


def require_valid(bounds: Conditions) -> None:
    for key, bound in bounds.items():
        if key not in GOALS:
            raise InputError(unknown(key, GOALS, "key"))
        measure = MEASURES[GOALS[key].measure]
        if not 0 <= bound <= min(measure.unit.highest, 1e300):
            most = "or more" if math.isinf(measure.unit.highest) else "to 1, which is 100%"
            raise InputError(f"the bound for {measure.label} must be 0 {most}")


def judge(
    snapshot: Snapshot, bounds: Conditions, activity: LearnerActivity | None = None
) -> list[Condition]:
    return [
        _condition(snapshot, key, bound, activity or LearnerActivity())
        for key, bound in bounds.items()
    ]


def holds(snapshot: Snapshot, bounds: Conditions, activity: LearnerActivity | None = None) -> bool:
    return all(condition.is_met for condition in judge(snapshot, bounds, activity))


def of_network(bounds: Conditions) -> Conditions:
    """Without those that are about what the learner does in the window."""
    return {k: bound for k, bound in bounds.items() if not MEASURES[GOALS[k].measure].is_activity}


def _condition(snapshot: Snapshot, key: str, bound: float, activity: LearnerActivity) -> Condition:
    goal, data = GOALS[key], snapshot.data
    measure = MEASURES[goal.measure]
    value = measure.read(snapshot, activity)
    written = (
        f"{significant(100 * bound, 6)}%" if measure.unit.highest == 1 else significant(bound, 6)
    )
    if value is None:
        return Condition(_sentence(key, bound, written), False, "does not apply here")
    is_met, now = COMPARISONS[goal.comparison](value, bound), f"now {measure.unit.write(value)}"
    if (key, bound) in PLAIN_SENTENCES:
        return Condition(PLAIN_SENTENCES[key, bound], is_met)
    activation = ACTIVATIONS.get(key.removesuffix("_neurons_at_least"))
    if activation and bound == sum(snapshot.network.widths[1:-1]):
        return Condition(f"Switch the hidden neurons to {activation.label}", is_met)
    if measure.unit is not SHARE or goal.comparison != "at_least":
        return Condition(_sentence(key, bound, written), is_met, now)
    is_held_out = goal.measure == "held_out_accuracy"
    count = len(data.held_out_rows if is_held_out else data.training_rows)
    rows = "held-out rows" if is_held_out else "training rows" if count < len(data) else "rows"
    if bound < 1 and count >= len(NUMBER_WORDS):
        return Condition(f"Get {written} of the {rows} right", is_met, now)
    needed = next(right for right in range(count, -1, -1) if (right - 1) / count < bound)
    share = "all" if needed == count else f"{_spelt(needed)} of the"
    wanted = f"{share} {_spelt(count)} {rows}" if count > 1 else "the row"
    return Condition(f"Get {wanted} right", is_met, f"now {round(value * count):,} of {count:,}")


def _sentence(key: str, bound: float, written: str) -> str:
    sentence, noun = SENTENCES.get(key, (f"Have the {GOALS[key].label} {{}}", ""))
    if noun:
        written = counted(int(bound), noun) if bound == int(bound) else f"{written} {noun}s"
    return sentence.format(written)


def _spelt(count: int) -> str:
    return NUMBER_WORDS[count] if count < len(NUMBER_WORDS) else f"{count:,}"


def last_steps(bounds: Conditions) -> dict[str, int]:
    """The steps that a goal names. Play has to land on them exactly."""
    rounding = {"steps_at_least": math.ceil, "steps_at_most": math.floor}
    return {key: whole(bounds[key]) for key, whole in rounding.items() if key in bounds}

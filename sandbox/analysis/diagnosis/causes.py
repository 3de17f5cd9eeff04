"""Every reason that a run may not learn. To add one, list it in `CAUSES`."""

from collections.abc import Callable
from typing import NamedTuple

from sandbox.analysis.diagnosis.case import Case
from sandbox.analysis.diagnosis.evidence import of_data, of_network, of_training
from sandbox.analysis.diagnosis.evidence.clue import Clue
from sandbox.editing import remedies
from sandbox.editing.remedies import Remedy
from sandbox.engine.state import State


class Cause(NamedTuple):
    kind: str
    find: Callable[[Case], Clue | None]
    remedies: Callable[[State], list[Remedy]]
    # Another fault can bring it about. It is then a cause only if it was there from the start.
    is_also_symptom: bool = False


class Guess(NamedTuple):
    """Tried when no cause has a cure. `text` is said only if the trial helps."""

    kind: str
    text: str
    remedies: Callable[[State], list[Remedy]]


# One that can explain another comes before it.
CAUSES = [
    Cause("output_range", of_data.output_range, remedies.suitable_output),
    Cause("step_units", of_network.step_units, remedies.smooth_units),
    Cause("penalty", of_training.penalty, remedies.less_penalty),
    Cause("dropout", of_training.dropout, remedies.less_dropout),
    Cause("locked", of_network.locked, remedies.unlocking),
    Cause("outliers", of_data.outliers, lambda _: []),
    Cause("unscaled_inputs", of_data.unscaled_inputs, remedies.scaling),
    Cause("identical_units", of_network.identical_units, remedies.usual_weights, True),
    Cause("linear_layers", of_network.linear_layers, remedies.bent_units),
    Cause("saturated_units", of_network.saturated_units, remedies.usual_weights, True),
    Cause("exploding", of_network.exploding, remedies.usual_weights, True),
    Cause("dead_units", of_network.dead_units, remedies.living_units, True),
    Cause("vanishing", of_network.vanishing, remedies.steeper_units, True),
    Cause("row_order", of_data.row_order, remedies.shuffling),
    Cause("learning_rate", of_training.learning_rate, remedies.lower_rates),
    Cause("rate_too_small", of_training.rate_too_small, remedies.higher_rates),
]
GUESSES = [
    Guess("too_small", "Some inputs do not reach the network.", remedies.missing_inputs),
    Guess("bad_start", "These starting weights lead to a dead end.", remedies.other_seeds),
    Guess("rate_too_small", "The learning rate is too small.", remedies.higher_rates),
    Guess("stall", "Another setting helps.", remedies.other_settings),
    Guess("too_small", "More neurons help.", remedies.more_neurons),
    Guess("too_small", "It takes many more neurons.", remedies.everything),
]

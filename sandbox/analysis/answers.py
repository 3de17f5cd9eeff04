"""What a network makes of one picture, or of the beginning of a word."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sandbox.analysis.sampling import samples
from sandbox.analysis.snapshot import Example, Snapshot
from sandbox.arrays import Array, clip_for_drawing
from sandbox.engine.network import Network
from sandbox.engine.places import BIAS
from sandbox.engine.running.inference import answers
from sandbox.engine.running.objective import Objective
from sandbox.engine.state import State
from sandbox.engine.targets import NO_CLASS, class_probabilities, decide, targets
from sandbox.errors import InputError

SAMPLES, LONGEST_SAMPLE = 12, 12
# A hidden layer, and a value for each of its neurons.
Code = tuple[int, Example]


class Answer(NamedTuple):
    x: Array
    outputs: Array
    # On the training and the held-out rows.
    accuracies: tuple[float | None, float | None]
    is_estimate: bool
    label: int = NO_CLASS
    chances: Array | None = None
    # For each input, from −1 to 1: how much it counts against or for the class `label`.
    influence: Array | None = None
    # The outputs are those of a place in hidden space, and not of `x`.
    is_decoded: bool = False
    samples: tuple[str, ...] = ()
    # Why there are none.
    problem: str = ""


def answer(snapshot: Snapshot, example: Example) -> Answer:
    network, x = snapshot.network, np.array([example])
    outputs, accuracies = answers(network, x), (snapshot.accuracy, snapshot.held_out_accuracy)
    found = Answer(x[0], clip_for_drawing(outputs[0]), accuracies, snapshot.is_estimate)
    if not snapshot.data.classes or np.isnan(outputs).any():
        return found
    chances = class_probabilities(outputs, network.outputs)
    label = int(decide(outputs, network.outputs)[0])
    return found._replace(label=label, chances=None if chances is None else chances[0])


def picture_answer(snapshot: Snapshot, example: Example, code: Code | None) -> Answer:
    found = answer(snapshot, example)
    if code:
        return found._replace(outputs=decoded(snapshot.network, code), is_decoded=True)
    if found.label == NO_CLASS:
        return found
    return found._replace(influence=influence(snapshot.state, found.x, found.label))


def text_answer(
    snapshot: Snapshot, example: Example, beginning: str, seed: int, temperature: float
) -> Answer:
    found = answer(snapshot, example)
    try:
        made = samples(snapshot.state, beginning, SAMPLES, seed, temperature, LONGEST_SAMPLE)
    except InputError as error:
        return found._replace(problem=error.sentence)
    return found._replace(
        samples=tuple(item + "…" * (len(item) >= len(beginning) + LONGEST_SAMPLE) for item in made),
    )


def decoded(network: Network, code: Code) -> Array:
    """What the later layers make of one layer's values."""
    layer, values = code
    later = Network.from_blocks(network.layers[layer + 1 :], network.blocks[layer + 1 :])
    return clip_for_drawing(network.encoding.decode(answers(later, np.array([values])))[0])


def influence(state: State, x: Array, label: int) -> Array:
    """Each input times the slope, along it, of minus the loss that `label` would have."""
    network = state.network
    as_labelled = replace(state.data.rows(np.zeros(1, np.intp)), y=np.array([[float(label)]]))
    example = np.hstack([targets(as_labelled, network.outputs), network.encoding.encode(x[None])])
    first = next(Objective(state).backpropagate(example))[0]
    pulls = clip_for_drawing(-(first.weights[:BIAS] @ first.deltas[0]) * first.inputs[0, :BIAS])
    return pulls / (np.abs(pulls).max() or 1)

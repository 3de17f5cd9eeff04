"""New items, letter by letter, from a network that predicts the next."""

import math

import numpy as np

from sandbox import limits
from sandbox.arrays import Array, Indexes
from sandbox.data.kinds import END
from sandbox.data.letters import SPACE, as_letters, context_of, one_hot
from sandbox.engine.running.inference import answers
from sandbox.engine.state import State
from sandbox.engine.targets import class_probabilities
from sandbox.errors import InputError

LONGEST, MOST_SAMPLES = 200, 100_000


def next_chances(state: State, contexts: Indexes) -> Array:
    """For each row of letters' numbers, the probability of each letter after it."""
    outputs = answers(state.network, one_hot(contexts, len(state.data.classes)))
    if (chances := class_probabilities(outputs, state.network.outputs)) is None:
        raise InputError("sampling needs an output that gives probabilities, such as softmax")
    if np.isnan(chances).any():
        raise InputError("the network's numbers overflow")
    return chances


def samples(
    state: State,
    beginning: str = "",
    count: int = 10,
    seed: int = 0,
    temperature: float = 1.0,
    longest: int = LONGEST,
) -> list[str]:
    """At temperature 0 each letter is the likeliest; above 1, rare letters come more often."""
    if not 0 <= temperature < math.inf:
        raise InputError("the temperature must be a number of 0 or more")
    if not (0 <= count <= MOST_SAMPLES and 0 <= seed <= limits.SEED):
        raise InputError(
            f"the count must be from 0 to {MOST_SAMPLES:,}, and the seed to {limits.SEED:,}"
        )
    contexts, classes = np.tile(context_of(state.data, beginning), (count, 1)), state.data.classes
    items, going, end = [as_letters(beginning)] * count, np.arange(count), classes.index(END)
    for position in range(longest):
        if not len(going):
            break
        logs = np.log(np.maximum(next_chances(state, contexts), 1e-300))
        if not (position or beginning):
            logs[:, end] = -np.inf
        # The largest after Gumbel noise is a fair draw. Each item's noise is its own, so it changes
        # little as the network learns, and not at all with the count.
        noise = np.random.default_rng([seed, position]).gumbel(size=(going[-1] + 1, len(classes)))
        letters = (logs + temperature * noise[going]).argmax(axis=1)
        contexts, going = (
            np.column_stack([contexts[:, 1:], letters])[letters != end],
            going[letters != end],
        )
        for item, letter in zip(going.tolist(), contexts[:, -1].tolist(), strict=True):
            items[item] += classes[letter]
    return [item.replace(SPACE, " ") for item in items]

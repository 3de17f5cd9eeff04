"""A held-out figure means something only on rows that the weights were never trained on."""

from dataclasses import replace

import numpy as np

from sandbox.arrays import Digests, Mask
from sandbox.data.dataset import Dataset
from sandbox.editing.weights import rewind
from sandbox.engine.design import restarted
from sandbox.engine.state import State
from sandbox.errors import InputError


def unspoilt_for(state: State, data: Dataset) -> State:
    """The state, ready to take on `data`: rewound, if that holds out rows that it has seen."""
    old, seen = state.data, state.rows_seen
    if not (state.step or state.pretrained):
        return state
    if np.array_equal(old.x, data.x):
        # By position, for a table may have equal rows on both sides.
        is_spoilt = bool((data.held_out & ~old.held_out).any())
    else:
        lately = _digests(old, ~old.held_out)
        seen = lately if seen is None else np.union1d(seen, lately)
        is_spoilt = bool(np.isin(_digests(data, data.held_out), seen).any())
    return _untrained(state) if is_spoilt else replace(state, rows_seen=seen)


def _untrained(state: State) -> State:
    is_lost = state.start is None and not state.pretrained
    rewound = restarted(state, state.init.seed) if is_lost else rewind(state)
    if rewound.pretrained:
        raise InputError(
            "some weights that a rewind keeps were trained on rows that would now be held out; "
            "unlock them and draw new weights first"
        )
    return rewound


def _digests(data: Dataset, rows: Mask) -> Digests:
    """Equal rows have equal digests, and others almost never do."""
    bits = np.hstack([data.x[rows], data.y[rows]], dtype=float).view(np.uint64)
    odd_factors = np.random.PCG64(0).random_raw(bits.shape[1]) | np.uint64(1)
    digests: Digests = ((bits ^ (bits >> np.uint64(32))) * odd_factors).sum(axis=1)
    return digests

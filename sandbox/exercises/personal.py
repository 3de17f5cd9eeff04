"""One handout, and for each student the numbers that follow from their name."""

import unicodedata
import zlib
from dataclasses import replace

import numpy as np

from sandbox.data.dataset import Dataset, split
from sandbox.data.generators import KINDS, generate
from sandbox.editing.shape import set_data
from sandbox.engine.design import restarted
from sandbox.engine.state import State

# Short enough to read in the Seed field. In a class of 300, two names share one in 1 year of 2,000.
SEEDS = 10**8


def name_words(name: str) -> list[str]:
    """In order, and without letter case, accents or punctuation, which people vary."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    kept = (c if c.isalnum() else " " for c in letters if not unicodedata.combining(c))
    return sorted("".join(kept).split())


def seed_for(name: str) -> int:
    return zlib.crc32(" ".join(name_words(name)).encode()) % SEEDS


def personalised(state: State, seed: int) -> State:
    """Locked numbers stay. So does the data, if they were trained on it."""
    state = restarted(state, seed)
    data = state.data if state.pretrained else _own_data(state.data, seed)
    return state if data is state.data else set_data(state, data)


def _own_data(data: Dataset, seed: int) -> Dataset:
    """Built-in points are drawn afresh. Of other data, other rows are held out."""
    if data.recipe and not KINDS[data.recipe.name].is_table:
        return generate(replace(data.recipe, seed=seed))
    if not len(data.held_out_rows):
        return data
    whole = replace(data, held_out=np.zeros(len(data), bool))
    return split(whole, len(data.held_out_rows) / len(data), seed)

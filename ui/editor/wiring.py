"""Which two neurons each edge joins, and where on the screen."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Array, Indexes
from sandbox.engine.places import parameter_count
from ui.editor.arrangement import Arrangement


class Wiring(NamedTuple):
    """Every edge of a shape, a row each, in the order of the parameters."""

    widths: tuple[int, ...]
    places: Indexes
    indexes: Indexes
    # Each edge's two neurons, among all of them; and where edges leave and reach each neuron.
    sources: Indexes
    targets: Indexes
    starts: Array
    ends: Array

    def into(self, layer: int, unit: int) -> slice:
        return slice(self._first(layer) + unit, self._first(layer + 1), self.widths[layer + 1])

    def out_of(self, layer: int, unit: int) -> slice:
        count = sum(self.widths[layer + 2 : layer + 3])
        return slice(first := self._first(layer + 1) + unit * count, first + count)

    def _first(self, layer: int) -> int:
        return sum(a * b for a, b in pairwise(self.widths[: layer + 1]))


def wire(widths: tuple[int, ...], arrangement: Arrangement) -> Wiring:
    centres, half = np.concatenate(arrangement.centres), np.array([arrangement.side / 2, 0])
    return Wiring(widths, *_numbering(widths), centres + half, centres - half)


@lru_cache(maxsize=2)
def _numbering(widths: tuple[int, ...]) -> tuple[Indexes, Indexes, Indexes, Indexes]:
    parts = []
    for layer, shape in enumerate(pairwise(widths)):
        sources, units = np.indices(shape).reshape(2, -1)
        indexes = parameter_count(widths[: layer + 1]) + np.arange(len(units))
        firsts = sum(widths[:layer]), sum(widths[: layer + 1])
        parts.append(
            [
                np.full(len(units), layer),
                units,
                sources,
                indexes,
                firsts[0] + sources,
                firsts[1] + units,
            ]
        )
    *places, indexes, sources, targets = np.hstack(parts)
    return np.column_stack(places), indexes, sources, targets

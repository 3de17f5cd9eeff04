"""A run that is kept, to compare the open one with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.analysis.comparison import run_names
from sandbox.analysis.pictures.landscape import thinned
from sandbox.arrays import Array
from sandbox.engine.state import State
from sandbox.workspace.timeline import Timeline

MOST_PINS, LONGEST_NAME = 4, 40
MOST_PATH_NUMBERS = 1_000_000


@dataclass(frozen=True, eq=False)
class Pin:
    # Its curves, and its last state.
    run: Timeline
    # Some of its steps, and a row of parameters for each.
    steps: tuple[int, ...]
    path: Array
    # The user's own. Without one, it is named by what differs.
    name: str = ""

    @classmethod
    def of(cls, timeline: Timeline) -> "Pin":
        affordable = MOST_PATH_NUMBERS // timeline.state.network.parameters.size
        states = thinned(timeline.waypoints(), affordable)
        path = np.array([state.network.parameters for state in states])
        return cls(timeline.up_to_now(), tuple(state.step for state in states), path)

    @property
    def state(self) -> State:
        return self.run.state


def pin_names(pins: Sequence[Pin], now: State) -> list[str]:
    """A name for each pin, and last one for the open run."""
    if not pins:
        return ["now"]
    *names, own = run_names([*(pin.state for pin in pins), now])
    given = [
        pin.name or name or f"pin {at + 1}"
        for at, (pin, name) in enumerate(zip(pins, names, strict=True))
    ]
    numbered = [
        f"{name} ({at + 1})" if given.count(name) > 1 else name for at, name in enumerate(given)
    ]
    return [*numbered, f"now: {own}" if own else "now"]

"""A fact that may explain a run, and how much it weighs."""

from typing import NamedTuple

# A hint is only worth a trial. The others are said without one: a sign once the run is stuck, a
# flaw unless it is doing well, and a fault even then.
HINT, SIGN, FLAW, FAULT = range(4)


class Clue(NamedTuple):
    text: str
    weight: int
    # What it does, once a trial has shown that. Without this, the same is said again.
    effect: str = ""

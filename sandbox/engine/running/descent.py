"""Step after step, replayed from one recording for each size of batch."""

from collections.abc import Iterable
from itertools import chain, repeat

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.running.batches import Batches
from sandbox.engine.running.objective import Objective
from sandbox.engine.running.recording import Call, for_a_step, record
from sandbox.engine.state import OptimiserState, Training
from sandbox.engine.step import update


class Descent:
    """Moves an objective's parameters in place, for one run or for many."""

    def __init__(self, objective: Objective, training: Training) -> None:
        self.objective, self._training = objective, training
        slots = OPTIMISERS[training.optimizer].slots
        self.slots: list[Array] = [np.zeros_like(objective.parameters) for _ in slots]
        self._updates = np.zeros(())
        self._plans: dict[int, tuple[Array, list[Call]]] = {}

    def state(self) -> OptimiserState:
        return OptimiserState(tuple(slot.copy() for slot in self.slots), int(self._updates))

    def load_state(self, state: OptimiserState) -> None:
        for at, slot in enumerate(self.slots):
            slot[...] = state.slots[at] if state.slots else 0
        self._updates[...] = state.updates

    @np.errstate(all="ignore")
    def run(self, groups: Iterable[Batches]) -> None:
        for size, batches, times in groups:
            examples, calls = self._plans.get(size) or self._plan(size)
            for batch in batches:
                examples[...] = batch
                for call in calls if times == 1 else chain.from_iterable(repeat(calls, times)):
                    call()

    def _plan(self, size: int) -> tuple[Array, list[Call]]:
        objective = self.objective
        examples, calls = objective.plan(size)
        arrays = objective.parameters, objective.gradient, [self._updates, *self.slots]
        moves = record(update, objective.network, self._training, size, *arrays)
        self._plans[size] = examples, for_a_step(calls) + moves
        return self._plans[size]

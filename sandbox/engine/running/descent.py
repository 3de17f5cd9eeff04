"""One step is one batch forward, one backward, and one update."""

from collections.abc import Iterable
from functools import partial
from itertools import chain, repeat

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.optimisers import OPTIMISERS, OptimiserState
from sandbox.engine.passes import Call
from sandbox.engine.running.batches import Batches
from sandbox.engine.running.objective import Objective
from sandbox.engine.state import Training


class Descent:
    """Moves an objective's parameters in place, for one run or for many."""

    def __init__(self, objective: Objective, training: Training) -> None:
        self.objective = objective
        network, spread = objective.network, objective.for_each_run
        self._optimiser = OPTIMISERS[training.optimizer]
        # A rate of 0 is what holds a locked or cut number still.
        self._rates = training.learning_rate * spread(network.trainable)
        self._l2 = training.l2 * spread(network.is_weight) if training.l2 else None
        self._l1 = training.l1 * spread(network.is_weight) if training.l1 else None
        self._plans: dict[int, tuple[Array, list[Call]]] = {}
        self.load_state(OptimiserState())

    def load_state(self, optimiser_state: OptimiserState) -> None:
        blank = [np.zeros_like(self.objective.parameters) for _ in self._optimiser.slots]
        self.slots: list[Array] = [slot.copy() for slot in optimiser_state.slots] or blank
        self.updates: int = optimiser_state.updates

    @np.errstate(all="ignore")
    def run(self, groups: Iterable[Batches]) -> None:
        for size, batches, times in groups:
            if size not in self._plans:
                examples, calls = self.objective.plan(size)
                self._plans[size] = examples, calls + self._plan_update(self.objective.share(size))
            examples, calls = self._plans[size]
            for batch in batches:
                examples[...] = batch
                for call in calls if times == 1 else chain.from_iterable(repeat(calls, times)):
                    call()

    def _plan_update(self, share: float) -> list[Call]:
        """From a batch's summed gradient to the moved parameters."""
        parameters, gradient = self.objective.parameters, self.objective.gradient
        find_move: Call = partial(self._find_move, np.array(share))
        if self._l2 is None and self._l1 is None and not self._optimiser.steer:
            find_move = partial(np.multiply, gradient, self._rates * share, gradient)
        return [find_move, partial(np.subtract, parameters, gradient, parameters)]

    def _find_move(self, share: Array) -> None:
        parameters, gradient = self.objective.parameters, self.objective.gradient
        gradient *= share
        if self._l2 is not None:
            gradient += self._l2 * parameters
        if self._l1 is not None:
            gradient += self._l1 * np.sign(parameters)
        if steer := self._optimiser.steer:
            self.updates += 1
            steer(gradient, self.slots, self.updates)
        gradient *= self._rates

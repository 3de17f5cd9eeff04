"""Training: one step is one batch forward, one backward, and one update."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter

import numpy as np

from sandbox.arrays import Array
from sandbox.engine.batches import batches
from sandbox.engine.objective import Objective, Reading
from sandbox.engine.optimisers import OPTIMISERS, Memory
from sandbox.engine.passes import Call
from sandbox.engine.state import State
from sandbox.errors import InputError

PROGRESS_SECONDS = 0.1


@dataclass(frozen=True)
class Checkpoint:
    state: State
    reading: Reading
    # One more step from here would overflow.
    diverged: bool = False


class Trainer:
    """Moves a scratch copy of a state forward. How the steps are grouped changes nothing."""

    def __init__(self, state: State) -> None:
        require_training_rows(state)
        self.objective = Objective(state)
        self._origin = self._verified = state
        network, training = state.network, state.training
        self._optimiser = OPTIMISERS[training.optimizer]
        # A rate of 0 is what holds a locked or cut number still.
        self._rates = training.learning_rate * network.trainable
        self._l2 = training.l2 * network.is_weight if training.l2 else None
        self._l1 = training.l1 * network.is_weight if training.l1 else None
        self._updates_by_batch: dict[int, list[Call]] = {}
        self._seconds_per_step = math.inf
        self._return_to(state)

    def advance(self, steps: int, seconds: float = math.inf) -> int:
        """Make up to `steps` updates, at least one, in about `seconds`. Returns how many."""
        done, now = 0, perf_counter()
        deadline = now + seconds
        while done < steps and (not done or now < deadline):
            affordable = min(deadline - now, PROGRESS_SECONDS) / self._seconds_per_step
            count = max(1, min(steps - done, int(affordable)))
            self._make_steps(count)
            done, began, now = done + count, now, perf_counter()
            self._seconds_per_step = max(now - began, 1e-6) / count
        return done

    @property
    def has_overflowed(self) -> bool:
        return not all(np.isfinite(v).all() for v in (self.objective.parameters, *self._slots))

    def checkpoint(self) -> Checkpoint:
        """The present state or, if the run has diverged, its last finite one."""
        if checkpoint := self._verify():
            return checkpoint
        # Checking every step would double its cost. Steps replay exactly, so bisect instead.
        first_bad = self.step
        self._return_to(self._verified)
        while first_bad - self.step > 1:
            self._make_steps((first_bad - self.step) // 2)
            if not self._verify():
                first_bad = self.step
                self._return_to(self._verified)
        return Checkpoint(self._verified, self.objective.read(), diverged=True)

    @np.errstate(all="ignore")
    def _make_steps(self, steps: int) -> None:
        table = self.objective.training_table
        for size, group in batches(self._origin, table, self.step, steps):
            differentiate, update = self.objective.differentiator(size), self._update_calls(size)
            for batch in group:
                differentiate(batch)
                for call in update:
                    call()
        self.step += steps

    def _update_calls(self, batch: int) -> list[Call]:
        """From a batch's summed gradient to the moved parameters."""
        if batch not in self._updates_by_batch:
            parameters, gradient = self.objective.parameters, self.objective.gradient
            share = self.objective.share(batch)
            if self._l2 is None and self._l1 is None and not self._optimiser.steer:
                calls: list[Call] = [partial(np.multiply, gradient, self._rates * share, gradient)]
            else:
                calls = [partial(self._find_move, np.array(share))]
            calls.append(partial(np.subtract, parameters, gradient, parameters))
            self._updates_by_batch[batch] = calls
        return self._updates_by_batch[batch]

    def _find_move(self, share: Array) -> None:
        parameters, gradient = self.objective.parameters, self.objective.gradient
        gradient *= share
        if self._l2 is not None:
            gradient += self._l2 * parameters
        if self._l1 is not None:
            gradient += self._l1 * np.sign(parameters)
        if steer := self._optimiser.steer:
            self._updates += 1
            steer(gradient, self._slots, self._updates)
        gradient *= self._rates

    def _verify(self) -> Checkpoint | None:
        if self.has_overflowed or not (reading := self.objective.read()).is_finite:
            return None
        if self.step != self._verified.step:
            origin = self._origin
            self._verified = replace(
                origin,
                network=replace(origin.network, parameters=self.objective.parameters.copy()),
                memory=Memory(tuple(slot.copy() for slot in self._slots), self._updates),
                step=self.step,
                start=origin.network.parameters if origin.start is None else origin.start,
            )
        return Checkpoint(self._verified, reading)

    def _return_to(self, state: State) -> None:
        self._verified = state
        self.step: int = state.step
        self.objective.parameters[...] = state.network.parameters
        blank = [np.zeros_like(self._rates) for _ in self._optimiser.slots]
        self._slots: list[Array] = [slot.copy() for slot in state.memory.slots] or blank
        self._updates: int = state.memory.updates


def require_training_rows(state: State) -> None:
    if not len(state.data.training_rows):
        raise InputError("there are no training rows to learn from")


def train(state: State, steps: int, progress: Callable[[int], object] | None = None) -> Checkpoint:
    """Make `steps` more updates. `progress` hears how many were made since it last heard."""
    trainer = Trainer(state)
    while steps and not trainer.has_overflowed:
        done = trainer.advance(steps, PROGRESS_SECONDS)
        steps -= done
        if progress:
            progress(done)
    return trainer.checkpoint()

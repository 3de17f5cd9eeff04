"""Training one state: on time, and never past its last finite step."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from sandbox.engine.batches import batches
from sandbox.engine.descent import Descent
from sandbox.engine.objective import Objective, Reading
from sandbox.engine.optimisers import Memory
from sandbox.engine.state import State
from sandbox.errors import InputError

PROGRESS_SECONDS = 0.1


@dataclass(frozen=True)
class Checkpoint:
    state: State
    reading: Reading
    # One more step from here would overflow.
    diverged: bool = False
    # From `train`: the step and reading at some points along the way.
    history: tuple[tuple[int, Reading], ...] = ()


class Trainer:
    """Moves a scratch copy of a state forward. How the steps are grouped changes nothing."""

    def __init__(self, state: State) -> None:
        require_training_rows(state)
        self.objective = Objective(state)
        self._origin = self._verified = state
        self._descent = Descent(self.objective, state.training)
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
        return not all(
            np.isfinite(v).all() for v in (self.objective.parameters, *self._descent.slots)
        )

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

    def _make_steps(self, steps: int) -> None:
        self._descent.run(batches(self._origin, self.objective.training_table, self.step, steps))
        self.step += steps

    def _verify(self) -> Checkpoint | None:
        if self.has_overflowed or not (reading := self.objective.read()).is_finite:
            return None
        if self.step != self._verified.step:
            origin, descent = self._origin, self._descent
            self._verified = replace(
                origin,
                network=replace(origin.network, parameters=self.objective.parameters.copy()),
                memory=Memory(tuple(slot.copy() for slot in descent.slots), descent.updates),
                step=self.step,
                start=origin.network.parameters if origin.start is None else origin.start,
            )
        return Checkpoint(self._verified, reading)

    def _return_to(self, state: State) -> None:
        self._verified = state
        self.step: int = state.step
        self.objective.parameters[...] = state.network.parameters
        self._descent.recall(state.memory)


def require_training_rows(state: State) -> None:
    if not len(state.data.training_rows):
        raise InputError("there are no training rows to learn from")


def train(
    state: State,
    steps: int,
    progress: Callable[[int], object] | None = None,
    with_history: bool = False,
) -> Checkpoint:
    """Make `steps` more updates. `progress` hears how many were made since it last heard."""
    trainer, end = Trainer(state), state.step + steps
    history = [(state.step, trainer.objective.read())] if with_history else []
    while True:
        # A reading costs about an epoch, so they come ever further apart.
        stride = max((trainer.step - state.step) // 3, 2 * state.steps_per_epoch, 10)
        mark = min(trainer.step + stride, end) if with_history else end
        while trainer.step < mark and not trainer.has_overflowed:
            done = trainer.advance(mark - trainer.step, PROGRESS_SECONDS)
            if progress:
                progress(done)
        checkpoint = trainer.checkpoint()
        history.append((trainer.step, checkpoint.reading))
        if checkpoint.diverged or trainer.step == end:
            return replace(checkpoint, history=tuple(history))

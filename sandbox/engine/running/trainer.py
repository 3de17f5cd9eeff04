"""Training one state: on time, and never past its last finite step."""

import math
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

import numpy as np

from sandbox import limits
from sandbox.arrays import Array
from sandbox.engine.running.batches import batches
from sandbox.engine.running.buffers import WIDE
from sandbox.engine.running.descent import Descent
from sandbox.engine.running.dropout import DropoutObjective
from sandbox.engine.running.objective import Evaluation, Metrics, Objective
from sandbox.engine.running.threads import cores_for
from sandbox.engine.state import Best, OptimiserState, State
from sandbox.errors import InputError

PROGRESS_SECONDS = 0.1
# Stopping rules are tried at fixed steps, so that speed cannot change where a run ends.
CHECK_STEPS = 10
EVEN_WAYPOINTS, WAYPOINT_NUMBERS = 50, 8_000_000
SAFE_WEIGHT = 100
# The weights from a pixel that never has ink decay without end, and many processors take a hundred
# times as long over numbers near 1e-308. So, at fixed steps, negligible ones become 0.
FLUSH_STEPS, NEGLIGIBLE = 512, 1e-100


class Checkpoint(NamedTuple):
    state: State
    evaluation: Evaluation
    # One more step from here would overflow.
    diverged: bool = False
    # Why a stopping rule ended the run here, if one did.
    stopped: str = ""
    # From `train`: states along the way, to be measured if anyone asks.
    waypoints: tuple[State, ...] = ()

    @property
    def metrics(self) -> Metrics:
        return self.evaluation.metrics


class Trainer:
    """Moves a scratch copy of a state forward. How the steps are grouped changes nothing."""

    def __init__(self, state: State) -> None:
        require_training_rows(state)
        self.objective = Objective(state)
        self._origin = self._verified = self._given = state
        self.step, self._best, self._stopped = state.step, state.best, ""
        self._dropout = DropoutObjective(state) if state.drops_out else None
        if self._dropout:
            self._dropout.parameters = self.objective.parameters
        self._descent = Descent(self._dropout or self.objective, state.training)
        self._seconds_per_step = math.inf
        self._descent.load_state(state.optimiser_state)

    def going_on_from(self, state: State) -> "Trainer":
        """Itself, if that is where it stopped, so that its steps need not be recorded again."""
        if state is not self._given or state.step != self.step or self._stopped:
            return Trainer(state)
        self._verified = state
        return self

    def advance(self, steps: int, seconds: float = math.inf) -> int:
        """Make up to `steps` updates, at least one, in about `seconds`. Returns how many."""
        done, now = 0, perf_counter()
        deadline = now + seconds
        while done < steps and not self._stopped and (not done or now < deadline):
            affordable = min(deadline - now, PROGRESS_SECONDS) / self._seconds_per_step
            count = max(1, min(steps - done, int(affordable)))
            count = self._make_steps(count)
            done, began, now = done + count, now, perf_counter()
            self._seconds_per_step = max(now - began, 1e-6) / count
        return done

    @property
    def can_go_on(self) -> bool:
        return not (self._stopped or self._has_overflowed)

    @property
    def _has_overflowed(self) -> bool:
        return not all(
            np.isfinite(v).all() for v in (self.objective.parameters, *self._descent.slots)
        )

    def unmeasured(self) -> State | None:
        """The present state without a pass over the data; None if it may be near diverging."""
        is_safe = self.can_go_on and np.abs(self.objective.parameters).max() < SAFE_WEIGHT
        return self.present() if is_safe else None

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
        return Checkpoint(self._verified, self.objective.evaluate(), diverged=True)

    def _make_steps(self, steps: int) -> int:
        """Stops short at the next step at which something else is due."""
        origin = self._origin
        every = check_interval(origin)
        if origin.training.stops_itself:
            steps = min(steps, every - self.step % every)
        is_wide = origin.network.inputs >= WIDE
        steps = min(steps, FLUSH_STEPS - self.step % FLUSH_STEPS) if is_wide else steps
        with cores_for(origin.step_work):
            self._descent.run(batches(origin, self.objective.training_table, self.step, steps))
        self.step += steps
        if is_wide and not self.step % FLUSH_STEPS:
            for numbers in (self.objective.parameters, *self._descent.slots):
                numbers[(np.abs(numbers) < NEGLIGIBLE) & origin.network.trainable] = 0
        if origin.training.stops_itself and not self.step % every:
            self._try_stopping_rules()
        return steps

    def _try_stopping_rules(self) -> None:
        training, metrics = self._origin.training, self.objective.evaluate().metrics
        if training.stop_at_loss and (metrics.loss or 0) < training.stop_at_loss:
            self._stopped = f"Stopped: the loss is below {training.stop_at_loss:g}."
        elif (
            training.patience
            and (loss := metrics.held_out_loss) is not None
            and math.isfinite(loss)
        ):
            if not self._best or loss < self._best.loss:
                self._best = Best(self.step, loss)
            elif self.step - self._best.step >= training.patience:
                self._stopped = (
                    f"Stopped early: checked every {check_interval(self._origin):,} steps, "
                    f"the held-out loss was lowest at step {self._best.step:,}."
                )
                # Going on from here starts the wait afresh.
                self._best = None

    def _verify(self) -> Checkpoint | None:
        if self._has_overflowed or not (found := self.objective.evaluate()).metrics.is_finite:
            return None
        self._verified = self.present()
        return Checkpoint(self._verified, found, stopped=self._stopped)

    def present(self) -> State:
        """As it stands, finite or not."""
        if self.step == self._verified.step:
            return self._verified
        parameters, memory = self.objective.parameters.copy(), self._descent.state()
        self._given = advanced(self._origin, self.step, parameters, memory, self._best)
        return self._given

    def _return_to(self, state: State) -> None:
        self._verified = state
        self.step = state.step
        self.objective.parameters[...] = state.network.parameters
        self._descent.load_state(state.optimiser_state)
        self._best, self._stopped = state.best, ""
        if self._dropout:
            self._dropout.go_to(state)


def advanced(
    origin: State, step: int, parameters: Array, memory: OptimiserState, best: Best | None
) -> State:
    """With all that training changes."""
    start = origin.network.parameters if origin.start is None else origin.start
    network = replace(origin.network, parameters=parameters)
    return replace(
        origin, network=network, optimiser_state=memory, step=step, best=best, start=start
    )


def check_interval(state: State) -> int:
    """The stopping rules are tried at every multiple of this."""
    return max(CHECK_STEPS, state.steps_per_epoch)


def require_training_rows(state: State) -> None:
    if not len(state.data.training_rows):
        raise InputError("there are no training rows to learn from")


def require_steps(steps: int) -> None:
    if not (0 <= steps <= limits.STEPS and steps == int(steps)):
        raise InputError(f"the number of steps must be a whole number from 0 to {limits.STEPS:,}")


def train(
    state: State,
    steps: int,
    progress: Callable[[int], object] | None = None,
) -> Checkpoint:
    """Make `steps` more updates. `progress` is called with the number made since its last call."""
    require_steps(steps)
    trainer, end = Trainer(state), state.step + int(steps)
    # Evenly spaced for the curve's sake, as far as memory allows, and closer at the start.
    count = max(1, min(EVEN_WAYPOINTS, WAYPOINT_NUMBERS // state.network.parameters.size))
    waypoints = []
    while trainer.step < end and trainer.can_go_on:
        stride = max(min(trainer.step // 3, int(steps) // count), waypoint_stride(state))
        mark = min(trainer.step + stride, end)
        while trainer.step < mark and trainer.can_go_on:
            done = trainer.advance(mark - trainer.step, PROGRESS_SECONDS)
            if progress:
                progress(done)
        waypoints.append(trainer.present())
    last = trainer.checkpoint()
    return last._replace(waypoints=tuple(each for each in waypoints if each.step < last.state.step))


def waypoint_stride(state: State) -> int:
    """Measuring more often than this would cost a good part of what training does."""
    return max(2 * state.steps_per_epoch, CHECK_STEPS)

"""The past of a run: an immutable list of moments, and a cursor."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from sandbox.arrays import Array
from sandbox.editing.settings import with_fitting_loss
from sandbox.engine.running.objective import Metrics, Objective
from sandbox.engine.running.trainer import waypoint_stride
from sandbox.engine.state import State
from sandbox.workspace import marks

MOST_MOMENTS, LONGEST_STRETCH = 600, 12
NEARLY_BEST = 1.05
CHECKPOINT_BYTES = 48_000_000


@dataclass(frozen=True, eq=False)
class Moment:
    step: int
    # None once thinned away: the moment is then only a point on the curves.
    state: State | None
    # None until the worker has measured it.
    metrics: Metrics | None = None
    trained: bool = False
    # Every run of this set-up is measured here, however its frames fall.
    is_mark: bool = True
    # A mark, or the step before an edit, that is yet to be measured. It is not thinned away.
    is_waiting: bool = False

    @classmethod
    def reached(cls, state: State, metrics: Metrics | None = None) -> "Moment":
        return cls(state.step, state, metrics, trained=True, is_mark=marks.is_mark(state))

    def measured(self, metrics: Metrics) -> "Moment":
        return replace(self, metrics=metrics, is_waiting=False)

    @cached_property
    def point(self) -> tuple[float, ...]:
        """On the curves: its step, the two losses and the penalty, or NaN. Empty if unmeasured."""
        if not (metrics := self.metrics):
            return ()
        losses = metrics.loss, metrics.held_out_loss, metrics.penalty or None
        return self.step, *(math.nan if loss is None else loss for loss in losses)


@dataclass(frozen=True, eq=False)
class Timeline:
    moments: tuple[Moment, ...]
    cursor: int = 0

    @classmethod
    def starting_at(cls, state: State) -> "Timeline":
        return cls((Moment(state.step, state),))

    @property
    def now(self) -> Moment:
        return self.moments[self.cursor]

    @cached_property
    def state(self) -> State:
        """The weights of the cursor's moment under the latest data, so no drawn point is lost."""
        then, latest = self.now.state, self.moments[-1].state
        assert then and latest, "the cursor rests only on checkpoints, and the last moment is one"
        if then.data is latest.data:
            return then
        return with_fitting_loss(replace(then, data=latest.data, rows_seen=latest.rows_seen))

    @cached_property
    def checkpoints(self) -> list[int]:
        return [index for index, moment in enumerate(self.moments) if moment.state]

    def edited(self, state: State) -> "Timeline":
        """Go on from the cursor. What training reached stays, so the curve jumps straight up."""
        if state.step == self.now.step + 1:
            return self.extended([Moment.reached(state)])
        if state.step != self.now.step or not state.step or _task(state) != _task(self.state):
            return Timeline.starting_at(state)
        reached = [replace(self.now, is_waiting=not self.now.metrics)] * self.now.trained
        return _ending([*self.moments[: self.cursor], *reached, Moment(state.step, state)])

    def measured(self, state: State, metrics: Metrics) -> "Timeline":
        """Unchanged, if that state is no longer on it."""
        own = {self.now} if state is self.state else {m for m in self.moments if m.state is state}
        moments = (m.measured(metrics) if m in own else m for m in self.moments)
        return Timeline(tuple(moments), self.cursor)

    @property
    def waiting(self) -> list[Moment]:
        return [m for m in self.moments if m.is_waiting and m.state and m is not self.now]

    @property
    def may_leave_a_mark(self) -> bool:
        """Each keeps its weights until it is measured, and there is room for only so many."""
        is_slow = marks.is_slow_to_measure(self.state)
        return is_slow and len(self.waiting) < _affordable(self.state) // 2

    def extended(self, moments: Iterable[Moment]) -> "Timeline":
        edit = [] if self.state is self.now.state else [Moment(self.now.step, self.state)]
        return _ending([*self.moments[: self.cursor + 1], *edit, *moments])

    def evaluated(self) -> "Timeline":
        """With metrics for the present, and for unmeasured moments that are not too close."""
        moments, due, stride = [], 0, waypoint_stride(self.state)
        for moment in self.moments:
            is_due = moment.step >= due or moment is self.now or not moment.trained
            if moment.state and not moment.metrics and is_due:
                moment = moment.measured(Objective(moment.state).evaluate().metrics)
            due = moment.step + stride if moment.metrics else due
            moments.append(moment)
        return Timeline(tuple(moments), self.cursor)

    def at(self, step: int) -> "Timeline":
        """With the cursor on the nearest checkpoint; the later one, if there are two."""
        cursor = min(reversed(self.checkpoints), key=lambda i: abs(self.moments[i].step - step))
        return self if cursor == self.cursor else Timeline(self.moments, cursor)

    def moved(self, checkpoints: int) -> "Timeline":
        position = self.checkpoints.index(self.cursor) + checkpoints
        cursor = self.checkpoints[max(0, min(position, len(self.checkpoints) - 1))]
        return self if cursor == self.cursor else Timeline(self.moments, cursor)

    def metrics_by_step(self) -> list[tuple[int, Metrics]]:
        return [(moment.step, moment.metrics) for moment in self.moments if moment.metrics]

    @cached_property
    def losses(self) -> tuple[Array, Array]:
        """The steps that were measured; at each, the two losses and the penalty, or NaN."""
        points = chain.from_iterable([moment.point for moment in self.moments])
        table = np.fromiter(points, float).reshape(-1, 4)
        return table[:, 0], table[:, 1:]

    def gradient_norms(self, depth: int) -> tuple[Array, Array]:
        """The steps at which the network had this many layers, and each layer's norm."""
        rows = [(step, *metrics.gradient_norms) for step, metrics in self.metrics_by_step()]
        table = np.array([row for row in rows if len(row) == depth + 1]).reshape(-1, depth + 1)
        return table[:, 0], table[:, 1:]

    def up_to_now(self) -> "Timeline":
        """The curves so far, and the present state alone."""
        past = (replace(moment, state=None) for moment in self.moments[: self.cursor])
        return Timeline((*past, replace(self.now, state=self.state)), self.cursor)

    def best(self) -> Moment | None:
        """The mark of the latest run with the lowest held-out loss."""
        best, loss, lowest = _best(self.moments)
        # A file from which the best weights were deleted still has their point on the curve.
        return best if loss <= NEARLY_BEST * lowest else None

    @property
    def was_edited(self) -> bool:
        return not all(moment.trained for moment in self.moments[1:])

    @property
    def present_run(self) -> tuple[Moment, ...]:
        """The moments that training alone has led through, up to the cursor."""
        first = next(
            at for at in range(self.cursor, -1, -1) if not at or not self.moments[at].trained
        )
        return self.moments[first : self.cursor + 1]

    def since_last_edit(self) -> tuple[tuple[int, Metrics], ...]:
        """The readings at its marks."""
        return tuple((m.step, m.metrics) for m in self.present_run if m.metrics and m.is_mark)

    def waypoints(self) -> list[State]:
        """The checkpoints up to the cursor that have the present shape."""
        states = (moment.state for moment in self.moments[: self.cursor + 1])
        widths = self.state.network.widths
        return [state for state in states if state and state.network.widths == widths]

    def path(self) -> list[Array]:
        return [state.network.parameters for state in self.waypoints()]

    @property
    def has_gaps(self) -> bool:
        """Whether long stretches have no weights, as in a run that was opened from a file."""
        return bool((np.diff(self.checkpoints) > LONGEST_STRETCH).any())

    def bytes_not_in(self, other: "Timeline") -> int:
        """About how much memory it takes to keep this timeline as well as `other`."""
        shared = {moment.state for moment in other.moments}
        own = [m.state for m in self.moments if m.state and m.state not in shared]
        data = {state.data for state in own} - {state.data for state in shared if state}
        arrays = sum(map(_bytes, own)) + sum(rows.x.nbytes + rows.y.nbytes for rows in data)
        return arrays + 8 * len(self.moments)


def _task(state: State) -> object:
    """Earlier weights fit later data only while this stays the same, and losses share a unit."""
    data, is_scaled = state.data, state.network.encoding.targets is not None
    return data.inputs, data.y.shape[1], len(data.classes), is_scaled


def _ending(moments: list[Moment]) -> Timeline:
    """A timeline with its cursor at the end, thinned when it has grown too large."""
    if len(moments) > MOST_MOMENTS:
        moments = spaced(moments, MOST_MOMENTS * 2 // 3)
    checkpoints = [moment for moment in moments if moment.state]
    assert checkpoints[-1].state
    if len(checkpoints) > (affordable := _affordable(checkpoints[-1].state)):
        kept = set(spaced(checkpoints, affordable * 2 // 3))
        moments = [m if m in kept or not m.state else replace(m, state=None) for m in moments]
    return Timeline(tuple(moments), len(moments) - 1)


def spaced(moments: Sequence[Moment], count: int) -> list[Moment]:
    """One moment, a checkpoint if possible, from each of `count` stretches; and the landmarks."""
    first, last = moments[0].step, moments[-1].step
    stretches: dict[int, Moment] = {}
    for moment in moments[:-1]:
        # They are shortest at the start, where most happens.
        stretch = int(count * math.sqrt((moment.step - first) / (last - first + 1)))
        if stretch not in stretches or (moment.state and not stretches[stretch].state):
            stretches[stretch] = moment
    last_edit = next((moment for moment in reversed(moments) if not moment.trained), None)
    kept = {*stretches.values(), last_edit, _best(moments)[0], moments[-1]}
    return [moment for moment in moments if moment in kept or moment.is_waiting]


def _best(moments: Sequence[Moment]) -> tuple[Moment | None, float, float]:
    """Of the latest run's marks: the best checkpoint, its held-out loss, and the lowest of all."""
    best, best_loss, lowest = None, math.inf, math.inf
    for moment in reversed(moments):
        if moment.is_mark and moment.metrics and (loss := moment.metrics.held_out_loss) is not None:
            if loss < lowest:
                lowest = loss
            if loss < best_loss and moment.state:
                best, best_loss = moment, loss
        if not moment.trained:
            break
    return best, best_loss, lowest


def _affordable(state: State) -> int:
    return max(4, CHECKPOINT_BYTES // _bytes(state))


def _bytes(state: State) -> int:
    python_objects = 1500
    return state.network.parameters.nbytes * (1 + len(state.optimiser_state.slots)) + python_objects

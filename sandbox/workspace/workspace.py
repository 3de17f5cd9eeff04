"""The owner of the open document.

An edit applies at once and raises the revision. Training happens elsewhere, on a copy, and its
result counts only if the revision is still the one that it started from.

Every change passes through here, so this is where an exercise's rules are enforced.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.running.trainer import require_training_rows
from sandbox.engine.state import Edit, State
from sandbox.errors import InputError
from sandbox.exercises.goals import holds, last_steps, of_network
from sandbox.exercises.pages import Conditions
from sandbox.exercises.rules import (
    guard_edit,
    is_by_hand,
    require_offered,
    require_steps_offered,
)
from sandbox.workspace.document import Document
from sandbox.workspace.scheduling.jobs import Job, Result
from sandbox.workspace.timeline import Timeline
from sandbox.workspace.undo import UndoStack


@dataclass(eq=False)
class TrainingRequest:
    """One press of Step or Play, and one entry to undo. Play has no last step."""

    label: str
    steps_left: int | None
    # Play pauses as soon as these hold.
    goal: Conditions = field(default_factory=dict)


class Workspace:
    document: Document
    # The last run stopped because its next step would overflow.
    diverged: bool

    def __init__(self, document: Document) -> None:
        self.revision = 0
        self.history = UndoStack()
        self.saved: Document | None = document
        self.runs: deque[TrainingRequest] = deque()
        self._training: TrainingRequest | None = None
        self._gesture: object | None = None
        self._entry_owner: object | None = None
        self.document, self.diverged = document, False

    @property
    def timeline(self) -> Timeline:
        return self.document.timeline

    @property
    def state(self) -> State:
        return self.document.state

    @property
    def is_modified(self) -> bool:
        return not self.document.has_same_work(self.saved)

    def edit(self, label: str, change: Edit) -> None:
        state = change(self.state)
        if state is not self.state:
            if exercise := self.document.exercise:
                self._require_name()
                guard_edit(exercise, self.document.given or self.state, self.state, state)
            self._record(label, self._gesture)
            if exercise and not self.document.activity.hand_edits and is_by_hand(self.state, state):
                self.amend(activity=structs.replace(self.document.activity, hand_edits=1))
            # Early stopping starts its wait afresh on a changed network.
            self._move(self.timeline.edited(replace(state, best=None) if state.best else state))

    def change_document(
        self, label: str, change: Callable[[Document], Document], is_typing: bool = False
    ) -> None:
        """Of anything but the model. Typing under one label is one entry to undo."""
        document = change(self.document)
        self._record(label, label if is_typing else None)
        self._replace(document)

    def amend(self, **changes: Any) -> None:
        """Fields of the document, as part of the last change, and undone with it."""
        self.document = replace(self.document, **changes)

    def begin_gesture(self) -> None:
        """Until it ends, changes are one entry to undo, and training is suspended."""
        self._gesture = object()
        self.revision += 1

    @property
    def is_in_gesture(self) -> bool:
        return self._gesture is not None

    def end_gesture(self) -> None:
        self._gesture = None

    def travel(self, move: Callable[[Timeline], Timeline]) -> None:
        self.stop()
        timeline = move(self.timeline)
        if timeline is not self.timeline:
            if self.state.step and not timeline.now.step:
                require_offered(self.document.page, "rewind")
            self._record("move along the timeline", self._gesture)
            self._move(timeline)

    def undo(self) -> None:
        self._restore(self.history.undo(self.document))

    def redo(self) -> None:
        self._restore(self.history.redo(self.document))

    def request_steps(self, label: str, steps: int) -> None:
        self._require_name()
        require_steps_offered(self.document.page, steps)
        require_training_rows(self.state)
        self.pause()
        self.runs.append(TrainingRequest(label, steps))

    def play(self) -> None:
        self._require_name()
        require_offered(page := self.document.page, "play")
        require_training_rows(self.state)
        if not self.is_playing:
            goal = of_network(page.goal) if page else {}
            # Once it is met, Play goes on past it.
            goal = {} if holds(Snapshot(self.state), goal) else goal
            self.runs.append(TrainingRequest("training", None, goal))

    @property
    def is_playing(self) -> bool:
        return bool(self.runs) and self.runs[-1].steps_left is None

    @property
    def is_on_long_run(self) -> bool:
        return any(run.steps_left != 1 for run in self.runs)

    def pause(self) -> None:
        """Stop playing on the state that is showing. Steps that were asked for are still made."""
        if self.is_playing:
            self.runs.pop()
            self.revision += 1

    def stop(self) -> None:
        self.runs.clear()
        self.revision += 1

    @property
    def wants_training(self) -> bool:
        return bool(self.runs) and self._gesture is None

    def next_job(self, steps_due: int) -> Job:
        """A job that only draws, unless training is wanted. `steps_due` paces Play."""
        steps, goal = 0, Conditions()
        # A fresh edit is measured and shown before training carries it off.
        if self.wants_training and (self.timeline.now.metrics or self.timeline.now.trained):
            if len(self.state.data.training_rows):
                self._training = self.runs[0]
                steps, goal = self._training.steps_left or steps_due, self._training.goal
                ends = (end - self.state.step for end in last_steps(goal).values())
                steps = min([steps, *(left for left in ends if left > 0)])
            else:
                self.stop()
        return Job(self.state, self.revision, steps, goal=goal)

    def commit(self, result: Result) -> bool:
        """Take in a result, and say whether its pictures are fit to show."""
        job, run = result.job, self._training
        if not job.steps:
            if job.state is self.state and result.metrics and not self.timeline.now.metrics:
                self.amend(timeline=self.timeline.measured(job.state, result.metrics))
            # Late or not, it shows a state that was; else plots would freeze during a drag.
            return True
        if job.revision != self.revision or run is None:
            return False
        if result.moments:
            self._record(run.label, run)
            self._move(self.timeline.extended(result.moments))
        if run.steps_left is not None:
            run.steps_left -= result.state.step - job.state.step
            if not run.steps_left:
                self.runs.popleft()
        if result.diverged or result.stopped:
            self.stop()
            self.diverged = result.diverged
        return True

    def _require_name(self) -> None:
        if self.document.needs_name:
            raise InputError("type your name first; your numbers follow from it")

    def _record(self, label: str, owner: object | None) -> None:
        if owner is None or owner != self._entry_owner:
            self.history.push(label, self.document)
        self._entry_owner = owner

    def _restore(self, document: Document) -> None:
        self.stop()
        self._entry_owner = None
        self._replace(document)

    def _move(self, timeline: Timeline) -> None:
        self._replace(replace(self.document, timeline=timeline))

    def _replace(self, document: Document) -> None:
        self.document, self.diverged = document, False
        self.revision += 1

"""A learner without a window, who is held to a page's rules by the same workspace."""

import contextlib
from dataclasses import replace
from functools import cache, partial

from msgspec import structs

from resources import lesson_files
from sandbox.analysis.experiments import VARIATIONS, experiment, parse_values
from sandbox.analysis.snapshot import Snapshot
from sandbox.errors import InputError
from sandbox.exercises.actions import act
from sandbox.exercises.measures import measure
from sandbox.formats import project
from sandbox.formats.project.pages import starting_again
from sandbox.work import finish
from sandbox.workspace.document import Document
from sandbox.workspace.page_text import read_page
from sandbox.workspace.scheduling import jobs
from sandbox.workspace.workspace import Workspace

LESSONS = {path.stem: project.load(path) for path in lesson_files()}
PAGES = [
    (name, at + 1) for name, lesson in LESSONS.items() for at in range(len(lesson.exercise.pages))
]


@cache
def opened(name, number):
    """Straight on that page, which counts from 1, as a lecturer would jump to it."""
    lesson = LESSONS[name]
    return finish(starting_again(lesson.showing(number - 1, lesson)))


class Learner:
    def __init__(self, name, number):
        self.workspace = Workspace(opened(name, number))
        self.page, self.start, self.sweep = self.document.page, self.state, None

    @property
    def document(self):
        return self.workspace.document

    @property
    def state(self):
        return self.workspace.state

    @property
    def now(self):
        return Snapshot(self.state)

    @property
    def pins(self):
        return [Snapshot(pin.state) for pin in self.document.pins]

    def __getitem__(self, name):
        return measure(name, self.now)

    def read(self):
        return read_page(self.now, self.document, with_hint=False)

    def edit(self, change):
        """Says whether the page allowed it."""
        try:
            self.workspace.edit("edit", change)
        except InputError:
            return False
        return True

    def train(self, steps):
        with contextlib.suppress(InputError):
            for count in [1] * min(steps, 30) if "play" in self.page.hide else [steps]:
                self.workspace.request_steps("steps", count)
        self._run(float("inf"))

    def play(self, most_steps):
        """Until it pauses at the goal."""
        self.workspace.play()
        self._run(self.state.step + most_steps)

    def _run(self, last_step):
        trainer = None
        while self.workspace.runs and self.state.step < last_step:
            job = replace(self.workspace.next_job(200), seconds=1, trainer=trainer)
            self.workspace.commit(result := jobs.run(job))
            trainer = result.trainer
        self.workspace.stop()

    def do(self, actions, is_strict=True, trains=True):
        for action in actions:
            assert self.edit(partial(act, action=action)) or not is_strict
            if trains and (steps := (action.to_step or 0) - self.state.step) > 0:
                self.train(steps)
            if action.to_best and (best := self.document.timeline.best()):
                self.workspace.travel(lambda timeline, best=best: timeline.at(best.step))
            if action.pin:
                self.workspace.change_document("pin", Document.pinned)
            self._look(action)
        return self

    def _look(self, action):
        """What the window would note."""
        old = self.document.activity
        seen = {
            "rows_visited": None if action.probe is None else (*old.rows_visited, action.probe),
            "backprop_stage": action.stage,
            "morph": None if action.morph is None else min(old.morph, action.morph),
            "numbers_checked": 6 * action.fill_in or None,
            "own_inputs": int(bool(action.draw)) or None,
            "letters_typed": action.beginning and len(action.beginning),
            "temperature": action.temperature,
        }
        if (sweep := action.sweep) and sweep.run:
            values = parse_values(sweep.vary, VARIATIONS[sweep.vary].usual) if sweep.vary else ()
            seeds = range(sweep.seeds)
            self.sweep = finish(experiment(self.state, seeds, sweep.steps, sweep.vary, values))
            old = old.after_sweep(self.sweep)
        changes = {key: value for key, value in seen.items() if value is not None}
        self.workspace.amend(activity=structs.replace(old, **changes))

    def answer(self):
        for at, question in enumerate(self.page.questions):
            given = right_answer(question)
            self.workspace.change_document("answer", lambda d, a=at, g=given: d.answered(a, g))
        return self


def right_answer(question):
    if question.kind == "choice":
        return next(at for at, choice in enumerate(question.choices) if choice.right)
    return "A very thin one" if question.kind == "words" else str(question.number)

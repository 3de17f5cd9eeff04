"""What is saved: the runs with their history, the pins, and the exercise with each page's work."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import Any

from msgspec import structs

from sandbox import limits
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.draft import Draft
from sandbox.exercises.marking import Standing, standing
from sandbox.exercises.measures import LearnerActivity
from sandbox.exercises.pages import Exercise, Page
from sandbox.exercises.personal import seed_for
from sandbox.exercises.questions import Answer
from sandbox.notation import one_line
from sandbox.workspace.pins import LONGEST_NAME, MOST_PINS, Pin
from sandbox.workspace.timeline import Timeline

LONGEST_STUDENT_NAME = 100


@dataclass(frozen=True, eq=False)
class PageWork:
    """All that one page keeps."""

    timeline: Timeline
    _: KW_ONLY
    # Runs kept to compare that one with.
    pins: tuple[Pin, ...] = ()
    # By the question's place on the page.
    answers: Mapping[int, Answer] = field(default_factory=dict)
    activity: LearnerActivity = field(default_factory=LearnerActivity)
    # The set-up that it began from, which its rules refer to. It is not saved, but made again.
    given: State | None = None

    @property
    def state(self) -> State:
        return self.timeline.state

    @property
    def whole_activity(self) -> LearnerActivity:
        """With what the pins and the run show of it."""
        late_edits = int(self.timeline.was_edited)
        return structs.replace(self.activity, pins=len(self.pins), late_edits=late_edits)

    def standing(
        self, exercise: Exercise, index: int, snapshot: Snapshot | None = None
    ) -> Standing:
        given, snapshot = self.given or self.state, snapshot or Snapshot(self.state)
        return standing(exercise, index, given, snapshot, self.answers, self.whole_activity)


@dataclass(frozen=True, eq=False)
class Document(PageWork):
    """Its own open page."""

    title: str = ""
    exercise: Exercise | None = None
    # Each other page that has been visited.
    other_pages: Mapping[int, PageWork] = field(default_factory=dict)
    # The state that the pages' `start` sections build on.
    origin: State | None = None
    student: str = ""
    # In a personal exercise, the seed that the work was begun from.
    personal_seed: int | None = None
    # In a lecturer's copy, the exercise that is being written.
    draft: Draft | None = None

    @classmethod
    def of(cls, state: State, title: str = "", exercise: Exercise | None = None) -> "Document":
        origin = state if exercise else None
        return cls(Timeline.starting_at(state), title, exercise, origin=origin, given=origin)

    @property
    def page(self) -> Page | None:
        return self.exercise.current if self.exercise else None

    @property
    def pages(self) -> dict[int, PageWork]:
        """The work on every page that has been visited."""
        assert self.exercise
        return {**self.other_pages, self.exercise.page: PageWork(**_work(self))}

    @property
    def needs_name(self) -> bool:
        return bool(self.exercise and self.exercise.personal) and self.personal_seed is None

    def has_same_work(self, other: "Document | None") -> bool:
        """Measuring a moment makes a new timeline, but is no work."""

        def work(each: Document) -> object:
            run = each.timeline.now.state, each.timeline.moments[-1].state
            page = each.pins, each.answers, each.activity
            return run, page, each.title, each.exercise, each.other_pages, each.student, each.draft

        return other is not None and work(self) == work(other)

    def pinned(self) -> "Document":
        if len(self.pins) == MOST_PINS:
            raise InputError(f"{MOST_PINS} runs are pinned already; unpin one first")
        return replace(self, pins=(*self.pins, Pin.of(self.timeline)))

    def unpinned(self, index: int | None) -> "Document":
        """All of them, unless told which."""
        kept = (pin for at, pin in enumerate(self.pins) if index not in (None, at))
        return replace(self, pins=tuple(kept))

    def with_pin_named(self, index: int, name: str) -> "Document":
        limits.require(len(name := one_line(name).strip()), LONGEST_NAME, "characters")
        pins = (replace(pin, name=name) if at == index else pin for at, pin in enumerate(self.pins))
        return replace(self, pins=tuple(pins))

    def answered(self, question: int, given: int | str) -> "Document":
        return replace(self, answers={**self.answers, question: Answer(given, self.state.step)})

    def signed(self, name: str) -> "Document":
        limits.require(
            len(name := " ".join(one_line(name).split())), LONGEST_STUDENT_NAME, "characters"
        )
        return replace(self, student=name)

    @property
    def has_own_numbers(self) -> bool:
        """Whether the work was begun from the seed of the name that it carries."""
        return self.personal_seed == seed_for(self.student)

    def showing(self, page: int, work: PageWork) -> "Document":
        """Open on that page, with this work on it. Every other page keeps its own."""
        assert self.exercise
        others = {at: each for at, each in self.pages.items() if at != page}
        exercise = structs.replace(self.exercise, page=page)
        return replace(self, exercise=exercise, other_pages=others, **_work(work))

    def without_exercise(self) -> "Document":
        return Document(self.timeline, self.title, pins=self.pins)


def _work(work: PageWork) -> dict[str, Any]:
    return {each.name: getattr(work, each.name) for each in fields(PageWork)}

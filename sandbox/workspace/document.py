"""What is saved: the runs with their history, the pins, and the exercise with each page's work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from msgspec import structs

from sandbox import limits
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.pages import Exercise, Page
from sandbox.notation import one_line
from sandbox.workspace.pins import LONGEST_NAME, MOST_PINS, Pin
from sandbox.workspace.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Document:
    # The run that is open.
    timeline: Timeline
    title: str = ""
    exercise: Exercise | None = None
    # Runs kept to compare the open one with.
    pins: tuple[Pin, ...] = ()
    # The work on each other page that has been visited.
    other_pages: Mapping[int, Timeline] = field(default_factory=dict)
    # In an exercise of several pages, the state that their `start` sections build on.
    origin: State | None = None

    @classmethod
    def of(cls, state: State, title: str = "", exercise: Exercise | None = None) -> "Document":
        origin = state if exercise and exercise.more_pages else None
        return cls(Timeline.starting_at(state), title, exercise, origin=origin)

    @property
    def state(self) -> State:
        return self.timeline.state

    @property
    def page(self) -> Page | None:
        return self.exercise.current if self.exercise else None

    def has_same_work(self, other: "Document | None") -> bool:
        """Measuring a moment makes a new timeline, but is no work."""

        def work(each: Document) -> object:
            run = each.timeline.now.state, each.timeline.moments[-1].state
            return run, each.title, each.exercise, each.pins, each.other_pages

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

    def on_page(self, page: int, start: Callable[["Document"], Timeline]) -> "Document":
        """As it was left; or, on a first visit, as `start` finds it."""
        assert self.exercise
        pages = {**self.other_pages, self.exercise.page: self.timeline}
        work, exercise = pages.pop(page, None), structs.replace(self.exercise, page=page)
        turned = replace(self, exercise=exercise, other_pages=pages)
        return replace(turned, timeline=work or start(turned))

    def without_exercise(self) -> "Document":
        return Document(self.timeline, self.title, pins=self.pins)

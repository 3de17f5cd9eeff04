"""An exercise: pages of text, with goals and questions. Lessons are exercises too.

These are both the values in memory and the keys of the file's `exercise` section.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from sandbox import limits

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=limits.STEPS)]
LONGEST_TEXT = 20_000
Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
# Keys of `GOALS`, each with its bound. All must hold.
Conditions = dict[str, int | float]

MOST_PAGES, MOST_QUESTIONS, MOST_CHOICES = 51, 20, 12
# In `Page.controls`.
ALL_CONTROLS = "all"


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Sweep(Part, frozen=True):
    seeds: Annotated[int, Meta(ge=1, le=256)] = 8
    steps: Count = 1000
    vary: str | None = None
    # False only fills the form in.
    run: bool = True


class Action(Part, frozen=True):
    """Something that a user could do. Those of its keys that are given are done in this order."""

    recipe: dict[str, Any] | None = None
    hidden: tuple[Count, ...] | None = None
    activation: str | None = None
    feature: str | None = None
    training: dict[str, Any] | None = None
    seed: Count | None = None
    # A layer and a unit. It is selected, and takes `numbers`: its weights, then its bias.
    neuron: tuple[Count, Count] | None = None
    numbers: tuple[float, ...] | None = None
    switch_off: bool = False
    to_step: Count | None = None
    to_best: bool = False
    pin: bool = False
    tab: str | None = None
    probe: Count | None = None
    stage: Count | None = None
    morph: Share | None = None
    pieces: bool | None = None
    gradients: str | None = None
    sweep: Sweep | None = None
    # "Check my working" goes on or off; and the lines on show are filled in.
    quiz: bool | None = None
    fill_in: bool = False
    speed: str | None = None
    lines: bool | None = None
    # For Try it: a stroke, in shares of the pad from its top left; or the beginning of a word.
    draw: Annotated[tuple[tuple[Share, Share], ...], Meta(max_length=1000)] = ()
    beginning: Annotated[str, Meta(max_length=40)] | None = None
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None


class Choice(Part, frozen=True):
    text: Text
    reply: Text = ""
    right: bool = False


class Question(Part, frozen=True):
    text: Text
    kind: Literal["choice", "number", "figure", "words"] = "choice"
    choices: Annotated[tuple[Choice, ...], Meta(max_length=MOST_CHOICES)] = ()
    # The right answer: a number, or a key of `MEASURES`, which is read from the learner's network.
    number: float | None = None
    figure: str | None = None
    tolerance: Annotated[float, Meta(ge=0)] = 0.0
    # To a right number, and to a wrong one.
    reply: Text = ""
    otherwise: Text = ""
    # The learner gets no reply, and a handout has no right answer.
    marked: bool = False
    # "first" is a prediction, whose reply waits for the goal. "after" is asked once that is met.
    ask: Literal["now", "first", "after"] = "now"


class Remark(Part, frozen=True):
    """On show for as long as its conditions hold."""

    when: Conditions
    text: Text


class Page(Part, frozen=True):
    heading: Text = ""
    # Markdown, in which a name in braces, such as {loss}, is a figure from the live network.
    text: Text = ""
    goal: Conditions = field(default_factory=dict)
    # Without this, the goal has to be met on the data that the page begins with.
    own_data: bool = False
    questions: Annotated[tuple[Question, ...], Meta(max_length=MOST_QUESTIONS)] = ()
    # What the conclusion, and the replies that wait for the goal, take for granted.
    expect: Conditions = field(default_factory=dict)
    # On show while the page is done.
    then: Text = ""
    remarks: Annotated[tuple[Remark, ...], Meta(max_length=20)] = ()
    hint: Text = ""
    point_at: str | None = None
    # The only panels on show, and the one of them that gets the room: by default the first.
    panels: Annotated[tuple[str, ...], Meta(max_length=20)] = ()
    subject: str | None = None
    # With `panels`, the only controls on show. Unlike hidden ones, the others can still be had.
    controls: tuple[str, ...] = ()
    # Keys of `CONTROLS`, or panels' names, which end in "_panel".
    hide: tuple[str, ...] = ()
    # Sections that stand in for the file's own on this page; None goes on from the page before.
    start: dict[str, Any] | None = None
    # Done to the start before the learner sees it.
    prepare: tuple[Action, ...] = ()
    view: tuple[Action, ...] = ()
    show_me: tuple[Action, ...] = ()

    @property
    def has_task(self) -> bool:
        return bool(self.goal or self.questions)

    @property
    def goes_on(self) -> bool:
        return self.start is None and not self.prepare


class Exercise(Page, frozen=True):
    """Its own first page."""

    more_pages: Annotated[tuple[Page, ...], Meta(max_length=MOST_PAGES - 1)] = ()
    page: Count = 0
    # The data and the starting weights follow from the student's name.
    personal: bool = False

    @classmethod
    def of(cls, pages: Sequence[Page], personal: bool = False) -> "Exercise":
        first = {key: getattr(pages[0], key) for key in Page.__struct_fields__}
        return cls(**first, more_pages=tuple(pages[1:]), personal=personal)

    @property
    def pages(self) -> tuple[Page, ...]:
        return (self, *self.more_pages)

    @property
    def current(self) -> Page:
        return self.pages[self.page]

    def first_of_chain(self, index: int) -> int:
        """The page whose start this one's work goes back to."""
        while index and self.pages[index].goes_on:
            index -= 1
        return index

    def chain(self, index: int) -> tuple[Page, ...]:
        """From that page to this one."""
        return self.pages[self.first_of_chain(index) : index + 1]

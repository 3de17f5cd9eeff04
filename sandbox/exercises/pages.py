"""An exercise: pages of text, each with a goal. Lessons are exercises too.

These are both the values in memory and the keys of the file's `exercise` section.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from sandbox import limits

Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=limits.STEPS)]
Text = Annotated[str, Meta(max_length=20_000)]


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


class Page(Part, frozen=True):
    heading: Text = ""
    # Markdown, in which a name in braces, such as {loss}, is a figure from the live network.
    text: Text = ""
    # Keys of `GOALS`, each with its bound. All must hold.
    goal: dict[str, int | float] = field(default_factory=dict)
    # Shown once the goal is met.
    then: Text = ""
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
    view: tuple[Action, ...] = ()
    show_me: tuple[Action, ...] = ()


class Exercise(Page, frozen=True):
    """Its own first page."""

    more_pages: Annotated[tuple[Page, ...], Meta(max_length=50)] = ()
    page: Count = 0

    @property
    def pages(self) -> tuple[Page, ...]:
        return (self, *self.more_pages)

    @property
    def current(self) -> Page:
        return self.pages[self.page]

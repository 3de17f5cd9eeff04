"""An exercise: pages of text, each with a goal. Lessons are exercises too.

These are both the values in memory and the keys of the file's `exercise` section.
"""

from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from sandbox import limits

Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0)]
Count = Annotated[int, Meta(ge=0, le=limits.STEPS)]
Text = Annotated[str, Meta(max_length=20_000)]

# What an exercise can hide. A hidden setting cannot be changed in any other way either.
CONTROLS = {
    "data": "Choosing and drawing data",
    "dataset": "Choosing other built-in data",
    "task": "Classes or regression",
    "noise": "The data's noise",
    "held_out_share": "The held-out share",
    "features": "Input features and scaling",
    "shape": "Adding and removing neurons",
    "layers": "Adding and removing layers",
    "activation": "Activations",
    "play": "Play",
    "step": "Step",
    "rewind": "Rewind",
    "seed": "New weights",
    "learning_rate": "Learning rate",
    "optimizer": "Optimiser",
    "batch_size": "Batch",
    "l2": "Weight decay",
    "l1": "L1 penalty",
    "loss": "Choice of loss",
}
PANELS = {
    "decision_panel": "Decision region",
    "hidden_panel": "Hidden space",
    "loss_panel": "Loss",
    "gradient_panel": "Gradient flow",
}


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Goal(Part, frozen=True):
    """Every condition that is given must hold."""

    accuracy_at_least: Share | None = None
    loss_below: Amount | None = None
    held_out_accuracy_at_least: Share | None = None
    held_out_loss_below: Amount | None = None
    steps_at_least: Count | None = None
    parameters_at_most: Count | None = None
    hidden_layers_at_least: Count | None = None
    gradient_ratio_below: Amount | None = None
    dead_neurons_at_least: Count | None = None
    switched_off_at_least: Count | None = None
    # These are about what the learner did in the window, so no file can show them.
    rows_visited_at_least: Count | None = None
    backprop_stage_at_least: Count | None = None
    morph_at_most: Share | None = None
    pins_at_least: Count | None = None
    seeds_tried_at_least: Count | None = None
    settings_tried_at_least: Count | None = None

    @property
    def conditions(self) -> dict[str, float]:
        return {key: value for key, value in structs.asdict(self).items() if value is not None}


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
    goal: Goal = Goal()
    # Shown once the goal is met.
    then: Text = ""
    hint: Text = ""
    point_at: str | None = None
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

from dataclasses import replace
from functools import partial

import pytest

from sandbox import Project
from sandbox.editing.data import hold_out
from sandbox.editing.shape import add_neuron
from sandbox.editing.weights import (
    new_weights,
    next_weights,
    rewind,
    set_activation,
    set_layer_activation,
    set_locked,
)
from sandbox.engine.places import Node
from sandbox.errors import InputError
from sandbox.exercises.pages import Exercise
from sandbox.workspace.document import Document
from sandbox.workspace.workspace import Workspace
from tests.helpers import built_in, trained, workspace_of
from tests.workspace.test_workspace import edit_weight, finish

LOCKED = Node(1, 0)


def handout(*hide):
    state = set_layer_activation(built_in(hidden=[3, 2, 2]), 0, "relu")
    state = set_locked(state, state.network.incoming(LOCKED), True)
    exercise = Exercise(goal={"steps_at_least": 0}, hide=hide)
    return replace(state, data=replace(state.data, recipe=None)), exercise


def editing(change, **arguments):
    return lambda workspace: workspace.edit("edit", partial(change, **arguments))


ROUTES = [
    ("step", lambda workspace: workspace.request_steps("step", 1)),
    ("step", editing(trained, steps=1)),
    ("play", lambda workspace: workspace.request_steps("epoch", 5)),
    ("play", Workspace.play),
    ("rewind", editing(rewind)),
    ("rewind", lambda workspace: workspace.travel(lambda timeline: timeline.at(0))),
    ("seed", editing(next_weights)),
    ("seed", editing(new_weights, seed=0)),
    ("held_out_share", editing(hold_out, share=0.1)),
    ("activation", editing(set_layer_activation, layer=2, activation="relu")),
]


@pytest.mark.parametrize(("control", "route"), ROUTES)
def test_what_a_hidden_control_does_is_refused_by_every_route(control, route):
    def after_some_work(handed):
        edit_weight(workspace := workspace_of(*handed), 5)
        workspace.request_steps("run", 1 if control == "play" else 2)
        finish(workspace)
        return workspace

    route(after_some_work(handout()))
    workspace = after_some_work(handout(control))
    before = workspace.state
    with pytest.raises(InputError, match="exercise"):
        route(workspace)
    assert (workspace.state, list(workspace.runs)) == (before, [])


def test_a_fully_locked_neuron_keeps_its_activation():
    workspace, change = (
        workspace_of(*handout()),
        editing(set_activation, node=LOCKED, activation="sin"),
    )
    editing(set_activation, node=Node(1, 1), activation="sin")(workspace)
    with pytest.raises(InputError, match="activations of its locked neurons"):
        change(workspace)
    # A new neuron below gives it a free weight, which must not free it.
    editing(add_neuron, layer=0)(workspace)
    with pytest.raises(InputError, match="activations of its locked neurons"):
        change(workspace)
    state, page = handout()
    changed = Project(Document.of(set_activation(state, LOCKED, "sin"), exercise=page))
    marks = changed.check(Project(Document.of(state, exercise=page)))
    assert list(marks.values()) == [True, False]

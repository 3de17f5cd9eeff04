from dataclasses import replace
from functools import partial

import pytest

from sandbox.engine.network import Node
from sandbox.errors import InputError
from sandbox.exercise import Exercise, Goal
from sandbox.workspace import data_edits, edits, reshaping
from sandbox.workspace.exercises import check
from sandbox.workspace.workspace import Workspace
from tests.helpers import built_in, trained
from tests.workspace.test_workspace import finish, set_weight

LOCKED = Node(1, 0)


def handout(*hide):
    state = edits.set_layer_activation(built_in(hidden=[3, 2, 2]), 0, "relu")
    state = edits.set_locked(state, edits.incoming(state.network, LOCKED), True)
    exercise = Exercise(goal=Goal(steps_at_least=0), hide=hide)
    return replace(state, exercise=exercise, data=replace(state.data, recipe=None))


def editing(change, **arguments):
    return lambda workspace: workspace.edit("edit", partial(change, **arguments))


ROUTES = [
    ("step", lambda workspace: workspace.request_steps("step", 1)),
    ("step", editing(trained, steps=1)),
    ("play", lambda workspace: workspace.request_steps("epoch", 5)),
    ("play", Workspace.play),
    ("rewind", editing(edits.rewind)),
    ("rewind", lambda workspace: workspace.travel(lambda timeline: timeline.at(0))),
    ("seed", editing(edits.next_weights)),
    ("seed", editing(edits.new_weights, seed=0)),
    ("held_out_share", editing(data_edits.hold_out, share=0.1)),
    ("activation", editing(edits.set_layer_activation, layer=2, activation="relu")),
]


@pytest.mark.parametrize(("control", "route"), ROUTES)
def test_what_a_hidden_control_does_is_refused_by_every_route(control, route):
    def after_some_work(state):
        set_weight(workspace := Workspace(state), 5)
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
        Workspace(handout()),
        editing(edits.set_activation, node=LOCKED, activation="sin"),
    )
    editing(edits.set_activation, node=Node(1, 1), activation="sin")(workspace)
    with pytest.raises(InputError, match="activations of its locked neurons"):
        change(workspace)
    # A new neuron below gives it a free weight, which must not free it.
    editing(reshaping.add_neuron, layer=0)(workspace)
    with pytest.raises(InputError, match="activations of its locked neurons"):
        change(workspace)
    tampered = edits.set_activation(handout(), LOCKED, "sin")
    assert [is_met for _, is_met in check(tampered, handout())] == [True, False]

"""Whatever the window allows is never called tampering, and is marked as the window judged it."""

import contextlib
import random
from dataclasses import replace
from functools import partial

import pytest

from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.editing import data as data_edits
from sandbox.editing import shape, weights
from sandbox.editing.scaling import set_scaling
from sandbox.editing.settings import set_init, set_training
from sandbox.engine.encoding import features_for
from sandbox.errors import InputError
from sandbox.exercises.draft import Draft, DraftPage, handed_out
from sandbox.exercises.pages import Choice, Page, Question
from sandbox.exercises.rules import CONTROLS
from sandbox.formats import project
from sandbox.formats.project.pages import signing, starting_again, turning
from sandbox.homework.handouts import handout, with_answers
from sandbox.homework.marking import Marker
from sandbox.work import finish
from sandbox.workspace.document import Document
from sandbox.workspace.progress import progress_of
from sandbox.workspace.workspace import Workspace
from tests.helpers import built_in, trained
from tests.workspace.test_workspace import finish as finish_runs

GOALS = [{"accuracy_at_least": 0.5}, {"loss_below": 0.7}, {"steps_at_least": 2}, {"loss_above": 0}]
QUESTION = Question("Which?", choices=(Choice("This", right=True), Choice("That")))


def any_node(state, luck):
    network = state.network
    return luck.choice([node for at in range(len(network.layers)) for node in network.nodes(at)])


def any_edge(state, luck):
    return luck.choice(state.network.incoming(any_node(state, luck)))


def any_copy(luck):
    pages = []
    for _ in range(luck.randint(1, 4)):
        name, hidden = luck.choice(["moons", "xor", "curve"]), luck.choice([[], [2], [3, 2]])
        state = built_in(name, hidden, recipe={"size": 20})
        state = trained(set_scaling(state, luck.random() < 0.3), luck.choice([0, 0, 3]))
        if luck.random() < 0.4:
            state = weights.set_locked(state, state.network.incoming(any_node(state, luck)), True)
        if luck.random() < 0.3:
            state = weights.set_activation(state, any_node(state, luck), "relu")
        page = Page(
            goal=luck.choice(GOALS),
            questions=(QUESTION,) * luck.randint(0, 1),
            hide=tuple(key for key in CONTROLS if luck.random() < 0.25),
            own_data=luck.random() < 0.2,
        )
        pages.append(DraftPage(page, handed_out(state), goes_on=luck.random() < 0.4))
    return replace(Document.of(state), draft=Draft(tuple(pages), personal=luck.random() < 0.4))


def any_edit(state, luck):
    node, edge, layer = any_node(state, luck), any_edge(state, luck), luck.randint(0, 1)
    kind = luck.choice(["relu", "tanh", "sigmoid", "linear"])
    recipe = state.data.recipe or Recipe("moons", 20)
    setting = luck.choice(
        [
            {"learning_rate": 0.03},
            {"optimizer": "adam"},
            {"batch_size": 2},
            {"l2": 0.1},
            {"l1": 0.1},
            {"loss": "half_squared_error"},
            {"reduction": "sum"},
        ]
    )
    other = luck.choice([{"name": "circles"}, {"name": "curve"}, {"noise": 0.3}, {"seed": 4}, {}])
    return luck.choice(
        [
            partial(weights.set_weight, edge=edge, value=luck.random()),
            partial(weights.toggle_cut, edge=edge._replace(source=0)),
            partial(weights.toggle_off, node=node),
            partial(weights.rename, node=node, name="mine"),
            partial(weights.set_activation, node=node, activation=kind),
            partial(weights.set_hidden_activation, activation=kind),
            weights.rewind,
            weights.next_weights,
            partial(shape.add_neuron, layer=layer, after=luck.choice([None, 0])),
            partial(shape.remove_neuron, layer=layer, unit=luck.choice([None, 0])),
            partial(shape.add_layer, before=luck.choice([None, 0])),
            shape.remove_layer,
            partial(shape.toggle_feature, feature=luck.choice(features_for([0]))),
            partial(shape.set_data, data=generate(replace(recipe, **other))),
            partial(data_edits.hold_out, share=luck.choice([0.1, 0.3])),
            partial(data_edits.clear, as_curve=luck.random() < 0.5),
            lambda state: set_scaling(state, not state.network.encoding.inputs),
            partial(set_training, **setting),
            partial(set_init, scale=0.5),
        ]
    )


def act(workspace, luck):
    def change(how):
        return lambda: workspace.change_document("change", how)

    def step():
        workspace.request_steps("step", luck.choice([1, 4]))
        finish_runs(workspace)

    page = luck.randrange(len(workspace.document.exercise.pages))
    actions = {
        lambda: workspace.edit("edit", any_edit(workspace.state, luck)): 14,
        step: 3,
        lambda: workspace.travel(lambda timeline: timeline.at(luck.randint(0, 5))): 2,
        workspace.undo: 1,
        workspace.redo: 1,
        change(lambda d: finish(turning(d, page))): 3,
        change(lambda d: finish(starting_again(d))): 0.5,
        change(lambda d: finish(signing(d, luck.choice(["Ann Lee", "lee ann", "Bo"])))): 0.3,
        change(lambda d: d.answered(0, luck.randint(0, 1))): 1,
        change(Document.pinned): 0.5,
        change(reopened): 1,
    }
    with contextlib.suppress(InputError):
        luck.choices(list(actions), list(actions.values()))[0]()


def reopened(document):
    return project.decode(project.encode(document))


@pytest.mark.parametrize("seeds", [range(at, at + 25) for at in range(0, 100, 25)], ids=str)
def test_honest_use_is_never_tampering(seeds):
    verdicts = set()
    for seed in seeds:
        luck = random.Random(seed)
        copy = any_copy(luck)
        marker = Marker(with_answers(reopened(copy)))
        workspace = Workspace(finish(signing(reopened(handout(copy)), "Ann Lee")))
        for _ in range(4):
            for _ in range(15):
                act(workspace, luck)
            marks = marker.mark(reopened(workspace.document))
            assert [mark.tampering for mark in marks if mark.tampering] == [], seed
            met = {mark.page - 1 for mark in marks if mark.is_met}
            assert met == progress_of(workspace.document).done, seed
            verdicts |= {mark.is_met for mark in marks}
    assert verdicts == {True, False}

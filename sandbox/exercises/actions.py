"""The edits among a page's actions."""

from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.editing.settings import set_training
from sandbox.editing.shape import set_data, set_hidden_widths, toggle_feature
from sandbox.editing.weights import (
    new_weights,
    rewind,
    set_hidden_activation,
    set_weight,
    toggle_off,
)
from sandbox.engine.activations import NEURON_ACTIVATIONS
from sandbox.engine.encoding import Feature
from sandbox.engine.places import Node
from sandbox.engine.state import State
from sandbox.errors import choose
from sandbox.exercises.pages import Action
from sandbox.validation import convert


def act(state: State, action: Action) -> State:
    if action.recipe is not None:
        recipe = convert(vars(state.data.recipe or Recipe("moons")) | action.recipe, Recipe)
        state = set_data(state, generate(recipe))
    if action.hidden is not None:
        state = set_hidden_widths(state, action.hidden)
    if action.activation:
        state = set_hidden_activation(
            state, choose(action.activation, NEURON_ACTIVATIONS, "activation")
        )
    if action.feature:
        feature = Feature.parse(action.feature, state.data.inputs)
        if feature not in state.network.encoding.features_of(state.data.inputs):
            state = toggle_feature(state, feature)
    if action.training:
        state = set_training(state, **action.training)
    if action.seed is not None:
        state = new_weights(state, action.seed)
    if action.neuron:
        node = Node(*action.neuron)
        for edge, number in zip(state.network.incoming(node), action.numbers or (), strict=False):
            state = set_weight(state, edge, number)
        if action.switch_off and not state.network.neuron(node).off:
            state = toggle_off(state, node)
    return rewind(state) if action.to_step is not None and state.step > action.to_step else state

from dataclasses import replace

from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from sandbox.editing.scaling import set_scaling
from sandbox.editing.shape import toggle_feature
from sandbox.editing.weights import set_locked
from sandbox.engine.encoding import Feature
from sandbox.engine.places import Edge
from tests.helpers import built_in, in_api, states, trained, with_parameters


@given(states)
def test_switching_scaling_keeps_a_networks_answers_and_switching_back_its_weights(state):
    state = replace(state, network=replace(state.network, locked=state.network.locked & False))
    state, x = trained(state, 2), state.data.x
    on = set_scaling(state, True)
    assert on.network.encoding.inputs
    assert_allclose(in_api(on).outputs(x), in_api(state).outputs(x), atol=1e-8)
    assert_allclose(set_scaling(on, False).network.parameters, state.network.parameters, atol=1e-8)


def test_fresh_weights_locked_ones_and_those_behind_a_square_stay_as_they_are():
    fresh = built_in()
    worked = with_parameters(fresh, fresh.network.parameters + 1)
    locked = set_locked(worked, [Edge(0, 0, 0)], True)
    for state in (fresh, locked, toggle_feature(worked, Feature("square", (0,)))):
        on = set_scaling(state, True)
        assert on.network.encoding.inputs
        assert_array_equal(on.network.parameters, state.network.parameters)

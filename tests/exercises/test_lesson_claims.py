"""What each page of the course says happens, checked on the engine."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from resources import lesson_files
from sandbox.analysis.backprop.trace import trace
from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.experiments import experiment
from sandbox.analysis.flow import depth_ratio, gains
from sandbox.analysis.snapshot import Snapshot
from sandbox.data.generators import generate
from sandbox.editing.weights import set_weight, toggle_off
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.running.inference import feed
from sandbox.engine.running.trainer import train
from sandbox.exercises.actions import act
from sandbox.exercises.figures import fill
from sandbox.exercises.measures import LearnerActivity
from sandbox.formats import project
from sandbox.work import finish
from sandbox.workspace.timeline import Timeline
from tests.helpers import history_of, on_page, trained, with_parameters


def opened_at(lesson, page):
    """Both count from 1."""
    document = project.load(lesson_files()[lesson - 1])
    if page > 1 and document.exercise.pages[page - 1].start is None:
        before = Timeline.starting_at(solved(lesson, page - 1).state)
        document = replace(opened_at(lesson, page - 1), timeline=before)
    return on_page(document, page - 1)


def start(lesson, page):
    return opened_at(lesson, page).state


def solved(lesson, page):
    document = opened_at(lesson, page)
    state = document.state
    for action in document.page.show_me:
        state = act(state, action)
        state = trained(state, (action.to_step or state.step) - state.step)
    return Snapshot(state)


def figure(snapshot, name):
    return fill(f"{{{name}}}", snapshot, LearnerActivity())


def test_1_one_line_does_and_and_or_but_only_three_corners_of_xor():
    both, either = solved(1, 1), solved(1, 2)
    assert both.accuracy == either.accuracy == 1
    assert_array_equal(both.network.blocks[0][:BIAS], either.network.blocks[0][:BIAS])
    assert figure(either, "bias_interval") == "from −1 up to, but not including, 0"
    xor, lines = start(1, 3), np.random.default_rng(0).integers(-4, 5, (400, 3)) / 2
    assert max(Snapshot(with_parameters(xor, line)).accuracy for line in lines) == 0.75
    assert_allclose(solved(1, 4).outputs, 0.5, atol=1e-3)


def test_2_the_interval_is_the_whole_of_what_works_and_steps_cannot_learn():
    state = start(2, 2)
    assert (Snapshot(state).shown[0].values.T.sum(axis=0) == 2).tolist() == [
        False,
        True,
        True,
        False,
    ]
    assert figure(Snapshot(state), "bias_interval") == "from −2 up to, but not including, −1"
    biases = np.arange(-3, 0.1, 0.25)
    works = [Snapshot(set_weight(state, Edge(1, 0, BIAS), b)).accuracy == 1 for b in biases]
    assert biases[works].tolist() == [-2, -1.75, -1.5, -1.25]
    assert state.network.trainable.sum() == 1
    assert_array_equal(solved(2, 3).network.parameters, state.network.parameters)


def test_3_the_positives_fold_together_and_one_line_separates_them():
    snapshot = solved(3, 3)
    assert figure(snapshot, "hidden_values:4") == "(0, 0), (1, 0), (1, 0), (1, 1)"
    assert (figure(snapshot, "output_line"), snapshot.accuracy) == ("OR − AND = 0.5", 1)


def test_4_linear_layers_are_one_layer_and_a_relu_changes_one_value():
    stack = solved(4, 1)
    formula = figure(stack, "equivalent_layer:9").replace("−", "-").replace("·", "*")
    x1, x2 = stack.data.x.T
    one_layer = eval(formula.replace("x₁", "x1").replace("x₂", "x2"), {"x1": x1, "x2": x2})
    assert_allclose(one_layer, stack.outputs.ravel(), atol=1e-8)
    assert_allclose(solved(4, 2).outputs, 0.5, atol=1e-3)
    linear, bent = Snapshot(start(4, 3)).shown[0].values.T, solved(4, 3)
    assert linear[linear != bent.shown[0].values.T].tolist() == [-1]
    assert (np.linalg.matrix_rank(linear - linear[:, :1]), bent.metrics.loss) == (1, 0)


def test_5_p_minus_y_goes_backward_and_a_long_step_doubles_the_distance():
    worked = trace(start(5, 4), 0)
    assert_array_equal(worked.layers[-1].deltas, worked.layers[-1].values - worked.targets)
    assert_array_equal(solved(5, 2).network.parameters, start(5, 1).network.parameters)
    assert solved(5, 5).network.parameters[0] == -8


def test_6_it_is_right_early_and_then_only_grows_sure_ever_more_slowly():
    stages = [solved(6, page) for page in (1, 2, 3)]
    assert [stage.accuracy for stage in stages] == [1, 1, 1]
    sizes = [np.linalg.norm(stage.network.parameters) for stage in stages]
    slopes = [np.linalg.norm(stage.gradient) for stage in stages]
    assert (sizes, slopes) == (sorted(sizes), sorted(slopes, reverse=True))


def test_7_spare_neurons_help():
    assert np.sum(np.abs(solved(7, 1).outputs - 0.5) < 0.01) == 2
    groups = finish(experiment(start(7, 1), range(8), 3000, "width", [2, 3, 4, 8])).groups
    assert [trial.succeeded for trial in groups.pop(2)] == [False] * 3 + [True] * 5
    assert all(trial.succeeded for trials in groups.values() for trial in trials)


def test_8_eight_neurons_beat_one_and_each_does_a_part():
    one, eight = solved(8, 1), solved(8, 2)
    assert eight.metrics.loss < one.metrics.loss
    assert eight.held_out_accuracy > one.held_out_accuracy + 0.1
    off = [Snapshot(toggle_off(eight.state, Node(0, unit))) for unit in range(8)]
    assert all(each.metrics.loss > eight.metrics.loss for each in off)
    assert solved(8, 3).accuracy < 1


def test_9_the_product_does_what_a_hidden_layer_has_to_learn():
    plain, crafted, learnt = (solved(9, page) for page in (1, 2, 3))
    assert plain.accuracy < 0.7
    assert (crafted.accuracy, crafted.network.parameters.size, learnt.accuracy) == (1, 4, 1)


def test_10_only_the_slopes_differ():
    sigmoid, tanh, relu = (solved(10, page) for page in (1, 2, 3))
    assert_array_equal(sigmoid.network.parameters, relu.network.parameters)
    assert gains(sigmoid).slopes.max() < 0.25 < gains(tanh).slopes.min()
    assert depth_ratio(sigmoid.metrics.gradient_norms) > 1000
    dead = health(relu).dead
    assert dead
    assert not any(relu.network.split(relu.gradient)[at][:, unit].any() for at, unit in dead)


def test_11_pieces_can_draw_the_curve_but_training_need_not_find_them():
    assert (
        min(
            trial.run.scores.loss
            for trial in finish(experiment(start(11, 1), range(6), 2000)).trials
        )
        > 0.1
    )
    by_hand, off = Snapshot(start(11, 2)), solved(11, 2)
    assert by_hand.metrics.loss < 0.03
    left = by_hand.data.x[:, 0] < -by_hand.network.blocks[0][BIAS, 6]
    assert ((by_hand.outputs == off.outputs).ravel() == left).all()
    lost = solved(11, 3)
    assert (lost.network.widths, lost.metrics.loss > 0.5) == (by_hand.network.widths, True)


def test_12_at_equal_parameters_depth_is_quicker_here_but_no_better():
    wide, deep = solved(12, 1), solved(12, 2)
    assert wide.network.parameters.size == deep.network.parameters.size
    assert min(wide.held_out_accuracy, deep.held_out_accuracy) > 0.98
    losses = [
        trial.run.scores.loss for trial in finish(experiment(deep.state, range(8), 300)).trials
    ]
    assert sum(loss < wide.metrics.loss / 5 for loss in losses) >= 5
    assert max(losses) > 10 * min(losses)


def test_13_every_cure_gives_up_training_accuracy_and_gains_held_out():
    overfitted = solved(13, 1)
    history = history_of(start(13, 1), train(start(13, 1), 600))
    best_step, best = min(history, key=lambda entry: entry[1].held_out_loss)
    assert overfitted.metrics.held_out_loss > 2 * best.held_out_loss
    decayed = solved(13, 2)
    for cure in (decayed, Snapshot(trained(start(13, 3), best_step)), solved(13, 4)):
        assert cure.accuracy < overfitted.accuracy == 1
        assert cure.held_out_accuracy > overfitted.held_out_accuracy
    data = decayed.data
    mislabelled = data.labels != generate(replace(data.recipe, label_noise=0)).labels
    assert mislabelled[decayed.wrong].mean() > 0.5


def test_14_softmax_adds_up_to_one_and_sends_back_p_minus_y():
    state = start(14, 2)
    p = feed(state.network, state.data.x)[-1].values.T
    assert p.sum(axis=0) == pytest.approx(1)
    assert_allclose(trace(state, 0).layers[-1].deltas[0], p[:, 0] - [1, 0, 0])

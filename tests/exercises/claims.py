"""What each page's conclusion and replies say, as checks on a `Learner` who is being shown them.

Pages count from 1. None stands for a conclusion that holds by definition, or only quotes figures.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy import allclose

from sandbox.analysis.backprop.trace import trace
from sandbox.analysis.diagnosis.health import health
from sandbox.analysis.experiments import experiment
from sandbox.analysis.flow import gains
from sandbox.analysis.snapshot import Snapshot
from sandbox.data.generators import generate
from sandbox.editing.settings import set_training
from sandbox.editing.weights import rewind, set_weight, toggle_off
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.running.inference import answers
from sandbox.exercises.figures import fill
from sandbox.work import finish
from tests.exercises.learner import Learner
from tests.helpers import trained, with_parameters


def numbers(state):
    return state.network.parameters


def walk(learner, steps):
    return np.array([numbers(trained(learner.start, step)) for step in range(steps + 1)])


def hidden(snapshot):
    return snapshot.shown[0].values


def figure(learner, name):
    return fill(f"{{{name}}}", learner.now, learner.document.activity)


def steps_to(state, loss):
    return next(n for n in range(0, 3000, 4) if Snapshot(trained(state, n)).metrics.loss < loss)


def first_step_with(learner, is_reached):
    state = learner.start
    while not is_reached(Snapshot(state)):
        state = trained(state, 25)
    return state.step


def no_line_does_xor(learner):
    lines = np.random.default_rng(0).integers(-4, 5, (100, 3)) / 2
    return max(Snapshot(with_parameters(learner.state, line)).accuracy for line in lines) == 0.75


def only_these_biases_work(learner, low, high):
    edge, biases = Edge(learner.state.network.hidden_depth, 0, BIAS), np.arange(-3, 1, 0.25)
    works = [Snapshot(set_weight(learner.state, edge, b)).accuracy == 1 for b in biases]
    return works == [low <= bias < high for bias in biases]


def is_one_layer(learner):
    formula = figure(learner, "equivalent_layer:9").replace("−", "-").replace("·", "*")
    x1, x2 = learner.state.data.x.T
    value = eval(formula.replace("x₁", "x1").replace("x₂", "x2"), {"x1": x1, "x2": x2})
    return allclose(value, learner.now.shown[-1].sums.ravel(), atol=1e-7)


def grows_surer(learner):
    before, now = Snapshot(learner.start), learner.now
    sizes = [np.linalg.norm(numbers(each.state)) for each in (before, now)]
    return before.accuracy == now.accuracy == 1 and sizes[1] > sizes[0]


def turns_into_the_valley(learner):
    first, *_, last = np.diff(walk(learner, 40), axis=0)
    sizes = np.linalg.norm([first, last], axis=1)
    return abs(first @ last) < 0.5 * sizes.prod() and sizes[1] < sizes[0] / 5


def wobbles(learner):
    one_row = set_training(rewind(learner.state), batch_size=1)
    losses = [Snapshot(trained(one_row, step)).metrics.loss for step in range(20, 60)]
    return (np.diff(losses) > 0).sum() > 5 and learner["loss"] < 0.2


def changes_on_one_side(learner):
    (unit,) = (at for at, neuron in enumerate(learner.state.network.layers[0]) if neuron.off)
    on = Snapshot(toggle_off(learner.state, Node(0, unit)))
    return ((on.outputs == learner.now.outputs).ravel() == (hidden(on)[:, unit] == 0)).all()


def six_seeds_beat_the_wide_one(learner):
    wide, deep = (
        np.array([trial.run.scores.loss for trial in found.trials])
        for found in (
            finish(experiment(Learner("deep-and-wide", 1).start, range(8), 300)),
            learner.sweep,
        )
    )
    counts = (deep < wide.min() / 5).sum(), (deep > wide.max()).sum()
    return (wide.min().round(3), wide.max().round(3), *counts) == (0.011, 0.016, 6, 2)


def dead_ones_stay_dead(learner):
    states = [trained(learner.start, step) for step in range(learner.state.step + 1)[:40]]
    dead = [{n for n in health(Snapshot(state)).dead if n.layer == 0} for state in states]
    return len(dead[-1]) > len(dead[0]) and all(a <= b for a, b in combinations(dead, 2))


def overfits(learner):
    data, held_out = learner.state.data, learner.document.timeline.losses[1][:, 1]
    is_wrong = data.labels != generate(replace(data.recipe, label_noise=0)).labels
    has_noise = (
        0.15 <= is_wrong[~data.held_out].mean() <= 0.25 and not is_wrong[data.held_out].any()
    )
    return (
        has_noise and learner["accuracy"] == 1 and held_out[-1] > 2 * held_out.min() < held_out[0]
    )


def is_cured(learner):
    overfitted = Snapshot(Learner("overfitting", 2).start)
    return (
        round(overfitted.held_out_accuracy, 3) == 0.879
        and learner["accuracy"] < overfitted.accuracy
        and learner["held_out_accuracy"] > overfitted.held_out_accuracy
    )


def error_is_p_minus_y(learner):
    worked = trace(learner.state, 0)
    output = worked.layers[-1]
    pushed_down = (output.deltas > 0) == (worked.targets == 0)
    return allclose(output.deltas, output.values - worked.targets) and pushed_down.all()


def zero_is_a_ring(learner):
    tile, data = learner.state.network.blocks[0][:BIAS, 0], learner.state.data
    is_ring = data.x[data.labels == 0].mean(axis=0) > 0.6
    return tile[is_ring].mean() > 0 > tile.reshape(28, 28)[12:17, 12:17].max()


def no_tile_is_a_digit(learner):
    data, tiles = learner.state.data, learner.state.network.blocks[0][:BIAS].T
    digits = [data.x[data.labels == label].mean(axis=0) for label in range(10)]
    return np.corrcoef(tiles, digits)[: len(tiles), len(tiles) :].max() < 0.75


def vowels_gather(learner):
    places, letters = learner.state.network.blocks[0][:BIAS], learner.state.data.classes
    vowels = [letters.index(vowel) for vowel in "aeiou"]
    away = np.linalg.norm(places - places[vowels].mean(axis=0), axis=1)
    return set(vowels) <= set(np.argsort(away)[:6].tolist())


def is_cured_only_by(learner, **cure):
    ill, well = (
        Snapshot(trained(set_training(learner.start, **changes), 1000)) for changes in ({}, cure)
    )
    return ill.held_out_accuracy < 0.9 and well.held_out_accuracy > 0.95


def stays_straight(state):
    """Sums that are a plane have no mixed or second differences."""
    p = answers(trained(state, 200).network, np.array([[0, 0], [1, 0], [2, 0], [0, 1], [1, 1.0]]))
    z = np.log(p / (1 - p)).ravel()
    return allclose([z[0] - 2 * z[1] + z[2], z[0] - z[1] - z[3] + z[4]], 0)


def twins_stay_twins(learner):
    block = trained(learner.start, 300).network.blocks[0]
    return allclose(block, block[:, :1])


CLAIMS = {
    "reading-digits": [
        lambda a: a.start.data.inputs == 784,
        lambda a: first_step_with(a, lambda now: now.held_out_accuracy >= 0.9) < 500,
    ],
    "one-neuron": [
        lambda a: a.now.shown[0].sums[3, 0] == 0.5 and a.now.outputs[3, 0] == 1,
        None,
        lambda a: only_these_biases_work(a, -1, 0) and "−1 up to" in figure(a, "bias_interval"),
        no_line_does_xor,
    ],
    "perceptron": [
        lambda a: (numbers(trained(a.start, 1)) - numbers(a.start)).tolist() == [0, 0, -1],
        lambda a: allclose(numbers(trained(a.state, 8)), numbers(a.state)),
        lambda a: allclose(walk(a, 12)[::4], numbers(a.start)) and np.ptp(walk(a, 3)) > 0,
    ],
    "xor-from-gates": [
        lambda a: (hidden(a.now).sum(axis=1) == 2).tolist() == [False, True, True, False],
        lambda a: only_these_biases_work(a, -2, -1),
    ],
    "hidden-space": [
        lambda a: answers(with_parameters(a.state, [0, 0, 0]).network, np.ones((1, 2))) == 0.5,
        lambda a: len(np.unique(hidden(a.now).round(3), axis=0)) == 3,
        lambda a: a["accuracy"] == 1,
    ],
    "stacking-layers": [
        is_one_layer,
        lambda a: (hidden(a.now) != hidden(Snapshot(a.start))).sum() == 1 and a["loss"] == 0,
    ],
    "gradient-descent": [
        lambda a: Snapshot(with_parameters(a.state, [5, 0])).metrics.loss == 4,
        lambda a: (np.diff(walk(a, 5)[:, 0], 2) < 0).all(),
        lambda a: numbers(trained(set_training(a.start, learning_rate=0.5), 1))[0] == 3,
        lambda a: numbers(a.state)[0] == (-2) ** a.state.step,
    ],
    "backpropagation": [
        lambda a: (
            np.ptp([Snapshot(set_weight(a.state, Edge(0, 0, 0), w)).outputs for w in (1, 2)]) == 6
        ),
        lambda a: Snapshot(set_weight(a.state, Edge(0, 0, 0), 1)).gradient[0] == 24,
        None,
        lambda a: (
            np.abs((out := trace(a.state).layers[-1]).deltas) <= np.abs(out.errors) / 4
        ).all(),
        lambda a: a.now.metrics.gradient_norms[0] < a.now.metrics.gradient_norms[1] / 50,
        None,
        lambda a: 0.9 < a["loss"] / Snapshot(a.start).metrics.loss < 1,
    ],
    "xor-learned": [
        lambda a: allclose(a.now.outputs, 0.5, atol=0.005),
        lambda a: a["accuracy"] == 1,
        grows_surer,
        lambda a: (
            steps_to(rewind(a.start), 0.01) - steps_to(rewind(a.start), 0.1) in range(210, 231)
            and a.state.step > 2000
        ),
    ],
    "seeds": [
        lambda a: (
            (np.abs(a.now.outputs - 0.5) < 0.01).sum() == 2 and np.abs(a.now.gradient).max() < 0.001
        ),
        lambda a: 0 < sum(trial.succeeded for trial in a.sweep.trials) < len(a.sweep.trials),
        lambda a: (
            [sum(t.succeeded for t in each) for each in a.sweep.groups.values()] == [5, 8, 8, 8]
        ),
    ],
    "optimisers": [
        turns_into_the_valley,
        wobbles,
        lambda a: a.state.step < steps_to(a.start, 0.06),
        lambda a: steps_to(rewind(a.state), 0.06) > steps_to(rewind(a.pins[1].state), 0.06),
    ],
    "two-moons": [
        lambda a: 0.8 < a["accuracy"] < 0.9,
        lambda a: a["accuracy"] > a.pins[0].accuracy + 0.1,
        None,
        None,
    ],
    "features": [
        lambda a: a["accuracy"] <= 0.75,
        lambda a: a["hidden_layers"] == 0 and a["accuracy"] >= 0.95,
        lambda a: a["hidden_layers"] > 0 and Learner("features", 2)["parameters"] + 1 == 4,
    ],
    "any-curve": [
        lambda a: a["hidden_layers"] == 1 and a["relu_neurons"] == a["hidden_neurons"],
        changes_on_one_side,
        lambda a: not hidden(a.now).any() and a["loss"] > 0.5,
    ],
    "deep-and-wide": [
        lambda a: a["accuracy"] > 0.98,
        lambda a: (
            a["parameters"] == numbers(a.pins[0].state).size
            and a["loss"] < a.pins[0].metrics.loss
            and a["held_out_accuracy"] == a.pins[0].held_out_accuracy == 1
        ),
        six_seeds_beat_the_wide_one,
    ],
    "deep-gradients": [
        lambda a: gains(Snapshot(a.start)).slopes.max() <= 0.25 and a["gradient_ratio"] > 100,
        lambda a: (
            a["gradient_ratio"] < 10
            and all(allclose(numbers(pin.state), numbers(a.state)) for pin in a.pins)
        ),
        lambda a: round(a["loss"], 3) == round(np.log(2), 3),
        lambda a: a.state.step - a.pins[0].state.step < 500,
        dead_ones_stay_dead,
    ],
    "overfitting": [overfits, is_cured, is_cured, is_cured, is_cured],
    "softmax": [lambda a: allclose(a.now.outputs.sum(axis=1), 1), error_is_p_minus_y],
    "digits": [lambda a: a.state.network.inputs == 784, zero_is_a_ring, no_tile_is_a_digit],
    "embeddings": [lambda a: not a.start.network.blocks[0][BIAS].any(), vowels_gather],
    "next-letter": [lambda a: a["loss"] > 1.5, lambda a: a.state.data.kind.context == 3, None],
    "faults": [
        lambda a: is_cured_only_by(a, learning_rate=0.3),
        lambda a: (
            is_cured_only_by(a, l2=0)
            and np.abs(trained(a.start, 100).network.blocks[0][:BIAS]).max() < 0.01
        ),
        lambda a: stays_straight(a.start),
        twins_stay_twins,
    ],
    "challenge": [None, None, None],
}

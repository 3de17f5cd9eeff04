"""Healthy runs, and the same with one fault planted. They are judged here by plain scores."""

from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

import sandbox
from sandbox.data.dataset import Dataset, Recipe, numbered_classes, split
from sandbox.data.generators import generate
from sandbox.editing.settings import set_init, set_training
from sandbox.editing.shape import set_hidden_widths
from sandbox.editing.weights import (
    new_weights,
    set_hidden_activation,
    set_layer_activation,
    with_network,
)
from sandbox.engine.design import new_state
from sandbox.engine.initialisation import Init
from sandbox.workspace.document import Document

DATA = (
    "moons",
    "circles",
    "quadrants",
    "blobs",
    "spirals",
    "checkerboard",
    "curve",
    "surface",
    "xor",
    "classes",
    "values",
)
SHAPES = ([3], [4], [8], [16], [4, 4], [8, 8], [16, 8], [16, 16], [8] * 3, [12] * 4, [16] * 8)
ACTIVATIONS = ("tanh", "tanh", "relu", "relu", "leaky_relu", "silu", "sigmoid")
RATES = {
    "sgd": (0.03, 0.1, 0.3),
    "momentum": (0.01, 0.03),
    "rmsprop": (0.003, 0.01),
    "adam": (0.003, 0.01, 0.03),
}
# Scores: of a healthy run; what a fault must cost; and what a cure may fall short by.
HEALTHY, HARM, SLACK = 0.85, 0.3, 0.15
CURE_STEPS = 5000


class Run(NamedTuple):
    start: object
    steps: int
    score: float


def pick(random, options):
    return options[random.integers(len(options))]


def project(state):
    return sandbox.Project(Document.of(state))


def score(trained):
    """1 is perfect, and 0 is no better than the trivial answer."""
    rows = trained._state.data.training_rows
    try:
        said, y = trained.predict(trained.x[rows]), trained.y[rows]
    except sandbox.InputError:
        return 0.0
    if trained.classes:
        return max(1 - np.mean(said != y) / (1 - np.bincount(y).max() / len(y)), 0.0)
    with np.errstate(over="ignore"):
        return max(1 - np.mean((said - y) ** 2) / y.var(), 0.0)


def _table(random, has_classes, noise):
    """From a small random network."""
    x = random.standard_normal((pick(random, (200, 600)), pick(random, (3, 6, 12))))
    hidden = np.tanh(x @ random.standard_normal((x.shape[1], 3)) * 1.5 / x.shape[1] ** 0.5)
    y = hidden @ random.standard_normal((3, pick(random, (2, 4)) if has_classes else 1))
    y = y / y.std() + noise * random.standard_normal(y.shape)
    classes = numbered_classes(y.shape[1]) if has_classes else ()
    y = y.argmax(axis=1)[:, None].astype(float) if has_classes else y
    return split(Dataset(x, y, np.zeros(len(x), bool), classes), pick(random, (0, 0.25)))


def set_up(random, noise):
    name, seed = pick(random, DATA), int(random.integers(10_000))
    if name in ("classes", "values"):
        data = _table(random, name == "classes", noise)
    else:
        size, share = pick(random, (200, 400)), pick(random, (0, 0.3))
        data = generate(Recipe(name, size, noise, share, seed, pick(random, (2, 3))))
    optimiser = pick(random, list(RATES))
    state = new_state(data, pick(random, SHAPES), pick(random, ACTIVATIONS), Init(seed=seed))
    return set_training(
        state,
        optimizer=optimiser,
        learning_rate=pick(random, RATES[optimiser]),
        batch_size=pick(random, (None, 16, 32)),
        l2=pick(random, (0, 0, 0.0001)),
    )


def healthy(random):
    while True:
        start, steps = set_up(random, pick(random, (0.03, 0.1))), pick(random, (1000, 2000, 3000))
        if (reached := score(project(start).train(steps))) >= HEALTHY:
            return Run(start, steps, reached)


def noisy(random):
    """Healthy on clean data, and stopped at its best on the same data with much noise."""
    while True:
        seed, steps = random.integers(2**31), pick(random, (1000, 2000))
        clean, start = (
            set_up(np.random.default_rng(seed), noise) for noise in (0.03, pick(random, (0.3, 0.5)))
        )
        if score(project(clean).train(steps // 2)) >= 0.95 and len(start.data) > 4:
            end = project(start).train(steps)
            best = end._evaluated.timeline.best()
            return Run(start, best.step if best else steps, score(end))


def _drawn(state, **init):
    return new_weights(set_init(state, **init), state.init.seed)


def _rate(state, factor):
    return set_training(state, learning_rate=float(f"{state.training.learning_rate * factor:.2g}"))


def _kind(state):
    return state.network.layers[0][0].activation


def _unscaled(state, random):
    x = state.data.x * pick(random, (100, 1000)) + pick(random, (0, 500))
    return replace(state, data=replace(state.data, x=x, recipe=None))


def _locked(state, random):
    locked = ~state.network.is_weight
    if random.random() < 0.5:
        locked = np.zeros_like(locked)
        for block in state.network.split(locked)[:-1]:
            block[:] = True
    return with_network(state, locked=locked)


def _output(state, random):
    if not state.data.classes:
        return set_layer_activation(
            state, state.network.hidden_depth, pick(random, ("sigmoid", "relu"))
        )
    return None


def _deep_sigmoid(state, random):
    deep = _drawn(
        set_hidden_widths(set_hidden_activation(state, "tanh"), [8] * pick(random, (4, 6, 8)))
    )
    return (
        set_hidden_activation(deep, "sigmoid")
        if score(project(deep).train(2000)) >= HEALTHY
        else None
    )


def _bad_start(state, random):
    """A small network, of which most seeds learn, from one that does not."""
    small = _drawn(set_hidden_widths(state, [pick(random, (2, 3, 4))]))
    starts = [new_weights(small, int(seed)) for seed in random.integers(10_000, size=5)]
    scores = np.array([score(project(each).train(3000)) for each in starts])
    worst = starts[scores.argmin()]
    is_stuck = np.median(scores) >= HEALTHY and score(project(worst).train(15_000)) < HEALTHY - 0.2
    return worst if is_stuck else None


def _too_small(state, random):
    """So small that neither another seed nor Adam can fit it."""
    small = _drawn(set_hidden_widths(state, pick(random, ([], [1]))))
    others = (
        set_training(new_weights(small, seed), optimizer="adam", learning_rate=0.02)
        for seed in range(3)
    )
    return small if all(score(project(each).train(2000)) < 0.65 for each in others) else None


def _overfit(state, random):
    if not state.data.recipe or len(state.data) == 4:
        return None
    data = generate(replace(state.data.recipe, size=100, noise=0.5, held_out_share=0.6))
    return set_training(_drawn(set_hidden_widths(replace(state, data=data), [32, 32])), l2=0)


def _one_class(state, random):
    data = state.data
    if len(data.classes) != 2 or len(data) == 4:
        return None
    kept = (data.labels == 0) | (random.random(len(data)) < 0.1)
    uneven = replace(
        data, x=data.x[kept], y=data.y[kept], held_out=data.held_out[kept], recipe=None
    )
    slow = _rate(replace(state, data=uneven), 0.03)
    return slow if not project(slow).train(3000).predict(uneven.x).any() else None


# Each gives None where its fault has no place.
FAULTS = {
    "learning_rate": lambda s, r: _rate(s, pick(r, (30, 100, 1000))),
    "rate_too_small": lambda s, r: _rate(s, pick(r, (0.01, 0.001, 0.0001))),
    "penalty": lambda s, r: set_training(s, **pick(r, ({"l2": 0.1}, {"l2": 1}, {"l1": 0.1}))),
    "output_range": _output,
    "unscaled_inputs": _unscaled,
    "locked": _locked,
    "bad_start": _bad_start,
    "too_small": _too_small,
    "one_class": _one_class,
    "step_units": lambda s, r: set_hidden_activation(s, "step"),
    "identical_units": lambda s, r: _drawn(s, scheme="zeros", bias=pick(r, (0, 0.1))),
    "linear_layers": lambda s, r: set_hidden_activation(s, "linear"),
    "dead_units": lambda s, r: _drawn(s, bias=pick(r, (-2, -5))) if _kind(s) == "relu" else None,
    "saturated_units": lambda s, r: (
        _drawn(s, scale=pick(r, (20, 100))) if _kind(s) in ("tanh", "sigmoid") else None
    ),
    "vanishing": _deep_sigmoid,
    "exploding": lambda s, r: (
        _drawn(s, scale=pick(r, (5, 10)))
        if s.network.hidden_depth > 2 and _kind(s) in ("relu", "leaky_relu", "silu")
        else None
    ),
    "overfitting": _overfit,
}


def sick(seed):
    """The planted kind, the trained project, and the healthy run that it came from."""
    kind = list(FAULTS)[seed % len(FAULTS)]
    attempts = count()
    while True:
        twin = healthy(random := np.random.default_rng([seed, next(attempts)]))
        if start := FAULTS[kind](twin.start, random):
            end = project(start).train(twin.steps)
            if _has_overfitted(end) if kind == "overfitting" else score(end) < twin.score - HARM:
                return kind, end, twin


def well(seed):
    """One in four is noisy, and one in four is caught on its way."""
    random = np.random.default_rng([seed, 2**20])
    start, steps, _ = noisy(random) if seed % 4 == 0 else healthy(random)
    return project(start).train(pick(random, (0, steps // 5)) if seed % 4 == 1 else steps)


def is_cured(kind, end, remedied, twin):
    if kind == "overfitting":
        return remedied.inspect().held_out_loss < 0.8 * end.inspect().held_out_loss
    return score(remedied.train(CURE_STEPS)) >= twin.score - SLACK


def _has_overfitted(end):
    report, best = end.inspect(), end._evaluated.timeline.best()
    gap = report.accuracy - report.held_out_accuracy if end.classes else 1
    return best and report.held_out_loss > 2 * best.metrics.held_out_loss and gap > 0.15

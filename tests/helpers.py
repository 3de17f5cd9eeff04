"""States for tests to start from."""

import json
import math
import shutil
import types
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

from sandbox import Project
from sandbox.analysis.snapshot import Snapshot
from sandbox.data.dataset import Dataset, Recipe, numbered_classes
from sandbox.data.generators import generate
from sandbox.editing.scaling import set_scaling
from sandbox.editing.settings import set_training
from sandbox.editing.shape import toggle_feature
from sandbox.editing.weights import toggle_off
from sandbox.engine.activations import NEURON_ACTIVATIONS
from sandbox.engine.design import new_state
from sandbox.engine.encoding import features_for
from sandbox.engine.initialisation import Init
from sandbox.engine.network import Network, Neuron
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.places import Node
from sandbox.engine.running.trainer import train
from sandbox.engine.state import State, Training
from sandbox.engine.targets import why_not_cross_entropy
from sandbox.formats import project
from sandbox.formats.project.pages import turning
from sandbox.work import finish
from sandbox.workspace.document import Document
from sandbox.workspace.workspace import Workspace
from tests.engine import textbook

CASES = Path(__file__).parent / "cases"
SMOOTH = ("linear", "sigmoid", "tanh", "silu", "sin")


def load(path):
    return project.load(path).state


def decode(content):
    return project.decode(content).state


def encode(state):
    return project.encode(Document.of(state))


def save(state, path):
    project.save(Document.of(state), path)


def in_api(state):
    return Project(Document.of(state))


def workspace_of(state, exercise=None):
    return Workspace(Document.of(state, exercise=exercise))


def on_page(document, index):
    return finish(turning(document, index))


def case(name):
    return load(CASES / f"{name}.json")


# Without dates, which Python copies by a call that Wine lacks.
copy_folder = partial(shutil.copytree, copy_function=shutil.copy)


def onnx_session(model):
    return pytest.importorskip("onnxruntime").InferenceSession(model)


def case_json(name):
    return json.loads((CASES / f"{name}.json").read_bytes())


def from_json(layers, data=None, **training):
    content = {"format": "mlp-sandbox", "version": 1, "network": {"layers": layers}}
    return decode(json.dumps(content | {"data": data, "training": training}))


def built_in(name="moons", hidden=(4, 2), activation="tanh", recipe=None, seed=0, **training):
    state = new_state(generate(Recipe(name, **(recipe or {}))), hidden, activation, Init(seed=seed))
    return set_training(state, **training)


def trained(state, steps):
    return train(state, steps).state


def with_parameters(state, parameters):
    return replace(state, network=replace(state.network, parameters=np.array(parameters, float)))


def same(a, b):
    """Equal in all that a file holds, to the last bit."""
    return encode(a) == encode(b)


def random_state(seed, activations=NEURON_ACTIVATIONS):
    """Any shape, task, loss and optimiser, with mixed activations and some locks."""
    random = np.random.default_rng(seed)

    def pick(options):
        return options[random.integers(len(options))]

    task = pick(["two", "many", "regression"])
    outputs = {"two": 1, "many": pick([2, 3, 4]), "regression": pick([1, 2, 3])}[task]
    widths = [*random.integers(1, 6, random.integers(1, 5)).tolist(), outputs]
    layers = [tuple(Neuron(pick(activations)) for _ in range(width)) for width in widths[1:]]
    if task != "regression" and random.random() < 0.8:
        kinds = ["sigmoid", "tanh"] + ["softmax", "softmax"] * (task == "many")
        layers[-1] = (Neuron(pick(kinds)),) * outputs
    blocks = [0.7 * random.standard_normal((n + 1, m)) for n, m in pairwise(widths)]
    network = Network.from_blocks(layers, blocks)
    network = replace(network, locked=random.random(network.parameters.size) < 0.15)

    rows = int(random.integers(3, 14))
    classes = () if task == "regression" else numbered_classes(max(outputs, 2))
    y = random.standard_normal((rows, outputs))
    if classes:
        y = random.integers(len(classes), size=(rows, 1)).astype(float)
    data = Dataset(random.standard_normal((rows, widths[0])), y, np.arange(rows) % 4 == 2, classes)
    losses = ["squared_error", "half_squared_error"]
    losses += ["cross_entropy"] * 3 * (not why_not_cross_entropy(data, network.outputs))
    training = Training(
        loss=pick(losses),
        reduction=pick(["mean", "sum"]),
        optimizer=pick(list(OPTIMISERS)),
        learning_rate=0.002,
        l2=pick([0.0, 0.1]),
        l1=pick([0.0, 0.05]),
        batch_size=pick([None, 1, 2, 4]),
        shuffle=pick([True, False]),
    )
    return State(network, data, training, Init(seed=seed))


seeds = st.integers(0, 2**31)
states = seeds.map(random_state)
smooth_states = seeds.map(lambda seed: random_state(seed, SMOOTH))


def dressed_state(seed):
    """A random state with any of scaling, input features and a neuron switched off."""
    state, (scales, adds, switches) = (
        random_state(seed),
        np.random.default_rng(seed).random(3) < 0.5,
    )
    if adds:
        for feature in features_for([0, 1][: state.data.inputs])[1:]:
            state = toggle_feature(state, feature)
    if switches and state.network.hidden_depth:
        state = toggle_off(state, Node(0, 0))
    return set_scaling(state, scales)


dressed_states = seeds.map(dressed_state)


def drawn_points(lines):
    """Without the rows of NaN that end each line."""
    return lines[~np.isnan(lines[:, 0])]


def history_of(start, end):
    return [(state.step, Snapshot(state).metrics) for state in (start, *end.waypoints)]


def run_script(source):
    module = types.ModuleType("exported")
    exec(compile(source.encode(), "exported.py", "exec"), vars(module))
    return module


def calculate(working):
    """What a calculator makes of a line."""
    for written, python in {"−": "-", "×": "*", "²": "**2", "½": "0.5", " (held)": ""}.items():
        working = working.replace(written, python)
    working = working.replace("leaky ReLU", "leaky_relu").replace("′", "_slope").lower()
    functions = {"ln": math.log, "exp": math.exp, "cos": math.cos, "sign": np.sign}
    for name, function in textbook.FUNCTIONS.items():
        functions[name] = lambda z, f=function: f(np.array(z))
        functions[f"{name}_slope"] = lambda z, f=function: np.imag(f(np.array(z + 1e-30j))) / 1e-30
    return eval(working, functions)

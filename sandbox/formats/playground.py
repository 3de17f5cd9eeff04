"""A TensorFlow Playground link as the same experiment. Only its text is read."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar
from urllib.parse import unquote

from sandbox import limits
from sandbox.data.dataset import MOST_HELD_OUT, Recipe
from sandbox.data.generators import generate
from sandbox.engine.encoding import AS_GIVEN, Encoding, features_for
from sandbox.engine.initialisation import Init
from sandbox.engine.network import Network, Neuron
from sandbox.engine.places import check_size
from sandbox.engine.state import State, Training
from sandbox.errors import InputError, at, choose
from sandbox.exercises.pages import Exercise
from sandbox.notation import parse_count, parse_number
from sandbox.workspace.document import Document

T = TypeVar("T")
MOST_CHARACTERS = 100_000
FEATURES = dict(
    zip(
        ("x", "y", "xSquared", "ySquared", "xTimesY", "sinX", "sinY"),
        features_for([0, 1]),
        strict=True,
    )
)
# Their controls, and ours that do the same.
L1_DIFFERS = (
    "Playground sets a weight to 0 for good once L1 pushes it across. Here, as in PyTorch, it "
    "flickers around 0."
)
CONTROLS = {
    "playButton": ["play"],
    "stepButton": ["step"],
    "resetButton": ["rewind", "seed"],
    "learningRate": ["learning_rate"],
    "activation": ["activation"],
    "regularizationRate": ["l2", "l1"],
    "problem": ["task"],
    "dataset": ["dataset"],
    "percTrainData": ["held_out_share"],
    "noise": ["noise"],
    "batchSize": ["batch_size"],
    "numHiddenLayers": ["layers"],
}


class Settings:
    """The keys of a link. Those that are never asked for are the ones that were ignored."""

    def __init__(self, link: str) -> None:
        limits.require(len(link), MOST_CHARACTERS, "characters in a link")
        # Not html.unescape, which would read "&regDataset" as "®Dataset".
        fragment = "".join(link.split()).strip("<>\"'").partition("#")[2].replace("&amp;", "&")
        pairs = (pair.partition("=") for pair in fragment.split("&") if pair)
        self.unused = {unquote(key): unquote(value) for key, _, value in pairs}

    def take(self, key: str, parse: Callable[[str], T], default: T) -> T:
        spelt = next((given for given in self.unused if given.lower() == key.lower()), None)
        with at(f"the link's {key}"):
            return default if spelt is None else parse(self.unused.pop(spelt))

    def one_of(self, key: str, *options: str) -> str:
        """The first is the default."""
        return self.take(key, lambda text: choose(text, options, "value"), options[0])

    def flag(self, key: str, default: bool = False) -> bool:
        return self.take(
            key, lambda text: choose(text, ("true", "false"), "value") == "true", default
        )


def is_link(text: str) -> bool:
    known = "|".join(["networkShape", "dataset", "activation", "learningRate"])
    return bool(
        re.match(rf"(?is)\s*<?(https?://|[\w.-]*playground|\S*#(\S*&)?({known})=)", text[:4000])
    )


def from_link(link: str) -> tuple[Document, list[str]]:
    """Also gives a note on the keys that have no counterpart here."""
    settings = Settings(link)
    given = len(settings.unused)
    is_regression = settings.one_of("problem", "classification", "regression") == "regression"
    data = generate(_recipe(settings, is_regression))
    seed = settings.take("seed", _seed, 0)
    init = (
        Init("zeros", seed=seed) if settings.flag("initZero") else Init("uniform", 0.5, seed, 0.1)
    )
    network = _network(settings, init, is_regression)
    kind = settings.one_of("regularization", "none", "L1", "L2")
    amount = settings.take("regularizationRate", parse_number, 0.0)
    with at("the link"):
        training = Training(
            "half_squared_error",
            learning_rate=settings.take("learningRate", parse_number, 0.03),
            l2=amount if kind == "L2" else 0.0,
            l1=amount if kind == "L1" else 0.0,
            batch_size=settings.take("batchSize", parse_count, 10),
            shuffle=False,
        )
    hide = [
        ours
        for theirs, controls in CONTROLS.items()
        if settings.flag(f"{theirs}_hide")
        for ours in controls
    ]
    if settings.flag("regularization_hide"):
        # The kind of penalty is then fixed, so only its own amount can be on offer.
        hide += [other for other in ("l2", "l1") if other != kind.lower() and other not in hide]
    if len(settings.unused) == given and "playground" not in link.lower():
        raise InputError("this is not a TensorFlow Playground link: it has none of its settings")
    text = "This Playground link hides some controls. Close this pane to have them back."
    exercise = Exercise(text=text, hide=tuple(hide)) if hide else None
    ignored = ", ".join(key[:40] for key in list(settings.unused)[:40])
    document = Document.of(State(network, data, training, init), "From a Playground link", exercise)
    return document, [f"Ignored: {ignored}."] * bool(ignored) + [L1_DIFFERS] * bool(training.l1)


def _recipe(settings: Settings, is_regression: bool) -> Recipe:
    names = (
        settings.one_of("dataset", "circle", "xor", "gauss", "spiral"),
        settings.one_of("regDataset", "reg-plane", "reg-gauss"),
    )
    noise = settings.take("noise", parse_number, 0.0)
    training_share = settings.take("percTrainData", parse_number, 50.0) / 100
    seed = _seed(next((v for k, v in settings.unused.items() if k.lower() == "seed"), "0"))
    held_out = round(min(1 - training_share, MOST_HELD_OUT), 6)
    return Recipe(
        f"playground_{names[1] if is_regression else names[0]}",
        1200 if is_regression else 500,
        (50 if noise > 80 else noise) / 100,
        held_out,
        seed,
    )


def _network(settings: Settings, init: Init, is_regression: bool) -> Network:
    hidden = settings.take(
        "networkShape", lambda text: [parse_count(n) for n in text.split(",") if n], [4, 2]
    )
    neuron = Neuron(settings.one_of("activation", "tanh", "relu", "sigmoid", "linear"))
    wanted = {
        key: (settings.flag(key, key in "xy"), settings.flag(f"{key}_hide")) for key in FEATURES
    }
    features = tuple(
        FEATURES[key] for key, (is_on, is_hidden) in wanted.items() if is_on and not is_hidden
    )
    if not features:
        raise InputError("the link switches every input off")
    with at("the link's networkShape"):
        check_size(widths := [len(features), *hidden, 1])
    layers = [
        *((neuron,) * width for width in hidden),
        (Neuron("linear" if is_regression else "tanh"),),
    ]
    encoding = AS_GIVEN if features == AS_GIVEN.features_of(2) else Encoding(features)
    return replace(Network.from_blocks(layers, init.draw(pairwise(widths))), encoding=encoding)


def _seed(text: str) -> int:
    """Their seeds look like 0.21800; its digits make ours."""
    return int(re.sub("[^0-9]", "", text)[:9] or 0)

"""The settings that the toolbar offers. To add one, list it in `SETTINGS`."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sandbox.analysis.comparison import settings
from sandbox.editing.settings import set_init, set_training
from sandbox.editing.weights import new_weights, set_hidden_activation
from sandbox.engine.initialisation import SCHEMES
from sandbox.engine.losses import LOSSES
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.state import REDUCTIONS, State
from sandbox.notation import parse_count, parse_number, parse_share, significant
from ui.control.controller import Controller
from ui.editor.commands import activation_options
from ui.widgets.controls import Choice
from ui.widgets.fields import TypedChoice

Options = Iterable[tuple[Any, str]]
DECAYS = (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
DROPOUTS = (0, 0.1, 0.2, 0.3, 0.5, 0.7)
RATES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)


class Setting(NamedTuple):
    label: str
    # Whatever the glossary's sentence for the label does not say.
    tip: str
    read: Callable[[State], Any]
    write: Callable[[State, Any], State]
    options: Callable[[State], Options]
    # Given for a setting that can be typed, with a sample of its width.
    parse: Callable[[str], Any] | None = None
    room: str = "0.0001"


def make_control(setting: Setting, controller: Controller) -> Choice:
    control = Choice(setting.label, setting.tip)
    if setting.parse:
        control = typed = TypedChoice(setting.label, setting.parse, setting.room, setting.tip)
        typed.field.refused.connect(controller.complain)

    def write(value: Any) -> None:
        label = f"change the {setting.label.lower()}"
        controller.edit(label, lambda state: setting.write(state, value))

    control.picked.connect(write)
    return control


def show_setting(control: Choice, setting: Setting, state: State) -> None:
    value = setting.read(state)
    otherwise = significant(value, 6) if isinstance(value, float) else str(value)
    control.offer(setting.options(state), value, otherwise)


def training_in_words(state: State, on_show: Collection[str]) -> str:
    """The settings that decide how it trains, but for those on show."""
    training, rows, words = state.training, len(state.data.training_rows), settings(state)
    is_batched = state.batch_size < rows
    parts = {
        "loss": LOSSES[training.loss].label + " (summed)" * (training.reduction == "sum"),
        "optimizer": words["optimiser"],
        "learning_rate": words["rate"],
        "batch_size": words["batch"] * is_batched,
        "shuffle": words["order"] * (is_batched and not training.shuffle),
        "l2": words["decay"] * bool(training.l2),
        "l1": words["l1"] * bool(training.l1),
        "dropout": words["dropout"] * state.drops_out,
        "seed": words["seed"] * bool(state.network.hidden_depth or is_batched * training.shuffle),
    }
    return " · ".join(text for key, text in parts.items() if text and key not in on_show)


def _training(key: str, label: str, tip: str, options: Any, *typed: Any) -> Setting:
    def write(state: State, value: Any) -> State:
        return set_training(state, **{key: value})

    return Setting(label, tip, lambda state: getattr(state.training, key), write, options, *typed)


def _init(key: str, label: str, tip: str, options: Any, *typed: Any) -> Setting:
    def write(state: State, value: Any) -> State:
        return set_init(state, **{key: value})

    return Setting(label, tip, lambda state: getattr(state.init, key), write, options, *typed)


def _numbers(values: Iterable[float]) -> Callable[[State], Options]:
    return _named({value: f"{value:g}" for value in values})


def _named(labels: Mapping[Any, str]) -> Callable[[State], Options]:
    return lambda _state: labels.items()


def _hidden_activation(state: State) -> str:
    kinds = {neuron.activation for layer in state.network.layers[:-1] for neuron in layer}
    return "mixed" if len(kinds) > 1 else next(iter(kinds), "none")


def _batch_sizes(state: State) -> Options:
    rows = len(state.data.training_rows)
    sizes = [(size, str(size)) for size in (1, 2, 4, 10, 16, 32, 64, 128, 256) if size < rows]
    return [(None, f"All {rows:,}" if 0 < rows < 10_000 else "All"), *sizes]


def _or_never(parse: Callable[[str], float]) -> Callable[[str], float | None]:
    return lambda text: None if text.strip().lower() in ("", "never", "0") else parse(text)


def _parse_batch(text: str) -> int | None:
    return None if text.strip().lower()[:3] in ("", "all") else parse_count(text)


SETTINGS = {
    "activation": Setting(
        "Activation",
        "The activation of every hidden neuron",
        _hidden_activation,
        set_hidden_activation,
        lambda state: activation_options(state.network, None),
    ),
    "learning_rate": _training("learning_rate", "Learning rate", "", _numbers(RATES), parse_number),
    "optimizer": _training(
        "optimizer",
        "Optimiser",
        "",
        _named({name: optimiser.label for name, optimiser in OPTIMISERS.items()}),
    ),
    "batch_size": _training(
        "batch_size",
        "Batch",
        "",
        _batch_sizes,
        _parse_batch,
        "All 1,400",
    ),
    "l2": _training("l2", "Weight decay", "", _numbers(DECAYS), parse_number),
    "seed": Setting(
        "Seed",
        "Start again with new weights, drawn from this seed",
        lambda state: state.init.seed,
        new_weights,
        _numbers(range(10)),
        parse_count,
        "100",
    ),
    "loss": _training(
        "loss",
        "Loss",
        "",
        _named({name: loss.label for name, loss in LOSSES.items()}),
    ),
    "reduction": _training("reduction", "Reduction", "", _named(REDUCTIONS)),
    "l1": _training("l1", "L1 penalty", "", _numbers(DECAYS), parse_number),
    "dropout": _training("dropout", "Dropout", "", _numbers(DROPOUTS), parse_share, "0.25"),
    "shuffle": _training(
        "shuffle",
        "Batch order",
        "",
        _named({True: "Shuffled", False: "Row order"}),
    ),
    "stop_at_loss": _training(
        "stop_at_loss",
        "Stop at loss",
        "Training pauses once the loss is below this",
        _named({None: "Never", 0.1: "0.1", 0.01: "0.01", 0.001: "0.001"}),
        _or_never(parse_number),
    ),
    "patience": _training(
        "patience",
        "Early stopping",
        "",
        _named({None: "Never", 100: "100", 300: "300", 1000: "1000"}),
        _or_never(parse_count),
    ),
    "scheme": _init(
        "scheme", "Starting weights", "How new weights are drawn from now on", _named(SCHEMES)
    ),
    "scale": _init(
        "scale",
        "Starting scale",
        "New weights are multiplied by this",
        _numbers((0.01, 0.1, 0.5, 1, 2, 5)),
        parse_number,
    ),
}

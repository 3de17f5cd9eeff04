"""What an exercise lets the learner change, and the marking of one that is handed in."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import ValidationError, convert

from sandbox.analysis.snapshot import Snapshot
from sandbox.data.dataset import Dataset, Recipe
from sandbox.data.generators import generate
from sandbox.editing.shape import set_data, set_hidden_widths, toggle_feature
from sandbox.editing.weights import (
    new_weights,
    rewind,
    set_hidden_activation,
    set_training,
    set_weight,
    toggle_off,
)
from sandbox.engine.activations import NEURON_ACTIVATIONS
from sandbox.engine.design import starting_parameters
from sandbox.engine.encoding import Feature
from sandbox.engine.network import Network
from sandbox.engine.places import Node
from sandbox.engine.state import State
from sandbox.errors import InputError, choose
from sandbox.exercises.goals import Condition, judge
from sandbox.exercises.pages import CONTROLS, Action


class _Rows:
    """Data, compared by what it holds."""

    def __init__(self, data: Dataset) -> None:
        self.data = data

    def __eq__(self, other: Any) -> bool:
        parts = ("x", "y", "held_out", "classes")
        mine, theirs = self.data, other.data
        return mine is theirs or all(
            np.array_equal(getattr(mine, p), getattr(theirs, p)) for p in parts
        )


def _encoding(state: State) -> object:
    encoding = state.network.encoding
    scales = (scale for scale in (encoding.inputs, encoding.targets) if scale)
    return encoding.features, [(scale.shift.tolist(), scale.spread.tolist()) for scale in scales]


def _activations(state: State) -> object:
    """Which kinds are in use, so that a neuron can still be added."""
    *hidden, outputs = state.network.layers
    return {n.activation for layer in hidden for n in layer}, {n.activation for n in outputs}


def _held_out_share(state: State) -> object:
    data = state.data
    return data.recipe.held_out_share if data.recipe else len(data.held_out_rows)


def _setting(key: str) -> Callable[[State], object]:
    return lambda state: getattr(state.training, key)


# For each control that can be hidden, what must then stay as it is.
HELD: dict[str, Callable[[State], object]] = {
    "data": lambda state: _Rows(state.data),
    "dataset": lambda state: state.data.recipe and state.data.recipe.name,
    "task": lambda state: bool(state.data.classes),
    "layers": lambda state: state.network.hidden_depth,
    "noise": lambda state: state.data.recipe and state.data.recipe.noise,
    "held_out_share": _held_out_share,
    "features": _encoding,
    "shape": lambda state: state.network.widths[1:-1],
    "activation": _activations,
    "seed": lambda state: state.init,
    "loss": lambda state: (state.training.loss, state.training.reduction),
    **{key: _setting(key) for key in ("learning_rate", "optimizer", "batch_size", "l2", "l1")},
}


def is_hidden(state: State, control: str) -> bool:
    return state.exercise is not None and control in state.exercise.current.hide


def require_offered(state: State, control: str) -> None:
    if is_hidden(state, control):
        raise InputError(f"this exercise is done without {CONTROLS[control]}")


def require_steps_offered(state: State, steps: int) -> None:
    require_offered(state, "step" if steps == 1 else "play")


def breaches(handout: State, work: State) -> Iterator[str]:
    """What `work` has changed that the exercise holds."""
    if _locked(handout) != _locked(work):
        yield "its locked numbers"
    elif not _keeps_activations(handout, work, _fully_locked(handout.network)):
        yield "the activations of its locked neurons"
    for control, read in HELD.items():
        if is_hidden(handout, control) and (
            read(handout) != read(work) or (control == "activation" and _swaps_kinds(handout, work))
        ):
            yield f"this: {CONTROLS[control].lower()}"


def guard_edit(page_start: State, before: State, after: State) -> None:
    """Judges an edit by what it does, so that no route to it needs a rule of its own.

    Turning a page or leaving the exercise is not bound by it.
    """
    if before.exercise is None or after.exercise is not before.exercise:
        return
    for breach in breaches(page_start, after):
        raise InputError(f"the exercise holds {breach}")
    if after.step > before.step:
        require_steps_offered(before, after.step - before.step)
    elif not after.step and after.init.seed == before.init.seed:
        _guard_return_to_start(before, after)


def guard_travel(before: State, after: State) -> None:
    if before.step and not after.step:
        require_offered(before, "rewind")


def _guard_return_to_start(before: State, after: State) -> None:
    old, new = before.network.parameters, after.network.parameters
    if before.step and np.array_equal(new, rewind(before).network.parameters):
        require_offered(before, "rewind")
    elif is_hidden(before, "seed") and old.shape == new.shape:
        # A bias that is typed back to 0 is not a new draw.
        is_drawn = np.array_equal(new, starting_parameters(after, after.init.seed))
        if is_drawn and (np.count_nonzero(old != new) > 1 or new[old != new].any()):
            require_offered(before, "seed")


def check(work: State, handout: State | None = None) -> list[Condition]:
    """The goal's conditions, recomputed; and a failed one for each thing that was tampered with."""
    exercise = (handout or work).exercise
    if exercise is None or not exercise.current.goal.conditions:
        raise InputError(f"{'the handout' if handout else 'it'} has no exercise with a goal")
    conditions = judge(Snapshot(work), exercise.current.goal)
    if handout is None:
        return conditions
    changed = {
        "the goal was changed": work.exercise is None
        or work.exercise.current.goal != exercise.current.goal,
        "the data was changed": _Rows(work.data) != _Rows(handout.data),
        # Another loss, or scaled targets, would move the goalposts.
        "the loss was changed": any("loss" in key for key in exercise.current.goal.conditions)
        and _loss_definition(work) != _loss_definition(handout),
    }
    reasons = [reason for reason, happened in changed.items() if happened]
    reasons += [f"changed {breach}" for breach in breaches(handout, work)]
    return [*conditions, *(Condition(reason, False) for reason in reasons)]


def act(state: State, action: Action) -> State:
    """The part of an action that is an edit."""
    if action.recipe is not None:
        recipe = _updated(state.data.recipe or Recipe("moons"), action.recipe)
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
        state = set_training(state, **vars(_updated(state.training, action.training)))
    if action.seed is not None:
        state = new_weights(state, action.seed)
    if action.neuron:
        node = Node(*action.neuron)
        for edge, number in zip(state.network.incoming(node), action.numbers or (), strict=False):
            state = set_weight(state, edge, number)
        if action.switch_off and not state.network.neuron(node).off:
            state = toggle_off(state, node)
    return rewind(state) if action.to_step is not None and state.step > action.to_step else state


def _updated(settings: Any, changes: dict[str, Any]) -> Any:
    try:
        return convert(vars(settings) | changes, type(settings))
    except ValidationError as error:
        raise InputError(f"this step of the exercise is faulty ({error})") from None


def _locked(state: State) -> list[object]:
    """The locked numbers with their places, which stay the same when free neurons are added."""
    network, places = state.network, list[object]()
    for at, locks in enumerate(network.split(network.locked)):
        if locks.any():
            # The biases, in the last row, count as row 0.
            locks, block = np.roll(locks, 1, axis=0), np.roll(network.blocks[at], 1, axis=0)
            off = [
                unit for unit in np.flatnonzero(locks.any(axis=0)) if network.layers[at][unit].off
            ]
            places.append((at, np.argwhere(locks).tobytes(), block[locks].tobytes(), off))
    return places


def _fully_locked(network: Network) -> list[Node]:
    return [
        Node(at, int(unit))
        for at, locks in enumerate(network.split(network.locked))
        for unit in np.flatnonzero(locks.all(axis=0))
    ]


def _keeps_activations(handout: State, work: State, nodes: Iterable[Node]) -> bool:
    old, new = handout.network, work.network
    return all(old.neuron(node).activation == new.neuron(node).activation for node in nodes)


def _swaps_kinds(handout: State, work: State) -> bool:
    """In the same shape, each neuron has to keep its own activation."""
    network = handout.network
    every = (node for at in range(len(network.layers)) for node in network.nodes(at))
    return network.widths == work.network.widths and not _keeps_activations(handout, work, every)


def _loss_definition(state: State) -> object:
    targets = state.network.encoding.targets
    return HELD["loss"](state), targets and targets.spread.tolist()

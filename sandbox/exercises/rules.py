"""What an exercise lets the learner change. A hidden control's setting is held by every route."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Array
from sandbox.data.dataset import Dataset
from sandbox.editing.weights import rewind
from sandbox.engine.design import is_as_drawn
from sandbox.engine.network import Layer
from sandbox.engine.places import Node
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.pages import Exercise, Page


class Control(NamedTuple):
    label: str
    # Given the state that the page began with and a later one: is what it sets unchanged?
    is_kept: Callable[[State, State], bool] = lambda _old, _new: True


def same_rows(old: State, new: State) -> bool:
    return old.data is new.data or _have_alike_rows(old.data, new.data)


def are_alike(old: Array, new: Array) -> bool:
    """A sine or a logarithm can differ in its last bit between the student's computer and ours."""
    return old.shape == new.shape and (
        np.array_equal(old, new) or np.allclose(old, new, rtol=1e-12, atol=1e-12)
    )


@lru_cache(maxsize=2)
def _have_alike_rows(old: Dataset, new: Dataset) -> bool:
    is_same_task = old.classes == new.classes and np.array_equal(old.held_out, new.held_out)
    return is_same_task and are_alike(old.x, new.x) and are_alike(old.y, new.y)


def _holding(label: str, read: Callable[[State], object]) -> Control:
    return Control(label, lambda old, new: read(old) == read(new))


def _held_out_share(state: State) -> object:
    data = state.data
    return data.recipe.held_out_share if data.recipe else len(data.held_out_rows)


def _same_activations(old: State, new: State) -> bool:
    """Neuron by neuron; or, once neurons have come or gone, no other kinds."""

    def kinds(layers: Iterable[Layer]) -> set[str]:
        return {neuron.activation for layer in layers for neuron in layer}

    network = old.network
    if network.widths != new.network.widths:
        # A first hidden layer comes with tanh.
        hidden = kinds(network.layers[:-1]) or {"tanh"}
        has_outputs = kinds([network.outputs]) == kinds([new.network.outputs])
        return has_outputs and kinds(new.network.layers[:-1]) <= hidden
    every = (node for at in range(len(network.layers)) for node in network.nodes(at))
    return _keep_activations(every, old, new)


def _same_inputs(old: State, new: State) -> bool:
    before, after = old.network.encoding, new.network.encoding
    scales = zip((before.inputs, before.targets), (after.inputs, after.targets), strict=True)
    return before.features == after.features and all(
        are_alike(np.append(a.shift, a.spread), np.append(b.shift, b.spread)) if a and b else a is b
        for a, b in scales
    )


CONTROLS = {
    "data": Control("Choosing and drawing data", same_rows),
    "dataset": _holding(
        "Choosing other built-in data", lambda s: s.data.recipe and s.data.recipe.name
    ),
    "task": _holding("Classes or regression", lambda s: bool(s.data.classes)),
    "noise": _holding("The data's noise", lambda s: s.data.recipe and s.data.recipe.noise),
    "held_out_share": _holding("The held-out share", _held_out_share),
    "features": Control("Input features and scaling", _same_inputs),
    "shape": _holding("Adding and removing neurons", lambda s: s.network.widths[1:-1]),
    "layers": _holding("Adding and removing layers", lambda s: s.network.hidden_depth),
    "activation": Control("Activations", _same_activations),
    "play": Control("Play"),
    "step": Control("Step"),
    "rewind": Control("Rewind"),
    "seed": _holding("New weights", lambda s: s.init),
    "learning_rate": _holding("Learning rate", lambda s: s.training.learning_rate),
    "optimizer": _holding("Optimiser", lambda s: s.training.optimizer),
    "batch_size": _holding("Batch", lambda s: s.training.batch_size),
    "l2": _holding("Weight decay", lambda s: s.training.l2),
    "l1": _holding("L1 penalty", lambda s: s.training.l1),
    "dropout": _holding("Dropout", lambda s: s.training.dropout),
    "loss": _holding("Choice of loss", lambda s: (s.training.loss, s.training.reduction)),
}


def require_offered(page: Page | None, control: str) -> None:
    if page and control in page.hide:
        raise InputError(f"this exercise is done without {CONTROLS[control].label}")


def require_steps_offered(page: Page | None, steps: int) -> None:
    require_offered(page, "step" if steps == 1 else "play")


def held_throughout(exercise: Exercise, index: int) -> set[str]:
    """The controls that have been hidden on every page since the work on this one began."""
    return set.intersection(*(set(page.hide) for page in exercise.chain(index)))


def breaches(hidden: Collection[str], start: State, work: State) -> Iterator[str]:
    """What `work` has changed that locks and hidden controls hold."""
    locks = enumerate(start.network.split(start.network.locked))
    fully_locked = (
        Node(at, int(n)) for at, block in locks for n in np.flatnonzero(block.all(axis=0))
    )
    if not _keeps_locks(start, work):
        yield "its locked numbers"
    elif not _keep_activations(fully_locked, start, work):
        yield "the activations of its locked neurons"
    for key, control in CONTROLS.items():
        if key in hidden and not control.is_kept(start, work):
            yield f"the setting “{control.label}”"
    if "play" in hidden and "step" in hidden and work.step > start.step:
        yield "the number of steps"


def guard_edit(exercise: Exercise, given: State, before: State, after: State) -> None:
    """Judges an edit by what it does, so that no route to it needs a rule of its own.

    It asks what marking will ask, so whatever gets through here is never called tampering.
    """
    page, held = exercise.current, held_throughout(exercise, exercise.page)
    if after.step > before.step:
        require_steps_offered(page, after.step - before.step)
    if found := list(breaches(held, given, after)):
        # A file that was altered by hand can still be worked on.
        found = [each for each in found if each not in breaches(held, given, before)]
    for breach in (*found, *breaches(set(page.hide) - held, before, after)):
        raise InputError(f"the exercise holds {breach}")
    if after.step or after.init.seed != before.init.seed:
        return
    old, new = before.network.parameters, after.network.parameters
    if before.step and np.array_equal(new, rewind(before).network.parameters):
        require_offered(page, "rewind")
    elif "seed" in page.hide and old.shape == new.shape and is_as_drawn(after):
        # A bias that is typed back to 0 is not a new draw.
        changed = new[old != new]
        if len(changed) > 1 or changed.any():
            require_offered(page, "seed")


def _keep_activations(nodes: Iterable[Node], old: State, new: State) -> bool:
    return all(old.network.neuron(n).activation == new.network.neuron(n).activation for n in nodes)


def _keeps_locks(start: State, work: State) -> bool:
    (old_places, old), (new_places, new) = _locked(start), _locked(work)
    return old_places == new_places and are_alike(old, new)


def _locked(state: State) -> tuple[list[object], Array]:
    """The locked numbers' places, which stay when free neurons are added; and the numbers."""
    network, places, numbers = state.network, list[object](), [np.empty(0)]
    for at, locks in enumerate(network.split(network.locked)):
        if locks.any():
            # The biases, in the last row, count as row 0.
            locks, block = np.roll(locks, 1, axis=0), np.roll(network.blocks[at], 1, axis=0)
            off = [
                unit for unit in np.flatnonzero(locks.any(axis=0)) if network.layers[at][unit].off
            ]
            places.append((at, np.argwhere(locks).tobytes(), off))
            numbers.append(block[locks])
    return places, np.concatenate(numbers)


def is_by_hand(before: State, after: State) -> bool:
    """Whether an edit leaves numbers, or neurons switched off, that no training or seed would."""
    old, new = before.network, after.network
    if any(neuron.off for layer in new.layers for neuron in layer):
        return True
    is_alike = old.widths == new.widths and after.step == before.step
    return is_alike and not (np.array_equal(old.parameters, new.parameters) or is_as_drawn(after))

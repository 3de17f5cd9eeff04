"""The whole file."""

from typing import Any

from msgspec.structs import asdict

from sandbox.arrays import Array
from sandbox.data.dataset import Dataset
from sandbox.engine.design import natural_loss
from sandbox.engine.initialisation import SCHEMES, Init
from sandbox.engine.losses import LOSSES
from sandbox.engine.network import Network
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.state import REDUCTIONS, Best, OptimiserState, State, Training
from sandbox.engine.targets import why_not_cross_entropy
from sandbox.errors import InputError, at, choose, unknown
from sandbox.exercises.pages import CONTROLS, PANELS, Exercise
from sandbox.formats.project import schema
from sandbox.formats.project.arrays import numbers
from sandbox.formats.project.read_data import fit_rows, read_rows
from sandbox.formats.project.read_network import read_network, read_scaling


def read_state(project: schema.Project) -> State:
    init = _init(project.network.init or schema.Init())
    rows = read_rows(project.data or schema.Data())
    network, columns = read_network(
        project.network, init, rows.inputs if rows is not None else None
    )
    data = fit_rows(rows, project.data or schema.Data(), network, columns)
    network = read_scaling(project.network.scaling, network, data)
    training = read_training(project.training or schema.Training(), data, network)
    start, optimiser_state = _resume(project.resume or schema.Resume(), network, training)
    exercise = _exercise(project.exercise)
    best = Best(*project.resume.best) if project.resume and project.resume.best else None
    return State(
        network,
        data,
        training,
        init,
        optimiser_state,
        project.step,
        start,
        project.title,
        exercise,
        best,
    )


def _exercise(exercise: Exercise | None) -> Exercise | None:
    if exercise and exercise.page >= len(exercise.pages):
        raise InputError(f"exercise.page: there are only {len(exercise.pages)}, counting from 0")
    for page in exercise.pages if exercise else ():
        for name in page.hide:
            if name not in CONTROLS | PANELS:
                raise InputError(f"exercise.hide: {unknown(name, CONTROLS | PANELS, 'control')}")
    return exercise


def _init(section: schema.Init) -> Init:
    with at("network.init.scheme"):
        scheme = choose(section.scheme, SCHEMES, "scheme")
    with at("network.init"):
        return Init(scheme, section.scale, section.seed, section.bias)


def read_training(section: schema.Training, data: Dataset, network: Network) -> Training:
    with at("training.loss"):
        loss = choose(section.loss or natural_loss(data, network.outputs), LOSSES, "loss")
        if loss == "cross_entropy" and (
            reason := why_not_cross_entropy(data, network.outputs, network.encoding)
        ):
            raise InputError(reason)
    with at("training.reduction"):
        reduction = choose(section.reduction, REDUCTIONS, "reduction")
    with at("training.optimizer"):
        optimizer = choose(section.optimizer, OPTIMISERS, "optimizer")
    rate = section.learning_rate
    chosen: dict[str, Any] = {
        "loss": loss,
        "reduction": reduction,
        "optimizer": optimizer,
        "learning_rate": OPTIMISERS[optimizer].usual_rate if rate is None else rate,
    }
    with at("training"):
        return Training(**(asdict(section) | chosen))


def _resume(
    section: schema.Resume, network: Network, training: Training
) -> tuple[Array | None, OptimiserState]:
    def flat(listed: list[float], key: str) -> Array:
        if len(listed) != network.parameters.size:
            raise InputError(
                f'resume.{key}: is for a network of another shape; remove "resume" to go on'
            )
        return numbers(listed, (len(listed),), f"resume.{key}")

    start = None if section.start is None else flat(section.start, "start")
    slots = OPTIMISERS[training.optimizer].slots
    # Another optimiser starts with no memory, as it does in the window.
    if set(section.memory) != set(slots):
        return start, OptimiserState()
    vectors = tuple(flat(section.memory[slot], f"memory.{slot}") for slot in slots)
    return start, OptimiserState(vectors, section.updates)

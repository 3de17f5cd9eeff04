"""From the sections of a project file to a document, checking that they fit one another."""

from dataclasses import replace

from msgspec.structs import asdict

from sandbox.arrays import Array
from sandbox.data.dataset import Dataset
from sandbox.editing.settings import set_training
from sandbox.engine.initialisation import SCHEMES, Init
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.state import Best, OptimiserState, State
from sandbox.errors import InputError, at, choose, unknown
from sandbox.exercises.goals import require_valid
from sandbox.exercises.pages import Exercise
from sandbox.exercises.rules import CONTROLS
from sandbox.formats.project import schema
from sandbox.formats.project.arrays import numbers
from sandbox.formats.project.history import read_history
from sandbox.formats.project.read_data import fit_rows, read_rows
from sandbox.formats.project.read_network import read_network, read_scaling
from sandbox.notation import one_line
from sandbox.workspace.document import Document
from sandbox.workspace.pins import Pin
from sandbox.workspace.timeline import Timeline


def read_document(project: schema.Project) -> Document:
    timeline, exercise = read_run(project), project.exercise
    if exercise:
        _require_sound(exercise)

    def read(run: schema.Run, place: str) -> Timeline:
        with at(place):
            return read_run(run, timeline.state.data)

    def read_pin(section: schema.Pin, place: str) -> Pin:
        run = read(section, place)
        end = run.state.network.parameters
        path = (
            numbers(section.path, (len(section.path), len(end)), f"{place}.path")
            if section.path
            else end[None]
        )
        steps = tuple(section.path_steps if section.path else [run.state.step])
        if len(steps) != len(path):
            raise InputError(f"{place}.path_steps: it needs a step for each row of the path")
        return Pin(run, steps, path, one_line(section.name))

    pins = tuple(read_pin(pin, f"pins[{index}]") for index, pin in enumerate(project.pins))
    document = replace(
        Document.of(timeline.state, project.title, exercise), timeline=timeline, pins=pins
    )
    # Taking "exercise" out of a file by hand takes its pages with it.
    if not exercise:
        return document
    pages: dict[int, Timeline] = {}
    for index, run in enumerate(project.pages):
        if (
            run.page is None
            or run.page in (*pages, exercise.page)
            or run.page >= len(exercise.pages)
        ):
            raise InputError(f'pages[{index}]: "page" must name another page of the exercise')
        pages[run.page] = read(run, f"pages[{index}]")
    origin = read(project.origin, "origin").state if project.origin else document.origin
    return replace(document, other_pages=pages, origin=origin)


def read_run(run: schema.Run | schema.Project, shared: Dataset | None = None) -> Timeline:
    """`shared` is its data if it has none of its own."""
    init, section = _init(run.network.init or schema.Init()), run.data or schema.Data()
    if run.data is None and shared is not None:
        section = schema.Data(classes=list(shared.classes))
        network, columns = read_network(run.network, init, shared.inputs)
        # Only for its checks that the rows fit this network.
        fit_rows(shared if len(shared) else None, section, network, columns)
        data = shared
    else:
        rows = read_rows(section)
        network, columns = read_network(run.network, init, None if rows is None else rows.inputs)
        data = fit_rows(rows, section, network, columns)
    state = State(read_scaling(run.network.scaling, network, data), data, init=init, step=run.step)
    settings = asdict(run.training or schema.Training())
    with at("training.loss"):
        state = set_training(state, loss=settings.pop("loss"))
    with at("training"):
        state = set_training(state, **settings)

    resume, best = run.resume or schema.Resume(), None
    state = replace(
        state,
        start=None if resume.start is None else _flat(state, resume.start, "start"),
        optimiser_state=_optimiser_state(state, resume),
        best=resume.best and Best(*resume.best),
        pretrained=resume.pretrained,
    )
    if saved := resume.checkpoint:
        network = replace(state.network, parameters=_flat(state, saved.parameters, "checkpoint"))
        best = replace(state, network=network, step=saved.step, best=None)
        best = replace(best, optimiser_state=_optimiser_state(state, saved))
    return read_history(run.history, state, best)


def _require_sound(exercise: Exercise) -> None:
    if exercise.page >= len(exercise.pages):
        raise InputError(f"exercise.page: there are only {len(exercise.pages)}, counting from 0")
    for page in exercise.pages:
        with at("exercise.goal"):
            require_valid(page.goal)
        for name in page.hide:
            if name not in CONTROLS and not name.endswith("_panel"):
                raise InputError(f"exercise.hide: {unknown(name, CONTROLS, 'control')}")


def _init(section: schema.Init) -> Init:
    with at("network.init.scheme"):
        scheme = choose(section.scheme, SCHEMES, "scheme")
    with at("network.init"):
        return Init(scheme, section.scale, section.seed, section.bias)


def _optimiser_state(state: State, section: schema.Resume | schema.Checkpoint) -> OptimiserState:
    slots = OPTIMISERS[state.training.optimizer].slots
    # Another optimiser starts with no memory, as it does in the window.
    if set(section.memory) != set(slots):
        return OptimiserState()
    vectors = tuple(_flat(state, section.memory[slot], f"memory.{slot}") for slot in slots)
    return OptimiserState(vectors, section.updates)


def _flat(state: State, listed: list[float], key: str) -> Array:
    if len(listed) != state.network.parameters.size:
        raise InputError(
            f'resume.{key}: is for a network of another shape; remove "resume" to go on'
        )
    return numbers(listed, (len(listed),), f"resume.{key}")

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
from sandbox.exercises.draft import Draft, DraftPage
from sandbox.exercises.goals import require_valid
from sandbox.exercises.measures import LearnerActivity
from sandbox.exercises.pages import Page
from sandbox.exercises.questions import require_sound
from sandbox.exercises.rules import CONTROLS
from sandbox.formats.project import schema
from sandbox.formats.project.arrays import numbers
from sandbox.formats.project.history import read_history
from sandbox.formats.project.read_data import fit_rows, read_rows
from sandbox.formats.project.read_network import read_network, read_scaling
from sandbox.notation import one_line
from sandbox.workspace.document import Document, PageWork
from sandbox.workspace.pins import Pin
from sandbox.workspace.timeline import Timeline


def read_document(project: schema.Project) -> Document:
    """Its pages do not yet have the set-ups that they were given."""
    own, exercise = _read_page(project, None), project.exercise
    data = own.state.data
    document = replace(
        Document.of(own.state, project.title, exercise),
        timeline=own.timeline,
        pins=own.pins,
        draft=_read_draft(project.draft, data) if project.draft else None,
    )
    # Taking "exercise" out of a file by hand takes its pages with it.
    if not exercise:
        return document
    if exercise.page >= len(exercise.pages):
        raise InputError(f"exercise.page: there are only {len(exercise.pages)}, counting from 0")
    for page in exercise.pages:
        _require_sound(page, "exercise")
    pages: dict[int, PageWork] = {}
    for index, section in enumerate(project.pages):
        if section.page in (*pages, exercise.page) or section.page >= len(exercise.pages):
            raise InputError(f'pages[{index}]: "page" must name another page of the exercise')
        with at(f"pages[{index}]"):
            pages[section.page] = _read_page(section, data)
    with at("origin"):
        origin = read_run(project.origin, data).state if project.origin else own.state
    return replace(
        document,
        answers=own.answers,
        activity=own.activity,
        other_pages=pages,
        origin=origin,
        student=one_line(project.student),
        personal_seed=project.personal_seed,
    )


def _read_page(section: schema.PageWork | schema.Project, shared: Dataset | None) -> PageWork:
    timeline, pins = read_run(section, shared), []
    for index, pin in enumerate(section.pins):
        with at(f"pins[{index}]"):
            pins.append(_read_pin(pin, timeline.state.data))
    activity = section.activity or LearnerActivity()
    return PageWork(timeline, pins=tuple(pins), answers=section.answers, activity=activity)


def _read_pin(section: schema.Pin, shared: Dataset) -> Pin:
    run = read_run(section, shared)
    end = run.state.network.parameters
    shape = (len(section.path), len(end))
    path = numbers(section.path, shape, "path") if section.path else end[None]
    steps = tuple(section.path_steps if section.path else [run.state.step])
    if len(steps) != len(path):
        raise InputError("path_steps: it needs a step for each row of the path")
    return Pin(run, steps, path, one_line(section.name))


def _read_draft(section: schema.Draft, shared: Dataset) -> Draft:
    pages = []
    for index, each in enumerate(section.pages):
        _require_sound(each.page, place := f"draft.pages[{index}]")
        with at(place):
            pages.append(DraftPage(each.page, read_run(each.set_up, shared).state, each.goes_on))
    return Draft(tuple(pages), section.personal)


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


def _require_sound(page: Page, place: str) -> None:
    with at(f"{place}.goal"):
        require_valid(page.goal)
    with at(f"{place}.expect"):
        require_valid(page.expect)
    for index, remark in enumerate(page.remarks):
        with at(f"{place}.remarks[{index}]"):
            require_valid(remark.when)
    for index, question in enumerate(page.questions):
        with at(f"{place}.questions[{index}]"):
            require_sound(question)
    for name in page.hide:
        if name not in CONTROLS and not name.endswith("_panel"):
            raise InputError(f"{place}.hide: {unknown(name, CONTROLS, 'control')}")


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

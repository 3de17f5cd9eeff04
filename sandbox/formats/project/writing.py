"""From a document to the sections of a project file. Matrices stay arrays until written."""

from dataclasses import asdict
from typing import Any, cast

import numpy as np
from msgspec import convert, structs
from numpy.typing import NDArray

from sandbox.analysis.pictures.landscape import thinned
from sandbox.arrays import Array, Mask
from sandbox.data.dataset import Column, Dataset
from sandbox.engine.encoding import Scale
from sandbox.engine.network import Layer, Network
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.places import BIAS
from sandbox.engine.state import State
from sandbox.exercises.draft import Draft
from sandbox.exercises.measures import LearnerActivity
from sandbox.formats.project import schema
from sandbox.formats.project.history import best_before_now, write_history
from sandbox.workspace.document import Document, PageWork
from sandbox.workspace.pins import Pin
from sandbox.workspace.timeline import Timeline

MOST_PATH_NUMBERS, FEWEST_PATH_POINTS = 6000, 8


def write_document(document: Document) -> schema.Project:
    data, origin = document.state.data, document.origin
    others, draft = sorted(document.other_pages.items()), document.draft
    has_origin = origin is not None and origin is not document.state
    return schema.Project(
        format=schema.FORMAT,
        version=schema.VERSION,
        title=document.title,
        exercise=document.exercise,
        student=document.student,
        personal_seed=document.personal_seed,
        **_page(document, None),
        pages=[schema.PageWork(page=at, **_page(work, data)) for at, work in others],
        origin=write_set_up(origin, data) if origin and has_origin else None,
        draft=_draft(draft, data) if draft else None,
    )


def _page(work: PageWork, shared: Dataset | None) -> dict[str, Any]:
    """Its pins share its own data."""
    return structs.asdict(write_run(work.timeline, shared)) | {
        "pins": [_pin(pin, work.state.data) for pin in work.pins],
        "answers": dict(sorted(work.answers.items())),
        "activity": None if work.activity == LearnerActivity() else work.activity,
    }


def _draft(draft: Draft, shared: Dataset) -> schema.Draft:
    pages = [
        schema.DraftPage(page, write_set_up(set_up, shared), goes_on)
        for page, set_up, goes_on in draft.pages
    ]
    return schema.Draft(pages, draft.personal)


def write_set_up(state: State, shared: Dataset | None) -> schema.Run:
    return write_run(Timeline.starting_at(state), shared)


def write_run(timeline: Timeline, shared: Dataset | None = None) -> schema.Run:
    """Its data is left out if it is the `shared` data."""
    state = timeline.state
    return schema.Run(
        step=state.step,
        network=_network(state),
        training=schema.Training(**asdict(state.training)),
        data=None if state.data is shared else _data(state.data),
        resume=_resume(state, best_before_now(timeline)),
        history=write_history(timeline),
    )


def _pin(pin: Pin, shared: Dataset) -> schema.Pin:
    sections = structs.asdict(structs.replace(write_run(pin.run, shared), resume=None))
    # A large network's path would be most of the file, so only a small one's is kept.
    kept = thinned(range(len(pin.path)), affordable := MOST_PATH_NUMBERS // pin.path.shape[1])
    kept = kept if len(kept) > 1 and affordable >= FEWEST_PATH_POINTS else []
    path = [[float(f"{number:.6g}") for number in pin.path[at]] for at in kept]
    return schema.Pin(
        **sections, name=pin.name, path_steps=[pin.steps[at] for at in kept], path=path
    )


def _network(state: State) -> schema.Network:
    encoding, scaling = state.network.encoding, None
    if inputs := _scale(encoding.inputs):
        scaling = schema.Scaling(inputs, _scale(encoding.targets))
    return schema.Network(
        inputs=state.data.inputs if encoding.features else None,
        scaling=scaling or False,
        features=[feature.spelling for feature in encoding.features or ()] or None,
        init=schema.Init(**asdict(state.init)),
        layers=_layers(state.network),
    )


def _scale(scale: Scale | None) -> schema.Scale | None:
    return schema.Scale(scale.shift.tolist(), scale.spread.tolist()) if scale else None


def _layers(network: Network) -> list[schema.Layer]:
    locks, cuts = network.split(network.locked), network.split(network.cut_weights)
    return list(map(_layer, network.layers, network.blocks, locks, cuts))


def _layer(neurons: Layer, block: Array, locks: Mask, cuts: Array) -> schema.Layer:
    activations = [neuron.activation for neuron in neurons]
    names = [neuron.name for neuron in neurons]
    off = [neuron.off for neuron in neurons]
    return schema.Layer(
        weights=_matrix(block[:BIAS]),
        biases=block[BIAS].tolist(),
        activation=activations[0] if len(set(activations)) == 1 else activations,
        names=names if any(names) else None,
        switched_off=off if any(off) else None,
        locked_weights=_all_or_each(locks[:BIAS]),
        locked_biases=_all_or_each(locks[BIAS]),
        cut=[
            schema.CutEdge(source, unit, float(cuts[source, unit]))
            for source, unit in np.argwhere(~np.isnan(cuts)).tolist()
        ],
    )


def _matrix(array: NDArray[Any]) -> Any:
    return array


def _all_or_each(flags: Mask) -> Any:
    return flags.tolist() if flags.any() != flags.all() else bool(flags.all())


def write_columns(data: Dataset) -> list[schema.Column | str]:
    return [
        each.name if each == Column(each.name) else convert(each._asdict(), schema.Column)
        for each in data.columns
    ]


def _data(data: Dataset) -> schema.Data:
    y = data.labels if data.classes else data.y[:, 0] if data.y.shape[1] == 1 else data.y
    section = schema.Data(
        recipe=convert(data.recipe, schema.Recipe | None, from_attributes=True),
        name=data.name,
        credit=data.credit,
        table=cast(Any, list(data.roles)),
        inputs=write_columns(data) or None,
        targets=list(data.target_names) or None,
        classes=list(data.classes),
        x=_matrix(data.x),
        y=_matrix(y) if y.ndim == 2 else y.tolist(),
        held_out=data.held_out_rows.tolist() or ([] if data.kind else None),
    )
    if data.kind is None:
        return section
    from sandbox.formats.project.kinds import with_kind

    return with_kind(section, data)


def _resume(state: State, best: State | None) -> schema.Resume | None:
    if state.start is None and not (state.optimiser_state.slots or state.pretrained):
        return None
    return schema.Resume(
        start=None if state.start is None else state.start.tolist(),
        pretrained=state.pretrained,
        checkpoint=_checkpoint(best) if best else None,
        best=state.best and (state.best.step, state.best.loss),
        **_optimiser_state(state),
    )


def _checkpoint(state: State) -> schema.Checkpoint:
    return schema.Checkpoint(
        state.step, state.network.parameters.tolist(), **_optimiser_state(state)
    )


def _optimiser_state(state: State) -> dict[str, Any]:
    names, kept = OPTIMISERS[state.training.optimizer].slots, state.optimiser_state
    memory = {name: slot.tolist() for name, slot in zip(names, kept.slots, strict=False)}
    return {"updates": kept.updates, "memory": memory}

"""What differs between two runs, and a small picture of each."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sandbox.analysis import names
from sandbox.analysis.errors import cell_strengths, confusions
from sandbox.analysis.pictures.diagram import filled_curves
from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.pictures.shading import Shading, output_strength, shade
from sandbox.analysis.pictures.slices import extent, input_plane
from sandbox.analysis.snapshot import Snapshot, sample_rows
from sandbox.data.generators import KINDS
from sandbox.engine.losses import LOSSES
from sandbox.engine.optimisers import OPTIMISERS
from sandbox.engine.running.inference import layer_outputs
from sandbox.engine.state import State
from sandbox.engine.targets import decide
from sandbox.notation import counted, percent, roughly, significant

NAMED_SETTINGS = 2


class RunSummary(NamedTuple):
    shading: Shading
    scores: list[str]


@lru_cache(maxsize=4)
def pinned_snapshot(state: State) -> Snapshot:
    """Pins are asked about on every frame, and never change."""
    return Snapshot(state)


def miniature(state: State, side: int) -> Shading:
    """The decision region, without its points. Pictures and letters have none."""
    if state.data.kind:
        return _of_a_sample(state)
    plane = input_plane(extent(state))
    rows = 1 if plane.is_line else side
    x = plane.grid_inputs(side, rows)
    values = layer_outputs(state.network, x, dtype=np.float32)[1].T.reshape(-1, rows, side)
    if plane.is_line and not state.data.classes:
        return Shading(plane.box, filled_curves(output_strength(state, values[:1], 0))[0])
    return shade(state, plane.box, values)


def _of_a_sample(state: State) -> Shading:
    """Its confusion matrix; or, for an autoencoder, what it makes of the first picture."""
    data, box = state.data, Box(0, 1, 0, 1)
    assert data.kind
    rows = sample_rows(data)[:1] if data.reconstructs else sample_rows(data)[::3]
    outputs = layer_outputs(state.network, data.x[rows], dtype=np.float32)[1]
    if data.reconstructs:
        return Shading(
            box, np.clip(np.nan_to_num(outputs), 0, 1).reshape(data.kind.sheet(data.inputs))[::-1]
        )
    counts = confusions(data, rows, decide(outputs, state.network.outputs))
    return Shading(box, cell_strengths(counts)[::-1].repeat(4, axis=0).repeat(4, axis=1))


def run_summary(snapshot: Snapshot, side: int) -> RunSummary:
    metrics = snapshot.metrics
    parts = {
        "train": (snapshot.accuracy, metrics.loss),
        "held out": (snapshot.held_out_accuracy, metrics.held_out_loss),
    }
    about = roughly(snapshot.is_estimate)
    scores = [
        f"{part} {about}{percent(accuracy)}"
        if accuracy is not None
        else f"{part} loss {about}{significant(loss)}"
        for part, (accuracy, loss) in parts.items()
        if loss is not None
    ]
    return RunSummary(miniature(snapshot.state, side), scores)


def settings(state: State) -> dict[str, str]:
    """In words that stand on their own, by what they are about."""
    network, training, recipe = state.network, state.training, state.data.recipe
    hidden = network.widths[1:-1]
    neurons = tuple(neuron for layer in network.layers[:-1] for neuron in layer)
    features = [names.feature_name(state, feature) for feature in network.encoding.features or ()]
    is_regular = len(hidden) > 2 and len(set(hidden)) == 1
    return {
        "data": KINDS[recipe.name].label if recipe else state.data.name or "own data",
        "shape": f"{len(hidden)} × {hidden[0]} hidden"
        if is_regular
        else f"{'-'.join(map(str, hidden)) or 'no'} hidden",
        "activation": names.activation_name(neurons) if neurons else "",
        "features": " ".join(features) or "plain inputs",
        "scaling": "scaled" if network.encoding.inputs else "not scaled",
        "rows": counted(len(state.data.training_rows), "row"),
        "noise": f"noise {recipe.noise:g}" if recipe else "",
        "labels": f"{recipe.label_noise:.0%} wrong labels" if recipe else "",
        "data seed": f"data seed {recipe.seed}" if recipe else "",
        "optimiser": OPTIMISERS[training.optimizer].label,
        "rate": f"rate {training.learning_rate:g}",
        "decay": f"decay {training.l2:g}",
        "l1": f"L1 {training.l1:g}",
        "dropout": f"dropout {training.dropout:g}",
        "batch": f"batch {training.batch_size or 'all'}",
        "order": "shuffled" if training.shuffle else "row order",
        "loss": f"{training.reduction} {LOSSES[training.loss].label.lower()}",
        "start": f"{state.init.scheme} × {state.init.scale:g}",
        "seed": f"seed {state.init.seed}",
        "step": f"step {state.step:,}",
    }


def differences(states: list[State], named: list[str]) -> list[list[str]]:
    """For each state, its value of every setting that differs, unless all their names say it."""
    each = [settings(s) | {"size": counted(s.network.parameters.size, "parameter")} for s in states]
    differing = [
        key
        for key in each[0]
        if len({own[key] for own in each}) > 1
        and not all(own[key] in name for own, name in zip(each, named, strict=True))
    ]
    return [[own[key] for key in differing] for own in each]


def run_names(states: list[State]) -> list[str]:
    """By the first few settings that differ, and by as many more as tell the runs apart.

    Failing that, by the step; but not the last run, which is the open one and moves on.
    """
    each = list(map(settings, states))
    keys: list[str] = []

    def kinds(keys: list[str]) -> int:
        return len({tuple(own[key] for key in keys) for own in each})

    # A setting that one of the runs does not have, such as an activation, is no difference.
    for key in (
        key for key in each[0] if key != "step" and len({own[key] for own in each} - {""}) > 1
    ):
        if len(keys) < NAMED_SETTINGS or kinds([*keys, key]) > kinds(keys):
            keys.append(key)
    worded = [", ".join(filter(None, (own[key] for key in keys))) for own in each]
    return [
        ", ".join(filter(None, [name, own["step"]]))
        if at + 1 < len(each) and (not name or worded[:-1].count(name) > 1)
        else name
        for at, (name, own) in enumerate(zip(worded, each, strict=True))
    ]

"""Every other wait, at a usual size and at ten times that. Linear work shows a ratio near 10."""

import subprocess
import sys
import tempfile
from collections import deque
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import sandbox
from benchmarks.timing import command, header, line, race
from resources import example_files
from sandbox.analysis.pictures.hidden import HiddenSpace, hidden_map
from sandbox.analysis.pictures.landscape import landscapes
from sandbox.analysis.pictures.slices import input_plane
from sandbox.analysis.rows import page
from sandbox.analysis.snapshot import Snapshot
from sandbox.editing.weights import set_activation, set_locked, set_weight
from sandbox.engine.places import Edge, Node
from sandbox.workspace.document import Document
from sandbox.workspace.workspace import Workspace


def write_table(folder, rows):
    random = np.random.default_rng(rows)
    x = random.standard_normal((rows, 20)) * 10.0 ** random.integers(-1, 4, 20)
    names = ",".join([*(f"c{column}" for column in range(20)), "y"])
    table = np.column_stack([x, x[:, 0] * x[:, 1] > 0])
    np.savetxt(path := folder / f"{rows}.csv", table, "%.5g", ",", header=names, comments="")
    return path


def step_costs():
    x = np.random.default_rng(0).standard_normal((240, 2))
    plain = sandbox.build(x, x[:, 0] > 0, [12, 6], batch_size=12, shuffle=False, learning_rate=0.01)
    state = plain._state
    variants = {
        "plain descent": plain,
        "shuffled": plain.with_training(shuffle=True),
        "Adam": plain.with_training(optimizer="adam"),
        "L1 and L2": plain.with_training(l1=1e-4, l2=1e-3),
        "softmax over 5": sandbox.build(
            x, np.arange(240) % 5, [12, 6], batch_size=12, shuffle=False
        ),
        "mixed activations": sandbox.Project(
            Document.of(set_activation(state, Node(0, 5), "relu"))
        ),
        "locks": sandbox.Project(Document.of(set_locked(state, [Edge(0, 0, 0)], True))),
    }
    seconds, _ = race({name: partial(each.train, 4000) for name, each in variants.items()})
    header("a step of 12-6, batch 12", "against plain descent")
    for name, took in list(seconds.items())[1:]:
        line(name, f"{took / seconds['plain descent']:.2f}x")


def edit_and_undo(state):
    workspace = Workspace(Document.of(state))
    for value in range(100):
        workspace.edit("", partial(set_weight, edge=Edge(0, 0, 0), value=value))
    for _ in range(100):
        workspace.undo()


def work_on_rows(folder, rows):
    table, saved = write_table(folder, rows), folder / f"{rows}.json"
    (made := sandbox.new(table)).save(saved)
    return {
        "numpy.loadtxt of the table, to compare": partial(
            np.loadtxt, table, delimiter=",", skiprows=1
        ),
        "read the table": partial(sandbox.new, table),
        "save": partial(made.save, saved),
        "open": partial(sandbox.load, saved),
        "one epoch": partial(made.train, made._state.steps_per_epoch),
        "inspect": made.inspect,
        "a page of the table": lambda: page(Snapshot(made._state), 0, 128),
        "predict arrays": partial(made.predict, made.x),
        "command: new": command("new", "--data", table, "--out", folder / "new.json", "--force"),
        "command: predict": command("predict", saved, table),
        "export a script": partial(made.export, folder / "out.py"),
    }


def work_on_weights(folder, width):
    (made := sandbox.new("spirals", hidden=[width, width]).train(50)).save(
        saved := folder / f"{width}.json"
    )
    state, edges = made._state, (Edge(0, 0, 0), Edge(0, 0, 1))
    view = replace(HiddenSpace(1), progress=2.5)
    return {
        "first landscape": lambda: next(filter(None, landscapes(state, [], edges, 1))),
        "finest landscape": lambda: deque(landscapes(state, [], edges, 1), 0),
        "a frame of the morph": lambda: hidden_map(Snapshot(state), input_plane(state.data), view),
        "100 edits and undos": partial(edit_and_undo, state),
        "trace": made.trace,
        "export ONNX": partial(made.export, folder / f"{width}.onnx"),
        "import ONNX": partial(sandbox.import_from, folder / f"{width}.onnx"),
        **{
            f"command: export {kind}": command("export", saved, folder / f"{width}.{kind}")
            for kind in ("csv", "png", "svg", "pdf", "gif")
        },
    }


def compare(titles, usual, larger):
    print()
    header(*titles, "ratio")
    (small, _), (large, _) = race(usual, 3), race(larger, 1)
    for name in usual:
        line(
            name,
            f"{1000 * small[name]:,.0f} ms",
            f"{1000 * large[name]:,.0f} ms",
            f"{large[name] / small[name]:.1f}",
        )


def main():
    step_costs()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare(
            ("20 columns", "100,000 rows", "1,000,000"),
            *(work_on_rows(folder, n) for n in (10**5, 10**6)),
        )
        compare(
            ("two hidden layers", "337 parameters", "3,421"),
            *(work_on_weights(folder, n) for n in (16, 56)),
        )
    numpy_alone = partial(subprocess.run, [sys.executable, "-c", "import numpy"], check=True)
    seconds, _ = race({"numpy": numpy_alone, "inspect": command("inspect", example_files()[1])}, 15)
    ratio = seconds["inspect"] / seconds["numpy"]
    print(f"\n`inspect` on a small file: {ratio:.2f}x the time of importing NumPy.")

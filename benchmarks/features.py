"""The features for tables, pictures and words, at a usual size and at ten times that.

Each is timed through the API, the command and the window. The window also has its longest stall.
"""

import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialogButtonBox

import sandbox
from benchmarks import subjects
from benchmarks.timing import command, header, line, race
from benchmarks.window import close, longest_stall, play, show, start, training_rates, wait
from sandbox.editing.settings import set_training
from sandbox.exercises.pages import Sweep
from ui.control.files import Files
from ui.control.own_data import open_text
from ui.export.figures import OVERVIEW, Order
from ui.window.layouts import named_layouts

SUBJECTS = {
    "rows of a table": (subjects.table, 2000),
    "pictures": (subjects.pictures, 1000),
    "words": (subjects.text, 3000),
}
STEPS, SEEDS = 1000, 8


def without_window(source):
    """For each job, how it is done by the API and by the command."""
    is_text, saved, out = (
        source.suffix == ".txt",
        source.with_suffix(".json"),
        source.parent / "out",
    )
    new = partial(sandbox.new, source, text=is_text)
    (trained := new().train(STEPS)).save(saved)
    jobs = {
        "read it": (
            new,
            command("new", "--data", source, *["--text"] * is_text, "--out", out, "--force"),
        ),
        "train": (
            partial(trained.train, STEPS),
            command("train", saved, "--steps", STEPS, may_fall_short=True),
        ),
        "open": (lambda: sandbox.load(saved).summary(), command("inspect", saved)),
        "Why?": (trained.explain, command("explain", saved, may_fall_short=True)),
        "sweep": (
            partial(trained.sweep, range(SEEDS), STEPS),
            command("sweep", saved, "--seeds", f"0-{SEEDS - 1}", "--steps", STEPS),
        ),
        "export a picture": (
            partial(trained.export, out.with_suffix(".png")),
            command("export", saved, out.with_suffix(".png")),
        ),
    }
    return {name: race(dict(enumerate(both)), 1)[0].values() for name, both in jobs.items()}


def in_window(source):
    """For each action, the seconds until the window is at rest, and its longest stall."""

    def agree():
        dialog = QApplication.activeModalWidget()
        if buttons := dialog and dialog.findChild(QDialogButtonBox):
            roles = buttons.ButtonRole.DestructiveRole, buttons.ButtonRole.AcceptRole
            offered = [
                b for role in roles for b in buttons.buttons() if buttons.buttonRole(b) == role
            ]
            offered[0].click()

    def time(name, action):
        def until_at_rest():
            began = perf_counter()
            action()
            while not window.is_idle:
                wait(0.005)
            waits.append(perf_counter() - began)

        waits = []
        stall = longest_stall(window, until_at_rest)
        found[name] = waits[0], stall

    def export(suffix):
        order = Order(controller.document, controller.view, OVERVIEW, suffix)
        window.exports.write_picture(order, source.with_name(f"out{suffix}"))

    def sweep():
        board.reveal("seeds")
        controller.sweep_wanted.emit(Sweep(seeds=SEEDS, steps=STEPS))

    def rate(name):
        play(window)
        rates[name] = training_rates(window, 3)[1]
        controller.stop()

    window, found, rates = show(sandbox.new("moons")._state), {}, {}
    controller, files, board = window.controller, window.files, window.board
    (answerer := QTimer(interval=20)).timeout.connect(agree)
    answerer.start()
    files.ask_where = lambda _title, _kinds, ending="": source.with_name(f"work{ending}.json")
    time("read it", partial(open_text if source.suffix == ".txt" else Files.open, files, source))
    time("train", partial(controller.step, STEPS))
    time("Why?", controller.why_wanted.emit)
    window.appearance.escape()
    time("sweep", sweep)
    time("export a picture", partial(export, ".png"))
    time("export an SVG", partial(export, ".svg"))
    time("pin", controller.pin)
    for panel in board.offered:
        time(f"panel: {panel.label}", partial(board.reveal, panel.key))
    for label, layout in reversed(named_layouts().values()):
        time(f"layout: {label}", partial(window.arranging.choose, layout))
    time("present", window.appearance.toggle_presenting)
    time("stop presenting", window.appearance.toggle_presenting)
    time("save", files.save_as)
    time("open", partial(files.open, files.path))
    board.reveal("neuron")
    rate("frames/s at top speed")
    controller.edit("", partial(set_training, dropout=0.2))
    rate("the same with dropout")
    time("homework: add a page", window.lecturer.write)
    time("homework: save the handout", window.lecturer.save_handout)
    time("homework: preview", window.lecturer.preview)
    files.end_visit()
    answerer.stop()
    close(window)
    return found, rates


def main():
    start()
    for unit, (make, usual) in SUBJECTS.items():
        for size in (usual, 10 * usual):
            with tempfile.TemporaryDirectory() as folder:
                source = make(Path(folder), size)
                plain, (found, rates) = without_window(source), in_window(source)
            header(f"{size:,} {unit}", "API, s", "command, s", "window, s", "longest stall, ms")
            for name, (seconds, stall) in found.items():
                others = [f"{each:.2f}" for each in plain.get(name, ())] or ["", ""]
                line(name, *others, f"{seconds:.2f}", stall)
            print(", ".join(f"{name}: {rate:.0f}" for name, rate in rates.items()), end="\n\n")

"""The real window at 1440 x 900, with every default panel live."""

import gc
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QEventLoop,
    QPoint,
    QSettings,
    QStandardPaths,
    Qt,
    QTimer,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.timing import header, line, race
from benchmarks.wide import write_table
from resources import example_files, lesson_files
from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.data.real import real_dataset
from sandbox.editing.settings import set_training
from sandbox.editing.shape import add_neuron
from sandbox.engine.design import new_state, state_for
from sandbox.engine.places import Node
from sandbox.exercises.pages import Sweep
from sandbox.workspace.document import Document
from ui import theme
from ui.app import prepare
from ui.dialogs.table_dialog import TableDialog
from ui.export.figures import OVERVIEW, Order
from ui.window.window import Window

# hidden widths, data, training rows, batch size
SET_UPS = {
    "4-2, 250 points, batch 10": ([4, 2], "circles", 250, 10),
    "6 x 8, the same": ([8] * 6, "spirals", 250, 10),
    "8 x 16, the same": ([16] * 8, "spirals", 250, 10),
    "2 x 128, 10,000 points, batch 32": ([128, 128], "spirals", 10_000, 32),
}
USUAL, _, DEEP, LARGE = SET_UPS.values()
# Each ends as soon as its window has been painted with all its pictures.
FIRST_PICTURE = """
import os, signal
def watch(*_):
    from PySide6.QtCore import QTimer
    from ui.plots.plot import Plot
    def paint(plot, event, paint=Plot.paintEvent):
        paint(plot, event)
        if plot.window().board.panels["decision"].region:
            QTimer.singleShot(0, lambda: os._exit(0))
    Plot.paintEvent = paint
# The launcher calls this before it shows the window, so its imports keep their order.
signal.signal = watch
from ui.__main__ import run
run()
"""
BARE_WINDOW = """
import os, pyqtgraph as pg
class Window(pg.GraphicsLayoutWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        pg.QtCore.QTimer.singleShot(0, lambda: os._exit(0))
app = pg.mkQApp()
window = Window(size=(1440, 900), show=True)
for at in range(4):
    window.addPlot(row=at // 2, col=at % 2).plot([0, 1])
app.exec()
"""


def start():
    if not QApplication.instance():
        prepare(QApplication([]))
        theme.choose(theme.LIGHT)
        QStandardPaths.setTestModeEnabled(True)
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, tempfile.mkdtemp())


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop, loop.quit)
    loop.exec()


def open_window(hidden, data, rows, batch_size):
    share = 0.5 if rows < 1000 else 0.2
    state = new_state(
        generate(Recipe(data, round(rows / (1 - share)), held_out_share=share)), hidden
    )
    return show(set_training(state, learning_rate=0.03, batch_size=batch_size))


def show(state):
    window = Window(Document.of(state))
    window.resize(1440, 900)
    window.show()
    wait(1)
    gc.freeze()
    return window


def close(window):
    window.controller.workspace.saved = window.controller.document
    window.close()
    window.deleteLater()
    wait(0.1)


def training_rates(window, seconds):
    """Epochs a second, and new pictures a second in the panel that gets the fewest."""
    board, controller = window.board, window.controller
    counts = dict.fromkeys((card.front for card in board.cards), 0)

    def count(panel, *picture):
        counts[panel] += 1
        type(panel).present(panel, *picture)

    for panel in counts:
        panel.present = partial(count, panel)
    first, began = controller.state.step, perf_counter()
    wait(seconds)
    took, state = perf_counter() - began, controller.state
    return (state.step - first) / state.steps_per_epoch / took, min(counts.values()) / took


def play(window, speed="top"):
    window.controller.set_speed(speed)
    window.controller.toggle_play()
    wait(1.5)


def drag_delay(window, widget, start, step):
    """From a mouse move to the end of the frame that shows it, at the 95th percentile."""
    delays, loop, controller = [], QEventLoop(), window.controller
    left = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    (patience := QTimer(singleShot=True)).timeout.connect(loop.quit)
    controller.shown.connect(loop.quit)
    QTest.mousePress(widget, *left, start)
    wait(0.1)
    for move in range(1, 100):
        began, before = perf_counter(), controller.state
        QTest.mouseMove(widget, start + step * (1 + abs(move % 20 - 10)))
        # The timeline snaps, so a move may leave it where it was, with nothing to show.
        if controller.state is before:
            continue
        patience.start(2000)
        loop.exec()
        assert patience.isActive(), "the move was never shown"
        QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        delays.append(perf_counter() - began)
        wait(0.005)
    QTest.mouseRelease(widget, *left, start)
    window.controller.shown.disconnect(loop.quit)
    return f"{1000 * np.quantile(delays, 0.95):.0f} ms"


def drag_delays(set_up):
    window = open_window(*set_up)
    panels = window.board.panels
    plot = panels["decision"].plot
    window.controller.step(400)
    window.controller.set_view(selected=Node(0, 0))
    wait(1.5)
    timeline, slider = panels["loss"].timeline, panels["neuron"].rows[0].slider
    lines = panels["decision"].neuron_lines
    along = drag_delay(window, timeline, timeline.rect().center(), QPoint(8, 0))
    handle = plot.to_point(*lines.handles(lines.lines[0])[0]).toPoint()
    turning = drag_delay(window, plot.viewport(), handle, QPoint(3, 2))
    delays = drag_delay(window, slider, slider.rect().center(), QPoint(3, 0)), turning, along
    close(window)
    return delays


def longest_stall(window, action):
    """The longest that the GUI thread went without looking at its events."""
    beats, heart = [perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(perf_counter()))
    heart.start()
    action()
    wait(0.6)
    heart.stop()
    return round(1000 * np.diff(beats).max())


def stalls(folder):
    def sweep():
        window.board.reveal("seeds")
        controller.sweep_wanted.emit(Sweep(seeds=64, steps=3000))
        wait(2)

    def accept():
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, TableDialog) and dialog.ok.isEnabled():
            controller.stop()
            controller.workspace.saved = controller.document
            dialog.accept()

    def picture(name):
        order = Order(controller.document, controller.view, OVERVIEW, Path(name).suffix)
        exports.write_picture(order, folder / name)

    def export(name, act):
        files.ask_where = lambda *_: folder / name
        act()

    window = open_window(*DEEP)
    controller, files, exports = window.controller, window.files, window.exports
    (answerer := QTimer(interval=50)).timeout.connect(accept)
    answerer.start()
    table = write_table(folder, 100_000)
    play(window)
    actions = {
        "add a neuron to 8 x 16 in training": partial(
            controller.edit, "", partial(add_neuron, layer=3)
        ),
        "open the landscape": partial(window.board.reveal, "landscape"),
        "open the table": partial(window.board.reveal, "table"),
        "sweep 64 seeds": sweep,
        "list the lessons": window.course.toggle_list,
        **{
            f"export all panels as {kind}": partial(picture, f"f.{kind}")
            for kind in ("png", "svg", "pdf")
        },
        "export the run as gif": partial(picture, "f.gif"),
        "export ONNX": partial(export, "f.onnx", partial(exports.model, "", "onnx")),
        "import 100,000 rows of 20 columns": partial(files.open, table),
        "train on them": partial(play, window),
        "save them": partial(export, "f.json", files.save_as),
        "open them again": lambda: (
            controller.stop(),
            files.save(),
            files.open(folder / "f.json"),
        ),
    }
    for name, action in actions.items():
        line(name, longest_stall(window, action))
    answerer.stop()
    close(window)
    stalls_in_teaching()


def stalls_in_teaching():
    def open_example(path):
        controller.workspace.saved = controller.document
        window.files.open(path, as_copy=True)

    window = open_window(*USUAL)
    controller, course = window.controller, window.course
    found = {
        f"open {p.stem}": longest_stall(window, partial(open_example, p)) for p in example_files()
    }
    line("open an example: the median", round(np.median(list(found.values()))))
    line(f"the worst, {max(found, key=found.get)}", max(found.values()))
    open_example(example_files()[8])
    controller.step(1000)
    wait(1)
    line("Why?", longest_stall(window, lambda: (controller.why_wanted.emit(), wait(2))))
    found = {}
    for path in lesson_files():
        found[f"{path.stem} 1"] = longest_stall(window, partial(course.open_lesson, path))
        for page in range(1, len(controller.document.exercise.pages)):
            found[f"{path.stem} {page + 1}"] = longest_stall(window, partial(course.turn_to, page))
    line("open a page of the course: the median", round(np.median(list(found.values()))))
    line(f"the worst, {max(found, key=found.get)}", max(found.values()))
    window.files.end_visit()
    close(window)


def main():
    start()
    header("training", "epochs/s", "frames/s of the slowest panel")
    for name, set_up, speed in [
        *((n, s, "top") for n, s in SET_UPS.items()),
        ("4-2, at 250 steps/s", USUAL, "watch"),
    ]:
        play(window := open_window(*set_up), speed)
        line(name, *(f"{rate:,.0f}" for rate in training_rates(window, 5)))
        close(window)
    for name in ("digits", "names"):
        play(window := show(state_for(real_dataset(name, None, 0))))
        line(name, *(f"{rate:,.0f}" for rate in training_rates(window, 5)))
        close(window)
    print()
    header("drag, 95th percentile", "a weight", "a line", "the timeline")
    for name, set_up in (("4-2", USUAL), ("8 x 16", DEEP)):
        line(name, *drag_delays(set_up))
    print()
    header("action", "longest stall of the GUI thread, in ms")
    with tempfile.TemporaryDirectory() as folder:
        stalls(Path(folder))

    window, began = open_window(*USUAL), process_time()
    wait(3)
    print(f"\nPaused: {(process_time() - began) / 3:.2%} of a core.")
    close(window)
    scripts = {"ours": FIRST_PICTURE, "bare": BARE_WINDOW}
    seconds, _ = race(
        {
            n: partial(subprocess.run, [sys.executable, "-c", s], check=True)
            for n, s in scripts.items()
        }
    )
    ours, bare = seconds.values()
    print(f"Launch to first picture: {ours:.2f} s, {ours / bare:.2f}x a bare window of four plots.")

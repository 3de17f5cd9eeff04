"""Times the real window at 1440 x 900 with every default panel live.

On a screen, real or virtual: xvfb-run -s "-screen 0 1600x1000x24" python -m benchmarks.window
"""

import gc
from dataclasses import replace
from time import perf_counter

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.engine.design import new_state
from ui.app import prepare
from ui.window import Window

# name, data, hidden widths, training rows, batch size
TRAINING = [
    ("4-2, 250 points, batch 10", "circles", [4, 2], 250, 10),
    ("6 x 8, the same", "spirals", [8] * 6, 250, 10),
    ("8 x 16, the same", "spirals", [16] * 8, 250, 10),
    ("2 x 128, 10,000 points, batch 32", "spirals", [128, 128], 10_000, 32),
]


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def open_window(data, hidden, rows, batch_size):
    recipe = Recipe(
        data, size=rows * 2 if rows < 1000 else rows, held_out_share=0.5 if rows < 1000 else 0.3
    )
    state = new_state(generate(recipe), hidden)
    window = Window(
        replace(state, training=replace(state.training, learning_rate=0.03, batch_size=batch_size))
    )
    window.show()
    wait(0.7)
    gc.freeze()
    return window


def close(window):
    window.controller.close()
    window.hide()
    window.deleteLater()


def training_rate(window, seconds=4):
    """Epochs and frames a second at top speed."""
    controller, frames = window.controller, []
    controller.set_speed("Top")
    controller.toggle_play()
    wait(1)
    controller.shown.connect(lambda: frames.append((perf_counter(), controller.state.step)))
    wait(seconds)
    controller.toggle_play()
    (began, first), (ended, last) = frames[0], frames[-1]
    return (last - first) / controller.state.steps_per_epoch / (ended - began), (
        len(frames) - 1
    ) / (ended - began)


def main():
    prepare(application := QApplication([]))
    for name, *setup in TRAINING:
        window = open_window(*setup)
        epochs, frames = training_rate(window)
        print(f"| {name} | {epochs:,.0f} epochs/s at {frames:.0f} frames/s |")
        close(window)
    application.shutdown()


if __name__ == "__main__":
    main()

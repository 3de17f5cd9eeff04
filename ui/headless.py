"""Pictures for the `export` command, drawn with no screen."""

from PySide6.QtCore import QEvent, QEventLoop, QLoggingCategory, QTimer
from PySide6.QtWidgets import QApplication

from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.work import finish
from sandbox.workspace.replay import replayed
from sandbox.workspace.timeline import Timeline
from ui import theme
from ui.app import prepare
from ui.figures import picture_file

# An untrained project has no run to animate, so one is made.
USUAL_FILM_STEPS = 1000


def draw(
    state: State, suffix: str, panel: str | None, steps: int | None, of_morph: bool
) -> tuple[bytes, list[str]]:
    if of_morph and not (suffix == ".gif" and state.network.hidden_depth):
        raise InputError("--morph needs a hidden layer, and a name that ends in .gif")
    is_film = suffix == ".gif" and not of_morph
    timeline, notes = Timeline.starting_at(state), list[str]()
    if is_film or steps or panel in (None, "loss"):
        timeline, notes = replayed(state, steps or 0)
    if is_film and len(timeline.checkpoints) < 2:
        timeline, notes = replayed(state, USUAL_FILM_STEPS)
    if not QApplication.instance():
        # The screenless platform remarks on every window-manager feature that it lacks.
        QLoggingCategory.setFilterRules("default.warning=false")
        prepare(QApplication(["mlp-sandbox", "-platform", "offscreen"]))
        theme.apply(theme.LIGHT)
    heartbeat = QTimer(interval=1)
    heartbeat.start()
    waiting = QEventLoop.ProcessEventsFlag.WaitForMoreEvents
    make = finish(
        picture_file(timeline, suffix, panel, of_morph),
        lambda _: QApplication.processEvents(waiting),
    )
    heartbeat.stop()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return make(), notes

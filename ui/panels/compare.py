"""Pinned runs beside the present one. Their curves show in the loss and gradient panels."""

from functools import lru_cache

from sandbox.analysis.comparison import RunSummary, differences, pinned_snapshot, run_summary
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.state import State
from sandbox.workspace.document import MOST_PINS
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Live
from ui.plots.legend import pin_styles
from ui.plots.thumbnails import ThumbnailGrid, Tile
from ui.widgets.controls import button
from ui.widgets.layouts import column, row
from ui.widgets.text import Text

SIDE = 96


class ComparePanel(Live):
    key, label, tip, order = "compare", "Compare", "Pin a run, and see it beside the next", 7
    uses_selection = True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.pin = button(
            "Pin this run",
            "Keep this run in view while you try another (P)",
            controller.pin,
            "primary",
        )
        self.clear = button("Unpin all", "Forget the pinned runs", controller.unpin)
        self.note = Text(role="quiet", room="")
        self.thumbnails = ThumbnailGrid("Pinned runs, and the present one", in_one_row=True)
        self.thumbnails.picked.connect(controller.unpin)
        self.setLayout(
            column((self.thumbnails, 1), row((self.note, 1), self.clear, self.pin), spacing=2)
        )

    def request(self, state: State, view: ViewState) -> Request:
        return Request(_summaries, (tuple(pin.state for pin in self.controller.document.pins),))

    def present(self, picture: list[tuple[State, RunSummary]], state: State) -> None:
        count = len(picture) - 1
        styles = [*pin_styles()[:count], ("Now", theme.look.ink)]
        tiles: list[Tile] = []
        for (_, shown), (name, colour), own in zip(
            picture, styles, differences([s for s, _ in picture]), strict=True
        ):
            lines = [f"{name}: {own[0]}" if own else name, *shown.scores, *own[1:]]
            tip = ", ".join(lines) + (". Click to unpin." if len(tiles) < count else "")
            tiles.append(Tile(shown.shading, lines, (colour, False), tip))
        self.thumbnails.show_tiles(tiles)
        self.note.set_text(
            "Each lists the settings that differ."
            if count
            else "Pin, change something, and train again."
        )
        self.pin.setEnabled(count < MOST_PINS)
        self.clear.setVisible(count > 0)


def _summaries(snapshot: Snapshot, pinned: tuple[State, ...]) -> list[tuple[State, RunSummary]]:
    return [
        *((state, _pinned(state)) for state in pinned),
        (snapshot.state, run_summary(snapshot, SIDE)),
    ]


@lru_cache(maxsize=MOST_PINS)
def _pinned(state: State) -> RunSummary:
    return run_summary(pinned_snapshot(state), SIDE)

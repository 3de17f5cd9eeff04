"""Pinned runs beside the present one. Their curves show in the loss and gradient panels."""

from functools import lru_cache, partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from sandbox.analysis.comparison import RunSummary, differences, pinned_snapshot, run_summary
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.state import State
from sandbox.workspace.pins import MOST_PINS, Pin, pin_names
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.legend import pin_colours
from ui.plots.thumbnails import ThumbnailGrid, Tile
from ui.widgets.controls import button
from ui.widgets.dialogs import ask_for_text
from ui.widgets.layouts import holding, row
from ui.widgets.text import Text

FINE_SIDE, MOVING_SIDE = 96, 32


class ComparePanel(Panel):
    key, label, tip, order = "compare", "Compare", "Pin a run, and see it beside the next", 13
    least, figure_size = (280, 190), (640, 300)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        tip = "Keep this run in view while you try another (P)"
        self.pin = button("Pin this run", tip, controller.pin, "primary")
        self.clear = button("Unpin all", "Forget the pinned runs", controller.unpin)
        self.note = Text(role="quiet", room="")
        self.thumbnails = ThumbnailGrid("Pinned runs, and the present one", in_one_row=True)
        self.thumbnails.picked.connect(self._offer)
        self._foot = holding(row((self.note, 1), self.clear, self.pin))
        self.body.addWidget(self.thumbnails, 1)
        self.body.addWidget(self._foot)

    def become_figure(self) -> None:
        super().become_figure()
        self._foot.hide()

    def request(self, state: State, view: ViewState) -> Request:
        return Request(_summaries, (self.controller.document.pins,))

    def present(self, picture: tuple[tuple[Pin, ...], list[RunSummary]], state: State) -> None:
        pins, summaries = picture
        colours = [*pin_colours()[: len(pins)], theme.look.ink]
        named = pin_names(pins, state)
        differing = differences([*(pin.state for pin in pins), state], named)
        tiles: list[Tile] = []
        for shown, name, colour, own in zip(summaries, named, colours, differing, strict=True):
            lines = [name, *shown.scores[::-1], *own]
            tip = ", ".join(filter(None, lines)) + (
                ". Click to name it or unpin it." if len(tiles) < len(pins) else ""
            )
            tiles.append(Tile(shown.shading, lines, (colour, False), tip))
        self.thumbnails.show_tiles(tiles)
        self.note.set_text(
            "Click a pin to name it." if pins else "Pin, change something, and train again.", ""
        )
        self.pin.setEnabled(len(pins) < MOST_PINS)
        self.clear.setVisible(bool(pins))

    def _offer(self, index: int) -> None:
        if index < len(self.controller.document.pins):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Name it…", partial(self._ask_for_name, index))
            menu.addAction("Unpin it", partial(self.controller.unpin, index))
            menu.popup(
                self.thumbnails.mapToGlobal(self.thumbnails.boxes()[0][index].center().toPoint())
            )

    def _ask_for_name(self, index: int) -> None:
        def rename(name: str) -> None:
            named = self.controller.document.with_pin_named(index, name)
            self.controller.change_document("name a pin", lambda _: named)

        prompt = "What the legends call this run. Without a name, they say what differs."
        present = self.controller.document.pins[index].name
        ask_for_text(self.window(), "Name the pin", prompt, present, rename)


def _summaries(
    snapshot: Snapshot, pins: tuple[Pin, ...]
) -> tuple[tuple[Pin, ...], list[RunSummary]]:
    now = run_summary(snapshot, FINE_SIDE if snapshot.fine else MOVING_SIDE)
    return pins, [*(_pinned(pin.state) for pin in pins), now]


@lru_cache(maxsize=MOST_PINS)
def _pinned(state: State) -> RunSummary:
    return run_summary(pinned_snapshot(state), FINE_SIDE)

"""Asks which panel to draw, as what, and how large."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialogButtonBox

from sandbox.errors import InputError
from sandbox.formats.exporting import require_size
from sandbox.notation import parse_size
from sandbox.workspace.layouts.areas import card
from ui.export.figures import OVERVIEW, Order, usual_size
from ui.widgets.controls import Choice
from ui.widgets.dialogs import Form
from ui.widgets.fields import TypedChoice
from ui.widgets.layouts import column
from ui.widgets.popup import labelled
from ui.window.board import Board

KINDS = {
    "png": "PNG picture",
    "svg": "SVG drawing",
    "pdf": "PDF",
    "gif": "Film of the run (GIF)",
    "morph": "Film of the morph (GIF)",
}
SIZES = {
    (1920, 1080): "a slide",
    (1280, 720): "a small slide",
    (1024, 768): "4 to 3",
    (1080, 1080): "square",
}


class FigureDialog(Form):
    def __init__(self, board: Board, key: str | None) -> None:
        super().__init__(board.window(), "Picture or film", content := column(), self._make)
        self.controller = board.controller
        self.order: Order | None = None
        self._refusal: InputError | None = None
        self._areas = {"shown": board.in_front, "overview": OVERVIEW} | {
            p.key: card(p.key) for p in board.offered
        }
        self._size: tuple[int, int] | None = None
        self.panel, self.kind = (
            Choice("Panel", "What to draw"),
            Choice("Kind", "What to save it as"),
        )
        wholes = [("shown", "The panels on show"), ("overview", "The five main panels")]
        self.panel.offer([*wholes, *((p.key, p.label) for p in board.offered)], key or "shown")
        self.kind.offer(KINDS.items(), "png")
        tip = "Width × height. Choose one, or type your own. The text grows with the picture."
        self.pixels = TypedChoice("Size in pixels", _parse, "1280 × 720, a small slide", tip)
        self.pixels.picked.connect(self._choose_size)
        self.pixels.field.refused.connect(self._refuse)
        for choice in (self.panel, self.kind, self.pixels):
            content.addWidget(labelled(choice.accessibleName(), choice))
            choice.picked.connect(self._refresh)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText("Save…")
        self._refresh()

    @property
    def _suffix(self) -> str:
        return ".gif" if self.kind.value == "morph" else f".{self.kind.value}"

    def _choose_size(self, size: tuple[int, int]) -> None:
        self._size = size[0], size[1]

    def _refuse(self, error: InputError) -> None:
        self.problem.setText(error.sentence)
        self._refusal = error

    def _refresh(self) -> None:
        self.problem.clear()
        self._refusal = None
        if is_morph := self.kind.value == "morph":
            self.panel.setCurrentIndex(
                list(self._areas).index("hidden") if "hidden" in self._areas else 0
            )
        self.panel.setEnabled(not is_morph)
        usual = usual_size(self._areas[self.panel.value], self._suffix)
        sizes = {(usual.width(), usual.height()): "as usual"} | SIZES
        size = self._size or next(iter(sizes))
        options = [(each, f"{each[0]} × {each[1]}, {name}") for each, name in sizes.items()]
        self.pixels.offer(options, size, f"{size[0]} × {size[1]}")

    def _make(self) -> None:
        self.pixels.field.commit()
        if refusal := self._refusal:
            self._refusal = None
            raise refusal
        controller, of_morph = self.controller, self.kind.value == "morph"
        if of_morph and not controller.state.network.hidden_depth:
            raise InputError("the morph needs a hidden layer")
        if self.kind.value == "gif" and len(controller.document.timeline.checkpoints) < 2:
            raise InputError("train first: the film shows the run so far")
        if self.panel.value == "seeds" and not controller.experiment:
            raise InputError("press Run in the Seeds panel first")
        area = self._areas[self.panel.value]
        size = QSize(*self._size) if self._size else usual_size(area, self._suffix)
        require_size(self._suffix, size.width(), size.height())
        self.order = Order(
            controller.document,
            controller.view,
            area,
            self._suffix,
            size,
            of_morph,
            controller.experiment,
        )


def _parse(text: str) -> tuple[int, int]:
    """What follows a comma and a space is a size's name."""
    return parse_size(text.partition(", ")[0])

"""Everything that leaves the window: File → Export, and the right button on a panel."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu

from sandbox.analysis.backprop.trace import trace
from sandbox.formats import exporting, project
from sandbox.formats.files import Content
from sandbox.formats.worked_step import markdown
from sandbox.work import Work, finish, in_one_go
from ui.control.files import Files
from ui.control.waiting import wait_for
from ui.dialogs.exercise_dialog import ExerciseDialog
from ui.export import figures
from ui.panels.panel import Panel
from ui.window.board import Board

T = TypeVar("T")
PICTURES = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF"}


class Exports:
    def __init__(self, files: Files, board: Board) -> None:
        self.files, self.controller, self.board = files, files.controller, board
        for card in board.cards.values():
            card.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            card.customContextMenuRequested.connect(partial(self._offer, card))

    def picture(self, card: Panel | None) -> None:
        """Of one panel, or of all together."""
        name = self._name(card)
        if path := self.files.ask_where("Save as a picture", PICTURES, f"-{name}" if name else ""):
            suffix = path.suffix.lower() if path.suffix.lower()[1:] in PICTURES else ".png"
            if card is self.board.details:
                self._write(path, finish(figures.encoder(self.board.details.page, suffix)))
            else:
                self._draw(path, suffix, name)

    def copy_picture(self, card: Panel | None) -> None:
        controller, name = self.controller, self._name(card)
        if card is self.board.details:
            image: QImage | None = finish(figures.to_image(self.board.details.page))
        else:
            image = self._wait(
                figures.drawn(controller.document, controller.view, name, figures.to_image)
            )
        if image:
            QApplication.clipboard().setImage(image)
            self.controller.say("Copied the picture.")

    def animation(self, card: Panel | None, of_morph: bool = False) -> None:
        workspace = self.controller.workspace
        if of_morph and not workspace.state.network.hidden_depth:
            self.controller.say("The morph needs a hidden layer.", is_problem=True)
        elif not of_morph and len(workspace.timeline.checkpoints) < 2:
            self.controller.say("Train first: the animation shows the run so far.", is_problem=True)
        elif path := self.files.ask_where("Save as an animation", {"gif": "Animated GIF"}):
            self._draw(path, ".gif", self._name(card), of_morph)

    def model(self, kind: str, extension: str, framework: str = "numpy") -> None:
        document, notes = self.controller.document, list[str]()

        def make() -> bytes:
            content, notes[:] = exporting.model_file(document, f".{extension}", framework)
            return content

        if path := self.files.ask_where("Export", {extension: kind}):
            self._write(path, make, notes)

    def loss_history(self) -> None:
        history = self.controller.workspace.timeline.metrics_by_step()
        self._ask_and_write({"csv": "CSV table"}, "-loss", lambda: exporting.history_csv(history))

    def worked_step(self, with_answers: bool) -> None:
        state, view, title = (
            self.controller.state,
            self.controller.view,
            self.controller.document.title,
        )
        whole_batch, ending = (
            bool(view.walk and view.walk.whole_batch),
            "-step" if with_answers else "-worksheet",
        )
        self._ask_and_write(
            {"md": "Markdown"},
            ending,
            lambda: markdown(trace(state, view.row, whole_batch), with_answers, title).encode(),
        )

    def exercise(self) -> None:
        """Written as a copy; the lecturer's own project stays open, unlocked."""
        dialog = ExerciseDialog(self.controller, self.files.window)
        if dialog.exec() and (handout := dialog.handout):
            self._ask_and_write(
                {"json": "Exercise"},
                "-exercise",
                lambda: project.pieces(handout),
                "Save as exercise",
            )

    def copy_project(self) -> None:
        work = in_one_go(partial(project.to_text, self.controller.document))
        if text := self.files.wait_for("Copying", "Cannot copy the project", work):
            QApplication.clipboard().setText(text)
            self.controller.say(f"Copied the project as {len(text):,} characters of text.")

    def _offer(self, card: Panel, place: QPoint) -> None:
        menu = QMenu(card)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy as a picture", partial(self.copy_picture, card))
        menu.addAction("Save as a picture…", partial(self.picture, card))
        if card is not self.board.details:
            menu.addAction("Save the run as an animation…", partial(self.animation, card))
        if card.key == "hidden":
            menu.addAction("Save the morph as an animation…", partial(self.animation, card, True))
        menu.popup(card.mapToGlobal(place))

    def _name(self, card: Panel | None) -> str | None:
        return card.key if card and card is not self.board.details else None

    def _draw(self, path: Path, suffix: str, name: str | None, of_morph: bool = False) -> None:
        document, view = self.controller.document, self.controller.view
        if make := self._wait(figures.picture_file(document, view, suffix, name, of_morph)):
            self._write(path, make)

    def _wait(self, work: Work[T]) -> T | None:
        return wait_for(
            self.controller,
            self.files.window,
            "Drawing",
            "Cannot draw it",
            work,
            on_gui_thread=True,
        )

    def _ask_and_write(
        self, kinds: dict[str, str], ending: str, make: Callable[[], Content], title: str = "Export"
    ) -> None:
        if path := self.files.ask_where(title, kinds, ending):
            self._write(path, make)

    def _write(self, path: Path, make: Callable[[], Content], notes: Sequence[str] = ()) -> None:
        """`make` may add to `notes`."""
        if self.files.write(path, make):
            self.controller.say(" ".join([f"Wrote {path.name}.", *notes]))

"""Everything that leaves the window: File → Export, and the right button on a panel."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QApplication

from sandbox.analysis.backprop.trace import trace
from sandbox.errors import InputError
from sandbox.formats import exporting, project
from sandbox.formats.files import Content
from sandbox.formats.worked_step import markdown
from sandbox.work import Work, in_one_go
from sandbox.workspace.document import Document
from sandbox.workspace.layouts.areas import card
from sandbox.workspace.replay import replay
from ui.control.files import Files
from ui.control.waiting import wait_for
from ui.export.encoding import to_image
from ui.export.figure_dialog import KINDS, FigureDialog
from ui.export.figures import Order, drawn
from ui.export.films import picture_file
from ui.export.worksheet import printed
from ui.window.board import Board

T = TypeVar("T")


class Exports:
    def __init__(self, files: Files, board: Board) -> None:
        self.files, self.controller, self.board = files, files.controller, board

    def picture(self, key: str | None = None) -> None:
        """The dialog opens on that panel, or else on all that are on show."""
        dialog = FigureDialog(self.board, key)
        if not (dialog.exec() and (order := dialog.order)):
            return
        kinds = {order.suffix[1:]: KINDS[order.suffix[1:]]}
        ending = "".join(f"-{key}" for key in order.area.panels)
        if path := self.files.ask_where("Save", kinds, ending):
            self.write_picture(order, path)

    def write_picture(self, order: Order, path: Path) -> None:
        """A picture's extension, as the user has typed it, decides its kind."""
        suffix, notes = path.suffix.lower(), list[str]()
        fitting = [".gif"] if order.suffix == ".gif" else [".png", ".svg", ".pdf"]
        if suffix not in fitting:
            what = "film" if order.suffix == ".gif" else "picture"
            self.controller.complain(
                InputError(f"a {what}'s name must end in {' or '.join(fitting)}")
            )
            return
        document = order.document
        if suffix == ".gif" and not order.of_morph and document.timeline.has_gaps:
            work = replay(document.timeline)
            if not (again := self.files.wait_for("Replaying the run", "Cannot replay it", work)):
                return
            document, notes = replace(document, timeline=again[0]), again[1]
        if make := self._wait(picture_file(order._replace(document=document, suffix=suffix))):
            self._write(path, make, notes)

    def copy_picture(self, key: str | None = None) -> None:
        controller, area = self.controller, card(key) if key else self.board.in_front
        order = Order(
            controller.document, controller.view, area, ".png", experiment=controller.experiment
        )
        if image := self._wait(drawn(order, lambda figure: to_image(figure, figure.pixels))):
            QApplication.clipboard().setImage(image)
            controller.say("Copied the picture.")

    def model(self, kind: str, extension: str, framework: str = "numpy") -> None:
        if not (path := self.files.ask_where("Export", {extension: kind})):
            return
        document = Document.of(self.controller.state, self.controller.document.title)
        make = partial(exporting.model_file, document, f".{extension}", framework)
        work = self.controller.elsewhere.call(make) if extension == "onnx" else in_one_go(make)
        if made := self.files.wait_for(f"Writing {path.name}", "Cannot export", work):
            self._write(path, lambda: made[0], made[1])

    def loss_history(self) -> None:
        history = self.controller.workspace.timeline.metrics_by_step()
        if path := self.files.ask_where("Export", {"csv": "CSV table"}, "-loss"):
            self._write(path, lambda: exporting.history_csv(history))

    def worked_step(self, with_answers: bool) -> None:
        document, view = self.controller.document, self.controller.view
        whole_batch, ending = (
            bool(view.walk and view.walk.whole_batch),
            "-step" if with_answers else "-worksheet",
        )
        if not (path := self.files.ask_where("Export", {"pdf": "PDF", "md": "Markdown"}, ending)):
            return
        worked = in_one_go(
            lambda: markdown(
                trace(document.state, view.row, whole_batch), with_answers, document.title
            )
        )
        if not (text := self.files.wait_for("Working it out", "Cannot export", worked)):
            return
        is_pdf = path.suffix.lower() == ".pdf"
        if (
            content := self._wait(printed(document, text, with_answers))
            if is_pdf
            else text.encode()
        ):
            self._write(path, lambda: content)

    def copy_project(self) -> None:
        work = in_one_go(partial(project.to_text, self.controller.document))
        if text := self.files.wait_for("Copying", "Cannot copy the project", work):
            QApplication.clipboard().setText(text)
            self.controller.say(f"Copied the project as {len(text):,} characters of text.")

    def _wait(self, work: Work[T]) -> T | None:
        return wait_for(
            self.controller,
            self.files.window,
            "Drawing",
            "Cannot draw it",
            work,
            on_gui_thread=True,
        )

    def _write(self, path: Path, make: Callable[[], Content], notes: Sequence[str] = ()) -> None:
        if self.files.write(path, make):
            self.controller.say(" ".join([f"Wrote {path.name}.", *notes]))

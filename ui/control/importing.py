"""What comes into the window other than a project file: tables, models, links and pastes."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from sandbox.data.tables.matching import pasted_rows
from sandbox.data.tables.source import from_text
from sandbox.editing.data import paste_rows
from sandbox.errors import InputError
from sandbox.formats.importing import Imported, Kind, from_pasted, kind_of
from sandbox.formats.onnx.reading import from_onnx, with_task
from sandbox.formats.playground import from_link
from sandbox.workspace.document import Document
from ui.dialogs.table_dialog import Opener, ask_about_table
from ui.widgets.dialogs import Button, ask, ask_for_text

if TYPE_CHECKING:
    from ui.control.files import Files


def take(files: "Files", path: Path | None, text: str) -> None:
    """What was dropped or pasted: a file, a project, a link, rows for the table, or a table."""
    controller = files.controller
    try:
        if path:
            files.open(path)
        elif not text.strip():
            controller.say("There is nothing to paste.")
        elif kind_of(text) is not Kind.TABLE:
            files.bring_in(*from_pasted(text))
        elif files.shows_table() and (rows := pasted_rows(text, controller.state.data)):
            controller.edit("paste rows", partial(paste_rows, rows=rows))
        else:
            open_table(files, "Pasted table", lambda _sheet: from_text(text))
    except InputError as error:
        controller.complain(error)


def paste(files: "Files") -> None:
    if content := QApplication.clipboard().mimeData():
        take(files, *contents(content))


def open_model(files: "Files", path: Path) -> None:
    work = files.controller.elsewhere.call(from_onnx, path.absolute())
    if not (model := files.wait_for(f"Opening {path.name}", "Cannot open the model", work)):
        return
    state = model.state
    if model.may_give_logits:
        question = (
            f"The last layer of “{path.name}” is linear, and the file does not say what its "
            "outputs mean.\n\nAre they scores for classes (logits), as most PyTorch "
            "classifiers give, or the predicted numbers themselves?"
        )
        labels = {Button.Yes: "Scores for classes", Button.No: "Numbers (regression)"}
        buttons = Button.Yes | Button.No | Button.Cancel
        answer = ask(files.window, "Classes or numbers", question, buttons, labels)
        if answer == Button.Cancel:
            return
        state = with_task(state, as_classes=answer == Button.Yes)
    files.bring_in(Document.of(state, path.stem), model.notes)


def ask_for_link(files: "Files") -> None:
    found = list[Imported]()
    prompt = "Paste a TensorFlow Playground link. Only its text is read."
    ask_for_text(
        files.window, "Open a link", prompt, "", lambda text: found.append(from_link(text))
    )
    if found:
        files.bring_in(*found[0])


def open_table(files: "Files", name: str, opener: Opener) -> None:
    if made := ask_about_table(files.controller, files.window, name, opener):
        files.bring_in(Document.of(made[0], Path(name).stem), made[1])


def contents(content: QMimeData) -> tuple[Path | None, str]:
    files = (Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile())
    return next(files, None), content.text()

"""Opening the user's own pictures and text."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from sandbox.data.dataset import Dataset
from sandbox.data.kinds import Letters, Pictures
from sandbox.data.letters import USUAL_CONTEXT
from sandbox.data.pictures.examples import to_inputs
from sandbox.engine.design import state_for
from sandbox.errors import InputError
from sandbox.formats.text import text_from_file
from sandbox.notation import parse_count
from sandbox.work import Work, in_one_go
from sandbox.workspace.document import Document
from ui.widgets.dialogs import ask_for_text

if TYPE_CHECKING:
    from ui.control.files import Files


def choose_folder(files: "Files") -> None:
    title = "A folder with a subfolder of pictures for each class"
    if chosen := QFileDialog.getExistingDirectory(files.window, title, str(files.folder)):
        open_folder(files, Path(chosen))


def open_folder(files: "Files", folder: Path) -> None:
    from sandbox.data.pictures.files import from_folder

    _open(files, folder, from_folder(folder, None, None, 0))


def choose_text(files: "Files") -> None:
    title, kinds = "A text with an item on each line", "Text (*.txt);;All files (*)"
    if chosen := QFileDialog.getOpenFileName(files.window, title, str(files.folder), kinds)[0]:
        open_text(files, Path(chosen))


def open_text(files: "Files", path: Path) -> None:
    given, prompt = list[Letters](), "How many of the last letters predict the next?"
    ask_for_text(
        files.window,
        "Context",
        prompt,
        str(USUAL_CONTEXT),
        lambda text: given.append(Letters(parse_count(text))),
    )
    if given:
        _open(files, path, in_one_go(lambda: text_from_file(path, given[0].context, None, 0)))


def try_picture(files: "Files", path: Path) -> None:
    """Sends a picture file through the network."""
    from sandbox.data.pictures.files import read_picture

    controller = files.controller
    try:
        if not isinstance(kind := controller.state.data.kind, Pictures):
            raise InputError("this network takes no pictures; open a folder of them, or the digits")
        spot = tuple(to_inputs(read_picture(path, kind)[None])[0].tolist())
    except InputError as error:
        controller.complain(error)
    else:
        controller.set_view(row=None, spot=spot)


def _open(files: "Files", path: Path, work: Work[tuple[Dataset, list[str]]]) -> None:
    if read := files.wait_for(f"Reading {path.name}", f"Cannot open {path.name}", work):
        files.bring_in(Document.of(state_for(read[0]), path.stem), read[1])

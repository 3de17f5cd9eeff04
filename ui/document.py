"""The file behind the window: new, open, save, and never losing unsaved work."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.data.tables import TABLE_SUFFIXES
from sandbox.data.tables.source import from_bytes
from sandbox.engine.design import new_state, table_state
from sandbox.engine.state import State
from sandbox.formats import project
from sandbox.formats.files import read_bytes
from sandbox.formats.importing import Imported, imported
from sandbox.formats.playground import from_link
from sandbox.work import Work, in_one_go
from sandbox.workspace.workspace import Workspace
from ui.controller import Controller
from ui.table_dialog import Opener, ask_about_table
from ui.waiting import wait_for
from ui.widgets.dialogs import Button, ask, ask_for_text
from ui.widgets.fields import finish_typing

T = TypeVar("T")
MOST_RECENT = 8


class Document(QObject):
    renamed = Signal()

    def __init__(self, controller: Controller, window: QWidget, path: Path | None) -> None:
        super().__init__(window)
        self.controller, self.window = controller, window
        self.path: Path | None = None
        # The lesson that is open, and the user's own work, put by until it is left.
        self.lesson: Path | None = None
        self._own: tuple[Workspace, Path | None] | None = None
        self._move_to(path)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.controller.state.title or "Untitled"

    @property
    def own(self) -> tuple[Workspace, Path | None]:
        """The user's own work and its file, even while a lesson is open."""
        return self._own or (self.controller.workspace, self.path)

    def recent(self) -> list[Path]:
        paths = QSettings().value("recent", [], list)
        assert isinstance(paths, list)
        return [Path(path) for path in paths]

    def new(self) -> None:
        self.replace(new_state(generate(Recipe("xor")), hidden=[]))

    def choose_and_open(self) -> None:
        tables = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
        kinds = f"Projects, tables and models (*.json {tables} *.onnx);;All files (*)"
        chosen, _ = QFileDialog.getOpenFileName(self.window, "Open", str(self._folder()), kinds)
        if chosen:
            self.open(Path(chosen))

    def open(self, path: Path, as_copy: bool = False) -> None:
        """A copy has no file of its own, so that saving never writes over an example."""
        if path.suffix.lower() in TABLE_SUFFIXES:
            self.open_table(
                path.name, lambda sheet: from_bytes(read_bytes(path), path.suffix, sheet)
            )
            return
        if path.suffix.lower() == ".onnx":
            work = in_one_go(lambda: imported(path))
            if found := self.wait_for(f"Opening {path.name}", "Cannot open the model", work):
                self.bring_in(*found)
            return
        own = self.own[0]
        saved = own.saved
        if not (state := self._load(path)) or not self.may_discard():
            return
        # If the work has just been saved, it may have been to this very file.
        if own.saved is saved or (state := self._load(path)):
            self._show(state, None if as_copy else path)

    def bring_in(self, state: State, notes: list[str]) -> None:
        if self.replace(state):
            self.controller.say(" ".join(notes))

    def ask_for_link(self) -> None:
        found = list[Imported]()
        prompt = "Paste a TensorFlow Playground link. Only its text is read."
        ask_for_text(
            self.window, "Open a link", prompt, "", lambda text: found.append(from_link(text))
        )
        if found:
            self.bring_in(*found[0])

    def recover(self, copy: Path, path: Path | None) -> bool:
        if not ((state := self._load(copy)) and self.replace(state)):
            return False
        self.controller.workspace.saved = None
        self._move_to(path)
        return True

    def open_table(self, name: str, opener: Opener) -> None:
        if data := ask_about_table(self.controller, self.window, name, opener):
            self.replace(replace(table_state(data), title=Path(name).stem))

    def wait_for(self, doing: str, failure: str, work: Work[T]) -> T | None:
        return wait_for(self.controller, self.window, doing, failure, work)

    def _load(self, path: Path) -> State | None:
        return self.wait_for(f"Opening {path.name}", "Cannot open the file", project.loading(path))

    def replace(self, state: State) -> bool:
        if may := self.may_discard():
            self._show(state, None)
        return may

    def save(self) -> bool:
        return self._save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        path = self.ask_where("Save as", {"json": "MLP Sandbox project"})
        return path is not None and self._save_to(path)

    def ask_where(self, title: str, kinds: Mapping[str, str], ending: str = "") -> Path | None:
        """A file to write. `kinds` names each extension, and `ending` follows the usual name."""
        filters = {f"{name} (*.{extension})": extension for extension, name in kinds.items()}
        dialog = QFileDialog(self.window, title, str(self._folder()), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # Set on the dialog, so that it asks about the file that would really be replaced.
        dialog.setDefaultSuffix(first := next(iter(kinds)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        dialog.selectFile(f"{self.path.stem if self.path else 'network'}{ending}.{first}")
        chosen = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        return Path(chosen[0]) if chosen else None

    def may_discard(self) -> bool:
        """Whether the present work may go, having offered to save it."""
        finish_typing()
        if not self.own[0].is_modified:
            return True
        self.come_back()
        self.controller.stop()
        question = f"Save the changes to “{self.name}”?"
        buttons = Button.Save | Button.Discard | Button.Cancel
        answer = ask(self.window, "Unsaved work", question, buttons)
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def visit(self, state: State, lesson: Path) -> None:
        finish_typing()
        self._own = self.own
        self.lesson = lesson
        self.controller.open(Workspace(state))
        self._move_to(None)

    def come_back(self) -> None:
        if own := self._own:
            self._own = self.lesson = None
            self.controller.open(own[0])
            self._move_to(own[1])

    def _show(self, state: State, path: Path | None) -> None:
        self._own = self.lesson = None
        self.controller.open(Workspace(state))
        self._move_to(path)

    def _save_to(self, path: Path) -> bool:
        finish_typing()
        state = self.controller.state

        def save() -> bool:
            project.save(state, path)
            return True

        failure = "Cannot save the file; your work is still open"
        if not self.wait_for(f"Saving {path.name}", failure, in_one_go(save)):
            return False
        self.controller.workspace.saved = state
        self._move_to(path)
        self.controller.say(f"Saved {path.name}.")
        return True

    def _move_to(self, path: Path | None) -> None:
        self.path = path = path and path.absolute()
        if path:
            recent = [path, *(other for other in self.recent() if other != path)]
            QSettings().setValue("recent", [str(each) for each in recent[:MOST_RECENT]])
        self.renamed.emit()

    def _folder(self) -> Path:
        return next((path.parent for path in (self.path, *self.recent()) if path), Path.home())

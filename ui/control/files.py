"""The file behind the window: new, open, save, and never losing unsaved work."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from sandbox.data.dataset import Recipe
from sandbox.data.generators import generate
from sandbox.data.pictures import PICTURE_SUFFIXES
from sandbox.data.tables import TABLE_SUFFIXES
from sandbox.engine.design import new_state
from sandbox.errors import InputError
from sandbox.exercises.pages import Exercise
from sandbox.formats import project
from sandbox.formats.files import Content, Draft, drafting, fingerprint
from sandbox.formats.importing import Kind, kind_of, table_source
from sandbox.work import Work
from sandbox.workspace.document import Document
from sandbox.workspace.scheduling.backlog import caught_up
from sandbox.workspace.workspace import Workspace
from ui.control import importing, own_data
from ui.control.controller import Controller
from ui.control.waiting import wait_for
from ui.widgets.controls import finish_typing
from ui.widgets.dialogs import Button, ask

T = TypeVar("T")
MOST_RECENT = 8


@dataclass(eq=False)
class OpenWork:
    workspace: Workspace
    path: Path | None = None
    # The fingerprint of its file, as this window last read or wrote it.
    seen: str | None = None
    # For work that needs no file of the user's: puts it away, and says whether that went well.
    keep: Callable[[Document], bool] | None = None
    # Of a hand-in that the lecturer looks at. It is apart from the document, so no file gets it.
    key: Exercise | None = None


class Files(QObject):
    renamed = Signal()

    def __init__(
        self, controller: Controller, window: QWidget, path: Path | None, seen: str | None
    ) -> None:
        super().__init__(window)
        self.controller, self.window = controller, window
        # While a lesson, a preview or a student's file is visited, the user's own work is put by.
        self.own = OpenWork(controller.workspace)
        self.lesson: Path | None = None
        self.visited: OpenWork | None = None
        self._saves, self._own_speed = 0, controller.scheduler.pace.speed
        # While the examples are on show, pasted rows join them.
        self.shows_table: Callable[[], bool] = lambda: False
        self._move_to(path, seen or (fingerprint(path) if path else None))

    @property
    def present(self) -> OpenWork:
        return self.visited or self.own

    @property
    def path(self) -> Path | None:
        return self.present.path

    @property
    def is_unsaved(self) -> bool:
        present = self.present
        return present.workspace.is_modified and bool(present.path or not present.keep)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.controller.document.title or "Untitled"

    def recent(self) -> list[Path]:
        paths = QSettings().value("recent", [], list)
        assert isinstance(paths, list)
        return [Path(path) for path in paths]

    def new(self) -> None:
        self.replace(Document.of(new_state(generate(Recipe("xor")), hidden=[])))

    def choose_and_open(self) -> None:
        tables = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
        kinds = f"Projects, tables and models (*.json {tables} *.onnx);;All files (*)"
        chosen, _ = QFileDialog.getOpenFileName(self.window, "Open", str(self.folder), kinds)
        if chosen:
            self.open(Path(chosen))

    def open(self, path: Path, as_copy: bool = False) -> None:
        """A copy has no file of its own, so that saving never writes over an example."""
        if path.is_dir() or path.suffix.lower() in PICTURE_SUFFIXES:
            (own_data.open_folder if path.is_dir() else own_data.try_picture)(self, path)
            return
        if kind_of(path) is Kind.TABLE:
            importing.open_table(self, path.name, partial(table_source, path))
            return
        if kind_of(path) is Kind.MODEL:
            importing.open_model(self, path)
            return
        saves = self._saves
        if not (loaded := self._load(path)):
            return
        if as_copy:
            self.bring_in(loaded[0], [])
            return
        if not self.may_discard():
            return
        # If the work has just been saved, it may have been to this very file.
        if self._saves == saves or (loaded := self._load(path)):
            document, seen = loaded
            self._show(document, path, seen)

    def bring_in(self, document: Document, notes: list[str]) -> None:
        """In a lecturer's copy it is only the next set-up, and the pages stay."""
        own = self.controller.document
        if own.draft and not (document.exercise or document.draft):
            self.controller.stop()
            brought = dataclasses.replace(document, draft=own.draft, title=own.title)
            self.controller.change_document("bring in a set-up", lambda _: brought)
        elif not self.replace(document):
            return
        # The command's options mean nothing here.
        self.controller.say(" ".join(note.partition(" To overrule:")[0] for note in notes))

    def recover(self, copy: Path, path: Path | None, seen: str | None) -> bool:
        """`path` is the file that the work came from, and `seen` what that file was then."""
        if not ((loaded := self._load(copy)) and self.replace(loaded[0])):
            return False
        self.controller.workspace.saved = None
        self._move_to(path, seen)
        return True

    def wait_for(self, doing: str, failure: str, work: Work[T]) -> T | None:
        return wait_for(self.controller, self.window, doing, failure, work)

    def write(self, path: Path, make: Callable[[], Content]) -> bool:
        """An export, to a place that the user has just chosen."""

        def work() -> Work[Draft]:
            return (yield from drafting(path, make()))

        draft = self.wait_for(f"Writing {path.name}", "Cannot export", work())
        return draft is not None and self._commit(draft, "Cannot export")

    def _load(self, path: Path) -> tuple[Document, str | None] | None:
        def work() -> Work[tuple[Document, str | None]]:
            # Taken first, so that a change in between leads to a question and not to a loss.
            seen = fingerprint(path)
            return (yield from project.loading(path)), seen

        return self.wait_for(f"Opening {path.name}", "Cannot open the file", work())

    def replace(self, document: Document) -> bool:
        if may := self.may_discard():
            self._show(document)
        return may

    def save(self) -> bool:
        return self._save_to(self.path, is_chosen=False) if self.path else self.save_as()

    def save_as(self, title: str = "Save as") -> bool:
        path = self.ask_where(title, {"json": "MLP Sandbox project"})
        return path is not None and self._save_to(path, is_chosen=True)

    def ask_where(self, title: str, kinds: Mapping[str, str], ending: str = "") -> Path | None:
        """A file to write. `kinds` names each extension, and `ending` follows the usual name."""
        filters = {f"{name} (*.{extension})": extension for extension, name in kinds.items()}
        dialog = QFileDialog(self.window, title, str(self.folder), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # Set on the dialog, so that it asks about the file that would really be replaced.
        dialog.setDefaultSuffix(first := next(iter(kinds)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        usual = "exercise" if self.controller.document.draft else "network"
        dialog.selectFile(f"{self.path.stem if self.path else usual}{ending}.{first}")
        chosen = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        return Path(chosen[0]) if chosen else None

    def may_discard(self) -> bool:
        """Whether all open work may go, having offered to save it."""
        if not self._may_end_visit():
            return False
        if not self.own.workspace.is_modified:
            return True
        self._come_back()
        return self._offer_to_save(f"Save the changes to “{self.name}”?")

    def visit(
        self, document: Document, keep: Callable[[Document], bool], lesson: Path | None = None
    ) -> bool:
        if may := self._may_end_visit():
            if not self.visited:
                self._own_speed = self.controller.scheduler.pace.speed
            self.lesson, self.visited = lesson, OpenWork(Workspace(document), keep=keep)
            self._show_present()
        return may

    def end_visit(self) -> bool:
        if may := self._may_end_visit():
            self._come_back()
        return may

    def _may_end_visit(self) -> bool:
        finish_typing()
        if not (visited := self.visited):
            return True
        self.controller.stop()
        document = visited.workspace.document
        is_kept = visited.keep and visited.keep(document) and not visited.path
        if is_kept or not visited.workspace.is_modified:
            return True
        return self._offer_to_save(f"Save your work in “{document.title or 'Untitled'}”?")

    def _offer_to_save(self, question: str) -> bool:
        self.controller.stop()
        buttons = Button.Save | Button.Discard | Button.Cancel
        answer = ask(self.window, "Unsaved work", question, buttons)
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def _come_back(self) -> None:
        if self.visited:
            self.lesson = self.visited = None
            self._show_present()
            self.controller.set_speed(self._own_speed)

    def _show(self, document: Document, path: Path | None = None, seen: str | None = None) -> None:
        self.own, self.lesson, self.visited = OpenWork(Workspace(document)), None, None
        self._show_present()
        self._move_to(path, seen)

    def _show_present(self) -> None:
        self.controller.open(self.present.workspace)
        self.renamed.emit()

    def _save_to(self, path: Path, is_chosen: bool) -> bool:
        """`is_chosen`: the user has just picked the path, and agreed to replace what is there."""
        finish_typing()
        document, failure = (
            self.controller.document,
            "Cannot save the file; your work is still open",
        )

        def work() -> Work[tuple[Draft, str | None, str | None]]:
            timeline = yield from caught_up(document.timeline)
            whole = dataclasses.replace(document, timeline=timeline)
            draft = yield from drafting(path, project.pieces(whole))
            return draft, fingerprint(draft.file), None if is_chosen else fingerprint(path)

        # The file is replaced here and not by the work, so that Cancel leaves it as it was.
        if not (drafted := self.wait_for(f"Saving {path.name}", failure, work())):
            return False
        draft, written, on_disk = drafted
        if on_disk not in (None, written, self.present.seen):
            answer = self._ask_about_change(path)
            if answer != Button.Yes:
                draft.discard()
                return answer == Button.Save and self.save_as()
        if not self._commit(draft, failure):
            return False
        self.controller.workspace.saved = document
        self._saves += 1
        self._move_to(path, written)
        self.controller.say(f"Saved {path.name}.")
        return True

    def _ask_about_change(self, path: Path) -> Button:
        question = (
            f"“{path.name}” has changed on disk since this work was opened from it or saved to it."
            "\n\nReplacing it loses what is in it now."
        )
        labels = {Button.Save: "Save as…", Button.Yes: "Replace it"}
        buttons = Button.Save | Button.Yes | Button.Cancel
        return ask(self.window, "The file has changed", question, buttons, labels)

    def _commit(self, draft: Draft, failure: str) -> bool:
        try:
            draft.commit()
        except InputError as error:
            ask(self.window, failure, str(error))
            return False
        return True

    def _move_to(self, path: Path | None, seen: str | None) -> None:
        self.present.path = path = path and path.absolute()
        self.present.seen = seen
        if path:
            recent = [path, *(other for other in self.recent() if other != path)]
            QSettings().setValue("recent", [str(each) for each in recent[:MOST_RECENT]])
        self.renamed.emit()

    @property
    def folder(self) -> Path:
        return next((path.parent for path in (self.path, *self.recent()) if path), Path.home())

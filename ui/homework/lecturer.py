"""What a lecturer does with an exercise: write it, preview it, hand it out and mark it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from sandbox.errors import InputError
from sandbox.exercises.draft import Draft
from sandbox.exercises.pages import MOST_PAGES, Page
from sandbox.formats import project
from sandbox.formats.files import is_same_file
from sandbox.formats.project.pages import turning
from sandbox.homework.handouts import as_draft, handout
from sandbox.notation import counted
from sandbox.work import Work, in_one_go
from sandbox.workspace.document import Document
from ui import theme
from ui.control.files import Files, OpenWork
from ui.widgets.controls import button
from ui.widgets.dialogs import ask
from ui.widgets.layouts import holding, row
from ui.widgets.text import WrappingText

# These are imported when they are first used, so that a launch does not wait for them.
if TYPE_CHECKING:
    from sandbox.homework.gradebook import Gradebook
    from ui.homework.gradebook_dialog import GradebookDialog


class Lecturer(QObject):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.files, self.controller, self.window = files, files.controller, files.window
        self.book: Gradebook | None = None
        self.gradebook: GradebookDialog | None = None
        # The preview or the hand-in that the banner is about; and that hand-in's row.
        self._visit: OpenWork | None = None
        self._row: int | None = None
        self.words = WrappingText(role="strong", room="")
        self.following = button("Next hand-in", "The next row of the gradebook", self._look_at_next)
        self.back = button("", "Nothing that was done here is kept", self._go_back, "primary")
        self.banner = holding(row((self.words, 1), self.following, self.back))
        self.banner.setContentsMargins(theme.PADDING + 2, theme.GAP, theme.GAP, 0)
        self.banner.hide()
        self.controller.opened.connect(self.banner.hide)

    @property
    def draft(self) -> Draft | None:
        return self.controller.document.draft

    def write(self) -> None:
        """Begins a lecturer's copy, of the open exercise if there is one."""
        if self._begin() and not (self.draft and self.draft.pages):
            self.add_page()

    def add_page(self) -> None:
        if not self._begin() or not (draft := self.draft):
            return
        if len(draft.pages) == MOST_PAGES:
            self.controller.complain(InputError(f"an exercise has at most {MOST_PAGES} pages"))
            return
        # What is on the screen is likely to suit the next page too.
        last = draft.pages[-1].page if draft.pages else Page(hide=("data",))
        page = Page(
            hide=last.hide, panels=last.panels, subject=last.subject, controls=last.controls
        )
        self._ask_about_page(len(draft.pages), page)

    def edit_page(self, index: int) -> None:
        assert self.draft
        self._ask_about_page(index, self.draft.pages[index].page)

    def change(self, label: str, draft: Draft) -> None:
        self.controller.change_document(label, lambda document: replace(document, draft=draft))

    def preview(self) -> None:
        if made := self._handout():
            self._visit_copy(made, "Preview: this is what a student gets.", None)

    def save_handout(self) -> None:
        """The lecturer's copy is saved first, for nothing can be marked without it."""
        files = self.files
        if not (made := self._handout()):
            return
        if not (files.save() if files.path else files.save_as("First, save your own copy")):
            return
        if not (path := files.ask_where("Save the handout", {"json": "Exercise"}, "-handout")):
            return
        if files.path and is_same_file(path, files.path):
            ask(self.window, "The handout needs another name", "That file is your own copy.")
        elif files.write(path, lambda: project.pieces(made)):
            self.controller.say(f"Wrote {path.name} for the students. Mark with {files.name}.")

    def mark_folder(self) -> None:
        title, folder = "The folder of hand-ins", str(self.files.folder)
        if self._can_mark() and (
            chosen := QFileDialog.getExistingDirectory(self.window, title, folder)
        ):
            self.mark(Path(chosen))

    def mark_zip(self) -> None:
        title, folder = "The zip of hand-ins", str(self.files.folder)
        if self._can_mark() and (
            chosen := QFileDialog.getOpenFileName(self.window, title, folder, "Zip (*.zip)")[0]
        ):
            self.mark(Path(chosen))

    def mark(self, path: Path) -> None:
        from sandbox.homework.gradebook import marking
        from ui.homework.gradebook_dialog import GradebookDialog

        own = filter(None, [self.files.path])
        work = marking([path], self.controller.document, own)
        if not (book := self.files.wait_for(f"Marking {path.name}", "Cannot mark them", work)):
            return
        if self.gradebook:
            self.gradebook.deleteLater()
        self.book, self.gradebook = book, GradebookDialog(self.window, book, self._save_gradebook)
        self.gradebook.picked.connect(self._look_at)
        self.show_gradebook()

    def show_gradebook(self) -> None:
        if self.gradebook:
            self.gradebook.show()
        else:
            self.controller.say("Nothing has been marked yet.")

    def _begin(self) -> bool:
        """Says whether a lecturer's copy is now open."""
        if not self._end_own_visit():
            return False
        document = self.controller.document
        try:
            if document.exercise:
                # A new file, so that saving cannot take the exercise out of the old one.
                if not self.files.replace(as_draft(document)):
                    return False
            elif not document.draft:
                self.controller.change_document("write an exercise", as_draft)
        except InputError as error:
            self.controller.complain(error)
            return False
        self.controller.set_view(is_pane_folded=False, is_listing_lessons=False)
        return True

    def _ask_about_page(self, index: int, page: Page) -> None:
        from ui.homework.page_dialog import PageDialog

        assert self.draft
        self.controller.stop()
        old = self.draft.pages[index] if index < len(self.draft.pages) else None
        dialog = PageDialog(self.controller, self.window, index, page, old)
        if dialog.exec() and dialog.made:
            self.change(
                "edit a page" if old else "add a page", self.draft.with_page(index, dialog.made)
            )

    def _handout(self) -> Document | None:
        if not self._end_own_visit():
            return None
        if not (self.draft and self.draft.pages):
            self.controller.say("First write an exercise, or open your own copy of one.")
            return None
        work = in_one_go(partial(handout, self.controller.document))
        return self.files.wait_for("Making the handout", "Cannot make the handout", work)

    def _can_mark(self) -> bool:
        if not self._end_own_visit():
            return False
        if not (can := bool(self.draft or self.controller.document.exercise)):
            self.controller.say("First open your own copy of the exercise, to mark against.")
        return can

    def _save_gradebook(self) -> None:
        from sandbox.homework import sheets

        assert self.book
        book, kinds = self.book, {key: sheets.KINDS[key] for key in ("xlsx", "csv")}
        path = self.files.ask_where("Save the gradebook", kinds, "-marks")
        if path and self.files.write(path, lambda: sheets.sheet(book, path.suffix)):
            self.controller.say(f"Wrote {path.name}.")

    def _look_at(self, index: int, page: int = -1) -> None:
        assert self.book and self.book.marker and self.gradebook
        marked, marker = self.book.rows[index], self.book.marker
        whose = marked.name or marked.file

        def opening() -> Work[Document]:
            if marked.error:
                raise InputError(f"{marked.file}: {marked.error}")
            work = marker.as_marked(project.decode(marked.found.read()))
            has_page = work.exercise and page in work.pages
            return (yield from turning(work, page)) if has_page else work

        self._row = index
        if work := self.files.wait_for("Opening", f"Cannot open the work of {whose}", opening()):
            self.gradebook.hide()
            tally = f"{whose}: {marked.met} of {counted(len(marked.pages), 'page')} met."
            faults = [*(each for page in marked.pages for each in page.tampering), *marked.flags]
            flagged = f" Flagged: {'; '.join(dict.fromkeys(faults))}." * bool(faults)
            self._visit_copy(work, tally + flagged, index)
            if (
                self._visit
                and work.exercise
                and len(work.exercise.pages) == len(marker.exercise.pages)
            ):
                self._visit.key = marker.exercise

    def _look_at_next(self) -> None:
        assert self.gradebook and self.book
        order, rows = self.gradebook.order(), self.book.rows
        following = [at for at in order[order.index(self._row or 0) + 1 :] if not rows[at].error]
        self._look_at(following[0]) if following else self._go_back()

    def _visit_copy(self, document: Document, words: str, index: int | None) -> None:
        if self.files.visit(document, keep=lambda _document: True):
            self._visit, self._row = self.files.visited, index
            self.words.set_text(words, f"{words[:140]}…" if len(words) > 140 else words)
            self.back.setText("Back to writing" if index is None else "Back to the gradebook")
            self.following.setVisible(index is not None)
            self.banner.show()

    def _end_own_visit(self) -> bool:
        return self.files.end_visit() if self._visit and self._visit is self.files.visited else True

    def _go_back(self) -> None:
        if self._end_own_visit() and self._row is not None:
            self.show_gradebook()

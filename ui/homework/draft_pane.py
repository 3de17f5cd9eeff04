"""The pane of a lecturer's copy: the pages of the exercise that is being written."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QListWidget, QMenu

from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.state import State
from sandbox.exercises.draft import Draft, DraftPage, warnings
from sandbox.notation import counted, one_line
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.timeline import Timeline
from sandbox.workspace.view import ViewState
from ui import theme
from ui.homework.lecturer import Lecturer
from ui.panels.panel import Live
from ui.widgets.card import MARGINS, PANE_WIDTH, paint_card
from ui.widgets.controls import button, small_button
from ui.widgets.fields import Field
from ui.widgets.layouts import column, row
from ui.widgets.text import Text, describe, paragraph

NO_PAGES = "Set up the network and the data as the first page should begin, then add it."


class DraftPane(Live):
    def __init__(self, lecturer: Lecturer) -> None:
        super().__init__(controller := lecturer.controller)
        self.lecturer, self._draft = lecturer, Draft()
        self._reviewed: Draft | None = None
        self.name = Field("Title", one_line, "Title of the exercise", "Of the whole exercise")
        self.name.setPlaceholderText("Title of the exercise")
        self.name.setMaxLength(200)
        self.pages = QListWidget()
        self.pages.setWordWrap(True)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self.pages, "Pages", "Double-click a page to edit it")
        self._empty = paragraph(NO_PAGES, "quiet")
        self.edit = small_button("Edit…", "Its text, goal, questions and panels", self._edit)
        self.load = small_button("Open", "Bring its set-up into the window", self._load)
        self.up = small_button("↑", "Move it up", partial(self._move, -1))
        self.down = small_button("↓", "Move it down", partial(self._move, 1))
        self.remove = small_button("Remove", "Remove it; Undo brings it back", self._remove)
        self.add = button("Add this set-up…", "As a new page", lecturer.add_page, "primary")
        self.personal = QCheckBox("Own numbers for each")
        tip = "Each student's data and starting weights follow from their name"
        describe(self.personal, "Own numbers for each student", tip)
        self.preview = button("Preview", "See it as a student will", lecturer.preview)
        self.mark = button("Mark…", "Mark the hand-ins against this copy", self._offer_marking)
        self.hand_out = button("Save the handout…", "The students' file", lecturer.save_handout)
        self.shut = small_button(
            "×", "Close this; the pages are kept", lambda: controller.set_view(is_pane_folded=True)
        )
        tools = row(self.edit, self.load, self.up, self.down, self.remove, 1, spacing=3)
        top = row(Text("Your copy", "title"), 1, self.shut), self.name, self._empty, (self.pages, 1)
        foot = self.add, self.personal, row(self.preview, self.mark), self.hand_out
        self.setLayout(body := column(*top, tools, *foot, spacing=6))
        body.setContentsMargins(*MARGINS)
        self.setAccessibleName("The exercise that is being written")
        self.hide()

        self.name.entered.connect(self._retitle)
        self.pages.itemDoubleClicked.connect(self._edit)
        self.pages.currentRowChanged.connect(self._enable)
        self.personal.clicked.connect(self._set_personal)
        for signal in (controller.changed, controller.view_changed):
            signal.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(theme.look.px(PANE_WIDTH), 400)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card(self, event)

    def request(self, state: State, view: ViewState) -> Request | None:
        return None if self._reviewed is self._draft else Request(review, (self._draft,))

    def present(self, picture: tuple[Draft, list[list[str]]], state: State) -> None:
        if picture[0] is not self._draft:
            return
        self._reviewed = self._draft
        for at, found in enumerate(picture[1]):
            item = self.pages.item(at)
            item.setText("\n".join([_described(at, self._draft.pages[at]), *found]))
            if found:
                item.setForeground(QColor(theme.look.alert))

    def _refresh(self) -> None:
        document, view = self.controller.document, self.controller.view
        draft = document.draft
        self.setVisible(bool(draft) and not (view.is_pane_folded or view.is_listing_lessons))
        self.name.show_text(document.title)
        if not draft or draft is self._draft:
            return
        is_added = len(draft.pages) > len(self._draft.pages)
        chosen = len(draft.pages) if is_added else max(self.pages.currentRow(), 0)
        self._draft = draft
        self.pages.clear()
        self.pages.addItems([_described(at, page) for at, page in enumerate(draft.pages)])
        self.pages.setCurrentRow(min(chosen, len(draft.pages) - 1))
        self.personal.setChecked(draft.personal)
        self._enable()

    def _enable(self) -> None:
        at, count = self.pages.currentRow(), len(self._draft.pages)
        self._empty.setVisible(not count)
        for control in (self.edit, self.load, self.remove, self.preview, self.mark, self.hand_out):
            control.setEnabled(count > 0)
        self.up.setEnabled(at > 0)
        self.down.setEnabled(0 <= at < count - 1)

    def _edit(self) -> None:
        self.lecturer.edit_page(self.pages.currentRow())

    def _load(self) -> None:
        set_up = self._draft.pages[self.pages.currentRow()].set_up
        self.controller.stop()
        self.controller.change_document(
            "open a page's set-up", lambda d: replace(d, timeline=Timeline.starting_at(set_up))
        )

    def _move(self, by: int) -> None:
        at = self.pages.currentRow()
        self.lecturer.change("move a page", self._draft.moved(at, at + by))
        self.pages.setCurrentRow(at + by)

    def _remove(self) -> None:
        self.lecturer.change("remove a page", self._draft.without_page(self.pages.currentRow()))

    def _set_personal(self, personal: bool) -> None:
        self.lecturer.change("give each their own numbers", self._draft._replace(personal=personal))

    def _retitle(self, title: str) -> None:
        self.controller.change_document("change the title", lambda d: replace(d, title=title))

    def _offer_marking(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("A folder…", self.lecturer.mark_folder)
        menu.addAction("A zip…", self.lecturer.mark_zip)
        menu.popup(self.mark.mapToGlobal(self.mark.rect().bottomLeft()))


def review(_snapshot: Snapshot, draft: Draft) -> tuple[Draft, list[list[str]]]:
    return draft, [warnings(draft, at) for at in range(len(draft.pages))]


def _described(index: int, each: DraftPage) -> str:
    page, shape = each.page, "-".join(map(str, each.set_up.network.widths))
    parts = [
        f"goes on from page {index}" if each.goes_on and index else shape,
        "a goal" if page.goal else "no goal",
    ]
    parts += [counted(len(page.questions), "question")] * bool(page.questions)
    return f"{index + 1}. {one_line(page.heading) or 'Untitled'}\n{' · '.join(parts)}"

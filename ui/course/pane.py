"""The pane beside the window: the page of an exercise, or the list of lessons."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from resources import lesson_files
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.state import State
from sandbox.exercises.figures import fill
from sandbox.exercises.goals import Condition, LearnerActivity, judge
from sandbox.exercises.pages import Exercise
from sandbox.formats import project
from sandbox.formats.project.pages import page_start
from sandbox.notation import as_markdown_text
from sandbox.workspace.document import Document
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.control.files import Files
from ui.course import progress
from ui.course.action_player import ActionPlayer
from ui.panels.panel import Live
from ui.widgets.card import MARGINS, paint_card
from ui.widgets.controls import button, small_button
from ui.widgets.layouts import column, holding, row
from ui.widgets.markdown import MarkdownView
from ui.widgets.text import RIGHT, Text, describe, paragraph, set_role

WIDTH = 300


@dataclass(frozen=True)
class PageText:
    exercise: Exercise
    text: str
    conditions: list[Condition]

    @property
    def is_met(self) -> bool:
        return all(condition.is_met for condition in self.conditions)


def read_page(
    snapshot: Snapshot,
    exercise: Exercise,
    activity: LearnerActivity,
    with_hint: bool,
    others: Mapping[str, str],
) -> PageText:
    page = exercise.current
    shown = PageText(exercise, "", judge(snapshot, page.goal, activity))
    parts = [f"### {as_markdown_text(page.heading)}" if page.heading else "", page.text]
    if shown.is_met and page.then:
        parts.append(f"---\n\n{page.then}")
    elif with_hint and not shown.is_met:
        parts.append(f"**Hint.** {page.hint}")
    return replace(shown, text=fill("\n\n".join(parts), snapshot, others))


class CoursePane(Live):
    # The page has changed, or the exercise has come or gone.
    turned = Signal()

    def __init__(self, controller: Controller, files: Files) -> None:
        super().__init__(controller)
        self.files, self.player = files, ActionPlayer(controller)
        self.shown: PageText | None = None
        self._exercise: Exercise | None = None
        self._workspace, self._activity = controller.workspace, LearnerActivity()
        self._is_listing = False

        self.place = Text(role="quiet", align=RIGHT, room="")
        self.shut = small_button(
            "×", "Close this; a lesson gives you back your own work", self.leave
        )
        self.title = Text("Lessons", "title")
        self.lessons = QListWidget()
        self.lessons.setWordWrap(True)
        self.lessons.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self.lessons, "Lessons", "Open a lesson; your own work is kept meanwhile")
        self.lessons.itemClicked.connect(self._open_listed)
        self.lessons.itemActivated.connect(self._open_listed)
        self.text = MarkdownView("The exercise", shrinks=True)
        self.verdict = paragraph()
        self.hint = button("Hint", "Show a hint", controller.redraw)
        self.hint.setCheckable(True)
        self.show_me = button("Show me", "Do it for me; Undo takes it back", self._show_me)
        self.back = button("Back", "The page before (Page Up)", partial(self.turn_by, -1))
        self.next = button("Next", "The next page (Page Down)", partial(self.turn_by, 1), "primary")
        self._turning = holding(row(self.back, self.next))
        self._helpers = holding(row(self.hint, self.show_me))
        self._page = holding(
            column((self.text, 1), self.verdict, self._helpers, self._turning, spacing=6)
        )
        self.all = small_button("All", "The list of lessons (L)", self.toggle_list)
        header = row(self.title, (self.place, 1), self.all, self.shut, spacing=4)
        self.setLayout(body := column(header, (self.lessons, 1), (self._page, 1), spacing=4))
        body.setContentsMargins(*MARGINS)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Lessons")
        self.hide()
        controller.changed.connect(self._follow_page)
        controller.view_changed.connect(self._note_activity)

    def sizeHint(self) -> QSize:
        return QSize(theme.look.px(WIDTH), 400)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card(self, event)

    def toggle_list(self) -> None:
        self._is_listing = not self._is_listing
        self.lessons.clear()
        for number, path in enumerate(lesson_files() if self._is_listing else (), start=1):
            lesson = project.load(path)
            assert lesson.exercise
            met, count = len(progress.pages_met(path)), len(lesson.exercise.pages)
            state = "  ✓" if met >= count else f"  ({met} of {count})" if met else ""
            self.lessons.addItem(item := QListWidgetItem(f"{number}. {lesson.title}{state}"))
            item.setData(Qt.ItemDataRole.UserRole, str(path))
        self._arrange()
        if self._is_listing:
            self.lessons.setFocus()

    def open_lesson(self, path: Path) -> None:
        """Where it was left or, if that page went on from an earlier one, at that one."""
        lesson, page = project.load(path), progress.last_page(path)
        assert lesson.exercise
        pages = lesson.exercise.pages
        page = min(page, len(pages) - 1)
        while page and pages[page].start is None:
            page -= 1
        if self.files.visit(lesson.on_page(page, page_start) if page else lesson, path):
            self._is_listing = False
            self._arrange()

    def turn_by(self, count: int) -> None:
        exercise, lessons = self.controller.document.exercise, lesson_files()
        if not exercise:
            return
        page, lesson = exercise.page + count, self.files.lesson
        if 0 <= page < len(exercise.pages):
            self.controller.stop()
            workspace = self.controller.workspace
            is_only_read = lesson and not (workspace.is_modified or self.files.path)
            self.controller.change_document("turn the page", lambda d: d.on_page(page, page_start))
            if is_only_read:
                # Reading a lesson is not work that could be lost.
                workspace.saved = workspace.document
                self.files.renamed.emit()
        elif lesson and page > 0:
            progress.note_page(lesson, 0)
            following = lessons[lessons.index(lesson) + 1 :]
            self.open_lesson(following[0]) if following else self.toggle_list()

    def start_again(self) -> None:
        if not self.controller.document.origin:
            self.controller.say(
                "Only a page of a lesson, or of a longer exercise, can start again."
            )
            return
        self.controller.stop()
        self.controller.change_document(
            "start the page again", lambda d: replace(d, timeline=page_start(d))
        )

    def leave(self) -> None:
        if self._is_listing:
            self.toggle_list()
        elif self.files.lesson:
            self.files.leave_lesson()
        elif self._exercise:
            self.controller.change_document("leave the exercise", Document.without_exercise)
            # Saved over the hand-in, this would take the goal out of it.
            self.files.forget_file()
            self.controller.say("This is now a copy without the exercise. Undo brings it back.")

    def request(self, state: State, view: ViewState) -> Request | None:
        found, document = self.controller.experiment, self.controller.document
        if not document.exercise:
            return None
        activity = replace(self._activity, pins=len(document.pins))
        others = {"seeds": "no seeds tried yet"}
        if found:
            activity = replace(
                activity,
                seeds_tried=len(found.trials) // len(found.groups),
                settings_tried=len(found.groups),
            )
            others["seeds"] = found.describe()
        return Request(
            read_page, (document.exercise, activity, self.hint.isChecked(), others), is_exact=True
        )

    def present(self, picture: PageText, state: State) -> None:
        self.shown = picture
        self.text.show_markdown(picture.text)
        failed = [condition.text for condition in picture.conditions if not condition.is_met]
        self.verdict.setText(f"Goal: {'; '.join(failed)}." if failed else "✓ Goal met")
        self.verdict.setVisible(bool(picture.conditions))
        self._helpers.setVisible(not (picture.conditions and picture.is_met))
        set_role(self.verdict, "notice" if failed else "good")
        if picture.is_met and self.files.lesson and picture.exercise is self._exercise:
            progress.note_met(self.files.lesson, picture.exercise.page)

    def _open_listed(self, item: QListWidgetItem) -> None:
        if self._is_listing:
            self.open_lesson(Path(item.data(Qt.ItemDataRole.UserRole)))

    def _follow_page(self) -> None:
        exercise, workspace = self.controller.document.exercise, self.controller.workspace
        if exercise is self._exercise and workspace is self._workspace:
            return
        self._workspace = workspace
        self._exercise, self._activity = exercise, LearnerActivity()
        self.hint.setChecked(False)
        self._arrange()
        self.turned.emit()
        if exercise:
            if exercise.current.start is not None:
                self.controller.set_view(
                    row=None, spot=None, selected=None, edge_mode="weights", morph=1.0, zooms={}
                )
            if self.files.lesson:
                progress.note_page(self.files.lesson, exercise.page)
            self.text.verticalScrollBar().setValue(0)
        self.player.play(exercise.current.view if exercise else ())

    def _note_activity(self) -> None:
        view, activity = self.controller.view, self._activity
        self._activity = replace(
            activity,
            rows_visited=activity.rows_visited | {row for row in [view.row] if row is not None},
            backprop_stage=max(activity.backprop_stage, view.walk.stage + 1 if view.walk else 0),
            morph=min(activity.morph, view.morph),
        )

    def _show_me(self) -> None:
        if self._exercise:
            self.controller.stop()
            self.player.play(self._exercise.current.show_me)

    def _arrange(self) -> None:
        exercise, lesson = self._exercise, self.files.lesson
        self.lessons.setVisible(self._is_listing)
        self._page.setVisible(not self._is_listing)
        self.setVisible(self._is_listing or exercise is not None)
        self.title.set_text("Lessons")
        self.place.set_text("")
        self.all.setVisible(lesson is not None and not self._is_listing)
        if self._is_listing or not exercise:
            return
        page, count = exercise.current, len(exercise.pages)
        self.title.set_text(f"Lesson {lesson_files().index(lesson) + 1}" if lesson else "Exercise")
        if count > 1:
            place = f"{exercise.page + 1} of {count}"
            self.place.set_text(f"page {place}", place)
        self.hint.setVisible(bool(page.hint))
        self.show_me.setVisible(bool(page.show_me))
        self._turning.setVisible(count > 1)
        self.back.setEnabled(exercise.page > 0)
        is_last = exercise.page + 1 == count
        self.next.setEnabled(not is_last or lesson is not None)
        self.next.setText("Next lesson" if is_last and lesson else "Next")

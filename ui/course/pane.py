"""The pane beside the panels: the page of an exercise, or the list of lessons."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent

from resources import lesson_files
from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.pages import Exercise
from sandbox.exercises.personal import name_words, seed_for
from sandbox.formats.project.pages import signing, starting_again, turning
from sandbox.work import Work
from sandbox.workspace.document import LONGEST_STUDENT_NAME, Document
from sandbox.workspace.page_text import PageText, read_page
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ON_A_NEW_PAGE, ViewState
from ui import theme
from ui.control.controller import Controller
from ui.control.files import Files
from ui.course import progress
from ui.course.action_player import ActionPlayer
from ui.course.activity import note_activity, note_result
from ui.course.lesson_list import LessonList
from ui.course.page_strip import PageStrip
from ui.course.sheet import Sheet
from ui.panels.panel import Live
from ui.widgets.card import MARGINS, PANE_WIDTH, paint_card
from ui.widgets.controls import button, finish_typing, small_button
from ui.widgets.dialogs import Button, ask
from ui.widgets.fields import Field
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import RIGHT, Text, paragraph

ASK_FOR_NAME = (
    "Type your name as it is on the class list, and press Enter. Your data and your starting "
    "weights follow from it, so another name means starting again."
)


class CoursePane(Live):
    # The page has changed, or the exercise has come or gone.
    turned = Signal()

    def __init__(self, controller: Controller, files: Files) -> None:
        super().__init__(controller)
        self.files, self.player = files, ActionPlayer(controller)
        self.shown: PageText | None = None
        # The exercise and the workspace that the pane was last made ready for.
        self._exercise: Exercise | None = None
        self._workspace = controller.workspace

        self.title, self.place = Text("Lessons", "title"), Text(role="quiet", align=RIGHT, room="")
        self.all = small_button("All", "The list of lessons (L)", self.toggle_list)
        self.shut = small_button("×", "Close this; your work is kept", self.leave)
        self.again = small_button(
            "↺", "Start this page again; Undo takes it back", self.start_again
        )
        self.lessons, self.strip, self.sheet = LessonList(), PageStrip(), Sheet()
        self.name = Field("Your name", str, "Your name", "It is saved in the file")
        self.name.setPlaceholderText("Your name")
        self.name.setMaxLength(LONGEST_STUDENT_NAME)
        self._asking = holding(column(paragraph(ASK_FOR_NAME), 1))
        self.hint = button("Hint", "Show a hint", controller.redraw)
        self.hint.setCheckable(True)
        self.show_me = button("Show me", "Do it for me; Undo takes it back", self._show_me)
        self.back = button("Back", "The page before", partial(self.turn_by, -1))
        self.next = button("Next", "The next page", partial(self.turn_by, 1), "primary")
        self._turning = holding(row(self.back, self.next))
        self._helpers = holding(row(self.hint, self.show_me))
        foot = self._helpers, self._turning
        self._page = holding(column(self.strip, (self.sheet, 1), *foot, spacing=6))
        header = row(self.title, (self.place, 1), self.again, self.all, self.shut, spacing=3)
        parts = (self.lessons, 1), self.name, (self._asking, 1), (self._page, 1)
        self.setLayout(body := column(header, *parts, spacing=4))
        body.setContentsMargins(*MARGINS)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("Lessons")
        self.hide()

        self.lessons.picked.connect(self.open_lesson)
        self.strip.picked.connect(self.turn_to)
        self.sheet.answered.connect(self._answer)
        self.sheet.refused.connect(controller.complain)
        # Later, because it may ask a question, which takes the focus from the field.
        self.name.entered.connect(self._sign, Qt.ConnectionType.QueuedConnection)
        controller.changed.connect(self._follow_page)
        controller.view_changed.connect(self._arrange)
        for signal in (controller.swept, controller.view_changed):
            signal.connect(self._note_activity)

    def sizeHint(self) -> QSize:
        return QSize(theme.look.px(PANE_WIDTH), 400)

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_card(self, event)

    def toggle_list(self) -> None:
        if is_listing := not self.controller.view.is_listing_lessons:
            self.lessons.fill(self.files.lesson)
        self.controller.set_view(is_listing_lessons=is_listing)
        if is_listing:
            self.lessons.setFocus()

    def open_lesson(self, path: Path) -> None:
        def keep(document: Document) -> bool:
            work = progress.keeping(path, document)
            return bool(self.files.wait_for("Keeping your work", "Cannot keep your work", work))

        if path == self.files.lesson:
            self.controller.set_view(is_listing_lessons=False)
        elif lesson := self.files.wait_for("Opening", "Cannot open it", progress.resuming(path)):
            self.files.visit(lesson, keep, path)

    def turn_by(self, count: int) -> None:
        exercise, lesson, lessons = self._exercise, self.files.lesson, lesson_files()
        if not exercise:
            return
        if 0 <= (page := exercise.page + count) < len(exercise.pages):
            self.turn_to(page)
        elif lesson and page > 0:
            following = lessons[lessons.index(lesson) + 1 :]
            self.open_lesson(following[0]) if following else self.toggle_list()

    def turn_to(self, page: int) -> None:
        if self._exercise and page != self._exercise.page:
            self._change("turn the page", partial(turning, index=page))

    def start_again(self) -> None:
        if self._exercise:
            self._change("start the page again", starting_again)
        else:
            self.controller.say("Only a page of a lesson or an exercise can start again.")

    def leave(self) -> None:
        if self.controller.view.is_listing_lessons:
            self.toggle_list()
        elif self.files.visited:
            self.files.end_visit()
        elif self._exercise:
            self.controller.set_view(is_pane_folded=True)

    def copy_without_exercise(self) -> None:
        if not self._exercise:
            self.controller.say("There is no exercise here.")
        elif self.files.replace(self.controller.document.without_exercise()):
            self.controller.say("This is a copy without the exercise. It cannot be handed in.")

    def request(self, state: State, view: ViewState) -> Request | None:
        document = self.controller.document
        if not document.exercise or document.needs_name:
            return None
        return Request(
            read_page, (document, self.hint.isChecked(), self.files.present.key), is_exact=True
        )

    def present(self, picture: PageText, state: State) -> None:
        if picture.document.exercise is not self._exercise:
            return
        self.shown, standing, (tasks, done) = picture, picture.standing, picture.progress
        self.hint.setVisible(bool(standing.page.hint) and not standing.is_done)
        self.show_me.setVisible(bool(standing.page.show_me) and not standing.is_goal_met)
        self._helpers.setHidden(self.hint.isHidden() and self.show_me.isHidden())
        self.sheet.show_page(picture)
        self.strip.show_done(done)
        is_other_tally = self.controller.view.is_listing_lessons or self.files.present.key
        if len(tasks) > 1 and not is_other_tally:
            tally = f"{len(done)} of {len(tasks)}"
            self.place.set_text(f"{tally} done", tally, "")
        if self.files.lesson:
            progress.note_done(self.files.lesson, len(done))
            note_result(self.controller, picture)

    def _change(self, label: str, change: Callable[[Document], Work[Document]]) -> None:
        """A page may have to be trained before it can begin."""
        finish_typing()
        self.controller.stop()
        work = change(self.controller.document)
        if changed := self.files.wait_for("Getting the page ready", f"Cannot {label}", work):
            self.controller.change_document(label, lambda _: changed)

    def _answer(self, question: int, given: int | str) -> None:
        label = f"answer question {question + 1}"
        self.controller.change_document(label, lambda d: d.answered(question, given), True)

    def _sign(self, name: str) -> None:
        document = self.controller.document
        if not (exercise := document.exercise):
            return
        if not exercise.personal:
            self.controller.change_document("give your name", lambda d: d.signed(name))
        elif not name_words(name):
            self.controller.complain(InputError("this exercise needs your name"))
        elif document.personal_seed in (None, seed_for(name)) or self._may_start_afresh():
            self._change("give your name", partial(signing, name=name))

    def _may_start_afresh(self) -> bool:
        question = "Another name has other numbers, so every page starts again. Change the name?"
        return ask(self, "Another name", question, Button.Yes | Button.Cancel) == Button.Yes

    def _follow_page(self) -> None:
        controller = self.controller
        exercise, workspace = controller.document.exercise, controller.workspace
        self.name.show_text(controller.document.student)
        if exercise is self._exercise and workspace is self._workspace:
            return
        controller.set_experiment(None)
        self._exercise, self._workspace = exercise, workspace
        self.hint.setChecked(False)
        self.place.set_text("")
        self.sheet.begin(controller.document.page)
        if exercise:
            self.strip.begin(exercise)
            controller.set_view(**ON_A_NEW_PAGE)
        self._arrange()
        self.turned.emit()
        if controller.document.needs_name:
            self.name.setFocus()
        self.player.play(exercise.current.view if exercise else ())

    def _note_activity(self) -> None:
        # Until the pane has followed a turn, the view is still that of the page before.
        if self._exercise is self.controller.document.exercise:
            note_activity(self.controller)

    def _show_me(self) -> None:
        if self._exercise:
            self.controller.stop()
            self.player.play(self._exercise.current.show_me)

    def _arrange(self) -> None:
        document, view, lesson = self.controller.document, self.controller.view, self.files.lesson
        is_listing = view.is_listing_lessons
        exercise = None if is_listing else self._exercise
        self.setVisible(is_listing or (exercise is not None and not view.is_pane_folded))
        self.lessons.setVisible(is_listing)
        self._page.setVisible(bool(exercise) and not document.needs_name)
        self._asking.setVisible(bool(exercise) and document.needs_name)
        is_homework = exercise and not lesson and any(page.has_task for page in exercise.pages)
        self.name.setVisible(bool(is_homework or (exercise and exercise.personal)))
        self.again.setVisible(not self._page.isHidden())
        self.all.setVisible(lesson is not None and not is_listing)
        if not exercise:
            self.title.set_text("Lessons")
            self.place.set_text(f"{self.lessons.finished} of {len(lesson_files())} done", "")
            return
        self.title.set_text(f"Lesson {lesson_files().index(lesson) + 1}" if lesson else "Exercise")
        is_last = exercise.page + 1 == len(exercise.pages)
        self._turning.setVisible(len(exercise.pages) > 1)
        self.back.setEnabled(exercise.page > 0)
        self.next.setEnabled(not is_last or lesson is not None)
        onward = "All lessons" if lesson == lesson_files()[-1] else "Next lesson"
        self.next.setText(onward if is_last and lesson else "Next page")

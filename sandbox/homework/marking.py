"""One hand-in, judged afresh against the lecturer's copy. Of the file, only the work counts."""

from dataclasses import dataclass, replace

from msgspec import structs

from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.goals import Condition
from sandbox.exercises.pages import Page
from sandbox.exercises.personal import personalised, seed_for
from sandbox.exercises.questions import as_given
from sandbox.exercises.rules import breaches, held_throughout
from sandbox.formats.project.pages import given, set_up, with_givens
from sandbox.homework.handouts import without_answers
from sandbox.workspace.document import Document, PageWork


@dataclass(frozen=True)
class PageMark:
    #: Counted from 1.
    page: int
    #: Each condition of its goal, and each question.
    conditions: tuple[Condition, ...]
    #: What the window would not have let the student change.
    tampering: tuple[str, ...] = ()
    #: To each of its questions.
    answers: tuple[str, ...] = ()

    @property
    def is_met(self) -> bool:
        return all(is_met for _, is_met in self.findings)

    @property
    def findings(self) -> list[tuple[str, bool]]:
        judged = [(condition.text, condition.is_met) for condition in self.conditions]
        return [*judged, *((reason, False) for reason in self.tampering)]


class Marker:
    """For many hand-ins, so that what they were all given is made once."""

    def __init__(self, key: Document) -> None:
        """`key` has the exercise with its right answers."""
        if not (key.exercise and any(page.has_task for page in key.exercise.pages)):
            raise InputError("it has no exercise with a goal or a question")
        self.key, self.exercise = key, key.exercise
        self.tasks = [at for at, page in enumerate(self.exercise.pages) if page.has_task]
        # Read once for the whole class, and without anyone's own numbers.
        common, first = replace(key, personal_seed=None), self.exercise.first_of_chain
        self._set_ups = {at: set_up(common, first(at)) for at in self.tasks}
        self._givens = {at: given(key, at, start) for at, start in self._set_ups.items()}

    def mark(self, work: Document) -> list[PageMark]:
        """Pages that are only there to be read get no mark."""
        if not work.exercise:
            return self.failing("the file holds no exercise")
        if len(work.exercise.pages) != len(self.exercise.pages):
            return self.failing("the file holds another exercise, with more or fewer pages")
        if self.exercise.personal and not work.student:
            return self.failing("the file has no name in it")
        pages = work.pages
        return [
            self._mark_page(work, at, pages[at])
            if at in pages
            else PageMark(at + 1, (Condition("no work on this page is in the file", False),))
            for at in self.tasks
        ]

    def failing(self, reason: str) -> list[PageMark]:
        return [PageMark(at + 1, (Condition(reason, False),)) for at in self.tasks]

    def as_marked(self, work: Document) -> Document:
        """The student's work under the lecturer's own pages, less their right answers."""
        if not work.exercise or len(work.exercise.pages) != len(self.exercise.pages):
            return work
        seed = seed_for(work.student) if self.exercise.personal else None
        exercise = structs.replace(without_answers(self.exercise), page=work.exercise.page)
        return with_givens(
            replace(work, exercise=exercise, origin=self.key.origin, personal_seed=seed)
        )

    def _mark_page(self, document: Document, index: int, work: PageWork) -> PageMark:
        assert document.exercise
        page, start = self.exercise.pages[index], self._given(index, document.student)
        found = breaches(held_throughout(self.exercise, index), start, work.state)
        tampering = [f"changed {breach}" for breach in found]
        tampering += _changes(page, document.exercise.pages[index])
        if self.exercise.personal and not document.has_own_numbers:
            tampering = ["the work was begun under another name"]
        conditions = replace(work, given=start).standing(self.exercise, index).conditions
        answers = (as_given(q, work.answers.get(at)) for at, q in enumerate(page.questions))
        return PageMark(index + 1, tuple(conditions), tuple(tampering), tuple(answers))

    def _given(self, index: int, student: str) -> State:
        if not self.exercise.personal:
            return self._givens[index]
        return given(self.key, index, personalised(self._set_ups[index], seed_for(student)))


def mark_alone(work: Document) -> list[PageMark]:
    """By the goals that it carries. Marked questions only have to be answered."""
    marks = Marker(work).mark(work)
    return [replace(mark, tampering=()) for mark in marks]


def _changes(own: Page, theirs: Page) -> list[str]:
    """Mended wording is no change, but other choices would give an answer another meaning."""

    def shapes(page: Page) -> object:
        return [(question.kind, len(question.choices)) for question in page.questions]

    changes = ["the goal was changed"] * (own.goal != theirs.goal)
    return changes + ["the questions were changed"] * (shapes(own) != shapes(theirs))

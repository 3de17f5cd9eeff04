"""How many of an exercise's pages are done, as far as the student can know."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from sandbox.exercises.marking import Standing
from sandbox.notation import counted
from sandbox.workspace.document import Document, PageWork

# The work on a page that is not open does not change, and may be slow to judge.
_is_done: WeakKeyDictionary[PageWork, bool] = WeakKeyDictionary()


class Progress(NamedTuple):
    # The pages that have a goal or a question, and those of them that are done.
    tasks: tuple[int, ...] = ()
    done: frozenset[int] = frozenset()

    def describe(self, student: str = "") -> str:
        if not self.tasks:
            return ""
        whose = f"{student}: " if student else ""
        return f"{whose}{len(self.done)} of {counted(len(self.tasks), 'page')} done"


def progress_of(document: Document, standing: Standing | None = None) -> Progress:
    """`standing` is that of the open page."""
    if not (exercise := document.exercise):
        return Progress()
    for index, work in document.other_pages.items():
        if work not in _is_done:
            _is_done[work] = _counts(work, work.standing(exercise, index))
    done = {index for index, work in document.other_pages.items() if _is_done[work]}
    if _counts(document, standing or document.standing(exercise, exercise.page)):
        done.add(exercise.page)
    tasks = tuple(index for index, page in enumerate(exercise.pages) if page.has_task)
    return Progress(tasks, frozenset(done.intersection(tasks)))


def _counts(work: PageWork, standing: Standing) -> bool:
    return work.activity.was_done or (standing.is_done and standing.is_as_expected)

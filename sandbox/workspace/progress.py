"""How many of an exercise's pages are done, as far as the student can know."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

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


def progress_of(document: Document, is_open_page_done: bool | None = None) -> Progress:
    if not (exercise := document.exercise):
        return Progress()
    for index, work in document.other_pages.items():
        if work not in _is_done:
            _is_done[work] = work.standing(exercise, index).is_done
    done = {index for index, work in document.other_pages.items() if _is_done[work]}
    if is_open_page_done is None:
        is_open_page_done = document.standing(exercise, exercise.page).is_done
    if is_open_page_done:
        done.add(exercise.page)
    tasks = tuple(index for index, page in enumerate(exercise.pages) if page.has_task)
    return Progress(tasks, frozenset(done.intersection(tasks)))

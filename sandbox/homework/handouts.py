"""From the lecturer's copy to the exercise that it describes, and back."""

from dataclasses import replace
from typing import Any, cast

import msgspec
from msgspec import structs

from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.exercises.draft import Draft, DraftPage, handed_out
from sandbox.exercises.pages import Exercise, Page
from sandbox.exercises.questions import for_handout, lacks_key
from sandbox.formats import json_text
from sandbox.formats.project import schema
from sandbox.formats.project.pages import set_up
from sandbox.formats.project.writing import write_set_up
from sandbox.workspace.document import Document


def with_answers(copy: Document) -> Document:
    """The exercise, not yet begun, with its right answers. One written by hand is its own copy."""
    if copy.draft and copy.draft.pages:
        origin = copy.draft.pages[0].set_up
        pages = [
            structs.replace(page, start=None if goes_on or not at else _start(state, origin))
            for at, (page, state, goes_on) in enumerate(copy.draft.pages)
        ]
        return Document.of(origin, copy.title, Exercise.of(pages, copy.draft.personal))
    if not (copy.exercise and copy.origin):
        raise InputError("it has no exercise with a goal or a question")
    if any(q.marked and lacks_key(q) for page in copy.exercise.pages for q in page.questions):
        raise InputError("it is a handout, without the secret answers; use the lecturer's own copy")
    return Document.of(copy.origin, copy.title, copy.exercise)


def handout(copy: Document) -> Document:
    whole = with_answers(copy)
    assert whole.exercise
    return replace(whole, exercise=without_answers(whole.exercise))


def without_answers(exercise: Exercise) -> Exercise:
    pages = [
        structs.replace(page, questions=tuple(map(for_handout, page.questions)))
        for page in exercise.pages
    ]
    return structs.replace(Exercise.of(pages, exercise.personal), page=exercise.page)


def as_draft(document: Document) -> Document:
    """A lecturer's copy with the pages of this document's exercise, if it has one."""
    if not (exercise := document.exercise):
        return replace(document, draft=document.draft or Draft())
    plain, pages = replace(document, personal_seed=None), []
    for at, page in enumerate(exercise.pages):
        keys: dict[str, Any] = {key: getattr(page, key) for key in Page.__struct_fields__} | {
            "start": None
        }
        state = handed_out(set_up(plain, exercise.first_of_chain(at)))
        pages.append(DraftPage(Page(**keys), state, bool(at) and page.goes_on))
    return replace(document.without_exercise(), draft=Draft(tuple(pages), exercise.personal))


def _start(state: State, origin: State) -> dict[str, Any]:
    run = write_set_up(state, origin.data)
    start = schema.Start(run.network, run.training, run.data, state.pretrained)
    # Through JSON, so that it is just what a file would give.
    text = msgspec.json.encode(start, enc_hook=lambda array: array.tolist())
    return cast(dict[str, Any], json_text.parse(text))

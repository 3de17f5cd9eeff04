"""How the work on a page begins. Its `start` is written as sections of a file."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from sandbox.engine.state import State
from sandbox.errors import at
from sandbox.exercises.actions import act
from sandbox.exercises.personal import personalised, seed_for
from sandbox.exercises.rules import same_rows
from sandbox.formats.project import schema
from sandbox.formats.project.reading import read_run
from sandbox.formats.project.writing import write_set_up
from sandbox.validation import convert
from sandbox.work import Work, part
from sandbox.workspace.document import Document, PageWork


def turning(document: Document, index: int) -> Work[Document]:
    """Open on that page: as it was left or, on a first visit, as it begins."""
    assert document.exercise
    work, before = document.pages.get(index), document.pages.get(index - 1)
    if work and before and document.exercise.pages[index].goes_on and _is_untouched(work):
        # It was only looked at before the page that it goes on from had been done.
        work = replace(work, timeline=before.timeline, pins=work.pins or before.pins)
    return document.showing(index, work or (yield from _begun(document, index)))


def starting_again(document: Document) -> Work[Document]:
    assert document.exercise
    index = document.exercise.page
    return document.showing(index, (yield from _begun(document, index)))


def signing(document: Document, name: str) -> Work[Document]:
    """Under a name with other numbers, a personal exercise begins again."""
    assert document.exercise and document.origin
    signed = document.signed(name)
    if not document.exercise.personal or signed.has_own_numbers:
        return signed
    fresh = replace(signed, personal_seed=seed_for(name), other_pages={})
    return (yield from starting_again(fresh))


def with_givens(document: Document) -> Document:
    """Each page's work with the set-up that it began from, which no file holds."""
    if not document.exercise:
        return document
    others = {
        index: replace(work, given=given(document, index))
        for index, work in document.other_pages.items()
    }
    return replace(document, other_pages=others, given=given(document, document.exercise.page))


def given(document: Document, index: int, start: State | None = None) -> State:
    """What the rules of a page hold it to. They ignore free weights, so nothing is trained.

    `start` is its `set_up`, where that is at hand.
    """
    assert document.exercise
    index = document.exercise.first_of_chain(index)
    state = start or set_up(document, index)
    with at(f"the start of page {index + 1}"):
        for action in document.exercise.pages[index].prepare:
            state = act(state, action)
            state = replace(state, step=max(state.step, action.to_step or 0))
    return state


def set_up(document: Document, index: int) -> State:
    """Of a page that does not go on from the one before."""
    assert document.exercise and document.origin
    state, start = document.origin, document.exercise.pages[index].start
    if start is not None:
        with at(f"the start of page {index + 1}"):
            sections = structs.asdict(convert(start, schema.Start))
            resume = schema.Resume(pretrained=sections.pop("pretrained"))
            own = {key: section for key, section in sections.items() if section is not None}
            run = structs.replace(write_set_up(state, state.data), step=0, resume=resume, **own)
            state = read_run(run, state.data).state
    seed = document.personal_seed
    return state if seed is None or not document.exercise.personal else personalised(state, seed)


def _is_untouched(work: PageWork) -> bool:
    now, given = work.state, work.given or work.state
    return (
        (now.step, now.training, now.network.layers) == (0, given.training, given.network.layers)
        and np.array_equal(now.network.parameters, given.network.parameters)
        and same_rows(now, given)
    )


def _begun(document: Document, index: int) -> Work[PageWork]:
    from sandbox.workspace.replay import training

    assert document.exercise
    page = document.exercise.pages[index]
    if index and page.goes_on:
        before = document.pages.get(index - 1) or (yield from _begun(document, index - 1))
        return PageWork(before.timeline, pins=before.pins, given=before.given)
    start = set_up(document, index)
    work = Document.of(start)
    for done, action in enumerate(page.prepare):
        state, timeline = act(work.state, action), work.timeline
        timeline = timeline if state is work.state else timeline.edited(state)
        if (steps := (action.to_step or 0) - state.step) > 0:
            shares = done / len(page.prepare), (done + 1) / len(page.prepare)
            timeline = yield from part(training(timeline, steps), *shares)
        work = replace(work, timeline=timeline)
        work = work.pinned() if action.pin else work
    return PageWork(work.timeline, pins=work.pins, given=given(document, index, start))

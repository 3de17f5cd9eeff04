"""The state that a page of an exercise starts from."""

from dataclasses import replace

from msgspec import structs

from sandbox.engine.state import State
from sandbox.errors import at
from sandbox.formats import json_text
from sandbox.formats.project import schema
from sandbox.formats.project.reading import read_state
from sandbox.formats.project.writing import write_state


def turn_to(state: State, opened: State, page: int) -> State:
    """`opened` is the exercise as it was opened, whose sections a page's `start` builds on."""
    assert state.exercise
    exercise = structs.replace(state.exercise, page=page)
    start = exercise.current.start
    if start is None:
        return replace(state if page else opened, exercise=exercise)
    with at(f"the start of page {page + 1}"):
        given = structs.asdict(json_text.convert(start, schema.Start))
        sections = {key: section for key, section in given.items() if section is not None}
        project = structs.replace(
            write_state(opened), step=0, resume=None, exercise=exercise, **sections
        )
        return read_state(project)

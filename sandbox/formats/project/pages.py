"""What a page of an exercise starts from. Its `start` is written as sections of a file."""

from msgspec import structs

from sandbox.errors import at
from sandbox.formats.project import schema
from sandbox.formats.project.reading import read_run
from sandbox.formats.project.writing import write_run
from sandbox.validation import convert
from sandbox.workspace.document import Document
from sandbox.workspace.timeline import Timeline


def page_start(document: Document) -> Timeline:
    """For the open page. One without a `start` goes on from the page before."""
    assert document.exercise and document.origin
    page, start = document.exercise.page, document.exercise.current.start
    origin = Timeline.starting_at(document.origin)
    if start is None:
        return document.other_pages.get(page - 1, document.timeline) if page else origin
    with at(f"the start of page {page + 1}"):
        given = structs.asdict(convert(start, schema.Start))
        sections = {key: section for key, section in given.items() if section is not None}
        run = write_run(origin, shared=document.origin.data)
        return read_run(structs.replace(run, step=0, resume=None, **sections), document.origin.data)

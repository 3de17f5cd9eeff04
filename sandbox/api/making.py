"""The ways to get a project."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from numpy.typing import ArrayLike

from sandbox.api.project import File, Project
from sandbox.errors import at
from sandbox.formats import project as project_file
from sandbox.formats.from_python import built_state, with_settings


def load(path: File) -> Project:
    """Open a project file."""
    return Project(project_file.load(Path(path)))


def import_from(source: File) -> Project:
    """From an ONNX file's path, a TensorFlow Playground link, or a project copied as text."""
    from sandbox.formats.importing import imported

    state, notes = imported(source)
    return Project(state, tuple(notes))


def build(
    x: ArrayLike,
    y: ArrayLike,
    hidden: Sequence[int] = (16,),
    *,
    activation: str = "tanh",
    classes: bool | None = None,
    held_out: float = 0.0,
    scale: bool = False,
    seed: int = 0,
    **training: object,
) -> Project:
    """An untrained network for arrays.

    Text, booleans and a few different whole numbers in `y` are taken for classes, unless
    `classes` says otherwise. `training` takes the keys of the file's `training` section.
    """
    state = built_state(x, y, hidden, activation, classes, held_out, scale, seed)
    return Project(with_settings(state, training))


def new(
    data: File,
    target: str | None = None,
    hidden: Sequence[int] | None = None,
    *,
    inputs: Sequence[str] | None = None,
    classes: bool | None = None,
    held_out: float | None = None,
    seed: int = 0,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Project:
    """A project that is ready to train, for built-in data by its name or a table by its path."""
    from sandbox.data.dataset import Recipe
    from sandbox.data.generators import KINDS, generate
    from sandbox.data.tables.choice import make_dataset, propose
    from sandbox.engine.design import built_in_state, table_state
    from sandbox.formats.importing import table_from_file

    path = Path(data)
    if not path.is_file() and (str(data).lower() in KINDS or not (path.suffix or path.parent.name)):
        recipe = Recipe(
            str(data),
            seed=seed,
            held_out_share=Recipe.held_out_share if held_out is None else held_out,
        )
        return Project(built_in_state(generate(recipe), hidden, seed))
    table = table_from_file(path, [*filter(None, [target]), *(inputs or ())], decimal, sheet)
    with at(path):
        choice = propose(table, None if target is None else table.find(target))
        if inputs is not None:
            choice = replace(choice, inputs=tuple(dict.fromkeys(map(table.find, inputs))))
        if classes is not None:
            choice = replace(choice, as_classes=classes)
        dataset, notes = make_dataset(table, choice, held_out, seed)
    return Project(table_state(dataset, hidden, seed), tuple(notes))

"""The ways to get a project."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from numpy.typing import ArrayLike

from sandbox.api.project import ColumnName, File, Project
from sandbox.editing.settings import set_training
from sandbox.formats import project as project_file
from sandbox.formats.from_python import built_state
from sandbox.workspace.document import Document


def load(path: File) -> Project:
    """Open a project file."""
    return Project(project_file.load(Path(path)))


def import_from(source: File, *, classes: bool | None = None) -> Project:
    """From an ONNX file's path, a TensorFlow Playground link, or a project copied as text.

    For ONNX, `classes=True` reads a linear last layer as logits.
    """
    from sandbox.formats.importing import imported

    document, notes = imported(source, classes)
    return Project(document, tuple(notes))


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
    # Without a rate of the user's, the optimiser has its own.
    return Project(Document.of(set_training(state, **{"learning_rate": None} | training)))


def new(
    data: File,
    target: ColumnName | Sequence[ColumnName] | None = None,
    hidden: Sequence[int] | None = None,
    *,
    inputs: Sequence[ColumnName] | None = None,
    classes: bool | None = None,
    held_out: float | None = None,
    seed: int = 0,
    decimal: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    columns: Mapping[ColumnName, Mapping[str, object]] | None = None,
    scale: bool = True,
    text: bool = False,
    context: int | None = None,
    pictures: tuple[int, int] | bool | None = None,
) -> Project:
    """A project that is ready to train: for built-in data by its name, a table or a folder.

    `columns` overrules how they are read, as in `{"age": {"fill": 30}}`. With `text`, the file has
    an item on each line. `pictures` is their width and height, or False for a plain table.
    """
    from sandbox.api.sources import Options, project_data
    from sandbox.engine.design import built_in_state, state_for

    options = Options(
        target,
        inputs,
        classes,
        held_out,
        seed,
        decimal,
        sheet,
        header,
        columns,
        text,
        context,
        pictures,
    )
    dataset, notes = project_data(data, options)
    state = (
        built_in_state(dataset, hidden, seed)
        if dataset.recipe
        else state_for(dataset, hidden, seed, scale)
    )
    return Project(Document.of(state), tuple(notes))

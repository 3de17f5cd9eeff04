"""The ways to get a project."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from numpy.typing import ArrayLike

from sandbox.api.project import File, Project
from sandbox.data.dataset import Dataset, Recipe
from sandbox.editing.settings import set_training
from sandbox.errors import InputError, at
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
    from sandbox.data.generators import KINDS, generate
    from sandbox.data.tables.choice import column_notes, make_dataset, propose
    from sandbox.engine.design import built_in_state, table_state
    from sandbox.formats.importing import table_from_file

    path = Path(data)
    if not path.is_file() and (str(data).lower() in KINDS or not (path.suffix or path.parent.name)):
        share = Recipe.held_out_share if held_out is None else held_out
        dataset = generate(Recipe(str(data), seed=seed, held_out_share=share))
        for_tables = {"target": target, "inputs": inputs, "decimal": decimal, "sheet": sheet}
        with at(data):
            _require_built_in_options(dataset, for_tables, classes, held_out)
        return Project(Document.of(built_in_state(dataset, hidden, seed)))
    table = table_from_file(path, [*filter(None, [target]), *(inputs or ())], decimal, sheet)
    with at(path):
        choice = propose(table, None if target is None else table.find(target))
        if inputs is not None:
            choice = replace(choice, inputs=tuple(dict.fromkeys(map(table.find, inputs))))
        if classes is not None:
            choice = replace(choice, as_classes=classes)
        dataset, notes = make_dataset(table, choice, held_out, seed)
    return Project(
        Document.of(table_state(dataset, hidden, seed)), (*notes, *column_notes(table, choice))
    )


def _require_built_in_options(
    data: Dataset, for_tables: Mapping[str, object], classes: bool | None, held_out: float | None
) -> None:
    for name, value in for_tables.items():
        if value is not None:
            raise InputError(f"--{name} applies only to a table, and this is built-in data")
    if classes not in (None, bool(data.classes)):
        task = "classes" if data.classes else "regression"
        raise InputError(f"--task cannot change built-in data, and this is for {task}")
    if held_out and not len(data.held_out_rows):
        raise InputError("--held-out does not apply; it has too few rows to hold that share out")

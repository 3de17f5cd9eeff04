"""The ways to get a project."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from numpy.typing import ArrayLike

from sandbox.api.project import File, Project
from sandbox.data.dataset import Dataset, Recipe
from sandbox.editing.settings import set_training
from sandbox.errors import InputError, at, choose
from sandbox.formats import project as project_file
from sandbox.formats.from_python import built_state
from sandbox.validation import convert
from sandbox.workspace.document import Document

# By name, or by number from 1.
ColumnName = str | int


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
) -> Project:
    """A project that is ready to train, for built-in data by its name or a table by its path.

    `columns` overrules how they are read, as in `{"age": {"fill": 30}}`.
    """
    from sandbox.data.generators import KINDS, generate
    from sandbox.data.real import REAL
    from sandbox.data.tables.columns import Settings
    from sandbox.data.tables.examples import make_dataset
    from sandbox.data.tables.roles import Wishes, plan
    from sandbox.engine.design import built_in_state, table_state
    from sandbox.formats.importing import table_from_file

    path, real = Path(data), None
    if not path.is_file() and not (path.suffix or path.parent.name):
        name = choose(str(data), [*KINDS, *REAL], "data")
        if not (real := REAL.get(name)):
            share = Recipe.held_out_share if held_out is None else held_out
            dataset = generate(Recipe(name, seed=seed, held_out_share=share))
            for_tables = {"target": target, "inputs": inputs, "column": columns}
            with at(data):
                _require_built_in_options(
                    dataset,
                    for_tables | {"decimal": decimal, "sheet": sheet, "header": header},
                    classes,
                    held_out,
                )
            return Project(Document.of(built_in_state(dataset, hidden, seed)))
        path = real.path
        if target is None:
            target, inputs = real.target, real.inputs if inputs is None else inputs

    targets = [target] if isinstance(target, str | int) else target
    expected = [name for name in (*(targets or ()), *(inputs or ())) if isinstance(name, str)]
    table = table_from_file(path, expected, sheet, header)

    def found(names: Sequence[ColumnName] | None) -> tuple[int, ...] | None:
        return None if names is None else tuple(dict.fromkeys(map(table.find, names)))

    with at(data):
        settings = {}
        for column, given in (columns or {}).items():
            with at(f'column "{column}"'):
                said = convert(dict(given), Settings)
            settings[table.find(column)] = said
        wishes = Wishes(found(targets), found(inputs), classes, decimal or "", settings)
        dataset, notes = make_dataset(plan(table, wishes), held_out, seed)
    if real:
        dataset = real.credited(dataset)
    return Project(Document.of(table_state(dataset, hidden, seed, scale)), tuple(map(str, notes)))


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

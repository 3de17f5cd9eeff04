"""What `new` makes its data from: a built-in name, a table, a folder of pictures, or a text."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sandbox.api.project import ColumnName, File
from sandbox.data import real
from sandbox.data.dataset import Dataset, Recipe
from sandbox.data.generators import KINDS, generate
from sandbox.data.letters import USUAL_CONTEXT
from sandbox.data.pictures.tables import from_table, noticed_size
from sandbox.data.tables.columns import Settings
from sandbox.data.tables.examples import make_dataset
from sandbox.data.tables.roles import Wishes, plan
from sandbox.data.tables.table import Table
from sandbox.errors import InputError, at, choose
from sandbox.formats.importing import table_from_file
from sandbox.formats.text import text_from_file
from sandbox.validation import convert
from sandbox.work import finish

Read = tuple[Dataset, list[str]]


class Options(NamedTuple):
    target: ColumnName | Sequence[ColumnName] | None
    inputs: Sequence[ColumnName] | None
    classes: bool | None
    held_out: float | None
    seed: int
    decimal: str | None
    sheet: str | None
    header: bool | None
    column: Mapping[ColumnName, Mapping[str, object]] | None
    text: bool
    context: int | None
    pictures: tuple[int, int] | bool | None

    def allow(self, what: str, *allowed: str) -> None:
        """An option that would do nothing is refused."""
        for name, value in self._replace(text=self.text or None)._asdict().items():  # type: ignore[arg-type]
            if value is not None and name not in (*allowed, "classes", "held_out", "seed"):
                raise InputError(f"--{name} does not apply to {what}")

    @property
    def size(self) -> tuple[int, int] | None:
        return None if self.pictures is None or isinstance(self.pictures, bool) else self.pictures

    @property
    def letters(self) -> int:
        return USUAL_CONTEXT if self.context is None else self.context


def project_data(source: File, options: Options) -> Read:
    path, built_in = Path(source), [*KINDS, *real.REAL]
    is_name = not (path.is_file() or path.suffix or path.parent.name)
    # A folder that is called as built-in data is can be had as ./digits.
    if is_name and not (path.is_dir() and str(source).lower() not in built_in):
        data, notes = _built_in(choose(str(source), built_in, "data"), options)
    elif path.is_dir():
        from sandbox.data.pictures.files import from_folder

        with at(source):
            options.allow("a folder of pictures", "pictures")
            data, notes = finish(from_folder(path, options.size, options.held_out, options.seed))
    elif options.text:
        options.allow("a text", "text", "context")
        data, notes = text_from_file(path, options.letters, options.held_out, options.seed)
    else:
        data, notes = _table(path, options)
    if options.classes not in (None, bool(data.classes)):
        task = "classes" if data.classes else "regression"
        raise InputError(f"{source}: --task cannot change this data, which is for {task}")
    return data, notes


def _built_in(name: str, options: Options) -> Read:
    if name == "penguins":
        if options.target is None:
            options = options._replace(
                target=real.PENGUIN_TARGET, inputs=options.inputs or real.PENGUIN_INPUTS
            )
        data, notes = _table(real.PENGUINS, options)
        return real.REAL[name].credited(data), notes
    with at(name):
        options.allow("this built-in data", *["text", "context"] * (name == "names"))
        if name == "names":
            return real.REAL[name].credited(
                real.names(options.held_out, options.seed, options.letters)
            ), []
        if name in real.REAL:
            return real.real_dataset(name, options.held_out, options.seed), []
        share = Recipe.held_out_share if options.held_out is None else options.held_out
        data = generate(Recipe(name, seed=options.seed, held_out_share=share))
        if options.held_out and not len(data.held_out_rows):
            raise InputError(
                "--held-out does not apply; it has too few rows to hold that share out"
            )
    return data, []


def _table(path: Path, options: Options) -> Read:
    targets = [options.target] if isinstance(options.target, str | int) else options.target
    expected = [
        name for name in (*(targets or ()), *(options.inputs or ())) if isinstance(name, str)
    ]
    table = table_from_file(path, expected, options.sheet, options.header)
    with at(path):
        options.allow(
            "a table", "target", "inputs", "decimal", "sheet", "header", "column", "pictures"
        )
        is_plain = (
            options.pictures is False
            or options.inputs
            or options.column
            or options.classes is False
        )
        if options.size or (not is_plain and len(targets or ()) < 2 and noticed_size(table)):
            return _pictures(table, targets, options)
        settings = {}
        for column, given in (options.column or {}).items():
            with at(f'column "{column}"'):
                said = convert(dict(given), Settings)
            settings[table.find(column)] = said
        places = (_places(table, names) for names in (targets, options.inputs))
        wishes = Wishes(
            next(places), next(places), options.classes, options.decimal or "", settings
        )
        data, notes = make_dataset(plan(table, wishes), options.held_out, options.seed)
    return data, list(map(str, notes))


def _pictures(table: Table, targets: Sequence[ColumnName] | None, options: Options) -> Read:
    options.allow("a table of pictures", "target", "sheet", "header", "pictures")
    size, labels = options.size or noticed_size(table), _places(table, targets)
    assert size
    if len(labels or ()) > 1:
        raise InputError("pictures have one label, so --target takes one column")
    data, notes = from_table(
        table, size, labels[0] if labels else None, options.held_out, options.seed
    )
    guess = f"Each row is taken for a picture of {size[0]} × {size[1]}. To overrule: --pictures no"
    return data, [guess] * (not options.size) + notes


def _places(table: Table, names: Sequence[ColumnName] | None) -> tuple[int, ...] | None:
    return None if names is None else tuple(dict.fromkeys(map(table.find, names)))

"""The `data` section."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec.structs import asdict

from sandbox import limits
from sandbox.arrays import Array
from sandbox.data.dataset import Column, Dataset, Recipe, numbered_classes
from sandbox.data.kinds import END
from sandbox.engine.network import Network
from sandbox.errors import InputError, at
from sandbox.formats.project import schema
from sandbox.formats.project.arrays import as_columns, is_given, require_shape
from sandbox.notation import counted


def read_rows(section: schema.Data) -> Dataset | None:
    """The examples, before their targets are fitted to the network's outputs."""
    if section.built_in or section.pictures or section.text:
        from sandbox.formats.project.kinds import packed_rows

        if (packed := packed_rows(section)) is not None:
            return packed
    recipe, is_blank = None, not is_given(section.x) and not is_given(section.y)
    if section.recipe:
        from sandbox.data.generators import checked, generate

        with at("data.recipe"):
            recipe = checked(Recipe(**asdict(section.recipe)))
        if is_blank:
            return generate(recipe)
    if is_blank:
        return None
    if not (is_given(section.x) and is_given(section.y)):
        raise InputError(f'data: "{"y" if is_given(section.x) else "x"}" is missing or empty')
    count = len(section.x)
    with at("data.x"):
        limits.require(count, limits.ROWS, "rows")
    x, y = as_columns(section.x, count, "data.x"), as_columns(section.y, count, "data.y")
    held_out = np.zeros(count, bool)
    if (highest := max(section.held_out or (), default=0)) >= count:
        raise InputError(f"data.held_out: there is no row {highest}; they are 0 to {count - 1}")
    held_out[section.held_out or []] = True
    return Dataset(x, y, held_out, recipe=recipe)


def fit_rows(rows: Dataset | None, section: schema.Data, network: Network, columns: int) -> Dataset:
    data = _with_task(rows, section, network, columns)
    with at("data.inputs"):
        named = read_columns(section.inputs or (), columns)
    if section.targets:
        require_shape(section.targets, (data.y.shape[1],), "data.targets")
    data = replace(
        data,
        name=section.name or data.name,
        credit=section.credit or data.credit,
        roles=tuple(section.table),
        columns=named or data.columns,
        target_names=tuple(section.targets or data.target_names),
    )
    data = _with_kind(data, section) if section.pictures or section.text else data
    if data.kind and network.encoding.features:
        raise InputError("network.features: they are for points, not for pictures or letters")
    return data


def _with_kind(data: Dataset, section: schema.Data) -> Dataset:
    from sandbox.formats.project.kinds import read_kind

    kind = read_kind(section)
    assert kind
    rows, columns = kind.sheet(data.inputs)
    fits = rows * columns == data.inputs and (
        not kind.reconstructs or np.array_equal(data.x, data.y)
    )
    if section.text:
        fits = fits and columns == len(data.classes) and END in data.classes
    if not (fits and (data.classes or kind.reconstructs)):
        raise InputError(f"data: its rows and classes do not fit {kind.describe(data.inputs)}")
    return replace(data, kind=data.kind or kind)


def read_columns(entries: Sequence[schema.Column | str], width: int) -> tuple[Column, ...]:
    named = tuple(Column(each) if isinstance(each, str) else _column(each) for each in entries)
    if named and (count := sum(len(column.names) for column in named)) != width:
        raise InputError(f"names {count} columns, but there are {width}")
    return named


def _column(entry: schema.Column) -> Column:
    name, categories, fill = entry.name, tuple(entry.categories), entry.fill
    if fill is not None and categories and fill not in categories:
        raise InputError(f'"{name}": its fill must be one of its categories')
    if fill is not None and not categories and (isinstance(fill, str) or not np.isfinite(fill)):
        raise InputError(f'"{name}": its fill must be a finite number')
    return Column(name, categories, entry.decimal, entry.unit, fill, tuple(entry.missing))


def _with_task(
    rows: Dataset | None, section: schema.Data, network: Network, columns: int
) -> Dataset:
    outputs = len(network.outputs)
    data = rows or Dataset.empty(columns, outputs)
    if data.inputs != columns:
        raise InputError(
            f"data.x: rows have {counted(data.inputs, 'number')}, "
            f"but the network takes {counted(columns, 'input')}"
        )
    y = data.y
    one_hot = (
        y.shape[1] == outputs > 1
        and not data.reconstructs
        and np.isin(y, (0, 1)).all()
        and (y.sum(axis=1) == 1).all()
    )
    if section.classes is not None:
        classes = tuple(section.classes)
    elif is_given(section.x) or not rows or (rows.kind and not (rows.classes or rows.reconstructs)):
        holds = _holds_classes(y, bool(one_hot), network)
        classes = numbered_classes(max(outputs, 2)) if holds else ()
    else:
        classes = data.classes

    if not classes:
        if y.shape[1] != outputs:
            raise InputError(
                f"data.y: rows have {counted(y.shape[1], 'target')}, "
                f"but the network has {counted(outputs, 'output')}"
            )
        return data
    if len(classes) != max(outputs, 2):
        raise InputError(
            f"data.classes: there are {len(classes)}, "
            f"but {counted(outputs, 'output')} can tell {max(outputs, 2)} apart"
        )
    if one_hot:
        y = y.argmax(axis=1)[:, None].astype(float)
    strangers = ~np.isin(y[:, 0], range(len(classes))) | (y.shape[1] > 1)
    if strangers.any():
        raise InputError(
            f"data.y[{strangers.argmax()}]: expected a class from 0 to {len(classes) - 1}"
        )
    with at("data.classes"):
        return replace(data, y=y, classes=classes)


def _holds_classes(y: Array, one_hot: bool, network: Network) -> bool:
    if len(network.outputs) > 1:
        return (one_hot and (len(y) > 0 or network.has_softmax)) or y.shape[1] == 1
    if y.shape[1] > 1 or not np.isin(y, (0, 1)).all():
        return False
    # An unbounded output is taken to classify only when both labels occur.
    return network.outputs[0].function.high == 1 or bool(y.any() and not y.all())

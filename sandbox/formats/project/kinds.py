"""Pictures and text in the `data` section: packed, and without a copy of what is built in."""

import zlib
from dataclasses import replace
from functools import lru_cache

import numpy as np
from msgspec import structs

from sandbox import limits
from sandbox.data import letters, real
from sandbox.data.dataset import Dataset, numbered_classes, split
from sandbox.data.kinds import END, Kind, Letters, Pictures
from sandbox.data.pictures.examples import (
    HELD_OUT_SHARE,
    Greys,
    reconstructing,
    to_greys,
    to_inputs,
)
from sandbox.errors import InputError, at
from sandbox.formats.project import schema
from sandbox.formats.project.arrays import as_columns, is_given


def read_kind(section: schema.Data) -> Kind | None:
    if (pictures := section.pictures) and section.text:
        raise InputError('data: it can have "pictures" or "text", but not both')
    with at("data.pictures" if pictures else "data.text"):
        if pictures:
            return Pictures(*structs.astuple(pictures)[:-1])
        return Letters(section.text.context) if section.text else None


def packed_rows(section: schema.Data) -> Dataset | None:
    """None if the rows are written out as `x` and `y`."""
    kind, pictures, text = read_kind(section), section.pictures, section.text
    if not (section.built_in or (pictures and pictures.pixels) or (text and text.items)):
        return None
    if is_given(section.x):
        raise InputError("data.x: the rows are given already, as built-in data, pixels or items")
    if section.built_in == "names" or (text and not section.built_in):
        return _text(section, kind.context if isinstance(kind, Letters) else letters.USUAL_CONTEXT)
    kind = kind or Pictures(28, 28, is_centred=True)
    if not isinstance(kind, Pictures) or (section.built_in and kind.sheet(0) != (28, 28)):
        raise InputError("data.built_in: the digits are pictures of 28 × 28")
    greys = _unpacked(pictures.pixels if pictures else None, kind)
    y = np.zeros((len(greys), 1))
    if len(greys) and not kind.reconstructs:
        if not is_given(section.y):
            raise InputError('data: "y" is missing or empty')
        y = as_columns(section.y, len(greys), "data.y")[:, :1]
    if section.built_in:
        greys, y = (
            np.vstack([real.digit_greys(), greys]),
            np.vstack([real.digit_labels()[:, None], y]),
        )
    classes = numbered_classes(10) if section.built_in else ()
    data = Dataset(to_inputs(greys), y, np.zeros(len(y), bool), classes, kind=kind)
    data = _with_held_out(data, section)
    return reconstructing(data) if kind.reconstructs else data


def _holding_out(data: Dataset, listed: list[int]) -> Dataset:
    count = int(data.items[-1]) + 1
    if (highest := max(listed, default=0)) >= count:
        raise InputError(f"data.held_out: there is no row {highest}; they are 0 to {count - 1}")
    held_out = np.zeros(count, bool)
    held_out[listed] = True
    return replace(data, held_out=held_out[data.items])


def with_kind(section: schema.Data, data: Dataset) -> schema.Data:
    """A section that has all its rows written out, packed if they allow it."""
    kind = data.kind
    if isinstance(kind, Letters):
        section = structs.replace(section, text=schema.Text(kind.context))
        return _with_items(section, data, kind) if _is_as_its_items(data) else section
    if kind is None:
        return section
    pictures = schema.Pictures(
        kind.height, kind.width, kind.ink, kind.brightest, kind.is_centred, kind.reconstructs
    )
    if not (packed := _packed(data)):
        return structs.replace(section, pictures=pictures)
    known, pictures.pixels = packed
    y = None if kind.reconstructs else data.labels[known:].tolist() or None
    return structs.replace(
        section, built_in="digits" if known else None, pictures=pictures, x=None, y=y
    )


def _text(section: schema.Data, context: int) -> Dataset:
    items = real.name_items() if section.built_in else []
    own = section.text and section.text.items
    with at("data.text"):
        data = letters.from_items([*items, *map(letters.as_letters, own or ())], context)
    return _with_held_out(data, section)


def _with_held_out(data: Dataset, section: schema.Data) -> Dataset:
    """Built-in data has its usual share, unless the file says otherwise."""
    if not section.built_in:
        return _holding_out(data, section.held_out or [])
    data = real.REAL[section.built_in].credited(data)
    if section.held_out is not None:
        return _holding_out(data, section.held_out)
    return split(data, letters.HELD_OUT_SHARE if section.built_in == "names" else HELD_OUT_SHARE)


def _unpacked(pixels: bytes | None, kind: Pictures) -> Greys:
    size, unpacker = kind.height * kind.width, zlib.decompressobj()
    try:
        content = unpacker.decompress(pixels or zlib.compress(b""), limits.CELLS + 1)
    except zlib.error:
        content = b""
    with at("data.pictures.pixels"):
        limits.require(len(content), limits.CELLS, "pixels")
        if not unpacker.eof or len(content) % size:
            raise InputError(f"they are damaged, or are not pictures of {kind.describe(size)}")
    return np.frombuffer(content, np.uint8).reshape(-1, size)


@lru_cache(maxsize=1)
def _packed(data: Dataset) -> tuple[int, bytes | None] | None:
    """How many first rows are the built-in digits, and the rest. None unless all are greys."""
    greys, pieces = to_greys(data.x), range(0, len(data), 1024)
    if not len(data) or any(
        (to_inputs(greys[at:][:1024]) != data.x[at:][:1024]).any() for at in pieces
    ):
        return None
    known = len(real.digit_greys()) if data.name == real.REAL["digits"].label else 0
    is_labelled_so = data.reconstructs or np.array_equal(data.labels[:known], real.digit_labels())
    if known and not (is_labelled_so and np.array_equal(greys[:known], real.digit_greys())):
        known = 0
    return known, zlib.compress(greys[known:].tobytes(), 1) if len(data) > known else None


@lru_cache(maxsize=1)
def _is_as_its_items(data: Dataset) -> bool:
    """It is not once rows have been typed over or left out."""
    assert isinstance(data.kind, Letters)
    if not len(data) or data.classes[data.labels[-1]] != END:
        return False
    again = letters.from_items(letters.items_of(data), data.kind.context)
    return len(again) == len(data) and data.has_same_rows(
        _holding_out(again, _held_out_items(data))
    )


def _with_items(section: schema.Data, data: Dataset, kind: Letters) -> schema.Data:
    items = letters.items_of(data)
    is_built_in = items == real.name_items()
    return schema.Data(
        built_in="names" if is_built_in else None,
        text=schema.Text(kind.context, None if is_built_in else items),
        name=section.name,
        credit=section.credit,
        held_out=_held_out_items(data),
    )


def _held_out_items(data: Dataset) -> list[int]:
    listed: list[int] = np.unique(data.items[data.held_out]).tolist()
    return listed

"""JSON as people write and read it: errors that name the place, and one row to a line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from msgspec import NODEFAULT
from msgspec.structs import fields

from sandbox import limits
from sandbox.arrays import Array
from sandbox.errors import InputError
from sandbox.work import Work

PIECE_NUMBERS = 5000
SLOW_BYTES = 500_000


def parse(text: bytes | str) -> Any:
    # Only a call into Python lets the window's thread have a turn.
    parse_float = (lambda digits: float(digits)) if len(text) > SLOW_BYTES else float
    try:
        parsed = json.loads(text, object_pairs_hook=_with_plain_keys, parse_float=parse_float)
        # JSON can spell half of a character, which could never be saved again.
        compact(parsed)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg})") from None
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start}: not Unicode text; save it as UTF-8") from None
    except UnicodeEncodeError:
        raise InputError("it holds text that is not valid Unicode") from None
    except RecursionError:
        raise InputError("its lists are nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("it holds a number with too many digits") from None
    return parsed


def lay_out(value: object, indent: bytes = b"\n") -> Iterator[bytes]:
    """In pieces. Like any indented JSON, but a list of numbers stays on one line."""
    inner = indent + b"  "
    if isinstance(value, msgspec.Struct):
        defaults = {
            f.encode_name: f.default if f.default_factory is NODEFAULT else f.default_factory()
            for f in fields(value)
        }
        given = {f.encode_name: getattr(value, f.name) for f in fields(value)}
        omits = value.__struct_config__.omit_defaults
        value = {
            k: v
            for k, v in given.items()
            if not (omits and type(v) is type(defaults[k]) and v == defaults[k])
        }
    first = value[0] if isinstance(value, list | tuple | np.ndarray) and len(value) else None
    if isinstance(value, dict) and value:
        for at, (key, item) in enumerate(value.items()):
            yield (b"," if at else b"{") + inner + msgspec.json.encode(str(key)) + b": "
            yield from lay_out(item, inner)
        yield indent + b"}"
    elif isinstance(value, list | tuple) and isinstance(first, dict | msgspec.Struct | tuple):
        for at, item in enumerate(value):
            yield (b"," if at else b"[") + inner
            yield from lay_out(item, inner)
        yield indent + b"]"
    elif isinstance(value, np.ndarray) and value.ndim == 2 and value.size:
        for at, rows in enumerate(_row_texts(value)):
            yield (
                (b"," if at else b"[")
                + inner
                + rows.replace(b",", b", ").replace(b"], [", b"]," + inner + b"[")
            )
        yield indent + b"]"
    else:
        yield msgspec.json.format(compact(value), indent=0)


def compact(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist())


def compact_pieces(value: object) -> Iterator[bytes]:
    """As `compact`, in bounded memory. An iterator of arrays stands for all their rows."""
    if isinstance(value, np.ndarray) and value.ndim == 2:
        value = iter([value])
    if isinstance(value, Iterator):
        yield b"["
        for at, rows in enumerate(rows for array in value for rows in _row_texts(array)):
            yield b"," + rows if at else rows
        yield b"]"
    elif isinstance(value, dict) and value:
        for at, (key, item) in enumerate(value.items()):
            yield (b"," if at else b"{") + compact(key) + b":"
            yield from compact_pieces(item)
        yield b"}"
    elif isinstance(value, list) and value:
        for at, item in enumerate(value):
            yield b"," if at else b"["
            yield from compact_pieces(item)
        yield b"]"
    else:
        yield compact(value)


def _row_texts(matrix: Array) -> Iterator[bytes]:
    """A few rows at a time, with commas between the rows of each piece."""
    count = max(1, PIECE_NUMBERS // matrix.shape[1])
    for at in range(0, len(matrix), count):
        yield msgspec.json.encode(matrix[at : at + count].tolist())[1:-1]


def without_matrix(text: bytes, section: str, key: str) -> Work[tuple[bytes, Array | None]]:
    """The text less one large matrix, and that matrix, read in pieces straight into an array.

    As Python numbers it would take five times the memory. Text that is not plain UTF-8 with a
    well-formed matrix there is given back whole, for `parse` to read or to explain.
    """
    raw_object = dict[str, msgspec.Raw]
    try:
        top = msgspec.json.decode(text, type=raw_object)
        yield 0.1
        rest = msgspec.json.decode(top[section], type=raw_object)
        yield 0.2
        rows = msgspec.json.decode(rest.pop(key), type=list[msgspec.Raw])
        limits.require(len(rows), limits.ROWS, "rows")
        width = len(msgspec.json.decode(rows[0], type=list[float]))
        limits.require(len(rows) * width, limits.CELLS, "cells")
        matrix, count = np.empty((len(rows), width)), max(1, PIECE_NUMBERS // max(width, 1))
        for at in range(0, len(rows), count):
            yield 0.3 + 0.7 * at / len(rows)
            piece = msgspec.json.decode(
                b"[%s]" % b",".join(rows[at : at + count]), type=list[list[float]]
            )
            matrix[at : at + count] = np.array(piece).reshape(len(piece), width)
    except InputError:
        raise
    except (ValueError, LookupError, RecursionError):
        return text, None
    return msgspec.json.encode(top | {section: rest}), matrix


def _with_plain_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    section: dict[str, object] = {}
    for key, value in pairs:
        plain = re.sub("[ -]", "_", key.strip().lower())
        if plain in section:
            raise InputError(f'the key "{key[:60]}" is given twice')
        section[plain] = value
    # A null is a key left out.
    return {key: value for key, value in section.items() if value is not None}

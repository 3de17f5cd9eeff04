"""JSON as people write and read it: errors that name the place, and one row to a line."""

import json
import re
from typing import Any, TypeVar

import msgspec

from sandbox.errors import InputError, unknown

T = TypeVar("T")
_PLAIN_WORDS = {
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "an object",
    "Object missing required field": "missing key",
    "Expected": "expected",
    "`": '"',
}


def parse(text: bytes | str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_with_plain_keys)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg})") from None
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start}: not Unicode text; save it as UTF-8") from None
    except RecursionError:
        raise InputError("its lists are nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("it holds a number with too many digits") from None


def convert(parsed: object, kind: type[T]) -> T:
    """Check parsed JSON against a schema."""
    try:
        return msgspec.convert(parsed, kind, strict=False)
    except UnicodeEncodeError:
        raise InputError("it holds text that is not valid Unicode") from None
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        place = path.strip(".`")
        if stranger := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
            cause = unknown(stranger[1], _keys_at(kind, place), "key")
        else:
            cause = re.sub(r"(?<=\w) \| (?=\w)", "` or `", cause.replace(" | null", ""))
            for jargon, words in _PLAIN_WORDS.items():
                cause = cause.replace(jargon, words)
        raise InputError(f"{place}: {cause}" if place else cause) from None


def lay_out(value: object, indent: bytes = b"\n") -> bytes:
    """Like any indented JSON, but a list of numbers stays on one line."""
    inner = indent + b"  "
    if isinstance(value, dict) and value:
        lines = [msgspec.json.encode(key) + b": " + lay_out(v, inner) for key, v in value.items()]
        return b"{" + inner + (b"," + inner).join(lines) + indent + b"}"
    first = value[0] if isinstance(value, list) and value else None
    if isinstance(value, list) and isinstance(first, dict):
        return b"[" + inner + (b"," + inner).join(lay_out(v, inner) for v in value) + indent + b"]"
    text = msgspec.json.format(msgspec.json.encode(value), indent=0)
    if isinstance(first, list):
        return b"[" + inner + text[1:-1].replace(b"], [", b"]," + inner + b"[") + indent + b"]"
    return text


def _with_plain_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    section: dict[str, object] = {}
    for key, value in pairs:
        plain = re.sub("[ -]", "_", key.strip().lower())
        if plain in section:
            raise InputError(f'the key "{key[:60]}" is given twice')
        section[plain] = value
    # A null is a key left out.
    return {key: value for key, value in section.items() if value is not None}


def _keys_at(kind: type, place: str) -> list[str]:
    def section(info: Any) -> Any:
        """The object inside a list or an optional value."""
        while not isinstance(info, msgspec.inspect.StructType):
            info = getattr(info, "item_type", None) or getattr(info, "type", None) or info.types[0]
        return info

    info = section(msgspec.inspect.type_info(kind))
    for key in re.findall("[a-z_][a-z_0-9]*", place):
        info = section(next(field.type for field in info.fields if field.encode_name == key))
    return [field.encode_name for field in info.fields]

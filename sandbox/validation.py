"""Plain values checked against a declared type, with errors in the user's words."""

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


def convert(parsed: object, kind: type[T]) -> T:
    """Check parsed JSON, or keywords, against a schema."""
    try:
        return msgspec.convert(parsed, kind, strict=False)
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

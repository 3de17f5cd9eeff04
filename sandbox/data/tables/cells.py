"""What a cell says: a number, a word, or nothing."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

MISSING = {"", "na", "n/a", "n.a", "nan", "null", "?", "-", "--", "—", "–"}
_SPREADSHEET_ERROR = re.compile(r"#[a-z/0]+[!?]?")
_NARROW = {0xFF01 + offset: chr(0x21 + offset) for offset in range(94)}
_IGNORED_SYMBOLS = _NARROW | str.maketrans({"−": "-", "–": "-"} | dict.fromkeys("$€£¥%", ""))
_UNIT = re.compile(r"[\d.,\s+−-]*\d\s*([^\W\d_]{1,4}(/[^\W\d_]{1,3})?|°[CF]?)")
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)")
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+") for mark in ".,"}
_OTHER = {".": ",", ",": "."}


def plain(text: str) -> str:
    """Names and labels that differ only in letter case, stray spaces or a full stop are one."""
    return tidy(text).translate(_NARROW).casefold().removesuffix(".")


def tidy(text: str) -> str:
    return " ".join(
        unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split()
    )


def is_missing(text: str) -> bool:
    text = plain(text)
    return text in MISSING or bool(_SPREADSHEET_ERROR.fullmatch(text))


class Style(NamedTuple):
    """How a column writes its numbers."""

    decimal: str = "."
    unit: str = ""

    def read(self, text: str) -> float | None:
        """A cell that makes sense only with the other decimal mark is read with that one."""
        text = text.strip().removesuffix(self.unit)
        value = number(text, self.decimal)
        return number(text, _OTHER[self.decimal]) if value is None else value


def number(text: str, decimal: str) -> float | None:
    """Thousands marks and a currency or per cent sign are dropped; (5) and 5- are negative."""
    text = _SPACE_IN_THOUSANDS.sub("", tidy(text).translate(_IGNORED_SYMBOLS)).strip()
    if text[:1] == "(" and text[-1:] == ")":
        text = "-" + text[1:-1].strip()
    elif text[-1:] == "-":
        text = "-" + text[:-1]
    whole, mark, fraction = text.partition(decimal)
    if _GROUPED[_OTHER[decimal]].fullmatch(whole):
        whole = whole.replace(_OTHER[decimal], "")
    if _OTHER[decimal] in whole + fraction or "_" in text:
        return None
    try:
        value = float(whole + "." * len(mark) + fraction)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def could_be_number(text: str) -> bool:
    return Style(unit=common_unit([text])).read(text) is not None


def common_unit(cells: Sequence[str]) -> str:
    """What follows the number in most cells, such as "kg". Any other unit makes no number."""
    units = Counter(match[1] for cell in cells if (match := _UNIT.fullmatch(cell)))
    return next((unit for unit, count in units.items() if 2 * count > sum(map(bool, cells))), "")


def decimal_marks(cells: Iterable[str]) -> tuple[str | None, str | None]:
    """The mark that most cells can only be read with; and a cell that reads two ways."""
    votes, two_faced = dict.fromkeys(_OTHER, 0), None
    for cell in cells:
        if "." in cell or "," in cell:
            point, comma = number(cell, "."), number(cell, ",")
            if point is not None and comma is not None:
                two_faced = two_faced or cell
            elif point is not None or comma is not None:
                votes["." if comma is None else ","] += 1
    return (max(votes, key=votes.__getitem__) if any(votes.values()) else None), two_faced

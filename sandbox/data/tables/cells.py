"""What a cell says: a number, a word, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable

MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "?", "-", "--", "—", "–", "."}
_SPREADSHEET_ERROR = re.compile(r"#[a-z/0]+[!?]?")
_DRESS = str.maketrans({"−": "-", "–": "-"} | dict.fromkeys("$€£¥%", ""))
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)")
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+") for mark in ".,"}
_OTHER = {".": ",", ",": "."}


def plain(text: str) -> str:
    """Names and labels that differ only in letter case or stray spaces are the same."""
    return tidy(text).casefold()


def tidy(text: str) -> str:
    return " ".join(
        unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split()
    )


def is_missing(text: str) -> bool:
    text = plain(text)
    return text in MISSING or bool(_SPREADSHEET_ERROR.fullmatch(text))


def number(text: str, decimal: str) -> float | None:
    """With this decimal mark. Thousands marks, a currency or per cent sign and (−) are dress."""
    text = _SPACE_IN_THOUSANDS.sub("", tidy(text).translate(_DRESS)).strip()
    if text[:1] == "(" and text[-1:] == ")":
        text = "-" + text[1:-1].strip()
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
    return any(number(text, mark) is not None for mark in _OTHER)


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

"""What one cell says: a number with its unit, or a word."""

import math
import re
import unicodedata
from typing import NamedTuple

MISSING = {"", "na", "n/a", "n.a", "nan", "null", "?", "-", "--", "—", "–"}
CURRENCIES = "$€£¥"
OTHER_MARK = {".": ",", ",": "."}
_SPREADSHEET_ERROR = re.compile(r"#[a-z/0]+[!?]?")
_NARROW = {0xFF01 + offset: chr(0x21 + offset) for offset in range(94)}
_IN_NUMBERS = _NARROW | str.maketrans("−–", "--")
_UNIT = re.compile(rf"[{CURRENCIES}%]|(?<=[\d ])([^\W\d_]{{1,4}}(/[^\W\d_]{{1,3}})?|°[CF]?)$")
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}\b)")
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+") for mark in ".,"}


class Cell(NamedTuple):
    # NaN for a word.
    value: float
    # A number's unit, or the word.
    text: str = ""
    # The decimal mark that `value` was read with, if the cell has a point or a comma.
    mark: str = ""
    # That mark could as well be one for thousands, as in 1,250.
    reads_two_ways: bool = False


def parse(text: str) -> Cell:
    digits = (text := tidy(text)).translate(_IN_NUMBERS)
    unit = found[0] if (found := _UNIT.search(digits)) else ""
    if found:
        digits = digits[: found.start()] + digits[found.end() :]
    if "." not in digits and "," not in digits:
        value = number(digits, ".")
        return Cell(math.nan, text) if value is None else Cell(value, unit)
    read = {mark: value for mark in ".," if (value := number(digits, mark)) is not None}
    if not read:
        return Cell(math.nan, text)
    mark = next(mark for mark in read if len(read) == 1 or mark in digits)
    return Cell(read[mark], unit, mark, len(read) == 2)


def number(text: str, decimal: str) -> float | None:
    """Thousands marks are dropped; (5) and 5- are negative."""
    text = _SPACE_IN_THOUSANDS.sub("", text).strip()
    if text[:1] == "(" and text[-1:] == ")":
        text = "-" + text[1:-1].strip()
    elif text[-1:] == "-":
        text = "-" + text[:-1]
    whole, mark, fraction = text.partition(decimal)
    if _GROUPED[OTHER_MARK[decimal]].fullmatch(whole):
        whole = whole.replace(OTHER_MARK[decimal], "")
    if OTHER_MARK[decimal] in whole + fraction or "_" in text:
        return None
    try:
        value = float(f"{whole}.{fraction}" if mark else whole)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def is_number(text: str) -> bool:
    return not math.isnan(parse(text).value)


def is_missing(text: str) -> bool:
    text = plain(text)
    return text in MISSING or bool(_SPREADSHEET_ERROR.fullmatch(text))


def plain(text: str) -> str:
    """Names and labels that differ only in letter case, stray spaces or a full stop are one."""
    return tidy(text).translate(_NARROW).casefold().removesuffix(".")


def tidy(text: str) -> str:
    return " ".join(
        unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split()
    )

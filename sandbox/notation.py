"""Numbers and symbols as people read and type them."""

import csv
import math
import re

from sandbox import limits
from sandbox.errors import InputError

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-()0123456789", "⁻⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹")
_FROM_SUPERSCRIPTS = {raised: plain for plain, raised in _SUPERSCRIPTS.items()}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.]\d{3})+")


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(text: object) -> str:
    return str(text).translate(_SUPERSCRIPTS)


def fixed(value: float, decimals: int = 2) -> str:
    """So many decimals, for numbers that are read side by side."""
    if not abs(value) < 1e5:
        return scientific(value)
    return f"{value:z.{decimals}f}".replace("-", "−")


def scientific(value: float, decimals: int = 1) -> str:
    if not math.isfinite(value):
        return "overflow"
    digits, _, power = f"{value:.{decimals}e}".replace("-", "−", int(value < 0)).partition("e")
    return f"{digits}×10{superscript(int(power))}" if value else "0"


def significant(value: float, digits: int = 3) -> str:
    """So many significant digits, without trailing zeros, for numbers of any size."""
    if not 1e-4 <= abs(value) < 1e6:
        return re.sub(r"\.?0*×", "×", scientific(value, min(max(digits - 1, 1), 5)))
    if abs(value) >= 10 ** (digits - 1):
        return f"{value:.0f}".replace("-", "−")
    return f"{value:.{digits}g}".replace("-", "−")


def rounded(value: float, decimals: int) -> str:
    """At most so many decimals, as one writes by hand; very small numbers keep three digits."""
    if not 10.0 ** (2 - decimals) <= abs(value) < 1e5:
        is_short = value == round(value, decimals) and abs(value) < 1e5
        if not is_short:
            return significant(value, 3 if abs(value) < 1 else decimals)
    text = fixed(value, decimals)
    return text.rstrip("0").rstrip(".") if decimals else text


def percent(share: float) -> str:
    """Never rounds up to 100%: that is kept for every example right."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}"


def roughly(is_estimate: bool) -> str:
    """What stands before a figure that comes from a sample of the rows."""
    return "≈" if is_estimate else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(text: str) -> str:
    """With nothing in it that would break the line, or that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def as_markdown_text(text: str) -> str:
    """So that Markdown shows it as it is."""
    return re.sub(r"([\\`*_\[\]<>&!#|~$])", r"\\\1", one_line(text))


def as_python(text: str) -> str:
    """A number as people write it, in the spelling that Python reads."""
    plain = "".join(text.split()).replace("−", "-").replace(",", ".")
    return re.sub(r"[×x*]10(\^|(?=[⁻⁰¹²³⁴-⁹]))", "e", plain).translate(_FROM_SUPERSCRIPTS)


def parse_number(text: str) -> float:
    """Read `0.5`, `0,5`, `1/2`, `−3`, `1e-3` or `1×10⁻³`."""
    top, slash, bottom = as_python(text).partition("/")
    try:
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f'"{text[:40]}" is not a number; try 0.5, 0,5 or 1/2')
    return value


def parse_count(text: str) -> int:
    """Read a whole number, with or without separators between its thousands."""
    digits = "".join(text.split())
    if _THOUSANDS.fullmatch(digits):
        digits = re.sub("[,.]", "", digits)
    if not re.fullmatch(r"\d{1,18}", digits):
        raise InputError(f'"{text[:40]}" is not a whole number of 0 or more')
    return int(digits)


def parse_share(text: str) -> float:
    """Read `30%`, `30` or `0.3`. Without a per cent sign, 1 is the whole."""
    value = parse_number(text.replace("%", ""))
    return value / 100 if "%" in text or value > 1 else value


def parse_widths(text: str) -> list[int]:
    """Read `4, 2`, `4-2` or `8 x 16`, which is eight layers of 16. Nothing, or 0, is no layers."""
    widths: list[int] = []
    for part in re.split(r"[,;\s]+|(?<=\d)-", re.sub(r"\s*[x×*]\s*", "x", text.lower())):
        if part:
            times, cross, width = part.rpartition("x")
            count = parse_count(times) if cross else 1
            limits.require(len(widths) + count, limits.LAYERS, "layers")
            widths += [parse_count(width)] * count
    return [] if widths == [0] else widths


def parse_size(text: str) -> tuple[int, int]:
    """Read `1600x900` or `1600 × 900`."""
    if len(sides := re.split(r"[x×*]", text.lower())) != 2:
        raise InputError(f'"{text[:40]}" is not a width and a height, such as 1600x900')
    return parse_count(sides[0]), parse_count(sides[1])


def number_text(value: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(value + 0.0).removesuffix(".0")


def parse_seeds(text: str) -> list[int]:
    """Read `0-7`, `3` or `1,4,10-12`."""
    seeds: list[int] = []
    for part in text.replace("–", "-").split(","):
        first, dash, last = part.partition("-")
        span = range(parse_count(first), parse_count(last if dash else first) + 1)
        if not span:
            raise InputError(f'"{part[:40]}" runs backwards')
        limits.require(len(seeds) + len(span), limits.RUNS, "seeds")
        seeds += span
    return seeds


def parse_words(text: str) -> tuple[str, ...]:
    """With commas between them; one that holds a comma goes in quotation marks."""
    words = next(csv.reader([one_line(text)], skipinitialspace=True), [])
    return tuple(dict.fromkeys(filter(None, map(str.strip, words))))

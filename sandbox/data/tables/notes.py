"""What the reader tells the user."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

MOST_LISTED = 8


class Note(NamedTuple):
    text: str
    # For a guess, the command's option that overrules it. The window has a control instead.
    option: str = ""

    def __str__(self) -> str:
        return f"{self.text} To overrule: {self.option}" if self.option else self.text


def listed(items: Iterable[str], count: int, separator: str = ", ") -> str:
    """The first few of `count` items."""
    first = separator.join(islice(items, MOST_LISTED))
    return f"{first}{separator}and {count - MOST_LISTED:,} more" if count > MOST_LISTED else first


def quoted(words: Sequence[str]) -> str:
    return listed((f'"{word[:40]}"' for word in words), len(words))

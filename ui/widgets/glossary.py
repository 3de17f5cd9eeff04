"""The glossary. Whatever shows text looks its terms up here, to explain them on hover."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import msgspec

from resources import FOLDER

MOST_EXPLAINED = 4
_WORD_START, _WORD_END = re.compile(r"(?<![a-z])\S"), re.compile("(?:e?s)?(?![a-z])")


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    meaning: str
    # Other ways in which the screen writes it. Letter case and a plural s do not matter.
    also: tuple[str, ...] = ()


class Mention(NamedTuple):
    start: int
    end: int
    term: str


@cache
def entries() -> dict[str, Entry]:
    return msgspec.toml.decode((FOLDER / "glossary.toml").read_bytes(), type=dict[str, Entry])


def mentions(text: str) -> list[Mention]:
    """The longest spelling at each place, so that "learning rate" is not taken for "rate"."""
    text, spellings, found = text.lower(), _spellings(), list[Mention]()
    for start in (word.start() for word in _WORD_START.finditer(text)):
        if found and start < found[-1].end:
            continue
        for way, term in (
            *spellings.get(text[start : start + 2], ()),
            *spellings.get(text[start], ()),
        ):
            if text.startswith(way, start) and (end := _WORD_END.match(text, start + len(way))):
                found.append(Mention(start, end.end(), term))
                break
    return found


def explained(text: str) -> list[str]:
    """A sentence for each of its first few terms."""
    terms = list(dict.fromkeys(mention.term for mention in mentions(text)))
    return [sentence(term) for term in terms[:MOST_EXPLAINED]]


def sentence(term: str) -> str:
    return f"{term}: {entries()[term].meaning}"


def as_markdown() -> str:
    terms = sorted(entries(), key=str.casefold)
    return "\n\n".join(
        ["# Glossary", *(f"**{term}**: {entries()[term].meaning}" for term in terms)]
    )


@cache
def _spellings() -> dict[str, list[tuple[str, str]]]:
    """With their terms, by their first two letters. One pattern of all would compile slowly."""
    terms = {way.lower(): term for term, each in entries().items() for way in (term, *each.also)}
    spellings = defaultdict(list)
    for way in sorted(terms, key=len, reverse=True):
        spellings[way[:2]].append((way, terms[way]))
    return spellings

"""The glossary. Whatever shows text looks its terms up here, to explain them on hover."""

import re
from functools import cache
from typing import NamedTuple

import msgspec

from resources import FOLDER

MOST_EXPLAINED = 4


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
    pattern, terms = _spellings()
    return [Mention(*found.span(), terms[found[1]]) for found in pattern.finditer(text.lower())]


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
def _spellings() -> tuple[re.Pattern[str], dict[str, str]]:
    terms = {way.lower(): term for term, each in entries().items() for way in (term, *each.also)}
    # The longest first, so that "learning rate" is not taken for "rate".
    ways = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    return re.compile(rf"(?<![a-z])({ways})(?:e?s)?(?![a-z])"), terms

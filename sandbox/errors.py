"""The one kind of error that is the user's to fix."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

NO_MEMORY = "there is not enough memory for this"


class InputError(ValueError):
    """Bad input. The message names the place and the cause, and is fit to show as it is."""

    @property
    def sentence(self) -> str:
        text = str(self)
        return f"{text[0].upper()}{text[1:]}{'' if text.endswith('?') else '.'}"


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a place in front of the message of any `InputError` from inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def choose(name: str, known: Collection[str], what: str) -> str:
    """The entry of `known` that `name` spells, in any letter case and with - or a space for _."""
    spellings = {_plain(entry): entry for entry in known}
    if _plain(name) in spellings:
        return spellings[_plain(name)]
    raise InputError(unknown(name, known, what))


def unknown(name: str, known: Collection[str], what: str) -> str:
    """Say that `name` is not one of `known`, and what was probably meant."""
    from difflib import get_close_matches

    nearest = get_close_matches(name[:60].lower(), known, n=1)
    advice = f'did you mean "{nearest[0]}"?' if nearest else f"use one of {', '.join(known)}"
    return f'unknown {what} "{name[:60]}"; {advice}'


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))

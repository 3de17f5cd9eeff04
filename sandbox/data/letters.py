"""Items of text, such as names, as examples of which letter comes next."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sandbox import limits
from sandbox.arrays import Array, Indexes
from sandbox.data.dataset import Column, Dataset, split
from sandbox.data.kinds import END, Letters
from sandbox.errors import InputError
from sandbox.notation import counted

USUAL_CONTEXT, HELD_OUT_SHARE, FEWEST_TO_HOLD_OUT = 3, 0.1, 20
SPACE = "␣"


def as_letters(text: str) -> str:
    """In lower case, with each accent joined to its letter, and with spaces that can be seen."""
    plain = unicodedata.normalize("NFC", text.lower())
    return "".join(
        SPACE if c.isspace() or c == END else c for c in plain if c.isspace() or c.isprintable()
    )


def from_text(text: str, context: int, share: float | None, seed: int) -> tuple[Dataset, list[str]]:
    """Each line is an item. Gives notes on what was left out."""
    lines = [item for line in text.splitlines() if (item := as_letters(" ".join(line.split())))]
    # An item on both sides would make the held-out loss look better than it is.
    items, notes = list(dict.fromkeys(lines)), []
    if repeats := len(lines) - len(items):
        notes.append(f"Left out {counted(repeats, 'repeated item')}.")
    most = min(limits.CLASSES, limits.UNITS // Letters(context).context) - 1
    common = {letter for letter, _ in Counter("".join(items)).most_common(most)}
    kept = [item for item in items if common.issuperset(item)]
    if len(kept) < len(items):
        notes.append(
            f"Left out {counted(len(items) - len(kept), 'item')} with a letter that is not "
            f"among the {most} commonest."
        )
    if not kept:
        raise InputError(notes[-1] if items else "there is no text in it")
    usual = HELD_OUT_SHARE * (len(kept) >= FEWEST_TO_HOLD_OUT)
    return split(from_items(kept, context), usual if share is None else share, seed), notes


def from_items(items: Sequence[str], context: int) -> Dataset:
    """A row for each letter, and one for each item's end."""
    kind, stream = Letters(context), "".join(END * context + item + END for item in items)
    alphabet = (END, *sorted(set(stream) - {END}))
    limits.require(len(alphabet), limits.CLASSES, "different letters")
    limits.require(
        context * len(alphabet) * sum(len(item) + 1 for item in items), limits.CELLS, "cells"
    )
    numbers = {letter: at for at, letter in enumerate(alphabet)}
    codes = np.array([numbers[letter] for letter in stream])
    is_target = np.concatenate([np.arange(context + len(item) + 1) >= context for item in items])
    places = np.flatnonzero(is_target)
    x = one_hot(codes[places[:, None] + np.arange(-context, 0)], len(alphabet))
    names = [f"{back} back" if back > 1 else "last" for back in range(context, 0, -1)]
    columns = tuple(Column(name, alphabet) for name in names)
    y = codes[places, None].astype(float)
    return Dataset(
        x, y, np.zeros(len(x), bool), alphabet, columns=columns, target_names=("next",), kind=kind
    )


def one_hot(contexts: Indexes, letters: int) -> Array:
    """A row of inputs for each row of letters' numbers."""
    return np.eye(letters, dtype=np.float32)[contexts].reshape(len(contexts), -1)  # type: ignore[return-value]


def context_of(data: Dataset, beginning: str) -> list[int]:
    """The numbers of its last few letters."""
    if not isinstance(data.kind, Letters):
        raise InputError("this network does not predict letters; make one with --text, or on names")
    letters = END * data.kind.context + as_letters(beginning)
    if strangers := [letter for letter in letters if letter not in data.classes]:
        raise InputError(f'the network has never seen "{strangers[0]}"')
    return [data.classes.index(letter) for letter in letters[-data.kind.context :]]


def items_of(data: Dataset) -> list[str]:
    """Those that its targets spell."""
    return "".join(data.classes[label] for label in data.labels.tolist()).split(END)[:-1]


def typed_example(data: Dataset, beginning: str) -> tuple[float, ...]:
    """The inputs that follow from the beginning of an item."""
    return tuple(one_hot(np.array([context_of(data, beginning)]), len(data.classes))[0].tolist())

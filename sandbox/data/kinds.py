"""Kinds of data other than points. Each says what its inputs are, and how an example is shown."""

from dataclasses import dataclass
from typing import Literal

from sandbox import limits
from sandbox.arrays import Array
from sandbox.errors import InputError

# It stands before an item's first letter, and after its last.
END = "¶"
MOST_CONTEXT = 8
Ink = Literal["dark", "light", "either"]


@dataclass(frozen=True)
class Pictures:
    """The inputs are grey pixels, row by row, from 0 for the paper to 1 for full ink."""

    height: int
    width: int
    # What is ink in a picture file. "either" takes whatever differs from its border.
    ink: Ink = "either"
    # What a table's cell holds for full ink.
    brightest: float = 255.0
    # As in MNIST: a drawing fills 20 pixels of 28, with its centre of mass in the middle.
    is_centred: bool = False
    # The targets are the pixels themselves.
    reconstructs: bool = False

    noun = "picture"
    # Whether a table of the examples has a column for each input.
    has_columns = False

    def __post_init__(self) -> None:
        if min(self.height, self.width) < 2 or not self.brightest > 0:
            raise InputError("a picture needs at least 2 × 2 pixels, and ink above 0")
        limits.require(self.height * self.width, limits.UNITS, "pixels")

    def sheet(self, inputs: int) -> tuple[int, int]:
        """The rows and columns in which a number for each input makes a picture."""
        return self.height, self.width

    def glyph(self, x: Array, _classes: tuple[str, ...]) -> Array | str:
        return x.reshape(self.height, self.width)

    def describe(self, _inputs: int) -> str:
        return f"{self.width} × {self.height} pixels"


@dataclass(frozen=True)
class Letters:
    """The inputs are the last few letters, each as a 1 among 0s. The classes are the letters."""

    context: int

    noun = "example"
    has_columns = True
    reconstructs = False

    def __post_init__(self) -> None:
        if not 1 <= self.context <= MOST_CONTEXT:
            raise InputError(f"the context must be from 1 to {MOST_CONTEXT} letters")

    def sheet(self, inputs: int) -> tuple[int, int]:
        return self.context, inputs // self.context

    def glyph(self, x: Array, classes: tuple[str, ...]) -> Array | str:
        return "".join(classes[at] for at in x.reshape(self.context, -1).argmax(axis=1))

    def describe(self, _inputs: int) -> str:
        return f"the last {self.context} letters" if self.context > 1 else "the last letter"


Kind = Pictures | Letters

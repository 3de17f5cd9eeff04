"""Real data that comes with the program."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sandbox.arrays import Indexes
from sandbox.data import letters
from sandbox.data.dataset import Dataset, numbered_classes
from sandbox.data.kinds import Pictures
from sandbox.data.pictures.examples import Greys, labelled
from sandbox.work import finish

FOLDER = Path(__file__).parent / "built_in"
PENGUINS = FOLDER / "penguins.csv"
PENGUIN_TARGET = "species"
PENGUIN_INPUTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


class RealData(NamedTuple):
    label: str
    # From the held-out share, if one is given, and the seed that picks those rows.
    make: Callable[[float | None, int], Dataset]
    credit: str

    def credited(self, data: Dataset) -> Dataset:
        return replace(data, name=self.label, credit=self.credit)


@cache
def digit_greys() -> Greys:
    """Project files refer to these by their order, which must never change."""
    from PIL import Image

    # A row of the sheet has the digits 0 to 9.
    with Image.open(FOLDER / "digits.png") as sheet:
        return np.asarray(sheet).reshape(-1, 28, 10, 28).swapaxes(1, 2).reshape(-1, 28 * 28)


def digit_labels() -> Indexes:
    return np.arange(len(digit_greys())) % 10


def name_items() -> list[str]:
    return (FOLDER / "names.txt").read_text(encoding="utf-8").split()


def names(share: float | None, seed: int, context: int = letters.USUAL_CONTEXT) -> Dataset:
    return letters.from_text("\n".join(name_items()), context, share, seed)[0]


def _digits(share: float | None, seed: int) -> Dataset:
    return labelled(
        digit_greys(), digit_labels(), numbered_classes(10), Pictures(28, 28), share, seed
    )


def _penguins(share: float | None, seed: int) -> Dataset:
    """It is read like any table of the user's."""
    from sandbox.data.tables.examples import make_dataset
    from sandbox.data.tables.roles import Wishes, plan
    from sandbox.data.tables.source import from_text
    from sandbox.data.tables.table import read_table

    table = finish(read_table(from_text(PENGUINS.read_text(encoding="utf-8"))))
    wishes = Wishes((table.find(PENGUIN_TARGET),), tuple(map(table.find, PENGUIN_INPUTS)))
    return make_dataset(plan(table, wishes), share, seed)[0]


REAL = {
    "penguins": RealData(
        "Penguins",
        _penguins,
        "Palmer penguins: collected by Kristen Gorman and the Palmer Station LTER; "
        "published by Allison Horst, Alison Hill and Kristen Gorman (2020), CC0.",
    ),
    "digits": RealData(
        "Digits",
        _digits,
        "5,000 of the MNIST digits, by Yann LeCun and Corinna Cortes, CC BY-SA 3.0.",
    ),
    "names": RealData(
        "Names", names, "The first names of the 1990 United States census; public domain."
    ),
}


def real_dataset(name: str, share: float | None = None, seed: int = 0) -> Dataset:
    return REAL[name].credited(REAL[name].make(share, seed))

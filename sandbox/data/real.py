"""Real data that comes with the program. It is read like any table of the user's."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sandbox.data.dataset import Dataset
from sandbox.data.tables.examples import make_dataset
from sandbox.data.tables.roles import Wishes, plan
from sandbox.data.tables.source import from_text
from sandbox.data.tables.table import read_table
from sandbox.work import finish

FOLDER = Path(__file__).parent


class RealData(NamedTuple):
    label: str
    path: Path
    target: str
    inputs: tuple[str, ...]
    credit: str

    def credited(self, data: Dataset) -> Dataset:
        return replace(data, name=self.label, credit=self.credit)


REAL = {
    "penguins": RealData(
        "Penguins",
        FOLDER / "penguins.csv",
        "species",
        ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"),
        "Palmer penguins: collected by Kristen Gorman and the Palmer Station LTER; "
        "published by Allison Horst, Alison Hill and Kristen Gorman (2020), CC0.",
    )
}


def real_dataset(name: str) -> Dataset:
    real = REAL[name]
    table = finish(read_table(from_text(real.path.read_text(encoding="utf-8"))))
    wishes = Wishes((table.find(real.target),), tuple(map(table.find, real.inputs)))
    data, _ = make_dataset(plan(table, wishes))
    return real.credited(data)

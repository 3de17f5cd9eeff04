"""A dataset of pictures. Pixels are kept as the 256 greys that a picture file has."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sandbox import limits
from sandbox.arrays import Array, Indexes
from sandbox.data.dataset import Dataset, split
from sandbox.data.kinds import Pictures
from sandbox.errors import InputError

Greys = NDArray[np.uint8]
HELD_OUT_SHARE, FEWEST_TO_HOLD_OUT = 0.2, 20


def to_inputs(greys: Greys) -> Array:
    """A row for each picture. They are singles: 60,000 of doubles would take 376 MB a copy."""
    limits.require(greys.size, limits.CELLS, "pixels")
    return greys.reshape(len(greys), -1) / np.float32(255)


def to_greys(x: Array) -> Greys:
    greys = np.empty(x.shape, np.uint8)
    for start in range(0, len(x), 1024):
        greys[start : start + 1024] = np.rint(np.clip(x[start : start + 1024], 0, 1) * 255)
    return greys


def labelled(
    greys: Greys,
    labels: Indexes,
    classes: tuple[str, ...],
    kind: Pictures,
    share: float | None,
    seed: int,
) -> Dataset:
    if not 2 <= len(classes) <= limits.CLASSES:
        raise InputError(
            f"pictures need from 2 to {limits.CLASSES} classes, and these have {len(classes)}"
        )
    kind = replace(kind, is_centred=_are_centred(greys.reshape(-1, kind.height, kind.width)))
    y, none = labels[:, None].astype(float), np.zeros(len(greys), bool)
    usual = HELD_OUT_SHARE * (len(greys) >= FEWEST_TO_HOLD_OUT)
    return split(
        Dataset(to_inputs(greys), y, none, classes, kind=kind),
        usual if share is None else share,
        seed,
    )


def reconstructing(data: Dataset) -> Dataset:
    """For an autoencoder: each picture is its own target."""
    assert isinstance(data.kind, Pictures)
    return replace(
        data, y=data.x, classes=(), target_names=(), kind=replace(data.kind, reconstructs=True)
    )


def centres_of_mass(pictures: NDArray[np.number]) -> Array:
    """A row and a column for each."""
    profiles = pictures.sum(axis=2, dtype=float), pictures.sum(axis=1, dtype=float)
    return np.column_stack(
        [p @ np.arange(p.shape[1]) / np.maximum(p.sum(axis=1), 1e-9) for p in profiles]
    )


def _are_centred(pictures: Greys) -> bool:
    few = pictures[:: max(1, len(pictures) // 500)]
    if few.shape[1:] != (28, 28) or few[:, [0, -1]].mean() > 2:
        return False
    return bool(np.median(np.abs(centres_of_mass(few) - 14)) < 0.5)

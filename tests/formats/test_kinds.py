"""Pictures and text in the project file."""

import json
from dataclasses import replace

import numpy as np
import pytest

from sandbox.data import letters
from sandbox.data.kinds import Pictures
from sandbox.data.pictures.examples import labelled, reconstructing
from sandbox.engine.design import state_for
from sandbox.errors import InputError
from tests.helpers import decode, encode, trained

GREYS = np.random.default_rng(0).integers(0, 256, (30, 3, 5), np.uint8)
PICTURES = labelled(GREYS, np.arange(30) % 3, ("a", "b", "c"), Pictures(3, 5, "dark"), 0.2, 0)
TEXT, _ = letters.from_text("öl\n東京\nnew york\nolé\n=1", 2, 0.2, 0)
DATA = {
    "pictures": PICTURES,
    "pictures that are no whole greys": replace(PICTURES, x=PICTURES.x.astype(float) / 7),
    "an autoencoder's pictures": reconstructing(PICTURES),
    "text": TEXT,
    "text with rows left out": TEXT.rows(np.arange(1, len(TEXT) - 1)),
}


@pytest.mark.parametrize("data", DATA.values(), ids=DATA)
def test_it_comes_back_whole_and_trains_on_alike(data):
    state = trained(state_for(data, [3]), 4)
    opened = decode(encode(state))
    assert (opened.data.kind, opened.data.classes) == (data.kind, data.classes)
    for part in ("x", "y", "held_out"):
        assert np.array_equal(getattr(opened.data, part), getattr(data, part))
    ends = (trained(each, 5).network.parameters for each in (state, opened))
    assert np.array_equal(*ends)


@pytest.mark.parametrize(
    "damage",
    [
        lambda pictures: pictures.update(pixels=pictures["pixels"][:40]),
        lambda pictures: pictures.update(pixels="AAAA"),
        lambda pictures: pictures.update(width=7),
    ],
)
def test_damaged_pixels_are_named(damage):
    file = json.loads(encode(state_for(PICTURES, [3])))
    damage(file["data"]["pictures"])
    with pytest.raises(InputError, match=r"data\.pictures\.pixels: they are damaged"):
        decode(json.dumps(file).encode())

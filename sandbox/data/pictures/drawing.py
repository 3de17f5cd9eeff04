"""Strokes and scans, brought to the size and the place that a network knows."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFilter

from sandbox.arrays import Array, Mask
from sandbox.data.kinds import Pictures
from sandbox.data.pictures.examples import Greys, centres_of_mass, to_inputs

# MNIST's digits were fitted into a box of 20 pixels, and their strokes are about this thick.
SIDE, BOX, PEN = 28, 20, 2.5
# Strokes are drawn this many times too large, and then averaged down.
FINER = 8
# Of the strongest ink in a scan, what is still taken for paper.
PAPER = 0.3
# In greys above the paper, the least that is full ink; and of all the ink, the most that is dirt.
FAINTEST, SPECK = 40, 0.03


def from_strokes(strokes: Sequence[Array], kind: Pictures) -> Greys:
    """Each stroke is rows of (x, y), from 0 to 1 across and down the pad."""
    size = np.array([kind.width, kind.height])
    pen, lines = max(PEN * size.min() / SIDE, 1), [stroke * size for stroke in strokes]
    if kind.is_centred and lines:
        # The pen keeps its width, so a small drawing and a large one come out alike.
        low, high = np.vstack(lines).min(axis=0), np.vstack(lines).max(axis=0)
        scale = (BOX - pen) / max((high - low).max(), 1)
        lines = [(line - (low + high) / 2) * scale + SIDE / 2 for line in lines]
    draw = ImageDraw.Draw(image := Image.new("L", (kind.width * FINER, kind.height * FINER)))
    for points in ([(x, y) for x, y in (line * FINER).tolist()] for line in lines):
        draw.line(points, 255, round(pen * FINER))
        for point in points:
            draw.circle(point, pen * FINER / 2 - 0.5, 255)
    image = image.reduce(FINER)
    return _by_centre_of_mass(image) if kind.is_centred else np.asarray(image)


def centred(scan: Image.Image) -> Greys:
    """`scan` is grey, with light ink."""
    pixels = np.asarray(scan, float) - _paper(scan)
    strength = pixels / max(pixels.max(), FAINTEST)
    strength[strength <= PAPER] = 0
    for turned in (strength, strength.T):
        turned[_are_specks(turned.sum(axis=1))] = 0
    ink = Image.fromarray((255 * strength).astype(np.uint8))
    image = Image.new("L", (SIDE, SIDE))
    if box := ink.getbbox():
        ink = ink.crop(box)
        sides = (max(1, round(side * BOX * FINER / max(ink.size))) for side in ink.size)
        ink = ink.resize((next(sides), next(sides)), Image.Resampling.BILINEAR)
        large = Image.new("L", (SIDE * FINER, SIDE * FINER))
        large.paste(ink, ((large.width - ink.width) // 2, (large.height - ink.height) // 2))
        image = _thickened(large).reduce(FINER)
    return _by_centre_of_mass(image)


def _paper(scan: Image.Image) -> Array:
    """Its grey at each pixel: a plane, for a photographed page is lit more on one side."""
    greys = np.asarray(scan.resize((SIDE, SIDE), Image.Resampling.BOX), float).ravel()
    places = np.column_stack(
        [*(np.indices((SIDE, SIDE)).reshape(2, -1) + 0.5) / SIDE, np.ones(SIDE**2)]
    )
    above = greys
    for _ in range(3):
        is_paper = above <= np.median(above)
        down, across, level = plane = np.linalg.lstsq(places[is_paper], greys[is_paper])[0]
        above = greys - places @ plane
    paper: Array = np.add.outer(
        np.linspace(0, down, scan.height), np.linspace(0, across, scan.width)
    )
    return paper + float(level)


def _are_specks(ink: Array) -> Mask:
    """Given each row's ink: the rows of bands between blank ones that hold next to none of it."""
    bands = np.cumsum(ink == 0)
    return np.asarray(np.bincount(bands, ink)[bands] < SPECK * ink.sum())


def _thickened(large: Image.Image) -> Image.Image:
    """A fine pen on a large sheet would fade to nothing at this size."""
    pixels = np.asarray(large) > 127 * PAPER
    outline = np.count_nonzero(np.diff(pixels, axis=0)) + np.count_nonzero(np.diff(pixels, axis=1))
    # A line's outline, counted along both axes, is on average 2.5 times its length.
    reach = round((PEN * FINER - 2.5 * np.count_nonzero(pixels) / (outline or 1)) / 2)
    solid = Image.fromarray(pixels.astype(np.uint8) * 255)
    return solid.filter(ImageFilter.MaxFilter(2 * reach + 1)) if reach > 2 else large


def _by_centre_of_mass(image: Image.Image) -> Greys:
    down, across = np.round(SIDE / 2 - centres_of_mass(np.asarray(image)[None])[0]).astype(int)
    moved = Image.new("L", image.size)
    moved.paste(image, (int(across), int(down)))
    return np.asarray(moved)


def as_example(strokes: Iterable[ArrayLike], kind: Pictures) -> tuple[float, ...]:
    """The inputs that a drawing gives."""
    greys = from_strokes([np.array(stroke) for stroke in strokes], kind)
    return tuple(to_inputs(greys[None])[0].tolist())

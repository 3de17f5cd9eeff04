"""Picture files, made grey and brought to one size."""

import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from sandbox import limits
from sandbox.data.dataset import Dataset
from sandbox.data.kinds import Ink, Pictures
from sandbox.data.pictures import PICTURE_SUFFIXES
from sandbox.data.pictures.drawing import centred
from sandbox.data.pictures.examples import Greys, labelled
from sandbox.data.tables.notes import listed
from sandbox.errors import InputError
from sandbox.notation import counted
from sandbox.work import Work

# Only these readers are tried, whatever a file holds. Others may start programs of their own.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
# Pictures that are all of one size, up to the first, keep it. Others are brought to the second.
LARGEST_KEPT, USUAL_SIDE = 32, 28
SAMPLE = 30


def files_in(folder: Path) -> list[Path]:
    """Also those in its subfolders, but none that is hidden."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() in PICTURE_SUFFIXES)
    return sorted(
        path for path in found if not any(map(_is_hidden, path.relative_to(folder).parts))
    )


def from_folder(
    folder: Path, size: tuple[int, int] | None, share: float | None, seed: int
) -> Work[tuple[Dataset, list[str]]]:
    """Each subfolder is a class. `size` is a width and a height."""
    paths = files_in(folder)
    loose = [path for path in paths if path.parent == folder]
    if not (paths := [path for path in paths if path.parent != folder]):
        raise InputError("it needs a subfolder of pictures for each class, named after the class")
    kind = _kind_for(paths[:: max(1, len(paths) // SAMPLE)], size)
    limits.require(len(paths) * kind.height * kind.width, limits.CELLS, "pixels")
    greys, names, unread = [], [], []
    for at, path in enumerate(paths):
        try:
            greys.append(read_picture(path, kind))
            names.append(path.relative_to(folder).parts[0])
        except InputError:
            unread.append(path)
        yield at / len(paths)
    classes = tuple(
        sorted(set(names), key=lambda name: name.zfill(20) if name.isdecimal() else name)
    )
    labels = np.array([classes.index(name) for name in names], np.intp)
    notes = [
        f"The pictures are made grey and {kind.width} × {kind.height}. To overrule: "
        "--pictures WIDTHxHEIGHT"
    ] * (not size)
    for left_out, why in ((unread, "that cannot be read"), (loose, "in no subfolder")):
        if left_out:
            named = listed((path.name for path in left_out), len(left_out))
            notes.append(f"Left out {counted(len(left_out), 'file')} {why}: {named}.")
    return labelled(np.array(greys), labels, classes, kind, share, seed), notes


def read_picture(path: Path, kind: Pictures) -> Greys:
    """As the network's own pictures are: of their size, and with their idea of ink."""
    image = _opened(path)
    if (_ink(image) if kind.ink == "either" else kind.ink) == "dark":
        image = ImageOps.invert(image)
    size = kind.width, kind.height
    if kind.is_centred and image.size != size:
        return centred(image)
    return np.asarray(
        image.resize(
            size, Image.Resampling.BOX if image.width > size[0] else Image.Resampling.BILINEAR
        )
    )


def _opened(path: Path) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as file:
            # A JPEG can be read at an eighth of its size, which is many times faster.
            file.draft("L", (8 * USUAL_SIDE, 8 * USUAL_SIDE))
            image = ImageOps.exif_transpose(file)
            if image.mode.startswith("I"):
                return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            if not image.has_transparency_data:
                return image.convert("L")
            image, paper = image.convert("RGBA"), Image.new("RGBA", image.size, "white")
            grey = Image.alpha_composite(paper, image).convert("L")
            # White ink on a clear ground would vanish on the paper.
            is_blank = np.asarray(grey).min() > 240
            return ImageOps.invert(image.getchannel("A")) if is_blank else grey
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(f"{path}: cannot read it as a picture") from None


def _kind_for(sample: list[Path], size: tuple[int, int] | None) -> Pictures:
    sizes, inks = set[tuple[int, int]](), Counter[Ink]()
    for path in sample:
        try:
            image = _opened(path)
        except InputError:
            continue
        sizes.add(image.size)
        inks[_ink(image)] += 1
    if not inks:
        raise InputError("none of its pictures can be read")
    own = sizes.pop() if len(sizes) == 1 else None
    width, height = size or (own if own and max(own) <= LARGEST_KEPT else (USUAL_SIDE, USUAL_SIDE))
    # Photographs have dark borders too, and would look like negatives.
    return Pictures(height, width, "light" if inks["light"] >= 0.9 * inks.total() else "dark")


def _ink(image: Image.Image) -> Ink:
    pixels = np.asarray(image)
    border = np.median(np.append(pixels[[0, -1]], pixels[:, [0, -1]]))
    return "light" if border < (int(pixels.min()) + int(pixels.max())) / 2 else "dark"


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"

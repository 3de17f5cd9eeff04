"""Inputs that no default was tuned to, of any size."""

import numpy as np
from PIL import Image, ImageDraw


def table(folder, rows):
    """Numbers of several sizes, a category, gaps, and three classes."""
    random = np.random.default_rng(rows)
    x = random.standard_normal((rows, 8))
    grade = np.digitize(x[:, 0] * x[:, 1] + x[:, 2] + 0.2 * x[:, 7], [-0.6, 0.6])
    cells = np.char.mod("%.4g", x * 10.0 ** np.arange(-2, 6))
    cells[random.random(x.shape) < 0.02] = ""
    soil = random.choice(["clay", "loam", "sand", "silt"], rows)
    body = np.column_stack([cells, soil, np.array(["low", "middle", "high"])[grade]])
    names = ",".join([*(f"reading {n}" for n in range(1, 9)), "soil", "grade"])
    np.savetxt(path := folder / f"field-{rows}.csv", body, "%s", ",", header=names, comments="")
    return path


def pictures(folder, count):
    """Polygons of three to six corners, anywhere on 48 × 48 pixels."""
    random, root = np.random.default_rng(count), folder / f"shapes-{count}"
    for at in range(count):
        corners, image = 3 + at % 4, Image.new("L", (48, 48), "white")
        circle = *random.uniform(20, 28, 2), random.uniform(12, 19)
        ImageDraw.Draw(image).regular_polygon(circle, corners, random.uniform(-15, 15), "black")
        (own := root / f"{corners} corners").mkdir(parents=True, exist_ok=True)
        image.save(own / f"{at}.png")
    return root


def text(folder, lines):
    """Words of two to four syllables."""
    random = np.random.default_rng(lines)
    syllables = [a + b for a in [*"bdfgklmnprstvz", "ch", "st"] for b in [*"aeiou", "en", "ar"]]
    words = ("".join(random.choice(syllables, random.integers(2, 5))) for _ in range(lines))
    (path := folder / f"words-{lines}.txt").write_text("\n".join(words), encoding="utf-8")
    return path

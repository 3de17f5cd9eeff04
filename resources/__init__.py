"""Files that ship with the program: examples, icons, the font and the style sheet."""

import json
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


def example_files() -> list[Path]:
    """In the order of the menu. The first is what a new window shows."""
    return sorted((FOLDER / "examples").glob("*.json"))


def lesson_files() -> list[Path]:
    """In the order of the course."""
    return sorted((FOLDER / "lessons").glob("*.json"))


def manual_pages() -> list[Path]:
    """A wheel carries docs/ in here; a checkout has it one folder up."""
    docs = next(place for place in (FOLDER / "docs", FOLDER.parent / "docs") if place.is_dir())
    names = (
        "window",
        "teaching",
        "own-data",
        "pictures-and-words",
        "exports",
        "mathematics",
        "command-and-api",
        "file-format",
    )
    return [docs / f"{name}.md" for name in names]


@cache
def example_titles() -> dict[Path, str]:
    return {path: json.loads(path.read_bytes())["title"] for path in example_files()}

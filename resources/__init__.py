"""Files that ship with the program: examples, icons, the font and the style sheet."""

import json
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent


def example_files() -> list[Path]:
    """In the order of the menu. The first is what a new window shows."""
    return sorted((FOLDER / "examples").glob("*.json"))


class Lesson(NamedTuple):
    path: Path
    part: str
    title: str
    # Its pages that have a goal or a question.
    tasks: int


def lesson_files() -> list[Path]:
    """In the order of the course."""
    return list(_parts())


@cache
def _parts() -> dict[Path, str]:
    """For each lesson, the part of the course that it is in."""
    parts = tomllib.loads((FOLDER / "lessons" / "course.toml").read_text(encoding="utf-8"))
    return {FOLDER / "lessons" / f"{name}.json": part for part in parts for name in parts[part]}


@cache
def course() -> list[Lesson]:
    lessons = []
    for path, part in _parts().items():
        content = json.loads(path.read_bytes())
        pages = [content["exercise"], *content["exercise"].get("more_pages", [])]
        tasks = sum("goal" in page or "questions" in page for page in pages)
        lessons.append(Lesson(path, part, content["title"], tasks))
    return lessons


def manual_pages() -> list[Path]:
    """A wheel carries docs/ in here; a checkout has it one folder up."""
    docs = next(place for place in (FOLDER / "docs", FOLDER.parent / "docs") if place.is_dir())
    names = (
        "window",
        "teaching",
        "homework",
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

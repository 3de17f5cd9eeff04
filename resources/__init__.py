"""Files that ship with the program: examples, icons, the font and the style sheet."""

from pathlib import Path

FOLDER = Path(__file__).parent


def example_files() -> list[Path]:
    """In the order of the menu. The first is what a new window shows."""
    return sorted((FOLDER / "examples").glob("*.json"))


def lesson_files() -> list[Path]:
    """In the order of the course."""
    return sorted((FOLDER / "lessons").glob("*.json"))

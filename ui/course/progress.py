"""How far the learner has come in each lesson, kept between launches."""

from pathlib import Path

from PySide6.QtCore import QSettings


def pages_met(lesson: Path) -> set[int]:
    return {
        int(page)
        for page in str(QSettings().value(_key(lesson, "met"), "")).split()
        if page.isdecimal()
    }


def note_met(lesson: Path, page: int) -> None:
    if page not in (met := pages_met(lesson)):
        QSettings().setValue(_key(lesson, "met"), " ".join(map(str, sorted({*met, page}))))


def last_page(lesson: Path) -> int:
    text = str(QSettings().value(_key(lesson, "page"), 0))
    return int(text) if text.isdecimal() else 0


def note_page(lesson: Path, page: int) -> None:
    QSettings().setValue(_key(lesson, "page"), page)


def _key(lesson: Path, name: str) -> str:
    return f"lessons/{lesson.stem}/{name}"

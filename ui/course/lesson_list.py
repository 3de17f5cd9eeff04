"""The course at a glance: its parts, their lessons, and how far the learner has come."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from resources import course
from ui import theme
from ui.course.progress import pages_done
from ui.widgets.text import describe

PATH = Qt.ItemDataRole.UserRole


class LessonList(QListWidget):
    picked = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.finished = 0
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self, "Lessons", "Open a lesson; your own work is kept meanwhile")
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(self._pick)

    def fill(self, open_lesson: Path | None) -> None:
        self.clear()
        self.finished, part = 0, ""
        for number, lesson in enumerate(course(), start=1):
            if lesson.part != part:
                self.addItem(heading := QListWidgetItem(part := lesson.part))
                heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
                heading.setFont(theme.font(theme.look.text, bold=True))
            done = pages_done(lesson.path)
            self.finished += done >= lesson.tasks
            state = "  ✓" if done >= lesson.tasks else f"  ({done} of {lesson.tasks})" * bool(done)
            self.addItem(item := QListWidgetItem(f"{number}. {lesson.title}{state}"))
            item.setData(PATH, str(lesson.path))
            if number == 1 or lesson.path == open_lesson:
                self.setCurrentItem(item)

    def _pick(self, item: QListWidgetItem) -> None:
        if self.isVisible() and item.data(PATH):
            self.picked.emit(Path(item.data(PATH)))

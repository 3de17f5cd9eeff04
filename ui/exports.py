"""File → Export."""

from sandbox.analysis.trace import trace
from sandbox.errors import InputError
from sandbox.formats.files import write_atomically
from sandbox.formats.worked_step import markdown
from ui.course.exercise_dialog import ExerciseDialog
from ui.document import Document
from ui.widgets.dialogs import ask


class Exports:
    def __init__(self, document: Document) -> None:
        self.document, self.controller = document, document.controller

    def exercise(self) -> None:
        """Written as a copy; the lecturer's own project stays open, unlocked."""
        document = self.document
        dialog = ExerciseDialog(self.controller, document.window)
        if dialog.exec() and (handout := dialog.handout):
            path = document.ask_where("Save as exercise", {"json": "Exercise"}, "-exercise")
            if path and document.write(handout, path):
                self.controller.say(f"Wrote {path.name}.")

    def worked_step(self, with_answers: bool) -> None:
        state, focus = self.controller.state, self.controller.focus
        ending = "-step" if with_answers else "-worksheet"
        if path := self.document.ask_where("Export the step", {"md": "Markdown"}, ending):
            try:
                worked = trace(state, focus.row, bool(focus.walk and focus.walk.whole_batch))
                write_atomically(path, markdown(worked, with_answers).encode())
            except InputError as error:
                ask(self.document.window, "Cannot export", str(error))
            else:
                self.controller.say(f"Wrote {path.name}.")

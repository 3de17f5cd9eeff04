"""The examples that the network gets wrong, or those in one cell of the confusion matrix."""

from sandbox.analysis.errors import Mistakes, mistakes
from sandbox.data.dataset import Dataset
from sandbox.engine.state import State
from sandbox.notation import counted
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.gallery import Gallery
from ui.widgets.controls import small_button
from ui.widgets.layouts import row
from ui.widgets.text import Text


class MistakesPanel(Panel):
    key, label, order = "mistakes", "Mistakes", 9
    tip = "The examples that it gets wrong, the most confident first"
    least, figure_size = (280, 170), (640, 360)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.note, self.gallery = Text(room=""), Gallery("Mistakes", side=46, lines=2)
        self.gallery.picked.connect(lambda row: controller.set_view(row=row))
        self.all = small_button(
            "All", "Every mistake, not only that cell's", lambda: controller.set_view(cell=None)
        )
        self.body.addLayout(row((self.note, 1), self.all))
        self.body.addWidget(self.gallery, 1)
        self.follow_view(lambda view: self.gallery.mark(view.row))

    @staticmethod
    def suits(data: Dataset) -> bool:
        return data.kind is not None and bool(data.classes)

    def request(self, state: State, view: ViewState) -> Request | None:
        held_out = view.errors_of_held_out and len(state.data.held_out_rows) > 0
        return Request(mistakes, (held_out, view.cell)) if self.suits(state.data) else None

    def present(self, picture: Mistakes, state: State) -> None:
        data, cell = state.data, self.controller.view.within(state).cell
        assert data.kind

        def caption(at: int) -> list[str]:
            return [
                f"says {data.classes[picture.said[at]]}",
                f"is {data.cell(picture.rows[at], len(data.spans))}",
            ]

        part = "sampled " * picture.is_estimate + ("held-out" if picture.held_out else "training")
        tally = f"{len(picture.rows):,} of {counted(picture.count, f'{part} {data.kind.noun}')}"
        what = (
            f"are {data.classes[cell[0]]} and taken for {data.classes[cell[1]]}"
            if cell
            else "are wrong"
        )
        self.note.set_text(
            f"{tally} {what}; the most confident first.",
            f"{tally} {what}.",
            f"{len(picture.rows):,} {what}.",
        )
        self.all.setVisible(cell is not None and not self.is_figure)
        self.gallery.show_rows(data, picture.rows.tolist(), caption)

"""Try it: for pictures and letters, in the place of the decision region."""

from sandbox.analysis.answers import Answer
from sandbox.data.dataset import Dataset
from sandbox.data.kinds import Letters, Pictures
from sandbox.engine.state import State
from sandbox.workspace.scheduling.budget import EVERY_FRAME
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui.control.controller import Controller
from ui.entries.entry import Entry
from ui.entries.letters import LetterEntry
from ui.entries.pictures import PictureEntry
from ui.panels.panel import Panel
from ui.widgets.score import score_wordings
from ui.widgets.text import RIGHT, Text

ENTRIES: dict[type, type[Entry]] = {Pictures: PictureEntry, Letters: LetterEntry}


class TryPanel(Panel):
    key, label, order, urgency = "try", "Try it", 4, EVERY_FRAME
    tip, stands_in_for = "Give the network an example of your own", "decision"
    page_name, least, figure_size = "decision_panel", (270, 250), (480, 520)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.score = Text(role="quiet", align=RIGHT, room="100.0%")
        self.header.addWidget(self.score, 1)
        # Each is made when its kind first comes.
        self._entries: dict[type, Entry] = {}

    @staticmethod
    def suits(data: Dataset) -> bool:
        return data.kind is not None

    def entry(self, data: Dataset) -> Entry:
        if (kind := type(data.kind)) not in self._entries:
            self._entries[kind] = made = ENTRIES[kind](self.controller)
            self.body.addWidget(made, 1)
            for control in made.controls if self.is_figure else ():
                control.hide()
        return self._entries[kind]

    def request(self, state: State, view: ViewState) -> Request | None:
        return self.entry(state.data).request(state, view) if self.suits(state.data) else None

    def present(self, picture: Answer, state: State) -> None:
        data, own = state.data, self.entry(state.data)
        for entry in self._entries.values():
            entry.setVisible(entry is own)
        own.present(picture, state)
        place = [
            "what lives at that place in hidden space",
            "from hidden space",
        ] * picture.is_decoded
        self.score.set_text(
            *score_wordings(data, picture.accuracies, picture.is_estimate), *place, ""
        )

"""What the panel "Try it" asks of each kind of data."""

from PySide6.QtWidgets import QWidget

from sandbox.analysis.answers import Answer
from sandbox.engine.state import State
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui.control.controller import Controller


class Entry(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        # A figure has none of these.
        self.controls: list[QWidget] = []

    def request(self, state: State, view: ViewState) -> Request:
        raise NotImplementedError

    def present(self, answer: Answer, state: State) -> None:
        raise NotImplementedError

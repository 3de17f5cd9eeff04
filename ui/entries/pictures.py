"""Draw a picture, or take one of the data's, and see what the network makes of it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QMenu

from sandbox.analysis.answers import Answer, picture_answer
from sandbox.analysis.snapshot import Example
from sandbox.data.kinds import Pictures
from sandbox.editing.data import add_points
from sandbox.engine.state import State
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.entries.entry import Entry
from ui.entries.pad import Inset, Pad
from ui.plots.chances import ChanceBars
from ui.widgets.controls import button
from ui.widgets.layouts import column, holding, row
from ui.widgets.text import plain_menu_text


class PictureEntry(Entry):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.pad, self.bars = Pad(), ChanceBars()
        # What the strokes have become, for as long as that is the example.
        self._drawn: Example | None = None
        self.pad.drawn.connect(self._send_drawing)
        self.clear = button("Clear", "Wipe the pad", self.pad.clear)
        self.another = button("Another", "Take the next held-out picture", self._take_another)
        self.add = button("Add", "Add this drawing to the training pictures", self._offer_to_add)
        self.controls = [buttons := holding(row(self.clear, self.another, self.add, spacing=4))]
        self._answer = column((self.pad, 7), (self.bars, 3), spacing=4)
        self.setLayout(column((self._answer, 1), buttons, spacing=4))
        controller.view_changed.connect(self._follow)

    def resizeEvent(self, _event: object) -> None:
        is_wide = self.width() > theme.look.px(350)
        self.another.setText("A held-out picture" if is_wide else "Another")
        self.add.setText("Add to the data" if is_wide else "Add")
        is_low, way = self.width() > 2.2 * self.height(), QBoxLayout.Direction
        self._answer.setDirection(way.LeftToRight if is_low else way.TopToBottom)
        self._answer.setStretchFactor(self.bars, 7 if is_low else 3)
        self.bars.setMinimumHeight(theme.look.px(48))

    def request(self, state: State, view: ViewState) -> Request:
        return Request(picture_answer, (view.marked(state), view.code))

    def present(self, answer: Answer, state: State) -> None:
        data, pad = state.data, self.pad
        assert isinstance(data.kind, Pictures)
        shape, is_blank = data.kind.sheet(data.inputs), not answer.x.any()
        pad.picture = (answer.outputs if answer.is_decoded else answer.x).reshape(shape)
        insets = [Inset(("what it sees", "it sees", "sees"), answer.x.reshape(shape))]
        if answer.is_decoded:
            insets = []
        elif data.reconstructs:
            insets.append(
                Inset(("what it makes", "it makes", "makes"), answer.outputs.reshape(shape))
            )
        elif answer.influence is not None and not is_blank:
            name = data.classes[answer.label]
            titles = f"for and against {name}", f"for, against {name}", "for, against", "±"
            insets.append(Inset(titles, answer.influence.reshape(shape), is_signed=True))
        pad.insets, pad.captions = insets, self._captions(answer, state)
        pad.update()
        self.bars.setVisible(bool(data.classes))
        self.bars.show_chances(data, None if is_blank else answer.chances)

    def _captions(self, answer: Answer, state: State) -> tuple[str, ...]:
        data, row = state.data, self.controller.view.marked_row(state)
        # The view may have moved on since the answer was asked for.
        if (
            row is None
            or answer.is_decoded
            or not np.array_equal(data.x[row : row + 1], [answer.x])
        ):
            return ()
        part = "held out" if data.held_out[row] else "for training"
        return f"Example: row {row + 1:,}, {part}", f"Example, {part}", "Example"

    def _follow(self) -> None:
        view = self.controller.view
        is_drawing = view.row is None and view.spot == self._drawn and not (view.code or view.walk)
        if not is_drawing:
            self.pad.strokes = []
        self.add.setEnabled(view.row is None and any(view.spot or ()) and not view.code)

    def _send_drawing(self) -> None:
        from sandbox.data.pictures.drawing import as_example

        if isinstance(kind := self.controller.state.data.kind, Pictures):
            self._drawn = as_example(self.pad.strokes, kind)
            self.controller.set_view(row=None, spot=self._drawn)

    def _take_another(self) -> None:
        data, now = self.controller.state.data, self.controller.view.row
        rows = data.held_out_rows if len(data.held_out_rows) else data.training_rows
        # In a shuffled order, for a folder's pictures come class by class.
        order = np.random.default_rng(0).permutation(rows).tolist()
        self.controller.set_view(
            row=order[(order.index(now) + 1) % len(order) if now in order else 0]
        )

    def _offer_to_add(self) -> None:
        if not (classes := self.controller.state.data.classes):
            self._add_as(0)
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for label, name in enumerate(classes):
            menu.addAction(plain_menu_text(f"As {name}"), partial(self._add_as, label))
        menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))

    def _add_as(self, label: int) -> None:
        controller, before = self.controller, self.controller.state.data
        x = np.array([controller.view.spot])
        y = x if before.reconstructs else np.array([[float(label)]])
        controller.edit("add a drawing", partial(add_points, x=x, y=y))
        if controller.state.data is not before:
            controller.set_view(row=len(before))
            controller.say(f"It is now row {len(before) + 1:,} of the data, and is trained on.")

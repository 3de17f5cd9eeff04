"""The selected neuron: its formula, its numbers, its activation and its name."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLayout, QScrollBar, QSizePolicy, QWidget

from sandbox.analysis import names
from sandbox.analysis.neuron import CloseUp, close_up, formulas, in_own_units
from sandbox.editing.weights import rename, set_activation, toggle_off
from sandbox.engine.places import BIAS, Edge, Node
from sandbox.engine.state import State
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.editor.commands import activation_options
from ui.editor.labels import show_number
from ui.editor.neuron_pictures import NeuronPictures
from ui.editor.number_row import NumberRow
from ui.editor.response_plot import ResponsePlot
from ui.panels.panel import Panel
from ui.widgets.controls import Choice, IconButton
from ui.widgets.fields import Field
from ui.widgets.layouts import column, row
from ui.widgets.text import RIGHT, Text

ROW_GAP, LEAST_SLIDER, LEAST_NUMBERS, MOST_ROWS_OVER_CURVE = 3, 48, 165, 8


class NeuronPanel(Panel):
    """With nothing selected it shows the output neuron, or else the first that has a picture."""

    key, label, tip, order = "neuron", "Neuron", "Edit the selected neuron", 7
    least, figure_size = (250, 196), (620, 280)
    typed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.node = Node(0, 0)
        self._kind: object = None
        self.rows: list[NumberRow] = []
        self._close_up: CloseUp | None = None
        # Whether the gradients fit, and the locks. That is known once the rows have their words.
        self._columns = True, True
        self._is_refreshing, self._again = False, QTimer(self, singleShot=True)
        self._again.timeout.connect(self._refresh)

        self.place = Text(role="strong", room="")
        self.formula = Text(role="formula", room="")
        self.own_units = Text(role="quiet", room="")
        self.own_units.tip = "The same neuron, with the scaling worked into its numbers"
        self.name = Field("Name", str, "name", "A name for this neuron, such as OR")
        self.name.setPlaceholderText("name")
        self.name.entered.connect(self._rename)
        self.activation = Choice("Activation", "This neuron's own", "compact")
        self.activation.picked.connect(self._set_activation)
        self.switch = IconButton("power", "Switch this neuron off, to see what it did", "power")
        self.switch.clicked.connect(self._switch)
        self.response = ResponsePlot(
            self.new_plot("Activation curve", tick_room="−1", is_ruled=True)
        )

        self.pictures = NeuronPictures(controller)
        self.pictures.hide()
        self._numbers = QWidget()
        self._numbers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._numbers.installEventFilter(self)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(4)
        self._grid.setVerticalSpacing(ROW_GAP)
        self._grid.setColumnStretch(1, 1)
        self._column_title = Text("gradient", "quiet", RIGHT, "≈ gradient")
        self._grid.addWidget(self._column_title, 0, 3)
        self._numbers.setLayout(lines := column(self._grid, 1, spacing=0))
        lines.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.scroller = QScrollBar(Qt.Orientation.Vertical)
        self.scroller.setAccessibleName("More weights")
        self.scroller.valueChanged.connect(self._refresh)
        self._add_row()

        self._choices = row(self.switch, self.name, self.activation, spacing=4)
        self._middle = row(
            (row((self._numbers, 1), self.scroller, spacing=2), 8),
            (self.response.plot, 4),
            (self.pictures, 11),
            spacing=4,
        )
        self._top = row((self.place, 1), self.optional("neuron_tools", self._choices))
        self.body.addLayout(
            column(self._top, self.formula, self.own_units, (self._middle, 1), spacing=2)
        )
        controller.changed.connect(self._refresh)
        controller.view_changed.connect(self._follow)
        self._followed: Node | Edge | None = None

    def request(self, state: State, view: ViewState) -> Request:
        return Request(close_up, (_shown_node(state, view), view.marked(state)))

    def present(self, picture: CloseUp, state: State) -> None:
        self._close_up = picture
        if not state.data.kind:
            self.response.show(picture.response)
        self._refresh()

    def row_for(self, edge: Edge) -> NumberRow | None:
        return next((row for row in self.rows if row.edge == edge and row.field.isVisible()), None)

    def start_typing(self) -> None:
        self._refresh()
        selected = self.controller.view.selected
        field = ((isinstance(selected, Edge) and self.row_for(selected)) or self.rows[0]).field
        field.setFocus()
        field.selectAll()

    @property
    def picture_size(self) -> QSize:
        return self.size()

    def resizeEvent(self, _event: QEvent) -> None:
        self._refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroller.event(event)

    def eventFilter(self, _watched: object, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._refresh()
        return False

    def _follow(self) -> None:
        selected = self.controller.view.selected
        if selected != self._followed:
            self._followed = selected
            self._refresh()
            if not isinstance(selected, Edge):
                self._scroll_to_start()
            elif selected.source != BIAS and not self.row_for(selected):
                self.scroller.setValue(selected.source)

    def _scroll_to_start(self) -> None:
        """A picture's first pixels are a blank corner, so its weights start from the middle."""
        data = self.controller.state.data
        rows, columns = (
            data.kind.sheet(data.inputs) if data.kind and not self.node.layer else (0, 0)
        )
        self.scroller.setValue(rows // 2 * columns + columns // 2)

    def _refresh(self) -> None:
        # Showing a widget can resize the list, and Qt cannot hide one that it is busy showing.
        if self._is_refreshing:
            self._again.start()
        elif self.isVisible():
            self._is_refreshing = True
            try:
                self._show_neuron()
            finally:
                self._is_refreshing = False

    def _show_neuron(self) -> None:
        """From the present state, not the last picture, so that an edit never shows late."""
        state, view = self.controller.state, self.controller.view
        network = state.network
        node = _shown_node(state, view)
        if node != self.node:
            self.name.commit()
        self.node, neuron = node, network.neuron(node)
        is_new_kind, self._kind = state.data.kind != self._kind, state.data.kind
        self.place.set_text(names.node_name(state, node), names.symbol(state, node), "")
        plain = in_own_units(state, node)
        self.formula.set_text(
            *(f"Scaled: {form}" if plain else form for form in formulas(state, node)), ""
        )
        self.own_units.set_text(*[f"In the data’s units: {form}" for form in plain], "")
        self.own_units.setVisible(bool(plain))
        self.switch.setVisible(node.layer < network.hidden_depth)
        is_held = (
            self.controller.document.exercise
            and network.split(network.locked)[node.layer][:, node.unit].all()
        )
        self.activation.setEnabled(not (is_held or self.controller.hides("activation")))
        self.switch.setChecked(neuron.off)
        self.name.show_text(neuron.name)
        self.activation.offer(activation_options(network, node.layer), neuron.activation)

        self.name.set_room(neuron.name[:12])
        self.pictures.setVisible(state.data.kind is not None)
        if state.data.kind:
            self.pictures.show_neuron(state, node, self._close_up)
        self._show_numbers(state, node)
        if is_new_kind:
            self._scroll_to_start()

    def _show_numbers(self, state: State, node: Node) -> None:
        """The numbers come first. The gradients, the locks and the curve get what room is left."""
        inputs, room = state.network.widths[node.layer], theme.look.room
        pitch = self.rows[0].field.sizeHint().height() + ROW_GAP
        is_wide, way = self.width() >= room(480), QBoxLayout.Direction
        is_tall = self.height() >= (min(inputs, MOST_ROWS_OVER_CURVE) + 1) * pitch + room(210)
        self.response.plot.setVisible((is_wide or is_tall) and not state.data.kind)
        self._middle.setDirection(way.TopToBottom if is_tall else way.LeftToRight)
        # With little room, the numbers have only one of the pictures beside them.
        has_room = is_tall or self.width() >= theme.look.px(510)
        self.pictures.favourites.setVisible(has_room or node.layer > 0)
        self.pictures.wipe.setVisible(self.width() >= theme.look.px(340))
        self._middle.setStretch(self._middle.indexOf(self.pictures), 11 if has_room else 3)
        most = (min(inputs, MOST_ROWS_OVER_CURVE) + 2) * pitch if is_tall else self.height()
        self._numbers.setMaximumHeight(most)

        # The column's title gives way to a two-input neuron's third number.
        height = self._numbers.height() + ROW_GAP
        title = self._column_title.sizeHint().height() + ROW_GAP
        has_title = self._columns[0] and height - title >= min(inputs + 1, 3) * pitch
        self._column_title.setVisible(has_title)
        # The bias keeps the last row, however far the weights are scrolled.
        shown = min(inputs, max(1, (height - title * has_title) // pitch - 1))
        self.scroller.setRange(0, inputs - shown)
        self.scroller.setPageStep(shown)
        self.scroller.setVisible(shown < inputs)
        sources = [*range(self.scroller.value(), self.scroller.value() + shown), BIAS]
        while len(self.rows) < len(sources):
            self._add_row()
        found = self._close_up
        is_known = found and found.node == node and len(found.gradients) == inputs + 1
        self._column_title.set_text("≈ gradient" if found and found.is_estimate else "gradient")
        for line, source in zip(self.rows, sources, strict=False):
            gradient = (
                show_number(found.gradients[source], "gradients") if found and is_known else ""
            )
            line.show(state, Edge(*node, source), gradient)
        for line in self.rows[len(sources) :]:
            line.hide()
        before, columns = self._columns, self._columns_that_fit(self.rows[: len(sources)])
        self._columns = columns
        for line in self.rows[: len(sources)]:
            line.show_columns(*columns)
        if columns != before:
            self._again.start()

    def _columns_that_fit(self, rows: list[NumberRow]) -> tuple[bool, bool]:
        """Whether there is room for the gradients, and for the locks, which come first."""
        label, _, field, gradient, lock, cut = (
            max(widget.sizeHint().width() for widget in widgets) + ROW_GAP + 1
            for widgets in zip(*(line.widgets for line in rows), strict=True)
        )
        self._numbers.setMinimumWidth(
            label + field + LEAST_SLIDER if self.pictures.isVisible() else LEAST_NUMBERS
        )
        spare = self._numbers.width() - label - field - LEAST_SLIDER
        is_offered = self.controller.view.shows("neuron_tools") and not self.is_figure
        with_locks = is_offered and spare >= lock + cut
        return spare - with_locks * (lock + cut) >= gradient, with_locks

    def _add_row(self) -> None:
        self.rows.append(NumberRow(self.controller, self._grid, len(self.rows) + 1))
        self.rows[-1].field.left.connect(self.typed)

    def _switch(self) -> None:
        self.controller.edit("switch a neuron", partial(toggle_off, node=self.node))

    def _rename(self, name: str) -> None:
        self.controller.edit("name a neuron", partial(rename, node=self.node, name=name))

    def _set_activation(self, activation: str) -> None:
        change = partial(set_activation, node=self.node, activation=activation)
        self.controller.edit("change an activation", change)


def _shown_node(state: State, view: ViewState) -> Node:
    return view.node or Node(0 if state.data.kind else state.network.hidden_depth, 0)

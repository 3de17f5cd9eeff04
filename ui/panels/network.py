"""The card around the diagram."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from sandbox.analysis.backprop.walk import staged
from sandbox.analysis.pictures.diagram import DiagramData, diagram_data, sheet_data
from sandbox.editing.shape import add_layer, remove_layer
from sandbox.engine.state import State
from sandbox.notation import counted
from sandbox.workspace.scheduling.budget import PICTURE
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.dialogs.feature_chooser import FeatureChooser
from ui.editor.diagram import Diagram
from ui.panels.panel import Panel
from ui.widgets.controls import Tabs, small_button
from ui.widgets.layouts import holding, row
from ui.widgets.text import Text

# Each key's label and tip.
MODES = {
    "weights": ("Weights", "Edges show their weights"),
    "gradients": ("Gradients", "Edges show the slope of the loss against their weights"),
    "values": ("Values", "Edges show what they carry for one example: weight × value"),
}
LARGEST_PICTURE, ROOM_FOR_HINT = 96, 230


class NetworkPanel(Panel):
    key, label, order, urgency = "network", "Network", 1, PICTURE
    tip = "The neurons, and the weights between them"
    least, figure_size = (310, 210), (760, 500)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.size_note = Text(role="quiet", room="")
        self.mode = Tabs("What the edges show", MODES)
        self.mode.picked.connect(lambda mode: controller.set_view(edge_mode=mode))
        self.header.addWidget(self.size_note, 1)
        self.header.addWidget(self.optional("edges", self.mode))

        self.diagram = Diagram(controller)
        self.hint = Text(role="quiet", room="")
        self.fit = small_button("Fit", "Show the whole network", self.diagram.fit)
        self.remove_layer = small_button(
            "−",
            "Remove the last hidden layer",
            lambda: controller.edit("remove a layer", remove_layer),
        )
        self.add_layer = small_button(
            "+", "Add a hidden layer", lambda: controller.edit("add a layer", add_layer)
        )
        self.layers = layers = holding(
            row(self.remove_layer, Text("layers", "quiet"), self.add_layer, spacing=3)
        )
        self.footer = holding(row((self.hint, 1), self.fit, self.optional("shape", layers)))
        self.body.addWidget(self.diagram, 1)
        self.body.addWidget(self.footer)
        self.popup: FeatureChooser | None = None
        self.diagram.features_wanted.connect(self.choose_features)
        self.diagram.rearranged.connect(self._show_footer)
        self.follow_view(lambda view: self.mode.show_value(view.edge_mode))

    @property
    def picture_size(self) -> QSize:
        return self.diagram.size()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        # On a projector a small diagram needs the room more than the hint does.
        is_small = theme.look.is_enlarged and self.height() < theme.look.px(ROOM_FOR_HINT)
        self.footer.setHidden(
            self.is_figure or (is_small and self.controller.view.controls is None)
        )

    def targets(self) -> dict[str, QWidget]:
        return super().targets() | {"layers": self.add_layer}

    def become_figure(self) -> None:
        super().become_figure()
        self.footer.hide()
        self.diagram.shows_buttons = False

    def choose_features(self) -> None:
        if self.controller.state.data.kind:
            self.controller.say("Input features and scaling are for points and tables.")
            return
        self.controller.panel_wanted.emit(self.key)
        self.popup = FeatureChooser(self.controller, self)
        self.popup.open_under(self.heading)

    def request(self, state: State, view: ViewState) -> Request:
        side = self.diagram.arrangement(state).side * (
            3 if self.is_figure else self.devicePixelRatioF()
        )
        if view.walk and len(state.data.training_rows):
            return Request(staged, (view.walk, view.row))
        if state.data.kind:
            return Request(sheet_data, (view.edge_mode, view.example(state), view.row))
        side = min(round(side), LARGEST_PICTURE)
        arguments = view.plane(state), side, view.edge_mode, view.example(state), view.row
        return Request(diagram_data, arguments)

    def present(self, picture: DiagramData, state: State) -> None:
        size = counted(state.network.parameters.size, "parameter")
        self.size_note.set_text(
            f"{size}; edges show {MODES[picture.mode][0].lower()}" if self.is_figure else size, ""
        )
        self.remove_layer.setEnabled(state.network.hidden_depth > 0)
        self.layers.setVisible(not any(map(self.controller.hides, ("shape", "layers"))))
        self.mode.setEnabled(picture.stage is None)
        self.diagram.show_picture(picture, state)

    def _show_footer(self) -> None:
        self.fit.setVisible(self.diagram.zoom > 1)
        if drawing := self.diagram.drawing:
            stage, row = drawing.picture.stage, drawing.picture.row
            hint = stage.words.hint if stage else drawing.hint
            if row is not None and (stage or not drawing.state.data.kind):
                about = hint if stage else "Edges show weight × value. Click another."
                hint = f"Row {row + 1:,}. {about}"
            elif drawing.picture.mode == "gradients" and drawing.picture.is_estimate:
                hint = "≈ From a sample of the rows. Pause for the exact gradients."
            hint = self.diagram.hover_text() or hint
            self.hint.set_text(
                hint,
                hint.rpartition(". ")[0] or hint,
                hint.split(". ")[0],
                hint.rpartition(": ")[2],
                "",
            )

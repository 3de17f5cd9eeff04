"""The card around the diagram."""

from typing import Self

from sandbox.analysis.backprop.walk import staged
from sandbox.analysis.pictures.diagram import DiagramData, diagram_data
from sandbox.analysis.pictures.plane import input_plane
from sandbox.editing.shape import add_layer, remove_layer
from sandbox.engine.state import State
from sandbox.exercises.rules import is_hidden
from sandbox.notation import counted
from sandbox.workspace.scheduling.budget import PICTURE
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui.control.controller import Controller
from ui.dialogs.feature_chooser import FeatureChooser
from ui.editor.diagram import Diagram
from ui.editor.edges import MOST_DRAWN
from ui.panels.panel import Panel
from ui.widgets.controls import Tabs, small_button
from ui.widgets.layouts import holding, row
from ui.widgets.text import Text

MODES = {
    "Weights": "Edges show their weights",
    "Gradients": "Edges show the slope of the loss against their weights",
    "Values": "Edges show what they carry for one example: weight × value",
}
HINTS = {
    "Weights": "Click a neuron or an edge to edit it. Drag a number to change it.",
    "Gradients": "Each edge shows ∂loss/∂weight. That is over all training rows.",
    "Values": "One input, sent through. Click the decision region or the table for another.",
}
STAGE_HINTS = {
    "sum": "Forward. The lit layer shows its sums, z.",
    "activate": "Forward. Neurons show their values.",
    "loss": "Forward. Neurons show their values.",
    "error": "Backward. The output shows its error.",
    "reweight": "Backward. The lit layer shows its errors, e.",
    "gate": "Backward. Neurons show their δ.",
    "gradients": "Edges show their gradients.",
    "update": "Edges show the weights as they will be.",
}
LARGEST_PICTURE = 96


class NetworkPanel(Panel):
    urgency = PICTURE

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Network")
        self.size_note = Text(role="quiet", room="")
        self.mode = Tabs("What the edges show", MODES)
        self.mode.picked.connect(lambda mode: controller.set_view(edge_mode=mode))
        self.header.addWidget(self.size_note, 1)
        self.header.addWidget(self.mode)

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
        self.footer = holding(row((self.hint, 1), self.fit, layers))
        self.body.addWidget(self.diagram, 1)
        self.body.addWidget(self.footer)
        self.popup: FeatureChooser | None = None
        self.diagram.features_wanted.connect(self.choose_features)
        self.diagram.rearranged.connect(self._show_footer)
        controller.view_changed.connect(lambda: self.mode.show_value(controller.view.edge_mode))

    def become_figure(self, like: Self | None) -> None:
        super().become_figure(like)
        self._remove(self.mode, self.footer)
        self.diagram.shows_buttons = False

    def choose_features(self) -> None:
        self.popup = FeatureChooser(self.controller, self)
        self.popup.open_under(self.title)

    def request(self, state: State, view: ViewState) -> Request:
        side = self.diagram.arrangement(state).side * (
            3 if self.is_figure else self.devicePixelRatioF()
        )
        plane, side = input_plane(state.data, view.axes), min(round(side), LARGEST_PICTURE)
        if view.walk and len(state.data.training_rows):
            return Request(staged, (plane, side, view.walk, view.row))
        return Request(
            diagram_data,
            (plane, side, view.edge_mode, view.example(state)),
            is_light=view.edge_mode != "Gradients",
        )

    def present(self, picture: DiagramData, state: State) -> None:
        size = counted(state.network.parameters.size, "parameter")
        self.size_note.set_text(
            f"{size}; edges show {picture.mode.lower()}" if self.is_figure else size, ""
        )
        self.remove_layer.setEnabled(state.network.hidden_depth > 0)
        self.layers.setVisible(not is_hidden(state, "shape") and not is_hidden(state, "layers"))
        self.mode.setEnabled(picture.stage is None)
        self.diagram.show_picture(picture, state)

    def _show_footer(self) -> None:
        self.fit.setVisible(self.diagram.zoom > 1)
        if drawing := self.diagram.drawing:
            hint, edges = HINTS[drawing.picture.mode], drawing.edges
            if stage := drawing.picture.stage:
                hint = STAGE_HINTS[stage.kind]
            elif edges.total > MOST_DRAWN:
                hint = f"The strongest {edges.drawn:,} of {edges.total:,} edges. Scroll to zoom."
            hint = self.diagram.hover_text() or hint
            self.hint.set_text(hint, hint.split(". ")[0])

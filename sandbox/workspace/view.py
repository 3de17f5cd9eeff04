"""What the user is looking at. Panels, lessons and exports share it; it is not saved or undone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sandbox.analysis.backprop.trace import stages
from sandbox.analysis.backprop.walk import Walk, node_at
from sandbox.analysis.names import INPUTS
from sandbox.analysis.pictures.hidden import HiddenSpace
from sandbox.analysis.pictures.plane import Box, Plane, input_plane
from sandbox.analysis.snapshot import Example
from sandbox.arrays import Array
from sandbox.engine.places import Edge, Node
from sandbox.engine.state import State

# Each gives a panel's plot other axes, on which an old zoom would mean nothing.
AXES_SETTINGS = {
    "axes": "decision",
    "hidden_layer": "hidden",
    "hidden_axes": "hidden",
    "gradient_mode": "gradients",
}


@dataclass(frozen=True)
class ViewState:
    selected: Node | Edge | None = None
    hovered: Node | None = None
    # The input that is sent through the diagram: a row of the data, or else any spot.
    row: int | None = None
    spot: Example | None = None
    hovered_row: int | None = None
    edge_mode: str = "weights"
    walk: Walk | None = None
    tab: str = "neuron"
    # The inputs that pictures are drawn over; None is the principal plane.
    axes: tuple[int, int] | None = (0, 1)
    # For each panel whose plot has been zoomed, or holds still for drawing, what it shows.
    zooms: Mapping[str, Box] = field(default_factory=dict)
    shows_lines: bool = True
    shows_pieces: bool = False
    gradient_mode: str = "now"
    # None follows the last hidden layer, and takes principal components.
    hidden_layer: int | None = None
    hidden_axes: tuple[int, int] | None = None
    morph: float = 1.0
    # Those of the last frame, so that the next ones can point the same way.
    components: Array | None = field(default=None, compare=False)

    @property
    def node(self) -> Node | None:
        return self.selected.node if isinstance(self.selected, Edge) else self.selected

    def changed(self, state: State, **changes: Any) -> "ViewState":
        for key, panel in AXES_SETTINGS.items():
            if key in changes and changes[key] != getattr(self, key):
                changes["zooms"] = self.zoomed(panel, None)
        return replace(self, **changes).within(state)

    def zoomed(self, panel: str, box: Box | None) -> dict[str, Box]:
        """Its zooms, with one panel's changed."""
        others = {key: each for key, each in self.zooms.items() if key != panel}
        return others | {panel: box} if box else others

    def for_another_document(self) -> "ViewState":
        kept = ("tab", "shows_lines", "shows_pieces", "gradient_mode", "morph")
        return ViewState(**{key: getattr(self, key) for key in kept})

    def at_stage(self, state: State, stage: int) -> dict[str, Any]:
        """The changes that take the backprop walk-through to a stage, or to the nearest it has."""
        order, widths = stages(state), state.network.widths
        stage = min(max(stage, 0), len(order) - 1)
        walk = replace(self.walk or Walk(widths), widths=widths, stage=stage)
        return {
            "tab": "backprop",
            "walk": walk,
            "selected": node_at(state, order[stage], self.selected),
        }

    def plane(self, state: State, aspect: float = 1.0) -> Plane:
        """The neurons' pictures cover what the decision region does."""
        return input_plane(state.data, self.axes, aspect, self.zooms.get("decision"))

    def hidden_space(self, state: State) -> HiddenSpace | None:
        if (last := state.network.hidden_depth - 1) < 0:
            return None
        layer = last if self.hidden_layer is None else min(self.hidden_layer, last)
        fits = self.hidden_axes and max(self.hidden_axes) < len(state.network.layers[layer])
        progress = round(self.morph * (2 * layer + 2), 6)
        return HiddenSpace(layer, self.hidden_axes if fits else None, progress, self.components)

    def example(self, state: State) -> Example | None:
        return self.spot if self.row is None else tuple(state.data.x[self.row].tolist())

    def output(self, state: State) -> int:
        """Which of several regression outputs plots show: the selected one, else the first."""
        node = self.node
        is_output = node and node.layer == state.network.hidden_depth and not state.data.classes
        return node.unit if node and is_output else 0

    def marked(self, state: State) -> Example | None:
        """The input that plots should point out, if one is going through the diagram."""
        if self.walk:
            return None if self.row is None else self.example(state)
        return self.example(state) if self.edge_mode == "values" else None

    def within(self, state: State) -> "ViewState":
        """Without whatever `state` no longer has."""
        network, data = state.network, state.data
        hovered = self.hovered
        on_input = hovered and hovered.layer == INPUTS and hovered.unit < network.inputs
        fitted = replace(
            self,
            selected=self.selected if self.selected and network.has(self.selected) else None,
            hovered=hovered if hovered and (on_input or network.has(hovered)) else None,
            row=_below(self.row, len(data)),
            spot=self.spot if self.spot and len(self.spot) == data.inputs else None,
            hovered_row=_below(self.hovered_row, len(data)),
            axes=self.axes if max(self.axes or [0]) < data.inputs and data.inputs > 2 else (0, 1),
            walk=self.walk and _fitted(self.walk, state),
        )
        if fitted.edge_mode == "values" and fitted.example(state) is None:
            return (
                replace(fitted, row=0) if len(data) else replace(fitted, spot=(0.0,) * data.inputs)
            )
        return fitted


def _below(index: int | None, count: int) -> int | None:
    return index if index is not None and index < count else None


def _fitted(walk: Walk, state: State) -> Walk:
    if walk.widths == state.network.widths and walk.stage < len(stages(state)):
        return walk
    return replace(walk, widths=state.network.widths, stage=0)

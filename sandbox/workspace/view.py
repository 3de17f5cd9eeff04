"""What the user is looking at. Every panel shares it; it is not saved and not undone."""

from dataclasses import dataclass, replace

from sandbox.analysis.backprop.trace import stages
from sandbox.analysis.backprop.walk import Walk
from sandbox.analysis.names import INPUTS
from sandbox.analysis.snapshot import Example
from sandbox.engine.places import Edge, Node
from sandbox.engine.state import State


@dataclass(frozen=True)
class ViewState:
    selected: Node | Edge | None = None
    hovered: Node | None = None
    # The input that is sent through the diagram: a row of the data, or else any spot.
    row: int | None = None
    spot: Example | None = None
    hovered_row: int | None = None
    edge_mode: str = "Weights"
    # The inputs that pictures are drawn over; None is the principal plane.
    axes: tuple[int, int] | None = (0, 1)
    walk: Walk | None = None

    @property
    def node(self) -> Node | None:
        return self.selected.node if isinstance(self.selected, Edge) else self.selected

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
        return self.example(state) if self.edge_mode == "Values" else None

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
        if fitted.edge_mode == "Values" and fitted.example(state) is None:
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

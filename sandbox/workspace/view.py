"""What the user is looking at. Panels, lessons and exports share it; it is not saved or undone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sandbox.analysis.answers import Code
from sandbox.analysis.backprop.trace import stages
from sandbox.analysis.backprop.walk import Walk, node_at, walked_row
from sandbox.analysis.names import INPUTS
from sandbox.analysis.pictures.plane import Box, Plane
from sandbox.analysis.pictures.slices import Axes, extent, input_plane
from sandbox.analysis.pictures.viewpoints import HiddenSpace
from sandbox.analysis.snapshot import Example
from sandbox.arrays import Array
from sandbox.engine.places import Edge, Node
from sandbox.engine.running.batches import batch_rows
from sandbox.engine.state import State
from sandbox.exercises.pages import ALL_CONTROLS
from sandbox.workspace.layouts.areas import Layout

# Each gives a panel's plot other axes, on which an old zoom would mean nothing.
AXES_SETTINGS = {
    "axes": "decision",
    "hidden_layer": "hidden",
    "hidden_axes": "hidden",
    "gradient_mode": "gradients",
    "landscape_axes": "landscape",
    "outcome": "seeds",
}
# So that a page looks the same from whichever page it is reached.
ON_A_NEW_PAGE: dict[str, Any] = {
    "selected": None,
    "row": None,
    "spot": None,
    "walk": None,
    "edge_mode": "weights",
    "morph": 1.0,
    "zooms": {},
    "beginning": "",
    "temperature": 1.0,
    "numbers_checked": 0,
    "landscape_axes": None,
    "hidden_layer": None,
    "hidden_axes": None,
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
    # How many of the learner's own numbers "Check my working" has found right.
    numbers_checked: int = 0
    # The user's layout, or None for the usual one; and the one that a page has put in its place.
    layout: Layout | None = None
    page_layout: Layout | None = None
    enlarged: str | None = None
    # Panels that have been asked for, the latest first. Of a card's tabs, that one is in front.
    asked_for: tuple[str, ...] = ()
    # The only controls on show, if a page names them.
    controls: tuple[str, ...] | None = None
    # The pane beside the panels has the list of lessons; or it has been closed, for now.
    is_listing_lessons: bool = False
    is_pane_folded: bool = False
    # The plane of the inputs that pictures are drawn over.
    axes: Axes = "best"
    # For each panel whose plot has been zoomed, or holds still for drawing, what it shows.
    zooms: Mapping[str, Box] = field(default_factory=dict)
    shows_lines: bool = True
    shows_pieces: bool = False
    gradient_mode: str = "now"
    # None follows the last hidden layer, from the side that suits it.
    hidden_layer: int | None = None
    hidden_axes: Axes | None = None
    turn: tuple[float, float] | None = None
    morph: float = 1.0
    # Those of the last frame, so that the next ones can point the same way.
    components: Array | None = field(default=None, compare=False)
    # In a film, the axes hold still.
    is_film: bool = False
    # Two parameters, or "paths" for the plane that best holds the runs. None takes what suits.
    landscape_axes: tuple[Edge, Edge] | str | None = None
    errors_of_held_out: bool = True
    # The cell of the confusion matrix whose rows are on show: its actual and its predicted class.
    cell: tuple[int, int] | None = None
    # The place in an autoencoder's hidden space that is being drawn.
    code: Code | None = None
    # How sampled items begin, the seed that they are drawn from, and how wildly.
    beginning: str = ""
    sample_seed: int = 0
    temperature: float = 1.0
    decimals: int = 4
    # What a sweep's chart shows: a key of `OUTCOMES`, or "curves". None takes the first.
    outcome: str | None = None

    @property
    def node(self) -> Node | None:
        return self.selected.node if isinstance(self.selected, Edge) else self.selected

    def changed(self, state: State, **changes: Any) -> "ViewState":
        for key, panel in AXES_SETTINGS.items():
            if key in changes and changes[key] != getattr(self, key):
                changes["zooms"] = self.zoomed(panel, None)
        if state.data.kind and changes.keys() & {"row", "spot"}:
            # Here an example always flows through, whatever the edges show.
            changes = {"code": None} | changes | {"edge_mode": self.edge_mode}
        return replace(self, **changes).within(state)

    def zoomed(self, panel: str, box: Box | None) -> dict[str, Box]:
        """Its zooms, with one panel's changed."""
        others = {key: each for key, each in self.zooms.items() if key != panel}
        return others | {panel: box} if box else others

    def for_another_document(self) -> "ViewState":
        kept = (
            "layout",
            "asked_for",
            "shows_lines",
            "shows_pieces",
            "gradient_mode",
            "decimals",
        )
        return ViewState(**{key: getattr(self, key) for key in kept})

    def at_stage(self, state: State, stage: int) -> dict[str, Any]:
        """The changes that take the backprop walk-through to a stage, or to the nearest it has."""
        order, widths = stages(state), state.network.widths
        stage = min(max(stage, 0), len(order) - 1)
        walk = (self.walk or Walk(widths))._replace(widths=widths, stage=stage)
        return {"walk": walk, "selected": node_at(state, order[stage], self.selected)}

    def in_front(self, tabs: Sequence[str]) -> str:
        return next(key for key in (*self.asked_for, *tabs) if key in tabs)

    def rearranged(self, layout: Layout) -> dict[str, Any]:
        """The changes that show a layout. On a page, the user's own is left as it is."""
        return {"page_layout" if self.page_layout else "layout": layout, "enlarged": None}

    def shows(self, control: str) -> bool:
        return self.controls is None or control in self.controls or ALL_CONTROLS in self.controls

    def plane(self, state: State, aspect: float = 1.0) -> Plane:
        """The neurons' pictures cover what the decision region does."""
        return input_plane(extent(state), self.axes, aspect, self.zooms.get("decision"))

    def hidden_space(self, state: State) -> HiddenSpace | None:
        if (last := state.network.hidden_depth - 1) < 0:
            return None
        layer, hidden = last, state.network.widths[1:-1]
        if self.hidden_layer is not None:
            layer = min(self.hidden_layer, last)
        elif state.data.kind and min(hidden) <= 3:
            # All that such a network knows of an example has to pass through there.
            layer = hidden.index(min(hidden))
        return HiddenSpace(
            layer,
            self.hidden_axes,
            round(self.morph * (2 * layer + 2), 6),
            self.turn if len(state.network.layers[layer]) > 2 else None,
            self.components,
            self.is_film,
            self.output(state),
        )

    def example(self, state: State) -> Example | None:
        return self.spot if self.row is None else tuple(state.data.x[self.row].tolist())

    def output(self, state: State) -> int:
        """Which of several regression outputs plots show: the selected one, else the first."""
        node = self.node
        is_output = node and node.layer == state.network.hidden_depth and not state.data.classes
        return node.unit if node and is_output else 0

    def marked_row(self, state: State) -> int | None:
        """The row that every panel should point out, if one is going through the diagram."""
        if self.walk:
            return walked_row(state, self.walk, self.row)
        if self._is_probing(state):
            return self.row
        # The perceptron rule looks at one row at a time, so the one whose turn it is stands out.
        is_rule = state.training.loss == "perceptron" and state.batch_size == 1
        return int(state.data.training_rows[batch_rows(state, state.step)[0]]) if is_rule else None

    def marked(self, state: State) -> Example | None:
        """The same as an input, which may also be a spot between the rows."""
        if (row := self.marked_row(state)) is not None:
            return tuple(state.data.x[row].tolist())
        return self.spot if self._is_probing(state) and not self.walk else None

    def _is_probing(self, state: State) -> bool:
        return self.edge_mode == "values" or state.data.kind is not None

    def within(self, state: State) -> "ViewState":
        """Without whatever `state` no longer has."""
        network, data = state.network, state.data
        hovered = self.hovered
        on_input = hovered and hovered.layer == INPUTS and hovered.unit < network.inputs
        has_axes = isinstance(self.axes, str) or max(self.axes) < data.inputs
        edges = self.landscape_axes if isinstance(self.landscape_axes, tuple) else ()
        fitted = replace(
            self,
            selected=self.selected if self.selected and network.has(self.selected) else None,
            hovered=hovered if hovered and (on_input or network.has(hovered)) else None,
            row=_below(self.row, len(data)),
            spot=self.spot if self.spot and len(self.spot) == data.inputs else None,
            hovered_row=_below(self.hovered_row, len(data)),
            axes=self.axes if has_axes and data.inputs > 2 else "best",
            landscape_axes=self.landscape_axes if all(map(network.has, edges)) else None,
            walk=self.walk and _fitted(self.walk, state),
            cell=self.cell if self.cell and max(self.cell) < len(data.classes) else None,
            code=self.code if self.code and _has_place(state, self.code) else None,
        )
        if fitted._is_probing(state) and fitted.row is None and fitted.spot is None:
            if not len(data):
                return replace(fitted, spot=(0.0,) * data.inputs)
            return replace(fitted, row=int(data.held_out.argmax()) if data.kind else 0)
        return fitted


def _below(index: int | None, count: int) -> int | None:
    return index if index is not None and index < count else None


def _has_place(state: State, code: Code) -> bool:
    layer, values = code
    return state.data.reconstructs and state.network.widths[1:-1][layer : layer + 1] == (
        len(values),
    )


def _fitted(walk: Walk, state: State) -> Walk:
    if walk.widths == state.network.widths and walk.stage < len(stages(state)):
        return walk
    return walk._replace(widths=state.network.widths, stage=0)

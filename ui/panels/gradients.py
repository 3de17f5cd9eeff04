"""Gradient flow: how large each layer's gradient is, now and over the run."""

import numpy as np
from PySide6.QtGui import QColor

from sandbox.analysis import names
from sandbox.analysis.curves import decades, log_curve, logarithm, step_box
from sandbox.analysis.flow import depth_ratio
from sandbox.analysis.plane import Box
from sandbox.engine.network import Network
from sandbox.engine.objective import Reading
from sandbox.engine.state import State
from sandbox.notation import fixed, scientific, significant
from sandbox.workspace.focus import Focus
from sandbox.workspace.jobs import Request
from ui import theme
from ui.controller import Controller
from ui.panel import Panel, reading_of
from ui.plots.legend import Legend
from ui.plots.marks import Bars, Lines, Rules, Stroke
from ui.plots.plot import Plot
from ui.widgets.controls import Tabs
from ui.widgets.text import Text

# Deeper networks name only the ends of the colour ramp.
MOST_LEGEND_ENTRIES = 4


class GradientPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Gradient flow")
        self.mode = Tabs(
            {"Now": "Each layer's gradient at this step", "History": "The same, over the run"}
        )
        self.mode.picked.connect(controller.repaint)
        self.header.addStretch()
        self.header.addWidget(self.mode)

        self.plot = Plot("Gradient flow", tick_room="0.001")
        self.plot.add(Rules())
        self.bars, self.curves = self.plot.add(Bars()), self.plot.add(Lines())
        self.plot.up.configure("gradient norm", "log")
        self.ratio = Text(role="quiet", room="")
        self.legend = Legend()
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.ratio)

    def request(self, state: State, focus: Focus) -> Request:
        return Request(reading_of)

    def present(self, reading: Reading, state: State) -> None:
        network, norms = state.network, reading.gradient_norms
        ratio = depth_ratio(norms)
        if ratio is None:
            self.ratio.set_text("")
        else:
            figure = fixed(ratio, 1) if ratio >= 10 else significant(ratio)
            self.ratio.set_text(f"layer {network.hidden_depth} ÷ layer 1 = {figure}")
        self.legend.setVisible(self.mode.value == "History")
        if reading.loss is None:
            self.plot.show_notice("No training rows")
        elif self.mode.value == "Now":
            self._show_now(network, norms)
        else:
            self._show_history(network)

    def _show_now(self, network: Network, norms: tuple[float, ...]) -> None:
        floor, top = decades(np.array(norms), least=3, headroom=0.14)
        self.curves.show()
        self.bars.heights = np.nan_to_num(logarithm(np.array(norms), floor), nan=floor)
        self.bars.labels = [scientific(norm, 2) for norm in norms]
        ticks = [(float(at), str(at + 1)) for at in range(network.hidden_depth)]
        self.plot.across.configure("layer", ticks=[*ticks, (network.hidden_depth, "out")])
        self.plot.show_box(Box(-0.5, len(norms) - 0.5, floor, top))

    def _show_history(self, network: Network) -> None:
        timeline, depth = self.controller.workspace.timeline, len(network.layers)
        steps, norms = timeline.gradient_norms(depth)
        floor, top = decades(norms, least=2)
        colours = [_ramp(at / max(depth - 2, 1)) for at in range(depth - 1)] + [theme.look.ink]
        styles = [(colour, at == depth - 1) for at, colour in enumerate(colours)]
        now = timeline.now.step
        self.bars.heights, self.bars.labels = np.empty(0), ()
        self.curves.show(
            *(
                Stroke(log_curve(steps, curve, floor), colour, 1.5 if depth < 5 else 1, dashed)
                for curve, (colour, dashed) in zip(norms.T, styles, strict=True)
            ),
            Stroke(np.array([[now, floor, now, top]]), theme.look.quiet),
        )
        named = range(depth) if depth <= MOST_LEGEND_ENTRIES else (0, depth - 2, depth - 1)
        self.legend.show_entries([(styles[at], names.layer_name(network, at)) for at in named])
        first, last = timeline.moments[0].step, timeline.moments[-1].step
        self.plot.across.configure("step", "whole")
        self.plot.show_box(step_box(first, last, floor, top))


def _ramp(share: float) -> str:
    """From green for the first layer to violet for the last."""
    return QColor.fromHslF(0.36 + 0.42 * share, 0.55, 0.4 + 0.12 * share).name()

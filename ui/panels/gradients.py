"""Gradient flow: how large each layer's gradient is, now and over the run."""

import math
from typing import Self

import numpy as np
from PySide6.QtGui import QColor

from sandbox.analysis import names
from sandbox.analysis.flow import Gains, depth_ratio, gains
from sandbox.analysis.pictures.curves import decades, log_curve, logarithm, step_box
from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.snapshot import Snapshot
from sandbox.engine.network import Network
from sandbox.engine.running.objective import Metrics
from sandbox.engine.state import State
from sandbox.notation import fixed, scientific, significant
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.legend import Legend, pin_styles
from ui.plots.markers import SHAPES, Marker
from ui.plots.marks import Bars, Lines, PairedBars, Rules, Stroke
from ui.plots.plot import Plot
from ui.widgets.controls import Tabs
from ui.widgets.text import Text

# Deeper networks name only the ends of the colour ramp.
MOST_LEGEND_ENTRIES = 4


class GradientPanel(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Gradient flow")
        self.mode = Tabs(
            "View of the gradients",
            {
                "Now": "Each layer's gradient at this step",
                "History": "The same, over the run",
                "Why": "What each layer's weights and slopes do to the error on its way back",
            },
        )
        self.mode.picked.connect(controller.repaint)
        self.header.addStretch()
        self.header.addWidget(self.mode)

        self.plot = Plot("Gradient flow", tick_room="0.001")
        self.plot.add(Rules())
        self.bars, self.curves = self.plot.add(Bars()), self.plot.add(Lines())
        self.factors = self.plot.add(PairedBars())
        self.ratio = Text(role="quiet", room="")
        self.legend = Legend()
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.ratio)

    def become_figure(self, like: Self | None) -> None:
        super().become_figure(like)
        self._remove(self.mode)
        self.mode.show_value(like.mode.value if like else "Now")

    def request(self, state: State, view: ViewState) -> Request:
        return Request(_flow, (self.mode.value == "Why",))

    def present(self, picture: tuple[Metrics, Gains | None], state: State) -> None:
        metrics, factors = picture
        network, norms = state.network, metrics.gradient_norms
        ratio = depth_ratio(norms)
        if ratio is None:
            self.ratio.set_text("")
        else:
            figure = fixed(ratio, 1) if ratio >= 10 else significant(ratio)
            self.ratio.set_text(f"layer {network.hidden_depth} ÷ layer 1 = {figure}")
        self.legend.setVisible(self.mode.value != "Now" or bool(self.controller.workspace.pins))
        self.curves.show()
        self.bars.heights, self.bars.labels, self.factors.heights = (
            np.empty(0),
            (),
            np.empty((0, 2)),
        )
        self.plot.up.configure("gradient norm", "log")
        if metrics.loss is None:
            self.plot.show_notice("No training rows")
        elif factors:
            self._show_factors(factors)
        elif self.mode.value == "Now":
            self._show_now(network, norms)
        else:
            self._show_history(network)

    def _show_now(self, network: Network, norms: tuple[float, ...]) -> None:
        metrics_by_step = (pin.now.metrics for pin in self.controller.workspace.pins)
        pinned = [
            (np.array(r.gradient_norms), *style)
            for r, style in zip(metrics_by_step, pin_styles(), strict=False)
            if r
        ]
        floor, top = decades(
            np.concatenate([norms, *(old for old, *_ in pinned)]), least=3, headroom=0.14
        )
        self.curves.show(
            *(
                Stroke(log_curve(np.arange(len(old), dtype=float), old, floor), colour, 2)
                for old, _, colour in pinned
            )
        )
        self.legend.show_entries([((colour, False), name) for _, name, colour in pinned])
        self.bars.heights = np.nan_to_num(logarithm(np.array(norms), floor), nan=floor)
        self.bars.is_pale = bool(pinned)
        self.bars.labels = [scientific(norm, 2) for norm in norms]
        ticks = [(float(at), str(at + 1)) for at in range(network.hidden_depth)]
        self.plot.across.configure("layer", ticks=[*ticks, (network.hidden_depth, "out")])
        self.plot.show_box(Box(-0.5, len(norms) - 0.5, floor, top))

    def _show_factors(self, factors: Gains) -> None:
        look, pairs = theme.look, np.column_stack([factors.weights, factors.slopes])
        if not len(pairs):
            self.plot.show_notice("No hidden layer")
            return
        self.factors.heights = heights = np.clip(np.nan_to_num(logarithm(pairs, -6)), -6, 6)
        reach = max(0.7, 1.1 * np.abs(heights).max())
        steps = [
            step for step in (2, 4, 10, 100, 10**4, 10**6) if reach / 3 < np.log10(step) < reach
        ]
        ticks = [
            (sign * np.log10(step), f"{'×' if sign > 0 else '÷'}{step:,}")
            for step in steps
            for sign in (1, -1)
        ]
        self.plot.up.configure("error’s size", ticks=[(0, "×1"), *ticks])
        self.plot.across.configure(
            "into layer", ticks=[(at, str(at + 1)) for at in range(len(pairs))]
        )
        self.plot.show_box(Box(-0.5, len(pairs) - 0.5, -reach, reach))
        keys = (
            Marker(look.gradient, look.gradient, SHAPES[0]),
            Marker(look.wash, look.held_out, SHAPES[0]),
        )
        totals = [_times(factor) for factor in factors.overall or ()] or ["", ""]
        self.legend.show_entries(
            [(keys[0], f"weights {totals[0]}"), (keys[1], f"slopes {totals[1]}")]
        )
        if factors.overall:
            ending = f"inputs {totals[2]}, gives {_times(math.prod(factors.overall))}"
            self.ratio.set_text(f"Layer {len(pairs)} to 1: that, with {ending}", f"With {ending}")

    def _show_history(self, network: Network) -> None:
        timeline, depth = self.controller.workspace.timeline, len(network.layers)
        steps, norms = timeline.gradient_norms(depth)
        floor, top = decades(norms, least=2)
        colours = [_ramp(at / max(depth - 2, 1)) for at in range(depth - 1)] + [theme.look.ink]
        styles = [(colour, at == depth - 1) for at, colour in enumerate(colours)]
        now = timeline.now.step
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


def _flow(snapshot: Snapshot, with_gains: bool) -> tuple[Metrics, Gains | None]:
    return snapshot.metrics, gains(snapshot) if with_gains else None


def _times(factor: float) -> str:
    sign, size = ("×", factor) if factor >= 1 or not factor else ("÷", 1 / factor)
    return sign + (f"{size:,.0f}" if 1000 <= size < 1e7 else significant(size))


def _ramp(share: float) -> str:
    """From green for the first layer to violet for the last."""
    return QColor.fromHslF(0.36 + 0.42 * share, 0.55, 0.4 + 0.12 * share).name()

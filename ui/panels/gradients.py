"""Gradient flow: how large each layer's gradient is, now and over the run."""

import math

import numpy as np
from PySide6.QtGui import QColor

from sandbox.analysis import names
from sandbox.analysis.comparison import pinned_snapshot
from sandbox.analysis.flow import Gains, depth_ratio, gains
from sandbox.analysis.pictures.curves import decades, log_curve, logarithm
from sandbox.analysis.pictures.plane import Box
from sandbox.analysis.snapshot import Snapshot
from sandbox.arrays import Array
from sandbox.engine.network import Network
from sandbox.engine.running.objective import Metrics
from sandbox.engine.state import State
from sandbox.notation import fixed, significant
from sandbox.workspace.charts import gradient_chart
from sandbox.workspace.pins import pin_names
from sandbox.workspace.scheduling.jobs import Request
from sandbox.workspace.view import ViewState
from ui import theme
from ui.control.controller import Controller
from ui.panels.panel import Panel
from ui.plots.legend import Legend, Symbol, pin_colours
from ui.plots.markers import SHAPES, Marker
from ui.plots.marks import Bars, Label, Labels, Lines, Stroke
from ui.plots.painting import text_width
from ui.widgets.controls import Tabs
from ui.widgets.text import Text

# Deeper networks name only the ends of the colour ramp.
MOST_LEGEND_ENTRIES = 4


MODES = {
    "now": ("Now", "Each layer's gradient at this step"),
    "history": ("History", "The same, over the run"),
    "why": ("Why", "What each layer's weights and slopes do to the error on its way back"),
}
Flow = tuple[Metrics, list[Metrics], Gains | None, bool]
NORM = ("gradient norm", "gradient", "norm")


class GradientPanel(Panel):
    key, label, order = "gradients", "Gradient flow", 6
    tip = "How large each layer's gradient is"
    page_name, least = "gradient_panel", (260, 180)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.mode = Tabs("View of the gradients", MODES)
        self.mode.picked.connect(lambda mode: controller.set_view(gradient_mode=mode))
        self.follow_view(lambda view: self.mode.show_value(view.gradient_mode))
        self.header.addWidget(self.optional("gradient_views", self.mode))
        self.plot = plot = self.new_plot(self.label, tick_room="0.001", is_ruled=True)
        self.bars, self.second_bars = plot.add(Bars()), plot.add(Bars())
        self.curves, self.labels = plot.add(Lines()), plot.add(Labels())
        self.ratio, self.legend = Text(role="quiet", room=""), Legend()
        self.body.addWidget(plot, 1)
        self.body.addWidget(self.legend)
        self.body.addWidget(self.ratio)

    def request(self, state: State, view: ViewState) -> Request:
        pinned = tuple(pin.state for pin in self.controller.document.pins)
        return Request(_flow, (pinned, view.gradient_mode))

    def present(self, picture: Flow, state: State) -> None:
        metrics, pinned, factors, is_estimate = picture
        is_now = self.controller.view.gradient_mode == "now"
        network, norms = state.network, metrics.gradient_norms
        ratio = depth_ratio(norms)
        self.ratio.setVisible(ratio is not None or is_estimate or factors is not None)
        if is_estimate:
            self.ratio.set_text("≈ from a sample of the rows")
        elif ratio is None:
            self.ratio.set_text("")
        else:
            figure = fixed(ratio, 1) if ratio >= 10 else significant(ratio)
            self.ratio.set_text(f"layer {network.hidden_depth} ÷ layer 1 = {figure}")
        self.legend.setVisible(not is_now or bool(pinned))
        self.labels.setVisible(is_now)
        # A pin's line runs close above the bars, where their numbers are.
        self.labels.is_backed = bool(pinned)
        self.second_bars.setVisible(factors is not None)
        if metrics.loss is None:
            self.plot.show_notice("No training rows")
        elif factors:
            self._show_factors(factors)
        elif is_now:
            named = pin_names(self.controller.document.pins, state)
            self._show_now(
                np.array(norms), [np.array(each.gradient_norms) for each in pinned], named
            )
        else:
            self._show_history(network)

    def _show_now(self, norms: Array, pinned: list[Array], named: list[str]) -> None:
        look, count, colours = theme.look, len(norms), pin_colours()[: len(pinned)]
        floor, top = decades(np.concatenate([norms, *pinned]), least=3, headroom=0.14)
        ticks = [(float(at), str(at + 1) if at + 1 < count else "out") for at in range(count)]
        self.plot.across.configure("layer", ticks=ticks)
        self.plot.up.configure(NORM, "log")
        self.plot.show_box(Box(-0.5, count - 0.5, floor, top))
        curves = (log_curve(np.arange(len(old), dtype=float), old, floor) for old in pinned)
        self.curves.show_strokes(*(Stroke(*each, 2) for each in zip(curves, colours, strict=True)))
        # Pale under pinned runs, so that their lines can be read across the bars.
        fill = theme.tint(look.gradient, 0.3 if pinned else 1)
        now = Marker(fill.name(QColor.NameFormat.HexArgb), "transparent", SHAPES[0])
        symbols: list[Symbol] = [*((colour, False) for colour in colours), now]
        self.legend.show_entries(list(zip(symbols, named, strict=False)))
        floor, top = min(floor, self.plot.box.bottom), self.plot.box.top

        heights, (across, down) = np.nan_to_num(logarithm(norms, floor), nan=floor), self.plot.pixel
        self.bars.show_bars(
            np.arange(count, dtype=float), heights, floor, min(0.62, look.px(60) * across), fill
        )
        texts, pitch, labels = [significant(norm) for norm in norms], 1 / across, []
        room = max(map(text_width, texts)) + 4
        for at, (text, height) in enumerate(zip(texts, heights.tolist(), strict=True)):
            above, under = (height - top) / down, (floor - height) / down
            if room <= pitch:
                is_inside = above < 1.6 * look.small
                place = Label(text, at, height, "", (0, 1 if is_inside else -1))
            elif pitch >= look.small and max(above, under) >= room + 4:
                # Turned upright: over the bar if it fits there, else inside it.
                is_inside = above < room + 4
                place = Label(text, at, height, "", (0, 1 if is_inside else -1), is_upright=True)
            else:
                continue
            labels.append(
                place._replace(colour=look.paper if is_inside and not pinned else look.ink)
            )
        self.labels.show_labels(labels)

    def _show_factors(self, factors: Gains) -> None:
        look, pairs = theme.look, np.column_stack([factors.weights, factors.slopes])
        if not len(pairs):
            self.plot.show_notice("No hidden layer")
            return
        heights = np.clip(np.nan_to_num(logarithm(pairs, -6)), -6, 6)
        reach = max(0.7, 1.1 * np.abs(heights).max())
        steps = [
            step for step in (2, 4, 10, 100, 10**4, 10**6) if reach / 3 < np.log10(step) < reach
        ]
        ticks = [
            (sign * np.log10(step), f"{'×' if sign > 0 else '÷'}{step:,}")
            for step in steps
            for sign in (1, -1)
        ]
        self.plot.up.configure(("error’s size", "error"), ticks=[(0, "×1"), *ticks])
        self.plot.across.configure(
            "into layer", ticks=[(at, str(at + 1)) for at in range(len(pairs))]
        )
        self.plot.show_box(Box(-0.5, len(pairs) - 0.5, -reach, reach))
        places, width = np.arange(len(pairs)), min(0.34, look.px(30) * self.plot.pixel[0])
        self.bars.show_bars(places - width / 2, heights[:, 0], 0, width, look.gradient)
        self.second_bars.show_bars(
            places + width / 2, heights[:, 1], 0, width, look.wash, look.held_out
        )
        self.curves.show_strokes(Stroke(np.array([[-0.5, 0], [len(pairs), 0]]), look.ink))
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
            self.ratio.set_text(
                f"Layer {len(pairs)} to 1: that, with {ending}", f"With {ending}", ""
            )

    def _show_history(self, network: Network) -> None:
        timeline, depth = self.controller.document.timeline, len(network.layers)
        box, curves = gradient_chart(timeline, depth)
        colours = [_ramp(at / max(depth - 2, 1)) for at in range(depth - 1)] + [theme.look.ink]
        styles = [(colour, at == depth - 1) for at, colour in enumerate(colours)]
        now = timeline.now.step
        self.bars.hide()
        self.curves.show_strokes(
            *(
                Stroke(curve, colour, 1.5 if depth < 5 else 1, dashed)
                for curve, (colour, dashed) in zip(curves, styles, strict=True)
            ),
            Stroke(np.array([[now, box.bottom], [now, box.top]]), theme.look.quiet),
        )
        named = range(depth) if depth <= MOST_LEGEND_ENTRIES else (0, depth - 2, depth - 1)
        self.legend.show_entries([(styles[at], names.layer_name(network, at)) for at in named])
        self.plot.across.configure("step", "whole")
        self.plot.up.configure(NORM, "log")
        self.plot.show_box(box)


def _flow(snapshot: Snapshot, pinned: tuple[State, ...], mode: str) -> Flow:
    others = [pinned_snapshot(state).metrics for state in pinned]
    return (
        snapshot.metrics,
        others,
        gains(snapshot) if mode == "why" else None,
        snapshot.is_estimate,
    )


def _times(factor: float) -> str:
    sign, size = ("×", factor) if factor >= 1 or not factor else ("÷", 1 / factor)
    return sign + (f"{size:,.0f}" if 1000 <= size < 1e7 else significant(size))


def _ramp(share: float) -> str:
    """From green for the first layer to violet for the last."""
    return QColor.fromHslF(0.36 + 0.42 * share, 0.55, 0.4 + 0.12 * share).name()

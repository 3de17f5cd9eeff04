"""A neuron's activation curve, its slope, and where the data falls."""

import numpy as np

from sandbox.analysis.neuron import Response
from sandbox.analysis.pictures.plane import Box
from ui import theme
from ui.plots.marks import Bars, Lines, Markers, Stroke
from ui.plots.plot import Plot
from ui.widgets.text import describe


class ResponsePlot:
    def __init__(self, plot: Plot) -> None:
        self.plot, self.bars, self.curves = plot, plot.add(Bars()), plot.add(Lines())
        self.spot = plot.add(Markers())
        plot.across.configure("sum")
        plot.up.configure(("value, slope", "value"))
        tip = "The neuron's value (solid) and slope (dashed). Bars show where the data's sums fall."
        describe(plot, "Activation curve", tip)

    def show(self, response: Response) -> None:
        look, reach, shares = theme.look, response.reach, response.histogram
        heights = np.concatenate([response.value[:, 1], response.slope[:, 1], [0, 1]])
        margin = 0.14 * float(np.ptp(heights))
        box = Box(-reach, reach, heights.min() - margin, heights.max() + margin)
        width = 2 * reach / len(shares)
        places, tops = (
            (np.arange(len(shares)) + 0.5) * width - reach,
            box.bottom + box.height * shares / 4,
        )
        self.bars.show_bars(places, tops, box.bottom, 0.85 * width, theme.tint(look.faint, 0.5))
        self.curves.show_strokes(
            Stroke(response.slope, look.quiet, dashed=True), Stroke(response.value, look.ink, 1.7)
        )
        self.spot.show_ring(response.marked)
        self.plot.show_box(box)

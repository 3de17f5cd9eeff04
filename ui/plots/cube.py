"""The names and the numbers on the edges of a turned box."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sandbox.analysis.pictures.turning import Cube
from sandbox.notation import significant
from ui import theme
from ui.plots.marks import Label
from ui.plots.painting import text_box
from ui.plots.plot import Plot

# How far along its edge each end's number stands; those at a corner would otherwise meet.
INSET = 0.06


def cube_labels(plot: Plot, cube: Cube, names: Sequence[Sequence[str]]) -> list[Label]:
    """Each stands just outside its edge. One that has no room is left out."""
    ends, labels, taken = cube.axis_ends(), [], list[QRectF]()
    wanted = [(axis, 0.5, names[axis][-2:]) for axis in range(3)] + [
        (axis, share, [significant(bounds[axis])])
        for axis in range(3)
        for share, bounds in ((INSET, cube.low), (1 - INSET, cube.high))
    ]
    for axis, share, wordings in wanted:
        start, end = ends[axis]
        across, down = (end - start) / plot.pixel
        outwards = np.array([down, -across]) / (np.hypot(across, down) or 1)
        outwards *= np.sign(outwards @ ((start + end) / plot.pixel))
        foot = plot.to_point(*(start + share * (end - start)))
        for text in wordings:
            box = text_box(text, foot)
            reach = np.abs(outwards) @ (box.width(), box.height()) / 2 + 4
            box.translate(QPointF(*(outwards * reach)))
            if plot.area.contains(box) and not any(map(box.intersects, taken)):
                taken.append(box)
                x, y = plot.to_data(box.center()).tolist()
                labels.append(
                    Label(text, x, y, theme.look.ink if share == 0.5 else theme.look.quiet)
                )
                break
    return labels

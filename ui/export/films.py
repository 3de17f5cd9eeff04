"""A run, or the morph, as an animated GIF; and any figure as a file."""

import numpy as np

from sandbox.analysis.pictures.plane import Box
from sandbox.work import Work, part
from ui.export.encoding import Finisher, encoder, saved, to_image
from ui.export.figures import Figure, Order, drawn
from ui.plots.plot import Plot

FRAMES, MILLISECONDS, LAST_MILLISECONDS = 60, 80, 1500
# The axes are made to hold one frame in this many, and the last.
SCOUTED = 4


def picture_file(order: Order) -> Work[Finisher]:
    if order.suffix == ".gif":
        return drawn(order, film)
    return drawn(order, lambda figure: encoder(figure, order.suffix, figure.pixels))


def film(figure: Figure) -> Work[Finisher]:
    controller, of_morph, frames = figure.controller, figure.order.of_morph, []
    shares = np.linspace(0, 1, FRAMES).tolist()
    if of_morph:
        # Its coordinates change along the film, so a zoom would not hold its subject.
        controller.set_view(zooms=controller.view.zoomed("hidden", None))
    else:
        figure.counter.show()
        yield from part(_fix_axes(figure, shares[::-SCOUTED] + shares[:1]), 0, 0)
    for share in shares:
        if of_morph:
            controller.set_view(morph=share)
        else:
            _go_to(figure, share)
        yield from figure.settle(share, finely=False)
        frames.append((yield from part(to_image(figure, figure.pixels), share, share)))
    durations = [MILLISECONDS] * (len(frames) - 1) + [LAST_MILLISECONDS]
    return lambda: saved(frames, format="GIF", duration=durations, loop=0)


def _go_to(figure: Figure, share: float) -> None:
    """With more frames early on, where more happens."""
    moments = figure.controller.document.timeline.moments
    figure.controller.go_to_step(
        round(moments[0].step + share**2 * (moments[-1].step - moments[0].step))
    )
    figure.counter.set_text(f"step {figure.controller.state.step:,}")


def _fix_axes(figure: Figure, shares: list[float]) -> Work[None]:
    """The last step chooses each plot's directions, and its box then holds the whole run."""
    controller, boxes = figure.controller, dict[str, set[Box]]()
    for share in shares:
        _go_to(figure, share)
        yield from figure.settle(finely=False)
        controller.set_view(is_film=True)
        for key, panel in figure.panels.items():
            if (plot := panel.findChild(Plot)) and not plot.notice:
                boxes.setdefault(key, set()).add(plot.box)
    moving = {key: Box.holding(each) for key, each in boxes.items() if len(each) > 1}
    controller.set_view(zooms={**controller.view.zooms, **moving})

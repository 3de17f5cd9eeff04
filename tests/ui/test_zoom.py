import pytest
from PySide6.QtCore import QPointF, Qt

from sandbox.editing.weights import set_weight
from sandbox.engine.places import Edge
from tests.helpers import built_in, case, trained

PLOTS = ["decision", "hidden", "loss", "gradients", "neuron", "errors", "landscape", "seeds"]


def plot_of(user, key):
    if key in user.board.details.pages:
        user.click(user.board.details.tabs.buttons[key])
    if key == "seeds":
        user.enter("20", user.panels.seeds.steps)
        user.click(user.panels.seeds.run)
    user.wait_until(lambda: user.window.is_idle)
    panel = user.board.panels[key]
    return panel.response.plot if key == "neuron" else panel.plot


@pytest.mark.parametrize("key", PLOTS)
def test_every_plot_zooms_about_the_mouse_pans_and_fits_again(sit_down, key):
    user = sit_down(trained(built_in(), 30))
    plot, state = plot_of(user, key), user.state
    whole, place = plot.box, plot.area.center() + QPointF(10, 8)
    under_mouse = plot.to_data(place)
    user.scroll(plot.viewport(), place, 3)
    zoomed = plot.box
    assert zoomed.width < 0.8 * whole.width
    assert plot.distances(under_mouse[None], place)[0] < 8

    user.drag(plot, place, place + QPointF(-30, 0), button=Qt.MouseButton.MiddleButton)
    assert (plot.box.left > zoomed.left, plot.box.width) == (True, pytest.approx(zoomed.width))
    user.click(plot.fit)
    assert (plot.box, plot.fit.isVisible(), user.state) == (whole, False, state)


def test_a_zoom_outlasts_training_and_edits_and_the_region_is_drawn_for_it(sit_down):
    user = sit_down()
    panel, plot = user.panels.decision, user.panels.decision.plot
    user.scroll(plot.viewport(), plot.area.center(), 5)
    zoomed = plot.box
    user.press("S", "S")
    user.controller.edit("edit", lambda state: set_weight(state, Edge(0, 0, 0), 2))
    user.wait()
    assert plot.box == zoomed
    assert panel.region.shading.box == pytest.approx(zoomed, abs=0.02 * zoomed.width)
    user.press("Ctrl+0")
    assert plot.box.width > zoomed.width


def test_a_click_in_a_zoomed_plot_lands_where_the_axes_say(sit_down):
    user = sit_down(case("xor-relu"))
    plot = user.panels.decision.plot
    user.scroll(plot.viewport(), user.place(plot, 0.8, 0.6), 6)
    user.click(plot, user.place(plot, 0.8, 0.6))
    assert user.controller.view.spot == pytest.approx((0.8, 0.6), abs=0.01)

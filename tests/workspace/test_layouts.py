from hypothesis import given
from hypothesis import strategies as st

from sandbox.workspace.layouts.areas import Layout, card
from sandbox.workspace.layouts.fitting import Needs, Size, fitted

KEYS = "abcdef"
LEAST = {key: Size(200 + 20 * at, 220 - 10 * at) for at, key in enumerate(KEYS)}
keys = st.sampled_from(KEYS)


@st.composite
def layouts(draw):
    """Whatever the panels' menus can make."""
    layout = Layout(card("a"), "a")
    for _ in range(draw(st.integers(0, 12))):
        host = draw(st.sampled_from(layout.area.keys))
        other = draw(keys.filter(lambda key, host=host: key != host))
        changes = [
            layout.adding(other, host, is_row=True),
            layout.adding(other, host, is_row=False),
            layout.replacing(host, other),
            layout.led_by(host),
            layout.without([host]),
        ]
        layout = draw(st.sampled_from(changes))
    return layout


def sizes(area, room):
    if area.panels:
        return dict.fromkeys(area.panels, room)
    assert abs(sum(part.share + 8 for part in area.parts) - 8 - room[not area.is_row]) < 1e-6
    found = {}
    for part in area.parts:
        own = Size(part.share, room.height) if area.is_row else Size(room.width, part.share)
        found |= sizes(part, own)
    return found


@given(layouts(), st.integers(300, 2000), st.integers(220, 1200), st.sampled_from([0, 0.2, 0.5]))
def test_a_fitted_layout_has_every_panel_once_and_squeezes_none(layout, width, height, part):
    room = Size(width, height)
    area = fitted(layout, room, Needs(LEAST, 8, part * width * height))
    assert sorted(area.keys) == sorted(set(layout.area.keys)) and layout.subject in area.keys
    found = sizes(area, room)
    for key, size in ((each.panels[0], found[each.panels[0]]) for each, _ in area.cards()):
        assert size.width >= LEAST[key].width - 1e-6 and size.height >= LEAST[key].height - 1e-6
    assert found[layout.subject].width * found[layout.subject].height >= part * width * height


@given(layouts())
def test_a_layout_with_room_enough_is_left_as_it_is(layout):
    assert fitted(layout, Size(4000, 4000), Needs(LEAST, 8)).outline == layout.area.outline

"""The layouts that have a name and a key, and the layout of an exercise's page."""

from typing import NamedTuple

from sandbox.exercises.pages import Page
from sandbox.workspace.layouts.areas import Layout, above, beside, card
from ui.panels.panel import declared_panels


class Named(NamedTuple):
    label: str
    layout: Layout


def six_panels() -> Layout:
    """Every panel that has no card of its own is a tab under the diagram."""
    placed = ("network", "decision", "hidden", "loss", "gradients")
    tabs = card(
        *(
            key
            for key, kind in declared_panels().items()
            if not (key in placed or kind.stands_in_for)
        ),
        share=2,
    )
    columns = (
        above(card("network", share=3), tabs, share=3),
        above(card("decision", share=3), card("loss", share=2), share=2),
        above(card("hidden", share=3), card("gradients", share=2), share=2),
    )
    return Layout(beside(*columns), "decision")


def named_layouts() -> dict[str, Named]:
    """In the order of their keys, from Ctrl+1."""
    around = Layout.around
    return {
        "six": Named("Six panels", six_panels()),
        "watch": Named("Watch it learn", around("decision", ["network", "loss", "decision"])),
        "by_hand": Named("Build by hand", around("network", ["table", "decision"])),
        "hidden": Named("Inputs and hidden space", around("hidden", ["decision", "hidden"])),
        "backprop": Named("Backprop", Layout(beside(card("network"), card("backprop")), "network")),
        "gradients": Named("Gradient flow", around("gradients", ["network", "loss", "gradients"])),
        "race": Named("Race pinned runs", around("landscape", ["loss", "compare"])),
        "seeds": Named("Many seeds", around("seeds", ["decision", "loss"])),
    }


def page_layout(page: Page) -> Layout:
    """A page that names no panels has all six, and what it points at is its subject."""
    known, usual = declared_panels(), six_panels()
    if panels := [key for key in (*page.panels, page.subject) if key in known]:
        panels = list(dict.fromkeys(panels))
        return Layout.around(page.subject if page.subject in known else panels[0], panels)
    pointed_at = (key for key, kind in known.items() if page.point_at in (key, kind.page_name))
    return Layout(usual.area, next(pointed_at, usual.subject))


def hidden_panels(page: Page | None) -> list[str]:
    return [key for key, kind in declared_panels().items() if page and kind.page_name in page.hide]

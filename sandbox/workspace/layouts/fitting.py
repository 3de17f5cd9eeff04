"""Fits a layout to the screen. A panel that has no room becomes a tab; it is never squeezed."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from sandbox.workspace.layouts.areas import SUBJECT_SHARE, Area, Layout, above, beside, card

# Multiples of the subject's own share, tried in turn until its picture is large enough.
GROWTH = (1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3, 5, 100)


class Size(NamedTuple):
    width: float
    height: float


@dataclasses.dataclass(frozen=True)
class Needs:
    """In pixels."""

    # The smallest card in which each panel can be read.
    least: Mapping[str, Size]
    gap: float
    # The area that the subject's picture should have, and what its card takes around that.
    picture: float = 0.0
    trim: Size = Size(0, 0)  # noqa: RUF009
    # Which of a card's tabs is in front.
    front: Callable[[Sequence[str]], str] = itemgetter(0)


def fitted(layout: Layout, room: Size, needs: Needs) -> Area:
    """The nearest arrangement that fits, with each area's share as its length in pixels."""
    subject = layout.subject
    # The layout itself must hold any of its tabs, or a click on one would move them all.
    widest = {
        key: Size(*map(max, zip(*(needs.least[k] for k in each.panels), strict=True)))
        for each, _ in layout.area.cards()
        for key in each.panels
    }
    roomy = dataclasses.replace(needs, least=widest)
    for area, own_needs in ((layout.area, roomy), *((each, needs) for each in _folded(layout))):
        least = least_size(area, own_needs)
        if least.width > room.width or least.height > room.height:
            continue
        for factor in GROWTH:
            sizes: dict[str, Size] = {}
            placed = _placed(_grown(area, subject, factor), room, own_needs, sizes)
            width, height = sizes[subject]
            if (width - needs.trim.width) * (height - needs.trim.height) >= needs.picture:
                return placed
    return card(subject, *(key for each in layout.companions for key in each.panels))


def _folded(layout: Layout) -> Iterator[Area]:
    """Arrangements around its subject, with ever fewer cards."""
    subject, companions = card(layout.subject, share=SUBJECT_SHARE), layout.companions
    comes_first = layout.area.keys[0] == layout.subject
    for count in range(len(companions), 0, -1):
        tabs = (key for each in companions[count - 1 :] for key in each.panels)
        others = [*companions[: count - 1], card(*tabs)]
        others[0] = replace(others[0], share=SUBJECT_SHARE)
        yield beside(subject, above(*others)) if comes_first else beside(above(*others), subject)
        yield above(subject, beside(*others))


def least_size(area: Area, needs: Needs) -> Size:
    if area.panels:
        return needs.least[needs.front(area.panels)]
    widths, heights = zip(*(least_size(part, needs) for part in area.parts), strict=True)
    gaps = needs.gap * (len(widths) - 1)
    if area.is_row:
        return Size(sum(widths) + gaps, max(heights))
    return Size(max(widths), sum(heights) + gaps)


def _grown(area: Area, subject: str, factor: float) -> Area:
    if subject not in area.keys:
        return area
    parts = tuple(_grown(part, subject, factor) for part in area.parts)
    return replace(area, parts=parts, share=area.share * factor)


def _placed(area: Area, room: Size, needs: Needs, sizes: dict[str, Size]) -> Area:
    """Notes each panel's size in `sizes`."""
    sizes |= dict.fromkeys(area.panels, room)
    along = 0 if area.is_row else 1
    lengths = _divided(
        room[along] - needs.gap * (len(area.parts) - 1),
        [part.share for part in area.parts],
        [least_size(part, needs)[along] for part in area.parts],
    )
    parts = []
    for part, length in zip(area.parts, lengths, strict=True):
        own = Size(length, room.height) if area.is_row else Size(room.width, length)
        parts.append(replace(_placed(part, own, needs, sizes), share=length))
    return replace(area, parts=tuple(parts))


def _divided(total: float, shares: Sequence[float], leasts: Sequence[float]) -> list[float]:
    """In proportion to the shares, but with none below its least."""
    lengths, shares_left = list(leasts), sum(shares)
    for at in sorted(range(len(shares)), key=lambda at: shares[at] / leasts[at]):
        lengths[at] = max(leasts[at], total * shares[at] / shares_left)
        total, shares_left = total - lengths[at], shares_left - shares[at]
    return lengths

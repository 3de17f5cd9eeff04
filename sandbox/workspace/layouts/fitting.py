"""Fits a layout to the screen. A panel that has no room becomes a tab; it is never squeezed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from sandbox.workspace.layouts.areas import SUBJECT_SHARE, Area, Layout, above, beside, card

# Multiples of the subject's own share, tried in turn until its picture is large enough.
GROWTH = (1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3, 5, 100)


class Size(NamedTuple):
    width: float
    height: float


@dataclass(frozen=True)
class Needs:
    """In pixels."""

    # The smallest card in which each panel can be read.
    least: Mapping[str, Size]
    gap: float
    # The area that the subject's picture should have, and what its card takes around that.
    picture: float = 0.0
    trim: Size = Size(0, 0)  # noqa: RUF009


def fitted(layout: Layout, room: Size, needs: Needs) -> Area:
    """The nearest arrangement that fits, with each area's share as its length in pixels."""
    subject = layout.subject
    for area in _arrangements(layout):
        least = least_size(area, needs)
        if least.width > room.width or least.height > room.height:
            continue
        for factor in GROWTH:
            sizes: dict[str, Size] = {}
            placed = _placed(_grown(area, subject, factor), room, needs, sizes)
            width, height = sizes[subject]
            if (width - needs.trim.width) * (height - needs.trim.height) >= needs.picture:
                return placed
    return card(subject, *(key for each in layout.companions for key in each.panels))


def _arrangements(layout: Layout) -> Iterator[Area]:
    """The layout itself; then others around its subject, with ever fewer cards."""
    yield layout.area
    subject, companions = card(layout.subject, share=SUBJECT_SHARE), layout.companions
    comes_first = layout.area.keys[0] == layout.subject
    for count in range(len(companions), 0, -1):
        tabs = (key for each in companions[count - 1 :] for key in each.panels)
        others = [*companions[: count - 1], card(*tabs)]
        others[0] = replace(others[0], share=SUBJECT_SHARE)
        yield beside(subject, above(*others)) if comes_first else beside(above(*others), subject)
        yield above(subject, beside(*others))


def least_size(area: Area, needs: Needs) -> Size:
    sizes = [needs.least[key] for key in area.panels] or [least_size(p, needs) for p in area.parts]
    widths, heights = zip(*sizes, strict=True)
    gaps = needs.gap * (len(sizes) - 1)
    if area.panels:
        return Size(max(widths), max(heights))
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

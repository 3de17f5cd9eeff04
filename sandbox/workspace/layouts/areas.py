"""A layout is a tree of areas. Panels are named by their keys."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

# Against 1 for all the other panels together.
SUBJECT_SHARE = 1.3


class Area(Struct, frozen=True, omit_defaults=True):
    """Either a card, whose `panels` take turns as tabs, or a row or column of smaller `parts`."""

    panels: tuple[str, ...] = ()
    parts: tuple["Area", ...] = ()
    is_row: bool = True
    # Of its parent's length, against the shares of its neighbours.
    share: Annotated[float, Meta(gt=0, le=1e6)] = 1.0

    @property
    def keys(self) -> list[str]:
        return [key for each, _ in self.cards() for key in each.panels]

    @property
    def outline(self) -> object:
        """All but the sizes."""
        return self.panels or (self.is_row, [part.outline for part in self.parts])

    def cards(self, size: float = 1.0) -> Iterator[tuple["Area", float]]:
        """Each with the part of the whole that it covers."""
        if self.panels:
            yield self, size
        total = sum(part.share for part in self.parts)
        for part in self.parts:
            yield from part.cards(size * part.share / total)

    def without(self, keys: Collection[str]) -> "Area":
        parts = tuple(kept for part in self.parts if (kept := part.without(keys)).keys)
        if len(parts) == 1:
            return replace(parts[0], share=self.share)
        return replace(self, panels=tuple(k for k in self.panels if k not in keys), parts=parts)

    def swapped(self, one: str, other: str) -> "Area":
        panels = tuple({one: other, other: one}.get(key, key) for key in self.panels)
        return replace(self, panels=panels, parts=tuple(p.swapped(one, other) for p in self.parts))

    def split(self, host: str, guest: str, is_row: bool) -> "Area":
        """The card of `host` gives half of its room to a new one."""
        if host in self.panels:
            return Area((), (card(*self.panels), card(guest)), is_row, self.share)
        return replace(self, parts=tuple(p.split(host, guest, is_row) for p in self.parts))


def card(*panels: str, share: float = 1.0) -> Area:
    return Area(panels, share=share)


def beside(*parts: Area, share: float = 1.0) -> Area:
    return Area((), parts, True, share).without(())


def above(*parts: Area, share: float = 1.0) -> Area:
    return Area((), parts, False, share).without(())


class Layout(Struct, frozen=True):
    area: Area
    # The panel that gets the room, when there is too little for all.
    subject: str

    @classmethod
    def around(cls, subject: str, panels: Sequence[str] = ()) -> "Layout":
        """The others stand in a column: before the subject if it is listed last, else after."""
        keys = (key for key in dict.fromkeys(panels) if key != subject)
        others = [card(key, share=1 if at else SUBJECT_SHARE) for at, key in enumerate(keys)]
        parts = [card(subject, share=SUBJECT_SHARE), above(*others)]
        return cls(beside(*(parts[::-1] if subject in panels[-1:] else parts)), subject)

    @property
    def companions(self) -> list[Area]:
        """The cards other than the subject's, largest first."""
        cards = sorted(self.area.cards(), key=lambda found: -found[1])
        others = (card(*each.panels).without([self.subject]) for each, _ in cards)
        return [each for each in others if each.panels]

    def without(self, keys: Collection[str]) -> "Layout":
        """The last panel always stays."""
        if not (area := self.area.without(keys)).keys:
            return self
        largest, _ = max(area.cards(), key=lambda found: found[1])
        return Layout(area, self.subject if self.subject in area.keys else largest.panels[0])

    def replacing(self, old: str, new: str) -> "Layout":
        """If the new panel is on show already, the two change places."""
        return Layout(
            self.area.swapped(old, new), {old: new, new: old}.get(self.subject, self.subject)
        )

    def adding(self, guest: str, host: str, is_row: bool) -> "Layout":
        return Layout(self.area.without([guest]).split(host, guest, is_row), self.subject)

    def led_by(self, subject: str) -> "Layout":
        """With that panel as the large one, and the others in a column beside it."""
        others = Layout(self.area, subject).companions
        return Layout(beside(card(subject, share=SUBJECT_SHARE), above(*others)), subject)

    def with_companion(self, key: str) -> "Layout":
        """With one more panel, which comes next after the subject."""
        others = above(card(key), *self.companions)
        return Layout(beside(card(self.subject, share=SUBJECT_SHARE), others), self.subject)

"""What a capture gives: the design, and what the design model has no place for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from figloop.design.geometry import Box
from figloop.design.model import NOTHING, Design, Sides

Length = tuple[str, float]  # what it is for, and its pixels


class Origin(NamedTuple):
    """The element that a layer was made from. A text layer has the element that holds its words."""

    selector: str
    tag: str
    node: str = ""  # its data-node attribute
    # By field: fills, strokes, color (of text), paddingTop..., itemSpacing, topLeftRadius..., fontSize, fontFamily.
    # Where a layer has several values, the key holds the value too: "color #rrggbb", "stop #rrggbb", "shadow #rrggbb",
    # "fontSize 14". "mixed --name" is one that a colour is mixed from, and "--name" itself gives a length's pixels.
    custom_properties: Mapping[str, str] = NOTHING
    declared: frozenset[Length] = frozenset()  # the radii, padding and gaps that the CSS gives
    padding: Sides = Sides()
    margin: Sides = Sides()
    takes_room_above: bool = False  # by an auto margin
    takes_room_below: bool = False
    room_end: float | None = None  # of a flex column: the y on the page at which its spare room ends
    gap: tuple[float, float] = (0, 0)  # between columns, and between rows
    display: str = ""
    floats: bool = False
    direction: str | None = None  # HORIZONTAL, VERTICAL or GRID: how the CSS places its children
    wraps: bool = False
    justify: str | None = None  # as in Layout, where the CSS says
    align: str | None = None
    paint_order: int | None = None  # higher is in front; None where the browser's count does not tell
    lines: int = 0  # of a text layer
    font_stack: tuple[str, ...] = ()  # of a text layer: the families that the CSS asks for


@dataclass
class Capture:
    design: Design = field(default_factory=lambda: Design([]))
    area: Box = Box(0, 0, 0, 0)  # noqa: RUF009 - where the root lies on the page; the design has it at the origin
    images: dict[str, bytes] = field(default_factory=dict)  # PNG, JPEG or GIF, by Paint.image
    svgs: dict[str, str] = field(default_factory=dict)  # by the id of a VECTOR layer, which gives the size
    origins: dict[str, Origin] = field(default_factory=dict)  # by layer id
    computed: dict[str, list[str]] = field(default_factory=dict)  # by layer id: the lengths that no CSS declares
    font_stacks: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by Font.family
    tracking: dict[str, float] = field(default_factory=dict)  # letter spacing in em, by `tracking_key` of widths.py
    missing_fonts: list[str] = field(default_factory=list)  # web fonts that did not load
    shortfalls: Counter[str] = field(default_factory=Counter)  # how often each note applies
    examples: dict[str, str] = field(default_factory=dict)  # for each note, the first place

    def note(self, text: str, where: str) -> None:
        """Records something that was approximated or left out."""
        self.shortfalls[text] += 1
        self.examples.setdefault(text, where if len(where) <= 60 else "…" + where[-59:])

    @property
    def notes(self) -> list[str]:
        return [
            f"{text}: {self.examples[text]}" + (f" and {count - 1} more." if count > 1 else ".")
            for text, count in self.shortfalls.items()
        ]

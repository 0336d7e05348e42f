"""A page's captures, one for each width, as one design."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from figloop.design.geometry import Matrix
from figloop.design.model import Design
from figloop.web.capture import Capture

_GAP = 100  # px between the frames


@dataclass
class Imported:
    design: Design = field(default_factory=lambda: Design([]))
    images: dict[str, bytes] = field(default_factory=dict)  # by Paint.image
    svgs: dict[str, str] = field(default_factory=dict)  # by layer id
    custom_properties: dict[str, Mapping[str, str]] = field(default_factory=dict)  # by layer id, then field
    font_stacks: dict[str, Sequence[str]] = field(default_factory=dict)  # by Font.family
    tracking: dict[str, float] = field(default_factory=dict)  # from capture/widths.py
    scheme: str = "light"
    asked_fonts: dict[str, str] = field(default_factory=dict)  # by layer id: the CSS's first family, if another drew
    computed: dict[str, list[str]] = field(default_factory=dict)  # by layer id: the lengths that no CSS declares
    notes: list[str] = field(default_factory=list)

    def add(self, capture: Capture) -> None:
        """Takes the capture's layers, gives them ids of the usual form, and puts them right of the others."""
        roots, root = self.design.roots, capture.design.root
        shift = Matrix(1, 0, 0, 1, roots[-1].box.x + roots[-1].box.width + _GAP if roots else 0, 0)
        roots.append(root)
        root.transform = shift.times(root.transform)
        for number, layer in enumerate(root.walk(), 1):
            origin, svg = capture.origins.get(layer.id), capture.svgs.get(layer.id)
            computed, layer.id = capture.computed.get(layer.id), f"{len(roots)}:{number}"
            layer.absolute = layer.parent.absolute.times(layer.transform) if layer.parent else layer.transform
            layer.box = layer.absolute.bounds(layer.width, layer.height)
            if computed:
                self.computed[layer.id] = computed
            if svg:
                self.svgs[layer.id] = svg
            if origin and origin.custom_properties:
                self.custom_properties[layer.id] = origin.custom_properties
            if layer.text and origin and origin.font_stack and origin.font_stack[0] != layer.text.font.family:
                self.asked_fonts[layer.id] = origin.font_stack[0]
        self.images.update(capture.images)
        self.font_stacks.update(capture.font_stacks)
        self.tracking.update(capture.tracking)
        self.notes += capture.notes

"""Compares a design with a captured page. A pure function of the two models.

`marks` reduces both to what shows, and `pairing` finds partners. `content`, `texts` and `surfaces` compare the pairs,
`stacking` which lies on top, `spacing` the distances between them, and `consequences` drops what follows from
something else.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from figloop.compare.causes import merged_padding
from figloop.compare.consequences import layout_differences
from figloop.compare.content import content_differences, excuse_parts, unpaired
from figloop.compare.differences import Difference
from figloop.compare.flows import block_of
from figloop.compare.marks import TEXT, Mark, add_inks, marks_of, pictured_layers
from figloop.compare.pairing import counterpart, pair
from figloop.compare.spills import spill_differences
from figloop.compare.stacking import stacking_differences
from figloop.compare.surfaces import surface_differences
from figloop.compare.texts import absent_font, text_differences
from figloop.design.collector import collector_paused
from figloop.design.infer import infer_layout
from figloop.design.model import Layer
from figloop.web.capture.result import Capture


class Comparison(NamedTuple):
    groups: list[list[Difference]]  # like differences together, those that show most first
    paired: int  # of the design's texts, pictures and painted boxes
    shown: int
    absent_fonts: Counter[str]  # families that the page asks for and does not draw, with their number of texts


@collector_paused()
def compare(root: Layer, page: Capture) -> Comparison:
    pictured = pictured_layers(root, page.design.root)
    ours = marks_of(infer_layout(root, inside_instances=True), {}, pictured)
    theirs = counterpart(ours, marks_of(page.design.root, page.origins))
    add_inks(theirs, page.svgs)
    pair(ours, theirs)
    excuse_parts(ours)
    excuse_parts(theirs)
    missing, extra = unpaired(ours), unpaired(theirs)
    found = [*content_differences(missing, extra), *stacking_differences(ours)]
    absent_fonts: Counter[str] = Counter()
    for mark in ours.walk():
        if mark.partner and mark.kind == TEXT:
            found += text_differences(mark, mark.partner)
            absent_fonts.update(filter(None, [absent_font(mark, mark.partner)]))
        elif mark.partner:
            found += surface_differences(mark, mark.partner, page.svgs)
    if block := block_of(ours):
        found += layout_differences(block, found, missing, extra)
    found += list(spill_differences(ours, found))
    shown = [mark for mark in ours.walk() if mark.shows and (mark.partner or not mark.is_optional)]
    return Comparison(_grouped(found), sum(bool(mark.partner) for mark in shown), len(shown), absent_fonts)


def _grouped(differences: list[Difference]) -> list[list[Difference]]:
    unique = {(one.mark, one.element, one.property, one.design, one.page): one for one in differences}
    paddings: dict[Mark, dict[str, Difference]] = defaultdict(dict)
    singles = []
    for one in unique.values():
        if one.property.startswith("padding-"):
            paddings[one.mark].setdefault(one.property, one)
        else:
            singles.append(one)
    for sides in paddings.values():
        singles += [merged_padding(list(sides.values()))] if len(sides) > 1 else sides.values()
    groups = defaultdict(list)
    for one in sorted(singles, key=lambda one: one.mark.order):
        groups[one.property, one.design, one.page, one.variable].append(one)
    return sorted(groups.values(), key=lambda group: -sum(one.weight() for one in group) / len(group) ** 0.5)

"""Layout faults. figma_check reports them, and so do writes, as warnings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from figloop.check.backdrop import Backdrops
from figloop.check.boxes import TOLERANCE, straddles
from figloop.check.findings import Change, Finding, is_decoration, is_watermark, pixels, quoted, shows_picture
from figloop.check.fix_overflow import Resizer
from figloop.check.fix_text import moved_onto, unbroken, uncut, wider_plate
from figloop.check.overlap import LABEL_HEIGHT, overlaps
from figloop.check.scrolling import Scrolling, is_screen
from figloop.check.spill import Spills, box_within, has_edges
from figloop.check.touching import likely_ink, touching_labels
from figloop.design.geometry import Box, contains, overlap_size, share_before, transformed
from figloop.design.layout import AXES, X_AXIS, Y_AXIS, Axis, box_in_parent, flow_of
from figloop.design.model import FRAME_TYPES, Layer, Text
from figloop.design.queries import fill_opacity, has_effect, holds_text, is_inherited, is_painted
from figloop.design.text_metrics import TextMetrics, measure_text

_BADGE_SIZE = 40
_PLATE_MARGIN = 4  # px before a label's first letter; a shape that leaves less is a highlight
_FALLBACK_SIZE = 100  # Figma's own for a new shape


def layout_findings(layers: Sequence[Layer]) -> Iterator[Finding]:
    # Each item of a list that runs on gives the same note.
    seen = set()
    for finding in _faults(layers):
        key = finding[:5]
        if key not in seen:
            seen.add(key)
            yield finding._replace(fix=()) if any(map(_alters_screen, finding.fix)) else finding


def _alters_screen(change: Change) -> bool:
    """A screen has the width of its device, and nothing shows beyond it."""
    return is_screen(change.layer) and any(name in change.properties for name in ("width", "max-width", "clip"))


def _faults(layers: Sequence[Layer]) -> Iterator[Finding]:
    resizer, spills, scrolling, backdrops = Resizer(), Spills(), Scrolling(), Backdrops()
    inks: dict[Layer, Box] = {}
    reported: set[Layer] = set()  # one cause, one finding
    for layer in layers:
        collapse = _collapsed(layer, resizer)
        if collapse:
            reported.update(layer.walk())
            yield collapse
    for layer in layers:
        if layer.type == "TEXT" and layer.text and layer.text.characters.strip() and layer not in reported:
            metrics = measure_text(layer, layer.text)
            if metrics.lines > metrics.capacity and (layer.text.truncates or layer.text.auto_resize == "NONE"):
                reported.add(layer)
                yield _too_many_lines(layer, layer.text, metrics, resizer, spills)
            elif metrics.longest_word > layer.width and not layer.text.truncates:
                reported.add(layer)
                yield _broken_word(layer, layer.text, metrics, resizer)
            else:
                plate = spills.plate_under(layer, _start_of(layer.text, metrics.ink))
                cuts = list(_clipped(layer, metrics.ink, plate, resizer, spills, scrolling, reported))
                yield from cuts or _off_plate(layer, metrics.ink, plate, spills, reported)
                if layer.absolute.is_upright:
                    inks[layer] = likely_ink(layer, layer.text, metrics)
    for layer in layers:
        if layer.parent and layer.parent.type in FRAME_TYPES and layer not in reported:
            yield from _overflow(layer, layer.parent, resizer, spills, scrolling)
    yield from overlaps(layers, resizer, backdrops)
    yield from touching_labels(layers, inks, resizer, backdrops)


def _collapsed(layer: Layer, resizer: Resizer) -> Finding | None:
    text = layer.text if layer.type == "TEXT" else None
    for axis in AXES:
        size, fills = axis.size(layer), layer.in_flow and axis.fills(layer)
        if text and axis is X_AXIS and size < text.font.size and text.auto_resize != "WIDTH_AND_HEIGHT":
            natural = measure_text(layer, text).natural_width
            if natural < 2 * text.font.size:
                continue
        elif not (fills and size <= TOLERANCE and any(map(is_painted, layer.walk(hidden=False)))):
            continue
        elif text:
            natural = measure_text(layer, text).line_height
        else:
            sizes = [axis.size(child) for child in layer.visible_children]
            natural = max(sizes, default=min(max(layer.width, layer.height, 2), _FALLBACK_SIZE))
        if not fills or layer.parent is None:
            message = "The text box is narrower than one letter."
        elif axis.sizing(layer.parent) == "HUG":
            message = f"Its {axis.dimension} fills a parent that hugs, so it gets none."
        else:
            message = f"Its {axis.dimension} fills what its siblings leave, which is nothing."
        value = "hug" if text or (layer.layout and layer.children) else round(natural)
        fix = (Change(layer, {axis.dimension: value}), *resizer.allow_growth(layer, axis, natural - size))
        measured = f"{axis.dimension} {pixels(size)} px"
        return Finding("collapsed", "error", layer, message, measured, () if is_inherited(layer) else fix)
    return None


def _too_many_lines(layer: Layer, text: Text, metrics: TextMetrics, resizer: Resizer, spills: Spills) -> Finding:
    measured = f"needs {metrics.lines} lines or more, has room for {metrics.capacity}"
    growth = resizer.allow_growth(layer, Y_AXIS, metrics.lines * metrics.line_height - layer.height)
    properties: dict[str, object] = {"height": "hug"} if text.auto_resize == "NONE" else {}
    if not text.truncates:
        fix = (Change(layer, properties), *growth)
        severity = "warning" if spills.shows(layer, transformed(metrics.ink, layer.absolute)) else "note"
        return Finding("overflow", severity, layer, "Text runs out of its fixed box.", measured, fix)
    properties["truncate"] = False
    if layer.max_height:
        properties["max-height"] = "none"
    fix = (Change(layer, properties), *growth)
    is_excerpt = (text.max_lines or 0) > 1  # nobody sets such a limit by accident
    return Finding(
        "truncated-text",
        "note" if is_excerpt else "warning",
        layer,
        "Text is cut short with an ellipsis.",
        measured,
        fix,
    )


def _broken_word(layer: Layer, text: Text, metrics: TextMetrics, resizer: Resizer) -> Finding:
    fix = unbroken(layer, text, metrics, resizer)
    measured = f"needs {metrics.longest_word:.0f} px or more, has {pixels(layer.width)}"
    return Finding("overflow", "warning", layer, "A word is broken across lines.", measured, fix)


def _clipped(
    layer: Layer,
    ink: Box,
    plate: Layer | None,
    resizer: Resizer,
    spills: Spills,
    scrolling: Scrolling,
    reported: set[Layer],
) -> Iterator[Finding]:
    axes = list(AXES)
    for frame in layer.ancestors():
        axes = [axis for axis in axes if not axis.scrolls(frame)]
        if not frame.clips:
            continue
        box = transformed(ink, frame.absolute.inverse().times(layer.absolute))
        cut = [axis for axis in axes if max(axis.excess(box, frame)) > TOLERANCE]
        if not cut:
            continue
        culprits = {axis: _first_to_overflow(layer, axis) for axis in cut}
        reported.update(filter(None, culprits.values()))
        notes = [scrolling.note(layer, frame, axis) for axis in cut]
        if all(notes):
            yield from filter(None, notes)
        elif not is_watermark(layer):
            fix: tuple[Change, ...] = ()
            for axis, culprit in culprits.items():
                # A group that holds the text's card sticks out only by the text, so the group must stay.
                if (
                    axis is X_AXIS
                    and plate
                    and culprit
                    and culprit in plate.ancestors()
                    and contains(frame.box, plate.box)
                ):
                    fix += moved_onto(layer, plate, spills)
                    continue
                fitting = resizer.fit(culprit, culprit.parent, axis) if culprit and culprit.parent else ()
                fix += fitting or uncut(layer, frame, box, axis, resizer, spills)
            is_gone = min(overlap_size(box, Box(0, 0, frame.width, frame.height))) <= 0
            measured = "wholly out of sight" if is_gone else _past_edges(box, frame, cut)
            # What lies wholly outside a frame, where no auto layout pushed it, was put away there.
            is_parked = is_gone and not any(culprit and culprit.in_flow for culprit in culprits.values())
            severity = "note" if is_parked or is_decoration(layer) else "error"
            yield Finding("clipped-text", severity, layer, f"Text is cut off by {quoted(frame)}.", measured, fix)
        return


def _start_of(text: Text, ink: Box) -> Box:
    """The strip of the first line that stays in place as the words change."""
    x = ink.x + ink.width * share_before(text.align)
    return Box(x - _PLATE_MARGIN, ink.y, 2 * _PLATE_MARGIN, text.font.size * 0.75)


def _off_plate(layer: Layer, ink: Box, plate: Layer | None, spills: Spills, reported: set[Layer]) -> Iterator[Finding]:
    if plate is None or is_decoration(layer):
        return
    box = transformed(ink, plate.absolute.inverse().times(layer.absolute))
    if axes := [axis for axis in AXES if max(axis.excess(box, plate)) > TOLERANCE]:
        reported.add(layer)
        message = f"Text runs off {quoted(plate)}, the shape behind it."
        fix = (moved_onto(layer, plate, spills) or wider_plate(layer, plate, spills)) if axes == [X_AXIS] else ()
        yield Finding("overflow", "warning", layer, message, _past_edges(box, plate, axes), fix)


def _first_to_overflow(layer: Layer, axis: Axis) -> Layer | None:
    for inner in (layer, *layer.ancestors()):
        frame = inner.parent
        if frame and frame.type in FRAME_TYPES and max(axis.excess(box_in_parent(inner), frame)) > TOLERANCE:
            return inner
    return None


def _overflow(layer: Layer, frame: Layer, resizer: Resizer, spills: Spills, scrolling: Scrolling) -> Iterator[Finding]:
    box = box_in_parent(layer)
    axes = [axis for axis in AXES if max(axis.excess(box, frame)) > TOLERANCE]
    if not axes:
        yield from _in_padding(layer, frame, resizer) if layer.in_flow else ()
        return
    drawn = spills.drawn(layer)  # nobody sees the empty part of a wrapper or a text box
    if drawn is None:
        return
    box = box if drawn == layer.box else box_within(frame, drawn)
    axes = [axis for axis in axes if max(axis.excess(box, frame)) > TOLERANCE]
    if not axes or _is_meant_to_overflow(layer, frame, box, axes):
        return
    shows = _is_card(frame) or _takes_margin(frame, drawn) or spills.shows(frame, drawn)
    if shows is False:
        return
    window = next((outer for outer in layer.ancestors() if outer.clips), None)
    notes = [window and scrolling.note(layer, window, axis) for axis in axes]
    if all(notes):
        yield from filter(None, notes)
        return
    fix = tuple(change for axis in axes for change in resizer.fit(layer, frame, axis))
    message = f"Content {'is cut off by' if frame.clips else 'sticks out of'} {quoted(frame)}."
    is_parked = frame.clips and not layer.in_flow and min(overlap_size(layer.box, frame.box)) <= 0
    severity = "warning" if shows and not is_parked and not is_decoration(layer) else "note"
    yield Finding("overflow", severity, layer, message, _past_edges(box, frame, axes), fix)


def _takes_margin(holder: Layer, spill: Box) -> bool:
    """Whether what leaves an invisible frame uses up most of the side padding of the card around it."""
    card = next((outer for outer in holder.ancestors() if _is_card(outer)), None)
    if card is None or card.layout is None:
        return False
    limits = card.layout.padding.left / 2, card.layout.padding.right / 2
    reach, own = (X_AXIS.excess(box_within(card, box), card) for box in (spill, holder.box))
    return any(limit and far > max(near + TOLERANCE, -limit) for far, near, limit in zip(reach, own, limits))


def _is_card(frame: Layer) -> bool:
    """Whether the frame's edges show, by its own paint or by a shape that is its background."""
    backgrounds = (one for one in frame.children[:1] if one.is_absolute and is_painted(one))
    return has_edges(frame) or any(contains(one.box, frame.box) for one in backgrounds)


def _in_padding(layer: Layer, frame: Layer, resizer: Resizer) -> Iterator[Finding]:
    """A label that has outgrown its button. Centred content shows no such fault, and nor does an unpainted frame."""
    layout = frame.layout
    if not layout or (layout.justify if X_AXIS.is_main(frame) else layout.align) != "MIN":
        return
    left = frame.width - box_in_parent(layer).right
    if left < min(layout.padding.right, layout.padding.left) / 2 - TOLERANCE and frame.overflow in ("NONE", "VERTICAL"):
        hugs_text = layer.type == "TEXT" and layer.sizing_x == "HUG" and holds_text(layer)
        if is_painted(frame) and (hugs_text or (layer.type != "TEXT" and is_painted(layer))):
            measured = f"leaves {max(left, 0):.0f} of {pixels(layout.padding.right)} px"
            message = f"Content runs into the right padding of {quoted(frame)}."
            wider = resizer.enlarge(frame, X_AXIS, frame.width + layout.padding.right - left)
            fix = (
                wider
                if len(wider) == 1 and frame.sizing_x == "FIXED" and frame.in_flow
                else resizer.fit(layer, frame, X_AXIS)
            )
            yield Finding("overflow", "warning", layer, message, measured, fix)


def _is_meant_to_overflow(layer: Layer, frame: Layer, box: Box, axes: list[Axis]) -> bool:
    if layer.is_absolute or (frame.clips and _is_cropped(layer, frame, box, axes)):
        return True
    is_small = max(box.width, box.height) <= _BADGE_SIZE and not frame.clips and layer.type != "TEXT"
    if layer.in_flow:  # a knob on its track
        return is_small and not any(axis.is_main(frame) for axis in axes) and not holds_text(layer)
    if min(overlap_size(box, Box(0, 0, frame.width, frame.height))) < 0:
        return False
    is_ribbon = box.height <= LABEL_HEIGHT and is_painted(layer) and layer.type != "TEXT" and holds_text(layer)
    if is_ribbon and not frame.clips and axes == [Y_AXIS] and straddles(box, Box(0, 0, frame.width, frame.height), 0):
        return True
    return is_small or _is_artwork(layer, frame)  # a badge on a corner, or a picture that bleeds


def _is_cropped(layer: Layer, frame: Layer, box: Box, axes: list[Axis]) -> bool:
    """A picture that its frame crops, or a plain surface that reaches from side to side and off the edge."""
    if holds_text(layer):
        return False
    is_alone = not layer.in_flow or len(flow_of(frame)) == 1
    spans = any(min(axis.excess(box, frame)) >= -TOLERANCE for axis in AXES)
    if any(map(shows_picture, layer.walk(hidden=False))):
        return is_alone or not any(axis.is_main(frame) for axis in axes)
    return spans and not layer.in_flow


def _is_artwork(layer: Layer, frame: Layer) -> bool:
    is_block = layer.type in FRAME_TYPES | {"RECTANGLE"} and layer.transform.is_upright and is_painted(layer)
    is_picture = any(paint.type != "SOLID" for paint in layer.fills) or any(child.mask for child in layer.children)
    is_faint = 0 < fill_opacity(layer) <= 0.5 or has_effect(layer, "LAYER_BLUR")
    is_in_icon = max(frame.width, frame.height) <= _BADGE_SIZE
    return (not is_block or is_picture or is_faint or is_in_icon) and not holds_text(layer)


def _past_edges(box: Box, frame: Layer, axes: list[Axis]) -> str:
    edges = (pair for axis in axes for pair in zip(axis.excess(box, frame), axis.sides))
    return ", ".join(f"{excess:.0f} px past the {side} edge" for excess, side in edges if excess > TOLERANCE)

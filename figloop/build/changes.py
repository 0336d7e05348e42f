"""What one element of edited markup asks to change on its layer."""

from __future__ import annotations

import functools
from typing import Any

from figloop.build.creation import refusal
from figloop.build.grid import AREA, TRACKS
from figloop.build.plan import Plan, Values
from figloop.build.seen import ADDED, BY_KEY, OF_CHILDREN, Seen, same, stated
from figloop.design.model import Layer
from figloop.errors import ToolError
from figloop.markup.defaults import default_texts
from figloop.markup.parser import Element
from figloop.markup.properties import PROPERTIES, parse_properties
from figloop.markup.syntax import QUOTED

READ_AGAIN = "Read it again with figma_metadata, and make your edit in that markup."
STAYED = "changed in Figma since your read, and stayed so; read it again."
_CRAFTED = ("fills", "strokes", "effects", "vectorPaths")
_FONT = ("fontFamily", "fontStyle", "fontWeight", "italic")
_TEXT_LOOK = (*_FONT, "fontSize", "lineHeight", "letterSpacing", "textCase", "textDecoration", "paragraphSpacing")
# A style sets these, so those that the markup gives beside it are written again after it.
UNDER_STYLE = {"textStyle": _TEXT_LOOK, "fillStyle": ("fills",), "strokeStyle": ("strokes",)}
_SIZING = {"layoutSizingHorizontal": "width", "layoutSizingVertical": "height"}
_NOT_WRITABLE = ("styleValues", "rowIndex", "columnIndex", "numRows", "numColumns")
_PLAIN_RUN = {"hyperlink": None, "listOptions": {"type": "NONE"}, "indentation": 0, "textDecoration": "NONE"}


def kept_attributes(given: Element, live: Element, seen: Seen | None) -> list[str]:
    """Those that the markup lacks and that stay, because no read shows that the agent took them out."""
    if "properties" in given.omitted or (seen and seen.is_copied_by(given)):
        return []
    shown = stated(live) & stated(seen.element) if seen else stated(live)
    names = []
    for name in sorted(shown - stated(given) - {"name", "type", "x", "y"}):
        fields = PROPERTIES[name].fields if name in PROPERTIES else ()
        if not any(field in given.values for field in fields):
            names.append(name.lstrip(QUOTED))
    is_plain = "ranges" not in given.values and given.values.get("characters") == live.values.get("characters")
    return names + ["the styled ranges"] * (is_plain and "ranges" in live.values)


def sizing_in(parent: Values, given: Element, live: Element, layer: Layer, changes: Values) -> Values:
    """Figma keeps a fill by the parent's axes, so from a column to a row it would go from the width to the height."""
    now = dict(zip(_SIZING, ((layer.sizing_x, layer.width), (layer.sizing_y, layer.height))))
    if all(sizing != "FILL" for sizing, _ in now.values()):
        return {}
    mode = parent.get("layoutMode", "NONE")
    wraps_text = mode == "VERTICAL" and parent.get("layoutSizingHorizontal") != "HUG"
    values: Values = {}
    for field, (sizing, length) in now.items():
        is_implied = field not in live.values and field not in given.values
        can_fill = wraps_text if is_implied else mode != "NONE"
        if field not in changes:
            values[field] = sizing if sizing != "FILL" or can_fill else "HUG" if is_implied else "FIXED"
            side = _SIZING[field]
            values.update({side: live.values.get(side, length)} if sizing == "FIXED" else {})
    return values


def changed_values(
    given: Element, live: Element, seen: Seen | None, layer: Layer, parent: Values | None, plan: Plan
) -> Values:
    """`parent` has the values that its parent will have, unless it is at the top of the markup."""
    changes: Values = {}
    overtaken = []
    for field, value in given.values.items():
        now = live.values.get(field, live.defaults.get(field))
        if field in BY_KEY:
            value = {key: item for key, item in value.items() if not same(item, (now or {}).get(key))}
            value = _edited_keys(value, field, given, live, seen, layer) if seen else value
            changes.update({field: value} if value else {})
        elif field in _NOT_WRITABLE or same(value, now):
            continue
        elif not seen or seen.is_edited(value, field, live):
            changes[field] = value
        elif now is not None and not seen.is_as_said(field, live):
            overtaken.append(field)
    theirs = [field for field in overtaken if seen and seen.is_outdated(field, live)]
    if theirs:
        plan.warn(given.line, f"{', '.join(theirs)} of {layer.id} {STAYED}")
    # `of` goes on naming the variant that was read.
    moot = {"component"} if any(held.type == "VARIANT" for held in layer.properties) else set()
    if own := [field for field in overtaken if field not in theirs and field not in moot]:
        plan.warn(given.line, f"{', '.join(own)} of {layer.id} stayed as your later call left it, not as you read it.")
    if seen:
        _mind_conflicts(changes, given, live, seen, plan)
        resets = _resets(given, live, seen, layer, plan)
        moot = _moot_fields({**live.values, **resets, **changes}, parent)
        changes = {**{field: value for field, value in resets.items() if field not in moot}, **changes}
    said = given.values | {field: live.values[field] for field in overtaken if field in live.values}
    for style, fields in UNDER_STYLE.items():
        if changes.get(style):
            changes.update({field: said[field] for field in (*fields, "styleValues") if field in said})
    for field, side in _SIZING.items():
        if changes.get(field) == "FIXED" and side in said:
            changes[side] = said[side]
    return _with_content(changes, given, live, seen, plan)


def _edited_keys(wanted: Values, field: str, given: Element, live: Element, seen: Seen, layer: Layer) -> Values:
    """Those of `wanted` that differ from the file by the agent's doing."""
    edited = {key: item for key, item in wanted.items() if seen.is_edited(item, field, live, key)}
    texts = {held.name for held in layer.properties if held.type == "TEXT"} if field == "properties" else set()
    for key in texts & edited.keys():
        if seen.believed(field, key) is not None and seen.is_outdated(field, live, key):
            raise _conflict(given, seen, "words")
    return edited


def newly_said(given: Element, live: Element, seen: Seen) -> dict[tuple[str, str], Any]:
    """By field and key, where this markup departs from the read or from the markup before it."""
    values = by_key(given.values)
    for name, text in seen.attributes_dropped(given).items():
        fields = by_key(parse_properties({name: text}, live.type)) if name in PROPERTIES else {}
        values = {**dict.fromkeys(fields), **values}
    if "characters" in given.values and "text" not in given.omitted and seen.is_copied_by(given):
        values.setdefault(("ranges", ""), None)
    said = {(field, key): value for (field, key), value in values.items() if seen.is_edited(value, field, live, key)}
    earlier = seen.added()
    added = {
        name: given.attributes[name] for name in stated(given) if name in earlier or name not in seen.element.attributes
    }
    if seen.is_copied_by(given) and added != earlier:
        said[ADDED, ""] = added
    return said


def by_key(values: Values) -> dict[tuple[str, str], Any]:
    """A write of some keys leaves the others, so each counts as a value of its own."""
    parts = ((field, value if field in BY_KEY else {"": value}) for field, value in values.items())
    return {(field, key): item for field, items in parts for key, item in (items or {}).items()}


def _mind_conflicts(changes: Values, given: Element, live: Element, seen: Seen, plan: Plan) -> None:
    """Of the values that both changed, a plain one is the agent's to set. Words, paints and paths would be lost."""
    if not seen.element.omitted & {"properties", "bindings", "components"} <= given.omitted:
        return
    printed = seen.element.values if seen.element.omitted - OF_CHILDREN else changes
    both = [field for field in changes if field in printed and field not in BY_KEY and seen.is_outdated(field, live)]
    for field in both:
        if field in _CRAFTED:
            raise _conflict(given, seen, field)
    if replaced := [field for field in both if field in live.values and field not in ("characters", "ranges")]:
        plan.warn(
            given.line, f"{', '.join(replaced)} of {seen.element.address} changed since your read; yours replaced it."
        )


def _conflict(given: Element, seen: Seen, what: str) -> ToolError:
    message = f"{seen.element.address} has other {what} than your read showed, which this edit would overwrite."
    return refusal(given, message, READ_AGAIN)


def _moot_fields(own: Values, parent: Values | None) -> set[str]:
    """Those that go with a layout which the layer or its parent no longer has."""
    mode, outer = own.get("layoutMode", "NONE"), (parent or {}).get("layoutMode", "NONE")
    moot = {"gridRowAnchorIndex", "gridColumnAnchorIndex", *(TRACKS if mode != "GRID" else ())}
    moot.update(AREA if parent and outer != "GRID" else ())
    moot.update(("layoutWrap",) if mode in ("NONE", "GRID") else ())
    moot.update(("x", "y") if outer != "NONE" and own.get("layoutPositioning") != "ABSOLUTE" else ())
    return moot


def _resets(given: Element, live: Element, seen: Seen, layer: Layer, plan: Plan) -> Values:
    """The defaults of the attributes that the agent took out."""
    resets: Values = {}
    for name, text in sorted(seen.attributes_dropped(given).items()):
        if name not in PROPERTIES or layer.id.startswith("I") or layer.type == "INSTANCE":
            plan.warn(given.line, f"{name.lstrip(QUOTED)} of {layer.id} was kept: give the value that you want.")
            continue
        shown = parse_properties({name: text}, live.type)
        if not any(seen.is_edited(None, field, live, key) for field, key in by_key(shown)):
            continue  # an earlier edit took it out
        if any(seen.is_outdated(field, live, key) for field, key in by_key(shown)):
            if name in live.attributes:
                plan.warn(given.line, f"{name} of {layer.id} {STAYED}")
            continue
        default = default_texts(live.type).get(name)
        values = parse_properties({name: default}, live.type) if default else {}
        values.update({field: given.defaults[field] for field in shown if field in given.defaults})
        for held in live.values.get("styleValues", {}).values():
            values.update({field: held[field] for field in shown if field in held})
        values.update({field: dict.fromkeys(shown[field]) for field in ("modes", "references") if field in shown})
        if not values and name not in seen.element.attributes and not shown.keys() <= given.values.keys():
            plan.warn(given.line, f"{name} of {layer.id} was kept: give the value that you want.")
        resets.update({field: value for field, value in values.items() if field not in given.values})
    return resets


def _with_content(changes: Values, given: Element, live: Element, seen: Seen | None, plan: Plan) -> Values:
    """Styled ranges are written as a whole: the content, then the look of all of it, then each range."""
    if "text" in given.omitted:
        return changes
    ranges, live_ranges = given.values.get("ranges", []), live.values.get("ranges", [])
    shown_ranges = seen and seen.is_edited(None, "ranges", live)
    unstyled = bool(live_ranges and shown_ranges and seen and "characters" in given.values and seen.is_copied_by(given))
    restyled = "ranges" in changes or (unstyled and not ranges)
    touches_ranges = any(field in changes for styled in live_ranges for field in styled) or "textStyle" in changes
    if seen and seen.is_outdated("characters", live) and (restyled or "characters" in changes):
        raise _conflict(given, seen, "words")
    if seen and restyled and "characters" not in changes and not _has_words_of(given, live):
        raise _conflict(given, seen, "words")  # the ranges are of words that a `set` has replaced
    if seen and seen.is_outdated("ranges", live):
        if restyled or (touches_ranges and "characters" in changes):
            raise _conflict(given, seen, "styled ranges")
        # New words alone take the styles of the old ones.
        ranges = live_ranges if touches_ranges else []
    if not restyled and not (ranges and ("characters" in changes or touches_ranges)):
        return changes
    if not restyled and "characters" not in changes:
        given, ranges = live, live_ranges
    varied = {field for styled in live_ranges for field in styled} - {"start", "end"}
    varied |= set(_FONT) if varied & set(_FONT) else set()
    whole = {**({} if "textStyle" in live.values else _text_defaults()), **_PLAIN_RUN, **live.values}
    base = {field: whole[field] for field in varied if field in whole}
    base.update({style: live.values[style] for style in ("textStyle", "fillStyle") if style in live.values})
    if "fills" in changes:
        base.pop("fillStyle", None)
    return {**base, **changes, "characters": given.values["characters"], "ranges": ranges}


def _has_words_of(given: Element, live: Element) -> bool:
    return same(given.values.get("characters"), live.values.get("characters"))


@functools.cache
def _text_defaults() -> Values:
    defaults = {name: row.default for name, row in PROPERTIES.items() if row.default and row.show_font}
    return parse_properties(defaults, "TEXT")

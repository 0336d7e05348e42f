"""What one element of edited markup asks to change on its layer."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

from figloop.build.creation import refusal
from figloop.build.grid import AREA, TRACKS
from figloop.build.plan import Plan, Values
from figloop.build.reads import UNKNOWN
from figloop.design.model import Layer
from figloop.errors import ToolError
from figloop.markup.defaults import default_texts
from figloop.markup.expansion import STRUCTURAL
from figloop.markup.parser import Element
from figloop.markup.properties import PROPERTIES, parse_properties
from figloop.markup.syntax import QUOTED

READ_AGAIN = "Read it again with figma_metadata, and make your edit in that markup."
STAYED = "changed in Figma since your read, and stayed so; read it again."
_CRAFTED = ("fills", "strokes", "effects", "vectorPaths")
_BY_KEY = ("properties", "modes", "references", "propertyDefinitions")
_FONT = ("fontFamily", "fontStyle", "fontWeight", "italic")
_TEXT_LOOK = (*_FONT, "fontSize", "lineHeight", "letterSpacing", "textCase", "textDecoration", "paragraphSpacing")
# A style sets these, so those that the markup gives beside it are written again after it.
_UNDER_STYLE = {"textStyle": _TEXT_LOOK, "fillStyle": ("fills",), "strokeStyle": ("strokes",)}
_SIZING = {"layoutSizingHorizontal": "width", "layoutSizingVertical": "height"}
_OF_CHILDREN = {"children", "hidden"}
_NOT_WRITABLE = ("styleValues", "rowIndex", "columnIndex", "numRows", "numColumns")
_PLAIN_RUN = {"hyperlink": None, "listOptions": {"type": "NONE"}, "indentation": 0, "textDecoration": "NONE"}


class Seen(NamedTuple):
    element: Element  # as the newest read printed it, of those that are narrowed like the markup
    written_since: dict[tuple[str, str], Any]
    all_reads: list[Element]
    is_own: bool  # this process made the reads, so they surely are what the agent saw
    in_copy: bool = False  # the markup as a whole is a copy of a read

    def written(self, field: str, otherwise: Any = None) -> Any:
        return self.written_since.get((self.element.address or "", field), otherwise)

    def is_outdated(self, field: str, live: Element) -> bool:
        """Whether the layer has another value than the agent last read or wrote."""
        shown, now = (each.values.get(field, each.defaults.get(field)) for each in (self.element, live))
        known = self.written(field, shown)
        if known is UNKNOWN or (field == "characters" and known is None):
            return False
        if field == "ranges" and self.written("characters") is UNKNOWN:
            return False
        return not any(same(value or None, now or None) for value in (known, shown))  # as read, after an undo

    def is_copied_by(self, given: Element) -> bool:
        """Markup written from memory, with an id and a few attributes, leaves things out without meaning to."""
        if is_mostly_copied([(given, self.element)]):
            return True
        says_something = "characters" in given.values or bool(_said(given))
        return self.in_copy and says_something and len(_said(self.element) - _said(given)) <= 1

    def children_shown(self, given: Element, present: set[str]) -> list[Element]:
        """Those that the agent is sure to have seen, whichever read with the `present` addresses it copied."""
        if not self.is_copied_by(given):
            return []
        sources = [read for read in self.all_reads if present <= {child.address for child in read.children}]
        sources = [read for read in sources if read.children and set(read.omitted) == set(given.omitted)]
        return min((read.children for read in sources), key=len, default=[])

    def attributes_dropped(self, given: Element) -> set[str]:
        if not self.is_copied_by(given) or "properties" in given.omitted:
            return set()
        alike = [read for read in self.all_reads if read.omitted - _OF_CHILDREN == given.omitted - _OF_CHILDREN]
        return min((read.attributes.keys() - given.attributes.keys() for read in alike), key=len, default=set())


def _said(element: Element) -> set[str]:
    return element.attributes.keys() - STRUCTURAL


def is_mostly_copied(pairs: list[tuple[Element, Element]]) -> bool:
    """Whether the given elements have most of the attributes that a read printed for their layers."""
    printed = sum(len(_said(shown)) for _, shown in pairs)
    return 2 * sum(len(_said(shown) & _said(given)) for given, shown in pairs) > printed


def kept_attributes(given: Element, live: Element, seen: Seen | None) -> list[str]:
    """Those that the markup lacks and that stay, because no read shows that the agent took them out."""
    if "properties" in given.omitted or (seen and seen.is_copied_by(given)):
        return []
    shown = _said(live) & _said(seen.element) if seen else _said(live)
    names = []
    for name in sorted(shown - _said(given) - {"name", "type", "x", "y"}):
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
        if field in _BY_KEY:
            value = {key: item for key, item in value.items() if not same(item, (now or {}).get(key))}
            if seen and seen.written(field) is not UNKNOWN:
                value = _edited_keys(value, now or {}, field, given, seen, layer)
            changes.update({field: value} if value else {})
        elif field in _NOT_WRITABLE or same(value, now):
            continue
        elif seen and same(value, seen.element.values.get(field)) and (layer.id, field) not in seen.written_since:
            overtaken += [] if now is None else [field]
        elif seen and field in live.values and same(value, seen.written(field)) and seen.is_outdated(field, live):
            overtaken.append(field)  # the same markup again, after the person changed what it wrote
        else:
            changes[field] = value
    if overtaken:
        plan.warn(given.line, f"{', '.join(overtaken)} of {layer.id} {STAYED}")
    if seen:
        _mind_conflicts(changes, given, live, seen, plan)
        resets = _resets(given, live, seen, layer, plan)
        moot = _moot_fields({**live.values, **resets, **changes}, parent)
        changes = {**{field: value for field, value in resets.items() if field not in moot}, **changes}
    said = given.values | {field: live.values[field] for field in overtaken if field in live.values}
    for style, fields in _UNDER_STYLE.items():
        if changes.get(style):
            changes.update({field: said[field] for field in (*fields, "styleValues") if field in said})
    for field, side in _SIZING.items():
        if changes.get(field) == "FIXED" and side in said:
            changes[side] = said[side]
    return _with_content(changes, given, live, seen, plan)


def _edited_keys(wanted: Values, now: Values, field: str, given: Element, seen: Seen, layer: Layer) -> Values:
    """Those of `wanted` that differ from the file by the agent's doing."""
    shown = seen.element.values.get(field, {})
    known = {**shown, **seen.written(field, {})}
    theirs = {key for key in known if not any(same(each.get(key), now.get(key)) for each in (shown, known))}
    edited = {key: item for key, item in wanted.items() if key not in theirs or not same(item, known[key])}
    texts = {held.name for held in layer.properties if held.type == "TEXT"} if field == "properties" else set()
    if texts & theirs & edited.keys():
        raise _conflict(given, seen, "words")
    return edited


def as_written(changes: Values, seen: Seen | None) -> Values:
    """What the agent will have written since its read. A write of some keys leaves the others."""
    earlier = {field: seen.written(field, {}) for field in _BY_KEY if seen and field in changes}
    return changes | {field: old if old is UNKNOWN else old | changes[field] for field, old in earlier.items()}


def _mind_conflicts(changes: Values, given: Element, live: Element, seen: Seen, plan: Plan) -> None:
    """Of the values that both changed, a plain one is the agent's to set. Words, paints and paths would be lost."""
    if not seen.element.omitted & {"properties", "bindings", "components"} <= given.omitted:
        return
    printed = seen.element.values if seen.element.omitted - _OF_CHILDREN else changes
    both = [field for field in changes if field in printed and field not in _BY_KEY and seen.is_outdated(field, live)]
    for field in both:
        if field in _CRAFTED:
            raise _conflict(given, seen, field)
    plain = (field for field in both if field in live.values and field not in ("characters", "ranges"))
    if replaced := [field for field in plain if seen.written(field) is None]:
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


def same(one: Any, other: Any) -> bool:
    """A variable is the same whether or not its value is printed beside it."""
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        if "variable" in one:
            return bool(one["variable"] == other.get("variable"))
        return one.keys() == other.keys() and all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return False


def _resets(given: Element, live: Element, seen: Seen, layer: Layer, plan: Plan) -> Values:
    """The defaults of the attributes that the agent took out."""
    resets: Values = {}
    for name in sorted(seen.attributes_dropped(given)):
        if name not in seen.element.attributes or name in STRUCTURAL or name == "name":
            continue
        if name not in PROPERTIES or layer.id.startswith("I") or layer.type == "INSTANCE":
            plan.warn(given.line, f"{name.lstrip(QUOTED)} of {layer.id} was kept: give the value that you want.")
            continue
        shown = parse_properties({name: seen.element.attributes[name]}, live.type)
        if any(seen.is_outdated(field, live) for field in shown):
            if name in live.attributes:
                plan.warn(given.line, f"{name} of {layer.id} {STAYED}")
            continue
        default = default_texts(live.type)[name]
        values = parse_properties({name: default}, live.type) if default else {}
        values.update({field: given.defaults[field] for field in shown if field in given.defaults})
        for held in live.values.get("styleValues", {}).values():
            values.update({field: held[field] for field in shown if field in held})
        values.update({field: dict.fromkeys(shown[field]) for field in ("modes", "references") if field in shown})
        resets.update({field: value for field, value in values.items() if field not in given.values})
    return resets


def _with_content(changes: Values, given: Element, live: Element, seen: Seen | None, plan: Plan) -> Values:
    """Styled ranges are written as a whole: the content, then the look of all of it, then each range."""
    if "text" in given.omitted:
        return changes
    ranges, live_ranges = given.values.get("ranges", []), live.values.get("ranges", [])
    shown_ranges = seen.element.values.get("ranges") if seen else None
    unstyled = bool(live_ranges and shown_ranges and seen and "characters" in given.values and seen.is_copied_by(given))
    restyled = "ranges" in changes or (unstyled and not ranges)
    touches_ranges = any(field in changes for styled in live_ranges for field in styled) or "textStyle" in changes
    if seen and seen.is_outdated("characters", live) and (restyled or "characters" in changes):
        raise _conflict(given, seen, "words")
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


@functools.cache
def _text_defaults() -> Values:
    defaults = {name: row.default for name, row in PROPERTIES.items() if row.default and row.show_font}
    return parse_properties(defaults, "TEXT")

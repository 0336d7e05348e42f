"""What a new layer gets from its parent, also where the parent is in the file and not in the markup."""

from __future__ import annotations

from functools import partial

from figloop.markup.defaults import creation_defaults, grow_along
from figloop.markup.parser import Element
from figloop.markup.values import Values
from figloop.write.choices import choice, props_diff, with_choices
from figloop.write.create.grid import AREA
from figloop.write.plan import SIZING

IN_GRID = (*AREA, "gridChildHorizontalAlign", "gridChildVerticalAlign")


def spacer_size(element: Element, values: Values, parent_layout: str | None) -> Values:
    """An empty frame with one side given is a spacer, and Figma's 100 px on the other would swell its parent."""
    if element.type != "FRAME" or element.children or element.address:
        return {}
    looks = element.attributes.keys() - {"width", "height", "flex", "name", "layout"}
    if looks or parent_layout not in ("HORIZONTAL", "VERTICAL") or ("name" in values and "FILL" not in values.values()):
        return {}
    unsized = [side for side, field in SIZING.items() if side not in values and field not in values]
    return {unsized[0]: 1} if len(unsized) == 1 else {}


def for_any_parent(element: Element, props: Values) -> Values:
    """The properties of a step whose parent is in the file, with the choices that the parent's layout decides."""
    is_in_flow = element.values.get("layoutPositioning") != "ABSOLUTE"
    may_wrap = element.type == "TEXT" and not element.address and element.defaults.get(SIZING["width"]) == "HUG"
    return with_choices(
        props,
        choice(partial(_in_layout, element, props, is_in_flow), "parentLayout"),
        choice(partial(_in_column, element), "columnAlign") if may_wrap and is_in_flow else None,
    )


def _in_layout(element: Element, props: Values, is_in_flow: bool, layout: str) -> Values:
    """A layer that was read in one layout can be built in another, or outside auto layout."""
    suited = {field: value for field, value in props.items() if layout == "GRID" or field not in IN_GRID}
    said, notes = dict(element.values), []
    if is_in_flow:
        grow_along(suited, layout)
        grow_along(said, layout)
    if layout == "NONE":
        suited.pop("layoutPositioning", None)
        for side in [side for side, field in SIZING.items() if suited.get(field) == "FILL"]:
            del suited[SIZING[side]]
            if side not in suited and suited.get("layoutMode", "NONE") != "NONE":
                suited[SIZING[side]] = "HUG"
            notes.append(f"{side} cannot fill, since its parent has no auto layout; give a number")
    return {**props_diff(props, suited | spacer_size(element, said, layout)), "notes": notes}


def _in_column(text: Element, align: str) -> Values:
    return props_diff(text.defaults, text.defaults | creation_defaults("TEXT", text.values, [], align))

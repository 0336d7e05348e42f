"""The command auto_layout: plans the steps that give a hand-placed frame the layout that was inferred for it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import takewhile

from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError
from figloop.core.results import capped
from figloop.design.document import read_design
from figloop.design.geometry import Box, Matrix
from figloop.design.infer import is_added, left_absolute
from figloop.design.layout import box_in_parent
from figloop.design.model import CANVAS_TYPES, GROUP_TYPES, MAIN_TYPES, NOTHING, Layer, Layout
from figloop.design.queries import holds_text, is_inherited
from figloop.design.source import load
from figloop.markup.values import Values
from figloop.write.instance_cells import propose
from figloop.write.instance_moves import Instance, Move
from figloop.write.plan import NO_LINE, SIZING, Plan, Ref

_LISTED = 30
_LISTED_MOVES = 10
_ADDED = "added"  # the name under which the plugin reports the new frames
_REPLACES = {SIZING["width"]: ("width",), SIZING["height"]: ("height",), "minHeight": ("height", "minHeight")}


def prepare(context: Context, arguments: Arguments) -> Step:
    read = {"nodeId": [arguments["nodeId"]], "instances": True}
    value = context.run("readWithStates", read).value
    root = read_design(value["entries"]).root
    _refuse_unfit(root)
    stretched = set(_stretched(value["entries"][0]["document"]))
    is_new_component = root.type == "COMPONENT" and "isCopy" in arguments
    uses = json.loads(value["states"][f"/{root.id}"])
    instances = [
        Instance(one["id"], {layer_id: Box(*offset) for layer_id, offset in one["offsets"].items()})
        for one in ([] if is_new_component else uses["reworded"])
    ]
    tree, inferred, moves = propose(root, instances, uses["toggled"])
    conversion = _Conversion(tree, stretched)
    plan = conversion.plan(inferred)
    if plan.steps and not is_new_component:
        _refuse_differing_instance(root, uses["difference"] or _closed_gap(inferred, uses["toggled"]) or _pushed(moves))
    writes = {} if "isCopy" in arguments else conversion.placed
    expectation = {"read": read, "states": value["states"], "isStrict": True, "writes": writes, "rearranges": True}
    expected = [expectation] if plan.steps else []
    return plan.as_step("build", plan.steps, {"edited": [root.id], "expected": expected})


def _refuse_unfit(root: Layer) -> None:
    if root.type == "INSTANCE" or is_inherited(root):
        hint = "Give its main component, or detach the instance first."
        raise ToolError("BAD_ARGUMENT", f"{root.id} has its layout from a main component.", hint)
    if root.type not in ("FRAME", "GROUP", "COMPONENT", "SLOT"):
        message = f"{root.id} is a {root.type}, which cannot have auto layout."
        raise ToolError("BAD_ARGUMENT", message, "Give a frame, a group or a component.")
    if any(outer.type == "GROUP" and not outer.transform.is_upright for outer in (root, *root.ancestors())):
        raise ToolError(
            "BAD_ARGUMENT", f"{root.id} is turned or flipped with its group.", "Straighten the group first."
        )


def _closed_gap(inferred: Layer, toggled: dict[str, str]) -> str:
    """`toggled` names an instance that hides or shows each layer. In a flow, a hidden layer gives up its room."""
    for layer in inferred.walk():
        if layer.id in toggled and layer.in_flow and not is_inherited(layer):
            return f'{toggled[layer.id]} hides "{layer.name[:40]}", whose room the other layers would take'
    return ""


def _pushed(moves: list[Move]) -> str:
    furthest = sorted(moves, key=lambda move: -move.distance)[:_LISTED_MOVES]
    listed = ", ".join(f'"{move.name[:40]}" ({move.id}) by {move.distance:.0f} px' for move in furthest)
    return listed and f"their own words or fonts would move or resize {listed}"


def _refuse_differing_instance(root: Layer, difference: str) -> None:
    if difference:
        which = "is" if root.type == "COMPONENT" else "is in"
        message = f"{root.id} {which} a main component whose instances auto layout could change: {difference}."
        hint = "Set its layout with figma_edit, or convert a clone of the component for new instances."
        raise ToolError("IN_USE", message, hint)


def present(context: Context, _params: Arguments, value: Values, _blobs: list[bytes]) -> Values:
    """Reads the frame again, so that the report tells what is there."""
    added = value["names"].get(_ADDED, [])
    report: Values = {"id": value["id"], "addedFrames": len(added) if isinstance(added, list) else 1}
    try:
        root = load(context, {"nodeId": value["id"]}).root
    except ToolError as error:
        if error.code != "NOT_FOUND":
            raise
        return report  # a later command has replaced it, as create_component does
    for key, layers in (("absolute", left_absolute(root)), ("handPlaced", list(_hand_placed(root)))):
        layers.sort(key=lambda layer: not holds_text(layer))
        if layers or key == "absolute":
            entries = [_listed(layer, key == "handPlaced" and layer is not root) for layer in layers]
            report |= capped(key, entries, _LISTED)
    if root.type == "FRAME" and root.sizing_y == "HUG" and root.parent and root.parent.type in CANVAS_TYPES:
        report["note"] = f"Its height follows its content. To keep it as it is, set height: {root.height:g}."
    warnings = value["warnings"][:_LISTED]
    return report | ({"warnings": warnings} if warnings else {})


def _listed(layer: Layer, is_skipped: bool) -> Values:
    entry = {"id": layer.id, "name": layer.name[:40]}
    if is_skipped and layer.type in MAIN_TYPES:
        entry["hint"] = "Instances follow a main component, so convert each by itself."
    return entry


def _hand_placed(layer: Layer) -> Iterator[Layer]:
    """The outermost containers of text that still place their children by hand."""
    shown = layer.visible_children
    if layer.layout or (layer.type == "GROUP" and len(shown) == 1):
        for child in shown:
            yield from _hand_placed(child)
    elif shown and holds_text(layer):
        yield layer


def _stretched(document: Values) -> Iterator[str]:
    """Layers remember that they once filled, and would do so again in a new layout."""
    for child in document.get("children", ()):
        if child.get("layoutGrow") or child.get("layoutAlign", "INHERIT") != "INHERIT":
            yield child["id"]
        yield from _stretched(child)


class _Conversion:
    """No layer changes its size on the way, since that would move or scale what it holds.

    So each frame gets its layout at a fixed size, and only when all are complete do they hug and fill.
    A group cannot have auto layout, and Figma deletes it when it is emptied. It stays, around a new frame.
    """

    def __init__(self, root: Layer, stretched: set[str]) -> None:
        self._old = {layer.id: layer for layer in root.walk() if not is_added(layer)}
        self._stretched = stretched
        self._plan = Plan()
        self._made: dict[str, Ref] = {}  # the step of each new frame, under its own id or that of its group
        self.placed: dict[str, list[str]] = {}  # by id, what the plan relies on while it runs; x stands for the box

    def plan(self, root: Layer) -> Plan:
        for frame in list(root.walk()):
            if frame.layout and (is_added(frame) or self._is_group(frame)):
                frame.children = [_wrapped_if_constrained(child) for child in frame.children]
        frames = list(filter(self._is_changed, root.walk()))
        children = [child for frame in frames for child in frame.children]
        self.placed = {child.id: ["x"] for child in children if not is_added(child)}
        self.placed |= {frame.id: ["x", "children"] for frame in frames if not is_added(frame)}
        for child in children:
            if child.id in self._stretched:
                self._set(child.id, {"layoutAlign": "INHERIT", "layoutGrow": 0}, passing=True)
        # Inside first: once a group is in a flow, its layers have no place of their own to return to.
        for frame in reversed(frames):
            if not is_added(frame):
                self._gather(frame)
        for frame in reversed(frames):
            self._set(self._inner(frame), {} if _hugs_last(frame) else _hugs(frame))
        for child in children:
            self._set(self._inner(child) if child.is_absolute else self._outer(child), self._last_props(child))
        for frame in filter(_hugs_last, reversed(frames)):
            self._set(self._inner(frame), _hugs(frame))
        return self._plan

    def _is_changed(self, layer: Layer) -> bool:
        """Whether it is new, has a new layout, has taken in a cell or an overlay, or begins to scale one."""
        old = self._old.get(layer.id)
        if old is None or layer.layout != old.layout or len(layer.children) != len(old.children):
            return True
        return any(is_added(child) or self._begins_to_scale(child) for child in layer.children)

    def _begins_to_scale(self, child: Layer) -> bool:
        holder, old = child.parent, self._old.get(child.id)
        if child.constraint_x != "SCALE" or holder is None or holder.layout:
            return False
        return is_added(holder) or old is None or old.constraint_x != "SCALE"

    def _is_group(self, layer: Layer) -> bool:
        return not is_added(layer) and self._old[layer.id].type in GROUP_TYPES

    def _outer(self, layer: Layer) -> Ref:
        """The layer as its parent holds it."""
        return self._made[layer.id] if is_added(layer) else layer.id

    def _inner(self, layer: Layer) -> Ref:
        """The frame that holds the layer's children."""
        return self._made.get(layer.id, layer.id)

    def _set(self, target: Ref, props: Values, **step: bool) -> None:
        bound = self._old[target].variables if isinstance(target, str) else NOTHING
        # A size that a variable supplies stays with it, and neither hugs nor fills.
        props = {name: value for name, value in props.items() if bound.keys().isdisjoint(_REPLACES.get(name, ()))}
        if props:
            self._plan.add(NO_LINE, props, target=target, **step)

    def _create(self, layer: Layer, **where: Ref | None) -> None:
        size = {"width": max(layer.width, 0.01), "height": max(layer.height, 0.01)}
        props = {"name": layer.name, "fills": [], "clipsContent": False, **size}
        self._made[layer.id] = self._plan.add(NO_LINE, props, create="FRAME", report=_ADDED, **where)

    def _gather(self, frame: Layer) -> None:
        """Gives the frame its children, in their order, and then its layout.

        Figma may refuse to move a text whose font is missing into a frame that has a layout already.
        """
        if self._is_group(frame):
            self._create(frame, parent=frame.id)
            self._set(self._made[frame.id], _place_in_frame(self._old[frame.id]), passing=True)
        home = self._inner(frame)
        own = dict.fromkeys(child.id for child in frame.children if not is_added(child))
        was = [] if frame.id in self._made else [child.id for child in self._old[frame.id].children]
        # Moves in one run are journalled together, so the new frames are inserted afterwards.
        for layer_id in own if list(own) != [layer_id for layer_id in was if layer_id in own] else ():
            self._plan.add(NO_LINE, target=layer_id, parent=home)
        previous = None
        for child in frame.children:
            if is_added(child):
                self._create(child, parent=home, after=previous)
            previous = self._outer(child)
        for child in filter(is_added, frame.children):
            self._gather(child)
        self._set(home, _layout_props(frame.layout))
        for child in frame.children:
            if child.is_absolute or not frame.layout:
                positioning = {"layoutPositioning": "ABSOLUTE"} if frame.layout else {}
                self._set(self._outer(child), {**positioning, "x": child.x, "y": child.y})

    def _last_props(self, child: Layer) -> Values:
        """Filling and constraints, which wait until the parent has its final size."""
        if child.is_absolute or self._begins_to_scale(child):
            constraints = {"horizontal": child.constraint_x, "vertical": child.constraint_y}
            return {"constraints": constraints} if child.visible and child.type not in GROUP_TYPES else {}
        if child.type in MAIN_TYPES:
            return {}  # If it followed the frame's size, so would all its instances.
        props: Values = {field: "FILL" for field, sizing in _sizings(child) if sizing == "FILL"}
        if child.text and child.text != self._old[child.id].text:
            props |= {SIZING["height"]: "HUG", **_min_height(child)}
        return props


def _wrapped_if_constrained(layer: Layer) -> Layer:
    """An absolute group has no constraints, and its layers' own would pull it out of shape. A frame holds it still."""
    follows = any((inner.constraint_x, inner.constraint_y) != ("MIN", "MIN") for inner in [*layer.walk()][1:])
    if not (layer.is_absolute and layer.type in GROUP_TYPES and follows) or layer.mask:
        return layer
    box = box_in_parent(layer)
    frame = Layer(f"{layer.id}+", "FRAME", layer.name, children=[layer], width=box.width, height=box.height)
    frame.is_absolute, frame.transform = True, Matrix(e=box.x, f=box.y)
    frame.constraint_x, frame.constraint_y = (
        "MIN" if constraint == "STRETCH" else constraint for constraint in (layer.constraint_x, layer.constraint_y)
    )
    layer.is_absolute, layer.transform = False, Matrix(e=-box.x, f=-box.y).times(layer.transform)
    return frame


def _sizings(layer: Layer) -> Iterator[tuple[str, str]]:
    return zip(SIZING.values(), (layer.sizing_x, layer.sizing_y))


def _hugs(frame: Layer) -> Values:
    hugs = {field: "HUG" for field, sizing in _sizings(frame) if sizing == "HUG"}
    return _min_height(frame) | hugs if frame.layout else {}


def _hugs_last(frame: Layer) -> bool:
    """Instances grow as their component hugs. An undo must shrink them while their backgrounds still stretch."""
    ends_fill = frame.sizing_x == "HUG" and any(child.sizing_x == "FILL" for child in frame.children)
    return not ends_fill and any(outer.type == "COMPONENT" for outer in (frame, *frame.ancestors()))


def _min_height(layer: Layer) -> Values:
    return {"minHeight": layer.min_height} if layer.min_height else {}


def _place_in_frame(group: Layer) -> Values:
    """Figma measures the layers in a group from the nearest frame. A group in a flow goes where that puts it."""
    x = y = 0.0
    for outer in takewhile(lambda layer: layer is group or layer.type == "GROUP", (group, *group.ancestors())):
        if outer.in_flow:
            return {}
        x, y = x + outer.x, y + outer.y
    return {"x": x, "y": y}


def _layout_props(layout: Layout | None) -> Values:
    if not layout:
        return {}
    return {
        "layoutMode": layout.mode,
        "layoutWrap": "WRAP" if layout.wraps else "NO_WRAP",
        "itemSpacing": layout.gap,
        "primaryAxisAlignItems": layout.justify,
        "counterAxisAlignItems": layout.align,
        "itemReverseZIndex": layout.first_on_top,
        **{f"padding{side.title()}": length for side, length in layout.padding._asdict().items()},
        **({"counterAxisSpacing": layout.cross_gap} if layout.wraps else {}),
    }

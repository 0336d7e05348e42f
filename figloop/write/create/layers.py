"""Plans new layers from parsed markup."""

from __future__ import annotations

import re
from typing import Any

from figloop.core.errors import note
from figloop.core.ids import is_address
from figloop.core.results import some_of
from figloop.design.model import CANVAS_TYPES, MAIN_TYPES
from figloop.markup.parser import Element
from figloop.markup.syntax import walk
from figloop.markup.values import Values
from figloop.write.create.drawings import Drawings
from figloop.write.create.finishing import Finisher
from figloop.write.create.grid import ANCHOR, assign_cells
from figloop.write.create.own_instances import OwnComponent
from figloop.write.create.parents import IN_GRID, for_any_parent, spacer_size
from figloop.write.create.rules import check_rules
from figloop.write.create.shortfalls import warn_of_shortfalls
from figloop.write.create.slots import outline
from figloop.write.create.variants import first_fault, with_default_layout
from figloop.write.diagram.planning import Diagram, connections
from figloop.write.overrides import lookup
from figloop.write.plan import SIZING, Plan, Ref

# These fields describe a layer's place in its parent, so they can be set only once the layer is in the parent.
_PLACEMENT = {"x", "y", "layoutPositioning", *IN_GRID}
_MADE_FROM_CHILDREN = ("GROUP", "BOOLEAN_OPERATION", "COMPONENT_SET")
_IMPLIED = ("DOCUMENT", "SLIDE_GRID", "SLIDE_ROW")  # Figma provides them
# A read prints these for an instance's layers, but only the main component can set them.
_FIXED_IN_INSTANCES = {*_PLACEMENT, "rotation", "flipped", "constraints", "vectorPaths", "references"}
_ENDS = {"connectorStart": "from", "connectorEnd": "to"}
_IMAGE_HASH = re.compile(r"[\da-f]{40}")
_PROTOTYPE_FIELDS = ("reactions", "onClick", "transition", "flow")  # set last, once the layers are in their places
_SECTION_MARGIN = 50
# Omissions that need no warning: the plugin reports a vector with no path; an instance or a drawing is whole.
_HARMLESS = {"path", "bindings", "components"}
_HARMLESS_IN_COPIES = {*_HARMLESS, "children", "hidden"}
_LEFT_OUT = {
    "children": "the read left out layers inside it, so the copy lacks them",
    "hidden": "the read left out hidden layers inside it, so the copy lacks them",
    "text": "the read cut its text, and the copy has the cut text",
}


class Creator:
    """`elements` are all that will be created: instances, connectors and links may name any of them, in any order."""

    def __init__(self, plan: Plan, elements: list[Element], existing: dict[Element, str] | None = None) -> None:
        self._plan = plan
        self._finisher = Finisher(plan)
        self._existing = existing or {}  # ids of layers that only move, by element identity
        self._steps: dict[Element, int] = {}
        self._unfinished: set[Element] = set()  # components whose layers are being planned
        self._named: dict[str, list[Element]] = {}
        self._labelled: dict[str, list[Element]] = {}  # by their text
        # By name or id: the component's family (its set, or else itself), and the component.
        self._components: dict[str, tuple[Element, Element]] = {}
        self._own_components: dict[Element, OwnComponent] = {}  # by family
        # The line, step and props of each layer to wire to a property of the open component; None outside one.
        self._references: list[tuple[int, int, Values]] | None = None
        self._connectors: list[tuple[Element, Ref, Values]] = []
        self._prototyping: list[tuple[Element, int, Values]] = []
        self._diagram_sections: set[Element] = set()  # which a diagram sizes, and whose layers it places
        self._sides: dict[Element, tuple[str, str]] = {}  # that a diagram chose for a connector
        new = [element for element in walk(elements) if element not in self._existing]
        warn_of_shortfalls(plan, new)
        self._drawings = Drawings(plan, new)
        for element in elements:
            check_rules(element)
        for element in new:
            for key in map(str, {element.values.get("name"), element.id} - {None}):
                self._named.setdefault(key, []).append(element)
                if element.type in MAIN_TYPES:
                    self._components.setdefault(key, (element, element))
            if element.type in ("STICKY", "SHAPE_WITH_TEXT", "TEXT") and "characters" in element.values:
                self._labelled.setdefault(str(element.values["characters"]), []).append(element)
            if element.type == "COMPONENT_SET":
                self._components.update({variant.id: (element, variant) for variant in element.children if variant.id})
        self._connections = connections([element for element in new if element.type == "CONNECTOR"], self._end_of)

    def create(self, element: Element, **where: Any) -> int | None:
        """`where` holds the step's `parent`, and perhaps `after` or `cell`. Gives the step that has the layer."""
        if element in self._existing:
            return self._plan.add(element.line, target=self._existing[element], **where)
        if element.type == "UNKNOWN":
            self._plan.warn(element.line, f"a <{element.tag}> cannot be built, and was left out.")
            return None
        harmless = _HARMLESS_IN_COPIES if element.type == "INSTANCE" or _is_drawing(element) else _HARMLESS
        for omitted in sorted(element.omitted - harmless):
            self._plan.warn(element.line, f"{_LEFT_OUT.get(omitted, f'the read left out its {omitted}')}.")
        if element.attributes.get("features", "none") != "none":
            self._plan.warn(element.line, "no plugin can set OpenType features, so the text has none.")
        self._drop_unknown_images(element)
        values = {**element.defaults, **element.values}
        if element.type == "INSTANCE" and (element.address or element.steps) and "layoutMode" in values:
            values = {**dict.fromkeys(SIZING.values(), "HUG"), **values}  # which a read leaves unsaid
        if element.type == "TEXT" and values.get(SIZING["height"]) != "HUG" and values.get(SIZING["width"]) == "HUG":
            del values[SIZING["width"]]  # text with a height cannot hug, and keeps the width that it measures
        if element in self._steps:  # a component that an earlier instance needed
            step = self._plan.add(element.line, _placement(values), target=self._steps[element], **where)
        else:
            step = self._create(element, values, where)
        planned = self._plan.steps[step]
        if not isinstance(where.get("parent"), int) and "props" in planned:
            planned["props"] = for_any_parent(element, planned["props"])
        return step

    def _drop_unknown_images(self, element: Element) -> None:
        """Exports of old files name images in forms that the Plugin API refuses."""
        for paint in _dicts(element.values.get("fills")) + _dicts(element.values.get("strokes")):
            if element.address and paint.get("imageHash") and not _IMAGE_HASH.fullmatch(paint["imageHash"]):
                found = _IMAGE_HASH.search(re.sub("[/-]", "", paint["imageHash"].lower()))
                paint["imageHash"] = found and found[0]
                if not found:
                    self._plan.warn(element.line, "Figma has no image by that hash, so its fill is empty.")

    def create_on_canvas(self, element: Element, parent: Ref | None, **where: Any) -> int | None:
        """Like `create`, but a layer with no position moves to free space."""
        if element.type in _IMPLIED:
            steps = [self.create_on_canvas(child, parent) for child in element.children]
            return steps[-1] if steps else None
        step = self.create(element, parent=parent, **where)
        if step is None or element.type in ("PAGE", "SLIDE", "CONNECTOR"):
            return step
        self._finisher.size_pictures(walk([element]))
        if "x" not in element.values and "y" not in element.values:
            self._plan.add(element.line, target=step, place="always")
        elif parent is None and element.id:
            self._plan.add(element.line, target=step, place="ifCovering")
        return step

    def create_all_on_canvas(self, elements: list[Element], parent: Ref | None) -> None:
        """Like `create_on_canvas`, but the unplaced layers that connectors join are laid out as a diagram."""
        diagram = Diagram(elements if self._connections else [], self._connections)
        self._diagram_sections.update(diagram.sections)
        self._sides.update(diagram.sides)
        members = [element for element in elements if element in diagram.members]
        for element in elements:
            if element not in diagram.members:
                self.create_on_canvas(element, parent)
                continue
            self.create(element, parent=parent)
            if element is members[-1]:
                self._finisher.size_pictures(walk(members))
                self._plan.add(element.line, diagram=diagram.grid(self._steps))

    def finish(self) -> None:
        self._finisher.finish()
        for element, target, given in self._connectors:
            links: dict[str, int] = {}
            ends = {field: self._attached_end(element, field, end, links) for field, end in given.items()}
            for field, side in zip(_ENDS, self._sides.get(element, ())):
                ends[field] = {**ends[field], "magnet": side} if ends[field].get("magnet") == "AUTO" else ends[field]
            self._plan.add(element.line, ends, target=target, links=links)
        for element, step, props in self._prototyping:
            reactions = (*props.get("reactions", ()), *props.get("onClick", ()))
            actions = [action for reaction in reactions for action in _dicts(reaction.get("actions"))]
            links = self._links(element, [action.get("destinationId") for action in actions])
            self._plan.add(element.line, props, target=step, links=links)

    def defer_connector_ends(self, element: Element, target: Ref, values: Values) -> Values:
        """`values` without the ends that are attached to layers, which `finish` attaches."""
        ends = {end: values[end] for end in _ENDS if "endpointNodeId" in values.get(end, ())}
        if ends:
            self._connectors.append((element, target, ends))
        return {field: value for field, value in values.items() if field not in ends}

    def _attached_end(self, connector: Element, field: str, end: Values, links: dict[str, int]) -> Values:
        """Adds to `links` the layer that the end names, if that is in this markup."""
        whole, name = connector.attributes.get(_ENDS[field], ""), str(end["endpointNodeId"])
        if is_address(name):
            links.update(self._links(connector, [name]))
            return end
        # The parser reads "Turn left" as the left side of "Turn", so the whole text is tried as a name first.
        for wanted, magnet in {whole: {"magnet": "AUTO"}, name: {}}.items():
            found = self._links(connector, [wanted]) or self._links(connector, [wanted], by_label=True)
            if found:
                links.update(found)
                return {**end, **magnet, "endpointNodeId": wanted}
        hint = "Give that layer name=, or use the id of a layer that is in the file."
        note(connector.error(f'no new layer has the name or the text "{(whole or name)[:200]}".', hint))
        return end

    def _end_of(self, connector: Element, field: str) -> tuple[Element, str] | None:
        """The new layer that an end is attached to, and its magnet."""
        end = connector.values.get(field, {})
        whole, name = connector.attributes.get(_ENDS[field], ""), str(end.get("endpointNodeId"))
        for wanted, magnet in {whole: "AUTO", name: str(end.get("magnet"))}.items() if "endpointNodeId" in end else ():
            if found := self._named.get(wanted) or self._labelled.get(wanted):
                return found[0], magnet
        return None

    def _links(self, source: Element, names: list[Any], by_label: bool = False) -> dict[str, int]:
        """The steps that make the layers which these names or ids mean, where they are in this markup."""
        links = {}
        known = self._labelled if by_label else self._named
        for name in map(str, names):
            layers = [element for element in known.get(name, []) if element in self._steps]
            if len(layers) > 1:
                message = f'{len(layers)} layers {"have the text" if by_label else "are named"} "{name}".'
                note(source.error(message, "Give the one you mean its own name=."))
            if layers:
                links[name] = self._steps[layers[0]]
        return links

    def _create(self, element: Element, values: Values, where: Values) -> int:
        is_outermost = self._references is None
        is_component = element.type in MAIN_TYPES
        if is_component:
            self._unfinished.add(element)
            self._references = [] if is_outermost else self._references
        if "name" in element.values:
            where = {**where, "report": values["name"]}
        references = values.pop("references", None)
        # A read leaves out a name that repeats the words. Without it, each instance would rename the layer.
        if references and "characters" in values and references.get("characters") == values["characters"]:
            values.setdefault("name", values["characters"])
        prototyping = {field: value for field in _PROTOTYPE_FIELDS if (value := values.pop(field, None))}
        values.pop("constraints", None)  # the finisher sets them
        make = self._create_around_children if element.type in _MADE_FROM_CHILDREN else self._create_then_fill
        make = self._copy_drawing if _is_drawing(element) else make
        step = self._steps[element] = make(element, values, where)
        self._unfinished.discard(element)
        self._finisher.note(element, step)
        if prototyping:
            self._prototyping.append((element, step, prototyping))
        # Variants share their properties, so layers are wired once the set exists.
        pending = [] if self._references is None else self._references
        wired = {field: name for field, name in (references or {}).items() if field != "slotContentId"}
        if wired:
            pending.append((element.line, step, {"references": wired}))
        if is_outermost:
            for line, target, props in pending:
                self._plan.add(line, props, target=target)
            self._references = None
        return step

    def _copy_drawing(self, element: Element, values: Values, where: Values) -> int:
        count, _, copied = element.attributes["drawing"].partition(" ")
        source = {"address": element.address or copied, "type": element.type, "count": count}
        if not source["address"]:
            hint = "Keep the id that the read gave it, or the layer around it. A second element with an id is a copy."
            note(element.error("a drawing is copied from its original.", hint))
        return self._plan.add(element.line, _without_hug(values), create="DRAWING", source=source, **where)

    def _create_then_fill(self, element: Element, values: Values, where: Values) -> int:
        cells = assign_cells(values, element.children) if _is_new_grid(element, values) else None
        fit = None if element in self._diagram_sections else _take_fit(element, values)
        if "clipsContent" in element.defaults and not element.address and _spreads(values):
            values["clipsContent"] = True  # Figma spreads a frame's shadow only if the frame clips
        where = {**where, **self._take_source(element, values)}
        if element.type == "CONNECTOR":
            values = self.defer_connector_ends(element, len(self._plan.steps), values)
        definitions = values.pop("propertyDefinitions", None)
        if definitions:
            self._create_swap_defaults(element, definitions)
        step = self._plan.add(element.line, values, create=element.type, **where)
        if definitions:
            self._plan.add(element.line, {"propertyDefinitions": definitions}, target=step)
        if element.type == "INSTANCE":
            self._override(element, step)
        elif element.type == "TABLE":
            for cell in element.children:
                props = {**cell.defaults, **cell.values}
                position = [props.pop("rowIndex"), props.pop("columnIndex")]
                self._plan.add(cell.line, props, target=step, tableCell=position)
        else:
            self._create_children(element, step, values, cells)
        self._fit(element, step, fit)
        return step

    def _take_source(self, element: Element, values: Values) -> Values:
        """What the plugin needs to make this type of layer, apart from its properties."""
        if element.type == "INSTANCE":
            if "component" not in values and not element.is_garbled:
                note(element.error("an <instance> needs of=.", "figma_library lists the components."))
            return self._own_component(element, values)
        if element.type == "SVG":
            return {"source": self._drawings.take_source(element, values)}
        if element.type == "VECTOR" and "path" in element.omitted and "vectorPaths" not in values:
            return {"source": element.address}
        if element.type == "TABLE":
            return {"source": {"rows": values.pop("numRows"), "columns": values.pop("numColumns")}}
        if element.type == "SLOT":
            return {"source": element.values.get("references", {}).get("slotContentId", values.get("name"))}
        return {}

    def _fit(self, element: Element, step: int, fit: Values | None) -> None:
        if fit:
            self._finisher.size_pictures(walk(element.children))
            self._plan.add(element.line, target=step, fit=fit)

    def _create_children(self, element: Element, step: int, values: Values, cells: list[Any] | None) -> None:
        is_canvas = element.type in CANVAS_TYPES and element not in self._diagram_sections
        for at, child in enumerate(element.children):
            if not element.is_garbled:
                _check_fill(child, values)
            child.defaults.update(spacer_size(child, child.values, values.get("layoutMode")))
            if not is_canvas:
                where: Values = {} if child.at is None else {"at": child.at}
                self.create(child, parent=step, **where, **({"cell": cells[at]} if cells and cells[at] else {}))
        if is_canvas:
            self.create_all_on_canvas(element.children, step)

    def _create_around_children(self, element: Element, values: Values, where: Values) -> int:
        if not any(child.type != "UNKNOWN" for child in element.children):
            if not element.partial:
                note(element.error(f"a <{element.tag}> needs layers inside it.", "Add some, or use a <frame>."))
            values.pop("booleanOperation", None)
            return self._plan.add(element.line, {"fills": [], **values}, create="FRAME", **where)
        holder = self._plan.add(element.line, create="FRAME")  # temporary: Figma groups only layers that exist
        if element.type == "COMPONENT_SET":
            return self._create_set(element, values, where, holder)
        self._create_children(element, holder, {}, None)
        self._finisher.size_pictures(walk(element.children))
        # In a read, the children's positions already give the group's size and position.
        if element.address:
            implied: tuple[str, ...] = ("width", "height", *SIZING.values())
            implied += () if values.keys() & {"rotation", "flipped", "layoutPositioning"} else ("x", "y")
            values = {field: value for field, value in values.items() if field not in implied or value == "FILL"}
        values = _without_hug(values)
        source = {"holder": holder, "operation": values.pop("booleanOperation", "UNION").lower()}
        return self._plan.add(element.line, values, create=element.type, source=source, **where)

    def _create_set(self, element: Element, values: Values, where: Values, holder: int) -> int:
        self._check_variants(element)
        variants = []
        for child in element.children:
            own = {**child.defaults, **child.values}
            variants.append((child, self._create(child, _without_placement(own), {"parent": holder}), _placement(own)))
        if "layoutMode" not in element.values and not any("x" in child.values for child in element.children):
            values = with_default_layout(element, values)
        fit = _take_fit(element, values)
        cells = assign_cells(values, element.children) if values.get("layoutMode") == "GRID" else []
        self._create_swap_defaults(element, values.get("propertyDefinitions"))
        step = self._plan.add(element.line, values, create="COMPONENT_SET", source={"holder": holder}, **where)
        for at, (child, variant, placement) in enumerate(variants):
            if cells and cells[at]:
                placement.update(zip(ANCHOR, cells[at] or ()))
            if placement:
                self._plan.add(child.line, placement, target=variant)
        self._fit(element, step, fit)
        return step

    def _check_variants(self, element: Element) -> None:
        for child in element.children:
            if child.type != "COMPONENT":
                note(child.error("a set holds only components.", 'Write <component name="Size=Large">.'))
        fault = first_fault([child for child in element.children if child.type == "COMPONENT" and not child.is_garbled])
        if not fault:
            return
        variant, message, hint = fault
        # A read is copied as it is, but Figma lets no faulty set have properties.
        has_properties = any(layer.values.keys() & {"references", "propertyDefinitions"} for layer in walk([element]))
        if has_properties or not variant.address:
            note(variant.error(message, hint))
        self._plan.warn(variant.line, f"{message} Until that is mended, Figma cannot use the set's properties. {hint}")

    def _override(self, element: Element, step: int, is_pasted: bool = False) -> None:
        """The children of an instance are changes to layers that it already has."""
        # Layers of an instance cannot be moved, so any with x or y were pasted from a read, without its id.
        placed = (each for each in walk(element.children) if each.at is not None and each.values.keys() & {"x", "y"})
        if not (is_pasted or element.address) and any(placed):
            is_pasted = True
            self._plan.warn(element.line, "the layers of an instance stay where its component has them.")
        for position in element.hidden_positions:
            self._plan.add(element.line, {"visible": False}, target=step, path=[str(position)])
        # Slots come last, so that their new content is not taken for the instance's own layers.
        for position, child in sorted(enumerate(element.children), key=lambda pair: pair[1].type == "SLOT"):
            is_read = child.address or is_pasted
            fixed = _FIXED_IN_INSTANCES if is_read else {"references"}
            if is_read and "layoutMode" not in element.values:  # only auto layout lets an instance resize a layer
                fixed = fixed | {*SIZING, *(() if child.type == "TEXT" else SIZING.values())}
            self._drop_unknown_images(child)
            values = {field: value for field, value in child.values.items() if field not in fixed}
            found: Values = {"lookup": lookup(child, position)}
            if not child.steps:
                values.pop("name", None)
            if "#" in values.get("component", "#") or values["component"] in self._components:
                found.update(self._own_component(child, values))
            else:
                found["family"] = values.pop("component")
            if child.type == "SLOT" and (child.children or (child.address and not child.partial)):
                inner = self._plan.add(child.line, values, target=step, content=outline(child), **found)
                self._create_children(child, inner, {"layoutMode": "UNKNOWN"}, None)
            else:
                self._override(child, self._plan.add(child.line, values, target=step, **found), is_pasted)

    def _own_component(self, element: Element, values: Values) -> Values:
        """If the main component is in this markup: takes it from `values`, and gives the step that makes it."""
        for value in values.get("properties", {}).values():
            family = self._components.get(value.rpartition("#")[0] or value) if isinstance(value, str) else None
            if family and family[0] not in self._unfinished:
                self._component_step(element, *family)
        reference = values.get("component", "")
        name, _, main_id = reference.rpartition("#")
        found = self._components.get(reference) or (self._components.get(main_id) if name else None)
        family_name, _, variant = reference.rpartition("/")
        if not found and "=" in variant and family_name in self._components:
            found = self._components[family_name]
            chosen = dict(pair.strip().partition("=")[::2] for pair in variant.split(","))
            values["properties"] = {**chosen, **values.get("properties", {})}
        if not found:
            return {}
        del values["component"]
        namesakes = self._named.get(reference) or self._named.get(family_name, [])
        lines = [str(each.line) for each in namesakes if each.type in MAIN_TYPES]
        if len(lines) > 1:
            message = f'the components on lines {some_of(lines)} are all named "{found[0].values.get("name")}".'
            note(element.error(message, "Give each its own name."))
        if found[0] not in self._own_components:
            self._own_components[found[0]] = OwnComponent(found[0], walk([found[0]]))
        self._own_components[found[0]].check(element)
        return {"component": self._component_step(element, *found)}

    def _create_swap_defaults(self, element: Element, definitions: Values | None) -> None:
        swaps = {
            name: entry["defaultValue"]
            for name, entry in (definitions or {}).items()
            if entry["type"] == "INSTANCE_SWAP"
        }
        self._own_component(element, {"properties": swaps})

    def _component_step(self, user: Element, family: Element, component: Element) -> int:
        """The step that makes a component. One that comes later in the markup is made now, and placed in its turn."""
        if component not in self._steps:
            if family in self._unfinished:
                note(user.error("a component cannot hold an instance of itself.", "Move the instance out of it."))
                return 0
            waiting, self._references = self._references, None
            self._create(family, _without_placement({**family.defaults, **family.values}), {})
            self._references = waiting
        self._finisher.prepare_for_instances(family, walk([family]))
        return self._steps[component]


def _is_drawing(element: Element) -> bool:
    """A read printed it as one line, so its layers must come from the original."""
    return "drawing" in element.attributes and element.type != "INSTANCE" and not element.children


def _is_placement(field: str, value: Any) -> bool:
    return field in _PLACEMENT or (field in SIZING.values() and value == "FILL")


def _placement(values: Values) -> Values:
    return {field: value for field, value in values.items() if _is_placement(field, value)}


def _without_placement(values: Values) -> Values:
    return {field: value for field, value in values.items() if not _is_placement(field, value)}


def _without_hug(values: Values) -> Values:
    return {field: value for field, value in values.items() if not (field in SIZING.values() and value == "HUG")}


def _spreads(values: Values) -> bool:
    return bool(values.get("fills")) and any(effect.get("spread") for effect in values.get("effects", ()))


def _dicts(items: Any) -> list[Values]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _is_new_grid(element: Element, values: Values) -> bool:
    return values.get("layoutMode") == "GRID" and element.type != "INSTANCE"


def _take_fit(element: Element, values: Values) -> Values | None:
    """Without auto layout Figma cannot hug, so such a wrapper is sized once around its children."""
    can_hold = element.type in ("FRAME", "COMPONENT", "COMPONENT_SET", "SECTION", "SLOT")
    if not can_hold or values.get("layoutMode", "NONE") != "NONE":
        return None
    fit: Values = {side: side not in values and values.get(field) != "FILL" for side, field in SIZING.items()}
    for field in SIZING.values():
        if values.get(field) == "HUG":
            del values[field]
    if not element.children or not any(fit.values()):
        return None
    return {**fit, "margin": _SECTION_MARGIN if element.type == "SECTION" else 0}


def _check_fill(child: Element, parent: Values) -> None:
    if parent.get("layoutMode", "NONE") != "NONE" and child.values.get("layoutPositioning") != "ABSOLUTE":
        return
    for side, field in SIZING.items():
        if child.values.get(field) == "FILL":
            hint = f'Give a number for {side}, or give its parent layout="row" or "column".'
            note(child.error(f'{side}="fill" needs auto layout to place this <{child.tag}>.', hint))

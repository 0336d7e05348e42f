"""Plans the steps that turn the layers of a read into those of the edited markup."""

from __future__ import annotations

import bisect
import dataclasses
from collections.abc import Iterator

from figloop.core.context import Context
from figloop.core.results import some_of
from figloop.design.model import CANVAS_TYPES, GROUP_TYPES, Design, Layer
from figloop.design.paths import follow
from figloop.markup.parser import Element, to_elements
from figloop.markup.printer import Printer, View, by_level
from figloop.markup.revs import has_changed_since_read
from figloop.markup.syntax import walk
from figloop.markup.values import Values
from figloop.write.create import grid
from figloop.write.create.layers import Creator
from figloop.write.edit.changes import changed_values, sizing_in, swaps
from figloop.write.edit.positions import has_fixed_children, inner_layers, strays
from figloop.write.overrides import lookup_by_property
from figloop.write.plan import Plan
from figloop.write.unprinted import Unprinted

_FRAME_LIKE = {"FRAME", "INSTANCE", "SLOT", "COMPONENT"}  # a read may print any of them as a plain frame


class EditPlanner:
    """The first design is the one that was read. The others hold layers that the markup moves in.

    `shown` are the elements of the read. A layer with no such element gets what the markup says, and loses nothing.
    """

    def __init__(self, context: Context, plan: Plan, designs: list[Design], view: View, shown: list[Element]) -> None:
        self._context = context
        self._plan = plan
        self._roots = designs[0].roots
        self._unprinted = Unprinted(view.raw)
        self._layers: dict[str, Layer] = {}
        self._live: dict[str, Element] = {}  # each layer in full, whatever the read left out
        for design in designs:
            self._unprinted.learn(design)
            for layer, element in printed_layers(design, View(hidden=True, raw=view.raw, expand=view.expand)):
                self._layers[layer.id], self._live[layer.id] = layer, element
        self._seen = {found.id: each for each in walk(shown) if (found := self._at(each.address))}
        self._matches: dict[Element, Layer] = {}  # the layer that each given element stands for
        self._matched: set[str] = set()
        self._new: list[Element] = []
        self._pasted: set[str] = set()  # layers that the markup makes anew, with their links
        self._strayed: set[str] = set()  # layers with no id that the markup moves, and so makes anew
        self._swapped: set[str] = set()  # instances that may get other layers
        self._regridded: set[str] = set()  # layers whose cell is planned already
        self._written: set[str] = set()
        self._unsaid: set[str] = set()  # layers that the markup moves without restating them
        self._shifts: dict[str, Values] = {}  # by id: how far the markup moves a group, in x and y

    def run(self, roots: list[Element]) -> None:
        for root, layer in zip(roots, self._roots):
            root.address = root.address and layer.id
            self._match(root, layer)
        for element in self._new:  # the list grows meanwhile
            self._match_inside_new(element)
        for layer_id in self._unsaid:
            del self._seen[layer_id]
        self._trace_new(roots)
        creator = Creator(self._plan, self._new, {given: layer.id for given, layer in self._matches.items()})
        for root in roots:
            self._update(root, creator)
        creator.finish()

    def relied_on(self) -> set[str]:
        """The states that the plan relies on: a layer's id for its values, and with a slash for its children."""
        keys = self._written | self._pasted
        for step in self._plan.steps:
            target, parent = (self._layers.get(step.get(role, "")) for role in ("target", "parent"))
            keys.update([f"{parent.id}/"] if parent else [])
            if target:
                keys.add(target.id)
                keys.update([f"{target.parent.id}/"] if target.parent and step.keys() & {"parent", "remove"} else [])
                # A property of an instance sets the words of a layer inside it, and a table is written by position.
                is_deep = step.keys() & {"remove", "path", "tableCell"} or target.type == "INSTANCE"
                keys.update(below.id + part for below in (target.walk() if is_deep else ()) for part in ("", "/"))
        return keys

    def _at(self, address: str | None) -> Layer | None:
        start, *steps = (address or "").split("/")
        return follow(self._layers[start], steps) if start in self._layers else None

    def _trace_new(self, roots: list[Element]) -> None:
        """Finds the layers that new elements were read from."""
        moved = strays(roots, self._seen) if self._new else {}
        self._strayed.update(*moved.values())
        for copy in walk(self._new):
            original = None if copy in moved or copy in self._matches else self._at(copy.address)
            if original and copy.type == self._live[original.id].type:
                self._unprinted.complete(copy, original, self._seen.get(original.id))
                self._pasted.add(original.id)

    def _match_inside_new(self, new: Element) -> None:
        """Layers that the markup wraps in a new one keep their ids."""
        for child in () if new.type in ("INSTANCE", "TABLE", "COMPONENT_SET") else new.children:
            if child.id in self._layers and child.id not in self._matched:
                self._match(child, self._layers[child.id])
                self._keep_unsaid(child)
            else:
                self._match_inside_new(child)

    def _match(self, given: Element, layer: Layer) -> None:
        live = self._live[layer.id]
        if given.type not in (live.type, "UNKNOWN") and not (given.type == "FRAME" and live.type in _FRAME_LIKE):
            hint = "A layer cannot change its kind. Take the id off to make a new one."
            raise given.error(f"{layer.id} is a <{live.tag}>, not a <{given.tag}>.", hint)
        counts = [count for count in ("numRows", "numColumns") if given.values.get(count) != live.values.get(count)]
        if counts and given.children:
            raise given.error(
                "an edit cannot change a table's rows or columns.", "Build a new table, and delete this one."
            )
        self._matches[given] = layer
        self._matched.add(layer.id)
        inner = self._inner_layers(given, layer)
        for position, child in enumerate(given.children):
            found = inner.get(child) or self._counterpart(child, position, layer)
            if found and found.id not in self._matched:
                self._match(child, found)
                if found.parent is not layer and not has_fixed_children(layer):
                    self._keep_unsaid(child)
            elif has_fixed_children(layer):
                hint = "Only a slot takes new layers. Set a property, or detach the instance."
                raise child.error(f"{layer.id} has no such layer, and none can be added to it.", hint)
            else:  # an element that was pasted twice is a copy the second time
                self._new.append(child)

    def _keep_unsaid(self, moved: Element) -> None:
        """A layer that moves to another parent by its id alone, or without the layers inside it, loses nothing."""
        layer = self._matches[moved]
        seen = self._seen.get(layer.id)
        if seen and not moved.children and (seen.children or moved.attributes.keys() == {"id"}):
            self._unsaid.add(layer.id)

    def _inner_layers(self, given: Element, parent: Layer) -> dict[Element, Layer]:
        """The layers of an instance's children that have no id. An attribute that finds a layer does not change it."""
        if parent.type == "TABLE" or not has_fixed_children(parent):
            return {}
        children = [child for child in given.children if not child.id]
        found = inner_layers(self._context, parent, children, self._live)
        for child, layer in found.items():
            if child.at != layer.index:
                child.values.pop("references", None)
            if not child.steps:
                child.values.pop("name", None)
        return found

    def _counterpart(self, child: Element, position: int, parent: Layer) -> Layer | None:
        if child.id:
            return self._layers.get(child.id)
        if "/" in (child.address or "") and str(child.address).partition("/")[0] in self._layers:
            return self._at(child.address)
        if child.steps or not has_fixed_children(parent):
            return follow(parent, child.steps) if child.steps else None
        return follow(parent, [str(position)])  # a table's cell

    def _changes(self, given: Element, parent: Values | None) -> Values:
        layer = self._matches[given]
        seen = self._seen.get(layer.id)
        live = self._unprinted.as_known(self._live[layer.id], layer, given, seen)
        return changed_values(given, live, seen, layer, parent, self._is_swapped(layer))

    def _is_swapped(self, layer: Layer) -> bool:
        return bool(self._swapped) and any(above.id in self._swapped for above in (layer, *layer.ancestors()))

    def _update(
        self, given: Element, creator: Creator, parent: Values | None = None, is_reflowed: bool = False
    ) -> None:
        """`parent` has the parent's new values. `is_reflowed` if the layer's parent, or its layout, changes."""
        layer = self._matches[given]
        live = self._live[layer.id]
        changes = self._without_group_move(self._changes(given, parent), given, layer, is_reflowed)
        if parent and is_reflowed:
            changes = {**sizing_in(parent, given, live, layer, changes), **changes}
        own, dropped = {**live.defaults, **live.values, **changes}, self._dropped(given, layer, swaps(given, changes))
        planned = grid.AREA if layer.id in self._regridded else ()
        is_grid = own.get("layoutMode") == live.values.get("layoutMode") == "GRID" and not has_fixed_children(layer)
        later = grid.TRACKS if is_grid and self._regrid(given, layer, changes, own, dropped) else ()
        self._written.update([layer.id] if changes else [])
        changes = {field: value for field, value in changes.items() if field not in (*planned, *later)}
        self._write(given, layer, changes, creator)
        arrived = set() if has_fixed_children(layer) else self._arrange(given, layer, creator)
        for child in given.children:
            if child in self._matches:
                self._update(child, creator, own, child in arrived or "layoutMode" in changes)
            else:
                self._update_inside_new(child, creator)
        for layer_id in dropped:
            self._plan.add(given.line, target=layer_id, remove=True)

    def _without_group_move(self, changes: Values, given: Element, layer: Layer, is_reflowed: bool) -> Values:
        """A group takes its layers along, also where auto layout puts it elsewhere than the markup says."""
        carried = self._shifts.get(layer.parent.id, {}) if layer.parent and not is_reflowed else {}
        shift = {axis: given.values.get(axis, 0) - self._live[layer.id].values.get(axis, 0) for axis in ("x", "y")}
        if layer.id in self._seen and layer.type in GROUP_TYPES:
            self._shifts[layer.id] = shift
        done = [axis for axis in carried if abs(shift[axis] - carried[axis]) <= 0.02]
        return {field: value for field, value in changes.items() if field not in done}

    def _write(self, given: Element, layer: Layer, changes: Values, creator: Creator) -> None:
        changes = self._unprinted.with_hidden(changes, layer, given, self._seen.get(layer.id))
        changes = creator.defer_connector_ends(given, layer.id, changes)
        if changes and layer.type == "TABLE_CELL" and layer.parent:
            cell = [given.values["rowIndex"], given.values["columnIndex"]]
            self._plan.add(given.line, changes, target=layer.parent.id, tableCell=cell)
        elif changes:
            self._plan.add(given.line, changes, **self._way_to(layer))
        if swaps(given, changes):
            self._swapped.add(layer.id)

    def _way_to(self, layer: Layer) -> Values:
        """Another variant or component brings layers with other ids, so those are found again from the instance."""
        chain = [layer, *layer.ancestors()][::-1] if self._swapped else []
        top = next((at for at, above in enumerate(chain) if above.id in self._swapped), None)
        if top is None:
            return {"target": layer.id}
        if lookup := lookup_by_property(layer, chain[top]):
            return {"target": chain[top].id, "lookup": lookup}
        is_renamed = layer.text is not None and layer.name == layer.text.characters
        is_known = not is_renamed and not layer.name.isdecimal() and follow(chain[top], [layer.name]) is layer
        path = [layer.name] if is_known else [str(below.index) for below in chain[top + 1 :]]
        return {"target": chain[top].id, "path": path}

    def _regrid(self, given: Element, layer: Layer, changes: Values, own: Values, dropped: list[str]) -> bool:
        """Plans a grid's tracks and cells together, if the edit changes either. Gives whether it did."""
        if layer.omitted or (layer.children and layer.children[0].index):
            return False  # the cells of the children that were not read are unknown
        stay = {self._matches[child].id: child for child in given.children if child in self._matches}
        children = list(self._cell_changes(given, layer, stay, own, dropped))
        makes_room = dropped and len(stay) < len(given.children)
        if not (makes_room or any(area for _, area in children) or any(field in changes for field in grid.TRACKS)):
            return False
        page = next(above for above in (layer, *layer.ancestors()) if above.type == "PAGE")
        for layer_id in dropped:  # to free their cells, since layers are deleted only at the very end
            self._plan.add(given.line, target=layer_id, parent=page.id)
        live = dataclasses.replace(self._live[layer.id], id=layer.id, line=given.line)
        grid.rearrange(self._plan, live, changes, children)
        self._regridded.update(child.id for child in layer.children if child.id in stay)
        return True

    def _cell_changes(
        self, given: Element, layer: Layer, stay: dict[str, Element], own: Values, dropped: list[str]
    ) -> Iterator[tuple[Element, Values]]:
        """Each child that remains in the grid, whether the markup restates it or not, with the changes of its cell."""
        for child in layer.children:
            restated = stay.get(child.id)
            if restated or not (child.id in self._matched or child.id in dropped):
                wanted = self._changes(restated, own) if restated else {}
                element = dataclasses.replace(self._live[child.id], id=child.id, line=(restated or given).line)
                yield element, {field: wanted[field] for field in grid.AREA if field in wanted}

    def _update_inside_new(self, new: Element, creator: Creator) -> None:
        for child in new.children:
            if child in self._matches:
                self._update(child, creator, {**new.defaults, **new.values}, is_reflowed=True)
            else:
                self._update_inside_new(child, creator)

    def _arrange(self, given: Element, layer: Layer, creator: Creator) -> set[Element]:
        """Moves children in one run, then adds the new ones. Returns the children that came from another parent."""
        known = {child: self._matches[child] for child in given.children if child in self._matches}
        staying = _in_order([match for match in known.values() if match.parent is layer])
        previous = None
        for child, match in known.items():
            if match.id not in staying:
                if any(above is match for above in (layer, *layer.ancestors())):
                    raise child.error(f"{match.id} cannot move into itself.", "Move it in two edits.")
                self._plan.add(child.line, target=match.id, parent=layer.id, after=previous)
            previous = match.id
        place = creator.create_on_canvas if layer.type in CANVAS_TYPES else creator.create
        # With no layer of the file to go by, new ones go last.
        where: Values = {"after": None} if known else {}
        for child in given.children:
            if child in known:
                where = {"after": known[child].id}
            else:
                step = place(child, parent=layer.id, **where)
                where = where if step is None or not where else {"after": step}
        return {child for child, match in known.items() if match.parent is not layer}

    def _dropped(self, given: Element, layer: Layer, is_swapped: bool) -> list[str]:
        """The children that the read showed, and that the markup has nowhere."""
        if layer.id in self._unsaid:
            return []
        dropped = [child for child in layer.children if child.id in self._seen and child.id not in self._matched]
        if dropped and has_fixed_children(layer):
            if is_swapped or self._is_swapped(layer):
                return []
            hint = "Put it back. In an instance you can mark it hidden."
            raise given.error(f"{dropped[0].id} cannot be deleted: the layers of {layer.id} are fixed.", hint)
        for child in dropped:
            self._refuse_unseen_loss(given, child)
        return [child.id for child in dropped]

    def _refuse_unseen_loss(self, given: Element, dropped: Layer) -> None:
        """Deleting a layer must not take along what the agent never chose to lose."""
        start = f"taking {dropped.id} out would also delete"
        pending = [(dropped, False)]
        while pending:
            layer, is_drawing = pending.pop()
            seen = self._seen.get(layer.id)
            if seen and "drawing" in seen.attributes:  # its one line stands for its layers
                is_drawing = True
                if has_changed_since_read(layer):
                    hint = "If it should still go, use the command delete."
                    raise given.error(f"{start} what has changed in the drawing {layer.id} since your read.", hint)
            children = [child for child in layer.children if child.id not in self._matched]
            unseen = [child for child in children if child.id not in self._seen]
            if seen and (layer.omitted or (not is_drawing and any(child.visible for child in unseen))):
                hint = f"Read {dropped.id} to see them and take it out in full, or use the command delete."
                raise given.error(f"{start} the layers in {layer.id}, which your read left out.", hint)
            # The hidden layers of an instance live on in its main component.
            hidden = [f'{child.id} "{child.name[:40]}"' for child in unseen if not child.visible]
            if hidden and not has_fixed_children(layer):
                hint = f"To delete {dropped.id} with them, use the command delete. A read with hidden: true shows them."
                raise given.error(f"{start} the hidden {some_of(hidden)}, which your read left out.", hint)
            if layer.id in self._strayed and (layer.reactions or layer.extra.get("exportSettings")):
                hint = "A layer with no id is made anew in another parent. Use the command append or insert."
                raise given.error(f"{start} the prototype links or export settings of {layer.id}.", hint)
            pending += [(child, is_drawing) for child in children if child.visible or child.id in self._seen]


def printed_layers(design: Design, view: View) -> Iterator[tuple[Layer, Element]]:
    pending = list(zip(design.roots, to_elements(Printer(design, view).tags(list(by_level(design, hidden=True))))))
    while pending:
        layer, element = pending.pop()
        yield layer, element
        pending.extend(zip(layer.children, element.children))


def _in_order(layers: list[Layer]) -> set[str]:
    """The most layers that are already in this order, so that the fewest move."""
    ends: list[int] = []
    lengths = []
    for layer in layers:
        length = bisect.bisect_left(ends, layer.index)
        ends[length : length + 1] = [layer.index]
        lengths.append(length)
    chosen: set[str] = set()
    for layer, length in zip(reversed(layers), reversed(lengths)):
        if length == len(ends) - 1 - len(chosen):
            chosen.add(layer.id)
    return chosen

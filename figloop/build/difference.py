"""Plans the steps that make live layers match edited markup.

The markup is compared with the live layers, and with the read that it was copied from. Only that read can
tell what the agent took out from what it never saw, and its own edits from the person's.
"""

from __future__ import annotations

import bisect
import dataclasses
from collections.abc import Iterator

from figloop import ids
from figloop.build import grid
from figloop.build.changes import READ_AGAIN, STAYED, changed_values, kept_attributes, sizing_in
from figloop.build.copies import parse_edited, placed
from figloop.build.creation import Creator, refusal, walk
from figloop.build.deletions import Deletions
from figloop.build.plan import Plan, Values
from figloop.build.positions import follow, has_fixed_children, pin, strays
from figloop.build.reads import Read, recall
from figloop.build.seen import Seen, is_mostly_copied
from figloop.build.unprinted import Unprinted
from figloop.build.writes import MarkupEdit, printed_layers
from figloop.context import Context
from figloop.design import source
from figloop.design.model import Design, Layer
from figloop.errors import ToolError
from figloop.markup.parser import Element
from figloop.markup.printer import View, print_design
from figloop.markup.syntax import QUOTED, Tag, markup_error, scan
from figloop.markup.tags import STYLE_TAGS
from figloop.results import some_of

_FRAME_LIKE = {"FRAME", "INSTANCE", "SLOT", "COMPONENT"}  # a read may print any of them as a plain frame
_NARROWINGS = {"properties", "bindings", "components", "text"}


def plan_difference(context: Context, plan: Plan, markup: str, node_ids: list[str]) -> MarkupEdit:
    """Adds the steps to `plan`, and gives what to remember once they have run."""
    tags = scan(markup)
    tops = [tag for tag in tags if tag.name not in STYLE_TAGS and tag.name != "about"]
    design = _load(context, tops, node_ids)
    # The live layers are printed the way that the markup was, or every variable would look like a change.
    narrowed = tops[0].attributes.get("omitted", "").split()
    view = View(raw="bindings" in narrowed, expand="components" in narrowed)
    reads = recall(context, design, {place.partition("/")[0] for place, _ in placed(tags)})

    def sources() -> Iterator[str]:
        yield from (read.markup for read in reads)
        yield print_design(design, view)

    roots = parse_edited(markup, sources(), plan)
    difference = _Difference(plan, design, view._replace(hidden=True), reads)
    difference.load_strangers(context, roots)
    difference.run(roots, design.roots)
    return difference.edit


def _load(context: Context, tops: list[Tag], node_ids: list[str]) -> Design:
    if not tops:
        raise markup_error(1, "the markup holds no layers.", "Pass what figma_metadata printed, with your changes.")
    if node_ids and (len(node_ids) != len(tops)):
        message = f"nodeId names {len(node_ids)} layers, and the markup has {len(tops)} at its top."
        raise ToolError("BAD_ARGUMENT", message, "Leave nodeId out: the ids in the markup say what to change.")
    addresses = []
    for at, top in enumerate(tops):
        if not top.attributes.get("id") and not node_ids:
            hint = "Keep the id from the read, or use figma_build."
            raise markup_error(top.line, f"this <{top.name[:40]}> has no id.", hint)
        addresses.append(ids.layer_id(top.attributes["id"]) if top.attributes.get("id") else node_ids[at])
    design = _load_lines(context, [(address, top.line) for address, top in zip(addresses, tops)])
    for top, address, layer, node_id in zip(tops, addresses, design.roots, node_ids):
        if node_id not in (address, layer.id):
            raise markup_error(top.line, f"this is layer {layer.id}, but nodeId is {node_id}.", "Leave nodeId out.")
    return design


def _load_lines(context: Context, lines: list[tuple[str, int]]) -> Design:
    """Of addresses, each with the line that names it."""
    try:
        return source.load(context, {"nodeId": [address for address, _ in lines]})
    except ToolError as error:
        for address, line in lines if error.code == "NOT_FOUND" else ():
            if f" {address} " in error.message:
                raise _gone(address, line) from None
        raise


def _gone(layer_id: str, line: int) -> ToolError:
    message = f"Line {line}: there is no layer {layer_id} in this file; it may have been deleted since your read."
    return ToolError("NOT_FOUND", message, READ_AGAIN, line=line)


class _Difference:
    def __init__(self, plan: Plan, design: Design, view: View, reads: list[Read]) -> None:
        self._reads = reads
        self._unprinted = Unprinted(view.raw)
        self._addresses: set[str | None] = set()  # of the given elements
        self._plan = plan
        self._view = view
        self._layers: dict[str, Layer] = {}
        self._live: dict[str, Element] = {}
        self._matches: dict[int, Layer] = {}  # by the identity of a given element
        self._matched: set[str] = set()
        self._new: list[Element] = []
        self._seen: dict[str, Seen] = {}
        self._kept: list[str] = []
        self.edit = MarkupEdit(design, view)
        self._deletions = Deletions(reads, self._seen, self._live, self._matched, (), ())
        self._swapped: set[str] = set()  # instances that may get other layers
        self._regridded: set[str] = set()  # layers whose cell is planned already
        self._is_copy = False  # of a read, as a whole
        self._index(design)
        self._inside = set(self._layers)

    def _index(self, design: Design) -> None:
        self._unprinted.learn(design)
        for layer, element in printed_layers(design, self._view):
            self._layers[layer.id], self._live[layer.id] = layer, element

    def load_strangers(self, context: Context, roots: list[Element]) -> None:
        """Layers that the markup moves in from elsewhere."""
        below = walk(child for root in roots for child in root.children)
        strangers = {each.id: each.line for each in below if each.id and each.id not in self._layers}
        if strangers:
            self._index(_load_lines(context, list(strangers.items())))

    def run(self, roots: list[Element], layers: list[Layer]) -> None:
        self._compare_with_reads(roots)
        for root, layer in zip(roots, layers):
            root.address = root.address and layer.id
            self._match(root, layer)
        for element in self._new:  # which grows meanwhile
            self._match_inside_new(element)
        self._trace_new(roots)
        matched = [(each, self._matches[id(each)]) for each in walk(roots) if id(each) in self._matches]
        self._is_copy = is_mostly_copied([(given, self._live[layer.id]) for given, layer in matched])
        creator = Creator(self._plan, self._new, {id(given): layer.id for given, layer in matched})
        for root in roots:
            self._update(root, creator)
        creator.finish()
        self.edit.plan_orders(roots, self._seen, self._layers)
        if self._kept:
            cause = "it is not sure that you took them out" if self._reads else "no read of these layers is remembered"
            self._plan.warnings.append(
                f"Kept {some_of(self._kept)}, which this markup lacks: {cause}. To reset one, use set with null."
            )

    def _trace_new(self, roots: list[Element]) -> None:
        """Finds the layers that new elements were read from."""
        moved = strays(roots, {address: seen.element for address, seen in self._seen.items()})
        pasted = set()
        for copy in walk(self._new):
            original = None if copy in moved or id(copy) in self._matches else self._layers.get(copy.address or "")
            if original and copy.type == self._live[original.id].type:
                self._unprinted.complete(copy, original, self._seen_of(copy))
                pasted.add(original.id)
        self._deletions = self._deletions._replace(pasted=pasted, strayed=set().union(*moved.values()))

    def _match_inside_new(self, new: Element) -> None:
        """Layers that the markup wraps in a new one keep their ids."""
        for child in () if new.type in ("INSTANCE", "TABLE", "COMPONENT_SET") else new.children:
            if child.id and child.id in self._inside and child.id not in self._matched:
                self._match(child, self._layers[child.id])
            else:
                self._match_inside_new(child)

    def _match(self, given: Element, layer: Layer) -> None:
        live = self._live[layer.id]
        if given.type not in (live.type, "UNKNOWN") and not (given.type == "FRAME" and live.type in _FRAME_LIKE):
            hint = "A layer cannot change its kind. Take the id off to make a new one."
            raise refusal(given, f"{layer.id} is a <{live.tag}>, not a <{given.tag}>.", hint)
        counts = [count for count in ("numRows", "numColumns") if given.values.get(count) != live.values.get(count)]
        if counts and given.children:
            seen = self._seen_of(given)
            if seen and any(seen.is_outdated(count, live) for count in counts):
                raise refusal(given, f"{layer.id} has other rows or columns than your read showed.", READ_AGAIN)
            raise refusal(
                given, "an edit cannot change a table's rows or columns.", "Build a new table, and delete this one."
            )
        self._matches[id(given)] = layer
        self._matched.add(layer.id)
        for position, child in enumerate(given.children):
            found = self._counterpart(child, position, layer)
            if found and found.id not in self._matched:
                self._match(child, found)
            elif has_fixed_children(layer):
                hint = "Only a slot takes new layers. Set a property, or detach the instance."
                raise refusal(child, f"{layer.id} has no such layer, and none can be added to it.", hint)
            else:  # an element that was pasted twice is a copy the second time
                self._new.append(child)

    def _counterpart(self, child: Element, position: int, parent: Layer) -> Layer | None:
        if child.id:
            return self._layers.get(child.id)
        if child.address in self._seen:
            return self._layers.get(child.address) or self._successor(child, self._seen[child.address], parent)
        start, _, path = (child.address or "").partition("/")
        if path and start in self._layers:
            return follow(self._layers[start], path.split("/"))
        if child.steps or not has_fixed_children(parent):
            return follow(parent, child.steps) if child.steps else None
        return follow(parent, [child.values.get("name", str(position))])

    def _successor(self, child: Element, seen: Seen, parent: Layer) -> Layer:
        """Another variant has its layers under other ids."""
        found = follow(parent, child.steps) if has_fixed_children(parent) else None
        if found and found.id not in self._addresses:
            live = self._live[found.id]
            if (live.type, live.values.get("name")) == (seen.element.type, seen.element.values.get("name")):
                return found
        raise _gone(str(child.address), child.line)

    def _compare_with_reads(self, roots: list[Element]) -> None:
        printed = pin(roots, self._reads)
        narrowed = {element.address: element.omitted & _NARROWINGS for element in walk(roots)}
        self._addresses.update(narrowed)
        for read, elements in zip(self._reads, printed):
            for element in elements:
                if not element.address:
                    continue
                seen = self._seen.setdefault(element.address, Seen(element, read, [], read))
                seen.all_reads.append(element)
                wanted = narrowed.get(element.address, frozenset())
                if element.omitted & _NARROWINGS == wanted != seen.element.omitted & _NARROWINGS:
                    seen = seen._replace(element=element, read=read)
                self._seen[element.address] = seen._replace(oldest=read)

    def _changes(self, given: Element, parent: Values | None, plan: Plan) -> Values:
        layer = self._matches[id(given)]
        seen = self._seen_of(given)
        live = self._unprinted.as_known(self._live[layer.id], layer, given, seen)
        return changed_values(given, live, seen, layer, parent, plan)

    def _seen_of(self, given: Element) -> Seen | None:
        seen = self._seen.get(given.address or "")
        return seen and seen._replace(in_copy=self._is_copy)

    def _update(
        self, given: Element, creator: Creator, parent: Values | None = None, is_reflowed: bool = False
    ) -> None:
        """`parent` has the values that its parent will have; `is_reflowed` if that is another, or runs another way."""
        layer = self._matches[id(given)]
        live, seen = self._live[layer.id], self._seen_of(given)
        changes = self._changes(given, parent, self._plan)
        if self._is_copy or not (changes or given.children):
            self._kept += [f"{name} of {layer.id}" for name in kept_attributes(given, live, seen)]
        if parent and is_reflowed:
            changes = {**sizing_in(parent, given, live, layer, changes), **changes}
        own, dropped = {**live.defaults, **live.values, **changes}, self._dropped(given, layer, seen)
        planned = grid.AREA if layer.id in self._regridded else ()
        is_grid = own.get("layoutMode") == live.values.get("layoutMode") == "GRID" and not has_fixed_children(layer)
        later = grid.TRACKS if is_grid and self._regrid(given, layer, changes, own, dropped) else ()
        if seen:
            self.edit.plan_values(given, live, seen, changes, self._way_to(layer) if changes else {})
        changes = {field: value for field, value in changes.items() if field not in (*planned, *later)}
        changes = self._unprinted.with_hidden(changes, layer, given, seen)
        changes = creator.defer_connector_ends(given, layer.id, changes)
        if changes and layer.type == "TABLE_CELL" and layer.parent:
            cell = [given.values["rowIndex"], given.values["columnIndex"]]
            self._plan.add(given.line, changes, target=layer.parent.id, tableCell=cell)
        elif changes:
            self._plan.add(given.line, changes, **self._way_to(layer))
        if "component" in changes or any(QUOTED + name in given.attributes for name in changes.get("properties", ())):
            self._swapped.add(layer.id)
        arrived = set() if has_fixed_children(layer) else self._arrange(given, layer, seen, creator)
        for child in given.children:
            if id(child) in self._matches:
                self._update(child, creator, own, child in arrived or "layoutMode" in changes)
            else:
                self._update_inside_new(child, creator)
        for layer_id in dropped:
            self._plan.add(given.line, target=layer_id, remove=True)

    def _way_to(self, layer: Layer) -> Values:
        """Another variant or component brings layers with other ids, so those are found again from the instance."""
        chain = [layer, *layer.ancestors()][::-1] if self._swapped else []
        top = next((at for at, above in enumerate(chain) if above.id in self._swapped), None)
        if top is None:
            return {"target": layer.id}
        is_renamed = layer.text is not None and layer.name == layer.text.characters
        is_known = not is_renamed and not layer.name.isdecimal() and follow(chain[top], [layer.name]) is layer
        path = [layer.name] if is_known else [str(below.index) for below in chain[top + 1 :]]
        return {"target": chain[top].id, "path": path}

    def _regrid(self, given: Element, layer: Layer, changes: Values, own: Values, dropped: list[str]) -> bool:
        """Plans the tracks and cells of a grid, if cells are to be freed for that."""
        stay = {self._matches[id(child)].id: child for child in given.children if id(child) in self._matches}
        children = []
        for child in layer.children:
            mine = stay.get(child.id)
            if mine or not (child.id in self._matched or child.id in dropped):
                wanted = self._changes(mine, own, Plan()) if mine else {}
                element = dataclasses.replace(self._live[child.id], id=child.id, line=(mine or given).line)
                children.append((element, {field: wanted[field] for field in grid.AREA if field in wanted}))
        makes_room = dropped and len(stay) < len(given.children)
        if not (makes_room or any(area for _, area in children) or any(field in changes for field in grid.TRACKS)):
            return False
        page = next(above for above in (layer, *layer.ancestors()) if above.type == "PAGE")
        for layer_id in dropped:  # which are deleted only at the very end
            self._plan.add(given.line, target=layer_id, parent=page.id)
        live = dataclasses.replace(self._live[layer.id], id=layer.id, line=given.line)
        grid.rearrange(self._plan, live, changes, children)
        self._regridded.update(child.id for child in layer.children if child.id in stay)
        return True

    def _update_inside_new(self, new: Element, creator: Creator) -> None:
        for child in new.children:
            if id(child) in self._matches:
                self._update(child, creator, {**new.defaults, **new.values}, is_reflowed=True)
            else:
                self._update_inside_new(child, creator)

    def _arrange(self, given: Element, layer: Layer, seen: Seen | None, creator: Creator) -> set[Element]:
        """Moves children, all in one run, and then adds the new ones. Gives those that came from another parent."""
        known = {child: self._matches[id(child)] for child in given.children if id(child) in self._matches}
        staying = _in_order([match for match in known.values() if match.parent is layer])
        shown = seen.order([child.id for child in layer.children]) if seen else []
        kept = [child.address for child in known]
        # What is elsewhere than both the read and the markup have it was moved by the person.
        moved = {match.id for match in known.values() if match.parent is not layer}.intersection(shown)
        if seen and list(filter(set(kept).__contains__, shown)) == kept:
            moved = {match.id for match in known.values()} - staying
        if moved:
            staying |= moved
            self._plan.warn(given.line, f"the place of {some_of(sorted(moved))} {STAYED}")
        here = {child: match for child, match in known.items() if match.id not in staying or match.parent is layer}
        previous = None
        for child, match in here.items():
            if match.id not in staying:
                if any(above is match for above in (layer, *layer.ancestors())):
                    raise refusal(child, f"{match.id} cannot move into itself.", "Move it in two edits.")
                self._plan.add(child.line, target=match.id, parent=layer.id, after=previous)
            previous = match.id
        place = creator.create_on_canvas if layer.type in ("PAGE", "SECTION") else creator.create
        # With no layer of the file to go by, new ones go last.
        where: Values = {"after": None} if known else {}
        for child in given.children:
            if child in here:
                where = {"after": here[child].id}
            elif child not in known:
                step = place(child, parent=layer.id, **where)
                where = where if step is None or not where else {"after": step}
        return {child for child, match in here.items() if match.parent is not layer}

    def _dropped(self, given: Element, layer: Layer, seen: Seen | None) -> list[str]:
        """The children that the agent took out. It is told of any others that the markup lacks."""
        absent = [child for child in layer.children if child.id not in self._matched]
        is_emptied = self._is_copy and not given.children and bool(seen and seen.is_copied_by(given))
        if not absent or not (given.children or is_emptied) or (has_fixed_children(layer) and not seen):
            return []
        matches = ((child.address, self._matches.get(id(child))) for child in given.children)
        addresses = {address for address, match in matches if address and (not match or match.parent is layer)}
        shown = seen.children_shown(given, addresses) if seen and seen.read.is_own and given.children else []
        doomed = {child.address for child in shown}.difference(addresses).intersection(child.id for child in absent)
        if doomed and has_fixed_children(layer):
            self._plan.warn(given.line, f"layers inside {layer.id} cannot be deleted, only hidden, and were kept.")
            return []
        kept = [child.id for child in absent if child.id not in doomed and child.visible]
        if kept and not given.partial and not has_fixed_children(layer):
            self._plan.warn(
                given.line, f"kept {some_of(kept)}, which this markup lacks; the delete command removes layers."
            )
        dropped = [child for child in absent if child.id in doomed]
        for child in dropped:
            self._deletions.check(given, child)
        return [child.id for child in dropped]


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

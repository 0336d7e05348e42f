"""Plans the steps that make live layers match edited markup.

The markup is compared with the live layers, and with the read that it was copied from. Only that read can
tell what the agent took out from what it never saw, and its own edits from the person's.
"""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence

from figloop.build import reads
from figloop.build.changes import Seen, changed_values
from figloop.build.creation import Creator, refusal, walk
from figloop.build.plan import Plan, Values
from figloop.context import Context
from figloop.design import source
from figloop.design.model import Design, Layer
from figloop.errors import ToolError
from figloop.markup.parser import Element, parse, to_elements
from figloop.markup.printer import Printer, View, by_level
from figloop.markup.syntax import scan

_ID = re.compile(r'id="([^"/]+)')
_READS_COMPARED = 8
_FRAME_LIKE = {"FRAME", "INSTANCE", "SLOT", "COMPONENT"}  # a read may print any of them as a plain frame


def plan_difference(context: Context, plan: Plan, markup: str, node_ids: list[str]) -> list[str]:
    """Adds the steps to `plan`, and gives the ids of the outermost layers."""
    roots = parse(markup)
    if node_ids and (len(node_ids) != len(roots)):
        message = f"nodeId names {len(node_ids)} layers, and the markup has {len(roots)} at its top."
        raise ToolError("BAD_ARGUMENT", message, "Leave nodeId out: the ids in the markup say what to change.")
    addresses = []
    for at, root in enumerate(roots):
        address = root.address or (node_ids[at] if node_ids else None)
        if not address:
            raise refusal(root, f"this <{root.tag}> has no id.", "Keep the id from the read, or use figma_build.")
        addresses.append(address)
    design = source.load(context, {"nodeId": addresses})
    for root, layer, node_id in zip(roots, design.roots, node_ids):
        if node_id not in (root.address or node_id, layer.id):
            raise refusal(root, f"this is layer {layer.id}, but nodeId is {node_id}.", "Leave nodeId out.")
    # The live layers are printed the way that the markup was, or every variable would look like a change.
    view = View(hidden=True, raw="bindings" in roots[0].omitted, expand="components" in roots[0].omitted)
    difference = _Difference(plan, design, view)
    difference.load_strangers(context, roots)
    difference.run(roots, design.roots)
    _warn_of_copies(plan, markup)
    return [layer.id for layer in design.roots]


def _warn_of_copies(plan: Plan, markup: str) -> None:
    """A change to a def= layer is a change to its copies too, which the agent may have overlooked."""
    copy_lines = set()
    pending = [(tag, False) for tag in scan(markup)] if "def" in markup else []
    while pending:
        tag, in_copy = pending.pop()
        in_copy = in_copy or tag.name[0].isupper()
        copy_lines.update([tag.line] if in_copy else [])
        pending.extend((child, in_copy) for child in tag.children)
    made: set[str] = set()
    followers: dict[str, None] = {}
    for step in plan.steps if copy_lines else ():
        layer = step.get("target", step.get("parent"))
        if isinstance(layer, str):
            changes = {repr(item) for item in step.get("props", {"remove": step.get("remove")}).items()}
            if step["line"] in copy_lines and not made.isdisjoint(changes):
                followers[layer] = None
            made |= changes
    if followers:
        plan.warnings.append(
            f"{_some(list(followers))} changed along with the def= layer that they copy. If that was not meant, "
            "undo with figma_history, and edit a read made with repeats: false."
        )


def _some(ids: list[str]) -> str:
    return ", ".join(ids[:8]) + (f" and {len(ids) - 8} more" if len(ids) > 8 else "")


class _Difference:
    def __init__(self, plan: Plan, design: Design, view: View) -> None:
        self._plan = plan
        self._view = view
        self._design = design
        self._layers: dict[str, Layer] = {}
        self._live: dict[str, Element] = {}
        self._matches: dict[int, Layer] = {}  # by the identity of a given element
        self._matched: set[str] = set()
        self._new: list[Element] = []
        self._seen: dict[str, Seen] = {}
        self._index(design)

    def _index(self, design: Design) -> None:
        tags = Printer(design, self._view).tags(list(by_level(design, hidden=True)))
        pending = list(zip(design.roots, to_elements(tags)))
        while pending:
            layer, element = pending.pop()
            self._layers[layer.id], self._live[layer.id] = layer, element
            pending.extend(zip(layer.children, element.children))

    def load_strangers(self, context: Context, roots: list[Element]) -> None:
        """Layers that the markup moves in from elsewhere."""
        below = walk(child for root in roots for child in root.children)
        strangers = {element.id: None for element in below if element.id and element.id not in self._layers}
        if strangers:
            self._index(source.load(context, {"nodeId": list(strangers)}))

    def run(self, roots: list[Element], layers: list[Layer]) -> None:
        for root, layer in zip(roots, layers):
            self._match(root, layer)
        self._recall({element.address for element in walk(roots) if element.address})
        creator = Creator(self._plan, self._new)
        for root in roots:
            self._update(root, creator)
        creator.finish()

    def _match(self, given: Element, layer: Layer) -> None:
        live = self._live[layer.id]
        if given.type not in (live.type, "UNKNOWN") and not (given.type == "FRAME" and live.type in _FRAME_LIKE):
            hint = "A layer cannot change its kind. Take the id off to make a new one."
            raise refusal(given, f"{layer.id} is a <{live.tag}>, not a <{given.tag}>.", hint)
        if any(
            given.values.get(count) != live.values.get(count) for count in ("numRows", "numColumns") if given.children
        ):
            raise refusal(
                given, "an edit cannot change a table's rows or columns.", "Build a new table, and delete this one."
            )
        self._matches[id(given)] = layer
        self._matched.add(layer.id)
        for position, child in enumerate(given.children):
            found = self._counterpart(child, position, layer)
            if found and found.id not in self._matched:
                self._match(child, found)
            elif _has_fixed_children(layer):
                hint = "Only a slot takes new layers. Set a property, or detach the instance."
                raise refusal(child, f"{layer.id} has no such layer, and none can be added to it.", hint)
            else:  # an element that was pasted twice is a copy the second time
                self._new.append(child)

    def _counterpart(self, child: Element, position: int, parent: Layer) -> Layer | None:
        if child.id:
            return self._layers.get(child.id)
        start, _, path = (child.address or "").partition("/")
        if path and start in self._layers:
            return _follow(self._layers[start], path.split("/"))
        if child.steps or not _has_fixed_children(parent):
            return _follow(parent, child.steps) if child.steps else None
        return _follow(parent, [child.values.get("name", str(position))])

    def _recall(self, addresses: set[str]) -> None:
        starts = {address.partition("/")[0] for address in addresses}
        relevant = (read for read in reads.recall(self._design) if not starts.isdisjoint(_ID.findall(read.markup)))
        for read in itertools.islice(relevant, _READS_COMPARED):
            for element in walk(parse(read.markup)):
                if element.address in addresses:
                    self._seen.setdefault(element.address, Seen(element, read.written_since, []))
                    self._seen[element.address].all_reads.append(element)

    def _update(self, given: Element, creator: Creator) -> None:
        layer = self._matches[id(given)]
        seen = self._seen.get(given.address or "")
        changes = changed_values(given, self._live[layer.id], seen, layer, self._plan)
        changes = creator.defer_connector_ends(given, layer.id, changes)
        if changes and layer.type == "TABLE_CELL" and layer.parent:
            cell = [given.values["rowIndex"], given.values["columnIndex"]]
            self._plan.add(given.line, changes, target=layer.parent.id, tableCell=cell)
        elif changes:
            self._plan.add(given.line, changes, target=layer.id)
        if _has_fixed_children(layer):
            for child in given.children:
                self._update(child, creator)
        else:
            self._update_children(given, layer, seen, creator)
        self._delete_dropped(given, layer, seen)

    def _update_children(self, given: Element, layer: Layer, seen: Seen | None, creator: Creator) -> None:
        known = [self._matches[id(child)] for child in given.children if id(child) in self._matches]
        staying = _in_order([child for child in known if child.parent is layer])
        shown = [child.address for child in seen.element.children] if seen else []
        kept = [child.address for child in given.children if id(child) in self._matches]
        if seen and list(filter(set(kept).__contains__, shown)) == kept:
            staying = {child.id for child in known}  # any other order, or parent, is the person's doing
        # With no layer of the file to go by, new ones go last.
        where: Values = {"after": None} if known else {}
        for child in given.children:
            match = self._matches.get(id(child))
            if match is None:
                place = creator.create_on_canvas if layer.type in ("PAGE", "SECTION") else creator.create
                step = place(child, parent=layer.id, **where)
                where = where if step is None or not where else {"after": step}
                continue
            if match.id not in staying:
                if any(above is match for above in _ancestors(layer)):
                    raise refusal(child, f"{match.id} cannot move into itself.", "Move it in two edits.")
                self._plan.add(child.line, target=match.id, parent=layer.id, **where)
            if match.id not in staying or match.parent is layer:
                where = {"after": match.id}
            self._update(child, creator)

    def _delete_dropped(self, given: Element, layer: Layer, seen: Seen | None) -> None:
        absent = [child for child in layer.children if child.id not in self._matched]
        if not absent or not given.children or (_has_fixed_children(layer) and not seen):
            return
        shown = seen.children_shown(given) if seen else []
        addresses = {child.address for child in given.children}
        dropped = [self._counterpart(child, 0, layer) for child in shown if child.address not in addresses]
        doomed = {child.id for child in dropped if child}.intersection(child.id for child in absent)
        if doomed and _has_fixed_children(layer):
            self._plan.warn(given.line, f"layers inside {layer.id} cannot be deleted, only hidden, and were kept.")
            return
        for child in absent:
            if child.id in doomed:
                self._plan.add(given.line, target=child.id, remove=True)
        kept = [child.id for child in absent if child.id not in doomed and child.visible]
        if kept and not given.partial and not _has_fixed_children(layer):
            self._plan.warn(
                given.line, f"kept {_some(kept)}, which this markup lacks; the delete command removes layers."
            )


def _follow(layer: Layer, steps: Sequence[str]) -> Layer | None:
    for step in steps:
        if step.isdecimal():
            found = layer.children[int(step) : int(step) + 1]
        else:
            found = [below for below in layer.walk() if below.name == step and below is not layer]
        if len(found) != 1:
            return None
        layer = found[0]
    return layer


def _ancestors(layer: Layer | None) -> Iterator[Layer]:
    while layer:
        yield layer
        layer = layer.parent


def _has_fixed_children(layer: Layer) -> bool:
    """In an instance, unless a slot comes first."""
    kinds = (above.type for above in _ancestors(layer) if above.type in ("INSTANCE", "SLOT"))
    return layer.type == "TABLE" or next(kinds, None) == "INSTANCE"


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

"""An imported page as a plan for the plugin, by way of the tags that a read of it would print."""

from __future__ import annotations

import base64
import re

from figloop.core.context import Arguments, Step
from figloop.design.collector import collector_paused
from figloop.design.model import GROUP_TYPES
from figloop.markup.parser import to_elements
from figloop.markup.printer import Printer, View
from figloop.markup.properties.table import PROPERTIES
from figloop.markup.syntax import MAX_LAYERS, too_many_layers, walk
from figloop.markup.values import Values
from figloop.web.components import make_components
from figloop.web.imported import Imported
from figloop.write.create.layers import Creator
from figloop.write.create.repeats import with_repeats
from figloop.write.plan import PAINT_FIELDS, Plan

_OF_SVG = frozenset(name for name, row in PROPERTIES.items() if "SVG" in row.types)


@collector_paused()
def plan_import(imported: Imported, arguments: Arguments) -> Step:
    layers = list(imported.design.walk())
    if len(layers) > MAX_LAYERS:
        raise too_many_layers()
    tags = Printer(imported.design, View(repeats=False, every_id=True)).tags(layers)
    for tag in walk(tags):
        layer = imported.design.by_id.get(tag.attributes.pop("id", ""))
        tag.attributes.pop("omitted", None)
        if layer and layer.parent and layer.parent.type not in GROUP_TYPES:
            tag.placed_in = layer.parent.width, layer.parent.height
        if layer and layer.id in imported.svgs:
            tag.name, tag.content = "svg", _sized(imported.svgs[layer.id], layer.width, layer.height)
            tag.attributes = {name: text for name, text in tag.attributes.items() if name in _OF_SVG}
        if layer and not layer.parent:  # the plugin finds room for it
            tag.attributes = {name: text for name, text in tag.attributes.items() if name not in ("x", "y")}
    if arguments.get("components"):
        imported.notes.append(make_components(tags))
    elements, plan = to_elements(tags), Plan()
    sources = {key: f"data:;base64,{base64.b64encode(data).decode()}" for key, data in imported.images.items()}
    for element in walk(elements):
        element.values = _with_sources(element.values, sources)
    creator = Creator(plan, elements)
    for element in elements:
        creator.create_on_canvas(element, None)
    creator.finish()
    parent = {"parentId": arguments["parentId"]} if "parentId" in arguments else {}
    return plan.as_step("build", with_repeats(plan.steps), parent)


def _sized(svg: str, width: float, height: float) -> str:
    head, _, rest = svg.partition(">")
    head = re.sub(r'\s(width|height)="[^"]*"', "", head)
    return head.replace("<svg", f'<svg width="{width:g}" height="{height:g}"', 1) + ">" + rest


def _with_sources(values: Values, sources: dict[str, str]) -> Values:
    """The file does not have the pictures yet, so each paint gets its bytes in place of a hash."""
    if values.get("imageHash") in sources:
        rest = dict(values)
        return {"src": sources[rest.pop("imageHash")], **rest}
    lists = (name for name in (*PAINT_FIELDS, "ranges") if isinstance(values.get(name), list))
    return values | {name: [_with_sources(item, sources) for item in values[name]] for name in lists}

"""Which layer of an instance each child of its element stands for.

An element becomes a list of searches, and the first search that finds anything decides. A build has no layers yet,
so `innerLayer` in plugin/main/layers/nodes.js runs them.
"""

from __future__ import annotations

import re

from figloop.design.model import Layer, property_name
from figloop.markup.parser import Element
from figloop.markup.properties.table import CONTENT_FIELDS
from figloop.markup.values import Values


def lookup(element: Element, position: int) -> Values:
    """Lookup in plugin/main/layers/nodes.js describes the result. `position` is the element's among its siblings."""
    said, searches = _searches(element, position)
    kinds: list[Values] = [{"type": element.type}]
    # A text, instance or slot tag stands only for its own type. Any other tag may name any layer but a text.
    if said and element.type not in CONTENT_FIELDS:
        kinds.append({"notType": "TEXT"})
    return {
        "element": f"<{element.tag} {said}>" if said else f"<{element.tag}>",
        "path": list(element.steps[:-1]),
        "searches": [{**search, **kind} for kind in kinds for search in searches],
    }


def _searches(element: Element, position: int) -> tuple[str, list[Values]]:
    """The attribute by which the element names its layer, if it has one, and the searches for that layer."""
    references = {field: name for field, name in element.values.get("references", {}).items() if name}
    field = min(references, key=lambda field: field == "visible", default=None)
    prop = {"prop": [field, references[field]]} if field else {}
    name = element.values.get("name")
    last = element.steps[-1] if element.steps else ""
    if last.isascii() and last.isdigit():
        # Another variant may have the property's layer at another position.
        at = {"at": int(last[:9])}
        return f"at={last[:80]}", [{**at, **prop}, prop, at] if prop else [at]
    if last or (name is not None and not field):
        return f'name="{(last or str(name))[:80]}"', _by_name(last or str(name), element.type)
    if field:
        searches = [{**prop, "name": name}, prop] if name is not None else [prop]
        if field == "slotContentId":  # the Plugin API does not promise to tell a slot's property
            searches += _by_name(references[field], "")
        return f'{"visible-" * (field == "visible")}prop="{references[field][:80]}"', searches
    family = element.values.get("component", "").partition("#")[0]
    named = [{"at": position, "name": family}, *_by_name(family, "")] if family else []
    return "", [*named, {"at": position}, {"isChild": True}, {}]


def lookup_by_property(layer: Layer, instance: Layer) -> Values | None:
    """Finds the layer again in another variant of the instance, if a property supplies it alone."""
    field = CONTENT_FIELDS.get(layer.type, "")
    key = layer.references.get(field)
    owner = next((above for above in layer.ancestors() if above.type == "INSTANCE"), None)
    if not key or owner is not instance or sum(below.references.get(field) == key for below in instance.walk()) > 1:
        return None
    name = property_name(key)
    search = {"prop": [field, name], "type": layer.type}
    searches = [search, {"name": layer.name, "type": layer.type}]
    return {"element": f'layer with prop="{name}"', "path": [], "searches": searches}


def _by_name(name: str, kind: str) -> list[Values]:
    """A read shows the name of a layer's property in place of its own."""
    by_property = [{"prop": [CONTENT_FIELDS[kind], name]}] if kind in CONTENT_FIELDS else []
    return [{"name": name, "isChild": True}, {"name": name}, *by_property]


def loose_name(key: str) -> str:
    """A component property's name, as propertyKeysNamed in plugin/main/layers/components.js compares it."""
    return re.sub(r"#\d+:\d+$|[\s_-]+", "", key).lower()

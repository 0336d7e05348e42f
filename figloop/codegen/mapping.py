"""The map from Figma components to a project's own."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from figloop.codegen.tree import HtmlElement, Import, Value
from figloop.codegen.values import pascal
from figloop.core.errors import ToolError, did_you_mean
from figloop.design.model import Design, Layer

_EXAMPLE = '{"Button": {"import": "@/ui/button", "name": "Button", "props": {"Label": "children", "Size": "size"}}}'
_KEYS = ("import", "name", "default", "props")


class _PropRule(NamedTuple):
    name: str
    values: Mapping[str, str | bool]


class _MappedComponent(NamedTuple):
    target: Import
    props: dict[str, _PropRule]


class ComponentMap:
    def __init__(self, given: Mapping[str, Any], design: Design) -> None:
        self._components = design.components
        self._entries = {name: _entry(name, entry) for name, entry in given.items()}
        self._used: dict[str, set[str]] = {}  # for each entry that matched, the props that did
        self._left_out: dict[str, dict[str, None]] = {}  # for each entry, the text layers that no prop takes
        names = {entry.target for entry in self._entries.values()}
        if len({target.name for target in names}) < len(names):
            raise _refusal("imports two different components under one name")

    @property
    def names(self) -> list[str]:
        return [entry.target.name for entry in self._entries.values()]

    def apply(self, element: HtmlElement, layer: Layer) -> bool:
        """Makes the element a use of the project's component, if the layer is an instance of a mapped one."""
        key = self._key(layer) if self._entries else None
        if key is None:
            return False
        entry, used = self._entries[key], self._used.setdefault(key, set())
        element.calls, element.tag = entry.target, entry.target.name
        texts = [inner for inner in layer.walk(hidden=False) if inner.text]
        values = self._values_of(layer, texts)
        for name, rule in entry.props.items():
            if name in values:
                used.add(name)
                given = values[name]
                value: Value = rule.values.get(str(given).lower() if isinstance(given, bool) else given, given)
                if rule.name == "children":
                    element.slots["children"] = [str(value)]
                else:
                    element.attributes[rule.name] = value
        if not entry.props and len(texts) == 1 and texts[0].text:
            element.slots["children"] = [texts[0].text.characters]
        element.is_inline = "children" in element.slots
        passed = {*element.slots.get("children", ()), *(values[name] for name in entry.props if name in values)}
        slot = None if element.is_inline else slot_in(layer)
        in_slot = set(slot.walk()) if slot else set()
        lost = (inner for inner in texts if inner.text and inner.text.characters not in passed and inner not in in_slot)
        self._left_out.setdefault(key, {}).update((inner.name, None) for inner in lost)
        return True

    def _values_of(self, layer: Layer, texts: list[Layer]) -> dict[str, str | bool]:
        """The instance's texts by layer name, and its properties by name."""
        values: dict[str, str | bool] = {inner.name: inner.text.characters for inner in texts[::-1] if inner.text}
        for held in layer.properties:
            swapped = self._components.get(str(held.value)) if held.type == "INSTANCE_SWAP" else None
            values[held.name] = swapped.family if swapped else held.value
        return values

    def is_used_within(self, layer: Layer) -> bool:
        return bool(self._entries) and any(self._key(inner) for inner in layer.walk(hidden=False))

    def _key(self, layer: Layer) -> str | None:
        if layer.type != "INSTANCE":
            return None
        known = self._components.get(layer.component or "")
        names = (known.key, known.id, known.set_id, known.family) if known else ()
        return next((name for name in (*names, layer.name) if name in self._entries), None)

    def notes(self) -> list[str]:
        """Notes on each part of the map that matched nothing, and on the texts that it leaves out."""
        notes = []
        for name, entry in self._entries.items():
            if name not in self._used:
                notes.append(f'components: no instance of "{name}" is in these layers.')
            else:
                missing = (prop for prop in entry.props if prop not in self._used[name])
                notes += [f'components: "{name}" has no property or text layer "{prop}".' for prop in missing]
            if self._left_out.get(name):
                listed = ", ".join(self._left_out[name])
                notes.append(f'components: "{name}" is not given the text of these layers; add props for: {listed}.')
        return notes


def slot_in(instance: Layer) -> Layer | None:
    """The slot whose content becomes the children of a mapped component."""
    return next((inner for inner in instance.walk(hidden=False) if inner.type == "SLOT"), None)


def _refusal(problem: str, hint: str = "") -> ToolError:
    return ToolError("BAD_ARGUMENT", f"components {problem}.", hint or f"For example: {_EXAMPLE}")


def _entry(name: str, given: Any) -> _MappedComponent:
    given = {"import": given} if isinstance(given, str) else given
    if not isinstance(given, dict) or not isinstance(given.get("import"), str):
        raise _refusal(f'gives "{name}" no import')
    for key in given:
        if key not in _KEYS:
            raise _refusal(f'has no setting "{key}"', did_you_mean(key, _KEYS, f"It takes: {', '.join(_KEYS)}."))
    module, local, props = given["import"], given.get("name", pascal(name)), given.get("props", {})
    if not re.fullmatch(r"[\w@#~$./: -]+", module):
        raise _refusal(f'gives "{name}" an import that is no module path')
    if not isinstance(local, str) or not re.fullmatch(r"[A-Z]\w*", local, re.ASCII):
        raise _refusal(f'gives "{name}" a name that is not an identifier with a capital first letter')
    if not isinstance(props, dict):
        raise _refusal(f'gives "{name}" props that are not an object')
    target = Import(module, local, bool(given.get("default", module.endswith(".vue"))))
    return _MappedComponent(target, {figma_name: _prop_rule(figma_name, rule) for figma_name, rule in props.items()})


def _prop_rule(figma_name: str, given: Any) -> _PropRule:
    given = {"name": given} if isinstance(given, str) else given
    name, values = (given.get("name"), given.get("values", {})) if isinstance(given, dict) else (None, None)
    if (
        not isinstance(name, str)
        or not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII)
        or set(given) - {"name", "values"}
    ):
        raise _refusal(f'needs a prop\'s name, or its name and values, for "{figma_name}"')
    if not isinstance(values, dict) or not all(isinstance(value, (str, bool)) for value in values.values()):
        raise _refusal(f'needs the values of "{figma_name}" as an object of texts or booleans')
    return _PropRule(name, values)

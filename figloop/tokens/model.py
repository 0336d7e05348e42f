"""A file's variables and styles, as the plugin or a REST variables reply gives them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Union

from figloop.context import Context

Json = dict[str, Any]


class Rgba(NamedTuple):
    r: float
    g: float
    b: float
    a: float = 1.0


class Alias(NamedTuple):
    id: str


# A dict is a value with no plainer form, such as an easing or a colour with an aliased opacity.
Value = Union[bool, float, str, Rgba, Alias, Json]


@dataclass
class Collection:
    id: str
    name: str
    modes: dict[str, str]  # id to name, the default first
    remote: bool = False
    hidden: bool = False

    @property
    def default_mode(self) -> str:
        return next(iter(self.modes))


@dataclass
class Variable:
    id: str
    name: str
    collection: Collection
    type: str  # COLOR, FLOAT, STRING, BOOLEAN, EASING or TIMING
    values: dict[str, Value]  # by mode id
    scopes: tuple[str, ...] = ("ALL_SCOPES",)
    code_syntax: dict[str, str] = field(default_factory=dict)
    description: str = ""
    key: str = ""
    remote: bool = False
    hidden: bool = False


@dataclass
class Style:
    id: str
    name: str
    type: str  # PAINT, TEXT, EFFECT or GRID
    fields: Json  # Plugin API values: paints, effects, layoutGrids, or fontName, fontSize and the like
    description: str = ""
    key: str = ""


@dataclass
class DesignSystem:
    """Library variables are present only where a local variable or style refers to them."""

    collections: dict[str, Collection] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    styles: list[Style] = field(default_factory=list)

    def resolve(self, variable: Variable, modes: Mapping[str, str] | None = None) -> Value | None:
        """The value at the end of the aliases; None if one leads nowhere. `modes` maps collection id to mode id."""
        seen = set()
        while variable.id not in seen:
            seen.add(variable.id)
            collection = variable.collection
            value = variable.values.get((modes or {}).get(collection.id, collection.default_mode))
            if not isinstance(value, Alias):
                return value
            if value.id not in self.variables:
                break
            variable = self.variables[value.id]
        return None

    def reference(self, item: Variable | Style) -> str:
        """The shortest text by which markup and commands find this item, without the "$"."""
        if isinstance(item, Style):
            return item.name if self._uses[item.type, item.name] == 1 else f"{item.name}#{item.id}"
        if self._uses["", item.name] == (0 if item.remote else 1):
            return item.name
        qualified = f"{item.collection.name}::{item.name}"
        is_clear = self._uses[item.collection.id, item.name] == self._uses["collection", item.collection.name] == 1
        return qualified if is_clear and not item.remote else f"{item.name}#{item.id}"

    @cached_property
    def local_variables(self) -> list[Variable]:
        return [variable for variable in self.variables.values() if not variable.remote]

    @cached_property
    def _uses(self) -> Counter[tuple[str, str]]:
        uses = Counter((style.type, style.name) for style in self.styles)
        uses.update(("collection", item.name) for item in self.collections.values() if not item.remote)
        uses.update((scope, item.name) for item in self.local_variables for scope in ("", item.collection.id))
        return uses


def load_design_system(context: Context) -> DesignSystem:
    """Empty in an editor that has neither variables nor styles."""
    return read_design_system(context.run("readDesignSystem").value)


def read_design_system(data: Json) -> DesignSystem:
    system = DesignSystem()
    for item in data["variableCollections"].values():
        modes = sorted(item["modes"], key=lambda mode: mode["modeId"] != item["defaultModeId"])
        system.collections[item["id"]] = Collection(
            item["id"],
            item["name"],
            {mode["modeId"]: mode["name"] for mode in modes},
            item.get("remote", False),
            item.get("hiddenFromPublishing", False),
        )
    for item in data["variables"].values():
        system.variables[item["id"]] = Variable(
            item["id"],
            item["name"],
            system.collections[item["variableCollectionId"]],
            item["resolvedType"],
            {mode: read_value(value) for mode, value in item["valuesByMode"].items()},
            tuple(item["scopes"]),
            item.get("codeSyntax", {}),
            item.get("description", ""),
            item.get("key", ""),
            item.get("remote", False),
            item.get("hiddenFromPublishing", False),
        )
    system.styles = [Style(**item) for item in data.get("styles", ())]
    return system


def read_value(value: Any) -> Value:
    if isinstance(value, dict) and value.get("type") == "VARIABLE_ALIAS":
        return Alias(value["id"])
    if isinstance(value, dict) and "r" in value:
        return Rgba(value["r"], value["g"], value["b"], value.get("a", 1.0))
    plain: Value = value
    return plain

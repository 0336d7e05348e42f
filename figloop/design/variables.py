"""A file's variables and styles, as the plugin or a REST variables reply gives them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from figloop.core.context import Context
from figloop.design.appearance import read_color
from figloop.design.model import Alias, Collection, Color, Style, Value, Variable

Json = dict[str, Any]


@dataclass
class Extension:
    """A collection that overrides some values of another."""

    id: str
    name: str
    parent: str
    modes: dict[str, str]
    overrides: dict[str, dict[str, Value]]  # by variable id, then mode id


@dataclass
class DesignSystem:
    """Library variables are present only where a local variable or style refers to them."""

    collections: dict[str, Collection] = field(default_factory=dict)
    variables: dict[str, Variable] = field(default_factory=dict)
    styles: list[Style] = field(default_factory=list)
    extensions: list[Extension] = field(default_factory=list)

    @classmethod
    def of(cls, collections: dict[str, Collection], variables: Iterable[Variable]) -> DesignSystem:
        """Leaves out the variables of other collections: Figma keeps those of a deleted one for a while."""
        return cls(collections, {item.id: item for item in variables if item.collection.id in collections})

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

    def flatten(self, value: Json) -> Color | None:
        """A composed colour in the default modes; None for any other value."""
        if not is_composed(value):
            return None
        color, opacity = (
            self.resolve(self.variables[part.id]) if isinstance(part, Alias) and part.id in self.variables else part
            for part in composed_parts(value)
        )
        color = self.flatten(color) if isinstance(color, dict) else color
        if not isinstance(color, Color) or not isinstance(opacity, (int, float)):
            return None
        return color._replace(a=color.a * opacity / 100)

    def targets_of(self, style: Style) -> list[str]:
        """The ids of the known variables that the style binds."""
        return [key for key in aliases_in(style.fields) if key in self.variables]

    def with_targets(self, ids: Iterable[str]) -> set[str]:
        """These variables, and all that their aliases lead to."""
        reached: set[str] = set()
        waiting = list(ids)
        while waiting:
            key = waiting.pop()
            if key not in reached and key in self.variables:
                reached.add(key)
                waiting += aliases_in(self.variables[key].values)
        return reached

    def reference(self, item: Variable | Style) -> str:
        """The shortest text by which markup and commands find this item, without the "$"."""
        if isinstance(item, Style):
            return item.name if self._name_counts[item.type, item.name] == 1 else f"{item.name}#{item.id}"
        if self._name_counts["", item.name] == (0 if item.remote else 1):
            return item.name
        qualified = f"{item.collection.name}::{item.name}"
        is_clear = (
            self._name_counts[item.collection.id, item.name]
            == self._name_counts["collection", item.collection.name]
            == 1
        )
        return qualified if is_clear and not item.remote else f"{item.name}#{item.id}"

    @cached_property
    def local_variables(self) -> list[Variable]:
        return [variable for variable in self.variables.values() if not variable.remote]

    @cached_property
    def _name_counts(self) -> Counter[tuple[str, str]]:
        """How often each name occurs in each scope: a style type, "collection", a collection's id, or "" for all."""
        uses = Counter((style.type, style.name) for style in self.styles)
        uses.update(("collection", item.name) for item in self.collections.values() if not item.remote)
        uses.update((scope, item.name) for item in self.local_variables for scope in ("", item.collection.id))
        return uses


def load_design_system(context: Context, origins: bool = False) -> DesignSystem:
    """Empty in an editor that has neither variables nor styles."""
    return read_design_system(context.run("readDesignSystem", {"origins": origins}).value)


def read_design_system(data: Json) -> DesignSystem:
    collections = {raw["id"]: read_collection(raw["id"], raw) for raw in data["variableCollections"].values()}
    variables = (read_variable(raw["id"], raw, collections) for raw in data["variables"].values())
    system = DesignSystem.of(collections, variables)
    system.styles = [Style(**item) for item in data.get("styles", ())]
    for item in data.get("extensions", ()):
        modes = {mode["modeId"]: mode["name"] for mode in item["modes"]}
        overrides = {
            key: {mode: read_value(value) for mode, value in values.items()}
            for key, values in item["variableOverrides"].items()
        }
        system.extensions.append(
            Extension(item["id"], item["name"], item["parentVariableCollectionId"], modes, overrides)
        )
    return system


def read_collection(key: str, raw: Mapping[str, Any]) -> Collection:
    default = str(raw.get("defaultModeId", ""))
    modes = sorted(raw.get("modes", ()), key=lambda mode: mode["modeId"] != default)
    return Collection(
        key,
        str(raw["name"]),
        {str(mode["modeId"]): str(mode["name"]) for mode in modes},
        default,
        bool(raw.get("remote")),
        bool(raw.get("hiddenFromPublishing")),
        raw.get("key", ""),
        raw.get("origin", ""),
    )


def read_variable(key: str, raw: Mapping[str, Any], collections: Mapping[str, Collection]) -> Variable:
    collection_id = str(raw.get("variableCollectionId", ""))
    return Variable(
        key,
        str(raw["name"]),
        collections.get(collection_id) or Collection(collection_id, ""),
        str(raw.get("resolvedType", "")),
        {mode: read_value(value) for mode, value in (raw.get("valuesByMode") or {}).items()},
        tuple(raw.get("scopes", ())),
        raw.get("codeSyntax", {}),
        raw.get("description", ""),
        raw.get("key", ""),
        bool(raw.get("remote")),
        bool(raw.get("hiddenFromPublishing")),
        raw.get("origin", ""),
        bool(raw.get("hasNamesake")),
    )


def read_value(value: Any) -> Value:
    if isinstance(value, dict) and value.get("type") == "VARIABLE_ALIAS":
        return Alias(value["id"])
    if isinstance(value, dict) and "r" in value:
        return read_color(value)
    plain: Value = value
    return plain


def is_composed(value: Json) -> bool:
    """Whether the value is a colour with a separate opacity. At least one of the two is an alias."""
    return "color" in value and "opacity" in value


def composed_parts(composed: Json) -> tuple[Value, Value]:
    """The colour, and the opacity as a percentage."""
    return read_value(composed["color"]), read_value(composed["opacity"])


def by_collection(variables: Iterable[Variable]) -> dict[str, list[Variable]]:
    """The variables by the id of their collection, in their order."""
    members: dict[str, list[Variable]] = {}
    for variable in variables:
        members.setdefault(variable.collection.id, []).append(variable)
    return members


def plugin_value(value: Value) -> Any:
    if isinstance(value, Alias):
        return {"type": "VARIABLE_ALIAS", "id": value.id}
    return value._asdict() if isinstance(value, Color) else value


def aliases_in(data: Any) -> list[str]:
    """The ids that the aliases anywhere in `data` point at."""
    if isinstance(data, Alias):
        return [data.id]
    if isinstance(data, dict) and data.get("type") == "VARIABLE_ALIAS":
        return [data["id"]]
    members = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return [key for member in members for key in aliases_in(member)]

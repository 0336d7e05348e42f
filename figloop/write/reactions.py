"""Prototype reactions, from the Plugin API's shape or a short one."""

from __future__ import annotations

from typing import Any

from figloop.core.arguments import picked, validate
from figloop.core.context import Arguments, Context, Step
from figloop.core.errors import ToolError, did_you_mean
from figloop.core.params import Param
from figloop.markup.properties.table import parse_properties

_TRIGGERS = ("ON_CLICK", "ON_HOVER", "ON_PRESS", "ON_DRAG")
_FIELDS = (
    Param("trigger", "any"),
    Param("actions", "objects"),
    Param("action", "object"),
    Param("destinationId", "id"),
    Param("navigation", "string", choices=("NAVIGATE", "SWAP", "OVERLAY", "SCROLL_TO", "CHANGE_TO")),
    Param("transition", "any"),
    Param("url", "string"),
    Param("back", "boolean"),
)


def prepare(context: Context, params: Arguments) -> Step:
    given = params["reactions"]
    reactions = given if isinstance(given, str) else [_reaction(context, reaction) for reaction in given]
    return Step("set_reactions", {**params, "reactions": reactions})


def _reaction(context: Context, given: Arguments) -> Arguments:
    fields = validate("set_reactions", _FIELDS, given, context.aim)
    actions: list[Arguments] = fields.get("actions") or ([fields["action"]] if "action" in fields else [])
    if "destinationId" in fields:
        actions.append({"type": "NODE", **picked(fields, "destinationId", "navigation", "transition")})
    if "url" in fields:
        actions.append({"type": "URL", "url": fields["url"]})
    if fields.get("back"):
        actions.append({"type": "BACK"})
    if not actions:
        raise ToolError("BAD_ARGUMENT", "A reaction does nothing.", "Give it destinationId, url, back or actions.")
    defaults: Arguments = {"navigation": "NAVIGATE", "transition": None}
    complete = [_spelt_out({**defaults, **action}) if action.get("type") == "NODE" else action for action in actions]
    return {"trigger": _trigger(fields.get("trigger", "ON_CLICK")), "actions": complete}


def _spelt_out(action: Arguments) -> Arguments:
    """The action with a transition in words replaced by the Plugin API's."""
    given = action["transition"]
    if given is None or isinstance(given, dict):
        return action
    return {**action, "transition": parse_properties({"transition": given})["transition"]["action"]}


def _trigger(given: Any) -> Any:
    if isinstance(given, dict):
        return given
    name = "ON_" + str(given)[:80].upper().removeprefix("ON_")
    if name not in _TRIGGERS:
        hint = did_you_mean(name, _TRIGGERS, f"Use {', '.join(_TRIGGERS)}, or a Plugin API trigger object.")
        raise ToolError("BAD_ARGUMENT", f'There is no trigger "{str(given)[:80]}".', hint)
    return {"type": name}

"""Finds what repeats in a plan, so that it is sent once and the plugin can clone it."""

from __future__ import annotations

from typing import Any

from figloop.markup.values import Values

# A clone can be given these fields in any order, and nothing else depends on them.
_VARYING = frozenset({"name", "characters", "fills", "strokes", "itemSpacing"})
_LITERAL = _VARYING | {"x", "y", "width", "height", "fontSize"}
_CLONED = ("FRAME", "TEXT", "RECTANGLE", "ELLIPSE")
_PLAIN_STEP_KEYS = frozenset({"line", "create", "parent", "report", "props", "like"})
# An item may lose these fields while its clone is on the page.
_NEED_A_PARENT = frozenset({"layoutPositioning", "minWidth", "maxWidth", "minHeight", "maxHeight"})
_RANGE_FIELDS = frozenset({"ranges", "hyperlink", "listOptions", "indentation"})  # which new characters would reset
_FEWEST_CLONED = 3  # layers


def with_repeats(steps: list[Values]) -> list[Values]:
    """A step `like` an earlier one keeps only its differences. Alike subtrees get one `item`, and their `size`."""
    folded = _folded(steps)
    _mark_items(folded)
    return folded


def _folded(steps: list[Values]) -> list[Values]:
    folded = [dict(step) for step in steps]
    firsts: dict[str, int] = {}
    for at, step in enumerate(folded):
        if "create" not in step or "props" not in step or "source" in step:
            continue
        props = step["props"]
        look = {field: None if field in _LITERAL and _is_literal(value) else value for field, value in props.items()}
        first = firsts.setdefault(step["create"] + repr(look), at)
        if first != at:
            model = steps[first]["props"]
            step.update(like=first, props={field: value for field, value in props.items() if value != model[field]})
    return folded


def _is_literal(value: Any) -> bool:
    """The value names no variable or picture, so the plugin has nothing to look up."""
    if isinstance(value, list):
        return all(paint["type"] == "SOLID" and "r" in paint.get("color", ()) for paint in value)
    return not isinstance(value, dict)


def _mark_items(steps: list[Values]) -> None:
    revisited = {step.get("target") for step in steps}
    kinds: dict[tuple[Any, ...], int] = {}
    inside: dict[Any, list[tuple[int | None, int]]] = {}  # by parent: each child's kind and size, last first
    for at in reversed(range(len(steps))):
        step, children = steps[at], inside.pop(at, [])
        kind, size = None, 1 + sum(count for _, count in children)
        if at not in revisited and _is_plain(step, steps) and all(inner is not None for inner, _ in children):
            first = step.get("like", at)
            places = [pair for pair in step["props"].items() if pair[0] not in _VARYING] if first != at else []
            kind = kinds.setdefault((first, *places, *children), len(kinds))
            if size >= _FEWEST_CLONED and _NEED_A_PARENT.isdisjoint(steps[first]["props"]):
                step.update(item=kind, size=size)
        inside.setdefault(step.get("parent"), []).append((kind, size))


def _is_plain(step: Values, steps: list[Values]) -> bool:
    """Whether the layer is complete after this step, whatever its words."""
    if step.get("create") not in _CLONED or "props" not in step or not step.keys() <= _PLAIN_STEP_KEYS:
        return False
    props = steps[step["like"]]["props"] if "like" in step else step["props"]
    # Text with a height and no width keeps the width that it measured.
    return step["create"] != "TEXT" or ("layoutSizingHorizontal" in props and _RANGE_FIELDS.isdisjoint(props))

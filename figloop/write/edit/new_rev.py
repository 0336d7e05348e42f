"""The rev in an edit's reply, which counts as seen only if the agent knows all that has changed."""

from __future__ import annotations

import contextlib
from weakref import WeakKeyDictionary

from figloop.core.context import Context
from figloop.core.errors import ToolError
from figloop.design.model import GROUP_TYPES, Design
from figloop.design.source import load
from figloop.markup.printer import View
from figloop.markup.reading import Options, print_read, revs_of
from figloop.markup.revs import note_seen, note_unseen, was_seen
from figloop.markup.syntax import scan
from figloop.markup.values import Values
from figloop.write.edit.copies import placed
from figloop.write.edit.diff import printed_layers

_GUARDED: WeakKeyDictionary[Context, set[str]] = WeakKeyDictionary()  # by call, since a batch may hold several edits


def with_new_rev(context: Context, options: Options, before: Design, guarded: set[str], value: Values) -> Values:
    """Never raises, since the write has landed. The plugin found the `guarded` states unchanged before it wrote."""
    own = _GUARDED.setdefault(context, set())
    own.update(guarded)
    with contextlib.suppress(ToolError, OSError):
        after = load(context, {"nodeId": value["ids"]}, **options.for_plugin())
        old, new = print_read(before, options), print_read(after, options)
        revs = revs_of(new, after, options)
        # A warning says that the layers are not as the agent's text has them, as when copies did not follow.
        is_seen = not value["warnings"]
        is_seen = is_seen and all(was_seen(rev, context.agent_id) for rev in revs_of(old, before, options).values())
        is_seen = is_seen and _changes(_states(before, old.text), _states(after, new.text)) <= own
        if is_seen:
            note_seen(revs.values(), context.agent_id)
        else:
            note_unseen(revs.values())
        return {**value, "rev": next(iter(revs.values())), **({"revs": revs} if len(revs) > 1 else {})}
    return value


def _changes(old: dict[str, object], new: dict[str, object]) -> set[str]:
    return {key for key in old.keys() & new.keys() if old[key] != new[key]}


def _states(design: Design, text: str) -> dict[str, object]:
    """Each layer's values by its id, its children by its id and a slash, and the layer that each def= stands for."""
    tags = placed(scan(text))
    states: dict[str, object] = {tag.attributes["def"]: place for place, tag in tags if "def" in tag.attributes}
    for layer, element in printed_layers(design, View(hidden=True)):
        derived = ("width", "height") if layer.type in GROUP_TYPES else ()
        states[layer.id] = {field: value for field, value in element.values.items() if field not in derived}
        states[f"{layer.id}/"] = [child.id for child in layer.children]
    return states

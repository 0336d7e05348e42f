"""A batch is checked before it starts, but a command may use what an earlier one makes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from figloop.core.context import Step
from figloop.core.results import compact
from figloop.markup.values import Values
from figloop.tools.batch.references import STAND_IN
from figloop.tools.table.spec import Command
from figloop.write.needs import Need, keys_in, names_in, needs_of

_PLAIN_ID = re.compile(r"\d+[:-]\d+(?=/|$)")
_OF_AN_ITEM = {"key", "component", "variable", "style", "type", "types"}  # questions about no inner part

# Commands, by how they can change what a later command finds in the file.
_DEFINING = ("set_variable", "set_collection", "set_style")  # affect only the names that they mention
_OPAQUE = ("import_tokens", "import_by_key", "set_page", "set_selection", "scroll_to")  # may affect any name
_SPARING_COMPONENTS = (*_DEFINING, "place_image", "set_reactions", "reorder", "create_page")
_NAMING_COMPONENTS = ("create_component", "combine_variants", "rename")  # can give names that they do not mention
_SHAPING_COMPONENTS = re.compile(r'"(COMPONENT|COMPONENT_SET|references|propertyDefinitions|remove)"')


class EarlierCommands:
    """Tells which needs of a batch's command the file can answer now, before the earlier commands have run."""

    def __init__(self) -> None:
        self._defined: set[str] = set()  # the words of the commands that define variables or styles
        self._component_words: set[str] = set()  # of the commands that may have shaped components
        self._has_written = self._is_opaque = self._has_shaped_components = self._has_named_components = False

    def add(self, given: Values, command: Command | None, step: Step | None) -> None:
        """A command with a mistake may lack its step, or even its name. Then what was `given` tells what it meant."""
        name, writes = (command.name, command.writes) if command else ("", True)
        plan = str(step.params.get("plan", "")) if step else ""
        self._has_written |= writes or name in _OPAQUE
        # An item that is imported by key can then be found by name. Only keys among the needs are imported up front.
        keys = set(re.findall(r'[0-9a-f]{40}(?=")', plan))
        known = {key for need in needs_of(step) for key in keys_in(need.question)} if step and keys else set()
        self._is_opaque |= name in _OPAQUE or bool(keys - known)
        if name in _DEFINING or not command:
            self._defined.update(_words(compact(given)))
        if name in ("build", "edit") and plan:
            renames = '"name"' in plan and name == "edit"
            shapes_components = renames or bool(_SHAPING_COMPONENTS.search(plan))
        else:
            shapes_components = writes and name not in _SPARING_COMPONENTS
        if shapes_components:
            self._has_shaped_components = True
            self._component_words.update(_words(plan or compact(given)))
        # An edit can take a name from an earlier result.
        self._has_named_components |= name in _NAMING_COMPONENTS or (shapes_components and STAND_IN in plan)

    def answerable(self, needs: list[Need]) -> Iterator[Need]:
        """Leaves out the needs that an earlier command may meet, or narrows them to the part that it cannot."""
        for need in needs:
            question = need.question
            is_by_key = bool(keys_in(question)) and question.keys() <= _OF_AN_ITEM
            if not self._has_written or is_by_key or question.keys() & {"font", "create"}:
                yield need
            elif "selector" in question:
                yield need._replace(question={"selector": question["selector"], "isSyntaxOnly": True})
            elif "layer" in question:
                # What is inside a layer may change, but no command can make a layer with a given id.
                if start := _PLAIN_ID.match(question["layer"]):
                    yield need._replace(question={"layer": start[0]})
            elif question.keys() & {"page", "screen"} or self._is_opaque:
                continue
            elif "component" not in question:
                if not any(_mentions(self._defined, name) for _, name in names_in(question)):
                    yield need
            elif not self._has_shaped_components:
                yield need
            elif not self._has_named_components and not _mentions(self._component_words, question["component"]):
                yield need._replace(question={"component": question["component"], "isAbsenceOnly": True})


def _mentions(words: set[str], reference: str) -> bool:
    """Whether the words may name `reference`. A variant (with "=") can get its name from its set, unmentioned."""
    return "=" in reference or any(words.issuperset(_words(part)) for part in reference.split("#")[0].split("::"))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())

"""Collects a call's effects, merges those of a kind, and words them with the names that the file gives."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any

Json = dict[str, Any]

_NAMES_SHOWN = 3
_LONGEST_NAME = 40
_REFERENCE = re.compile(r"\$(\d+)\.")
# Line breaks and direction marks would let a name pass for the panel's own words.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]+")


class Rank(IntEnum):
    """The order of the sentences. The first three are shown as warnings."""

    DELETES = 0
    DESTROYS = 1
    UNKNOWN = 2
    CHANGES = 3
    ADDS = 4
    NOTE = 5


def quoted(name: Any) -> str:
    text = re.sub("[“”]", '"', _UNPRINTABLE.sub(" ", str(name))).strip()
    return f"“{text[:_LONGEST_NAME]}{'…' * (len(text) > _LONGEST_NAME)}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else re.sub('ty$', 'tie', noun) + 's'}"


def joined(words: Sequence[str], total: int = 0) -> str:
    """Such as "a, b, c and 4 more"."""
    shown = list(words[:_NAMES_SHOWN])
    left = (total or len(words)) - len(shown)
    shown += [f"{left:,} more"] * (left > 0)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def named(noun: str, names: Sequence[str], count: int) -> str:
    listing = joined([quoted(name) for name in names], count)
    if count == 1:
        return listing if noun == "layer" else f"the {noun} {listing}"
    return f"{counted(count, noun)}: {listing}"


class _Effect:
    def __init__(self) -> None:
        self.names: dict[Any, str] = {}
        self.inside = 0
        self.targets: list[Json] = []
        self.phrases: dict[str, None] = {}
        self.fields: dict[str, None] = {}


class Summary:
    """What a call will do. It is made twice: first to learn the questions for the file, then with the answers."""

    def __init__(self, answers: Json) -> None:
        self.questions: dict[str, Json] = {}
        self.commands: list[str] = []  # of a batch, up to the one that is being read
        self.can_change = False  # it depends on the selection or a selector
        self._answers = answers
        self._effects: dict[tuple[Rank, str, str], _Effect] = {}

    def ask(self, **question: Any) -> Any:
        """FILE_QUESTIONS in plugin/main/panel.js answers. None if there is no such thing, or no answer yet."""
        key = json.dumps(question)
        self.questions[key] = question
        return self._answers.get(key)

    def say(self, rank: Rank, sentence: str) -> None:
        self._effect(rank, sentence, "")

    def things(self, rank: Rank, template: str, noun: str, name: str, key: Any = None, inside: int = 0) -> None:
        """`template` has {} for the things. Those with the same `key`, by default the name, count once."""
        effect = self._effect(rank, template, noun)
        effect.names[key or name] = name
        effect.inside += inside

    def layers(self, rank: Rank, template: str, params: Json, fields: Iterable[str] = ()) -> None:
        """The layers of `nodeId` and `selector`, or else the selection. {fields} in `template` lists `fields`."""
        effect = self._effect(rank, template, "layer")
        effect.fields.update(dict.fromkeys(fields))
        given = params.get("nodeId") or []
        addresses = [given] if isinstance(given, str) else given
        ids = [address for address in addresses if not _REFERENCE.match(address)]
        scope = f"what matches {quoted(params['selector'])} in " if "selector" in params else ""
        effect.phrases.update({scope + self.place(each): None for each in addresses if _REFERENCE.match(each)})
        if addresses and not ids:
            return
        target: Json = {name: params[name] for name in ("selector", "kept") if name in params}
        effect.targets.append({**target, **({"nodeId": ids} if ids else {})})
        if scope or not ids:
            self.can_change = True
            if len(self.commands) > 1:
                self.say(Rank.NOTE, "Earlier steps can change what is selected or matched")

    def place(self, address: str) -> str:
        """One layer, which may be an earlier command's result."""
        reference = _REFERENCE.match(address)
        if reference and int(reference[1]) < len(self.commands):
            return f"what step {int(reference[1]) + 1} ({self.commands[int(reference[1])]}) gives"
        found = self.ask(about="layers", targets=[{"nodeId": [address]}])
        return quoted(found["names"][0]) if found and found["names"] else f"the layer {quoted(address)}"

    def lines(self) -> list[Json]:
        ordered = sorted(self._effects.items(), key=lambda item: item[0][0])
        return [
            {"text": self._sentence(rank, template, noun, effect) + ".", "warns": rank <= Rank.UNKNOWN}
            for (rank, template, noun), effect in ordered
        ]

    def _effect(self, rank: Rank, template: str, noun: str) -> _Effect:
        return self._effects.setdefault((rank, template, noun), _Effect())

    def _sentence(self, rank: Rank, template: str, noun: str, effect: _Effect) -> str:
        if not noun:
            return template
        parts = [named(noun, list(effect.names.values()), len(effect.names))] if effect.names else []
        parts += self._found(effect.targets, rank == Rank.DELETES) if effect.targets else []
        parts += [joined(list(effect.phrases))] if effect.phrases else []
        # A name later in the template may hold braces, so only the first are filled.
        head, _, tail = template.partition("{}")
        subject = ", and ".join(parts)
        head = head.replace("{fields}", joined(list(effect.fields)) or "properties")
        tail = ("," if tail and re.match(r"[\d,]+ \w+: ", subject) else "") + tail
        return head + subject + tail + f", with {counted(effect.inside, 'layer')} inside" * (effect.inside > 0)

    def _found(self, targets: list[Json], with_contents: bool) -> list[str]:
        found = self.ask(about="layers", targets=targets, withContents=with_contents)
        if not found:
            return ["layers that could not be looked up"]
        parts = []
        if found["count"]:
            noun = "page" if found["pages"] == found["count"] else "layer"
            extras = [f"{counted(found['pages'], 'page')} among them"] * (noun == "layer" and found["pages"] > 0)
            extras += [f"{counted(found['inside'], 'layer')} inside"] * (found["inside"] > 0)
            parts.append(named(noun, found["names"], found["count"]) + f", with {joined(extras)}" * bool(extras))
        missing = [_not_found(target) for target in found["missing"]]
        return parts + [joined(missing)] * bool(missing)


def _not_found(target: Json) -> str:
    if "selector" in target:
        return f"what matches {quoted(target['selector'])} (nothing yet)"
    return f"{quoted(target['nodeId'][0])} (not found)" if "nodeId" in target else "the selection (empty now)"

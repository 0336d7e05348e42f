"""The file that an undo or a rollback should leave, worked out from the rig's dumps with no help from the product."""

import json
import re
from typing import NamedTuple

GEOMETRY = {"x", "y", "width", "height", "axes"}
REFERENCE = re.compile(r'"(VariableID:[^"]+|S:[^"]+)"')


def state_of(dump):
    """Every layer, variable, collection and style by id, each with its `parent`, and its `children` as ids."""
    state = {}

    def add(layer, parent):
        state[layer["id"]] = {**layer, "parent": parent, "children": [c["id"] for c in layer.get("children", ())]}
        # A turn and its opposite leave a rounding error in the seventeenth place.
        if [round(part, 9) for part in layer.get("axes", ())] == [1, 0, 0, 1]:
            del state[layer["id"]]["axes"]
        for child in layer.get("children", ()):
            add(child, layer["id"])

    add(dump["document"], None)
    for kind in ("collections", "variables", "styles"):
        for asset in dump[kind]:
            state[asset["id"]] = {**asset, "type": kind, "parent": asset.get("variableCollectionId"), "children": []}
    # Each property of a component, each mode, and a variable's value in it, comes and goes by itself.
    for item in state.values():
        if item["type"] == "collections":
            item["modes"] = {mode["modeId"]: mode["name"] for mode in item["modes"]}
        for key in ("definitions", "propertyValues", "valuesByMode", *["modes"] * (item["type"] == "collections")):
            item.update({f"{key} {name}": value for name, value in item.pop(key, {}).items()})
    return state


def value_in(state, fact):
    item, key = fact
    return state.get(item, {}).get(key)


def changed_facts(before, after):
    """The (id, key) pairs that differ. The key `id` differs for an item that was created or deleted."""
    items = [item for item in {*before, *after} if before.get(item) != after.get(item)]
    facts = {(item, key) for item in items for key in {*before.get(item, ()), *after.get(item, ())}}
    return {fact for fact in facts if value_in(before, fact) != value_in(after, fact)}


def describe(facts, expected, found):
    lines = (f"{' '.join(f)} is {value_in(found, f)!s:.90}, not {value_in(expected, f)!s:.90}" for f in sorted(facts))
    return "; ".join(list(lines)[:6])


class Step(NamedTuple):
    """A stretch in which only one party edited: one of the agent's calls, or someone else if `call` is None."""

    call: object
    before: dict
    after: dict

    @property
    def facts(self):
        return changed_facts(self.before, self.after)

    @property
    def reordered(self):
        """All children of each parent whose children changed their order."""
        lists = [[value_in(state, fact) or [] for state in self[1:]] for fact in self.facts if fact[1] == "children"]
        changed = (old for old, new in lists if [c for c in old if c in new] != [c for c in new if c in old])
        return {child for children in changed for child in children}

    @property
    def has_no_opposite(self):
        """Whether an item was deleted, or a layer moved in a main component, which drops its instances' overrides."""
        moved = [item for item, key in self.facts if key == "parent" and item in self.before]
        return bool(self.before.keys() - self.after.keys()) or any(item.startswith("I") for item in moved)


def _sources(item):
    """The ids of the main component, variables and styles from which an item takes values."""
    found = {*REFERENCE.findall(json.dumps(item)), item.get("mainComponent")} - {item["id"], None}
    return found | ({item["parent"]} if item["id"].startswith("I") else set())


def _is_canvas(item):
    return item["type"] in ("PAGE", "DOCUMENT")


def _items_of(steps):
    edited = {item for step in steps for item, _ in step.facts if not _is_canvas({**step.before, **step.after}[item])}
    return edited.union(*(step.reordered for step in steps))


def reach(steps, states):
    """The items that the steps can have affected: whole top-level trees, and items that share a source with those."""
    links = set()
    for state in states:
        for item in state.values():
            is_nested = item["parent"] and not _is_canvas(state[item["parent"]])
            links |= {
                frozenset((item["id"], other)) for other in [*_sources(item), *[item["parent"]] * bool(is_nested)]
            }
    reached = _items_of(steps)
    while joined := {item for link in links if link & reached for item in link} - reached:
        reached |= joined
    return reached


class Window:
    """The steps from the start of the oldest of `calls` until now."""

    def __init__(self, steps, calls, present):
        steps = steps[next(at for at, step in enumerate(steps) if step.call in calls) :]
        self.states = [state for step in steps for state in (step.before, step.after)] + [present]
        self.own = [step for step in steps if step.call in calls]
        self.is_alone = len(self.own) == len(steps)
        self.others = [step for step in steps if step.call not in calls and step.facts]
        self.disturbed = reach(self.others, self.states)

    @property
    def is_unrelated(self):
        """Whether other people edited only layers, or properties of a layer, that the calls left alone."""
        if not _items_of(self.own) & self.disturbed:
            return True
        ours, theirs = ({fact for step in steps for fact in step.facts} for steps in (self.own, self.others))
        return all(key in ("name", "opacity") for _, key in ours) and not ours & theirs and not self._has_lost(ours)

    def _has_lost(self, facts):
        return any(item not in state for state in self.states for item, _ in facts)

    def inexact(self, found):
        """In words, how the state `found` differs from the present file with the calls taken back."""
        expected = self._without_calls()
        derived = {item["id"] for state in self.states for item in state.values() if _sources(item)}
        # No item reaches a page, so one that others added or removed is not among the disturbed.
        theirs = self.disturbed.union(*(step.after.keys() ^ step.before.keys() for step in self.others))

        def counts(item, key):
            if key == "children":
                lists = ([c for c in value_in(s, (item, key)) or () if c not in theirs] for s in (expected, found))
                return next(lists) != next(lists)
            follows_words = key == "name" and found.get(item, {}).get("characters") == value_in(found, (item, key))
            return item not in self.disturbed or not (key in GEOMETRY or item in derived or follows_words)

        return describe([fact for fact in changed_facts(expected, found) if counts(*fact)], expected, found)

    def _without_calls(self):
        first = self.states[0]
        expected = {item: dict(values) for item, values in self.states[-1].items()}
        for step in reversed(self.own):
            for item in step.after.keys() - step.before.keys():
                expected.pop(item, None)
            for item, key in step.facts:
                if item not in step.after:
                    expected[item] = dict(step.before[item])
                elif item in expected:
                    expected[item][key] = value_in(step.before, (item, key))
        for item in expected.keys() & first.keys():
            expected[item]["children"] = first[item]["children"]
        return expected

"""The random sequences of `sequences.py`, with the change feed judged against what the people really wrote."""

import re

from tests.support.moves import Moves
from tests.support.oracle import value_in
from tests.support.sequences import Sequence

# By a word in a person's script: the keys of the dump that it writes, and what else Figma reports for that edit.
EDITS = {
    ".name =": (["name"], ["autoRename"]),
    ".opacity =": (["opacity"], []),
    ".locked =": (["locked"], []),
    ".fills =": (["fills"], ["fillStyleId"]),
    ".setFillStyleIdAsync": (["fillStyleId"], ["fills"]),
    ".resize": (["width", "height"], ["primaryAxisSizingMode", "counterAxisSizingMode", "layoutGrow", "layoutAlign"]),
    ".x =": (["x"], ["relativeTransform"]),
    ".paddingLeft =": (["paddingLeft"], []),
    ".characters =": (["characters"], ["name", "styledTextSegments", "fontSize", "fontName"]),
    ".visible =": (["visible"], ["componentProperties", "componentPropertyDefinitions"]),
    ".textAlignVertical =": (["textAlignVertical"], []),
    ".itemSpacing =": (["itemSpacing"], ["counterAxisSpacing"]),
    ".setProperties": ([], ["*"]),
    ".setGridChildPosition": ([], ["gridRowAnchorIndex", "gridColumnAnchorIndex"]),
    "(moved)": (["parent"], ["x", "y", "relativeTransform", "layoutGrow", "layoutAlign", "layoutPositioning"]),
}
PLACING = r'\.x |"(x|rotation|width|height|layout|insert|group|union|undo)"|resize|layoutMode|appendChild'
# By a key of the dump, what an agent's call that can write it contains.
WRITERS = {
    **dict.fromkeys(["x", "width", "height"], PLACING),
    **dict.fromkeys(["fills", "fillStyleId"], "fill|undo"),
    "parent": "insert|reorder|group|union|appendChild|undo",
    "paddingLeft": "padding|undo",
    "characters": "characters|text|undo",
    "name": "name|undo",
    "opacity": "opacity|undo",
}
BOX = ("x", "relativeTransform", "width", "height")


class FeedSequence(Sequence):
    def __init__(self, live, seed, events, moves=Moves):
        super().__init__(live, seed, events, moves=moves)
        self.allowed = set()  # the (id, property) pairs that the feed may put down to a person
        self.written = {}  # what it must list while the file holds it: a value by (id, key)
        self.unreported = set()
        self.is_revalued = False  # Figma may then report each layer that is bound to the colour

    def human_edit(self):
        super().human_edit()
        code = next(line for line in reversed(self.log) if not line.startswith(" "))
        step = self.steps[-1]
        layer = re.findall(r"getNodeByIdAsync\('(.+?)'\)", code)[-1]
        self.written = {fact: value for fact, value in self.written.items() if fact not in step.facts}
        for item, key in step.facts:
            if key == "id" or "x" not in step.after.get(item, step.before.get(item)):
                self.allowed.add((item, "*"))
            if key == "id" and item in step.after and item[0] != "I":
                self.written[item, key] = item
        if self.figma.get("same_value_step") and ".x =" in code:
            self.allowed |= {(layer, "y"), (layer, "rotation")}
        if self.figma.get("same_value_step") and ".characters =" in code:
            self.allowed.add((layer, "textStyleId"))
        for word, (keys, others) in EDITS.items():
            if word in code:
                self.allowed |= {(layer, name) for name in keys + others}
                facts = step.facts & {(layer, key) for key in keys}
                if not (self.is_revalued and "setBoundVariable" in code):
                    self.written |= {fact: value_in(self.state, fact) for fact in facts}
                self.unreported |= facts
        if self.events == "on time":
            self.rig.flush_events()
            self.unreported.clear()

    def wait(self):
        super().wait()
        self.rig.flush_events()
        self.unreported.clear()

    def hear(self, request):
        """An edit may be lost if a call writes the same property before Figma has reported the edit."""
        asked = next(line for line in reversed(self.log) if line.startswith("figma_"))
        answer = super().hear(request)
        for layer, key in self.unreported:
            around = [layer, value_in(self.state, (layer, "parent"))]
            if re.search(WRITERS.get(key, key), asked) and any(str(each) in asked + answer.text for each in around):
                self.written.pop((layer, key), None)
        return answer

    def ask(self, tool, **arguments):
        if not self.log:
            self.start = self.live.call("figma_changes").json["seq"]
        self.is_revalued |= "set_variable" in str(arguments) and "ink" in str(arguments)
        return super().ask(tool, **arguments)

    def is_in_new(self, layer, listed):
        """A new tree is listed at its root alone."""
        is_new = (layer, "*") in self.allowed
        return (layer, "id") in listed or (is_new and self.is_in_new(value_in(self.state, (layer, "parent")), listed))

    def twins(self, facts):
        """A group of one layer has that layer's box, so no report tells which of the two was edited."""
        pairs = [
            (item, layer["children"][0])
            for step in self.steps
            for item, layer in step.after.items()
            if layer.get("type") in ("GROUP", "BOOLEAN_OPERATION") and len(layer["children"]) == 1
        ]
        return {(item, name) for pair in pairs for name in BOX for item in pair if {(i, name) for i in pair} & facts}

    def judge_feed(self):
        self.rig.flush_events()
        changes = self.live.call("figma_changes", since=self.start, limit=200).json["changes"]
        listed = {(each["id"], name) for each in changes for name in each.get("properties", [])}
        listed |= {(each["id"], "id") for each in changes if each["change"] != "changed"}
        held = {fact for fact, value in self.written.items() if value_in(self.state, fact) == value}
        self.check(
            {fact for fact in held - listed - self.twins(listed) if not self.is_in_new(fact[0], listed)},
            "The feed hid an edit",
        )
        is_gone = {item for item, _ in self.allowed if item not in self.state}
        invented = {
            (i, n)
            for i, n in listed - self.allowed - self.twins(self.allowed)
            if (i, "*") not in self.allowed and i not in is_gone
        }
        self.check(invented, "The feed invented an edit")

"""Random calls, failures, edits by the person and undos, with events held back at random.

The person prefers the layers and properties that calls change, just before a call and while it pauses.
"""

import collections
import json
import random

from tests.harness import wait_until
from tests.scene import MISSING, PAUSE, USUAL_FIGMA, draw_scene, entry, paused

LAYERS = "return figma.currentPage.findAll().map((layer) => [layer.id, layer.type])"
STAMP = "return figma.root.getPluginData('undo-step')"
# Each answer that Figma may give where the sources disagree about undo, events or moves.
FIGMAS = [
    {},
    {"trigger_undo": "documented"},
    {"undo_delay": 10},
    {"person_edit": "merge"},
    {"selection_step": True},
    {"same_value_step": True},
    {"own_origin": "REMOTE"},
    {"layout_events": False},
    {"insert_index": "after"},
    {"unknown_id": "reject", "clone_parent": "source", "moves_need_fonts": True},
]


def differences(expected, found, place=""):
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in sorted({*expected, *found}):
            yield from differences(expected.get(key), found.get(key), f"{expected.get('id', place)} {key}")
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for pair in zip(expected, found):
            yield from differences(*pair, place)
    elif expected != found:
        yield f"{place}: {expected!s:.60} became {found!s:.60}"


class Sequence:
    def __init__(self, live, seed, with_person):
        self.live, self.rig, self.seed, self.with_person = live, live.rig, seed, with_person
        self.chance = random.Random(seed)
        self.undoable = []  # the state before each call since the person last edited
        self.log = []
        self.counts = collections.Counter()
        self.favourites = []

    def play(self, moves=12):
        self.rig.configure(**{**USUAL_FIGMA, **FIGMAS[self.seed % len(FIGMAS)]})
        draw_scene(self.live)
        kinds = [self.batch, self.batch, self.failing_batch, self.script, self.undo, self.undo]
        kinds += [self.person, self.person, self.interrupted_batch] if self.with_person else []
        for _ in range(moves):
            self.layers = self.rig.person(LAYERS)
            if not self.layers:
                break
            self.before = self.rig.dump()
            self.chance.choice(kinds)()
        return self.counts

    def check(self, holds, what):
        assert holds, f"{what}, with seed {self.seed} after:\n" + "\n".join(map(str, self.log))

    def check_file(self, expected, what):
        found = self.rig.dump()
        self.check(found == expected, f"{what} ({'; '.join(differences(expected, found))})")

    def hold_events(self, may):
        self.rig.configure(hold_events=may and self.chance.random() < 0.6)

    def layer(self, layers=None):
        ids = [layer for layer, _ in layers or self.layers]
        recent = [layer for layer in self.favourites[-2:] if layer in ids]
        self.favourites.append(self.chance.choice(recent if recent and self.chance.random() < 0.5 else ids))
        return self.favourites[-1]

    def command(self):
        chance = self.chance
        frame = chance.choice([layer for layer, kind in self.layers if kind in ("FRAME", "GROUP")] or [self.layer()])
        other, one = chance.choice(self.layers)[0], self.layer()
        look = [{"opacity": chance.random()}, {"width": chance.randint(5, 200)}, {"visible": False}, {"x": 33}]
        return chance.choice(
            [
                entry("build", markup='<frame layout="row"><text>Hi</text><rect/></frame>', parentId=frame),
                entry("edit", nodeId=one, set=chance.choice(look)),
                entry("edit", nodeId=one, set=chance.choice(look)),
                entry("edit", nodeId=frame, set={"layout": chance.choice(["row", "column", "none"])}),
                entry("insert", nodeId=[other, one][chance.randint(0, 1) :], parentId=frame, index=0),
                entry("reorder", nodeId=one, to="front"),
                entry(chance.choice(["clone", "delete", "flatten"]), nodeId=one),
                entry(chance.choice(["group", "union"]), nodeId=[one, other]),
                entry("ungroup", nodeId=frame),
            ]
        )

    def commands(self, least=1):
        return [self.command() for _ in range(self.chance.randint(least, 3))]

    def run(self, tool, **arguments):
        self.log.append(arguments)
        self.note(self.live.attempt(tool, **arguments))

    def note(self, answer):
        self.log.append("  " + answer.text[:400])
        self.counts["calls"] += 1
        remains = answer.is_error and "remains" in answer.json["error"]
        self.check(self.with_person or not remains, "A rollback was refused")
        if answer.is_error and not remains:
            self.counts["rollbacks"] += 1
            self.check_file(self.before, "A rollback was inexact")
        self.undoable.append(self.before)

    def batch(self):
        commands = self.commands()
        # A rollback by Figma's undo would wait for them.
        self.hold_events(all(given["command"] in ("build", "clone") for given in commands) or len(commands) == 1)
        if any(given["command"] in ("flatten", "ungroup") for given in commands):
            self.hold_events(False)
        self.run("figma_batch", commands=commands)

    def failing_batch(self):
        self.hold_events(False)
        self.run("figma_batch", commands=[*self.commands(), MISSING])

    def statement(self):
        write = self.chance.choice(
            [
                f"node.opacity = {self.chance.random()}",
                f"node.resize({self.chance.randint(5, 200)}, 40)",
                "node.clone()",
                "figma.createFrame().appendChild(figma.createStar())",
            ]
        )
        return f"{{ const node = await figma.getNodeByIdAsync('{self.layer()}'); if (node) {write}; }}"

    def script(self):
        """One that pauses between two writes."""
        self.hold_events(True)
        code = self.statement() + PAUSE + self.statement()
        self.log.append(code)
        is_interrupted = self.with_person and self.chance.random() < 0.7
        with paused(self.live, code) as request:
            if is_interrupted:
                self.edit_as_person(may_remove=False)
        answer = self.live.answer(request)
        if is_interrupted:
            self.counts["edits during a call"] += 1
        else:
            self.note(answer)

    def interrupted_batch(self):
        fails = self.chance.random() < 0.3
        commands = [entry("clone", nodeId=self.layer()), *self.commands(least=2), *[MISSING] * fails]
        self.log.append(commands)
        stamp = self.rig.plugin(STAMP)
        self.hold_events(False)
        self.rig.configure(event_delay=60, delay={"getNodeByIdAsync": 15})
        request = self.live.begin("figma_batch", commands=commands)
        wait_until(lambda: self.rig.plugin(STAMP) != stamp or self.live.has_answered(request))
        name = self.edit_as_person(may_remove=False)
        self.rig.configure(delay={}, event_delay=USUAL_FIGMA["event_delay"])
        answer = self.live.answer(request)
        self.log.append("  " + answer.text[:400])
        self.counts["edits during a call"] += 1
        if name and answer.is_error and answer.json["error"].get("rolledBack"):
            self.check(name in json.dumps(self.rig.dump()), "A rollback removed the person's edit")

    def person(self):
        self.hold_events(True)
        self.edit_as_person(may_remove=True)

    def edit_as_person(self, may_remove):
        """Gives the name that they have typed, if any."""
        name = f"mine {len(self.log)}"
        edits = [f"node.name = '{name}'", f"node.opacity = {self.chance.random()}", "node.locked = !node.locked"]
        edits += [f"node.resize({self.chance.uniform(5, 200)}, 33)", "node.clone()", *["node.remove()"] * may_remove]
        edit = self.chance.choice(edits)
        newest = self.chance.random() < 0.3
        find = f"""const all = figma.currentPage.findAll(), age = (layer) => Number(layer.id.split(":")[1]);
            const node = (!{json.dumps(newest)} && all.find((layer) => layer.id === '{self.layer()}'))
              || all.sort((a, b) => age(b) - age(a))[0];"""
        self.log.append(f"person: {edit} on {self.rig.person(f'{find} const id = node.id; {edit}; return id')}")
        self.counts["edits by the person"] += 1
        self.undoable.clear()
        return name if name in edit else None

    def undo(self):
        count = self.chance.randint(1, 3) if self.with_person else min(self.chance.randint(1, 3), len(self.undoable))
        if not count:
            return
        self.hold_events(False)
        answer = self.live.attempt("figma_history", action="undo", count=count)
        self.log.append(f"undo {count}: {answer.text[:400]}")
        report = answer.json.get("error", answer.json)
        self.check(self.with_person or not answer.is_error, "An undo was refused with nobody else around")
        self.check("undone" in report, "An undo went wrong")
        expected = self.before
        for _ in range(min(len(report["undone"]), len(self.undoable))):
            expected = self.undoable.pop()
        self.check_file(expected, "An undo removed other work")
        self.counts["calls undone"] += len(report["undone"])
        self.counts["undos refused"] += answer.is_error

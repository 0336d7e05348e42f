"""Seeded turns of an agent and a person on a few layers. The feed must list the person's edits, and no others."""

import random

import pytest

from tests.support.feed_sequences import FeedSequence
from tests.support.scene import PAUSE, USUAL_FIGMA, paused
from tests.support.sequences import EVENTS

FRAME = """
    for (const old of figma.currentPage.children) old.remove();
    const board = Object.assign(figma.createFrame(), {name: "board"});
    const layers = {pinned: figma.createRectangle(), free: figma.createRectangle(), words: figma.createText()};
    for (const [name, layer] of Object.entries(layers)) board.appendChild(Object.assign(layer, {name}));
    layers.words.characters = "Hello";
    layers.pinned.constraints = {horizontal: "MAX", vertical: "CENTER"};
    const main = Object.assign(figma.createComponent(), {name: "main"});
    main.appendChild(Object.assign(figma.createRectangle(), {name: "original"}));
    const copy = Object.assign(main.createInstance(), {name: "copy"});
    const pair = ["left", "right"].map((name, at) => Object.assign(figma.createEllipse(), {name, x: 300 * at}));
    const group = Object.assign(figma.group(pair, figma.currentPage), {name: "group"});
    const styled = Object.assign(figma.createText(), {characters: "Styled", name: "styled"});
    await styled.setTextStyleIdAsync(figma.createTextStyle().id);
    const all = [board, ...board.children, main, ...main.children, copy, ...pair, group, styled];
    return [...all.map(({name, id}) => [name, id]), ["inner", copy.children[0].id]];
"""
BUILT = '<frame name="card" layout="row" padding="4" width="300" height="90"><text name="title">Hi</text></frame>'
WRITES = {
    "opacity": "node.opacity = {n} / 256",
    "name": "node.name = 'Layer {n}'",
    "fills": "node.fills = [figma.util.solidPaint('#8040{n:02x}')]",
    "x": "node.x = 1000 + 7 * {n}",
    "width": "node.resize(400 + 3 * {n}, node.height)",
    "characters": "node.characters = 'Words {n}'",
    "fontSize": "node.fontSize = 20 + {n}",
    "paddingLeft": "node.paddingLeft = 4 + {n}",
}
# Figma reports a move under two names, and a new size also detaches a text style.
SECOND_NAMES = {"relativeTransform": "x", "textStyleId": "fontSize"}
TARGETS = [
    *[("board", name) for name in ("width", "width", "width", "x", "opacity")],
    *[("pinned", name) for name in ("x", "x", "x", "fills", "width")],
    *[("free", name) for name in ("x", "name")],
    *[(text, name) for text in ("words", "title") for name in ("characters", "fontSize")],
    *[("card", name) for name in ("paddingLeft", "fills", "opacity", "width", "x", "name")],
    *[(layer, name) for layer in ("main", "copy") for name in ("width", "opacity", "x")],
    *[(layer, name) for layer in ("original", "inner") for name in ("fills", "opacity")],
    *[("left", name) for name in ("x", "width", "opacity")],
    *[("styled", name) for name in ("characters", "fontSize", "fills", "x")],
]


class Turns:
    def __init__(self, live, seed, events):
        self.live, self.rig, self.chance, self.events = live, live.rig, random.Random(seed), events
        self.targets = self.chance.sample(TARGETS, 3) + [("board", "width"), ("pinned", "x")] * (seed % 2)
        self.rig.configure(**USUAL_FIGMA)
        self.ids = dict(self.rig.person(FRAME))
        self.rig.restart_plugin()
        shuffling = {"shuffle_events": seed, "hold_events": True} if events == "shuffled" else {}
        self.rig.configure(**{**EVENTS[events], **shuffling})
        card = live.call("figma_build", markup=BUILT).json["id"]
        self.ids.update(
            card=card, title=self.rig.person(f"return (await figma.getNodeByIdAsync('{card}')).children[0].id")
        )
        self.seq, self.calls = 0, 0
        self.log = []
        self.known = {target for target in TARGETS if target[0] in ("card", "title")}  # an agent has seen its value
        self.edited = set()  # by the person, since the feed was read
        self.unreported = set()
        self.unknowable = set()  # overwritten before any report, with no earlier value to compare

    def write(self, author):
        target = layer, name = self.chance.choice(self.targets)
        code = WRITES[name].format(n=len(self.log) + 1)
        self.log.append(f"{author}: {layer} {code}")
        return target, f"{{ const node = figma.currentPage.findOne(({{id}}) => id === '{self.ids[layer]}'); {code} }}"

    def agents_write(self):
        target, code = self.write("agent")
        return target, "await helpers.loadFonts({family: 'Inter', style: 'Regular'});" + code

    def note_agents(self, target):
        overwritten = {target, ("pinned", "x")} if target == ("board", "width") else {target}
        self.unknowable |= (overwritten & self.unreported) - self.known
        self.known |= overwritten

    def call(self, ending=""):
        target, code = self.agents_write()
        self.log[-1] += ending
        self.live.attempt("figma_eval", code=code + ending)
        self.calls += 1
        self.note_agents(target)
        self.arrive()

    def failing_call(self):
        self.call("; throw 1")

    def undo(self):
        self.log.append("undo")
        if self.calls:
            self.calls -= not self.live.attempt("figma_history", action="undo").is_error
        self.arrive()

    def edit(self):
        target, code = self.write("person")
        self.rig.person(code)
        self.edited.add(target)
        self.unreported.add(target)
        self.unknowable.discard(target)
        # A move is lost in a resize of the frame that is reported with it.
        if {("board", "width"), ("pinned", "x")} <= self.unreported and ("pinned", "x") not in self.known:
            self.unknowable.add(("pinned", "x"))
        self.arrive()

    def edit_during_call(self):
        (first, before), (last, after) = self.agents_write(), self.agents_write()
        self.log.append("between these two writes of one call:")
        with paused(self.live, before + PAUSE + after) as request:
            self.note_agents(first)
            self.edit()
        self.live.answer(request)
        self.calls += 1
        self.note_agents(last)
        self.arrive()

    def look(self):
        self.log.append("the agent reads the page")
        self.live.call("figma_metadata", nodeId="0:1")
        self.known |= set(TARGETS) - self.unreported

    def arrive(self):
        if self.events == "on time":
            self.deliver()

    def deliver(self):
        self.log.append("events arrive")
        self.rig.flush_events()
        self.unreported.clear()

    def read(self):
        self.deliver()
        answer = self.live.call("figma_changes", since=self.seq).json
        self.seq, names = answer["seq"], {key: name for name, key in self.ids.items()}
        listed = {(names[change["id"]], name) for change in answer["changes"] for name in change["properties"]}
        story = "\n".join(self.log)
        hidden = self.edited - self.unknowable - listed
        assert not hidden, f"{hidden} is hidden after:\n{story}"
        listed = {(layer, SECOND_NAMES.get(name, name)) for layer, name in listed}
        assert not listed - self.edited, f"{listed - self.edited} is invented after:\n{story}"
        self.log.append("the feed is read")
        self.known |= self.edited
        self.edited.clear()
        self.unknowable.clear()

    def play(self, length=10):
        kinds = [self.call, self.edit] * 4 + [self.edit_during_call] * 2
        kinds += [self.failing_call, self.undo, self.deliver, self.read, self.look, self.look]
        for move in [*self.chance.choices(kinds, k=length), self.read]:
            move()


@pytest.mark.parametrize(("first", "events"), list(enumerate(["on time", "a minute late", "shuffled"])))
def test_the_feed_hides_no_edit_of_the_persons_and_invents_none(live, first, events):
    for seed in range(first, 24, 3):
        Turns(live, seed, events).play()


@pytest.mark.parametrize("seed", [400047, 400049, 400071, 400097, 400103, 400134, 400142, 400217, 400262])
def test_the_feed_is_right_after_any_calls_and_edits(live, seed):
    sequence = FeedSequence(live, seed, [None, "on time", "a minute late", "shuffled"][seed % 4])
    sequence.play()
    sequence.judge_feed()

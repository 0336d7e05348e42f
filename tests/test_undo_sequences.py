"""Seeded runs of calls, failures, the person's edits and undo, with events held back at random."""

import random

import pytest

from tests.scene import QUICK_EVENTS, draw_scene, entry
from tests.test_rollback import MISSING

LAYERS = "return figma.currentPage.findAll().map((layer) => [layer.id, layer.type])"


def random_command(chance, layers):
    one, other = chance.choice(layers)[0], chance.choice(layers)[0]
    frame = chance.choice([layer for layer, kind in layers if kind in ("FRAME", "GROUP")] or [one])
    look = [{"opacity": chance.random()}, {"width": chance.randint(5, 200)}, {"visible": False}, {"x": 33}]
    return chance.choice(
        [
            entry("build", markup='<frame layout="row"><text>Hi</text><rect/></frame>', parentId=frame),
            entry("edit", nodeId=one, set=chance.choice(look)),
            entry("edit", nodeId=frame, set={"layout": chance.choice(["row", "column", "none"])}),
            entry("insert", nodeId=one, parentId=frame, index=0),
            entry("reorder", nodeId=one, to="front"),
            entry(chance.choice(["clone", "delete", "flatten"]), nodeId=one),
            entry(chance.choice(["group", "union"]), nodeId=[one, other]),
            entry("ungroup", nodeId=frame),
        ]
    )


def random_edit(chance, layers, number):
    edit = chance.choice(
        [f"node.name = 'mine {number}'", "node.locked = !node.locked", "node.remove()", "node.clone()"]
    )
    return f"const node = await figma.getNodeByIdAsync('{chance.choice(layers)[0]}'); {edit}"


def play(live, seed, with_person):
    """Undo must bring back the state before a call, or change nothing."""
    chance = random.Random(seed)
    live.rig.configure(**QUICK_EVENTS, hold_events=False)
    draw_scene(live)
    undoable = []
    for number in range(12):
        before, layers = live.rig.dump(), live.rig.person(LAYERS)
        move = chance.choice(["call", "call", "failing call", "undo", "person" if with_person else "call"])
        live.rig.configure(hold_events=move != "undo" and move != "failing call" and chance.random() < 0.5)
        if not layers:
            return
        if move == "person":
            live.rig.person(random_edit(chance, layers, number))
            undoable.clear()
        elif move != "undo":
            commands = [random_command(chance, layers) for _ in range(chance.randint(1, 3))]
            if any(given["command"] in ("flatten", "ungroup") for given in commands):
                live.rig.configure(hold_events=False)  # or its rollback would wait for them
            answer = live.attempt("figma_batch", commands=commands + [MISSING] * (move == "failing call"))
            if answer.is_error and "remains" not in answer.json["error"]:
                assert live.rig.dump() == before, (seed, number, commands, answer.text)
            assert with_person or "remains" not in answer.text, (seed, number, commands, answer.text)
            undoable.append((before, commands))
        elif undoable or with_person:
            answer = live.attempt("figma_history", action="undo")
            assert with_person or not answer.is_error, (seed, number, [c for _, c in undoable], answer.text)
            expected = before if answer.is_error or not undoable else undoable.pop()[0]
            assert live.rig.dump() == expected, (seed, number, answer.text)


@pytest.mark.parametrize("with_person", [False, True])
def test_undo_restores_the_state_before_a_call_or_changes_nothing(live, with_person):
    for seed in range(6):
        play(live, seed, with_person)

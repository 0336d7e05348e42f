"""Random edits by the agent, from reads of any age, and by the person: no change is lost or doubled."""

import copy
import json
import random
import re

import pytest

from tests.support.building import build, read, value
from tests.support.editing import person, rev_of

ROW = "<row name=R{0} padding=8 gap={1} fill=#eee><text name=A{0}>a{0}</text><text name=B{0}>b{0}</text></row>"
STATE = "n.children.map((r) => [r.name, [r.itemSpacing, r.children.map((text) => [text.name, text.characters])]])"


def state_of(live, root):
    """By each row's name, its gap and the words of its texts."""
    return {name: {"gap": gap, "texts": dict(texts)} for name, (gap, texts) in value(live, root, STATE)}


def act_as_person(live, root, state, chance, turn):
    name = chance.choice(list(state))
    row, find = state[name], f"const row = n.findChild((each) => each.name === '{name}');"
    text = chance.choice(list(row["texts"]))
    layer = f"row.findChild((each) => each.name === '{text}')"
    action = chance.choice(["type", "type", "gap", "add", "delete"])
    if action == "gap":
        row["gap"], script = 100 + turn, f"row.itemSpacing = {100 + turn}"
    elif action == "add":
        row["texts"][f"P{turn}"] = f"p{turn}"
        script = f"row.insertChild(0, Object.assign(figma.createText(), {{name: 'P{turn}', characters: 'p{turn}'}}))"
    elif action == "delete" and len(row["texts"]) > 1:
        del row["texts"][text]
        script = f"{layer}.remove()"
    else:
        row["texts"][text], script = f"p{turn}", f"{layer}.characters = 'p{turn}'"
    person(live, root, find + script)


def plan_as_agent(markup, known, state, chance, turn):
    """A pair made from an old read, and the state that it should leave: None if someone changed what it changes."""
    name = chance.choice(list(known))
    text, said = chance.choice(list(known[name]["texts"].items()))
    after = copy.deepcopy(state)
    holder = next((row["texts"] for row in after.values() if row["texts"].get(text) == said), None)
    element = re.search(f"<text[^<>]*>{said}</text>", markup)[0]
    action = chance.choice(["words", "gap", "add", "delete"])
    if action == "gap":
        is_current, after[name]["gap"] = after[name]["gap"] == known[name]["gap"], 200 + turn
        return f"gap={known[name]['gap']}", f"gap={200 + turn}", after if is_current else None
    if action == "add" and ' id="' in element:
        if holder:
            holder[f"N{turn}"] = f"n{turn}"
        return element, f"{element}<text name=N{turn}>n{turn}</text>", holder and after
    if action == "delete" and ' id="' in element and len(holder or ()) > 1:
        del holder[text]
        return element, "", after
    if holder:
        holder[text] = f"n{turn}"
    return f">{said}<", f">n{turn}<", holder and after


@pytest.mark.parametrize("seed", range(8))
def test_no_change_is_lost_or_doubled(live, seed):
    chance = random.Random(seed)
    root = build(live, f"<column>{''.join(ROW.format(at, at + 1) for at in range(3))}</column>")["id"]
    state, reads, landed = state_of(live, root), [], 0
    for turn in range(30):
        if not reads or chance.random() < 0.4:
            reads.append((read(live, root, repeats=chance.random() < 0.6), copy.deepcopy(state)))
        if chance.random() < 0.3:
            act_as_person(live, root, state, chance, turn)
        markup, known = chance.choice(reads[-2:])
        old, new, after = plan_as_agent(markup, known, state, chance, turn)
        if chance.random() < 0.6:
            answer = live.attempt("figma_edit", nodeId=root, replace=[{"old": old, "new": new}])
            must_land = bool(after) and (old in read(live, root) or known == state)
        else:
            whole = re.sub(re.escape(old) + r"(?!\d)", new, markup)
            answer, must_land = live.attempt("figma_edit", markup=whole), known == state
            assert answer.is_error or (must_land and live.attempt("figma_edit", markup=whole).is_error)
        assert not (must_land and answer.is_error), answer.text
        if not answer.is_error:
            assert after, f"{old} overwrote a newer change"
            state, landed = after, landed + 1
        assert state_of(live, root) == state
        assert value(live, root, "n.findAll().length") == sum(1 + len(row["texts"]) for row in state.values())
    assert landed >= 5


@pytest.mark.parametrize("seed", range(4))
def test_no_change_is_lost_by_an_agent_that_keeps_its_own_text_and_pastes_each_rev(live, seed):
    chance = random.Random(seed)
    root = build(live, f"<column>{''.join(ROW.format(at, at + 1) for at in range(3))}</column>")["id"]
    state = state_of(live, root)
    markup, known, outcomes = read(live, root), copy.deepcopy(state), set()
    for turn in range(30):
        if chance.random() < 0.25:
            act_as_person(live, root, state, chance, turn)
        old, new, after = plan_as_agent(markup, known, state, chance, turn)
        edited, is_whole = re.sub(re.escape(old) + r"(?!\d)", new, markup), chance.random() < 0.5
        if is_whole:
            answer = live.attempt("figma_edit", markup=edited)
            assert answer.is_error == (known != state), answer.text
            outcomes.add(answer.is_error)
        else:
            answer = live.attempt("figma_edit", nodeId=root, replace=[{"old": old, "new": new}])
        state = state if answer.is_error else after
        assert state_of(live, root) == state
        if answer.is_error or answer.json.get("added") or "warnings" in answer.json or not new:
            markup, known = read(live, root), copy.deepcopy(state)
        else:
            markup = edited.replace(rev_of(edited), answer.json["rev"])
            spellings = (re.sub(r"gap=(\d+)", r'"gap": \1,', re.sub("[<>]", '"', text)) for text in (old, new))
            known = json.loads(json.dumps(known).replace(*spellings))
    assert outcomes == {False, True}

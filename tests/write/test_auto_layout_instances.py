"""The command auto_layout on row components whose instances have their own words."""

import random

import pytest

from figloop.design.geometry import Box
from figloop.write.instance_cells import propose
from figloop.write.instance_moves import Instance
from tests.support.building import value
from tests.support.editing import person
from tests.support.placing import frame, label, model, shape
from tests.support.undoing import undo

LAYERS = """Object.fromEntries(n.findAll((each) => each.type !== 'GROUP').map((each) => [each.id,
  Object.assign({words: each.type === 'TEXT' ? each.characters : ''}, each.absoluteBoundingBox)]))"""
START = "<text x=16 y=20 size=16>09:00</text><ellipse x=90 y=10 size=40 fill=#fd8/>"
NAME = "<text x=140 y=12 size=16>Bella</text><text x=140 y=34>Vaccination</text>"
PILL = "<rect x=488 y=16 width=96 height=28 fill=#dfd/><text x=506 y=22>Confirmed</text>"
ROWS = {
    "pill": f"{START}{NAME}<group>{PILL}</group>",
    "loose pill": START + NAME + PILL,
    "groups": f"<group>{START}</group><group><group>{NAME}</group></group>{PILL}",
    "hugging pill": f"{START}{NAME}<row x=480 y=16 padding=6 fill=#dfd><text>Confirmed</text></row>",
    "columns": "<text x=16 y=20>09:00</text><text x=120 y=20>Bella</text><text x=500 y=20>Confirmed</text>",
    "right": f"{START}<text x=140 y=20>Bella</text><text x=520 y=20 align=right>Confirmed</text>",
    "centre": f"{START}<text x=270 y=20 align=center>Bella</text><rect x=560 y=20 size=20 fill=#000/>",
}
WORDS = {
    "09:00": ["11:11", "10:00 am"],
    "Bella": ["Al", "Christopher Robin"],
    "Vaccination": ["Stitches removal", "Trim"],
    "Confirmed": ["Waiting", "Rescheduled"],
}


def row_in_use(client, layers, words=WORDS):
    markup = f"""<component name=Visit width=600 height=60 fill=#fff>{layers}</component>
      <column name=Uses gap=8><instance of=Visit/><instance of=Visit/><instance of=Visit/></column>"""
    names = client.call("figma_build", markup=markup).json["names"]
    reword = f"""for (const at of [0, 1]) for (const text of n.children[at].findAll((each) => each.type === 'TEXT'))
      text.characters = (({words})[text.characters] || [])[at] || text.characters"""
    person(client, names["Uses"], reword)
    return names["Visit"], names["Uses"]


def assert_converts_in_place(client, component, uses):
    before = [value(client, root, LAYERS) for root in (component, uses)]
    client.command("auto_layout", nodeId=component)
    assert value(client, component, "n.layoutMode") != "NONE"
    for root, boxes in zip((component, uses), before):
        after = value(client, root, LAYERS)
        assert {layer: after[layer] for layer in boxes} == {
            layer: pytest.approx(box, abs=1.01) for layer, box in boxes.items()
        }


@pytest.mark.parametrize("row", ROWS)
def test_a_row_keeps_every_instance_in_place(live, row):
    component, uses = row_in_use(live, ROWS[row].replace("<text", "<text name=Words"))
    live.rig.flush_events()
    before = value(live, uses, LAYERS)
    assert_converts_in_place(live, component, uses)
    undo(live)
    assert value(live, uses, LAYERS) == {layer: pytest.approx(box, abs=0.01) for layer, box in before.items()}


def test_a_column_has_room_for_the_widest_words(live):
    component, uses = row_in_use(live, ROWS["pill"])
    live.command("auto_layout", nodeId=component)
    assert value(live, uses, "n.findAll((each) => each.type === 'TEXT' && each.width > each.parent.width + 0.01)") == []


def test_words_that_push_nothing_get_no_cell(live):
    component, _ = row_in_use(live, ROWS["pill"], {"09:00": WORDS["09:00"], "Bella": WORDS["Bella"]})
    live.command("auto_layout", nodeId=component)
    assert value(
        live, component, "n.findAll((each) => each.name === 'Cell').map((one) => one.children[0].characters)"
    ) == ["09:00"]


def test_a_refusal_comes_before_the_first_write(live):
    component, uses = row_in_use(live, ROWS["pill"], {"Bella": ["Bella\nand\nMilo"]})
    dump = live.rig.dump()
    live.rig.fail_at(1)
    error = live.error("figma_batch", commands=[{"command": "auto_layout", "params": {"nodeId": component}}])
    live.rig.fail_at(None)
    assert error["code"] == "IN_USE" and f"(I{value(live, uses, 'n.children[0].id')};" in error["message"]
    assert live.rig.dump() == dump


@pytest.mark.parametrize("seed", range(8))
def test_generated_rows_keep_every_instance_in_place(live, seed):
    chance, parts = random.Random(seed), []
    for at, said in enumerate(WORDS):
        x, align = 60 + 135 * at + chance.randrange(10), chance.choice(["left", "left", "right", "center"])
        text = f"<text x={x} y={chance.choice([20, 22])} align={align}>{said}</text>"
        back = f"<rect x={x - 10} y=14 width=100 height=30 fill=#eee/>"
        icon = f"<rect x={x - 20} y=22 size=12 fill=#000/>"
        parts.append(chance.choice(["%s", "<group>%s</group>"]) % (chance.choice(["", "", back, icon]) + text))
    assert_converts_in_place(live, *row_in_use(live, "".join(parts)))


@pytest.mark.parametrize(("shift", "align"), [(0, "MIN"), (-10, "CENTER"), (-20, "MAX")])
def test_a_cell_keeps_the_edge_that_instances_share(shift, align):
    root = model(frame(400, 40, shape(16, 10, 20, 20), label(80, 10, 50), shape(170, 10, 20, 20)))
    root.type, price = "COMPONENT", root.children[1]
    _, proposal, moves = propose(root, [Instance("9:1", {price.id: Box(shift, 0, 20, 0)})], ())
    cell = next(layer for layer in proposal.walk() if layer.id == price.id).parent
    assert (moves, cell.layout.justify, cell.width, cell.box.x - price.box.x) == ([], align, 70, shift)

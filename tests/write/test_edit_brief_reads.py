"""Edits of what a read prints briefly: drawings of one line, and copies of groups."""

import re

import pytest

from tests.support.building import build, read, value
from tests.support.editing import children, line_of, person, refused, replace, words

ICON = """<svg name={} x={} y={} width=24 height=24 viewBox="0 0 24 24">
  <path d="M2 2L10 2L10 10Z" fill="#111"/><path d="M12 12L22 12L22 22Z" fill="{}"/>
</svg>"""
OFFSETS = """n.findAll().map((layer) => [0, 1].map(
    (axis) => Math.round(layer.absoluteTransform[axis][2] - n.absoluteTransform[axis][2])))"""


def tile(number):
    y = 100 * number
    return f"""<group name=Tile>
      <rect x=340 y={y} width=200 height=80 fill=#eee/><text x=350 y={y + 10}>Tile {number}</text>
      <group name=Badge><ellipse x=500 y={y + 10} size=20 fill=red/><text x=505 y={y + 12}>{number}</text></group>
      {ICON.format("Pin", 350, y + 40, "red")}
    </group>"""


@pytest.fixture
def names(live):
    items = "<column name=List y=60 gap=4><rect name=First size=30 fill=blue/></column>"
    card = "<row name=Card x=9 y=300 gap=6 fill=#eee><text>Kept</text></row><rect name=Dot x=99 size=7 fill=red/>"
    tiles = "".join(map(tile, (1, 2, 3)))
    return build(live, f"<frame name=Screen width=700 height=600>{items}{card}{tiles}</frame>")["names"]


def element(text, layer_id):
    """The lines of a child of the top layer."""
    return re.search(rf'^ <\w+ (?:def=\w+ )?id="{layer_id}".*?(?=^ <\w|^</)', text, re.M | re.S)[0]


def into_list(text, markup):
    return line_of(text, "First").strip(), line_of(text, "First").strip() + markup


def test_a_copy_of_a_group_moves_as_one(live, names):
    last = names["Tile"][2]
    before = value(live, last, OFFSETS)
    assert replace(live, names["Screen"], (f'id="{last}" y=300', f'id="{last}" y=333'))["changed"] == [last]
    assert value(live, last, "n.y") == 333 and value(live, last, OFFSETS) == before


def test_a_copy_of_a_group_keeps_its_shape_in_auto_layout(live, names):
    text, last = read(live, names["Screen"]), names["Tile"][2]
    before, lines = value(live, last, OFFSETS), element(text, last)
    replace(live, names["Screen"], into_list(text, lines.replace(" y=300", "")), (lines, ""))
    assert children(live, names["List"]) == ["First", "Tile"]
    assert value(live, last, OFFSETS) == before


@pytest.mark.parametrize("wrapper", ["{}", "<row>{}</row>"])
@pytest.mark.parametrize(("name", "tag"), [("Tile", "group"), ("Card", "frame"), ("Dot", "rect")])
def test_a_layer_moved_by_its_id_alone_loses_nothing(live, names, name, tag, wrapper):
    text, layer = read(live, names["Screen"]), names[name][2] if name == "Tile" else names[name]
    state = "[n, ...(n.children ? n.findAll() : [])].map((each) => [each.id, each.width, each.fills, each.characters])"
    before = value(live, layer, state)
    moved = wrapper.format(f'<{tag} id="{layer}"/>')
    reply = replace(live, names["Screen"], into_list(text, moved), (element(text, layer), ""))
    assert reply["moved"] == [layer] and "deleted" not in reply
    assert value(live, layer, state) == before


def test_a_layer_that_holds_a_drawing_can_be_taken_out(live, names):
    text, first = read(live, names["Screen"]), names["Tile"][0]
    assert "drawing=2" in element(text, first)
    assert replace(live, names["Screen"], (element(text, first), ""))["deleted"] == [first]
    assert words(live, names["Screen"]) == ["Kept", "Tile 2", "2", "Tile 3", "3"]


def test_a_drawing_is_not_taken_out_with_what_the_person_did_inside_it(live, names):
    lines = element(read(live, names["Screen"]), names["Tile"][0])
    for pin in names["Pin"]:  # all alike, so that their lines stay as they were
        person(live, pin, "n.children[1].fills = [{type: 'SOLID', color: {r: 0, g: 1, b: 0}}]")
    error = refused(live, nodeId=names["Screen"], replace=[{"old": lines, "new": ""}])
    assert f"the drawing {names['Pin'][0]}" in error["message"]
    read(live, names["Screen"])
    assert replace(live, names["Screen"], (lines, ""))["deleted"] == [names["Tile"][0]]


def test_a_drawing_that_was_read_in_an_instance_can_be_copied(live):
    build(live, f"<component name=Marked row>{ICON.format('Mark', 0, 0, 'blue')}<text>Label</text></component>")
    screen = build(live, f"<column><instance of=Marked/>{ICON.format('Logo', 0, 0, 'blue')}</column>")["id"]
    line = line_of(read(live, screen), "Logo").strip()
    assert line.startswith("<Mark ")
    added = replace(live, screen, (line, f"{line}<Mark name=Again/>"))["added"]
    assert value(live, added[0], "[n.name, n.children.length]") == ["Again", 2]


@pytest.mark.parametrize("said", [["Two", "Three"], ["<b>Two</b> more", " Three"], ["", "Three"]])
def test_copies_keep_their_words_when_their_original_is_taken_out(live, said):
    look = "size=19 weight=600 line-height=30 color=#123456 letter-spacing=1"
    other = f"{look} opacity=0.5 case=upper text-align=center width=200"
    texts = [("First", look, "One"), ("Second", other, said[0]), ("Third", other, said[1]), ("Last", look, "Four")]
    markup = "".join(f"<text name={name} {style}>{content}</text>" for name, style, content in texts)
    screen = build(live, f"<column>{markup}</column>")["id"]
    before, text = words(live, screen), read(live, screen)
    assert "def=" in line_of(text, "First") and "def=" in line_of(text, "Second")
    assert replace(live, screen, (line_of(text, "First"), ""))["changed"] == []
    assert words(live, screen) == before[1:]


def test_an_instance_that_is_pasted_without_its_id_is_a_new_one(live):
    build(live, "<component name=Key size=60><rect x=5 y=5 size=50/><text x=9 y=20>A</text></component>")
    screen = build(live, "<row><instance of=Key><text>B</text></instance></row>")["id"]
    lines = "\n".join(read(live, screen).splitlines()[1:-1])
    pasted = re.sub(r' id="[^"]+"', "", lines).replace(">B<", ">C<").replace("x=9", "x=12")
    reply = replace(live, screen, (lines, lines + pasted))
    assert words(live, screen) == ["B", "C"]
    assert "where its component has them" in reply["warnings"][0]


def test_a_brief_read_is_refused_in_another_file_and_a_full_one_is_built(live, names, open_live):
    other = open_live()
    before = other.rig.dump()
    error = other.error("figma_build", markup=read(live, names["Tile"][0]))
    assert "full: true" in error["hint"] and other.rig.dump() == before
    built = build(other, read(live, names["Tile"][0], full=True))["id"]
    assert value(other, built, "n.findAll((each) => each.type === 'VECTOR').length") == 2

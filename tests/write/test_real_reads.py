"""Reads of designs as people really make them are brief, and figma_build accepts them."""

import json
import re

import pytest

from tests.support.building import build, read, value
from tests.support.harness import recorded
from tests.support.token_counts import FRAMELINK_BYTES, root_id

TREE = """(function tree(layer, origin) {
    const box = layer.absoluteBoundingBox;
    const place = [box.x - origin.x, box.y - origin.y, box.width, box.height].map(Math.round);
    return [layer.type, place, layer.fills, layer.vectorPaths, (layer.children || []).map((c) => tree(c, origin))];
})(n, n.absoluteBoundingBox)"""
FRAMES = (
    "return figma.root.children.flatMap((page) => page.children).filter((l) => l.type === 'FRAME').map((l) => l.id)"
)


def card(y, words, color="red"):
    return f"""<group name=Card>
      <rect y={y} width=200 height=60 fill=#eee radius=8/><text x=40 y={y + 20} size=15>{words}</text>
      <group name=Logo>
        <vector name=Stem x=8 y={y + 4} path="M 0 0 L 8 0 L 4 9 Z" fill={color}/>
        <vector name=Leaf x=8 y={y + 14} path="M 0 0 L 6 2 L 1 5 Z" fill=green/>
      </group>
    </group>"""


@pytest.fixture
def cards(live):
    return build(live, f"<frame width=300 height=400>{card(10, 'One')}{card(80, 'Two', 'blue')}</frame>")["id"]


def test_a_drawing_is_one_line_until_it_is_asked_for(live, cards):
    brief = read(live, cards)
    assert "drawing=2" in brief and "Stem" not in brief
    logo = re.search(r'id="([^"]+)" name="Logo"', brief)[1]
    for full in (read(live, logo), read(live, cards, full=True), read(live, cards, format="json")):
        assert "Stem" in full and "drawing" not in full


def test_a_copy_of_a_group_does_not_restate_its_childrens_places(live, cards):
    copy = read(live, cards).partition("<Card ")[2]
    assert re.findall(r"\b[xy]=[\d.]+", copy) == ["y=80"] and "Two" in copy


def test_a_brief_read_builds_each_drawing_from_its_own_original(live, cards):
    made = build(live, read(live, cards))
    assert value(live, made["id"], TREE) == value(live, cards, TREE) and not made.get("warnings")


def test_a_new_copy_gets_the_drawing_of_its_original(live, cards):
    pair = {"old": "</Card>", "new": "</Card><Card y=150/>"}
    live.call("figma_edit", nodeId=cards, replace=[pair])
    places = "n.children[2].findAll().map((layer) => [layer.name, layer.y])"
    assert value(live, cards, places)[2:] == [["Logo", 154], ["Stem", 154], ["Leaf", 164]]


def test_a_change_inside_a_drawing_spoils_the_rev(live, cards):
    markup = read(live, cards)
    value(live, cards, "(n.findOne((layer) => layer.name === 'Leaf').opacity = 0.5)")
    assert live.error("figma_edit", markup=markup.replace("width=300", "width=310"))["code"] == "CHANGED"


def test_names_that_tell_nothing_are_left_out(live):
    made = build(live, '<column><frame name="Frame 12" size=9/><text name="a b">a<br/>b </text></column>')["id"]
    assert "name=" not in read(live, made).partition("\n")[2]
    assert 'name="Frame 12"' in read(live, made, full=True)


def icon_button(live):
    shapes = "".join(f'<vector x={x} path="M 0 0 L 8 0 L 4 9 Z" fill=#111/>' for x in (0, 10))
    mark = build(live, f"<component name=Mark size=24>{shapes}</component>")["id"]
    parts = f"<instance of=Mark#{mark}/><text>Go</text><rect name=Dot size=4 visible=false/>"
    key = build(live, f"<component name=Key row justify=center>{parts}</component>")["id"]
    return build(live, f"<column><instance of=Key#{key}/></column>")["id"]


def test_a_recoloured_icon_is_one_line_whose_colour_builds_and_can_be_edited(live):
    screen = icon_button(live)
    live.call("figma_edit", nodeId=f"{screen}/0/0", set={"color": "red"})
    colors = "n.findAll((layer) => layer.type === 'VECTOR').map(({fills: [{color}]}) => [color.r, color.b])"
    text = read(live, screen)
    assert "color=#ff0000 drawing=2" in text and "<vector" not in text
    assert value(live, build(live, text)["id"], colors) == [[1, 0]] * 2
    live.call("figma_edit", nodeId=screen, replace=[{"old": "color=#ff0000", "new": "color=#0000ff"}])
    assert value(live, screen, colors) == [[0, 1]] * 2
    live.call("figma_edit", nodeId=f"{screen}/0/0/1", set={"fill": "red"})
    assert read(live, screen).count("<vector") == 2  # one colour cannot say two


def test_an_instance_says_only_what_shows_or_departs_from_its_component(live):
    screen = icon_button(live)
    assert not re.search("hug|justify|hidden-children", read(live, screen))
    live.call("figma_edit", nodeId=f"{screen}/0/1", set={"visible": False})
    shown = "n.children[0].children.map((layer) => layer.visible).concat(n.children[0].width)"
    assert value(live, build(live, read(live, screen))["id"], shown) == [True, False, False, 24]


@pytest.mark.parametrize("design", FRAMELINK_BYTES)
def test_a_hand_made_screen_reads_briefly_with_every_text(offline, design):
    path = recorded(design) / "data.json"
    reply = offline.call("figma_metadata", snapshot=str(path))
    assert len("\n".join(reply.texts).encode()) <= 0.55 * FRAMELINK_BYTES[design]
    pending, words = [json.loads(path.read_bytes())["document"]], set()
    while pending:
        layer = pending.pop()
        if layer.get("visible", True):
            words.update(re.findall(r"\w+", layer.get("characters", "")))
            pending += layer.get("children", [])
    assert words <= set(re.findall(r"\w+", reply.text))


def in_inter(path, folder):
    """The recording with Inter for every font, since the rig has few."""

    def swapped(member):
        kept = {key: held for key, held in member.items() if key not in ("fontPostScriptName", "fontStyle")}
        return kept | ({"fontFamily": "Inter"} if isinstance(member.get("fontFamily"), str) else {})

    copy = folder / path.name
    copy.write_text(json.dumps(json.loads(path.read_bytes(), object_hook=swapped)), encoding="utf-8")
    return copy


@pytest.mark.parametrize("design", FRAMELINK_BYTES)
def test_a_hand_made_screen_builds_from_its_read(open_live, design, tmp_path):
    path = in_inter(recorded(design) / "data.json", tmp_path)
    own = open_live(open=[path])
    shown = (
        "(function all(l) { return l.visible ? [l.characters || l.type, ...(l.children || []).flatMap(all)] : []; })(n)"
    )
    assert value(own, build(own, read(own, root_id(path)))["id"], shown) == value(own, root_id(path), shown)


@pytest.mark.parametrize("name", ["figmagic-template.json", "figspec-file.json", "grida-vector-frame.json"])
def test_each_frame_of_a_whole_file_builds_from_its_read(open_live, name, tmp_path):
    own = open_live(open=[in_inter(recorded(name), tmp_path)])
    frames = own.rig.person(FRAMES)
    assert frames
    for frame in frames:
        assert value(own, build(own, read(own, frame))["id"], "n.name") == value(own, frame, "n.name")


def test_values_that_only_an_export_holds_are_accepted(live):
    glass = '{"type":"GLASS","radius":9}'
    made = build(live, f"<frame size=40 fill=#fff radius=35791400 effects='{glass}'/>")["id"]
    assert value(live, made, "[n.cornerRadius, n.effects[0].radius]") == [35791400, 9]


def test_an_old_image_hash_does_not_refuse_a_read(live):
    digits = "0707e6b2022462187b7b2dab43ed95bab6b24a66"
    split = f"img/{digits[:4]}/{digits[4:8]}/{digits[8:]}"
    made = build(live, f'<frame id="9:9" size=9 fill="image(1234), image({split})"/>')
    assert value(live, made["id"], "n.fills.map((paint) => paint.imageHash)") == [digits, None]
    assert "no image" in made["warnings"][0]


def test_drawings_that_differ_only_in_colour_say_so(live, cards):
    assert re.findall(r"colors=(\S+?)[ /]", read(live, cards)) == ["#ff0000", "#0000ff"]
    pair = {"old": "colors=#0000ff", "new": "colors=#00ff00"}
    assert "only informs" in live.error("figma_edit", nodeId=cards, replace=[pair])["message"]
    alike = build(live, f"<frame width=300 height=400>{card(10, 'One')}{card(80, 'Two')}</frame>")["id"]
    assert "colors" not in read(live, alike)

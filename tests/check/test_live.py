"""figma_check in a simulated file: planted faults are found, their fixes clear them, and writes warn."""

from figloop.check.findings import RULES
from tests.support.harness import recorded

# Made through the Plugin API, so that the test does not depend on what figma_build would prevent.
PLANT = """
const paint = (hex) => [figma.util.solidPaint(hex)];
const add = (node, parent, size, values) => {
  parent.appendChild(node);
  if (size) node.resize(...size);
  return Object.assign(node, values);
};
let row = 0;
const card = (name, values, size = [300, 120]) => {
  const frame = add(figma.createFrame(), figma.currentPage, null, {name, y: 600 * row++, ...values});
  frame.resize(...size);
  return frame;
};
const words = (parent, characters, values, size) =>
  add(Object.assign(figma.createText(), {characters, fontSize: 16}), parent, size, values);
const block = (parent, size, values) => add(figma.createRectangle(), parent, size, {name: "Block", ...values});
const long = "The quick brown fox jumps over the lazy dog, and then does it all over again";

words(card("Wide text", {layoutMode: "VERTICAL"}), long);
const low = card("Low frame", {layoutMode: "VERTICAL"}, [300, 50]);
for (const line of ["One", "Two", "Three", "Four"]) words(low, line);
words(card("Astray"), "Off the edge", {x: 250});
words(card("Ellipsis"), long, {textTruncation: "ENDING"}, [200, 20]);
words(card("One line"), long, {textAutoResize: "HEIGHT", textTruncation: "ENDING", maxLines: 1}, [200, 20]);
words(card("Small box"), long, {}, [200, 20]);
block(card("Free overflow", {clipsContent: false}), [100, 50], {x: 250});
const crowded = card("Crowded row", {layoutMode: "HORIZONTAL"});
for (let count = 0; count < 4; count++) block(crowded, [100, 50]);
const column = {layoutMode: "VERTICAL"};
const nested = add(figma.createFrame(), card("Nested", column), null, {name: "List", ...column});
nested.resize(200, 60);
for (let count = 0; count < 4; count++) block(nested, [100, 50]);
const full = card("Full row", {layoutMode: "HORIZONTAL"});
block(full, [300, 50]);
block(full, [50, 50], {layoutSizingHorizontal: "FILL"});
words(card("Thread", {}, [300, 400]), "Narrow", {textAutoResize: "HEIGHT"}, [4, 20]);
const pile = card("Pile");
for (const line of ["First line", "Second line", "Third line"]) words(pile, line);
const blocks = card("Blocks");
block(blocks, [100, 60]);
block(blocks, [100, 60], {x: 60, y: 20});
words(card("Faint"), "Faint", {fills: paint("#cccccc")});
const dark = card("Dark shape");
block(dark, [200, 60], {fills: paint("#222233")});
words(dark, "Dark on dark", {x: 10, y: 10});
add(figma.createFrame(), card("Toolbar"), [16, 16], {name: "Close button", fills: paint("#333333")});
words(card("Small print"), "Terms", {fontSize: 7});
words(card("Frame 12"), "Welcome back");
words(card("Exotic"), "Exotic", {fontName: {family: "Roboto", style: "Regular"}});

const theme = figma.variables.createVariableCollection("Theme");
const token = (name, type, value) =>
  figma.variables.createVariable(name, theme, type).setValueForMode(theme.defaultModeId, value);
token("color/Brand blue", "COLOR", figma.util.rgba("#0d99ff"));
token("space/3", "FLOAT", 12);
token("radius/m", "FLOAT", 6);
const shadow = {type: "DROP_SHADOW", color: {r: 0, g: 0, b: 0, a: 0.25}, offset: {x: 0, y: 2}, radius: 4,
  visible: true, blendMode: "NORMAL"};
Object.assign(figma.createEffectStyle(), {name: "Raised", effects: [shadow]});
Object.assign(figma.createPaintStyle(), {name: "Line", paints: paint("#123456")});
Object.assign(figma.createTextStyle(), {name: "Title", fontSize: 30});
const raw = card("Raw", {layoutMode: "VERTICAL", itemSpacing: 12, paddingTop: 12, cornerRadius: 6,
  fills: paint("#0d99ff"), strokes: paint("#123456"), effects: [shadow]});
words(raw, "Title", {fontSize: 30});
return Object.fromEntries(figma.currentPage.children.map((frame) => [frame.name, frame.id]));
"""

EXPECTED = {
    "Wide text": {"clipped-text"},
    "Low frame": {"clipped-text"},
    "Astray": {"clipped-text"},
    "Ellipsis": {"truncated-text"},
    "One line": {"truncated-text"},
    "Small box": {"overflow"},
    "Free overflow": {"overflow"},
    "Crowded row": {"overflow"},
    "Nested": {"overflow"},
    "Full row": {"collapsed"},
    "Thread": {"collapsed"},
    "Pile": {"overlap"},
    "Blocks": {"overlap"},
    "Faint": {"contrast"},
    "Dark shape": {"contrast"},
    "Toolbar": {"touch-target"},
    "Small print": {"tiny-text"},
    "Frame 12": {"default-name"},
    "Exotic": {"missing-font"},
    "Raw": {"raw-value"},
}


def fixes(findings):
    return [command for finding in findings for command in finding["fix"]]


def test_planted_faults_of_each_kind_are_found_and_their_fixes_clear_them(open_live):
    live = open_live()
    frames = live.rig.person(PLANT)
    live.rig.configure(missing_fonts=["Roboto"])
    before = live.rig.dump()
    found = {name: live.call("figma_check", nodeId=frame).json["findings"] for name, frame in frames.items()}
    assert {name: {finding["rule"] for finding in findings} for name, findings in found.items()} == EXPECTED
    assert set().union(*EXPECTED.values()) == set(RULES)
    assert len(found["Raw"]) == 6
    assert live.rig.dump() == before

    live.call("figma_batch", commands=fixes(live.call("figma_check").json["findings"]))
    assert live.call("figma_check").json["findings"] == []


def test_a_selected_layer_is_measured_against_its_siblings(live):
    live.rig.person("""
        const frame = Object.assign(figma.createFrame(), {name: "Hero"});
        const [shape, caption] = [figma.createRectangle(), figma.createText()];
        shape.fills = [figma.util.solidPaint("#000000")];
        Object.assign(caption, {characters: "On black", fills: [figma.util.solidPaint("#ffffff")]});
        frame.appendChild(shape);
        frame.appendChild(caption);
        figma.currentPage.selection = [caption];
    """)
    assert live.call("figma_check").json == {"checked": 1, "findings": []}


def test_a_write_warns_of_the_layout_faults_that_it_causes(live):
    markup = '<frame name="Card" layout="column" width="200" height="30" clip="true"><text>Fits</text></frame>'
    built = live.call("figma_build", markup=markup).json
    assert "warnings" not in built
    edited = live.call("figma_edit", nodeId=built["id"], selector="TEXT", set={"text": "Far too long for it. " * 9})
    assert 'cut off by "Card"' in edited.json["warnings"][0]


def test_a_recorded_page_gives_the_same_faults_live_and_they_can_be_fixed(open_live):
    path = recorded("sds-mobile-product-detail") / "data.json"
    live = open_live(open=[path])
    rules = ["layout", "accessibility"]
    findings = live.call("figma_check", rules=rules).json["findings"]
    saved = live.call("figma_check", snapshot=str(path), rules=rules).json["findings"]
    assert [(one["message"], one["layers"]) for one in findings] == [(one["message"], one["layers"]) for one in saved]
    live.call("figma_batch", commands=fixes(findings))
    assert live.call("figma_check", rules=["contrast", "truncated-text"]).json["findings"] == []


def test_an_edit_warns_of_what_it_squeezes_in_a_sibling(live):
    markup = (
        "<row width=200><rect name=Side size=20 fill=red/><column width=fill><text>hello world</text></column></row>"
    )
    side = live.call("figma_build", markup=markup).json["names"]["Side"]
    assert "hello world" in live.call("figma_edit", nodeId=side, set={"width": 195}).json["warnings"][0]


def test_an_edit_warns_only_of_the_faults_that_it_causes(live):
    markup = "<frame size=100 clip><text x=60 y=9>Words that are cut off</text><text name=Fine y=50>Fits</text></frame>"
    built = live.call("figma_build", markup=markup).json
    assert built["warnings"]
    for change in ({"set": {"radius": 4}}, {"replace": [{"old": "radius=4", "new": "radius=2"}]}):
        assert "warnings" not in live.call("figma_edit", nodeId=built["id"], **change).json
    assert live.call("figma_edit", nodeId=built["id"], set={"width": 90}).json["warnings"]

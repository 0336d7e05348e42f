"""Reading a simulated file through the plugin."""

import json
import re
import zipfile

import pytest
from pytest import approx

from figloop.core.results import TEXT_BUDGET
from figloop.design.document import read_design
from figloop.design.snapshot import read_snapshot
from figloop.markup.parser import parse
from tests.support.harness import recorded
from tests.support.made_up import cards, node
from tests.support.recovery import assert_recovers
from tests.support.token_counts import FRAMELINK_TOKENS, count_tokens, root_id

AWKWARD = """
const add = (parent, child, fields) => (parent.appendChild(child), Object.assign(child, fields));
const frame = Object.assign(figma.createFrame(), {name: "Awkward"});
frame.resize(400, 400);
const black = {type: "SOLID", color: {r: 0, g: 0, b: 0}};
const sides = {strokeTopWeight: 0, strokeRightWeight: 0, strokeBottomWeight: 3, strokeLeftWeight: 0};
add(frame, figma.createRectangle(), {name: "Edged", strokes: [black], ...sides, topLeftRadius: 9});
const turned = add(frame, figma.createRectangle(), {name: "Turned", x: 50, y: 90});
turned.resize(80, 20);
turned.rotation = 45;
add(frame, figma.createRectangle(), {name: "Mirrored", relativeTransform: [[1, 0, 5], [0, -1, 200]]});
const gradientStops = [0, 1].map((position) => ({position, color: {r: position, g: 0, b: 0, a: 1}}));
const gradient = {type: "GRADIENT_LINEAR", gradientStops, gradientTransform: [[1, 1, -0.5], [-1, 1, 0.5]]};
add(frame, figma.createRectangle(), {name: "Graded", fills: [gradient]});
const dot = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const imageHash = figma.createImage(figma.base64Decode(dot)).hash;
const crop = {type: "IMAGE", scaleMode: "CROP", imageHash, imageTransform: [[0.5, 0, 0.25], [0, 0.4, 0.1]]};
add(frame, figma.createRectangle(), {name: "Cropped", fills: [crop]});
add(frame, figma.createEllipse(), {name: "Hidden", visible: false});
const words = add(frame, figma.createText(), {characters: "Small and large"});
words.setRangeFontSize(10, 15, 30);
add(frame, figma.createVector(), {name: "Tick", vectorPaths: [{windingRule: "NONE", data: "M 0 4 L 4 8 L 12 0"}]});
const grid = add(frame, figma.createFrame(), {name: "Grid", layoutMode: "GRID", gridRowCount: 2, gridColumnCount: 2});
grid.gridColumnSizes = [{type: "FIXED", value: 30}, {type: "FLEX", value: 2}];
grid.appendChildAt(Object.assign(figma.createRectangle(), {name: "Placed"}), 1, 1);
return frame.id;
"""
BUTTON = """
const main = Object.assign(figma.createComponent(), {name: "Button", description: "One a page"});
for (const layer of [figma.createEllipse(), figma.createText()]) main.appendChild(layer);
main.children[0].visible = false;
Object.assign(main.children[1], {characters: "Buy", name: "Words"});
main.children[1].componentPropertyReferences = {characters: main.addComponentProperty("Label", "TEXT", "Buy")};
main.addComponentProperty("Busy", "BOOLEAN", false);
const instance = main.createInstance();
return [instance.id, instance.children[1].id];
"""


def walk(elements):
    for element in elements:
        yield element
        yield from walk(element.children)


def saved(tmp_path, export):
    (tmp_path / "file.json").write_text(json.dumps(export), encoding="utf-8")
    return tmp_path / "file.json"


def read_whole(live, path, out):
    """The reply to a full read, once it has proved to hold and address every visible layer."""
    answer = live.call("figma_metadata", nodeId=root_id(path), full=True)
    assert "padding=$" in answer.text
    live.call("figma_export", nodeId=root_id(path), format="json", out=str(out))
    addresses = assert_recovers(answer.text, read_snapshot(out))
    recording = [layer.id for layer in read_snapshot(path).walk(hidden=False)]
    assert [layer.id for layer in addresses] == recording
    found = live.eval(f"return Promise.all({json.dumps(list(addresses.values()))}.map(helpers.node))")
    assert [layer["id"] for layer in found] == recording
    return "\n".join(answer.texts)


def test_each_recorded_page_is_whole_in_a_third_of_the_tokens(open_live, tmp_path):
    paths = [recorded(f"{page}/data.json") for page in FRAMELINK_TOKENS]
    replies = [read_whole(open_live(open=[path]), path, tmp_path / f"{path.parent.name}.json") for path in paths]
    for (page, theirs), ours in zip(FRAMELINK_TOKENS.items(), count_tokens(replies)):
        assert ours <= theirs / 3, page


@pytest.mark.parametrize(
    "name", ["figmagic-template.json", "figspec-file.json", "grida-vector-frame.json", "radix-icons.zip"]
)
def test_every_page_of_a_recorded_file_reads(open_live, tmp_path, name):
    path = recorded(name)
    if name.endswith(".zip"):
        with zipfile.ZipFile(path) as archive:
            path = archive.extract(
                next(name for name in archive.namelist() if name.endswith("/document.json")), tmp_path
            )
    live = open_live(open=[path])
    for page in live.eval("figma.root.children.map((page) => page.id)"):
        answer = live.call("figma_metadata", nodeId=page)
        assert parse(answer.text)[0].id == page and sum(map(len, answer.texts)) <= TEXT_BUDGET


@pytest.mark.parametrize("reject", [{}, {"exportAsync": "Failed"}], ids=["exported", "described"])
def test_nothing_is_lost_with_or_without_the_export(live, reject):
    frame = live.rig.person(AWKWARD)
    live.rig.configure(reject=reject)
    try:
        said = {
            element.values.get("name"): element.values
            for element in walk(parse(live.call("figma_metadata", nodeId=frame, hidden=True).text))
        }
    finally:
        live.rig.configure(reject={})
    assert [
        said["Edged"][field] for field in ("strokeTopWeight", "strokeBottomWeight", "topLeftRadius", "topRightRadius")
    ] == [0, 3, 9, 0]
    assert [said["Turned"][field] for field in ("x", "y", "width", "height", "rotation")] == [50, 90, 80, 20, 45]
    assert (said["Mirrored"]["flipped"], said["Mirrored"]["y"]) == (True, 200)
    assert said["Graded"]["fills"][0]["gradientTransform"][0] == approx([1, 1, -0.5], abs=1e-3)
    assert said["Cropped"]["fills"][0]["imageTransform"] == [[0.5, 0, 0.25], [0, 0.4, 0.1]]
    assert said["Hidden"]["visible"] is False
    assert said[None]["ranges"] == [{"start": 10, "end": 15, "fontSize": 30}]
    assert said["Tick"]["vectorPaths"] == [{"windingRule": "NONE", "data": "M 0 4 L 4 8 L 12 0"}]
    assert said["Grid"]["gridColumnSizes"] == [{"type": "FIXED", "value": 30}, {"type": "FLEX", "value": 2}]
    assert (said["Placed"]["gridRowAnchorIndex"], said["Placed"]["gridColumnAnchorIndex"]) == (1, 1)


@pytest.mark.parametrize("reject", [{}, {"exportAsync": "Failed"}], ids=["exported", "described"])
def test_ranges_keep_their_styles_and_lists(live, reject):
    words, big = live.rig.person("""
        const styles = [14, 30].map((fontSize) => Object.assign(figma.createTextStyle(), {fontSize}));
        const words = Object.assign(figma.createText(), {characters: "a long line two\\nend"});
        styles.forEach((style, index) => (style.name = `Style ${index} of ${words.id}`));
        await words.setTextStyleIdAsync(styles[0].id);
        await words.setRangeTextStyleIdAsync(12, 15, styles[1].id);
        words.setRangeListOptions(16, 19, {type: "ORDERED"});
        return [words.id, styles[1].name];
    """)
    live.rig.configure(reject=reject)
    try:
        styled, listed = parse(live.call("figma_metadata", nodeId=words).text)[0].values["ranges"]
    finally:
        live.rig.configure(reject={})
    assert styled == {"start": 12, "end": 15, "textStyle": big, "styleValues": {"textStyle": {"fontSize": 30}}}
    assert listed == {"start": 16, "end": 19, "listOptions": {"type": "ORDERED"}}


def test_an_export_that_lacks_styles_and_bindings_reads_the_same(live):
    frame = live.rig.person("""
        const theme = figma.variables.createVariableCollection("Density");
        const room = figma.variables.createVariable("room", theme, "FLOAT");
        room.setValueForMode(theme.defaultModeId, 6);
        const frame = Object.assign(figma.createFrame(), {layoutMode: "VERTICAL", maxWidth: 300});
        for (const field of ["itemSpacing", "paddingTop"]) frame.setBoundVariable(field, room);
        frame.setExplicitVariableModeForCollection(theme, theme.defaultModeId);
        const paints = [{type: "SOLID", color: {r: 1, g: 0, b: 0}}];
        await frame.setFillStyleIdAsync(Object.assign(figma.createPaintStyle(), {name: "Paper", paints}).id);
        const words = Object.assign(figma.createText(), {characters: "Tight"});
        frame.appendChild(words);
        words.minWidth = 40;
        const letterSpacing = {value: -2, unit: "PERCENT"};
        await words.setTextStyleIdAsync(Object.assign(figma.createTextStyle(), {name: "Tight", letterSpacing}).id);
        return frame.id;
    """)
    live.rig.configure(rest_complete=True)
    try:
        complete = live.call("figma_metadata", nodeId=frame).text
    finally:
        live.rig.configure(rest_complete=False)
    for said in ("gap=$room(6)", "max-width=300", "min-width=40", "modes=", '"Paper"', "letter-spacing=-2%"):
        assert said in complete
    assert live.call("figma_metadata", nodeId=frame).text == complete


def test_a_namesake_elsewhere_in_the_file_is_kept_apart(live):
    layer, variable, key = live.rig.person("""
        const [used] = ["A", "B"].map((name) =>
          figma.variables.createVariable("round", figma.variables.createVariableCollection(name), "FLOAT"));
        used.setValueForMode(Object.keys(used.valuesByMode)[0], 6);
        const [style] = [1, 2].map(() => Object.assign(figma.createPaintStyle(), {name: "Ink"}));
        const layer = figma.createRectangle();
        layer.setBoundVariable("topLeftRadius", used);
        await layer.setFillStyleIdAsync(style.id);
        return [layer.id, used.id, style.key];
    """)
    values = parse(live.call("figma_metadata", nodeId=layer).text)[0].values
    assert (values["topLeftRadius"], values["fillStyle"]) == (
        {"variable": f"round#{variable}", "value": 6},
        f"Ink#{key}",
    )


def test_an_instance_and_every_spelling_of_its_layers(live):
    instance, words = live.rig.person(BUTTON)
    markup = live.call("figma_metadata", nodeId=instance).text
    assert '<about of="Button">One a page</about>' in markup and "Busy" not in markup
    (element,) = parse(markup)
    assert element.values["properties"] == {"Label": "Buy"} and element.children[0].address == f"{instance}/1"
    link = f"https://www.figma.com/design/{live.rig.key}/Name?node-id={words.replace(':', '-').replace(';', '%3B')}"
    for address in (
        words,
        f"{instance}/1",
        instance.replace(":", "-") + "/Words",
        instance.replace(":", "%3A") + "/1",
        f"{instance}/Label/",
        link,
    ):
        assert parse(live.call("figma_metadata", nodeId=address).text)[0].id == words
    for address in ("999:999", f"{instance}/2", f"{instance}/Nothing", "I999:999;1:1"):
        assert live.error("figma_metadata", nodeId=address)["code"] == "NOT_FOUND"
    assert '1 TEXT "Words"' in live.error("figma_metadata", nodeId=f"{instance}/2")["hint"]
    assert (
        "Elsewhere9"
        in live.error("figma_metadata", nodeId="https://figma.com/design/Elsewhere9/X?node-id=1-2")["message"]
    )


def test_a_layer_that_figma_has_lost_is_read_from_the_export(live):
    instance, words = live.rig.person(BUTTON)
    markup = live.call("figma_metadata", nodeId=instance).text
    live.rig.configure(stale_layers=[words])
    try:
        assert live.call("figma_metadata", nodeId=instance).text == markup
        live.rig.configure(reject={"exportAsync": "Failed"})
        answer = live.call("figma_metadata", nodeId=instance)
    finally:
        live.rig.configure(stale_layers=[], reject={})
    assert "text" in parse(answer.text)[0].children[0].omitted and "Figma refused" in answer.texts[1]


def test_a_deleted_component_is_not_found(live):
    main = live.rig.person("const main = figma.createComponent(), {id} = main; main.remove(); return id")
    assert live.error("figma_metadata", nodeId=main)["code"] == "NOT_FOUND"


def test_a_printed_path_works_in_every_tool(live, tmp_path):
    instance, words = live.rig.person(BUTTON)
    path = parse(live.call("figma_metadata", nodeId=instance).text)[0].children[0].address
    live.call("figma_edit", nodeId=path, set={"text": "Sold"})
    assert live.eval(f"(await helpers.node('{path}')).characters") == "Sold"
    assert "Sold" in "".join(live.call("figma_code", nodeId=path).texts)
    assert live.call("figma_export", nodeId=path, out=str(tmp_path / "words.png")).pictures
    live.call("figma_check", nodeId=path)
    live.call("figma_find", nodeId=path, type="TEXT")
    live.command("set_selection", nodeId=path)
    assert parse(live.call("figma_metadata").text)[0].id == words
    live.rig.person("figma.currentPage.selection = []")
    assert parse(live.call("figma_metadata", depth=0).text)[0].type == "PAGE"


def test_a_lean_read_has_the_same_layout_for_fewer_calls(live):
    frame = live.rig.person(AWKWARD)

    def read(lean):
        live.rig.stats(reset=True)
        exports = live.eval(f"helpers.command('read', {{nodeId: ['{frame}'], lean: {lean}}})")
        return read_design(exports), live.rig.stats()["calls"]

    (full, many), (lean, few) = read("false"), read("true")
    assert few < many
    assert [(layer.box, layer.layout, layer.width) for layer in lean.walk()] == [
        (layer.box, layer.layout, layer.width) for layer in full.walk()
    ]


def test_css_is_figmas_own(live):
    layer = live.rig.person("return figma.createRectangle().id")
    css = live.eval(f"(await helpers.node('{layer}')).getCSSAsync()")
    said = parse(live.call("figma_metadata", nodeId=layer, css=True).text)[0].attributes["css"]
    assert css and all(f"{name}: {value}" in said for name, value in css.items())


def test_a_page_of_50000_layers_is_not_exported(open_live, tmp_path):
    tiles = node("FRAME", *(node("RECTANGLE", name=f"Tile {number}") for number in range(5000)))
    rows = [node("FRAME", *(node("RECTANGLE") for _ in range(300))) for _ in range(150)]
    page = node("CANVAS", tiles, *rows)
    live = open_live(open=[saved(tmp_path, {"document": node("DOCUMENT", page, id="0:0")})])
    live.rig.stats(reset=True)
    answer = live.call("figma_metadata")
    stats = live.rig.stats()
    assert stats["exported_layers"] < 400 and stats["calls"] < 50_000
    assert len(parse(answer.text)[0].children) == 151 and sum(map(len, answer.texts)) <= TEXT_BUDGET
    offset = int(re.search(rf"nodeId {tiles['id']} with offset (\d+)", answer.texts[1])[1])
    onward = parse(live.call("figma_metadata", nodeId=tiles["id"], offset=offset).text)[0]
    assert onward.children[0].values["name"] == f"Tile {offset}" and onward.partial


def test_a_shallow_read_exports_nothing_below_it(open_live, tmp_path):
    design = cards(200)
    live = open_live(open=[saved(tmp_path, {"document": design})])
    live.rig.stats(reset=True)
    (page,) = parse(live.call("figma_metadata", nodeId=design["id"], depth=1).text)
    assert [section.attributes["more"] for section in page.children] == ["10", "10"]
    assert live.rig.stats()["exported_layers"] == 0 and page.values["itemSpacing"] == 8


@pytest.mark.parametrize("exports", [True, False])
def test_figjam(open_live, exports):
    live = open_live(editor="figjam", options={"rest_export": exports, "table_children": exports})
    sticky_id = live.rig.person("""
        const sticky = figma.createSticky(), shape = figma.createShapeWithText(), arrow = figma.createConnector();
        sticky.text.characters = "Idea";
        shape.shapeType = "DIAMOND";
        arrow.connectorStart = {endpointNodeId: sticky.id, magnet: "RIGHT"};
        figma.createTable(2, 2).cellAt(1, 0).text.characters = "Cell";
        figma.createCodeBlock().code = "a < b\\n  c";
        return sticky.id;
    """)
    sticky, shape, arrow, table, code = parse(live.call("figma_metadata").text)[0].children
    assert (sticky.values["characters"], shape.values["shapeType"]) == ("Idea", "DIAMOND")
    assert arrow.values["connectorStart"] == {"endpointNodeId": sticky_id, "magnet": "RIGHT"}
    assert [table.children[2].values[field] for field in ("characters", "rowIndex", "columnIndex")] == ["Cell", 1, 0]
    assert code.values["characters"] == "a < b\n  c"
    cell = table.children[2].address
    assert live.eval(f"(await helpers.node('{cell}')).text.characters") == "Cell"
    assert parse(live.call("figma_metadata", nodeId=cell).text)[0].id == table.id
    live.call("figma_edit", nodeId=cell, set={"text": "Edited"})
    assert ">Edited</cell>" in live.call("figma_metadata", nodeId=table.id).text
    assert table.id in live.error("figma_export", nodeId=cell)["hint"]


def test_slides(open_live):
    live = open_live(editor="slides")
    slide = live.rig.person(
        "const slide = figma.createSlide(); slide.appendChild(figma.createEllipse()); return slide.id"
    )
    (found,) = (element for element in walk(parse(live.call("figma_metadata").text)) if element.id == slide)
    assert (found.type, found.children[-1].type) == ("SLIDE", "ELLIPSE")


def test_an_instance_is_read_after_its_component_set_was_deleted(live):
    frame = live.rig.person("""
        const variants = ["S", "L"].map((size) => Object.assign(figma.createComponent(), {name: `Size=${size}`}));
        const set = figma.combineAsVariants(variants, figma.currentPage), frame = figma.createFrame();
        frame.appendChild(Object.assign(variants[0].createInstance(), {name: "Orphan"}));
        set.remove();
        return frame.id""")
    assert "Orphan" in live.call("figma_metadata", nodeId=frame).text

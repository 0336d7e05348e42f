"""What a script writes goes back by the journal alone, and the feed takes none of it for the person's."""

import pytest

from tests.support.oracle import changed_facts, describe, state_of
from tests.support.scene import PAUSE, paused
from tests.support.sequences import answer_skipping_waits

DESIGN = """
    const [first, ...pages] = figma.root.children;
    await figma.setCurrentPageAsync(first);
    const styles = [...await figma.getLocalPaintStylesAsync(), ...await figma.getLocalTextStylesAsync()];
    const collections = await figma.variables.getLocalVariableCollectionsAsync();
    for (const old of [...pages, ...first.children, ...styles, ...collections]) old.remove();
    const make = (kind, name, parent, props) => {
        const layer = Object.assign(figma["create" + kind](), {name});
        if (parent) parent.appendChild(layer);
        return Object.assign(layer, props);
    };
    const row = make("Frame", "row", null, {layoutMode: "HORIZONTAL", counterAxisSizingMode: "AUTO", itemSpacing: 4});
    const [a, b] = ["a", "b"].map(name => make("Rectangle", name, row));
    const label = make("Text", "label", row, {characters: "Hello world"});
    label.setRangeFontSize(0, 5, 20);
    const plain = Object.assign(figma.createText(), {characters: "plain"});
    const board = make("Frame", "board", null, {x: 500});
    const c = make("Rectangle", "c", board, {x: 10, topLeftRadius: 3});
    c.constraints = {horizontal: "STRETCH", vertical: "MAX"};
    const [d, e] = ["d", "e"].map((name, at) => make("Ellipse", name, board, {x: at * 150}));
    const group = Object.assign(figma.group([d, e], board), {name: "group"});
    const grid = make("Frame", "grid", null, {layoutMode: "GRID", gridRowCount: 2, gridColumnCount: 2});
    const cell = make("Rectangle", "cell", grid);
    const [main, other] = ["main", "other"].map(name => make("Component", name));
    const caption = make("Text", "caption", main, {characters: "Go"});
    caption.componentPropertyReferences = {characters: main.addComponentProperty("Label", "TEXT", "Go")};
    const copy = Object.assign(main.createInstance(), {name: "copy"});
    const vector = make("Vector", "vector", null, {vectorPaths: [{windingRule: "NONE", data: "M 0 0 L 9 9"}]});
    const ink = Object.assign(figma.createPaintStyle(), {name: "ink", paints: [figma.util.solidPaint("#00f")]});
    const body = Object.assign(figma.createTextStyle(), {name: "body", fontSize: 30});
    await b.setFillStyleIdAsync(ink.id);
    const theme = figma.variables.createVariableCollection("theme");
    theme.addMode("Dark");
    const gap = figma.variables.createVariable("gap", theme, "FLOAT");
    gap.setValueForMode(theme.defaultModeId, 12);
    row.setBoundVariable("paddingTop", gap);
    const labelled = Object.assign(main.createInstance(), {name: "labelled"});
    labelled.children[0].opacity = 0.5;
    const sizes = ["S", "L"].map(size => make("Component", "Size=" + size));
    for (const variant of sizes) make("Text", "word", variant, {characters: variant.name});
    const set = figma.combineAsVariants(sizes, figma.currentPage);
    const chip = make("Frame", "bar", null, {layoutMode: "HORIZONTAL", paddingLeft: 7});
    chip.appendChild(sizes[0].createInstance());
    chip.children[0].children[0].characters = "Mine";
    c.effects = [{type: "LAYER_BLUR", blurType: "NORMAL", radius: 3, visible: true}];
    const bare = main.createInstance();
    const layers = {row, a, b, label, plain, board, c, d, e, group, grid, cell, main, other, copy, vector};
    Object.assign(layers, {bare, labelled, set, chip});
    const lookup = (getter, things) =>
        Object.entries(things).map(([key, {id}]) => `const ${key} = await figma.${getter}ByIdAsync("${id}");`).join("");
    return lookup("getNode", layers) + lookup("getStyle", {ink, body}) + lookup("variables.getVariable", {gap}) +
        lookup("variables.getVariableCollection", {theme}) + "await helpers.loadFonts();";
"""


@pytest.fixture
def design(live):
    """The start of a script that names the person's things. Figma reports nothing, so only the journal can help."""
    lookups = live.rig.person(DESIGN)
    live.rig.flush_events()
    live.rig.configure(drop_events=True)
    yield lookups
    live.rig.configure(drop_events=False)


def failure(live, code):
    return answer_skipping_waits(live, live.begin("figma_eval", code=code)).json["error"]


def differences(live, dump):
    before, after = state_of(dump), state_of(live.rig.dump())
    return describe(changed_facts(before, after), before, after)


WRITES = [
    "row.paddingLeft = 9; row.paddingTop = 1; row.itemSpacing = 30; row.primaryAxisAlignItems = 'CENTER'",
    "c.cornerRadius = 8; a.topLeftRadius = 2; a.strokeWeight = 4; a.strokeTopWeight = 9; a.blendMode = 'DARKEN'",
    "b.fills = []; a.effects = [{type: 'LAYER_BLUR', blurType: 'NORMAL', radius: 2, visible: true}]",
    "c.x = 70; c.rotation = 30; c.constraints = {horizontal: 'MIN', vertical: 'MIN'}; group.y += 9",
    "d.x -= 50; e.resize(300, 20)",
    "board.resize(300, 300); row.resize(500, 40); label.resize(30, 30)",
    "board.resizeWithoutConstraints(300, 300)",
    "group.resize(500, 50)",
    "c.x = 30; board.resize(300, 40); await new Promise(go => setTimeout(go, 2)); c.y = 0",
    "main.resize(300, 30)",
    "a.layoutSizingHorizontal = 'FILL'; b.layoutAlign = 'STRETCH'",
    "a.layoutGrow = 1; b.layoutPositioning = 'ABSOLUTE'; b.x = 3",
    "row.primaryAxisSizingMode = 'FIXED'; row.layoutWrap = 'WRAP'; row.counterAxisSpacing = 5",
    "a.minWidth = 300; b.maxHeight = 10",
    "row.layoutMode = 'VERTICAL'",
    "row.layoutMode = 'NONE'",
    "board.layoutMode = 'VERTICAL'; board.paddingLeft = 400",
    "grid.gridRowCount = 4; grid.gridColumnSizes[0].type = 'FIXED'; cell.setGridChildPosition(3, 1)",
    "grid.appendChildAt(a, 1, 1)",
    "label.characters = 'Other'; plain.characters = 'renames it'",
    "plain.name = 'Named'; label.fontSize = 9; label.fills = []; label.textAlignHorizontal = 'RIGHT'",
    "label.setRangeFontSize(2, 8, 40); label.insertCharacters(0, 'Oh '); label.deleteCharacters(6, 9)",
    "plain.textAutoResize = 'HEIGHT'; plain.textTruncation = 'ENDING'; plain.maxLines = 1",
    "await label.setTextStyleIdAsync(body.id); await label.setRangeFillStyleIdAsync(0, 3, ink.id)",
    "await a.setFillStyleIdAsync(ink.id); await b.setFillStyleIdAsync(''); a.setStrokeStyleIdAsync(ink.id)",
    "row.insertChild(0, label); board.appendChild(a); row.appendChild(c)",
    "const f = figma.createFrame(); f.appendChild(a); row.insertChild(0, f); f.appendChild(b.clone())",
    "const f = figma.createFrame(); row.appendChild(f); f.remove(); a.name = 'x'",
    "figma.group([a, b], row).name = 'Pair'",
    "figma.union([c, plain], board)",
    "a.setBoundVariable('width', gap); row.setBoundVariable('paddingTop', null)",
    "a.setBoundVariable('topLeftRadius', gap); a.cornerRadius = 1; c.cornerRadius = 2; c.topRightRadius = 9",
    "a.setBoundVariable('cornerRadius', gap); plain.setBoundVariable('fontSize', gap)",
    "row.setExplicitVariableModeForCollection(theme, theme.modes[1].modeId)",
    "gap.setValueForMode(theme.defaultModeId, 2); gap.name = 'space'; gap.setVariableCodeSyntax('WEB', '--gap')",
    "theme.renameMode(theme.defaultModeId, 'Light'); gap.setValueForMode(theme.addMode('Dim'), 1)",
    "figma.variables.createVariable('new', theme, 'COLOR'); figma.createEffectStyle(); figma.createPage()",
    "ink.paints = []; ink.name = 'blue'; body.fontSize = 8; body.setBoundVariable('letterSpacing', gap)",
    "copy.setProperties({[Object.keys(copy.componentProperties)[0]]: 'Stop'})",
    "copy.children[0].opacity = 0.5; copy.opacity = 0.2",
    "main.addComponentProperty('On', 'BOOLEAN', true); main.description = 'Button'",
    "a.setPluginData('k', 'v'); a.setSharedPluginData('space', 'k', 'v'); figma.root.setPluginData('k', 'v')",
    "await a.setReactionsAsync([{trigger: {type: 'ON_CLICK'}, actions: [{type: 'BACK'}]}])",
    "vector.vectorPaths = [{windingRule: 'NONE', data: 'M 5 5 L 40 90'}]",
    "a.lockAspectRatio(); figma.currentPage.name = 'Home'; figma.currentPage.backgrounds = [ink.paints[0]]",
    "row.rescale(2)",
    "board.rescale(0.3); group.rescale(1.7); await 1; board.rescale(1.1)",
    "main.rescale(3); vector.rescale(0.7); grid.rescale(1.3); label.rescale(1.5)",
    "labelled.rescale(1.3); chip.rescale(0.7)",
    "const f = figma.createFrame(); f.appendChild(c); f.appendChild(label); await 1; f.rescale(3)",
    "main.children[0].characters = 'New'; copy.children[0].characters = 'Own'",
    "copy.swapComponent(other)",
    "bare.mainComponent = other",
    "chip.children[0].swapComponent(set.children[1]); copy.swapComponent(main)",
    "copy.swapComponent(other); copy.swapComponent(set.children[0]); copy.children[0].opacity = 0.5",
    "chip.children[0].setProperties({Size: 'L'}); chip.children[0].children[0].characters = 'Ours'",
    "await b.setFillsAsync([]); await a.setStrokesAsync(ink.paints); await label.setFillsAsync(ink.paints)",
    "a.setRelaunchData({open: 'Open'})",
    "main.editComponentProperty(Object.keys(copy.componentProperties)[0], {name: 'Words', defaultValue: 'Stop'})",
    "set.editComponentProperty('Size', {name: 'Scale'})",
    "other.createSlot()",
    "label.setRangeListOptions(0, 3, {type: 'ORDERED'}); label.setRangeHyperlink(1, 4, {type: 'NODE', value: a.id})",
    "label.setRangeBoundVariable(0, 3, 'fontSize', gap); label.setRangeTextDecoration(2, 7, 'UNDERLINE')",
    "(() => {}).constructor('figma.createStar()')()",
    "await new (Object.getPrototypeOf(async function () {}).constructor)('await 1; figma.createStar()')()",
    "await (async () => {}).constructor('id', '(await figma.getNodeByIdAsync(id)).x = 4')(c.id).then(() => 1)",
    "(function* () {}).constructor('yield figma.createStar()')().next()",
    "await (async function* () {}).constructor('yield figma.createStar()')().next()",
    "for (const bad of [() => a.opacity = 'x', () => a.resize(-1, 0)]) try { bad() } catch (_) { a.name = 'x' }",
]


@pytest.mark.parametrize("code", WRITES)
def test_a_scripts_writes_go_back_without_figmas_undo(live, design, code):
    before = live.rig.dump()
    error = live.error("figma_eval", code=f"{design}{code}; throw 'boom'")
    assert (error["message"][:4], error.get("rolledBack")) == ("boom", True), error
    assert not differences(live, before)
    live.eval(design + code)
    assert live.rig.dump() != before
    live.call("figma_history", action="undo")
    assert not differences(live, before)


@pytest.mark.parametrize("code", WRITES)
def test_the_feed_takes_no_write_or_undo_for_the_persons(live, design, code):
    live.rig.configure(drop_events=False, hold_events=True)
    seq = live.call("figma_changes").json["seq"]
    for step in ({"code": design + code}, None, {"code": f"{design}{code}; throw 1"}):
        live.attempt("figma_eval", **step) if step else live.call("figma_history", action="undo")
        live.rig.flush_events()
        changes = live.call("figma_changes", since=seq).json["changes"]
        assert not changes, f"{step and step['code'].replace(design, '')}: {changes}"
    live.rig.configure(hold_events=False)


def test_writes_to_the_parts_of_figjams_layers_go_back(open_live):
    live = open_live(editor="figjam", options={"drop_events": True})
    live.rig.person("figma.createSticky().text.characters = 'Mine'; figma.createTable(2, 2); figma.createConnector()")
    before = live.rig.dump()
    code = """const [sticky, table, line] = figma.currentPage.children;
        await helpers.loadNodeFonts(figma.currentPage);
        await helpers.loadFonts({family: "Inter", style: "Medium"});
        sticky.text.characters = "Ours";
        sticky.text.setRangeFontSize(0, 2, 40);
        for (const column of [0, 1]) table.cellAt(0, column).text.characters = "Head";
        table.cellAt(1, 1).fills = [figma.util.solidPaint("#f00")];
        table.resizeRow(0, 90);
        table.moveColumn(0, 1);
        table.insertRow(1);
        table.cellAt(1, 0).text.characters = "New";
        table.insertColumn(0);
        table.resizeColumn(1, 70);
        line.connectorStart = {endpointNodeId: sticky.id, magnet: "AUTO"};
        throw "boom";"""
    error = live.error("figma_eval", code=code)
    assert (error["message"][:4], error["rolledBack"]) == ("boom", True)
    assert not differences(live, before)


@pytest.mark.parametrize("code", ["labelled.swapComponent(other)", "labelled.mainComponent = other"])
def test_a_swap_that_drops_an_override_is_not_called_rolled_back(live, design, code):
    before = live.rig.dump()
    error = failure(live, f"{design}{code}; throw 1")
    assert live.rig.dump() == before if error["rolledBack"] else "labelled" in str(error["remains"])


@pytest.mark.parametrize("theirs", ["a.strokeWeight = 7", "row.appendChild(figma.createStar())"])
def test_the_rollback_of_a_rescale_spares_what_the_person_did_meanwhile(live, design, theirs):
    lookups = design.replace("await helpers.loadFonts();", "")
    state = lookups + "return [a.strokeWeight, row.children.at(-1).width, row.itemSpacing, a.width]"
    expected = [7 if "stroke" in theirs else 1, 100 if "Star" in theirs else live.rig.person(state)[1], 4, 100]
    with paused(live, f"{design}row.rescale(2); {PAUSE} throw 1") as request:
        live.rig.person(lookups + theirs)
    assert live.answer(request).json["error"]["rolledBack"]
    assert live.rig.person(state) == expected


def test_a_scripts_clone_keeps_what_was_put_into_slots(live):
    markup = "<component layout=column><slot layout=column><text>Default</text></slot></component>"
    main = live.call("figma_build", markup=markup).json["id"]
    filled = live.rig.person(f"""const instance = (await figma.getNodeByIdAsync("{main}")).createInstance();
        instance.children[0].appendChild(Object.assign(figma.createText(), {{characters: "Mine"}}));
        return instance.id""")
    before = live.rig.dump()
    code = f"const copy = (await helpers.node('{filled}')).clone();"
    assert live.error("figma_eval", code=code + "throw 1")["rolledBack"]
    assert not differences(live, before)
    assert live.eval(code + "copy.children[0].children.map(text => text.characters)") == ["Default", "Mine"]


def test_a_slides_transition_goes_back(open_live):
    live = open_live(editor="slides", options={"drop_events": True})
    slide = live.rig.person("""const slide = figma.createSlide();
        slide.setSlideTransition({...slide.getSlideTransition(), duration: 1}); return slide.id""")
    before = live.rig.dump()
    code = f"""const slide = await helpers.node("{slide}");
        slide.setSlideTransition({{...slide.getSlideTransition(), style: "DISSOLVE"}}); throw 1"""
    assert live.error("figma_eval", code=code)["rolledBack"]
    assert not differences(live, before)


ORDINARY = {
    "rename in a loop": """for (const [at, layer] of board.findAll().entries()) {
        layer.name = `Item ${at}`; await pause(); layer.locked = true }""",
    "retype every text": """const texts = figma.currentPage.findAllWithCriteria({types: ["TEXT"]});
        await Promise.all(texts.map(async text => {
        await Promise.all(text.getRangeAllFontNames(0, text.characters.length).map(figma.loadFontAsync));
        text.characters = text.characters.toUpperCase() }))""",
    "embolden words": """const bold = {family: "Inter", style: "Bold"}; await figma.loadFontAsync(bold);
        for (const {start, end} of label.getStyledTextSegments(["fontSize"])) {
          label.setRangeFontName(start, end - 1, bold); await pause(); label.setRangeFills(start, end, ink.paints) }""",
    "build cards": """async function card(title) {
          const frame = Object.assign(figma.createFrame(), {layoutMode: "VERTICAL", paddingTop: 8});
          await pause(); frame.appendChild(Object.assign(figma.createText(), {characters: title}));
          frame.children[0].layoutSizingHorizontal = "FILL"; return frame }
        for (const made of await Promise.all(["A", "B"].map(card))) {
          row.appendChild(made); made.layoutSizingVertical = "FILL" }""",
    "wrap in auto layout": """const wrap = figma.createFrame(); board.appendChild(wrap); wrap.appendChild(c);
        wrap.appendChild(group); await pause(); wrap.layoutMode = "HORIZONTAL"; wrap.itemSpacing = 12; await pause();
        wrap.counterAxisSizingMode = "AUTO"; wrap.paddingLeft = 20""",
    "wrap and resize": """const wrap = figma.createFrame(); wrap.appendChild(c); await pause();
        wrap.resize(400, 300)""",
    "group and move": """const pair = figma.group([plain, vector], figma.currentPage); await pause();
        pair.x += 200; await pause(); pair.resize(300, 300); pair.rotation = 20""",
    "move a group's layer, then the group": "d.x += 30; await pause(); group.x += 100; await pause(); e.y -= 9",
    "move a layer, then resize its frame": "c.x = 30; await pause(); board.resize(300, 40); await pause(); c.y = 0",
    "sort children": """for (const child of [...row.children].sort((p, q) => q.name < p.name ? -1 : 1)) {
        row.appendChild(child); await pause() }""",
    "make tokens and bind them": """const colors = figma.variables.createVariableCollection("Colors");
        const dark = colors.addMode("Dark");
        for (const layer of row.findAll(layer => layer.fills.length === 1)) {
          const token = figma.variables.createVariable(layer.name, colors, "COLOR");
          token.setValueForMode(colors.defaultModeId, layer.fills[0].color); await pause();
          token.setValueForMode(dark, {r: 1, g: 1, b: 1});
          layer.fills = [figma.variables.setBoundVariableForPaint(layer.fills[0], "color", token)] }
        row.setExplicitVariableModeForCollection(colors, dark)""",
    "alias a variable": """const base = figma.variables.createVariable("base", theme, "FLOAT");
        for (const {modeId} of theme.modes) {
          base.setValueForMode(modeId, 40); await pause();
          gap.setValueForMode(modeId, figma.variables.createVariableAlias(base)) }
        gap.scopes = ["GAP"]; row.setBoundVariable("itemSpacing", base)""",
    "make styles and apply them": """const style = Object.assign(figma.createTextStyle(), {name: "H1", fontSize: 40});
        await Promise.all([label, plain].map(text => text.setTextStyleIdAsync(style.id))); await pause();
        style.fontSize = 44; const paint = Object.assign(figma.createPaintStyle(), {paints: ink.paints});
        row.findAll().forEach(layer => layer.setFillStyleIdAsync(paint.id))""",
    "make variants": """const variants = ["On", "Off"].map(state =>
          Object.assign(figma.createComponent(), {name: "State=" + state}));
        const toggle = figma.combineAsVariants(variants, figma.currentPage); await pause();
        toggle.layoutMode = "HORIZONTAL"; const made = toggle.defaultVariant.createInstance(); row.appendChild(made);
        await pause(); made.setProperties({State: "Off"})""",
    "edit a component and its instance": """main.appendChild(figma.createEllipse()); await pause();
        const key = main.addComponentProperty("Dot", "BOOLEAN", true);
        main.children[1].componentPropertyReferences = {visible: key}; await pause();
        copy.setProperties({[key]: false}); labelled.children[1].fills = []; main.children[0].fontSize = 30""",
    "edit an instance, then its component": """copy.children[0].fontSize = 30; await pause();
        main.children[0].characters = "New"; main.children[0].fills = []; await pause(); main.resize(40, 40)""",
    "swap every instance": """for (const each of chip.findAll(layer => layer.type === "INSTANCE").concat(copy)) {
        each.swapComponent(set.children[1]); await pause(); each.children[0].characters = "Swapped" }""",
    "override, then change the variant": """const [each] = chip.children; each.children[0].opacity = 0.4; await pause();
        each.setProperties({Size: "L"}); await pause(); each.resize(30, 30)""",
    "duplicate onto a new page": """const page = figma.createPage(); await figma.setCurrentPageAsync(page);
        for (const layer of [row, board, copy]) { const made = layer.clone(); await pause(); page.appendChild(made) }
        page.appendChild(plain); page.selection = page.children""",
    "an icon from SVG": """const icon = figma.createNodeFromSvg(
          '<svg width="9" height="9"><path d="M0 0L9 9L0 9Z"/></svg>');
        row.insertChild(0, icon); await pause(); icon.rescale(2); figma.flatten(icon.children).name = "Glyph";
        figma.createComponentFromNode(icon)""",
    "a section around frames": """const section = figma.createSection(); section.appendChild(row); await pause();
        section.appendChild(board); section.resizeWithoutConstraints(900, 900); await pause(); section.x = 70""",
    "calls that are not awaited": """row.children.forEach(async layer => {
          layer.opacity = 0.5; await pause(); layer.visible = false });
        helpers.setText(plain, "Later"); helpers.set(board, {fill: "#f00", width: 300});
        a.setFillStyleIdAsync(ink.id)""",
    "helpers and plain writes": """const list = await helpers.createAutoLayout("column", {gap: 8, parent: board});
        await helpers.createText("Title", {parent: list, size: 20});
        await helpers.set(c, {parent: list, width: "fill"});
        c.opacity = 0.5; await helpers.command("clone", {nodeId: list.id}); await pause(); list.paddingLeft = 30""",
    "a scratch layer": """const probe = Object.assign(figma.createText(), {characters: "Measure"}); await pause();
        a.resize(probe.width, probe.height); probe.remove(); const twin = row.clone(); twin.children[0].remove()""",
    "hug, then fill": """a.layoutSizingVertical = "FILL"; await pause(); row.resize(600, 200); await pause();
        label.layoutSizingHorizontal = "FILL"; await pause(); row.layoutSizingHorizontal = "HUG"; a.visible = false""",
    "replace a layer": "const made = figma.createEllipse(); row.insertChild(0, made); await pause(); a.remove()",
    "detach and ungroup": "copy.detachInstance().name = 'Loose'; await pause(); figma.ungroup(group); d.x = 3",
}
WITHOUT_OPPOSITE = {
    "override, then change the variant": "swapped",
    "replace a layer": "deleted",
    "detach and ungroup": "detached",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_script_that_throws_leaves_nothing_or_says_what(live, design, name):
    live.rig.configure(drop_events=False, event_delay=60_000)
    before, seq = live.rig.dump(), live.call("figma_changes").json["seq"]
    code = f"{design}const pause = () => new Promise(go => setTimeout(go, 2));\n{ORDINARY[name]}; throw 'boom'"
    error = failure(live, code)
    live.rig.configure(event_delay=100)
    assert error["message"].startswith("boom") and "spared" not in error, error
    if error["rolledBack"]:
        assert not differences(live, before)
    else:
        assert WITHOUT_OPPOSITE[name] in str(error["remains"])
    live.rig.flush_events()
    assert live.call("figma_changes", since=seq).json["changes"] == []

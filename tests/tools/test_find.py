"""The selector engine, figma_find and the reading commands, in a simulated file."""

import base64
import json
import random
import re
from pathlib import Path

import pytest

from figloop.core.results import TEXT_BUDGET
from figloop.tools.table.selector_help import topics

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

SHOP = """
const ids = {};
const add = (node, parent, name, values) => {
  parent.appendChild(node);
  ids[name] = node.id;
  return Object.assign(node, values, {name});
};
const page = figma.currentPage;
const parts = add(figma.createPage(), figma.root, "Parts");
const button = add(figma.createComponent(), parts, "Button");
add(figma.createText(), button, "Label", {characters: "Buy now"});
const shop = add(figma.createFrame(), page, "Shop");
const first = add(figma.createFrame(), shop, "Card 1", {fills: [figma.util.solidPaint("#ff0000")], opacity: 0.3});
add(figma.createText(), first, "Title", {characters: "Cafe\\u0301 au\\u00a0lait", fontSize: 24});
add(figma.createText(), first, "Price (USD)", {characters: "$4.50"});
add(button.createInstance(), first, "Order");
const second = add(figma.createFrame(), shop, "Card 2", {visible: false});
add(figma.createText(), second, "Note", {characters: "filler ".repeat(100) + "needle" + " filler".repeat(100)});
add(figma.createEllipse(), second, 'A "]" b', {locked: true});
add(figma.createRectangle(), page, "Photo");
return ids;
"""


@pytest.fixture(scope="module")
def ids(live):
    return live.rig.person(SHOP)


def names(live, **arguments):
    return [hit["name"] for hit in live.call("figma_find", **arguments).json["hits"]]


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("frame", ["Shop", "Card 1", "Card 2"]),
        ("[name=Card 1]", ["Card 1"]),
        ("[name=card 1]", []),
        ("[name='card 1' i]", ["Card 1"]),
        ('[name="A \\"]\\" b"]', ['A "]" b']),
        ("[name^=Card]", ["Card 1", "Card 2"]),
        ("[name$=(USD)]", ["Price (USD)"]),
        ("[ name *= ot ]", ["Note", "Photo"]),
        (r"[name=/^card [2-9]$/i]", ["Card 2"]),
        ("FRAME[name!=Shop]", ["Card 1", "Card 2"]),
        ("[name=Card 1] TEXT", ["Title", "Price (USD)", "Label"]),
        ("[name=Card 1]>TEXT", ["Title", "Price (USD)"]),
        ("[name=Shop] > * > INSTANCE TEXT", ["Label"]),
        ("PAGE > *", ["Shop", "Photo"]),
        ("* > RECTANGLE", []),
        ("rect , ELLIPSE, ellipse", ['A "]" b', "Photo"]),
        ("TEXT:not(INSTANCE *, [name=Note])", ["Title", "Price (USD)"]),
        (":is(INSTANCE, ELLIPSE):last-child", ["Order", 'A "]" b']),
        ("[name=Card 1] > :nth-child(2)", ["Price (USD)"]),
        ("[name=Card 1] > :nth-child(odd)", ["Title", "Order"]),
        ("[name=Card 1] > :nth-child(-n + 2)", ["Title", "Price (USD)"]),
        ("[name=Card 1] > :nth-last-child(3)", ["Title"]),
        ("[text=Café au lait]", ["Title"]),
        ("[fontSize>12]", ["Title"]),
        ("[opacity=0.3]", ["Card 1"]),
        ("[opacity>0.3][name^=Card]", ["Card 2"]),
        ("[fill=#F00]", ["Card 1"]),
        ("[visible=false], [locked]", ["Card 2", 'A "]" b']),
        ("[of=Button] TEXT", ["Label"]),
        ("[name=card 1 i]", ["Card 1"]),
        ("[size=24][font=Inter][color=#000][width=hug]", ["Title"]),
        ("[hidden], [layout]", ["Card 2"]),
        ("FRAME:has(ELLIPSE)", ["Shop", "Card 2"]),
        ("FRAME:has(> ELLIPSE)", ["Card 2"]),
        (":has(> FRAME:has(> INSTANCE))", ["Shop"]),
    ],
)
def test_selectors(live, ids, selector, expected):
    assert names(live, selector=selector) == expected


@pytest.mark.parametrize(
    "selector",
    [
        "Card",
        "TEXT >",
        "TEXT,",
        "[name=x",
        '[name="x]',
        ":not([nmae=x])",
        "[name*=]",
        "[width>wide]",
        ":hover",
        "[visible!=ture]",
        "[fill!=white]",
        "[layout!=flex]",
        "[opacity!=half]",
        ":has(FRAME > TEXT)",
        ":has(" * 50 + "*" + ")" * 50,
        ":prop(" + " " * 1900 + "x",
        ":not(TEXT",
        ":nth-child(x)",
        "#",
        "TEXT)",
        ":not(" * 50 + "*" + ")" * 50,
        "* " * 5000,
    ],
    ids=lambda selector: selector[:20],
)
def test_a_bad_selector_is_refused_with_its_place(live, selector):
    error = live.error("figma_find", selector=selector)
    assert error["code"] == "BAD_SELECTOR"
    assert re.search(r"at \d+", error["message"])


def random_texts(pieces, count, longest):
    chance = random.Random(7)
    return ["".join(chance.choices(pieces, k=chance.randint(1, longest))) for _ in range(count)]


def test_any_text_is_a_selector_or_a_clear_refusal(live, ids):
    pieces = [*"[]():,>#*^$=!/\\\"' i1n", "TEXT", "name", ":not(", ":nth-child(", "[name=", "[width>", "constructor"]
    outcomes = live.eval(f"""
        const outcomes = new Set();
        for (const selector of {json.dumps(random_texts(pieces, 1500, 7))}) {{
          const message = await helpers.query(selector).then(() => "ok", (error) => error.message);
          outcomes.add(message.split(" ", 2).join(" "));
        }}
        return [...outcomes];
    """)
    assert {"ok", "In the"} <= set(outcomes) <= {"ok", "In the", "The pattern"}


def test_patterns_match_as_the_sandboxs_own_engine_does(open_live):
    pieces = [*"aabB.|*+?^$() ", "(?:", "[ab]", "[^a]", r"\d", r"\b", r"\B", "{2}", "{1,2}", "{2,}", "*?", "(a|b)", "{"]
    result = open_live().eval(f"""
        const layers = {json.dumps(random_texts("aabB1 {", 12, 6))}
          .map((name) => Object.assign(figma.createFrame(), {{name}}));
        const wrong = [];
        let compared = 0;
        for (const source of {json.dumps(random_texts(pieces, 700, 6))}) {{
          const flags = compared % 2 ? "i" : "";
          let native;
          try {{ native = new RegExp(source, flags); }} catch (invalid) {{ continue; }}
          const found = await helpers.query(`[name=/${{source}}/${{flags}}]`);
          const expected = layers.filter((layer) => native.test(layer.name));
          if (String(found.map((layer) => layer.id)) !== String(expected.map((layer) => layer.id))) wrong.push(source);
          compared++;
        }}
        return {{compared, wrong}};
    """)
    assert result["wrong"] == []
    assert result["compared"] > 250


def test_runaway_patterns_and_selectors_come_back(open_live):
    live = open_live()
    live.rig.person("""
        let parent = figma.currentPage;
        for (let level = 0; level < 60; level++) {
          const frame = Object.assign(figma.createFrame(), {name: "a".repeat(200) + "!"});
          parent.appendChild(frame);
          parent = frame;
        }
        let seed = 1;
        parent.name = Array.from({length: 20000}, () => "ab"[(seed = (seed * 48271) % 2147483647) % 2]).join("") + "!";
    """)
    for pattern in ("(a+)+$", "^(a|aa)*$", "(.*){20}x", "a*a*a*a*a*a*a*a*c"):
        assert names(live, name=pattern) == []
    assert names(live, selector="TEXT " + "* " * 30) == []
    for pattern in ("((a{99}){99}){99}", "(){999999999}", r"(a*)*\1b!!", "(?=(a+)+$)", "a[ab]{300}c"):
        assert live.error("figma_find", name=pattern)["code"] == "BAD_PATTERN"
    deepest = live.call("figma_find", name="^[ab]*b").json["hits"][0]
    assert deepest["name"].endswith("…")
    assert " > … > " in deepest["path"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"name": "card"}, ["Card 1", "Card 2"]),
        ({"name": "^(shop|photo)$"}, ["Shop", "Photo"]),
        ({"name": "/card/"}, []),
        ({"name": "*ard*2"}, ["Card 2"]),
        ({"name": "Price (USD)"}, ["Price (USD)"]),
        ({"name": "Price ("}, ["Price (USD)"]),
        ({"text": "$4.50"}, ["Price (USD)"]),
        ({"text": "CAFÉ au lait"}, ["Title"]),
        ({"type": "ellipse, Instance"}, ["Order", 'A "]" b']),
        ({"type": "TEXT", "name": "t", "selector": "[name=Card 1] *"}, ["Title"]),
        ({"type": "INSTANCE", "name": "", "allPages": False}, ["Order"]),
        ({"text": "buy", "allPages": True}, ["Label", "Label"]),
        ({"type": "COMPONENT", "page": "parts"}, ["Button"]),
        ({"type": "PAGE", "name": "part"}, ["Parts"]),
    ],
)
def test_shorthands(live, ids, arguments, expected):
    assert names(live, **arguments) == expected


def test_words_and_component_properties_are_found_as_an_agent_would_type_them(open_live):
    live = open_live()
    variants = "".join(f"<component Size={size}><text>It\u2019s<br/>{size}</text></component>" for size in "SL")
    live.call("figma_build", markup=f"<component-set name=Chip>{variants}</component-set>")
    live.call("figma_build", markup="<instance of=Chip name=Small Size=S/><instance of=Chip name=Large Size=L/>")
    assert names(live, selector=':prop(size = "l")') == ["Large"]
    assert live.call("figma_find", text="it's l").json["total"] == 2
    assert ":prop(Variant=" in live.error("figma_find", selector="[Variant=Primary]")["hint"]


def test_a_hit_has_its_path_and_shows_the_match(live, ids):
    (hit,) = live.call("figma_find", text="needle").json["hits"]
    assert (hit["id"], hit["path"], hit["hidden"]) == (ids["Note"], "Page 1 > Shop > Card 2", True)
    assert re.fullmatch("….*needle.*…", hit["text"])


def test_a_search_below_layers_finds_each_once_and_its_ids_work(live, ids):
    hits = live.call("figma_find", type="TEXT", nodeId=[ids["Card 1"], ids["Order"]]).json["hits"]
    assert [hit["name"] for hit in hits] == ["Title", "Price (USD)", "Label"]
    assert "Buy now" in live.call("figma_metadata", nodeId=hits[-1]["id"]).text
    assert names(live, selector="#" + hits[-1]["id"]) == ["Label"]


def test_mistakes_are_explained(live, ids):
    assert "allPages" in live.call("figma_find", type="COMPONENT").json["note"]
    assert "selector" in live.error("figma_find")["hint"]
    assert "COMPONENT_SET" in live.error("figma_find", type="Buton")["hint"]
    assert "Parts" in live.error("figma_find", type="TEXT", page="Prats")["hint"]
    assert live.error("figma_find", name="*nothing[")["code"] == "BAD_PATTERN"
    assert live.error("figma_find", type="TEXT", nodeId=ids["Shop"], allPages=True)["code"] == "BAD_ARGUMENT"
    assert live.error("figma_edit", selector="STAR", set={"opacity": 0.5})["code"] == "NO_MATCH"


def test_pages_of_hits_fit_the_budget_and_miss_nothing(open_live):
    live = open_live()
    made = live.rig.person(
        "return Array.from({length: 700}, () => Object.assign(figma.createFrame(), {name: 'x'.repeat(99)}).id)"
    )
    live.rig.stats(reset=True)
    found, offset = [], 0
    while offset is not None:
        answer = live.call("figma_find", type="FRAME", limit=1000, offset=offset)
        assert len(answer.text) <= TEXT_BUDGET
        found += [hit["id"] for hit in answer.json["hits"]]
        offset = answer.json.get("nextOffset")
    assert found == made
    assert live.rig.stats()["exports"] == 0
    assert live.command("get_page_layers", offset=300, limit=5)["nextOffset"] == 305


def test_figjam_text_is_found(open_live):
    live = open_live(editor="figjam", options={"unknown_member": "throw", "table_children": True})
    live.rig.person("""
        figma.createSticky().text.characters = "Ship it";
        figma.createShapeWithText().text.characters = "Ship when?";
        figma.createCodeBlock().code = "ship()";
        figma.createTable(2, 2).cellAt(1, 1).text.characters = "Shipped";
        figma.createSticky().text.characters = "Other";
    """)
    hits = live.call("figma_find", text="ship").json["hits"]
    assert [hit["type"] for hit in hits] == ["STICKY", "SHAPE_WITH_TEXT", "CODE_BLOCK", "TABLE"]
    assert len(names(live, name="*")) == 5
    assert live.call("figma_changes").json["seq"]


def test_a_layer_that_figma_will_not_read_costs_only_itself(live, ids):
    label = live.call("figma_find", name="Label").json["hits"][0]["id"]
    live.rig.configure(stale_layers=[label])
    try:
        for query in ({"name": "Title"}, {"text": "lait"}, {"selector": "[of=Button], [name=Title]:not(INSTANCE *)"}):
            found = live.call("figma_find", **query).json
            assert found["hits"][0]["name"] == "Title"
            assert "1 layer(s) inside instances" in found["warning"]
    finally:
        live.rig.configure(stale_layers=[])
    assert "warning" not in live.call("figma_find", name="Title").json


def test_the_helpers_query_and_page(live, ids):
    found = live.eval(f"""
        const [parts, card] = [await helpers.page("Parts"), await helpers.node("{ids["Card 2"]}")];
        const lists = [await helpers.query("TEXT", parts), await helpers.query(card, "TEXT"),
          await helpers.query("ELLIPSE", card.id), await helpers.query("COMPONENT", figma.root)];
        return lists.map((list) => list.map((layer) => layer.name));
    """)
    assert found == [["Label"], ["Note"], ['A "]" b'], ["Button"]]


def test_the_help_names_every_attribute(live):
    attributes = re.search(r"Attributes: ([\w ]+)", live.error("figma_find", selector="[x1]")["hint"])[1].split()
    assert set(attributes) <= set(re.findall(r"\w+", topics()["selectors"]))
    assert ":nth-child" in live.call("figma_help", topic="selectors").text


def test_page_layers_and_top_frame(live, ids):
    assert [layer["name"] for layer in live.command("get_page_layers")["layers"]] == ["Shop", "Photo"]
    assert live.command("get_page_layers", page="Parts")["layers"][0]["width"] == 100
    assert live.command("get_top_frame", nodeId=ids["Title"])["id"] == ids["Shop"]
    assert (
        "in no frame"
        in live.attempt("figma_batch", commands=[{"command": "get_top_frame", "params": {"id": ids["Photo"]}}]).text
    )


def test_fonts_are_listed_by_family(live):
    (inter,) = [font for font in live.command("list_fonts", family="inter")["fonts"] if font["family"] == "Inter"]
    assert {"Regular", "Semi Bold"} <= set(inter["styles"])
    assert live.command("list_fonts", family="no such font") == {"total": 0, "fonts": []}


def test_the_selections_colors(live, ids):
    live.rig.person(f"figma.currentPage.selection = [await figma.getNodeByIdAsync('{ids['Card 1']}')]")
    assert {"color": "#ff0000"} in live.command("get_selection_colors")["colors"]


def test_an_image_fill_is_saved_byte_for_byte_and_never_over_a_file(live, ids, tmp_path):
    live.rig.person(f"""
        const imageHash = figma.createImage(figma.base64Decode("{PIXEL}")).hash;
        (await figma.getNodeByIdAsync("{ids["Photo"]}")).fills = [{{type: "IMAGE", imageHash, scaleMode: "FILL"}}];
    """)
    saved = live.command("get_image", nodeId=ids["Photo"], out=str(tmp_path))
    assert Path(saved["path"]) == tmp_path / "Photo.png"
    assert Path(saved["path"]).read_bytes() == base64.b64decode(PIXEL)
    for params, cause in (
        ({"id": ids["Photo"], "out": saved["path"]}, "already exists"),
        ({"id": ids["Photo"], "out": str(tmp_path / "a.jpg")}, ".png"),
        ({"id": ids["Shop"]}, "no image fill"),
    ):
        answer = live.attempt("figma_batch", commands=[{"command": "get_image", "params": params}])
        assert answer.is_error
        assert cause in answer.text


def test_reactions_and_export_settings(live, ids):
    live.rig.person(f"""
        const card = await figma.getNodeByIdAsync("{ids["Card 1"]}");
        await card.setReactionsAsync([{{trigger: {{type: "ON_CLICK"}}, actions: [{{type: "BACK"}}]}}]);
        card.exportSettings = [{{format: "SVG"}}];
    """)
    (card,) = live.command("get_reactions", selector="*")
    assert card["reactions"] == [{"trigger": {"type": "ON_CLICK"}, "actions": [{"type": "BACK"}]}]
    settings = live.command("get_export_settings", nodeId=[ids["Card 1"], ids["Shop"]])
    assert [[one["format"] for one in layer["exportSettings"]] for layer in settings] == [["SVG"], []]


def test_a_text_of_several_colours_matches_each_of_them(open_live):
    live = open_live()
    live.rig.person("""const text = Object.assign(figma.createText(), {name: "Both", characters: "ab"});
        text.setRangeFills(1, 2, [figma.util.solidPaint("#ff0000")]);""")
    for selector in ("[color=#f00]", "[color=#000]", "[fill=#f00]", "[color!=#00f]"):
        assert names(live, selector=selector) == ["Both"]
    for selector in ("[color=#00f]", "[color!=#f00]"):
        assert names(live, selector=selector) == []

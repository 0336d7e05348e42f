"""The fixes of raw-value reach every part of a layer, and bind only what still has the token's value."""

import json

import pytest

TOKENS = ":root { --brand: #0f766e; --ink: #1f2937; --radius-s: 2px; --space-m: 12px }"
CARD = """
<column name=Booking width=300 gap=12 padding="12 20" fill=#fff>
 <text name=Title size=20 color=#1f2937>Who is coming?</text>
 <text name=Terms size=16 color=#1f2937>Read <span color=#0f766e>the terms</span><span color=#eeeeee> *</span></text>
 <rect name=Button width=80 height=30 fill=#0f766e radius=2/>
 <rect name=Tab width=80 height=30 fill=#fff radius="2 0 9 2" effects="0 2 0 1 #0f766e, 0 1 2 #00000033"/>
 <rect name=Hero width=80 height=30 fill="linear-gradient(90deg, #0f766e, #ffffff00), #1f2937"/>
 <rect name=Wash width=80 height=30 fill=#0f766e80/>
</column>"""


@pytest.fixture
def live(open_live):
    """A file for each test, since the check reads the whole page and all variables."""
    return open_live()


@pytest.fixture
def card(live):
    live.command("import_tokens", text=TOKENS, collection="Theme")
    return live.call("figma_build", markup=CARD).json["names"]


def fixes(live):
    findings = live.call("figma_check").json["findings"]
    return [command for finding in findings if finding["rule"] == "raw-value" for command in finding.get("fix", ())]


def read(live, node_id):
    return live.call("figma_metadata", nodeId=node_id, repeats=False).text


def test_words_shadows_stops_stacked_paints_and_single_corners_follow_a_new_brand(live, card):
    before = live.rig.dump()
    live.call("figma_batch", commands=fixes(live))
    assert fixes(live) == []
    live.command(
        "import_tokens", text=":root { --brand: #7c3aed; --ink: #3b0764; --radius-s: 4px }", collection="Theme"
    )
    rebranded = read(live, card["Booking"])
    assert "#1f2937" not in rebranded and rebranded.count("#0f766e") == rebranded.count("#0f766e80") == 1
    assert "<span color=#eeeeee> *</span>" in rebranded
    assert 'radius="$radius-s(4) 0 9 $radius-s"' in read(live, card["Tab"])
    assert 'effects="0 2 0 1 $brand(#7c3aed), 0 1 2 #00000033"' in read(live, card["Tab"])
    live.call("figma_history", action="undo", count=2)
    assert live.rig.dump() == before


def test_a_fix_keeps_what_the_person_changed_since_the_check(live, card):
    commands = fixes(live)
    live.rig.person("""
        const [title, , button] = figma.currentPage.findChild((node) => node.name === "Booking").children;
        await figma.loadFontAsync(title.fontName);
        title.setRangeFills(0, 3, [figma.util.solidPaint("#ff0000")]);
        Object.assign(button, {fills: [figma.util.solidPaint("#e54d1a")], cornerRadius: 15});
        button.parent.itemSpacing = 30;
    """)
    results = live.call("figma_batch", commands=commands).json["results"]
    assert "fill=#e54d1a radius=15" in read(live, card["Button"])
    assert "<span color=#ff0000>Who</span>" in read(live, card["Title"]) and "$ink" in read(live, card["Title"])
    assert 'gap=30 padding="$space-m(12) 20"' in read(live, card["Booking"])
    assert {layer for result in results for layer in result.get("unmatched", ())} == {card["Button"]}


def test_a_style_is_applied_only_to_layers_that_still_look_like_it(live):
    live.command("set_style", style="Lead", set={"size": 20})
    live.command("set_style", style="Wall", set={"fill": "#eeddcc"})
    pair = "<column name=Pair fill=#eeddcc><text size=20>Hello</text></column>"
    changed, same = live.call("figma_build", markup=pair * 2).json["ids"]
    commands = fixes(live)
    live.rig.person("""
        const frame = figma.currentPage.findChild((node) => node.name === "Pair");
        await figma.loadFontAsync(frame.children[0].fontName);
        frame.children[0].fontSize = 24;
        frame.fills = [figma.util.solidPaint("#ffffff")];
    """)
    live.call("figma_batch", commands=commands)
    assert "style" not in read(live, changed) and "size=24" in read(live, changed)
    assert 'fill-style="Wall"' in read(live, same) and ' style="Lead"' in read(live, same)


@pytest.mark.parametrize("order", [1, -1])
def test_a_fix_for_contrast_wins_over_a_binding_in_either_order(live, order):
    live.command("import_tokens", text=":root { --mist: #cccccc }", collection="Theme")
    built = live.call("figma_build", markup="<column name=Card fill=#fff><text color=#cccccc>Faint</text></column>")
    findings = live.call("figma_check", nodeId=built.json["id"]).json["findings"]
    assert [finding["rule"] for finding in findings] == ["contrast", "raw-value"]
    live.call("figma_batch", commands=[command for finding in findings[::order] for command in finding["fix"]])
    assert live.call("figma_check", nodeId=built.json["id"]).json["findings"] == []


@pytest.mark.parametrize("wanted", [{}, {"width": "$space-m"}, {"fill": "#0f766e"}, {"gap": "$brand"}, {"fill": 3}])
def test_what_cannot_be_bound_is_refused(live, card, wanted):
    before = live.rig.dump()
    command = {"command": "bind_matching", "params": {"nodeId": card["Booking"], "set": wanted}}
    assert live.error("figma_batch", commands=[command])["code"] in ("BAD_ARGUMENT", "NOT_FOUND", "WRONG_TYPE")
    assert live.rig.dump() == before


def test_a_vector_too_large_for_an_icon_may_take_a_background_colour(live):
    live.command("import_tokens", text=":root { --bg: #f4f5f7; --icon: #525f7f }", collection="Theme")
    markup = """<column>
     <vector name=Wedge width=1280 height=50 fill=#f4f5f7 path="M1280 0L1280 50L0 50Z"/>
     <vector name=Large width=96 height=96 fill=#525f7f path="M96 0L96 96L0 96Z"/>
     <vector name=Small width=16 height=16 fill=#f4f5f7 path="M16 0L16 16L0 16Z"/>
    </column>"""
    names = live.call("figma_build", markup=markup).json["names"]
    live.call("figma_batch", commands=fixes(live))
    assert "fill=$bg" in read(live, names["Wedge"]) and "fill=$icon" in read(live, names["Large"])
    assert "$" not in read(live, names["Small"])


def test_tints_of_a_token_are_reported_with_the_token_that_makes_them_follow(live):
    live.command("import_tokens", text=":root { --brand: #0f766e; --black: #000000 }", collection="Theme")
    markup = """<column name=Tints>
     <rect width=80 height=30 fill=#0f766e1a effects="0 1 2 #00000033"/>
     <rect width=80 height=30 fill="linear-gradient(#0f766e66, #ffffff)" effects="0 4 12 #0f766e1a"/>
    </column>"""
    root = live.call("figma_build", markup=markup).json["id"]
    [finding] = live.call("figma_check", rules="raw-value").json["findings"]
    assert "$brand" in finding["message"] and "rgba({brand}, 0.1)" in finding["message"]
    assert [layer["measured"] for layer in finding["layers"]] == ["fill at 0.1", "fill at 0.4, effects at 0.1"]

    def import_brand(brand):
        values = {"brand": brand, "brand-10": "rgba({brand}, 0.1)", "brand-40": "rgba({brand}, 0.4)"}
        tokens = {name: {"$type": "color", "$value": value} for name, value in values.items()}
        live.command("import_tokens", text=json.dumps(tokens), collection="Theme")

    import_brand("#0f766e")
    live.call("figma_batch", commands=fixes(live))
    assert live.call("figma_check", rules="raw-value").json["findings"] == []
    import_brand("#7c3aed")
    assert "#0f766e" not in read(live, root)


def test_icons_of_one_colour_take_a_text_variable_if_its_scopes_allow(live):
    live.command("import_tokens", text=":root { --text-muted: #869ab8; --text-only: #1b2a4e }", collection="Theme")
    live.command("set_variable", variable="text-only", scopes=["TEXT_FILL"])
    shape = 'width=16 height=16 path="M16 0L16 16L0 16Z"'
    markup = f"""<row name=Icons>
     <vector name=Filled {shape} fill=#869ab8/>
     <vector name=Outlined {shape} stroke=#869ab8/>
     <vector name=Scoped {shape} fill=#1b2a4e/>
     <frame width=16 height=16 layout=none><vector name=Flag {shape} fill=#869ab8/><vector {shape} fill=#f00/></frame>
     <rect name=Panel width=16 height=16 fill=#869ab8 stroke=#869ab8/>
    </row>"""
    names = live.call("figma_build", markup=markup).json["names"]
    live.call("figma_batch", commands=fixes(live))
    bound = [name for name in ("Filled", "Outlined", "Scoped", "Flag", "Panel") if "$text" in read(live, names[name])]
    assert bound == ["Filled", "Outlined"]


def test_a_layer_that_is_bound_only_in_part_says_which_properties_were_left(live, card):
    tokens = {"fill": "$brand", "radius": "$radius-s"}
    live.rig.person('figma.currentPage.findOne((node) => node.name === "Button").cornerRadius = 15')
    result = live.command("bind_matching", nodeId=[card["Button"], card["Wash"]], set=tokens)
    assert (result["bound"], result["unmatched"]) == (1, [card["Wash"]])
    assert result["unmatchedProperties"] == {"radius": [card["Button"]]}


def test_a_frame_is_bound_with_the_layers_inside_it(live, card):
    before = live.rig.dump()
    result = live.command("bind_matching", nodeId=card["Booking"], set={"fill": "$brand", "gap": "$space-m"})
    assert result == {"bound": 3}
    assert all("$brand" in read(live, card[name]) for name in ("Button", "Hero"))
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before


def test_an_instance_inherits_the_binding_of_a_component_in_the_same_frame(live, card):
    live.call("figma_build", markup="<component name=Chip><rect width=9 height=9 fill=#0f766e/></component>")
    sheet = live.call("figma_build", markup="<column name=Sheet><instance of=Chip/></column>").json["id"]
    live.command("append", selector="COMPONENT", parentId=sheet)
    assert live.command("bind_matching", nodeId=sheet, set={"fill": "$brand"}) == {"bound": 1}


def test_a_fix_for_a_frame_leaves_the_layers_inside_it_alone(live):
    live.command("import_tokens", text=":root { --bg: #f4f5f7 }", collection="Theme")
    icon = '<vector name=Icon width=16 height=16 fill=#f4f5f7 path="M16 0L16 16L0 16Z"/>'
    names = live.call("figma_build", markup=f"<column name=Panel padding=40 fill=#f4f5f7>{icon}</column>").json["names"]
    live.call("figma_batch", commands=fixes(live))
    assert "$bg" in read(live, names["Panel"]) and "$" not in read(live, names["Icon"])

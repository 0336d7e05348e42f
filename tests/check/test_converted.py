"""Screens as auto_layout leaves them: groups around frames, shapes for backgrounds, and hand-placed instances."""

import pytest

ARROW = "<frame name=Mark x=200 y=10 size=20><polygon x=4 y=4 size=12 fill=#000/></frame>"
BACK = "<rect name=Back position=absolute x=0 y=0 width=%d height=%d constraints=stretch fill=%s/>"


def phone(live, layers):
    markup = f"<column name=Phone width=375 min-height=812 clip fill=#fff>{layers}</column>"
    return live.call("figma_build", markup=markup).json["names"]


def findings(live, names, rules="layout"):
    return live.call("figma_check", nodeId=names["Phone"], rules=rules).json["findings"]


def fixes(found):
    return [command for finding in found for command in finding.get("fix", ())]


def box(live, layer):
    return live.rig.person(f"return (await figma.getNodeByIdAsync({layer!r})).absoluteBoundingBox")


def test_contrast_is_measured_where_the_letters_show(live):
    title = "<text size=20 color=#fff width=hug>Von London nach York Hauptbahnhof und wieder zurück</text>"
    names = phone(live, f"<column width=375 height=80 padding=16>{BACK % (375, 80, '#123')}{title}</column>")
    assert findings(live, names, "contrast") == []


TABS = "".join(
    f"<column align=center><rect size=24 fill=#000/><text>Verbindungssuche {n}</text></column>" for n in "ABCD"
)
LABELS = "<text size=14>Voraussichtlich verspätet</text><text name=Last size=14>Standardfahrkarte zweiter Klasse</text>"


@pytest.mark.parametrize(
    "layers",
    [
        f"<row width=fill justify=space-between>{TABS}</row>",
        f"<group width=fill><row width=375 justify=space-between>{TABS}</row></group>",
        "<text size=44 width=fill>Donaudampfschifffahrt</text>",
    ],
)
def test_no_fix_widens_a_screen_or_wraps_its_bar(live, layers):
    names = phone(live, layers)
    found = findings(live, names)
    assert found
    assert fixes(found) == []


def test_a_label_that_wraps_in_a_spread_row_keeps_its_side_and_a_gap(live):
    names = phone(live, f"<row width=fill padding=24 justify=space-between>{LABELS}</row>")
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []
    assert "text-align=right" in live.call("figma_metadata", nodeId=names["Last"]).text


def test_an_edit_in_a_group_warns_of_what_the_group_pushes_out(live):
    inner = "<group><column width=200><text name=Words>One</text></column></group>"
    names = phone(live, f"<column width=fill height=40 clip fill=#eee>{inner}<rect size=20 fill=#000/></column>")
    assert "cut off" in live.call("figma_edit", nodeId=names["Words"], set={"text": "One\nTwo"}).json["warnings"][0]


@pytest.mark.parametrize(("paint", "back"), [(" fill=#eee", ""), ("", BACK % (375, 240, "#eee"))])
def test_a_caption_that_outgrows_its_column_into_the_cards_padding_is_reported(live, paint, back):
    caption = "<text name=Caption size=13 width=hug text-align=left>Change</text>"
    cover = f"<column width=180 align=center><rect size=180 fill=#fa3/>{caption}</column>"
    names = phone(live, f"<row width=375 height=240 padding=24{paint}>{back}{cover}</row>")
    words = {"Change": "Titelbild der Sendung austauschen"}
    assert live.command("replace_text", nodeId=names["Phone"], map=words)["overflows"]
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []
    assert (
        live.rig.person(f"return (await figma.getNodeByIdAsync({names['Caption']!r})).textAlignHorizontal") == "CENTER"
    )


BUTTON = """<component name=Button width=343 height=50><rect name=Plate width=343 height=50 fill=#24c/>
<text name=Label x=146 y=16 color=#fff>Continue</text></component>"""


def test_an_instance_whose_layers_stay_behind_as_it_fills_is_reported_and_fixed(live):
    live.call("figma_build", markup=BUTTON)
    names = phone(live, "<column width=fill padding=16><instance name=Buy of=Button width=fill/></column>")
    live.call("figma_edit", nodeId=names["Buy"] + "/Label", set={"text": "Buy"})
    assert findings(live, names) == []
    assert "do not stretch" in live.call("figma_edit", nodeId=names["Phone"], set={"width": 430}).json["warnings"][0]
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []
    plate, label = (
        box(live, one)
        for one in live.rig.person(f"""
        return (await figma.getNodeByIdAsync({names["Buy"]!r})).children.map((child) => child.id)""")
    )
    assert plate["width"] == 398
    assert label["x"] - plate["x"] == pytest.approx(146 + (398 - 343) / 2, abs=1)


def test_the_fix_for_a_group_that_is_too_wide_reaches_the_frame_in_it(live):
    words = "<text>Far too long for this screen to hold it on a single line, so that it has to wrap</text>"
    names = phone(live, f"<group><row padding=12 fill=#eee>{words}</row></group>")
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []


def test_a_fix_for_several_instances_names_their_components_layer_once(live):
    live.call("figma_build", markup=BUTTON.replace("name=Button", "name=Twice"))
    names = phone(live, f"<column width=fill padding=16>{'<instance of=Twice width=fill/>' * 2}</column>")
    live.call("figma_edit", nodeId=names["Phone"], set={"width": 430})
    listed = [fix["params"]["nodeId"] for fix in fixes(findings(live, names))]
    assert listed and all(len(ids) == len(set(ids)) for ids in listed)


def card_with_arrow(live, paint, back):
    words = "<row gap=12><ellipse size=40 fill=#ccd/><text name=Role size=14>Coach</text></row>"
    arrow = "<frame size=20><polygon x=4 y=4 size=12 fill=#000/></frame>"
    card = f"<row width=300 padding=12 justify=space-between align=center{paint}>{back}{words}{arrow}</row>"
    return phone(live, card)


@pytest.mark.parametrize(("paint", "back"), [(" fill=#eee", ""), ("", BACK % (300, 64, "#eee"))])
@pytest.mark.parametrize(
    ("words", "rule"),
    [("Leitende Trainerin für Ausdauer und Kraft", "overflow"), ("Leitende Trainerin für Ausdauersport", "overlap")],
)
def test_a_label_that_leaves_its_card_or_runs_under_its_arrow_is_reported(live, paint, back, words, rule):
    names = card_with_arrow(live, paint, back)
    assert findings(live, names) == []
    assert live.command("replace_text", nodeId=names["Phone"], map={"Coach": words}).get("overflows")
    assert rule in [finding["rule"] for finding in findings(live, names)]
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []


def test_centred_words_that_stay_behind_as_their_instance_fills_are_reported_and_fixed(live):
    day = "<text x=0 y=10 width=104 text-align=center>Mon</text>"
    live.call("figma_build", markup=f"<component name=Slot width=104 height=40 fill=#eee>{day}</component>")
    names = phone(live, "<row width=134><instance name=First of=Slot width=fill/></row>")
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []
    assert live.rig.person(f"return (await figma.getNodeByIdAsync({names['First']!r})).children[0].width") == 134


@pytest.mark.parametrize("icon", ["<ellipse name=Mark x=200 y=10 size=20 fill=#ccd/>", ARROW])
def test_a_hand_placed_label_that_grows_into_an_icon_is_reported(live, icon):
    title = "<text x=16 y=11 size=15>Card</text>"
    main = live.call("figma_build", markup=f"<component name=Method width=300 height=40>{title}{icon}</component>")
    names = phone(live, f"<instance of='Method#{main.json['id']}'/>")
    assert findings(live, names) == []
    reply = live.command("replace_text", nodeId=names["Phone"], map={"Card": "Firmenkreditkarte der Verwaltung"})
    (overflow,) = reply["overflows"]
    assert overflow["name"] == "Mark" and "text" not in overflow
    assert [finding["rule"] for finding in findings(live, names)] == ["overlap"]


@pytest.mark.parametrize(
    "box",
    ["<column width=100 padding=8 fill=#eee>%s</column>", "<row width=130 padding=8 fill=#eee><rect size=20/>%s</row>"],
)
def test_the_fix_for_a_word_that_is_too_long_does_not_break_it(live, box):
    names = phone(live, box % "<text size=14 width=hug>Datenschutzerklärung</text>")
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []


@pytest.mark.parametrize("title", ["Basics", "Spanisch für Anfängerinnen und Anfänger"])
def test_a_grouped_button_at_the_right_of_a_card_follows_as_the_instance_fills(live, title):
    button = "<group><rect x=184 y=20 width=80 height=34 fill=#ccd/><text x=207 y=30>Book</text></group>"
    parts = f"<rect x=0 y=0 width=280 height=70 fill=#eee/>{button}<text x=16 y=0 size=15>{title}</text>"
    main = live.call("figma_build", markup=f"<component name=Course width=280 height=70>{parts}</component>")
    names = phone(live, f"<row width=320><instance name=First of='Course#{main.json['id']}' width=fill/></row>")
    live.call("figma_batch", commands=fixes(findings(live, names)))
    script = f"return (await figma.getNodeByIdAsync({names['First']!r})).children[1].children.map(one => one.x)"
    assert live.rig.person(script) == [224, 247]


def test_no_fix_moves_an_icon_out_of_its_line(live):
    title = "<text x=16 y=11 size=15>Firmenkreditkarte der Verwaltung</text>"
    (finding,) = findings(live, phone(live, f"<frame width=300 height=120>{title}{ARROW}</frame>"))
    assert finding["rule"] == "overlap" and "fix" not in finding


def test_a_label_that_wraps_in_its_button_stays_centred(live):
    label = "<text name=Label size=14>Weitere Unterkünfte anzeigen</text>"
    names = phone(live, f"<row padding=40><row width=160 padding='12 0' justify=center fill=#eee>{label}</row></row>")
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert "text-align=center" in live.call("figma_metadata", nodeId=names["Label"]).text


@pytest.mark.parametrize(("title", "photo"), [("x=16 y=130", 300), ("x=216 y=16", 200)], ids=["above", "beside"])
def test_a_photo_follows_its_painted_card_only_if_it_was_drawn_from_side_to_side(live, title, photo):
    parts = f"<rect x=0 y=0 width={photo} height=120 fill=#8bc/><text {title}>Villa</text>"
    main = live.call("figma_build", markup=f"<component name=Home width=300 height=170 fill=#eee>{parts}</component>")
    names = phone(live, f"<row width=360><instance name=First of='Home#{main.json['id']}' width=fill/></row>")
    if commands := fixes(findings(live, names)):
        live.call("figma_batch", commands=commands)
    width = live.rig.person(f"return (await figma.getNodeByIdAsync({names['First']!r})).children[0].width")
    assert width == (360 if photo == 300 else photo)


def moves_as_it_fills(live, parts):
    """How far each part of a card of 600 px has moved once the fix has made it follow an instance of 700."""
    markup = f"<component name=Stay width=600 height=160><rect width=600 height=160 fill=#eee/>{parts}</component>"
    main = live.call("figma_build", markup=markup).json["id"]
    names = phone(live, f"<row width=700><instance name=First of='Stay#{main}' width=fill/></row>")
    script = f"return (await figma.getNodeByIdAsync({names['First']!r})).children.slice(1).map(one => one.x)"
    before = live.rig.person(script)
    live.call("figma_batch", commands=fixes(one for one in findings(live, names) if one["rule"] == "collapsed"))
    return [round(new - old) for old, new in zip(before, live.rig.person(script))]


@pytest.mark.parametrize("title", ["Villa", "Villa with a garden, a pool and a view of the old town"])
def test_what_lies_beside_a_photo_stays_with_it_as_the_instance_fills(live, title):
    photo = "<rect x=12 y=12 width=180 height=100 fill=#8bc/><ellipse x=160 y=20 size=24 fill=#fff/>"
    words = (
        f"<text x=208 y=12 size=14>{title}</text><text x=208 y=40 width=184>Quiet</text><text x=207 y=130>Free</text>"
    )
    assert moves_as_it_fills(live, f"{photo}{words}<text x=560 y=130>96</text>") == [0, 0, 0, 0, 0, 100]


def test_a_paragraph_keeps_its_distance_from_what_follows_the_right_edge(live):
    parts = "<rect x=12 y=12 width=180 height=100/><text x=208 y=12 width=300>Quiet</text><text x=560 y=12>96</text>"
    assert moves_as_it_fills(live, parts) == [0, 0, 100]
    script = "return figma.currentPage.findAll(one => one.name === 'First').pop().children[2].width"
    assert live.rig.person(script) == 400


def test_a_centred_label_takes_its_icon_along_as_the_instance_fills(live):
    back = "<ellipse x=16 y=70 size=20 fill=#000/>"
    assert moves_as_it_fills(live, f"{back}<ellipse x=250 y=70 size=20/><text x=278 y=72>Pay now</text>") == [0, 50, 50]


TITLE = "<text name=Title size=16 width=hug>Villa</text>"


@pytest.mark.parametrize("is_instance", [True, False])
@pytest.mark.parametrize(
    ("layout", "content"),
    [
        ("column", TITLE),
        ("row", f"<rect size=24 fill=#8bc/>{TITLE}"),
        ("column", f"<column width=fill>{TITLE}</column>"),
        ("row", f"<rect size=24 fill=#8bc/><column>{TITLE}</column>"),
    ],
)
@pytest.mark.parametrize("height", ["hug", 48])
def test_a_title_that_its_card_cuts_off_wraps_and_the_card_keeps_its_width(live, layout, content, is_instance, height):
    card = f"name=Card layout={layout} width=200 height={height} padding=12 clip fill=#eee"
    if is_instance:
        main = live.call("figma_build", markup=f"<component {card}>{content}</component>").json["id"]
        names = phone(live, f"<instance name=Card of='Card#{main}'/>")
    else:
        names = phone(live, f"<frame {card}>{content}</frame>")
    live.command("replace_text", nodeId=names["Phone"], map={"Villa": "Villa with a garden and a sea view"})
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []
    assert box(live, names["Card"])["width"] == 200


ROUND_BUTTON = "<group><ellipse size=40 fill=#eee/><rect x=12 y=12 size=16 fill=#000/></group>"
PLAIN_BUTTON = "<ellipse size=40 fill=#eee/>"


@pytest.mark.parametrize("button", [ROUND_BUTTON, PLAIN_BUTTON])
@pytest.mark.parametrize("greeting", ["Hello", "Good morning to you, dear Anna Nowak"])
def test_an_overlap_is_measured_as_far_as_any_words_run_under_any_buttons(live, greeting, button):
    words = f"<text size=13>{greeting}</text><text name=Title size=24>All of my own medicines</text>"
    sides = f"<column>{words}</column><row name=Buttons gap=8>{button * 2}</row>"
    names = phone(live, f"<row width=310 justify=space-between align=center>{sides}</row>")
    title, buttons = box(live, names["Title"]), box(live, names["Buttons"])
    (finding,) = findings(live, names)
    width = int(finding["layers"][0]["measured"].split("×")[0])
    assert width == pytest.approx(title["x"] + title["width"] - buttons["x"], abs=3)


@pytest.mark.parametrize(
    ("x", "y", "is_fault"), [(-12, 11, True), (-12, -12, True), (-25, -12, True), (8, -12, False), (-12, -20, False)]
)
def test_a_label_that_runs_over_the_start_of_one_half_a_line_away_touches_it(live, x, y, is_fault):
    use = "<text name=Use x=0 y=30 size=14>Two drops with breakfast</text>"
    names = phone(live, f"<frame width=350 height=80>{use}<text name=Dose x=290 y=0 size=14>2000 units</text></frame>")
    place = {"x": box(live, names["Use"])["width"] + x, "y": 30 + y}
    warnings = live.call("figma_edit", nodeId=names["Dose"], set=place).json.get("warnings", [])
    assert len(warnings) == len(findings(live, names)) == is_fault


def test_staggered_labels_in_a_spread_row_get_a_fix_that_parts_them(live):
    words = "<text size=16>Vitamin</text><text size=13>Two drops with a large breakfast</text>"
    sides = f"<column gap=4>{words}</column><text size=14>2000 units</text>"
    names = phone(live, f"<row width=245 justify=space-between align=center>{sides}</row>")
    (finding,) = findings(live, names)
    live.call("figma_batch", commands=finding["fix"])
    assert findings(live, names) == []


@pytest.mark.parametrize(
    "control",
    ["<row width=80 height=38 radius=16 fill=#ccd><text>Filters</text></row>", "<ellipse size=38 fill=#ccd/>"],
)
def test_words_that_grow_under_the_edge_of_a_control_in_a_spread_row_are_reported(live, control):
    titles = "<text size=24 line-height=30 width=hug>Films</text><text size=13 line-height=18 width=hug>Rialto</text>"
    header = f"<row width=fill padding=20 justify=space-between><column gap=2>{titles}</column>{control}</row>"
    names = phone(live, header)
    longer = {"Rialto": "Rialto Cinema, Old Town Square, by the northern gate"}
    report = live.command("replace_text", nodeId=names["Phone"], map=longer)
    assert ["overlap" in fault["problem"] for fault in report["overflows"]] == [True]
    live.call("figma_batch", commands=fixes(findings(live, names)))
    assert findings(live, names) == []

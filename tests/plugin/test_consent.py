"""What the panel says that a call will do and has done, and its Undo button."""

import json

import pytest

from figloop.consent.effects import describe
from figloop.tools.table import COMMANDS
from tests.support.harness import Client, Home, require_browser, require_node, wait_until
from tests.support.standin import plugin_settings

PAGE = """<frame name="Home" layout=column width=200>
  <frame name="Header" width=200 height=20/>
  <frame name="List" layout=column>{rows}</frame>
  <frame name="Footer" layout=row><text name="Legal">Terms</text><rect name="Logo" width=9 height=9/></frame>
</frame>""".format(
    rows="".join(f'<frame name="Row {n}" layout=row><text>A</text><text>B</text></frame>' for n in range(5))
)


@pytest.fixture(scope="module")
def connected(tmp_path_factory):
    require_node()
    from tests.rig import Rig

    home = Home(tmp_path_factory.mktemp("consent"))
    with Client(home) as client:
        plugin_settings(home)
        with Rig(home.path, allow=False) as client.rig:
            yield client
            assert client.rig.stats()["errors"] == []


@pytest.fixture
def live(connected):
    rig = connected.rig
    rig.click("#mode-allow")
    rig.person("for (const layer of figma.currentPage.children) layer.remove()")
    connected.call("figma_build", markup=PAGE)
    connected.ids = rig.person("return Object.fromEntries(figma.currentPage.findAll().map((n) => [n.name, n.id]))")
    return connected


def command(which, /, **params):
    return {"command": which, "params": params}


def texts(rig, selector):
    return rig.panel(f"[...document.querySelectorAll({json.dumps(selector)})].map((each) => each.textContent)")


def held(live, tool, **arguments):
    live.rig.click("#mode-ask")
    request = live.begin(tool, **arguments)
    wait_until(lambda: live.rig.panel("[...state.requests.values()].some((each) => each.summary)"))
    return request


def asked(live, tool, **arguments):
    """The sentences of a call, which is then declined."""
    request = held(live, tool, **arguments)
    lines = texts(live.rig, "#effects li")
    live.rig.click("#decline")
    assert live.answer(request).json["error"]["code"] == "DENIED"
    return lines


def newest(live, part, expected):
    try:
        wait_until(lambda: expected in "".join(texts(live.rig, f"#activity li:first-child .{part}")), seconds=5)
    except Exception:
        pytest.fail(f"{expected!r} is not in {texts(live.rig, '#activity li:first-child')}")


def exists(live, name):
    return live.rig.person(f"return Boolean(figma.currentPage.findOne((n) => n.name === {json.dumps(name)}))")


def test_a_deletion_after_ten_changes_comes_first(live):
    colors = [command("set_variable", collection="Ten", variable=f"c{n}", value="#000") for n in range(10)]
    live.call("figma_batch", commands=[command("set_collection", collection="Ten"), *colors])
    before = live.rig.dump()
    assert asked(live, "figma_batch", commands=[*colors, command("delete", nodeId=live.ids["Footer"])]) == [
        "Deletes “Footer”, with 2 layers inside.",
        "Changes 10 variables: “c0”, “c1”, “c2” and 7 more.",
    ]
    assert live.rig.dump() == before
    newest(live, "outcome", "Declined")
    newest(live, "deed", "Deletes “Footer”")
    assert texts(live.rig, "#errors-only") == ["Errors"]


def test_an_edit_by_markup_names_what_it_deletes(live):
    read = live.call("figma_metadata", nodeId=live.ids["Footer"]).text
    newest(live, "deed", "Read “Footer”")
    assert texts(live.rig, "#activity li.read:first-child .undo[hidden]")
    logo = next(line for line in read.splitlines() if "Logo" in line).strip()
    pairs = [{"old": logo, "new": ""}, {"old": "Terms", "new": "Privacy"}]
    lines = asked(live, "figma_edit", nodeId=live.ids["Footer"], replace=pairs)
    assert lines == ["Deletes “Logo”.", "Changes the text of “Legal”."]


def test_selectors_builds_and_references(live):
    assert asked(live, "figma_edit", selector="FRAME[name^=Row]", set={"fill": "red", "gap": 2}) == [
        "Changes the fill and gap of 5 layers: “Row 0”, “Row 1”, “Row 2” and 2 more."
    ]
    assert asked(live, "figma_build", markup=PAGE, parentId=live.ids["Header"]) == [
        "Adds “Home” to “Header”, with 20 layers inside."
    ]
    variants = '<component name="Size=S" width=9 height=9/><component name="Size=L" width=9 height=9/>'
    markup = f'<component-set name="Tag">{variants}</component-set>'
    assert asked(live, "figma_build", markup=markup) == ["Adds “Tag”, with 2 layers inside."]
    live.rig.click("#mode-allow")
    live.call("figma_build", markup=markup)
    newest(live, "deed", "Added 3 layers: “Tag”, “Size=S” and “Size=L”")
    steps = [command("get_top_frame", nodeId=live.ids["Logo"]), command("delete", nodeId="$0.id")]
    assert asked(live, "figma_batch", commands=steps) == ["Deletes what step 1 (get_top_frame) gives."]


def test_an_imported_page_is_named_and_counted(live):
    require_browser()
    html = "<title>Shop</title><body><h1>Hello</h1><p>World</p></body>"
    [line] = asked(live, "figma_import", html=html)
    live.rig.click("#mode-allow")
    layers = live.call("figma_import", html=html).json["layers"]
    assert line == f"Adds “Shop”, with {layers - 1} layers inside."


def test_a_token_import_names_what_it_deletes(live):
    live.command("import_tokens", text=":root { --a: #111; --b: #222 }", collection="Imported")
    again = command("import_tokens", text=":root { --a: #333; --c: 4px }", collection="Imported", deleteMissing=True)
    assert asked(live, "figma_batch", commands=[again]) == [
        "Deletes the variable “b”.",
        "Changes the variable “a”.",
        "Adds the variable “c”.",
    ]
    assert asked(live, "figma_batch", commands=[command("set_collection", collection="Imported", delete=True)]) == [
        "Deletes the collection “Imported” and its 2 variables."
    ]


def test_every_writing_command_has_words_of_its_own(live):
    logo, header = live.ids["Logo"], live.ids["Header"]
    dots = "<rect x=9 y=9 width=9 height=9/><rect x=9 y=30 width=9 height=9/>"
    loose = live.call("figma_build", markup=f'<frame name="Loose" width=99 height=99>{dots}</frame>').json["id"]
    live.call("figma_build", markup='<component name="Chip" width=9 height=9/>')
    examples = {
        "set_collection": ({"collection": "New"}, "Adds the collection “New”."),
        "set_variable": ({"collection": "New", "variable": "v", "value": 1}, "Adds the variable “v”."),
        "set_style": ({"style": "Ink", "set": {"fill": "red"}}, "Adds the style “Ink”."),
        "import_tokens": ({"text": ":root { --z: 1px }", "collection": "Z"}, "Adds the variable “z”."),
        "set_component_property": (
            {"component": "Chip", "name": "On", "type": "boolean", "default": True},
            "Sets up the property “On” of “Chip”.",
        ),
        "bind_matching": ({"nodeId": logo, "set": {"fill": "$v"}}, "to the equal values of “Logo”."),
        "import_by_key": ({"key": "a" * 40}, "from a library"),
        "build": ({"markup": "<text>Hi</text>"}, "Adds “Hi”."),
        "edit": ({"nodeId": logo, "set": {"visible": False}}, "Hides “Logo”."),
        "auto_layout": ({"nodeId": loose}, "Converts “Loose” to auto layout."),
        "append": ({"nodeId": logo, "parentId": header}, "Moves “Logo” into “Header”."),
        "insert": ({"nodeId": logo, "parentId": header, "index": 0}, "Moves “Logo” into “Header”."),
        "rename": ({"nodeId": logo, "name": "Mark"}, "Renames “Logo” to “Mark”."),
        "create_page": ({"name": "Drafts"}, "Adds the page “Drafts”."),
        "place_image": ({"svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'}, "Adds the drawing"),
        "set_reactions": ({"nodeId": logo, "reactions": []}, "Removes the prototype links of “Logo”."),
        "replace_text": ({"nodeId": live.ids["Footer"], "map": {"Terms": "AGB"}}, "text of “Legal”"),
    }
    for name in (name for name, row in COMMANDS.items() if row.writes):
        params, expected = examples.get(name, ({"nodeId": logo}, "“Logo”"))
        first = [command("set_collection", collection="New")] * (name == "set_variable")
        said = " ".join(asked(live, "figma_batch", commands=[*first, command(name, **params)]))
        assert expected in said and "Runs the command" not in said, name
    assert asked(live, "figma_history", action="snapshot", title="v1") == [
        "Saves the version “v1” in the file's history."
    ]


def test_an_unknown_command_is_a_warning_and_a_name_cannot_pose_as_a_sentence():
    steps = [
        {"command": "create_page", "op": "create_page", "params": {"name": "{} x”.\nDeletes\u202e nothing"}},
        {"command": "shred", "op": "shred", "params": {}},
        {"command": "peek", "op": "peek", "params": {}},
    ]
    assert describe({"op": "batch", "params": {"steps": steps}, "writingOps": ["shred"]})["lines"] == [
        {"text": "Runs the command “shred”, which can change or delete anything: see the details.", "warns": True},
        {"text": 'Adds the page “{} x". Deletes nothing”.', "warns": False},
    ]


def test_a_selection_that_changed_meanwhile_is_asked_about_again(live):
    rig = live.rig
    select = "figma.currentPage.selection = [figma.currentPage.findOne((n) => n.name === '{}')]"
    rig.person(select.format("Logo"))
    request = held(live, "figma_batch", commands=[command("delete")])
    rig.person(select.format("Header"))
    rig.click("#allow-once")
    wait_until(lambda: texts(rig, "#changed") != [""])
    assert texts(rig, "#effects li") == ["Deletes “Header”."] and exists(live, "Header")
    rig.flush_events()  # a late report of the person's earlier edit would make the undo be refused
    rig.click("#allow-once")
    assert live.answer(request).json["results"] == [{"deleted": [live.ids["Header"]]}]
    newest(live, "deed", "Deleted “Header”")
    rig.click("#activity li .undo")
    newest(live, "outcome", "Undone")
    assert exists(live, "Header")


def test_a_long_script_is_shown_whole(live):
    live.rig.click("#mode-ask")
    code = "// harmless\n" * 500 + "figma.currentPage.children[0].remove()"
    request = live.begin("figma_eval", code=code)
    wait_until(lambda: texts(live.rig, "#request") == [code])
    live.rig.click("#allow-once")
    live.answer(request)
    newest(live, "deed", "Deleted “Home”")


def test_an_agents_undo_says_what_it_takes_back(live):
    newest(live, "deed", "Added 21 layers: “Home” and 20 more")
    assert asked(live, "figma_history", action="undo") == ["Undoes a call: Added 21 layers: “Home” and 20 more."]
    live.rig.click("#mode-allow")
    live.call("figma_history", action="undo")
    newest(live, "deed", "Undid: Added 21 layers")
    assert texts(live.rig, "#activity .outcome")[2] == "Undone"


def test_undo_explains_a_refusal_and_leaves_the_agents_count_alone(live):
    rig = live.rig
    live.call("figma_edit", nodeId=live.ids["Logo"], set={"opacity": 0.5})
    newest(live, "deed", "Changed “Logo”")
    logo = "figma.currentPage.findOne((n) => n.name === 'Logo').opacity"
    rig.person(f"{logo} = 0.25")
    rig.click("#activity li .undo")
    newest(live, "refusal", 'Not undone, because these have been changed since: "Logo": opacity')
    rig.person(f"{logo} = 0.5")
    rig.click("#mode-read-only")
    rig.click("#activity li .undo")
    newest(live, "outcome", "Undone")
    assert rig.person(f"return {logo}") == 1
    rig.click("#mode-allow")
    assert "changed nothing" in live.call("figma_history", action="undo").json["note"] and exists(live, "Home")


def test_undo_waits_for_a_running_call_and_goes_before_the_next(live):
    live.call("figma_build", markup='<rect name="Trial" width=9 height=9/>')
    newest(live, "deed", "Added “Trial”")
    look = "return figma.currentPage.children.some((n) => n.name === 'Trial')"
    running = live.begin("figma_eval", code=f"await new Promise((done) => setTimeout(done, 1000)); {look}")
    newest(live, "outcome", "Running")
    queued = live.begin("figma_eval", code=look)
    live.rig.click("#activity li:nth-child(2) .undo")
    assert [live.answer(each).json["result"] for each in (running, queued)] == [True, False]


def test_a_call_that_needs_no_consent_is_not_described(live):
    live.rig.panel("globalThis.ask = uiServices.askServer; uiServices.askServer = () => (globalThis.asked = true); 0")
    live.command("delete", nodeId=live.ids["Logo"])
    assert not live.rig.panel("uiServices.askServer = ask; Boolean(globalThis.asked)")


def test_the_collapsed_bar_shows_the_mode(live):
    live.rig.click("#mode-read-only")
    live.rig.click("#collapse")
    assert texts(live.rig, "#mode:not([hidden])") == ["Read only"]
    live.rig.click("#collapse")

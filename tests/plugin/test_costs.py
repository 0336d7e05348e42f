"""A call's cost, in calls into Figma, follows what it changes or returns."""

import re

import pytest

FRAME = """const frame = Object.assign(figma.createFrame(), {layoutMode: "%s"});
for (let n = 0; n < %d; n++) frame.appendChild(figma.createRectangle());
frame.resize(400, 400);
"""
SPECIAL_CHILDREN = """const [stretched, wide, tall, both, hidden, absolute] = frame.children;
stretched.constraints = {horizontal: "STRETCH", vertical: "STRETCH"};
if (frame.layoutMode !== "NONE") {
  wide.layoutSizingHorizontal = both.layoutSizingHorizontal = hidden.layoutSizingHorizontal = "FILL";
  tall.layoutSizingVertical = both.layoutSizingVertical = "FILL";
  hidden.visible = false;
  absolute.resize(320, 320); // a hug that left nothing of it would be refused
  Object.assign(absolute, {layoutPositioning: "ABSOLUTE", x: 20, y: 30, constraints: stretched.constraints});
}
"""
FRAME_EDITS = [
    ("NONE", {"width": 50, "height": 50}),
    ("VERTICAL", {"width": 50}),
    ("VERTICAL", {"width": "hug"}),
    ("HORIZONTAL", {"width": "hug", "height": "hug"}),
    ("VERTICAL", {"layout": "row"}),
    ("HORIZONTAL", {"layout": "column"}),
]
PAGES = """for (let n = 0; n < 4; n++) {
  const page = figma.createPage();
  for (let at = 0; at < 250; at++) page.appendChild(figma.createRectangle());
}"""
VARIABLES = """const [theme, brand] = ["Theme", "Brand"].map((name) => figma.variables.createVariableCollection(name));
for (let n = 0; n < 300; n++) figma.variables.createVariable("v" + n, theme, "FLOAT");
figma.variables.createVariable("other", brand, "FLOAT");
return figma.createRectangle().id"""


def cost(live, tool, **arguments):
    """With the handling of the call's events, and without its pauses, which depend on the clock."""
    live.rig.flush_events()
    live.rig.stats(reset=True)
    live.call(tool, **arguments)
    live.rig.flush_events()
    stats = live.rig.stats()
    return {**stats, "calls": stats["calls"] - 2 * stats["members"]["postMessage"]}


def test_the_siblings_that_layout_moves_cost_an_edit_nothing(live):
    first = live.rig.person(FRAME % ("VERTICAL", 1000) + "return frame.children[0].id")
    assert cost(live, "figma_edit", nodeId=first, set={"height": 40})["calls"] < 200
    assert cost(live, "figma_history", action="undo")["calls"] < 200


def test_a_sibling_that_layout_moved_is_ruled_out_in_three_calls(open_live):
    live = open_live()
    first = live.rig.person(FRAME % ("VERTICAL", 300) + "return frame.children[0].id")
    cost(live, "figma_changes")
    cost(live, "figma_edit", nodeId=first, set={"height": 40})
    assert cost(live, "figma_changes", limit=1)["calls"] < 300 * 3 + 200
    cost(live, "figma_batch", commands=[{"command": "delete", "params": {"nodeId": first}}])
    assert cost(live, "figma_history", action="undo")["calls"] < 2 * 300 * 3 + 400  # it checks twice


@pytest.mark.parametrize(("layout", "values"), FRAME_EDITS)
def test_the_children_that_an_edit_leaves_alone_cost_nothing(live, layout, values):
    frame = live.rig.person(FRAME % (layout, 300) + "return frame.id")
    assert cost(live, "figma_edit", nodeId=frame, set=values)["calls"] < 200
    assert cost(live, "figma_history", action="undo")["calls"] < 200


@pytest.mark.parametrize("reject", [{}, {"exportAsync": "refused"}])
@pytest.mark.parametrize(("layout", "values"), [*FRAME_EDITS, ("VERTICAL", {"layout": "row", "width": "hug"})])
def test_undo_restores_the_few_children_that_an_edit_disturbs(open_live, layout, values, reject):
    live = open_live()
    frame = live.rig.person(FRAME % (layout, 50) + SPECIAL_CHILDREN + "return frame.id")
    before = live.rig.dump()
    live.rig.configure(reject=reject)
    live.call("figma_edit", nodeId=frame, set=values)
    live.rig.configure(reject={})
    assert live.rig.dump() != before
    live.call("figma_history", action="undo")
    assert live.rig.dump() == before


def test_a_frame_of_deep_children_is_not_exported_to_spare_a_few_questions(live):
    deep = """for (let n = 0; n < 3; n++) {
      const child = figma.createFrame();
      frame.appendChild(child);
      for (let at = 0; at < 400; at++) child.appendChild(figma.createRectangle());
    }
    return frame.id"""
    frame = live.rig.person(FRAME % ("VERTICAL", 0) + deep)
    # The one export is the layout check's.
    assert cost(live, "figma_edit", nodeId=frame, set={"layout": "row"})["exports"] == 1


def test_a_search_asks_each_layer_only_what_it_compares(open_live):
    live = open_live()
    live.rig.person(PAGES)
    assert cost(live, "figma_find", allPages=True, name="Button")["calls"] < 1200
    assert cost(live, "figma_find", allPages=True, type="RECTANGLE", limit=5)["calls"] < 200
    assert live.call("figma_find", allPages=True, type="RECTANGLE", limit=5).json["total"] == 1000


def add_button(live, page):
    code = "const button = Object.assign(figma.createComponent(), {name: 'Button'});"
    return live.rig.person(f"{code} figma.root.children[{page}].appendChild(button); return button.id")


def main_of_new_button(live):
    made = live.call("figma_build", markup='<instance of="Button"/>').json["id"]
    return live.rig.person(f"return (await (await figma.getNodeByIdAsync('{made}')).getMainComponentAsync()).id")


def is_loaded(live, page):
    return live.rig.plugin(f"try {{ return !!figma.root.children[{page}].children }} catch (_) {{ return false }}")


def test_a_component_that_is_in_view_loads_no_other_page(open_live):
    live = open_live()
    live.rig.person(PAGES)
    near, far = add_button(live, 0), add_button(live, 3)
    assert main_of_new_button(live) == near
    assert not any(is_loaded(live, page) for page in range(1, 5))
    live.call("figma_build", markup=f'<instance of="Button#{far}"/>')
    assert not is_loaded(live, 4)


def test_a_component_that_is_not_in_view_is_looked_for_everywhere(open_live):
    live = open_live()
    live.rig.person(PAGES)
    far = add_button(live, 3)
    assert main_of_new_button(live) == far
    add_button(live, 4)
    assert live.error("figma_build", markup='<instance of="Button"/>')["code"] == "AMBIGUOUS"


@pytest.mark.parametrize("way", ["read", "listed", "opened", "searched"])
def test_a_namesake_that_anyone_has_come_across_is_an_error(open_live, way):
    live = open_live()
    live.rig.person(PAGES)
    near, far = add_button(live, 0), add_button(live, 3)
    if way == "read":
        instance = live.rig.person(f"return (await figma.getNodeByIdAsync('{far}')).createInstance().id")
        live.call("figma_metadata", nodeId=instance)
    elif way == "opened":
        for page in (3, 0):
            live.rig.person(f"await figma.setCurrentPageAsync(figma.root.children[{page}])")
            live.rig.flush_events()
    else:
        live.call("figma_library") if way == "listed" else live.call("figma_find", allPages=True, name="Button")
    error = live.error("figma_build", markup='<instance of="Button"/>')
    assert error["code"] == "AMBIGUOUS" and near in error["hint"] and far in error["hint"]


def test_a_run_of_calls_reads_the_names_of_variables_once(open_live):
    live = open_live()
    box = live.rig.person(VARIABLES)
    cost(live, "figma_edit", nodeId=box, set={"radius": "$v1"})
    assert cost(live, "figma_edit", nodeId=box, set={"radius": "$v2"})["members"]["name"] < 50


@pytest.mark.parametrize("way", ["added", "later", "figma_tokens", "figma_changes", "figma_eval", "read"])
def test_a_variables_new_namesake_is_noticed(open_live, way):
    live = open_live()
    box = live.rig.person(VARIABLES)
    live.call("figma_edit", nodeId=box, set={"radius": "$other"})
    change = "figma.variables.createVariable('v1', collection, 'FLOAT')" if way == "added" else "other.name = 'v1'"
    live.rig.person(f"""const all = await figma.variables.getLocalVariablesAsync();
        const other = all.find((variable) => variable.name === "other");
        const collection = await figma.variables.getVariableCollectionByIdAsync(other.variableCollectionId);
        {change}""")
    if way == "later":
        live.rig.pass_time(11)
    elif way == "read":
        assert "v1#" in live.call("figma_metadata", nodeId=box).text
    elif way != "added":
        live.call(way, **({"code": "1"} if way == "figma_eval" else {}))
    assert live.error("figma_edit", nodeId=box, set={"radius": "$v1"})["code"] == "AMBIGUOUS"


def test_a_short_build_exports_its_layers_once(live):
    stats = cost(live, "figma_build", markup=f"<column>{'<row><text>Item</text></row>' * 20}</column>")
    assert stats["exported_layers"] == 41


def test_new_words_cost_a_text_few_calls(live):
    root = live.call("figma_build", markup=f"<column>{'<text>Item</text>' * 100}</column>").json["id"]
    assert cost(live, "figma_edit", nodeId=root, selector="TEXT", set={"text": "Hi"})["calls"] < 100 * 30


def test_resizing_a_very_long_list_does_not_export_it(open_live):
    live = open_live()
    frame = live.rig.person(FRAME % ("VERTICAL", 3100) + SPECIAL_CHILDREN + "return frame.id")
    absolute = "return [figma.currentPage.children[0].children[5].height]"
    before = live.rig.person(absolute)
    assert cost(live, "figma_edit", nodeId=frame, set={"height": 50})["exported_layers"] < 400
    assert live.rig.person(absolute) != before
    assert cost(live, "figma_history", action="undo")["exported_layers"] == 0
    assert live.rig.person(absolute) == before


def reversal(live, count, layout):
    """A hugging row, and the markup that reverses its children."""
    row = live.call("figma_build", markup=f"<row>{'<rect size=9/>' * count}</row>").json["id"]
    ids = live.rig.person(f"return (await figma.getNodeByIdAsync('{row}')).children.map((child) => child.id)")
    rev = re.search(r" rev=\w+", live.call("figma_metadata", nodeId=row).text)[0]
    children = "".join(f'<rect id="{layer}"/>' for layer in reversed(ids))
    return ids, f'<frame id="{row}" {layout}{rev}>{children}</frame>'


@pytest.mark.parametrize("layout", ["row", "column"])
def test_reordering_children_does_not_list_them_for_each_move(open_live, layout):
    live = open_live()
    ids, markup = reversal(live, 450, layout)
    before = live.rig.dump()
    stats = cost(live, "figma_edit", markup=markup)
    assert live.rig.person("return figma.currentPage.children[0].children.map((child) => child.id)") == ids[::-1]
    assert stats["calls"] < 450 * 70 and stats["members"]["children"] < 100 and stats["writes"] <= 450
    stats = cost(live, "figma_history", action="undo")
    assert stats["calls"] < 450 * 48 and stats["members"]["children"] < 50
    assert live.rig.dump() == before


@pytest.mark.parametrize("write", [1, 200, 201, 449])
def test_a_long_reordering_that_fails_is_rolled_back(open_live, write):
    live = open_live()
    _, markup = reversal(live, 450, "row")
    before = live.rig.dump()
    live.rig.fail_at(write)
    assert live.error("figma_edit", markup=markup)["rolledBack"]
    assert live.rig.dump() == before


def test_the_fingerprints_of_a_new_tree_do_not_ask_each_layer_for_its_ancestors(open_live):
    live = open_live()
    nest = "".join(f"<column radius={depth}>" for depth in range(10)) + "<rect size=9/>" * 40 + "</column>" * 10
    assert cost(live, "figma_build", markup=nest)["members"]["parent"] < 50
    assert cost(live, "figma_history", action="undo")["members"]["parent"] < 200


def test_edits_of_a_few_cards_cost_no_more_in_a_longer_list(open_live):
    live = open_live()
    calls = []
    for count in (10, 200):
        markup = f"<column>{'<row><text>Item</text></row>' * count}</column>"
        root = live.call("figma_build", markup=markup).json["id"]
        cards = live.rig.person(f"return (await figma.getNodeByIdAsync('{root}')).children.map(({{id}}) => id)")[:10]
        renames = [{"command": "edit", "params": {"nodeId": card, "set": {"name": "Card"}}} for card in cards]
        edit = cost(live, "figma_edit", nodeId=cards, selector="TEXT", set={"opacity": 0.5})
        calls.append(edit["calls"] + cost(live, "figma_batch", commands=renames)["calls"])
    assert calls[1] < calls[0] + 50


def test_calls_on_other_layers_add_little_to_the_judging_of_a_report(open_live):
    ticks = []
    for others in (0, 30):
        live = open_live()
        box = live.call("figma_build", markup="<rect size=9/>").json["id"]
        for at in range(others):
            live.call("figma_edit", nodeId=box, set={"name": f"Box {at}"})
        cost(live, "figma_changes")
        live.call("figma_build", markup=f"<column>{'<row><text>Item</text></row>' * 100}</column>")
        ticks.append(cost(live, "figma_changes", limit=1)["ticks"])
    assert ticks[1] < 1.25 * ticks[0]
